/* Whichever call first needs a GPU also loads the driver and creates a context, so the call's name says nothing. */
#include "analysis/path/ember-naming.h"

#define SHORTEST_START_UP (20 * EMBER_MILLISECOND)
#define COPIES (EMBER_PURPOSES (EMBER_PURPOSE_ASYNC_COPY) | EMBER_PURPOSES (EMBER_PURPOSE_BLOCKING_COPY))

EmberStartUp
ember_find_start_up (const EmberGraph *graph, const EmberLane *lane)
{
  const EmberTrack *thread = lane->track;
  EmberStartUp self = { graph->profile, lane->first_kernel, lane->first_work };

  /* A recording of steps begins in mid-run. */
  if (graph->n_steps > 0)
    self.first_kernel = G_MININT64;
  /* The GPU's records may be lost. */
  for (const EmberSlice *call = thread->slices;
       call < thread->slices + thread->n_slices && call->start < self.first_kernel; call++)
    if (call->purpose == EMBER_PURPOSE_LAUNCH)
      self.first_kernel = MIN (self.first_kernel, ember_slice_end (call));
    else if (EMBER_PURPOSES (call->purpose) & COPIES)
      self.first_work = MIN (self.first_work, ember_slice_end (call));
  return self;
}

gboolean
ember_start_up_holds (const EmberStartUp *self, const EmberSlice *call)
{
  if (call->kind != EMBER_KIND_API || call->start >= self->first_kernel || call->duration < SHORTEST_START_UP
      || call->purpose == EMBER_PURPOSE_SHUT_DOWN || call->purpose == EMBER_PURPOSE_LOADING)
    return FALSE;
  /* Under a framework, a wait may be for work from before the recording. */
  if (EMBER_PURPOSES (call->purpose) & (COPIES | EMBER_PURPOSES_SYNC))
    return call->start < self->first_work
           && (call->purpose == EMBER_PURPOSE_BLOCKING_COPY || !(self->profile->flags & EMBER_FLAG_OPERATOR));
  /* Pinning memory is slow by itself. */
  return !strstr (ember_profile_string (self->profile, call->name), "Host");
}
