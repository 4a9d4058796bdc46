/* The unified-memory summary. */
#include "report/nvprof/ember-nvprof-private.h"

#include <math.h>

enum
{
  WIDE_NUMBER = 10,
  NUMBER = 8
};

static const struct
{
  const char *mark, *label;
} sorts[] = {
  { "HtoD", "Host To Device" },
  { "DtoH", "Device To Host" },
  { "DtoD", "Transfers to Device" },
  { "GPU page faults", "Gpu page fault groups" },
  { "throttle", "Page throttles" },
  { "thrash", "Memory thrashes" },
  { "remote map", "Remote mapping from device" },
};

typedef struct
{
  gint64 count;
  double bytes, least, most, time;
} Row;

typedef struct
{
  const EmberNvprof *job;
  GHashTable *devices; /* to a Row for each sort */
  gint64 cpu_faults;
} Paging;

static void
add (const EmberItem *item, gpointer data)
{
  Paging *self = data;
  const char *name = ember_profile_string (self->job->profile, item->name);
  gpointer device = (gpointer) ember_item_get_group (item);
  const EmberDetail *detail = &self->job->profile->details[item->slice ? item->slice->detail : 0];
  gint64 count = item->slice ? 1 : MAX (item->total->calls, 1);
  guint sort = 0;

  if (strstr (name, "CPU page faults"))
    self->cpu_faults = ember_add (self->cpu_faults, MAX (count, ember_optional (detail->count)));
  while (sort < G_N_ELEMENTS (sorts) && !strstr (name, sorts[sort].mark))
    sort++;
  if (sort == G_N_ELEMENTS (sorts))
    return;
  if (!g_hash_table_contains (self->devices, device))
    g_hash_table_insert (self->devices, device, g_new0 (Row, G_N_ELEMENTS (sorts)));

  Row *row = (Row *) g_hash_table_lookup (self->devices, device) + sort;
  double bytes = ember_to_double (ember_item_get_bytes (self->job->profile, item)), single = count == 1 ? bytes : NAN;
  row->least = row->count ? fmin (row->least, single) : single;
  row->most = row->count ? fmax (row->most, single) : single;
  row->count = ember_add (row->count, count);
  row->bytes += bytes;
  row->time += (double) ember_or_zero (item->duration);
}

static void
put_device (EmberNvprofGrid *grid, const EmberGroup *device, const Row *rows)
{
  g_autofree char *name = ember_nvprof_name_device (grid->job, device);

  for (const Row *row = rows; row < rows + G_N_ELEMENTS (sorts); row++)
    {
      if (row->count == 0)
        continue;
      ember_nvprof_put_text (grid, name);
      ember_nvprof_put_integer (grid, row->count);
      ember_nvprof_put_quantity (grid, floor (row->bytes / (double) row->count), EMBER_NVPROF_SIZE, NUMBER);
      ember_nvprof_put_quantity (grid, row->least, EMBER_NVPROF_SIZE, NUMBER);
      ember_nvprof_put_quantity (grid, row->most, EMBER_NVPROF_SIZE, NUMBER);
      ember_nvprof_put_quantity (grid, row->bytes, EMBER_NVPROF_SIZE, WIDE_NUMBER);
      ember_nvprof_put_quantity (grid, row->time > 0 ? row->time : NAN, EMBER_NVPROF_TIME, WIDE_NUMBER);
      ember_nvprof_put_text (grid, sorts[row - rows].label);
      ember_nvprof_end_row (grid);
    }
}

typedef struct
{
  const EmberGroup *device;
  const Row *rows;
} Device;

static void
put_rows (EmberNvprofGrid *grid, gpointer data)
{
  put_device (grid, ((Device *) data)->device, ((Device *) data)->rows);
}

void
ember_nvprof_write_paging (const EmberNvprof *self)
{
  EmberNvprofColumn columns[] = { { NULL, "Device" },
                                  { "Count", "Count", 8 },
                                  { "Avg Size", "Avg Size", 8 },
                                  { "Min Size", "Min Size", 8 },
                                  { "Max Size", "Max Size", 8 },
                                  { "Total Size", "Total Size", 10 },
                                  { "Total Time", "Total Time", 10 },
                                  { "Name", "" } };
  g_autoptr (GHashTable) devices = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Paging paging = { self, devices, 0 };

  ember_nvprof_foreach (self, EMBER_KINDS (EMBER_KIND_PAGING), add, &paging);
  if (g_hash_table_size (devices) > 0 || paging.cpu_faults > 0)
    g_string_append (self->output->text, "\n" EMBER_NVPROF_PREFIX "Unified Memory profiling result:\n");
  for (guint i = 0; i <= self->profile->n_groups; i++)
    {
      Device device = { i < self->profile->n_groups ? self->profile->groups[i] : NULL };
      if (!(device.rows = g_hash_table_lookup (devices, device.device)))
        continue;

      g_autofree char *name = ember_nvprof_name_device (self, device.device);
      if (!self->options->csv)
        ember_nvprof_say (self, "Device \"%s\"", name);
      ember_nvprof_grid_write ((EmberNvprofGrid){ self, columns, G_N_ELEMENTS (columns), .has_no_unit_row = TRUE },
                               put_rows, &device);
    }
  if (paging.cpu_faults > 0)
    ember_nvprof_say (self, "Total CPU Page faults: %s", ember_format_count (paging.cpu_faults).text);
}
