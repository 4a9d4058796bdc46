/* The table of what a gate can measure. */
#include "analysis/gates/ember-rule.h"

#include <glib/gi18n.h>

static const EmberMeasureInfo measures[EMBER_N_MEASURES] = {
  { "fps", N_ ("Average FPS"), "60", EMBER_UNIT_FPS, .uses_frames = TRUE, .wants_more = TRUE },
  /* xgettext:no-c-format */
  { "low1-fps", N_ ("1% low"), "30", EMBER_UNIT_FPS, .uses_frames = TRUE, .wants_more = TRUE },
  { "p99-frame", N_ ("p99 frame time"), "20ms", EMBER_UNIT_MILLISECONDS, .uses_frames = TRUE },
  { "stutters", N_ ("Stutters"), "3", EMBER_UNIT_COUNT, .uses_frames = TRUE },
  { "total", N_ ("Total time"), "1.5s", EMBER_UNIT_NANOSECONDS },
  { "self", N_ ("Self time"), "1.5s", EMBER_UNIT_NANOSECONDS },
  { "max", N_ ("Longest call"), "1.5ms", EMBER_UNIT_NANOSECONDS },
  { "mean", N_ ("Mean call"), "1.5ms", EMBER_UNIT_NANOSECONDS },
  { "calls", N_ ("Calls"), "1000", EMBER_UNIT_COUNT },
  { "share", N_ ("Share"), "25%", EMBER_UNIT_SHARE },
  { "memory", N_ ("Memory"), "1.5GiB", EMBER_UNIT_BYTES },
  { "gpu-busy", N_ ("GPU busy"), "80%", EMBER_UNIT_SHARE, .wants_more = TRUE },
  { "change", N_ ("Change"), "10%", EMBER_UNIT_CHANGE },
  { "metric", N_ ("GPU metric"), "0.5", EMBER_UNIT_NONE, .takes_name = TRUE, .wants_more = TRUE },
  { "value", N_ ("Worst value"), "100000", EMBER_UNIT_NONE, .takes_name = TRUE },
  { "sum", N_ ("Sum of values"), "500000", EMBER_UNIT_NONE, .takes_name = TRUE },
  { "gpu-compute", N_ ("GPU computing"), "70%", EMBER_UNIT_SHARE, .wants_more = TRUE, .is_of_run = TRUE },
  { "hotspot", N_ ("Largest hotspot"), "50%", EMBER_UNIT_SHARE, .is_of_run = TRUE },
  { "average", N_ ("Average of a frame counter"), "80", EMBER_UNIT_NONE, .uses_frames = TRUE, .takes_name = TRUE },
  { "rank-wait", N_ ("Waiting for other ranks"), "10%", EMBER_UNIT_SHARE, .is_of_run = TRUE, .is_of_job = TRUE },
};

const EmberMeasureInfo *
ember_measure_info (EmberMeasure measure)
{
  return &measures[measure];
}

EmberMeasure
ember_measure_parse (const char *text, const char **name)
{
  for (EmberMeasure measure = 0; text && measure < EMBER_N_MEASURES; measure++)
    {
      gsize length = strlen (measures[measure].id);
      if (g_ascii_strncasecmp (text, measures[measure].id, length) != 0)
        continue;

      const char *rest = text + length + strspn (text + length, " ");
      *name = rest + strspn (rest, ": ");
      if (measures[measure].takes_name ? *rest == ':' && **name : !*rest)
        return measure;
    }
  *name = "";
  return EMBER_N_MEASURES;
}

gboolean
ember_measure_takes_key (EmberMeasure measure, EmberRuleKey key)
{
  if (key == EMBER_KEY_FRAME || key == EMBER_KEY_SOURCE)
    return measures[measure].uses_frames || (measure == EMBER_MEASURE_VALUE && key == EMBER_KEY_SOURCE);
  return key < EMBER_KEY_MATCH || (key == EMBER_KEY_EACH && measures[measure].is_of_job) || key > EMBER_KEY_EACH
         || (!measures[measure].uses_frames && !measures[measure].is_of_run);
}
