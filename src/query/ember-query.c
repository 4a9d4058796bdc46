#include "query/ember-query.h"

#include "base/ember-array.h"
#include "base/ember-order.h"
#include "base/ember-parallel.h"
#include "query/ember-gpu-times.h"
#include "query/relations/ember-launched.h"

#include <math.h>

enum
{
  ORDER_JOBS = 16
};

typedef struct
{
  const EmberProfile *profile;
  const EmberQuery *query;
  const EmberSummary *summary;
  EmberGrouper *grouper;
  GArray *rows;
  guint64 watched[2];       /* by scope, a bit for each field in which the members of a row may differ */
  EmberGpuTimes *gpu_times; /* NULL unless they are wanted */
  guint32 *total_groups;    /* by index of total; EMBER_NONE if it is not chosen */
  gint64 weights[EMBER_N_KINDS];
  gint64 one_sample; /* in the unit of the profile's totals */
  /* The duration of each single call, and its group, for the median and p95. */
  gint64 *durations;
  guint32 *duration_groups;
  gsize n_durations;
} Grouping;

const EmberField *
ember_query_cost_field (const EmberProfile *profile)
{
  if (ember_profile_get_schema (profile))
    return profile->schema->cost;
  return ember_profile_has_samples (profile) ? &ember_field_samples : &ember_field_total;
}

EmberQuery
ember_query_default (const EmberProfile *profile)
{
  if (ember_profile_get_schema (profile))
    return (EmberQuery){ EMBER_FILTER_INIT,
                         { profile->schema->record, &ember_field_run },
                         profile->n_runs > 1 ? 2 : 1,
                         profile->schema->record };
  return (
      EmberQuery){ EMBER_FILTER_INIT, { &ember_field_kind, &ember_field_name }, 2, ember_query_cost_field (profile) };
}

void
ember_query_clear (EmberQuery *self)
{
  ember_filter_clear (&self->filter);
}

gboolean
ember_query_groups_by (const EmberQuery *self, const EmberField *field)
{
  for (guint i = 0; i < self->n_group_by; i++)
    if (self->group_by[i] == field)
      return TRUE;
  return FALSE;
}

gboolean
ember_query_shows (const EmberQuery *self, const EmberField *field)
{
  for (guint i = 0; i < self->n_shown; i++)
    if (self->shown[i] == field)
      return TRUE;
  return FALSE;
}

gboolean
ember_query_show (EmberQuery *self, const EmberField *field)
{
  if (!ember_query_shows (self, field) && self->n_shown < EMBER_MAX_SHOWN_FIELDS)
    self->shown[self->n_shown++] = field;
  return ember_query_shows (self, field);
}

guint
ember_kinds_get_class (guint kinds)
{
  return kinds & EMBER_KINDS_GPU_WORK ? kinds | EMBER_KINDS_GPU_WORK : kinds;
}

static EmberRow
empty_row (void)
{
  EmberRow row = { .longest = EMBER_NONE, .median = NAN, .share = NAN, .seconds = NAN };

  row.calls = row.total = row.self = row.min = row.max = row.p95 = row.weight = EMBER_ABSENT;
  row.gpu = row.cpu = row.bytes = row.memory = row.samples = row.self_samples = EMBER_ABSENT;
  return row;
}

static inline gint64
lesser (gint64 a, gint64 b)
{
  return a == EMBER_ABSENT || (b != EMBER_ABSENT && b < a) ? b : a;
}

static double
add_real (double a, double b)
{
  return isnan (a) ? b : isnan (b) ? a : a + b;
}

static void
note_differences (const Grouping *self, EmberRow *row, const EmberItem *item, guint64 fields)
{
  for (fields &= ~row->mixed; fields; fields &= fields - 1)
    {
      int place = __builtin_ctzll (fields);
      const EmberReader *reader = &self->summary->readers[place];

      if (ember_reader_get_key (reader, item) != ember_reader_get_key (reader, &row->first))
        row->mixed |= G_GUINT64_CONSTANT (1) << place;
    }
}

static inline guint32
find_group (Grouping *self, const EmberItem *item)
{
  gboolean is_fresh;
  guint32 group = ember_grouper_add (self->grouper, item, &is_fresh);

  if (group == self->rows->len)
    {
      EmberRow added = empty_row ();

      added.first = *item;
      g_array_append_val (self->rows, added);
    }

  EmberRow *row = &g_array_index (self->rows, EmberRow, group);
  row->kinds |= EMBER_KINDS (item->kind);
  note_differences (self, row, item,
                    self->watched[EMBER_SCOPE_EVENT] | (is_fresh ? self->watched[EMBER_SCOPE_NAME] : 0));
  return group;
}

static void
add_weight (const EmberItem *item, gpointer data)
{
  Grouping *self = data;

  self->weights[item->kind] = ember_add (self->weights[item->kind], ember_item_get_weight (self->profile, item));
}

static inline EmberRow *
add_member (Grouping *self, const EmberItem *item, guint32 group, gint64 calls)
{
  EmberRow *row = &g_array_index (self->rows, EmberRow, group);

  row->members++;
  row->calls = ember_add (row->calls, calls);
  row->total = ember_add (row->total, item->duration);
  row->self = ember_add (row->self, item->self);
  row->weight = ember_add (row->weight, ember_item_get_weight (self->profile, item));
  add_weight (item, self);
  if (item->duration != EMBER_ABSENT)
    row->timed_calls = ember_add (row->timed_calls, calls);
  if (item->duration != EMBER_ABSENT && calls == 1)
    {
      self->durations[self->n_durations] = item->duration;
      self->duration_groups[self->n_durations++] = group;
    }
  return row;
}

/* Returns: as much of a slice's @amount as a range leaves of its time, so that adjoining ranges add up */
static inline gint64
take_clipped_part (const EmberItem *item, gint64 amount)
{
  if (amount == EMBER_ABSENT || item->duration == EMBER_ABSENT || item->duration == item->slice->duration)
    return amount;
  return ember_round ((double) amount * (double) item->duration / (double) item->slice->duration);
}

static void
add_slice (Grouping *self, const EmberItem *item)
{
  guint32 group = find_group (self, item);
  EmberRow *row = add_member (self, item, group, 1);

  if (self->gpu_times)
    row->gpu = ember_add (row->gpu, ember_gpu_times_add (self->gpu_times, item, group));
  row->flags |= item->slice->flags;
  row->min = lesser (row->min, item->duration);
  if (item->duration > row->max || row->longest == EMBER_NONE)
    {
      row->max = MAX (row->max, item->duration);
      row->longest = item->id;
    }
  if (item->slice->detail != 0 && item->kind != EMBER_KIND_KERNEL)
    {
      const EmberDetail *detail = &self->profile->details[item->slice->detail];

      row->bytes = ember_add (row->bytes, take_clipped_part (item, detail->bytes));
      row->cpu = ember_add (row->cpu, take_clipped_part (item, detail->cpu));
    }
}

static void
add_total (Grouping *self, const EmberItem *item)
{
  const EmberTotal *total = item->total;
  guint32 group = self->total_groups[item->id] = find_group (self, item);
  EmberRow *row = add_member (self, item, group, total->calls);

  row->flags |= total->flags;
  row->min = lesser (row->min, total->min);
  row->max = MAX (row->max, total->max);
  row->cpu = ember_add (row->cpu, total->cpu);
  row->bytes = ember_add (row->bytes, total->bytes);
  row->memory = ember_add (row->memory, total->memory);
  row->self_samples = ember_add (row->self_samples, total->self_samples);
  row->seconds = add_real (row->seconds, total->seconds);
  row->median = row->members == 1 ? ember_to_double (total->median) : NAN;
}

/* A group counts once in each stack, however often it recurs there. A sample's frames come one after another. */
static void
add_sample (Grouping *self, const EmberItem *item)
{
  EmberRow *row = add_member (self, item, find_group (self, item), EMBER_ABSENT);

  row->self_samples = ember_add (row->self_samples, item->is_caller ? 0 : self->one_sample);
  if (row->samples == EMBER_ABSENT || row->last_sample != item->id)
    row->samples = ember_add (row->samples, self->one_sample);
  row->last_sample = item->id;
}

static void
add_item (const EmberItem *item, gpointer data)
{
  if (item->kind == EMBER_KIND_SAMPLE && item->slice)
    add_sample (data, item);
  else if (item->slice)
    add_slice (data, item);
  else
    add_total (data, item);
}

/* A group counts once in each stack, however often it recurs there. Walks the tree of totals depth first. */
static void
count_samples (Grouping *self)
{
  const EmberProfile *profile = self->profile;
  guint root = profile->n_totals;
  g_autofree guint32 *next_child = memset (g_new (guint32, root + 1), 0xff, (root + 1) * sizeof (guint32));
  g_autofree guint32 *sibling = g_new (guint32, root);
  g_autofree guint *open = g_new0 (guint, self->rows->len);

  for (guint i = 0; i < root; i++)
    {
      guint32 parent = MIN (profile->totals[i].parent, root);

      sibling[i] = next_child[parent];
      next_child[parent] = i;
    }
  for (guint32 at = root; at != root || next_child[root] != EMBER_NONE;)
    {
      guint32 child = next_child[at];

      if (child == EMBER_NONE)
        {
          if (self->total_groups[at] != EMBER_NONE)
            open[self->total_groups[at]]--;
          at = MIN (profile->totals[at].parent, root);
          continue;
        }
      next_child[at] = sibling[child];
      at = child;
      if (self->total_groups[at] != EMBER_NONE && open[self->total_groups[at]]++ == 0)
        {
          EmberRow *row = &g_array_index (self->rows, EmberRow, self->total_groups[at]);

          row->samples = ember_add (row->samples, profile->totals[at].samples);
        }
    }
}

typedef struct
{
  GArray *rows;
  gint64 *durations;
  const gsize *ends;
} Ordering;

static void
find_percentiles (guint job, gpointer data)
{
  const Ordering *ordering = data;

  for (guint i = job; i < ordering->rows->len; i += ORDER_JOBS)
    {
      EmberRow *row = &g_array_index (ordering->rows, EmberRow, i);
      gsize first = i ? ordering->ends[i - 1] : 0, count = ordering->ends[i] - first;
      if (count == 0 || (gint64) count != row->timed_calls)
        continue;

      gint64 *durations = ordering->durations + first;
      row->median = ember_median (durations, count);
      row->p95 =
          ember_select (durations + count / 2, count - count / 2, ember_nearest_rank (count, 95) - 1 - count / 2);
    }
}

static void
add_percentiles (Grouping *self)
{
  g_autofree gsize *ends = g_new0 (gsize, self->rows->len + 1);
  g_autofree gint64 *by_group = g_new (gint64, self->n_durations);

  for (gsize i = 0; i < self->n_durations; i++)
    ends[self->duration_groups[i] + 1]++;
  for (guint i = 1; i < self->rows->len; i++)
    ends[i] += ends[i - 1];
  for (gsize i = 0; i < self->n_durations; i++)
    by_group[ends[self->duration_groups[i]]++] = self->durations[i];
  ember_parallel_for (ORDER_JOBS, find_percentiles, &(Ordering){ self->rows, by_group, ends });
}

/* A share is of the whole class in the chosen range and devices, whichever names are shown. */
static void
weigh_classes (Grouping *self, GCancellable *cancellable)
{
  const EmberFilter *filter = &self->query->filter;
  const EmberFilter whole = { .kinds = ember_kinds_get_class (filter->kinds),
                              .devices = filter->devices,
                              .range = filter->range,
                              .by_device = filter->by_device };

  if (!filter->pattern && !filter->globs && !filter->conditions && filter->n_keys == 0 && whole.kinds == filter->kinds)
    return;

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (self->profile, &whole);
  memset (self->weights, 0, sizeof self->weights);
  ember_matcher_foreach (matcher, add_weight, self, cancellable);
}

static void
set_share (EmberRow *row, const gint64 *weights)
{
  double whole = 0;

  for (EmberKind kind = 0; kind < EMBER_N_KINDS; kind++)
    if (ember_kinds_get_class (row->kinds) & EMBER_KINDS (kind))
      whole += (double) weights[kind];
  if (row->weight != EMBER_ABSENT && whole > 0)
    row->share = (double) row->weight / whole;
}

static void
add_to_sum (EmberRow *sum, const EmberRow *row)
{
  sum->kinds |= row->kinds;
  sum->members += row->members;
  sum->calls = ember_add (sum->calls, row->calls);
  sum->timed_calls = ember_add (sum->timed_calls, row->timed_calls);
  sum->total = ember_add (sum->total, row->total);
  sum->self = ember_add (sum->self, row->self);
  sum->weight = ember_add (sum->weight, row->weight);
  sum->min = lesser (sum->min, row->min);
  sum->max = MAX (sum->max, row->max);
  sum->bytes = ember_add (sum->bytes, row->bytes);
  sum->memory = ember_add (sum->memory, row->memory);
  sum->self_samples = ember_add (sum->self_samples, row->self_samples);
  sum->seconds = add_real (sum->seconds, row->seconds);
}

static void
finish_summary (Grouping *grouping, EmberSummary *self)
{
  GArray *rows = grouping->rows;

  self->sum = empty_row ();
  self->sum.mixed = G_MAXUINT64;
  for (guint i = 0; i < self->profile->n_totals; i++)
    self->whole_memory = ember_add (self->whole_memory, self->profile->totals[i].memory);
  for (guint i = 0; i < rows->len; i++)
    {
      set_share (&g_array_index (rows, EmberRow, i), grouping->weights);
      add_to_sum (&self->sum, &g_array_index (rows, EmberRow, i));
    }
  set_share (&self->sum, grouping->weights);
  self->n_groups = rows->len;
  self->n_rows = self->query.limit ? MIN (rows->len, self->query.limit) : rows->len;
  self->rows = ember_array_steal (rows);
  ember_summary_sort (self);
}

static void
choose_watched (Grouping *self)
{
  for (guint place = 0; place < self->summary->n_fields; place++)
    {
      const EmberField *field = self->summary->readers[place].field;

      if (field->aggregate == EMBER_AGGREGATE_NONE && !ember_query_groups_by (self->query, field))
        self->watched[field->scope] |= G_GUINT64_CONSTANT (1) << place;
    }
}

EmberSummary *
ember_summarize (const EmberProfile *profile, const EmberQuery *query, GCancellable *cancellable)
{
  g_autoptr (EmberSummary) summary = ember_summary_new (profile, query);
  const EmberFilter *filter = &summary->query.filter;
  gboolean wants_gpu =
      ember_summary_find_field (summary, &ember_field_gpu) != EMBER_NONE && ember_profile_has_launches (profile);
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, filter);
  g_autoptr (EmberGrouper) grouper = ember_grouper_new (profile, query->group_by, query->n_group_by, filter->mangled);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (EmberRow));
  g_autofree guint32 *total_groups = ember_ids_new (profile->n_totals);
  g_autofree gint64 *durations = g_new (gint64, (gsize) profile->n_slices + profile->n_totals);
  g_autofree guint32 *duration_groups = g_new (guint32, (gsize) profile->n_slices + profile->n_totals);
  Grouping grouping = { profile,
                        query,
                        summary,
                        grouper,
                        rows,
                        .total_groups = total_groups,
                        .one_sample = (gint64) pow (10, profile->sample_decimals),
                        .durations = durations,
                        .duration_groups = duration_groups };

  if (wants_gpu)
    grouping.gpu_times = ember_gpu_times_new (profile, filter->range, matcher, grouper);
  choose_watched (&grouping);

  gboolean is_whole = ember_matcher_foreach (matcher, add_item, &grouping, cancellable);
  g_clear_pointer (&grouping.gpu_times, ember_gpu_times_free);
  if (!is_whole)
    return NULL;
  if (profile->n_sampled > 0)
    count_samples (&grouping);
  add_percentiles (&grouping);
  weigh_classes (&grouping, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  finish_summary (&grouping, summary);
  return g_steal_pointer (&summary);
}
