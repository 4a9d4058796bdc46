/* The rules file. An edit touches only the lines it is about, so comments and layout stay as they were. */
#pragma once

#include "analysis/gates/ember-rule.h"

/* It can be edited, so hand another thread a copy. Every rule in it is valid. */
typedef struct _EmberRules EmberRules;

EmberRules *ember_rules_new (void);
/* Returns: (transfer full): the gates that apply to @profile when there is no rules file; there may be none */
EmberRules *ember_rules_new_default (const EmberProfile *profile, GCancellable *cancellable);
EmberRules *ember_rules_parse (const char *text, GError **error);
/* An error names the file. */
EmberRules *ember_rules_load (GFile *file, GError **error);
EmberRules *ember_rules_copy (const EmberRules *self);
void ember_rules_free (EmberRules *self);

guint ember_rules_count (const EmberRules *self);
/* Returns: (transfer none): valid until the next edit */
const EmberRule *ember_rules_get (const EmberRules *self, guint index);
/* Copies @rule over the one at @index, which also renames it, or adds it if @index is EMBER_NONE.
 * An invalid rule, or a name that is taken, changes nothing. */
gboolean ember_rules_put (EmberRules *self, guint index, const EmberRule *rule, GError **error);
/* The comment directly above a gate goes with it, unless it opens the file. */
void ember_rules_remove (EmberRules *self, guint index);

char *ember_rules_to_text (const EmberRules *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRules, ember_rules_free)
