/* Frame time or FPS over time, with the 60 and 30 FPS bands. One source with its pacing also shows bounds and counters.
 */
#pragma once

#include "analysis/ember-frames.h"
#include "render/ember-ruler.h"

typedef struct
{
  const EmberFrameSource *sources[2]; /* a second one, if not NULL, is overlaid from its own first frame on */
  EmberViewport viewport;
  double width, height, unit;
  gboolean shows_fps; /* samples have no frame time, and always do */
  guint selected;     /* a frame of the first source, or EMBER_NONE */
  double scroll;      /* of the counters */
} EmberFramesGraph;

EmberRange ember_frames_graph_bounds (const EmberFramesGraph *self);
EmberRect ember_frames_graph_area (const EmberFramesGraph *self);
/* Returns: the height at which all counters are in sight */
double ember_frames_graph_full_height (const EmberFramesGraph *self);
/* Returns: the slowest frame of the first source around @x, or EMBER_NONE */
guint ember_frames_graph_hit (const EmberFramesGraph *self, double x);
void ember_frames_graph_paint (const EmberFramesGraph *self, EmberCanvas *canvas);
