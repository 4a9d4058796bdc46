#include "report/ember-metrics-table.h"
#include "report/ember-report.h"

#include <glib/gi18n.h>

/* In the order of the switches. */
static const EmberMetricsDetail details[] = { EMBER_METRICS_PER_DEVICE, EMBER_METRICS_PER_LAUNCH,
                                              EMBER_METRICS_PER_INSTANCE };

static EmberTable *
make (const EmberProfile *profile, const EmberQuery *query, const EmberReportOptions *options,
      GCancellable *cancellable)
{
  EmberMetricsDetail detail = 0;

  for (guint i = 0; i < G_N_ELEMENTS (details); i++)
    if (options->switches & (1U << i))
      detail |= details[i];
  return ember_metrics_table_new (ember_metrics_new (profile, &query->filter, detail));
}

static const char *
explain_lack (const EmberProfile *profile)
{
  return profile->n_metrics == 0
             ? _ ("The profile holds no metrics; Nsight Compute records them, and nvprof with --metrics or --events")
             : NULL;
}

const EmberReport ember_report_metrics = {
  "metrics",
  N_ ("GPU metrics and event counters"),
  make,
  explain_lack,
  .switches = { { "per-device", N_ ("Keep devices apart") },
                { "per-launch", N_ ("Keep launches apart") },
                { "per-instance", N_ ("Add the value of each hardware instance") } },
};
