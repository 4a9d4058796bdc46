#pragma once

#include "analysis/trend/ember-history.h"
#include "report/ember-table.h"

/* A row for each of the history's. @for_people gives a sparkline, and figures as text with their units. */
EmberTable *ember_trend_table_new (const EmberHistory *history, gboolean for_people);
EmberTable *ember_trend_runs_table_new (const EmberHistory *history);
/* The sentence and the remarks, as text or Markdown: what goes above the table. */
void ember_trend_write_head (const EmberHistory *history, const EmberWriteOptions *options, EmberOutput *output);
