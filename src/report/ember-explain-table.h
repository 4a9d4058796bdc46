#pragma once

#include "analysis/path/ember-what-if.h"
#include "report/ember-table.h"

/* The first @n_gains rows get their gain if they were gone, unless they are tiny, which costs a replay each. */
EmberTable *ember_explain_table_new (const EmberExplanation *explanation, guint n_gains);
/* A row for each step, with its parts. */
EmberTable *ember_explain_steps_table_new (const EmberExplanation *explanation);

/* Appends all JSON members but the rows, each followed by a comma. @what_if may be NULL. */
void ember_explain_append_json (const EmberExplanation *explanation, const EmberPrediction *what_if, GString *out);
/* Appends the sentence, its caveats, the parts and the prediction. */
void ember_explain_append_text (const EmberExplanation *explanation, const EmberPrediction *what_if,
                                gboolean is_markdown, GString *out);
/* "The change would gain 2 ms (28.6%), for a time of 5 ms." Returns: (transfer full) */
char *ember_prediction_describe (const EmberPrediction *self, const EmberExplanation *explanation);
