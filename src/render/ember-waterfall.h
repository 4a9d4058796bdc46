/* The causes of a change as a waterfall: a bar for the time before, one for each cause that starts where the last one
 * ended, and one for the time after. */
#pragma once

#include "analysis/compare/ember-cause-changes.h"
#include "render/ember-canvas.h"

typedef struct
{
  const EmberCauses *causes;
  double width, row_height;
  guint n_causes; /* that have a bar of their own */
  double rest;    /* the change of all others */
  guint n_rows;
} EmberWaterfall;

/* It gives as many causes a bar as fit into @height, and a few even if they do not. */
EmberWaterfall ember_waterfall_lay_out (const EmberCauses *causes, double width, double height, double unit);
double ember_waterfall_get_height (const EmberWaterfall *self);
/* Returns: the place of the bar and labels of the cause at @index; that of the smaller ones follows the last */
EmberRect ember_waterfall_get_place (const EmberWaterfall *self, guint index);
/* @selected is the index of a cause, or EMBER_NONE. */
void ember_waterfall_paint (const EmberWaterfall *self, guint selected, double scroll, EmberCanvas *canvas);
