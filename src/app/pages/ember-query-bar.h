/* The controls of a query: presets, grouping, text, kinds, device and limit. */
#pragma once

#include "app/widgets/ember-ui.h"
#include "query/ember-query.h"

#define EMBER_TYPE_QUERY_BAR (ember_query_bar_get_type ())
/* Signals: "changed"; "preset-chosen" (the const EmberField * to sort by), just before it. */
G_DECLARE_FINAL_TYPE (EmberQueryBar, ember_query_bar, EMBER, QUERY_BAR, GtkBox)

/* Offers what @profile has, and the kinds and GPUs of @other, which may be NULL. */
EmberQueryBar *ember_query_bar_new (const EmberProfile *profile, const EmberProfile *other, gboolean can_group);
/* Returns: (transfer full): its order is by cost, and its range is all */
EmberQuery ember_query_bar_get_query (EmberQueryBar *self);
/* @second may be NULL. A field that was not on offer joins the others. */
void ember_query_bar_group_by (EmberQueryBar *self, const EmberField *first, const EmberField *second);
