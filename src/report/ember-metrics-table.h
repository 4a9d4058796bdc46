#pragma once

#include "analysis/ember-metrics.h"
#include "report/ember-table.h"

/* Takes @metrics, which ember_table_get_data() gives back. */
EmberTable *ember_metrics_table_new (EmberMetrics *metrics);
