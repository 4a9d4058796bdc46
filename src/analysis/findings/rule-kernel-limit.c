/* Whether a kernel is bound by compute, by memory, or by neither and so by latency. */
#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

/* The levels are tenths, so one that reads "Max" may still have this much room. */
#define LEAST_HEADROOM 0.05

static gboolean
judge (EmberScan *scan, const EmberKernelMetrics *kernel)
{
  double compute = kernel->gauges[EMBER_GAUGE_COMPUTE], memory = kernel->gauges[EMBER_GAUGE_MEMORY];
  if (isnan (compute) || isnan (memory))
    return FALSE;

  const EmberTally tally = ember_kernel_metrics_cost (kernel, MAX (LEAST_HEADROOM, 1 - MAX (compute, memory)));
  const char *advice = MAX (compute, memory) < EMBER_SATURATED
                           ? _ ("It is bound by latency: keep more warps and more independent loads in flight.")
                       : compute > memory
                           ? _ ("It is bound by compute: use fewer or cheaper instructions.")
                           : _ ("It is bound by memory: move fewer bytes, and reuse them in caches or shared memory.");
  ember_scan_report (scan, &tally, NULL, advice, _ ("Compute is at %s of its peak, and memory at %s."),
                     ember_format (compute, EMBER_UNIT_SHARE).text, ember_format (memory, EMBER_UNIT_SHARE).text);
  return TRUE;
}

static EmberLack
check (EmberScan *scan)
{
  return ember_scan_judge_kernels (scan, judge);
}

const EmberFindingRule ember_rule_kernel_limit = { "kernel-limit", N_ ("What limits a kernel"), EMBER_DOMAIN_GPU,
                                                   check };
