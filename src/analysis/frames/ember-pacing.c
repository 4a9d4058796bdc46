/* A CPU that waits for the GPU or the display outside the call to present looks busy. So the GPU is asked first, then
 * the display, and the CPU is the bound only if neither is. */
#include "analysis/frames/ember-pacing.h"

#include "base/ember-order.h"

#include <glib/gi18n.h>

/* Parts of a frame's time. */
#define FULL 0.85
#define FULL_AT_A_STEADY_RATE 0.97
#define MOST 0.5
/* A load between these two, in percent, decides nothing. */
#define FULL_LOAD 90
#define SPARE_LOAD 80
/* Frames are steady if STEADY_SHARE of them lie within STEADY_BAND of the median, or LOOSE_BAND of a usual rate. */
#define STEADY_SHARE 0.7
#define STEADY_BAND 0.02
#define LOOSE_BAND 0.1
#define RATE_TOLERANCE 0.003
/* Presents jitter more than the display does. */
#define JITTER 1.25

enum
{
  LEAST_STEADY_FRAMES = 10,
  QUEUED_FRAMES = 3
};

static const double usual_rates[] = { 30, 60, 72, 75, 90, 120, 144, 165, 240, 360 };

const char *
ember_frame_bound_id (EmberFrameBound bound)
{
  static const char *const ids[] = { NULL, "cpu", "gpu", "limited" };

  return ids[bound];
}

const char *
ember_frame_bound_title (EmberFrameBound bound)
{
  static const char *const titles[] = { N_ ("Bound not known"), N_ ("CPU-bound"), N_ ("GPU-bound"),
                                        N_ ("Limited by the display or a cap") };

  return _ (titles[bound]);
}

static gboolean
is_waiting (const EmberSlice *slice)
{
  return slice->kind == EMBER_KIND_WAIT
         || (EMBER_PURPOSES (slice->purpose) & (EMBER_PURPOSES_SYNC | EMBER_PURPOSES (EMBER_PURPOSE_SLEEP)));
}

/* The thread is busy inside the frame's slice, unless it waits there. */
static GArray **
read_timeline (const EmberFrameSource *source, const GArray *gpu_busy)
{
  const EmberTrack *track = source->track;
  g_autoptr (GArray) waits = ember_spans_new ();
  GArray **counters = ember_counters_new ();

  for (guint i = 0; i < track->n_slices; i++)
    if (is_waiting (&track->slices[i]))
      ember_spans_add (waits, track->slices[i].start, ember_slice_end (&track->slices[i]));
  for (const EmberFrame *frame = source->frames; frame < source->frames + source->n_frames; frame++)
    {
      const EmberSlice *slice = &track->slices[frame->slice - track->first_id];
      const EmberRange whole = { frame->start, frame->start + frame->length },
                       inside = { frame->start, frame->start + MIN (slice->duration, frame->length) };

      if (track->group->device == EMBER_ABSENT && ember_slice_has_duration (slice))
        ember_counters_add (counters, EMBER_COUNTER_CPU_BUSY, frame->start,
                            (double) (inside.end - inside.start - ember_spans_length_within (waits, inside)) / 1e6);
      if (gpu_busy->len > 0)
        ember_counters_add (counters, EMBER_COUNTER_GPU_BUSY, frame->start,
                            (double) ember_spans_length_within (gpu_busy, whole) / 1e6);
    }
  return counters;
}

static EmberCounterFigures
measure_counter (const EmberFrameSource *source, const GArray *points, gboolean weighs_time)
{
  const EmberPoint *next = points ? (const EmberPoint *) points->data : NULL, *end = points ? next + points->len : NULL;
  EmberCounterFigures figures = { NAN, NAN, NAN };
  long double sum = 0, weight = 0;
  double value = NAN;

  for (const EmberFrame *frame = source->frames; points && frame < source->frames + source->n_frames; frame++)
    {
      for (; next < end && next->time <= frame->start; next++)
        value = next->value;
      if (isnan (value))
        continue;
      sum += (long double) value * (weighs_time ? frame->ms : 1);
      weight += weighs_time ? frame->ms : 1;
      figures.min = fmin (figures.min, value);
      figures.max = fmax (figures.max, value);
    }
  figures.mean = weight > 0 ? (double) (sum / weight) : NAN;
  return figures;
}

static gboolean
is_usual_rate (double ms)
{
  for (guint i = 0; i < G_N_ELEMENTS (usual_rates); i++)
    if (fabs (1000 / ms / usual_rates[i] - 1) <= RATE_TOLERANCE)
      return TRUE;
  return FALSE;
}

/* Returns: the mean, in milliseconds, of the @times within @band of @middle; NAN if they are too few */
static double
average_band (const GArray *times, double middle, double band)
{
  double sum = 0, count = 0;

  for (guint i = 0; i < times->len; i++)
    if (fabs ((double) g_array_index (times, gint64, i) - middle) <= middle * band)
      {
        sum += (double) g_array_index (times, gint64, i);
        count++;
      }
  return count >= times->len * STEADY_SHARE ? sum / count / 1e6 : NAN;
}

static double
find_steady_time (const EmberPacing *self, const EmberFrameSource *source)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gint64));
  gboolean by_display = self->is_synced && self->counters[EMBER_COUNTER_DISPLAYED];

  for (const EmberFrame *frame = source->frames; frame < source->frames + source->n_frames; frame++)
    {
      gint64 time = by_display
                        ? ember_round (ember_counters_get (self->counters, EMBER_COUNTER_DISPLAYED, frame->start) * 1e6)
                        : frame->length;

      if (time > 0)
        g_array_append_val (times, time);
    }
  if (times->len < LEAST_STEADY_FRAMES)
    return NAN;

  double middle = ember_median ((gint64 *) times->data, times->len), loose = average_band (times, middle, LOOSE_BAND);
  return is_usual_rate (loose) ? loose : average_band (times, middle, STEADY_BAND);
}

/* The CPU runs a few frames ahead, so a frame that is long on the GPU holds up a later present. */
static double
find_gpu_time (const EmberFrameSource *source, guint index)
{
  double longest = ember_frame_read (source, index, EMBER_COUNTER_GPU_BUSY);

  for (guint i = index - MIN (index, QUEUED_FRAMES); i < index; i++)
    if (ember_frame_is_stutter (source, &source->frames[index]) && !ember_frame_is_stutter (source, &source->frames[i]))
      longest = fmax (longest, ember_frame_read (source, i, EMBER_COUNTER_GPU_BUSY));
  return longest;
}

static EmberFrameBound
classify (const EmberPacing *self, const EmberFrameSource *source, guint index)
{
  double ms = source->frames[index].ms, gpu = find_gpu_time (source, index) / ms,
         cpu = ember_frame_read (source, index, EMBER_COUNTER_CPU_BUSY) / ms;
  /* A sensor is too slow to have seen a stutter. */
  double load = isnan (gpu) && !ember_frame_is_stutter (source, &source->frames[index])
                    ? ember_frame_read (source, index, EMBER_COUNTER_GPU_LOAD)
                    : NAN;
  double shown = self->is_synced ? ember_frame_read (source, index, EMBER_COUNTER_DISPLAYED) : NAN;
  gboolean is_steady =
      fmin (ms, ember_frame_is_stutter (source, &source->frames[index]) ? NAN : shown) <= self->steady_ms * JITTER;

  if (is_steady && (self->is_synced || is_usual_rate (self->steady_ms)))
    return fmax (gpu, load / 100) >= FULL_AT_A_STEADY_RATE ? EMBER_FRAME_BOUND_GPU : EMBER_FRAME_BOUND_LIMITED;
  /* Steady work has a steady rate too, so at any other rate both must have time to spare. */
  if (is_steady && cpu < FULL && (gpu < FULL || load < FULL_LOAD))
    return EMBER_FRAME_BOUND_LIMITED;
  if (gpu >= FULL || load >= FULL_LOAD)
    return EMBER_FRAME_BOUND_GPU;
  if (isnan (gpu))
    return !(load < SPARE_LOAD) ? EMBER_FRAME_BOUND_UNKNOWN
           : cpu < MOST         ? EMBER_FRAME_BOUND_LIMITED
                                : EMBER_FRAME_BOUND_CPU;
  if (fmax (cpu, gpu) >= MOST)
    return cpu > gpu ? EMBER_FRAME_BOUND_CPU : isnan (cpu) ? EMBER_FRAME_BOUND_UNKNOWN : EMBER_FRAME_BOUND_GPU;
  /* On a timeline, what happens between two frames' slices is not known. */
  return isnan (cpu) || source->track ? EMBER_FRAME_BOUND_UNKNOWN : EMBER_FRAME_BOUND_LIMITED;
}

EmberPacing *
ember_pacing_new (const EmberFrameSource *source, const GArray *gpu_busy)
{
  EmberPacing *self = g_new0 (EmberPacing, 1);
  EmberFrameSource paced = *source;
  gboolean can_be_held =
      source->origin == EMBER_FRAMES_SLICES || (source->origin == EMBER_FRAMES_LOG && !source->is_displayed);

  paced.pacing = self;
  self->own_counters = source->track ? read_timeline (source, gpu_busy) : NULL;
  self->counters = source->track ? self->own_counters : source->counters;
  for (EmberFrameCounter counter = 0; counter < EMBER_N_COUNTERS; counter++)
    self->figures[counter] =
        measure_counter (source, self->counters ? self->counters[counter] : NULL, ember_counter_is_sensor (counter));
  self->is_synced = self->figures[EMBER_COUNTER_SYNC_INTERVAL].mean > MOST;
  self->steady_ms = can_be_held ? find_steady_time (self, source) : NAN;
  self->bounds = g_new0 (guint8, source->n_frames);
  for (guint i = 0; source->mean_ms > 0 && i < source->n_frames; i++)
    {
      self->bounds[i] = (guint8) classify (self, &paced, i);
      self->shares[self->bounds[i]] += source->frames[i].ms / source->mean_ms / source->n_frames;
    }
  for (EmberFrameBound bound = 0; bound < EMBER_N_FRAME_BOUNDS; bound++)
    self->bound = self->shares[bound] > self->shares[self->bound] ? bound : self->bound;
  return self;
}

void
ember_pacing_free (EmberPacing *self)
{
  ember_counters_free (self->own_counters);
  g_free (self->bounds);
  g_free (self);
}
