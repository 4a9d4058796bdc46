/* Beside the panel: the lit row with its histogram, and the selected slice. It hides when there is neither. */
#pragma once

#include "app/state/ember-document.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_DETAILS_PANE (ember_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberDetailsPane, ember_details_pane, EMBER, DETAILS_PANE, GtkBox)

GtkWidget *ember_details_pane_new (EmberDocument *document, gboolean shows_lit);
