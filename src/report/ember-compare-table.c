/* What a comparison says beside its differences. */
#include "report/ember-compare-table.h"

#include "base/ember-escape.h"

#include <glib/gi18n.h>
#include <math.h>

static const EmberColumn change_columns[] = {
  { { "base", N_ ("Before") } },
  { { "new", N_ ("After") } },
  { { "change", N_ ("Change"), EMBER_UNIT_CHANGE } },
  { { "unit", N_ ("Unit"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
};

static EmberTable *
start_table (const EmberColumn *columns, guint count)
{
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, count);
  ember_table_add_columns (table, change_columns, G_N_ELEMENTS (change_columns));
  return table;
}

/* Fills the cells of change_columns; @texts holds their text. */
static void
set_change (EmberValue *cells, EmberText *texts, const double *values, double change, EmberUnit unit,
            gboolean for_people)
{
  for (guint side = 0; side < 2; side++)
    {
      texts[side] = ember_format (values[side], unit);
      cells[side] = for_people ? ember_text (texts[side].text) : ember_real (values[side]);
    }
  cells[2] = ember_real (change);
  cells[3] = ember_text (ember_unit_id (unit));
}

EmberTable *
ember_headline_table_new (const EmberComparison *comparison, gboolean for_people)
{
  static const EmberColumn name = { { "name", N_ ("Measure"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } };
  const EmberColumn test_columns[] = {
    { { "change_low", N_ ("At least"), EMBER_UNIT_CHANGE } },
    { { "change_high", N_ ("At most"), EMBER_UNIT_CHANGE } },
    { { "verdict", N_ ("Verdict"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
      EMBER_COLUMN_WORD | (ember_comparison_has_repeats (comparison) ? 0 : EMBER_COLUMN_EXTRA) },
  };
  EmberTable *table = start_table (&name, 1);

  ember_table_add_columns (table, test_columns, G_N_ELEMENTS (test_columns));
  for (guint i = 0; i < comparison->headline->len; i++)
    {
      const EmberHeadline *headline = &g_array_index (comparison->headline, EmberHeadline, i);
      EmberValue cells[] = { ember_text (for_people ? _ (headline->title) : headline->id),
                             [1 + G_N_ELEMENTS (change_columns)] = ember_real (headline->test.low),
                             ember_real (headline->test.high), ember_text (ember_trend_id (headline->test.verdict)) };
      EmberText texts[2];

      set_change (cells + 1, texts, headline->values, ember_tested_change (headline->values, &headline->test),
                  headline->unit, for_people);
      ember_table_add_row (table, cells);
    }
  ember_table_hide_empty_columns (table);
  return table;
}

EmberTable *
ember_metric_changes_table_new (const EmberComparison *comparison, gboolean for_people)
{
  static const EmberColumn columns[] = {
    { { "kernel", N_ ("Kernel"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
    { { "name", N_ ("Metric"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  };
  EmberTable *table = start_table (columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < comparison->metrics->len; i++)
    {
      const EmberMetricChange *metric = &g_array_index (comparison->metrics, EmberMetricChange, i);
      EmberValue cells[G_N_ELEMENTS (columns) + G_N_ELEMENTS (change_columns)] = { ember_text (metric->kernel),
                                                                                   ember_text (metric->name) };
      EmberText texts[2];

      set_change (cells + G_N_ELEMENTS (columns), texts, metric->values, ember_relative_change (metric->values),
                  metric->unit, for_people);
      ember_table_add_row (table, cells);
    }
  return table;
}

EmberTable *
ember_memory_changes_table_new (const EmberComparison *comparison, gboolean for_people)
{
  static const EmberColumn memory_columns[] = {
    { { "owner", N_ ("Alive at the peak"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
    { { "before_trace", N_ ("Before the trace"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
    { { "base_bytes", N_ ("Base"), EMBER_UNIT_BYTES, EMBER_SENSE_COST } },
    { { "new_bytes", N_ ("New"), EMBER_UNIT_BYTES, EMBER_SENSE_COST } },
    { { "delta_bytes", N_ ("Change"), EMBER_UNIT_BYTES, EMBER_SENSE_COST }, EMBER_COLUMN_SIGNED },
  };
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, memory_columns, G_N_ELEMENTS (memory_columns));
  for (guint i = 0; i < comparison->memory->len; i++)
    {
      const EmberMemoryChange *row = &g_array_index (comparison->memory, EmberMemoryChange, i);

      if (!for_people || row->bytes[0] != row->bytes[1])
        ember_table_add_row (table,
                             (EmberValue[]){ ember_text (for_people ? ember_memory_change_get_title (row) : row->owner),
                                             ember_flag (row->is_earlier), ember_real (row->bytes[0]),
                                             ember_real (row->bytes[1]), ember_real (row->bytes[1] - row->bytes[0]) });
    }
  return table;
}

EmberTable *
ember_remarks_table_new (const EmberComparison *comparison)
{
  static const EmberColumn columns[] = {
    { { "kind", N_ ("Kind"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "warning", N_ ("Warn") } },
    { { "message", N_ ("Note"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  };
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < comparison->remarks->len; i++)
    {
      const EmberRemark *remark = &g_array_index (comparison->remarks, EmberRemark, i);

      ember_table_add_row (table, (EmberValue[]){ ember_text (remark->id), ember_flag (remark->is_warning),
                                                  ember_text (remark->message) });
    }
  return table;
}

void
ember_comparison_write_head (const EmberComparison *comparison, const EmberWriteOptions *options, EmberOutput *output)
{
  g_autoptr (EmberTable) headline = ember_headline_table_new (comparison, TRUE);
  gboolean is_markdown = options->style == EMBER_STYLE_MARKDOWN;

  if (comparison->headline->len > 0)
    {
      ember_table_write (headline, options, output);
      g_string_append_c (output->text, '\n');
    }
  for (guint i = 0; i < comparison->remarks->len; i++)
    {
      const EmberRemark *remark = &g_array_index (comparison->remarks, EmberRemark, i);

      g_string_append_printf (output->text, "%s%s", is_markdown ? "- " : "", remark->is_warning ? "⚠ " : "");
      (is_markdown ? ember_append_markdown : ember_append_visible) (output->text, remark->message);
      g_string_append_c (output->text, '\n');
    }
}
