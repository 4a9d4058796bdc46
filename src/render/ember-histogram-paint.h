#pragma once

#include "analysis/ember-histogram.h"
#include "render/ember-canvas.h"

/* Returns: the bin at @x in a picture @width wide, or -1 */
int ember_histogram_hit (double width, double x);
/* Two sets are overlaid: the first filled, the second outlined. Each is scaled to its own size. */
void ember_histogram_paint (const EmberHistogram *histogram, EmberCanvas *canvas);
