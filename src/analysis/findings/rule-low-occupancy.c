#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

#define ENOUGH_OCCUPANCY 0.5

static gboolean
judge (EmberScan *scan, const EmberKernelMetrics *kernel)
{
  double occupancy = kernel->gauges[EMBER_GAUGE_OCCUPANCY];
  /* More warps only hide latency, so they cannot help a kernel that saturates a unit already. */
  gboolean is_saturated =
      fmax (kernel->gauges[EMBER_GAUGE_COMPUTE], kernel->gauges[EMBER_GAUGE_MEMORY]) >= EMBER_SATURATED;

  if (occupancy < ENOUGH_OCCUPANCY && !is_saturated)
    {
      const EmberTally tally = ember_kernel_metrics_cost (kernel, 1 - occupancy / ENOUGH_OCCUPANCY);

      ember_scan_report (scan, &tally, NULL,
                         _ ("Launch more threads, or use fewer registers and less shared memory in a block."),
                         _ ("Achieved occupancy is %s."), ember_format (occupancy, EMBER_UNIT_SHARE).text);
    }
  return !isnan (occupancy);
}

static EmberLack
check (EmberScan *scan)
{
  return ember_scan_judge_kernels (scan, judge);
}

const EmberFindingRule ember_rule_low_occupancy = { "low-occupancy", N_ ("Low occupancy"), EMBER_DOMAIN_GPU, check };
