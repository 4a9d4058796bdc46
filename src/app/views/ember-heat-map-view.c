#include "app/views/ember-heat-map-view.h"

struct _EmberHeatMapView
{
  EmberView parent_instance;
  EmberRanks *job;
  EmberHeatMap map;
};

G_DEFINE_FINAL_TYPE (EmberHeatMapView, ember_heat_map_view, EMBER_TYPE_VIEW)

static guint chosen_signal;

const EmberHeatMap *
ember_heat_map_view_get_map (EmberHeatMapView *self)
{
  self->map.width = gtk_widget_get_width (GTK_WIDGET (self));
  self->map.height = gtk_widget_get_height (GTK_WIDGET (self));
  self->map.unit = ember_view_get_unit (EMBER_VIEW (self));
  return self->job && self->job->n_periods > 0 ? &self->map : NULL;
}

static const EmberHeatMap *
map_of (gpointer view)
{
  return ember_heat_map_view_get_map (view);
}

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  if (map_of (view))
    ember_heat_map_paint (map_of (view), canvas);
}

static char *
describe_spot (const EmberRanks *job, EmberHeatSpot spot)
{
  const EmberRankCell *cell = ember_ranks_get_cell (job, spot.rank, spot.period);
  GString *text = g_string_new (NULL);
  long number = (long) job->ranks[spot.rank].number;

  if (job->step_numbers)
    g_string_printf (text, _ ("Rank %ld, step %ld"), number, (long) job->step_numbers[spot.period]);
  else
    g_string_printf (text, _ ("Rank %ld"), number);
  if (cell->length == 0)
    return g_string_free (g_string_append (g_string_append_c (text, '\n'), _ ("No collective is matched here")), FALSE);
  if (cell->lateness > 0)
    g_string_append_printf (g_string_append_c (text, '\n'), _ ("Keeps a typical rank waiting for %s"),
                            ember_format_time (cell->lateness).text);
  g_string_append_printf (g_string_append_c (text, '\n'), _ ("Waits %s, of which compute hides %s"),
                          ember_format_time (cell->wait).text, ember_format_time (cell->wait - cell->lost).text);
  return g_string_free (text, FALSE);
}

static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  const EmberHeatMap *map = map_of (view);
  const EmberHeatSpot spot = map ? ember_heat_map_hit (map, x, y) : (EmberHeatSpot){ EMBER_NONE };
  if (spot.rank == EMBER_NONE)
    return NULL;

  *outline = ember_heat_map_locate (map, spot);
  return describe_spot (map->job, spot);
}

static void
select_spot (EmberHeatMapView *self, EmberHeatSpot spot)
{
  g_autofree char *text = describe_spot (self->job, spot);

  self->map.selected = spot;
  ember_view_announce (EMBER_VIEW (self), text);
  ember_view_repaint (EMBER_VIEW (self));
}

/* The keys start at the straggler. */
static EmberHeatSpot
get_start (EmberHeatMapView *self)
{
  return self->map.selected.rank != EMBER_NONE
             ? self->map.selected
             : (EmberHeatSpot){ self->job->straggler != EMBER_NONE ? self->job->straggler : 0, 0 };
}

static void
choose (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberHeatMapView *self = EMBER_HEAT_MAP_VIEW (widget);

  if (!map_of (self))
    return;
  select_spot (self, get_start (self));
  g_signal_emit (self, chosen_signal, 0, self->map.selected.rank, self->map.selected.period);
}

static void
click (EmberView *view, int count, double x, double y)
{
  const EmberHeatSpot spot = map_of (view) ? ember_heat_map_hit (map_of (view), x, y) : (EmberHeatSpot){ EMBER_NONE };

  if (spot.rank == EMBER_NONE || count > 1)
    return;
  EMBER_HEAT_MAP_VIEW (view)->map.selected = spot;
  choose (GTK_WIDGET (view), NULL, NULL);
}

static void
go (GtkWidget *widget, const char *action, GVariant *direction)
{
  EmberHeatMapView *self = EMBER_HEAT_MAP_VIEW (widget);
  int down = 0, right = 0;
  if (!map_of (self))
    return;

  const EmberHeatSpot start = get_start (self);
  if (self->map.selected.rank != EMBER_NONE)
    g_variant_get (direction, "(ii)", &down, &right);

  const EmberHeatSpot next = { start.rank + (guint) down, start.period + (guint) right };
  if (next.rank < self->job->n_ranks && next.period < self->job->n_periods)
    select_spot (self, next);
}

void
ember_heat_map_view_set_job (EmberHeatMapView *self, const EmberRanks *job)
{
  g_autoptr (EmberRanks) former = self->job;

  self->job = job ? ember_ranks_ref (job) : NULL;
  self->map = (EmberHeatMap){ job, .selected = { EMBER_NONE, EMBER_NONE } };
  ember_view_repaint (EMBER_VIEW (self));
}

static void
ember_heat_map_view_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_HEAT_MAP_VIEW (object)->job, ember_ranks_unref);
  G_OBJECT_CLASS (ember_heat_map_view_parent_class)->finalize (object);
}

static void
ember_heat_map_view_class_init (EmberHeatMapViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_heat_map_view_finalize;
  EMBER_VIEW_CLASS (klass)->paint = paint;
  EMBER_VIEW_CLASS (klass)->describe = describe;
  EMBER_VIEW_CLASS (klass)->click = click;
  chosen_signal = g_signal_new ("chosen", EMBER_TYPE_HEAT_MAP_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                2, G_TYPE_UINT, G_TYPE_UINT);
  gtk_widget_class_install_action (widget_class, "heat-map.go", "(ii)", go);
  gtk_widget_class_install_action (widget_class, "heat-map.choose", NULL, choose);
  ember_bind_keys (widget_class, "Up", "heat-map.go", g_variant_new ("(ii)", -1, 0));
  ember_bind_keys (widget_class, "Down", "heat-map.go", g_variant_new ("(ii)", 1, 0));
  ember_bind_keys (widget_class, "Left", "heat-map.go", g_variant_new ("(ii)", 0, -1));
  ember_bind_keys (widget_class, "Right", "heat-map.go", g_variant_new ("(ii)", 0, 1));
  ember_bind_keys (widget_class, "Return|KP_Enter", "heat-map.choose", NULL);
}

static void
ember_heat_map_view_init (EmberHeatMapView *self)
{
  ember_set_accessible_name (self, _ ("Ranks by steps"));
}
