/* Stats: the named values of planes and events. */
#include "base/ember-tokens.h"
#include "import/xplane/ember-xplane.h"

enum
{
  LONGEST_KEY = 256,
  MOST_REGISTERS = 512
};

/* XStat */
enum
{
  TYPE_ID = 1,
  REAL,
  UNSIGNED,
  SIGNED,
  TEXT,
  BYTES,
  REFERENCE
};

/* Its name is a key, or for a reference the value. */
typedef struct
{
  EmberWire name;
  EmberStat stat;
  gboolean is_argument;
  GString *key; /* as an argument spells it */
} StatType;

void
ember_plane_add_stat_type (EmberPlane *self, guint64 id, EmberWire message)
{
  enum
  {
    NAME = 2
  };
  static const char *const keys[EMBER_N_STATS] = {
    [EMBER_STAT_OTHER] = "",
    [EMBER_STAT_CORRELATION] = "correlation_id",
    [EMBER_STAT_KERNEL] = "kernel_details",
    [EMBER_STAT_COPY] = "memcpy_details",
    [EMBER_STAT_MEMSET] = "memset_details",
    [EMBER_STAT_STEP] = "step_num",
    [EMBER_STAT_HLO_OP] = "hlo_op",
    [EMBER_STAT_TF_OP] = "tf_op",
    [EMBER_STAT_PRODUCER] = "_p",
    [EMBER_STAT_PRODUCER_TYPE] = "_pt",
    [EMBER_STAT_CONSUMER] = "_c",
    [EMBER_STAT_CONSUMER_TYPE] = "_ct",
    [EMBER_STAT_START_TIME] = "profile_start_time",
    [EMBER_STAT_CORES] = "core_count",
    [EMBER_STAT_MEMORY] = "memory_size",
    [EMBER_STAT_MODEL] = "device_type_string",
    [EMBER_STAT_PROCESS] = "process_id",
  };
  const EmberWire name = ember_wire_find (message, NAME).bytes;
  g_autofree char *key = g_strndup ((const char *) name.at, MIN (ember_wire_length (name), LONGEST_KEY));
  StatType *type = g_new0 (StatType, 1);

  type->name = name;
  type->key = ember_arg_spell_key (key);
  for (EmberStat stat = 0; stat < EMBER_N_STATS; stat++)
    if (g_str_equal (key, keys[stat]))
      type->stat = stat;
  /* Those that start with "_" are the profiler's own. */
  type->is_argument = *key != '_' && type->stat != EMBER_STAT_CORRELATION;
  ember_types_add (&self->stat_types, id, type);
}

void
ember_stat_type_free (gpointer type)
{
  g_string_free (((StatType *) type)->key, TRUE);
  g_free (type);
}

static void
write_argument (EmberPlane *self, const GString *key, const EmberWireField *value)
{
  GString *out = ember_arg_writer_add_spelled (self->args, key);

  if (value->number == REAL)
    ember_arg_append_real (out, ember_wire_double (*value));
  else if (value->number == UNSIGNED)
    ember_arg_append_unsigned (out, value->value);
  else if (value->number == SIGNED)
    ember_arg_append_integer (out, (gint64) value->value);
  else
    ember_arg_append_text (out, value->bytes.at, MIN (ember_wire_length (value->bytes), EMBER_MAX_TEXT_LENGTH));
}

void
ember_plane_read_stat (EmberPlane *self, EmberWire message, EmberStats *stats, gboolean is_argument)
{
  EmberWireField value = { SIGNED, .bytes = { message.end, message.end } };
  guint64 id = 0;

  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == TYPE_ID)
      id = field.value;
    else if (field.number <= REFERENCE)
      value = field;

  const StatType *type = ember_types_find (&self->stat_types, id);
  const StatType *referred = value.number == REFERENCE ? ember_types_find (&self->stat_types, value.value) : NULL;
  if (!type || value.number == BYTES)
    return;
  if (value.number == REFERENCE)
    value = (EmberWireField){ TEXT, EMBER_WIRE_BYTES, 0, referred ? referred->name : value.bytes };
  stats->present |= 1U << type->stat;
  stats->values[type->stat] = value;
  if (value.number != TEXT)
    stats->number = value.number == REAL     ? ember_wire_double (value)
                    : value.number == SIGNED ? (double) (gint64) value.value
                                             : (double) value.value;
  if (is_argument && type->is_argument && !ember_arg_writer_is_full (self->args))
    write_argument (self, type->key, &value);
}

/* Returns: the number at the start of @text, which moves past it and one more byte; or absent */
static gint64
take_number (EmberWire *text)
{
  const guint8 *first = text->at;
  gint64 number = 0;

  for (; text->at < text->end && g_ascii_isdigit (*text->at) && text->at - first < 18; text->at++)
    number = number * 10 + (*text->at - '0');
  if (text->at == first)
    return EMBER_ABSENT;
  text->at += text->at < text->end;
  return number;
}

/* Returns: what follows @key, which is nothing if it is not there */
static EmberWire
find_key (EmberWire text, const char *key)
{
  const guint8 *found = memmem (text.at, MIN (ember_wire_length (text), LONGEST_KEY), key, strlen (key));

  return (EmberWire){ found ? found + strlen (key) : text.end, text.end };
}

gint64
ember_stat_find_number (EmberWire text, const char *key)
{
  text = find_key (text, key);
  return take_number (&text);
}

static guint32
to_count (gint64 number, guint32 otherwise)
{
  return number >= 0 && number <= G_MAXINT32 ? (guint32) number : otherwise;
}

static void
read_launch (EmberWire text, EmberDetail *detail)
{
  static const char *const shared_keys[] = { "static_shared:", "shm:", "group_mem:" };
  EmberWire grid = find_key (text, "grid:"), block = find_key (text, "block:");
  gint64 registers = ember_stat_find_number (text, "regs:");

  for (guint axis = 0; axis < 3; axis++)
    {
      detail->grid[axis] = to_count (take_number (&grid), 0);
      detail->block[axis] = to_count (take_number (&block), 0);
    }
  detail->dynamic_smem = to_count (ember_stat_find_number (text, "dynamic_shared:"), EMBER_NONE);
  /* On AMD GPUs, JAX wrote uninitialised memory for these two. */
  if (registers > MOST_REGISTERS)
    return;
  detail->registers = to_count (registers, EMBER_NONE);
  for (guint i = 0; i < G_N_ELEMENTS (shared_keys) && detail->static_smem == EMBER_NONE; i++)
    detail->static_smem = to_count (ember_stat_find_number (text, shared_keys[i]), EMBER_NONE);
}

const EmberDetail *
ember_plane_read_launch (EmberPlane *self, EmberWire text)
{
  /* No key is looked for beyond LONGEST_KEY, so what follows its number cannot matter. */
  gsize length = MIN (ember_wire_length (text), (gsize) 2 * LONGEST_KEY);
  EmberKnownLaunch *known =
      &self->launches[length > 0 ? ember_hash_bytes (text.at, length) % G_N_ELEMENTS (self->launches) : 0];

  if (!known->text.at || ember_wire_length (known->text) != length || memcmp (known->text.at, text.at, length) != 0)
    {
      *known = (EmberKnownLaunch){ ember_wire (text.at, length), EMBER_DETAIL_INIT };
      read_launch (known->text, &known->detail);
    }
  return &known->detail;
}

guint32
ember_plane_intern (EmberPlane *self, EmberWire text)
{
  return text.at == text.end ? 0
                             : ember_builder_intern (self->builder, (const char *) text.at,
                                                     (gssize) MIN (ember_wire_length (text), EMBER_MAX_TEXT_LENGTH));
}
