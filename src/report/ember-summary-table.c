#include "report/ember-summary-table.h"

#include <glib/gi18n.h>

static EmberValue
get_cell (gconstpointer data, guint row, guint place)
{
  const EmberSummary *summary = data;

  return ember_summary_get_at (summary, &summary->rows[row], place);
}

static gboolean
is_of_samples (const EmberSummary *summary)
{
  return ember_profile_has_samples (summary->profile) || summary->sum.kinds == EMBER_KINDS (EMBER_KIND_SAMPLE);
}

static gboolean
any_row_has (const EmberSummary *summary, const EmberField *field)
{
  for (guint i = 0; i < summary->n_rows; i++)
    if (ember_summary_get (summary, &summary->rows[i], field).type != EMBER_VALUE_ABSENT)
      return TRUE;
  return FALSE;
}

const char *
ember_summary_name_share (const EmberSummary *summary, gboolean is_one_whole)
{
  guint kinds = summary->sum.kinds;

  if (ember_profile_get_schema (summary->profile))
    return N_ ("Share of CPU time");
  if (is_of_samples (summary))
    return N_ ("Share of samples");
  if (is_one_whole)
    return N_ ("Share of self time");
  if (ember_kinds_get_class (kinds) == EMBER_KINDS_GPU_WORK)
    return N_ ("Share of GPU time");
  return kinds & (kinds - 1) ? N_ ("Share of its class") : N_ ("Share of self time");
}

static void
add_field (EmberTable *table, const EmberSummary *summary, guint place, gboolean is_extra)
{
  const EmberField *field = summary->readers[place].field;
  EmberColumn column = ember_column_of_field (field, place);

  if (is_extra)
    column.flags |= EMBER_COLUMN_EXTRA;
  if (field == &ember_field_share)
    column.field.title = ember_summary_name_share (summary, FALSE);
  if (field == &ember_field_total && any_row_has (summary, &ember_field_bound))
    column.field.title = N_ ("Wall");
  ember_table_add_column (table, column);
}

typedef enum
{
  LEFT_OUT,
  EXTRA,
  SHOWN
} Presence;

static gboolean
is_time (const EmberField *field)
{
  return field->aggregate >= EMBER_AGGREGATE_TOTAL && field->aggregate <= EMBER_AGGREGATE_MAX;
}

static gboolean
is_uniform (const EmberSummary *summary, const EmberField *field)
{
  for (guint i = 0; i < summary->n_rows; i++)
    if (ember_summary_is_mixed (summary, &summary->rows[i], field))
      return FALSE;
  return TRUE;
}

static gboolean
is_qualifier (const EmberSummary *summary, const EmberField *field)
{
  for (guint i = 0; i < summary->query.n_group_by; i++)
    if (ember_reader_find_qualifier (&summary->readers[ember_summary_find_field (summary, summary->query.group_by[i])])
        == field)
      return TRUE;
  return FALSE;
}

/* Whether people see a field that the rows are not grouped by. */
static gboolean
is_shown (const EmberSummary *summary, const EmberField *field)
{
  const EmberProfile *profile = summary->profile;
  const EmberSchema *schema = ember_profile_get_schema (profile);
  const EmberField *sort_by = summary->query.sort_by;

  if (field == &ember_field_gpu)
    return !is_of_samples (summary);
  if (field == &ember_field_share || is_qualifier (summary, field))
    return TRUE;
  if (field == &ember_field_file)
    return ember_profile_has_several_files (profile);
  if (schema && field == &ember_field_memory_share)
    return sort_by == schema->memory || sort_by == field;
  if (schema)
    return ember_field_get_schema (field) == schema && is_uniform (summary, field);
  if (field == &ember_field_samples || field == &ember_field_self_samples)
    return profile->n_sampled > 0 || (summary->sum.kinds & EMBER_KINDS (EMBER_KIND_SAMPLE));
  if (field == &ember_field_cpu || field == &ember_field_bound)
    return any_row_has (summary, &ember_field_bound);
  return is_time (field) && !is_of_samples (summary);
}

static Presence
get_presence (const EmberSummary *summary, const EmberField *field, gboolean every_field)
{
  gboolean is_of_records = ember_field_get_schema (field) || field == &ember_field_memory_share
                           || field == &ember_field_kind || field == &ember_field_name;

  if (field == &ember_field_gpu && !every_field && !any_row_has (summary, field))
    return LEFT_OUT;
  if (is_shown (summary, field))
    return SHOWN;
  if (is_time (field) || (is_of_records && summary->profile->n_records > 0)
      || (field == &ember_field_bytes && summary->sum.bytes != EMBER_ABSENT)
      || ember_query_shows (&summary->query, field))
    return EXTRA;
  return every_field && field != &ember_field_memory_share ? EXTRA : LEFT_OUT;
}

EmberTable *
ember_summary_table_new (EmberSummary *summary, gboolean every_field)
{
  EmberTable *table =
      ember_table_new (summary->n_rows, get_cell, ember_summary_ref (summary), (GDestroyNotify) ember_summary_unref);
  gboolean is_added[EMBER_MAX_FIELDS] = { FALSE };

  for (guint i = 0; i < summary->query.n_group_by; i++)
    {
      guint place = ember_summary_find_field (summary, summary->query.group_by[i]);

      if (!is_added[place])
        add_field (table, summary, place, FALSE);
      is_added[place] = TRUE;
    }
  for (guint place = 0; place < summary->n_fields; place++)
    {
      Presence presence = get_presence (summary, summary->readers[place].field, every_field);

      if (!is_added[place] && presence != LEFT_OUT)
        add_field (table, summary, place, presence == EXTRA);
    }
  ember_table_hide_empty_columns (table);
  return table;
}
