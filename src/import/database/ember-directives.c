/* OpenACC and OpenMP regions, named as nvprof names them. */
#include "import/database/ember-cupti.h"

#define REGION_COLUMNS "start end eventKind cuProcessId cuThreadId globalTid"
enum
{
  START,
  END,
  EVENT,
  PROCESS,
  THREAD,
  GLOBAL_THREAD,
  SOURCE,
  LINE,
  KERNEL,
  BYTES
};

static EmberSlice *
add_region (EmberCupti *self, EmberCells row, const char *name)
{
  gint64 global = ember_cell (row[GLOBAL_THREAD]);
  EmberTrack *track = self->is_nsys ? ember_cupti_get_thread (self, EMBER_TRACK_THREAD, ember_nsys_process (global),
                                                              ember_nsys_thread (global))
                                    : ember_cupti_get_thread (self, EMBER_TRACK_THREAD, ember_cell_u32 (row[PROCESS]),
                                                              ember_cell_u32 (row[THREAD]));
  EmberSlice *slice = ember_cupti_add (self, track, EMBER_KIND_OP, ember_builder_intern (self->builder, name, -1),
                                       ember_cell (row[START]), ember_cell (row[END]));

  slice->flags |= EMBER_FLAG_EXCLUSIVE;
  return slice;
}

static const char *
get_string (EmberCupti *self, EmberCell cell)
{
  return ember_builder_string (self->builder, ember_database_string (self->database, ember_cell (cell)));
}

static void
read_openacc (EmberCells row, gpointer data)
{
  static const char *const events[] = { "unknown",
                                        "device_init",
                                        "device_shutdown",
                                        "runtime_shutdown",
                                        "enqueue_launch",
                                        "enqueue_upload",
                                        "enqueue_download",
                                        "wait",
                                        "implicit_wait",
                                        "compute_construct",
                                        "update",
                                        "enter_data",
                                        "exit_data",
                                        "create",
                                        "delete",
                                        "alloc",
                                        "free" };
  EmberCupti *self = data;
  guint32 event = ember_cell_u32 (row[EVENT]);
  const char *source = get_string (self, row[SOURCE]), *kernel = get_string (self, row[KERNEL]),
             *slash = strrchr (source, '/');
  g_autoptr (GString) name = g_string_new ("acc_");
  EmberDetail detail = EMBER_DETAIL_INIT;

  g_string_append (name, events[event < G_N_ELEMENTS (events) ? event : 0]);
  if (*source)
    g_string_append_printf (name, "@%s:%u", slash ? slash + 1 : source, ember_cell_u32 (row[LINE]));
  if (*kernel)
    g_string_append_printf (name, " (%s)", kernel);

  EmberSlice *slice = add_region (self, row, name->str);
  detail.bytes = ember_cell (row[BYTES]);
  if (detail.bytes > 0)
    slice->detail = ember_builder_add_detail (self->builder, &detail);
}

static void
read_openmp (EmberCells row, gpointer data)
{
  static const char *const names[] = { "omp_unknown", "omp_parallel",     "omp_task",         "omp_thread",
                                       "omp_idle",    "omp_wait_barrier", "omp_wait_taskwait" };
  guint32 event = ember_cell_u32 (row[EVENT]);

  add_region (data, row, names[event < G_N_ELEMENTS (names) ? event : 0]);
}

void
ember_cupti_read_directives (EmberCupti *self)
{
  static const char *const tables[] = { EMBER_ACTIVITY ("OPENACC_DATA"), EMBER_ACTIVITY ("OPENACC_LAUNCH"),
                                        EMBER_ACTIVITY ("OPENACC_OTHER") };

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    ember_database_scan (self->database, tables[i], REGION_COLUMNS " srcFile lineNo kernelName bytes", read_openacc,
                         self);
  ember_database_scan (self->database, EMBER_ACTIVITY ("OPENMP"), REGION_COLUMNS, read_openmp, self);
}
