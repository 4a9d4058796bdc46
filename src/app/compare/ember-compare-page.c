#include "app/compare/ember-compare-page.h"

#include "analysis/frames/ember-captures.h"

GtkWidget *
ember_compare_page_new (GType type, EmberPairing *pairing, EmberGatekeeper *gates)
{
  GtkWidget *page = ember_page_new (type, ember_pairing_get_document (pairing, 1), gates);

  ember_page_set_sources (page, ember_pairing_list_documents (pairing));
  g_object_set_data_full (G_OBJECT (page), "ember-pairing", g_object_ref (pairing), g_object_unref);
  g_signal_connect_object (pairing, "changed", G_CALLBACK (ember_page_invalidate), page, G_CONNECT_SWAPPED);
  return page;
}

EmberPairing *
ember_compare_page_get_pairing (gpointer page)
{
  return g_object_get_data (page, "ember-pairing");
}

gpointer
ember_find_captures (gpointer comparison, GCancellable *cancellable, GError **error)
{
  const EmberComparison *both = comparison;
  GArray *captures = ember_captures_new ();

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < both->profiles[side]->len; i++)
      {
        EmberFrames *frames =
            ember_frames_new (both->profiles[side]->pdata[i], NULL, NULL, both->ranges[side], cancellable);

        if (frames)
          ember_captures_add (captures, frames);
      }
  return captures;
}

void
ember_compare_page_find_captures (gpointer page, const EmberJobType *type)
{
  EmberComparison *comparison = ember_pairing_get_comparison (ember_compare_page_get_pairing (page));

  if (comparison)
    ember_page_start (page, type, ember_comparison_ref (comparison));
  else
    ember_pairing_start (ember_compare_page_get_pairing (page));
}
