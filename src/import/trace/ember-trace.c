#include "import/trace/ember-trace.h"

static void
free_process (gpointer data)
{
  EmberTraceProcess *process = data;

  g_ptr_array_unref (process->threads);
  g_hash_table_unref (process->shared_tracks);
  g_free (process);
}

EmberTrace *
ember_trace_new (EmberBuilder *builder)
{
  EmberTrace *self = g_new0 (EmberTrace, 1);

  self->builder = builder;
  self->pids = ember_strings_new ();
  self->thread_keys = ember_strings_new ();
  self->processes = g_ptr_array_new_with_free_func (free_process);
  self->threads = g_ptr_array_new_with_free_func (g_free);
  self->edges = g_array_new (FALSE, FALSE, sizeof (EmberEdge));
  self->async_edges = g_array_new (FALSE, FALSE, sizeof (EmberEdge));
  self->devices = g_array_new (FALSE, FALSE, sizeof (EmberDeviceProperties));
  self->memory_counters = g_array_new (FALSE, FALSE, sizeof (EmberMemoryCounter));
  self->gpus = g_hash_table_new (NULL, NULL);
  self->rank = EMBER_ABSENT;
  return self;
}

void
ember_trace_free (EmberTrace *self)
{
  g_hash_table_unref (self->gpus);
  g_array_unref (self->memory_counters);
  g_array_unref (self->devices);
  g_array_unref (self->async_edges);
  g_array_unref (self->edges);
  g_ptr_array_unref (self->threads);
  g_ptr_array_unref (self->processes);
  ember_strings_free (self->thread_keys);
  ember_strings_free (self->pids);
  g_free (self);
}

EmberTraceProcess *
ember_trace_find_process (EmberTrace *self, const char *pid)
{
  guint32 id = ember_strings_intern (self->pids, pid, strlen (pid) + 1);

  if (id > self->processes->len)
    {
      EmberTraceProcess *process = g_new0 (EmberTraceProcess, 1);

      process->pid = ember_strings_get (self->pids, id);
      process->group = ember_builder_get_process (self->builder, id);
      process->group->order = EMBER_ABSENT;
      process->rank = EMBER_ABSENT;
      process->call_ids = (EmberRange){ G_MAXINT64, -1 };
      process->threads = g_ptr_array_new ();
      process->shared_tracks = g_hash_table_new (NULL, NULL);
      g_ptr_array_add (self->processes, process);
    }
  return self->processes->pdata[id - 1];
}

static EmberTraceThread *
find_thread (EmberTrace *self, const char *key)
{
  gsize tid_offset = strlen (key) + 1;
  guint32 id = ember_strings_intern (self->thread_keys, key, tid_offset + strlen (key + tid_offset));

  if (id > self->threads->len)
    {
      const EmberTraceThread thread = { .process = ember_trace_find_process (self, key),
                                        .tid = ember_strings_get (self->thread_keys, id) + tid_offset,
                                        .number = id,
                                        .device = EMBER_NONE,
                                        .stream = EMBER_NONE,
                                        .order = EMBER_ABSENT };

      g_ptr_array_add (self->threads, g_memdup2 (&thread, sizeof thread));
      g_ptr_array_add (thread.process->threads, self->threads->pdata[id - 1]);
    }
  return self->threads->pdata[id - 1];
}

static inline EmberTraceThread *
get_thread (EmberTrace *self, EmberBatch *batch, guint32 id)
{
  gpointer *known = &g_array_index (batch->threads.meanings, gpointer, id);

  if (G_UNLIKELY (!*known))
    *known = find_thread (self, ember_strings_get (batch->threads.texts, id));
  return *known;
}

static inline guint32
get_name (EmberTrace *self, EmberBatch *batch, guint32 id)
{
  guint32 *known = &g_array_index (batch->names.meanings, guint32, id);

  if (G_UNLIKELY (!*known) && id != 0)
    *known = ember_builder_intern (self->builder, ember_strings_get (batch->names.texts, id), -1);
  return *known;
}

static inline guint32
get_detail (EmberTrace *self, EmberBatch *batch, guint32 id)
{
  guint32 *known = &g_array_index (batch->details.meanings, guint32, id);

  if (!*known && id != 0)
    {
      EmberDetail detail;

      memcpy (&detail, ember_strings_get (batch->details.texts, id), sizeof detail);
      *known = ember_builder_add_detail (self->builder, &detail);
    }
  return *known;
}

static EmberTrack *
get_shared_track (EmberTrace *self, EmberTraceProcess *process, EmberTrackRole role, guint32 name)
{
  EmberTrack *track = ember_builder_get_track (self->builder, process->group, role, name);

  if (track->name == 0)
    track->name =
        name ? name : ember_builder_intern (self->builder, role == EMBER_TRACK_ASYNC ? "Async" : "Counter", -1);
  if (track->points ? track->points->len == 0 : track->n_slices == 0)
    g_hash_table_add (process->shared_tracks, track);
  return track;
}

/* Keys are negative, so as not to meet those of shared tracks. */
static inline EmberTrack *
get_track (EmberTrace *self, EmberTraceThread *thread, EmberTrackRole role)
{
  if (G_UNLIKELY (!thread->tracks[role]))
    thread->tracks[role] =
        ember_builder_get_track (self->builder, thread->process->group, role, -(gint64) thread->number);
  return thread->tracks[role];
}

/* ONNX Runtime lists the work of all streams on one thread. */
static EmberTraceThread *
find_stream_thread (EmberTrace *self, EmberTraceThread *thread, const EmberRecord *record)
{
  g_autoptr (GString) key = g_string_new (thread->process->pid);

  g_string_append_printf (g_string_append_c (key, '\0'), "stream %u", record->stream);
  return find_thread (self, key->str);
}

/* Gathers what tells whose the thread and its process are. */
static inline void
observe (EmberTrace *self, EmberTraceThread *thread, const EmberRecord *record)
{
  EmberTraceProcess *process = thread->process;
  EmberKind kind = record->meaning.kind;

  thread->kinds_are_stated |= record->kind_is_stated;
  if (thread->device == EMBER_NONE && kind != EMBER_KIND_MARK)
    thread->device = record->device;
  if (thread->stream == EMBER_NONE)
    thread->stream = record->stream;
  if (record->rank != EMBER_NONE && process->rank == EMBER_ABSENT && !process->is_exported)
    process->rank = record->rank;
  if (kind == EMBER_KIND_API && record->correlation >= 0)
    process->call_ids = (EmberRange){ MIN (process->call_ids.start, record->correlation),
                                      MAX (process->call_ids.end, record->correlation) };
  if ((kind == EMBER_KIND_OP || kind == EMBER_KIND_RANGE || kind == EMBER_KIND_API) && record->kind_is_stated)
    {
      process->runs_program = TRUE;
      self->last_program = process;
    }
  if (ember_kind_is_gpu_work (kind) && !process->has_work)
    {
      process->has_work = TRUE;
      process->listed_after = self->last_program;
    }
}

static void
add_slice_or_edge (EmberTrace *self, EmberBatch *batch, const EmberRecord *record, EmberTraceThread *thread,
                   guint32 first_args)
{
  if (G_UNLIKELY (record->stream != thread->stream) && record->stream != EMBER_NONE && thread->stream != EMBER_NONE
      && ember_kind_is_gpu_work (record->meaning.kind))
    thread = find_stream_thread (self, thread, record);

  gboolean is_async = record->role == EMBER_TRACK_ASYNC;
  guint32 correlation =
      record->correlation < 0 ? EMBER_NONE : ember_builder_add_correlation (self->builder, record->correlation);
  EmberTrack *track =
      is_async && record->category != EMBER_NONE
          ? get_shared_track (self, thread->process, EMBER_TRACK_ASYNC, get_name (self, batch, record->category))
          : get_track (self, thread, record->role);
  guint32 name = get_name (self, batch, record->name), detail = get_detail (self, batch, record->detail);
  guint32 args = record->args ? first_args + record->args - 1 : 0;

  observe (self, thread, record);
  if (record->type == EMBER_RECORD_SLICE)
    {
      EmberSlice *slice = ember_builder_add_slice (self->builder, track, record->meaning.kind, name, record->time,
                                                   record->meaning.kind == EMBER_KIND_MARK ? 0 : record->duration);

      slice->args = args;
      slice->detail = detail;
      slice->correlation = correlation;
      slice->purpose = record->meaning.purpose;
      slice->flags |= record->meaning.flags;
      return;
    }

  const EmberEdge edge = { record->time,
                           is_async ? record->id : thread->number,
                           batch->offset + record->offset,
                           track,
                           name,
                           args,
                           detail,
                           correlation,
                           EMBER_NONE,
                           ((EmberTraceThread *) thread->process->threads->pdata[0])->number,
                           record->meaning,
                           record->type == EMBER_RECORD_END };
  g_array_append_val (is_async ? self->async_edges : self->edges, edge);
}

static void
add_allocated (EmberTrace *self, const EmberRecord *record, EmberTraceProcess *process)
{
  /* A counter's key is its name; the bits above it keep those of each GPU apart. */
  gint64 key =
      (gint64) ((record->device + 1) & G_MAXINT32) << 32 | ember_builder_intern (self->builder, "Allocated memory", -1);
  const EmberMemoryCounter counter = {
    ember_builder_get_track (self->builder, process->group, EMBER_TRACK_COUNTER, key), process, record->device
  };

  if (!counter.track->counts_bytes && record->device != EMBER_NONE)
    g_array_append_val (self->memory_counters, counter);
  counter.track->counts_bytes = TRUE;
  ember_builder_add_point (self->builder, counter.track, record->time, record->value);
}

static void
add_record (EmberTrace *self, EmberBatch *batch, const EmberRecord *record, guint32 first_args)
{
  EmberTraceThread *thread = get_thread (self, batch, record->thread);
  EmberTraceProcess *process = thread->process;

  switch ((EmberRecordType) record->type)
    {
    case EMBER_RECORD_SLICE:
    case EMBER_RECORD_BEGIN:
    case EMBER_RECORD_END:
      add_slice_or_edge (self, batch, record, thread, first_args);
      break;
    case EMBER_RECORD_FLOW:
      ember_builder_add_flow_point (self->builder, get_track (self, thread, EMBER_TRACK_THREAD), record->time,
                                    record->id, record->flow_flags);
      break;
    case EMBER_RECORD_COUNTER:
      ember_builder_add_point (
          self->builder, get_shared_track (self, process, EMBER_TRACK_COUNTER, get_name (self, batch, record->name)),
          record->time, record->value);
      break;
    case EMBER_RECORD_ALLOCATED:
      add_allocated (self, record, process);
      break;
    case EMBER_RECORD_PROCESS_NAME:
      process->name = get_name (self, batch, record->name);
      break;
    case EMBER_RECORD_PROCESS_LABELS:
      process->labels = get_name (self, batch, record->name);
      break;
    case EMBER_RECORD_PROCESS_ORDER:
      process->group->order = record->order;
      break;
    case EMBER_RECORD_THREAD_NAME:
      thread->name = get_name (self, batch, record->name);
      break;
    case EMBER_RECORD_THREAD_ORDER:
      thread->order = record->order;
      break;
    case EMBER_RECORD_SKIPPED:
      self->skipped[g_ascii_isgraph (record->order) ? record->order : '?']++;
      break;
    }
}

/* In the order of the file, so that they do not depend on how it was divided. */
void
ember_trace_add_notes (EmberTrace *self, const EmberNoteCounts *notes)
{
  G_STATIC_ASSERT (EMBER_N_NOTE_KINDS <= 64);

  for (guint64 added = 0;;)
    {
      guint next = EMBER_N_NOTE_KINDS;

      for (guint kind = 0; kind < EMBER_N_NOTE_KINDS; kind++)
        if (notes->of[kind].count > 0 && !(added >> kind & 1)
            && (next == EMBER_N_NOTE_KINDS || notes->of[kind].first_offset < notes->of[next].first_offset))
          next = kind;
      if (next == EMBER_N_NOTE_KINDS)
        return;
      ember_builder_note_full (self->builder, next, EMBER_BYTE (notes->of[next].first_offset), notes->of[next].count,
                               NULL);
      added |= G_GUINT64_CONSTANT (1) << next;
    }
}

void
ember_trace_note_skipped (EmberTrace *self)
{
  for (guint phase = 0; phase < G_N_ELEMENTS (self->skipped); phase++)
    {
      char words[sizeof "\"ph\": \"X\""];

      g_snprintf (words, sizeof words, "\"ph\": \"%c\"", phase);
      /* A clock sync is a hint for merging traces, and holds no data. */
      if (phase != 'c')
        ember_builder_note_full (self->builder, EMBER_NOTE_SKIPPED, EMBER_NO_POSITION, self->skipped[phase], words);
    }
}

static gsize
count_pending_bytes (const EmberTrace *self)
{
  const gsize per_process = 512;

  return ((gsize) self->edges->len + self->async_edges->len) * sizeof (EmberEdge) + ember_strings_bytes (self->pids)
         + ember_strings_bytes (self->thread_keys) + self->threads->len * sizeof (EmberTraceThread)
         + self->processes->len * per_process;
}

gboolean
ember_trace_commit (EmberTrace *self, EmberBatch *batch, GError **error)
{
  guint32 first_args = 0;

  if (batch->packed_args)
    first_args = ember_args_add_block (ember_builder_get_args (self->builder), g_steal_pointer (&batch->packed_args),
                                       batch->args->len, batch->n_args);
  for (guint i = 0; i < batch->n_records; i++)
    add_record (self, batch, &batch->records[i], first_args);
  self->saw_object |= batch->saw_object;
  self->saw_event |= batch->saw_event;
  self->has_counter_ranges |= batch->notes.of[EMBER_NOTE_PLACEHOLDER_TIMES].count > 0;
  ember_trace_add_notes (self, &batch->notes);
  return ember_mend_check_limits (batch->limit, error)
         && ember_builder_check_room (self->builder, count_pending_bytes (self), error);
}
