/* The kernels by cost, and beside them the selected one in depth. */
#include "app/pages/ember-kernel-pane.h"
#include "app/pages/ember-page.h"
#include "app/table/ember-table-view.h"
#include "report/ember-kernel-tables.h"

enum
{
  LIST_WIDTH = 430
};

G_DECLARE_FINAL_TYPE (EmberKernelsPage, ember_kernels_page, EMBER, KERNELS_PAGE, EmberPage)

struct _EmberKernelsPage
{
  EmberPage parent_instance;
  GtkWidget *search;
  EmberTableView *list;
  EmberKernelPane *pane;
};

G_DEFINE_FINAL_TYPE (EmberKernelsPage, ember_kernels_page, EMBER_TYPE_PAGE)

static const EmberKernels *
get_kernels (EmberKernelsPage *self)
{
  return ember_table_get_data (ember_table_view_get_table (self->list));
}

static guint
find_selected_slice (EmberKernelsPage *self)
{
  guint32 slice = ember_document_get_timeline (ember_page_get_document (self)).selected;

  return slice != EMBER_NONE ? ember_kernels_find_slice (get_kernels (self), slice) : EMBER_NONE;
}

static void
select_row (EmberKernelsPage *self, guint row)
{
  ember_table_view_select (self->list, row);
  ember_kernel_pane_show (self->pane, get_kernels (self), row);
}

static void
follow (EmberPage *page, guint changes)
{
  EmberKernelsPage *self = EMBER_KERNELS_PAGE (page);
  guint row =
      (changes & EMBER_CHANGED_SELECTION) && !ember_page_is_busy (self) ? find_selected_slice (self) : EMBER_NONE;

  if (row != EMBER_NONE && row != ember_table_view_get_selected (self->list))
    select_row (self, row);
}

static gpointer
gather (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;
  g_autoptr (EmberKernels) kernels = ember_kernels_new (request->profile, &request->query.filter, cancellable);

  return kernels ? ember_kernels_table_new (kernels, TRUE) : NULL;
}

static void
show_list (gpointer owner, gpointer table, const GError *error)
{
  EmberKernelsPage *self = owner;

  ember_table_view_set_table (self->list, table, FALSE);

  guint row = find_selected_slice (self);
  select_row (self, row == EMBER_NONE && get_kernels (self)->n_rows > 0 ? 0 : row);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { gather, show_list, ember_request_free, (GDestroyNotify) ember_table_unref };
  g_auto (EmberQuery) query = { ember_page_get_filter (page) };

  ember_filter_set_text (&query.filter, gtk_editable_get_text (GTK_EDITABLE (EMBER_KERNELS_PAGE (page)->search)), FALSE,
                         NULL);
  ember_page_start (page, &type, ember_request_new (ember_page_get_profile (page), &query, 0));
}

static void
on_row_chosen (EmberKernelsPage *self, guint row, gboolean is_activated)
{
  const EmberKernels *kernels = get_kernels (self);
  g_auto (EmberFilter) members = EMBER_FILTER_INIT;

  ember_kernel_pane_show (self->pane, kernels, row);
  /* Lighting opens the details, which would squeeze the pane, so it waits to be asked for. */
  if (!is_activated || kernels->profile != ember_page_get_profile (self) || kernels->profile->n_slices == 0)
    return;
  ember_kernels_require (kernels, row, &members);
  ember_document_light (ember_page_get_document (self), &members,
                        ember_profile_short_name (kernels->profile, kernels->rows[row].name), EMBER_SHOW_FITTED);
}

static void
build (EmberPage *page)
{
  static const EmberTableHooks hooks = { .settings_id = "kernels" };
  EmberKernelsPage *self = EMBER_KERNELS_PAGE (page);
  GtkWidget *start = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkBox *toolbar = ember_toolbar_append_to (start);

  self->search = ember_search_entry_new (_ ("Filter"), G_CALLBACK (ember_page_invalidate), self);
  self->list = ember_table_view_new (_ ("Kernels"), &hooks, self);
  self->pane = g_object_new (EMBER_TYPE_KERNEL_PANE, NULL);
  gtk_box_append (toolbar, self->search);
  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (self->list));
  gtk_box_append (GTK_BOX (start), GTK_WIDGET (self->list));
  gtk_box_append (GTK_BOX (page),
                  g_object_new (GTK_TYPE_PANED, "start-child", start, "end-child", self->pane, "position", LIST_WIDTH,
                                "shrink-start-child", FALSE, "shrink-end-child", FALSE, "vexpand", TRUE, NULL));
  g_signal_connect_swapped (self->list, "row-chosen", G_CALLBACK (on_row_chosen), self);
}

/* Stored settings may name the page that this one replaced. */
static gboolean
show_view (EmberPage *page, const char *id)
{
  return g_str_equal (id, "metrics");
}

static void
ember_kernels_page_class_init (EmberKernelsPageClass *klass)
{
  ember_page_class_define (klass,
                           &(EmberPageSpec){ "kernels", N_ ("Kernels"), EMBER_CHANGED_RANGE, ember_profile_has_kernels,
                                             build, refresh, follow, EMBER_FIGURES_METRICS, show_view });
}

static void
ember_kernels_page_init (EmberKernelsPage *self)
{
}
