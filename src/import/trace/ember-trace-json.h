/* Chrome's trace event JSON. */
#pragma once

#include "import/ember-format.h"
#include "import/trace/ember-json.h"

/* How the work is done. The result never depends on it. */
typedef struct
{
  EmberScanFunc scan;
  gsize chunk_size;
  guint n_threads;
} EmberTraceTuning;

gboolean ember_trace_json_read (EmberInput *input, EmberBuilder *builder, const EmberTraceTuning *tuning,
                                GError **error);
