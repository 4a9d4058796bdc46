/* The few metrics that rules judge a kernel by. */
#pragma once

#include "analysis/findings/ember-finding-rule.h"

/* Each is from 0 to 1. */
typedef enum
{
  EMBER_GAUGE_OCCUPANCY,
  EMBER_GAUGE_BRANCHES, /* the worse of branch and warp execution efficiency */
  EMBER_GAUGE_LOADS,
  EMBER_GAUGE_STORES,
  EMBER_GAUGE_COMPUTE, /* the busiest functional unit */
  EMBER_GAUGE_MEMORY,  /* the busiest part of the memory system */
  EMBER_N_GAUGES
} EmberGauge;

typedef struct
{
  double gauges[EMBER_N_GAUGES]; /* NAN where it was not measured */
  EmberTally launches;           /* its time is 0 if the file has none */
} EmberKernelMetrics;

/* At this share of its peak, a unit is what limits a kernel. */
#define EMBER_SATURATED 0.6

/* Returns: whether the kernel had the gauges that it takes */
typedef gboolean (*EmberKernelFunc) (EmberScan *scan, const EmberKernelMetrics *kernel);

/* Visits the kernels, those launched most often first. */
EmberLack ember_scan_judge_kernels (EmberScan *scan, EmberKernelFunc judge);
/* Returns: the kernel's launches, at a cost of this @part of their time. It borrows from @self. */
EmberTally ember_kernel_metrics_cost (const EmberKernelMetrics *self, double part);
