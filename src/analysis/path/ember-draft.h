/* A graph while its edges are being found. The points of GPU work exist from the start; those of a thread are made at
 * the end, from the instants that edges name. */
#pragma once

#include "analysis/path/ember-graph.h"

/* What goes on later than this after all that it is known to need has waited for something else. */
#define EMBER_LONGEST_DELAY EMBER_MILLISECOND

/* One end of an edge. */
typedef struct
{
  gint64 time;
  guint32 lane;  /* a thread, or EMBER_NONE */
  guint32 point; /* of GPU work */
} EmberAnchor;

typedef struct
{
  EmberAnchor from, to;
  guint32 call; /* that waits, or EMBER_NONE */
  guint8 type, is_inferred;
} EmberDependency;

typedef struct
{
  gint64 time;
  guint32 work;
} EmberEnding;

typedef struct
{
  GArray *endings;  /* EmberEnding of all the work of its process, by time; lanes share it */
  GArray *instants; /* of a thread: gint64, in any order */
  GArray *waits;    /* of a thread: EmberRange in which it waits for the GPU or a helper */
  guint n_launches;
} EmberDraftLane;

typedef struct
{
  EmberGraph *graph;
  EmberDraftLane *lanes;
  GArray *dependencies;
  guint32 *latest;     /* by work: that which ends last, of it and those before it on its stream */
  GHashTable *records; /* from the id of a call to the EmberSyncRecord of it */
} EmberDraft;

/* What the profiler recorded of a wait. */
typedef struct
{
  const EmberGroup *device;
  gboolean is_known;  /* the file says which stream or event it is for */
  guint32 awaited[8]; /* then the work that this stands for, one for each stream */
  guint n_awaited;
} EmberSyncRecord;

void ember_draft_add_instant (EmberDraft *self, guint32 lane, gint64 time);
void ember_draft_add (EmberDraft *self, EmberDependency dependency);
/* Makes the points of the threads, and all edges. */
void ember_draft_finish (EmberDraft *self);

/* ember-streams.c */
void ember_draft_list_work (EmberDraft *self);
void ember_draft_link_streams (EmberDraft *self);
/* Returns: the first work on @stream that was launched at or after @time, or one past its last */
guint32 ember_draft_find_launched_from (const EmberDraft *self, guint32 stream, gint64 time);
/* Returns: what ends last of the work launched on @stream before @time, or EMBER_NONE */
guint32 ember_draft_find_launched_before (const EmberDraft *self, guint32 stream, gint64 time);
/* Returns: how many of @endings come no later than @time */
guint ember_endings_count_until (const GArray *endings, gint64 time);

/* ember-sync-records.c */
void ember_draft_read_records (EmberDraft *self);
/* ember-waits.c: where a thread waits for the GPU. */
void ember_draft_link_waits (EmberDraft *self, guint32 thread);
/* ember-threads.c: chooses the main threads, and finds where one thread waits for another. */
void ember_draft_link_threads (EmberDraft *self);

static inline EmberAnchor
ember_at_instant (guint32 thread, gint64 time)
{
  return (EmberAnchor){ time, thread, EMBER_NONE };
}

static inline EmberAnchor
ember_at_start (guint32 work)
{
  return (EmberAnchor){ 0, EMBER_NONE, 2 * work };
}

static inline EmberAnchor
ember_at_end (guint32 work)
{
  return (EmberAnchor){ 0, EMBER_NONE, 2 * work + 1 };
}
