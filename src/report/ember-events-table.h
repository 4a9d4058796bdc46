#pragma once

#include "report/ember-table.h"

/* @ids is from ember_events_collect(). */
EmberTable *ember_events_table_new (const EmberProfile *profile, GArray *ids, gboolean mangled);
/* Adds a column, unless it is there already or only rows have @field. */
void ember_events_table_add_field (EmberTable *table, const EmberField *field, EmberColumnFlags flags);
/* Returns: the id of the event in @row */
guint32 ember_events_table_get_id (const EmberTable *table, guint row);
/* Returns: the row of the slice @id in @table, which is not sorted, or EMBER_NONE */
guint ember_events_table_find (const EmberTable *table, guint32 id);
