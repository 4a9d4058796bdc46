/* Whichever call first needs a GPU also loads the driver and creates a context, so the call's name says nothing. */
#include "analysis/path/ember-naming.h"

#define SHORTEST_START_UP (20 * EMBER_MILLISECOND)
#define COPIES (EMBER_PURPOSES (EMBER_PURPOSE_ASYNC_COPY) | EMBER_PURPOSES (EMBER_PURPOSE_BLOCKING_COPY))

static void
note_work (EmberStartUp *self, gboolean is_kernel, gint64 time)
{
  self->first_work = MIN (self->first_work, time);
  self->first_kernel = is_kernel ? MIN (self->first_kernel, time) : self->first_kernel;
}

EmberStartUp
ember_find_start_up (const EmberGraph *graph, const EmberTrack *thread)
{
  /* A recording of steps begins in mid-run. */
  gint64 end = graph->n_steps > 0 ? G_MININT64 : G_MAXINT64;
  EmberStartUp self = { graph->profile, end, end };

  for (const EmberLane *lane = graph->lanes; lane < graph->lanes + graph->n_streams; lane++)
    {
      const EmberTrack *stream = lane->track;
      if (stream->group->run != thread->group->run || stream->process != thread->process)
        continue;

      for (guint i = 0; i < stream->n_slices && stream->slices[i].start < self.first_kernel; i++)
        if (ember_kind_is_gpu_work (stream->slices[i].kind))
          note_work (&self, stream->slices[i].kind == EMBER_KIND_KERNEL, stream->slices[i].start);
    }
  /* The GPU's records may be lost. */
  for (guint i = 0; i < thread->n_slices && thread->slices[i].start < self.first_kernel; i++)
    if (EMBER_PURPOSES (thread->slices[i].purpose) & (COPIES | EMBER_PURPOSES (EMBER_PURPOSE_LAUNCH)))
      note_work (&self, thread->slices[i].purpose == EMBER_PURPOSE_LAUNCH, ember_slice_end (&thread->slices[i]));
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
