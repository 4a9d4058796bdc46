/* What clicks and drags do on the timeline. */
#include "app/views/ember-timeline-view-private.h"

#include <math.h>

static EmberTimeline
timeline_of (gpointer view)
{
  return ember_timeline_view_get_timeline (view);
}

static void
move_window (EmberTimelineView *self, double x)
{
  EmberTimeline timeline = timeline_of (self);
  EmberRect strip = ember_timeline_areas (&timeline).overview;
  double span = (double) MAX (timeline.layout->profile->span, 1), room = span - timeline.viewport.length;

  if (room <= 0)
    return;
  timeline.viewport.start = (gint64) CLAMP ((x - self->grip - strip.x) / strip.width * span, 0, room);
  ember_document_set_viewport (self->document, timeline.viewport);
}

static gboolean
begin_drag (EmberTimeView *view, double x, double y, GdkModifierType modifiers)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW (view);
  EmberTimeline timeline = timeline_of (self);
  EmberHit hit = ember_timeline_hit (&timeline, x, y);
  EmberRect window = ember_timeline_overview_window (&timeline);

  self->dragged_part = hit.part;
  /* The cursor is what is dragged: unlike a pointer of our own, it goes when a reload takes the lane. */
  if (hit.part == EMBER_AT_NAME || hit.part == EMBER_AT_PIN || hit.part == EMBER_AT_BAND_EDGE)
    ember_layout_set_cursor (timeline.layout, hit.band ? hit.band->lane : NULL);
  self->grip = hit.band ? hit.band->height : ember_rect_contains (window, x, y) ? x - window.x : window.width / 2;
  if (hit.part == EMBER_AT_OVERVIEW)
    move_window (self, x);
  return hit.part == EMBER_AT_TRACK ? (modifiers & GDK_SHIFT_MASK) != 0
                                    : hit.part != EMBER_AT_NOTHING && hit.part != EMBER_AT_PATH;
}

/* A lane stays among its siblings: it goes to the edge of theirs that is nearest to @y. */
static void
drag_lane (EmberTimelineView *self, double y, gboolean is_last)
{
  EmberTimeline timeline = timeline_of (self);
  EmberLane *lane = timeline.layout->cursor, *target = NULL;
  gboolean is_after = FALSE;
  double line = INFINITY;

  for (guint i = 0; i < ember_layout_count_bands (timeline.layout); i++)
    {
      const EmberBand *band = ember_layout_get_band (timeline.layout, i);
      const EmberRect place = ember_timeline_locate_band (&timeline, band);
      EmberLane *sibling = band->lane;

      while (sibling && sibling->parent != lane->parent)
        sibling = sibling->parent;
      if (!sibling || band->is_pinned != lane->state.is_pinned)
        continue;

      const EmberBand *next =
          i + 1 < ember_layout_count_bands (timeline.layout) ? ember_layout_get_band (timeline.layout, i + 1) : NULL;
      gboolean ends_sibling = !next || (next->lane->parent != sibling && next->lane->parent->parent != sibling);
      for (int after = band->lane != sibling; after <= ends_sibling; after++)
        if (fabs (place.y + after * place.height - y) < fabs (line - y))
          {
            line = place.y + after * place.height;
            target = sibling;
            is_after = after;
          }
    }
  self->drop_line = target && !is_last ? line : 0;
  if (target && is_last)
    ember_layout_move (timeline.layout, lane, target, is_after);
}

static void
drag (EmberTimeView *view, double from_x, double x, double from_y, double y, gboolean is_last)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW (view);
  EmberTimeline timeline = timeline_of (self);
  EmberRange range = { ember_timeline_time_at (&timeline, MIN (from_x, x)),
                       ember_timeline_time_at (&timeline, MAX (from_x, x)) };

  if (self->dragged_part == EMBER_AT_OVERVIEW)
    move_window (self, x);
  else if (self->dragged_part == EMBER_AT_RULER || self->dragged_part == EMBER_AT_TRACK)
    {
      self->dragged = is_last ? EMBER_ALL_TIME : range;
      if (is_last)
        ember_document_set_range (self->document, range);
      ember_view_repaint (EMBER_VIEW (self));
    }
  else
    {
      if (self->dragged_part == EMBER_AT_NAMES_EDGE)
        ember_layout_set_names_width (timeline.layout, x / timeline.layout->unit);
      else if (timeline.layout->cursor && self->dragged_part == EMBER_AT_BAND_EDGE)
        ember_layout_set_height (timeline.layout, timeline.layout->cursor, self->grip + y - from_y);
      else if (timeline.layout->cursor)
        drag_lane (self, y, is_last);
      ember_timeline_view_tracks_changed (self);
    }
}

static void
click_track (EmberTimelineView *self, const EmberHit *hit, EmberShow show)
{
  const EmberMatches *lit = timeline_of (self).lit;

  if (lit && hit->slice != EMBER_NONE && !ember_matches_contain (lit, hit->slice))
    ember_document_light (self->document, NULL, NULL, EMBER_SHOW_IN_PLACE);
  ember_document_select (self->document, hit->slice, show);
}

static void
click (EmberView *view, int count, double x, double y)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW (view);
  EmberTimeline timeline = timeline_of (self);
  EmberHit hit = ember_timeline_hit (&timeline, x, y);
  EmberShow show = count > 1 ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE;

  self->shows_cursor = FALSE;
  if (hit.band)
    ember_layout_set_cursor (timeline.layout, hit.band->lane);
  if (hit.bookmark)
    g_signal_emit_by_name (self, "edit-bookmark", (guint) (hit.bookmark - (EmberBookmark *) timeline.bookmarks->data));
  else if (hit.part == EMBER_AT_RULER)
    ember_document_set_range (self->document, EMBER_ALL_TIME);
  else if (hit.part == EMBER_AT_PIN && hit.band)
    ember_layout_toggle_pinned (timeline.layout, hit.band->lane);
  else if ((hit.part == EMBER_AT_NAME || hit.part == EMBER_AT_BAND_EDGE) && hit.band)
    ember_layout_toggle_collapsed (timeline.layout, hit.band->lane);
  else if (hit.segment)
    ember_document_go_to_segment (self->document, hit.segment, show);
  else if (hit.part == EMBER_AT_TRACK && hit.band && hit.band->track && hit.band->track->counts_bytes)
    ember_document_point_at_memory (
        self->document,
        (EmberMemoryPoint){ hit.band->track,
                            { ember_timeline_time_at (&timeline, x - 1), ember_timeline_time_at (&timeline, x + 1) } });
  else if (hit.gap.start < hit.gap.end && hit.band)
    ember_document_select_gap (self->document, hit.band->group, ember_timeline_time_at (&timeline, x));
  else if (hit.part == EMBER_AT_TRACK)
    click_track (self, &hit, show);
  ember_timeline_view_tracks_changed (self);
}

/* On release: a drag with this button pans. */
static void
on_secondary_click (EmberTimelineView *self, int count, double x, double y)
{
  EmberTimeline timeline = timeline_of (self);
  EmberHit hit = ember_timeline_hit (&timeline, x, y);

  gtk_widget_grab_focus (GTK_WIDGET (self));
  ember_layout_set_cursor (timeline.layout, hit.band ? hit.band->lane : NULL);
  if (hit.slice != timeline.selected)
    click_track (self, &hit, EMBER_SHOW_IN_PLACE);
  self->menu_time =
      hit.part == EMBER_AT_TRACK || hit.part == EMBER_AT_RULER ? ember_timeline_time_at (&timeline, x) : EMBER_ABSENT;
  ember_timeline_view_open_menu (self, x, y);
}

static void
on_motion (EmberTimelineView *self, double x, double y, GtkEventController *controller)
{
  if (gtk_event_controller_get_current_event_state (controller) & GDK_BUTTON1_MASK)
    return;

  EmberTimeline timeline = timeline_of (self);
  EmberTimelinePart part = ember_timeline_hit (&timeline, x, y).part;
  GdkCursor *cursor = gtk_widget_get_cursor (GTK_WIDGET (self));
  const char *name = part == EMBER_AT_NAMES_EDGE ? "col-resize" : part == EMBER_AT_BAND_EDGE ? "row-resize" : NULL;

  if (g_strcmp0 (cursor ? gdk_cursor_get_name (cursor) : NULL, name) != 0)
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), name);
}

void
ember_timeline_view_install_pointer (EmberTimeViewClass *klass)
{
  EMBER_VIEW_CLASS (klass)->click = click;
  klass->begin_drag = begin_drag;
  klass->drag = drag;
}

void
ember_timeline_view_add_controllers (EmberTimelineView *self)
{
  GtkGesture *secondary = gtk_gesture_click_new ();
  GtkEventController *motion = gtk_event_controller_motion_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (secondary), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped (secondary, "released", G_CALLBACK (on_secondary_click), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (secondary));
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
}
