#include "report/ember-metrics-table.h"

#include "query/ember-fields.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  KERNEL,
  NAME,
  DEVICE,
  LAUNCH,
  INSTANCE,
  INVOCATIONS,
  MINIMUM,
  MAXIMUM,
  AVERAGE,
  UNIT,
  THROUGHPUT,
  TYPE,
  DESCRIPTION,
  SECTION,
  FILE_NAME
};

static const EmberColumn columns[] = {
  [KERNEL] = { { "kernel", N_ ("Kernel"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  [NAME] = { { "name", N_ ("Name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  [DEVICE] = { { "device", N_ ("Device"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  [LAUNCH] = { { "launch", N_ ("Launch"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  [INSTANCE] = { { "instance", N_ ("Instance"), EMBER_UNIT_NONE, EMBER_SENSE_ID } },
  [INVOCATIONS] = { { "invocations", N_ ("Calls"), EMBER_UNIT_COUNT, EMBER_SENSE_COST } },
  [MINIMUM] = { { "min", N_ ("Min"), EMBER_UNIT_NONE, EMBER_SENSE_COST } },
  [MAXIMUM] = { { "max", N_ ("Max"), EMBER_UNIT_NONE, EMBER_SENSE_COST } },
  [AVERAGE] = { { "avg", N_ ("Mean"), EMBER_UNIT_NONE, EMBER_SENSE_COST } },
  [UNIT] = { { "unit", N_ ("Unit"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  /* The mean again, scaled for people to read. */
  [THROUGHPUT] = { { "throughput", N_ ("Throughput"), EMBER_UNIT_BYTES_PER_SECOND, EMBER_SENSE_COST } },
  [TYPE] = { { "type", N_ ("Kind"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
  [DESCRIPTION] = { { "description", N_ ("Description"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
  [SECTION] = { { "section", N_ ("Section"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
};

static EmberValue
get_string (const EmberMetrics *metrics, guint32 id)
{
  return ember_text (id ? ember_profile_string (metrics->profile, id) : NULL);
}

/* Counts stay whole numbers. */
static EmberValue
get_figure (double figure)
{
  gint64 whole = ember_round (figure);

  return whole != EMBER_ABSENT && (double) whole == figure ? ember_integer (whole) : ember_real (figure);
}

static EmberValue
get_cell (gconstpointer data, guint row, guint key)
{
  const EmberMetrics *metrics = data;
  const EmberMetric *metric = &metrics->rows[row];

  switch (key)
    {
    case KERNEL:
      return ember_text (ember_metrics_kernel_name (metrics, metric));
    case NAME:
      return get_string (metrics, metric->name);
    case DEVICE:
      return ember_integer (metric->device ? metric->device->device : EMBER_ABSENT);
    case LAUNCH:
      return ember_integer (ember_optional (metric->launch));
    case INSTANCE:
      return ember_integer (ember_optional (metric->instance));
    case INVOCATIONS:
      return ember_integer (metric->invocations);
    case MINIMUM:
      return get_figure (metric->min);
    case MAXIMUM:
      return get_figure (metric->max);
    case AVERAGE:
      return get_figure (metric->average);
    case UNIT:
      return get_string (metrics, metric->unit);
    case THROUGHPUT:
      return ember_real (
          ember_metric_get_unit (metrics->profile, metric) == EMBER_UNIT_BYTES_PER_SECOND ? metric->average : NAN);
    case FILE_NAME:
      return ember_text (metric->run ? metric->run->file : NULL);
    case TYPE:
      return ember_text (metric->is_event ? "event" : "metric");
    case SECTION:
      return get_string (metrics, metric->section);
    default:
      return get_string (metrics, metric->description);
    }
}

EmberTable *
ember_metrics_table_new (EmberMetrics *metrics)
{
  EmberTable *table = ember_table_new (metrics->n_rows, get_cell, metrics, (GDestroyNotify) ember_metrics_free);

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  if (ember_profile_has_several_files (metrics->profile))
    ember_table_add_column (table, (EmberColumn){ ember_field_file.info, 0, FILE_NAME });
  ember_table_hide_empty_columns (table);
  return table;
}
