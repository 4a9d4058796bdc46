/* The controls of a query: presets, grouping, text, kinds, device and limit. */
#pragma once

#include "analysis/ember-query.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_QUERY_BAR (ember_query_bar_get_type ())
/* Signals: "changed"; "preset-chosen" (guint sort field), just before it. */
G_DECLARE_FINAL_TYPE (EmberQueryBar, ember_query_bar, EMBER, QUERY_BAR, GtkBox)

/* Offers what @profile has, and the kinds and GPUs of @other, which may be NULL. */
EmberQueryBar *ember_query_bar_new (const EmberProfile *profile, const EmberProfile *other, gboolean can_group);
/* Whether it makes sense to group @profile by the key @field. */
gboolean ember_profile_offers_field (const EmberProfile *profile, EmberField field);
/* Returns: (transfer full): its order is by cost, and its range is all */
EmberQuery ember_query_bar_get_query (EmberQueryBar *self);
void ember_query_bar_group_by (EmberQueryBar *self, EmberField first, EmberField second);
