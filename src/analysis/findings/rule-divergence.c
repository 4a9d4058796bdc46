#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

#define ENOUGH_EFFICIENCY 0.75

static gboolean
judge (EmberScan *scan, const EmberKernelMetrics *kernel)
{
  double efficiency = kernel->facts.gauges.values[EMBER_GAUGE_BRANCHES];

  if (efficiency < ENOUGH_EFFICIENCY)
    {
      const EmberTally tally = ember_kernel_metrics_cost (kernel, 1 - efficiency);

      ember_scan_report (scan, &tally, NULL, _ ("Arrange the work so that the threads of a warp take the same branch."),
                         _ ("Branch or warp execution efficiency is %s."),
                         ember_format (efficiency, EMBER_UNIT_SHARE).text);
    }
  return !isnan (efficiency);
}

static EmberLack
check (EmberScan *scan)
{
  return ember_scan_judge_kernels (scan, judge);
}

const EmberFindingRule ember_rule_divergence = { "divergence", N_ ("The threads of a kernel diverge"), EMBER_DOMAIN_GPU,
                                                 check };
