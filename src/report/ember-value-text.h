/* One value as text, for people or as JSON. */
#pragma once

#include "base/ember-units.h"

/* Appends @value as people read it, not yet escaped. */
void ember_value_format (EmberValue value, EmberUnit unit, GString *out);
/* Appends x, y and z with @separator between them. */
void ember_append_triple (GString *out, const guint32 *triple, const char *separator);
void ember_value_append_json (EmberValue value, GString *out);
/* Appends "name": to the object that is open at the end of @out, after a comma unless it is the first member.
 * @name must need no escaping. */
void ember_json_begin_member (GString *out, const char *name);
void ember_json_add_member (GString *out, const char *name, EmberValue value);
