/* With hardware counters on, PyTorch writes a range for each kernel, and the counters as its arguments. */
#include "base/ember-tokens.h"
#include "import/trace/ember-trace.h"

static gboolean
is_counter (const char *key)
{
  return (g_ascii_isalpha (*key) && strstr (key, "__") && strchr (key, '.')) || g_str_has_prefix (key, "kineto__");
}

static const char *
guess_unit (const char *name)
{
  if (strstr (name, ".pct"))
    return "%";
  return strstr (name, "bytes") && g_str_has_suffix (name, ".sum") ? "byte" : "";
}

static void
add_counters (EmberBuilder *builder, EmberMetric metric, const char *arguments)
{
  g_autoptr (GString) name = g_string_new (NULL);
  EmberToken key, value;

  while (ember_json_next (&arguments, &key, &value))
    {
      ember_token_append (&key, g_string_truncate (name, 0));
      if (value.type != EMBER_TOKEN_NUMBER || !is_counter (name->str))
        continue;
      metric.name = ember_builder_intern (builder, name->str, -1);
      metric.unit = ember_builder_intern (builder, guess_unit (name->str), -1);
      metric.min = metric.max = metric.average = g_ascii_strtod (value.text, NULL);
      if (isfinite (metric.average))
        ember_builder_add_metric (builder, &metric);
    }
}

void
ember_trace_add_metrics (EmberTrace *self)
{
  if (!self->has_counter_ranges)
    return;

  g_autoptr (EmberArgsReader) reader = ember_args_reader_new (ember_builder_get_args (self->builder));
  guint32 n_launches = 0;
  for (guint t = 0; t < self->threads->len; t++)
    {
      const EmberTrack *track = ((EmberTraceThread *) self->threads->pdata[t])->tracks[EMBER_TRACK_ANNOTATIONS];

      for (guint i = 0; track && i < track->n_slices; i++)
        {
          const char *arguments = ember_args_reader_get (reader, track->slices[i].args);
          const EmberMetric launch = { track->group->device != EMBER_ABSENT ? track->group : NULL,
                                       track->slices[i].name, .launch = ++n_launches, .instance = EMBER_NONE,
                                       .invocations = 1 };

          if (arguments)
            add_counters (self->builder, launch, arguments);
        }
    }
}
