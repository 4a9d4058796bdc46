#include "base/ember-escape.h"
#include "report/nvprof/ember-nvprof-private.h"

#include <math.h>

enum
{
  N_UNITS = 4,
  CSV_DECIMALS = 6,
  NUMBER_WIDTH = 8,
  RATE_WIDTH = 10,
  NEXT_UNIT_AT = 1000
};

static const struct
{
  const char *names[N_UNITS];
  double sizes[N_UNITS];
} units[] = {
  [EMBER_NVPROF_PLAIN] = { { "" }, { 1 } },
  [EMBER_NVPROF_PERCENT] = { { "%" }, { 1 } },
  [EMBER_NVPROF_TIME] = { { "ns", "us", "ms", "s" }, { 1, 1e3, 1e6, 1e9 } },
  [EMBER_NVPROF_SIZE] = { { "B", "KB", "MB", "GB" }, { 1, 1 << 10, 1 << 20, 1 << 30 } },
  [EMBER_NVPROF_RATE] = { { "B/s", "KB/s", "MB/s", "GB/s" }, { 1, 1 << 10, 1 << 20, 1 << 30 } },
};

static const double powers_of_ten[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6 };

static gboolean
is_csv (const EmberNvprofGrid *self)
{
  return self->job->options->csv;
}

static gboolean
has_column_units (const EmberNvprofGrid *self)
{
  return !self->has_no_unit_row && (is_csv (self) || self->job->options->unit != EMBER_NVPROF_PER_VALUE);
}

static int
choose_unit (const EmberNvprofGrid *self, EmberNvprofQuantity quantity, double amount)
{
  int unit = 0;

  if (quantity == EMBER_NVPROF_TIME && self->job->options->unit <= EMBER_NVPROF_S)
    return (int) self->job->options->unit;
  while (unit + 1 < N_UNITS && units[quantity].names[unit + 1] && amount / units[quantity].sizes[unit] >= NEXT_UNIT_AT)
    unit++;
  return unit;
}

/* As printf does it, which is too slow for a million rows and is left the cases near a tie. */
static void
append_decimals (GString *out, double number, int decimals)
{
  const char format[] = { '%', '.', (char) ('0' + decimals), 'f', '\0' };
  double scaled = number * powers_of_ten[decimals];
  char digits[400];

  if (fabs (number) < 1e15 && number == (double) (gint64) number)
    {
      ember_append_integer (out, (gint64) number);
      g_string_append_len (out, ".000000", decimals ? decimals + 1 : 0);
    }
  else if (scaled >= 0 && scaled < 1e12 && fabs (scaled - (double) (gint64) scaled - 0.5) > 1e-3)
    ember_append_fixed (out, (gint64) (scaled + 0.5), decimals);
  else
    g_string_append (out, g_ascii_formatd (digits, sizeof digits, format, number));
}

/* Except for the sizes in its CSV, nvprof rounds a tie up. */
static void
append_rounded (GString *out, double number, int decimals)
{
  append_decimals (out, round (number * powers_of_ten[decimals]) / powers_of_ten[decimals], decimals);
}

static void
append_scientific (GString *out, double number, int decimals)
{
  int exponent = 0;

  for (; number >= 10; exponent++)
    number /= 10;
  for (; number < 1; exponent--)
    number *= 10;
  if (number + pow (10, -decimals) / 2 >= 10)
    {
      number = 1;
      exponent++;
    }
  append_rounded (out, number, decimals);
  g_string_append_printf (out, "e%+03d", exponent);
}

static void
append_fitted (GString *out, double number, int width)
{
  int whole_digits = number < 10 ? 1 : number < 100 ? 2 : 3;
  gsize first = out->len;

  if (number >= NEXT_UNIT_AT || (number > 0 && number < 1.0 / NEXT_UNIT_AT))
    append_scientific (out, number, CLAMP (width - (int) strlen ("1.e+03"), 0, CSV_DECIMALS));
  else
    {
      append_rounded (out, number, MIN (width - whole_digits - 1, CSV_DECIMALS));
      /* Rounding can add a digit: "1000.0us". */
      g_string_truncate (out, MIN (out->len, first + (gsize) width));
    }
}

/* @width is what the text form may take. */
static void
append_amount (const EmberNvprofGrid *self, double amount, EmberNvprofQuantity quantity, int unit, int width)
{
  double number = amount;

  /* Step by step, as nvprof does: the last bit decides a tie. */
  for (int step = 0; step < unit; step++)
    number /= units[quantity].sizes[1];

  if (unit == 0 && number < NEXT_UNIT_AT && (quantity == EMBER_NVPROF_TIME || quantity == EMBER_NVPROF_SIZE))
    ember_append_integer (self->scratch, (gint64) number);
  else if (is_csv (self) && quantity == EMBER_NVPROF_TIME && unit > 0)
    append_rounded (self->scratch, amount / units[quantity].sizes[unit], CSV_DECIMALS);
  else if (is_csv (self) || quantity <= EMBER_NVPROF_PERCENT)
    append_decimals (self->scratch, number, quantity == EMBER_NVPROF_PERCENT && !is_csv (self) ? 2 : CSV_DECIMALS);
  else
    append_fitted (self->scratch, number, width);
}

/* Returns: FALSE, having moved on, if this cell is not to be written */
static inline gboolean
begin_cell (EmberNvprofGrid *self)
{
  const EmberNvprofColumn *column = &self->columns[self->next];

  if (self->is_measuring || !(is_csv (self) ? column->csv_title : column->title))
    {
      self->next++;
      return FALSE;
    }
  self->scratch->len = 0;
  return TRUE;
}

static void
end_cell (EmberNvprofGrid *self)
{
  GString *out = self->job->output->text;
  gsize width = is_csv (self) ? 0 : (gsize) self->columns[self->next].width;
  gsize gap = (!self->row_has_cells ? 0
               : is_csv (self)      ? 1
                                    : 2)
              + width - MIN (width, self->scratch->len),
        at = out->len;

  g_string_set_size (out, at + gap + self->scratch->len);
  memset (out->str + at, is_csv (self) ? ',' : ' ', gap);
  memcpy (out->str + at + gap, self->scratch->str, self->scratch->len);
  self->row_has_cells = TRUE;
  self->next++;
}

void
ember_nvprof_put_unquoted (EmberNvprofGrid *self, const char *text)
{
  if (!begin_cell (self))
    return;
  g_string_append (self->scratch, text);
  end_cell (self);
}

void
ember_nvprof_put_blanks (EmberNvprofGrid *self, guint count)
{
  for (guint i = 0; i < count; i++)
    if (begin_cell (self))
      {
        if (!is_csv (self))
          g_string_append_c (self->scratch, '-');
        end_cell (self);
      }
}

void
ember_nvprof_put_text (EmberNvprofGrid *self, const char *text)
{
  if (!text)
    ember_nvprof_put_blanks (self, 1);
  if (!text || !begin_cell (self))
    return;
  g_string_truncate (self->scratch, 0);
  if (!is_csv (self))
    ember_append_visible (self->scratch, text);
  else
    ember_append_csv (self->scratch, text);
  if (is_csv (self) && self->scratch->str[0] != '"')
    g_string_append_c (g_string_prepend_c (self->scratch, '"'), '"');
  end_cell (self);
}

static void
put_integer (EmberNvprofGrid *self, gint64 integer, gboolean quoted)
{
  if (integer == EMBER_ABSENT)
    ember_nvprof_put_blanks (self, 1);
  if (integer == EMBER_ABSENT || !begin_cell (self))
    return;
  if (quoted)
    g_string_append_c (self->scratch, '"');
  ember_append_integer (self->scratch, integer);
  if (quoted)
    g_string_append_c (self->scratch, '"');
  end_cell (self);
}

void
ember_nvprof_put_integer (EmberNvprofGrid *self, gint64 integer)
{
  put_integer (self, integer, FALSE);
}

void
ember_nvprof_put_id (EmberNvprofGrid *self, gint64 id)
{
  put_integer (self, id, is_csv (self));
}

void
ember_nvprof_put_quantity (EmberNvprofGrid *self, double amount, EmberNvprofQuantity quantity, int width)
{
  if (!isfinite (amount))
    ember_nvprof_put_blanks (self, 1);
  if (!isfinite (amount) || !begin_cell (self))
    return;

  int unit = choose_unit (self, quantity, amount);
  append_amount (self, amount, quantity, unit, width - (int) strlen (units[quantity].names[unit]));
  g_string_append (self->scratch, units[quantity].names[unit]);
  end_cell (self);
}

void
ember_nvprof_put_amount (EmberNvprofGrid *self, double amount)
{
  EmberNvprofColumn *column = &self->columns[self->next];
  int width = column->quantity == EMBER_NVPROF_RATE ? RATE_WIDTH : NUMBER_WIDTH;

  if (self->is_measuring && isfinite (amount))
    column->largest = MAX (column->largest, amount);
  if (!has_column_units (self) || !isfinite (amount))
    ember_nvprof_put_quantity (self, amount, column->quantity, width);
  else if (begin_cell (self))
    {
      append_amount (self, amount, column->quantity, column->unit, width);
      end_cell (self);
    }
}

void
ember_nvprof_end_row (EmberNvprofGrid *self)
{
  g_assert (self->next == self->n_columns);
  self->next = 0;
  self->row_has_cells = FALSE;
  if (!self->is_measuring)
    g_string_append_c (self->job->output->text, '\n');
  ember_output_drain (self->job->output);
}

static void
write_unit_row (EmberNvprofGrid *self)
{
  GString *out = self->job->output->text;

  for (EmberNvprofColumn *column = self->columns; column < self->columns + self->n_columns; column++)
    {
      column->unit = choose_unit (self, column->quantity, column->largest);
      ember_nvprof_put_unquoted (self, units[column->quantity].names[column->unit]);
    }
  while (g_str_has_suffix (out->str, " "))
    g_string_truncate (out, out->len - 1);
  ember_nvprof_end_row (self);
}

void
ember_nvprof_grid_write (EmberNvprofGrid grid, EmberNvprofRowsFunc rows, gpointer data)
{
  g_autoptr (GString) scratch = grid.scratch = g_string_new (NULL);

  grid.is_measuring = has_column_units (&grid);
  if (grid.is_measuring)
    rows (&grid, data);
  grid.is_measuring = FALSE;
  for (guint i = 0; i < grid.n_columns; i++)
    ember_nvprof_put_text (&grid, is_csv (&grid) ? grid.columns[i].csv_title : grid.columns[i].title);
  ember_nvprof_end_row (&grid);
  if (has_column_units (&grid))
    write_unit_row (&grid);
  rows (&grid, data);
}
