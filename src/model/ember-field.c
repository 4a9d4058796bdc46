#include "model/ember-field.h"

gboolean
ember_field_name_matches (const char *id, const char *name)
{
  gsize length = strlen (name);

  return g_ascii_strncasecmp (id, name, length) == 0 && (id[length] == '\0' || g_str_equal (id + length, "_ns"));
}

gboolean
ember_field_applies (const EmberField *self, const EmberProfile *profile)
{
  return !self->applies || self->applies (self, profile);
}

EmberReader
ember_reader_make (const EmberField *field, const EmberProfile *profile, gboolean mangled)
{
  return (EmberReader){ field, profile, mangled, field->prepare ? field->prepare (field, profile) : NULL };
}

EmberValue
ember_reader_decode (const EmberReader *self, gint64 key)
{
  const EmberField *field = self->field;

  if (key == EMBER_ABSENT)
    return ember_text (NULL);
  if (field->get_value)
    return field->get_value (self, key);
  if (field->words)
    return ember_text (field->words[key]);
  return field->info.sense == EMBER_SENSE_TEXT ? ember_text (ember_profile_string (self->profile, (guint32) key))
                                               : ember_integer (key);
}

EmberValue
ember_reader_get (const EmberReader *self, const EmberItem *item)
{
  return ember_reader_decode (self, ember_reader_get_key (self, item));
}

const EmberField *
ember_reader_find_qualifier (const EmberReader *self)
{
  return self->field->find_qualifier ? self->field->find_qualifier (self) : NULL;
}

gint64
ember_item_get_key (const EmberProfile *profile, const EmberItem *item, const EmberField *field, gboolean mangled)
{
  const EmberReader reader = ember_reader_make (field, profile, mangled);

  return ember_reader_get_key (&reader, item);
}

EmberValue
ember_item_get_value (const EmberProfile *profile, const EmberItem *item, const EmberField *field)
{
  const EmberReader reader = ember_reader_make (field, profile, FALSE);

  return ember_reader_get (&reader, item);
}

gint64
ember_key_of_real (double real)
{
  gint64 bits = EMBER_ABSENT;

  /* Adding zero turns a negative zero, which has the bits of EMBER_ABSENT, into a plain one. */
  real += 0.0;
  if (!isnan (real))
    memcpy (&bits, &real, sizeof bits);
  return bits;
}

EmberValue
ember_key_to_real (const EmberReader *reader, gint64 key)
{
  double real;

  memcpy (&real, &key, sizeof real);
  return ember_real (real);
}
