#pragma once

#include "analysis/gates/ember-gates.h"
#include "report/ember-table.h"

/* A row for each verdict, in the same order. @for_people gives values and limits as text with their units, since
 * each row has its own; otherwise they are numbers. */
EmberTable *ember_gates_table_new (const GPtrArray *verdicts, gboolean for_people);
/* A test suite for each profile. A failed gate is a failure and an unjudged one an error; a warning passes. */
void ember_gates_write_junit (const GPtrArray *verdicts, GString *out);
