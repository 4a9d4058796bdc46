/* The cells of a table's current row, as numbers. */
#include "import/log/ember-sheet.h"

#include "base/ember-units.h"

#include <glib/gi18n.h>

static gboolean
split_csv (EmberSheet *self, const EmberLine *line)
{
  guint width = ember_csv_split (self->csv, line), n_numbers = 0;

  for (guint i = 0; i < self->n_columns; i++)
    {
      self->columns[i].cell = ember_csv_cell (self->csv, i);
      n_numbers += g_ascii_isdigit (*self->columns[i].cell) ? 1 : 0;
    }
  self->is_bad = ember_csv_count_filled (self->csv) > self->n_columns
                 || (line->is_unterminated && ember_csv_has_lone_quote (line));
  return n_numbers > 0 && !ember_csv_is_total (self->csv)
         && (width * 2 > self->n_columns || (line->is_unterminated && width > 1));
}

gboolean
ember_sheet_split (EmberSheet *self, const EmberLine *line)
{
  self->is_bad = FALSE;
  /* Keeps the cost of a line in proportion to its length, however wide the table. */
  if (line->length * 2 < self->n_columns && !line->is_unterminated)
    return FALSE;
  return self->type != EMBER_SHEET_UNKNOWN
         && (self->csv ? split_csv (self, line) : ember_sheet_split_text (self, line));
}

/* nsys groups digits as the locale does. The share of time always has a fraction, so it shows the decimal mark. */
static const char *
ungroup (EmberSheet *self, const char *cell)
{
  char mark = strchr (ember_sheet_text (self, EMBER_CELL_SHARE), ',') ? ',' : '.';

  g_string_truncate (self->number, 0);
  for (; *cell; cell++)
    if (*cell == mark)
      g_string_append_c (self->number, '.');
    else if (g_ascii_isgraph (*cell) && !strchr (".,'", *cell))
      g_string_append_c (self->number, *cell);
  return self->number->str;
}

const char *
ember_sheet_number (EmberSheet *self, const char *cell)
{
  if (self->csv)
    return ember_csv_number (self->csv, cell);
  if (self->hints & EMBER_HINT_NSYS)
    return ungroup (self, cell);
  /* nvprof never groups digits. */
  return strchr (cell, ',') ? g_strdelimit (g_string_assign (self->number, cell)->str, ",", '.') : cell;
}

static gint64
reject (EmberSheet *self)
{
  self->is_bad = TRUE;
  return EMBER_ABSENT;
}

/* Returns: the unit that follows @number, or else its column's; NULL if @number is none */
static const char *
find_unit (const EmberSheet *self, EmberCellRole role, const char *number)
{
  const char *end = number;

  while (g_ascii_isdigit (*end) || *end == '.' || ((*end | 0x20) == 'e' && end[1])
         || (end > number && (*end == '+' || *end == '-')))
    end++;
  if (!g_ascii_isdigit (*number))
    return NULL;
  return *end ? ember_skip_blanks (end) : self->by_role[role]->unit;
}

static int
find_time_scale (const char *unit)
{
  static const char prefixes[] = { 'n', 'u', 'm' };

  if (unit[0] == 's' && !unit[1])
    return 9;
  for (int i = 0; i < 3; i++)
    if (unit[0] == prefixes[i] && unit[1] == 's' && !unit[2])
      return i * 3;
  return ember_time_unit_scale (unit);
}

/* The quick way to read nvprof's usual "12.345us", when that is a whole number of nanoseconds. */
static gboolean
read_plain_time (const char *cell, gint64 *ns)
{
  enum
  {
    MAX_WHOLE_DIGITS = 9
  };
  gint64 whole, fraction = 0;
  const char *point = ember_read_digits (cell, &whole),
             *unit = *point == '.' ? ember_read_digits (point + 1, &fraction) : point;
  int decimals = unit > point ? (int) (unit - point - 1) : 0, scale = *unit ? find_time_scale (unit) : -1;

  if (point == cell || point - cell > MAX_WHOLE_DIGITS || scale < decimals)
    return FALSE;
  for (int place = 0; place < scale; place++)
    {
      whole *= 10;
      fraction *= place < decimals ? 1 : 10;
    }
  *ns = whole + fraction;
  return TRUE;
}

gint64
ember_sheet_time (EmberSheet *self, EmberCellRole role)
{
  const char *cell = ember_sheet_text (self, role);
  gint64 ns;

  if (!*cell)
    return EMBER_ABSENT;
  if (!self->csv && !(self->hints & EMBER_HINT_NSYS) && read_plain_time (cell, &ns))
    return ns;

  const char *number = ember_sheet_number (self, cell), *unit = find_unit (self, role, number);
  if (!unit)
    return reject (self);
  if (!*unit && (self->hints & EMBER_HINT_NSYS))
    unit = "ns";
  if (!*unit && self->csv && self->type != EMBER_SHEET_PAGING && !self->log->line->is_unterminated)
    ember_log_refuse (self->log, _ ("On line %lu, the time “%s” has no unit; keep the row of units under the header"),
                      cell);

  int scale = find_time_scale (unit);
  return scale >= 0 && ember_parse_scaled (number, scale, &ns) ? ns : reject (self);
}

gint64
ember_sheet_bytes (EmberSheet *self, EmberCellRole role)
{
  const char *cell = ember_sheet_text (self, role);
  gint64 bytes, millionths;

  if (!*cell)
    return EMBER_ABSENT;
  if (g_ascii_isdigit (*cell) && g_str_equal (ember_read_digits (cell, &bytes), "B"))
    return bytes;

  const char *number = ember_sheet_number (self, cell), *unit = find_unit (self, role, number);
  double size = !unit ? 0 : *unit ? ember_size_unit_bytes (unit, self->hints & EMBER_HINT_NSYS ? 1000 : 1024) : 1;
  return size > 0 && ember_parse_scaled (number, 6, &millionths) ? ember_round ((double) millionths * size / 1e6)
                                                                 : reject (self);
}

gint64
ember_sheet_count (EmberSheet *self, EmberCellRole role)
{
  const char *cell = ember_sheet_text (self, role), *end;
  gint64 count;

  if (!*cell)
    return EMBER_ABSENT;
  end = ember_read_digits (cell, &count);
  if (*end)
    end = ember_parse_scaled (self->csv                       ? ember_csv_whole_number (self->csv, cell)
                              : self->hints & EMBER_HINT_NSYS ? ungroup (self, cell)
                                                              : cell,
                              0, &count);
  return end && !*end && count >= 0 ? count : reject (self);
}
