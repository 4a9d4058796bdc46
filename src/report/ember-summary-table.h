#pragma once

#include "query/ember-query.h"
#include "report/ember-table.h"

/* A column's key is the place of its field in the summary. With @every_field, the fields that the profile has no use
 * for are there too, as extra columns to choose from. */
EmberTable *ember_summary_table_new (EmberSummary *summary, gboolean every_field);

/* Returns: an untranslated title that says what the shares are of. They are of all rows together if @is_one_whole. */
const char *ember_summary_name_share (const EmberSummary *summary, gboolean is_one_whole);
