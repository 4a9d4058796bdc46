/* The counters under a frame graph: a lane for those of each unit and sort. */
#pragma once

#include "analysis/frames/ember-pacing.h"
#include "render/ember-ruler.h"

/* Returns: 0 if there is no counter to show */
double ember_counter_lanes_height (const EmberPacing *pacing, double unit);
/* The scales go to the left of @area. */
void ember_counter_lanes_paint (EmberCanvas *canvas, const EmberFrameSource *source, const EmberViewport *viewport,
                                EmberRect area, double scroll);
/* The CPU and the GPU have one colour each, in bars and in lanes. */
EmberColor ember_bound_color (const EmberTheme *theme, EmberFrameBound bound);
