#include "import/database/ember-cupti.h"

#include "import/ember-paging.h"
#include "model/ember-names.h"

/* Every table of GPU work is read with these columns first. */
#define WORK_COLUMNS "start end correlationId deviceId contextId streamId globalPid graphNodeId "
#define COPY_COLUMNS WORK_COLUMNS "bytes copyKind srcKind dstKind"
enum
{
  START,
  END,
  CORRELATION,
  DEVICE,
  CONTEXT,
  STREAM,
  PROCESS,
  GRAPH_NODE,
  OWN
};

enum
{
  WARP_SIZE = 32,
  NSYS_FIRST_MIGRATION = 11,
  NSYS_LAST_MIGRATION = 13
};

static EmberTrack *
make_thread (EmberCupti *self, EmberTrackRole role, gint64 process, gint64 thread)
{
  EmberGroup *group = ember_builder_get_process (self->builder, process);
  EmberTrack *track = ember_builder_get_track (self->builder, group, role, thread);

  if (!group->name)
    group->name = ember_builder_intern_printf (self->builder, "Process %" G_GINT64_FORMAT, process);
  group->pid = process;
  track->thread = role == EMBER_TRACK_THREAD ? thread : EMBER_ABSENT;
  if (role == EMBER_TRACK_ASYNC)
    track->name = ember_builder_intern (self->builder, "NVTX ranges", -1);
  /* nvprof's GPU rows name no process, as its files hold only one. */
  track->process = self->is_nsys ? process : 0;
  return track;
}

/* A GPU has the rank of the processes that use it, if they have only one. */
static void
give_rank (EmberCupti *self, EmberGroup *device, gint64 rank)
{
  gboolean is_first_use = g_hash_table_add (self->used_devices, device);

  device->rank = is_first_use || device->rank == rank ? rank : EMBER_ABSENT;
}

/* Each process numbers its own streams. */
static EmberTrack *
make_stream (EmberCupti *self, EmberTrackRole role, gint64 ordinal, gint64 process, gint64 stream)
{
  gpointer number;
  gboolean is_mapped = g_hash_table_lookup_extended (
      self->devices, GSIZE_TO_POINTER ((guint64) process << 32 | (guint32) ordinal), NULL, &number);
  EmberGroup *group = ember_builder_get_device (self->builder, is_mapped ? GPOINTER_TO_UINT (number) : ordinal);
  EmberTrack *track = ember_builder_get_track (self->builder, group, role, stream);

  if (track->n_slices > 0 && track->process != process)
    {
      track = ember_builder_get_track (self->builder, group, role, (process + 1) << 32 | stream);
      if (role == EMBER_TRACK_STREAM)
        track->name =
            ember_builder_intern_printf (self->builder, "Stream %u (process %u)", (guint) stream, (guint) process);
    }
  if (self->is_nsys && role == EMBER_TRACK_STREAM)
    give_rank (self, group, ember_builder_get_process (self->builder, process)->rank);
  track->stream = ember_optional ((guint32) stream);
  track->process = process;
  return track;
}

static EmberTrack *
get_track (EmberCupti *self, EmberTrackRole role, gint64 owner, gint64 process, gint64 key)
{
  guint64 hash = ((guint64) key * 7 + (guint64) owner * 31 + (guint64) process * 13 + role) * 0x9e3779b1U >> 16;
  EmberCachedTrack *cached = &self->tracks[hash % G_N_ELEMENTS (self->tracks)];

  if (!cached->track || cached->role != role || cached->owner != owner || cached->process != process
      || cached->key != key)
    *cached = (EmberCachedTrack){ role, owner, process, key,
                                  role < EMBER_TRACK_STREAM ? make_thread (self, role, process, key)
                                                            : make_stream (self, role, owner, process, key) };
  return cached->track;
}

EmberTrack *
ember_cupti_get_thread (EmberCupti *self, EmberTrackRole role, gint64 process, gint64 thread)
{
  return get_track (self, role, 0, process, thread);
}

EmberTrack *
ember_cupti_get_stream (EmberCupti *self, EmberTrackRole role, gint64 device, gint64 process, guint32 stream)
{
  return get_track (self, role, ember_or_zero (device), process, stream);
}

EmberSlice *
ember_cupti_add (EmberCupti *self, EmberTrack *track, EmberKind kind, guint32 name, gint64 start, gint64 end)
{
  gint64 duration;

  /* CUPTI writes zeros when it could not collect a timestamp. */
  if (start == 0 && (end == 0 || !self->is_nsys))
    start = EMBER_ABSENT;
  if (start == EMBER_ABSENT || end == EMBER_ABSENT || __builtin_sub_overflow (end, start, &duration))
    duration = EMBER_ABSENT;
  else
    self->extent = (EmberRange){ MIN (self->extent.start, start), MAX (self->extent.end, end) };
  return ember_builder_add_slice (self->builder, track, kind,
                                  name ? name : ember_builder_intern (self->builder, "[unnamed]", -1), start, duration);
}

/* Takes the cells start, end and correlation. */
static EmberSlice *
add_row (EmberCupti *self, EmberTrack *track, EmberKind kind, guint32 name, EmberCells row)
{
  EmberSlice *slice = ember_cupti_add (self, track, kind, name, ember_cell (row[START]), ember_cell (row[END]));

  slice->correlation = ember_cell_u32 (row[CORRELATION]);
  return slice;
}

void
ember_cupti_add_call (EmberCupti *self, EmberTrack *thread, guint32 name, EmberCells row)
{
  EmberSlice *call = add_row (self, thread, EMBER_KIND_API, name, row);

  if (ember_or_zero (ember_cell (row[CORRELATION + 1])) != 0)
    call->flags |= EMBER_FLAG_FAILED;
}

void
ember_cupti_add_overhead (EmberCupti *self, EmberCells row, gint64 process, gint64 thread, guint32 name)
{
  gint64 start = MAX (ember_cell (row[START]), self->extent.start), end = MIN (ember_cell (row[END]), self->extent.end);

  if (start >= end)
    return;

  /* The keys of NVTX's track and of this one differ by their sign. */
  EmberTrack *track = ember_cupti_get_thread (self, EMBER_TRACK_ASYNC, process, -1 - thread);
  EmberSlice *slice = ember_cupti_add (self, track, EMBER_KIND_OVERVIEW, name, start, end);
  slice->purpose = EMBER_PURPOSE_OVERHEAD;
  slice->family = track->n_slices;
  track->thread = thread;
  track->name = ember_builder_intern (self->builder, "Overhead", -1);
}

static guint32
get_limit (EmberCell cell, guint32 factor)
{
  return ember_cell (cell) > 0 && ember_cell (cell) < G_MAXINT32 / factor ? ember_cell_u32 (cell) * factor : 0;
}

void
ember_cupti_describe_device (EmberCupti *self, gint64 number, EmberCells row, guint32 name)
{
  EmberGroup *device = ember_builder_get_device (self->builder, ember_or_zero (number));

  device->name = name;
  device->multiprocessors = ember_optional (ember_cell_u32 (row[2]));
  device->memory = ember_cell (row[3]);
  device->capacity = (EmberCapacity){ get_limit (row[4], 1),         get_limit (row[5], 1), WARP_SIZE,
                                      get_limit (row[6], WARP_SIZE), get_limit (row[7], 1), get_limit (row[8], 1),
                                      get_limit (row[9], 1) };
}

static EmberTrack *
add_work (EmberCupti *self, EmberCells row, EmberKind kind, guint32 name, EmberDetail *detail)
{
  EmberTrackRole role = kind == EMBER_KIND_WAIT     ? EMBER_TRACK_WAITS
                        : kind == EMBER_KIND_PAGING ? EMBER_TRACK_PAGING
                                                    : EMBER_TRACK_STREAM;
  gint64 device = ember_cell (row[DEVICE]), process = ember_nsys_process (ember_cell (row[PROCESS]));

  detail->context = ember_cell_u32 (row[CONTEXT]);
  /* A wait names no device, or in some exports always the first, so it goes where its context's work went. */
  gpointer context = GSIZE_TO_POINTER ((guint64) process << 32 | detail->context), known;
  if ((kind == EMBER_KIND_WAIT || device == EMBER_ABSENT) && detail->context != EMBER_NONE
      && g_hash_table_lookup_extended (self->context_devices, context, NULL, &known))
    device = GPOINTER_TO_UINT (known);

  EmberTrack *track = ember_cupti_get_stream (self, role, device, process,
                                              role == EMBER_TRACK_PAGING ? EMBER_NONE : ember_cell_u32 (row[STREAM]));
  add_row (self, track, kind, name, row)->detail = ember_builder_add_detail (self->builder, detail);
  if (ember_cell (row[GRAPH_NODE]) > 0)
    ember_arg_writer_add_integer (self->args, "graph node id", ember_cell (row[GRAPH_NODE]));
  ember_cupti_end_args (self, track);
  if (role == EMBER_TRACK_STREAM && track->n_slices == 1)
    g_hash_table_insert (self->context_devices, context, GUINT_TO_POINTER (ember_or_zero (device)));
  return track;
}

static void
read_kernel (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  EmberDetail detail = EMBER_DETAIL_INIT;

  detail.registers = ember_cell_u32 (row[OWN + 1]);
  detail.static_smem = ember_cell_u32 (row[OWN + 2]);
  detail.dynamic_smem = ember_cell_u32 (row[OWN + 3]);
  for (int axis = 0; axis < 3; axis++)
    {
      detail.grid[axis] = (guint32) ember_cell (row[OWN + 4 + axis]);
      detail.block[axis] = (guint32) ember_cell (row[OWN + 7 + axis]);
    }
  add_work (self, row, EMBER_KIND_KERNEL, ember_database_string (self->database, ember_cell (row[OWN])), &detail);
}

static gint64
get_bytes (EmberCell cell)
{
  gint64 bytes = ember_cell (cell);

  return bytes < 0 ? EMBER_ABSENT : bytes;
}

/* Nsight Systems counts from "pageable", CUPTI from "unknown". nvprof leaves the static kinds that follow blank. */
static guint8
get_memory (const EmberCupti *self, EmberCell cell)
{
  static const guint8 kinds[] = { EMBER_MEMORY_UNKNOWN, EMBER_MEMORY_PAGEABLE, EMBER_MEMORY_PINNED,
                                  EMBER_MEMORY_DEVICE,  EMBER_MEMORY_ARRAY,    EMBER_MEMORY_MANAGED,
                                  EMBER_MEMORY_DEVICE,  EMBER_MEMORY_MANAGED,  EMBER_MEMORY_UNKNOWN };
  guint64 kind = (guint64) ember_cell_u32 (cell) + (self->is_nsys ? 1 : 0);

  return kind < (self->is_nsys ? G_N_ELEMENTS (kinds) : EMBER_MEMORY_ABSENT) ? kinds[kind] : EMBER_MEMORY_ABSENT;
}

static void
add_copy (EmberCupti *self, EmberCells row)
{
  static const EmberPaging migrations[] = { EMBER_PAGING_TO_DEVICE, EMBER_PAGING_TO_HOST, EMBER_PAGING_TO_PEER };
  EmberDetail detail = EMBER_DETAIL_INIT;
  guint32 kind = ember_cell_u32 (row[OWN + 1]);
  gboolean is_migration = self->is_nsys && kind >= NSYS_FIRST_MIGRATION && kind <= NSYS_LAST_MIGRATION;
  guint32 *name = &self->copy_names[kind < G_N_ELEMENTS (self->copy_names) ? kind : 0];

  if (!*name)
    *name = ember_builder_intern (
        self->builder,
        is_migration ? ember_paging_name (migrations[kind - NSYS_FIRST_MIGRATION]) : ember_name_of_copy (kind), -1);
  detail.bytes = get_bytes (row[OWN]);
  detail.source = get_memory (self, row[OWN + 2]);
  detail.target = get_memory (self, row[OWN + 3]);
  add_work (self, row, is_migration ? EMBER_KIND_PAGING : EMBER_KIND_MEMCPY, *name, &detail);
}

static void
read_copy (EmberCells row, gpointer data)
{
  add_copy (data, row);
}

static void
read_peer_copy (EmberCells row, gpointer data)
{
  static const char *const keys[] = { "src device", "src context", "dst device", "dst context" };
  EmberCupti *self = data;

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    ember_arg_writer_add_integer (self->args, keys[i], ember_cell (row[OWN + 4 + i]));
  add_copy (self, row);
}

static void
read_memset (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  EmberDetail detail = EMBER_DETAIL_INIT;

  detail.bytes = get_bytes (row[OWN]);
  detail.target = get_memory (self, row[OWN + 1]);
  add_work (self, row, EMBER_KIND_MEMSET, self->memset_name, &detail);
}

static void
read_wait (EmberCells row, gpointer data)
{
  static const char *const names[] = { "Sync", "Event Sync", "Stream Wait Event", "Stream Sync", "Context Sync" };
  EmberCupti *self = data;
  guint32 type = ember_cell_u32 (row[OWN]);
  guint32 name = ember_builder_intern (self->builder, names[type < G_N_ELEMENTS (names) ? type : 0], -1);

  ember_cupti_describe_wait (self, add_work (self, row, EMBER_KIND_WAIT, name, &EMBER_DETAIL_INIT),
                             ember_cell_u32 (row[OWN + 1]));
}

/* A graph that was traced as a whole, in place of its kernels. */
static void
read_graph (EmberCells row, gpointer data)
{
  EmberCupti *self = data;

  add_work (self, row, EMBER_KIND_KERNEL,
            ember_builder_intern_printf (self->builder, "[CUDA graph %u]", ember_cell_u32 (row[OWN])),
            &EMBER_DETAIL_INIT);
}

void
ember_cupti_read_gpu (EmberCupti *self)
{
  static const char kernel[] = WORK_COLUMNS "demangledName|name|shortName registersPerThread staticSharedMemory "
                                            "dynamicSharedMemory gridX gridY gridZ blockX blockY blockZ";

  static const struct
  {
    const char *table, *columns;
    EmberRowFunc read;
  } tables[] = {
    { EMBER_ACTIVITY ("CONCURRENT_KERNEL"), kernel, read_kernel },
    { EMBER_ACTIVITY ("KERNEL"), kernel, read_kernel },
    { EMBER_ACTIVITY ("CDP_KERNEL"), kernel, read_kernel },
    { EMBER_ACTIVITY ("MEMCPY"), COPY_COLUMNS, read_copy },
    { EMBER_ACTIVITY ("MEMCPY2"), COPY_COLUMNS " srcDeviceId srcContextId dstDeviceId dstContextId", read_peer_copy },
    { EMBER_ACTIVITY ("MEMSET"), WORK_COLUMNS "bytes memoryKind|memKind", read_memset },
    { EMBER_ACTIVITY ("SYNCHRONIZATION"), WORK_COLUMNS "syncType|type eventId|cudaEventId", read_wait },
    { EMBER_ACTIVITY ("GRAPH_TRACE"), WORK_COLUMNS "graphId", read_graph },
  };

  self->memset_name = ember_builder_intern (self->builder, EMBER_MEMSET_NAME, -1);
  ember_cupti_read_event_records (self);
  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    ember_database_scan (self->database, tables[i].table, tables[i].columns, tables[i].read, self);
  g_clear_pointer (&self->event_records, g_array_unref);
}
