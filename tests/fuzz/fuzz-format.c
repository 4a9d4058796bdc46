/* Feeds any bytes to the importer that FORMAT names, and summarises what comes out. */
#include "analysis/kernels/ember-kernels.h"
#include "import/ember-format.h"
#include "import/ember-producers.h"
#include "query/ember-query.h"

#ifndef FORMAT
#define FORMAT ember_format_log
#endif

int LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *bytes, size_t size)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (bytes, (gssize) size, NULL);
  g_autoptr (EmberInput) input = ember_input_open (&(EmberInputSpec){ .name = "input", .stream = stream }, NULL, NULL);
  g_autoptr (EmberBuilder) builder = ember_builder_new ();

  ember_builder_begin_run (builder, "input", FORMAT.id);
  if (!input || input->head_length == 0 || !FORMAT.sniff (input) || !FORMAT.read (input, builder, NULL))
    return 0;

  g_autoptr (EmberProfile) profile = ember_builder_finish (builder, ember_producers_classify);
  g_auto (EmberQuery) query = ember_query_default (profile);
  ember_summary_unref (ember_summarize (profile, &query, NULL));
  ember_metrics_free (ember_metrics_new (profile, &query.filter, EMBER_METRICS_PER_KERNEL));
  ember_kernels_unref (ember_kernels_new (profile, &query.filter, NULL));
  return 0;
}
