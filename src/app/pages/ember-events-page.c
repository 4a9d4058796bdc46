#include "app/pages/ember-page.h"
#include "app/pages/ember-query-bar.h"
#include "app/table/ember-table-view.h"
#include "query/ember-events.h"
#include "report/ember-events-table.h"

G_DECLARE_FINAL_TYPE (EmberEventsPage, ember_events_page, EMBER, EVENTS_PAGE, EmberPage)

struct _EmberEventsPage
{
  EmberPage parent_instance;
  EmberQueryBar *bar;
  EmberTableView *table;
  GtkLabel *count;
};

G_DEFINE_FINAL_TYPE (EmberEventsPage, ember_events_page, EMBER_TYPE_PAGE)

static gpointer
collect (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  g_autoptr (GArray) ids = ember_events_collect (request->profile, &request->query.filter, cancellable);
  EmberTable *table = ids ? ember_events_table_new (request->profile, ids, FALSE) : NULL;

  if (table)
    ember_table_hide_empty_columns (table);
  return table;
}

static void
follow (EmberPage *page, guint changes)
{
  EmberTableView *view = EMBER_EVENTS_PAGE (page)->table;
  guint32 selected = ember_document_get_timeline (ember_page_get_document (page)).selected;
  if (!(changes & EMBER_CHANGED_SELECTION) || ember_page_is_busy (page))
    return;

  guint row =
      selected == EMBER_NONE ? EMBER_NONE : ember_events_table_find (ember_table_view_get_table (view), selected);
  if (row != ember_table_view_get_selected (view))
    ember_table_view_select (view, row);
}

static void
show_events (gpointer owner, gpointer table, const GError *error)
{
  EmberEventsPage *self = owner;
  guint count = ember_table_count_rows (table);
  g_autofree char *text = g_strdup_printf (ngettext ("%u row", "%u rows", count), count);

  ember_table_view_set_table (self->table, table, FALSE);
  gtk_label_set_text (self->count, text);
  follow (owner, EMBER_CHANGED_SELECTION);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { collect, show_events, ember_request_free, (GDestroyNotify) ember_table_unref };
  g_auto (EmberQuery) query = ember_query_bar_get_query (EMBER_EVENTS_PAGE (page)->bar);

  query.filter.range = ember_page_get_filter (page).range;
  ember_page_start (page, &type, ember_request_new (ember_page_get_profile (page), &query, 0));
}

static void
on_row_chosen (EmberEventsPage *self, guint row, gboolean is_activated)
{
  guint32 id = ember_events_table_get_id (ember_table_view_get_table (self->table), row);

  if (!ember_page_is_busy (self) && id < ember_page_get_profile (self)->n_slices)
    ember_document_select (ember_page_get_document (self), id, is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_VIEW);
}

static void
build (EmberPage *page)
{
  static const EmberTableHooks hooks = { .settings_id = "events" };
  EmberEventsPage *self = EMBER_EVENTS_PAGE (page);
  GtkBox *toolbar = ember_toolbar_append_to (page);

  self->bar = ember_query_bar_new (ember_page_get_profile (page), NULL, FALSE);
  self->table = ember_table_view_new (_ ("Events"), &hooks, self);
  self->count = ember_toolbar_label_new ();
  gtk_box_append (toolbar, GTK_WIDGET (self->bar));
  gtk_box_append (toolbar, GTK_WIDGET (self->count));
  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (self->table));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->table));
  g_signal_connect_swapped (self->bar, "changed", G_CALLBACK (ember_page_invalidate), self);
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
}

static gboolean
suits (const EmberProfile *profile)
{
  return profile->n_slices > 0;
}

static void
ember_events_page_class_init (EmberEventsPageClass *klass)
{
  ember_page_class_define (klass, &(EmberPageSpec){ "events", N_ ("Events"), EMBER_CHANGED_RANGE, suits, build, refresh,
                                                    follow, .figures = EMBER_FIGURES_COSTS });
}

static void
ember_events_page_init (EmberEventsPage *self)
{
}
