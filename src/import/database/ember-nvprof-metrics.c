/* What an nvprof database measured inside each launch: metrics, event counters and samples of the program counter. */
#include "import/database/ember-cupti-ids.h"
#include "import/database/ember-cupti.h"

#include <math.h>

enum
{
  ID,
  VALUE,
  CORRELATION,
  FLAGS,
  INSTANCE
};
enum
{
  OVERFLOWED_OR_INVALID = 3,
  MANTISSA_BITS = 52
};

typedef struct
{
  EmberCupti *cupti;
  GHashTable *launches; /* by correlation id: a metric with its kernel and device filled in */
  GHashTable *places;   /* by source locator: a sample with its file and line filled in */
  gboolean is_event;
} Reading;

static void
read_launch (EmberCells row, gpointer data)
{
  Reading *reading = data;
  EmberMetric *launch = g_new0 (EmberMetric, 1);

  launch->kernel = ember_database_string (reading->cupti->database, ember_cell (row[1]));
  launch->device = ember_builder_get_device (reading->cupti->builder, ember_or_zero (ember_cell (row[2])));
  g_hash_table_insert (reading->launches, GUINT_TO_POINTER (ember_cell_u32 (row[0])), launch);
}

static double
decode (EmberCell cell, const char *kind)
{
  union
  {
    guint64 bits;
    double real;
  } value = { ember_cell_unpack (cell, 0, 8) };

  /* The kind of an unknown metric shows in its bits: as a double, a count would be absurdly small. */
  if (!kind)
    return value.bits >> MANTISSA_BITS ? value.real : (double) value.bits;
  if (g_str_equal (kind, "level"))
    return (guint32) value.bits;
  return g_str_equal (kind, "double") || g_str_equal (kind, "percent") ? value.real : (double) value.bits;
}

static const char *
unit_of (const char *kind)
{
  if (g_strcmp0 (kind, "percent") == 0)
    return "%";
  if (g_strcmp0 (kind, "throughput") == 0)
    return "B/s";
  return g_strcmp0 (kind, "level") == 0 ? "level" : "";
}

static void
read_value (EmberCells row, gpointer data)
{
  Reading *reading = data;
  EmberBuilder *builder = reading->cupti->builder;
  guint32 id = ember_cell_u32 (row[ID]), correlation = ember_cell_u32 (row[CORRELATION]);
  const EmberCuptiId *known = reading->is_event ? ember_cupti_find_event (id) : ember_cupti_find_metric (id);
  const EmberMetric *launch = g_hash_table_lookup (reading->launches, GUINT_TO_POINTER (correlation));
  const char *kind = known ? known->value_kind : NULL;
  double value = row[VALUE].bytes ? decode (row[VALUE], kind) : ember_to_double (ember_cell (row[VALUE]));
  EmberMetric metric = launch ? *launch : (EmberMetric){ .kernel = ember_builder_intern (builder, "[unnamed]", -1) };

  if ((ember_cell (row[FLAGS]) & OVERFLOWED_OR_INVALID) || !isfinite (value))
    {
      ember_builder_note (builder, EMBER_NOTE_INVALID_METRIC, EMBER_NO_POSITION);
      return;
    }
  metric.name =
      known ? ember_builder_intern (builder, known->name, -1) : ember_builder_intern_printf (builder, "%u", id);
  metric.unit = ember_builder_intern (builder, unit_of (kind), -1);
  metric.is_event = reading->is_event;
  metric.launch = correlation;
  metric.instance = ember_cell_u32 (row[INSTANCE]);
  metric.invocations = 1;
  metric.min = metric.max = metric.average = value;
  ember_builder_add_metric (builder, &metric);
}

static void
read_place (EmberCells row, gpointer data)
{
  Reading *reading = data;
  EmberPcSample *place = g_new0 (EmberPcSample, 1);

  place->file = ember_database_string (reading->cupti->database, ember_cell (row[1]));
  place->line = ember_cell (row[2]) > 0 ? ember_cell_u32 (row[2]) : 0;
  g_hash_table_insert (reading->places, GUINT_TO_POINTER (ember_cell_u32 (row[0])), place);
}

static void
read_sample (EmberCells row, gpointer data)
{
  Reading *reading = data;
  EmberBuilder *builder = reading->cupti->builder;
  const EmberMetric *launch = g_hash_table_lookup (reading->launches, GUINT_TO_POINTER (ember_cell_u32 (row[0])));
  const EmberPcSample *place = g_hash_table_lookup (reading->places, GUINT_TO_POINTER (ember_cell_u32 (row[1])));
  EmberPcSample sample = place ? *place : (EmberPcSample){ NULL };

  sample.device = launch ? launch->device : NULL;
  sample.kernel = launch ? launch->kernel : ember_builder_intern (builder, "[unnamed]", -1);
  sample.launch = ember_cell_u32 (row[0]);
  sample.offset = ember_cell_u32 (row[2]);
  sample.stall = ember_cell_u32 (row[3]);
  sample.count = ember_cell (row[4]);
  if (sample.count > 0)
    ember_builder_add_pc_sample (builder, &sample);
}

/* Returns: whether @table has rows; the launches that they refer to are then known */
static gboolean
prepare (Reading *reading, const char *table)
{
  static const char *const kernels[] = { EMBER_ACTIVITY ("KERNEL"), EMBER_ACTIVITY ("CONCURRENT_KERNEL") };
  gboolean has_rows = ember_database_has_rows (reading->cupti->database, table);
  gboolean needs_launches = has_rows && g_hash_table_size (reading->launches) == 0;

  for (guint i = 0; needs_launches && i < G_N_ELEMENTS (kernels); i++)
    ember_database_scan (reading->cupti->database, kernels[i], "correlationId name deviceId", read_launch, reading);
  return has_rows;
}

void
ember_read_nvprof_metrics (EmberCupti *self)
{
  static const char *const tables[] = { EMBER_ACTIVITY ("METRIC"), EMBER_ACTIVITY ("METRIC_INSTANCE"),
                                        EMBER_ACTIVITY ("EVENT"), EMBER_ACTIVITY ("EVENT_INSTANCE") };
  g_autoptr (GHashTable) launches = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) places = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Reading reading = { self, launches, places, FALSE };

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      reading.is_event = strstr (tables[i], "EVENT") != NULL;
      if (prepare (&reading, tables[i]))
        ember_database_scan (self->database, tables[i], "id value correlationId flags instance", read_value, &reading);
    }
  if (!prepare (&reading, EMBER_ACTIVITY ("PC_SAMPLING")))
    return;
  ember_database_scan (self->database, EMBER_ACTIVITY ("SOURCE_LOCATOR"), "id fileName lineNumber", read_place,
                       &reading);
  ember_database_scan (self->database, EMBER_ACTIVITY ("PC_SAMPLING"),
                       "correlationId sourceLocatorId pcOffset stallReason samples", read_sample, &reading);
}
