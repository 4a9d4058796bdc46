/* The spellings of a name. */
#pragma once

#include <glib.h>

/* Returns: (transfer full) (nullable): NULL unless @name is a mangled C++ name */
char *ember_name_demangle (const char *name);
/* Sets @out to @name without return type, template arguments, parameters and run-time values.
 * Numbers that identify a block, as in "Phase 1", stay. */
void ember_name_shorten (const char *name, GString *out);
/* Returns: (transfer full) (nullable): "f<{float → double}>", with the words that both share given once; NULL if they
 * are equal */
char *ember_name_show_change (const char *before, const char *after);
/* Whether @name holds what changes from call to call or from run to run: "n=3", "#7", or an object's address. */
gboolean ember_name_has_run_time_value (const char *name);
/* Finds "@key=number" in a label. */
gboolean ember_name_find_value (const char *name, const char *key, double *value);
/* Returns: the length of an API call's name without CUPTI's version suffix, as in "cudaMemcpy_v3020" */
gsize ember_name_api_length (const char *name);
/* Returns: nvprof's name for CUPTI's kind of copy */
const char *ember_name_of_copy (gint64 copy_kind);
/* Returns: CUPTI's kind of copy for any profiler's name of one, or 0 */
guint8 ember_name_copy_kind (const char *name);
/* Returns: (nullable): "HtoD" and its likes, for any profiler's name of a copy */
const char *ember_name_get_copy_direction (const char *name);

#define EMBER_MEMSET_NAME "[CUDA memset]"
