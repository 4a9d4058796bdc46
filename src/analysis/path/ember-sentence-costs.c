/* The sentence of a profile with no path: one of totals, samples, frames or metrics. */

#include "analysis/ember-hotspots.h"
#include "analysis/frames/ember-pacing.h"
#include "analysis/path/ember-sentence.h"
#include "base/ember-escape.h"
#include "model/ember-names.h"

#include <glib/gi18n.h>

static char *
describe_rate (const EmberFrameSource *source)
{
  const EmberText average = ember_format (source->average_fps, EMBER_UNIT_FPS);
  if (source->origin == EMBER_FRAMES_SAMPLES)
    return g_strdup_printf (_ ("The run averages %s, and its slowest sample has %s."), average.text,
                            ember_format (source->min_fps, EMBER_UNIT_FPS).text);

  const EmberText mean = ember_format (source->mean_ms, EMBER_UNIT_MILLISECONDS),
                  low = ember_format (source->low1_fps, EMBER_UNIT_FPS);
  if (source->stutters == 0)
    return g_strdup_printf (_ ("A frame takes %s (%s), with a 1%% low of %s and no stutter."), mean.text, average.text,
                            low.text);
  return g_strdup_printf (ngettext ("A frame takes %s (%s), with a 1%% low of %s and %s stutter.",
                                    "A frame takes %s (%s), with a 1%% low of %s and %s stutters.",
                                    (gulong) source->stutters),
                          mean.text, average.text, low.text, ember_format_count (source->stutters).text);
}

/* Returns: (nullable) */
static char *
describe_frames (const EmberProfile *profile)
{
  g_autoptr (EmberFrames) frames =
      ember_frames_add_pacing (ember_frames_new (profile, NULL, NULL, EMBER_ALL_TIME, NULL));
  const EmberFrameSource *source = ember_frames_get_default (frames, FALSE);
  if (!source)
    return NULL;

  g_autofree char *rate = describe_rate (source), *bound = ember_pacing_describe (source);
  double load = source->pacing->figures[EMBER_COUNTER_GPU_LOAD].mean;
  if (!bound && !isnan (load))
    bound = g_strdup_printf (_ ("With a GPU load of %s, neither the CPU nor the GPU is clearly the limit."),
                             ember_format_rough_share (load / 100).text);
  else if (!bound && source->origin == EMBER_FRAMES_LOG)
    bound = g_strdup (_ ("The log does not show whether the CPU or the GPU is the limit."));
  return g_strjoin (" ", rate, bound, NULL);
}

/* Samples and OS calls speak only where nothing else does. */
static guint
find_main_kinds (const EmberProfile *profile)
{
  if (profile->kinds & EMBER_KINDS_DEFAULT)
    return EMBER_KINDS_DEFAULT;
  return EMBER_KINDS (profile->kinds & EMBER_KINDS (EMBER_KIND_SAMPLE) ? EMBER_KIND_SAMPLE : EMBER_KIND_OS);
}

/* Calls and ranges overlap the GPU's work, so they are weighed only where there is none. Returns: (nullable) */
static char *
describe_totals (const EmberProfile *profile)
{
  g_auto (EmberQuery) query = ember_hotspots_default_query (profile);
  gboolean has_gpu_work = (profile->kinds & EMBER_KINDS_GPU_WORK) != 0;

  query.filter.kinds = has_gpu_work ? EMBER_KINDS_GPU_WORK : find_main_kinds (profile);

  g_autoptr (EmberHotspots) hotspots = ember_hotspots_new (profile, &query, NULL);
  if (hotspots->n_spots == 0)
    return NULL;

  const EmberHotspot *top = hotspots->spots;
  g_autofree char *whole_name = ember_hotspot_describe (hotspots->summary, top->row);
  g_autoptr (GString) brief = g_string_new (whole_name);
  gint64 sum = 0;

  if (has_gpu_work && strchr (whole_name, '(') && *whole_name != '[')
    ember_name_shorten (whole_name, brief);
  for (guint i = 0; i < hotspots->n_spots; i++)
    sum = ember_add (sum, hotspots->spots[i].weight);

  g_autofree char *name =
      (ember_profile_get_schema (profile) ? ember_visible_ends : ember_visible_text) (brief->str, EMBER_LONGEST_NAME);
  const EmberText share = ember_format_rough_share (top->share), time = ember_format_time (sum);
  if (top->row->first.kind == EMBER_KIND_OS)
    return g_strdup_printf (
        _ ("Only calls into the operating system are recorded. Of the time that they do not sleep, “%s” takes %s."),
        name, share.text);
  if (ember_profile_has_samples (profile) || top->row->first.kind == EMBER_KIND_SAMPLE)
    return g_strdup_printf (_ ("The most samples fall in “%s” itself: %s of all."), name, share.text);
  if (ember_profile_get_schema (profile))
    return g_strdup_printf (_ ("Cooking takes %s of CPU time: “%s” takes %s."), time.text, name, share.text);
  if (has_gpu_work)
    return g_strdup_printf (_ ("The GPU works for %s: “%s” takes %s. With no timeline, its idle time is unknown."),
                            time.text, name, share.text);
  if (top->row->first.kind != EMBER_KIND_API)
    return g_strdup_printf (_ ("What is recorded takes %s: “%s” takes %s."), time.text, name, share.text);
  return g_strdup_printf (_ ("The recorded calls take %s: “%s” takes %s."), time.text, name, share.text);
}

char *
ember_profile_describe_costs (const EmberProfile *profile)
{
  char *sentence = describe_frames (profile);

  sentence = sentence ? sentence : describe_totals (profile);
  if (sentence)
    return sentence;
  if (profile->kinds & EMBER_KINDS (EMBER_KIND_OS))
    return g_strdup (_ ("Only calls into the operating system are recorded, and they all sleep."));
  if (profile->n_metrics > 0)
    return g_strdup (_ ("The profile holds metrics of kernels, and no times."));
  for (guint i = 0; i < profile->n_notes; i++)
    if (profile->notes[i].kind == EMBER_NOTE_PROFILER_MESSAGE || profile->notes[i].kind == EMBER_NOTE_PROFILER_LOSS)
      return g_strdup (_ ("Nothing that takes time was recorded; the profiler’s own messages may say why."));
  return g_strdup (_ ("The profile holds nothing that takes time."));
}
