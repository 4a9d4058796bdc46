#include "model/ember-frame-counters.h"

#include "model/ember-builder-private.h"
#include "model/ember-index.h"

#include <glib/gi18n.h>

static const EmberCounterInfo infos[EMBER_N_COUNTERS] = {
  [EMBER_COUNTER_CPU_BUSY] = { "cpu_busy_ms", N_ ("CPU busy"), "ms" },
  [EMBER_COUNTER_GPU_BUSY] = { "gpu_busy_ms", N_ ("GPU busy"), "ms" },
  [EMBER_COUNTER_CPU_WAIT] = { "cpu_wait_ms", N_ ("CPU wait"), "ms" },
  [EMBER_COUNTER_GPU_WAIT] = { "gpu_wait_ms", N_ ("GPU wait"), "ms" },
  [EMBER_COUNTER_UNTIL_DISPLAYED] = { "until_displayed_ms", N_ ("Present to display"), "ms" },
  [EMBER_COUNTER_DISPLAY_LATENCY] = { "display_latency_ms", N_ ("Display latency"), "ms" },
  [EMBER_COUNTER_PC_LATENCY] = { "pc_latency_ms", N_ ("PC latency"), "ms" },
  [EMBER_COUNTER_DISPLAYED] = { "displayed_ms", N_ ("Time on screen"), "ms" },
  [EMBER_COUNTER_SYNC_INTERVAL] = { "sync_interval", N_ ("Sync interval"), "" },
  [EMBER_COUNTER_CPU_LOAD] = { "cpu_load", N_ ("CPU load"), "%" },
  [EMBER_COUNTER_GPU_LOAD] = { "gpu_load", N_ ("GPU load"), "%" },
  [EMBER_COUNTER_THREAD_LOAD] = { "thread_load", N_ ("Busiest thread"), "%" },
  [EMBER_COUNTER_CPU_CLOCK] = { "cpu_clock_mhz", N_ ("CPU clock"), "MHz" },
  [EMBER_COUNTER_GPU_CLOCK] = { "gpu_clock_mhz", N_ ("GPU clock"), "MHz" },
  [EMBER_COUNTER_MEMORY_CLOCK] = { "gpu_memory_clock_mhz", N_ ("GPU memory clock"), "MHz" },
  [EMBER_COUNTER_CPU_TEMPERATURE] = { "cpu_temp_c", N_ ("CPU temperature"), "°C" },
  [EMBER_COUNTER_GPU_TEMPERATURE] = { "gpu_temp_c", N_ ("GPU temperature"), "°C" },
  [EMBER_COUNTER_CPU_POWER] = { "cpu_power_w", N_ ("CPU power"), "W" },
  [EMBER_COUNTER_GPU_POWER] = { "gpu_power_w", N_ ("GPU power"), "W" },
};

const EmberCounterInfo *
ember_counter_info (EmberFrameCounter counter)
{
  return &infos[counter];
}

EmberFrameCounter
ember_counter_from_id (const char *id)
{
  EmberFrameCounter counter = 0;

  while (counter < EMBER_N_COUNTERS && g_ascii_strcasecmp (infos[counter].id, id) != 0)
    counter++;
  return counter;
}

GArray **
ember_counters_new (void)
{
  return g_new0 (GArray *, EMBER_N_COUNTERS);
}

void
ember_counters_free (GArray **counters)
{
  for (guint i = 0; counters && i < EMBER_N_COUNTERS; i++)
    g_clear_pointer (&counters[i], g_array_unref);
  g_free (counters);
}

gboolean
ember_counters_add (GArray **counters, EmberFrameCounter counter, gint64 time, double value)
{
  GArray *points = counters[counter];
  double last = points ? g_array_index (points, EmberPoint, points->len - 1).value : NAN;

  if (value == last || (isnan (value) && isnan (last)))
    return FALSE;
  if (!points)
    points = counters[counter] = g_array_new (FALSE, FALSE, sizeof (EmberPoint));
  g_array_append_vals (points, &(EmberPoint){ time, value }, 1);
  return TRUE;
}

double
ember_counters_get (GArray *const *counters, EmberFrameCounter counter, gint64 time)
{
  guint after = counters && counters[counter] ? ember_points_first_after (counters[counter], time) : 0;

  return after > 0 ? g_array_index (counters[counter], EmberPoint, after - 1).value : NAN;
}

static gboolean
has_readings (const GArray *points)
{
  for (guint i = 0; points && i < points->len; i++)
    if (g_array_index (points, EmberPoint, i).value > 0)
      return TRUE;
  return FALSE;
}

void
ember_builder_take_counters (EmberBuilder *self, GArray **counters)
{
  for (guint i = 0; i < EMBER_N_COUNTERS; i++)
    if (!has_readings (counters[i]))
      g_clear_pointer (&counters[i], g_array_unref);
  g_array_index (self->series, EmberSeries, self->series->len - 1).counters = counters;
}
