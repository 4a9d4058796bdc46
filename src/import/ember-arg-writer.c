#include "import/ember-arg-writer.h"

#include "base/ember-escape.h"
#include "base/ember-units.h"

enum
{
  BLOCK_SIZE = 1 << 15
};

EmberArgWriter *
ember_arg_writer_new (EmberBuilder *builder)
{
  const EmberArgWriter self = { ember_builder_get_args (builder), g_string_sized_new (BLOCK_SIZE) };

  return g_memdup2 (&self, sizeof self);
}

static void
pack (EmberArgWriter *self)
{
  if (self->count > 0)
    ember_args_add_block (self->args, ember_args_pack (self->text->str, self->start), self->start, self->count);
  g_string_truncate (self->text, 0);
  self->start = self->count = 0;
}

void
ember_arg_writer_free (EmberArgWriter *self)
{
  pack (self);
  g_string_free (self->text, TRUE);
  g_free (self);
}

/* Returns: where @length more bytes go */
static inline char *
extend (GString *out, gsize length)
{
  if (G_UNLIKELY (out->len + length >= out->allocated_len))
    g_string_set_size (out, out->len + length);
  else
    out->str[out->len += length] = '\0';
  return out->str + out->len - length;
}

GString *
ember_arg_writer_add (EmberArgWriter *self, const char *key)
{
  g_string_append_c (self->text, self->text->len == self->start ? '{' : ',');
  ember_arg_append_text (self->text, key, strlen (key));
  return g_string_append_c (self->text, ':');
}

void
ember_arg_writer_add_integer (EmberArgWriter *self, const char *key, gint64 number)
{
  if (number != EMBER_ABSENT)
    ember_arg_append_integer (ember_arg_writer_add (self, key), number);
}

void
ember_arg_writer_add_text (EmberArgWriter *self, const char *key, const char *text)
{
  if (text)
    ember_arg_append_text (ember_arg_writer_add (self, key), text, strlen (text));
}

guint32
ember_arg_writer_end (EmberArgWriter *self)
{
  if (self->text->len == self->start)
    return 0;

  guint32 id = ember_args_count (self->args) + self->count++;
  memcpy (extend (self->text, sizeof "}"), "}", sizeof "}");
  self->start = self->text->len;
  if (self->start >= BLOCK_SIZE)
    pack (self);
  return id;
}

void
ember_arg_append_unsigned (GString *out, guint64 number)
{
  char digits[20], *first = digits + sizeof digits;

  do
    *--first = (char) ('0' + number % 10);
  while ((number /= 10) > 0);

  gsize length = (gsize) (digits + sizeof digits - first);
  memcpy (extend (out, length), first, length);
}

void
ember_arg_append_integer (GString *out, gint64 number)
{
  if (number < 0)
    g_string_append_c (out, '-');
  ember_arg_append_unsigned (out, number < 0 ? -(guint64) number : (guint64) number);
}

void
ember_arg_append_real (GString *out, double number)
{
  g_string_append (out, isfinite (number) ? ember_format_real (number).text : "null");
}

void
ember_arg_append_text (GString *out, const void *bytes, gsize length)
{
  static const guchar escaped[256] = { [0 ... ' ' - 1] = TRUE, ['"'] = TRUE, ['\\'] = TRUE, [0x7f ... 0xff] = TRUE };
  const guchar *text = bytes;
  char *copy = extend (out, length + 2);
  guchar is_escaped = FALSE;

  for (gsize i = 0; i < length; i++)
    {
      guchar byte = text[i];

      copy[i + 1] = (char) byte;
      is_escaped |= escaped[byte];
    }
  copy[0] = copy[length + 1] = '"';
  if (!is_escaped)
    return;

  g_autofree char *valid = g_utf8_make_valid (bytes, (gssize) length);
  ember_append_json (g_string_truncate (out, out->len - length - 2), valid);
}
