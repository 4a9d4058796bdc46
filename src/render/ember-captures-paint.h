/* Several captures in one picture. Both take an array of EmberCapture, and paint within @area. */
#pragma once

#include "analysis/frames/ember-captures.h"
#include "render/ember-canvas.h"

/* Frame time by percentile, overlaid. */
void ember_paint_percentiles (EmberCanvas *canvas, const GArray *captures, EmberRect area);
/* The average and the 1% low of each. */
void ember_paint_capture_bars (EmberCanvas *canvas, const GArray *captures, EmberRect area);
double ember_capture_bars_height (const GArray *captures, double unit);
/* Whether any has frame times, and so a curve. */
gboolean ember_captures_have_curves (const GArray *captures);
