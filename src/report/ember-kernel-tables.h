/* The tables about kernels. */
#pragma once

#include "analysis/kernels/ember-kernels.h"
#include "report/ember-table.h"

/* ember-kernels-report.c. Its data is @kernels, and its rows are theirs. A brief one has a few columns of short text.
 */
EmberTable *ember_kernels_table_new (const EmberKernels *kernels, gboolean is_brief);

/* ember-kernel-metrics-table.c. The metrics of one kernel for people: by topic, with their units and meanings, and
 * only those that have @text, in any case, in their topic, name or meaning. Takes @metrics. */
EmberTable *ember_kernel_metrics_table_new (EmberMetrics *metrics, const char *text);
/* Sets @text to a cell of that table as people read it. */
void ember_kernel_metrics_table_format (const EmberTable *table, guint row, const EmberColumn *column, GString *text);
