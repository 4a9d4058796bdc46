/* GPU metrics and event counters, added up over launches. */
#pragma once

#include "analysis/ember-filter.h"

/* By default there is a row for each kernel and metric. These keep more apart. */
typedef enum
{
  EMBER_METRICS_PER_KERNEL = 0,
  EMBER_METRICS_PER_DEVICE = 1 << 0,
  EMBER_METRICS_PER_LAUNCH = 1 << 1,
  EMBER_METRICS_PER_INSTANCE = 1 << 2, /* without it, instances appear only where the whole device has no value */
} EmberMetricsDetail;

typedef struct
{
  EmberProfile *profile;
  /* By kernel, in the file's order. A row over several devices has none; a figure that is not given is NAN. */
  EmberMetric *rows;
  guint n_rows;
  EmberMetricsDetail detail;
  gboolean mangled;
} EmberMetrics;

/* The text of @filter, which may be NULL, is looked for in the names of both kernels and metrics. */
EmberMetrics *ember_metrics_new (const EmberProfile *profile, const EmberFilter *filter, EmberMetricsDetail detail);
/* @name is as the file has it, or demangled. */
EmberMetrics *ember_metrics_of_kernel (const EmberProfile *profile, guint32 name);
/* The values of one launch, with its instances; none if the file has none for it. */
EmberMetrics *ember_metrics_of_launch (const EmberProfile *profile, guint32 slice_id);
void ember_metrics_free (EmberMetrics *self);
const char *ember_metrics_kernel_name (const EmberMetrics *self, const EmberMetric *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMetrics, ember_metrics_free)
