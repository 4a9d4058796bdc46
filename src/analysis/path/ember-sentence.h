/* The path in words. All of it is translated plain text with names from the file in it: escape it for markup. */
#pragma once

#include "analysis/path/ember-path.h"
#include "base/ember-units.h"

/* The characters of a name that a sentence shows. */
#define EMBER_LONGEST_NAME 70

/* "A step takes 382.5 ms, and is bound by the host: “preprocess” takes 57%." A profile with no path gets a sentence
 * about what it does hold. Returns: (transfer full) */
char *ember_explanation_describe (const EmberExplanation *self);
/* Returns: (transfer full): what a reader of that sentence must also know, a sentence each; often none */
GStrv ember_explanation_list_caveats (const EmberExplanation *self);
/* For the result of ember_explain_gap(). Returns: (transfer full) */
char *ember_explanation_describe_gap (const EmberExplanation *self);

/* The sentence of a profile with no path. Returns: (transfer full) */
char *ember_profile_describe_costs (const EmberProfile *profile);
/* "57%", as a sentence has it. */
EmberText ember_format_rough_share (double share);
