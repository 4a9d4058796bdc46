#pragma once

#include "app/views/ember-view.h"
#include "render/ember-heat-map.h"

#define EMBER_TYPE_HEAT_MAP_VIEW (ember_heat_map_view_get_type ())
/* Signal: "chosen" (guint rank, guint period). */
G_DECLARE_FINAL_TYPE (EmberHeatMapView, ember_heat_map_view, EMBER, HEAT_MAP_VIEW, EmberView)

void ember_heat_map_view_set_job (EmberHeatMapView *self, const EmberRanks *job);
/* Returns: (nullable): NULL while it has nothing to show */
const EmberHeatMap *ember_heat_map_view_get_map (EmberHeatMapView *self);
