#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

/* With no times, the kernel stands in for the run. */
#define LEAST_UNTIMED_GAIN 0.01

typedef struct
{
  EmberKernelMetrics metrics;
  guint32 name;
  gint64 invocations, longest;
  EmberGaugeSums *sums;
} Kernel;

static void
free_kernel (gpointer data)
{
  ember_tally_clear (&((Kernel *) data)->metrics.launches);
  ember_gauge_sums_free (((Kernel *) data)->sums);
  g_free (data);
}

static Kernel *
find_kernel (const EmberScan *scan, guint32 name)
{
  return g_hash_table_lookup (scan->kernels, GUINT_TO_POINTER (scan->profile->demangled[name]));
}

static void
add_metric (EmberScan *scan, const EmberMetric *metric)
{
  if (!ember_metric_is_gauged (scan->profile, metric))
    return;

  Kernel *kernel = find_kernel (scan, metric->kernel);
  if (!kernel)
    {
      kernel = g_new (Kernel, 1);
      *kernel = (Kernel){ { { metric->kernel, metric->device, scan->profile->details, EMBER_NONE } },
                          metric->kernel,
                          .longest = EMBER_ABSENT,
                          ember_gauge_sums_new () };
      g_hash_table_insert (scan->kernels, GUINT_TO_POINTER (scan->profile->demangled[metric->kernel]), kernel);
    }
  kernel->invocations = MAX (kernel->invocations, metric->invocations);
  ember_gauge_sums_add_metric (kernel->sums, scan->profile, metric);
}

static void
add_samples (EmberScan *scan)
{
  for (guint i = 0; i < scan->profile->n_pc_samples; i++)
    {
      const EmberPcSample *sample = &scan->profile->pc_samples[i];
      Kernel *kernel = sample->run == scan->run ? find_kernel (scan, sample->kernel) : NULL;

      if (kernel)
        ember_gauge_sums_add_sample (kernel->sums, sample);
    }
}

static void
add_launch (EmberScan *scan, const EmberItem *item, gpointer unused)
{
  Kernel *kernel = find_kernel (scan, item->name);
  if (!kernel)
    return;

  const EmberInstance launch = ember_instance_of (scan, item);
  ember_tally_add (&kernel->metrics.launches, &launch);
  if (item->duration < kernel->longest)
    return;
  kernel->longest = item->duration;
  kernel->metrics.facts.device = ember_item_get_group (item);
  kernel->metrics.facts.launch = &scan->profile->details[ember_item_get_detail (item)];
}

static void
settle (gpointer key, gpointer value, gpointer profile)
{
  Kernel *kernel = value;
  EmberKernel *facts = &kernel->metrics.facts;

  facts->gauges = ember_gauge_sums_read (kernel->sums);
  facts->occupancy = ember_occupancy_of_launch (profile, facts->device, facts->launch);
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
      add_samples (scan);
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

const char *
ember_scan_keep_text (EmberScan *scan, char *text)
{
  g_autofree char *owned = text;

  return g_string_chunk_insert (scan->texts, owned);
}
