/* A job's ranks by its steps: who keeps the others waiting, and who waits. */
#pragma once

#include "analysis/ranks/ember-ranks.h"
#include "render/ember-canvas.h"

typedef struct
{
  guint32 rank, period; /* EMBER_NONE for none */
} EmberHeatSpot;

/* It always fits. Where ranks or periods must share a cell, the latest of them stands for it. */
typedef struct
{
  const EmberRanks *job;
  double width, height, unit;
  EmberHeatSpot selected;
} EmberHeatMap;

EmberHeatSpot ember_heat_map_hit (const EmberHeatMap *self, double x, double y);
EmberRect ember_heat_map_locate (const EmberHeatMap *self, EmberHeatSpot spot);
void ember_heat_map_paint (const EmberHeatMap *self, EmberCanvas *canvas);
