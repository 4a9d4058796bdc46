/* Frames, from a frame-time log, [FPS] lines or a repeating slice, and their statistics. */
#pragma once

#include "model/ember-profile.h"

#include <gio/gio.h>

#define EMBER_SMOOTH_FPS 60
#define EMBER_USABLE_FPS 30
/* A frame that takes more than this many times the average is a stutter. */
#define EMBER_STUTTER_FACTOR 2.5
#define EMBER_STEP_NAME "ProfilerStep"

typedef enum
{
  EMBER_FRAMES_LOG,     /* a row for each frame */
  EMBER_FRAMES_SAMPLES, /* averages over about a second, with no clock: each "frame" is one sample */
  EMBER_FRAMES_SLICES,  /* a frame lasts from one slice's start to the next one's */
  EMBER_FRAMES_STEPS,   /* the CPU's ProfilerStep#N, each as long as its slice */
} EmberFrameOrigin;

typedef struct
{
  gint64 start, length; /* a sample is one second long */
  double ms, fps;       /* a sample has no frame time: NAN */
  guint32 slice;        /* its id, or EMBER_NONE */
} EmberFrame;

typedef struct _EmberPacing EmberPacing;

/* What samples cannot give is NAN or absent. */
typedef struct
{
  char *name;
  EmberFrameOrigin origin;
  gboolean is_compositor, is_displayed;
  gboolean may_be_generated; /* some of its frames, which the log does not mark */
  EmberFrame *frames;        /* by start; at least one */
  guint n_frames;
  guint slowest; /* an index into @frames */
  double average_fps, min_fps, low1_fps, mean_ms, p99_ms;
  gint64 stutters;
  const EmberProfile *profile;
  const EmberRun *run;
  const EmberTrack *track; /* of its slices, or NULL */
  GArray *const *counters; /* of its log, or NULL */
  EmberPacing *pacing;     /* NULL until ember_frames_add_pacing() */
} EmberFrameSource;

typedef struct
{
  EmberProfile *profile;
  EmberFrameSource *sources; /* the default comes first: the most frames; compositors follow, then displayed frames */
  guint n_sources;
} EmberFrames;

/* With @slice_name (a name, short name or glob): a source for each track that repeats it. With NULL: the profile's
 * series, then its steps. @source_glob, if not NULL, keeps the sources whose name, or its first words, it matches.
 * Only frames that start in @range count; samples have no clock and always do.
 * Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberFrames *ember_frames_new (const EmberProfile *profile, const char *slice_name, const char *source_glob,
                               EmberRange range, GCancellable *cancellable);
EmberFrames *ember_frames_ref (EmberFrames *self);
void ember_frames_unref (EmberFrames *self);
/* Works out what each source is bound by. Call it before another thread sees @self, which may be NULL. Returns: @self
 */
EmberFrames *ember_frames_add_pacing (EmberFrames *self);
/* Returns: (nullable): the default source. Steps are frames only if @steps_count. */
const EmberFrameSource *ember_frames_get_default (const EmberFrames *self, gboolean steps_count);

/* For ember_bisect(). */
static inline gboolean
ember_frame_starts_by (const void *frames, guint index, gint64 time)
{
  return ((const EmberFrame *) frames)[index].start <= time;
}

static inline gboolean
ember_frame_is_stutter (const EmberFrameSource *source, const EmberFrame *frame)
{
  return frame->ms > EMBER_STUTTER_FACTOR * source->mean_ms;
}

/* Returns: (transfer full): up to @limit short names that could be frames, the likeliest first: those that repeat on
 * one CPU track, by the time that they cover */
GStrv ember_frames_list_candidates (const EmberProfile *profile, guint limit, GCancellable *cancellable);
/* Returns: (transfer full): the finished steps of the CPU track that has the most, as EmberFrame; it may be empty.
 * @step_name is the repeating slice, or NULL for ProfilerStep. */
GArray *ember_profile_find_steps (const EmberProfile *profile, const char *step_name, EmberRange range,
                                  GCancellable *cancellable);
/* Returns: whether a name begins with ProfilerStep. Unlike finding the steps, this reads no slices. */
gboolean ember_profile_names_steps (const EmberProfile *profile);
/* Returns: the N of a step called "ProfilerStep#N", or absent */
gint64 ember_step_get_number (const EmberProfile *profile, const EmberFrame *step);

typedef enum
{
  EMBER_ALIGN_FIRST_EVENT,
  EMBER_ALIGN_FIRST_GPU_WORK,
  EMBER_ALIGN_STEP
} EmberAlignment;

/* Two timelines are aligned by showing their anchors at the same place. @step counts a profile's steps from 1,
 * whatever their own numbers. Returns: the anchor's time, or absent if @profile has none */
gint64 ember_profile_find_anchor (const EmberProfile *profile, EmberAlignment alignment, guint step);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFrames, ember_frames_unref)
