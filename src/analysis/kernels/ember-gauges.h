/* The few figures that a kernel is judged by, worked out from whichever metrics and samples a profiler gave. */
#pragma once

#include "analysis/kernels/ember-glossary.h"
#include "analysis/kernels/ember-stalls.h"
#include "model/ember-profile.h"

/* At this share of its peak, a unit is what limits a kernel. */
#define EMBER_SATURATED 0.6

typedef enum
{
  EMBER_BOUND_UNKNOWN,
  EMBER_BOUND_LATENCY,
  EMBER_BOUND_COMPUTE,
  EMBER_BOUND_MEMORY,
} EmberKernelBound;

typedef struct
{
  double values[EMBER_N_GAUGES];                  /* NAN where it was not measured */
  const EmberMetricTerm *sources[EMBER_N_GAUGES]; /* the metric that decided each */
  double stalls[EMBER_N_STALLS];                  /* shares that add up to 1, or all 0 */
  gint64 samples;                                 /* that the stalls come from; 0 if they come from metrics */
} EmberGauges;

/* Adds up the launches of one kernel. */
typedef struct _EmberGaugeSums EmberGaugeSums;

EmberGaugeSums *ember_gauge_sums_new (void);
void ember_gauge_sums_free (EmberGaugeSums *self);
/* Whether @metric bears on any gauge or stall. */
gboolean ember_metric_is_gauged (const EmberProfile *profile, const EmberMetric *metric);
void ember_gauge_sums_add_metric (EmberGaugeSums *self, const EmberProfile *profile, const EmberMetric *metric);
void ember_gauge_sums_add_sample (EmberGaugeSums *self, const EmberPcSample *sample);
/* @self may be NULL. */
EmberGauges ember_gauge_sums_read (const EmberGaugeSums *self);

EmberKernelBound ember_gauges_get_bound (const EmberGauges *self);
/* Returns: (nullable): an untranslated message, which is also what programs read */
const char *ember_kernel_bound_get_id (EmberKernelBound bound);
