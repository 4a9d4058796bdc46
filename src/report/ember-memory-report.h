#pragma once

#include "analysis/memory/ember-live-memory.h"
#include "report/ember-table.h"

/* The owners of what is alive in each of @snapshots, by the query's fields. */
EmberTable *ember_memory_table_new (const EmberProfile *profile, const GArray *snapshots, const EmberQuery *query);
/* Returns: the id of the operator or call that allocated the row's largest block */
guint32 ember_memory_table_get_slice (const EmberTable *table, guint row);
/* Returns: (nullable): a translated sentence on what the figures of @snapshot leave out */
const char *ember_snapshot_explain_limits (const EmberSnapshot *snapshot);
