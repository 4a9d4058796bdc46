/* The form for one gate. */
#pragma once

#include "app/ember-gatekeeper.h"
#include "app/ember-ui.h"

#define EMBER_TYPE_GATE_EDITOR (ember_gate_editor_get_type ())
G_DECLARE_FINAL_TYPE (EmberGateEditor, ember_gate_editor, EMBER, GATE_EDITOR, AdwWindow)

/* Starts from @rule, which it replaces unless @is_new. */
void ember_gate_editor_show (GtkWidget *parent, EmberGatekeeper *gates, const EmberRule *rule, gboolean is_new);
/* Starts from a budget for @row; if that is NULL, asks the user to select one. */
void ember_gate_editor_offer_budget (GtkWidget *parent, EmberGatekeeper *gates, const EmberSummary *summary,
                                     const EmberRow *row);
