/* PyTorch runs the backward pass on a helper thread while the thread that asked for it sleeps. No file records that, so
 * it is inferred. */
#pragma once

#include "model/ember-profile.h"

/* One burst of a helper's work. */
typedef struct
{
  const EmberTrack *helper, *waiter;
  guint32 first, last; /* the ids of its first and last outermost slices */
  EmberRange time;
  guint32 waiting; /* the id of the waiter's innermost slice at its start, or EMBER_NONE */
} EmberHandover;

/* Returns: (transfer none): by helper, then by time */
const EmberHandover *ember_get_handovers (const EmberProfile *profile, guint *count);
/* Returns: (nullable): the burst that an outermost slice is part of */
const EmberHandover *ember_find_handover (const EmberProfile *profile, guint32 slice_id);
