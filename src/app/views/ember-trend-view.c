#include "app/views/ember-trend-view.h"

#include "base/ember-escape.h"

enum
{
  MAX_NAME_CHARS = 200
};

struct _EmberTrendView
{
  EmberView parent_instance;
  EmberHistory *history;
  GPtrArray *rows;
  EmberTrendChart chart;
};

G_DEFINE_FINAL_TYPE (EmberTrendView, ember_trend_view, EMBER_TYPE_VIEW)

static guint chosen_signal;

const EmberTrendChart *
ember_trend_view_get_chart (EmberTrendView *self)
{
  self->chart.width = gtk_widget_get_width (GTK_WIDGET (self));
  self->chart.unit = ember_view_get_unit (EMBER_VIEW (self));
  self->chart.scroll = ember_view_get_scroll (EMBER_VIEW (self));
  return self->history ? &self->chart : NULL;
}

static const EmberTrendChart *
chart_of (gpointer view)
{
  return ember_trend_view_get_chart (view);
}

static void
paint (EmberView *view, EmberCanvas *canvas)
{
  if (chart_of (view))
    ember_trend_chart_paint (chart_of (view), canvas);
}

static double
get_full_height (EmberView *view)
{
  return chart_of (view) ? ember_trend_chart_full_height (chart_of (view)) : 0;
}

static char *
describe_run (const EmberHistoryRun *run)
{
  GString *text = g_string_new (NULL);

  ember_append_visible (text, run->name);
  if (run->has_gates)
    g_string_append_printf (text, "\n%s: %s", _ ("Gates"), ember_outcome_title (run->worst));
  g_string_append_printf (text, "\n%s", _ ("Click to open this run"));
  return g_string_free (text, FALSE);
}

static char *
describe_row (const EmberHistory *history, const EmberHistoryRow *row, guint index)
{
  const EmberHistoryRun *run = index != EMBER_NONE ? ember_history_get_run (history, index) : NULL;
  g_autofree char *name = ember_visible_text (ember_history_row_get_title (row), MAX_NAME_CHARS),
                  *file = ember_visible_text (run ? run->name : "", MAX_NAME_CHARS);
  GString *text = g_string_append_c (g_string_new (name), '\n');

  if (run)
    g_string_append_printf (text, "%s: %s\n", file, ember_format (row->values[index], row->unit).text);
  if (run && row->gate)
    g_string_append_printf (text, "%s: %s\n", row->gate, ember_outcome_title (row->outcomes[index]));
  if (row->change_at != EMBER_NONE)
    g_string_append_printf (text, "%s → %s\n", ember_format (row->before, row->unit).text,
                            ember_format (row->after, row->unit).text);
  g_string_append (text, row->change_at != EMBER_NONE ? _ ("Click to compare the runs on either side of the change")
                         : run                        ? _ ("Click to compare this run with the one before")
                                                      : _ ("Click to compare the last two runs"));
  return g_string_free (text, FALSE);
}

static char *
describe (EmberView *view, double x, double y, EmberRect *outline)
{
  const EmberTrendChart *chart = chart_of (view);
  if (!chart)
    return NULL;

  guint row = ember_trend_chart_row_at (chart, y), run = ember_trend_chart_run_at (chart, x);
  if (row == EMBER_NONE && (run == EMBER_NONE || y >= ember_trend_chart_header_height (chart)))
    return NULL;
  if (run != EMBER_NONE)
    *outline = (EmberRect){ ember_trend_chart_x_of (chart, run) - 1, 0, 2,
                            ember_trend_chart_full_height (chart) - chart->scroll };
  return row != EMBER_NONE ? describe_row (chart->history, chart->rows->pdata[row], run)
                           : describe_run (ember_history_get_run (chart->history, run));
}

static void
select_row (EmberTrendView *self, guint index)
{
  const EmberHistoryRow *row = self->rows->pdata[index];
  g_autofree char *change = ember_history_row_describe_change (row),
                  *text = g_strjoin (" ", ember_history_row_get_title (row),
                                     ember_format (row->values[self->history->runs->len - 1], row->unit).text, change,
                                     NULL);

  self->chart.selected = index;
  ember_view_scroll_to (EMBER_VIEW (self), ember_trend_chart_row_area (chart_of (self), index),
                        ember_trend_chart_header_height (&self->chart));
  ember_view_announce (EMBER_VIEW (self), text);
  ember_view_repaint (EMBER_VIEW (self));
}

static void
click (EmberView *view, int count, double x, double y)
{
  const EmberTrendChart *chart = chart_of (view);
  if (!chart || count > 1)
    return;

  guint row = ember_trend_chart_row_at (chart, y), run = ember_trend_chart_run_at (chart, x);
  if (row != EMBER_NONE)
    select_row (EMBER_TREND_VIEW (view), row);
  if (row != EMBER_NONE || (run != EMBER_NONE && y < ember_trend_chart_header_height (chart)))
    g_signal_emit (view, chosen_signal, 0, row != EMBER_NONE ? chart->rows->pdata[row] : NULL, run);
}

static void
go (GtkWidget *widget, const char *action, GVariant *direction)
{
  EmberTrendView *self = EMBER_TREND_VIEW (widget);
  guint next = self->chart.selected == EMBER_NONE ? 0 : self->chart.selected + (guint) g_variant_get_int32 (direction);

  if (next < self->rows->len)
    select_row (self, next);
}

static void
choose (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTrendView *self = EMBER_TREND_VIEW (widget);

  if (self->rows->len > 0)
    g_signal_emit (self, chosen_signal, 0,
                   self->rows->pdata[self->chart.selected == EMBER_NONE ? 0 : self->chart.selected], EMBER_NONE);
}

void
ember_trend_view_set (EmberTrendView *self, EmberHistory *history, const char *text)
{
  g_autoptr (EmberHistory) former = self->history;
  g_autofree char *wanted = g_utf8_casefold (text, -1);

  g_ptr_array_set_size (self->rows, 0);
  for (guint i = 0; i < history->rows->len; i++)
    {
      g_autofree char *name = g_utf8_casefold (ember_history_row_get_title (history->rows->pdata[i]), -1);

      if (strstr (name, wanted))
        g_ptr_array_add (self->rows, history->rows->pdata[i]);
    }
  self->history = ember_history_ref (history);
  self->chart = (EmberTrendChart){ history, self->rows, .selected = EMBER_NONE };
  ember_view_repaint (EMBER_VIEW (self));
}

static void
ember_trend_view_finalize (GObject *object)
{
  g_clear_pointer (&EMBER_TREND_VIEW (object)->history, ember_history_unref);
  g_ptr_array_unref (EMBER_TREND_VIEW (object)->rows);
  G_OBJECT_CLASS (ember_trend_view_parent_class)->finalize (object);
}

static void
ember_trend_view_class_init (EmberTrendViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_trend_view_finalize;
  EMBER_VIEW_CLASS (klass)->paint = paint;
  EMBER_VIEW_CLASS (klass)->describe = describe;
  EMBER_VIEW_CLASS (klass)->get_full_height = get_full_height;
  EMBER_VIEW_CLASS (klass)->click = click;
  chosen_signal = g_signal_new ("chosen", EMBER_TYPE_TREND_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                                G_TYPE_POINTER, G_TYPE_UINT);
  gtk_widget_class_install_action (widget_class, "trend.go", "i", go);
  gtk_widget_class_install_action (widget_class, "trend.choose", NULL, choose);
  ember_bind_keys (widget_class, "Up", "trend.go", g_variant_new_int32 (-1));
  ember_bind_keys (widget_class, "Down", "trend.go", g_variant_new_int32 (1));
  ember_bind_keys (widget_class, "Return|KP_Enter", "trend.choose", NULL);
}

static void
ember_trend_view_init (EmberTrendView *self)
{
  self->rows = g_ptr_array_new ();
  ember_set_accessible_name (self, _ ("Trend"));
}
