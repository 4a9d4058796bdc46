/* What nvprof's and Nsight Systems' databases have in common: both hold CUPTI's activity records. */
#pragma once

#include "import/database/ember-database.h"
#include "import/ember-arg-writer.h"

#define EMBER_ACTIVITY(kind) "CUPTI_ACTIVITY_KIND_" kind

typedef struct
{
  EmberTrackRole role;
  gint64 owner, process, key;
  EmberTrack *track;
} EmberCachedTrack;

typedef struct
{
  EmberDatabase *database;
  EmberBuilder *builder;
  gboolean is_nsys;
  GHashTable *context_devices; /* by process << 32 | context */
  GHashTable *devices;         /* by process << 32 | ordinal: the number to show, where that is another */
  GHashTable *gpus;            /* by the machine's number: the EmberGroup */
  GHashTable *used_devices;    /* a set of EmberGroup */
  GArray *event_records;       /* while the waits are read */
  EmberRange extent;           /* of all slices so far */
  guint32 copy_names[16], memset_name;
  EmberCachedTrack tracks[64];
  EmberArgWriter *args;
} EmberCupti;

void ember_read_nvprof_database (EmberCupti *self);
void ember_read_nvprof_metrics (EmberCupti *self);
void ember_read_nsys_database (EmberCupti *self);
/* OS calls, CPU samples and GPU metrics. Must come after the threads have their names. */
void ember_read_nsys_system (EmberCupti *cupti);
void ember_read_nsys_memory (EmberCupti *cupti);
/* Must come before any GPU work is read. */
void ember_read_nsys_devices (EmberCupti *self);
/* Sorts the records of events, which ember_cupti_describe_wait() looks in. */
void ember_cupti_read_event_records (EmberCupti *self);
/* Gives the newest slice of @track the arguments by which PyTorch names the event that a wait is for. */
void ember_cupti_describe_wait (EmberCupti *self, EmberTrack *track, guint32 event);

/* Kernels, copies, memsets and synchronisation. */
void ember_cupti_read_gpu (EmberCupti *self);
/* Takes the cells start and end. What lies outside all else is left out, so that it cannot move the clock's zero. */
void ember_cupti_add_overhead (EmberCupti *self, EmberCells row, gint64 process, gint64 thread, guint32 name);
/* Takes the cells start, end, correlation and return value. */
void ember_cupti_add_call (EmberCupti *self, EmberTrack *thread, guint32 name, EmberCells row);
/* OpenACC and OpenMP. */
void ember_cupti_read_directives (EmberCupti *self);
/* Takes the cells id, name, multiprocessors and memory, the name already interned; then the compute capability's two
 * parts, and the warps, blocks, registers and shared memory of a multiprocessor. */
void ember_cupti_describe_device (EmberCupti *self, gint64 number, EmberCells row, guint32 name);

/* @role is EMBER_TRACK_THREAD or EMBER_TRACK_ASYNC. */
EmberTrack *ember_cupti_get_thread (EmberCupti *self, EmberTrackRole role, gint64 process, gint64 thread);
/* @stream may be EMBER_NONE. */
EmberTrack *ember_cupti_get_stream (EmberCupti *self, EmberTrackRole role, gint64 device, gint64 process,
                                    guint32 stream);
EmberSlice *ember_cupti_add (EmberCupti *self, EmberTrack *track, EmberKind kind, guint32 name, gint64 start,
                             gint64 end);

/* Gives the newest slice of @track the arguments that were written since the last. */
static inline void
ember_cupti_end_args (EmberCupti *self, EmberTrack *track)
{
  track->slices[track->n_slices - 1].args = ember_arg_writer_end (self->args);
}

/* Nsight Systems packs the process and the thread into one number. */
static inline gint64
ember_nsys_process (gint64 global_id)
{
  return (gint64) ((guint64) global_id >> 24 & 0xffffff);
}

static inline gint64
ember_nsys_thread (gint64 global_id)
{
  return global_id & 0xffffff;
}
