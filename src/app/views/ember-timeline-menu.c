/* The timeline's context menu. */
#include "analysis/ember-neighbours.h"
#include "app/views/ember-timeline-view-private.h"

static GMenu *
add_section (GMenu *menu)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
  return section;
}

static void
offer_for_slice (GMenu *section, const EmberProfile *profile, guint32 id, gboolean is_compared)
{
  g_menu_append (section, _ ("Zoom to the Slice"), "timeline.fit");
  g_menu_append (section, _ ("Make It the Range"), "timeline.mark");
  g_menu_append (section, _ ("Light All of This Name"), "timeline.light");
  if (ember_slice_find_linked (profile, id) != EMBER_NONE)
    g_menu_append (section,
                   ember_slice_is_launched (ember_profile_slice (profile, id)) ? _ ("Go to Launch")
                                                                               : _ ("Go to GPU Work"),
                   "timeline.jump");
  if (ember_slice_find_operator (profile, id) != EMBER_NONE)
    g_menu_append (section, _ ("Go to Operator"), "timeline.operator");
  if (is_compared)
    g_menu_append (section, _ ("Align with Its Counterpart"), "timeline.counterpart");
  g_menu_append (section, _ ("Copy Details"), "timeline.copy");
}

static void
offer_for_lane (GMenu *section, const EmberLane *lane)
{
  g_menu_append (section, lane->state.is_collapsed ? _ ("Expand") : _ ("Collapse"), "timeline.collapse");
  if (lane->track && lane->excerpt)
    g_menu_append (section, lane->state.shows_python ? _ ("Fold Python Frames") : _ ("Show Python Frames"),
                   "timeline.python");
  if (!ember_lane_holds_lanes (lane))
    g_menu_append (section, lane->state.is_pinned ? _ ("Unpin") : _ ("Pin to the Top"), "timeline.pin");
  g_menu_append (section, _ ("Move Up"), "timeline.move(-1)");
  g_menu_append (section, _ ("Move Down"), "timeline.move(1)");
  if (!ember_lane_holds_lanes (lane))
    {
      g_menu_append (section, _ ("Taller"), "timeline.resize(1)");
      g_menu_append (section, _ ("Shorter"), "timeline.resize(-1)");
    }
  if (lane->state.scale != 1)
    g_menu_append (section, _ ("Usual Height"), "timeline.usual-height");
  g_menu_append (section, _ ("Hide"), "timeline.hide");
}

/* The track's items have a menu of their own where others come first, so that it all fits a small screen. */
static GMenu *
make_menu (EmberTimelineView *self)
{
  const EmberTimeline timeline = ember_timeline_view_get_timeline (self);
  GMenu *menu = g_menu_new (), *section = NULL;

  if (timeline.selected != EMBER_NONE)
    offer_for_slice (add_section (menu), timeline.layout->profile, timeline.selected, timeline.layout->twin != NULL);
  if (!ember_range_is_all (timeline.range)
      && (self->menu_time == EMBER_ABSENT
          || (self->menu_time >= timeline.range.start && self->menu_time <= timeline.range.end)))
    {
      section = add_section (menu);
      g_menu_append (section, _ ("Zoom to the Range"), "timeline.fit-range");
      g_menu_append (section, _ ("Clear the Range"), "timeline.clear-range");
    }

  gboolean is_long = g_menu_model_get_n_items (G_MENU_MODEL (menu)) > 0;
  section = add_section (menu);
  g_menu_append (section, _ ("Add a Bookmark…"), "timeline.bookmark-here");
  if (timeline.layout->cursor)
    {
      g_autoptr (GMenu) items = g_menu_new ();

      offer_for_lane (items, timeline.layout->cursor);
      if (is_long)
        g_menu_append_submenu (section, _ ("Track"), G_MENU_MODEL (items));
      else
        g_menu_append_section (menu, NULL, G_MENU_MODEL (items));
    }
  if (ember_layout_count_hidden (timeline.layout) > 0)
    g_menu_append (add_section (menu), _ ("Show Hidden Tracks"), "timeline.show-hidden");
  return menu;
}

static void
restore_focus (GtkWidget *view)
{
  gtk_widget_grab_focus (view);
}

void
ember_timeline_view_open_menu (EmberTimelineView *self, double x, double y)
{
  g_autoptr (GMenu) model = make_menu (self);

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  self->menu = gtk_popover_menu_new_from_model (G_MENU_MODEL (model));
  g_object_set (self->menu, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
  g_signal_connect_object (self->menu, "hide", G_CALLBACK (restore_focus), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &(GdkRectangle){ (int) x, (int) y, 1, 1 });
  gtk_popover_popup (GTK_POPOVER (self->menu));
}
