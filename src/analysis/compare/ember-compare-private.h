/* The stages of a comparison, in their order. */
#pragma once

#include "analysis/compare/ember-compare.h"

void ember_comparison_add_rows (EmberComparison *self, gboolean nested_once, GCancellable *cancellable);
void ember_comparison_add_headline (EmberComparison *self, GCancellable *cancellable);
void ember_comparison_add_memory (EmberComparison *self);
void ember_comparison_add_metrics (EmberComparison *self);
void ember_comparison_add_remarks (EmberComparison *self, const EmberCompareOptions *options);
/* Returns: (transfer full) (nullable): NULL unless the memory of the records changed */
char *ember_comparison_describe_memory (const EmberComparison *self);
