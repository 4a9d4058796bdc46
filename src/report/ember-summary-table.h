#pragma once

#include "analysis/ember-query.h"
#include "report/ember-table.h"

/* A column's key is its EmberField. With @every_field, the fields that the profile has no use for are there too,
 * as extra columns to choose from. */
EmberTable *ember_summary_table_new (EmberSummary *summary, gboolean every_field);
