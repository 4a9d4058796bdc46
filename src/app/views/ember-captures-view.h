#pragma once

#include "app/views/ember-view.h"
#include "render/ember-captures-paint.h"

#define EMBER_TYPE_CAPTURES_VIEW (ember_captures_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberCapturesView, ember_captures_view, EMBER, CAPTURES_VIEW, EmberView)

/* It shows bars, or else the percentile curves. */
EmberCapturesView *ember_captures_view_new (gboolean shows_bars);
void ember_captures_view_set (EmberCapturesView *self, GArray *captures);
