/* The stutters of a source, and on a timeline the work that made each long. */
#pragma once

#include "analysis/ember-frames.h"

#define EMBER_MAX_OVERRUNS 3

/* The slices of one kind and short name, which took longer in a stutter than in an ordinary frame. */
typedef struct
{
  const char *name;
  gint64 self, ordinary; /* self time in the stutter, and its mean over the frames that are none */
  guint32 slice;         /* the id of the longest */
} EmberOverrun;

typedef struct
{
  guint frame;
  EmberOverrun overruns[EMBER_MAX_OVERRUNS]; /* the largest excess first */
  guint n_overruns;
} EmberStutter;

/* Returns: (transfer full): EmberStutter, in time order */
GArray *ember_find_stutters (const EmberFrameSource *source, GCancellable *cancellable);
