#include "report/ember-kernel-tables.h"

#include <glib/gi18n.h>

enum
{
  TOPIC,
  NAME,
  LAUNCH,
  INSTANCE,
  MEAN,
  MINIMUM,
  MAXIMUM,
  UNIT,
  MEANING
};

typedef struct
{
  const EmberMetric *metric;
  EmberTopic topic;
  const char *meaning;
  gboolean is_known; /* to the glossary, which puts it first in its topic */
} Row;

typedef struct
{
  EmberMetrics *metrics;
  GArray *rows;
} Sheet;

static const char *
get_string (const Sheet *sheet, guint32 id)
{
  return ember_profile_string (sheet->metrics->profile, id);
}

static EmberValue
get_cell (gconstpointer data, guint place, guint key)
{
  const Sheet *sheet = data;
  const Row *row = &g_array_index (sheet->rows, Row, place);
  const EmberMetric *metric = row->metric;

  switch (key)
    {
    case TOPIC:
      return ember_text (ember_topic_get_title (row->topic));
    case NAME:
      return ember_text (get_string (sheet, metric->name));
    case LAUNCH:
      return ember_integer (ember_optional (metric->launch));
    case INSTANCE:
      return ember_integer (ember_optional (metric->instance));
    case MEAN:
      return ember_real (metric->average);
    case MINIMUM:
    case MAXIMUM:
      return ember_real (metric->min == metric->max ? NAN : key == MINIMUM ? metric->min : metric->max);
    case UNIT:
      return ember_text (get_string (sheet, metric->unit));
    default:
      return ember_text (row->meaning);
    }
}

static void
free_sheet (gpointer data)
{
  Sheet *sheet = data;

  ember_metrics_free (sheet->metrics);
  g_array_unref (sheet->rows);
  g_free (sheet);
}

static int
compare_rows (gconstpointer one, gconstpointer other, gpointer sheet)
{
  const Row *a = one, *b = other;

  if (a->topic != b->topic || a->is_known != b->is_known)
    return a->topic != b->topic ? EMBER_COMPARE (a->topic, b->topic) : b->is_known - a->is_known;
  return g_ascii_strcasecmp (get_string (sheet, a->metric->name), get_string (sheet, b->metric->name));
}

static gboolean
holds (const char *text, const char *folded_part)
{
  g_autofree char *folded = g_utf8_casefold (text, -1);

  return strstr (folded, folded_part) != NULL;
}

EmberTable *
ember_kernel_metrics_table_new (EmberMetrics *metrics, const char *text)
{
  static const EmberColumn columns[] = {
    [TOPIC] = { { "topic", N_ ("Topic"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WORD },
    [NAME] = { { "name", N_ ("Metric"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    [LAUNCH] = { { "launch", N_ ("Launch"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
    [INSTANCE] = { { "instance", N_ ("Instance"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
    [MEAN] = { { "avg", N_ ("Value"), EMBER_UNIT_NONE, EMBER_SENSE_COST } },
    [MINIMUM] = { { "min", N_ ("Min"), EMBER_UNIT_NONE, EMBER_SENSE_COST }, EMBER_COLUMN_EXTRA },
    [MAXIMUM] = { { "max", N_ ("Max"), EMBER_UNIT_NONE, EMBER_SENSE_COST }, EMBER_COLUMN_EXTRA },
    [UNIT] = { { "unit", N_ ("Unit"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
    [MEANING] = { { "description", N_ ("Meaning"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  };
  Sheet *sheet = g_memdup2 (&(Sheet){ metrics, g_array_new (FALSE, FALSE, sizeof (Row)) }, sizeof (Sheet));
  g_autofree char *wanted = g_utf8_casefold (text, -1);

  for (const EmberMetric *metric = metrics->rows; metric < metrics->rows + metrics->n_rows; metric++)
    {
      const char *name = get_string (sheet, metric->name),
                 *meaning = ember_glossary_describe (name, get_string (sheet, metric->unit));
      const Row row = {
        metric, ember_glossary_find_topic (name, get_string (sheet, metric->unit), get_string (sheet, metric->section)),
        meaning ? meaning : get_string (sheet, metric->description), meaning != NULL
      };

      if (holds (name, wanted) || holds (row.meaning, wanted) || holds (_ (ember_topic_get_title (row.topic)), wanted))
        g_array_append_val (sheet->rows, row);
    }
  g_array_sort_with_data (sheet->rows, compare_rows, sheet);

  EmberTable *table = ember_table_new (sheet->rows->len, get_cell, sheet, free_sheet);
  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  ember_table_hide_empty_columns (table);
  return table;
}

void
ember_kernel_metrics_table_format (const EmberTable *table, guint row, const EmberColumn *column, GString *text)
{
  const Sheet *sheet = ember_table_get_data (table);
  double number = ember_value_to_double (get_cell (sheet, row, column->key));

  if (column->key >= MEAN && column->key <= MAXIMUM && !isnan (number))
    ember_metric_format (sheet->metrics->profile, g_array_index (sheet->rows, Row, row).metric, number, text);
}
