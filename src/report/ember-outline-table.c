#include "report/ember-outline-table.h"

#include "report/ember-summary-table.h"

static EmberValue
get_cell (gconstpointer outline, guint row, guint place)
{
  return ember_outline_get (outline, row, ember_outline_get_summary (outline)->readers[place].field);
}

EmberTable *
ember_outline_table_new (EmberOutline *self)
{
  g_autoptr (EmberTable) groups = ember_summary_table_new (self->summaries->pdata[0], TRUE);
  EmberTable *table = ember_table_new (self->lines->len, get_cell, self, (GDestroyNotify) ember_outline_unref);
  const EmberSummary *summary = ember_outline_get_summary (self);
  const EmberSchema *schema = ember_profile_get_schema (summary->profile);

  for (guint i = 0; i < ember_table_count_columns (groups); i++)
    {
      EmberColumn column = *ember_table_get_column (groups, i);

      if (schema && i == 0)
        column.flags |= EMBER_COLUMN_WIDE;
      if (schema || !ember_field_get_schema (summary->readers[column.key].field))
        ember_table_add_column (table, column);
    }
  return table;
}
