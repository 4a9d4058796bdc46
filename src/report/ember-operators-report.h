#pragma once

#include "analysis/operators/ember-operators.h"
#include "report/ember-table.h"

/* Its data is @operators, and its rows are theirs. */
EmberTable *ember_operators_table_new (const EmberOperators *operators);
