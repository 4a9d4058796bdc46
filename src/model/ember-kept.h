/* What is worked out from a profile on first use, and then kept for as long as the profile. Loading pays for none. */
#pragma once

#include "model/ember-profile.h"

/* Define one statically for each sort of thing. */
typedef struct
{
  /* May ask for other kept things, and may return NULL. */
  gpointer (*make) (const EmberProfile *profile, gconstpointer detail);
  GDestroyNotify free;
} EmberKeptType;

/* Makes the thing once for each @detail, which is compared as a pointer; other threads that ask meanwhile wait.
 * Returns: (transfer none): what @type made, which must not be changed */
gconstpointer ember_profile_keep (const EmberProfile *self, const EmberKeptType *type, gconstpointer detail);

void ember_kept_free (EmberKept *kept);
