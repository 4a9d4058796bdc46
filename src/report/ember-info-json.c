#include "report/ember-info.h"
#include "report/ember-value-text.h"

static void
begin_element (GString *out)
{
  g_string_append (out, out->str[out->len - 1] == '[' ? "\n  {" : ",\n  {");
}

static void
append_run (GString *out, const EmberProfile *profile, const EmberRun *run)
{
  begin_element (out);
  ember_json_add_member (out, "run", ember_integer (run->number));
  ember_json_add_member (out, "file", ember_text (run->file));
  ember_json_add_member (out, "format", ember_text (run->format));
  ember_json_add_member (out, "wall_ns", ember_integer (run->wall));
  ember_json_add_member (out, "cpu_ns", ember_integer (run->cpu));
  ember_json_add_member (out, "threads_busy", ember_real (ember_run_threads_busy (run)));
  ember_json_add_member (out, "memory", ember_integer (run->memory));
  g_string_append (out, ", \"facts\": [");
  for (const EmberFact *end, *fact = ember_info_find_facts (profile, run, &end); fact < end; fact++)
    {
      begin_element (out);
      ember_json_add_member (out, "name", ember_text (fact->label));
      ember_json_add_member (out, "value", ember_text (fact->value));
      g_string_append_c (out, '}');
    }
  g_string_append (out, "]}");
}

static void
append_device (GString *out, const EmberProfile *profile, const EmberBreakdown *gpu)
{
  const EmberGroup *device = gpu->device;

  begin_element (out);
  ember_json_add_member (out, "run", ember_integer (gpu->run->number));
  ember_json_add_member (out, "device", ember_integer (device ? device->device : EMBER_ABSENT));
  ember_json_add_member (out, "name",
                         ember_text (device && device->name ? ember_profile_string (profile, device->name) : NULL));
  ember_json_add_member (out, "multiprocessors", ember_integer (device ? device->multiprocessors : EMBER_ABSENT));
  ember_json_add_member (out, "memory", ember_integer (device ? device->memory : EMBER_ABSENT));
  ember_json_add_member (out, "span_ns", ember_integer (gpu->has_clock ? gpu->span : EMBER_ABSENT));
  ember_json_add_member (out, "busy_ns", ember_integer (gpu->busy));
  for (EmberPart part = 0; part < EMBER_N_PARTS; part++)
    {
      g_autofree char *name = g_strconcat (ember_part_get_id (part), "_ns", NULL);

      ember_json_add_member (out, name, ember_integer (gpu->parts[part]));
    }
  ember_json_add_member (out, "communication_hidden_ns", ember_integer (gpu->hidden[EMBER_PART_COMMUNICATION]));
  ember_json_add_member (out, "copies_hidden_ns", ember_integer (gpu->hidden[EMBER_PART_COPIES]));
  ember_json_add_member (out, "rank", ember_integer (device ? device->rank : EMBER_ABSENT));
  g_string_append_c (out, '}');
}

static void
append_devices (GString *out, const EmberBreakdowns *breakdowns)
{
  const EmberProfile *profile = breakdowns->profile;

  for (guint i = 0; i < breakdowns->n_gpus; i++)
    append_device (out, profile, &breakdowns->gpus[i]);
  /* A file of metrics names its GPUs, and has no times. */
  for (guint i = 0; breakdowns->n_gpus == 0 && i < profile->n_groups; i++)
    if (profile->groups[i]->device != EMBER_ABSENT)
      append_device (out, profile,
                     &(EmberBreakdown){ profile->groups[i]->run, profile->groups[i], .busy = EMBER_ABSENT,
                                        .parts = { EMBER_ABSENT, EMBER_ABSENT, EMBER_ABSENT, EMBER_ABSENT },
                                        .hidden = { EMBER_ABSENT, EMBER_ABSENT, EMBER_ABSENT } });
}

static void
append_note (GString *out, const EmberNote *note)
{
  g_autofree char *message = ember_note_describe (note);

  begin_element (out);
  ember_json_add_member (out, "kind", ember_text (ember_note_get_id (note)));
  ember_json_add_member (out, "count", ember_integer ((gint64) note->count));
  ember_json_add_member (out, "lost", ember_flag (ember_note_is_loss (note)));
  ember_json_add_member (out, "message", ember_text (message));
  ember_json_add_member (out, "file", ember_text (note->file));
  g_string_append_c (out, '}');
}

void
ember_info_append_json (const EmberBreakdowns *breakdowns, GString *out)
{
  const EmberProfile *profile = breakdowns->profile;

  g_string_append (out, "{\"schema\": 1");
  ember_json_add_member (out, "format", ember_text (profile->runs[0]->format));
  ember_json_add_member (out, "events", ember_integer (ember_info_count_events (profile)));
  ember_json_add_member (out, "span_ns", ember_integer (profile->span));
  ember_json_add_member (out, "gpu_span_ns", ember_integer (breakdowns->span));
  ember_json_add_member (out, "gpu_busy_ns", ember_integer (breakdowns->busy));
  g_string_append (out, ",\n\"runs\": [");
  for (guint i = 0; i < profile->n_runs; i++)
    append_run (out, profile, profile->runs[i]);
  g_string_append (out, "],\n\"devices\": [");
  append_devices (out, breakdowns);
  g_string_append (out, "],\n\"notes\": [");
  for (guint i = 0; i < profile->n_notes; i++)
    append_note (out, &profile->notes[i]);
  g_string_append (out, "]}\n");
}
