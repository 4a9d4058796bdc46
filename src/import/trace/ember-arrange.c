/* Which processes are GPUs, and what the slices are of tracers that give no categories. */
#include "import/ember-loops.h"
#include "import/trace/ember-trace.h"

/* Kineto's "GPU 0", rocprof's "GPU0", TensorFlow's and JAX's "/device:GPU:0". TensorFlow 1 launches from
 * "/job:localhost/.../device:GPU:0", which is a CPU. */
#define DEVICE_PATTERN                                                                                                 \
  "(?:^/?|(?:^|\\s)/device:)(?:GPU|TPU|XPU|NPU|MTIA)[ :]?(\\d{1,9})(?=$|[:/]| +[(\\[]| Compute)(?:: (.+))?"
#define STREAM_PATTERN "stream[ :#]*(\\d{1,9})"

typedef struct
{
  EmberTrace *trace;
  EmberBuilder *builder;
  GRegex *device_pattern, *stream_pattern;
  GHashTable *name_uses;  /* by the name of processes */
  GHashTable *task_kinds; /* by name: the kind plus one */
  gboolean has_owners;    /* several, whose labels tell their processes apart */
  gint64 spare_device;
} Arranger;

typedef struct
{
  EmberTraceProcess *process;
  const char *name;
  gint64 device;         /* as its name or labels give it */
  const EmberTerm *term; /* or NULL */
  gboolean has_stream_lines;
} Host;

static gint64
to_integer (const char *text)
{
  gint64 number;

  return g_ascii_string_to_signed (text, 10, -G_MAXINT64, G_MAXINT64, &number, NULL) ? number : EMBER_ABSENT;
}

/* A merged trace may put a tag before it: "[TP01] 900". */
static gint64
read_pid (const EmberTraceProcess *process)
{
  const char *tag_end = *process->pid == '[' ? strchr (process->pid, ']') : NULL;

  return to_integer (tag_end ? tag_end + 1 + (tag_end[1] == ' ') : process->pid);
}

/* Returns: what the first group of @pattern finds. The second goes to @rest if that is not NULL. */
static gint64
find_number (const GRegex *pattern, const char *text, char **rest)
{
  g_autoptr (GMatchInfo) match = NULL;

  if (!*text || !g_regex_match (pattern, text, 0, &match))
    return EMBER_ABSENT;

  g_autofree char *digits = g_match_info_fetch (match, 1);
  if (rest)
    *rest = g_match_info_fetch (match, 2);
  return to_integer (digits);
}

static gboolean
is_stream_line (const char *thread_name)
{
  const EmberTerm *term = ember_producers_find (EMBER_IN_DEVICE_LINE, thread_name);

  return term && !(term->traits & EMBER_TRAIT_NESTS);
}

/* Returns: what the slices of a thread with no known categories are. A kernel stands for any task. */
static EmberTerm
identify_line (const Host *host, const char *thread_name)
{
  if (host->term && host->term->kind != EMBER_KIND_KERNEL)
    return *host->term;
  if (host->device == EMBER_ABSENT)
    {
      const EmberTerm *term = ember_producers_find (EMBER_IN_THREAD, thread_name);

      return term ? *term : (EmberTerm){ .kind = EMBER_KIND_OP };
    }
  if (!strstr (host->name, "/device:") || !*thread_name || is_stream_line (thread_name))
    return (EmberTerm){ .kind = EMBER_KIND_KERNEL };

  /* A TPU has no streams. */
  const EmberTerm *term = host->has_stream_lines ? NULL : ember_producers_find (EMBER_IN_DEVICE_LINE, thread_name);
  return term ? *term : (EmberTerm){ .kind = EMBER_KIND_RANGE };
}

static EmberKind
kind_of_task (Arranger *self, guint32 name)
{
  guint known = GPOINTER_TO_UINT (g_hash_table_lookup (self->task_kinds, GUINT_TO_POINTER (name)));

  if (!known)
    {
      const EmberTerm *term = ember_producers_find (EMBER_IN_TASK, ember_builder_string (self->builder, name));

      known = 1 + (term ? term->kind : EMBER_KIND_KERNEL);
      g_hash_table_insert (self->task_kinds, GUINT_TO_POINTER (name), GUINT_TO_POINTER (known));
    }
  return known - 1;
}

static EmberKind
infer_kind (Arranger *self, EmberKind line, const EmberSlice *slice)
{
  switch (line)
    {
    case EMBER_KIND_API:
      return ember_producers_is_call (ember_builder_string (self->builder, slice->name)) ? line : EMBER_KIND_RANGE;
    case EMBER_KIND_KERNEL:
      return kind_of_task (self, slice->name);
    case EMBER_KIND_OP:
      return slice->correlation != EMBER_NONE ? EMBER_KIND_API : line;
    default:
      return line;
    }
}

static void
infer_kinds (Arranger *self, EmberTrack *track, const EmberTerm *line)
{
  if (line->traits & EMBER_TRAIT_NESTS)
    ember_demote_loops (track, EMBER_KIND_OP);
  track->kinds = 0;
  for (guint i = 0; i < track->n_slices; i++)
    {
      EmberSlice *slice = &track->slices[i];

      if (slice->kind == EMBER_KIND_OP)
        slice->kind = (guint8) infer_kind (self, line->kind, slice);
      track->kinds |= EMBER_KINDS (slice->kind);
    }
}

/* Moves the slices of these @kinds from the thread's own track to its track of @role. */
static void
move_slices (Arranger *self, EmberTraceThread *thread, guint kinds, EmberTrackRole role)
{
  EmberTrack *track = thread->tracks[EMBER_TRACK_THREAD];
  guint kept = 0;

  if (!(track->kinds & kinds))
    return;
  if (!thread->tracks[role])
    thread->tracks[role] = ember_builder_get_track (self->builder, track->group, role, -(gint64) thread->number);
  for (const EmberSlice *slice = track->slices; slice < track->slices + track->n_slices; slice++)
    {
      if (EMBER_KINDS (slice->kind) & kinds)
        *ember_builder_add_slice (self->builder, thread->tracks[role], slice->kind, slice->name, slice->start,
                                  slice->duration) = *slice;
      else
        track->slices[kept++] = *slice;
    }
  track->n_slices = kept;
  track->kinds &= ~kinds;
}

/* Where one thread has both, the GPU's work moves to a track of its own. */
static void
separate_work (Arranger *self, EmberTraceThread *thread)
{
  EmberTrack *track = thread->tracks[EMBER_TRACK_THREAD];

  if (track->kinds & ~(EMBER_KINDS_GPU_WORK | EMBER_KINDS (EMBER_KIND_MARK)))
    move_slices (self, thread, EMBER_KINDS_GPU_WORK, EMBER_TRACK_STREAM);
  else
    {
      thread->tracks[EMBER_TRACK_STREAM] = g_steal_pointer (&thread->tracks[EMBER_TRACK_THREAD]);
      track->role = EMBER_TRACK_STREAM;
    }
}

static EmberGroup *
find_device (Arranger *self, Host *host, const EmberTraceThread *thread)
{
  gint64 device = host->device != EMBER_ABSENT ? host->device : ember_optional (thread->device);

  if (device == EMBER_ABSENT)
    device = host->term && host->term->kind == EMBER_KIND_MEMCPY ? 0 : read_pid (host->process);
  if (device < 0)
    device = host->device = self->spare_device++;
  return ember_trace_get_device (self->trace, host->process, device);
}

static gint64
find_stream (Arranger *self, const Host *host, const EmberTraceThread *thread, const char *name)
{
  gint64 stream = find_number (self->stream_pattern, name, NULL);

  if (stream == EMBER_ABSENT)
    stream = ember_optional (thread->stream);
  if (stream == EMBER_ABSENT)
    stream = find_number (self->stream_pattern, host->name, NULL);
  if (stream == EMBER_ABSENT && !*name)
    stream = to_integer (thread->tid);
  return stream >= 0 && stream < EMBER_NONE ? stream : EMBER_ABSENT;
}

/* Returns: 0 if the usual name, "Stream 7", says as much */
static guint32
name_stream (Arranger *self, const char *name, const EmberTrack *track)
{
  g_autofree char *usual = g_strdup_printf ("stream %" G_GINT64_FORMAT, track->stream);

  return g_ascii_strcasecmp (name, usual) == 0 ? 0 : ember_builder_intern (self->builder, name, -1);
}

/* PyTorch labels the pids from 0 to 15 as GPUs, and in a container the program has one of them. */
static gboolean
is_device (const Host *host)
{
  return host->device != EMBER_ABSENT && (!host->process->runs_program || host->process->is_exported);
}

static void
place_track (Arranger *self, Host *host, const EmberTraceThread *thread, EmberTrack *track, const char *name)
{
  gint64 tid = to_integer (thread->tid);

  /* An export's ids never repeat, and a GPU that several ranks share is none of theirs. */
  track->process = host->process->is_exported ? 0 : host->process->scope;
  track->order = thread->order != EMBER_ABSENT ? thread->order : tid != EMBER_ABSENT ? tid : thread->number;
  if (track->role == EMBER_TRACK_THREAD || track->role == EMBER_TRACK_ASYNC)
    {
      track->name =
          *name ? ember_builder_intern (self->builder, name, -1)
                : ember_builder_intern_printf (self->builder, *thread->tid ? "Thread %s" : "Events%s", thread->tid);
      if (is_device (host))
        track->group = find_device (self, host, thread);
      else
        track->thread = tid;
      return;
    }
  if (track->role == EMBER_TRACK_PAGING && host->device == EMBER_ABSENT)
    return;
  track->group = find_device (self, host, thread);
  track->stream = track->role != EMBER_TRACK_PAGING ? find_stream (self, host, thread, name) : EMBER_ABSENT;
  track->name = name_stream (self, name, track);
  if (track->stream != EMBER_ABSENT)
    track->order = track->stream;
  if (track->role == EMBER_TRACK_STREAM)
    g_hash_table_insert (self->trace->gpus, track->group, GUINT_TO_POINTER (TRUE));
}

static void
arrange_thread (Arranger *self, Host *host, EmberTraceThread *thread)
{
  const char *given = ember_builder_string (self->builder, thread->name);
  g_autofree char *name =
      g_strstrip (g_strdup (*given || to_integer (thread->tid) != EMBER_ABSENT ? given : thread->tid));
  EmberTrack *own = thread->tracks[EMBER_TRACK_THREAD];
  const EmberTerm line = thread->kinds_are_stated ? (EmberTerm){ .kind = EMBER_KIND_OP } : identify_line (host, name);

  if (own && !thread->kinds_are_stated)
    infer_kinds (self, own, &line);
  if (own && line.kind == EMBER_KIND_KERNEL)
    {
      move_slices (self, thread, EMBER_KINDS (EMBER_KIND_WAIT), EMBER_TRACK_WAITS);
      move_slices (self, thread, EMBER_KINDS (EMBER_KIND_OVERVIEW), EMBER_TRACK_ANNOTATIONS);
    }
  if (own && (own->kinds & EMBER_KINDS_GPU_WORK))
    separate_work (self, thread);
  else if (own && host->device != EMBER_ABSENT && (line.kind == EMBER_KIND_RANGE || line.kind == EMBER_KIND_OVERVIEW))
    own->role = EMBER_TRACK_ANNOTATIONS;
  for (guint role = 0; role < G_N_ELEMENTS (thread->tracks); role++)
    if (thread->tracks[role])
      place_track (self, host, thread, thread->tracks[role], name);
  if (own && line.kind == EMBER_KIND_MEMCPY)
    {
      own->name = ember_builder_intern (self->builder, "Copies", -1);
      own->stream = EMBER_ABSENT;
    }
}

static void
name_process (Arranger *self, EmberTraceProcess *process, const char *name, const char *labels)
{
  gint64 pid = read_pid (process);
  g_autoptr (GString) text = g_string_new (name);

  if (!*name && pid != EMBER_ABSENT)
    g_string_printf (text, "Process %" G_GINT64_FORMAT, pid);
  else if (!*name)
    g_string_assign (text, *process->pid ? process->pid : "Process");
  else if (GPOINTER_TO_UINT (g_hash_table_lookup (self->name_uses, name)) > 1 && !self->has_owners)
    g_string_append_printf (text, " %s", process->pid);
  if (*labels && !g_str_equal (labels, "CPU") && find_number (self->device_pattern, labels, NULL) == EMBER_ABSENT)
    g_string_append_printf (text, " (%s)", labels);
  process->group->name = ember_builder_intern (self->builder, g_strchomp (text->str), -1);
  if (process->is_exported)
    process->group->name = process->properties.name;
  else
    process->group->pid = pid;
  if (process->group->order == EMBER_ABSENT)
    process->group->order = pid != EMBER_ABSENT ? pid : G_MAXINT64;
}

static void
arrange_process (Arranger *self, EmberTraceProcess *process)
{
  const char *labels = ember_builder_string (self->builder, process->labels),
             *name = ember_builder_string (self->builder, process->name);
  Host host = { process, *name ? name : process->pid, find_number (self->device_pattern, labels, NULL) };
  g_autofree char *model = NULL;
  GHashTableIter shared;

  if (host.device == EMBER_ABSENT)
    host.device = find_number (self->device_pattern, host.name, &model);
  host.term = ember_producers_find (EMBER_IN_PROCESS, host.name);
  if (host.device == EMBER_ABSENT && host.term && (host.term->traits & EMBER_TRAIT_DEVICE))
    host.device = 0;
  if (process->is_exported)
    host.device = process->properties.id;
  name_process (self, process, name, labels);
  for (guint i = 0; i < process->threads->len && host.device != EMBER_ABSENT; i++)
    host.has_stream_lines |=
        is_stream_line (ember_builder_string (self->builder, ((EmberTraceThread *) process->threads->pdata[i])->name));
  for (guint i = 0; i < process->threads->len; i++)
    arrange_thread (self, &host, process->threads->pdata[i]);
  if (!is_device (&host))
    return;

  EmberGroup *device = ember_trace_get_device (self->trace, process, host.device);
  if (process->is_exported)
    ember_trace_describe_device (device, &process->properties);
  else if (device->name == 0 && model)
    device->name = ember_builder_intern (self->builder, model, -1);
  g_hash_table_iter_init (&shared, process->shared_tracks);
  for (gpointer track; g_hash_table_iter_next (&shared, &track, NULL);)
    ((EmberTrack *) track)->group = device;
}

void
ember_trace_arrange (EmberTrace *self)
{
  g_autoptr (GRegex) device_pattern = g_regex_new (DEVICE_PATTERN, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GRegex) stream_pattern = g_regex_new (STREAM_PATTERN, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GHashTable) name_uses = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) task_kinds = g_hash_table_new (NULL, NULL);
  Arranger arranger = { self, self->builder, device_pattern, stream_pattern, name_uses, task_kinds };

  ember_trace_find_owners (self);
  for (guint i = 0; i < self->processes->len; i++)
    {
      const EmberTraceProcess *process = self->processes->pdata[i];
      gpointer name = (gpointer) ember_builder_string (self->builder, process->name);

      arranger.has_owners |= process->scope > 0;
      if (find_number (device_pattern, ember_builder_string (self->builder, process->labels), NULL) == EMBER_ABSENT)
        g_hash_table_insert (name_uses, name,
                             GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (name_uses, name)) + 1));
    }
  for (guint i = 0; i < self->processes->len; i++)
    arrange_process (&arranger, self->processes->pdata[i]);
  ember_trace_settle_devices (self);
}
