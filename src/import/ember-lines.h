/* The lines of a text, as a terminal would have shown them. */
#pragma once

#include "import/ember-format.h"

typedef struct
{
  char *text; /* NUL-terminated, without its line end, colour codes or trailing spaces */
  gsize length;
  guint64 number;
  gboolean is_unterminated; /* the file ends in it, so it may be cut short */
} EmberLine;

/* Returns: FALSE, with @error set, to stop */
typedef gboolean (*EmberLineFunc) (const EmberLine *line, gpointer data, GError **error);

/* Calls @func for each line that is not blank. Streams: the file is never held whole. Notes blocks of zero bytes. */
gboolean ember_read_lines (EmberInput *input, EmberBuilder *builder, EmberLineFunc func, gpointer data, GError **error);
/* Takes out colour codes, NUL bytes, and the no-break spaces of text copied from a web page. Returns: the new length */
gsize ember_clean_text (char *text, gsize length);
/* Notes a row that cannot be read: as a cut file if the file ends in it. */
void ember_note_bad_line (EmberBuilder *builder, const EmberLine *line);

/* Returns: where the first word of @line that starts with a digit is, or G_MAXSIZE. That is a quick way to tell most
 * rows, and most lines of a program's output, from the header of a table. */
gsize ember_line_find_number (const EmberLine *line);

static inline char *
ember_skip_blanks (const char *text)
{
  while (*text == ' ' || *text == '\t')
    text++;
  return (char *) text;
}

/* Returns: what follows @prefix, in any letter case, or NULL */
static inline char *
ember_after (const char *text, const char *prefix)
{
  for (; *prefix; prefix++, text++)
    if (*text != *prefix && g_ascii_tolower (*text) != g_ascii_tolower (*prefix))
      return NULL;
  return (char *) text;
}

/* The quick way to read a plain count. Returns: the end of at most 18 digits */
static inline const char *
ember_read_digits (const char *text, gint64 *number)
{
  const char *at = text;

  for (*number = 0; *at >= '0' && *at <= '9' && at - text < 18; at++)
    *number = *number * 10 + (*at - '0');
  return at;
}
