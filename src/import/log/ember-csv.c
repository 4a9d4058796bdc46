#include "import/log/ember-csv.h"

#include "import/ember-decimals.h"

#include <csv.h>
#include <glib/gi18n.h>

enum
{
  MAX_CELLS = 1 << 16,
  BUFFER_STEP = 1 << 16
};

#define DIGITS "0123456789"

struct _EmberCsv
{
  EmberLog *log;
  struct csv_parser parser;
  GString *cells, *number;
  GArray *offsets;
  char decimal_mark; /* 0 until a number has shown it */
  struct
  {
    guint count, least_width, least_filled;
    GString *first_cell;    /* of the last */
    EmberDecimals decimals; /* of their last cells */
  } rows;
};

EmberCsv *
ember_csv_new (EmberLog *log)
{
  EmberCsv *self = g_new0 (EmberCsv, 1);

  self->log = log;
  self->cells = g_string_new (NULL);
  self->number = g_string_new (NULL);
  self->offsets = g_array_new (FALSE, FALSE, sizeof (gsize));
  self->rows.first_cell = g_string_new (NULL);
  csv_init (&self->parser, 0);
  csv_set_blk_size (&self->parser, BUFFER_STEP);
  return self;
}

void
ember_csv_free (EmberCsv *self)
{
  csv_free (&self->parser);
  g_string_free (self->cells, TRUE);
  g_string_free (self->number, TRUE);
  g_string_free (self->rows.first_cell, TRUE);
  g_array_unref (self->offsets);
  g_free (self);
}

static void
add_cell (void *bytes, size_t length, void *data)
{
  EmberCsv *self = data;
  const char *text = length ? bytes : "";

  for (; length > 0 && g_ascii_isspace (*text); length--)
    text++;
  while (length > 0 && g_ascii_isspace (text[length - 1]))
    length--;
  if (self->offsets->len == MAX_CELLS)
    return;
  g_array_append_val (self->offsets, self->cells->len);
  g_string_append_c (g_string_append_len (self->cells, text, (gssize) length), '\0');
}

guint
ember_csv_split (EmberCsv *self, const EmberLine *line)
{
  g_string_truncate (self->cells, 0);
  g_array_set_size (self->offsets, 0);
  csv_parse (&self->parser, line->text, line->length, add_cell, NULL, self);
  csv_fini (&self->parser, add_cell, NULL, self);
  return self->offsets->len;
}

guint
ember_csv_split_header (EmberCsv *self, const EmberLine *line)
{
  gsize counts[256] = { 0 };
  guchar separator = ',';

  for (gsize i = 0; i < line->length; i++)
    counts[(guchar) line->text[i]]++;
  for (const guchar *other = (const guchar *) ";\t|"; *other; other++)
    if (counts[*other] > counts[separator])
      separator = *other;
  csv_set_delim (&self->parser, separator);
  self->decimal_mark = 0;
  self->rows.least_width = ember_csv_split (self, line);
  self->rows.least_filled = ember_csv_count_filled (self);
  return self->rows.least_width;
}

const char *
ember_csv_cell (const EmberCsv *self, guint index)
{
  return index < self->offsets->len ? self->cells->str + g_array_index (self->offsets, gsize, index) : "";
}

guint
ember_csv_count_filled (const EmberCsv *self)
{
  guint count = self->offsets->len;

  while (count > 0 && !*ember_csv_cell (self, count - 1))
    count--;
  return count;
}

static void
learn_mark (EmberCsv *self)
{
  for (guint i = 0; i < self->offsets->len && !self->decimal_mark; i++)
    {
      const char *cell = ember_csv_cell (self, i);
      char mark = ember_find_decimal_mark (cell);

      if (mark != '?' && !cell[strspn (cell, DIGITS ".,-+eE% ")])
        self->decimal_mark = mark;
    }
}

static void
refuse_ambiguous (EmberCsv *self, const char *cell)
{
  ember_log_refuse (
      self->log,
      _ ("On line %lu, “%s” could have a decimal mark or a thousands separator; save the file without thousands separators, with commas between cells"),
      cell);
}

static char
choose_mark (EmberCsv *self, const char *cell)
{
  char mark = ember_find_decimal_mark (cell), usual = csv_get_delim (&self->parser) == ';' ? ',' : '.';

  if (mark && !self->decimal_mark)
    learn_mark (self);
  if (mark != '?')
    return mark;
  if (self->decimal_mark)
    return self->decimal_mark;
  if (*strpbrk (cell, ".,") != usual)
    refuse_ambiguous (self, cell);
  return usual;
}

const char *
ember_csv_number (EmberCsv *self, const char *cell)
{
  char mark = choose_mark (self, cell);
  const char *at = cell;

  g_string_truncate (self->number, 0);
  while (*at)
    if (at > cell && ember_measure_digit_gap (at))
      at += ember_measure_digit_gap (at);
    else if (*at == mark)
      {
        g_string_append_c (self->number, '.');
        at++;
      }
    else if ((*at == '.' || *at == ',') && strspn (at + 1, DIGITS) == 3)
      at++;
    else if (g_ascii_isdigit (*at) || *at == '-')
      g_string_append_c (self->number, *at++);
    else
      break;
  return g_string_append (self->number, at)->str;
}

const char *
ember_csv_whole_number (EmberCsv *self, const char *cell)
{
  const char *number = ember_csv_number (self, cell);

  if (ember_find_decimal_mark (cell) == '?' && strchr (number, '.'))
    refuse_ambiguous (self, cell);
  return number;
}

gboolean
ember_csv_is_total (const EmberCsv *self)
{
  const char *first = ember_csv_cell (self, 0);

  return !g_ascii_strcasecmp (first, "Total") || !g_ascii_strcasecmp (first, "Sum")
         || !g_ascii_strcasecmp (first, "Average");
}

gboolean
ember_csv_has_lone_quote (const EmberLine *line)
{
  gboolean is_open = FALSE;

  for (const char *at = strchr (line->text, '"'); at; at = strchr (at + 1, '"'))
    is_open = !is_open;
  return is_open;
}

static const char *
get_last_cell (const EmberCsv *self)
{
  return ember_csv_cell (self, self->offsets->len - 1);
}

void
ember_csv_learn_row (EmberCsv *self)
{
  guint filled = ember_csv_count_filled (self);

  self->rows.least_width = MIN (self->rows.least_width, self->offsets->len);
  self->rows.least_filled = self->rows.count++ > 0 ? MIN (self->rows.least_filled, filled) : filled;
  g_string_assign (self->rows.first_cell, ember_csv_cell (self, 0));
  ember_decimals_learn (&self->rows.decimals, get_last_cell (self));
}

gboolean
ember_csv_is_row_short (const EmberCsv *self)
{
  return self->offsets->len < self->rows.least_width
         && (self->rows.count == 0 || self->offsets->len < self->rows.least_filled);
}

gboolean
ember_csv_is_row_cut (const EmberCsv *self, const EmberLine *line)
{
  const char *last = get_last_cell (self);

  if (ember_csv_is_row_short (self) || ember_csv_has_lone_quote (line))
    return TRUE;
  if (g_str_has_suffix (line->text, "\""))
    return FALSE;
  return (!*last && self->offsets->len <= self->rows.least_filled) || g_str_equal (last, "N") || g_str_equal (last, "-")
         || ember_decimals_are_missing (&self->rows.decimals, last, 2);
}

gboolean
ember_csv_starts_like_a_row (const EmberCsv *self, const char *text)
{
  const char *known = self->rows.first_cell->str;

  if (g_ascii_isdigit (*known))
    return g_ascii_isdigit (*text) && !text[strspn (text, DIGITS ".,;\t")];
  return *text && g_str_has_prefix (known, text);
}

void
ember_csv_title_key (const char *title, gsize length, char key[34])
{
  guint filled = 1;

  for (gsize i = 0; i < length && filled < 32; i++)
    if (g_ascii_isalnum (title[i]) || title[i] == '%')
      key[filled++] = g_ascii_tolower (title[i]);
  key[0] = key[filled] = ' ';
  key[filled + 1] = '\0';
}
