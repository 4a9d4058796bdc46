/* The measures of what is not time: memory, GPU metrics, counters, and numbers in arguments and labels. */
#include "analysis/ember-metrics.h"
#include "analysis/gates/ember-gate-private.h"
#include "model/ember-frame-counters.h"
#include "model/ember-names.h"
#include "query/ember-arguments.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean
chooses_counter (const EmberGate *gate, const char *name)
{
  for (char **glob = gate->filter.globs; glob && *glob; glob++)
    if (g_pattern_match_simple (*glob, name))
      return TRUE;
  return !gate->filter.globs;
}

static void
consider_point (const EmberGate *gate, const EmberTrack *counter, const EmberPoint *point, EmberVerdict *verdict)
{
  if (!ember_gate_is_worse (gate, point->value, verdict->value))
    return;
  verdict->value = point->value;
  ember_verdict_point_at (verdict, g_strdup (ember_profile_string (verdict->profile, counter->name)),
                          (EmberFilter){ 0 }, EMBER_NONE);
  verdict->time = (EmberRange){ point->time, point->time };
}

void
ember_measure_memory (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  const EmberProfile *profile = verdict->profile;

  if (profile->n_records > 0)
    {
      ember_measure_rows (gate, verdict, cancellable);
      return;
    }
  /* A counter is judged alone, and belongs to one device. */
  if (gate->rule->values[EMBER_KEY_KIND] || gate->filter.conditions
      || (gate->each != NULL && gate->each != &ember_field_name && gate->each != &ember_field_short_name
          && gate->each != &ember_field_device))
    {
      ember_verdict_set_reason (
          verdict, _ ("Memory counters cannot be chosen by kind or condition, and are judged only by name or device"));
      return;
    }
  for (guint i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = profile->tracks[i];
      const EmberPoint *peak = NULL;

      if (!track->points || !track->counts_bytes || !chooses_counter (gate, ember_profile_string (profile, track->name))
          || (gate->each == &ember_field_device && track->group->device == EMBER_ABSENT))
        continue;
      for (guint j = 0; j < track->points->len; j++)
        if (!peak || g_array_index (track->points, EmberPoint, j).value > peak->value)
          peak = &g_array_index (track->points, EmberPoint, j);
      if (peak)
        consider_point (gate, track, peak, verdict);
    }
}

/* A ratio such as the occupancy may have its limit written as a percentage. */
static gboolean
adopt_unit (const EmberMetric *metric, EmberVerdict *verdict)
{
  EmberUnit own = ember_metric_get_unit (verdict->profile, metric);

  if (verdict->unit == EMBER_UNIT_PERCENT && !*ember_profile_string (verdict->profile, metric->unit))
    {
      verdict->limit /= 100;
      verdict->fail_limit /= 100;
      verdict->unit = EMBER_UNIT_SHARE;
      return TRUE;
    }
  if (verdict->unit == EMBER_UNIT_NONE)
    verdict->unit = own;
  return verdict->unit == own || (verdict->unit == EMBER_UNIT_BYTES && own == EMBER_UNIT_NONE);
}

static gboolean
has_name (const EmberGate *gate, const EmberProfile *profile, const EmberMetric *metric)
{
  return g_ascii_strcasecmp (ember_profile_string (profile, metric->name), gate->argument) == 0;
}

/* Nsight Compute gives a percentage and a rate one name. Returns: (nullable): the first in the limit's unit, or else
 * the first */
static const EmberMetric *
find_named (const EmberGate *gate, const EmberMetrics *metrics, EmberUnit unit)
{
  const EmberMetric *first = NULL;

  for (const EmberMetric *metric = metrics->rows; metric < metrics->rows + metrics->n_rows; metric++)
    if (has_name (gate, metrics->profile, metric))
      {
        if (ember_metric_get_unit (metrics->profile, metric) == unit)
          return metric;
        first = first ? first : metric;
      }
  return first;
}

void
ember_measure_metric (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  const EmberProfile *profile = verdict->profile;
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &gate->filter);
  g_auto (EmberReadings) readings = ember_readings_make (gate, profile);
  g_autoptr (EmberMetrics) metrics =
      ember_metrics_new (profile, NULL, EMBER_METRICS_PER_DEVICE | EMBER_METRICS_PER_RUN);
  g_autofree EmberTotal *storage = g_new (EmberTotal, metrics->n_rows);
  const EmberMetric *named = find_named (gate, metrics, verdict->unit);

  for (guint i = 0; i < metrics->n_rows; i++)
    {
      const EmberMetric *metric = &metrics->rows[i];
      const EmberItem item = ember_item_of_metric (metric, &storage[i]);

      if (!named || !has_name (gate, profile, metric) || (metric->section && metric->unit != named->unit)
          || !ember_matcher_accepts (matcher, &item))
        continue;
      if (isnan (metric->average))
        ember_verdict_set_reason (verdict, _ ("The profiler could not measure it for every kernel"));
      else
        ember_readings_add (&readings, &item, metric->average, (double) MAX (metric->invocations, 1));
    }
  if (!named)
    ember_verdict_set_reason (verdict, _ ("Nothing is called “%s”"), gate->argument);
  else if (!adopt_unit (named, verdict))
    ember_verdict_set_reason (verdict, _ ("The limit’s unit does not fit this metric"));
  else
    ember_readings_finish (&readings, TRUE, verdict);
  if (isnan (verdict->value) && !verdict->reason)
    ember_verdict_set_reason (verdict, _ ("Nothing matched"));
}

typedef struct
{
  guint32 args, slice;
} Holder;

typedef struct
{
  const EmberGate *gate;
  EmberVerdict *verdict;
  EmberReadings *readings;
  double *labels;  /* by name: the number in it, or NAN */
  guint8 *is_read; /* by name */
  GArray *holders; /* slices whose arguments are yet to be read */
  EmberItem worst;
} Values;

static void
add_value (Values *self, const EmberItem *item, double value)
{
  if (self->gate->measure == EMBER_MEASURE_SUM)
    ember_readings_add (self->readings, item, value, item->total ? (double) MAX (item->total->calls, 1) : 1);
  else if (ember_gate_is_worse (self->gate, value, self->verdict->value))
    {
      self->verdict->value = value;
      self->worst = *item;
    }
}

static void
read_label (const EmberItem *item, gpointer data)
{
  Values *self = data;
  const EmberProfile *profile = self->verdict->profile;
  double *label = &self->labels[item->name];

  if (!self->is_read[item->name]
      && !ember_name_find_value (ember_profile_name (profile, item->name), self->gate->argument, label))
    *label = NAN;
  self->is_read[item->name] = TRUE;
  if (!isnan (*label))
    add_value (self, item, *label);
  else if (item->slice && (item->slice->args || profile->details[item->slice->detail].end_args))
    g_array_append_vals (self->holders, &(Holder){ item->slice->args, item->id }, 1);
}

static int
compare_holders (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const Holder *) a)->args, ((const Holder *) b)->args);
}

static void
read_arguments (Values *self, GCancellable *cancellable)
{
  const EmberProfile *profile = self->verdict->profile;
  g_autoptr (EmberArguments) arguments = ember_arguments_new (profile);

  /* In this order each block is unpacked once, not once for each track. */
  g_array_sort (self->holders, compare_holders);
  for (guint i = 0; i < self->holders->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      Holder holder = g_array_index (self->holders, Holder, i);
      EmberItem item = ember_item_of_id (profile, holder.slice);
      double value = ember_value_read_number (ember_arguments_get (arguments, item.slice, self->gate->argument));

      if (!isnan (value))
        add_value (self, &item, value);
    }
}

/* A counter with several series is called "counter series", and answers to either part. */
static gboolean
is_counter_called (const char *name, const char *wanted)
{
  gsize length = strlen (name), part = strlen (wanted);

  return length >= part
         && ((g_str_has_prefix (name, wanted) && strchr (" .", name[part]))
             || (g_str_has_suffix (name, wanted) && strchr (" .", name[length - part - 1])));
}

/* With `each`, a counter is a group of its own. */
static void
add_up_counter (const EmberGate *gate, const EmberTrack *counter, EmberVerdict *verdict)
{
  EmberPoint sum = { g_array_index (counter->points, EmberPoint, 0).time, 0 };

  for (guint i = 0; i < counter->points->len; i++)
    sum.value += g_array_index (counter->points, EmberPoint, i).value;
  if (gate->each != NULL)
    consider_point (gate, counter, &sum, verdict);
  else
    verdict->value = (isnan (verdict->value) ? 0 : verdict->value) + sum.value;
}

static void
read_counters (const EmberGate *gate, EmberVerdict *verdict)
{
  for (guint i = 0; i < verdict->profile->n_tracks; i++)
    {
      const EmberTrack *track = verdict->profile->tracks[i];
      const char *name = ember_profile_string (verdict->profile, track->name);

      if (!track->points || track->points->len == 0 || !is_counter_called (name, gate->argument)
          || !chooses_counter (gate, name))
        continue;
      if (gate->measure == EMBER_MEASURE_SUM)
        add_up_counter (gate, track, verdict);
      else
        for (guint j = 0; j < track->points->len; j++)
          consider_point (gate, track, &g_array_index (track->points, EmberPoint, j), verdict);
    }
}

void
ember_measure_values (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  const EmberProfile *profile = verdict->profile;
  gboolean takes_any_kind = !gate->rule->values[EMBER_KEY_KIND];
  EmberGate with_marks = *gate;

  if (gate->measure == EMBER_MEASURE_VALUE
      && (gate->rule->values[EMBER_KEY_SOURCE]
          || (profile->n_series > 0 && profile->n_slices + profile->n_totals == 0
              && ember_counter_from_id (gate->argument) < EMBER_N_COUNTERS)))
    {
      ember_measure_frame_counter (gate, verdict, cancellable);
      return;
    }
  with_marks.filter.kinds |= takes_any_kind ? EMBER_KINDS (EMBER_KIND_MARK) : 0;

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &with_marks.filter);
  g_auto (EmberReadings) readings = ember_readings_make (&with_marks, profile);
  g_autofree double *labels = g_new (double, ember_strings_count (profile->strings));
  g_autofree guint8 *is_read = g_new0 (guint8, ember_strings_count (profile->strings));
  g_autoptr (GArray) holders = g_array_new (FALSE, FALSE, sizeof (Holder));
  Values values = { gate, verdict, &readings, labels, is_read, holders };

  ember_matcher_foreach (matcher, read_label, &values, cancellable);
  read_arguments (&values, cancellable);
  if (!isnan (verdict->value))
    {
      const EmberFilter rows = { EMBER_KINDS (values.worst.kind), .range = EMBER_ALL_TIME, .n_keys = 1,
                                 .keys = { { &ember_field_name, profile->demangled[values.worst.name] } } };

      ember_verdict_point_at (verdict, g_strdup (ember_profile_name (profile, values.worst.name)), rows,
                              values.worst.slice ? values.worst.id : EMBER_NONE);
    }
  ember_readings_finish (&readings, FALSE, verdict);
  if (takes_any_kind && !gate->filter.conditions)
    read_counters (gate, verdict);
  if (isnan (verdict->value))
    ember_verdict_set_reason (verdict, _ ("Nothing is called “%s”"), gate->argument);
}
