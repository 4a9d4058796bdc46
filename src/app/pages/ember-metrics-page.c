#include "app/pages/ember-page.h"
#include "app/table/ember-table-view.h"
#include "report/ember-details.h"
#include "report/ember-metrics-table.h"

G_DECLARE_FINAL_TYPE (EmberMetricsPage, ember_metrics_page, EMBER, METRICS_PAGE, EmberPage)

struct _EmberMetricsPage
{
  EmberPage parent_instance;
  GtkWidget *detail, *search;
  EmberTableView *table;
};

G_DEFINE_FINAL_TYPE (EmberMetricsPage, ember_metrics_page, EMBER_TYPE_PAGE)

static gpointer
gather (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;

  return ember_metrics_table_new (ember_metrics_new (request->profile, &request->query.filter, request->option));
}

static void
show_metrics (gpointer owner, gpointer table, const GError *error)
{
  ember_table_view_set_table (EMBER_METRICS_PAGE (owner)->table, table, FALSE);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { gather, show_metrics, ember_request_free, (GDestroyNotify) ember_table_unref };
  static const guint details[] = { 0, EMBER_METRICS_PER_LAUNCH, EMBER_METRICS_PER_INSTANCE,
                                   EMBER_METRICS_PER_LAUNCH | EMBER_METRICS_PER_INSTANCE };
  EmberMetricsPage *self = EMBER_METRICS_PAGE (page);
  g_auto (EmberQuery) query = { EMBER_FILTER_INIT };

  ember_filter_set_text (&query.filter, gtk_editable_get_text (GTK_EDITABLE (self->search)), FALSE, NULL);
  ember_page_start (page, &type,
                    ember_request_new (ember_page_get_profile (page), &query,
                                       EMBER_METRICS_PER_DEVICE
                                           | details[gtk_drop_down_get_selected (GTK_DROP_DOWN (self->detail))]));
}

static void
on_row_chosen (EmberMetricsPage *self, guint row, gboolean is_activated)
{
  const EmberMetrics *metrics = ember_table_get_data (ember_table_view_get_table (self->table));

  if (metrics->profile == ember_page_get_profile (self) && metrics->profile->n_slices > 0)
    ember_document_light_name (ember_page_get_document (self), metrics->rows[row].kernel,
                               is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
}

/* Each row has its own unit. */
static void
decorate (gpointer owner, guint row, const EmberColumn *column, EmberCellStyle *style, GString *text)
{
  const EmberMetrics *metrics = ember_table_get_data (ember_table_view_get_table (EMBER_METRICS_PAGE (owner)->table));
  const EmberMetric *metric = &metrics->rows[row];
  const char *const ids[] = { "min", "max", "avg" };
  const double values[] = { metric->min, metric->max, metric->average };

  for (guint i = 0; i < G_N_ELEMENTS (ids); i++)
    if (g_str_equal (column->field.id, ids[i]))
      g_string_assign (text, ember_format (values[i], ember_metric_get_unit (metrics->profile, metric)).text);
}

static void
build (EmberPage *page)
{
  static const EmberTableHooks hooks = { decorate, .settings_id = "metrics" };
  EmberMetricsPage *self = EMBER_METRICS_PAGE (page);
  GtkBox *toolbar = ember_toolbar_append_to (page);

  self->detail = ember_drop_down_new (
      _ ("Detail"),
      (const char *[]){ _ ("Per Kernel"), _ ("Per Launch"), _ ("Per Instance"), _ ("Per Launch and Instance"), NULL },
      G_CALLBACK (ember_page_invalidate), self);
  self->search = ember_search_entry_new (_ ("Filter"), G_CALLBACK (ember_page_invalidate), self);
  self->table = ember_table_view_new (_ ("Metrics"), &hooks, self);
  gtk_box_append (toolbar, self->detail);
  gtk_box_append (toolbar, self->search);
  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (self->table));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->table));
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
}

static gboolean
suits (const EmberProfile *profile)
{
  return profile->n_metrics > 0;
}

static void
ember_metrics_page_class_init (EmberMetricsPageClass *klass)
{
  ember_page_class_define (
      klass, &(EmberPageSpec){ "metrics", N_ ("Metrics"), 0, suits, build, refresh, .figures = EMBER_FIGURES_METRICS });
}

static void
ember_metrics_page_init (EmberMetricsPage *self)
{
}
