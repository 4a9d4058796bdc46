/* From an event's arguments to the columns of its slice, as each producer spells them. */
#include "import/trace/ember-batch.h"

static void
read_triple (const EmberToken *token, guint32 *triple)
{
  const char *cursor = token->text;
  guint32 sizes[3] = { 1, 1, 1 };
  guint count = 0;

  for (EmberToken size; token->type == EMBER_TOKEN_OTHER && count < 3 && ember_json_next (&cursor, NULL, &size);
       count++)
    if ((sizes[count] = ember_to_count (ember_token_to_scaled (&size, 0))) == EMBER_NONE)
      return;
  if (count > 0)
    memcpy (triple, sizes, sizeof sizes);
}

/* ONNX Runtime gives each axis an argument. */
static void
read_axes (const EmberRawEvent *event, EmberKey x, guint32 *triple)
{
  for (guint axis = 0; axis < 3 && ember_event_get_count (event, x) != EMBER_NONE; axis++)
    {
      guint32 size = ember_event_get_count (event, x + axis);

      triple[axis] = size == EMBER_NONE ? 1 : size;
    }
}

static guint8
read_memory (const char *text)
{
  char word[16] = "";

  for (guint i = 0; i < sizeof word - 1 && g_ascii_isalpha (text[i]); i++)
    word[i] = text[i];
  return (guint8) ember_memory_from_name (word);
}

/* "Memcpy HtoD (Pageable -> Device)", "Memset (Device)" */
static void
read_memories (const char *name, EmberDetail *detail)
{
  const char *open = strchr (name, '('), *arrow = open ? strstr (open, " -> ") : NULL;

  if (open)
    detail->source = read_memory (open + 1);
  if (arrow)
    detail->target = read_memory (arrow + strlen (" -> "));
}

static gint64
read_number (const char *text)
{
  return g_ascii_isdigit (*text) ? g_ascii_strtoll (text, NULL, 10) : EMBER_ABSENT;
}

/* "16,1,1" */
static void
read_listed_triple (const char *text, guint32 *triple)
{
  for (guint axis = 0; axis < 3; axis++)
    {
      guint32 size = ember_to_count (read_number (text));

      triple[axis] = size != EMBER_NONE ? size : axis > 0;
      text += strspn (text, "0123456789");
      text += *text == ',';
    }
}

static void
read_xla_pair (const char *key, const char *value, EmberDetail *detail)
{
  if (g_str_equal (key, "grid"))
    read_listed_triple (value, detail->grid);
  else if (g_str_equal (key, "block"))
    read_listed_triple (value, detail->block);
  else if (g_str_equal (key, "regs"))
    detail->registers = ember_to_count (read_number (value));
  else if (g_str_equal (key, "static_shared") || g_str_equal (key, "shm") || g_str_equal (key, "group_mem"))
    detail->static_smem = ember_to_count (read_number (value));
  else if (g_str_equal (key, "dynamic_shared"))
    detail->dynamic_smem = ember_to_count (read_number (value));
  else if (g_str_equal (key, "size") || g_str_equal (key, "num_bytes"))
    detail->bytes = read_number (value);
  else if (g_str_equal (key, "kind_src"))
    detail->source = read_memory (value);
  else if (g_str_equal (key, "kind_dst"))
    detail->target = read_memory (value);
}

/* JAX and TensorFlow put it all in one string: "regs:32 grid:16,1,1 block:512,1,1" */
static void
read_xla_details (const EmberToken *token, GString *scratch, EmberDetail *detail)
{
  char *rest = NULL;

  ember_token_append (token, g_string_truncate (scratch, 0));
  for (char *pair = strtok_r (scratch->str, " \n", &rest); pair; pair = strtok_r (NULL, " \n", &rest))
    {
      char *colon = strchr (pair, ':');

      if (colon)
        {
          *colon = '\0';
          read_xla_pair (pair, colon + 1, detail);
        }
    }
}

guint32
ember_batch_keep_detail (EmberBatch *self, const EmberRawEvent *event, const EmberRecord *record)
{
  static const EmberDetail blank; /* its padding is zero too, so equal details are equal bytes */
  EmberKind kind = record->meaning.kind;
  gboolean moves_bytes = kind == EMBER_KIND_MEMCPY || kind == EMBER_KIND_MEMSET;
  gint64 bytes = ember_event_get_number (
      event, moves_bytes && !ember_event_has (event, EMBER_ARG_BYTES) ? EMBER_ARG_SIZE : EMBER_ARG_BYTES, 0);
  EmberDetail detail;

  memcpy (&detail, &blank, sizeof detail);
  detail.bytes = bytes >= 0 ? bytes : EMBER_ABSENT;
  detail.cpu = EMBER_ABSENT;
  detail.count = kind == EMBER_KIND_PAGING ? ember_event_get_count (event, EMBER_ARG_FAULTS) : EMBER_NONE;
  detail.source = detail.target = EMBER_MEMORY_ABSENT;
  detail.context = ember_event_get_count (event, EMBER_ARG_CONTEXT);
  detail.registers = ember_event_get_count (event, EMBER_ARG_REGISTERS);
  detail.static_smem = ember_event_get_count (event, EMBER_ARG_SHARED_MEMORY);
  detail.dynamic_smem = ember_event_get_count (event, EMBER_ARG_DYNAMIC_MEMORY);
  read_triple (ember_event_get_token (event, EMBER_ARG_GRID), detail.grid);
  read_triple (ember_event_get_token (event, EMBER_ARG_BLOCK), detail.block);
  read_axes (event, EMBER_ARG_GRID_X, detail.grid);
  read_axes (event, EMBER_ARG_BLOCK_X, detail.block);
  if (moves_bytes)
    read_memories (ember_strings_get (self->names.texts, record->name), &detail);
  if (ember_event_has (event, EMBER_ARG_XLA_DETAILS))
    read_xla_details (ember_event_get_token (event, EMBER_ARG_XLA_DETAILS), self->scratch, &detail);
  if (ember_event_has (event, EMBER_ARG_SOURCE))
    detail.source = read_memory (ember_event_get_token (event, EMBER_ARG_SOURCE)->text);
  if (ember_event_has (event, EMBER_ARG_TARGET))
    detail.target = read_memory (ember_event_get_token (event, EMBER_ARG_TARGET)->text);
  return ember_dictionary_add (&self->details, &detail, sizeof detail);
}
