/* The one change that a built profile allows, and only before anyone else has seen it. */
#pragma once

#include "model/ember-profile.h"

/* Adds to all times of each group its entry of @shifts, and then makes the first event time zero again.
 * What was kept with the profile is dropped. */
void ember_profile_move_groups (EmberProfile *self, const gint64 *shifts);
/* Puts a remark on the whole profile in the place of those that say its runs are not aligned. @kind may be
 * EMBER_N_NOTE_KINDS for none, and with @are_all FALSE the old ones stay. */
void ember_profile_note_alignment (EmberProfile *self, EmberNoteKind kind, gboolean are_all);
