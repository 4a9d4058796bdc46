#pragma once

#include "analysis/compare/ember-compare.h"
#include "report/ember-table.h"

/* Each has a row for each member of the comparison's array, in the same order. @for_people gives figures as text
 * with their units, since each row has its own; otherwise they are numbers. */
EmberTable *ember_differences_table_new (EmberComparison *comparison);
EmberTable *ember_headline_table_new (const EmberComparison *comparison, gboolean for_people);
EmberTable *ember_metric_changes_table_new (const EmberComparison *comparison, gboolean for_people);
/* For people, only the owners whose memory changed. */
EmberTable *ember_memory_changes_table_new (const EmberComparison *comparison, gboolean for_people);
EmberTable *ember_remarks_table_new (const EmberComparison *comparison);

/* The headline and the remarks, as text or Markdown: what goes above the differences. */
void ember_comparison_write_head (const EmberComparison *comparison, const EmberWriteOptions *options,
                                  EmberOutput *output);
