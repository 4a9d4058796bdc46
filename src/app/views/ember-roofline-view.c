#include "app/views/ember-roofline-view.h"

#include "base/ember-units.h"

struct _EmberRooflineView
{
  EmberView parent_instance;
  EmberOperators *operators;
  guint selected;
};

G_DEFINE_FINAL_TYPE (EmberRooflineView, ember_roofline_view, EMBER_TYPE_VIEW)

static guint row_chosen;

EmberRoofline
ember_roofline_view_get_roofline (EmberRooflineView *self)
{
  return (EmberRoofline){ self->operators, gtk_widget_get_width (GTK_WIDGET (self)),
                          gtk_widget_get_height (GTK_WIDGET (self)), ember_view_get_unit (EMBER_VIEW (self)),
                          self->selected };
}

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  const EmberRoofline roofline = ember_roofline_view_get_roofline (EMBER_ROOFLINE_VIEW (view));

  if (roofline.operators)
    ember_roofline_paint (&roofline, canvas);
}

static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  const EmberRoofline roofline = ember_roofline_view_get_roofline (EMBER_ROOFLINE_VIEW (view));
  guint place = roofline.operators ? ember_roofline_hit (&roofline, x, y) : EMBER_NONE;
  if (place == EMBER_NONE)
    return NULL;

  const EmberOperatorRow *row = &roofline.operators->rows[place];
  g_autofree char *figures = g_strdup_printf (_ ("%s TFLOP/s, %s of its roof; reaching that would save %s of %s"),
                                              ember_format (row->rates.tflops, EMBER_UNIT_RATE).text,
                                              ember_format (row->efficiency, EMBER_UNIT_SHARE).text,
                                              ember_format_time (row->saving).text, ember_format_time (row->gpu).text);
  ember_roofline_locate (&roofline, place, outline);
  return g_strjoin ("\n", row->name, row->shape, figures, NULL);
}

static void
click (EmberView *view, int count, double x, double y)
{
  const EmberRoofline roofline = ember_roofline_view_get_roofline (EMBER_ROOFLINE_VIEW (view));
  guint row = roofline.operators ? ember_roofline_hit (&roofline, x, y) : EMBER_NONE;

  if (row != EMBER_NONE)
    g_signal_emit (view, row_chosen, 0, row, count > 1);
}

void
ember_roofline_view_select (EmberRooflineView *self, guint row)
{
  self->selected = row;
  ember_view_repaint (EMBER_VIEW (self));
}

void
ember_roofline_view_set (EmberRooflineView *self, const EmberOperators *operators)
{
  g_autoptr (EmberOperators) old = self->operators;
  gboolean has_dots = FALSE;

  self->operators = ember_operators_ref (operators);
  for (guint i = 0; i < operators->n_rows; i++)
    has_dots |= operators->rows[i].rates.tflops > 0 && operators->rows[i].rates.gbps > 0;
  gtk_widget_set_visible (GTK_WIDGET (self), has_dots);
  ember_roofline_view_select (self, EMBER_NONE);
}

static void
ember_roofline_view_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_ROOFLINE_VIEW (object)->operators, ember_operators_unref);
  G_OBJECT_CLASS (ember_roofline_view_parent_class)->finalize (object);
}

static void
ember_roofline_view_class_init (EmberRooflineViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_roofline_view_finalize;
  EMBER_VIEW_CLASS (klass)->paint = paint;
  EMBER_VIEW_CLASS (klass)->describe = describe;
  EMBER_VIEW_CLASS (klass)->click = click;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_IMG);
  row_chosen = g_signal_new ("row-chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                             G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_BOOLEAN);
}

/* The table beside it has the same rows, for the keyboard. */
static void
ember_roofline_view_init (EmberRooflineView *self)
{
  g_object_set (self, "focusable", FALSE, "hexpand", FALSE, "width-request", 220, NULL);
  ember_set_accessible_name (self, _ ("Roofline"));
}
