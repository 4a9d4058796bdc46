/* The controls of a query: presets, grouping, text, kinds, device and limit. */
#pragma once

#include "analysis/ember-query.h"
#include "app/ember-ui.h"

#define EMBER_TYPE_QUERY_BAR (ember_query_bar_get_type ())
/* Signals: "changed"; "preset-chosen" (guint sort field), just before it. */
G_DECLARE_FINAL_TYPE (EmberQueryBar, ember_query_bar, EMBER, QUERY_BAR, GtkBox)

/* Offers what @profile has. */
EmberQueryBar *ember_query_bar_new (const EmberProfile *profile, gboolean can_group);
/* Returns: (transfer full): its order is by cost, and its range is all */
EmberQuery ember_query_bar_get_query (EmberQueryBar *self);
void ember_query_bar_group_by (EmberQueryBar *self, EmberField first, EmberField second);
