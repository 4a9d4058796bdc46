/* The time axis that the timeline and the frames view share. */
#pragma once

#include "render/ember-canvas.h"
#include "render/ember-viewport.h"

/* Returns: the least of 1, 2, 5, 10, 20… that is not below @least */
double ember_round_step (double least);
/* Ticks and times in @ruler, grid lines down to @bottom, and to its left the time that the ticks count from. */
void ember_paint_ruler (EmberCanvas *canvas, const EmberViewport *viewport, EmberRect ruler, double bottom);
/* Shades a selected range down to @bottom, and writes its length on @ruler. */
void ember_paint_range (EmberCanvas *canvas, const EmberViewport *viewport, EmberRect ruler, double bottom,
                        EmberRange range);

static inline double
ember_x_of (const EmberViewport *viewport, EmberRect area, gint64 time)
{
  /* Far outside, a coordinate would overflow cairo's fixed point. */
  double place = ember_viewport_place (viewport, time);

  return area.x + CLAMP (place, -2, 3) * area.width;
}
