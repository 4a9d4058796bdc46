/* The measures of frames and of time. */
#include "analysis/ember-hotspots.h"
#include "analysis/frames/ember-pacing.h"
#include "analysis/gates/ember-gate-private.h"
#include "query/ember-nesting.h"

#include <glib/gi18n.h>
#include <math.h>

static gboolean
skips_frames (const EmberProfile *profile)
{
  for (guint i = 0; i < profile->n_notes; i++)
    if (profile->notes[i].kind == EMBER_NOTE_SAMPLED_FRAMES)
      return TRUE;
  return FALSE;
}

void
ember_measure_frames (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  const char *slice_name = gate->rule->values[EMBER_KEY_FRAME], *glob = gate->rule->values[EMBER_KEY_SOURCE];
  g_autoptr (EmberFrames) frames =
      ember_frames_add_pacing (ember_frames_new (verdict->profile, slice_name, glob, EMBER_ALL_TIME, cancellable));
  const EmberFrameSource *source = ember_frames_get_default (frames, slice_name || glob);

  if (!source)
    {
      ember_verdict_set_reason (verdict, ember_frames_get_default (frames, TRUE)
                                             ? _ ("Steps count as frames only with frame=ProfilerStep")
                                             : _ ("No frames were found"));
      return;
    }

  const EmberFrame *slowest = &source->frames[source->slowest];
  const double values[] = { [EMBER_MEASURE_FPS] = source->average_fps,
                            [EMBER_MEASURE_LOW1_FPS] = source->low1_fps,
                            [EMBER_MEASURE_P99_FRAME] = source->p99_ms,
                            [EMBER_MEASURE_STUTTERS] = ember_to_double (source->stutters) };
  verdict->value = values[gate->measure];
  verdict->subject = g_strdup (source->name);
  if (gate->measure == EMBER_MEASURE_FPS && !gate->is_upper && source->origin != EMBER_FRAMES_STEPS)
    verdict->advice = ember_pacing_advise (source);
  verdict->slice = slowest->slice;
  verdict->frame = source->slowest;
  verdict->time = (EmberRange){ slowest->start, slowest->start + slowest->length };
  if (source->origin == EMBER_FRAMES_SAMPLES
          ? gate->measure != EMBER_MEASURE_FPS
          : gate->measure == EMBER_MEASURE_STUTTERS && skips_frames (verdict->profile))
    ember_verdict_set_reason (verdict, _ ("The log holds samples, not every frame"));
  if (source->may_be_generated)
    ember_verdict_set_reason (verdict, _ ("The log does not tell rendered frames from generated ones"));
}

void
ember_measure_rows (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  const EmberField *const fields[EMBER_N_MEASURES] = { [EMBER_MEASURE_SELF] = &ember_field_self,
                                                       [EMBER_MEASURE_MAX] = &ember_field_max,
                                                       [EMBER_MEASURE_MEAN] = &ember_field_mean,
                                                       [EMBER_MEASURE_CALLS] = &ember_field_calls,
                                                       [EMBER_MEASURE_SHARE] = &ember_field_share,
                                                       [EMBER_MEASURE_MEMORY] = verdict->profile->schema
                                                                                    ? verdict->profile->schema->memory
                                                                                    : NULL };
  const EmberQuery query = ember_gate_get_query (gate);
  g_autoptr (EmberSummary) summary = ember_summarize (verdict->profile, &query, cancellable);
  const EmberRow *worst = NULL;
  guint flags = 0;

  if (!summary || summary->n_rows == 0)
    {
      ember_verdict_set_reason (verdict, _ ("Nothing matched"));
      return;
    }
  for (const EmberRow *row = summary->rows; row < summary->rows + summary->n_rows; row++)
    {
      double value = ember_value_to_double (ember_summary_get (summary, row, fields[gate->measure]));

      if (query.n_group_by > 0 && ember_summary_get (summary, row, gate->each).type == EMBER_VALUE_ABSENT)
        continue;
      flags |= row->flags;
      if (ember_gate_is_worse (gate, value, verdict->value))
        {
          verdict->value = value;
          worst = row;
        }
    }
  if (gate->measure != EMBER_MEASURE_CALLS)
    ember_gate_doubt_unfinished (gate, flags, verdict);
  if (!worst)
    return;

  char *subject = query.n_group_by > 0 ? ember_hotspot_describe (summary, worst)
                  : gate->measure == EMBER_MEASURE_MAX && worst->longest != EMBER_NONE
                      ? g_strdup (ember_profile_name (verdict->profile,
                                                      ember_profile_slice (verdict->profile, worst->longest)->name))
                      : ember_gate_describe_rows (gate);
  ember_verdict_point_at (verdict, subject, ember_summary_get_members (summary, worst), worst->longest);
}

typedef struct
{
  EmberReadings *readings;
  EmberNesting *nesting;
  guint flags, matches;
} Totalling;

static void
add_outermost (const EmberItem *item, gpointer data)
{
  Totalling *self = data;

  self->matches++;
  self->flags |= ember_item_get_flags (item);
  if (item->duration != EMBER_ABSENT
      && ember_nesting_enter (self->nesting, item, ember_readings_get_key (self->readings, item)))
    ember_readings_add (self->readings, item, (double) item->duration, 1);
}

void
ember_measure_total (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (verdict->profile, &gate->filter);
  g_autoptr (EmberNesting) nesting = ember_nesting_new (verdict->profile);
  g_auto (EmberReadings) readings = ember_readings_make (gate, verdict->profile);
  Totalling totalling = { &readings, nesting };

  ember_matcher_foreach (matcher, add_outermost, &totalling, cancellable);
  ember_readings_finish (&readings, FALSE, verdict);
  ember_gate_doubt_unfinished (gate, totalling.flags, verdict);
  if (totalling.matches == 0)
    ember_verdict_set_reason (verdict, _ ("Nothing matched"));
}

typedef struct
{
  EmberReadings *readings;
  GPtrArray *stretches; /* for each group, its sets of spans */
  guint flags;
} Busy;

static void
add_stretch (const EmberItem *item, gpointer data)
{
  Busy *self = data;

  self->flags |= ember_item_get_flags (item);
  if (!item->slice || item->duration == EMBER_ABSENT)
    return;

  guint32 group = ember_readings_add (self->readings, item, 0, 1);
  if (group == self->stretches->len)
    g_ptr_array_add (self->stretches, g_ptr_array_new ());
  if (group != EMBER_NONE)
    ember_span_sets_add (self->stretches->pdata[group], item->start, item->start + item->duration);
}

void
ember_measure_gpu_busy (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  EmberGate on_gpu = *gate;

  on_gpu.filter.kinds &= EMBER_KINDS_GPU_WORK;

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (verdict->profile, &on_gpu.filter);
  g_autoptr (GPtrArray) stretches = g_ptr_array_new ();
  g_auto (EmberReadings) readings = ember_readings_make (&on_gpu, verdict->profile);
  EmberRange extent = ember_profile_get_gpu_extent (verdict->profile);
  double span = extent.start < extent.end ? (double) (extent.end - extent.start) : NAN;

  Busy found = { &readings, stretches };

  ember_matcher_foreach (matcher, add_stretch, &found, cancellable);
  for (guint i = 0; i < stretches->len; i++)
    {
      g_autoptr (GArray) busy = ember_spans_unite (stretches->pdata[i]);

      g_array_index (readings.groups, EmberReadingGroup, i).sum = (double) ember_spans_length (busy) / span;
    }
  ember_readings_finish (&readings, FALSE, verdict);
  ember_gate_doubt_unfinished (gate, found.flags, verdict);
  if (isnan (verdict->value) && !verdict->reason)
    ember_verdict_set_reason (verdict, isnan (span) ? _ ("There is no GPU work with a clock") : _ ("Nothing matched"));
}
