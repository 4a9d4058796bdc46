/* From the fields of one event to records. */
#include "base/ember-units.h"
#include "import/trace/ember-batch.h"

#include <math.h>

#define BIT(key) (G_GUINT64_CONSTANT (1) << (key))
#define DETAIL_KEYS (BIT (EMBER_ARG_SIZE + 1) - BIT (EMBER_ARG_CONTEXT))
#define HASH_SEED G_GUINT64_CONSTANT (0xcbf29ce484222325)
/* Keeps hashed ids apart from correlation ids. */
#define HASHED_ID BIT (63)

enum
{
  MAX_SERIES_OF_EVENT = 65536
};

static const EmberToken *
get (const EmberRawEvent *event, EmberKey key)
{
  static const char nothing[EMBER_JSON_PADDING];
  static const EmberToken absent = { nothing, 0, EMBER_TOKEN_STRING };

  return ember_event_has (event, key) ? &event->values[key] : &absent;
}

static gint64
get_number (const EmberRawEvent *event, EmberKey key, int scale)
{
  return ember_event_has (event, key) ? ember_token_to_scaled (&event->values[key], scale) : EMBER_ABSENT;
}

static guint32
to_count (gint64 number)
{
  return number >= 0 && number < EMBER_NONE ? (guint32) number : EMBER_NONE;
}

static guint32
get_count (const EmberRawEvent *event, EmberKey key)
{
  return to_count (get_number (event, key, 0));
}

static guint32
add_text (EmberBatch *self, EmberDictionary *dictionary, const EmberToken *token)
{
  if (G_LIKELY (token->type == EMBER_TOKEN_STRING))
    return ember_dictionary_add (dictionary, token->text, token->length);
  if (token->type == EMBER_TOKEN_OTHER && ember_token_is (token, "null"))
    return 0;
  ember_token_append (token, g_string_truncate (self->scratch, 0));
  return ember_dictionary_add (dictionary, self->scratch->str, self->scratch->len);
}

static EmberCategory
get_category (EmberBatch *self, const EmberRawEvent *event)
{
  guint known = self->categories.meanings->len;
  guint32 id = add_text (self, &self->categories, get (event, EMBER_KEY_CAT));
  EmberCategory *category = &g_array_index (self->categories.meanings, EmberCategory, id);

  if (id == 0)
    return (EmberCategory){ .kind = EMBER_KIND_OP };
  if (id >= known)
    *category = ember_category_classify (ember_strings_get (self->categories.texts, id));
  return *category;
}

/* 2 and "2" are one thread. */
static guint32
get_thread (EmberBatch *self, const EmberRawEvent *event)
{
  const EmberToken *pid = get (event, EMBER_KEY_PID), *tid = get (event, EMBER_KEY_TID);
  guint64 pid_word = ember_load_word (pid->text, pid->length), tid_word = ember_load_word (tid->text, tid->length);
  guint slot = ember_key_slot (pid_word * 31 + tid_word) % EMBER_RECENT_THREADS;
  gboolean is_short = pid->length <= 8 && tid->length <= 8;

  if (is_short && self->recent_threads[slot].thread && self->recent_threads[slot].pid == pid_word
      && self->recent_threads[slot].tid == tid_word)
    return self->recent_threads[slot].thread;

  ember_token_append (pid, g_string_truncate (self->scratch, 0));
  ember_token_append (tid, g_string_append_c (self->scratch, '\0'));

  guint32 thread = ember_dictionary_add (&self->threads, self->scratch->str, self->scratch->len);
  self->recent_threads[slot].pid = pid_word;
  self->recent_threads[slot].tid = tid_word;
  self->recent_threads[slot].thread = is_short ? thread : 0;
  return thread;
}

static EmberRecord *
add_record (EmberBatch *self, const EmberRawEvent *event, EmberRecordType type)
{
  if (self->n_records == self->record_room)
    {
      self->record_room = self->record_room * 2 + 16;
      self->records = g_renew (EmberRecord, self->records, self->record_room);
    }

  EmberRecord *record = &self->records[self->n_records++];
  *record = (EmberRecord){ .time = get_number (event, EMBER_KEY_TS, 3),
                           .thread = get_thread (self, event),
                           .type = (guint8) type };
  return record;
}

static guint32
keep_args (EmberBatch *self, const EmberToken *args)
{
  if (args->type != EMBER_TOKEN_OTHER || args->text[0] != '{' || args->length == 2)
    return 0;
  g_string_append_len (self->args, args->text, args->length);
  g_string_append_c (self->args, '\0');
  return ++self->n_args;
}

static void
read_triple (const EmberToken *token, guint32 *triple)
{
  const char *cursor = token->text;
  guint32 sizes[3] = { 1, 1, 1 };
  guint count = 0;

  for (EmberToken size; token->type == EMBER_TOKEN_OTHER && count < 3 && ember_json_next (&cursor, NULL, &size);
       count++)
    if ((sizes[count] = to_count (ember_token_to_scaled (&size, 0))) == EMBER_NONE)
      return;
  if (count > 0)
    memcpy (triple, sizes, sizeof sizes);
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

static guint32
keep_detail (EmberBatch *self, const EmberRawEvent *event, const EmberRecord *record)
{
  static const EmberDetail blank; /* its padding is zero too, so equal details are equal bytes */
  gboolean moves_bytes = record->kind == EMBER_KIND_MEMCPY || record->kind == EMBER_KIND_MEMSET;
  gint64 bytes = get_number (
      event, moves_bytes && !ember_event_has (event, EMBER_ARG_BYTES) ? EMBER_ARG_SIZE : EMBER_ARG_BYTES, 0);
  EmberDetail detail;

  memcpy (&detail, &blank, sizeof detail);
  detail.bytes = bytes >= 0 ? bytes : EMBER_ABSENT;
  detail.cpu = EMBER_ABSENT;
  detail.count = record->kind == EMBER_KIND_PAGING ? get_count (event, EMBER_ARG_FAULTS) : EMBER_NONE;
  detail.source = detail.target = EMBER_MEMORY_ABSENT;
  detail.context = get_count (event, EMBER_ARG_CONTEXT);
  detail.registers = get_count (event, EMBER_ARG_REGISTERS);
  detail.static_smem = get_count (event, EMBER_ARG_SHARED_MEMORY);
  detail.dynamic_smem = get_count (event, EMBER_ARG_DYNAMIC_MEMORY);
  read_triple (get (event, EMBER_ARG_GRID), detail.grid);
  read_triple (get (event, EMBER_ARG_BLOCK), detail.block);
  if (moves_bytes)
    read_memories (ember_strings_get (self->names.texts, record->name), &detail);
  if (ember_event_has (event, EMBER_ARG_SOURCE))
    detail.source = read_memory (get (event, EMBER_ARG_SOURCE)->text);
  if (ember_event_has (event, EMBER_ARG_TARGET))
    detail.target = read_memory (get (event, EMBER_ARG_TARGET)->text);
  return ember_dictionary_add (&self->details, &detail, sizeof detail);
}

static EmberRecord *
add_slice (EmberBatch *self, const EmberRawEvent *event, EmberRecordType type)
{
  EmberCategory category = get_category (self, event);
  EmberRecord *record = add_record (self, event, type);

  record->name = add_text (self, &self->names, get (event, EMBER_KEY_NAME));
  record->kind = category.kind;
  record->role = category.role;
  record->kind_is_stated = category.is_known;
  if (category.may_hold_copies
      && ember_category_names_copy (category, ember_strings_get (self->names.texts, record->name)))
    record->kind = EMBER_KIND_MEMCPY;
  /* clang's sums. */
  if (ember_event_has (event, EMBER_ARG_AVERAGE)
      && g_str_has_prefix (ember_strings_get (self->names.texts, record->name), "Total "))
    record->kind = EMBER_KIND_OVERVIEW;
  record->args = keep_args (self, get (event, EMBER_KEY_ARGS));
  record->correlation = get_count (event, EMBER_ARG_CORRELATION);
  record->device = get_count (event, EMBER_ARG_DEVICE);
  record->stream = get_count (event, EMBER_ARG_STREAM);
  if ((event->present & DETAIL_KEYS) || record->kind == EMBER_KIND_MEMCPY || record->kind == EMBER_KIND_MEMSET)
    record->detail = keep_detail (self, event, record);
  return record;
}

static guint64
hash_token (guint64 hash, const EmberToken *token)
{
  for (guint32 i = 0; i <= token->length; i++)
    hash = (hash ^ (i < token->length ? (guchar) token->text[i] : 0)) * G_GUINT64_CONSTANT (0x100000001b3);
  return hash;
}

/* An id counts within its category and scope, and a local one within its process. */
static guint64
hash_id (const EmberRawEvent *event)
{
  guint64 hash = hash_token (hash_token (HASH_SEED, get (event, EMBER_KEY_CAT)), get (event, EMBER_KEY_SCOPE));
  const EmberToken *id2 = get (event, EMBER_KEY_ID2);
  const char *cursor = id2->text;
  EmberToken reach, id;

  if (id2->type != EMBER_TOKEN_OTHER || !ember_json_next (&cursor, &reach, &id))
    id = *get (event, EMBER_KEY_ID);
  else if (ember_token_is (&reach, "local"))
    hash = hash_token (hash, get (event, EMBER_KEY_PID));
  return hash_token (hash, &id) | HASHED_ID;
}

static EmberRecord *
add_async (EmberBatch *self, const EmberRawEvent *event, EmberRecordType type)
{
  EmberRecord *record = add_slice (self, event, type);

  record->id = hash_id (event);
  record->role = EMBER_TRACK_ASYNC;
  record->category = EMBER_NONE;
  if (get_category (self, event).is_our_own && !ember_kind_is_gpu_work (record->kind))
    return record;

  record->kind = EMBER_KIND_RANGE;
  record->category = add_text (self, &self->names, get (event, EMBER_KEY_CAT));
  return record;
}

static void
add_flow (EmberBatch *self, const EmberRawEvent *event, EmberFlowFlags flags)
{
  guint32 launch = get_category (self, event).is_launch ? get_count (event, EMBER_KEY_ID) : EMBER_NONE;
  EmberRecord *record = add_record (self, event, EMBER_RECORD_FLOW);

  record->id = launch != EMBER_NONE ? launch : hash_id (event);
  record->flow_flags = (guint8) (flags | (launch != EMBER_NONE ? EMBER_FLOW_IS_LAUNCH : 0));
}

/* A flow that a slice itself starts, ends or passes on. */
static void
add_bound_flow (EmberBatch *self, const EmberRawEvent *event)
{
  if (G_LIKELY (!ember_event_has (event, EMBER_KEY_BIND_ID)))
    return;

  gboolean comes_in = ember_token_is (get (event, EMBER_KEY_FLOW_IN), "true"),
           goes_out = ember_token_is (get (event, EMBER_KEY_FLOW_OUT), "true");
  if (!comes_in && !goes_out)
    return;

  EmberRecord *record = add_record (self, event, EMBER_RECORD_FLOW);
  record->id = hash_token (HASH_SEED, get (event, EMBER_KEY_BIND_ID)) | HASHED_ID;
  record->flow_flags = comes_in ? 0 : EMBER_FLOW_STARTS;
}

static double
to_real (const EmberToken *token)
{
  char *end;
  double value = g_ascii_strtod (token->text, &end);

  return token->length > 0 && end == token->text + token->length ? value : NAN;
}

static void
note_bad_event (EmberBatch *self, guint32 offset)
{
  if (self->notes.of[EMBER_NOTE_BAD_EVENT].count++ == 0)
    self->notes.of[EMBER_NOTE_BAD_EVENT].first_offset = self->offset + offset;
}

static void
add_counters (EmberBatch *self, const EmberRawEvent *event, guint32 offset)
{
  guint first = self->n_records;
  const EmberToken *args = get (event, EMBER_KEY_ARGS), *name = get (event, EMBER_KEY_NAME);
  const char *cursor = args->text;

  for (EmberToken key, value; args->type == EMBER_TOKEN_OTHER && ember_json_next (&cursor, &key, &value);)
    {
      EmberRecord *record = add_record (self, event, EMBER_RECORD_COUNTER);
      GString *label = g_string_truncate (self->scratch, 0);
      gboolean repeats_name = key.length == name->length && g_ascii_strncasecmp (key.text, name->text, key.length) == 0;

      ember_token_append (name, label);
      if (get (event, EMBER_KEY_ID)->length > 0)
        ember_token_append (get (event, EMBER_KEY_ID), g_string_append_c (label, ' '));
      if (!repeats_name && (label->len == 0 || !ember_token_is (&key, "value")))
        ember_token_append (&key, label->len ? g_string_append_c (label, ' ') : label);
      record->name = ember_dictionary_add (&self->names, label->str, label->len);
      record->value = to_real (&value);
      if (self->n_records - first > MAX_SERIES_OF_EVENT)
        {
          self->n_records = first;
          note_bad_event (self, offset);
          return;
        }
    }
}

static void
make_mark (EmberRecord *record)
{
  record->kind = EMBER_KIND_MARK;
  record->type = EMBER_RECORD_SLICE;
}

static void
add_instant (EmberBatch *self, const EmberRawEvent *event)
{
  make_mark (add_slice (self, event, EMBER_RECORD_SLICE));
  if (!ember_event_has (event, EMBER_ARG_ALLOCATED) || !ember_token_is (get (event, EMBER_KEY_NAME), "[memory]"))
    return;

  EmberRecord *record = add_record (self, event, EMBER_RECORD_ALLOCATED);
  record->value = to_real (get (event, EMBER_ARG_ALLOCATED));
  record->device = get_number (event, EMBER_ARG_DEVICE_TYPE, 0) == 0 ? EMBER_NONE : get_count (event, EMBER_ARG_DEVICE);
}

static void
add_metadata (EmberBatch *self, const EmberRawEvent *event)
{
  static const char *const names[] = { "process_name", "process_labels", "process_sort_index", "thread_name",
                                       "thread_sort_index" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (ember_token_is (get (event, EMBER_KEY_NAME), names[i]))
      {
        EmberRecord *record = add_record (self, event, EMBER_RECORD_PROCESS_NAME + i);

        record->name = add_text (self, &self->names, get (event, EMBER_ARG_NAME));
        record->order = get_number (event, EMBER_ARG_SORT_INDEX, 0);
      }
}

void
ember_batch_decode (EmberBatch *self, const EmberRawEvent *event, guint32 offset)
{
  const EmberToken *phase = get (event, EMBER_KEY_PH);

  self->saw_object = TRUE;
  self->saw_event |= phase->length > 0;
  switch (phase->length == 1 ? phase->text[0] : '\0')
    {
    case 'X':
      add_slice (self, event, EMBER_RECORD_SLICE)->duration = get_number (event, EMBER_KEY_DUR, 3);
      add_bound_flow (self, event);
      break;
    case 'B':
      add_slice (self, event, EMBER_RECORD_BEGIN);
      add_bound_flow (self, event);
      break;
    case 'E':
      add_slice (self, event, EMBER_RECORD_END)->offset = offset;
      break;
    case 'b':
    case 'S':
      add_async (self, event, EMBER_RECORD_BEGIN);
      break;
    case 'e':
    case 'F':
      add_async (self, event, EMBER_RECORD_END)->offset = offset;
      break;
    case 'n':
    case 'T':
    case 'p':
      make_mark (add_async (self, event, EMBER_RECORD_SLICE));
      break;
    case 'i':
    case 'I':
    case 'R':
      add_instant (self, event);
      break;
    case 's':
      add_flow (self, event, EMBER_FLOW_STARTS);
      break;
    case 't':
      add_flow (self, event, 0);
      break;
    case 'f':
      add_flow (self, event, EMBER_FLOW_ENDS | (get (event, EMBER_KEY_BP)->text[0] == 'e' ? 0 : EMBER_FLOW_TO_NEXT));
      break;
    case 'C':
      add_counters (self, event, offset);
      break;
    case 'M':
      add_metadata (self, event);
      break;
    case '\0':
      /* With a time but no phase, it was an event once. */
      if (ember_event_has (event, EMBER_KEY_TS))
        note_bad_event (self, offset);
      break;
    default:
      break;
    }
}
