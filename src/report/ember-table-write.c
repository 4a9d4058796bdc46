/* A table as text, CSV, JSON or Markdown, written row by row. */
#include "base/ember-escape.h"
#include "report/ember-brief-names.h"
#include "report/ember-table.h"
#include "report/ember-value-text.h"

#include <glib/gi18n.h>

/* Columns are as wide as their first rows need; a later, longer cell pushes its line out. */
enum
{
  MEASURED_ROWS = 5000,
  MAX_PADDED_WIDTH = 72,
  MIN_LAST_WIDTH = 24
};

typedef struct
{
  const EmberTable *table;
  const EmberWriteOptions *options;
  GArray *shown; /* column numbers */
  guint *widths;
  GString *raw, *cell;
  GHashTable *brief_names; /* Markdown only */
} Writer;

#define HEADER G_MAXUINT
#define MAX_CHAIN_CHARS 60

static void
append_json_rows (const EmberTable *table, GString *out, EmberOutput *output)
{
  guint n_rows = ember_table_count_rows (table);

  g_string_append_c (out, '[');
  for (guint row = 0; row < n_rows && (!output || ember_output_drain (output)); row++)
    {
      g_string_append (out, row ? ",\n  {" : "\n  {");
      for (guint column = 0; column < ember_table_count_columns (table); column++)
        {
          EmberValue value = ember_table_get (table, row, column);

          ember_json_begin_member (out, ember_table_get_column (table, column)->field.id);
          if (value.type == EMBER_VALUE_TEXT && (ember_table_get_column (table, column)->flags & EMBER_COLUMN_JSON))
            g_string_append (out, value.text);
          else
            ember_value_append_json (value, out);
        }
      g_string_append_c (out, '}');
    }
  g_string_append (out, n_rows ? "\n]" : "]");
}

void
ember_table_append_json (const EmberTable *self, GString *out)
{
  append_json_rows (self, out, NULL);
}

static void
append_csv_line (const Writer *self, guint row, GString *out)
{
  for (guint column = 0; column < ember_table_count_columns (self->table); column++)
    {
      const EmberFieldInfo *field = &ember_table_get_column (self->table, column)->field;
      EmberValue value = row == HEADER ? ember_text (field->id) : ember_table_get (self->table, row, column);

      if (column)
        g_string_append_c (out, ',');
      if (value.type == EMBER_VALUE_TEXT)
        ember_append_csv (out, value.text);
      else if (value.type == EMBER_VALUE_TRIPLE)
        ember_append_triple (out, value.triple, " ");
      else if (value.type != EMBER_VALUE_ABSENT && field->unit == EMBER_UNIT_BYTES && self->options->human_sizes)
        ember_value_format (value, field->unit, out);
      else if (value.type != EMBER_VALUE_ABSENT)
        ember_value_append_json (value, out);
    }
  g_string_append_c (out, '\n');
}

static const EmberColumn *
shown_column (const Writer *self, guint place)
{
  return ember_table_get_column (self->table, g_array_index (self->shown, guint, place));
}

static const char *
format_cell (const Writer *self, guint row, guint place)
{
  guint column = g_array_index (self->shown, guint, place);
  const EmberFieldInfo *field = &shown_column (self, place)->field;

  EmberValue value = row == HEADER ? ember_text (_ (field->title)) : ember_table_get (self->table, row, column);
  gboolean is_exact_size =
      field->unit == EMBER_UNIT_BYTES && !self->options->human_sizes && value.type == EMBER_VALUE_INTEGER;

  if (value.type == EMBER_VALUE_ABSENT)
    return "–";
  if (value.type == EMBER_VALUE_TEXT && self->brief_names && (shown_column (self, place)->flags & EMBER_COLUMN_WIDE)
      && g_hash_table_lookup (self->brief_names, value.text))
    value.text = g_hash_table_lookup (self->brief_names, value.text);

  g_autofree char *ends = value.type == EMBER_VALUE_TEXT && (shown_column (self, place)->flags & EMBER_COLUMN_CHAIN)
                              ? ember_visible_ends (value.text, MAX_CHAIN_CHARS)
                              : NULL;
  value = ends ? ember_text (ends) : value;
  g_string_truncate (self->raw, 0);
  if (is_exact_size || row == HEADER)
    ember_value_format (value, EMBER_UNIT_COUNT, self->raw);
  else
    ember_column_format (shown_column (self, place), value, self->raw);
  if (value.type != EMBER_VALUE_TEXT)
    return self->raw->str;
  g_string_truncate (self->cell, 0);
  if (self->options->style == EMBER_STYLE_MARKDOWN)
    ember_append_markdown (self->cell, self->raw->str);
  else
    ember_append_visible (self->cell, self->raw->str);
  return self->cell->str;
}

static void
append_markdown_line (const Writer *self, guint row, GString *out)
{
  for (guint i = 0; i < self->shown->len; i++)
    g_string_append_printf (out, "| %s ", format_cell (self, row, i));
  g_string_append (out, "|\n");
  for (guint i = 0; row == HEADER && i < self->shown->len; i++)
    g_string_append (out, shown_column (self, i)->field.sense == EMBER_SENSE_TEXT ? "|---" : "|--:");
  if (row == HEADER)
    g_string_append (out, "|\n");
}

static GString *
pad (GString *out, guint width, guint used)
{
  gsize at = out->len, count = width - MIN (width, used);

  memset (g_string_set_size (out, at + count)->str + at, ' ', count);
  return out;
}

static void
append_text_line (const Writer *self, guint row, GString *out)
{
  guint used = 0;

  for (guint i = 0; i < self->shown->len; i++)
    {
      const char *cell = format_cell (self, row, i);
      guint gap = i ? 2 : 0;

      if (shown_column (self, i)->field.sense != EMBER_SENSE_TEXT)
        g_string_append (pad (out, gap + MAX (self->widths[i], ember_text_width (cell)), ember_text_width (cell)),
                         cell);
      else if (i + 1 < self->shown->len)
        pad (g_string_append (pad (out, gap, 0), cell), self->widths[i], ember_text_width (cell));
      else
        {
          g_autofree char *fitted =
              self->options->width
                  ? ember_visible_text (cell, MAX ((glong) self->options->width - used, MIN_LAST_WIDTH))
                  : NULL;

          g_string_append (pad (out, gap, 0), fitted ? fitted : cell);
        }
      used += self->widths[i] + 2;
    }
  g_string_append_c (out, '\n');
}

static void
lay_out (Writer *self)
{
  for (guint pass = 0; pass < 2; pass++)
    for (guint column = 0; column < ember_table_count_columns (self->table); column++)
      {
        EmberColumnFlags flags = ember_table_get_column (self->table, column)->flags;
        gboolean goes_last = self->options->style == EMBER_STYLE_TEXT && (flags & EMBER_COLUMN_WIDE);

        if (!(flags & EMBER_COLUMN_EXTRA) && goes_last == (pass == 1))
          g_array_append_val (self->shown, column);
      }
  for (guint i = 0; self->options->style == EMBER_STYLE_TEXT && i < self->shown->len; i++)
    {
      guint measured = MIN (ember_table_count_rows (self->table), MEASURED_ROWS);

      for (guint row = 0; row <= measured; row++)
        {
          guint width = ember_text_width (format_cell (self, row < measured ? row : HEADER, i));

          self->widths[i] = CLAMP (width, self->widths[i], MAX_PADDED_WIDTH);
        }
    }
}

void
ember_table_write (const EmberTable *self, const EmberWriteOptions *options, EmberOutput *output)
{
  static void (*const append_line[]) (const Writer *, guint, GString *) = {
    [EMBER_STYLE_TEXT] = append_text_line,
    [EMBER_STYLE_CSV] = append_csv_line,
    [EMBER_STYLE_MARKDOWN] = append_markdown_line,
  };

  if (options->style == EMBER_STYLE_JSON)
    {
      g_string_append_printf (output->text, "{\"schema\": 1, %s\"rows\": ", options->preamble ? options->preamble : "");
      append_json_rows (self, output->text, output);
      g_string_append (output->text, "}\n");
      return;
    }

  g_autoptr (GArray) shown = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autofree guint *widths = g_new0 (guint, ember_table_count_columns (self));
  g_autoptr (GString) raw = g_string_new (NULL);
  g_autoptr (GString) cell = g_string_new (NULL);
  g_autoptr (GHashTable) brief_names =
      options->style == EMBER_STYLE_MARKDOWN ? ember_table_find_brief_names (self) : NULL;
  Writer writer = { self, options, shown, widths, raw, cell, brief_names };

  lay_out (&writer);
  append_line[options->style](&writer, HEADER, output->text);
  for (guint row = 0; row < ember_table_count_rows (self) && ember_output_drain (output); row++)
    append_line[options->style](&writer, row, output->text);
}

void
ember_table_write_below (const EmberTable *self, const EmberWriteOptions *options, EmberOutput *output)
{
  if (ember_table_count_rows (self) == 0)
    return;
  g_string_append_c (output->text, '\n');
  ember_table_write (self, options, output);
}
