#pragma once

#include "app/views/ember-view.h"
#include "render/ember-roofline.h"

#define EMBER_TYPE_ROOFLINE_VIEW (ember_roofline_view_get_type ())
/* Signal: "row-chosen" (guint row, gboolean is_activated), on a click or a double-click. */
G_DECLARE_FINAL_TYPE (EmberRooflineView, ember_roofline_view, EMBER, ROOFLINE_VIEW, EmberView)

void ember_roofline_view_set (EmberRooflineView *self, const EmberOperators *operators);
void ember_roofline_view_select (EmberRooflineView *self, guint row);
EmberRoofline ember_roofline_view_get_roofline (EmberRooflineView *self);
