/* What is alive at the peak, or where the memory counter was clicked: a table of owners beside flame bars. */
#include "analysis/memory/ember-memory-tree.h"
#include "app/pages/ember-page.h"
#include "app/table/ember-table-view.h"
#include "app/views/ember-flame-view.h"
#include "base/ember-escape.h"
#include "query/ember-fields.h"
#include "report/ember-memory-report.h"

enum
{
  TABLE_WIDTH = 560,
  MAX_TITLE_CHARS = 40
};

static const struct
{
  const char *title;
  const EmberField *fields[2];
} groupings[] = {
  { N_ ("By Operator"), { &ember_field_operator } },
  { N_ ("By Operator and Shape"), { &ember_field_operator, &ember_field_shape } },
  { N_ ("By Module"), { &ember_field_module } },
  { N_ ("By Range"), { &ember_field_range } },
  { N_ ("By Phase"), { &ember_field_phase } },
  { N_ ("By Source"), { &ember_field_source } },
  { N_ ("By Call"), { &ember_field_name } },
};

typedef struct
{
  EmberRequest *request;     /* its option is the pool's place */
  const EmberTrack *counter; /* if not NULL, chooses the pool instead */
} Question;

typedef struct
{
  EmberSnapshot snapshot;
  guint pool;
  EmberTable *table;
  EmberCallTree *tree;
} Answer;

G_DECLARE_FINAL_TYPE (EmberMemoryPage, ember_memory_page, EMBER, MEMORY_PAGE, EmberPage)

struct _EmberMemoryPage
{
  EmberPage parent_instance;
  GtkDropDown *pool, *grouping;
  GtkWidget *to_peak;
  GtkBox *figures;
  GtkLabel *limits;
  EmberTableView *table;
  EmberFlameView *flame;
  guint offered[G_N_ELEMENTS (groupings)];
  gboolean is_quiet;
};

G_DEFINE_FINAL_TYPE (EmberMemoryPage, ember_memory_page, EMBER_TYPE_PAGE)

static gpointer
answer (gpointer input, GCancellable *cancellable, GError **error)
{
  const Question *question = input;
  const EmberRequest *request = question->request;
  const GPtrArray *pools = ember_get_pools (request->profile);
  g_autoptr (GArray) snapshots = g_array_new (FALSE, FALSE, sizeof (EmberSnapshot));
  Answer result = { .pool = request->option < pools->len ? request->option : 0 };

  for (guint i = 0; question->counter && i < pools->len; i++)
    if (((const EmberPool *) pools->pdata[i])->counter == question->counter)
      result.pool = i;
  if (pools->len > 0)
    {
      result.snapshot = ember_pool_find_peak (pools->pdata[result.pool], request->query.filter.range);
      g_array_append_val (snapshots, result.snapshot);
    }
  result.table = ember_memory_table_new (request->profile, snapshots, &request->query);
  result.tree = ember_snapshot_make_tree (request->profile, &result.snapshot);
  return g_memdup2 (&result, sizeof result);
}

static void
free_question (gpointer data)
{
  ember_request_free (((Question *) data)->request);
  g_free (data);
}

static void
free_answer (gpointer data)
{
  ember_table_unref (((Answer *) data)->table);
  g_clear_pointer (&((Answer *) data)->tree, ember_call_tree_free);
  g_free (data);
}

static void
offer_pools (EmberMemoryPage *self, guint selected)
{
  const GPtrArray *pools = ember_get_pools (ember_page_get_profile (self));
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  for (guint i = 0; i < pools->len; i++)
    gtk_string_list_take (titles, ember_visible_text (((const EmberPool *) pools->pdata[i])->title, MAX_TITLE_CHARS));
  self->is_quiet = TRUE;
  gtk_drop_down_set_model (self->pool, G_LIST_MODEL (titles));
  gtk_drop_down_set_selected (self->pool, selected);
  self->is_quiet = FALSE;
}

static void
add_figure (EmberMemoryPage *self, const char *title, gint64 number, EmberUnit unit)
{
  if (number != EMBER_ABSENT)
    gtk_box_append (self->figures, ember_figure_new (title, ember_format ((double) number, unit).text));
}

static void
show_figures (EmberMemoryPage *self, const EmberSnapshot *snapshot)
{
  const char *limits = ember_snapshot_explain_limits (snapshot);
  gboolean is_peak = snapshot->allocated >= snapshot->pool->peak;

  add_figure (self, is_peak ? _ ("Peak") : _ ("Allocated"), snapshot->allocated, EMBER_UNIT_BYTES);
  add_figure (self, _ ("At"), snapshot->time, EMBER_UNIT_NANOSECONDS);
  add_figure (self, _ ("Reserved"), snapshot->reserved, EMBER_UNIT_BYTES);
  add_figure (self, _ ("From before the trace"), snapshot->earlier, EMBER_UNIT_BYTES);
  gtk_widget_set_visible (self->to_peak, !is_peak);
  gtk_label_set_text (self->limits, limits ? limits : "");
  gtk_widget_set_visible (GTK_WIDGET (self->limits), limits != NULL);
}

static void
show_answer (gpointer owner, gpointer data, const GError *error)
{
  EmberMemoryPage *self = owner;
  Answer *result = data;

  offer_pools (self, result->pool);
  ember_box_clear (self->figures);
  if (result->snapshot.pool)
    show_figures (self, &result->snapshot);
  ember_table_view_set_table (self->table, ember_table_ref (result->table), FALSE);
  ember_flame_view_set_tree (self->flame, g_steal_pointer (&result->tree));
  free_answer (result);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { answer, show_answer, free_question, free_answer };
  EmberMemoryPage *self = EMBER_MEMORY_PAGE (page);
  const EmberMemoryPoint point = ember_document_get_memory_point (ember_page_get_document (page));
  const EmberField *const *fields = groupings[self->offered[gtk_drop_down_get_selected (self->grouping)]].fields;
  g_auto (EmberQuery) query = { ember_page_get_filter (page), { fields[0], fields[1] }, fields[1] ? 2 : 1 };

  if (point.counter)
    query.filter.range = point.time;

  const Question question = {
    ember_request_new (ember_page_get_profile (page), &query, gtk_drop_down_get_selected (self->pool)), point.counter
  };
  ember_page_start (page, &type, g_memdup2 (&question, sizeof question));
}

static void
on_pool_chosen (EmberMemoryPage *self)
{
  if (!self->is_quiet)
    ember_document_point_at_memory (ember_page_get_document (self), (EmberMemoryPoint){ NULL });
}

static void
go_to_peak (EmberMemoryPage *self)
{
  ember_document_set_range (ember_page_get_document (self), EMBER_ALL_TIME);
  on_pool_chosen (self);
}

static void
select_slice (EmberMemoryPage *self, guint32 slice, EmberShow show)
{
  /* While it is busy, the ids may be those of the profile before a reload. */
  if (slice != EMBER_NONE && !ember_page_is_busy (self))
    ember_document_select (ember_page_get_document (self), slice, show);
}

static void
on_row_chosen (EmberMemoryPage *self, guint row, gboolean is_activated)
{
  select_slice (self, ember_memory_table_get_slice (ember_table_view_get_table (self->table), row),
                is_activated ? EMBER_SHOW_FITTED : EMBER_SHOW_IN_PLACE);
}

static void
on_node_activated (EmberMemoryPage *self, const EmberNode *node)
{
  select_slice (self, node->longest, EMBER_SHOW_FITTED);
}

static GtkWidget *
offer_groupings (EmberMemoryPage *self)
{
  const EmberProfile *profile = ember_page_get_profile (self);
  const char *titles[G_N_ELEMENTS (groupings) + 1] = { NULL };
  guint count = 0;

  for (guint i = 0; i < G_N_ELEMENTS (groupings); i++)
    if (groupings[i].fields[0] == &ember_field_name ? !ember_field_applies (&ember_field_operator, profile)
                                                    : ember_field_applies (groupings[i].fields[0], profile))
      {
        titles[count] = _ (groupings[i].title);
        self->offered[count++] = i;
      }
  return ember_drop_down_new (_ ("Group By"), titles, G_CALLBACK (ember_page_invalidate), self);
}

static void
build (EmberPage *page)
{
  static const EmberTableHooks hooks = { .settings_id = "memory" };
  EmberMemoryPage *self = EMBER_MEMORY_PAGE (page);
  GtkBox *toolbar = ember_toolbar_append_to (page);

  self->pool = GTK_DROP_DOWN (
      ember_drop_down_new (_ ("Memory of"), (const char *[]){ NULL }, G_CALLBACK (on_pool_chosen), self));
  self->grouping = GTK_DROP_DOWN (offer_groupings (self));
  self->figures = g_object_new (GTK_TYPE_BOX, "spacing", 16, "margin-start", 10, "margin-end", 10, NULL);
  self->to_peak = ember_button_new (NULL, _ ("Back to the Peak"), G_CALLBACK (go_to_peak), self);
  self->table = ember_table_view_new (_ ("Memory"), &hooks, self);
  self->flame = g_object_new (EMBER_TYPE_FLAME_VIEW, NULL);
  self->limits = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "visible", FALSE, "css-classes",
                               (const char *[]){ "ember-remarks", NULL }, NULL);
  gtk_widget_set_visible (self->to_peak, FALSE);
  gtk_box_append (toolbar, GTK_WIDGET (self->pool));
  gtk_box_append (toolbar, GTK_WIDGET (self->grouping));
  gtk_box_append (toolbar, GTK_WIDGET (self->figures));
  gtk_box_append (toolbar, self->to_peak);
  ember_toolbar_pin (toolbar, ember_table_view_new_menu_button (self->table));
  gtk_box_append (GTK_BOX (page), g_object_new (GTK_TYPE_PANED, "start-child", self->table, "end-child", self->flame,
                                                "position", TABLE_WIDTH, "shrink-start-child", FALSE,
                                                "shrink-end-child", FALSE, "vexpand", TRUE, NULL));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->limits));
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
  g_signal_connect_swapped (self->flame, "node-activated", G_CALLBACK (on_node_activated), self);
}

static void
ember_memory_page_class_init (EmberMemoryPageClass *klass)
{
  ember_page_class_define (klass, &(EmberPageSpec){ "memory", N_ ("Memory"), EMBER_CHANGED_RANGE | EMBER_CHANGED_MEMORY,
                                                    ember_profile_has_allocations, build, refresh });
}

static void
ember_memory_page_init (EmberMemoryPage *self)
{
}
