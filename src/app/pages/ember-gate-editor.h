/* The form for one gate. */
#pragma once

#include "app/pages/ember-page.h"

#define EMBER_TYPE_GATE_EDITOR (ember_gate_editor_get_type ())
G_DECLARE_FINAL_TYPE (EmberGateEditor, ember_gate_editor, EMBER, GATE_EDITOR, AdwWindow)

/* Starts from @rule, which it replaces unless @is_new. */
void ember_gate_editor_show (EmberPage *page, const EmberRule *rule, gboolean is_new);
/* Starts from the budget that @row has, or from a new one; if @row is NULL, asks the user to select one. */
void ember_gate_editor_offer_budget (EmberPage *page, EmberSummary *summary, const EmberRow *row);
