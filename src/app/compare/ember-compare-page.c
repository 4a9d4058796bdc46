#include "app/compare/ember-compare-page.h"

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
