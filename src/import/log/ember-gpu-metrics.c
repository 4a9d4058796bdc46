/* Rows of metric and event tables. */

#include "base/ember-units.h"
#include "import/log/ember-gpu-log.h"

#include <math.h>

/* Reads "22.9%", "1.5GB/s" or "Low (2)". Returns: NAN for anything else, such as "<OVERFLOW>" */
static double
read_value (EmberGpuLog *self, const char *cell, const char *column_unit, EmberMetric *metric)
{
  const char *level = g_ascii_isalpha (*cell) ? strchr (cell, '(') : NULL;
  const char *number = level ? level + 1 : ember_sheet_number (self->sheet, cell);
  char *end;
  double value = g_ascii_strtod (number, &end);
  const char *unit = level ? "level" : *end ? ember_skip_blanks (end) : column_unit;

  if (end == number || !isfinite (value))
    return NAN;
  if (g_str_has_suffix (unit, "/s"))
    {
      g_autofree char *size = g_strndup (unit, strlen (unit) - 2);
      double bytes = ember_size_unit_bytes (size, 1024);

      value *= bytes > 0 ? bytes : 1;
      unit = bytes > 0 ? "B/s" : unit;
    }
  metric->unit = ember_builder_intern (self->builder, unit, -1);
  return value;
}

static void
add_metric (EmberGpuLog *self, const EmberMetric *metric)
{
  if (isfinite (metric->average))
    ember_builder_add_metric (self->builder, metric);
  else
    ember_builder_note (self->builder, EMBER_NOTE_INVALID_METRIC, EMBER_LINE (self->log->line->number));
}

static EmberMetric
begin_metric (EmberGpuLog *self)
{
  EmberSheet *sheet = self->sheet;
  const char *kernel = ember_sheet_text (sheet, EMBER_CELL_KERNEL);
  EmberGroup *device = ember_gpu_log_get_device (self, ember_sheet_text (sheet, EMBER_CELL_DEVICE),
                                                 ember_sheet_count (sheet, EMBER_CELL_CONTEXT));

  return (EmberMetric){ .device = device ? device : self->device,
                        .kernel = self->kernel && !*kernel
                                      ? self->kernel
                                      : ember_builder_intern (self->builder, *kernel ? kernel : "[unnamed]", -1),
                        .launch = EMBER_NONE,
                        .instance = EMBER_NONE,
                        .invocations = 1,
                        .min = NAN,
                        .max = NAN };
}

static guint32
intern_name (EmberGpuLog *self, const char *title)
{
  return ember_builder_intern (self->builder, title, (gssize) strcspn (title, " ("));
}

/* The averages of all instances, between spaces or commas. */
static void
add_instances (EmberGpuLog *self, EmberMetric *metric, const char *list)
{
  metric->instance = 0;
  for (const char *at = list; *(at += strspn (at, "[], \t")); metric->instance++)
    {
      gsize length = g_ascii_isalpha (*at) ? strcspn (at, ")") : strcspn (at, "], \t");
      g_autofree char *cell = g_strndup (at, length);

      metric->average = read_value (self, cell, "", metric);
      add_metric (self, metric);
      at += length + (at[length] == ')');
    }
}

void
ember_gpu_log_add_metrics (EmberGpuLog *self)
{
  EmberSheet *sheet = self->sheet;
  EmberMetric metric = begin_metric (self);
  const char *name = ember_sheet_text (sheet, EMBER_CELL_NAME), *average = ember_sheet_text (sheet, EMBER_CELL_AVERAGE),
             *min = ember_sheet_text (sheet, EMBER_CELL_MIN);

  metric.name = intern_name (self, name);
  metric.description = ember_builder_intern (self->builder, ember_sheet_text (sheet, EMBER_CELL_DESCRIPTION), -1);
  metric.is_event = self->in_events || (self->is_guessed && !metric.description);
  metric.invocations = ember_sheet_count (sheet, EMBER_CELL_CALLS);
  sheet->is_bad |= metric.invocations < 1 || !*average;
  if (sheet->is_bad)
    return;
  if (!*min && (!sheet->csv || strstr (name, "instance")))
    {
      add_instances (self, &metric, average);
      return;
    }
  metric.min = read_value (self, min, "", &metric);
  metric.max = read_value (self, ember_sheet_text (sheet, EMBER_CELL_MAX), "", &metric);
  metric.average = read_value (self, average, "", &metric);
  add_metric (self, &metric);
}

/* A row is one launch, with a column for each metric, or for each instance of one: "ipc (3)". */
void
ember_gpu_log_add_metric_trace (EmberGpuLog *self)
{
  EmberSheet *sheet = self->sheet;
  EmberMetric metric = begin_metric (self);
  gint64 correlation = ember_sheet_count (sheet, EMBER_CELL_CORRELATION), instance;

  metric.launch = correlation == EMBER_ABSENT ? ++self->n_launches : (guint32) correlation;
  for (const EmberSheetColumn *column = sheet->columns; column < sheet->columns + sheet->n_columns && !sheet->is_bad;
       column++)
    {
      const char *open = strchr (column->title, '(');
      if (column->role != EMBER_CELL_OTHER || !*column->title || ember_csv_is_blank (column->cell))
        continue;

      metric.name = intern_name (self, column->title);
      metric.is_event = !column->metric;
      metric.instance = open && ember_parse_scaled (open + 1, 0, &instance) ? (guint32) instance : EMBER_NONE;
      metric.min = metric.max = metric.average = read_value (self, column->cell, column->unit, &metric);
      add_metric (self, &metric);
    }
}
