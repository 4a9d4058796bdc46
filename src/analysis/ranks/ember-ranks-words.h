/* A job in words. All of it is translated plain text with names from the files in it: escape it for markup. */
#pragma once

#include "analysis/ranks/ember-ranks.h"

/* Who is late and why, or that nobody is. Returns: (transfer full) */
char *ember_ranks_describe (const EmberRanks *self);
/* Returns: (transfer full): what a reader must also know, a sentence each. The job's faults are not among them. */
GStrv ember_ranks_list_caveats (const EmberRanks *self);
/* Returns: (transfer full) (nullable): "2–5, 9" */
char *ember_ranks_describe_missing (const EmberRanks *self);
