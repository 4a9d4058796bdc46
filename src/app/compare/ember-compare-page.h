/* The pages of a comparison. */
#pragma once

#include "app/pages/ember-page.h"
#include "app/state/ember-pairing.h"

/* A page that is refreshed with each comparison. */
GtkWidget *ember_compare_page_new (GType type, EmberPairing *pairing, EmberGatekeeper *gates);
EmberPairing *ember_compare_page_get_pairing (gpointer page);

/* Once there is a comparison, starts an EMBER_CAPTURES_JOB. Its result is an array with an EmberCapture for each run.
 */
void ember_compare_page_find_captures (gpointer page, const EmberJobType *type);
gpointer ember_find_captures (gpointer comparison, GCancellable *cancellable, GError **error);
#define EMBER_CAPTURES_JOB(done)                                                                                       \
  {                                                                                                                    \
    ember_find_captures, done, (GDestroyNotify) ember_comparison_unref, (GDestroyNotify) g_array_unref                 \
  }

GType ember_captures_page_get_type (void);
GType ember_causes_page_get_type (void);
GType ember_changes_page_get_type (void);
GType ember_flame_change_page_get_type (void);
GType ember_frames_change_page_get_type (void);
GType ember_metrics_change_page_get_type (void);
