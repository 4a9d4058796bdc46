/* Debug annotations, which become the arguments of an event. */
#include "import/perfetto/ember-perfetto.h"

enum
{
  MAX_DEPTH = 32
};

/* DebugAnnotation */
enum
{
  NAME_ID = 1,
  BOOLEAN,
  UNSIGNED,
  SIGNED,
  REAL,
  TEXT,
  POINTER,
  NESTED,
  LEGACY_JSON,
  NAME,
  MEMBER,
  ELEMENT,
  TEXT_ID = 17
};

/* NestedValue, the older form of the same */
enum
{
  NESTED_KEY = 2,
  NESTED_MEMBER,
  NESTED_ELEMENT,
  NESTED_SIGNED,
  NESTED_REAL,
  NESTED_BOOLEAN,
  NESTED_TEXT
};

typedef struct
{
  guint32 name;
  EmberWireField value;
} Annotation;

void
ember_perfetto_add_keys (EmberPerfetto *self)
{
  static const char *const keys[EMBER_N_KEYS] = {
    [EMBER_KEY_BEGIN] = "begin_ns",   [EMBER_KEY_END] = "end_ns",
    [EMBER_KEY_DELTA] = "delta_ns",   [EMBER_KEY_CORRELATION] = "corr_id",
    [EMBER_KEY_THREAD] = "tid",       [EMBER_KEY_AGENT] = "agent",
    [EMBER_KEY_NODE] = "node_id",     [EMBER_KEY_DEVICE] = "device",
    [EMBER_KEY_SOURCE] = "src_agent", [EMBER_KEY_TARGET] = "dst_agent",
    [EMBER_KEY_QUEUE] = "queue",      [EMBER_KEY_STREAM] = "stream_ID",
    [EMBER_KEY_BYTES] = "copy_bytes", [EMBER_KEY_SHARED_MEMORY] = "group_segment_size",
    [EMBER_KEY_GRID] = "grid_size",   [EMBER_KEY_WORKGROUP] = "workgroup_size",
  };

  for (EmberPerfettoKey key = EMBER_KEY_BEGIN; key < EMBER_N_KEYS; key++)
    ember_strings_intern (self->words, keys[key], strlen (keys[key]));
}

static inline __attribute__ ((always_inline)) Annotation
parse (EmberPerfetto *self, EmberWire message)
{
  Annotation annotation = { 0 };

  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == NAME_ID)
      annotation.name = ember_perfetto_find_word (self, EMBER_INTERNED_ANNOTATION_NAME, field.value);
    else if (field.number == NAME)
      annotation.name = ember_perfetto_add_word (self, field.bytes);
    else if (field.number <= ELEMENT || field.number == TEXT_ID)
      annotation.value = field;
  if (annotation.name == EMBER_NONE)
    annotation.name = 0;
  return annotation;
}

static void
append_word (EmberPerfetto *self, guint32 word)
{
  const char *text =
      word == EMBER_NONE || ember_arg_writer_is_full (self->args) ? "" : ember_strings_get (self->words, word);

  ember_arg_append_text (self->args->text, text, strlen (text));
}

static inline __attribute__ ((always_inline)) void
append_scalar (EmberPerfetto *self, guint32 type, EmberWireField value)
{
  GString *out = self->args->text;

  if (type == UNSIGNED)
    ember_arg_append_unsigned (out, value.value);
  else if (type == SIGNED)
    ember_arg_append_integer (out, (gint64) value.value);
  else if (type == REAL)
    ember_arg_append_real (out, ember_wire_double (value));
  else if (type == TEXT || type == LEGACY_JSON)
    ember_arg_append_text (out, value.bytes.at, ember_wire_length (value.bytes));
  else if (type == TEXT_ID)
    append_word (self, ember_perfetto_find_word (self, EMBER_INTERNED_ANNOTATION_TEXT, value.value));
  else if (type == POINTER)
    g_string_append_printf (out, "\"0x%" G_GINT64_MODIFIER "x\"", value.value);
  else
    g_string_append (out, type != BOOLEAN ? "null" : value.value ? "true" : "false");
}

static void
close_container (GString *out, gsize start, gboolean is_object)
{
  out->str[start] = is_object ? '{' : '[';
  g_string_append_c (out, is_object ? '}' : ']');
}

/* The keys of a dictionary are one repeated field, and its values another. */
static void
append_nested (EmberPerfetto *self, EmberWire message, guint depth) // NOLINT(misc-no-recursion): up to MAX_DEPTH
{
  static const guint32 scalars[] = { SIGNED, REAL, BOOLEAN, TEXT };
  GString *out = self->args->text;
  gboolean is_object = ember_wire_find (message, NESTED_MEMBER).number != 0;
  gsize start = out->len;
  EmberWire keys = message;

  for (EmberWireField field, key = { 0 }; depth < MAX_DEPTH && ember_wire_next (&message, &field);)
    if (field.number >= NESTED_SIGNED && field.number <= NESTED_TEXT && out->len == start)
      {
        append_scalar (self, scalars[field.number - NESTED_SIGNED], field);
        return;
      }
    else if (field.number == (is_object ? NESTED_MEMBER : NESTED_ELEMENT))
      {
        g_string_append_c (out, ',');
        key.number = 0;
        while (is_object && key.number != NESTED_KEY && ember_wire_next (&keys, &key))
          continue;
        if (is_object)
          {
            ember_arg_append_text (out, key.bytes.at, key.number == NESTED_KEY ? ember_wire_length (key.bytes) : 0);
            g_string_append_c (out, ':');
          }
        append_nested (self, field.bytes, depth + 1);
      }
  if (out->len == start)
    g_string_append (out, "null");
  else
    close_container (out, start, is_object);
}

/* Each member is written after a comma, and the first comma then becomes the bracket. */
static void
append_value (EmberPerfetto *self, EmberWire message, EmberWireField value, // NOLINT(misc-no-recursion)
              guint depth)
{
  GString *out = self->args->text;
  gsize start = out->len;

  if (value.number == NESTED)
    append_nested (self, value.bytes, depth);
  else if ((value.number != MEMBER && value.number != ELEMENT) || depth == MAX_DEPTH)
    append_scalar (self, value.number, value);
  if (out->len > start)
    return;
  for (EmberWireField field; ember_wire_next (&message, &field);)
    {
      if (field.number != value.number)
        continue;

      const Annotation member = parse (self, field.bytes);
      g_string_append_c (out, ',');
      if (field.number == MEMBER)
        {
          append_word (self, member.name);
          g_string_append_c (out, ':');
        }
      append_value (self, field.bytes, member.value, depth + 1);
    }
  close_container (out, start, value.number == MEMBER);
}

static const GString *
spell_key (EmberPerfetto *self, guint32 word)
{
  if (word >= self->spelled_keys->len)
    g_ptr_array_set_size (self->spelled_keys, (int) word + 1);

  GString **key = (GString **) &self->spelled_keys->pdata[word];
  if (!*key)
    {
      *key = ember_arg_spell_key (ember_strings_get (self->words, word));
      self->pending_bytes += sizeof (GString) + (*key)->allocated_len;
    }
  return *key;
}

void
ember_perfetto_read_annotation (EmberPerfetto *self, EmberWire message, EmberPerfettoKeys *keys)
{
  const Annotation annotation = parse (self, message);

  if (annotation.name < EMBER_N_KEYS)
    {
      keys->present |= 1U << annotation.name;
      keys->values[annotation.name] = annotation.value;
    }
  /* These repeat the slice's own times. */
  if ((annotation.name >= EMBER_KEY_BEGIN && annotation.name <= EMBER_KEY_DELTA)
      || ember_arg_writer_is_full (self->args))
    return;
  ember_arg_writer_add_spelled (self->args, spell_key (self, annotation.name));
  if (annotation.value.number == NESTED || annotation.value.number == MEMBER || annotation.value.number == ELEMENT)
    append_value (self, message, annotation.value, 0);
  else
    append_scalar (self, annotation.value.number, annotation.value);
}

guint32
ember_perfetto_read_number (EmberPerfetto *self, EmberWire message, double *value)
{
  const Annotation annotation = parse (self, message);

  *value = annotation.value.number == UNSIGNED ? (double) annotation.value.value
           : annotation.value.number == SIGNED ? (double) (gint64) annotation.value.value
           : annotation.value.number == REAL   ? ember_wire_double (annotation.value)
                                               : NAN;
  return annotation.name;
}
