#pragma once

#include "analysis/ember-breakdown.h"
#include "render/ember-canvas.h"

/* A stacked bar above its legend. */
void ember_breakdown_paint (const EmberBreakdown *breakdown, EmberCanvas *canvas);
