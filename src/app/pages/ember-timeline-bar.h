/* The controls above a timeline, or above the two of a comparison. */
#pragma once

#include "app/views/ember-timeline-view.h"

#define EMBER_TYPE_TIMELINE_BAR (ember_timeline_bar_get_type ())
G_DECLARE_FINAL_TYPE (EmberTimelineBar, ember_timeline_bar, EMBER, TIMELINE_BAR, GtkBox)

/* @other may be NULL. */
EmberTimelineBar *ember_timeline_bar_new (EmberTimelineView *view, EmberTimelineView *other);
/* Returns: the room in its middle for more controls */
GtkBox *ember_timeline_bar_get_middle (EmberTimelineBar *self);
