#include "analysis/ember-query.h"

#include "base/ember-order.h"
#include "base/ember-array.h"
#include "base/ember-parallel.h"

#include <math.h>

enum
{
  CACHE_SIZE = 4096,
  ORDER_JOBS = 16
};

/* On one track, a slice's name and kind decide its group. */
typedef struct
{
  const EmberTrack *track;
  guint32 name, kind, group;
} CachedGroup;

typedef struct
{
  const EmberProfile *profile;
  const EmberQuery *query;
  EmberStrings *keys;
  GArray *rows;
  CachedGroup cache[CACHE_SIZE];
  guint32 *total_groups; /* by index of total; EMBER_NONE if it is not chosen */
  gint64 weights[EMBER_N_KINDS];
  /* The duration of each single call, and its group, for the median and p95. */
  gint64 *durations;
  guint32 *duration_groups;
  gsize n_durations;
} Grouping;

EmberField
ember_query_cost_field (const EmberProfile *profile)
{
  return ember_profile_has_ops (profile)       ? EMBER_FIELD_CPU_TIME
         : ember_profile_has_samples (profile) ? EMBER_FIELD_SAMPLES
                                               : EMBER_FIELD_TOTAL;
}

EmberQuery
ember_query_default (const EmberProfile *profile)
{
  if (ember_profile_has_ops (profile))
    return (EmberQuery){
      EMBER_FILTER_INIT, { EMBER_FIELD_OP_ID, EMBER_FIELD_RUN }, profile->n_runs > 1 ? 2 : 1, EMBER_FIELD_OP_ID
    };
  return (EmberQuery){ EMBER_FILTER_INIT, { EMBER_FIELD_KIND, EMBER_FIELD_NAME }, 2, ember_query_cost_field (profile) };
}

void
ember_query_clear (EmberQuery *self)
{
  ember_filter_clear (&self->filter);
}

gboolean
ember_query_groups_by (const EmberQuery *self, EmberField field)
{
  for (guint i = 0; i < self->n_group_by; i++)
    if (self->group_by[i] == field)
      return TRUE;
  return FALSE;
}

guint
ember_kinds_get_class (guint kinds)
{
  return kinds & EMBER_KINDS_GPU_WORK ? kinds | EMBER_KINDS_GPU_WORK : kinds;
}

static EmberRow
empty_row (void)
{
  EmberRow row = { .longest = EMBER_NONE, .median = NAN, .share = NAN, .cpu_seconds = NAN };

  row.calls = row.total = row.self = row.min = row.max = row.p95 = row.weight = EMBER_ABSENT;
  row.cpu = row.bytes = row.memory = row.samples = row.self_samples = EMBER_ABSENT;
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

static guint32
find_group (Grouping *self, const EmberItem *item)
{
  gboolean mangled = self->query->filter.mangled;
  gint64 keys[EMBER_MAX_GROUP_FIELDS] = { 0 };

  for (guint i = 0; i < self->query->n_group_by; i++)
    keys[i] = ember_item_get_key (self->profile, item, self->query->group_by[i], mangled);

  guint32 group = ember_strings_intern (self->keys, keys, MAX (self->query->n_group_by, 1) * sizeof *keys) - 1;
  if (group == self->rows->len)
    {
      EmberRow added = empty_row ();

      added.first = *item;
      g_array_append_val (self->rows, added);
    }

  EmberRow *row = &g_array_index (self->rows, EmberRow, group);
  row->kinds |= EMBER_KINDS (item->kind);
  for (EmberField field = 0; row->members > 0 && field < EMBER_N_KEY_FIELDS; field++)
    if (ember_item_get_key (self->profile, item, field, mangled)
        != ember_item_get_key (self->profile, &row->first, field, mangled))
      row->mixed |= 1U << field;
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
  CachedGroup *cached = &self->cache[item->name % CACHE_SIZE];

  if (cached->track != item->track || cached->name != item->name || cached->kind != item->kind)
    *cached = (CachedGroup){ item->track, item->name, item->kind, find_group (self, item) };

  EmberRow *row = add_member (self, item, cached->group, 1);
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
  row->cpu_seconds = add_real (row->cpu_seconds, total->cpu_seconds);
  row->median = row->members == 1 ? ember_to_double (total->median) : NAN;
}

static void
add_item (const EmberItem *item, gpointer data)
{
  if (item->slice)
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

  if (!filter->pattern && !filter->globs && filter->n_keys == 0 && whole.kinds == filter->kinds)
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
  sum->cpu_seconds = add_real (sum->cpu_seconds, row->cpu_seconds);
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const EmberSummary *self = data;
  const EmberQuery *query = &self->query;
  EmberValue one = ember_summary_get (self, a, query->sort_by), other = ember_summary_get (self, b, query->sort_by);
  gboolean descends = (ember_field_info (query->sort_by)->sense == EMBER_SENSE_COST) != (query->reverse != FALSE);
  int order = ember_value_order (one, other, descends);

  for (guint i = 0; order == 0 && i <= query->n_group_by; i++)
    {
      EmberField field = i == 0 ? EMBER_FIELD_NAME : query->group_by[i - 1];

      if (ember_query_groups_by (query, field))
        order = ember_value_compare (ember_summary_get (self, a, field), ember_summary_get (self, b, field));
    }
  return order;
}

static EmberSummary *
make_summary (Grouping *grouping)
{
  EmberSummary *self = g_atomic_rc_box_new0 (EmberSummary);
  GArray *rows = grouping->rows;

  self->profile = ember_profile_ref (grouping->profile);
  self->query = *grouping->query;
  self->query.filter = ember_filter_copy (&grouping->query->filter);
  self->sum = empty_row ();
  self->sum.mixed = G_MAXUINT;
  for (guint i = 0; i < self->profile->n_totals; i++)
    self->whole_memory = ember_add (self->whole_memory, self->profile->totals[i].memory);
  for (guint i = 0; i < rows->len; i++)
    {
      set_share (&g_array_index (rows, EmberRow, i), grouping->weights);
      add_to_sum (&self->sum, &g_array_index (rows, EmberRow, i));
    }
  set_share (&self->sum, grouping->weights);
  g_array_sort_with_data (rows, compare_rows, self);
  self->n_groups = rows->len;
  self->n_rows = self->query.limit ? MIN (rows->len, self->query.limit) : rows->len;
  self->rows = ember_array_steal (rows);
  return self;
}

EmberSummary *
ember_summarize (const EmberProfile *profile, const EmberQuery *asked, GCancellable *cancellable)
{
  EmberQuery own = *asked, *query = &own;

  own.filter.by_device |=
      ember_query_groups_by (asked, EMBER_FIELD_DEVICE) || ember_query_groups_by (asked, EMBER_FIELD_STREAM);

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &query->filter);
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (EmberRow));
  g_autofree guint32 *total_groups =
      memset (g_new (guint32, profile->n_totals + 1), 0xff, profile->n_totals * sizeof (guint32));
  g_autofree gint64 *durations = g_new (gint64, (gsize) profile->n_slices + profile->n_totals);
  g_autofree guint32 *duration_groups = g_new (guint32, (gsize) profile->n_slices + profile->n_totals);
  Grouping grouping = {
    profile, query, keys, rows, .total_groups = total_groups, .durations = durations, .duration_groups = duration_groups
  };

  if (!ember_matcher_foreach (matcher, add_item, &grouping, cancellable))
    return NULL;
  if (profile->n_sampled > 0)
    count_samples (&grouping);
  add_percentiles (&grouping);
  weigh_classes (&grouping, cancellable);
  return g_cancellable_is_cancelled (cancellable) ? NULL : make_summary (&grouping);
}

static void
clear_summary (gpointer data)
{
  EmberSummary *self = data;

  ember_profile_unref (self->profile);
  ember_query_clear (&self->query);
  g_free (self->rows);
}

EmberSummary *
ember_summary_ref (EmberSummary *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ember_summary_unref (EmberSummary *self)
{
  g_atomic_rc_box_release_full (self, clear_summary);
}
