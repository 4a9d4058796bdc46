#include "import/ember-lines.h"

#include "base/ember-error.h"

#include <glib/gi18n.h>

enum
{
  CHUNK_SIZE = 1 << 18,
  ESCAPE = '\033'
};

#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct
{
  EmberBuilder *builder;
  EmberLineFunc func;
  gpointer data;
  guint64 number;
  gboolean follows_return;
  gboolean in_zeros, lacks_start; /* the line's start, if it had one, went with a block of zeros */
} Lines;

static const char *
skip_escape (const char *at, const char *end)
{
  if (at < end && *at == '[')
    for (at++; at < end && *at >= ' ' && *at < '@';)
      at++;
  else if (at < end && *at == '(')
    at++;
  return MIN (at + 1, end);
}

gsize
ember_clean_text (char *text, gsize length)
{
  const char *end = text + length;
  char *out = text;

  for (const char *at = text; at < end;)
    if (*at == ESCAPE)
      at = skip_escape (at + 1, end);
    else if (at + 1 < end && memcmp (at, NO_BREAK_SPACE, 2) == 0)
      {
        *out++ = ' ';
        at += 2;
      }
    else if (*at)
      *out++ = *at++;
    else
      at++;
  return (gsize) (out - text);
}

static gboolean
deliver (Lines *self, EmberLine line, gboolean is_dirty, GError **error)
{
  if (is_dirty)
    line.length = ember_clean_text (line.text, line.length);
  while (line.length > 0 && g_ascii_isspace (line.text[line.length - 1]))
    line.length--;
  line.text[line.length] = '\0';
  return line.length == 0 || self->func (&line, self->data, error);
}

static gboolean
refuse_long_line (const Lines *self, GError **error)
{
  return ember_fail (error, EMBER_ERROR_LIMIT, _ ("Line %lu is longer than 16 MiB"), (unsigned long) self->number + 1);
}

/* A crash or a full disk leaves zeros in place of data. A lone one is a program's own, from printing a C string. */
static gboolean
starts_zeros (const Lines *self, const char *start, const char *at, const char *end)
{
  return !*at && ((at + 1 < end && !at[1]) || (self->in_zeros && at == start));
}

/* The line that zeros break into is dropped on both sides of them. Returns: their end */
static char *
skip_zeros (Lines *self, const char *start, char *at, const char *end)
{
  if (!self->in_zeros || at > start)
    ember_builder_note (self->builder, EMBER_NOTE_ZERO_BYTES, EMBER_LINE (self->number + 1));
  self->lacks_start |= at > start;
  self->in_zeros = TRUE;
  while (at < end && !*at)
    at++;
  return at;
}

/* Takes the whole lines off the front of @buffer. */
static gboolean
split (Lines *self, GString *buffer, gboolean is_last, GError **error)
{
  char *start = buffer->str, *end = start + buffer->len;

  while (start < end)
    {
      gboolean is_dirty = FALSE;
      char *stop = start;

      for (; (stop += strcspn (stop, "\n\r\033\xc2")) < end && *stop != '\n' && *stop != '\r'
             && !starts_zeros (self, start, stop, end);
           stop++)
        is_dirty = TRUE;
      if (stop < end && !*stop)
        {
          start = skip_zeros (self, start, stop, end);
          continue;
        }
      if ((gsize) (stop - start) > EMBER_MAX_TEXT_LENGTH)
        return refuse_long_line (self, error);
      if (stop == end && !is_last)
        break;

      gboolean ends_pair = self->follows_return && stop == start && *stop == '\n';
      self->follows_return = *stop == '\r';
      self->number += !ends_pair;
      if (!ends_pair && !self->lacks_start
          && !deliver (self, (EmberLine){ start, (gsize) (stop - start), self->number, stop == end }, is_dirty, error))
        return FALSE;
      self->in_zeros = self->lacks_start = FALSE;
      start = MIN (stop + 1, end);
    }
  g_string_erase (buffer, 0, start - buffer->str);
  return TRUE;
}

gboolean
ember_read_lines (EmberInput *input, EmberBuilder *builder, EmberLineFunc func, gpointer data, GError **error)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  Lines lines = { builder, func, data };

  for (gboolean is_last = FALSE; !is_last;)
    {
      gsize kept = buffer->len, wanted = MAX (kept, CHUNK_SIZE);
      gssize got = ember_input_read (input, g_string_set_size (buffer, kept + wanted)->str + kept, wanted, error);

      if (got < 0)
        return FALSE;
      is_last = (gsize) got < wanted;
      if (!split (&lines, g_string_truncate (buffer, kept + (gsize) got), is_last, error)
          || !ember_builder_check_room (builder, 0, error))
        return FALSE;
    }
  return TRUE;
}

void
ember_note_bad_line (EmberBuilder *builder, const EmberLine *line)
{
  if (line->is_unterminated)
    ember_builder_note_cut (builder, EMBER_LINE (line->number));
  else
    ember_builder_note (builder, EMBER_NOTE_BAD_ROW, EMBER_LINE (line->number));
}

gsize
ember_line_find_number (const EmberLine *line)
{
  for (const char *at = strpbrk (line->text, "0123456789"); at; at = strpbrk (at + 1, "0123456789"))
    if (at == line->text || strchr (" \t,;=:", at[-1]))
      return (gsize) (at - line->text);
  return G_MAXSIZE;
}
