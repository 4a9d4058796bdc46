/* Finds slices by their names and the values of their arguments. */
#pragma once

#include "analysis/ember-matches.h"

/* Of the slices that @filter chooses, those that hold each of @words, in any case, in their name or in the value of an
 * argument; a number must be equal. Keys do not count, or "mem" would find every kernel by its "shared memory".
 * Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberMatches *ember_search (const EmberProfile *profile, const EmberFilter *filter, char **words,
                            GCancellable *cancellable);
