#include "analysis/ember-field.h"

#include "base/ember-error.h"

#include <glib/gi18n.h>
#include <math.h>

static const EmberFieldInfo fields[EMBER_N_FIELDS] = {
  [EMBER_FIELD_KIND] = { "kind", N_ ("Kind"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
  [EMBER_FIELD_NAME] = { "name", N_ ("Name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
  [EMBER_FIELD_SHORT_NAME] = { "short_name", N_ ("Short name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
  [EMBER_FIELD_DEVICE] = { N_ ("device"), N_ ("Device"), EMBER_UNIT_NONE, EMBER_SENSE_ID },
  [EMBER_FIELD_STREAM] = { N_ ("stream"), N_ ("Stream"), EMBER_UNIT_NONE, EMBER_SENSE_ID },
  [EMBER_FIELD_THREAD] = { "thread", N_ ("Thread"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
  [EMBER_FIELD_RUN] = { N_ ("run"), N_ ("Run"), EMBER_UNIT_NONE, EMBER_SENSE_ID },
  [EMBER_FIELD_OP_ID] = { "opId", N_ ("Op id"), EMBER_UNIT_NONE, EMBER_SENSE_ID },
  [EMBER_FIELD_OP_NAME] = { "opName", N_ ("Op name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
  [EMBER_FIELD_OP_TYPE] = { "opType", N_ ("Op type"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
  [EMBER_FIELD_NODE_NAME] = { "nodeName", N_ ("Node name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
  [EMBER_FIELD_NODE_TYPE] = { "nodeType", N_ ("Node type"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
  [EMBER_FIELD_CPU_TIME] = { "cpuTime", N_ ("CPU time"), EMBER_UNIT_SECONDS, EMBER_SENSE_COST },
  [EMBER_FIELD_MEMORY_USED] = { "memoryUsed", N_ ("Memory"), EMBER_UNIT_BYTES, EMBER_SENSE_COST },
  [EMBER_FIELD_SHARE] = { "share", N_ ("Share"), EMBER_UNIT_SHARE, EMBER_SENSE_COST },
  [EMBER_FIELD_TOTAL] = { "total_ns", N_ ("Total"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST },
  [EMBER_FIELD_SELF] = { "self_ns", N_ ("Self"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST },
  [EMBER_FIELD_CALLS] = { "calls", N_ ("Calls"), EMBER_UNIT_COUNT, EMBER_SENSE_COST },
  [EMBER_FIELD_MEAN] = { "mean_ns", N_ ("Mean"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST },
  [EMBER_FIELD_MIN] = { "min_ns", N_ ("Min"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST },
  [EMBER_FIELD_MEDIAN] = { "median_ns", N_ ("Median"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST },
  [EMBER_FIELD_P95] = { "p95_ns", N_ ("p95"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST },
  [EMBER_FIELD_MAX] = { "max_ns", N_ ("Max"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST },
  [EMBER_FIELD_CPU] = { "cpu_ns", N_ ("CPU"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_COST },
  [EMBER_FIELD_BOUND] = { "bound", N_ ("Bound"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
  [EMBER_FIELD_BYTES] = { "bytes", N_ ("Size"), EMBER_UNIT_BYTES, EMBER_SENSE_COST },
  [EMBER_FIELD_SAMPLES] = { "samples", N_ ("Samples"), EMBER_UNIT_COUNT, EMBER_SENSE_COST },
  [EMBER_FIELD_SELF_SAMPLES] = { "self_samples", N_ ("Self samples"), EMBER_UNIT_COUNT, EMBER_SENSE_COST },
  [EMBER_FIELD_MEMORY_SHARE] = { "memory_share", N_ ("Share of memory"), EMBER_UNIT_SHARE, EMBER_SENSE_COST },
};

const EmberFieldInfo *
ember_field_info (EmberField field)
{
  return &fields[field];
}

gboolean
ember_field_name_matches (const char *id, const char *name)
{
  gsize length = strlen (name);

  return g_ascii_strncasecmp (id, name, length) == 0 && (id[length] == '\0' || g_str_equal (id + length, "_ns"));
}

gboolean
ember_field_parse (const char *name, guint count, EmberField *field, GError **error)
{
  g_autoptr (GString) valid = g_string_new (NULL);

  for (*field = 0; *field < count; ++*field)
    {
      if (ember_field_name_matches (fields[*field].id, name))
        return TRUE;
      g_string_append_printf (valid, "%s%s", valid->len ? ", " : "", fields[*field].id);
    }
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("Unknown field “%s”; the valid ones are: %s"), name, valid->str);
}

EmberItem
ember_item_of_slice (const EmberTrack *track, guint index)
{
  const EmberSlice *slice = &track->slices[index];
  gboolean timed = ember_slice_has_duration (slice);

  return (EmberItem){ track,
                      slice,
                      NULL,
                      track->first_id + index,
                      slice->name,
                      slice->kind,
                      slice->start,
                      timed ? slice->duration : EMBER_ABSENT,
                      timed ? slice->self : EMBER_ABSENT };
}

EmberItem
ember_item_of_total (const EmberProfile *profile, guint index)
{
  const EmberTotal *total = &profile->totals[index];

  return (EmberItem){ NULL, NULL, total, index, total->name, total->kind, EMBER_ABSENT, total->total, total->self };
}

EmberItem
ember_item_of_id (const EmberProfile *profile, guint32 slice_id)
{
  const EmberTrack *track = ember_profile_track_of (profile, slice_id);

  return ember_item_of_slice (track, slice_id - track->first_id);
}

gint64
ember_item_get_device (const EmberItem *item)
{
  const EmberGroup *group = ember_item_get_group (item);

  return group ? group->device : EMBER_ABSENT;
}

static gint64
get_op_key (const EmberTotal *op, EmberField field)
{
  gint64 bits = EMBER_ABSENT;

  switch (field)
    {
    case EMBER_FIELD_OP_ID:
      return op->op_id;
    case EMBER_FIELD_OP_NAME:
      return op->name;
    case EMBER_FIELD_OP_TYPE:
      return op->op_type;
    case EMBER_FIELD_NODE_NAME:
      return op->node_name;
    case EMBER_FIELD_NODE_TYPE:
      return op->node_type;
    case EMBER_FIELD_MEMORY_USED:
      return op->memory;
    default:
      if (!isnan (op->cpu_seconds))
        memcpy (&bits, &op->cpu_seconds, sizeof bits);
      return bits;
    }
}

gint64
ember_item_get_key (const EmberProfile *profile, const EmberItem *item, EmberField field, gboolean mangled)
{
  const EmberTrack *track = item->track;

  switch (field)
    {
    case EMBER_FIELD_KIND:
      return item->kind;
    case EMBER_FIELD_NAME:
      return mangled ? item->name : profile->demangled[item->name];
    case EMBER_FIELD_SHORT_NAME:
      return mangled && profile->demangled[item->name] != item->name ? item->name : profile->shortened[item->name];
    case EMBER_FIELD_DEVICE:
      return ember_item_get_device (item);
    case EMBER_FIELD_STREAM:
      return track ? track->stream : EMBER_ABSENT;
    case EMBER_FIELD_THREAD:
      return track && track->group->device == EMBER_ABSENT ? (gint64) track->label : EMBER_ABSENT;
    case EMBER_FIELD_RUN:
      return (track ? track->group->run : item->total->run)->number;
    default:
      return ember_item_is_op (item) ? get_op_key (item->total, field) : EMBER_ABSENT;
    }
}

EmberValue
ember_key_get_value (const EmberProfile *profile, EmberField field, gint64 key)
{
  double seconds;

  if (key == EMBER_ABSENT)
    return ember_integer (key);
  if (field == EMBER_FIELD_KIND)
    return ember_text (ember_kind_name (key));
  if (fields[field].sense == EMBER_SENSE_TEXT)
    return ember_text (ember_profile_string (profile, (guint32) key));
  if (field != EMBER_FIELD_CPU_TIME)
    return ember_integer (key);
  memcpy (&seconds, &key, sizeof seconds);
  return ember_real (seconds);
}

char *
ember_keys_describe (const EmberField *keys, const EmberValue *values, guint count)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    {
      if (values[i].type == EMBER_VALUE_ABSENT || (keys[i] == EMBER_FIELD_KIND && count > 1))
        continue;
      g_string_append (text, text->len ? " › " : "");
      if (values[i].type == EMBER_VALUE_TEXT)
        g_string_append (text, values[i].text);
      else
        g_string_append_printf (text, "%s %s", _ (fields[keys[i]].id),
                                ember_format (ember_value_to_double (values[i]), fields[keys[i]].unit).text);
    }
  return g_string_free (text, FALSE);
}
