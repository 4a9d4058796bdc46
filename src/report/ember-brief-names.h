#pragma once

#include "report/ember-table.h"

/* Returns: (transfer full): from each C++ signature in the wide columns of @table to as little of it as tells it from
 * the other rows; to NULL where that takes all of it */
GHashTable *ember_table_find_brief_names (const EmberTable *table);
