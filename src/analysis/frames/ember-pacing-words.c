/* A capture's bound in words. */
#include "analysis/frames/ember-pacing.h"
#include "analysis/path/ember-sentence.h"

#include <glib/gi18n.h>

/* A bound that holds for less of the time is given with its share. */
#define NEARLY_ALWAYS 0.9

static EmberText
format_mean (const EmberPacing *pacing, EmberFrameCounter counter)
{
  double mean = pacing->figures[counter].mean;

  return ember_counter_is_sensor (counter) ? ember_format_rough_share (mean / 100)
                                           : ember_format (mean, EMBER_UNIT_MILLISECONDS);
}

/* Returns: (transfer full) (nullable) */
static char *
give_evidence (const EmberPacing *pacing)
{
  const EmberText cpu = format_mean (pacing, EMBER_COUNTER_CPU_BUSY),
                  gpu = format_mean (pacing, EMBER_COUNTER_GPU_BUSY);

  if (pacing->bound == EMBER_FRAME_BOUND_LIMITED && !isnan (pacing->steady_ms))
    return g_strdup_printf (pacing->is_synced ? _ ("V-Sync holds it at %s") : _ ("most frames keep to %s"),
                            ember_format (1000 / pacing->steady_ms, EMBER_UNIT_FPS).text);
  if (!isnan (pacing->figures[EMBER_COUNTER_CPU_BUSY].mean + pacing->figures[EMBER_COUNTER_GPU_BUSY].mean))
    return pacing->bound == EMBER_FRAME_BOUND_GPU
               ? g_strdup_printf (_ ("the GPU is busy for %s of a frame"), gpu.text)
               : g_strdup_printf (_ ("the CPU is busy for %s of a frame, and the GPU for %s"), cpu.text, gpu.text);
  if (!isnan (pacing->figures[EMBER_COUNTER_GPU_BUSY].mean))
    return g_strdup_printf (_ ("the GPU is busy for %s of a frame"), gpu.text);
  return g_strdup_printf (_ ("the GPU’s load averages %s"), format_mean (pacing, EMBER_COUNTER_GPU_LOAD).text);
}

char *
ember_pacing_describe (const EmberFrameSource *source)
{
  static const char *const always[] = { NULL, N_ ("It is CPU-bound: %s."), N_ ("It is GPU-bound: %s."),
                                        N_ ("It is limited by the display or a cap: %s.") };
  static const char *const partly[] = { NULL, N_ ("It is CPU-bound for %s of the time: %s."),
                                        N_ ("It is GPU-bound for %s of the time: %s."),
                                        N_ ("It is limited by the display or a cap for %s of the time: %s.") };
  const EmberPacing *pacing = source->pacing;
  if (pacing->bound == EMBER_FRAME_BOUND_UNKNOWN)
    return NULL;

  g_autofree char *evidence = give_evidence (pacing);
  double share = pacing->shares[pacing->bound];
  g_autofree char *sentence =
      share >= NEARLY_ALWAYS
          ? g_strdup_printf (_ (always[pacing->bound]), evidence)
          : g_strdup_printf (_ (partly[pacing->bound]), ember_format_rough_share (share).text, evidence);
  gboolean may_be_capped = pacing->bound == EMBER_FRAME_BOUND_CPU && !source->track
                           && (!isnan (pacing->steady_ms) || isnan (pacing->figures[EMBER_COUNTER_GPU_BUSY].mean));
  return g_strjoin (" ", sentence, may_be_capped ? _ ("A frame limiter would look the same.") : NULL, NULL);
}

char *
ember_pacing_advise (const EmberFrameSource *source)
{
  static const char *const advice[] = {
    NULL, N_ ("it is CPU-bound (%s), so cut the CPU’s work or its draw calls; a lower resolution will not help"),
    N_ ("it is GPU-bound (%s), so try a lower resolution, cheaper effects or simpler meshes"),
    N_ ("it is limited by the display or a cap (%s), so check V-Sync, the refresh rate and frame limiters")
  };
  const EmberPacing *pacing = source->pacing;
  g_autofree char *evidence = pacing->bound != EMBER_FRAME_BOUND_UNKNOWN ? give_evidence (pacing) : NULL;

  return evidence ? g_strdup_printf (_ (advice[pacing->bound]), evidence) : NULL;
}
