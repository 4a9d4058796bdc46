/* Cuts a row of nvprof's text into cells by what each must look like, since alignment is often lost. */
#include "base/ember-units.h"
#include "base/ember-words.h"
#include "import/log/ember-sheet.h"

enum
{
  DEVICE_WIDTH = 15,
  LONGEST_DEVICE = 48,
  LONGEST_TYPE = 24
};

#define DIGITS "0123456789"
/* The zeros after the copy of a row, which is read by words. */
#define PADDING sizeof (guint64)

static gboolean
is_blank (char c)
{
  return c == ' ' || c == '\t';
}

static char *
skip_word (const char *text)
{
  for (;;)
    {
      guint64 word = ember_load_word (text, 8),
              low = (word - EMBER_EACH_BYTE (' ' + 1)) & ~word & EMBER_EACH_BYTE (0x80);

      text += low ? __builtin_ctzll (low) / 8 : 8;
      if (low && (is_blank (*text) || !*text))
        return (char *) text;
      text += low != 0;
    }
}

/* Ends a cell at @end. Returns: the start of the next */
static char *
cut (char *end)
{
  if (!*end)
    return end;
  *end++ = '\0';
  /* Half of a row is padding. */
  guint64 others;
  while (!(others = ember_load_word (end, 8) ^ EMBER_EACH_BYTE (' ')))
    end += 8;
  return ember_skip_blanks (end + __builtin_ctzll (others) / 8);
}

/* A device's name has spaces and may end in a number. It is whole, as in "Tesla T4 (0)", or cut to a fixed width. */
static char *
skip_device (char *text)
{
  char *end = text;

  for (; *end && *end != '\t' && !(*end == ' ' && is_blank (end[1])) && end - text < LONGEST_DEVICE; end++)
    if (*end == '(' && g_ascii_isdigit (end[1]) && end[1 + strspn (end + 1, DIGITS)] == ')')
      return skip_word (end);
  if (end - text <= DEVICE_WIDTH)
    return end;
  return text[DEVICE_WIDTH - 1] == ' ' ? text + DEVICE_WIDTH - 1 : skip_word (text + DEVICE_WIDTH);
}

static char *
skip_cell (EmberCellRole role, char *text)
{
  char *end;

  if (*text == '-' && is_blank (text[1]) && role != EMBER_CELL_NAME)
    return text + 1;
  switch (role)
    {
    case EMBER_CELL_NAME:
      return text + strlen (text);
    case EMBER_CELL_DEVICE:
    case EMBER_CELL_PEER:
      return skip_device (text);
    case EMBER_CELL_GRID:
    case EMBER_CELL_BLOCK:
      end = *text == '(' ? strchr (text, ')') : NULL;
      return skip_word (end ? end : text);
    case EMBER_CELL_TRIPLE:
      return skip_word (ember_skip_blanks (skip_word (ember_skip_blanks (skip_word (text)))));
    case EMBER_CELL_PAGED:
      return skip_word (g_str_has_prefix (text, "PC ") ? text + 3 : text);
    default:
      return skip_word (text);
    }
}

/* Only the first row of a group has a type, as in "GPU activities:". */
static char *
take_type (EmberSheetColumn *column, char *text)
{
  char *colon = g_ascii_isalpha (*text) ? memchr (text, ':', strnlen (text, LONGEST_TYPE)) : NULL;

  column->cell = colon ? text : "";
  return colon ? cut (colon) : text;
}

/* Returns: what is left at the column of @stop, or at the end */
static char *
split_in_order (EmberSheet *self, char *text, EmberCellRole stop)
{
  for (EmberSheetColumn *column = self->columns; column < self->columns + self->n_columns && column->role != stop;
       column++)
    {
      if (column->role == EMBER_CELL_TYPE && !(self->hints & EMBER_HINT_NSYS))
        {
          text = take_type (column, text);
          continue;
        }
      self->is_bad |= !*text;
      column->cell = text;
      text = cut (skip_cell (column->role, text));
    }
  return text;
}

static gboolean
is_quantity (const EmberSheet *self, EmberCellRole role, char last_letter)
{
  const EmberSheetColumn *column = self->by_role[role];

  return column && g_ascii_isdigit (*column->cell)
         && (*column->unit || g_ascii_tolower (column->cell[strlen (column->cell) - 1]) == last_letter);
}

static gboolean
is_count (const char *cell)
{
  return *cell && !cell[strspn (cell, DIGITS)];
}

static char *
find_last_word (char *text, char *end)
{
  while (end > text && !is_blank (end[-1]))
    end--;
  return end;
}

/* Cuts the last value, such as "3.5" or "Low (2)", off the text that ends at *@end. */
static const char *
take_last_value (char *text, char **end)
{
  char *value = find_last_word (text, *end);

  if (*value == '(' && value > text)
    value = find_last_word (text, value - 1);
  for (*end = value; *end > text && is_blank ((*end)[-1]);)
    *--*end = '\0';
  return value;
}

static gboolean
is_value (const char *cell)
{
  return g_ascii_isdigit (cell[*cell == '-']) || *cell == '<'
         || (g_ascii_isalpha (*cell) && g_str_has_suffix (cell, ")"));
}

/* The kernel's name has spaces, so the values are taken from the right. */
static gboolean
split_metric_trace (EmberSheet *self, char *text)
{
  EmberSheetColumn *kernel = self->by_role[EMBER_CELL_KERNEL];
  char *rest = split_in_order (self, text, EMBER_CELL_KERNEL), *end = rest + strlen (rest);

  for (EmberSheetColumn *column = self->columns + self->n_columns - 1; column > kernel; column--)
    {
      column->cell = take_last_value (rest, &end);
      self->is_bad |= end == rest || !(is_value (column->cell) || g_str_equal (column->cell, "-"));
    }
  kernel->cell = rest;
  return is_count (self->by_role[EMBER_CELL_CONTEXT]->cell);
}

static void
set_cell (EmberSheet *self, EmberCellRole role, const char *cell)
{
  if (self->by_role[role])
    self->by_role[role]->cell = cell;
  else
    self->is_bad = TRUE;
}

/* "sm_efficiency (5 instances)  Multiprocessor Activity  -  -  [ 97% 98% ]" */
static void
split_instances (EmberSheet *self, char *rest, char *list)
{
  char *end = list;

  list[1 + strcspn (list + 1, "]")] = '\0';
  while (end > rest && (is_blank (end[-1]) || end[-1] == '-'))
    end--;
  set_cell (self, EMBER_CELL_AVERAGE, list + 1);
  *end = '\0';
}

static gboolean
split_metrics (EmberSheet *self, char *text)
{
  static const EmberCellRole values[] = { EMBER_CELL_AVERAGE, EMBER_CELL_MAX, EMBER_CELL_MIN };
  char *name = cut (skip_word (text)), *name_end = skip_word (name), *next = ember_skip_blanks (name_end);
  gboolean has_instances = *next == '(' && strstr (next, "instance");

  if (!is_count (text) || !g_ascii_isalnum (*name))
    return FALSE;

  char *rest = cut (has_instances ? next + strcspn (next, ")") : name_end), *end = rest + strlen (rest),
       *list = strchr (rest, '[');
  set_cell (self, EMBER_CELL_CALLS, text);
  set_cell (self, EMBER_CELL_NAME, name);
  set_cell (self, EMBER_CELL_DESCRIPTION, rest);
  if (list && end[-1] == ']')
    {
      set_cell (self, EMBER_CELL_MIN, "");
      set_cell (self, EMBER_CELL_MAX, "");
      split_instances (self, rest, list);
      return TRUE;
    }

  /* An event has no description, and in later releases a total after its average. */
  gboolean is_event = !g_ascii_isalpha (*rest);
  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    {
      const char *value = is_event ? rest : take_last_value (rest, &end);

      if (is_event)
        rest = cut (skip_word (rest));
      set_cell (self, values[is_event ? G_N_ELEMENTS (values) - 1 - i : i], value);
      self->is_bad |= !is_value (value);
    }
  if (is_event)
    set_cell (self, EMBER_CELL_DESCRIPTION, "");
  return !self->is_bad || strchr (name, '_');
}

static gboolean
is_number (const char *cell)
{
  return g_ascii_isdigit (*cell) && g_ascii_isdigit (cell[strlen (cell) - 1]);
}

static gboolean
split_nsys (EmberSheet *self, const EmberLine *line, char *text)
{
  if (!ember_sheet_split_by_rule (self, line))
    {
      split_in_order (self, text, EMBER_N_CELLS);
      /* Spaces between groups of digits push numbers into the name. */
      self->is_bad |= g_ascii_isdigit (*ember_sheet_text (self, EMBER_CELL_NAME));
    }
  return g_ascii_isdigit (*self->columns[0].cell) && is_number (self->columns[1].cell);
}

gboolean
ember_sheet_split_text (EmberSheet *self, const EmberLine *line)
{
  g_string_set_size (self->row, line->length + PADDING);
  memset (mempcpy (self->row->str, line->text, line->length), 0, PADDING);

  char *text = ember_skip_blanks (self->row->str);

  if (self->type == EMBER_SHEET_METRICS)
    return split_metrics (self, text);
  if (self->type == EMBER_SHEET_METRIC_TRACE)
    {
      for (guint i = 0; i < self->n_columns; i++)
        self->columns[i].cell = "";
      return split_metric_trace (self, text);
    }

  if (self->hints & EMBER_HINT_NSYS)
    return split_nsys (self, line, text);

  split_in_order (self, text, EMBER_N_CELLS);
  if (self->type == EMBER_SHEET_PAGING)
    return is_count (self->by_role[EMBER_CELL_CALLS]->cell)
           && (is_quantity (self, EMBER_CELL_SIZE, 'b') || is_quantity (self, EMBER_CELL_TOTAL, 's')
               || *self->by_role[EMBER_CELL_SIZE]->cell == '-');
  if (self->type == EMBER_SHEET_SUMMARY)
    return is_quantity (self, EMBER_CELL_TOTAL, 's')
           || (line->is_unterminated && is_quantity (self, EMBER_CELL_SHARE, '%'));
  return is_quantity (self, EMBER_CELL_START, 's') && !g_ascii_isalpha (*self->by_role[EMBER_CELL_DURATION]->cell);
}
