/* What a slice of communication says of itself, or its launch and the operators around that say of it. */
#pragma once

#include "analysis/ranks/ember-digest.h"
#include "query/ember-arguments.h"

/* Whether it lasts as long as its exchange does. The host's range around a kernel's launch does not. */
gboolean ember_slice_is_exchange (const EmberProfile *profile, const EmberTrack *track, const EmberSlice *slice);
/* Sets the kind, size, sequence and group size of @call from its slice, and @group to what tells its group apart. */
void ember_call_read (EmberCall *call, const EmberProfile *profile, EmberArguments *arguments, GString *group);
