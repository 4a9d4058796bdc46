/* A test of one field, such as "duration>1ms" or "operator~aten::conv*". It never changes, and knows no profile. */
#pragma once

#include "query/ember-fields.h"

typedef struct _EmberCondition EmberCondition;

/* Returns: (transfer full) (nullable) */
EmberCondition *ember_condition_parse (const char *text, GError **error);
EmberCondition *ember_condition_ref (EmberCondition *self);
void ember_condition_unref (EmberCondition *self);

const EmberField *ember_condition_get_field (const EmberCondition *self);
gboolean ember_condition_holds (const EmberCondition *self, EmberValue value);
/* Returns: the kinds that it asks for by name, as "kind=overview" does */
guint ember_condition_get_named_kinds (const EmberCondition *self);

/* Whether @text starts with a field's name and an operator, and so is meant as a condition. */
gboolean ember_text_is_condition (const char *text);
/* Returns: (transfer full): the text of the condition that holds for just this @value of @field */
char *ember_condition_spell (const EmberField *field, EmberValue value);
/* Splits at each ";" that is outside double quotes, and drops blank parts. Returns: (transfer full) */
GStrv ember_conditions_split (const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCondition, ember_condition_unref)
