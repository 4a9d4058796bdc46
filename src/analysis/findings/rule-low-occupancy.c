#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

static gboolean
judge (EmberScan *scan, const EmberKernelMetrics *kernel)
{
  double occupancy = kernel->facts.gauges.values[EMBER_GAUGE_OCCUPANCY];
  /* More warps only hide latency, so they cannot help a kernel that saturates a unit already. */
  gboolean is_saturated =
      fmax (kernel->facts.gauges.values[EMBER_GAUGE_COMPUTE], kernel->facts.gauges.values[EMBER_GAUGE_MEMORY])
      >= EMBER_SATURATED;

  if (occupancy < EMBER_ENOUGH_OCCUPANCY && !is_saturated)
    {
      const EmberTally tally = ember_kernel_metrics_cost (kernel, 1 - occupancy / EMBER_ENOUGH_OCCUPANCY);

      ember_scan_report (scan, &tally, NULL,
                         ember_scan_keep_text (scan, ember_kernel_advise_on_occupancy (&kernel->facts)),
                         _ ("Achieved occupancy is %s."), ember_format (occupancy, EMBER_UNIT_SHARE).text);
    }
  return !isnan (occupancy);
}

static EmberLack
check (EmberScan *scan)
{
  return ember_scan_judge_kernels (scan, judge);
}

const EmberFindingRule ember_rule_low_occupancy = { "low-occupancy", N_ ("A kernel keeps too few warps active"),
                                                    EMBER_DOMAIN_GPU, check };
