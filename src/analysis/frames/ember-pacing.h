/* What each frame, and a whole capture, is bound by. */
#pragma once

#include "analysis/ember-frames.h"
#include "model/ember-frame-counters.h"

typedef enum
{
  EMBER_FRAME_BOUND_UNKNOWN,
  EMBER_FRAME_BOUND_CPU,
  EMBER_FRAME_BOUND_GPU,
  EMBER_FRAME_BOUND_LIMITED, /* by the display or a cap */
  EMBER_N_FRAME_BOUNDS
} EmberFrameBound;

/* Over the frames that have a value; a sensor's mean is over their time. NAN if none has. */
typedef struct
{
  double mean, min, max;
} EmberCounterFigures;

struct _EmberPacing
{
  GArray *const *counters; /* the log's, or the busy times read from a timeline; may be NULL */
  GArray **own_counters;
  EmberCounterFigures figures[EMBER_N_COUNTERS];
  guint8 *bounds;                      /* an EmberFrameBound for each frame */
  double shares[EMBER_N_FRAME_BOUNDS]; /* of the time */
  EmberFrameBound bound;               /* that with the largest share */
  double steady_ms;                    /* the time that most frames keep to, or NAN */
  gboolean is_synced;                  /* most frames wait for the display's refresh */
};

/* @gpu_busy is the union of the profile's GPU work. */
EmberPacing *ember_pacing_new (const EmberFrameSource *source, const GArray *gpu_busy);
void ember_pacing_free (EmberPacing *self);

/* Returns: NULL for an unknown bound */
const char *ember_frame_bound_id (EmberFrameBound bound);
/* Returns: translated words */
const char *ember_frame_bound_title (EmberFrameBound bound);

/* Returns: the value for a frame of a source that has its pacing, or NAN */
static inline double
ember_frame_read (const EmberFrameSource *source, guint frame, EmberFrameCounter counter)
{
  return ember_counters_get (source->pacing->counters, counter, source->frames[frame].start);
}

/* ember-pacing-words.c. Both return: (transfer full) (nullable): translated text; NULL if the bound is unknown */
/* "It is GPU-bound: the GPU is busy for 15.90 ms of a frame." */
char *ember_pacing_describe (const EmberFrameSource *source);
/* What would make the frames faster, as the second half of a sentence. */
char *ember_pacing_advise (const EmberFrameSource *source);
