/* A trace being read: batches go in, in the file's order, and come out as tracks. */
#pragma once

#include "import/trace/ember-batch.h"

typedef struct
{
  const char *pid;
  guint32 name, labels;
  EmberGroup *group;
  GPtrArray *threads;
  GHashTable *shared_tracks; /* counters and async tracks, as a set */
} EmberTraceProcess;

typedef struct
{
  EmberTraceProcess *process;
  const char *tid;
  guint32 number, name;
  guint32 device, stream; /* the first that its events gave, or EMBER_NONE */
  gint64 order;
  gboolean kinds_are_stated;
  EmberTrack *tracks[EMBER_TRACK_COUNTER]; /* by role. A stream's work is on the thread's own until the end. */
} EmberTraceThread;

/* A begin or an end that waits for its partner. */
typedef struct
{
  gint64 time;
  guint64 family; /* of an async one its id, else its thread's number */
  guint64 offset;
  EmberTrack *track;
  guint32 name, args, detail, correlation;
  guint32 partner, process;
  guint8 kind, is_end;
} EmberEdge;

typedef struct
{
  EmberBuilder *builder;
  EmberStrings *pids, *thread_keys;
  GPtrArray *processes, *threads; /* by the ids of those, less one */
  GArray *edges, *async_edges;
  gboolean saw_object, saw_event;
} EmberTrace;

EmberTrace *ember_trace_new (EmberBuilder *builder);
void ember_trace_free (EmberTrace *self);
gboolean ember_trace_commit (EmberTrace *self, EmberBatch *batch, GError **error);
void ember_trace_add_notes (EmberTrace *self, const EmberNoteCounts *notes);
/* Turns begins and ends into slices. */
void ember_trace_pair_edges (EmberTrace *self);
/* Names processes and threads, and moves to each GPU what is its. Metadata can come last, so this does too. */
void ember_trace_arrange (EmberTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTrace, ember_trace_free)
