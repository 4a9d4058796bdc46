#include "report/ember-trend-table.h"

#include "base/ember-escape.h"
#include "render/ember-trend-chart.h"
#include "report/ember-value-text.h"

#include <glib/gi18n.h>

enum
{
  MAX_SPARKS = 40
};

#define TEXT EMBER_UNIT_NONE, EMBER_SENSE_TEXT

/* Beyond MAX_SPARKS runs, a character is the mean of several. */
static char *
draw_sparkline (const EmberHistoryRow *row, guint n_runs)
{
  static const char *const blocks[] = { "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
  const EmberScale scale = ember_trend_find_scale (row, n_runs, FALSE);
  guint count = MIN (n_runs, MAX_SPARKS);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    {
      double sum = 0, n_values = 0;

      for (guint run = i * n_runs / count; run < (i + 1) * n_runs / count; run++)
        if (isfinite (row->values[run]))
          {
            sum += row->values[run];
            n_values++;
          }
      g_string_append (text, n_values > 0 ? blocks[lround (ember_scale_place (scale, sum / n_values) * 7)] : "·");
    }
  return g_string_free (text, FALSE);
}

static char *
list_values (const EmberHistoryRow *row, guint n_runs, gboolean lists_outcomes)
{
  GString *text = g_string_new ("[");

  for (guint i = 0; i < n_runs; i++)
    {
      g_string_append (text, i ? ", " : "");
      ember_value_append_json (
          lists_outcomes ? ember_text (ember_outcome_id (row->outcomes[i])) : ember_real (row->values[i]), text);
    }
  return g_string_free (g_string_append_c (text, ']'), FALSE);
}

static gint64
count_failures (const EmberHistoryRow *row, guint n_runs)
{
  gint64 count = 0;

  for (guint i = 0; row->gate && i < n_runs; i++)
    count += row->outcomes[i] == EMBER_OUTCOME_FAIL;
  return row->gate ? count : EMBER_ABSENT;
}

static EmberValue
show_figure (const EmberHistoryRow *row, double value, EmberText *storage)
{
  if (!storage || isnan (value))
    return ember_real (value);
  *storage = ember_format (value, row->unit);
  return ember_text (storage->text);
}

static void
add_row (EmberTable *table, const EmberHistory *history, const EmberHistoryRow *row, gboolean for_people)
{
  static const char *const statuses[] = { "changed", "added", "removed" };
  guint n_runs = history->runs->len;
  gboolean has_changed = row->change_at != EMBER_NONE;
  g_autofree char *values = for_people ? draw_sparkline (row, n_runs) : list_values (row, n_runs, FALSE),
                  *outcomes = row->gate ? list_values (row, n_runs, TRUE) : NULL,
                  *budget = row->gate ? ember_history_row_describe_budget (row) : NULL;
  EmberText texts[3];
  const EmberValue cells[] = {
    ember_text (row->kind),
    ember_text (for_people ? ember_history_row_get_title (row) : row->name),
    ember_text (values),
    show_figure (row, row->values[n_runs - 1], for_people ? &texts[0] : NULL),
    ember_integer (has_changed ? (gint64) row->change_at + 1 : EMBER_ABSENT),
    ember_real (row->change),
    show_figure (row, row->before, for_people ? &texts[1] : NULL),
    show_figure (row, row->after, for_people ? &texts[2] : NULL),
    for_people ? ember_text (budget) : ember_real (row->limit),
    ember_text (row->gate ? ember_outcome_id (row->outcomes[n_runs - 1]) : NULL),
    ember_integer (count_failures (row, n_runs)),
    ember_text (has_changed ? statuses[row->status] : NULL),
    ember_text (has_changed ? ember_history_get_run (history, row->change_at)->name : NULL),
    ember_text (ember_unit_id (row->unit)),
    ember_text (row->gate),
    ember_text (outcomes),
  };

  ember_table_add_row (table, cells);
}

EmberTable *
ember_trend_table_new (const EmberHistory *history, gboolean for_people)
{
  static const EmberColumn columns[] = {
    { { "kind", N_ ("Kind"), TEXT } },
    { { "name", N_ ("Name"), TEXT }, EMBER_COLUMN_WIDE },
    { { "values", N_ ("Trend"), TEXT }, EMBER_COLUMN_JSON },
    { { "latest", N_ ("Latest") } },
    { { "change_at", N_ ("From run"), EMBER_UNIT_COUNT, EMBER_SENSE_ID } },
    { { "change", N_ ("Change"), EMBER_UNIT_CHANGE } },
    { { "before", N_ ("Before") } },
    { { "after", N_ ("After") } },
    { { "budget", N_ ("Budget") } },
    { { "verdict", N_ ("Verdict"), TEXT }, EMBER_COLUMN_WORD },
    { { "failed_runs", N_ ("Failed runs"), EMBER_UNIT_COUNT } },
    { { "status", N_ ("Status"), TEXT }, EMBER_COLUMN_EXTRA },
    { { "file", N_ ("File"), TEXT }, EMBER_COLUMN_EXTRA },
    { { "unit", N_ ("Unit"), TEXT }, EMBER_COLUMN_EXTRA },
    { { "gate", N_ ("Gate"), TEXT }, EMBER_COLUMN_EXTRA },
    { { "verdicts", N_ ("Verdicts"), TEXT }, EMBER_COLUMN_EXTRA | EMBER_COLUMN_JSON },
  };
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < history->rows->len; i++)
    add_row (table, history, history->rows->pdata[i], for_people);
  ember_table_hide_empty_columns (table);
  return table;
}

EmberTable *
ember_trend_runs_table_new (const EmberHistory *history)
{
  static const EmberColumn columns[] = {
    { { "run", N_ ("Run"), EMBER_UNIT_COUNT, EMBER_SENSE_ID } },
    { { "file", N_ ("File"), TEXT } },
    { { "verdict", N_ ("Verdict"), TEXT }, EMBER_COLUMN_WORD },
    { { "lost_data", N_ ("Data lost") } },
  };
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < history->runs->len; i++)
    {
      const EmberHistoryRun *run = ember_history_get_run (history, i);

      ember_table_add_row (table, (EmberValue[]){ ember_integer (i + 1), ember_text (run->name),
                                                  ember_text (run->has_gates ? ember_outcome_id (run->worst) : NULL),
                                                  ember_flag (run->lost_data) });
    }
  return table;
}

void
ember_trend_write_head (const EmberHistory *history, const EmberWriteOptions *options, EmberOutput *output)
{
  gboolean is_markdown = options->style == EMBER_STYLE_MARKDOWN;
  void (*append) (GString *, const char *) = is_markdown ? ember_append_markdown : ember_append_visible;
  g_autofree char *sentence = ember_history_describe (history);

  append (output->text, sentence);
  g_string_append (output->text, "\n\n");
  for (guint i = 0; i < history->remarks->len; i++)
    {
      append (g_string_append (output->text, is_markdown ? "- ⚠ " : "⚠ "), history->remarks->pdata[i]);
      g_string_append (output->text, i + 1 < history->remarks->len ? "\n" : "\n\n");
    }
}
