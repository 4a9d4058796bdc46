/* The timeline's keys. */
#include "analysis/ember-neighbours.h"
#include "app/views/ember-timeline-view.h"
#include "app/widgets/ember-copy-details.h"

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

/* Returns: the slice nearest to @time on the next track above or below @from, or on the first if that is NULL */
static guint32
find_on_next_track (const EmberLayout *layout, const EmberTrack *from, gint64 time, int direction)
{
  guint count = ember_layout_count_bands (layout);
  const EmberBand *here = from ? ember_layout_find_place (layout, from) : NULL;
  gboolean is_past = from == NULL;

  for (guint step = 0; step < count; step++)
    {
      const EmberBand *band = ember_layout_get_band (layout, direction > 0 ? step : count - 1 - step);

      if (is_past && band->track && band->track->n_slices > 0)
        return ember_track_find_nearest (band->track, time);
      is_past |= band == here;
    }
  return EMBER_NONE;
}

static void
go (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberTimeline timeline = timeline_of (widget);
  const EmberProfile *profile = timeline.layout->profile;
  int direction = g_variant_get_int32 (parameter);
  guint32 next = EMBER_NONE;

  if (timeline.selected == EMBER_NONE)
    next = find_on_next_track (timeline.layout, NULL, ember_viewport_time_at (&timeline.viewport, 0), 1);
  else if (g_str_equal (action, "timeline.beside"))
    next = ember_slice_find_beside (profile, timeline.selected, direction);
  else
    {
      next = ember_slice_find_across (profile, timeline.selected, direction);
      if (next == EMBER_NONE)
        next = find_on_next_track (timeline.layout, ember_profile_track_of (profile, timeline.selected),
                                   ember_profile_slice (profile, timeline.selected)->start, direction);
    }
  if (next != EMBER_NONE)
    ember_document_select (document_of (widget), next, EMBER_SHOW_IN_VIEW);
}

static void
fit (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTimeline timeline = timeline_of (widget);

  if (timeline.selected != EMBER_NONE)
    ember_document_select (document_of (widget), timeline.selected, EMBER_SHOW_FITTED);
  else if (!ember_range_is_all (timeline.range))
    ember_document_set_viewport (document_of (widget), ember_viewport_fit (timeline.range, EMBER_SLICE_MARGIN));
  else
    gtk_widget_activate_action (widget, "view.show-all", NULL);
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
change_track (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTimeline timeline = timeline_of (widget);
  const EmberTrack *track =
      timeline.selected == EMBER_NONE ? NULL : ember_profile_track_of (timeline.layout->profile, timeline.selected);

  if (!track)
    ember_toast (widget, _ ("Select a slice first"));
  else if (g_str_equal (action, "timeline.pin"))
    ember_layout_toggle_pinned (timeline.layout, track);
  else if (g_str_equal (action, "timeline.collapse"))
    ember_layout_toggle_collapsed (timeline.layout, ember_layout_find_place (timeline.layout, track));
  else
    ember_layout_toggle_collapsed (timeline.layout, ember_layout_find_header (timeline.layout, track->group));
  ember_view_repaint (EMBER_VIEW (widget));
}

static void
copy (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_copy_details (widget, document_of (widget));
}

void
ember_timeline_view_install_actions (GtkWidgetClass *klass)
{
  static const struct
  {
    const char *name;
    GtkWidgetActionActivateFunc activate;
    const char *keys, *back_keys;
  } actions[] = {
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
    { "timeline.pin", change_track, "p" },
    { "timeline.collapse", change_track, "c" },
    { "timeline.collapse-group", change_track, "<Shift>c" },
    { "timeline.copy", copy, "<Control>c" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (klass, actions[i].name, actions[i].back_keys ? "i" : NULL, actions[i].activate);
      ember_bind_keys (klass, actions[i].keys, actions[i].name, actions[i].back_keys ? g_variant_new_int32 (1) : NULL);
      if (actions[i].back_keys)
        ember_bind_keys (klass, actions[i].back_keys, actions[i].name, g_variant_new_int32 (-1));
    }
}
