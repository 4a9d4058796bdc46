#pragma once

#include "analysis/ember-call-tree.h"
#include "analysis/memory/ember-live-memory.h"

/* Returns: (transfer full): the live blocks by range, modules and operator, beside what is left from before the trace
 */
EmberCallTree *ember_snapshot_make_tree (const EmberProfile *profile, const EmberSnapshot *snapshot);
