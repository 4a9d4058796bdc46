/* The one way to read an event's arguments. A path is a key, or keys and indexes joined by dots: "cache.bytes",
 * "grid.0". A key that itself holds dots comes first, and letter case matters only where two keys differ in it. */
#pragma once

#include "base/ember-tokens.h"
#include "model/ember-profile.h"

/* One for each thread. It is fastest when events are read in the order of their file. */
/* The argument in which PyTorch gives the values of an operator's scalar inputs. */
#define EMBER_INPUT_VALUES "Concrete Inputs"

typedef struct _EmberArguments EmberArguments;

typedef void (*EmberArgumentFunc) (const char *key, EmberValue value, gpointer data);

EmberArguments *ember_arguments_new (const EmberProfile *profile);
void ember_arguments_free (EmberArguments *self);
/* Looks in the slice's own arguments, those of its end first. Lists and objects are JSON text.
 * Returns: a value whose text is valid until the next call */
EmberValue ember_arguments_get (EmberArguments *self, const EmberSlice *slice, const char *path);
/* Returns: the same as a whole number, also from quotes; or absent */
gint64 ember_arguments_get_integer (EmberArguments *self, const EmberSlice *slice, const char *path);
/* Visits the slice's own arguments of the top level. */
void ember_arguments_foreach (EmberArguments *self, const EmberSlice *slice, EmberArgumentFunc func, gpointer data);

/* @json is an object from an EmberArgsReader, or NULL. */
gboolean ember_find_argument (const char *json, const char *path, EmberToken *value);
/* Returns: a value whose text lies in @text */
EmberValue ember_token_to_value (const EmberToken *token, GString *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberArguments, ember_arguments_free)
