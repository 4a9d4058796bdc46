/* What the window offers to choose from: fields for a menu, and the rest of a condition that is being typed. */
#pragma once

#include "query/ember-fields.h"

typedef struct
{
  const char *section; /* an untranslated message, or NULL */
  char *label, *hint;  /* the hint may be NULL */
  char *text;          /* what choosing it stands for */
} EmberSuggestion;

/* The window calls `stem` just the name, unless it shows @whole_names, as events and comparisons do. */
const char *ember_field_get_label (const EmberField *field, gboolean whole_names);
/* The next two return (transfer full) an array of EmberSuggestion. */

/* The fields that are worth grouping by, then @arguments, which may be NULL, as far as they hold @typed. Each text is
 * a field's id. It is cheap. */
GArray *ember_suggest_fields (const EmberProfile *profile, const char *const *arguments, const char *typed,
                              gboolean whole_names);
/* Ways to go on from @part: fields and arguments, or after an operator the values of a field that has few. Each text
 * takes the place of @part. It may take a pass over the profile. */
GArray *ember_suggest_condition (const EmberProfile *profile, const char *part);
