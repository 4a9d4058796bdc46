#include "report/ember-compare-table.h"

#include <glib/gi18n.h>
#include <math.h>

/* The keys below these are places among the grouped fields, and those from LABELS on the same as people see them. */
typedef enum
{
  KIND = EMBER_MAX_GROUP_FIELDS,
  NO_VALUE,
  CONTRIBUTION,
  SELF_DELTA,
  MORE_CALLS,
  SLOWER_CALLS,
  BASE_TOTAL,
  NEW_TOTAL,
  DELTA,
  CHANGE,
  BASE_CALLS,
  NEW_CALLS,
  BASE_MEMORY,
  NEW_MEMORY,
  MEMORY_DELTA,
  VERDICT,
  SHOWN_VERDICT,
  NOTE,
  STATUS,
  MATCH,
  NEW_NAME,
  BASE_SELF,
  NEW_SELF,
  LOW,
  HIGH,
  P_VALUE,
  EVIDENCE,
  SELF_CHANGE,
  SELF_LOW,
  SELF_HIGH,
  SELF_VERDICT,
  LABELS
} Key;

#define TEXT EMBER_UNIT_NONE, EMBER_SENSE_TEXT
#define NEARLY_ALL 0.99

/* People see self time only, by which the rows are ranked. The order is that of the released CSV. */
static const struct
{
  EmberColumn column;
  const char *sample_id; /* its name in a comparison of stacks */
} columns[] = {
  { { { "contribution", N_ ("Share of all Δ"), EMBER_UNIT_SHARE }, EMBER_COLUMN_BAR, CONTRIBUTION } },
  { { { "self_delta_ns", N_ ("Self Δ"), EMBER_UNIT_NANOSECONDS_CHANGE }, 0, SELF_DELTA }, "self_delta_samples" },
  { { { "more_calls_ns", N_ ("Δ by more calls"), EMBER_UNIT_NANOSECONDS_CHANGE }, 0, MORE_CALLS } },
  { { { "slower_calls_ns", N_ ("Δ by slower calls"), EMBER_UNIT_NANOSECONDS_CHANGE }, 0, SLOWER_CALLS } },
  { { { "base_total_ns", N_ ("Total before"), EMBER_UNIT_NANOSECONDS }, EMBER_COLUMN_EXTRA, BASE_TOTAL },
    "base_samples" },
  { { { "new_total_ns", N_ ("Total after"), EMBER_UNIT_NANOSECONDS }, EMBER_COLUMN_EXTRA, NEW_TOTAL }, "new_samples" },
  { { { "delta_ns", N_ ("Total Δ"), EMBER_UNIT_NANOSECONDS_CHANGE }, EMBER_COLUMN_EXTRA, DELTA }, "delta_samples" },
  { { { "change", N_ ("Total change"), EMBER_UNIT_CHANGE }, EMBER_COLUMN_EXTRA, CHANGE } },
  { { { "change_low", N_ ("Total at least"), EMBER_UNIT_CHANGE }, EMBER_COLUMN_EXTRA, LOW } },
  { { { "change_high", N_ ("Total at most"), EMBER_UNIT_CHANGE }, EMBER_COLUMN_EXTRA, HIGH } },
  { { { "base_calls", N_ ("Calls before"), EMBER_UNIT_COUNT }, EMBER_COLUMN_EXTRA, BASE_CALLS } },
  { { { "new_calls", N_ ("Calls after"), EMBER_UNIT_COUNT }, EMBER_COLUMN_EXTRA, NEW_CALLS } },
  { { { "base_memory", N_ ("Memory before"), EMBER_UNIT_BYTES }, 0, BASE_MEMORY } },
  { { { "new_memory", N_ ("Memory after"), EMBER_UNIT_BYTES }, 0, NEW_MEMORY } },
  { { { "memory_delta", N_ ("Memory Δ"), EMBER_UNIT_BYTES }, EMBER_COLUMN_SIGNED, MEMORY_DELTA } },
  { { { "verdict", N_ ("Test of the total"), TEXT }, EMBER_COLUMN_EXTRA | EMBER_COLUMN_WORD, VERDICT } },
  { { { "note", N_ ("Note"), TEXT }, EMBER_COLUMN_WORD, NOTE } },
  { { { "status", N_ ("Status"), TEXT }, EMBER_COLUMN_EXTRA | EMBER_COLUMN_WORD, STATUS } },
  { { { "match", N_ ("Match"), TEXT }, EMBER_COLUMN_EXTRA | EMBER_COLUMN_WORD, MATCH } },
  { { { "new_name", N_ ("Name after"), TEXT }, EMBER_COLUMN_EXTRA, NEW_NAME } },
  { { { "base_self_ns", N_ ("Self before"), EMBER_UNIT_NANOSECONDS }, 0, BASE_SELF }, "base_self_samples" },
  { { { "new_self_ns", N_ ("Self after"), EMBER_UNIT_NANOSECONDS }, 0, NEW_SELF }, "new_self_samples" },
  { { { "p_value", "p", EMBER_UNIT_NONE, EMBER_SENSE_ID }, EMBER_COLUMN_EXTRA, P_VALUE } },
  { { { "evidence", N_ ("Samples"), TEXT }, EMBER_COLUMN_EXTRA, EVIDENCE } },
  { { { "shown_verdict", N_ ("Verdict on the total"), TEXT }, EMBER_COLUMN_EXTRA | EMBER_COLUMN_WORD, SHOWN_VERDICT } },
  { { { "self_change", N_ ("Self change"), EMBER_UNIT_CHANGE }, 0, SELF_CHANGE } },
  { { { "self_change_low", N_ ("At least"), EMBER_UNIT_CHANGE }, 0, SELF_LOW } },
  { { { "self_change_high", N_ ("At most"), EMBER_UNIT_CHANGE }, 0, SELF_HIGH } },
  { { { "self_verdict", N_ ("Verdict"), TEXT }, EMBER_COLUMN_WORD, SELF_VERDICT } },
};

/* The tests are of totals, so they speak for self time only where that is nearly all of it. */
static gboolean
is_all_self (const EmberDifference *row)
{
  return row->self[0] >= NEARLY_ALL * row->total[0] && row->self[1] >= NEARLY_ALL * row->total[1];
}

static double
get_figure (const EmberDifference *row, Key key)
{
  const double figures[] = { [CONTRIBUTION] = row->contribution,
                             [SELF_DELTA] = row->self_delta,
                             [MORE_CALLS] = row->more_calls,
                             [SLOWER_CALLS] = row->slower_calls,
                             [BASE_TOTAL] = row->total[0],
                             [NEW_TOTAL] = row->total[1],
                             [DELTA] = row->delta,
                             [CHANGE] = ember_tested_change (row->total, &row->test),
                             [BASE_CALLS] = row->calls[0],
                             [NEW_CALLS] = row->calls[1],
                             [BASE_MEMORY] = row->memory[0],
                             [NEW_MEMORY] = row->memory[1],
                             [MEMORY_DELTA] = row->memory[1] - row->memory[0],
                             [BASE_SELF] = row->self[0],
                             [NEW_SELF] = row->self[1],
                             [LOW] = row->test.low,
                             [HIGH] = row->test.high,
                             [P_VALUE] = row->test.p,
                             [SELF_CHANGE] = is_all_self (row) ? ember_tested_change (row->self, &row->test)
                                                               : ember_relative_change (row->self),
                             [SELF_LOW] = is_all_self (row) ? row->test.low : NAN,
                             [SELF_HIGH] = is_all_self (row) ? row->test.high : NAN };

  /* Adding zero turns a negative zero into a plain one. */
  return figures[key] + 0.0;
}

static const char *
get_kind (const EmberDifference *row)
{
  if (row->name)
    return ember_kind_name (row->name->kind);
  return row->kinds & (row->kinds - 1) ? NULL : ember_kind_name (g_bit_nth_lsf (row->kinds, -1));
}

static EmberValue
get_cell (gconstpointer data, guint index, guint key)
{
  static const char *const statuses[] = { N_ ("both"), N_ ("added"), N_ ("removed") };
  static const char *const matches[] = { NULL, N_ ("exact"), N_ ("spelling"), N_ ("loose"), N_ ("paired") };
  const EmberDifference *row = &g_array_index (((const EmberComparison *) data)->rows, EmberDifference, index);
  EmberMatch match = row->name && row->status == EMBER_STATUS_BOTH ? row->name->match : EMBER_MATCH_NONE;

  switch (key)
    {
    case KIND:
      return ember_text (get_kind (row));
    case NO_VALUE:
      return ember_text (NULL);
    case VERDICT:
      return ember_text (ember_trend_id (row->test.verdict));
    case SHOWN_VERDICT:
      /* A row that one side lacks is neither slower nor faster to people, and its note says what it is. */
      return ember_text (row->status == EMBER_STATUS_BOTH ? ember_trend_id (row->test.verdict) : NULL);
    case SELF_VERDICT:
      return ember_text (row->status == EMBER_STATUS_BOTH && is_all_self (row) ? ember_trend_id (row->test.verdict)
                                                                               : NULL);
    case NOTE:
      if (match != EMBER_MATCH_NONE && row->name->changes_memory)
        return ember_text (N_ ("other memory"));
      return ember_text (row->status != EMBER_STATUS_BOTH ? statuses[row->status]
                         : match > EMBER_MATCH_EXACT      ? matches[match]
                                                          : NULL);
    case STATUS:
      return ember_text (statuses[row->status]);
    case MATCH:
      return ember_text (matches[match]);
    case NEW_NAME:
      return ember_text (match > EMBER_MATCH_EXACT ? row->name->names[EMBER_NEW] : NULL);
    case EVIDENCE:
      return ember_text (ember_evidence_id (row->test.evidence));
    default:
      if (key >= LABELS)
        return ember_comparison_show_key (data, row, key - LABELS);
      return key < EMBER_MAX_GROUP_FIELDS ? row->keys[key] : ember_real (get_figure (row, key));
    }
}

static void
add_grouped_columns (EmberTable *table, const EmberQuery *query, EmberColumnFlags name_flags)
{
  guint unused;

  for (guint i = 0; i < query->n_group_by; i++)
    {
      const EmberField *field = query->group_by[i];
      gboolean is_name = field == &ember_field_name || field == &ember_field_short_name;

      if (ember_table_find_column (table, field->info.id, &unused, NULL))
        continue;
      ember_table_add_column (table, (EmberColumn){ field->info, is_name ? EMBER_COLUMN_EXTRA : name_flags, i });
      /* People see both names of a loose match, since the difference between them is often the cause. */
      if (is_name)
        ember_table_add_column (
            table, (EmberColumn){ { field == &ember_field_name ? "label" : "short_label", field->info.title, TEXT },
                                  EMBER_COLUMN_WIDE | name_flags,
                                  LABELS + i });
    }
  if (!ember_query_groups_by (query, &ember_field_kind))
    ember_table_add_column (table, (EmberColumn){ ember_field_kind.info, EMBER_COLUMN_EXTRA, KIND });
  if (!ember_query_groups_by (query, &ember_field_name))
    ember_table_add_column (table, (EmberColumn){ ember_field_name.info, EMBER_COLUMN_EXTRA, NO_VALUE });
}

static gboolean
has_verdicts (const EmberComparison *comparison)
{
  for (guint i = 0; i < comparison->rows->len; i++)
    {
      const EmberDifference *row = &g_array_index (comparison->rows, EmberDifference, i);

      if (row->status == EMBER_STATUS_BOTH && is_all_self (row) && row->test.verdict != EMBER_UNTESTED)
        return TRUE;
    }
  return FALSE;
}

EmberTable *
ember_differences_table_new (EmberComparison *comparison)
{
  EmberTable *table = ember_table_new (comparison->rows->len, get_cell, ember_comparison_ref (comparison),
                                       (GDestroyNotify) ember_comparison_unref);
  gboolean has_memory = ember_profile_get_schema (comparison->profiles[EMBER_BASE]->pdata[0]) != NULL;

  add_grouped_columns (table, &comparison->query, has_memory ? EMBER_COLUMN_CHAIN : 0);
  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    {
      EmberColumn column = columns[i].column;

      if (column.field.unit == EMBER_UNIT_BYTES && !has_memory)
        continue;
      if ((column.key == SELF_LOW || column.key == SELF_HIGH) && !ember_comparison_has_repeats (comparison))
        column.flags |= EMBER_COLUMN_EXTRA;
      if (comparison->by_memory && column.key != CONTRIBUTION && column.key != NOTE
          && column.field.unit != EMBER_UNIT_BYTES)
        column.flags |= EMBER_COLUMN_EXTRA;
      if (column.key == SELF_VERDICT && !has_verdicts (comparison))
        column.flags |= EMBER_COLUMN_EXTRA;
      if (columns[i].sample_id && comparison->unit == EMBER_UNIT_COUNT)
        {
          ember_table_add_column (table, (EmberColumn){ column.field, EMBER_COLUMN_EXTRA, NO_VALUE });
          column.flags |= column.field.unit == EMBER_UNIT_NANOSECONDS_CHANGE ? EMBER_COLUMN_SIGNED : 0;
          column.field.id = columns[i].sample_id;
          column.field.unit = EMBER_UNIT_COUNT;
        }
      ember_table_add_column (table, column);
    }
  ember_table_hide_empty_columns (table);
  return table;
}
