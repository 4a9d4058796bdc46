/* The timeline's commands for tracks. They act on the cursor: the lane that was last clicked or gone to. */
#include "app/views/ember-timeline-view-private.h"

#define HEIGHT_STEP 1.5

static EmberLayout *
layout_of (GtkWidget *widget)
{
  return ember_timeline_view_get_timeline (EMBER_TIMELINE_VIEW (widget)).layout;
}

static void
announce_lane (EmberTimelineView *self, const EmberLane *lane)
{
  const char *words[5] = { lane->title };
  guint count = 1;

  if (lane->state.is_hidden)
    words[count++] = _ ("hidden");
  if (lane->state.is_collapsed || ember_lane_holds_lanes (lane))
    words[count++] = lane->state.is_collapsed ? _ ("collapsed") : _ ("expanded");
  if (lane->state.is_pinned)
    words[count++] = _ ("pinned");

  g_autofree char *text = g_strjoinv (", ", (char **) words);
  ember_view_announce (EMBER_VIEW (self), text);
}

static void
show_cursor (GtkWidget *widget)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW (widget);
  EmberTimeline timeline = ember_timeline_view_get_timeline (self);
  const EmberBand *band = ember_layout_find_lane (timeline.layout, timeline.layout->cursor);

  self->shows_cursor = TRUE;
  announce_lane (self, timeline.layout->cursor);
  ember_timeline_view_tracks_changed (self);
  if (band && !band->is_pinned)
    {
      EmberRect place = ember_timeline_locate_band (&timeline, band);

      place.height = MIN (place.height, timeline.layout->unit * 2);
      ember_view_scroll_to (EMBER_VIEW (self), place, ember_timeline_areas (&timeline).scrolled.y);
    }
}

/* Returns: (nullable) */
static EmberLane *
require_cursor (GtkWidget *widget)
{
  if (!layout_of (widget)->cursor)
    ember_toast (widget, _ ("Choose a track first: select a slice, or press Ctrl+Down"));
  return layout_of (widget)->cursor;
}

/* From a lane that is out of sight, it goes by the lane's place in the tree. */
static void
move_cursor (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberLayout *layout = layout_of (widget);
  const EmberBand *band = ember_layout_find_lane (layout, layout->cursor);
  guint count = ember_layout_count_bands (layout), direction = (guint) g_variant_get_int32 (parameter), place = 0;
  if (count == 0)
    return;

  if (!band && layout->cursor)
    {
      g_autoptr (GPtrArray) all = ember_lane_list (layout->root);

      g_ptr_array_find (all, layout->cursor, &place);
      for (; place < all->len && !band; place += direction)
        band = ember_layout_find_lane (layout, all->pdata[place]);
      direction = 0;
    }
  for (place = 0; band && ember_layout_get_band (layout, place) != band;)
    place++;
  place += band && place + direction < count ? direction : 0;
  ember_layout_set_cursor (layout, ember_layout_get_band (layout, place)->lane);
  show_cursor (widget);
}

static void
move_lane (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberLane *lane = require_cursor (widget);
  int direction = g_variant_get_int32 (parameter);
  guint place = 0;
  if (!lane)
    return;

  const GPtrArray *siblings = lane->parent->children;
  g_ptr_array_find (lane->parent->children, lane, &place);
  for (place += (guint) direction; place < siblings->len; place += (guint) direction)
    if (ember_layout_find_lane (layout_of (widget), siblings->pdata[place])
        && ((EmberLane *) siblings->pdata[place])->state.is_pinned == lane->state.is_pinned)
      {
        ember_layout_move (layout_of (widget), lane, siblings->pdata[place], direction > 0);
        break;
      }
  show_cursor (widget);
}

static void
resize_lane (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberLayout *layout = layout_of (widget);
  const EmberBand *band = ember_layout_find_lane (layout, require_cursor (widget));

  if (!band || ember_lane_holds_lanes (band->lane))
    return;

  double rows = band->height - 2 * band->padding;
  ember_layout_set_height (layout, band->lane,
                           2 * band->padding
                               + (g_variant_get_int32 (parameter) > 0 ? rows * HEIGHT_STEP : rows / HEIGHT_STEP));
  show_cursor (widget);
}

static void
resize_names (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberLayout *layout = layout_of (widget);
  double now = layout->names_width > 0
                   ? layout->names_width
                   : ember_layout_get_names_width (layout, gtk_widget_get_width (widget)) / layout->unit;

  ember_layout_set_names_width (layout, now + 2 * g_variant_get_int32 (parameter));
  ember_timeline_view_tracks_changed (EMBER_TIMELINE_VIEW (widget));
}

static void
change_lane (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberLane *lane = require_cursor (widget);
  if (!lane)
    return;

  while (g_str_equal (action, "timeline.collapse-group") && lane->type != EMBER_LANE_HEADER)
    lane = lane->parent;

  EmberLaneState state = lane->state;
  if (g_str_equal (action, "timeline.pin"))
    state.is_pinned = !state.is_pinned;
  else if (g_str_equal (action, "timeline.hide"))
    state.is_hidden = !state.is_hidden;
  else if (g_str_equal (action, "timeline.python"))
    state.shows_python = !state.shows_python;
  else if (g_str_equal (action, "timeline.usual-height"))
    state.scale = 1;
  else
    state.is_collapsed = !state.is_collapsed;
  ember_layout_set_state (layout_of (widget), lane, state);
  announce_lane (EMBER_TIMELINE_VIEW (widget), lane);
  ember_timeline_view_tracks_changed (EMBER_TIMELINE_VIEW (widget));
}

static void
show_hidden (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_layout_show_hidden (layout_of (widget));
  ember_timeline_view_tracks_changed (EMBER_TIMELINE_VIEW (widget));
}

static void
reset (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_layout_reset (layout_of (widget));
  ember_view_set_scroll (EMBER_VIEW (widget), 0);
  gtk_widget_queue_allocate (widget);
  ember_timeline_view_tracks_changed (EMBER_TIMELINE_VIEW (widget));
}

void
ember_timeline_view_install_track_actions (GtkWidgetClass *klass)
{
  static const EmberKeyedAction actions[] = {
    { "timeline.cursor", move_cursor, "<Control>Down", "<Control>Up" },
    { "timeline.move", move_lane, "<Alt>Down", "<Alt>Up" },
    { "timeline.resize", resize_lane, "<Shift>Down", "<Shift>Up" },
    { "timeline.resize-names", resize_names, "<Shift>Right", "<Shift>Left" },
    { "timeline.pin", change_lane, "p" },
    { "timeline.hide", change_lane, "h" },
    { "timeline.python", change_lane, "y" },
    { "timeline.collapse", change_lane, "c" },
    { "timeline.collapse-group", change_lane, "<Shift>c" },
    { "timeline.usual-height", change_lane },
    { "timeline.show-hidden", show_hidden, "<Shift>h" },
    { "timeline.reset", reset },
  };

  ember_install_actions (klass, actions, G_N_ELEMENTS (actions));
}
