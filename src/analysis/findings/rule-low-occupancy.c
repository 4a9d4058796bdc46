#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

#define ENOUGH_OCCUPANCY 0.5

/* With no more registers than this, every thread that a multiprocessor can hold fits. */
enum
{
  FREE_REGISTERS = 32
};

static const char *
advise (const EmberScan *scan, guint32 launch)
{
  if (launch == EMBER_NONE)
    return _ ("Check whether the grid, the registers or the shared memory of a block limits it.");

  const EmberDetail *detail = &scan->profile->details[ember_profile_slice (scan->profile, launch)->detail];
  gboolean has_registers = ember_optional (detail->registers) > FREE_REGISTERS;
  if (ember_optional (detail->static_smem) > 0 || ember_optional (detail->dynamic_smem) > 0)
    return has_registers ? _ ("Launch more threads, or use fewer registers and less shared memory in a block.")
                         : _ ("Launch more threads, or use less shared memory in a block.");
  return has_registers ? _ ("Launch more threads, or use fewer registers in each.")
                       : _ ("Launch more threads, in blocks of several warps.");
}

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

      ember_scan_report (scan, &tally, NULL, advise (scan, tally.sum.slice), _ ("Achieved occupancy is %s."),
                         ember_format (occupancy, EMBER_UNIT_SHARE).text);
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
