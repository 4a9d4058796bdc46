#include "report/ember-metrics-table.h"
#include "report/ember-report.h"

#include <glib/gi18n.h>

/* In the order of the switches. */
static const EmberMetricsDetail details[] = { EMBER_METRICS_PER_DEVICE, EMBER_METRICS_PER_LAUNCH,
                                              EMBER_METRICS_PER_INSTANCE };

static EmberTable *
make (const EmberProfile *profile, const EmberQuery *query, guint switches, GCancellable *cancellable)
{
  EmberMetricsDetail detail = 0;

  for (guint i = 0; i < G_N_ELEMENTS (details); i++)
    if (switches & (1U << i))
      detail |= details[i];
  return ember_metrics_table_new (ember_metrics_new (profile, &query->filter, detail));
}

static const char *
explain_lack (const EmberProfile *profile)
{
  return profile->n_metrics == 0 ? _ ("The profile holds no metrics; nvprof records them with --metrics or --events")
                                 : NULL;
}

/* Each row has its own unit. */
static void
format_cell (const EmberTable *table, guint row, const EmberColumn *column, GString *text)
{
  const EmberMetrics *metrics = ember_table_get_data (table);
  const EmberMetric *metric = &metrics->rows[row];
  const char *const ids[] = { "min", "max", "avg" };
  const double values[] = { metric->min, metric->max, metric->average };

  for (guint i = 0; i < G_N_ELEMENTS (ids); i++)
    if (g_str_equal (column->field.id, ids[i]))
      g_string_assign (text, ember_format (values[i], ember_metric_get_unit (metrics->profile, metric)).text);
}

static char *
choose_members (const EmberTable *table, guint row, EmberFilter *members)
{
  const EmberMetrics *metrics = ember_table_get_data (table);
  const EmberItem kernel = { .name = metrics->rows[row].kernel };

  ember_filter_require (members, metrics->profile, &kernel, &ember_field_short_name);
  return g_strdup (ember_profile_short_name (metrics->profile, kernel.name));
}

const EmberReport ember_report_metrics = {
  "metrics",
  N_ ("GPU metrics and event counters"),
  make,
  explain_lack,
  .switches = { { "per-device", N_ ("Keep devices apart") },
                { "per-launch", N_ ("Keep launches apart"), N_ ("Per Launch") },
                { "per-instance", N_ ("Add the value of each hardware instance"), N_ ("Per Instance") } },
  .title = N_ ("Metrics"),
  .figures = EMBER_FIGURES_METRICS,
  .format_cell = format_cell,
  .choose_members = choose_members,
};
