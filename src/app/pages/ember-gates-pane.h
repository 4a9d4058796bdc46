/* The verdicts of a gatekeeper, and the buttons that add, edit, open and save its gates. */
#pragma once

#include "app/ember-gatekeeper.h"
#include "app/ember-ui.h"

#define EMBER_TYPE_GATES_PANE (ember_gates_pane_get_type ())
/* Signal: "verdict-chosen" (const EmberVerdict *). */
G_DECLARE_FINAL_TYPE (EmberGatesPane, ember_gates_pane, EMBER, GATES_PANE, GtkBox)

/* The verdicts of @base, which may be NULL, are listed too; it follows the rules of @gates. */
GtkWidget *ember_gates_pane_new (EmberGatekeeper *gates, EmberGatekeeper *base);
