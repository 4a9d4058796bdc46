/* Shared by the tests of comparisons. */
#pragma once

#include "analysis/compare/ember-compare.h"
#include "ember-test-sketch.h"

#define WHOLE .ranges = { EMBER_ALL_TIME, EMBER_ALL_TIME }

/* Each side is the sketches of its runs. */
EmberComparison *ember_test_compare (const char *base, const char *other, EmberCompareOptions options);
const EmberDifference *ember_test_row_at (const EmberComparison *comparison, guint index);
const EmberDifference *ember_test_find_row (const EmberComparison *comparison, const char *name);
gboolean ember_test_has_remark (const EmberComparison *comparison, const char *id);
