/* The state of reading a Perfetto trace. Packets stream past, their events wait on tracks, and at the end each track
 * is sorted, paired and placed: events come in any order, and so do the descriptors of their tracks. */
#pragma once

#include "base/ember-tokens.h"
#include "base/ember-wire.h"
#include "import/ember-arg-writer.h"
#include "import/ember-producers.h"

#include <gio/gio.h>

typedef enum
{
  EMBER_PERFETTO_BEGIN,
  EMBER_PERFETTO_END,
  EMBER_PERFETTO_WHOLE,
  EMBER_PERFETTO_ADDED, /* a begin whose slice is in the profile already; it only awaits its end */
} EmberPerfettoStep;

typedef struct
{
  gint64 time, duration;
  guint32 args, correlation, detail;
  guint32 name : 26, step : 2;
  guint32 kind : 4; /* an op becomes a range unless its track is a thread's */
} EmberPerfettoEvent;

G_STATIC_ASSERT (EMBER_MAX_STRINGS <= 1 << 26 && EMBER_N_KINDS <= 1 << 4);

typedef struct
{
  gint64 time;
  guint64 id;
  EmberFlowFlags flags;
} EmberPerfettoFlow;

typedef struct
{
  guint64 uuid; /* first, for g_int64_hash() */
  guint64 parent;
  gint64 pid, tid;
  guint32 name, category; /* the category is that of its first event */
  gboolean is_incremental;
  double multiplier;
  EmberTrack *stream;              /* if it holds GPU work */
  GArray *events, *flows, *points; /* each NULL while it is empty */
} EmberPerfettoTrack;

/* The field numbers of InternedData are mapped to these. */
typedef enum
{
  EMBER_INTERNED_CATEGORY,
  EMBER_INTERNED_EVENT_NAME,
  EMBER_INTERNED_ANNOTATION_NAME,
  EMBER_INTERNED_ANNOTATION_TEXT,
  EMBER_INTERNED_GPU_NAME,
  EMBER_N_INTERNED
} EmberInterned;

typedef struct
{
  guint64 id;
  guint64 last, unit; /* its latest reading in ticks, and the nanoseconds of a tick */
  guint64 offset;     /* from its nanoseconds to the trace's, modulo 2^64 */
  gboolean is_incremental;
} EmberPerfettoClock;

#define EMBER_FIRST_IDS 64

/* What the packets of one writer leave for its next ones. */
typedef struct
{
  GHashTable *interned[EMBER_N_INTERNED];                 /* from an id to its word plus 1; NULL while empty */
  guint32 first_words[EMBER_N_INTERNED][EMBER_FIRST_IDS]; /* the same for low ids, which are most */
  GArray *clocks;
  guint64 default_clock, default_track, process_track;
  guint64 microseconds; /* before 2020, events counted from their thread's descriptor */
  gboolean has_packets, has_lost_state;
} EmberPerfettoSequence;

/* The annotations of ROCm's tools that the model has a place for. Each is also the word of its name. */
typedef enum
{
  EMBER_KEY_BEGIN = 1,
  EMBER_KEY_END,
  EMBER_KEY_DELTA,
  EMBER_KEY_CORRELATION,
  EMBER_KEY_THREAD,
  EMBER_KEY_AGENT,
  EMBER_KEY_NODE,
  EMBER_KEY_DEVICE,
  EMBER_KEY_SOURCE,
  EMBER_KEY_TARGET,
  EMBER_KEY_QUEUE,
  EMBER_KEY_STREAM,
  EMBER_KEY_BYTES,
  EMBER_KEY_SHARED_MEMORY,
  EMBER_KEY_GRID,
  EMBER_KEY_WORKGROUP,
  EMBER_N_KEYS
} EmberPerfettoKey;

typedef struct
{
  guint present; /* a bit for each key */
  EmberWireField values[EMBER_N_KEYS];
} EmberPerfettoKeys;

typedef struct _EmberPerfettoInbox EmberPerfettoInbox;

typedef struct
{
  EmberBuilder *builder;
  GCancellable *cancellable;
  EmberArgWriter *args;
  EmberPosition position;  /* of the packet */
  EmberStrings *words;     /* the trace's texts, few of which are names in the profile */
  GArray *names, *domains; /* by word: its id in the profile, and its EmberTerm, once they are known */
  GPtrArray *spelled_keys; /* by word too */
  GHashTable *sequences, *tracks_by_uuid, *process_names, *gpu_counters;
  GPtrArray *tracks;
  GArray *clocks;                  /* those of the system */
  GArray *gpu_names[2];            /* of queues and of stages, where a packet lists them */
  EmberPerfettoSequence *sequence; /* of the packet */
  guint64 sequence_id;
  EmberPerfettoTrack *recent_tracks[16];
  EmberPerfettoInbox *inbox;
  gboolean has_correlations;
  gsize pending_bytes;
  GError *error;
} EmberPerfetto;

/* ember-perfetto-sequences.c */
void ember_perfetto_choose_sequence (EmberPerfetto *self, guint64 id);
void ember_perfetto_clear_sequence (EmberPerfettoSequence *sequence);
void ember_perfetto_free_sequence (gpointer data);
void ember_perfetto_read_defaults (EmberPerfetto *self, EmberWire message);
void ember_perfetto_read_interned (EmberPerfetto *self, EmberWire message);
void ember_perfetto_read_snapshot (EmberPerfetto *self, EmberWire message);
/* @id is a clock's, or 0 for the sequence's default. Returns: nanoseconds on the trace's clock, or absent */
gint64 ember_perfetto_convert_time (EmberPerfetto *self, guint64 id, guint64 timestamp);
guint32 ember_perfetto_add_word (EmberPerfetto *self, EmberWire text);
/* Returns: the profile's string for @word */
guint32 ember_perfetto_get_name (EmberPerfetto *self, guint32 word);

/* Returns: the word, or EMBER_NONE if the sequence has not defined @id */
static inline guint32
ember_perfetto_find_word (const EmberPerfetto *self, EmberInterned type, guint64 id)
{
  GHashTable *table = self->sequence->interned[type];

  if (id < EMBER_FIRST_IDS)
    return self->sequence->first_words[type][id] - 1;
  return (table ? GPOINTER_TO_UINT (g_hash_table_lookup (table, GSIZE_TO_POINTER (id))) : 0) - 1;
}

/* ember-perfetto-annotations.c */
void ember_perfetto_add_keys (EmberPerfetto *self);
/* Writes one argument, and notes it in @keys if it is one of them. */
void ember_perfetto_read_annotation (EmberPerfetto *self, EmberWire message, EmberPerfettoKeys *keys);
/* Returns: the annotation's word, and in @value its number or NAN */
guint32 ember_perfetto_read_number (EmberPerfetto *self, EmberWire message, double *value);

static inline gint64
ember_perfetto_get_key (const EmberPerfettoKeys *keys, EmberPerfettoKey key)
{
  return (keys->present & 1U << key) && keys->values[key].type == EMBER_WIRE_VARINT ? (gint64) keys->values[key].value
                                                                                    : EMBER_ABSENT;
}

/* ember-perfetto-events.c */
void ember_perfetto_read_event (EmberPerfetto *self, EmberWire message, gint64 time);

/* ember-perfetto-inbox.c */
EmberPerfettoInbox *ember_perfetto_inbox_new (void);
/* Only after this may the tracks' events be touched. */
void ember_perfetto_inbox_close (EmberPerfettoInbox *self);
/* Returns: the event to fill, before the next is added */
EmberPerfettoEvent *ember_perfetto_inbox_add (EmberPerfettoInbox *self, EmberPerfettoTrack *track);

/* ember-perfetto-gpu.c */
/* Gives GPU work from ROCm its place and details. Adds it to the profile if its annotations say when it ends. */
void ember_perfetto_place_work (EmberPerfetto *self, EmberPerfettoTrack *track, EmberPerfettoEvent *event,
                                const EmberPerfettoKeys *keys);
void ember_perfetto_read_gpu_counters (EmberPerfetto *self, EmberWire message, gint64 time);
void ember_perfetto_read_render_stage (EmberPerfetto *self, EmberWire message, gint64 time);

/* ember-perfetto-tracks.c */
EmberPerfettoTrack *ember_perfetto_get_track (EmberPerfetto *self, guint64 uuid);
void ember_perfetto_free_track (gpointer track);
void ember_perfetto_read_track (EmberPerfetto *self, EmberWire message);
/* @track may be NULL. */
void ember_perfetto_read_process (EmberPerfetto *self, EmberWire message, EmberPerfettoTrack *track);
void ember_perfetto_read_thread (EmberPerfetto *self, EmberWire message, EmberPerfettoTrack *track);
/* Returns: the pid of the nearest track at or above @track that has one, or absent */
gint64 ember_perfetto_find_pid (const EmberPerfetto *self, const EmberPerfettoTrack *track);
void ember_perfetto_finish_tracks (EmberPerfetto *self);

/* Returns: room for one more element in one of a track's arrays */
static inline gpointer
ember_perfetto_append (EmberPerfetto *self, GArray **array, guint size)
{
  if (!*array)
    *array = g_array_new (FALSE, FALSE, size);
  self->pending_bytes += size;
  g_array_set_size (*array, (*array)->len + 1);
  return (*array)->data + (gsize) ((*array)->len - 1) * size;
}
