#pragma once

#include "app/views/ember-view.h"
#include "render/ember-trend-chart.h"

#define EMBER_TYPE_TREND_VIEW (ember_trend_view_get_type ())
/* Signal: "chosen" (const EmberHistoryRow *, guint run). The row is NULL in the header; the run is EMBER_NONE beside
 * the sparkline, and for the keys. */
G_DECLARE_FINAL_TYPE (EmberTrendView, ember_trend_view, EMBER, TREND_VIEW, EmberView)

/* Shows the rows whose name holds @text, in any case. */
void ember_trend_view_set (EmberTrendView *self, EmberHistory *history, const char *text);
/* Returns: (nullable): NULL until it is set */
const EmberTrendChart *ember_trend_view_get_chart (EmberTrendView *self);
