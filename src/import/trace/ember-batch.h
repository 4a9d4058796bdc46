/* The events of one stretch of a trace, decoded apart from all others so that any thread can do it. */
#pragma once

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
  guint32 name, thread, detail, args;
  guint32 correlation;
  guint32 category;       /* of async events; EMBER_NONE if they stay with their thread */
  guint32 device, stream; /* as the arguments give them, or EMBER_NONE */
  guint32 offset;         /* in the stretch */
  guint8 type, kind, role, flow_flags;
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
  guint8 kind, role, is_known, is_our_own, is_launch, is_accelerator, may_hold_copies;
} EmberCategory;

EmberCategory ember_category_classify (const char *name);
/* For a category of kernels that holds copies too. */
gboolean ember_category_names_copy (EmberCategory category, const char *name);

/* Texts, and what each has become in the profile. They last from stretch to stretch until there are too many. */
typedef struct
{
  EmberStrings *texts;
  GArray *meanings;
} EmberDictionary;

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

/* Returns: the id of @text, whose meaning is all zeroes at first */
static inline guint32
ember_dictionary_add (EmberDictionary *self, const void *text, gsize length)
{
  guint32 id = ember_strings_intern (self->texts, text, length);

  if (G_UNLIKELY (id >= self->meanings->len))
    g_array_set_size (self->meanings, id + 1);
  return id;
}
