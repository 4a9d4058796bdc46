#pragma once

#include "analysis/compare/ember-cause-changes.h"
#include "app/views/ember-view.h"

#define EMBER_TYPE_WATERFALL_VIEW (ember_waterfall_view_get_type ())
/* Signal: "cause-chosen" (guint index). */
G_DECLARE_FINAL_TYPE (EmberWaterfallView, ember_waterfall_view, EMBER, WATERFALL_VIEW, EmberView)

/* @causes must last until the next call. */
void ember_waterfall_view_set (EmberWaterfallView *self, const EmberCauses *causes);
