/* XLA lists a loop, a call or a condition, and inside it what it ran. */
#pragma once

#include "model/ember-profile.h"

/* Sorts @track, and makes an overview of each slice of @kind that has another inside it. */
void ember_demote_loops (EmberTrack *track, EmberKind kind);
