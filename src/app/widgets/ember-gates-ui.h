/* How verdicts look, and the changes to gates that can be undone. */
#pragma once

#include "app/state/ember-gatekeeper.h"
#include "app/widgets/ember-ui.h"

#define EMBER_RULES_FILE_NAME "gates.rules"

const char *ember_outcome_icon (EmberOutcome outcome);
const char *ember_outcome_css_class (EmberOutcome outcome);

/* Each tells the user, in @widget's window, what went wrong, or offers to undo what would lose gates. */
void ember_gates_open (GtkWidget *widget, EmberGatekeeper *gates, GFile *file);
void ember_gates_follow (GtkWidget *widget, EmberGatekeeper *gates, GFile *file);
void ember_gates_remove (GtkWidget *widget, EmberGatekeeper *gates, const char *name);
void ember_gates_use_defaults (GtkWidget *widget, EmberGatekeeper *gates);
void ember_gates_undo (GtkWidget *widget, EmberGatekeeper *gates);
