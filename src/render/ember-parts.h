/* Time split into the parts of the path: one stacked bar for a run, and one for each of its steps. */
#pragma once

#include "analysis/path/ember-path.h"
#include "render/ember-canvas.h"

EmberColor ember_part_color (const EmberTheme *theme, EmberPathPart part);
/* Returns: its title with no signature and no folders */
const char *ember_cause_get_brief_title (const EmberCause *cause);

/* The bar lies above its legend, and together they take this many rows of text. */
#define EMBER_PARTS_ROWS 2.7
/* Returns: where @part lies in a bar of @parts that fills @bar */
EmberRect ember_parts_locate (const gint64 *parts, EmberRect bar, EmberPathPart part);
EmberPathPart ember_parts_hit (const gint64 *parts, EmberRect bar, double x);
EmberRect ember_parts_get_bar (double width, double unit);
void ember_parts_paint (const gint64 *parts, EmberCanvas *canvas);

/* A few steps are rows with their names. More are columns, and where those share a pixel the longest is shown. */
typedef struct
{
  const EmberExplanation *run; /* with at least one step */
  double width, unit;
  EmberRange range; /* steps outside it are dimmed */
} EmberStepChart;

double ember_step_chart_get_height (const EmberStepChart *self);
/* Returns: the row or column of a step, with the room around its bar */
EmberRect ember_step_chart_locate (const EmberStepChart *self, guint step);
/* Returns: the index of a step, or EMBER_NONE */
guint ember_step_chart_hit (const EmberStepChart *self, double x, double y);
const char *ember_step_chart_get_name (const EmberStepChart *self, guint step);
void ember_step_chart_paint (const EmberStepChart *self, EmberCanvas *canvas);
