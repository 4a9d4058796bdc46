/* The events of one stretch of a trace, decoded apart from all others so that any thread can do it. */
#pragma once

#include "import/ember-producers.h"
#include "import/trace/ember-mend.h"
#include "model/ember-builder.h"

typedef enum
{
  EMBER_RECORD_SLICE,
  EMBER_RECORD_BEGIN,
  EMBER_RECORD_END,
  EMBER_RECORD_FLOW,
  EMBER_RECORD_COUNTER,
  EMBER_RECORD_ALLOCATED,
  EMBER_RECORD_PROCESS_NAME,
  EMBER_RECORD_PROCESS_LABELS,
  EMBER_RECORD_PROCESS_ORDER,
  EMBER_RECORD_THREAD_NAME,
  EMBER_RECORD_THREAD_ORDER,
  EMBER_RECORD_SKIPPED, /* its order is its phase */
} EmberRecordType;

/* Names, threads, details and arguments are numbered within the batch. */
typedef struct
{
  gint64 time;
  union
  {
    gint64 duration;
    gint64 order;
    guint64 id; /* of a flow, or of an async begin or end */
    double value;
  };
  gint64 correlation;
  guint32 name, thread, detail, args;
  guint32 category;             /* of async events; EMBER_NONE if they stay with their thread */
  guint32 device, stream, rank; /* as the arguments give them, or EMBER_NONE */
  guint32 offset;               /* in the stretch */
  EmberMeaning meaning;
  guint8 type, role, flow_flags;
  guint8 kind_is_stated;
} EmberRecord;

/* Where a stretch starts or ends. */
typedef enum
{
  EMBER_PLACE_OUTSIDE,
  EMBER_PLACE_EVENTS,
  EMBER_PLACE_LOST, /* among the events, after one that could not be read */
} EmberPlace;

typedef struct
{
  EmberMeaning meaning;
  guint8 role, traits, is_known, is_our_own;
} EmberCategory;

EmberCategory ember_category_classify (const char *name);

/* Texts, and what each has become in the profile. They last from stretch to stretch until there are too many. */
typedef struct
{
  EmberStrings *texts;
  GArray *meanings;
} EmberDictionary;

/* What the name of a task says it is. */
typedef struct
{
  guint8 kind, communicates;
} EmberTask;

enum
{
  EMBER_RECENT_THREADS = 64
};

typedef struct
{
  EmberScanFunc scan;
  EmberGaps gaps;
  EmberRecord *records;
  guint n_records, record_room;
  EmberDictionary names, details; /* meaning: the profile's id, or 0 while it has none */
  EmberDictionary threads;        /* "pid\0tid"; meaning: a pointer */
  EmberDictionary tasks;          /* meaning: EmberTask */
  EmberDictionary categories;     /* meaning: EmberCategory */
  struct
  {
    guint64 pid, tid;
    guint32 thread;
  } recent_threads[EMBER_RECENT_THREADS];
  GString *args, *scratch, *mended;
  guint32 n_args;
  GBytes *packed_args;
  EmberNoteCounts notes;
  guint64 offset;
  guint32 event_offset; /* of the event being decoded, in the stretch */
  gboolean saw_object, saw_event;
  const char *stop; /* the first byte not read */
  EmberPlace place; /* there */
  EmberMendResult limit;
} EmberBatch;

EmberBatch *ember_batch_new (EmberScanFunc scan);
void ember_batch_free (EmberBatch *self);
/* Replaces the batch with the events of @text, up to the end of their array or the last whole one. */
void ember_batch_scan (EmberBatch *self, const EmberStretch *text, EmberPlace place);
void ember_batch_decode (EmberBatch *self, const EmberRawEvent *event, guint32 offset);
/* Returns: the id of the columns that the arguments of @event give to @record */
guint32 ember_batch_keep_detail (EmberBatch *self, const EmberRawEvent *event, const EmberRecord *record);

/* Returns: the id of @text, whose meaning is all zeroes at first */
static inline guint32
ember_dictionary_add (EmberDictionary *self, const void *text, gsize length)
{
  guint32 id = ember_strings_intern (self->texts, text, length);

  if (G_UNLIKELY (id >= self->meanings->len))
    g_array_set_size (self->meanings, id + 1);
  return id;
}

static inline const EmberToken *
ember_event_get_token (const EmberRawEvent *event, EmberKey key)
{
  static const char nothing[EMBER_JSON_PADDING];
  static const EmberToken absent = { nothing, 0, EMBER_TOKEN_STRING };

  return ember_event_has (event, key) ? &event->values[key] : &absent;
}

static inline gint64
ember_event_get_number (const EmberRawEvent *event, EmberKey key, int scale)
{
  return ember_event_has (event, key) ? ember_token_to_scaled (&event->values[key], scale) : EMBER_ABSENT;
}

static inline guint32
ember_to_count (gint64 number)
{
  return number >= 0 && number < EMBER_NONE ? (guint32) number : EMBER_NONE;
}

static inline guint32
ember_event_get_count (const EmberRawEvent *event, EmberKey key)
{
  return ember_to_count (ember_event_get_number (event, key, 0));
}
