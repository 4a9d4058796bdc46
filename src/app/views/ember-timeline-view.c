#include "analysis/path/ember-sentence.h"
#include "app/views/ember-timeline-cards.h"
#include "app/views/ember-timeline-view-private.h"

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
  timeline.caption = self->caption;
  timeline.hides_names = self->hides_names;
  timeline.shows_cursor = self->shows_cursor;
  timeline.drop_line = self->drop_line;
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
jump (EmberTimeView *view, EmberViewport viewport)
{
  ember_document_jump (EMBER_TIMELINE_VIEW (view)->document, viewport);
}

void
ember_timeline_view_tracks_changed (EmberTimelineView *self)
{
  ember_document_tracks_changed (self->document);
}

void
ember_timeline_view_filter_tracks (EmberTimelineView *self, const char *text)
{
  if (g_str_equal (text, timeline_of (self).layout->filter))
    return;
  ember_layout_set_filter (timeline_of (self).layout, text);
  ember_view_set_scroll (EMBER_VIEW (self), 0);
  ember_timeline_view_tracks_changed (self);
}

void
ember_timeline_view_set_side (EmberTimelineView *self, const char *caption, gboolean hides_names)
{
  self->caption = caption;
  self->hides_names = hides_names;
  ember_view_repaint (EMBER_VIEW (self));
}

static void
reveal (EmberTimelineView *self)
{
  EmberTimeline timeline = timeline_of (self);
  const EmberBand *band =
      ember_layout_expose (timeline.layout, ember_document_get_revealed_track (self->document), timeline.selected);
  EmberRect place = ember_timeline_locate_band (&timeline, band);

  ember_layout_set_cursor (timeline.layout, band->lane);
  if (timeline.selected != EMBER_NONE)
    ember_timeline_locate_on (&timeline, band, timeline.selected, &place);
  ember_timeline_view_tracks_changed (self);
  if (!band->is_pinned)
    ember_view_scroll_to (EMBER_VIEW (self), place, ember_timeline_areas (&timeline).scrolled.y);
}

/* Brings both ranks of a selected collective into sight. If they do not fit, the late one stays. */
static void
scroll_to_collective (EmberTimelineView *self)
{
  const GArray *joined = timeline_of (self).joined;
  if (!joined || g_array_index (joined, guint32, 0) != timeline_of (self).selected)
    return;

  for (guint i = 2; i-- > 0;)
    {
      EmberTimeline timeline = timeline_of (self);
      const EmberBand *band = ember_layout_find_slice (timeline.layout, g_array_index (joined, guint32, i));

      if (band && !band->is_pinned)
        ember_view_scroll_to (EMBER_VIEW (self), ember_timeline_locate_band (&timeline, band),
                              ember_timeline_areas (&timeline).scrolled.y);
    }
}

static void
on_scrolled (EmberTimelineView *self)
{
  if (!self->owes_scroll)
    ember_document_set_scroll (self->document,
                               ember_view_get_scroll (EMBER_VIEW (self)) / ember_view_get_unit (EMBER_VIEW (self)));
}

static void
ember_timeline_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  EmberTimelineView *self = EMBER_TIMELINE_VIEW (widget);
  EmberTimeline timeline = timeline_of (self);

  ember_layout_fit (timeline.layout, height - ember_timeline_areas (&timeline).scrolled.y);
  GTK_WIDGET_CLASS (ember_timeline_view_parent_class)->size_allocate (widget, width, height, baseline);
  if (self->owes_scroll)
    {
      ember_view_set_scroll (EMBER_VIEW (self),
                             ember_document_get_timeline (self->document).scroll * timeline.layout->unit);
      self->owes_scroll = FALSE;
      scroll_to_collective (self);
      /* The scrollbar's slider has moved, and GTK forgets a request for layout that is made during one. */
      GTK_WIDGET_CLASS (ember_timeline_view_parent_class)->size_allocate (widget, width, height, baseline);
    }
  if (self->menu)
    gtk_popover_present (GTK_POPOVER (self->menu));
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
  if ((changes & EMBER_CHANGED_SELECTION) && selected != EMBER_NONE)
    {
      const EmberBand *band = ember_layout_find_slice (timeline_of (self).layout, selected);

      ember_layout_set_cursor (timeline_of (self).layout, band ? band->lane : NULL);
      self->shows_cursor = FALSE;
    }
  self->owes_scroll |= (changes & EMBER_CHANGED_SCROLL) != 0;
  if (changes & (EMBER_CHANGED_SCROLL | EMBER_CHANGED_PROFILE))
    gtk_widget_queue_allocate (GTK_WIDGET (self));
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
ember_timeline_view_dispose (GObject *object)
{
  g_clear_pointer (&EMBER_TIMELINE_VIEW (object)->menu, gtk_widget_unparent);
  G_OBJECT_CLASS (ember_timeline_view_parent_class)->dispose (object);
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
  G_OBJECT_CLASS (klass)->dispose = ember_timeline_view_dispose;
  GTK_WIDGET_CLASS (klass)->size_allocate = ember_timeline_view_size_allocate;
  time_class->get_axis = get_axis;
  time_class->set_viewport = set_viewport;
  time_class->jump = jump;
  g_signal_new ("edit-bookmark", EMBER_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
  g_signal_new ("edit-filter", EMBER_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  ember_timeline_view_install_pointer (time_class);
  ember_timeline_view_install_track_actions (GTK_WIDGET_CLASS (klass));
  ember_timeline_view_install_actions (GTK_WIDGET_CLASS (klass));
}

static void
ember_timeline_view_init (EmberTimelineView *self)
{
  self->dragged = EMBER_ALL_TIME;
  self->owes_scroll = TRUE;
  ember_timeline_view_add_controllers (self);
  g_signal_connect (self, "scrolled", G_CALLBACK (on_scrolled), NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "ember-timeline");
  gtk_widget_set_size_request (GTK_WIDGET (self), 240, 84);
  ember_set_accessible_name (self, _ ("Timeline"));
}
