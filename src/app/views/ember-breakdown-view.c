#include "app/views/ember-breakdown-view.h"

#include "render/ember-breakdown-paint.h"

struct _EmberBreakdownView
{
  EmberView parent_instance;
  EmberBreakdown breakdown;
};

G_DEFINE_FINAL_TYPE (EmberBreakdownView, ember_breakdown_view, EMBER_TYPE_VIEW)

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  ember_breakdown_paint (&EMBER_BREAKDOWN_VIEW (view)->breakdown, canvas);
}

GtkWidget *
ember_breakdown_view_new (const EmberBreakdown *breakdown)
{
  EmberBreakdownView *self = g_object_new (EMBER_TYPE_BREAKDOWN_VIEW, NULL);

  self->breakdown = *breakdown;
  return GTK_WIDGET (self);
}

static void
ember_breakdown_view_class_init (EmberBreakdownViewClass *klass)
{
  EMBER_VIEW_CLASS (klass)->paint = paint;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "emberbreakdown");
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ember_breakdown_view_init (EmberBreakdownView *self)
{
  g_object_set (self, "focusable", FALSE, "vexpand", FALSE, NULL);
}
