/* What `nsys export --type sqlite` writes. It also holds the run's environment variables, in tables and strings
 * that are never read here. */
#include "base/ember-tokens.h"
#include "import/database/ember-cupti.h"
#include "import/ember-paging.h"
#include "import/ember-producers.h"
#include "model/ember-names.h"

#include <glib/gi18n.h>

enum
{
  CLASS_BACKTRACE = 67,
  SEVERITY_WARNING = 2,
  SEVERITY_ERROR = 3,
  NVTX_MARK = 34,
  NVTX_THREAD_NAME = 39,
  NVTX_PUSH_POP = 59,
  NVTX_START_END = 60,
  NVTXT_MARK = 65,
  NVTXT_PUSH_POP = 70,
  NVTXT_START_END = 71,
  NVTX_DOMAIN = 75
};

typedef struct
{
  EmberCupti *cupti;
  GHashTable *domains; /* by process << 32 | id: its name */
} Nvtx;

static EmberTrack *
get_thread (EmberCupti *self, EmberCell global_id)
{
  gint64 id = ember_cell (global_id);

  return ember_cupti_get_thread (self, EMBER_TRACK_THREAD, ember_nsys_process (id), ember_nsys_thread (id));
}

static guint32
intern_cell (EmberCupti *self, EmberCell cell)
{
  const char *text = ember_cell_text (cell);

  return text ? ember_builder_intern (self->builder, text, -1) : 0;
}

static void
read_epoch (EmberCells row, gpointer data)
{
  ember_builder_get_run (((EmberCupti *) data)->builder)->epoch = ember_cell (row[0]);
}

static void
read_version (EmberCells row, gpointer data)
{
  if (g_strcmp0 (ember_cell_text (row[0]), "EXPORT_PRODUCT_VERSION") == 0)
    ember_builder_add_fact (((EmberCupti *) data)->builder, "Nsight Systems", ember_cell_text (row[1]));
}

static void
read_process (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  gint64 process = ember_nsys_process (ember_cell (row[0]));
  const char *name = ember_cell_text (row[1]);

  if (name && *name)
    ember_builder_get_process (self->builder, process)->name =
        ember_builder_intern_printf (self->builder, "%s (%u)", name, (guint) process);
}

static void
read_thread_name (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  EmberTrack *track = get_thread (self, row[0]);
  guint32 name = track->n_slices > 0 && !track->name ? ember_database_string (self->database, ember_cell (row[1])) : 0;

  if (name)
    track->name = ember_builder_intern_printf (self->builder, "%s (%u)", ember_builder_string (self->builder, name),
                                               (guint) track->order);
}

static void
read_call (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  const char *name = ember_builder_string (self->builder, ember_database_string (self->database, ember_cell (row[5])));

  if (ember_cell (row[6]) != CLASS_BACKTRACE)
    ember_cupti_add_call (self, get_thread (self, row[4]),
                          ember_builder_intern (self->builder, name, (gssize) ember_name_api_length (name)), row);
}

static void
read_rank (EmberCells row, gpointer data)
{
  if (ember_cell (row[1]) >= 0)
    get_thread (data, row[0])->group->rank = ember_cell (row[1]);
}

static void
read_overhead (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  gint64 id = ember_cell (row[2]);

  ember_cupti_add_overhead (self, row, ember_nsys_process (id), ember_nsys_thread (id),
                            ember_database_string (self->database, ember_cell (row[3])));
}

static void
read_diagnostic (EmberCells row, gpointer data)
{
  gint64 severity = ember_cell (row[0]);
  const char *text = ember_cell_text (row[1]);

  if ((severity != SEVERITY_WARNING && severity != SEVERITY_ERROR) || !text
      || ember_producers_find (EMBER_IN_DIAGNOSTIC, text))
    return;

  g_autofree char *line = g_strstrip (g_strndup (text, strcspn (text, "\n")));
  ember_builder_note_full (((EmberCupti *) data)->builder, EMBER_NOTE_PROFILER_MESSAGE, EMBER_NO_POSITION, 1, line);
}

/* A domain is created before its first use, and the table is in the order of time. */
/* The texts and whole numbers of a payload, such as the size of an NCCL call. */
static void
add_payload (EmberCupti *self, const char *json)
{
  if (!json || *json != '{')
    return;

  g_autofree char *padded = g_malloc0 (strlen (json) + EMBER_JSON_PADDING + 1);
  const char *cursor = memcpy (padded, json, strlen (json) + 1), *stop = NULL;
  EmberToken key, value;
  if (!ember_json_scan_value (padded, &value, &stop))
    return;

  while (ember_json_next (&cursor, &key, &value))
    {
      g_autoptr (GString) name = g_string_new (NULL), text = g_string_new (NULL);
      gint64 number = 0;

      ember_token_append (&key, name);
      ember_token_append (&value, text);
      if (value.type == EMBER_TOKEN_NUMBER
          && g_ascii_string_to_signed (text->str, 10, 0, EMBER_TIME_LIMIT, &number, NULL))
        ember_arg_writer_add_integer (self->args, name->str, number);
      else
        ember_arg_writer_add_text (self->args, name->str, text->str);
    }
}

static void
read_nvtx (EmberCells row, gpointer data)
{
  Nvtx *nvtx = data;
  EmberCupti *self = nvtx->cupti;
  gint64 start = ember_cell (row[0]), end = ember_cell (row[1]), type = ember_cell (row[2]);
  EmberTrack *track = get_thread (self, row[3]);
  gpointer domain = GSIZE_TO_POINTER ((guint64) track->process << 32 | ember_cell_u32 (row[6]));
  guint32 name = intern_cell (self, row[4]);
  EmberSlice *slice = NULL;

  if (!name)
    name = ember_database_string (self->database, ember_cell (row[5]));
  if (type == NVTX_THREAD_NAME)
    track->name = name;
  else if (type == NVTX_DOMAIN)
    g_hash_table_insert (nvtx->domains, domain, (gpointer) ember_builder_string (self->builder, name));
  else if (type == NVTX_MARK || type == NVTXT_MARK)
    slice = ember_cupti_add (self, track, EMBER_KIND_MARK, name, start, start);
  else if (type == NVTX_PUSH_POP || type == NVTXT_PUSH_POP)
    slice = ember_cupti_add (self, track, EMBER_KIND_RANGE, name, start, end);
  else if (type == NVTX_START_END || type == NVTXT_START_END)
    {
      track = ember_cupti_get_thread (self, EMBER_TRACK_ASYNC, track->process, 0);
      slice = ember_cupti_add (self, track, EMBER_KIND_RANGE, name, start, end);
      slice->family = track->n_slices;
    }

  if (!slice)
    return;
  ember_arg_writer_add_text (self->args, "domain", g_hash_table_lookup (nvtx->domains, domain));
  add_payload (self, ember_cell_text (row[7]));
  ember_cupti_end_args (self, track);
}

/* Faults on the CPU are single instants; those on a GPU come in groups that take time. */
static void
read_faults (EmberCells row, gpointer data)
{
  EmberCupti *self = data;
  gint64 start = ember_cell (row[0]), end = ember_cell (row[1]);
  gboolean on_cpu = end == EMBER_ABSENT;
  EmberTrack *track = ember_cupti_get_stream (self, EMBER_TRACK_PAGING, ember_cell (row[2]),
                                              ember_nsys_process (ember_cell (row[3])), EMBER_NONE);
  guint32 name = ember_builder_intern (
      self->builder, ember_paging_name (on_cpu ? EMBER_PAGING_CPU_FAULT : EMBER_PAGING_GPU_FAULT), -1);
  EmberDetail detail = EMBER_DETAIL_INIT;

  detail.count = on_cpu ? 1 : ember_cell_u32 (row[4]);
  ember_cupti_add (self, track, EMBER_KIND_PAGING, name, start, MAX (start, end))->detail =
      ember_builder_add_detail (self->builder, &detail);
}

/* A call that starts or completes several requests has a row for each. */
static void
read_mpi_call (EmberCells row, gpointer data)
{
  static const char *const keys[] = { "remote rank", "root rank", "tag", "bytes received" };
  EmberCupti *self = data;
  EmberTrack *track = get_thread (self, row[2]);
  guint32 name = ember_database_string (self->database, ember_cell (row[3]));
  const EmberSlice *last = track->n_slices > 0 ? &track->slices[track->n_slices - 1] : NULL;
  EmberDetail detail = EMBER_DETAIL_INIT;

  if (last && last->name == name && last->start == ember_cell (row[0]))
    return;
  detail.bytes = ember_cell (row[4]) >= 0 ? ember_cell (row[4]) : EMBER_ABSENT;
  ember_cupti_add (self, track, EMBER_KIND_RANGE, name, ember_cell (row[0]), ember_cell (row[1]))->detail =
      ember_builder_add_detail (self->builder, &detail);
  ember_arg_writer_add_text (self->args, "domain", "MPI");
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    ember_arg_writer_add_integer (self->args, keys[i], ember_cell (row[5 + i]));
  ember_cupti_end_args (self, track);
}

/* A graph may have been made long before the capture, and that would move the clock's zero. */
static void
read_graph_event (EmberCells row, gpointer data)
{
  static const char *const keys[] = { "graph id", "graph node id", "original graph node id" };
  EmberCupti *self = data;
  gint64 time = ember_cell (row[0]);
  EmberTrack *track = get_thread (self, row[1]);

  if (time < self->extent.start || time > self->extent.end)
    return;
  ember_cupti_add (self, track, EMBER_KIND_MARK, ember_database_string (self->database, ember_cell (row[2])), time,
                   time);
  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    ember_arg_writer_add_integer (self->args, keys[i], ember_cell (row[3 + i]));
  ember_cupti_end_args (self, track);
}

void
ember_read_nsys_database (EmberCupti *self)
{
  static const char faults[] = "start end deviceId globalPid numberOfPageFaults";
  static const char mpi[] = "start end globalTid textId size remoteRank rootRank tag recvSize";
  static const char graphs[] = "start globalTid nameId graphId graphNodeId originalGraphNodeId";
  static const char overhead[] = "start end globalTid nameId";
  static const struct
  {
    const char *table, *columns;
    EmberRowFunc read;
  } tables[] = {
    { "META_DATA_EXPORT", "name value", read_version },
    { "EXPORT_META_DATA", "name value", read_version },
    { "TARGET_INFO_SESSION_START_TIME", "utcEpochNs", read_epoch },
    { "PROCESSES", "globalPid name", read_process },
    { EMBER_ACTIVITY ("RUNTIME"), "start end correlationId returnValue globalTid nameId eventClass", read_call },
    { "CUDA_UM_CPU_PAGE_FAULT_EVENTS", faults, read_faults },
    { "CUDA_UM_GPU_PAGE_FAULT_EVENTS", faults, read_faults },
    { "MPI_P2P_EVENTS", mpi, read_mpi_call },
    { "MPI_COLLECTIVES_EVENTS", mpi, read_mpi_call },
    { "MPI_START_WAIT_EVENTS", mpi, read_mpi_call },
    { "MPI_OTHER_EVENTS", mpi, read_mpi_call },
    { "CUDA_GRAPH_EVENTS", graphs, read_graph_event },
    { "CUDA_GRAPH_NODE_EVENTS", graphs, read_graph_event },
    { "ThreadNames", "globalTid nameId", read_thread_name },
    { "MPI_RANKS", "globalTid rank", read_rank },
    { "DIAGNOSTIC_EVENT", "severity text", read_diagnostic },
  };
  static const char *const descriptive[] = { "StringIds",
                                             "sqlite_*",
                                             "ENUM_*",
                                             "TARGET_INFO_*",
                                             "META_DATA_*",
                                             "ANALYSIS_*",
                                             "ProcessStreams",
                                             "UnwindMethodType",
                                             "NVTX_PAYLOAD_*",
                                             "GENERIC_EVENT_TYPE*",
                                             "GENERIC_EVENT_SOURCES",
                                             "MPI_COMMUNICATORS",
                                             "*_DESCRIPTORS",
                                             NULL };
  g_autoptr (GHashTable) domains = g_hash_table_new (NULL, NULL);

  ember_database_use_strings (self->database, "StringIds", "id", "value");
  ember_read_nsys_devices (self);
  ember_cupti_read_directives (self);
  ember_database_scan (self->database, "NVTX_EVENTS", "start end eventType globalTid text textId domainId jsonText",
                       read_nvtx, &(Nvtx){ self, domains });
  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    ember_database_scan (self->database, tables[i].table, tables[i].columns, tables[i].read, self);
  ember_cupti_read_gpu (self);
  ember_read_nsys_memory (self);
  ember_database_scan (self->database, EMBER_ACTIVITY ("OVERHEAD"), overhead, read_overhead, self);
  ember_database_scan (self->database, "PROFILER_OVERHEAD", overhead, read_overhead, self);
  ember_read_nsys_system (self);
  ember_database_note_unread (self->database, descriptive);
}
