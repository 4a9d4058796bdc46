/* The time in which a thread does nothing but wait: for the GPU, for another thread or for a timer. */
#pragma once

#include "model/ember-profile.h"

typedef struct _EmberWaiting EmberWaiting;

/* It is worked out on first use, so call from a job. Returns: (transfer none) */
const EmberWaiting *ember_get_waiting (const EmberProfile *profile);
/* These return how much of the self time of a slice or a total is waiting. */
gint64 ember_waiting_of_slice (const EmberWaiting *self, const EmberSlice *slice);
gint64 ember_waiting_of_total (const EmberWaiting *self, const EmberTotal *total);
