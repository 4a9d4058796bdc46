/* What a trace says of its devices, clock and rank. */
#include "import/trace/ember-container.h"

#include <glib/gi18n.h>

static gboolean
find_member (const EmberToken *object, const char *name, EmberToken *value)
{
  const char *cursor = object->text;

  for (EmberToken key; object->type == EMBER_TOKEN_OTHER && ember_json_next (&cursor, &key, value);)
    if (ember_token_is (&key, name))
      return TRUE;
  return FALSE;
}

static gint64
get_count (const EmberToken *object, const char *name)
{
  EmberToken value;
  gint64 count = find_member (object, name, &value) ? ember_token_to_scaled (&value, 0) : EMBER_ABSENT;

  return count >= 0 ? count : EMBER_ABSENT;
}

static void
read_devices (EmberBuilder *builder, const EmberToken *list)
{
  const char *cursor = list->text;
  EmberToken properties, name;

  for (gint64 i = 0; list->type == EMBER_TOKEN_OTHER && ember_json_next (&cursor, NULL, &properties); i++)
    {
      if (!find_member (&properties, "name", &name))
        continue;

      gint64 id = get_count (&properties, "id");
      EmberGroup *device = ember_builder_get_device (builder, id != EMBER_ABSENT ? id : i);
      g_autoptr (GString) model = g_string_new (NULL);
      ember_token_append (&name, model);
      device->name = ember_builder_intern (builder, model->str, -1);
      device->multiprocessors = get_count (&properties, "numSms");
      device->memory = get_count (&properties, "totalGlobalMem");
    }
}

static void
read_rank (EmberBuilder *builder, const EmberToken *info)
{
  gint64 rank = get_count (info, "rank");
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, rank);

  if (rank != EMBER_ABSENT)
    ember_builder_add_fact (builder, N_ ("Rank"), text);
}

static void
read_nanosecond_epoch (EmberBuilder *builder, const EmberToken *time)
{
  ember_builder_get_run (builder)->epoch = ember_token_to_scaled (time, 0);
}

static void
read_microsecond_epoch (EmberBuilder *builder, const EmberToken *time)
{
  ember_builder_get_run (builder)->epoch = ember_token_to_scaled (time, 3);
}

static const struct
{
  const char *key;
  void (*read) (EmberBuilder *builder, const EmberToken *value);
} members[] = {
  { "deviceProperties", read_devices },
  { "distributedInfo", read_rank },
  { "baseTimeNanoseconds", read_nanosecond_epoch },
  { "beginningOfTime", read_microsecond_epoch },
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

void
ember_header_read (EmberBuilder *builder, const EmberToken *key, const EmberToken *value)
{
  if (ember_header_is_of_use (key))
    members[find_reader (key)].read (builder, value);
}
