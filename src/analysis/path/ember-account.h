/* A profile's time, named so that it can be set against that of others. */
#pragma once

#include "analysis/path/ember-path.h"

/* It must not outlive its profile, and the causes of its segments do not outlive it. */
typedef struct _EmberAccount EmberAccount;

/* A range that wraps nearly everything in any of @peers names no time here either; or else a small change could put
 * all that is inside it under another name. @profile must have a path. @peers may be NULL. */
EmberAccount *ember_account_new (const EmberProfile *profile, const GPtrArray *peers);
void ember_account_free (EmberAccount *self);

/* Returns: one more than the highest index of a cause */
guint ember_account_count_causes (const EmberAccount *self);
/* Visits the path in time order. */
void ember_account_foreach_on_path (const EmberAccount *self, EmberSegmentFunc func, gpointer data);
/* Visits each track from its end to its start: also what the path passes by, but no waiting. */
void ember_account_foreach (const EmberAccount *self, EmberSegmentFunc func, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberAccount, ember_account_free)
