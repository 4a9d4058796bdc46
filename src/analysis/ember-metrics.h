/* GPU metrics and event counters, added up over launches. */
#pragma once

#include "query/ember-filter.h"

/* By default there is a row for each kernel and metric. These keep more apart. */
typedef enum
{
  EMBER_METRICS_PER_KERNEL = 0,
  EMBER_METRICS_PER_DEVICE = 1 << 0,
  EMBER_METRICS_PER_LAUNCH = 1 << 1,
  EMBER_METRICS_PER_INSTANCE = 1 << 2, /* without it, instances appear only where the whole device has no value */
  EMBER_METRICS_PER_RUN = 1 << 3,
} EmberMetricsDetail;

typedef struct
{
  EmberProfile *profile;
  /* By kernel, in the file's order. A row over several devices has none, and one over several files no run; a figure
   * that is not given is NAN. */
  EmberMetric *rows;
  guint n_rows;
  gboolean mangled;
} EmberMetrics;

/* The text of @filter, which may be NULL, is looked for in the names of both kernels and metrics. */
EmberMetrics *ember_metrics_new (const EmberProfile *profile, const EmberFilter *filter, EmberMetricsDetail detail);
typedef gboolean (*EmberMetricChooser) (const EmberProfile *profile, const EmberMetric *metric, gpointer data);
/* Adds up only the file's records that @choose accepts. */
EmberMetrics *ember_metrics_choose (const EmberProfile *profile, EmberMetricsDetail detail, gboolean mangled,
                                    EmberMetricChooser choose, gpointer data);
/* @name is as the file has it, or demangled. */
EmberMetrics *ember_metrics_of_kernel (const EmberProfile *profile, guint32 name);
/* The values of one launch, with its instances; none if the file has none for it. */
EmberMetrics *ember_metrics_of_launch (const EmberProfile *profile, guint32 slice_id);
void ember_metrics_free (EmberMetrics *self);
const char *ember_metrics_kernel_name (const EmberMetrics *self, const EmberMetric *row);

/* Returns: how people read the figures of @metric */
EmberUnit ember_metric_get_unit (const EmberProfile *profile, const EmberMetric *metric);
/* Sets @text to @number, one of those figures, with its unit; a level is a word. */
void ember_metric_format (const EmberProfile *profile, const EmberMetric *metric, double number, GString *text);
/* Returns: @metric as a total of its kernel, for filters and keys to judge. It borrows @storage. */
EmberItem ember_item_of_metric (const EmberMetric *metric, EmberTotal *storage);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMetrics, ember_metrics_free)
