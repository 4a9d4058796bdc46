/* Shared by the tests of trace JSON. */
#pragma once

#include "ember-test.h"
#include "import/trace/ember-mend.h"
#include "import/trace/ember-trace-json.h"

/* Fixtures are written with ' for ", which C would have escaped. Returns: (transfer full) */
char *ember_test_requote (const char *text);
/* Asserts that every scanner, number of threads and size of chunk gives one result, arguments and the positions
 * of notes included. Every size is tried up to @every_size_to, and a few beyond. */
void ember_test_check_all_paths (const char *text, gsize length, gsize every_size_to);
/* Like ember_test_add_import_cases(), for inputs written with ', which must also pass the check above. */
void ember_test_add_trace_cases (const EmberImportCase *cases, guint count);
