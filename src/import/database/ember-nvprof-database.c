/* What `nvprof -o` writes. */
#include "import/database/ember-cupti-ids.h"
#include "import/database/ember-cupti.h"
#include "import/ember-paging.h"

#include <glib/gi18n.h>

enum
{
  OBJECT_PROCESS = 1,
  OBJECT_THREAD = 2,
  OBJECT_STREAM = 5
};
enum
{
  OVERHEAD_COMPILER = 1,
  OVERHEAD_FLUSH = 1 << 16
};
enum
{
  MARKER_INSTANT = 1,
  MARKER_START = 2,
  MARKER_END = 4
};

typedef struct
{
  EmberCupti *cupti;
  gboolean is_driver;
  guint32 names[1024]; /* by call id, once seen */
} Calls;

typedef struct
{
  gint64 id, time;
  guint32 flags, process, thread, name, domain;
} Marker;

typedef struct
{
  EmberCupti *cupti;
  GArray *all;
} Markers;

static void
read_device (EmberCells row, gpointer data)
{
  EmberCupti *self = data;

  ember_cupti_describe_device (self, ember_cell (row[0]), row,
                               ember_database_string (self->database, ember_cell (row[1])));
}

static void
read_context (EmberCells row, gpointer data)
{
  EmberCupti *self = data;

  g_hash_table_insert (self->context_devices, GUINT_TO_POINTER (ember_cell_u32 (row[0])),
                       GUINT_TO_POINTER (ember_cell_u32 (row[1])));
}

static void
name_process (EmberCupti *self, guint32 process, const char *command)
{
  g_autofree char *path = g_strndup (command, strcspn (command, " "));
  g_autofree char *program = g_path_get_basename (path);

  ember_builder_add_fact (self->builder, N_ ("Command"), command);
  ember_builder_get_process (self->builder, process)->name =
      ember_builder_intern_printf (self->builder, "%s (%u)", program, process);
}

static void
read_name (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  gint64 kind = ember_cell (row[0]);
  guint32 name = ember_database_string (self->database, ember_cell (row[2])), ids[3];
  const char *text = ember_builder_string (self->builder, name);

  for (guint i = 0; i < 3; i++)
    ids[i] = (guint32) ember_cell_unpack (row[1], i * 4, 4);
  if (name && kind == OBJECT_PROCESS)
    name_process (self, ids[0], text);
  else if (name && kind == OBJECT_THREAD)
    ember_cupti_get_thread (self, EMBER_TRACK_THREAD, ids[0], ids[1])->name = name;
  else if (name && kind == OBJECT_STREAM)
    ember_cupti_get_stream (self, EMBER_TRACK_STREAM, ids[0], 0, ids[2])->name =
        ember_builder_intern_printf (self->builder, "Stream %u (%s)", ids[2], text);
}

static guint32
name_call (const Calls *calls, guint32 id)
{
  const EmberCuptiId *call = ember_cupti_find_call (calls->is_driver, id);

  if (call)
    return ember_builder_intern (calls->cupti->builder, call->name, -1);
  return ember_builder_intern_printf (calls->cupti->builder, "[%s call %u]", calls->is_driver ? "driver" : "runtime",
                                      id);
}

static void
read_call (EmberCells row, gpointer data)
{
  Calls *calls = data;
  guint32 id = ember_cell_u32 (row[4]), uncached = 0;
  guint32 *name = id < G_N_ELEMENTS (calls->names) ? &calls->names[id] : &uncached;
  EmberTrack *track =
      ember_cupti_get_thread (calls->cupti, EMBER_TRACK_THREAD, ember_cell_u32 (row[5]), ember_cell_u32 (row[6]));

  if (!*name)
    *name = name_call (calls, id);
  ember_cupti_add_call (calls->cupti, track, *name, row);
}

static void
read_marker (EmberCells row, gpointer data)
{
  Markers *markers = data;
  const Marker marker = { ember_cell (row[0]),
                          ember_cell (row[1]),
                          ember_cell_u32 (row[2]),
                          (guint32) ember_cell_unpack (row[3], 0, 4),
                          (guint32) ember_cell_unpack (row[3], 4, 4),
                          ember_database_string (markers->cupti->database, ember_cell (row[4])),
                          ember_database_string (markers->cupti->database, ember_cell (row[5])) };

  g_array_append_val (markers->all, marker);
}

static int
compare_markers (gconstpointer one, gconstpointer other)
{
  const Marker *a = one, *b = other;

  return a->id != b->id ? EMBER_COMPARE (a->id, b->id) : EMBER_COMPARE (a->flags & MARKER_END, b->flags & MARKER_END);
}

/* A range that another thread ends is no part of either's stack. A mark is its own end. */
static void
add_marker (EmberCupti *self, const Marker *start, const Marker *end)
{
  gboolean crosses = end && end->thread != start->thread;
  EmberTrack *track = ember_cupti_get_thread (self, crosses ? EMBER_TRACK_ASYNC : EMBER_TRACK_THREAD, start->process,
                                              crosses ? 0 : start->thread);
  EmberSlice *slice = ember_cupti_add (self, track, start == end ? EMBER_KIND_MARK : EMBER_KIND_RANGE, start->name,
                                       start->time, end ? end->time : EMBER_ABSENT);

  if (crosses)
    slice->family = track->n_slices;
  if (!start->domain)
    return;
  ember_arg_writer_add_text (self->args, "domain", ember_builder_string (self->builder, start->domain));
  ember_cupti_end_args (self, track);
}

static void
read_nvtx (EmberCupti *self)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (Marker));

  ember_database_scan (self->database, EMBER_ACTIVITY ("MARKER"), "id timestamp flags objectId name domain",
                       read_marker, &(Markers){ self, all });
  g_array_sort (all, compare_markers);
  for (guint i = 0; i < all->len; i++)
    {
      const Marker *marker = &g_array_index (all, Marker, i);

      if (marker->flags & MARKER_INSTANT)
        add_marker (self, marker, marker);
      else if (marker->flags & MARKER_START)
        {
          gboolean ends = i + 1 < all->len && marker[1].id == marker->id && (marker[1].flags & MARKER_END);

          add_marker (self, marker, ends ? marker + 1 : NULL);
          i += ends ? 1 : 0;
        }
      else if (marker->flags & MARKER_END)
        ember_builder_note (self->builder, EMBER_NOTE_STRAY_END, EMBER_NO_POSITION);
    }
}

static void
read_paging (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  guint32 paging = ember_cell_u32 (row[2]);
  gint64 start = ember_cell (row[0]), end = ember_cell (row[1]), value = ember_cell (row[3]);
  gint64 device = ember_cell (row[paging == EMBER_PAGING_TO_DEVICE || paging == EMBER_PAGING_TO_PEER ? 5 : 4]);
  EmberDetail detail = EMBER_DETAIL_INIT;

  if (paging == EMBER_PAGING_CPU_FAULT)
    detail.count = 1;
  else if (paging == EMBER_PAGING_GPU_FAULT)
    detail.count = (guint32) value;
  else if (value >= 0)
    detail.bytes = value;
  /* For thrashing the source is a mask of processors, and a CPU fault has none. */
  if (paging == EMBER_PAGING_CPU_FAULT || paging == EMBER_PAGING_THRASHING || device < 0 || device >= G_MAXINT32)
    device = 0;

  EmberTrack *track = ember_cupti_get_stream (self, EMBER_TRACK_PAGING, device, 0, EMBER_NONE);
  guint32 name = ember_builder_intern (self->builder, ember_paging_name (paging), -1);
  ember_cupti_add (self, track, EMBER_KIND_PAGING, name, start, MAX (start, end))->detail =
      ember_builder_add_detail (self->builder, &detail);

  unsigned long long address = (guint64) ember_cell (row[6]);
  if (ember_cell (row[6]) == EMBER_ABSENT)
    return;
  g_string_append_printf (ember_arg_writer_add (self->args, "address"), "\"0x%llx\"", address);
  if (paging == EMBER_PAGING_CPU_FAULT)
    g_string_append_printf (ember_arg_writer_add (self->args, "pc"), "\"0x%x\"", (guint32) value);
  ember_cupti_end_args (self, track);
}

static void
read_overhead (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  guint32 kind = ember_cell_u32 (row[2]);
  const char *name = kind == OVERHEAD_COMPILER ? "Driver Compiler"
                     : kind == OVERHEAD_FLUSH  ? "Buffer Flush"
                                               : "Instrumentation";

  if (ember_cell (row[3]) == OBJECT_THREAD)
    ember_cupti_add_overhead (self, row, (gint64) ember_cell_unpack (row[4], 0, 4),
                              (gint64) ember_cell_unpack (row[4], 4, 4),
                              ember_builder_intern (self->builder, name, -1));
}

void
ember_read_nvprof_database (EmberCupti *self)
{
  static const char call[] = "start end correlationId returnValue cbid processId threadId";
  static const char *const descriptive[] = { "StringTable",
                                             "Version",
                                             "sqlite_*",
                                             "*_DEVICE_ATTRIBUTE",
                                             "*_PCIE",
                                             "*_NVLINK",
                                             "*_STREAM",
                                             "*_MODULE",
                                             "*_FUNCTION",
                                             "*_SOURCE_LOCATOR",
                                             "*_RECORD_INFO",
                                             "*_MARKER_DATA",
                                             "*_EXTERNAL_CORRELATION",
                                             NULL };
  EmberDatabase *database = self->database;

  ember_database_use_strings (database, "StringTable", "_id_", "value");
  ember_database_scan (database, EMBER_ACTIVITY ("DEVICE"),
                       "id name numMultiprocessors globalMemorySize computeCapabilityMajor computeCapabilityMinor "
                       "maxWarpsPerMultiprocessor maxBlocksPerMultiprocessor maxRegistersPerMultiprocessor "
                       "maxSharedMemoryPerMultiprocessor",
                       read_device, self);
  ember_database_scan (database, EMBER_ACTIVITY ("CONTEXT"), "contextId deviceId", read_context, self);
  ember_database_scan (database, EMBER_ACTIVITY ("NAME"), "objectKind objectId name", read_name, self);
  read_nvtx (self);
  ember_cupti_read_directives (self);
  ember_database_scan (database, EMBER_ACTIVITY ("RUNTIME"), call, read_call, &(Calls){ self, FALSE });
  ember_database_scan (database, EMBER_ACTIVITY ("DRIVER"), call, read_call, &(Calls){ self, TRUE });
  ember_cupti_read_gpu (self);
  ember_database_scan (database, EMBER_ACTIVITY ("UNIFIED_MEMORY_COUNTER"),
                       "start end counterKind value srcId dstId address", read_paging, self);
  ember_database_scan (database, EMBER_ACTIVITY ("OVERHEAD"), "start end overheadKind objectKind objectId",
                       read_overhead, self);
  ember_read_nvprof_metrics (self);
  ember_database_note_unread (database, descriptive);
}
