#pragma once

#include "app/state/ember-document.h"
#include "app/views/ember-time-view.h"

#define EMBER_TYPE_TIMELINE_VIEW (ember_timeline_view_get_type ())
G_DECLARE_FINAL_TYPE (EmberTimelineView, ember_timeline_view, EMBER, TIMELINE_VIEW, EmberTimeView)

GtkWidget *ember_timeline_view_new (EmberDocument *document);
EmberDocument *ember_timeline_view_get_document (EmberTimelineView *self);
/* Returns: the picture as it is now */
EmberTimeline ember_timeline_view_get_timeline (EmberTimelineView *self);
/* Installs the keys that act on the selection. */
void ember_timeline_view_install_actions (GtkWidgetClass *klass);
