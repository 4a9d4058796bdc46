/* A trace being read: batches go in, in the file's order, and come out as tracks. */
#pragma once

#include "import/trace/ember-batch.h"

typedef struct
{
  gint64 id;
  guint32 name;
  gint64 multiprocessors, memory;
  EmberCapacity capacity;
} EmberDeviceProperties;

typedef struct EmberTraceProcess
{
  const char *pid;
  guint32 name, labels;
  EmberGroup *group;
  GPtrArray *threads;
  GHashTable *shared_tracks; /* counters and async tracks, as a set */
  gint64 rank;
  guint32 owner, scope;                         /* a name or 0; and a number that the processes of one owner share */
  gboolean runs_program, has_work;              /* it has operators, ranges or calls; it has GPU work */
  EmberRange call_ids;                          /* the least and greatest correlation id of its calls */
  const struct EmberTraceProcess *listed_after; /* the program whose events came last before its first work */
  gboolean is_exported;                         /* an export's header describes it, with these @properties */
  EmberDeviceProperties properties;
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

/* The memory that a process has allocated on one GPU. */
typedef struct
{
  EmberTrack *track;
  const EmberTraceProcess *process;
  guint32 device;
} EmberMemoryCounter;

/* A begin or an end that waits for its partner. */
typedef struct
{
  gint64 time;
  guint64 family; /* of an async one its id, else its thread's number */
  guint64 offset;
  EmberTrack *track;
  guint32 name, args, detail, correlation;
  guint32 partner, process;
  EmberMeaning meaning;
  guint8 is_end;
} EmberEdge;

typedef struct
{
  EmberBuilder *builder;
  EmberStrings *pids, *thread_keys;
  GPtrArray *processes, *threads; /* by the ids of those, less one */
  GArray *edges, *async_edges;
  GArray *devices, *memory_counters; /* of EmberDeviceProperties and EmberMemoryCounter */
  GHashTable *gpus;                  /* from each EmberGroup to whether it did work */
  const EmberTraceProcess *last_program;
  gint64 rank;
  guint64 skipped[128]; /* by phase */
  gboolean saw_object, saw_event;
  gboolean has_counter_ranges; /* a range for each kernel, whose arguments are hardware counters */
} EmberTrace;

EmberTrace *ember_trace_new (EmberBuilder *builder);
void ember_trace_free (EmberTrace *self);
gboolean ember_trace_commit (EmberTrace *self, EmberBatch *batch, GError **error);
void ember_trace_add_notes (EmberTrace *self, const EmberNoteCounts *notes);
void ember_trace_note_skipped (EmberTrace *self);
/* Finds or makes. */
EmberTraceProcess *ember_trace_find_process (EmberTrace *self, const char *pid);
/* Turns begins and ends into slices. */
void ember_trace_pair_edges (EmberTrace *self);
/* Names processes and threads, and moves to each GPU what is its. Metadata can come last, so this does too. */
void ember_trace_arrange (EmberTrace *self);
/* Makes metrics of the hardware counters among the arguments. The tracks must be arranged. */
void ember_trace_add_metrics (EmberTrace *self);

/* The steps of that. */
void ember_trace_find_owners (EmberTrace *self);
EmberGroup *ember_trace_get_device (EmberTrace *self, const EmberTraceProcess *process, gint64 number);
void ember_trace_describe_device (EmberGroup *device, const EmberDeviceProperties *properties);
void ember_trace_settle_devices (EmberTrace *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTrace, ember_trace_free)
