/* Interned strings with dense 32-bit ids. Id 0 is the empty string. */
#pragma once

#include <glib.h>

typedef struct _EmberStrings EmberStrings;

EmberStrings *ember_strings_new (void);
void ember_strings_free (EmberStrings *self);
/* @text may hold any bytes, so a packed key of fixed size can be interned too. */
guint32 ember_strings_intern (EmberStrings *self, const void *text, gsize length);
/* Returns: (transfer none): NUL-terminated, valid as long as @self is */
const char *ember_strings_get (const EmberStrings *self, guint32 id);
guint32 ember_strings_count (const EmberStrings *self);
gsize ember_strings_bytes (const EmberStrings *self);

/* @length is not 0. */
guint32 ember_hash_bytes (const void *bytes, gsize length);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberStrings, ember_strings_free)
