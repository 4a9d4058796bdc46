/* Which processes are GPUs, and what the slices are of tracers that give no categories. */
#include "import/trace/ember-trace.h"

/* Kineto's "GPU 0", rocprof's "GPU0", TensorFlow's and JAX's "/device:GPU:0". TensorFlow 1 launches from
 * "/job:localhost/.../device:GPU:0", which is a CPU. */
#define DEVICE_PATTERN                                                                                                 \
  "(?:^/?|(?:^|\\s)/device:)(?:GPU|TPU|XPU|MTIA)[ :]?(\\d{1,9})(?=$|[:/]| +[(\\[]| Compute)(?:: (.+))?"
#define STREAM_PATTERN "stream[ :#]*(\\d{1,9})"

typedef enum
{
  LINE_PLAIN,
  LINE_CALLS,
  LINE_RANGES,
  LINE_WORK,
  LINE_COPIES,
  LINE_REPEATS, /* other lines hold the same work */
} Line;

typedef struct
{
  EmberBuilder *builder;
  GRegex *device_pattern, *stream_pattern;
  GHashTable *name_uses; /* by the name of processes */
  gint64 spare_device;
} Arranger;

typedef struct
{
  EmberTraceProcess *process;
  const char *name;
  gint64 device; /* as its name or labels give it */
  gboolean has_stream_lines;
} Host;

static gint64
to_integer (const char *text)
{
  gint64 number;

  return g_ascii_string_to_signed (text, 10, -G_MAXINT64, G_MAXINT64, &number, NULL) ? number : EMBER_ABSENT;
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
starts_with (const char *text, const char *prefix)
{
  return g_ascii_strncasecmp (text, prefix, strlen (prefix)) == 0;
}

static Line
identify_line (const Host *host, const char *thread_name)
{
  if (g_str_equal (host->name, "COPY"))
    return LINE_COPIES;
  if (host->device != EMBER_ABSENT)
    {
      if (strstr (host->name, "stream:all"))
        return LINE_REPEATS;
      if (!strstr (host->name, "/device:") || !*thread_name || starts_with (thread_name, "Stream"))
        return LINE_WORK;
      /* A TPU has no streams. */
      return !host->has_stream_lines && g_str_equal (thread_name, "XLA Ops") ? LINE_WORK : LINE_RANGES;
    }
  if (g_str_has_prefix (host->name, "CPU ") && g_str_has_suffix (host->name, " API"))
    return LINE_CALLS;
  if (g_str_has_prefix (thread_name, "Hip ") || g_str_has_prefix (thread_name, "HSA "))
    return LINE_CALLS;
  return g_str_equal (host->name, "Markers and Ranges") ? LINE_RANGES : LINE_PLAIN;
}

static EmberKind
kind_of_work (const char *name)
{
  /* "memcpy32_post" and "memset32" are kernels that the driver runs. */
  if ((starts_with (name, "Memcpy") || starts_with (name, "Memset")) && g_ascii_isdigit (name[strlen ("Memcpy")]))
    return EMBER_KIND_KERNEL;
  if (starts_with (name, "Memcpy") || g_str_has_prefix (name, "CopyHostTo") || g_str_has_prefix (name, "CopyDeviceTo"))
    return EMBER_KIND_MEMCPY;
  return starts_with (name, "Memset") || g_str_equal (name, "FillBuffer") ? EMBER_KIND_MEMSET : EMBER_KIND_KERNEL;
}

static gboolean
is_api_name (const char *name)
{
  return g_str_has_prefix (name, "hip") || g_str_has_prefix (name, "__hip") || g_str_has_prefix (name, "hsa_")
         || g_str_has_prefix (name, "cu");
}

static EmberKind
infer_kind (Line line, const char *name, const EmberSlice *slice)
{
  switch (line)
    {
    case LINE_CALLS:
      return is_api_name (name) ? EMBER_KIND_API : EMBER_KIND_RANGE;
    case LINE_RANGES:
      return EMBER_KIND_RANGE;
    case LINE_WORK:
      return kind_of_work (name);
    case LINE_COPIES:
      return EMBER_KIND_MEMCPY;
    case LINE_REPEATS:
      return EMBER_KIND_OVERVIEW;
    default:
      return slice->correlation != EMBER_NONE ? EMBER_KIND_API : EMBER_KIND_OP;
    }
}

static void
infer_kinds (Arranger *self, EmberTrack *track, Line line)
{
  track->kinds = 0;
  for (guint i = 0; i < track->n_slices; i++)
    {
      EmberSlice *slice = &track->slices[i];
      if (slice->kind == EMBER_KIND_OP)
        slice->kind = (guint8) infer_kind (line, ember_builder_string (self->builder, slice->name), slice);
      track->kinds |= EMBER_KINDS (slice->kind);
    }
}

/* Where one thread has both, the GPU's work moves to a track of its own. */
static void
separate_work (Arranger *self, EmberTraceThread *thread)
{
  EmberTrack *track = thread->tracks[EMBER_TRACK_THREAD];
  guint kept = 0;

  if (!(track->kinds & ~(EMBER_KINDS_GPU_WORK | EMBER_KINDS (EMBER_KIND_MARK))))
    {
      thread->tracks[EMBER_TRACK_STREAM] = g_steal_pointer (&thread->tracks[EMBER_TRACK_THREAD]);
      track->role = EMBER_TRACK_STREAM;
      return;
    }

  EmberTrack *stream = thread->tracks[EMBER_TRACK_STREAM] =
      ember_builder_get_track (self->builder, track->group, EMBER_TRACK_STREAM, thread->number);
  for (const EmberSlice *slice = track->slices; slice < track->slices + track->n_slices; slice++)
    {
      if (ember_kind_is_gpu_work (slice->kind))
        *ember_builder_add_slice (self->builder, stream, slice->kind, slice->name, slice->start, slice->duration) =
            *slice;
      else
        track->slices[kept++] = *slice;
    }
  track->n_slices = kept;
  track->kinds &= ~EMBER_KINDS_GPU_WORK;
}

static EmberGroup *
find_device (Arranger *self, Host *host, const EmberTraceThread *thread)
{
  gint64 device = host->device != EMBER_ABSENT ? host->device : ember_optional (thread->device);

  if (device == EMBER_ABSENT)
    device = g_str_equal (host->name, "COPY") ? 0 : to_integer (host->process->pid);
  if (device < 0)
    device = host->device = self->spare_device++;
  return ember_builder_get_device (self->builder, device);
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

static void
place_track (Arranger *self, Host *host, const EmberTraceThread *thread, EmberTrack *track, const char *name)
{
  gint64 tid = to_integer (thread->tid);

  track->order = thread->order != EMBER_ABSENT ? thread->order : tid != EMBER_ABSENT ? tid : thread->number;
  if (track->role == EMBER_TRACK_THREAD || track->role == EMBER_TRACK_ASYNC)
    {
      track->name =
          *name ? ember_builder_intern (self->builder, name, -1)
                : ember_builder_intern_printf (self->builder, *thread->tid ? "Thread %s" : "Events%s", thread->tid);
      if (host->device != EMBER_ABSENT)
        track->group = find_device (self, host, thread);
      return;
    }
  if (track->role == EMBER_TRACK_PAGING && host->device == EMBER_ABSENT)
    return;
  track->group = find_device (self, host, thread);
  track->stream = track->role != EMBER_TRACK_PAGING ? find_stream (self, host, thread, name) : EMBER_ABSENT;
  track->name = name_stream (self, name, track);
  if (track->stream != EMBER_ABSENT)
    track->order = track->stream;
}

static void
arrange_thread (Arranger *self, Host *host, EmberTraceThread *thread)
{
  const char *given = ember_builder_string (self->builder, thread->name);
  g_autofree char *name =
      g_strstrip (g_strdup (*given || to_integer (thread->tid) != EMBER_ABSENT ? given : thread->tid));
  EmberTrack *own = thread->tracks[EMBER_TRACK_THREAD];
  Line line = thread->kinds_are_stated ? LINE_PLAIN : identify_line (host, name);

  if (own && !thread->kinds_are_stated)
    infer_kinds (self, own, line);
  if (own && (own->kinds & EMBER_KINDS_GPU_WORK))
    separate_work (self, thread);
  else if (own && host->device != EMBER_ABSENT && (line == LINE_RANGES || line == LINE_REPEATS))
    own->role = EMBER_TRACK_ANNOTATIONS;
  for (guint role = 0; role < G_N_ELEMENTS (thread->tracks); role++)
    if (thread->tracks[role])
      place_track (self, host, thread, thread->tracks[role], name);
  if (own && line == LINE_COPIES)
    {
      own->name = ember_builder_intern (self->builder, "Copies", -1);
      own->stream = EMBER_ABSENT;
    }
}

static void
name_process (Arranger *self, EmberTraceProcess *process, const char *name, const char *labels)
{
  gint64 pid = to_integer (process->pid);
  g_autoptr (GString) text = g_string_new (name);

  if (!*name)
    g_string_printf (text, pid != EMBER_ABSENT || !*process->pid ? "Process %s" : "%s", process->pid);
  else if (GPOINTER_TO_UINT (g_hash_table_lookup (self->name_uses, name)) > 1)
    g_string_append_printf (text, " %s", process->pid);
  if (*labels && !g_str_equal (labels, "CPU"))
    g_string_append_printf (text, " (%s)", labels);
  process->group->name = ember_builder_intern (self->builder, g_strchomp (text->str), -1);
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
  name_process (self, process, name, labels);
  for (guint i = 0; i < process->threads->len; i++)
    host.has_stream_lines |= starts_with (
        ember_builder_string (self->builder, ((EmberTraceThread *) process->threads->pdata[i])->name), "Stream");
  for (guint i = 0; i < process->threads->len; i++)
    arrange_thread (self, &host, process->threads->pdata[i]);
  if (host.device == EMBER_ABSENT)
    return;

  EmberGroup *device = ember_builder_get_device (self->builder, host.device);
  if (device->name == 0 && model)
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
  Arranger arranger = { self->builder, device_pattern, stream_pattern, name_uses, 0 };

  for (guint i = 0; i < self->processes->len; i++)
    {
      const EmberTraceProcess *process = self->processes->pdata[i];
      gpointer name = (gpointer) ember_builder_string (self->builder, process->name);

      if (find_number (device_pattern, ember_builder_string (self->builder, process->labels), NULL) == EMBER_ABSENT)
        g_hash_table_insert (name_uses, name,
                             GUINT_TO_POINTER (GPOINTER_TO_UINT (g_hash_table_lookup (name_uses, name)) + 1));
    }
  for (guint i = 0; i < self->processes->len; i++)
    arrange_process (&arranger, self->processes->pdata[i]);
}
