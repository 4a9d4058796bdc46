#include "app/views/ember-histogram-view.h"

#include "base/ember-units.h"
#include "render/ember-histogram-paint.h"

struct _EmberHistogramView
{
  EmberView parent_instance;
  EmberHistogram histogram;
};

G_DEFINE_FINAL_TYPE (EmberHistogramView, ember_histogram_view, EMBER_TYPE_VIEW)

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  ember_histogram_paint (&EMBER_HISTOGRAM_VIEW (view)->histogram, canvas);
}

static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  const EmberHistogram *histogram = &EMBER_HISTOGRAM_VIEW (view)->histogram;
  int bin = ember_histogram_hit (gtk_widget_get_width (GTK_WIDGET (view)), x);
  if (bin < 0 || histogram->counts[0][bin] + histogram->counts[1][bin] == 0)
    return NULL;

  GString *text = g_string_new (NULL);
  g_string_printf (
      text, "%s – %s\n%u", ember_format (ember_histogram_edge (histogram, bin), EMBER_UNIT_NANOSECONDS).text,
      ember_format (ember_histogram_edge (histogram, bin + 1), EMBER_UNIT_NANOSECONDS).text, histogram->counts[0][bin]);
  if (histogram->n_sets > 1)
    g_string_append_printf (text, " → %u", histogram->counts[1][bin]);
  return g_string_free (text, FALSE);
}

void
ember_histogram_view_set (EmberHistogramView *self, const EmberHistogram *histogram)
{
  gtk_widget_set_visible (GTK_WIDGET (self), histogram && histogram->sizes[0] + histogram->sizes[1] > 1);
  if (histogram)
    self->histogram = *histogram;
  ember_view_repaint (EMBER_VIEW (self));
}

static void
ember_histogram_view_class_init (EmberHistogramViewClass *klass)
{
  EMBER_VIEW_CLASS (klass)->paint = paint;
  EMBER_VIEW_CLASS (klass)->describe = describe;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_histogram_view_init (EmberHistogramView *self)
{
  g_object_set (self, "focusable", FALSE, "vexpand", FALSE, "hexpand", FALSE, "width-request", 220, "height-request",
                96, NULL);
  ember_set_accessible_name (self, _ ("Histogram of durations"));
}
