#include "report/ember-causes-table.h"

#include <glib/gi18n.h>

#define TEXT EMBER_UNIT_NONE, EMBER_SENSE_TEXT

enum
{
  N_LEADING = 8
};

static const EmberColumn cause_columns[] = {
  { { "part", N_ ("Part"), TEXT }, EMBER_COLUMN_WORD },
  { { "name", N_ ("Cause"), TEXT }, EMBER_COLUMN_WIDE },
  { { "delta_ns", N_ ("Change"), EMBER_UNIT_NANOSECONDS_CHANGE } },
  { { "base_path_ns", N_ ("On the path before"), EMBER_UNIT_NANOSECONDS } },
  { { "new_path_ns", N_ ("On the path after"), EMBER_UNIT_NANOSECONDS } },
  { { "note", N_ ("Note"), TEXT }, EMBER_COLUMN_WORD },
  { { "base_total_ns", N_ ("Total before"), EMBER_UNIT_NANOSECONDS }, EMBER_COLUMN_EXTRA },
  { { "new_total_ns", N_ ("Total after"), EMBER_UNIT_NANOSECONDS }, EMBER_COLUMN_EXTRA },
  { { "operator", N_ ("Operator"), TEXT }, EMBER_COLUMN_EXTRA },
  { { "by_operator", N_ ("By operator"), EMBER_UNIT_NONE }, EMBER_COLUMN_EXTRA },
};

static const EmberColumn finding_columns[] = {
  { { "status", N_ ("Status"), TEXT } },
  { { "rule", N_ ("Rule"), TEXT } },
  { { "title", N_ ("Finding"), TEXT } },
  { { "subject", N_ ("Subject"), TEXT } },
  { { "cost_ns", N_ ("Cost"), EMBER_UNIT_NANOSECONDS } },
};

static EmberTable *
tabulate (const EmberCauses *causes, guint count)
{
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, cause_columns, G_N_ELEMENTS (cause_columns));
  for (guint i = 0; i < count; i++)
    {
      const EmberCauseChange *row = &g_array_index (causes->rows, EmberCauseChange, i);
      const EmberValue cells[] = {
        ember_text (ember_path_part_get_id (row->part)),
        ember_text (ember_cause_change_get_title (row, FALSE)),
        ember_real (row->delta),
        ember_real (row->path[EMBER_BASE]),
        ember_real (row->path[EMBER_NEW]),
        ember_text (ember_shift_get_id (row->shift)),
        ember_real (row->total[EMBER_BASE]),
        ember_real (row->total[EMBER_NEW]),
        ember_text (row->operator_name),
        ember_flag (row->is_by_operator),
      };

      ember_table_add_row (table, cells);
    }
  return table;
}

EmberTable *
ember_causes_table_new (const EmberCauses *causes)
{
  return tabulate (causes, causes->rows->len);
}

EmberTable *
ember_leading_causes_table_new (const EmberCauses *causes)
{
  double rest;
  guint count = ember_causes_count_leading (causes, N_LEADING, &rest), left = causes->rows->len - count;
  EmberTable *table = tabulate (causes, count);
  g_autofree char *others = g_strdup_printf (ngettext ("%u smaller cause", "%u smaller causes", left), left);
  EmberValue cells[G_N_ELEMENTS (cause_columns)];

  for (guint i = 0; i < G_N_ELEMENTS (cells); i++)
    cells[i] = ember_text (NULL);
  cells[1] = ember_text (others);
  cells[2] = ember_real (rest);
  if (left > 0)
    ember_table_add_row (table, cells);
  ember_table_hide_empty_columns (table);
  return table;
}

static EmberTable *
tabulate_findings (const EmberCauses *causes)
{
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, finding_columns, G_N_ELEMENTS (finding_columns));
  for (guint i = 0; i < causes->finding_changes->len; i++)
    {
      const EmberFindingChange *change = &g_array_index (causes->finding_changes, EmberFindingChange, i);
      const EmberFinding *finding = change->finding;

      ember_table_add_row (table, (EmberValue[]){ ember_text (change->side == EMBER_NEW ? "new" : "gone"),
                                                  ember_text (finding->rule), ember_text (finding->title),
                                                  ember_text (finding->subject), ember_integer (finding->cost) });
    }
  return table;
}

void
ember_causes_append_json (const EmberCauses *causes, GString *out)
{
  g_autoptr (EmberTable) rows = ember_causes_table_new (causes), findings = tabulate_findings (causes);

  for (guint side = 0; side < 2; side++)
    g_string_append_printf (out, "\"%s_window_ns\": %s, ", side == EMBER_BASE ? "base" : "new",
                            causes->has_paths ? ember_format_real (causes->windows[side]).text : "null");
  ember_table_append_json (rows, g_string_append (out, "\"causes\": "));
  ember_table_append_json (findings, g_string_append (out, ", \"findings\": "));
  g_string_append (out, ", ");
}
