#include "app/views/ember-timeline-view.h"

#include "analysis/path/ember-sentence.h"
#include "app/views/ember-timeline-cards.h"

struct _EmberTimelineView
{
  EmberTimeView parent_instance;
  EmberDocument *document;
  gboolean drags_overview;
  double grip;        /* where the overview's window was taken hold of */
  EmberRange dragged; /* a range that is still being drawn: tables wait until it is let go */
};

G_DEFINE_FINAL_TYPE (EmberTimelineView, ember_timeline_view, EMBER_TYPE_TIME_VIEW)

EmberDocument *
ember_timeline_view_get_document (EmberTimelineView *self)
{
  return self->document;
}

EmberTimeline
ember_timeline_view_get_timeline (EmberTimelineView *self)
{
  EmberTimeline timeline = ember_document_get_timeline (self->document);

  ember_layout_set_unit (timeline.layout, ember_view_get_unit (EMBER_VIEW (self)));
  timeline.width = gtk_widget_get_width (GTK_WIDGET (self));
  timeline.height = gtk_widget_get_height (GTK_WIDGET (self));
  timeline.scroll = ember_view_get_scroll (EMBER_VIEW (self));
  if (!ember_range_is_all (self->dragged))
    timeline.range = self->dragged;
  return timeline;
}

static EmberTimeline
timeline_of (gpointer view)
{
  return ember_timeline_view_get_timeline (view);
}

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  EmberTimeline timeline = timeline_of (view);

  if (timeline.viewport.length >= (double) timeline.layout->profile->span && !ember_view_is_saving (view))
    timeline.hint = _ ("Scroll to zoom");
  ember_timeline_paint (&timeline, canvas);
}

static double
get_full_height (EmberView *view)
{
  EmberTimeline timeline = timeline_of (view);

  return ember_timeline_areas (&timeline).scrolled.y + timeline.layout->scrolled_height;
}

static EmberAxis
get_axis (EmberTimeView *view)
{
  EmberTimeline timeline = timeline_of (view);

  return (EmberAxis){ timeline.viewport, ember_document_get_bounds (EMBER_TIMELINE_VIEW (view)->document),
                      ember_timeline_areas (&timeline).ruler };
}

static void
set_viewport (EmberTimeView *view, EmberViewport viewport)
{
  ember_document_set_viewport (EMBER_TIMELINE_VIEW (view)->document, viewport);
}

static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  EmberTimeline timeline = timeline_of (view);

  return ember_timeline_describe (&timeline, x, y, outline);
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
  EmberTimelinePart part = ember_timeline_hit (&timeline, x, y).part;
  EmberRect window = ember_timeline_overview_window (&timeline);

  self->drags_overview = part == EMBER_AT_OVERVIEW;
  self->grip = ember_rect_contains (window, x, y) ? x - window.x : window.width / 2;
  if (self->drags_overview)
    move_window (self, x);
  return part == EMBER_AT_OVERVIEW || part == EMBER_AT_RULER
         || (part == EMBER_AT_TRACK && (modifiers & GDK_SHIFT_MASK));
}

static void
drag (EmberTimeView *view, double from_x, double x, gboolean is_last)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW (view);
  EmberTimeline timeline = timeline_of (self);
  EmberRange range = { ember_timeline_time_at (&timeline, MIN (from_x, x)),
                       ember_timeline_time_at (&timeline, MAX (from_x, x)) };

  if (self->drags_overview)
    {
      move_window (self, x);
      return;
    }
  self->dragged = is_last ? EMBER_ALL_TIME : range;
  if (is_last)
    ember_document_set_range (self->document, range);
  ember_view_repaint (EMBER_VIEW (self));
}

static void
click (EmberView *view, int count, double x, double y)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW (view);
  EmberTimeline timeline = timeline_of (self);
  EmberHit hit = ember_timeline_hit (&timeline, x, y);

  if (hit.part == EMBER_AT_RULER)
    ember_document_set_range (self->document, EMBER_ALL_TIME);
  else if (hit.part == EMBER_AT_PIN)
    ember_layout_toggle_pinned (timeline.layout, hit.band->track);
  else if (hit.part == EMBER_AT_NAME && hit.band)
    ember_layout_toggle_collapsed (timeline.layout, hit.band);
  else if (hit.segment)
    ember_document_go_to_segment (self->document, hit.segment, count > 1 ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
  else if (hit.gap.start < hit.gap.end)
    ember_document_select_gap (self->document, hit.band->group, ember_timeline_time_at (&timeline, x));
  else if (hit.part == EMBER_AT_TRACK)
    {
      if (timeline.lit && hit.slice != EMBER_NONE && !ember_matches_contain (timeline.lit, hit.slice))
        ember_document_light (self->document, NULL, NULL, EMBER_SHOW_IN_PLACE);
      ember_document_select (self->document, hit.slice, count > 1 ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
    }
  ember_view_repaint (view);
}

static void
reveal (EmberTimelineView *self)
{
  EmberTimeline timeline = timeline_of (self);
  const EmberTrack *track = ember_document_get_revealed_track (self->document);

  ember_layout_expose (timeline.layout, track);

  const EmberBand *band = ember_layout_find (timeline.layout, track);
  EmberRect place = ember_timeline_locate_band (&timeline, band);
  if (timeline.selected != EMBER_NONE)
    ember_timeline_locate (&timeline, timeline.selected, &place);
  if (!band->is_pinned)
    ember_view_scroll_to (EMBER_VIEW (self), place, ember_timeline_areas (&timeline).scrolled.y);
}

static void
on_changed (EmberTimelineView *self, guint changes)
{
  guint32 selected = ember_document_get_timeline (self->document).selected;

  if (changes & EMBER_CHANGED_SELECTION)
    {
      const EmberExplanation *gap = ember_document_get_gap (self->document);
      g_autofree char *text =
          selected == EMBER_NONE ? (gap ? ember_explanation_describe_gap (gap) : NULL)
                                 : ember_slice_describe_briefly (ember_document_get_profile (self->document), selected);

      ember_view_announce (EMBER_VIEW (self), text ? text : "");
    }
  if (changes & EMBER_CHANGED_REVEAL)
    reveal (self);
  ember_view_repaint (EMBER_VIEW (self));
}

GtkWidget *
ember_timeline_view_new (EmberDocument *document)
{
  EmberTimelineView *self = g_object_new (EMBER_TYPE_TIMELINE_VIEW, NULL);

  self->document = g_object_ref (document);
  g_signal_connect_object (document, "changed", G_CALLBACK (on_changed), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}

static void
ember_timeline_view_finalize (GObject *object)
{
  g_clear_object (&EMBER_TIMELINE_VIEW (object)->document);
  G_OBJECT_CLASS (ember_timeline_view_parent_class)->finalize (object);
}

static void
ember_timeline_view_class_init (EmberTimelineViewClass *klass)
{
  EmberViewClass *view_class = EMBER_VIEW_CLASS (klass);
  EmberTimeViewClass *time_class = EMBER_TIME_VIEW_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_timeline_view_finalize;
  view_class->paint = paint;
  view_class->describe = describe;
  view_class->get_full_height = get_full_height;
  view_class->click = click;
  time_class->get_axis = get_axis;
  time_class->set_viewport = set_viewport;
  time_class->begin_drag = begin_drag;
  time_class->drag = drag;
  ember_timeline_view_install_actions (GTK_WIDGET_CLASS (klass));
}

static void
ember_timeline_view_init (EmberTimelineView *self)
{
  self->dragged = EMBER_ALL_TIME;
  gtk_widget_add_css_class (GTK_WIDGET (self), "ember-timeline");
  gtk_widget_set_size_request (GTK_WIDGET (self), 240, 84);
  ember_set_accessible_name (self, _ ("Timeline"));
}
