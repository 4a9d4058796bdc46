#include "report/ember-table.h"

#include "base/ember-error.h"
#include "query/ember-fields.h"
#include "report/ember-value-text.h"

#include <glib/gi18n.h>

typedef struct
{
  GArray *cells;
  GStringChunk *texts;
  guint width;
} Stored;

struct _EmberTable
{
  GArray *columns;
  guint n_rows;
  guint *order; /* NULL until it is sorted */
  EmberCellFunc cell;
  gpointer data;
  GDestroyNotify free_data;
};

EmberColumn
ember_column_of_field (const EmberField *field, guint key)
{
  gboolean is_long = field == &ember_field_name || field == &ember_field_short_name || field == &ember_field_stem
                     || field == &ember_field_source || field == &ember_field_shape;

  return (EmberColumn){ field->info,
                        (is_long ? EMBER_COLUMN_WIDE : 0) | (ember_field_get_schema (field) ? EMBER_COLUMN_CHAIN : 0)
                            | (field->info.unit == EMBER_UNIT_SHARE ? EMBER_COLUMN_BAR : 0),
                        key };
}

EmberTable *
ember_table_new (guint n_rows, EmberCellFunc cell, gpointer data, GDestroyNotify free_data)
{
  EmberTable *self = g_atomic_rc_box_new (EmberTable);

  *self = (EmberTable){ g_array_new (FALSE, FALSE, sizeof (EmberColumn)), n_rows, NULL, cell, data, free_data };
  return self;
}

static EmberValue
get_stored (gconstpointer data, guint row, guint key)
{
  const Stored *stored = data;

  return g_array_index (stored->cells, EmberValue, (gsize) row * stored->width + key);
}

static void
free_stored (gpointer data)
{
  Stored *stored = data;

  g_array_unref (stored->cells);
  g_string_chunk_free (stored->texts);
  g_free (stored);
}

EmberTable *
ember_table_new_stored (void)
{
  const Stored stored = { g_array_new (FALSE, FALSE, sizeof (EmberValue)), g_string_chunk_new (4096), 0 };

  return ember_table_new (0, get_stored, g_memdup2 (&stored, sizeof stored), free_stored);
}

void
ember_table_add_row (EmberTable *self, const EmberValue *values)
{
  Stored *stored = self->data;

  g_assert (self->cell == get_stored && !self->order);
  stored->width = self->columns->len;
  for (guint i = 0; i < stored->width; i++)
    {
      EmberValue value = values[i];

      if (value.type == EMBER_VALUE_TEXT)
        value.text = g_string_chunk_insert (stored->texts, value.text);
      g_array_append_val (stored->cells, value);
    }
  self->n_rows++;
}

void
ember_table_add_column (EmberTable *self, EmberColumn column)
{
  if (self->cell == get_stored)
    column.key = self->columns->len;
  g_array_append_val (self->columns, column);
}

void
ember_table_add_columns (EmberTable *self, const EmberColumn *columns, guint count)
{
  for (guint i = 0; i < count; i++)
    ember_table_add_column (self, (EmberColumn){ columns[i].field, columns[i].flags, i });
}

static void
clear (gpointer data)
{
  EmberTable *self = data;

  if (self->free_data)
    self->free_data (self->data);
  g_array_unref (self->columns);
  g_free (self->order);
}

EmberTable *
ember_table_ref (EmberTable *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ember_table_unref (EmberTable *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

guint
ember_table_count_rows (const EmberTable *self)
{
  return self->n_rows;
}

guint
ember_table_count_columns (const EmberTable *self)
{
  return self->columns->len;
}

const EmberColumn *
ember_table_get_column (const EmberTable *self, guint column)
{
  return &g_array_index (self->columns, EmberColumn, column);
}

guint
ember_table_get_source_row (const EmberTable *self, guint row)
{
  return self->order ? self->order[row] : row;
}

gpointer
ember_table_get_data (const EmberTable *self)
{
  return self->data;
}

EmberValue
ember_table_get (const EmberTable *self, guint row, guint column)
{
  return self->cell (self->data, ember_table_get_source_row (self, row), ember_table_get_column (self, column)->key);
}

void
ember_column_format (const EmberColumn *self, EmberValue value, GString *out)
{
  if (value.type == EMBER_VALUE_TEXT && (self->flags & EMBER_COLUMN_WORD))
    value.text = _ (value.text);
  if (value.type == EMBER_VALUE_REAL && value.real > 0 && (self->flags & EMBER_COLUMN_SIGNED))
    g_string_append_c (out, '+');
  ember_value_format (value, self->field.unit, out);
}

void
ember_table_format (const EmberTable *self, guint row, guint column, GString *out)
{
  ember_column_format (ember_table_get_column (self, column), ember_table_get (self, row, column), out);
}

gboolean
ember_table_find_column (const EmberTable *self, const char *name, guint *column, GError **error)
{
  g_autoptr (GString) valid = g_string_new (NULL);

  for (*column = 0; *column < self->columns->len; ++*column)
    {
      const char *id = ember_table_get_column (self, *column)->field.id;

      if (ember_field_name_matches (id, name))
        return TRUE;
      g_string_append_printf (valid, "%s%s", valid->len ? ", " : "", id);
    }
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown field “%s”; the valid ones are: %s"), name, valid->str);
}

gboolean
ember_table_choose_columns (EmberTable *self, const char *names, GError **error)
{
  g_auto (GStrv) list = g_strsplit (*names ? names : " ", ",", -1);
  g_autoptr (GArray) chosen = g_array_new (FALSE, FALSE, sizeof (EmberColumn));

  for (char **name = list; *name; name++)
    {
      guint index = 0;
      if (!ember_table_find_column (self, g_strstrip (*name), &index, error))
        return FALSE;

      EmberColumn column = *ember_table_get_column (self, index);
      column.flags &= ~(EMBER_COLUMN_EXTRA | EMBER_COLUMN_WIDE | EMBER_COLUMN_CHAIN);
      g_array_append_val (chosen, column);
    }
  g_array_unref (self->columns);
  self->columns = g_steal_pointer (&chosen);
  return TRUE;
}

typedef struct
{
  EmberValue value;
  guint row;
} Keyed;

static int
compare_keyed (gconstpointer one, gconstpointer other, gpointer descends)
{
  return ember_value_order (((const Keyed *) one)->value, ((const Keyed *) other)->value, GPOINTER_TO_INT (descends));
}

void
ember_table_sort (EmberTable *self, guint column, gboolean reverse)
{
  g_autofree Keyed *rows = g_new (Keyed, self->n_rows);
  gboolean descends = (ember_table_get_column (self, column)->field.sense == EMBER_SENSE_COST) != (reverse != FALSE);

  for (guint i = 0; i < self->n_rows; i++)
    rows[i] = (Keyed){ ember_table_get (self, i, column), ember_table_get_source_row (self, i) };
  g_qsort_with_data (rows, (int) self->n_rows, sizeof *rows, compare_keyed, GINT_TO_POINTER (descends));
  self->order = g_renew (guint, self->order, self->n_rows);
  for (guint i = 0; i < self->n_rows; i++)
    self->order[i] = rows[i].row;
}

void
ember_table_reverse (EmberTable *self)
{
  guint *order = g_new (guint, self->n_rows);

  for (guint i = 0; i < self->n_rows; i++)
    order[i] = ember_table_get_source_row (self, self->n_rows - 1 - i);
  g_free (self->order);
  self->order = order;
}

void
ember_table_limit (EmberTable *self, guint limit)
{
  self->n_rows = MIN (self->n_rows, limit);
}

void
ember_table_move_column (EmberTable *self, guint column, guint place)
{
  EmberColumn moved = g_array_index (self->columns, EmberColumn, column);

  g_array_insert_val (g_array_remove_index (self->columns, column), place, moved);
}

void
ember_table_hide_column (EmberTable *self, guint column)
{
  g_array_index (self->columns, EmberColumn, column).flags |= EMBER_COLUMN_EXTRA;
}

void
ember_table_hide_empty_columns (EmberTable *self)
{
  for (guint column = 0; self->n_rows > 0 && column < self->columns->len; column++)
    {
      guint row = 0;

      while (row < self->n_rows && ember_table_get (self, row, column).type == EMBER_VALUE_ABSENT)
        row++;
      if (row == self->n_rows)
        ember_table_hide_column (self, column);
    }
}
