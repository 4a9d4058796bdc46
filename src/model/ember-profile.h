/* A profile. It never changes once built, so any thread may read it.
 * Times are nanoseconds from its first timed event; a guint32 called "name" is the id of a string. */
#pragma once

#include "base/ember-spans.h"
#include "base/ember-strings.h"
#include "base/ember-value.h"
#include "model/ember-args.h"
#include "model/ember-notes.h"

typedef enum
{
  EMBER_KIND_KERNEL,
  EMBER_KIND_MEMCPY,
  EMBER_KIND_MEMSET,
  EMBER_KIND_API,
  EMBER_KIND_RANGE,
  EMBER_KIND_OP,
  EMBER_KIND_WAIT,
  EMBER_KIND_PAGING,
  EMBER_KIND_OVERVIEW, /* spans or repeats other work */
  EMBER_KIND_MARK,     /* an instant */
  EMBER_KIND_OS,       /* a call into the operating system */
  EMBER_KIND_SAMPLE,   /* a thread's stack at an instant, named after its innermost frame */
  EMBER_N_KINDS
} EmberKind;

/* That an importer may make. */
#define EMBER_MAX_STRINGS (1 << 26)

/* Sets of kinds. */
#define EMBER_KINDS(kind) (1U << (kind))
#define EMBER_KINDS_GPU_WORK                                                                                           \
  (EMBER_KINDS (EMBER_KIND_KERNEL) | EMBER_KINDS (EMBER_KIND_MEMCPY) | EMBER_KINDS (EMBER_KIND_MEMSET))
#define EMBER_KINDS_DEFAULT (EMBER_KINDS (EMBER_KIND_OVERVIEW) - 1)
#define EMBER_KINDS_INSTANT (EMBER_KINDS (EMBER_KIND_MARK) | EMBER_KINDS (EMBER_KIND_SAMPLE))
#define EMBER_KINDS_EVERY (EMBER_KINDS (EMBER_N_KINDS) - 1)

typedef enum
{
  EMBER_FLAG_UNFINISHED = 1 << 0, /* drawn to the end of its track; its duration does not count */
  EMBER_FLAG_CPU_BOUND = 1 << 1,
  EMBER_FLAG_IO_BOUND = 1 << 2,
  EMBER_FLAG_UNTIMED = 1 << 3,   /* a total that stands for one event whose timestamp is unusable */
  EMBER_FLAG_EXCLUSIVE = 1 << 4, /* OpenACC or OpenMP, which nvprof reports by self time */
  EMBER_FLAG_COMMUNICATION = 1 << 5,
  EMBER_FLAG_OPERATOR = 1 << 6,  /* of a framework, such as aten::mm */
  EMBER_FLAG_PYTHON = 1 << 7,    /* a frame of Python's stack */
  EMBER_FLAG_GPU_RANGE = 1 << 8, /* the GPU's copy of a range: an overview, except to those who ask by device */
  EMBER_FLAG_FAILED = 1 << 9,    /* a call that returned an error, and so did nothing */
} EmberFlags;

/* What a call or a host slice is for, where its name or category tells. */
typedef enum
{
  EMBER_PURPOSE_NONE,
  EMBER_PURPOSE_LAUNCH,     /* of a kernel or a graph */
  EMBER_PURPOSE_ASYNC_COPY, /* or memset */
  EMBER_PURPOSE_BLOCKING_COPY,
  EMBER_PURPOSE_BLOCKING_MEMSET,
  EMBER_PURPOSE_DEVICE_SYNC,
  EMBER_PURPOSE_STREAM_SYNC,
  EMBER_PURPOSE_EVENT_SYNC,
  EMBER_PURPOSE_POLL,
  EMBER_PURPOSE_STREAM_WAIT,
  EMBER_PURPOSE_EVENT_RECORD,
  EMBER_PURPOSE_ALLOCATE,
  EMBER_PURPOSE_FREE,
  EMBER_PURPOSE_SHUT_DOWN,
  EMBER_PURPOSE_RELEASE, /* of a stream, an event, a module or the profiler */
  EMBER_PURPOSE_BEGIN_CAPTURE,
  EMBER_PURPOSE_END_CAPTURE,
  EMBER_PURPOSE_LOADING,  /* of a module of kernels */
  EMBER_PURPOSE_OVERHEAD, /* the profiler's own */
  EMBER_PURPOSE_FULL_QUEUE,
  EMBER_PURPOSE_STEP,
  EMBER_PURPOSE_MODULE, /* of a neural network */
  EMBER_PURPOSE_BACKWARD,
  EMBER_PURPOSE_OPTIMIZER,
  EMBER_PURPOSE_SLEEP,
  EMBER_PURPOSE_INPUT, /* a data loader, fetching the next batch */
  EMBER_N_PURPOSES
} EmberPurpose;

/* Sets of purposes. */
#define EMBER_PURPOSES(purpose) (1U << (purpose))
#define EMBER_PURPOSES_SYNC                                                                                            \
  (EMBER_PURPOSES (EMBER_PURPOSE_DEVICE_SYNC) | EMBER_PURPOSES (EMBER_PURPOSE_STREAM_SYNC)                             \
   | EMBER_PURPOSES (EMBER_PURPOSE_EVENT_SYNC))

G_STATIC_ASSERT (EMBER_N_KINDS < 32 && EMBER_N_PURPOSES < 32);

typedef struct
{
  guint8 kind, purpose;
  guint16 flags;
} EmberMeaning;

/* CUPTI's numbering. */
typedef enum
{
  EMBER_MEMORY_UNKNOWN,
  EMBER_MEMORY_PAGEABLE,
  EMBER_MEMORY_PINNED,
  EMBER_MEMORY_DEVICE,
  EMBER_MEMORY_ARRAY,
  EMBER_MEMORY_MANAGED,
  EMBER_MEMORY_ABSENT
} EmberMemory;

/* One recording: a file, or one process of a log. */
typedef struct
{
  guint number; /* from 1 */
  const char *file, *format;
  gint64 epoch;               /* what to add to the file's times to get nanoseconds since 1970, if that is known */
  gint64 wall, cpu, memory;   /* as the file's header gives them */
  gint64 world_size;          /* how many ranks its job has, or absent */
  gboolean states_its_losses; /* an export: what it lacks was left out on purpose, or has a note */
} EmberRun;

/* What one multiprocessor of a GPU can hold. Each is 0 where the file does not say. */
typedef struct
{
  guint32 major, minor; /* the compute capability */
  guint32 warp_size, threads, blocks, registers, shared_memory;
} EmberCapacity;

/* A process or a GPU. */
typedef struct
{
  const EmberRun *run;
  guint32 name;  /* of a GPU: its model */
  gint64 device; /* absent for a process */
  gint64 pid;    /* of a process, if that is a number */
  gint64 rank;
  guint32 owner; /* the name of the host or worker that it belongs to, where one run holds several; or 0 */
  gint64 order;
  gint64 multiprocessors, memory;
  EmberCapacity capacity;
  gint64 origin; /* time zero on its own clock, which counts from 1970 if the file says how */
  GArray *busy;  /* of a GPU: the union of its work, as EmberSpan */
} EmberGroup;

typedef struct
{
  gint64 start, duration;
  gint64 self; /* the duration less that of its direct children */
  guint32 name;
  guint32 parent; /* an index on the same track, or EMBER_NONE */
  union
  {
    guint32 row;
    guint32 family; /* while it is being built: async slices nest only within one family */
  };
  guint32 link;        /* the id of the call that launched it, or of the first work that it launched */
  guint32 correlation; /* or EMBER_NONE; ember_profile_get_correlation() gives the file's number */
  guint32 detail;      /* an index into the profile's details; 0 is one with nothing in it */
  guint32 args;
  guint8 kind, purpose;
  guint16 flags;
} EmberSlice;

/* What only some slices have. Counts are EMBER_NONE, and the grid is zero, where the file gives none. */
typedef struct
{
  gint64 bytes, cpu;
  guint32 grid[3], block[3];
  guint32 registers, static_smem, dynamic_smem, context;
  guint32 count;         /* of page faults; or a step's number, where its name has none */
  guint32 end_args;      /* the arguments of the event that ended it */
  guint32 operator_name; /* where the file names its operator outright; or 0 */
  guint32 stack;         /* of a sample: its innermost frame; or 0 */
  guint8 source, target; /* EmberMemory */
} EmberDetail;

/* Stacks share their outer frames. Frame 0 stands for none, and callers come before those that they call. */
typedef struct
{
  guint32 name, caller;
} EmberStackFrame;

#define EMBER_DETAIL_INIT                                                                                              \
  ((EmberDetail){ .bytes = EMBER_ABSENT,                                                                               \
                  .cpu = EMBER_ABSENT,                                                                                 \
                  .registers = EMBER_NONE,                                                                             \
                  .static_smem = EMBER_NONE,                                                                           \
                  .dynamic_smem = EMBER_NONE,                                                                          \
                  .context = EMBER_NONE,                                                                               \
                  .count = EMBER_NONE,                                                                                 \
                  .source = EMBER_MEMORY_ABSENT,                                                                       \
                  .target = EMBER_MEMORY_ABSENT })

typedef struct
{
  gint64 time;
  double value;
} EmberPoint;

typedef enum
{
  EMBER_TRACK_THREAD,
  EMBER_TRACK_ASYNC,
  EMBER_TRACK_OS, /* beside a thread, so that its calls take nothing from the self times there */
  EMBER_TRACK_SAMPLES,
  EMBER_TRACK_STREAM,
  EMBER_TRACK_ANNOTATIONS, /* ranges over a stream's work */
  EMBER_TRACK_WAITS,
  EMBER_TRACK_PAGING,
  EMBER_TRACK_COUNTER,
} EmberTrackRole;

typedef struct _EmberIndex EmberIndex;

typedef struct
{
  EmberGroup *group;
  EmberTrackRole role;
  guint32 name;
  guint32 label; /* its name, with its ids where another thread has that name too */
  gint64 stream, thread, order;
  gint64 process;     /* correlation ids are unique within one process of a run */
  EmberSlice *slices; /* by start, the longer first */
  guint n_slices, slice_room;
  guint32 first_id; /* a slice's id is this plus its index */
  guint n_rows;
  guint kinds, purposes, flags; /* the sets that its slices have */
  EmberRange extent;
  GArray *points; /* of a counter: EmberPoint, by time */
  gboolean counts_bytes;
  gboolean is_background; /* it moves neither the clock's zero nor the span, and may reach beyond both */
  gboolean repeats_ids;   /* some of its calls have the correlation id of another, and may be joined to nothing */
  EmberIndex *index;
} EmberTrack;

/* Work with no start time. Numbers that the file does not give are absent. Parents come before their children. */
typedef struct
{
  const EmberRun *run;
  const EmberGroup *device; /* or NULL */
  guint32 name, parent;
  guint8 kind, purpose;
  guint16 flags;
  gint64 calls, total, self, min, max, median;
  gint64 cpu, bytes, memory;
  gint64 samples, self_samples; /* times ten to the profile's sample_decimals */
  gint64 record;                /* its id; this and the rest mean what the profile's schema says */
  double seconds;               /* its total, as the file wrote it */
  guint32 type, owner, family;
  guint32 detail, launch; /* of a kernel: as in a slice, and as in its metrics */
} EmberTotal;

typedef struct
{
  const EmberGroup *device; /* or NULL */
  guint32 kernel, name, description, unit;
  gboolean is_event;
  guint32 launch;   /* EMBER_NONE for figures over many launches, else a correlation id or a number */
  guint32 instance; /* EMBER_NONE for the whole device */
  gint64 invocations;
  double min, max, average;
  const EmberRun *run; /* set by the builder */
  guint32 section;     /* the file's heading for it, which tells equal names apart; or 0 */
} EmberMetric;

/* How often the warps of a kernel were found at one instruction, in one state. */
typedef struct
{
  const EmberRun *run;      /* set by the builder */
  const EmberGroup *device; /* or NULL */
  guint32 kernel, launch;   /* as in a metric */
  guint32 file, line;       /* 0 if the kernel has no line information */
  guint32 offset;           /* of the instruction, or EMBER_NONE */
  guint32 stall;            /* CUPTI's number for the state */
  gint64 count;
} EmberPcSample;

typedef enum
{
  EMBER_SERIES_FRAMES,      /* values are frame times in milliseconds */
  EMBER_SERIES_FPS_SAMPLES, /* values are averages over about a second; they have no clock */
} EmberSeriesType;

typedef struct
{
  guint32 name;
  EmberSeriesType type;
  gboolean is_compositor;
  GArray *points;
  const EmberRun *run;
  GArray **counters; /* NULL, or by EmberFrameCounter: see ember-frame-counters.h */
} EmberSeries;

typedef struct
{
  guint32 from, to;
} EmberFlow;

/* A line of a file's header. @label is an untranslated message. */
typedef struct
{
  const EmberRun *run;
  const char *label, *value;
} EmberFact;

typedef struct _EmberKept EmberKept;
typedef struct _EmberSchema EmberSchema;

typedef struct
{
  EmberRun **runs;
  EmberGroup **groups;
  EmberTrack **tracks; /* in the order shown, group by group */
  guint n_runs, n_groups, n_tracks;
  EmberDetail *details;
  EmberStackFrame *stack_frames;
  EmberTotal *totals;
  EmberMetric *metrics;
  EmberPcSample *pc_samples;
  EmberSeries *series;
  EmberFlow *flows;    /* other than launches */
  EmberFlow *launches; /* of the calls that launched several slices: by call, then by start */
  EmberFact *facts;
  EmberNote *notes;
  guint n_totals, n_metrics, n_series, n_flows, n_launches, n_facts, n_notes;
  guint n_details, n_pc_samples, n_stack_frames;
  guint n_records, n_sampled; /* of the totals */
  const EmberSchema *schema;  /* of the records, or NULL */
  guint sample_decimals;      /* 0 unless a stack's weight has a fraction */
  guint32 n_slices;
  guint kinds, purposes, flags;
  gboolean has_distinct_ranks; /* each run is one rank, and no two are the same */
  gint64 span;                 /* absent if nothing has a clock */
  EmberRange extent;           /* from 0 to the span, or further where tracks in the background go */
  EmberStrings *strings;
  guint32 *demangled, *shortened; /* by string id */
  EmberArgs *args;
  EmberStrings *wide_ids; /* correlation ids that need more than 32 bits */
  guint64 claim;          /* on the memory budget, for itself and its views */
  EmberKept *kept;        /* see ember-kept.h */
} EmberProfile;

EmberProfile *ember_profile_ref (const EmberProfile *self);
void ember_profile_unref (EmberProfile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberProfile, ember_profile_unref)

/* Strings are valid as long as the profile is. */
const char *ember_profile_string (const EmberProfile *self, guint32 id);
const char *ember_profile_name (const EmberProfile *self, guint32 name);
const char *ember_profile_short_name (const EmberProfile *self, guint32 name);
/* Returns: @name as the file has it if @mangled, else demangled */
const char *ember_profile_spell (const EmberProfile *self, guint32 name, gboolean mangled);

const EmberTrack *ember_profile_track_of (const EmberProfile *self, guint32 slice_id);
const EmberSlice *ember_profile_slice (const EmberProfile *self, guint32 slice_id);
/* Returns: (transfer full): the guint32 ids of all that the slice launched, by start */
GArray *ember_profile_list_launched (const EmberProfile *self, guint32 slice_id);
/* Returns: the correlation id as the file has it, or absent */
gint64 ember_profile_get_correlation (const EmberProfile *self, const EmberSlice *slice);
gboolean ember_profile_lost_data (const EmberProfile *self);
/* Returns: (nullable): its schema if all its costs are records, which in a mix of files they are not */
const EmberSchema *ember_profile_get_schema (const EmberProfile *self);
/* Whether all its costs are samples. */
gboolean ember_profile_has_samples (const EmberProfile *self);
/* These turn the @samples of totals, or a sum of them, into the file's own weights. Absent gives absent, or NAN. */
EmberValue ember_profile_show_samples (const EmberProfile *self, gint64 samples);
long double ember_profile_count_samples (const EmberProfile *self, gint64 samples);
/* Returns: (transfer full): "Rank 1 · GPU 0: Tesla T4", or a process's name */
char *ember_profile_describe_group (const EmberProfile *self, const EmberGroup *group);
/* Returns: (transfer full): what tells the group from its likes: "Rank 1", "2: b.json", or nothing */
char *ember_profile_describe_owner (const EmberProfile *self, const EmberGroup *group);
/* Returns: (transfer full): when any GPU works, as EmberSpan */
GArray *ember_profile_unite_busy (const EmberProfile *self);
/* Returns: the first start and last end of GPU work; both are absent if there is none */
EmberRange ember_profile_get_gpu_extent (const EmberProfile *self);
/* Returns: CPU time over wall time, or NAN */
double ember_run_threads_busy (const EmberRun *self);

/* Returns: the index of the first slice that starts after @time */
guint ember_track_first_after (const EmberTrack *self, gint64 time);
/* Returns: the index of the innermost slice that holds @time, or EMBER_NONE */
guint32 ember_track_find_enclosing (const EmberTrack *self, gint64 time);
void ember_track_free (EmberTrack *self);

const char *ember_kind_name (EmberKind kind);
/* Returns: EMBER_N_KINDS for an unknown @name */
EmberKind ember_kind_from_name (const char *name);
const char *ember_memory_name (EmberMemory memory);
EmberMemory ember_memory_from_name (const char *name);

static inline gboolean
ember_kind_is_gpu_work (guint kind)
{
  return kind <= EMBER_KIND_MEMSET;
}

/* Whether its link, if it has one, leads to the call that launched it. */
static inline gboolean
ember_slice_is_launched (const EmberSlice *slice)
{
  return ember_kind_is_gpu_work (slice->kind) || slice->kind == EMBER_KIND_WAIT;
}

/* The calls that launched a stream's work lie far apart. A loop that reads them calls this, to fetch a later one. */
static inline __attribute__ ((always_inline)) void
ember_track_fetch_launch_ahead (const EmberProfile *profile, const EmberTrack *stream, guint index)
{
  const guint ahead = index + 16;

  if (ahead < stream->n_slices && stream->slices[ahead].link != EMBER_NONE)
    __builtin_prefetch (ember_profile_slice (profile, stream->slices[ahead].link));
}

static inline gint64
ember_slice_end (const EmberSlice *slice)
{
  return slice->start + slice->duration;
}

/* The order of a track, as an EmberBeforeFunc. */
static inline gboolean
ember_slice_comes_before (const void *one, const void *other)
{
  const EmberSlice *a = one, *b = other;

  return a->start < b->start || (a->start == b->start && a->duration > b->duration);
}

static inline gboolean
ember_kind_is_instant (guint kind)
{
  return (EMBER_KINDS (kind) & EMBER_KINDS_INSTANT) != 0;
}

static inline gboolean
ember_slice_has_duration (const EmberSlice *slice)
{
  return !(slice->flags & EMBER_FLAG_UNFINISHED) && !ember_kind_is_instant (slice->kind);
}

static inline gint64
ember_optional (guint32 count)
{
  return count == EMBER_NONE ? EMBER_ABSENT : (gint64) count;
}
