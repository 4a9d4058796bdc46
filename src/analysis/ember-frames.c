#include "analysis/ember-frames.h"

#include "analysis/frames/ember-pacing.h"
#include "base/ember-array.h"
#include "base/ember-order.h"
#include "model/ember-series-names.h"
#include "query/ember-filter.h"
#include "query/relations/ember-relations.h"
#include "query/relations/ember-steps.h"

#include <math.h>

enum
{
  MIN_REPEATS = 3
};

static int
compare_doubles (const void *a, const void *b)
{
  return EMBER_COMPARE (*(const double *) a, *(const double *) b);
}

static void
measure_samples (EmberFrameSource *self)
{
  long double sum = 0;

  for (guint i = 0; i < self->n_frames; i++)
    sum += self->frames[i].fps;
  self->average_fps = (double) (sum / self->n_frames);
  self->low1_fps = self->mean_ms = self->p99_ms = NAN;
  self->stutters = EMBER_ABSENT;
}

static void
measure_frames (EmberFrameSource *self)
{
  guint count = self->n_frames, n_slowest = (guint) ember_nearest_rank (count, 1);
  g_autofree double *sorted = g_new (double, count);
  long double sum = 0, slowest_sum = 0;

  for (guint i = 0; i < count; i++)
    sum += sorted[i] = self->frames[i].ms;
  qsort (sorted, count, sizeof *sorted, compare_doubles);
  for (guint i = count - n_slowest; i < count; i++)
    slowest_sum += sorted[i];
  self->mean_ms = (double) (sum / count);
  self->average_fps = sum > 0 ? (double) (1000.0L * count / sum) : NAN;
  self->low1_fps = sum > 0 ? (double) (1000.0L * n_slowest / slowest_sum) : NAN;
  self->p99_ms = sorted[ember_nearest_rank (count, 99) - 1];
  for (guint i = 0; i < count; i++)
    self->stutters += ember_frame_is_stutter (self, &self->frames[i]);
}

static gboolean
source_matches (const char *glob, const char *name)
{
  g_autofree char *pattern = g_utf8_casefold (glob, -1), *text = g_utf8_casefold (name, -1);

  /* "game.exe" means that program's swap chains, whose names go on with a process id and an address. */
  for (gsize end = strlen (text); end > 0; end--)
    if (strchr (" :", text[end]))
      {
        text[end] = '\0';
        if (g_pattern_match_simple (pattern, text))
          return TRUE;
      }
  return FALSE;
}

typedef struct
{
  const EmberProfile *profile;
  const char *source_glob;
  EmberRange range;
  GArray *sources;
} Search;

/* Keeps those of @frames that are in range. */
static void
add_source (Search *search, EmberFrameSource source, const char *name, GArray *frames)
{
  if (search->source_glob && !source_matches (search->source_glob, name))
    return;

  source.frames = g_new (EmberFrame, frames->len);
  for (guint i = 0; i < frames->len; i++)
    {
      const EmberFrame *frame = &g_array_index (frames, EmberFrame, i);

      if (source.origin != EMBER_FRAMES_SAMPLES
          && (frame->start < search->range.start || frame->start >= search->range.end))
        continue;
      source.frames[source.n_frames] = *frame;
      if (frame->fps < source.frames[source.slowest].fps)
        source.slowest = source.n_frames;
      source.n_frames++;
    }
  if (source.n_frames == 0)
    {
      g_free (source.frames);
      return;
    }
  source.name = g_strdup (name);
  source.profile = search->profile;
  source.min_fps = source.frames[source.slowest].fps;
  if (source.origin == EMBER_FRAMES_SAMPLES)
    measure_samples (&source);
  else
    measure_frames (&source);
  g_array_append_val (search->sources, source);
}

static void
add_series (Search *search, const EmberSeries *series)
{
  g_autoptr (GArray) frames = g_array_sized_new (FALSE, FALSE, sizeof (EmberFrame), series->points->len);
  gboolean is_sampled = series->type == EMBER_SERIES_FPS_SAMPLES;
  const char *name = ember_profile_string (search->profile, series->name);

  for (guint i = 0; i < series->points->len; i++)
    {
      EmberPoint point = g_array_index (series->points, EmberPoint, i);
      EmberFrame frame = { point.time, EMBER_SECOND, NAN, point.value, EMBER_NONE };

      if (!is_sampled)
        frame = (EmberFrame){ point.time, ember_or_zero (ember_round (point.value * 1e6)), point.value,
                              1000 / point.value, EMBER_NONE };
      g_array_append_val (frames, frame);
    }
  add_source (search,
              (EmberFrameSource){ .origin = is_sampled ? EMBER_FRAMES_SAMPLES : EMBER_FRAMES_LOG,
                                  .is_compositor = series->is_compositor,
                                  .is_displayed = g_str_has_suffix (name, EMBER_SERIES_DISPLAYED),
                                  .may_be_generated = g_str_has_suffix (name, EMBER_SERIES_UNMARKED),
                                  .run = series->run,
                                  .counters = series->counters },
              name, frames);
}

/* A slice is often only the busy part of its frame, so a frame lasts until the next begins. The last has no next:
 * it gets the median pause of the others. */
static void
stretch_to_next (GArray *array)
{
  EmberFrame *frames = (EmberFrame *) array->data, *last = &frames[array->len - 1];
  g_autofree gint64 *pauses = g_new (gint64, array->len);
  guint n_pauses = 0;

  for (EmberFrame *frame = frames; frame < last; frame++)
    {
      if (frame->length != EMBER_ABSENT)
        pauses[n_pauses++] = frame[1].start - frame->start - frame->length;
      frame->length = frame[1].start - frame->start;
    }
  if (last->length != EMBER_ABSENT && n_pauses > 0)
    last->length = MAX (0, ember_add (last->length, ember_select (pauses, n_pauses, n_pauses / 2)));
}

static void
add_track (Search *search, const EmberTrack *track, EmberMatcher *matcher, const char *slice_name)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (EmberFrame));
  const EmberSlice *last = NULL;
  guint kept = 0;

  for (guint i = 0; i < track->n_slices; i++)
    {
      EmberItem item = ember_item_of_slice (track, i);
      const EmberFrame frame = { item.start, item.duration, .slice = item.id };

      if (matcher ? !ember_matcher_accepts (matcher, &item) : !ember_slice_is_step (item.slice))
        continue;
      if (last && ember_slice_has_duration (last) && item.slice->parent != EMBER_NONE
          && item.start < ember_slice_end (last))
        continue;
      last = item.slice;
      g_array_append_val (frames, frame);
    }
  if (!last)
    return;

  gboolean are_steps = last->purpose == EMBER_PURPOSE_STEP;
  if (!are_steps)
    stretch_to_next (frames);
  for (guint i = 0; i < frames->len; i++)
    {
      EmberFrame frame = g_array_index (frames, EmberFrame, i);

      frame.ms = (double) frame.length / 1e6;
      frame.fps = 1000 / frame.ms;
      if (frame.length != EMBER_ABSENT)
        g_array_index (frames, EmberFrame, kept++) = frame;
    }
  g_array_set_size (frames, kept);

  g_autofree char *name = g_strdup_printf ("%s (%s)", slice_name, ember_profile_string (search->profile, track->name));
  add_source (search,
              (EmberFrameSource){ .origin = are_steps ? EMBER_FRAMES_STEPS : EMBER_FRAMES_SLICES,
                                  .run = track->group->run,
                                  .track = track },
              name, frames);
}

/* A GPU's copy of an annotation repeats the CPU's, so GPUs are searched only for a name that no thread has. With no
 * @slice_name, it adds the steps. */
static void
add_slices (Search *search, const char *slice_name, GCancellable *cancellable)
{
  const EmberProfile *profile = search->profile;
  const EmberFilter filter = { .kinds = EMBER_KINDS_EVERY,
                               .globs = (char *[]){ (char *) slice_name, NULL },
                               .range = EMBER_ALL_TIME };
  g_autoptr (EmberMatcher) matcher = slice_name ? ember_matcher_new (profile, &filter) : NULL;

  for (int on_gpu = 0; on_gpu == 0 || (on_gpu == 1 && slice_name && search->sources->len == 0); on_gpu++)
    for (guint i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
      if ((profile->tracks[i]->group->device != EMBER_ABSENT) == on_gpu)
        add_track (search, profile->tracks[i], matcher, slice_name ? slice_name : EMBER_STEP_NAME);
}

gboolean
ember_profile_names_steps (const EmberProfile *profile)
{
  return ember_profile_has_relation (profile, EMBER_RELATION_STEP);
}

static int
rank_source (const EmberFrameSource *source)
{
  return source->origin == EMBER_FRAMES_STEPS ? 4 : (source->is_displayed ? 2 : 0) + (source->is_compositor ? 1 : 0);
}

static int
compare_sources (gconstpointer one, gconstpointer other)
{
  const EmberFrameSource *a = one, *b = other;

  return rank_source (a) != rank_source (b) ? rank_source (a) - rank_source (b)
                                            : EMBER_COMPARE (b->n_frames, a->n_frames);
}

EmberFrames *
ember_frames_new (const EmberProfile *profile, const char *slice_name, const char *source_glob, EmberRange range,
                  GCancellable *cancellable)
{
  g_autoptr (EmberFrames) self = g_atomic_rc_box_new0 (EmberFrames);
  Search search = { profile, source_glob, range, g_array_new (FALSE, FALSE, sizeof (EmberFrameSource)) };

  for (guint i = 0; !slice_name && i < profile->n_series; i++)
    add_series (&search, &profile->series[i]);
  if (slice_name || ember_profile_names_steps (profile))
    add_slices (&search, slice_name, cancellable);
  g_array_sort (search.sources, compare_sources);
  self->profile = ember_profile_ref (profile);
  self->n_sources = search.sources->len;
  self->sources = ember_array_steal (search.sources);
  g_array_unref (search.sources);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

static void
clear_frames (gpointer data)
{
  EmberFrames *self = data;

  for (guint i = 0; i < self->n_sources; i++)
    {
      g_free (self->sources[i].name);
      g_free (self->sources[i].frames);
      g_clear_pointer (&self->sources[i].pacing, ember_pacing_free);
    }
  g_free (self->sources);
  ember_profile_unref (self->profile);
}

EmberFrames *
ember_frames_ref (EmberFrames *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ember_frames_unref (EmberFrames *self)
{
  g_atomic_rc_box_release_full (self, clear_frames);
}

EmberFrames *
ember_frames_add_pacing (EmberFrames *self)
{
  g_autoptr (GArray) gpu_busy = self ? ember_profile_unite_busy (self->profile) : NULL;

  for (guint i = 0; self && i < self->n_sources; i++)
    self->sources[i].pacing = ember_pacing_new (&self->sources[i], gpu_busy);
  return self;
}

const EmberFrameSource *
ember_frames_get_default (const EmberFrames *self, gboolean steps_count)
{
  return self && self->n_sources > 0 && (steps_count || self->sources->origin != EMBER_FRAMES_STEPS) ? self->sources
                                                                                                     : NULL;
}

GArray *
ember_profile_find_steps (const EmberProfile *profile, const char *step_name, EmberRange range,
                          GCancellable *cancellable)
{
  g_autoptr (EmberFrames) frames =
      ember_frames_new (profile, step_name, step_name ? NULL : EMBER_STEP_NAME, range, cancellable);
  const EmberFrameSource *source = ember_frames_get_default (frames, TRUE);
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (EmberFrame));

  if (source && (step_name || source->origin == EMBER_FRAMES_STEPS))
    g_array_append_vals (steps, source->frames, source->n_frames);
  return steps;
}

gint64
ember_profile_find_anchor (const EmberProfile *profile, EmberAlignment alignment, guint step)
{
  if (alignment == EMBER_ALIGN_FIRST_EVENT)
    return profile->span == EMBER_ABSENT ? EMBER_ABSENT : 0;
  if (alignment == EMBER_ALIGN_FIRST_GPU_WORK)
    return ember_profile_get_gpu_extent (profile).start;

  g_autoptr (GArray) steps = ember_profile_find_steps (profile, NULL, EMBER_ALL_TIME, NULL);
  return step >= 1 && step <= steps->len ? g_array_index (steps, EmberFrame, step - 1).start : EMBER_ABSENT;
}

gint64
ember_step_get_number (const EmberProfile *profile, const EmberFrame *step)
{
  return ember_step_name_get_number (ember_profile_name (profile, ember_profile_slice (profile, step->slice)->name));
}

typedef struct
{
  const EmberTrack *track; /* the one being counted */
  guint32 name, count;
  gint64 covered, best;
} Candidate;

static int
compare_candidates (const void *one, const void *other)
{
  const Candidate *a = one, *b = other;

  return a->best != b->best ? EMBER_COMPARE (b->best, a->best) : EMBER_COMPARE (a->name, b->name);
}

GStrv
ember_frames_list_candidates (const EmberProfile *profile, guint limit, GCancellable *cancellable)
{
  guint32 n_names = ember_strings_count (profile->strings), found = 0;
  g_autofree Candidate *candidates = g_new0 (Candidate, n_names);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < profile->n_tracks && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const EmberTrack *track = profile->tracks[i];

      for (guint j = 0; track->group->device == EMBER_ABSENT && j < track->n_slices; j++)
        {
          guint32 name = profile->shortened[track->slices[j].name];
          Candidate *candidate = &candidates[name];

          if (candidate->track != track)
            *candidate = (Candidate){ track, name, .best = candidate->best };
          /* The extra nanosecond lets instants count. */
          candidate->covered = ember_add (candidate->covered, track->slices[j].duration + 1);
          if (++candidate->count >= MIN_REPEATS)
            candidate->best = MAX (candidate->best, candidate->covered);
        }
    }
  for (guint32 i = 0; i < n_names; i++)
    if (candidates[i].best > 0)
      candidates[found++] = candidates[i];
  qsort (candidates, found, sizeof *candidates, compare_candidates);
  for (guint i = 0; i < MIN (found, limit); i++)
    g_strv_builder_add (names, ember_profile_string (profile, candidates[i].name));
  return g_strv_builder_end (names);
}
