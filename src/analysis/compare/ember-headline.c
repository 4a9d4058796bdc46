/* The figures of whole runs. The query's filter does not bear on them. */
#include "analysis/compare/ember-compare-private.h"
#include "model/ember-index.h"
#include "model/ember-kept.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const EmberProfile *profile;
  const GArray *steps;
  EmberRange range;
  GArray *window;    /* the spans that are compared: the steps, or the range */
  gboolean is_whole; /* then figures with no clock count too */
  gboolean per_step;
  double divisor;
  GCancellable *cancellable;
} Run;

static gint64
add_headers (const Run *run, glong offset)
{
  gint64 sum = EMBER_ABSENT;

  for (guint i = 0; run->is_whole && i < run->profile->n_runs; i++)
    sum = ember_add (sum, G_STRUCT_MEMBER (gint64, run->profile->runs[i], offset));
  return sum;
}

/* Adds the field at @offset of the totals of these @kinds that have no parent. */
static gint64
add_totals (const Run *run, guint kinds, glong offset)
{
  gint64 sum = EMBER_ABSENT;

  for (guint i = 0; run->is_whole && i < run->profile->n_totals; i++)
    {
      const EmberTotal *total = &run->profile->totals[i];

      if (total->parent == EMBER_NONE && (kinds & EMBER_KINDS (total->kind)))
        sum = ember_add (sum, G_STRUCT_MEMBER (gint64, total, offset));
    }
  return sum;
}

static double
measure_wall (const Run *run)
{
  gint64 wall = add_headers (run, G_STRUCT_OFFSET (EmberRun, wall));

  if (wall == EMBER_ABSENT && run->profile->span != EMBER_ABSENT)
    wall = ember_spans_length (run->window);
  /* The outermost blocks of a log follow one another, unlike a summary's rows. */
  if (wall == EMBER_ABSENT && !ember_profile_get_schema (run->profile)
      && add_totals (run, EMBER_KINDS_DEFAULT, G_STRUCT_OFFSET (EmberTotal, cpu)) != EMBER_ABSENT)
    wall = add_totals (run, EMBER_KINDS_DEFAULT, G_STRUCT_OFFSET (EmberTotal, total));
  return ember_to_double (wall) / run->divisor;
}

static double
measure_step (const Run *run)
{
  double sum = 0;

  for (guint i = 0; i < run->steps->len; i++)
    sum += (double) g_array_index (run->steps, EmberFrame, i).length;
  return run->steps->len > 0 && !run->per_step ? sum / run->steps->len : NAN;
}

static double
measure_gpu_busy (const Run *run)
{
  g_autoptr (GArray) busy = ember_profile_unite_busy (run->profile);

  return busy->len > 0 ? (double) ember_spans_overlap (busy, run->window) / run->divisor : NAN;
}

/* A summary has no union of its work, so both sides are also compared by the plain sum. */
static double
measure_gpu_work (const Run *run)
{
  gint64 sum = add_totals (run, EMBER_KINDS_GPU_WORK, G_STRUCT_OFFSET (EmberTotal, total));

  for (guint i = 0; run->is_whole && i < run->profile->n_tracks; i++)
    {
      const EmberTrack *track = run->profile->tracks[i];

      for (guint j = 0; (track->kinds & EMBER_KINDS_GPU_WORK) && j < track->n_slices; j++)
        if (ember_kind_is_gpu_work (track->slices[j].kind) && ember_slice_has_duration (&track->slices[j]))
          sum = ember_add (sum, track->slices[j].duration);
    }
  return ember_to_double (sum);
}

/* Absent unless every outermost slice gives its CPU time. */
static gint64
add_slices_cpu (const Run *run)
{
  gint64 sum = EMBER_ABSENT;

  for (guint i = 0; run->is_whole && i < run->profile->n_tracks; i++)
    {
      const EmberTrack *track = run->profile->tracks[i];

      for (guint j = 0; track->role == EMBER_TRACK_THREAD && j < track->n_slices; j++)
        {
          const EmberSlice *slice = &track->slices[j];

          if (slice->parent != EMBER_NONE || !ember_slice_has_duration (slice))
            continue;
          if (run->profile->details[slice->detail].cpu == EMBER_ABSENT)
            return EMBER_ABSENT;
          sum = ember_add (sum, run->profile->details[slice->detail].cpu);
        }
    }
  return sum;
}

static double
measure_cpu (const Run *run)
{
  gint64 cpu = add_headers (run, G_STRUCT_OFFSET (EmberRun, cpu));

  if (cpu == EMBER_ABSENT)
    cpu = add_totals (run, EMBER_KINDS_DEFAULT,
                      ember_profile_get_schema (run->profile) ? G_STRUCT_OFFSET (EmberTotal, total)
                                                              : G_STRUCT_OFFSET (EmberTotal, cpu));
  return ember_to_double (ember_add (cpu, add_slices_cpu (run)));
}

/* Most traces give no CPU time, only how long their threads were inside a recorded slice. */
static double
measure_threads (const Run *run)
{
  gint64 sum = EMBER_ABSENT;

  for (guint i = 0; i < run->profile->n_tracks && !g_cancellable_is_cancelled (run->cancellable); i++)
    {
      const EmberTrack *track = run->profile->tracks[i];
      g_autoptr (GArray) spans = ember_spans_new ();
      gint64 covered = G_MININT64;

      for (guint j = 0; track->role == EMBER_TRACK_THREAD && j < track->n_slices; j++)
        if (ember_slice_end (&track->slices[j]) > covered && track->slices[j].kind != EMBER_KIND_OVERVIEW
            && ember_slice_has_duration (&track->slices[j]))
          ember_spans_add (spans, track->slices[j].start, covered = ember_slice_end (&track->slices[j]));
      if (spans->len > 0)
        sum = ember_add (sum, ember_spans_overlap (spans, run->window));
    }
  return ember_to_double (sum) / run->divisor;
}

static double
measure_samples (const Run *run)
{
  return (double) ember_profile_count_samples (
      run->profile, add_totals (run, EMBER_KINDS_DEFAULT, G_STRUCT_OFFSET (EmberTotal, samples)));
}

static double
measure_memory (const Run *run)
{
  gint64 of_ops = add_totals (run, EMBER_KINDS_DEFAULT, G_STRUCT_OFFSET (EmberTotal, memory));
  double peak =
      ember_to_double (of_ops != EMBER_ABSENT ? of_ops : add_headers (run, G_STRUCT_OFFSET (EmberRun, memory)));

  for (guint i = 0; i < run->profile->n_tracks; i++)
    {
      const EmberTrack *track = run->profile->tracks[i];
      if (!track->points || !track->counts_bytes)
        continue;

      guint first = ember_points_first_after (track->points, run->range.start),
            end = ember_points_first_after (track->points, run->range.end);
      if (end > 0)
        peak = fmax (peak, ember_track_get_extremes (track, first ? first - 1 : 0, end).max);
    }
  return peak;
}

typedef struct
{
  double fps, low1_fps, p99_ms, stutters;
} FrameFigures;

static FrameFigures
find_frame_figures (const EmberProfile *profile, EmberRange range)
{
  g_autoptr (EmberFrames) frames = profile->n_series ? ember_frames_new (profile, NULL, NULL, range, NULL) : NULL;
  const EmberFrameSource *source = ember_frames_get_default (frames, FALSE);

  return source ? (FrameFigures){ source->average_fps, source->low1_fps, source->p99_ms,
                                  ember_to_double (source->stutters) }
                : (FrameFigures){ NAN, NAN, NAN, NAN };
}

static gpointer
make_frame_figures (const EmberProfile *profile, gconstpointer unused)
{
  return g_memdup2 ((FrameFigures[]){ find_frame_figures (profile, EMBER_ALL_TIME) }, sizeof (FrameFigures));
}

static FrameFigures
get_frame_figures (const Run *run)
{
  static const EmberKeptType type = { make_frame_figures, g_free };

  return ember_range_is_all (run->range) ? *(const FrameFigures *) ember_profile_keep (run->profile, &type, NULL)
                                         : find_frame_figures (run->profile, run->range);
}

static double
measure_fps (const Run *run)
{
  return get_frame_figures (run).fps;
}

static double
measure_low1_fps (const Run *run)
{
  return get_frame_figures (run).low1_fps;
}

static double
measure_p99_frame (const Run *run)
{
  return get_frame_figures (run).p99_ms;
}

static double
measure_stutters (const Run *run)
{
  return get_frame_figures (run).stutters;
}

static const struct
{
  EmberHeadline headline;
  double (*measure) (const Run *run);
  gboolean stands_in; /* for the one before, if a side lacks that */
} figures[] = {
  { { "wall", N_ ("Wall time"), EMBER_UNIT_NANOSECONDS }, measure_wall },
  { { "step", N_ ("Mean step"), EMBER_UNIT_NANOSECONDS }, measure_step },
  { { "gpu_busy", N_ ("GPU busy"), EMBER_UNIT_NANOSECONDS }, measure_gpu_busy },
  { { "gpu_work", N_ ("GPU time"), EMBER_UNIT_NANOSECONDS }, measure_gpu_work, TRUE },
  { { "cpu", N_ ("CPU time"), EMBER_UNIT_NANOSECONDS }, measure_cpu },
  { { "cpu_traced", N_ ("Traced CPU time"), EMBER_UNIT_NANOSECONDS }, measure_threads, TRUE },
  { { "samples", N_ ("Samples"), EMBER_UNIT_COUNT }, measure_samples },
  { { "memory", N_ ("Memory"), EMBER_UNIT_BYTES }, measure_memory },
  { { "fps", N_ ("Average FPS"), EMBER_UNIT_FPS }, measure_fps },
  /* xgettext:no-c-format */
  { { "low1_fps", N_ ("1% low"), EMBER_UNIT_FPS }, measure_low1_fps },
  { { "p99_frame", N_ ("p99 frame time"), EMBER_UNIT_MILLISECONDS }, measure_p99_frame },
  { { "stutters", N_ ("Stutters"), EMBER_UNIT_COUNT }, measure_stutters },
};

static double
measure_run (const EmberComparison *self, guint side, guint index, guint figure, GCancellable *cancellable)
{
  g_autoptr (GArray) window = ember_spans_new ();
  Run run = { self->profiles[side]->pdata[index],
              self->steps[side]->pdata[index],
              self->ranges[side],
              window,
              !self->per_step && ember_range_is_all (self->ranges[side]),
              self->per_step,
              1,
              cancellable };

  if (self->per_step)
    run.divisor = run.steps->len;
  else if (run.profile->span != EMBER_ABSENT)
    ember_spans_add (window, CLAMP (run.range.start, 0, run.profile->span),
                     CLAMP (run.range.end, 0, run.profile->span));
  for (guint i = 0; self->per_step && i < run.steps->len; i++)
    {
      const EmberFrame *step = &g_array_index (run.steps, EmberFrame, i);

      ember_spans_add (window, step->start, step->start + step->length);
    }
  return figures[figure].measure (&run);
}

static EmberHeadline
measure_figure (const EmberComparison *self, guint figure, GCancellable *cancellable)
{
  const guint counts[] = { self->profiles[EMBER_BASE]->len, self->profiles[EMBER_NEW]->len };
  g_autofree double *values = g_new (double, counts[0] + counts[1]);
  EmberHeadline headline = figures[figure].headline;

  for (guint side = 0, at = 0; side < 2; side++)
    {
      for (guint i = 0; i < counts[side]; i++)
        headline.values[side] += values[at++] = measure_run (self, side, i, figure, cancellable);
      headline.values[side] /= counts[side];
    }
  headline.test = ember_noise_test_runs (values, counts[0], values + counts[0], counts[1]);
  return headline;
}

void
ember_comparison_add_headline (EmberComparison *self, GCancellable *cancellable)
{
  EmberTest *tests[G_N_ELEMENTS (figures)];
  gboolean is_covered = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      if (figures[i].stands_in && is_covered)
        continue;

      EmberHeadline headline = measure_figure (self, i, cancellable);
      is_covered = !isnan (headline.values[0] + headline.values[1]);
      if (!isnan (headline.values[0]) || !isnan (headline.values[1]))
        g_array_append_val (self->headline, headline);
    }
  for (guint i = 0; i < self->headline->len; i++)
    tests[i] = &g_array_index (self->headline, EmberHeadline, i).test;
  ember_noise_decide (tests, self->headline->len);
  for (guint i = 0; i < self->headline->len; i++)
    {
      EmberHeadline *headline = &g_array_index (self->headline, EmberHeadline, i);

      if (headline->unit == EMBER_UNIT_FPS && headline->test.verdict >= EMBER_SLOWER)
        headline->test.verdict = headline->test.verdict == EMBER_SLOWER ? EMBER_FASTER : EMBER_SLOWER;
    }
}

GArray *
ember_profile_measure_headline (const EmberProfile *profile, GCancellable *cancellable)
{
  g_autoptr (GArray) steps = ember_profile_find_steps (profile, NULL, EMBER_ALL_TIME, cancellable);
  g_autoptr (GArray) window = ember_spans_new ();
  const Run run = { profile, steps, EMBER_ALL_TIME, window, TRUE, FALSE, 1, cancellable };
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (EmberHeadline));
  double before = NAN;

  if (profile->span != EMBER_ABSENT)
    ember_spans_add (window, 0, profile->span);
  for (guint i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      EmberHeadline line = figures[i].headline;

      before = line.values[0] = figures[i].stands_in && !isnan (before) ? NAN : figures[i].measure (&run);
      if (!isnan (before))
        g_array_append_val (lines, line);
    }
  return lines;
}
