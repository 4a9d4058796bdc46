#include "app/compare/ember-compare-page.h"
#include "app/table/ember-table-view.h"
#include "report/ember-compare-table.h"

G_DECLARE_FINAL_TYPE (EmberMetricsChangePage, ember_metrics_change_page, EMBER, METRICS_CHANGE_PAGE, EmberPage)

struct _EmberMetricsChangePage
{
  EmberPage parent_instance;
  EmberTableView *table;
};

G_DEFINE_FINAL_TYPE (EmberMetricsChangePage, ember_metrics_change_page, EMBER_TYPE_PAGE)

static EmberTable *
make_plain_table (gpointer comparison)
{
  return ember_metric_changes_table_new (comparison, FALSE);
}

static EmberRemake
get_remake (gpointer page)
{
  return (EmberRemake){ make_plain_table,
                        ember_comparison_ref (ember_pairing_get_comparison (ember_compare_page_get_pairing (page))),
                        (GDestroyNotify) ember_comparison_unref };
}

static void
refresh (EmberPage *page)
{
  const EmberComparison *comparison = ember_pairing_get_comparison (ember_compare_page_get_pairing (page));

  if (comparison)
    ember_table_view_set_table (EMBER_METRICS_CHANGE_PAGE (page)->table,
                                ember_metric_changes_table_new (comparison, TRUE), FALSE);
}

static void
build (EmberPage *page)
{
  static const EmberTableHooks hooks = { .get_remake = get_remake };
  EmberTableView *table = EMBER_METRICS_CHANGE_PAGE (page)->table = ember_table_view_new (_ ("Metrics"), &hooks, page);
  GtkBox *toolbar = ember_toolbar_append_to (page);

  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (table));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (table));
}

static gboolean
suits (const EmberProfile *profile)
{
  return profile->n_metrics > 0;
}

static void
ember_metrics_change_page_class_init (EmberMetricsChangePageClass *klass)
{
  ember_page_class_define (
      klass, &(EmberPageSpec){ "metrics", N_ ("Metrics"), 0, suits, build, refresh, .figures = EMBER_FIGURES_METRICS });
}

static void
ember_metrics_change_page_init (EmberMetricsChangePage *self)
{
}
