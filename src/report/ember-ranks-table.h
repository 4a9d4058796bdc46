/* A job as tables. Their rows are the job's ranks or collectives in their order. */
#pragma once

#include "analysis/ranks/ember-ranks.h"
#include "report/ember-table.h"

EmberTable *ember_ranks_table_new (const EmberRanks *job);
EmberTable *ember_collectives_table_new (const EmberRanks *job);
/* What the straggler did for longer than a typical rank. */
EmberTable *ember_excesses_table_new (const EmberRanks *job);
/* Appends the members that stand beside the rows, each followed by a comma. */
void ember_ranks_append_json (const EmberRanks *job, GString *out);
