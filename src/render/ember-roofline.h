/* Operators by their arithmetic for each byte and their speed, on logarithmic axes, under the roof of their type. */
#pragma once

#include "analysis/operators/ember-operators.h"
#include "render/ember-canvas.h"

typedef struct
{
  const EmberOperators *operators;
  double width, height, unit;
  guint selected; /* a row, or EMBER_NONE */
} EmberRoofline;

/* Returns: FALSE for a row that has no dot */
gboolean ember_roofline_locate (const EmberRoofline *self, guint row, EmberRect *place);
/* Returns: the row of the nearest dot within reach, or EMBER_NONE */
guint ember_roofline_hit (const EmberRoofline *self, double x, double y);
void ember_roofline_paint (const EmberRoofline *self, EmberCanvas *canvas);
