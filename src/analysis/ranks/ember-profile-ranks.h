/* The job that one profile holds: several ranks' files opened together, or one merged trace. */
#pragma once

#include "analysis/ranks/ember-ranks.h"

/* Whether more than one process or GPU communicates. It is cheap, and may err towards TRUE. */
gboolean ember_profile_has_ranks (const EmberProfile *profile);
/* Made on first use and kept, so call from a job.
 * Returns: (transfer none) (nullable): NULL unless it has two ranks, and none twice */
const EmberRanks *ember_get_ranks (const EmberProfile *profile);
/* Puts the ranks that share collectives on one clock. Call it on a profile that has just been loaded. */
void ember_align_ranks (EmberProfile *profile);
