/* The differential flame graph. */
#include "app/compare/ember-compare-page.h"
#include "app/pages/ember-flame-pane.h"

G_DECLARE_FINAL_TYPE (EmberFlameChangePage, ember_flame_change_page, EMBER, FLAME_CHANGE_PAGE, EmberPage)

struct _EmberFlameChangePage
{
  EmberPage parent_instance;
  EmberFlamePane *pane;
};

typedef struct
{
  EmberComparison *comparison;
  guint kinds;
  EmberTreeFlags flags;
} Growing;

G_DEFINE_FINAL_TYPE (EmberFlameChangePage, ember_flame_change_page, EMBER_TYPE_PAGE)

static gpointer
grow (gpointer input, GCancellable *cancellable, GError **error)
{
  const Growing *growing = input;

  return ember_call_tree_new_for_comparison (growing->comparison, &(EmberFilter){ growing->kinds }, growing->flags,
                                             cancellable);
}

static void
free_growing (gpointer growing)
{
  ember_comparison_unref (((Growing *) growing)->comparison);
  g_free (growing);
}

static void
show_tree (gpointer owner, gpointer tree, const GError *error)
{
  ember_flame_pane_set_tree (EMBER_FLAME_CHANGE_PAGE (owner)->pane, tree);
}

static void
refresh (EmberPage *page)
{
  static const EmberJobType type = { grow, show_tree, free_growing, (GDestroyNotify) ember_call_tree_free };
  EmberComparison *comparison = ember_pairing_get_comparison (ember_compare_page_get_pairing (page));
  EmberFlamePane *pane = EMBER_FLAME_CHANGE_PAGE (page)->pane;

  if (comparison)
    ember_page_start (page, &type,
                      g_memdup2 (&(Growing){ ember_comparison_ref (comparison), ember_flame_pane_get_kinds (pane),
                                             ember_flame_pane_get_flags (pane) },
                                 sizeof (Growing)));
}

static void
build (EmberPage *page)
{
  EmberFlamePane *pane = EMBER_FLAME_CHANGE_PAGE (page)->pane = ember_flame_pane_new (ember_page_get_profile (page));

  gtk_box_append (GTK_BOX (page), GTK_WIDGET (pane));
  g_signal_connect_swapped (pane, "changed", G_CALLBACK (ember_page_invalidate), page);
}

static void
ember_flame_change_page_class_init (EmberFlameChangePageClass *klass)
{
  ember_page_class_define (klass, &(EmberPageSpec){ "flame", N_ ("Flame Graph"), 0, ember_profile_has_costs, build,
                                                    refresh, .figures = EMBER_FIGURES_COSTS });
}

static void
ember_flame_change_page_init (EmberFlameChangePage *self)
{
}
