#include "app/pages/ember-report-page.h"

#include "app/pages/ember-page.h"
#include "app/table/ember-table-view.h"

typedef struct
{
  EmberPage parent_instance;
  GtkToggleButton *buttons[EMBER_MAX_SWITCHES];
  GtkWidget *search;
  EmberTableView *table;
} ReportPage;

/* Each report has a class of its own, since a page is described by its class. */
typedef struct
{
  EmberPageClass parent_class;
  const EmberReport *report;
  EmberTableHooks hooks;
} ReportPageClass;

typedef struct
{
  const EmberReport *report;
  EmberRequest *request;
} Making;

static const ReportPageClass *
get_class (gpointer self)
{
  return (const ReportPageClass *) EMBER_PAGE_GET_CLASS (self);
}

static gpointer
make_table (gpointer input, GCancellable *cancellable, GError **error)
{
  const Making *making = input;
  const EmberRequest *request = making->request;

  return making->report->make (request->profile, &request->query, &(EmberReportOptions){ request->option },
                               cancellable);
}

static void
show_table (gpointer owner, gpointer table, const GError *error)
{
  ember_table_view_set_table (((ReportPage *) owner)->table, table, FALSE);
}

static void
free_making (gpointer making)
{
  ember_request_free (((Making *) making)->request);
  g_free (making);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { make_table, show_table, free_making, (GDestroyNotify) ember_table_unref };
  ReportPage *self = (ReportPage *) page;
  const EmberReport *report = get_class (page)->report;
  gboolean follows_range = get_class (page)->parent_class.spec.watches != 0;
  g_auto (EmberQuery) query = { follows_range ? ember_page_get_filter (page) : EMBER_FILTER_INIT };
  guint switches = 0;

  for (guint i = 0; i < EMBER_MAX_SWITCHES && report->switches[i].flag; i++)
    if (self->buttons[i] ? gtk_toggle_button_get_active (self->buttons[i]) : !report->switches[i].value_name)
      switches |= 1U << i;
  ember_filter_set_text (&query.filter, gtk_editable_get_text (GTK_EDITABLE (self->search)), FALSE, NULL);

  const Making making = { report, ember_request_new (ember_page_get_profile (page), &query, switches) };
  ember_page_start (page, &type, g_memdup2 (&making, sizeof making));
}

static void
on_row_chosen (ReportPage *self, guint row, gboolean is_activated)
{
  const EmberReport *report = get_class (self)->report;
  g_auto (EmberFilter) members = EMBER_FILTER_INIT;

  /* While it is busy, the table may be that of the profile before a reload. */
  if (!report->choose_members || ember_page_is_busy (self) || ember_page_get_profile (self)->n_slices == 0)
    return;

  g_autofree char *title = report->choose_members (ember_table_view_get_table (self->table), row, &members);
  if (title)
    ember_document_light (ember_page_get_document (self), &members, title,
                          is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
}

static void
build (EmberPage *page)
{
  ReportPage *self = (ReportPage *) page;
  const EmberReport *report = get_class (page)->report;
  GtkBox *toolbar = ember_toolbar_append_to (page);

  for (guint i = 0; i < EMBER_MAX_SWITCHES; i++)
    if (report->switches[i].title)
      {
        self->buttons[i] = g_object_new (GTK_TYPE_TOGGLE_BUTTON, "label", _ (report->switches[i].title), "tooltip-text",
                                         _ (report->switches[i].help), NULL);
        g_signal_connect_swapped (self->buttons[i], "toggled", G_CALLBACK (ember_page_invalidate), self);
        gtk_box_append (toolbar, GTK_WIDGET (self->buttons[i]));
      }
  self->search = ember_search_entry_new (_ ("Filter"), G_CALLBACK (ember_page_invalidate), self);
  self->table = ember_table_view_new (_ (report->title), &get_class (page)->hooks, self);
  gtk_box_append (toolbar, self->search);
  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (self->table));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->table));
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
}

static void
init_class (gpointer klass, gpointer data)
{
  ReportPageClass *self = klass;
  const EmberReport *report = data;
  /* Metrics have no clock, so a range would leave none. */
  guint watches = report->figures & EMBER_FIGURES_METRICS ? 0 : EMBER_CHANGED_RANGE;

  self->report = report;
  self->hooks = (EmberTableHooks){ .settings_id = report->id };
  ember_page_class_define (
      klass, &(EmberPageSpec){ report->id, report->title, watches, NULL, build, refresh, .figures = report->figures });
}

GType
ember_report_page_get_type_for (const EmberReport *report)
{
  g_autofree char *name = g_strconcat ("EmberReportPage-", report->id, NULL);
  const GTypeInfo info = { sizeof (ReportPageClass), .class_init = init_class, .class_data = report,
                           .instance_size = sizeof (ReportPage) };

  return g_type_from_name (name) ? g_type_from_name (name)
                                 : g_type_register_static (EMBER_TYPE_PAGE, name, &info, G_TYPE_FLAG_FINAL);
}
