#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

#define ENOUGH_EFFICIENCY 0.5

static gboolean
judge (EmberScan *scan, const EmberKernelMetrics *kernel)
{
  double loads = kernel->facts.gauges.values[EMBER_GAUGE_LOADS],
         stores = kernel->facts.gauges.values[EMBER_GAUGE_STORES], worse = fmin (loads, stores);

  if (worse < ENOUGH_EFFICIENCY)
    {
      const EmberTally tally = ember_kernel_metrics_cost (kernel, 1 - worse);

      ember_scan_report (scan, &tally, NULL, _ ("Make neighbouring threads access neighbouring, aligned addresses."),
                         loads == worse ? _ ("Global load efficiency is %s.") : _ ("Global store efficiency is %s."),
                         ember_format (worse, EMBER_UNIT_SHARE).text);
    }
  return !isnan (worse);
}

static EmberLack
check (EmberScan *scan)
{
  return ember_scan_judge_kernels (scan, judge);
}

const EmberFindingRule ember_rule_memory_efficiency = { "memory-efficiency", N_ ("A kernel wastes memory bandwidth"),
                                                        EMBER_DOMAIN_GPU, check };
