/* What people type into a filter box: conditions and plain words, with ";" between them. */
#pragma once

#include "query/ember-filter.h"

/* Adds the conditions. A wrong one is left out, and the first such sets @error.
 * Returns: (transfer full): the other parts, without any double quotes around them */
GStrv ember_filter_add_typed (EmberFilter *self, const char *typed, GError **error);
/* A name must hold each of @words. If they are no regular expressions after all, they are taken as plain text. */
gboolean ember_filter_set_words (EmberFilter *self, char **words, gboolean is_regex, GError **error);
/* Returns: (transfer full) (nullable): the "durtion" of "durtion>1ms", which was taken for plain text */
char *ember_typed_find_unknown_field (const char *typed);
/* Returns: (transfer full): @typed with @condition at its end, in place of any that sets the same field to a value */
char *ember_typed_append (const char *typed, const char *condition);
/* Returns: where in @typed its last part starts */
const char *ember_typed_find_last_part (const char *typed);
