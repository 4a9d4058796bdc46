#include "app/pages/ember-flame-page.h"

struct _EmberFlamePage
{
  EmberPage parent_instance;
  EmberFlamePane *pane;
};

G_DEFINE_FINAL_TYPE (EmberFlamePage, ember_flame_page, EMBER_TYPE_PAGE)

static gpointer
grow (gpointer input, GCancellable *cancellable, GError **error)
{
  const EmberRequest *request = input;

  return ember_call_tree_new (request->profile, &request->query.filter, request->option, cancellable);
}

/* With no timeline, a table row lights its bars here. */
static void
follow (EmberPage *page, guint changes)
{
  EmberDocument *document = ember_page_get_document (page);
  EmberFlameView *view = ember_flame_pane_get_view (EMBER_FLAME_PAGE (page)->pane);
  const EmberCallTree *tree = ember_flame_view_get_flame (view).tree;

  if ((changes & EMBER_CHANGED_LIT) && tree && !ember_page_is_busy (page))
    ember_flame_view_light (view, ember_document_get_timeline (document).lit ? ember_call_tree_find_totals (
                                      tree, ember_page_get_profile (page), ember_document_get_lit_filter (document))
                                                                             : NULL);
}

static void
show_tree (gpointer owner, gpointer tree, const GError *error)
{
  ember_flame_pane_set_tree (EMBER_FLAME_PAGE (owner)->pane, tree);
  follow (owner, EMBER_CHANGED_LIT);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { grow, show_tree, ember_request_free, (GDestroyNotify) ember_call_tree_free };
  EmberFlamePane *pane = EMBER_FLAME_PAGE (page)->pane;
  EmberQuery query = { ember_page_get_filter (page) };

  query.filter.kinds = ember_flame_pane_get_kinds (pane);
  ember_page_start (page, &type,
                    ember_request_new (ember_page_get_profile (page), &query, ember_flame_pane_get_flags (pane)));
}

static void
on_node_activated (EmberPage *page, const EmberNode *node)
{
  if (node->longest != EMBER_NONE && !ember_page_is_busy (page))
    ember_document_select (ember_page_get_document (page), node->longest, EMBER_SHOW_FITTED);
}

static void
on_node_chosen (EmberPage *page, guint node)
{
  EmberFlamePane *pane = EMBER_FLAME_PAGE (page)->pane;
  const EmberCallTree *tree = ember_flame_view_get_flame (ember_flame_pane_get_view (pane)).tree;
  EmberFilter filter = ember_page_get_filter (page);

  if (ember_page_is_busy (page) || ember_page_get_profile (page)->n_slices == 0)
    return;
  filter.kinds = ember_flame_pane_get_kinds (pane);
  if (node == 0)
    ember_document_light (ember_page_get_document (page), NULL, NULL, EMBER_SHOW_IN_PLACE);
  else
    ember_document_light_bar (ember_page_get_document (page), &filter, ember_flame_pane_get_flags (pane), node,
                              ember_call_tree_name (tree, node));
}

static void
build (EmberPage *page)
{
  EmberFlamePane *pane = EMBER_FLAME_PAGE (page)->pane = ember_flame_pane_new (ember_page_get_profile (page));

  gtk_box_append (GTK_BOX (page), GTK_WIDGET (pane));
  g_signal_connect_swapped (pane, "changed", G_CALLBACK (ember_page_invalidate), page);
  g_signal_connect_swapped (ember_flame_pane_get_view (pane), "node-activated", G_CALLBACK (on_node_activated), page);
  g_signal_connect_swapped (ember_flame_pane_get_view (pane), "node-chosen", G_CALLBACK (on_node_chosen), page);
}

EmberFlamePane *
ember_flame_page_get_pane (EmberFlamePage *self)
{
  ember_page_build (self);
  return self->pane;
}

static gboolean
suits (const EmberProfile *profile)
{
  return ember_profile_has_costs (profile) && !ember_profile_has_only_metrics (profile);
}

static void
ember_flame_page_class_init (EmberFlamePageClass *klass)
{
  ember_page_class_define (klass, &(EmberPageSpec){ "flame", N_ ("Flame Graph"), EMBER_CHANGED_RANGE, suits, build,
                                                    refresh, follow, .figures = EMBER_FIGURES_COSTS });
}

static void
ember_flame_page_init (EmberFlamePage *self)
{
}
