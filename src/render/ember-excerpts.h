/* Rows that the timeline draws besides a profile's own tracks: a GPU's work by its sort, from all streams, and a thread
 * without its Python frames. Each is an EmberTrack with an index and no slices of its own: what the index gives are
 * slices' ids. They are made on first use and kept. */
#pragma once

#include "model/ember-profile.h"

typedef enum
{
  EMBER_WORK_COMPUTE, /* with memsets and copies within the device */
  EMBER_WORK_COMMUNICATION,
  EMBER_WORK_UPLOAD,
  EMBER_WORK_DOWNLOAD,
  EMBER_WORK_OTHER_COPY, /* whose direction the file does not give */
  EMBER_N_WORK_SORTS
} EmberWorkSort;

/* Makes these, and the index of each track. Call it from a job, so that the window need not wait for them. */
void ember_excerpts_prepare (const EmberProfile *profile);
/* Each returns: (nullable) */
const EmberTrack *ember_excerpt_of_gpu (const EmberProfile *profile, const EmberGroup *gpu, EmberWorkSort sort);
const EmberTrack *ember_excerpt_without_python (const EmberProfile *profile, const EmberTrack *thread);
/* Returns: (nullable): the one that holds a slice of GPU work */
const EmberTrack *ember_excerpt_of_work (const EmberProfile *profile, guint32 slice_id);

EmberWorkSort ember_sort_copy (const char *name);
