#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

/* With no times, the kernel stands in for the run. */
#define LEAST_UNTIMED_GAIN 0.01

static const struct
{
  const char *name;
  EmberGauge gauge;
  double full;
} sources[] = {
  { "achieved_occupancy", EMBER_GAUGE_OCCUPANCY, 1 },
  { "branch_efficiency", EMBER_GAUGE_BRANCHES, 100 },
  { "warp_execution_efficiency", EMBER_GAUGE_BRANCHES, 100 },
  { "gld_efficiency", EMBER_GAUGE_LOADS, 100 },
  { "gst_efficiency", EMBER_GAUGE_STORES, 100 },
  { "issue_slot_utilization", EMBER_GAUGE_COMPUTE, 100 },
  { "alu_fu_utilization", EMBER_GAUGE_COMPUTE, 10 },
  { "cf_fu_utilization", EMBER_GAUGE_COMPUTE, 10 },
  { "half_precision_fu_utilization", EMBER_GAUGE_COMPUTE, 10 },
  { "single_precision_fu_utilization", EMBER_GAUGE_COMPUTE, 10 },
  { "double_precision_fu_utilization", EMBER_GAUGE_COMPUTE, 10 },
  { "special_fu_utilization", EMBER_GAUGE_COMPUTE, 10 },
  { "tensor_precision_fu_utilization", EMBER_GAUGE_COMPUTE, 10 },
  { "tensor_int_fu_utilization", EMBER_GAUGE_COMPUTE, 10 },
  { "dram_utilization", EMBER_GAUGE_MEMORY, 10 },
  { "l2_utilization", EMBER_GAUGE_MEMORY, 10 },
  { "tex_utilization", EMBER_GAUGE_MEMORY, 10 },
  { "shared_utilization", EMBER_GAUGE_MEMORY, 10 },
  { "l1_shared_utilization", EMBER_GAUGE_MEMORY, 10 },
  { "sysmem_utilization", EMBER_GAUGE_MEMORY, 10 },
  { "ldst_fu_utilization", EMBER_GAUGE_MEMORY, 10 },
};

typedef struct
{
  EmberKernelMetrics metrics;
  guint32 name;
  gint64 invocations;
  struct
  {
    double sum, weight;
  } means[G_N_ELEMENTS (sources)];
} Kernel;

static void
free_kernel (gpointer data)
{
  ember_tally_clear (&((Kernel *) data)->metrics.launches);
  g_free (data);
}

static void
add_metric (EmberScan *scan, const EmberMetric *metric)
{
  gpointer key = GUINT_TO_POINTER (scan->profile->demangled[metric->kernel]);
  guint source = 0;

  while (source < G_N_ELEMENTS (sources)
         && !g_str_equal (sources[source].name, ember_profile_string (scan->profile, metric->name)))
    source++;
  if (source == G_N_ELEMENTS (sources) || !isfinite (metric->average))
    return;

  Kernel *kernel = g_hash_table_lookup (scan->kernels, key);
  if (!kernel)
    g_hash_table_insert (scan->kernels, key, kernel = g_new0 (Kernel, 1));
  kernel->name = metric->kernel;
  kernel->invocations = MAX (kernel->invocations, metric->invocations);
  kernel->means[source].sum += metric->average * (double) MAX (metric->invocations, 1);
  kernel->means[source].weight += (double) MAX (metric->invocations, 1);
}

static void
add_launch (EmberScan *scan, const EmberItem *item, gpointer unused)
{
  Kernel *kernel = g_hash_table_lookup (scan->kernels, GUINT_TO_POINTER (scan->profile->demangled[item->name]));
  if (!kernel)
    return;

  const EmberInstance launch = ember_instance_of (scan, item);
  ember_tally_add (&kernel->metrics.launches, &launch);
}

static void
settle (gpointer key, gpointer value, gpointer profile)
{
  Kernel *kernel = value;
  double *gauges = kernel->metrics.gauges;

  for (EmberGauge gauge = 0; gauge < EMBER_N_GAUGES; gauge++)
    gauges[gauge] = NAN;
  for (guint i = 0; i < G_N_ELEMENTS (sources); i++)
    if (kernel->means[i].weight > 0)
      {
        double mean = kernel->means[i].sum / kernel->means[i].weight / sources[i].full;

        /* A kernel with no branches, loads or stores has an efficiency of zero. */
        if (sources[i].gauge >= EMBER_GAUGE_COMPUTE)
          gauges[sources[i].gauge] = fmax (gauges[sources[i].gauge], mean);
        else
          gauges[sources[i].gauge] = fmin (gauges[sources[i].gauge], mean > 0 ? mean : 1);
      }
  if (kernel->metrics.launches.sum.count == 0)
    ember_tally_add (&kernel->metrics.launches,
                     &(EmberInstance){ kernel->name, .count = MAX (kernel->invocations, 1), .slice = EMBER_NONE,
                                       .range = EMBER_ALL_TIME,
                                       .member = ember_member_of_name (profile, kernel->name) });
}

static int
compare_kernels (gconstpointer one, gconstpointer other)
{
  const Kernel *a = one, *b = other;

  return a->invocations != b->invocations ? EMBER_COMPARE (b->invocations, a->invocations)
                                          : EMBER_COMPARE (a->name, b->name);
}

EmberLack
ember_scan_judge_kernels (EmberScan *scan, EmberKernelFunc judge)
{
  gboolean judged = FALSE;

  if (!scan->kernels)
    {
      scan->kernels = g_hash_table_new_full (NULL, NULL, NULL, free_kernel);
      EMBER_FOREACH (const EmberMetric, metric, scan->metrics)
        add_metric (scan, metric);
      ember_scan_foreach (scan, scan->metrics->len ? EMBER_KINDS (EMBER_KIND_KERNEL) : 0, add_launch, NULL);
      g_hash_table_foreach (scan->kernels, settle, (gpointer) scan->profile);
    }

  g_autoptr (GList) kernels = g_list_sort (g_hash_table_get_values (scan->kernels), compare_kernels);
  for (const GList *link = kernels; link; link = link->next)
    judged |= judge (scan, link->data);
  return judged ? EMBER_LACKS_NOTHING : EMBER_LACKS_METRICS;
}

EmberTally
ember_kernel_metrics_cost (const EmberKernelMetrics *self, double part)
{
  EmberTally tally = self->launches;

  tally.sum.cost = tally.sum.time > 0          ? ember_round ((double) tally.sum.cost * part)
                   : part < LEAST_UNTIMED_GAIN ? 0
                                               : EMBER_ABSENT;
  return tally;
}
