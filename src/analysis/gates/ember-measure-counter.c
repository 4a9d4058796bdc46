/* The worst and the average value of a frame log's counter. */
#include "analysis/frames/ember-pacing.h"
#include "analysis/gates/ember-gate-private.h"

#include <glib/gi18n.h>

static void
list_counters (const EmberGate *gate, const EmberFrameSource *source, EmberVerdict *verdict)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (EmberFrameCounter counter = 0; counter < EMBER_N_COUNTERS; counter++)
    if (!isnan (source->pacing->figures[counter].mean))
      g_string_append_printf (names, "%s%s", names->len ? ", " : "", ember_counter_info (counter)->id);
  if (names->len > 0)
    ember_verdict_set_reason (verdict, _ ("Nothing is called “%s”; the frames have: %s"), gate->argument, names->str);
  else
    ember_verdict_set_reason (verdict, _ ("Nothing is called “%s”"), gate->argument);
}

static void
point_at_frame (const EmberFrameSource *source, EmberFrameCounter counter, double value, EmberVerdict *verdict)
{
  for (guint i = 0; i < source->n_frames && verdict->frame == EMBER_NONE; i++)
    if (ember_frame_read (source, i, counter) == value)
      {
        verdict->frame = i;
        verdict->slice = source->frames[i].slice;
        verdict->time = (EmberRange){ source->frames[i].start, source->frames[i].start + source->frames[i].length };
      }
}

void
ember_measure_frame_counter (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  const char *slice_name = gate->rule->values[EMBER_KEY_FRAME], *glob = gate->rule->values[EMBER_KEY_SOURCE];
  g_autoptr (EmberFrames) frames =
      ember_frames_add_pacing (ember_frames_new (verdict->profile, slice_name, glob, EMBER_ALL_TIME, cancellable));
  const EmberFrameSource *source = ember_frames_get_default (frames, slice_name || glob);
  EmberFrameCounter counter = ember_counter_from_id (gate->argument);

  if (!source)
    ember_verdict_set_reason (verdict, _ ("No frames were found"));
  else if (counter == EMBER_N_COUNTERS || isnan (source->pacing->figures[counter].mean))
    list_counters (gate, source, verdict);
  else if (gate->unit != EMBER_UNIT_NONE
           && (gate->unit != EMBER_UNIT_PERCENT || !g_str_equal (ember_counter_info (counter)->unit, "%")))
    ember_verdict_set_reason (verdict, _ ("The limit’s unit does not fit this metric"));
  else
    {
      const EmberCounterFigures *figures = &source->pacing->figures[counter];
      double worst = gate->is_upper ? figures->max : figures->min;

      verdict->value = gate->measure == EMBER_MEASURE_AVERAGE ? figures->mean : worst;
      verdict->subject = g_strdup (source->name);
      point_at_frame (source, counter, worst, verdict);
    }
}
