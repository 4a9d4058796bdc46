/* Gives each distinct value a number, so that a column of values is a column of keys. */
#pragma once

#include "base/ember-strings.h"
#include "base/ember-value.h"

/* Text is copied. A whole number has one code, however it was written. Returns: 0 for an absent value */
guint32 ember_dictionary_add (EmberStrings *dictionary, EmberValue value);
/* A triple cannot be read back. Returns: a value that borrows from @dictionary */
EmberValue ember_dictionary_get (const EmberStrings *dictionary, guint32 code);
