/* What the formats of ROCm's profilers share, so that one run looks the same in each. */
#pragma once

#include "model/ember-builder.h"

/* Where GPU work ran. What the file does not give is absent. */
typedef struct
{
  EmberGroup *device;
  gint64 process; /* the scope of its ids, from 0 */
  gint64 stream, queue;
} EmberRocmPlace;

EmberTrack *ember_rocm_get_stream (EmberBuilder *builder, const EmberRocmPlace *place);
/* Thread 0 holds the ranges that one thread starts and another may stop. */
EmberTrack *ember_rocm_get_thread (EmberBuilder *builder, gint64 process, gint64 pid, gint64 thread);
/* A range of no length is a mark. */
EmberSlice *ember_rocm_add (EmberBuilder *builder, EmberTrack *track, EmberKind kind, guint32 name, gint64 start,
                            gint64 end);
/* Sets one axis of the grid and the block. ROCm counts a grid in work-items, and the model in blocks. */
void ember_rocm_set_axis (EmberDetail *detail, guint axis, gint64 work_items, gint64 workgroup);
/* Whether a copy of this @name is the work of its target's GPU, and not of its source's. */
gboolean ember_rocm_copies_to_gpu (const char *name);

/* Returns: @number as a count of EmberDetail */
static inline guint32
ember_rocm_count (gint64 number)
{
  return number >= 0 && number < EMBER_NONE ? (guint32) number : EMBER_NONE;
}
