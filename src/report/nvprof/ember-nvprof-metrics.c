/* Metrics and event counters: for each kernel, or with --print-gpu-trace for each launch. */
#include "analysis/ember-metrics.h"
#include "base/ember-escape.h"
#include "query/ember-events.h"
#include "report/nvprof/ember-nvprof-private.h"

#include <math.h>

enum
{
  VALUE_WIDTH = 10,
  DEVICE_CHARS = 15,
  KERNEL_CHARS = 20,
  N_LAUNCH_COLUMNS = 5
};

typedef struct
{
  const EmberNvprof *job;
  GPtrArray *rows;      /* of EmberMetric */
  GHashTable *launches; /* kernel slice ids plus one, by correlation id */
  GHashTable *places;   /* columns, by title */
} Table;

static const char *
get_string (const EmberNvprof *job, guint32 id)
{
  return ember_profile_string (job->profile, id);
}

static gboolean
is_listed (const char *list, const char *name)
{
  g_auto (GStrv) names = g_strsplit_set (list ? list : "", ", ", -1);

  return g_strv_contains ((const char *const *) names, name) || g_strv_contains ((const char *const *) names, "all");
}

static guint32
find_launch (const Table *self, const EmberMetric *row)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->launches, GUINT_TO_POINTER (row->launch))) - 1;
}

static gboolean
is_chosen (const EmberProfile *profile, const EmberMetric *row, gpointer table)
{
  const Table *self = table;
  const EmberNvprofOptions *options = self->job->options;

  return ((!options->metrics && !options->events)
          || is_listed (row->is_event ? options->events : options->metrics, get_string (self->job, row->name)))
         && ember_nvprof_chooses_device (self->job, row->device)
         && ember_nvprof_chooses_kernel (self->job, row->kernel, find_launch (self, row));
}

static EmberNvprofQuantity
get_quantity (const EmberNvprof *job, const EmberMetric *row)
{
  EmberUnit unit = ember_metric_get_unit (job->profile, row);

  return unit == EMBER_UNIT_PERCENT            ? EMBER_NVPROF_PERCENT
         : unit == EMBER_UNIT_BYTES_PER_SECOND ? EMBER_NVPROF_RATE
                                               : EMBER_NVPROF_PLAIN;
}

/* Files do not say which metrics are ratios, but their names do. */
static gboolean
is_count (const EmberNvprof *job, const EmberMetric *row)
{
  const char *name = get_string (job, row->name);

  return row->min == floor (row->min) && row->max == floor (row->max) && !strstr (name, "_per_")
         && !strstr (name, "ipc") && !strstr (name, "occupancy") && !strstr (name, "overhead");
}

static void
put_value (EmberNvprofGrid *grid, const EmberMetric *row, double value)
{
  EmberNvprofQuantity quantity = get_quantity (grid->job, row);

  if (isfinite (value) && g_str_equal (get_string (grid->job, row->unit), "level"))
    {
      g_autofree char *level = g_strdup_printf ("%s (%d)",
                                                value < 1    ? "Idle"
                                                : value < 4  ? "Low"
                                                : value < 7  ? "Mid"
                                                : value < 10 ? "High"
                                                             : "Max",
                                                (int) CLAMP (value, 0, 10));

      ember_nvprof_put_text (grid, level);
    }
  else if (quantity == EMBER_NVPROF_PLAIN && is_count (grid->job, row))
    ember_nvprof_put_integer (grid, ember_round (floor (value)));
  else if (grid->has_no_unit_row)
    ember_nvprof_put_quantity (grid, value, quantity, VALUE_WIDTH);
  else
    ember_nvprof_put_amount (grid, value);
}

static char *
make_title (const EmberNvprof *job, const EmberMetric *row)
{
  return row->instance == EMBER_NONE ? g_strdup (get_string (job, row->name))
                                     : g_strdup_printf ("%s (%u)", get_string (job, row->name), row->instance);
}

static void
put_kernels (EmberNvprofGrid *grid, gpointer data)
{
  const Table *self = data;
  const EmberNvprof *job = self->job;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const EmberMetric *row = self->rows->pdata[i], *before = i ? self->rows->pdata[i - 1] : NULL;
      g_autofree char *device = ember_nvprof_name_device (job, row->device), *title = make_title (job, row);
      gboolean is_new_device = !before || before->device != row->device;

      if (!job->options->csv && is_new_device)
        ember_nvprof_say (job, "Device \"%s\"", device);
      if (!job->options->csv && (is_new_device || before->kernel != row->kernel))
        ember_nvprof_say (job, "    Kernel: %s", ember_nvprof_name (job, row->kernel));
      ember_nvprof_put_text (grid, device);
      ember_nvprof_put_text (grid, ember_nvprof_name (job, row->kernel));
      ember_nvprof_put_integer (grid, row->invocations);
      ember_nvprof_put_text (grid, title);
      ember_nvprof_put_text (grid, get_string (job, row->description));
      put_value (grid, row, row->min);
      put_value (grid, row, row->max);
      put_value (grid, row, row->average);
      ember_nvprof_put_integer (grid, row->invocations > 0 ? ember_round (row->average * (double) row->invocations)
                                                           : EMBER_ABSENT);
      ember_nvprof_end_row (grid);
    }
}

static int
compare_devices (gconstpointer one, gconstpointer other)
{
  const EmberGroup *a = (*(const EmberMetric *const *) one)->device, *b = (*(const EmberMetric *const *) other)->device;

  return EMBER_COMPARE (a ? a->order : -1, b ? b->order : -1);
}

static void
write_kernels (Table *self, gboolean of_events)
{
  const char *name = of_events ? "Event Name" : "Metric Name", *description = of_events ? NULL : "Metric Description",
             *total = of_events ? "Total" : NULL;
  EmberNvprofColumn columns[] = { { NULL, "Device" },
                                  { NULL, "Kernel" },
                                  { "Invocations", "Invocations", 11 },
                                  { name, name, 40 },
                                  { description, description, 40 },
                                  { "Min", "Min", VALUE_WIDTH },
                                  { "Max", "Max", VALUE_WIDTH },
                                  { "Avg", "Avg", VALUE_WIDTH },
                                  { total, total, VALUE_WIDTH } };

  for (guint i = 0; i < self->rows->len; i++)
    columns[4].width =
        MAX (columns[4].width,
             (int) strlen (get_string (self->job, ((const EmberMetric *) self->rows->pdata[i])->description)));
  g_ptr_array_sort (self->rows, compare_devices);
  ember_nvprof_say (self->job, EMBER_NVPROF_PREFIX "%s result:", of_events ? "Event" : "Metric");
  ember_nvprof_grid_write ((EmberNvprofGrid){ self->job, columns, G_N_ELEMENTS (columns), .has_no_unit_row = TRUE },
                           put_kernels, self);
}

static void
put_cut (EmberNvprofGrid *grid, const char *text, glong max_chars)
{
  g_autofree char *cut = g_utf8_substring (
      text, 0, grid->job->options->csv ? g_utf8_strlen (text, -1) : MIN (g_utf8_strlen (text, -1), max_chars));

  ember_nvprof_put_text (grid, cut);
}

static void
put_launch (EmberNvprofGrid *grid, const Table *self, const EmberMetric *first, const EmberMetric *const *cells)
{
  g_autofree char *device = ember_nvprof_name_device (self->job, first->device);
  const EmberItem kernel = find_launch (self, first) == EMBER_NONE
                               ? (EmberItem){ NULL }
                               : ember_event_get (self->job->profile, find_launch (self, first));

  put_cut (grid, device, DEVICE_CHARS);
  ember_nvprof_put_id (grid, kernel.slice ? ember_optional (self->job->profile->details[kernel.slice->detail].context)
                                          : EMBER_ABSENT);
  ember_nvprof_put_id (grid, kernel.slice ? kernel.track->stream : EMBER_ABSENT);
  put_cut (grid, ember_nvprof_name (self->job, first->kernel), KERNEL_CHARS);
  ember_nvprof_put_integer (grid, ember_optional (first->launch));
  for (guint i = N_LAUNCH_COLUMNS; i < grid->n_columns; i++)
    if (cells[i])
      put_value (grid, cells[i], cells[i]->average);
    else
      ember_nvprof_put_blanks (grid, 1);
  ember_nvprof_end_row (grid);
}

static int
compare_launches (gconstpointer one, gconstpointer other)
{
  const EmberMetric *a = *(const EmberMetric *const *) one, *b = *(const EmberMetric *const *) other;

  return a->launch != b->launch ? EMBER_COMPARE (a->launch, b->launch) : EMBER_COMPARE (a->kernel, b->kernel);
}

static void
put_launches (EmberNvprofGrid *grid, gpointer data)
{
  const Table *self = data;
  gpointer *rows = self->rows->pdata;

  for (guint first = 0, i = 0; first < self->rows->len; first = i)
    {
      g_autofree const EmberMetric **cells = g_new0 (const EmberMetric *, grid->n_columns);

      for (; i < self->rows->len && compare_launches (&rows[first], &rows[i]) == 0; i++)
        {
          g_autofree char *title = make_title (self->job, rows[i]);

          cells[GPOINTER_TO_UINT (g_hash_table_lookup (self->places, title))] = rows[i];
        }
      put_launch (grid, self, rows[first], cells);
    }
}

static void
write_launches (Table *self)
{
  const EmberNvprofColumn first[N_LAUNCH_COLUMNS] = { { "Device", "Device", DEVICE_CHARS },
                                                      { "Context", "Context", 8 },
                                                      { "Stream", "Stream", 8 },
                                                      { "Kernel", "Kernel", KERNEL_CHARS },
                                                      { NULL, "Correlation_ID" } };
  g_autoptr (GArray) columns =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (EmberNvprofColumn)), first, N_LAUNCH_COLUMNS);
  g_autoptr (GHashTable) places = self->places = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  EmberNvprofOptions options = *self->job->options;
  EmberNvprof job = *self->job;

  for (guint i = 0; i < self->rows->len; i++)
    {
      g_autofree char *title = make_title (self->job, self->rows->pdata[i]);
      const EmberNvprofColumn column = { title, title, MAX ((int) strlen (title), VALUE_WIDTH),
                                         get_quantity (self->job, self->rows->pdata[i]) };

      if (g_hash_table_contains (places, title))
        continue;
      g_hash_table_insert (places, g_steal_pointer (&title), GUINT_TO_POINTER (columns->len));
      g_array_append_val (columns, column);
    }
  /* This table always has a row of units. */
  options.unit = EMBER_NVPROF_PER_COLUMN;
  job.options = &options;
  g_ptr_array_sort (self->rows, compare_launches);
  ember_nvprof_grid_write ((EmberNvprofGrid){ &job, (EmberNvprofColumn *) columns->data, columns->len }, put_launches,
                           self);
}

static void
index_launch (const EmberItem *item, gpointer launches)
{
  if (item->slice && item->slice->correlation != EMBER_NONE)
    g_hash_table_insert (launches, GUINT_TO_POINTER (item->slice->correlation), GUINT_TO_POINTER (item->id + 1));
}

void
ember_nvprof_write_metrics (const EmberNvprof *self)
{
  gboolean per_launch = self->options->gpu_trace;
  EmberMetricsDetail detail = EMBER_METRICS_PER_DEVICE | (per_launch ? EMBER_METRICS_PER_LAUNCH : 0)
                              | (self->options->per_instance ? EMBER_METRICS_PER_INSTANCE : 0);
  g_autoptr (EmberMatcher) kernels = ember_matcher_new (
      self->profile, &(EmberFilter){ .kinds = EMBER_KINDS (EMBER_KIND_KERNEL), .range = EMBER_ALL_TIME });
  g_autoptr (GHashTable) launches = g_hash_table_new (NULL, NULL);
  gboolean wrote = FALSE;

  ember_matcher_foreach (kernels, index_launch, launches, NULL);

  g_autoptr (EmberMetrics) metrics =
      ember_metrics_choose (self->profile, detail, self->options->mangled, is_chosen, &(Table){ self, NULL, launches });
  for (int of_events = !per_launch; of_events >= 0; of_events--)
    {
      g_autoptr (GPtrArray) rows = g_ptr_array_new ();
      Table table = { self, rows, launches };

      for (EmberMetric *row = metrics->rows; row < metrics->rows + metrics->n_rows; row++)
        if (per_launch || !row->is_event == !of_events)
          g_ptr_array_add (rows, row);
      if (rows->len == 0)
        continue;
      g_string_append (self->output->text, wrote ? "\n" : "");
      wrote = TRUE;
      if (per_launch)
        write_launches (&table);
      else
        write_kernels (&table, of_events);
    }
  if (!wrote)
    g_string_append (self->output->text, "No events/metrics were profiled.\n");
}
