/* An entry is a value's type and then its bytes. */
#include "query/ember-dictionary.h"

enum
{
  SHORT_ENTRY = 256
};

guint32
ember_dictionary_add (EmberStrings *dictionary, EmberValue value)
{
  if (value.type == EMBER_VALUE_ABSENT)
    return 0;
  if (value.type == EMBER_VALUE_REAL && ember_to_double (ember_round (value.real)) == value.real)
    value = ember_integer (ember_round (value.real));

  gconstpointer bytes = &value.integer;
  gsize length = sizeof value.integer;
  if (value.type == EMBER_VALUE_TEXT)
    {
      bytes = value.text;
      length = strlen (value.text);
    }
  else if (value.type == EMBER_VALUE_TRIPLE)
    {
      bytes = value.triple;
      length = 3 * sizeof *value.triple;
    }

  char short_entry[SHORT_ENTRY];
  g_autofree char *long_entry = length < SHORT_ENTRY ? NULL : g_malloc (length + 1);
  char *entry = long_entry ? long_entry : short_entry;

  *entry = (char) value.type;
  memcpy (entry + 1, bytes, length);
  return ember_strings_intern (dictionary, entry, length + 1);
}

EmberValue
ember_dictionary_get (const EmberStrings *dictionary, guint32 code)
{
  const char *entry = ember_strings_get (dictionary, code);
  EmberValue value = { (EmberValueType) *entry };

  g_assert (value.type != EMBER_VALUE_TRIPLE);
  if (value.type == EMBER_VALUE_TEXT)
    value.text = entry + 1;
  else if (value.type != EMBER_VALUE_ABSENT)
    memcpy (&value.integer, entry + 1, sizeof value.integer);
  return value;
}
