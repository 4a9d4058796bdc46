/* What a trace says of its devices, clock and rank, and what an export says of itself. */
#include "import/trace/ember-container.h"

#include <glib/gi18n.h>

static gint64
get_count (const EmberToken *object, const char *name)
{
  EmberToken value;
  gint64 count = ember_json_find_member (object, name, &value) ? ember_token_to_scaled (&value, 0) : EMBER_ABSENT;

  return count >= 0 ? count : EMBER_ABSENT;
}

/* Returns: the interned text, or 0 */
static guint32
get_text (EmberTrace *self, const EmberToken *object, const char *name)
{
  g_autoptr (GString) text = g_string_new (NULL);
  EmberToken value;

  if (ember_json_find_member (object, name, &value))
    ember_token_append (&value, text);
  return ember_builder_intern (self->builder, text->str, -1);
}

static guint32
get_limit (const EmberToken *object, const char *name)
{
  gint64 limit = get_count (object, name);

  return limit > 0 && limit < G_MAXINT32 ? (guint32) limit : 0;
}

static EmberCapacity
read_capacity (const EmberToken *object)
{
  return (EmberCapacity){ get_limit (object, "computeMajor"),
                          get_limit (object, "computeMinor"),
                          get_limit (object, "warpSize"),
                          get_limit (object, "maxThreadsPerMultiprocessor"),
                          get_limit (object, "maxBlocksPerMultiProcessor"),
                          get_limit (object, "regsPerMultiprocessor"),
                          get_limit (object, "sharedMemPerMultiprocessor") };
}

static EmberDeviceProperties
read_properties (EmberTrace *self, const EmberToken *object)
{
  return (EmberDeviceProperties){ get_count (object, "id"), get_text (self, object, "name"),
                                  get_count (object, "numSms"), get_count (object, "totalGlobalMem"),
                                  read_capacity (object) };
}

static void
read_devices (EmberTrace *self, const EmberToken *list)
{
  const char *cursor = list->text;
  EmberToken object;

  for (gint64 i = 0; list->type == EMBER_TOKEN_OTHER && ember_json_next (&cursor, NULL, &object); i++)
    {
      EmberDeviceProperties properties = read_properties (self, &object);

      properties.id = properties.id != EMBER_ABSENT ? properties.id : i;
      if (properties.name)
        g_array_append_val (self->devices, properties);
    }
}

static void
read_rank (EmberTrace *self, const EmberToken *info)
{
  self->rank = get_count (info, "rank");
  ember_builder_get_run (self->builder)->world_size = get_count (info, "world_size");

  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, self->rank);
  if (self->rank != EMBER_ABSENT)
    ember_builder_add_fact (self->builder, N_ ("Rank"), text);
}

static void
read_nanosecond_epoch (EmberTrace *self, const EmberToken *time)
{
  ember_builder_get_run (self->builder)->epoch = ember_token_to_scaled (time, 0);
}

static void
read_microsecond_epoch (EmberTrace *self, const EmberToken *time)
{
  ember_builder_get_run (self->builder)->epoch = ember_token_to_scaled (time, 3);
}

/* A loss of a kind that a later release knows is still a loss. */
static void
read_exported_note (EmberTrace *self, const EmberToken *note)
{
  EmberNoteKind kind = ember_note_kind_from_id (ember_builder_string (self->builder, get_text (self, note, "kind")));
  guint32 detail = get_text (self, note, "detail");
  EmberToken lost;

  if (kind == EMBER_N_NOTE_KINDS && ember_json_find_member (note, "lost", &lost) && ember_token_is (&lost, "true"))
    kind = EMBER_NOTE_PROFILER_LOSS;
  self->has_counter_ranges |= kind == EMBER_NOTE_PLACEHOLDER_TIMES;
  if (kind != EMBER_N_NOTE_KINDS)
    ember_builder_note_full (self->builder, kind, EMBER_NO_POSITION, (guint64) MAX (get_count (note, "count"), 1),
                             detail ? ember_builder_string (self->builder, detail) : NULL);
}

static void
read_exported_group (EmberTrace *self, const EmberToken *group)
{
  EmberTraceProcess *process =
      ember_trace_find_process (self, ember_builder_string (self->builder, get_text (self, group, "pid")));

  process->is_exported = TRUE;
  process->rank = get_count (group, "rank");
  process->owner = get_text (self, group, "owner");
  process->group->pid = get_count (group, "process");
  process->properties = read_properties (self, group);
}

static void
read_each (EmberTrace *self, const EmberToken *object, const char *name,
           void (*read) (EmberTrace *self, const EmberToken *element))
{
  EmberToken list, element;

  if (!ember_json_find_member (object, name, &list) || list.type != EMBER_TOKEN_OTHER)
    return;
  for (const char *cursor = list.text; ember_json_next (&cursor, NULL, &element);)
    read (self, &element);
}

static void
read_export (EmberTrace *self, const EmberToken *header)
{
  ember_builder_get_run (self->builder)->states_its_losses = get_count (header, "version") >= 2;
  read_each (self, header, "notes", read_exported_note);
  read_each (self, header, "groups", read_exported_group);
}

static const struct
{
  const char *key;
  void (*read) (EmberTrace *self, const EmberToken *value);
} members[] = {
  { "deviceProperties", read_devices },
  { "distributedInfo", read_rank },
  { "baseTimeNanoseconds", read_nanosecond_epoch },
  { "beginningOfTime", read_microsecond_epoch },
  { "emberline", read_export },
};

static guint
find_reader (const EmberToken *key)
{
  guint i = 0;

  while (i < G_N_ELEMENTS (members) && !ember_token_is (key, members[i].key))
    i++;
  return i;
}

gboolean
ember_header_is_of_use (const EmberToken *key)
{
  return find_reader (key) < G_N_ELEMENTS (members);
}

const char *
ember_header_name_unread (const EmberToken *key)
{
  static const char *const unread[] = { "samples", "systemTraceEvents", "powerTraceAsString" };

  for (guint i = 0; i < G_N_ELEMENTS (unread); i++)
    if (ember_token_is (key, unread[i]))
      return unread[i];
  return NULL;
}

void
ember_header_read (EmberTrace *trace, const EmberToken *key, const EmberToken *value)
{
  if (ember_header_is_of_use (key))
    members[find_reader (key)].read (trace, value);
}
