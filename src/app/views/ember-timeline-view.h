#pragma once

#include "app/state/ember-document.h"
#include "app/views/ember-time-view.h"

#define EMBER_TYPE_TIMELINE_VIEW (ember_timeline_view_get_type ())
/* Signals, for its bar: "edit-bookmark" (guint index, or EMBER_NONE for the list) and "edit-filter". */
G_DECLARE_FINAL_TYPE (EmberTimelineView, ember_timeline_view, EMBER, TIMELINE_VIEW, EmberTimeView)

GtkWidget *ember_timeline_view_new (EmberDocument *document);
EmberDocument *ember_timeline_view_get_document (EmberTimelineView *self);
/* Returns: the picture as it is now */
EmberTimeline ember_timeline_view_get_timeline (EmberTimelineView *self);
void ember_timeline_view_filter_tracks (EmberTimelineView *self, const char *text);
/* For a side of a comparison. @caption is not copied. */
void ember_timeline_view_set_side (EmberTimelineView *self, const char *caption, gboolean hides_names);
