/* From one slice to the next, as the keyboard goes. Each returns a slice's id, or EMBER_NONE. */
#pragma once

#include "model/ember-profile.h"

/* The slice that a launch is made in, from that launch or from its GPU work. */
guint32 ember_slice_find_operator (const EmberProfile *profile, guint32 id);
/* Its launch or its GPU work, or else the other end of a flow, or the first work that is launched inside it. */
guint32 ember_slice_find_linked (const EmberProfile *profile, guint32 id);
/* Before (@direction -1) or after (1) it on its row. */
guint32 ember_slice_find_beside (const EmberProfile *profile, guint32 id, int direction);
/* On the row above (@direction -1) or below (1), on the same track. */
guint32 ember_slice_find_across (const EmberProfile *profile, guint32 id, int direction);
/* On @track's top row. */
guint32 ember_track_find_nearest (const EmberTrack *track, gint64 time);
