/* Which arguments a profile's events have. */
#pragma once

#include "model/ember-profile.h"

/* The first call takes a pass over all arguments.
 * Returns: (transfer none): their paths, in alphabetical order and up to a NULL; of very many, only the first met */
const char *const *ember_get_argument_paths (const EmberProfile *profile);
