/* Adds up each side's work by matched names, and tests each row. */
#include "analysis/compare/ember-compare-private.h"
#include "base/ember-bisect.h"
#include "query/ember-dictionary.h"
#include "query/ember-grouper.h"
#include "query/ember-nesting.h"

#include <math.h>

#define MOSTLY 0.8

enum
{
  MAX_PAIRED_CALLS = 4096 /* more than this need no pairing to show a change */
};

/* What one side has of a row. */
typedef struct
{
  guint members;
  gint64 calls, memory;
  long double total, self; /* or NAN; wide, so that fractions of samples add up as they were written */
  EmberMoments by_call, by_step;
  GArray *durations; /* of its first calls, as doubles; NULL until there are two */
  gboolean has_sums; /* a member stands for several calls, so not every call is a sample */
  guint32 last_part; /* an index into the parts */
} Sums;

/* Some of a row's time in one step. */
typedef struct
{
  guint32 row, step;
  double total;
} Part;

typedef struct
{
  EmberComparison *comparison;
  EmberStrings *keys, *values;
  GArray *sums[2];
  GArray *run_totals; /* for each row, a double for each profile of both sides */
  guint n_runs;
  /* The profile being read: */
  guint side, index;
  const EmberProfile *profile;
  const GArray *steps;
  guint n_begun;         /* the steps that had begun by the last slice */
  EmberNesting *nesting; /* NULL unless nested members count once */
  GArray *parts;
  EmberGrouper *grouper; /* so finely that all slices of a group have one row */
  GArray *group_rows;
} Gathering;

/* Returns: a number that is equal on both sides for what belongs together */
static gint64
read_field (Gathering *self, const EmberItem *item, const EmberField *field, EmberDifference *row, EmberValue *value)
{
  const EmberNameClass *class = ember_name_map_find_item (self->comparison->names, self->side, self->index, item);

  if (field == &ember_field_name)
    {
      row->name = class;
      *value = ember_text (ember_name_class_get_name (class));
      return (gint64) GPOINTER_TO_SIZE (class);
    }
  if (field == &ember_field_short_name)
    row->short_label = class->short_label;
  *value = field == &ember_field_short_name ? ember_text (class->short_name)
           : field == &ember_field_kind && class->match == EMBER_MATCH_PAIRED
               ? ember_text (ember_kind_name (class->kind))
               : ember_item_get_value (self->profile, item, field);
  return ember_dictionary_add (self->values, *value);
}

static guint32
find_row (Gathering *self, const EmberItem *item)
{
  static const Sums no_sums = { .calls = EMBER_ABSENT, EMBER_ABSENT, NAN, NAN };
  const EmberQuery *query = &self->comparison->query;
  GArray *rows = self->comparison->rows;
  gint64 keys[EMBER_MAX_GROUP_FIELDS] = { 0 };
  EmberDifference added = { .kinds = 0 };

  for (guint i = 0; i < query->n_group_by; i++)
    keys[i] = read_field (self, item, query->group_by[i], &added, &added.keys[i]);

  guint32 index = ember_strings_intern (self->keys, keys, sizeof keys) - 1;
  if (index == rows->len)
    {
      g_array_append_val (rows, added);
      g_array_append_val (self->sums[EMBER_BASE], no_sums);
      g_array_append_val (self->sums[EMBER_NEW], no_sums);
      g_array_set_size (self->run_totals, rows->len);
    }

  EmberDifference *row = &g_array_index (rows, EmberDifference, index);
  row->kinds |= EMBER_KINDS (item->kind);
  if (added.short_label)
    row->short_label = added.short_label;
  if (self->index == 0 && !row->first[self->side].track && !row->first[self->side].total)
    row->first[self->side] = *item;
  return index;
}

static guint32
find_cached_row (Gathering *self, const EmberItem *item)
{
  if (!item->slice)
    return find_row (self, item);

  guint32 group = ember_grouper_add (self->grouper, item, NULL);
  if (group == self->group_rows->len)
    g_array_append_vals (self->group_rows, (guint32[]){ find_row (self, item) }, 1);
  return g_array_index (self->group_rows, guint32, group);
}

/* A GPU runs behind the CPU, so its work belongs to the step that launched it. */
static guint32
find_step (Gathering *self, const EmberItem *item)
{
  const EmberFrame *steps = (const EmberFrame *) self->steps->data;
  if (!item->slice || self->steps->len == 0)
    return EMBER_NONE;

  gboolean was_launched = item->track->group->device != EMBER_ABSENT && item->slice->link != EMBER_NONE;
  if (was_launched)
    ember_track_fetch_launch_ahead (self->profile, item->track, item->id - item->track->first_id);

  gint64 time = (was_launched ? ember_profile_slice (self->profile, item->slice->link) : item->slice)->start;
  self->n_begun = ember_bisect_near (steps, 0, self->steps->len, ember_frame_starts_by, time, self->n_begun);

  guint32 step = self->n_begun - 1;
  return step != EMBER_NONE && time - steps[step].start < steps[step].length ? step : EMBER_NONE;
}

static void
add_to_step (Gathering *self, Sums *sums, Part part)
{
  Part *last = sums->last_part < self->parts->len ? &g_array_index (self->parts, Part, sums->last_part) : NULL;

  if (last && last->row == part.row && last->step == part.step)
    last->total += part.total;
  else
    {
      sums->last_part = self->parts->len;
      g_array_append_val (self->parts, part);
    }
}

static double *
get_run_totals (const Gathering *self, guint32 row, guint side)
{
  return (double *) self->run_totals->data + (gsize) row * self->n_runs
         + (side ? self->comparison->profiles[0]->len : 0);
}

static void
add_call (Sums *sums, double duration)
{
  if (sums->by_call.count == 1)
    sums->durations = g_array_append_val (g_array_new (FALSE, FALSE, sizeof (double)), sums->by_call.mean);
  if (sums->durations && sums->durations->len < MAX_PAIRED_CALLS)
    g_array_append_val (sums->durations, duration);
  ember_moments_add (&sums->by_call, duration);
}

static void
clear_sums (gpointer sums)
{
  GArray *durations = ((Sums *) sums)->durations;

  if (durations)
    g_array_unref (durations);
}

static long double
add_cost (const Gathering *self, long double sum, gint64 cost, gboolean is_sampled)
{
  if (cost == EMBER_ABSENT)
    return sum;
  return (isnan (sum) ? 0 : sum)
         + (is_sampled ? ember_profile_count_samples (self->profile, cost) : (long double) cost);
}

static void
add_item (const EmberItem *item, gpointer data)
{
  Gathering *self = data;
  guint32 step = find_step (self, item);
  if (self->comparison->per_step && step == EMBER_NONE)
    return;

  guint32 row = find_cached_row (self, item);
  Sums *sums = &g_array_index (self->sums[self->side], Sums, row);
  gboolean counts = self->comparison->unit == EMBER_UNIT_COUNT, is_sampled = counts && item->total;
  gboolean is_one_sample = counts && item->slice && item->kind == EMBER_KIND_SAMPLE;
  gint64 calls = item->total ? item->total->calls : is_one_sample ? EMBER_ABSENT : 1;
  gint64 total = is_sampled ? item->total->samples : is_one_sample ? 1 : item->duration;

  g_array_index (self->comparison->rows, EmberDifference, row).flags |= ember_item_get_flags (item);
  sums->members++;
  sums->calls = ember_add (sums->calls, calls);
  sums->self = add_cost (self, sums->self, total == EMBER_ABSENT ? total : ember_item_get_weight (self->profile, item),
                         is_sampled);
  sums->memory = ember_add (sums->memory, item->total ? item->total->memory : EMBER_ABSENT);
  if (total == EMBER_ABSENT || (self->nesting && !ember_nesting_enter (self->nesting, item, row)))
    return;

  sums->total = add_cost (self, sums->total, total, is_sampled);
  sums->has_sums |= calls != 1 || is_sampled || ember_item_is_record (item);
  add_call (sums, (double) total);
  get_run_totals (self, row, self->side)[self->index] +=
      (double) add_cost (self, 0, total, is_sampled) / (self->comparison->per_step ? self->steps->len : 1);
  if (step != EMBER_NONE)
    add_to_step (self, sums, (Part){ row, step, (double) total });
}

static int
compare_parts (gconstpointer one, gconstpointer other)
{
  const Part *a = one, *b = other;

  return a->row != b->row ? EMBER_COMPARE (a->row, b->row) : EMBER_COMPARE (a->step, b->step);
}

static void
fold_parts (Gathering *self)
{
  const Part *parts = (const Part *) self->parts->data;
  double total = 0;

  g_array_sort (self->parts, compare_parts);
  for (guint i = 0; i < self->parts->len; i++)
    {
      total += parts[i].total;
      if (i + 1 < self->parts->len && compare_parts (&parts[i], &parts[i + 1]) == 0)
        continue;
      ember_moments_add (&g_array_index (self->sums[self->side], Sums, parts[i].row).by_step, total);
      total = 0;
    }
  g_array_set_size (self->parts, 0);
}

static void
gather_profile (Gathering *self, gboolean nested_once, GCancellable *cancellable)
{
  const EmberComparison *comparison = self->comparison;
  EmberFilter filter = comparison->query.filter;

  self->profile = comparison->profiles[self->side]->pdata[self->index];
  self->steps = comparison->steps[self->side]->pdata[self->index];
  filter.range = comparison->per_step ? EMBER_ALL_TIME : comparison->ranges[self->side];

  const EmberField *fields[EMBER_MAX_GROUP_FIELDS + 2] = { &ember_field_kind, &ember_field_name };
  G_STATIC_ASSERT (G_N_ELEMENTS (fields) <= EMBER_MAX_KEYS);
  for (guint i = 0; i < comparison->query.n_group_by; i++)
    fields[i + 2] = comparison->query.group_by[i];

  g_autoptr (EmberGrouper) grouper = ember_grouper_new (self->profile, fields, comparison->query.n_group_by + 2, FALSE);
  g_autoptr (GArray) group_rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (self->profile, &filter);
  g_autoptr (EmberNesting) nesting = nested_once ? ember_nesting_new (self->profile) : NULL;
  self->grouper = grouper;
  self->group_rows = group_rows;
  self->nesting = nesting;
  ember_matcher_foreach (matcher, add_item, self, cancellable);
  fold_parts (self);
}

static double
count_steps (const EmberComparison *comparison, guint side)
{
  double count = 0;

  for (guint i = 0; i < comparison->steps[side]->len; i++)
    count += ((const GArray *) comparison->steps[side]->pdata[i])->len;
  return count;
}

static double
average (const Sums *sums, double sum, double divisor)
{
  return sums->members == 0 ? 0 : sum / divisor;
}

static void
set_figures (const Gathering *self, EmberDifference *row, const Sums *const *sums)
{
  for (guint side = 0; side < 2; side++)
    {
      double divisor =
          self->comparison->per_step ? count_steps (self->comparison, side) : self->comparison->profiles[side]->len;
      /* A row that a side lacks costs nothing there, in whatever the other side measures. */
      const Sums *known = sums[side]->members ? sums[side] : sums[!side];

      row->calls[side] =
          known->calls == EMBER_ABSENT ? NAN : average (sums[side], ember_to_double (sums[side]->calls), divisor);
      row->memory[side] =
          known->memory == EMBER_ABSENT ? NAN : average (sums[side], ember_to_double (sums[side]->memory), divisor);
      row->total[side] = average (sums[side], (double) sums[side]->total, divisor);
      row->self[side] = average (sums[side], (double) sums[side]->self, divisor);
    }
  row->status = !sums[EMBER_BASE]->members  ? EMBER_STATUS_ADDED
                : !sums[EMBER_NEW]->members ? EMBER_STATUS_REMOVED
                                            : EMBER_STATUS_BOTH;
  row->delta = row->total[1] - row->total[0];
  row->self_delta = row->self[1] - row->self[0];
  /* The further calls cost what they do on the side that has them, so swapping the sides negates each part. */
  guint busier = row->calls[1] > row->calls[0];
  row->more_calls = row->status != EMBER_STATUS_BOTH && !isnan (row->calls[0])
                        ? row->self_delta
                        : (row->calls[1] - row->calls[0]) * row->self[busier] / row->calls[busier];
  row->slower_calls = row->self_delta - row->more_calls;
}

static EmberTest
test_row (const Gathering *self, guint32 index, const EmberDifference *row, const Sums *const *sums)
{
  const EmberComparison *comparison = self->comparison;
  EmberMoments by_step[2], by_call[2];
  gboolean fills_steps = TRUE;

  if (isnan (row->delta))
    return ember_noise_skip_test (row->total);
  if (ember_comparison_has_repeats (comparison))
    return ember_noise_test_runs (get_run_totals (self, index, EMBER_BASE), comparison->profiles[0]->len,
                                  get_run_totals (self, index, EMBER_NEW), comparison->profiles[1]->len);

  for (guint side = 0; side < 2; side++)
    {
      by_call[side] = sums[side]->by_call;
      by_step[side] = sums[side]->by_step;
      /* Steps cannot speak for work that mostly runs outside them. */
      fills_steps &= !sums[side]->members
                     || (by_step[side].count >= EMBER_MIN_SAMPLES
                         && by_step[side].count * by_step[side].mean >= (double) sums[side]->total * MOSTLY);
      ember_moments_add_zeros (&by_step[side], count_steps (comparison, side) - by_step[side].count);
    }
  if (fills_steps)
    return ember_noise_test_totals (row->total, by_step, EMBER_BY_STEPS);
  if (sums[0]->has_sums || sums[1]->has_sums)
    return ember_noise_skip_test (row->total);
  if (sums[0]->durations && by_call[0].count == by_call[1].count && by_call[0].count <= MAX_PAIRED_CALLS)
    return ember_noise_test_pairs (row->total, (double *) sums[0]->durations->data, (double *) sums[1]->durations->data,
                                   sums[0]->durations->len);
  return ember_noise_test_totals (row->total, by_call, EMBER_BY_CALLS);
}

static int
compare_rows (gconstpointer one, gconstpointer other)
{
  const EmberDifference *a = one, *b = other;
  int order = ember_value_compare (ember_real (b->contribution), ember_real (a->contribution));

  if (order == 0)
    order = ember_value_compare (ember_real (b->self[0] + b->self[1]), ember_real (a->self[0] + a->self[1]));
  for (guint i = 0; order == 0 && i < EMBER_MAX_GROUP_FIELDS; i++)
    order = ember_value_compare (a->keys[i], b->keys[i]);
  return order;
}

static void
finish_rows (const Gathering *self, GCancellable *cancellable)
{
  GArray *rows = self->comparison->rows;
  g_autofree EmberTest **tests = g_new (EmberTest *, rows->len);
  double moved = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      EmberDifference *row = &g_array_index (rows, EmberDifference, i);
      const Sums *const sums[] = { &g_array_index (self->sums[0], Sums, i), &g_array_index (self->sums[1], Sums, i) };

      if (g_cancellable_is_cancelled (cancellable))
        return;
      set_figures (self, row, sums);
      row->test = test_row (self, i, row, sums);
      tests[i] = &row->test;
      row->contribution = fabs (ember_comparison_get_ranked_delta (self->comparison, row));
      moved += isnan (row->contribution) ? 0 : row->contribution;
    }
  ember_noise_decide (tests, rows->len);
  for (guint i = 0; i < rows->len; i++)
    g_array_index (rows, EmberDifference, i).contribution /= moved > 0 ? moved : 1;
  g_array_sort (rows, compare_rows);
}

void
ember_comparison_add_rows (EmberComparison *self, gboolean nested_once, GCancellable *cancellable)
{
  guint n_runs = self->profiles[EMBER_BASE]->len + self->profiles[EMBER_NEW]->len;
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autoptr (EmberStrings) values = ember_strings_new ();
  g_autoptr (GArray) base_sums = g_array_new (FALSE, FALSE, sizeof (Sums));
  g_autoptr (GArray) new_sums = g_array_new (FALSE, FALSE, sizeof (Sums));
  g_autoptr (GArray) run_totals = g_array_new (FALSE, TRUE, n_runs * sizeof (double));
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (Part));
  Gathering gathering = { self, keys, values, { base_sums, new_sums }, run_totals, n_runs, .parts = parts };

  g_array_set_clear_func (base_sums, clear_sums);
  g_array_set_clear_func (new_sums, clear_sums);
  /* A function's samples count once in a stack, however often it recurs there. */
  nested_once |= self->unit == EMBER_UNIT_COUNT;
  for (gathering.side = 0; gathering.side < 2; gathering.side++)
    for (gathering.index = 0; gathering.index < self->profiles[gathering.side]->len; gathering.index++)
      gather_profile (&gathering, nested_once, cancellable);
  finish_rows (&gathering, cancellable);
}
