/* The table of what a gate can measure. */
#include "analysis/gates/ember-gate-private.h"

#include <glib/gi18n.h>

/* clang-format off */
static const struct
{
  EmberMeasureFunc *func;
  EmberMeasureInfo info;
} measures[EMBER_N_MEASURES] = {
  [EMBER_MEASURE_FPS] = { ember_measure_frames,
    { "fps", N_ ("Average FPS"), "60", EMBER_UNIT_FPS, .uses_frames = TRUE, .wants_more = TRUE } },
  [EMBER_MEASURE_LOW1_FPS] = { ember_measure_frames,
    /* xgettext:no-c-format */
    { "low1-fps", N_ ("1% low"), "30", EMBER_UNIT_FPS, .uses_frames = TRUE, .wants_more = TRUE } },
  [EMBER_MEASURE_P99_FRAME] = { ember_measure_frames,
    { "p99-frame", N_ ("p99 frame time"), "20ms", EMBER_UNIT_MILLISECONDS, .uses_frames = TRUE } },
  [EMBER_MEASURE_STUTTERS] = { ember_measure_frames,
    { "stutters", N_ ("Stutters"), "3", EMBER_UNIT_COUNT, .uses_frames = TRUE } },
  [EMBER_MEASURE_TOTAL] = { ember_measure_total,
    { "total", N_ ("Total time"), "1.5s", EMBER_UNIT_NANOSECONDS } },
  [EMBER_MEASURE_SELF] = { ember_measure_rows,
    { "self", N_ ("Self time"), "1.5s", EMBER_UNIT_NANOSECONDS } },
  [EMBER_MEASURE_MAX] = { ember_measure_rows,
    { "max", N_ ("Longest call"), "1.5ms", EMBER_UNIT_NANOSECONDS } },
  [EMBER_MEASURE_MEAN] = { ember_measure_rows,
    { "mean", N_ ("Mean call"), "1.5ms", EMBER_UNIT_NANOSECONDS } },
  [EMBER_MEASURE_CALLS] = { ember_measure_rows,
    { "calls", N_ ("Calls"), "1000", EMBER_UNIT_COUNT } },
  [EMBER_MEASURE_SHARE] = { ember_measure_rows,
    { "share", N_ ("Share"), "25%", EMBER_UNIT_SHARE } },
  [EMBER_MEASURE_MEMORY] = { ember_measure_memory,
    { "memory", N_ ("Memory"), "1.5GiB", EMBER_UNIT_BYTES } },
  [EMBER_MEASURE_GPU_BUSY] = { ember_measure_gpu_busy,
    { "gpu-busy", N_ ("GPU busy"), "80%", EMBER_UNIT_SHARE, .wants_more = TRUE } },
  [EMBER_MEASURE_CHANGE] = { NULL,
    { "change", N_ ("Change"), "10%", EMBER_UNIT_CHANGE } },
  [EMBER_MEASURE_METRIC] = { ember_measure_metric,
    { "metric", N_ ("GPU metric"), "0.5", EMBER_UNIT_NONE, .takes_name = TRUE, .wants_more = TRUE } },
  [EMBER_MEASURE_VALUE] = { ember_measure_values,
    { "value", N_ ("Worst value"), "100000", EMBER_UNIT_NONE, .takes_name = TRUE } },
  [EMBER_MEASURE_SUM] = { ember_measure_values,
    { "sum", N_ ("Sum of values"), "500000", EMBER_UNIT_NONE, .takes_name = TRUE } },
  [EMBER_MEASURE_GPU_COMPUTE] = { ember_measure_gpu_compute,
    { "gpu-compute", N_ ("GPU computing"), "70%", EMBER_UNIT_SHARE, .wants_more = TRUE, .is_of_run = TRUE } },
  [EMBER_MEASURE_HOTSPOT] = { ember_measure_hotspot,
    { "hotspot", N_ ("Largest hotspot"), "50%", EMBER_UNIT_SHARE, .is_of_run = TRUE } },
  [EMBER_MEASURE_AVERAGE] = { ember_measure_frame_counter,
    { "average", N_ ("Average of a frame counter"), "80", EMBER_UNIT_NONE, .uses_frames = TRUE, .takes_name = TRUE } },
  [EMBER_MEASURE_RANK_WAIT] = { ember_measure_rank_wait,
    { "rank-wait", N_ ("Waiting for other ranks"), "10%", EMBER_UNIT_SHARE, .is_of_run = TRUE, .is_of_job = TRUE } },
};
/* clang-format on */

const EmberMeasureInfo *
ember_measure_info (EmberMeasure measure)
{
  return &measures[measure].info;
}

EmberMeasureFunc *
ember_measure_get_func (EmberMeasure measure)
{
  return measures[measure].func;
}

EmberMeasure
ember_measure_parse (const char *text, const char **name)
{
  for (EmberMeasure measure = 0; text && measure < EMBER_N_MEASURES; measure++)
    {
      gsize length = strlen (ember_measure_info (measure)->id);
      if (g_ascii_strncasecmp (text, ember_measure_info (measure)->id, length) != 0)
        continue;

      const char *rest = text + length + strspn (text + length, " ");
      *name = rest + strspn (rest, ": ");
      if (ember_measure_info (measure)->takes_name ? *rest == ':' && **name : !*rest)
        return measure;
    }
  *name = "";
  return EMBER_N_MEASURES;
}

gboolean
ember_measure_takes_key (EmberMeasure measure, EmberRuleKey key)
{
  const EmberMeasureInfo *info = ember_measure_info (measure);

  if (key == EMBER_KEY_FRAME || key == EMBER_KEY_SOURCE)
    return info->uses_frames || (measure == EMBER_MEASURE_VALUE && key == EMBER_KEY_SOURCE);
  return key < EMBER_KEY_MATCH || (key == EMBER_KEY_EACH && info->is_of_job) || key > EMBER_KEY_EACH
         || (!info->uses_frames && !info->is_of_run);
}
