#pragma once

#include "query/ember-outline.h"
#include "report/ember-table.h"

/* Takes @self, which becomes the table's data. It has a row for each line. */
EmberTable *ember_outline_table_new (EmberOutline *self);
/* Returns: the field in whose column groups open */
const EmberField *ember_summary_get_label_field (const EmberSummary *summary);
