/* The pages of a comparison. */
#pragma once

#include "app/pages/ember-page.h"
#include "app/state/ember-pairing.h"

/* A page that is refreshed with each comparison. */
GtkWidget *ember_compare_page_new (GType type, EmberPairing *pairing, EmberGatekeeper *gates);
EmberPairing *ember_compare_page_get_pairing (gpointer page);

GType ember_causes_page_get_type (void);
GType ember_changes_page_get_type (void);
GType ember_flame_change_page_get_type (void);
GType ember_frames_change_page_get_type (void);
GType ember_metrics_change_page_get_type (void);
