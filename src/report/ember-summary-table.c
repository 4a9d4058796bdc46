#include "report/ember-summary-table.h"

#include <glib/gi18n.h>

#define BIT(field) (1U << (field))
#define BITS(first, last) (BIT ((last) + 1) - BIT (first))
#define TIME_FIELDS BITS (EMBER_FIELD_TOTAL, EMBER_FIELD_MAX)
#define OP_FIELDS BITS (EMBER_FIELD_OP_ID, EMBER_FIELD_MEMORY_USED)

static EmberValue
get_cell (gconstpointer data, guint row, guint field)
{
  const EmberSummary *summary = data;

  return ember_summary_get (summary, &summary->rows[row], field);
}

static gboolean
any_row_has (const EmberSummary *summary, EmberField field)
{
  for (guint i = 0; i < summary->n_rows; i++)
    if (get_cell (summary, i, field).type != EMBER_VALUE_ABSENT)
      return TRUE;
  return FALSE;
}

const char *
ember_summary_name_share (const EmberSummary *summary, gboolean is_one_whole)
{
  guint kinds = summary->sum.kinds;

  if (ember_profile_has_ops (summary->profile))
    return N_ ("Share of CPU time");
  if (ember_profile_has_samples (summary->profile))
    return N_ ("Share of samples");
  if (is_one_whole)
    return N_ ("Share of self time");
  if (ember_kinds_get_class (kinds) == EMBER_KINDS_GPU_WORK)
    return N_ ("Share of GPU time");
  return kinds & (kinds - 1) ? N_ ("Share of its kind") : N_ ("Share of self time");
}

static void
add_field (EmberTable *table, const EmberSummary *summary, EmberField field, gboolean is_extra)
{
  EmberColumn column = { *ember_field_info (field), is_extra ? EMBER_COLUMN_EXTRA : 0, field };

  if (field == EMBER_FIELD_SHARE)
    column.field.title = ember_summary_name_share (summary, FALSE);
  if (column.field.unit == EMBER_UNIT_SHARE)
    column.flags |= EMBER_COLUMN_BAR;
  if (field == EMBER_FIELD_NAME || field == EMBER_FIELD_SHORT_NAME)
    column.flags |= EMBER_COLUMN_WIDE;
  if (field == EMBER_FIELD_TOTAL && any_row_has (summary, EMBER_FIELD_BOUND))
    column.field.title = N_ ("Wall");
  ember_table_add_column (table, column);
}

/* Returns: the fields that people see by default, beside the grouped ones */
static guint
choose_shown (const EmberSummary *summary)
{
  guint shown = BIT (EMBER_FIELD_SHARE);

  if (ember_profile_has_ops (summary->profile))
    {
      for (EmberField field = EMBER_FIELD_OP_ID; field <= EMBER_FIELD_MEMORY_USED; field++)
        {
          gboolean is_uniform = TRUE;

          for (guint i = 0; i < summary->n_rows; i++)
            is_uniform &= !(summary->rows[i].mixed & BIT (field));
          if (is_uniform || field >= EMBER_FIELD_CPU_TIME)
            shown |= BIT (field);
        }
      if (summary->query.sort_by == EMBER_FIELD_MEMORY_USED || summary->query.sort_by == EMBER_FIELD_MEMORY_SHARE)
        shown |= BIT (EMBER_FIELD_MEMORY_SHARE);
      return shown;
    }
  if (summary->profile->n_sampled > 0)
    shown |= BITS (EMBER_FIELD_SAMPLES, EMBER_FIELD_SELF_SAMPLES);
  if (!ember_profile_has_samples (summary->profile))
    shown |= TIME_FIELDS;
  return shown | (any_row_has (summary, EMBER_FIELD_BOUND) ? BITS (EMBER_FIELD_CPU, EMBER_FIELD_BOUND) : 0);
}

EmberTable *
ember_summary_table_new (EmberSummary *summary, gboolean every_field)
{
  EmberTable *table =
      ember_table_new (summary->n_rows, get_cell, ember_summary_ref (summary), (GDestroyNotify) ember_summary_unref);
  guint shown = choose_shown (summary), added = 0;
  guint extra = every_field ? ~BIT (EMBER_FIELD_MEMORY_SHARE) : TIME_FIELDS;

  if (summary->profile->n_ops > 0)
    extra |= OP_FIELDS | BIT (EMBER_FIELD_MEMORY_SHARE) | BITS (EMBER_FIELD_KIND, EMBER_FIELD_NAME);
  if (summary->sum.bytes != EMBER_ABSENT)
    extra |= BIT (EMBER_FIELD_BYTES);
  for (guint i = 0; i < summary->query.n_group_by; i++)
    {
      if (!(added & BIT (summary->query.group_by[i])))
        add_field (table, summary, summary->query.group_by[i], FALSE);
      added |= BIT (summary->query.group_by[i]);
    }
  for (EmberField field = 0; field < EMBER_N_FIELDS; field++)
    if ((shown | extra) & ~added & BIT (field))
      add_field (table, summary, field, !(shown & BIT (field)));
  ember_table_hide_empty_columns (table);
  return table;
}
