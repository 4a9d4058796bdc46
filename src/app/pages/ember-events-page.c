#include "app/pages/ember-page.h"
#include "app/pages/ember-query-bar.h"
#include "app/table/ember-table-view.h"
#include "app/widgets/ember-field-button.h"
#include "query/ember-events.h"
#include "report/ember-events-table.h"

enum
{
  FIRST_ADDED_COLUMN = 2 /* after the kind and the name */
};

G_DECLARE_FINAL_TYPE (EmberEventsPage, ember_events_page, EMBER, EVENTS_PAGE, EmberPage)

struct _EmberEventsPage
{
  EmberPage parent_instance;
  EmberQueryBar *bar;
  EmberTableView *table;
  GtkLabel *count;
  GPtrArray *added; /* the fields that the user has made columns of, the newest last */
};

G_DEFINE_FINAL_TYPE (EmberEventsPage, ember_events_page, EMBER_TYPE_PAGE)

static gpointer
collect (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  g_autoptr (GArray) ids = ember_events_collect (request->profile, &request->query.filter, cancellable);
  EmberTable *table = ids ? ember_events_table_new (request->profile, ids, FALSE) : NULL;
  if (!table)
    return NULL;

  guint n_usual = ember_table_count_columns (table);
  ember_table_hide_empty_columns (table);
  for (guint i = 0; i < request->query.n_shown; i++)
    ember_events_table_add_field (table, request->query.shown[i], EMBER_COLUMN_EXTRA);
  for (guint i = n_usual; i < ember_table_count_columns (table); i++)
    ember_table_move_column (table, i, FIRST_ADDED_COLUMN);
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
  EmberEventsPage *self = EMBER_EVENTS_PAGE (page);
  g_auto (EmberQuery) query = ember_query_bar_get_query (self->bar);
  g_autofree char *reason = ember_query_bar_explain_nothing (self->bar);

  ember_table_view_explain_nothing (self->table, reason);
  for (guint i = self->added->len; i-- > 0;)
    ember_query_show (&query, self->added->pdata[i]);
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
on_column_chosen (EmberEventsPage *self, const EmberField *field, EmberFieldButton *button)
{
  ember_field_button_set (button, NULL);
  g_ptr_array_remove (self->added, (gpointer) field);
  g_ptr_array_add (self->added, (gpointer) field);
  ember_table_view_choose_column (self->table, field->info.id);
  ember_page_invalidate (self);
}

/* An argument of one profile would be an empty column in the next. */
static void
recall_columns (EmberEventsPage *self)
{
  g_autoptr (GPtrArray) chosen = ember_table_view_list_chosen (self->table);
  g_autoptr (GPtrArray) fields = ember_fields_list (ember_page_get_profile (self), EMBER_FIELDS_OF_EVENTS);

  for (guint i = fields->len; i-- > 0;)
    if (g_ptr_array_find_with_equal_func (chosen, ((const EmberField *) fields->pdata[i])->info.id, g_str_equal, NULL))
      g_ptr_array_add (self->added, fields->pdata[i]);
}

static void
build (EmberPage *page)
{
  static const char *const minor[] = { "context",    "correlation", "stream",       "src_memory",
                                       "dst_memory", "static_smem", "dynamic_smem", NULL };
  static const char *const gives_way[] = { "registers", "device", "throughput", "block", "grid",
                                           "bytes",     "kind",   "track",      NULL };
  static const EmberTableHooks hooks = { .settings_id = "events", .minor = minor, .gives_way = gives_way };
  EmberEventsPage *self = EMBER_EVENTS_PAGE (page);
  GtkBox *toolbar = ember_toolbar_append_to (page);
  EmberFieldButton *add = g_object_new (EMBER_TYPE_FIELD_BUTTON, NULL);

  self->bar = ember_query_bar_append_to (page, toolbar, ember_page_get_document (page), NULL, EMBER_QUERY_OF_EVENTS);
  self->table = ember_table_view_new (_ ("Events"), &hooks, self);
  self->count = ember_toolbar_label_new ();
  recall_columns (self);
  ember_field_button_offer (add, ember_page_get_document (page), _ ("Add Column"), _ ("Add Column"),
                            EMBER_FIELD_BUTTON_WHOLE_NAMES);
  gtk_box_append (toolbar, GTK_WIDGET (add));
  gtk_box_append (toolbar, GTK_WIDGET (self->count));
  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (self->table));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->table));
  g_signal_connect_swapped (add, "chosen", G_CALLBACK (on_column_chosen), self);
  g_signal_connect_swapped (self->bar, "changed", G_CALLBACK (ember_page_invalidate), self);
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
}

static gboolean
suits (const EmberProfile *profile)
{
  return profile->n_slices > 0;
}

static void
ember_events_page_finalize (GObject *object)
{
  g_ptr_array_unref (EMBER_EVENTS_PAGE (object)->added);
  G_OBJECT_CLASS (ember_events_page_parent_class)->finalize (object);
}

static void
save (EmberPage *page, GKeyFile *view, const char *group)
{
  ember_query_bar_save (EMBER_EVENTS_PAGE (page)->bar, view, group);
}

static void
restore (EmberPage *page, GKeyFile *view, const char *group)
{
  ember_query_bar_restore (EMBER_EVENTS_PAGE (page)->bar, ember_page_get_profile (page), view, group);
}

static void
ember_events_page_class_init (EmberEventsPageClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_events_page_finalize;
  ember_page_class_define (klass, &(EmberPageSpec){ "events", N_ ("Events"), EMBER_CHANGED_RANGE, suits, build, refresh,
                                                    follow, .figures = EMBER_FIGURES_COSTS, .save = save,
                                                    .restore = restore });
}

static void
ember_events_page_init (EmberEventsPage *self)
{
  self->added = g_ptr_array_new ();
}
