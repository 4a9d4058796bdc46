#include "app/views/ember-frames-view.h"

#include "analysis/frames/ember-pacing.h"
#include "base/ember-units.h"

#include <math.h>

enum
{
  NEIGHBOURS = 40
};

struct _EmberFramesView
{
  EmberTimeView parent_instance;
  EmberFrames *frames[2];
  EmberFramesGraph graph;
};

G_DEFINE_FINAL_TYPE (EmberFramesView, ember_frames_view, EMBER_TYPE_TIME_VIEW)

static guint chosen_signal;

/* Returns: (nullable): NULL while there are no frames */
static EmberFramesGraph *
graph_of (gpointer view)
{
  EmberFramesGraph *graph = &EMBER_FRAMES_VIEW (view)->graph;

  graph->width = gtk_widget_get_width (view);
  graph->height = gtk_widget_get_height (view);
  graph->unit = ember_view_get_unit (view);
  graph->scroll = ember_view_get_scroll (view);
  return graph->sources[0] ? graph : NULL;
}

static double
get_full_height (EmberView *view)
{
  return graph_of (view) ? ember_frames_graph_full_height (graph_of (view)) : 0;
}

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  if (graph_of (view))
    ember_frames_graph_paint (graph_of (view), canvas);
  else if (EMBER_FRAMES_VIEW (view)->frames[0])
    ember_canvas_text (canvas, (EmberRect){ 0, 0, canvas->width, canvas->height }, _ ("No frames were found"),
                       canvas->theme.dim_text, EMBER_TEXT_CENTER);
}

static EmberAxis
get_axis (EmberTimeView *view)
{
  const EmberFramesGraph *graph = graph_of (view);

  return graph ? (EmberAxis){ graph->viewport, ember_frames_graph_bounds (graph), ember_frames_graph_area (graph) }
               : (EmberAxis){ { 0, 0, 1 }, { 0, 1 }, { 0, 0, 1, 1 } };
}

static void
set_viewport (EmberTimeView *view, EmberViewport viewport)
{
  EMBER_FRAMES_VIEW (view)->graph.viewport = viewport;
  ember_view_repaint (EMBER_VIEW (view));
}

static char *
describe_frame (const EmberFrameSource *source, guint index)
{
  const EmberFrame *frame = &source->frames[index];

  if (source->origin == EMBER_FRAMES_STEPS)
    return g_strdup_printf ("#%u\n%s", index + 1, ember_format (frame->ms, EMBER_UNIT_MILLISECONDS).text);
  if (isnan (frame->ms))
    return g_strdup_printf ("#%u\n%s", index + 1, ember_format (frame->fps, EMBER_UNIT_FPS).text);

  GString *text = g_string_new (NULL);
  g_string_printf (text, "#%u\n%s, %s", index + 1, ember_format (frame->ms, EMBER_UNIT_MILLISECONDS).text,
                   ember_format (frame->fps, EMBER_UNIT_FPS).text);
  if (source->pacing && source->pacing->bounds[index] != EMBER_FRAME_BOUND_UNKNOWN)
    g_string_append_printf (text, "\n%s", ember_frame_bound_title (source->pacing->bounds[index]));
  for (EmberFrameCounter counter = 0; source->pacing && counter < EMBER_N_COUNTERS; counter++)
    if (!isnan (ember_frame_read (source, index, counter)))
      g_string_append_printf (
          text, "\n%s: %s %s", _ (ember_counter_info (counter)->title),
          ember_format (round (ember_frame_read (source, index, counter) * 100) / 100, EMBER_UNIT_NONE).text,
          ember_counter_info (counter)->unit);
  return g_string_free (text, FALSE);
}

static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  const EmberFramesGraph *graph = graph_of (view);
  guint frame = graph ? ember_frames_graph_hit (graph, x) : EMBER_NONE;

  if (frame == EMBER_NONE)
    return NULL;
  *outline = (EmberRect){ x, ember_frames_graph_area (graph).y, 1, graph->height - ember_frames_graph_area (graph).y };
  return describe_frame (graph->sources[0], frame);
}

static void
select_frame (EmberFramesView *self, guint index)
{
  g_autofree char *text = describe_frame (self->graph.sources[0], index);
  double place = ember_viewport_place (&self->graph.viewport, self->graph.sources[0]->frames[index].start);

  self->graph.selected = index;
  if (place < 0 || place > 1)
    ember_viewport_pan (&self->graph.viewport, place - 0.5);
  ember_view_announce (EMBER_VIEW (self), text);
  ember_view_repaint (EMBER_VIEW (self));
}

static void
choose (EmberFramesView *self, guint index)
{
  select_frame (self, index);
  g_signal_emit (self, chosen_signal, 0, &self->graph.sources[0]->frames[index]);
}

static void
zoom_to_selected (EmberFramesView *self)
{
  const EmberFrameSource *source = self->graph.sources[0];
  guint index = self->graph.selected;
  const EmberFrame *last = &source->frames[MIN (index + NEIGHBOURS, source->n_frames - 1)];

  set_viewport (EMBER_TIME_VIEW (self),
                ember_viewport_fit (
                    (EmberRange){ source->frames[index - MIN (index, NEIGHBOURS)].start, last->start + last->length },
                    EMBER_RUN_MARGIN));
}

static void
click (EmberView *view, int count, double x, double y)
{
  guint frame = graph_of (view) ? ember_frames_graph_hit (graph_of (view), x) : EMBER_NONE;

  if (frame != EMBER_NONE)
    choose (EMBER_FRAMES_VIEW (view), frame);
  if (frame != EMBER_NONE && count > 1)
    zoom_to_selected (EMBER_FRAMES_VIEW (view));
}

static void
go (GtkWidget *widget, const char *action, GVariant *direction)
{
  const EmberFramesGraph *graph = graph_of (widget);
  if (!graph)
    return;

  guint next = graph->selected == EMBER_NONE ? graph->sources[0]->slowest
                                             : graph->selected + (guint) g_variant_get_int32 (direction);
  if (next < graph->sources[0]->n_frames)
    choose (EMBER_FRAMES_VIEW (widget), next);
}

void
ember_frames_view_go_to (EmberFramesView *self, EmberRange range)
{
  for (guint i = 0; graph_of (self) && i < self->graph.sources[0]->n_frames; i++)
    if (self->graph.sources[0]->frames[i].start >= range.start)
      {
        select_frame (self, i);
        zoom_to_selected (self);
        return;
      }
}

static void
drop_frames (EmberFramesView *self)
{
  for (guint side = 0; side < 2; side++)
    g_clear_pointer (&self->frames[side], ember_frames_unref);
}

void
ember_frames_view_set (EmberFramesView *self, EmberFrames *frames, guint index, EmberFrames *other)
{
  EmberFrames *held[] = { ember_frames_ref (frames), other ? ember_frames_ref (other) : NULL };
  const EmberFrameSource *source = index < frames->n_sources ? &frames->sources[index] : NULL;
  gboolean keeps_view =
      source && graph_of (self) && g_str_equal (source->name, self->graph.sources[0]->name)
      && self->graph.viewport.length < ember_viewport_fit (ember_frames_graph_bounds (&self->graph), 0).length;

  drop_frames (self);
  memcpy (self->frames, held, sizeof held);
  self->graph.sources[0] = source;
  self->graph.sources[1] = other ? ember_frames_get_default (other, TRUE) : NULL;
  self->graph.selected = EMBER_NONE;
  if (source && !keeps_view)
    self->graph.viewport = ember_viewport_fit (ember_frames_graph_bounds (&self->graph), EMBER_RUN_MARGIN);
  if (source)
    ember_viewport_clamp (&self->graph.viewport, ember_frames_graph_bounds (&self->graph));
  ember_view_repaint (EMBER_VIEW (self));
}

void
ember_frames_view_show_fps (EmberFramesView *self, gboolean shows_fps)
{
  self->graph.shows_fps = shows_fps;
  ember_view_repaint (EMBER_VIEW (self));
}

static void
ember_frames_view_finalize (GObject *object)
{
  drop_frames (EMBER_FRAMES_VIEW (object));
  G_OBJECT_CLASS (ember_frames_view_parent_class)->finalize (object);
}

static void
ember_frames_view_class_init (EmberFramesViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_frames_view_finalize;
  EMBER_VIEW_CLASS (klass)->paint = paint;
  EMBER_VIEW_CLASS (klass)->describe = describe;
  EMBER_VIEW_CLASS (klass)->get_full_height = get_full_height;
  EMBER_VIEW_CLASS (klass)->click = click;
  EMBER_TIME_VIEW_CLASS (klass)->get_axis = get_axis;
  EMBER_TIME_VIEW_CLASS (klass)->set_viewport = set_viewport;
  chosen_signal = g_signal_new ("frame-chosen", EMBER_TYPE_FRAMES_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_install_action (widget_class, "frames.go", "i", go);
  ember_bind_keys (widget_class, "Left", "frames.go", g_variant_new_int32 (-1));
  ember_bind_keys (widget_class, "Right", "frames.go", g_variant_new_int32 (1));
}

static void
ember_frames_view_init (EmberFramesView *self)
{
  gtk_widget_set_size_request (GTK_WIDGET (self), 200, 90);
  ember_set_accessible_name (self, _ ("Frames"));
}
