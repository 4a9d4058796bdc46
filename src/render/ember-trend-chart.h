/* A trend as a list of sparklines, under the verdict of each run. */
#pragma once

#include "analysis/trend/ember-history.h"
#include "render/ember-canvas.h"

typedef struct
{
  const EmberHistory *history;
  const GPtrArray *rows; /* those of its rows that are shown */
  double width, unit, scroll;
  guint selected; /* an index into @rows, or EMBER_NONE */
} EmberTrendChart;

double ember_trend_chart_header_height (const EmberTrendChart *self);
double ember_trend_chart_full_height (const EmberTrendChart *self);
EmberRect ember_trend_chart_row_area (const EmberTrendChart *self, guint row);
/* Both return: an index, or EMBER_NONE. The header has runs, and no row. */
guint ember_trend_chart_row_at (const EmberTrendChart *self, double y);
guint ember_trend_chart_run_at (const EmberTrendChart *self, double x);
double ember_trend_chart_x_of (const EmberTrendChart *self, double run);
void ember_trend_chart_paint (const EmberTrendChart *self, EmberCanvas *canvas);

typedef struct
{
  double low, high;
} EmberScale;

/* A sparkline spans at least a fifth of its values, so that noise looks like noise. A budget that is far off stays out.
 */
EmberScale ember_trend_find_scale (const EmberHistoryRow *row, guint n_runs, gboolean with_budget);

/* Returns: 0 to 1 */
static inline double
ember_scale_place (EmberScale scale, double value)
{
  return fmin (1, fmax (0, (value - scale.low) / (scale.high - scale.low)));
}
