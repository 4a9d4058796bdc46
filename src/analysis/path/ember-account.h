/* A profile's time, named so that it can be set against that of others. */
#pragma once

#include "analysis/path/ember-path.h"

/* It must not outlive its profile, and the causes of its segments do not outlive it. */
typedef struct
{
  GArray *path; /* EmberSegment, in time order */
  GArray *all;  /* EmberSegment, track by track: also what the path passes by, but no waiting */
  gpointer graph;
} EmberAccount;

/* A range that wraps nearly everything in any of @peers names no time here either; or else a small change could put
 * all that is inside it under another name. @profile must have a path. */
EmberAccount *ember_account_new (const EmberProfile *profile, const GPtrArray *peers);
void ember_account_free (EmberAccount *self);

/* Returns: (transfer full): the same as an account's @all, by the profile's own causes. @profile must have a path. */
GArray *ember_profile_list_activity (const EmberProfile *profile);
