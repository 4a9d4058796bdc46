#include "report/ember-outline-table.h"

#include "report/ember-summary-table.h"

#include <glib/gi18n.h>

static EmberValue
get_cell (gconstpointer outline, guint row, guint place)
{
  return ember_outline_get (outline, row, ember_outline_get_summary (outline)->readers[place].field);
}

static gboolean
are_alike (const EmberSummary *summary, const EmberField *field, const EmberField *other)
{
  guint place = ember_summary_find_field (summary, field), other_place = ember_summary_find_field (summary, other);

  for (const EmberRow *row = summary->rows; row < summary->rows + summary->n_rows; row++)
    {
      double one = ember_value_to_double (ember_summary_get_at (summary, row, place));

      if (!isnan (one) && one != ember_value_to_double (ember_summary_get_at (summary, row, other_place)))
        return FALSE;
    }
  return TRUE;
}

/* Whether the column says in every row what another one does, as min, median and max do of single calls. */
static gboolean
is_redundant (const EmberSummary *summary, const EmberField *field)
{
  static const EmberField *const twins[][2] = {
    { &ember_field_self, &ember_field_total }, { &ember_field_mean, &ember_field_total },
    { &ember_field_min, &ember_field_mean },   { &ember_field_median, &ember_field_mean },
    { &ember_field_max, &ember_field_mean },   { &ember_field_p95, &ember_field_max },
  };
  guint kinds = summary->sum.kinds;

  if (summary->n_rows == 0 || field == summary->query.sort_by)
    return FALSE;
  /* A module's operators lie inside each other, so their totals would count some time twice. */
  if (field == &ember_field_total && summary->query.sort_by == &ember_field_self)
    return ember_summary_get_label_field (summary)->scope == EMBER_SCOPE_EVENT
           || are_alike (summary, field, &ember_field_self);
  if (field == &ember_field_kind)
    return (kinds & (kinds - 1)) == 0 && field != ember_summary_get_label_field (summary);
  for (guint i = 0; i < G_N_ELEMENTS (twins); i++)
    if (field == twins[i][0])
      return are_alike (summary, field, twins[i][1]);
  return FALSE;
}

const EmberField *
ember_summary_get_label_field (const EmberSummary *summary)
{
  return summary->query.group_by[ember_profile_get_schema (summary->profile) ? 0 : summary->query.n_group_by - 1];
}

/* The stem stands in for the name, also in what is copied and remembered. */
static void
rename_column (EmberColumn *column, const EmberQuery *query, const EmberField *field)
{
  if (!ember_query_groups_by (query, &ember_field_stem))
    return;
  if (field == &ember_field_stem)
    column->field = ember_field_name.info;
  if (field == &ember_field_name)
    column->field = (EmberFieldInfo){ "full_name", N_ ("Full name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT };
}

EmberTable *
ember_outline_table_new (EmberOutline *self)
{
  g_autoptr (EmberTable) groups = ember_summary_table_new (self->summaries->pdata[0], TRUE);
  EmberTable *table = ember_table_new (self->lines->len, get_cell, self, (GDestroyNotify) ember_outline_unref);
  const EmberSummary *summary = ember_outline_get_summary (self);
  const EmberSchema *schema = ember_profile_get_schema (summary->profile);
  guint calls, gpu;

  for (guint i = 0; i < ember_table_count_columns (groups); i++)
    {
      EmberColumn column = *ember_table_get_column (groups, i);
      const EmberField *field = summary->readers[column.key].field;

      rename_column (&column, &summary->query, field);
      if (is_redundant (summary, field))
        column.flags |= EMBER_COLUMN_EXTRA;
      /* It holds the members of an open group, even if no row has a value there. */
      if (field == ember_summary_get_label_field (summary))
        column.flags = EMBER_COLUMN_WIDE | (column.flags & EMBER_COLUMN_CHAIN);
      if (schema || !ember_field_get_schema (field))
        ember_table_add_column (table, column);
    }
  if (ember_table_find_column (table, ember_field_gpu.info.id, &gpu, NULL)
      && ember_table_find_column (table, ember_field_calls.info.id, &calls, NULL) && calls < gpu)
    ember_table_move_column (table, gpu, calls);
  return table;
}
