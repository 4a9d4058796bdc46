/* What the files of the timeline view share. */
#pragma once

#include "app/views/ember-timeline-view.h"

struct _EmberTimelineView
{
  EmberTimeView parent_instance;
  EmberDocument *document;
  GtkWidget *menu;
  gint64 menu_time; /* where it was opened, or absent */
  const char *caption;
  gboolean hides_names, shows_cursor;
  gboolean owes_scroll; /* the document's, which needs a size first */

  EmberTimelinePart dragged_part;
  double grip; /* where the overview's window was taken hold of, or the height of a band then */
  double drop_line;
  EmberRange dragged; /* a range that is still being drawn: tables wait until it is let go */
};

/* Each installs its part of the class. */
void ember_timeline_view_install_actions (GtkWidgetClass *klass);
void ember_timeline_view_install_track_actions (GtkWidgetClass *klass);
void ember_timeline_view_install_pointer (EmberTimeViewClass *klass);
void ember_timeline_view_add_controllers (EmberTimelineView *self);

/* Opens the context menu for the selection, the range and the cursor's lane. */
void ember_timeline_view_open_menu (EmberTimelineView *self, double x, double y);
/* Call it after changing the layout. */
void ember_timeline_view_tracks_changed (EmberTimelineView *self);
