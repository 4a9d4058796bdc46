/* Names the time of a thread that no recorded call covers, from its calls into the operating system and its samples. */
#include "analysis/path/ember-naming.h"
#include "base/ember-order.h"

/* Innermost functions scatter over hundreds of names, so a sample goes to the innermost one that is in this share. */
#define LEAST_SHARE 0.05
#define LEAST_SAMPLES 3
/* A sample stands for the time since the one before, but a longer gap than this many periods was spent off the CPU. */
#define LONGEST_GAP 2

typedef struct
{
  guint32 count, last_sample;
} Tally;

/* Returns: the time of the stretch at @index if no call covers it, and else none */
static EmberRange
get_uncovered (const EmberLane *lane, guint index)
{
  const EmberStretch *stretch = &g_array_index (lane->stretches, EmberStretch, index);

  if (stretch->cause != EMBER_CAUSE_OUTSIDE)
    return (EmberRange){ stretch->start, stretch->start };
  return (EmberRange){ stretch->start, index + 1 < lane->stretches->len ? stretch[1].start : G_MAXINT64 };
}

static void
list_os_calls (EmberNaming *self, const EmberLane *lane, const EmberTrack *track, GArray *overlays)
{
  gint64 until = G_MININT64;

  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice *call = &track->slices[i];
      const EmberRange time = { MAX (call->start, until), ember_slice_end (call) };
      if (!ember_slice_has_duration (call) || time.start >= time.end)
        continue;

      until = time.end;
      for (guint at = ember_lane_find_stretch (lane, time.start, 0);
           at < lane->stretches->len && get_uncovered (lane, at).start < time.end; at++)
        {
          const EmberRange part = ember_range_cut (time, get_uncovered (lane, at));

          if (part.start < part.end)
            g_array_append_vals (overlays,
                                 &(EmberOverlay){ part, ember_naming_get_uncovered_cause (self, call->name, "OS call"),
                                                  track->first_id + i },
                                 1);
        }
    }
}

static gint64
measure_period (const EmberTrack *track)
{
  g_autofree gint64 *gaps = g_new (gint64, track->n_slices);

  for (guint i = 1; i < track->n_slices; i++)
    gaps[i - 1] = track->slices[i].start - track->slices[i - 1].start;
  return (gint64) ember_median (gaps, track->n_slices - 1);
}

/* Returns: the uncovered time that a sample stands for, which is none unless it was taken in such time */
static EmberRange
time_sample (const EmberLane *lane, const EmberTrack *track, guint index, gint64 period)
{
  gint64 time = track->slices[index].start, gap = index > 0 ? time - track->slices[index - 1].start : period;

  return ember_range_cut ((EmberRange){ time - (gap / LONGEST_GAP > period ? period : gap), time },
                          get_uncovered (lane, ember_lane_find_stretch (lane, time, 0)));
}

static guint32
get_stack (const EmberProfile *profile, guint32 slice_id)
{
  return profile->details[ember_profile_slice (profile, slice_id)->detail].stack;
}

/* The root of a stack that could not be unwound is no function. */
static gboolean
is_function (const EmberProfile *profile, guint32 name)
{
  const char *text = ember_profile_string (profile, name);

  return !g_str_equal (text, "[Broken backtraces]") && !g_str_equal (text, "[Max depth]");
}

static void
list_samples (EmberNaming *self, const EmberLane *lane, const EmberTrack *track, GArray *overlays)
{
  const EmberProfile *profile = self->graph->profile;
  const EmberStackFrame *frames = profile->stack_frames;
  g_autofree Tally *tallies = g_new0 (Tally, ember_strings_count (profile->strings));
  gint64 period = measure_period (track);

  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberOverlay overlay = { time_sample (lane, track, i, period), EMBER_CAUSE_OUTSIDE, track->first_id + i };
      if (overlay.time.start == overlay.time.end || overlay.time.end <= self->graph->window.start
          || overlay.time.start >= self->graph->window.end)
        continue;

      g_array_append_val (overlays, overlay);
      for (guint32 at = get_stack (profile, overlay.slice); at != 0; at = frames[at].caller)
        if (tallies[frames[at].name].last_sample != overlays->len)
          tallies[frames[at].name] = (Tally){ tallies[frames[at].name].count + 1, overlays->len };
    }
  for (guint i = 0; i < overlays->len; i++)
    {
      EmberOverlay *overlay = &g_array_index (overlays, EmberOverlay, i);
      guint32 at = get_stack (profile, overlay->slice);

      while (at != 0 && tallies[frames[at].name].count < MAX (LEAST_SAMPLES, LEAST_SHARE * overlays->len))
        at = frames[at].caller;
      if (at != 0 && is_function (profile, frames[at].name))
        overlay->cause = ember_naming_get_uncovered_cause (self, frames[at].name, "sampled");
      else
        overlay->slice = EMBER_NONE;
    }
}

/* OS calls were measured, so they go over what samples suggest. */
void
ember_naming_add_uncovered (EmberNaming *self, EmberLane *lane)
{
  const EmberProfile *profile = self->graph->profile;
  if (!(profile->kinds & (EMBER_KINDS (EMBER_KIND_OS) | EMBER_KINDS (EMBER_KIND_SAMPLE))))
    return;

  g_autoptr (GArray) calls = g_array_new (FALSE, FALSE, sizeof (EmberOverlay));
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (EmberOverlay));
  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];

      if (track->group != lane->track->group || track->thread != lane->track->thread)
        continue;
      if (track->role == EMBER_TRACK_OS)
        list_os_calls (self, lane, track, calls);
      else if (track->role == EMBER_TRACK_SAMPLES && track->n_slices >= LEAST_SAMPLES)
        list_samples (self, lane, track, samples);
    }
  ember_lane_lay_over (lane, samples);
  ember_lane_lay_over (lane, calls);
}
