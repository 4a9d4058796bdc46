/* One stacked bar of where the time went, above its legend. */
#pragma once

#include "app/views/ember-view.h"

#define EMBER_TYPE_PARTS_VIEW (ember_parts_view_get_type ())
/* Signal: "part-chosen" (EmberPathPart). */
G_DECLARE_FINAL_TYPE (EmberPartsView, ember_parts_view, EMBER, PARTS_VIEW, EmberView)

/* @parts has a time for each EmberPathPart. With none, the view hides. */
void ember_parts_view_set (EmberPartsView *self, const gint64 *parts);
/* Returns: (transfer full): a line for each of @parts that takes time, with its share */
char *ember_parts_describe (const gint64 *parts);
