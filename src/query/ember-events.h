/* Single events, in time order. */
#pragma once

#include "query/ember-filter.h"

/* Returns: (transfer full) (nullable): the guint32 ids of the chosen slices by start time; NULL if it was cancelled.
 * Events with no usable timestamp come last, as the profile's number of slices plus the index of their total. */
GArray *ember_events_collect (const EmberProfile *profile, const EmberFilter *filter, GCancellable *cancellable);
/* Returns: the whole event, not clipped to any range */
EmberItem ember_event_get (const EmberProfile *profile, guint32 id);
/* Returns: bytes a second, or NAN */
double ember_slice_get_throughput (const EmberProfile *profile, const EmberSlice *slice);
