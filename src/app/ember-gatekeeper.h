/* A profile's gates: their rules, the file that those live in, and the verdicts, kept up to date. */
#pragma once

#include "analysis/gates/ember-gates.h"
#include "app/table/ember-table-export.h"

#define EMBER_TYPE_GATEKEEPER (ember_gatekeeper_get_type ())
/* Signal: "changed", once there are new verdicts. */
G_DECLARE_FINAL_TYPE (EmberGatekeeper, ember_gatekeeper, EMBER, GATEKEEPER, GObject)

/* Judges @profiles, against @baselines if there are any. Both hold EmberProfile, and are taken. */
void ember_gatekeeper_set_profiles (EmberGatekeeper *self, GPtrArray *profiles, GPtrArray *baselines);
/* These are NULL until the first verdicts are in. Without rules of the user's own, they are the default gates. */
const EmberRules *ember_gatekeeper_get_rules (EmberGatekeeper *self);
GPtrArray *ember_gatekeeper_get_verdicts (EmberGatekeeper *self);
GFile *ember_gatekeeper_get_file (EmberGatekeeper *self);
gboolean ember_gatekeeper_is_unsaved (EmberGatekeeper *self);
/* Returns: whether the verdicts are of the present rules, so that their indices hold */
gboolean ember_gatekeeper_is_current (EmberGatekeeper *self);
/* Returns: FALSE if there is no gate to give a verdict */
gboolean ember_gatekeeper_get_worst (EmberGatekeeper *self, EmberOutcome *worst);

/* Judges again, for a table that programs read. */
EmberRemake ember_gatekeeper_get_remake (EmberGatekeeper *self);

/* The file is watched, and every edit is saved to it at once. On an error nothing changes. */
gboolean ember_gatekeeper_open (EmberGatekeeper *self, GFile *file, GError **error);
gboolean ember_gatekeeper_save_as (EmberGatekeeper *self, GFile *file, GError **error);
/* Replaces the gate called @name with @rule. With no @name it adds, and with no @rule it removes. */
gboolean ember_gatekeeper_edit (EmberGatekeeper *self, const char *name, const EmberRule *rule, GError **error);
void ember_gatekeeper_copy_rules (EmberGatekeeper *self, EmberGatekeeper *other);

const char *ember_outcome_icon (EmberOutcome outcome);
const char *ember_outcome_css_class (EmberOutcome outcome);
