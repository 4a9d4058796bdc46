#include "report/ember-outline-table.h"

#include "report/ember-summary-table.h"

static EmberValue
get_cell (gconstpointer outline, guint row, guint field)
{
  return ember_outline_get (outline, row, field);
}

EmberTable *
ember_outline_table_new (EmberOutline *self)
{
  g_autoptr (EmberTable) groups = ember_summary_table_new (self->summaries->pdata[0], TRUE);
  EmberTable *table = ember_table_new (self->lines->len, get_cell, self, (GDestroyNotify) ember_outline_unref);
  gboolean has_ops = ember_profile_has_ops (((EmberSummary *) self->summaries->pdata[0])->profile);

  for (guint i = 0; i < ember_table_count_columns (groups); i++)
    {
      EmberColumn column = *ember_table_get_column (groups, i);

      if (has_ops && i == 0)
        column.flags |= EMBER_COLUMN_WIDE;
      if (has_ops || column.key < EMBER_FIELD_OP_ID || column.key > EMBER_FIELD_MEMORY_USED)
        ember_table_add_column (table, column);
    }
  return table;
}
