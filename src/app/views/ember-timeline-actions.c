/* The timeline's keys. */
#include "analysis/ember-neighbours.h"
#include "app/views/ember-timeline-view-private.h"
#include "app/widgets/ember-copy-details.h"
#include "model/ember-index.h"
#include "render/ember-saved-view.h"

static EmberDocument *
document_of (GtkWidget *widget)
{
  return ember_timeline_view_get_document (EMBER_TIMELINE_VIEW (widget));
}

static EmberTimeline
timeline_of (GtkWidget *widget)
{
  return ember_timeline_view_get_timeline (EMBER_TIMELINE_VIEW (widget));
}

/* Returns: the slice nearest to @time on the next band above or below @from, or on the first if that is NULL */
static guint32
find_on_next_band (EmberLayout *layout, const EmberBand *from, gint64 time, int direction)
{
  guint count = ember_layout_count_bands (layout);
  gboolean is_past = from == NULL;

  for (guint step = 0; step < count; step++)
    {
      const EmberBand *band = ember_layout_get_band (layout, direction > 0 ? step : count - 1 - step);

      if (is_past && band->drawn && band->drawn->n_slices > 0)
        {
          ember_layout_set_cursor (layout, band->lane);
          return ember_track_find_nearest (band->drawn, time);
        }
      is_past |= band == from;
    }
  return EMBER_NONE;
}

/* On the row above or below, or beside it. The keys follow what is drawn, and so pass over folded frames. */
static guint32
find_neighbour (const EmberLayout *layout, const EmberBand *band, guint32 id, gboolean is_beside, int direction)
{
  const EmberProfile *profile = layout->profile;
  const EmberSlice *slice = ember_profile_slice (profile, id);

  if (!band || band->drawn == band->track)
    return (is_beside ? ember_slice_find_beside : ember_slice_find_across) (profile, id, direction);
  if (is_beside)
    return ember_track_find_picked_neighbour (band->drawn, slice, id, direction);

  guint row = ember_layout_find_row (layout, band->lane, id) + (guint) direction;
  if (row >= band->drawn->n_rows)
    return EMBER_NONE;
  return ember_track_find_near (band->drawn, row, slice->start + slice->duration / 2,
                                direction < 0 ? EMBER_TIME_LIMIT : slice->duration / 2);
}

static void
go (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberTimeline timeline = timeline_of (widget);
  EmberLayout *layout = timeline.layout;
  const EmberBand *cursor =
      EMBER_TIMELINE_VIEW (widget)->shows_cursor ? ember_layout_find_lane (layout, layout->cursor) : NULL;
  gboolean is_beside = g_str_equal (action, "timeline.beside");
  int direction = g_variant_get_int32 (parameter);
  gint64 time = timeline.selected == EMBER_NONE ? ember_viewport_time_at (&timeline.viewport, 0)
                                                : ember_profile_slice (layout->profile, timeline.selected)->start;
  guint32 next = EMBER_NONE;

  if (cursor && cursor->drawn && cursor->drawn->n_slices > 0)
    next = ember_track_find_nearest (cursor->drawn, time);
  else if (cursor || timeline.selected == EMBER_NONE)
    next = find_on_next_band (layout, cursor, time, 1);
  else
    {
      next = find_neighbour (layout, ember_layout_find_slice (layout, timeline.selected), timeline.selected, is_beside,
                             direction);
      if (next == EMBER_NONE && !is_beside)
        next = find_on_next_band (layout,
                                  ember_layout_find_place (layout,
                                                           ember_profile_track_of (layout->profile, timeline.selected),
                                                           timeline.selected),
                                  time, direction);
    }
  if (next != EMBER_NONE)
    ember_document_select (document_of (widget), next, EMBER_SHOW_IN_VIEW);
}

static void
fit_range (GtkWidget *widget, const char *action, GVariant *unused)
{
  if (!ember_range_is_all (timeline_of (widget).range))
    ember_document_jump (document_of (widget), ember_viewport_fit (timeline_of (widget).range, EMBER_SLICE_MARGIN));
}

static void
clear_range (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_document_set_range (document_of (widget), EMBER_ALL_TIME);
}

static void
fit (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTimeline timeline = timeline_of (widget);

  if (timeline.selected != EMBER_NONE)
    ember_document_select (document_of (widget), timeline.selected, EMBER_SHOW_FITTED);
  else if (!ember_range_is_all (timeline.range))
    gtk_widget_activate_action (widget, "timeline.fit-range", NULL);
  else
    ember_document_jump (document_of (widget), ember_first_viewport (timeline.layout->profile,
                                                                     ember_document_get_bounds (document_of (widget))));
}

static void
mark_range (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTimeline timeline = timeline_of (widget);
  const EmberSlice *slice =
      timeline.selected == EMBER_NONE ? NULL : ember_profile_slice (timeline.layout->profile, timeline.selected);

  ember_document_set_range (document_of (widget), slice ? (EmberRange){ slice->start, ember_slice_end (slice) }
                                                        : ember_viewport_range (&timeline.viewport));
}

static void
jump (GtkWidget *widget, const char *action, GVariant *unused)
{
  if (!ember_document_follow_link (document_of (widget)))
    ember_toast (widget, _ ("Select a launch or its GPU work to jump between them"));
}

static void
go_to_operator (GtkWidget *widget, const char *action, GVariant *unused)
{
  if (!ember_document_go_to_operator (document_of (widget)))
    ember_toast (widget, _ ("Select a launch or its GPU work to go to its operator"));
}

static void
step (GtkWidget *widget, const char *action, GVariant *direction)
{
  ember_document_step (document_of (widget), g_variant_get_int32 (direction));
}

static void
toggle_path (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_document_toggle_path (document_of (widget));
}

/* Goes to the longest gap in view, and from a selected one to the next longest. */
static void
select_gap (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTimeline timeline = timeline_of (widget);
  const EmberProfile *profile = timeline.layout->profile;
  const EmberRange view = ember_viewport_range (&timeline.viewport);
  gint64 limit = timeline.gap.start < timeline.gap.end ? timeline.gap.end - timeline.gap.start : G_MAXINT64;
  gint64 longest = 0, time = 0;
  const EmberGroup *device = NULL;

  for (guint g = 0; g < profile->n_groups; g++)
    for (guint i = ember_spans_first_ending_after (profile->groups[g]->busy, 0, view.start);
         i < profile->groups[g]->busy->len; i++)
      {
        const EmberRange gap = ember_timeline_get_gap (&timeline, profile->groups[g], i);
        gint64 length = gap.end - gap.start;
        if (gap.start >= view.end)
          break;

        if (length > longest && gap.end > view.start
            && (length < limit || (length == limit && gap.start > timeline.gap.start)))
          {
            longest = length;
            time = gap.start;
            device = profile->groups[g];
          }
      }
  if (!device)
    {
      ember_toast (widget, _ ("No other idle gap of a GPU is in view"));
      return;
    }

  const EmberBand *header = ember_layout_find_header (timeline.layout, device);
  ember_document_select_gap (document_of (widget), device, time);
  if (header)
    ember_view_scroll_to (EMBER_VIEW (widget), ember_timeline_locate_band (&timeline, header),
                          ember_timeline_areas (&timeline).scrolled.y);
}

static void
clear (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_document_select (document_of (widget), EMBER_NONE, EMBER_SHOW_IN_PLACE);
  ember_document_set_range (document_of (widget), EMBER_ALL_TIME);
  ember_document_light (document_of (widget), NULL, NULL, EMBER_SHOW_IN_PLACE);
}

static void
light (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTimeline timeline = timeline_of (widget);

  if (timeline.selected != EMBER_NONE)
    ember_document_light_name (document_of (widget),
                               ember_profile_slice (timeline.layout->profile, timeline.selected)->name,
                               EMBER_SHOW_IN_PLACE);
}

static void
go_to_counterpart (GtkWidget *widget, const char *action, GVariant *unused)
{
  gtk_widget_activate_action (widget, "content.go-to-counterpart", NULL);
}

static void
travel (GtkWidget *widget, const char *action, GVariant *direction)
{
  ember_document_travel (document_of (widget), g_variant_get_int32 (direction));
}

static void
go_to_step (GtkWidget *widget, const char *action, GVariant *direction)
{
  guint count = 0;

  if (!ember_document_go_to_step (document_of (widget), g_variant_get_int32 (direction)))
    {
      ember_document_find_step (document_of (widget), &count);
      ember_toast (widget, count > 0 ? _ ("There is no further step") : _ ("The profile marks no steps"));
      return;
    }

  guint number = ember_document_find_step (document_of (widget), &count);
  g_autofree char *text = g_strdup_printf (_ ("Step %u of %u"), number, count);
  ember_view_announce (EMBER_VIEW (widget), text);
}

/* At the selected slice, or else over the range, or else at the pointer or in the middle of the view. */
static void
add_bookmark (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTimeline timeline = timeline_of (widget);
  gint64 time = g_str_equal (action, "timeline.bookmark-here") ? EMBER_TIMELINE_VIEW (widget)->menu_time : EMBER_ABSENT;
  gboolean takes_range = !ember_range_is_all (timeline.range)
                         && (time == EMBER_ABSENT || (time >= timeline.range.start && time <= timeline.range.end));
  double x = 0, y = 0;

  if (time == EMBER_ABSENT)
    time = ember_view_get_pointer (EMBER_VIEW (widget), &x, &y) && x >= ember_timeline_areas (&timeline).ruler.x
               ? ember_timeline_time_at (&timeline, x)
               : ember_viewport_time_at (&timeline.viewport, 0.5);

  EmberRange place = takes_range ? timeline.range : (EmberRange){ time, time };
  if (timeline.selected != EMBER_NONE)
    {
      const EmberSlice *slice = ember_profile_slice (timeline.layout->profile, timeline.selected);

      place = (EmberRange){ slice->start, ember_slice_end (slice) };
    }
  g_signal_emit_by_name (widget, "edit-bookmark", ember_document_add_bookmark (document_of (widget), place, ""));
}

static void
list_bookmarks (GtkWidget *widget, const char *action, GVariant *unused)
{
  g_signal_emit_by_name (widget, "edit-bookmark", EMBER_NONE);
}

static void
edit_filter (GtkWidget *widget, const char *action, GVariant *unused)
{
  g_signal_emit_by_name (widget, "edit-filter");
}

static void
open_menu (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTimeline timeline = timeline_of (widget);
  const EmberBand *band = ember_layout_find_lane (timeline.layout, timeline.layout->cursor);
  const EmberRect ruler = ember_timeline_areas (&timeline).ruler;
  EmberRect place = band ? ember_timeline_locate_band (&timeline, band) : ruler;

  if (timeline.selected != EMBER_NONE)
    ember_timeline_locate_on (&timeline, band, timeline.selected, &place);
  EMBER_TIMELINE_VIEW (widget)->menu_time = EMBER_ABSENT;
  ember_timeline_view_open_menu (EMBER_TIMELINE_VIEW (widget), CLAMP (place.x, ruler.x, timeline.width - 1),
                                 CLAMP (place.y + timeline.layout->unit, 0, timeline.height - 1));
}

static void
copy (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_copy_details (widget, document_of (widget));
}

void
ember_timeline_view_install_actions (GtkWidgetClass *klass)
{
  static const EmberKeyedAction actions[] = {
    { "timeline.beside", go, "Right", "Left" },
    { "timeline.across", go, "Down", "Up" },
    { "timeline.step", step, "n|Return|KP_Enter|F3|<Control>g", "<Shift>n|<Shift>Return|<Shift>F3|<Control><Shift>g" },
    { "timeline.fit", fit, "f" },
    { "timeline.mark", mark_range, "m" },
    { "timeline.jump", jump, "j|bracketleft|bracketright" },
    { "timeline.operator", go_to_operator, "<Shift>j" },
    { "timeline.path", toggle_path, "l" },
    { "timeline.gap", select_gap, "i" },
    { "timeline.clear", clear, "Escape" },
    { "timeline.fit-range", fit_range },
    { "timeline.clear-range", clear_range },
    { "timeline.counterpart", go_to_counterpart, "x" },
    { "timeline.light", light },
    { "timeline.travel", travel, "<Alt>Right|Forward", "<Alt>Left|Back" },
    { "timeline.go-to-step", go_to_step, "period", "comma" },
    { "timeline.bookmark", add_bookmark, "b" },
    { "timeline.bookmark-here", add_bookmark },
    { "timeline.bookmarks", list_bookmarks, "<Shift>b" },
    { "timeline.filter", edit_filter, "t" },
    { "timeline.menu", open_menu, "<Shift>F10|Menu" },
    { "timeline.copy", copy, "<Control>c" },
  };

  ember_install_actions (klass, actions, G_N_ELEMENTS (actions));
}
