/* The top of the Overview: one sentence, the bars of the run and its steps, and the largest causes. */
#pragma once

#include "app/state/ember-document.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_EXPLANATION_PANE (ember_explanation_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberExplanationPane, ember_explanation_pane, EMBER, EXPLANATION_PANE, GtkBox)

EmberExplanationPane *ember_explanation_pane_new (EmberDocument *document);
/* Explains the document's range, in jobs. What it shows stays until then. */
void ember_explanation_pane_refresh (EmberExplanationPane *self);
