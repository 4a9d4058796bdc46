/* A table that reads some rows of another. */
#include "report/ember-table.h"

typedef struct
{
  EmberTable *table;
  GArray *rows;
} Subset;

static EmberValue
get_subset_cell (gconstpointer data, guint row, guint column)
{
  const Subset *subset = data;

  return ember_table_get (subset->table, subset->rows ? g_array_index (subset->rows, guint, row) : row, column);
}

static void
free_subset (gpointer data)
{
  Subset *subset = data;

  ember_table_unref (subset->table);
  g_clear_pointer (&subset->rows, g_array_unref);
  g_free (subset);
}

EmberTable *
ember_table_subset_new (EmberTable *table, GArray *rows, const GArray *hidden)
{
  const Subset subset = { ember_table_ref (table), rows ? g_array_ref (rows) : NULL };
  EmberTable *self = ember_table_new (rows ? rows->len : ember_table_count_rows (table), get_subset_cell,
                                      g_memdup2 (&subset, sizeof subset), free_subset);

  for (guint i = 0; i < ember_table_count_columns (table); i++)
    {
      EmberColumn column = *ember_table_get_column (table, i);

      if (hidden)
        column.flags = g_array_index (hidden, gboolean, i) ? column.flags | EMBER_COLUMN_EXTRA
                                                           : column.flags & ~EMBER_COLUMN_EXTRA;
      column.key = i;
      ember_table_add_column (self, column);
    }
  return self;
}
