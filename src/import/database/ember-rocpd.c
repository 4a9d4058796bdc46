/* The familiar names are views. The tables behind them end in a recording's UUID, and a merged file has several. */
#include "import/database/ember-rocpd.h"

#include "base/ember-bisect.h"
#include "base/ember-error.h"
#include "base/ember-sort.h"
#include "import/ember-arg-writer.h"
#include "import/ember-producers.h"
#include "import/ember-rocm.h"

#include <glib/gi18n.h>

#define METADATA "rocpd_metadata"
#define SCHEMA "3"

/* The cells with which each table of activity is read first. */
#define SPAN_COLUMNS "start end event_id "
enum
{
  START,
  END,
  EVENT,
  OWN
};

/* What a row of activity keeps in rocpd_event and rocpd_arg. */
typedef struct
{
  gint64 id;
  guint32 correlation, message, args;
  EmberKind kind;
} Event;

/* A row of a table that describes something, by its id. */
typedef struct
{
  gint64 id; /* first, for g_int64_hash() */
  gint64 number;
  guint32 name;
  gpointer object;
} Entry;

typedef enum
{
  PROCESSES,
  THREADS,
  AGENTS,
  KERNELS,
  TRACKS,
  CATEGORIES,
  N_LISTS
} List;

typedef struct
{
  EmberDatabase *database;
  EmberBuilder *builder;
  EmberArgWriter *args;
  const char *suffix;
  gint64 process; /* the recording's place in the file */
  char *schema;
  GHashTable *lists[N_LISTS];
  GArray *events;
  Event *argued; /* whose arguments are being written */
  gboolean has_markers;
} Rocpd;

static void
scan (Rocpd *self, const char *table, const char *columns, EmberRowFunc func)
{
  g_autofree char *name = g_strconcat (table, self->suffix, NULL);

  ember_database_scan (self->database, name, columns, func, self);
}

static const Entry *
add_entry (Rocpd *self, List list, EmberCell id, Entry entry)
{
  entry.id = ember_cell (id);

  Entry *copy = g_memdup2 (&entry, sizeof entry);
  g_hash_table_add (self->lists[list], copy);
  return copy;
}

/* Returns: (nullable) */
static const Entry *
look_up (const Rocpd *self, List list, EmberCell id)
{
  return g_hash_table_lookup (self->lists[list], &(gint64){ ember_cell (id) });
}

/* Returns: the entry, or one that has the id as its number */
static Entry
find_entry (const Rocpd *self, List list, EmberCell id)
{
  const Entry *entry = look_up (self, list, id);

  return entry ? *entry : (Entry){ .number = ember_cell (id) };
}

static guint32
intern (Rocpd *self, EmberCell cell)
{
  return cell.bytes ? ember_builder_intern (self->builder, ember_cell_text (cell), -1) : 0;
}

static void
read_metadata (EmberCells row, gpointer data)
{
  Rocpd *self = data;

  if (g_strcmp0 (ember_cell_text (row[0]), "schema_version") != 0 || self->schema)
    return;
  self->schema = row[1].bytes
                     ? g_utf8_make_valid (ember_cell_text (row[1]), (gssize) MIN (ember_cell_length (row[1]), 16))
                     : g_strdup_printf ("%u", ember_cell_u32 (row[1]));
}

static void
read_process (EmberCells row, gpointer data)
{
  Rocpd *self = data;
  const char *command = ember_cell_text (row[2]);
  gint64 pid = ember_or_zero (ember_cell (row[1]));

  add_entry (self, PROCESSES, row[0], (Entry){ .number = pid });
  if (!command || !*command)
    return;

  g_autofree char *program = g_strndup (command, strcspn (command, " ")), *base = g_path_get_basename (program);
  ember_builder_add_fact (self->builder, N_ ("Command"), command);
  ember_builder_get_process (self->builder, pid)->name =
      ember_builder_intern_printf (self->builder, "%s (%" G_GINT64_FORMAT ")", base, pid);
}

static void
read_thread (EmberCells row, gpointer data)
{
  add_entry (data, THREADS, row[0], (Entry){ .number = ember_cell (row[1]), intern (data, row[2]) });
}

/* Returns: (transfer full) (nullable): a member of the JSON object in @cell, as text */
static char *
find_member (EmberCell cell, const char *key)
{
  if (!cell.bytes || *cell.bytes != '{')
    return NULL;

  g_autofree char *padded =
      memcpy (g_malloc0 (ember_cell_length (cell) + EMBER_JSON_PADDING), cell.bytes, ember_cell_length (cell));
  EmberToken object, value;
  const char *stop;
  if (!ember_json_scan_value (padded, &object, &stop) || !ember_json_find_member (&object, key, &value))
    return NULL;

  GString *text = g_string_new (NULL);
  ember_token_append (&value, text);
  return g_string_free (text, FALSE);
}

/* Agents include the CPUs, so users know a GPU by its place among those of its type. */
static void
read_agent (EmberCells row, gpointer data)
{
  Rocpd *self = data;

  if (g_strcmp0 (ember_cell_text (row[1]), "GPU") != 0)
    return;

  EmberGroup *device = ember_builder_get_device (self->builder, MAX (ember_cell (row[2]), 0));
  g_autofree char *units = find_member (row[4], "cu_count");
  device->name = intern (self, row[3]);
  device->multiprocessors = units ? g_ascii_strtoll (units, NULL, 10) : EMBER_ABSENT;
  add_entry (self, AGENTS, row[0], (Entry){ .object = device });
}

static void
read_symbol (EmberCells row, gpointer data)
{
  guint32 name = intern (data, row[1]);

  add_entry (data, KERNELS, row[0], (Entry){ .number = ember_cell (row[3]), name ? name : intern (data, row[2]) });
}

static EmberKind
find_kind (Rocpd *self, EmberCell category)
{
  const Entry *entry = look_up (self, CATEGORIES, category);

  if (!entry)
    {
      guint32 name = ember_database_string (self->database, ember_cell (category));
      const EmberTerm *term = ember_producers_find (EMBER_IN_DOMAIN, ember_builder_string (self->builder, name));

      entry =
          add_entry (self, CATEGORIES, category,
                     (Entry){ .number = term && !ember_kind_is_gpu_work (term->kind) ? term->kind : EMBER_KIND_OP });
      self->has_markers |= entry->number == EMBER_KIND_RANGE;
    }
  return (EmberKind) entry->number;
}

/* A launch and its work share their stack id. The column correlation_id is the program's own. */
static void
read_event (EmberCells row, gpointer data)
{
  Rocpd *self = data;
  gint64 stack = ember_cell (row[2]);
  const Event event = { ember_cell (row[0]),
                        ember_builder_add_correlation (self->builder, stack ? stack : EMBER_ABSENT),
                        .kind = find_kind (self, row[1]) };

  g_array_append_val (self->events, event);
}

static inline gboolean
has_lower_id (const void *a, const void *b)
{
  return ((const Event *) a)->id < ((const Event *) b)->id;
}

static inline gboolean
is_before_id (const void *events, guint index, gint64 id)
{
  return ((const Event *) events)[index].id < id;
}

/* Returns: (nullable) */
static Event *
find_event (const Rocpd *self, EmberCell cell)
{
  Event *events = (Event *) self->events->data;
  gint64 id = ember_cell (cell);
  guint count = self->events->len;
  guint at = id > 0 && id <= count && events[id - 1].id == id ? (guint) id - 1
                                                              : ember_bisect (events, 0, count, is_before_id, id);

  return at < count && events[at].id == id ? &events[at] : NULL;
}

static void
read_message (EmberCells row, gpointer data)
{
  Rocpd *self = data;
  Event *event = find_event (self, row[0]);
  g_autofree char *message = event && event->kind == EMBER_KIND_RANGE ? find_member (row[1], "message") : NULL;

  if (message)
    event->message = ember_builder_intern (self->builder, message, -1);
}

static void
end_arguments (Rocpd *self)
{
  if (self->argued)
    self->argued->args = ember_arg_writer_end (self->args);
}

/* Those of one event follow each other. */
static void
read_argument (EmberCells row, gpointer data)
{
  Rocpd *self = data;
  Event *event = find_event (self, row[0]);
  const char *key = ember_cell_text (row[1]), *text = ember_cell_text (row[2]);

  if (event != self->argued)
    end_arguments (self);
  self->argued = event;
  if (event && key && text)
    ember_arg_writer_add_text (self->args, key, text);
  else if (event && key)
    ember_arg_writer_add_integer (self->args, key, ember_cell (row[2]));
}

static EmberSlice *
add (Rocpd *self, EmberTrack *track, EmberKind kind, guint32 name, EmberCells row)
{
  const Event *event = find_event (self, row[EVENT]);
  EmberSlice *slice = ember_rocm_add (self->builder, track, kind, event && event->message ? event->message : name,
                                      ember_cell (row[START]), ember_cell (row[END]));

  slice->correlation =
      event && (kind == EMBER_KIND_API || ember_kind_is_gpu_work (kind)) ? event->correlation : EMBER_NONE;
  slice->args = event ? event->args : 0;
  return slice;
}

static EmberTrack *
get_thread (Rocpd *self, EmberCell process_id, EmberCell thread_id)
{
  const Entry thread = find_entry (self, THREADS, thread_id);
  EmberTrack *track = ember_rocm_get_thread (self->builder, self->process,
                                             find_entry (self, PROCESSES, process_id).number, thread.number);

  if (!track->name)
    track->name = thread.name;
  return track;
}

static void
read_region (EmberCells row, gpointer data)
{
  Rocpd *self = data;
  const Event *event = find_event (self, row[EVENT]);

  add (self, get_thread (self, row[OWN], row[OWN + 1]), event ? event->kind : EMBER_KIND_OP,
       ember_database_string (self->database, ember_cell (row[OWN + 2])), row);
}

static void
read_track (EmberCells row, gpointer data)
{
  Rocpd *self = data;

  add_entry (self, TRACKS, row[0],
             (Entry){ .name = ember_database_string (self->database, ember_cell (row[3])),
                      get_thread (self, row[1], row[2]) });
}

/* Marks, and calls that took no time. rocprof-sys also keeps the values of its counters as samples. */
static void
read_sample (EmberCells row, gpointer data)
{
  Rocpd *self = data;
  const Entry track = find_entry (self, TRACKS, row[OWN]);
  const Event *event = find_event (self, row[EVENT]);

  if (!track.object)
    ember_builder_note_full (self->builder, EMBER_NOTE_BAD_ROW, EMBER_NO_POSITION, 1, "rocpd_sample");
  else if (event && event->kind != EMBER_KIND_OP)
    add (self, track.object, EMBER_KIND_MARK, track.name, row);
  else
    ember_builder_note_full (self->builder, EMBER_NOTE_SKIPPED, EMBER_NO_POSITION, 1, "rocpd_sample");
}

static EmberTrack *
get_stream (Rocpd *self, EmberGroup *device, EmberCell stream, gint64 queue)
{
  return ember_rocm_get_stream (self->builder,
                                &(EmberRocmPlace){ device ? device : ember_builder_get_device (self->builder, 0),
                                                   self->process, ember_cell (stream), queue });
}

static void
read_dispatch (EmberCells row, gpointer data)
{
  Rocpd *self = data;
  const Entry kernel = find_entry (self, KERNELS, row[OWN]);
  EmberTrack *track =
      get_stream (self, find_entry (self, AGENTS, row[OWN + 1]).object, row[OWN + 2], ember_cell (row[OWN + 3]));
  EmberDetail detail = EMBER_DETAIL_INIT;

  detail.registers = kernel.name ? ember_rocm_count (kernel.number) : EMBER_NONE;
  detail.static_smem = ember_rocm_count (ember_cell (row[OWN + 4]));
  for (guint axis = 0; axis < 3; axis++)
    ember_rocm_set_axis (&detail, axis, ember_cell (row[OWN + 5 + axis]), ember_cell (row[OWN + 8 + axis]));
  add (self, track, EMBER_KIND_KERNEL, kernel.name, row)->detail = ember_builder_add_detail (self->builder, &detail);
}

static void
read_copy (EmberCells row, gpointer data)
{
  Rocpd *self = data;
  EmberGroup *source = find_entry (self, AGENTS, row[OWN + 1]).object;
  EmberTrack *track =
      get_stream (self, source ? source : find_entry (self, AGENTS, row[OWN + 2]).object, row[OWN + 3], EMBER_ABSENT);
  EmberDetail detail = EMBER_DETAIL_INIT;

  detail.bytes = ember_cell (row[OWN + 4]) >= 0 ? ember_cell (row[OWN + 4]) : EMBER_ABSENT;
  add (self, track, EMBER_KIND_MEMCPY, ember_database_string (self->database, ember_cell (row[OWN])), row)->detail =
      ember_builder_add_detail (self->builder, &detail);
}

static void
read_recording (Rocpd *self)
{
  g_autofree char *strings = g_strconcat ("rocpd_string", self->suffix, NULL);

  for (List list = 0; list < N_LISTS; list++)
    self->lists[list] = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->events = g_array_new (FALSE, FALSE, sizeof (Event));
  ember_database_use_strings (self->database, strings, "id", "string");
  scan (self, "rocpd_info_process", "id pid command", read_process);
  scan (self, "rocpd_info_thread", "id tid name", read_thread);
  scan (self, "rocpd_info_agent", "id type type_index product_name extdata", read_agent);
  scan (self, "rocpd_info_kernel_symbol", "id display_name kernel_name arch_vgpr_count", read_symbol);
  scan (self, "rocpd_track", "id pid tid name_id", read_track);
  scan (self, "rocpd_event", "id category_id stack_id", read_event);
  ember_sort (self->events->data, self->events->len, sizeof (Event), has_lower_id);
  if (self->has_markers)
    scan (self, "rocpd_event", "id extdata", read_message);
  scan (self, "rocpd_arg", "event_id name value", read_argument);
  end_arguments (self);
  scan (self, "rocpd_region", SPAN_COLUMNS "pid tid name_id", read_region);
  scan (self, "rocpd_sample", "timestamp timestamp event_id track_id", read_sample);
  scan (self, "rocpd_kernel_dispatch",
        SPAN_COLUMNS "kernel_id agent_id stream_id queue_id group_segment_size grid_size_x grid_size_y grid_size_z "
                     "workgroup_size_x workgroup_size_y workgroup_size_z",
        read_dispatch);
  scan (self, "rocpd_memory_copy", SPAN_COLUMNS "name_id src_agent_id dst_agent_id stream_id size", read_copy);
  g_array_unref (self->events);
  for (List list = 0; list < N_LISTS; list++)
    g_hash_table_unref (self->lists[list]);
}

gboolean
ember_database_is_rocpd (EmberDatabase *database)
{
  g_autoptr (GPtrArray) metadata = ember_database_list_tables (database, METADATA);
  g_autoptr (GPtrArray) dispatches = ember_database_list_tables (database, "rocpd_kernel_dispatch");

  return metadata->len > 0 && dispatches->len > 0;
}

gboolean
ember_read_rocpd (EmberDatabase *database, EmberBuilder *builder, GError **error)
{
  static const char *const descriptive[] = { "sqlite_*", "rocpd_string*", "rocpd_info_*", NULL };
  g_autoptr (GPtrArray) tables = ember_database_list_tables (database, METADATA);
  g_autoptr (EmberArgWriter) args = ember_arg_writer_new (builder);

  ember_builder_get_run (builder)->format = "rocpd";
  for (guint i = 0; i < tables->len; i++)
    {
      Rocpd self = { database, builder, args, (const char *) tables->pdata[i] + strlen (METADATA), i };

      scan (&self, METADATA, "tag value", read_metadata);

      g_autofree char *schema = self.schema;
      if (schema && !g_str_equal (schema, SCHEMA) && !g_str_has_prefix (schema, SCHEMA "."))
        return ember_fail (
            error, EMBER_ERROR_UNSUPPORTED,
            _ ("It is a rocpd database of schema %s, and only 3 is read. Open the trace that this command writes: rocpd convert -f pftrace -i FILE"),
            schema);
      read_recording (&self);
    }
  ember_database_note_unread (database, descriptive);
  return TRUE;
}
