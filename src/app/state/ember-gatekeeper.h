/* A profile's gates: their rules, the file that those live in, and the verdicts, kept up to date. */
#pragma once

#include "analysis/gates/ember-gates.h"
#include "report/ember-table.h"

#define EMBER_TYPE_GATEKEEPER (ember_gatekeeper_get_type ())
/* Signals: "changed", once there are new verdicts; "file-chosen", when the rules move to another file or to none;
 * "rules-changed", in place of "changed" while it has no profiles to judge. */
G_DECLARE_FINAL_TYPE (EmberGatekeeper, ember_gatekeeper, EMBER, GATEKEEPER, GObject)

/* Judges @profiles, against @baselines if there are any. Both hold EmberProfile, and are taken. */
void ember_gatekeeper_set_profiles (EmberGatekeeper *self, GPtrArray *profiles, GPtrArray *baselines);
/* Without rules of the user's own these are the default gates, which like the verdicts are NULL until first judged. */
const EmberRules *ember_gatekeeper_get_rules (EmberGatekeeper *self);
/* Returns: (transfer full): those rules; empty if there are none yet */
EmberRules *ember_gatekeeper_copy_rules (EmberGatekeeper *self);
GPtrArray *ember_gatekeeper_get_verdicts (EmberGatekeeper *self);
/* Returns: those verdicts and, before each gate's, the baselines' by the same gate */
GPtrArray *ember_gatekeeper_get_listing (EmberGatekeeper *self);
GFile *ember_gatekeeper_get_file (EmberGatekeeper *self);
gboolean ember_gatekeeper_is_unsaved (EmberGatekeeper *self);
gboolean ember_gatekeeper_has_own_rules (EmberGatekeeper *self);
/* Returns: (transfer none) (nullable): valid until the next change */
const EmberRule *ember_gatekeeper_find_rule (EmberGatekeeper *self, const char *name);
/* Returns: (nullable): why the rules file cannot be read. While there is a problem, every verdict is unknown. */
const char *ember_gatekeeper_get_problem (EmberGatekeeper *self);
/* Returns: FALSE if there is no gate to give a verdict */
gboolean ember_gatekeeper_get_worst (EmberGatekeeper *self, EmberOutcome *worst);

/* Judges again, for a table that programs read. */
EmberRemake ember_gatekeeper_get_remake (EmberGatekeeper *self);

/* The file is watched, and every edit is saved to it at once, never over a version that was not read. On an error
 * nothing changes. */
gboolean ember_gatekeeper_open (EmberGatekeeper *self, GFile *file, GError **error);
/* The same for a file that is to judge whatever it holds: an error becomes the problem, until the file is mended. */
void ember_gatekeeper_follow (EmberGatekeeper *self, GFile *file);
void ember_gatekeeper_reload (EmberGatekeeper *self);
/* Reloads if the file has changed without notice. */
void ember_gatekeeper_check_file (EmberGatekeeper *self);
gboolean ember_gatekeeper_save_as (EmberGatekeeper *self, GFile *file, GError **error);
/* Replaces the gate called @name with @rule. With no @name it adds, and with no @rule it removes. @seen is a copy of
 * the rules that the user went by: the edit is refused if that gate has changed in the file since. */
gboolean ember_gatekeeper_edit (EmberGatekeeper *self, const EmberRules *seen, const char *name, const EmberRule *rule,
                                GError **error);
/* Takes up the rules and the file of @other. */
void ember_gatekeeper_inherit (EmberGatekeeper *self, EmberGatekeeper *other);
void ember_gatekeeper_use_defaults (EmberGatekeeper *self);
/* Takes back the last of these changes, unless the file has been changed from outside since. */
gboolean ember_gatekeeper_undo (EmberGatekeeper *self, GError **error);
