/* The JSON of Katana's "Preview Render with Profiling": a header, and the CPU time and memory of each op. */
#include "base/ember-error.h"
#include "base/ember-units.h"
#include "import/ember-format.h"
#include "import/ember-schemas.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>
#include <math.h>

enum
{
  LARGEST_FILE = 1 << 28,
  BYTES_PER_VALUE = 64,
  OP_DEPTH = 3,
  MAX_VARIABLES = 40
};

/* The header's figures may be rounded. */
#define TOLERANCE 0.01

/* What is left to read. */
typedef struct
{
  const char *str;
  gsize len, offset;
} Text;

typedef struct
{
  gsize length, n_values, longest_string, last_op_end;
  int depth, deepest;
} Shape;

typedef struct
{
  EmberBuilder *builder;
  gint64 n_ops, n_implicit, cpu, memory;
} Sums;

static gboolean
sniff (const EmberInput *input)
{
  const char *head = input->head;

  return head[strspn (head, " \t\r\n")] == '{' && strstr (head, "\"ops\"") && !strstr (head, "\"traceEvents\"")
         && (strstr (head, "\"opId\"") || strstr (head, "\"numOps\"") || strstr (head, "\"renderMethodName\""));
}

static gsize
skip_string (const Text *text, gsize open)
{
  gsize i = open + 1;

  while (i < text->len && text->str[i] != text->str[open])
    i += text->str[i] == '\\' ? 2 : 1;
  return i;
}

/* json-glib recurses and builds a whole tree, so the text is measured first, up to the end of its first object. */
static Shape
measure (const Text *text)
{
  Shape shape = { 0 };

  for (gsize i = 0; i < text->len && (i == 0 || shape.depth > 0); i++)
    {
      char c = text->str[i];

      if (c == '"' || c == '\'')
        {
          gsize end = skip_string (text, i);

          shape.longest_string = MAX (shape.longest_string, end - i - 1);
          i = end;
        }
      /* It also takes comments, in which a quote would hide brackets from this count. */
      else if (c == '/' || c == '#')
        break;
      shape.depth += c == '{' || c == '[';
      shape.deepest = MAX (shape.deepest, shape.depth);
      if (c == '}' && shape.depth == OP_DEPTH)
        shape.last_op_end = i + 1;
      shape.depth -= shape.depth > 0 && (c == '}' || c == ']');
      shape.n_values += c == ',' || c == ':' ? 1 : c == '{' || c == '[' ? 3 : 0;
      shape.length = i + 1;
    }
  return shape;
}

static gboolean
parse (JsonParser *parser, const Text *rest, Shape shape, EmberBuilder *builder, GError **error)
{
  g_autoptr (GError) syntax = NULL;

  if (shape.deepest > EMBER_MAX_JSON_DEPTH)
    return ember_fail (error, EMBER_ERROR_LIMIT, _ ("Its JSON is nested more than 1,000 deep"));
  if (shape.longest_string > EMBER_MAX_TEXT_LENGTH)
    return ember_fail (error, EMBER_ERROR_LIMIT, _ ("It holds a string longer than 16 MiB"));
  if (!ember_builder_check_room (builder, rest->len + shape.n_values * BYTES_PER_VALUE, error))
    return FALSE;

  g_autoptr (GString) text = g_string_new_len (rest->str, (gssize) MIN (shape.length, rest->len));
  if (shape.depth > 0 && shape.last_op_end > 0)
    {
      ember_builder_note_cut (builder, EMBER_BYTE (rest->offset + text->len));
      g_string_append (g_string_truncate (text, shape.last_op_end), "]}");
    }

  g_autofree char *valid = g_utf8_make_valid (text->str, (gssize) text->len);
  if (strlen (valid) != text->len)
    ember_builder_note (builder, EMBER_NOTE_BAD_UTF8, EMBER_NO_POSITION);
  return json_parser_load_from_data (parser, valid, -1, &syntax)
         || ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The Katana profile is not valid JSON: %s"), syntax->message);
}

static const char *
get_text (JsonObject *object, const char *key)
{
  JsonNode *node = object ? json_object_get_member (object, key) : NULL;

  return node && JSON_NODE_HOLDS_VALUE (node) ? json_node_get_string (node) : NULL;
}

/* Returns: NAN for what is missing, negative or no number */
static double
get_number (JsonObject *object, const char *key)
{
  JsonNode *node = json_object_get_member (object, key);
  const char *text = get_text (object, key);
  char *end = NULL;
  double number = NAN;

  if (text && *text)
    number = g_ascii_strtod (text, &end);
  else if (node
           && (json_node_get_value_type (node) == G_TYPE_INT64 || json_node_get_value_type (node) == G_TYPE_DOUBLE))
    number = json_node_get_double (node);
  return number >= 0 && !(end && *end) ? number : NAN;
}

static JsonObject *
as_object (JsonNode *node)
{
  return node && JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
}

static guint32
intern_member (EmberBuilder *builder, JsonObject *object, const char *key)
{
  const char *text = get_text (object, key);

  return text ? ember_builder_intern (builder, text, -1) : 0;
}

static void
add_op (JsonArray *ops, guint index, JsonNode *node, gpointer data)
{
  Sums *sums = data;
  JsonObject *op = as_object (node);
  double seconds = op ? get_number (op, "cpuTime") : NAN;
  gint64 id = op ? ember_round (get_number (op, "opId")) : EMBER_ABSENT, cpu = ember_round (seconds * 1e9);

  if (id == EMBER_ABSENT || cpu == EMBER_ABSENT)
    {
      ember_builder_note (sums->builder, EMBER_NOTE_BAD_ROW, EMBER_NO_POSITION);
      return;
    }

  guint32 name = intern_member (sums->builder, op, "opName");
  EmberTotal *total = ember_builder_add_total (
      sums->builder, EMBER_KIND_OP, name ? name : ember_builder_intern (sums->builder, "[unnamed]", -1), NULL);
  ember_builder_set_schema (sums->builder, &ember_schema_katana);
  total->record = id;
  total->type = intern_member (sums->builder, op, "opType");
  total->owner = intern_member (sums->builder, op, "nodeName");
  total->family = intern_member (sums->builder, op, "nodeType");
  total->seconds = seconds;
  total->total = total->self = cpu;
  total->memory = ember_round (get_number (op, "memoryUsed"));

  sums->n_ops++;
  sums->n_implicit += ember_schema_katana.explain_placeholder (get_text (op, "nodeName"))
                      || ember_schema_katana.explain_placeholder (get_text (op, "nodeType"));
  sums->cpu = ember_add (sums->cpu, cpu);
  sums->memory = ember_add (sums->memory, total->memory);
}

static void
compare_with_ops (EmberBuilder *builder, const char *key, gint64 header, gint64 sum, double tolerance, EmberUnit unit)
{
  if (header == EMBER_ABSENT || sum == EMBER_ABSENT
      || fabs ((double) header - (double) sum) <= (double) header * tolerance)
    return;

  g_autofree char *detail = g_strdup_printf ("%s %s ≠ %s", key, ember_format ((double) header, unit).text,
                                             ember_format ((double) sum, unit).text);
  ember_builder_note_full (builder, EMBER_NOTE_HEADER_MISMATCH, EMBER_NO_POSITION, 1, detail);
}

/* The release has a line of its own. */
static void
add_environment (EmberBuilder *builder, JsonObject *environment)
{
  g_autoptr (GList) names = environment ? json_object_get_members (environment) : NULL;
  guint count = 0;

  for (const GList *name = names; name && count++ < MAX_VARIABLES; name = name->next)
    if (*(const char *) name->data && !g_str_equal (name->data, "KATANA_RELEASE"))
      ember_builder_add_fact (builder, ember_builder_string (builder, ember_builder_intern (builder, name->data, -1)),
                              get_text (environment, name->data));
}

static void
add_header (EmberBuilder *builder, JsonObject *root, const Sums *sums, guint n_listed)
{
  EmberRun *run = ember_builder_get_run (builder);
  JsonObject *environment = as_object (json_object_get_member (root, "environment"));
  const char *release = get_text (environment, "KATANA_RELEASE");

  run->wall = ember_round (get_number (root, "wallTime") * 1e9);
  run->cpu = ember_round (get_number (root, "cpuTime") * 1e9);
  run->memory = ember_round (get_number (root, "memoryUsed"));
  ember_builder_add_fact (builder, N_ ("Renderer"), get_text (root, "renderer"));
  ember_builder_add_fact (builder, N_ ("Katana release"), g_strcmp0 (release, "<unset>") == 0 ? NULL : release);
  ember_builder_add_fact (builder, N_ ("Render method"), get_text (root, "renderMethodName"));
  ember_builder_add_fact (builder, N_ ("Profile mode"), get_text (root, "profileMode"));
  add_environment (builder, environment);
  ember_builder_add_fact (builder, N_ ("Recorded"), get_text (root, "timestamp"));
  if (sums->n_implicit > 0)
    ember_builder_add_fact (builder, N_ ("Implicit ops"), ember_format_count (sums->n_implicit).text);
  if (get_number (root, "numOps") > (double) n_listed)
    ember_builder_note_full (builder, EMBER_NOTE_CUT, EMBER_NO_POSITION, 1,
                             _ ("numOps counts more ops than are listed"));
  compare_with_ops (builder, "numOps", ember_round (get_number (root, "numOps")), sums->n_ops, 0, EMBER_UNIT_COUNT);
  compare_with_ops (builder, "cpuTime", run->cpu, sums->cpu, TOLERANCE, EMBER_UNIT_NANOSECONDS);
  compare_with_ops (builder, "memoryUsed", run->memory, sums->memory, TOLERANCE, EMBER_UNIT_BYTES);
}

static gboolean
read_profile (const Text *rest, Shape shape, EmberBuilder *builder, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  if (!parse (parser, rest, shape, builder, error))
    return FALSE;

  JsonObject *root = as_object (json_parser_get_root (parser));
  JsonNode *ops = root ? json_object_get_member (root, "ops") : NULL;
  Sums sums = { builder, 0, 0, 0, EMBER_ABSENT };
  if (!ops || !JSON_NODE_HOLDS_ARRAY (ops))
    return ember_fail (error, EMBER_ERROR_UNKNOWN_FORMAT, _ ("It is not a profile in any format that Emberline reads"));
  json_array_foreach_element (json_node_get_array (ops), add_op, &sums);
  add_header (builder, root, &sums, json_array_get_length (json_node_get_array (ops)));
  return TRUE;
}

static void
advance (Text *rest, gsize length)
{
  length = MIN (length, rest->len);
  *rest = (Text){ rest->str + length, rest->len - length, rest->offset + length };
}

/* Returns: whether another object follows. Any other text before it is noted. */
static gboolean
find_object (Text *rest, EmberBuilder *builder)
{
  while (rest->len > 0 && (g_ascii_isspace (*rest->str) || *rest->str == ','))
    advance (rest, 1);

  const char *brace = memchr (rest->str, '{', rest->len);
  if (rest->len > 0 && brace != rest->str)
    ember_builder_note (builder, EMBER_NOTE_SKIPPED, EMBER_BYTE (rest->offset));
  advance (rest, brace ? (gsize) (brace - rest->str) : rest->len);
  return brace != NULL;
}

/* Profiles that were joined into one file are its runs. */
static gboolean
read_katana (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autoptr (GBytes) bytes = ember_input_read_all (input, LARGEST_FILE, error);
  if (!bytes)
    return FALSE;

  const char *all = g_bytes_get_data (bytes, NULL);
  Text rest = { all, strnlen (all, g_bytes_get_size (bytes)) };
  if (rest.len + 1 < g_bytes_get_size (bytes))
    ember_builder_note (builder, EMBER_NOTE_ZERO_BYTES, EMBER_BYTE (rest.len));
  for (guint n_read = 0; find_object (&rest, builder); n_read++)
    {
      Shape shape = measure (&rest);

      if (n_read > 0 && shape.depth > 0 && shape.last_op_end == 0)
        {
          ember_builder_note_cut (builder, EMBER_BYTE (rest.offset));
          break;
        }
      if (n_read > 0)
        ember_builder_begin_run (builder, ember_builder_get_run (builder)->file, "katana");
      if (!read_profile (&rest, shape, builder, error))
        return FALSE;
      if (shape.depth > 0)
        break;
      advance (&rest, shape.length);
    }
  return TRUE;
}

const EmberFormat ember_format_katana = { "katana", sniff, read_katana };
