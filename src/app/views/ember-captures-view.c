#include "app/views/ember-captures-view.h"

enum
{
  CURVES_WIDTH = 380
};

struct _EmberCapturesView
{
  EmberView parent_instance;
  GArray *captures;
  gboolean shows_bars;
};

G_DEFINE_FINAL_TYPE (EmberCapturesView, ember_captures_view, EMBER_TYPE_VIEW)

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  const EmberCapturesView *self = EMBER_CAPTURES_VIEW (view);

  if (self->captures)
    (self->shows_bars ? ember_paint_capture_bars : ember_paint_percentiles) (
        canvas, self->captures, (EmberRect){ 0, -ember_view_get_scroll (view), canvas->width, canvas->height });
}

static double
get_full_height (EmberView *view)
{
  const EmberCapturesView *self = EMBER_CAPTURES_VIEW (view);

  return self->captures && self->shows_bars ? ember_capture_bars_height (self->captures, ember_view_get_unit (view))
                                            : 0;
}

void
ember_captures_view_set (EmberCapturesView *self, GArray *captures)
{
  g_clear_pointer (&self->captures, g_array_unref);
  self->captures = g_array_ref (captures);
  gtk_widget_set_visible (GTK_WIDGET (self),
                          self->shows_bars ? captures->len > 2 : ember_captures_have_curves (captures));
  ember_view_repaint (EMBER_VIEW (self));
}

EmberCapturesView *
ember_captures_view_new (gboolean shows_bars)
{
  EmberCapturesView *self =
      g_object_new (EMBER_TYPE_CAPTURES_VIEW, "visible", FALSE, "hexpand", shows_bars, "focusable", shows_bars,
                    "width-request", shows_bars ? -1 : CURVES_WIDTH, NULL);

  self->shows_bars = shows_bars;
  ember_set_accessible_name (self, shows_bars ? _ ("Average FPS") : _ ("Frame time by percentile"));
  return self;
}

static void
ember_captures_view_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_CAPTURES_VIEW (object)->captures, g_array_unref);
  G_OBJECT_CLASS (ember_captures_view_parent_class)->finalize (object);
}

static void
ember_captures_view_class_init (EmberCapturesViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_captures_view_finalize;
  EMBER_VIEW_CLASS (klass)->paint = paint;
  EMBER_VIEW_CLASS (klass)->get_full_height = get_full_height;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_captures_view_init (EmberCapturesView *self)
{
}
