/* From the fields of one event to records. */
#include "base/ember-units.h"
#include "import/trace/ember-batch.h"

#include <math.h>

#define BIT(key) (G_GUINT64_CONSTANT (1) << (key))
#define DETAIL_KEYS (BIT (EMBER_ARG_SIZE + 1) - BIT (EMBER_ARG_CONTEXT))
#define TELLING_KEYS (BIT (EMBER_ARG_COLLECTIVE) | BIT (EMBER_ARG_HLO_CATEGORY) | BIT (EMBER_ARG_AVERAGE))
#define HASH_SEED G_GUINT64_CONSTANT (0xcbf29ce484222325)
/* Keeps hashed ids apart from correlation ids. */
#define HASHED_ID BIT (63)

enum
{
  MAX_SERIES_OF_EVENT = 65536
};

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
  guint32 id = add_text (self, &self->categories, ember_event_get_token (event, EMBER_KEY_CAT));
  EmberCategory *category = &g_array_index (self->categories.meanings, EmberCategory, id);

  if (id == 0)
    return (EmberCategory){ { EMBER_KIND_OP } };
  if (id >= known)
    *category = ember_category_classify (ember_strings_get (self->categories.texts, id));
  return *category;
}

/* A script that rewrites a trace may turn its ids into floats. */
static void
append_id (const EmberToken *id, GString *out)
{
  ember_token_append (id, out);
  if (id->type == EMBER_TOKEN_NUMBER && id->length > 2 && memcmp (id->text + id->length - 2, ".0", 2) == 0)
    g_string_truncate (out, out->len - 2);
}

/* 2, 2.0 and "2" are one thread. */
static guint32
get_thread (EmberBatch *self, const EmberRawEvent *event)
{
  const EmberToken *pid = ember_event_get_token (event, EMBER_KEY_PID),
                   *tid = ember_event_get_token (event, EMBER_KEY_TID);
  guint64 pid_word = ember_load_word (pid->text, pid->length), tid_word = ember_load_word (tid->text, tid->length);
  guint slot = ember_key_slot (pid_word * 31 + tid_word) % EMBER_RECENT_THREADS;
  gboolean is_short = pid->length <= 8 && tid->length <= 8;

  if (is_short && self->recent_threads[slot].thread && self->recent_threads[slot].pid == pid_word
      && self->recent_threads[slot].tid == tid_word)
    return self->recent_threads[slot].thread;

  append_id (pid, g_string_truncate (self->scratch, 0));
  append_id (tid, g_string_append_c (self->scratch, '\0'));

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
  *record = (EmberRecord){ .time = ember_event_get_number (event, EMBER_KEY_TS, 3),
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

static EmberTask
get_task (EmberBatch *self, const EmberToken *name)
{
  guint known = self->tasks.meanings->len;
  guint32 id = add_text (self, &self->tasks, name);
  EmberTask *task = &g_array_index (self->tasks.meanings, EmberTask, id);

  if (id >= known)
    {
      const char *text = ember_strings_get (self->tasks.texts, id);
      const EmberTerm *term = ember_producers_find (EMBER_IN_TASK, text);

      task->kind = (guint8) (term ? term->kind : EMBER_KIND_KERNEL);
      task->communicates = (ember_producers_classify (EMBER_KIND_KERNEL, text).flags & EMBER_FLAG_COMMUNICATION) != 0;
    }
  return *task;
}

static void
note_event (EmberBatch *self, EmberNoteKind kind)
{
  if (self->notes.of[kind].count++ == 0)
    self->notes.of[kind].first_offset = self->offset + self->event_offset;
}

/* What the arguments or the name say beyond the category. */
static void
refine_meaning (EmberBatch *self, const EmberRawEvent *event, EmberCategory category, EmberRecord *record)
{
  if (category.traits & EMBER_TRAIT_MIXED)
    {
      record->meaning.kind = get_task (self, ember_event_get_token (event, EMBER_KEY_NAME)).kind;
      record->role = ember_kind_is_gpu_work (record->meaning.kind) ? record->role : EMBER_TRACK_WAITS;
    }
  if (category.traits & EMBER_TRAIT_PLACEHOLDER)
    note_event (self, EMBER_NOTE_PLACEHOLDER_TIMES);
  if (ember_event_has (event, EMBER_ARG_COLLECTIVE)
      || (ember_event_has (event, EMBER_ARG_HLO_CATEGORY)
          && get_task (self, ember_event_get_token (event, EMBER_ARG_HLO_CATEGORY)).communicates))
    record->meaning.flags |= EMBER_FLAG_COMMUNICATION;
  /* clang's sums. */
  if (ember_event_has (event, EMBER_ARG_AVERAGE)
      && g_str_has_prefix (ember_strings_get (self->names.texts, record->name), "Total "))
    record->meaning.kind = EMBER_KIND_OVERVIEW;
}

static EmberRecord *
add_slice (EmberBatch *self, const EmberRawEvent *event, EmberRecordType type)
{
  EmberCategory category = get_category (self, event);
  EmberRecord *record = add_record (self, event, type);

  record->name = add_text (self, &self->names, ember_event_get_token (event, EMBER_KEY_NAME));
  record->meaning = category.meaning;
  record->role = category.role;
  record->kind_is_stated = category.is_known;
  if (G_UNLIKELY (category.traits || (event->present & TELLING_KEYS)))
    refine_meaning (self, event, category, record);
  record->args = keep_args (self, ember_event_get_token (event, EMBER_KEY_ARGS));
  record->correlation = ember_event_get_number (event, EMBER_ARG_CORRELATION, 0);
  record->device = ember_event_get_count (event, EMBER_ARG_DEVICE);
  record->stream = ember_event_get_count (event, EMBER_ARG_STREAM);
  record->rank = category.is_known ? ember_event_get_count (event, EMBER_ARG_RANK) : EMBER_NONE;
  if ((event->present & DETAIL_KEYS) || record->meaning.kind == EMBER_KIND_MEMCPY
      || record->meaning.kind == EMBER_KIND_MEMSET)
    record->detail = ember_batch_keep_detail (self, event, record);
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
  guint64 hash = hash_token (hash_token (HASH_SEED, ember_event_get_token (event, EMBER_KEY_CAT)),
                             ember_event_get_token (event, EMBER_KEY_SCOPE));
  const EmberToken *id2 = ember_event_get_token (event, EMBER_KEY_ID2);
  const char *cursor = id2->text;
  EmberToken reach, id;

  if (id2->type != EMBER_TOKEN_OTHER || !ember_json_next (&cursor, &reach, &id))
    id = *ember_event_get_token (event, EMBER_KEY_ID);
  else if (ember_token_is (&reach, "local"))
    hash = hash_token (hash, ember_event_get_token (event, EMBER_KEY_PID));
  return hash_token (hash, &id) | HASHED_ID;
}

static EmberRecord *
add_async (EmberBatch *self, const EmberRawEvent *event, EmberRecordType type)
{
  EmberRecord *record = add_slice (self, event, type);

  record->id = hash_id (event);
  record->role = EMBER_TRACK_ASYNC;
  record->category = EMBER_NONE;
  if (get_category (self, event).is_our_own && !ember_kind_is_gpu_work (record->meaning.kind))
    return record;

  record->meaning.kind = EMBER_KIND_RANGE;
  record->category = add_text (self, &self->names, ember_event_get_token (event, EMBER_KEY_CAT));
  return record;
}

static void
add_flow (EmberBatch *self, const EmberRawEvent *event, EmberFlowFlags flags)
{
  gint64 id = get_category (self, event).traits & EMBER_TRAIT_LAUNCH_FLOW
                  ? ember_event_get_number (event, EMBER_KEY_ID, 0)
                  : EMBER_ABSENT;
  gboolean is_launch = id >= 0 && id <= G_MAXINT32;
  EmberRecord *record = add_record (self, event, EMBER_RECORD_FLOW);

  record->id = is_launch ? (guint64) id
                         : hash_token (hash_id (event), ember_event_get_token (event, EMBER_KEY_NAME)) | HASHED_ID;
  record->flow_flags = (guint8) (flags | (is_launch ? EMBER_FLOW_IS_LAUNCH : 0));
}

/* A flow that a slice itself starts, ends or passes on. */
static void
add_bound_flow (EmberBatch *self, const EmberRawEvent *event)
{
  if (G_LIKELY (!ember_event_has (event, EMBER_KEY_BIND_ID)))
    return;

  gboolean comes_in = ember_token_is (ember_event_get_token (event, EMBER_KEY_FLOW_IN), "true"),
           goes_out = ember_token_is (ember_event_get_token (event, EMBER_KEY_FLOW_OUT), "true");
  if (!comes_in && !goes_out)
    return;

  EmberRecord *record = add_record (self, event, EMBER_RECORD_FLOW);
  record->id = hash_token (HASH_SEED, ember_event_get_token (event, EMBER_KEY_BIND_ID)) | HASHED_ID;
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
add_counters (EmberBatch *self, const EmberRawEvent *event)
{
  guint first = self->n_records;
  const EmberToken *args = ember_event_get_token (event, EMBER_KEY_ARGS),
                   *name = ember_event_get_token (event, EMBER_KEY_NAME);
  const char *cursor = args->text;

  for (EmberToken key, value; args->type == EMBER_TOKEN_OTHER && ember_json_next (&cursor, &key, &value);)
    {
      EmberRecord *record = add_record (self, event, EMBER_RECORD_COUNTER);
      GString *label = g_string_truncate (self->scratch, 0);
      gboolean repeats_name = key.length == name->length && g_ascii_strncasecmp (key.text, name->text, key.length) == 0;

      ember_token_append (name, label);
      if (ember_event_get_token (event, EMBER_KEY_ID)->length > 0)
        ember_token_append (ember_event_get_token (event, EMBER_KEY_ID), g_string_append_c (label, ' '));
      if (!repeats_name && (label->len == 0 || !ember_token_is (&key, "value")))
        ember_token_append (&key, label->len ? g_string_append_c (label, ' ') : label);
      record->name = ember_dictionary_add (&self->names, label->str, label->len);
      record->value = to_real (&value);
      if (self->n_records - first > MAX_SERIES_OF_EVENT)
        {
          self->n_records = first;
          note_event (self, EMBER_NOTE_BAD_EVENT);
          return;
        }
    }
}

static void
make_mark (EmberRecord *record)
{
  record->meaning = (EmberMeaning){ EMBER_KIND_MARK };
  record->type = EMBER_RECORD_SLICE;
}

static void
add_instant (EmberBatch *self, const EmberRawEvent *event)
{
  make_mark (add_slice (self, event, EMBER_RECORD_SLICE));
  if (!ember_event_has (event, EMBER_ARG_ALLOCATED)
      || !ember_token_is (ember_event_get_token (event, EMBER_KEY_NAME), "[memory]"))
    return;

  EmberRecord *record = add_record (self, event, EMBER_RECORD_ALLOCATED);
  record->value = to_real (ember_event_get_token (event, EMBER_ARG_ALLOCATED));
  record->device = ember_event_get_number (event, EMBER_ARG_DEVICE_TYPE, 0) == 0
                       ? EMBER_NONE
                       : ember_event_get_count (event, EMBER_ARG_DEVICE);
}

static void
add_metadata (EmberBatch *self, const EmberRawEvent *event)
{
  static const char *const names[] = { "process_name", "process_labels", "process_sort_index", "thread_name",
                                       "thread_sort_index" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    if (ember_token_is (ember_event_get_token (event, EMBER_KEY_NAME), names[i]))
      {
        EmberRecord *record = add_record (self, event, EMBER_RECORD_PROCESS_NAME + i);

        record->name = add_text (self, &self->names, ember_event_get_token (event, EMBER_ARG_NAME));
        record->order = ember_event_get_number (event, EMBER_ARG_SORT_INDEX, 0);
      }
}

void
ember_batch_decode (EmberBatch *self, const EmberRawEvent *event, guint32 offset)
{
  const EmberToken *phase = ember_event_get_token (event, EMBER_KEY_PH);

  self->event_offset = offset;
  self->saw_object = TRUE;
  self->saw_event |= phase->length > 0;
  switch (phase->length == 1 ? phase->text[0] : '\0')
    {
    case 'X':
      add_slice (self, event, EMBER_RECORD_SLICE)->duration = ember_event_get_number (event, EMBER_KEY_DUR, 3);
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
      add_flow (self, event,
                EMBER_FLOW_ENDS
                    | (ember_event_get_token (event, EMBER_KEY_BP)->text[0] == 'e' ? 0 : EMBER_FLOW_TO_NEXT));
      break;
    case 'C':
      add_counters (self, event);
      break;
    case 'M':
      add_metadata (self, event);
      break;
    case '\0':
      /* With a time but no phase, it was an event once. */
      if (ember_event_has (event, EMBER_KEY_TS))
        note_event (self, EMBER_NOTE_BAD_EVENT);
      break;
    default:
      add_record (self, event, EMBER_RECORD_SKIPPED)->order = (guchar) phase->text[0];
      break;
    }
}
