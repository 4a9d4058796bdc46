/* Whether a kernel is bound by compute, by memory, or by neither and so by latency. */
#include "analysis/findings/ember-kernel-metrics.h"

#include <math.h>

/* The levels are tenths, so one that reads "Max" may still have this much room. */
#define LEAST_HEADROOM 0.05

typedef enum
{
  LATENCY,
  COMPUTE,
  MEMORY
} Limit;

static const struct
{
  const char *title, *advice;
} limits[] = {
  { N_ ("A kernel is bound by latency"), N_ ("Keep more warps and more independent loads in flight.") },
  { N_ ("A kernel is bound by compute"), N_ ("Use fewer or cheaper instructions.") },
  { N_ ("A kernel is bound by memory"), N_ ("Move fewer bytes, and reuse them in caches or shared memory.") },
};

static gboolean
judge (EmberScan *scan, const EmberKernelMetrics *kernel)
{
  double compute = kernel->gauges[EMBER_GAUGE_COMPUTE], memory = kernel->gauges[EMBER_GAUGE_MEMORY];
  if (isnan (compute) || isnan (memory))
    return FALSE;

  const EmberTally tally = ember_kernel_metrics_cost (kernel, MAX (LEAST_HEADROOM, 1 - MAX (compute, memory)));
  Limit limit = MAX (compute, memory) < EMBER_SATURATED ? LATENCY : compute > memory ? COMPUTE : MEMORY;
  EmberCandidate *candidate = ember_scan_report (
      scan, &tally, NULL, _ (limits[limit].advice), _ ("Compute is at %s of its peak, and memory at %s."),
      ember_format (compute, EMBER_UNIT_SHARE).text, ember_format (memory, EMBER_UNIT_SHARE).text);
  if (candidate)
    candidate->finding.title = _ (limits[limit].title);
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
