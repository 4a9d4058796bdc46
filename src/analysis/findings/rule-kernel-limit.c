/* Whether a kernel is bound by compute, by memory, or by neither and so by latency. */
#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

/* The levels are tenths, so one that reads "Max" may still have this much room. */
#define LEAST_HEADROOM 0.05

static const char *const titles[] = {
  [EMBER_BOUND_LATENCY] = N_ ("A kernel is bound by latency"),
  [EMBER_BOUND_COMPUTE] = N_ ("A kernel is bound by compute"),
  [EMBER_BOUND_MEMORY] = N_ ("A kernel is bound by memory"),
};

static gboolean
judge (EmberScan *scan, const EmberKernelMetrics *kernel)
{
  double compute = kernel->facts.gauges.values[EMBER_GAUGE_COMPUTE],
         memory = kernel->facts.gauges.values[EMBER_GAUGE_MEMORY];
  EmberKernelBound bound = ember_gauges_get_bound (&kernel->facts.gauges);
  if (bound == EMBER_BOUND_UNKNOWN)
    return FALSE;

  const EmberTally tally = ember_kernel_metrics_cost (kernel, MAX (LEAST_HEADROOM, 1 - MAX (compute, memory)));
  EmberCandidate *candidate =
      ember_scan_report (scan, &tally, NULL, ember_scan_keep_text (scan, ember_kernel_advise_on_bound (&kernel->facts)),
                         _ ("Compute is at %s of its peak, and memory at %s."),
                         ember_format (compute, EMBER_UNIT_SHARE).text, ember_format (memory, EMBER_UNIT_SHARE).text);
  if (candidate)
    candidate->finding.title = _ (titles[bound]);
  return TRUE;
}

static EmberLack
check (EmberScan *scan)
{
  return ember_scan_judge_kernels (scan, judge);
}

const EmberFindingRule ember_rule_kernel_limit = { "kernel-limit",
                                                   N_ ("A kernel is bound by compute, memory or latency"),
                                                   EMBER_DOMAIN_GPU, check };
