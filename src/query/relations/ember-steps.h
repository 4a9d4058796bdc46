/* The steps of a training or serving loop, as the profiler marked them on the host. */
#pragma once

#include "model/ember-profile.h"

typedef struct
{
  const EmberTrack *track;
  guint32 slice;
  EmberRange time; /* on the host; its GPU work may end later */
} EmberStep;

/* A NULL @process stands for the first of those with the most steps. Returns: (transfer none): its steps, by start */
const EmberStep *ember_get_steps (const EmberProfile *profile, const EmberGroup *process, guint *count);
/* Returns: the id of the step that @process is in at @time, or EMBER_NONE */
guint32 ember_find_step_at (const EmberProfile *profile, const EmberGroup *process, gint64 time);
/* Returns: the 7 of "ProfilerStep#7", or absent */
gint64 ember_step_name_get_number (const char *name);

static inline gboolean
ember_slice_is_step (const EmberSlice *slice)
{
  return slice->purpose == EMBER_PURPOSE_STEP && !(slice->flags & EMBER_FLAG_GPU_RANGE);
}
