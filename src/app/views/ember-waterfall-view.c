#include "app/views/ember-waterfall-view.h"

#include "render/ember-waterfall.h"
#include "report/ember-causes-table.h"

struct _EmberWaterfallView
{
  EmberView parent_instance;
  const EmberCauses *causes;
  guint selected;
};

G_DEFINE_FINAL_TYPE (EmberWaterfallView, ember_waterfall_view, EMBER_TYPE_VIEW)

static guint chosen_signal;

static EmberWaterfall
lay_out (EmberView *view)
{
  const EmberCauses *causes = EMBER_WATERFALL_VIEW (view)->causes;

  if (!causes || !causes->has_paths)
    return (EmberWaterfall){ NULL };
  return ember_waterfall_lay_out (causes, gtk_widget_get_width (GTK_WIDGET (view)),
                                  gtk_widget_get_height (GTK_WIDGET (view)), ember_view_get_unit (view));
}

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  const EmberWaterfall waterfall = lay_out (view);

  if (waterfall.causes)
    ember_waterfall_paint (&waterfall, EMBER_WATERFALL_VIEW (view)->selected, ember_view_get_scroll (view), canvas);
}

static double
get_full_height (EmberView *view)
{
  const EmberWaterfall waterfall = lay_out (view);

  return ember_waterfall_get_height (&waterfall);
}

static EmberRect
place_cause (EmberView *view, const EmberWaterfall *waterfall, guint index)
{
  EmberRect place = ember_waterfall_get_place (waterfall, index);

  place.y -= ember_view_get_scroll (view);
  return place;
}

/* Returns: the index of the cause there, or EMBER_NONE */
static guint
find_cause (EmberView *view, double x, double y, EmberRect *place)
{
  const EmberWaterfall waterfall = lay_out (view);

  for (guint i = 0; i < waterfall.n_causes; i++)
    if (ember_rect_contains (place_cause (view, &waterfall, i), x, y))
      {
        *place = place_cause (view, &waterfall, i);
        return i;
      }
  return EMBER_NONE;
}

static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  guint index = find_cause (view, x, y, outline);

  return index == EMBER_NONE ? NULL : ember_cause_change_describe (EMBER_WATERFALL_VIEW (view)->causes, index);
}

static void
choose (EmberWaterfallView *self, guint index)
{
  g_autofree char *text = ember_cause_change_describe (self->causes, index);

  self->selected = index;
  ember_view_repaint (EMBER_VIEW (self));
  ember_view_announce (EMBER_VIEW (self), text);
  g_signal_emit (self, chosen_signal, 0, index);
}

static void
click (EmberView *view, int count, double x, double y)
{
  EmberRect place;
  guint index = find_cause (view, x, y, &place);

  if (index != EMBER_NONE)
    choose (EMBER_WATERFALL_VIEW (view), index);
}

static void
move (GtkWidget *widget, const char *action, GVariant *direction)
{
  EmberWaterfallView *self = EMBER_WATERFALL_VIEW (widget);
  const EmberWaterfall waterfall = lay_out (EMBER_VIEW (self));
  int next = self->selected == EMBER_NONE ? 0 : (int) self->selected + g_variant_get_int32 (direction);

  if (waterfall.n_causes == 0)
    return;
  choose (self, (guint) CLAMP (next, 0, (int) waterfall.n_causes - 1));
  ember_view_scroll_to (EMBER_VIEW (self), place_cause (EMBER_VIEW (self), &waterfall, self->selected), 0);
}

void
ember_waterfall_view_set (EmberWaterfallView *self, const EmberCauses *causes)
{
  self->causes = causes;
  self->selected = EMBER_NONE;
  ember_view_repaint (EMBER_VIEW (self));
}

static void
ember_waterfall_view_class_init (EmberWaterfallViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_VIEW_CLASS (klass)->paint = paint;
  EMBER_VIEW_CLASS (klass)->describe = describe;
  EMBER_VIEW_CLASS (klass)->get_full_height = get_full_height;
  EMBER_VIEW_CLASS (klass)->click = click;
  chosen_signal = g_signal_new ("cause-chosen", EMBER_TYPE_WATERFALL_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_install_action (widget_class, "waterfall.move", "i", move);
  ember_bind_keys (widget_class, "Up", "waterfall.move", g_variant_new_int32 (-1));
  ember_bind_keys (widget_class, "Down", "waterfall.move", g_variant_new_int32 (1));
  ember_bind_keys (widget_class, "Return|space", "waterfall.move", g_variant_new_int32 (0));
}

static void
ember_waterfall_view_init (EmberWaterfallView *self)
{
  self->selected = EMBER_NONE;
  ember_set_accessible_name (self, _ ("Causes of the change"));
}
