/* The tracks of a Perfetto trace: their descriptors, and how their events become the profile's slices. */
#include "base/ember-parallel.h"
#include "base/ember-sort.h"
#include "import/perfetto/ember-perfetto.h"

enum
{
  MAX_PARENTS = 64,
  MAX_PARTS = 64,
  BYTES_PER_TRACK = 256
};

EmberPerfettoTrack *
ember_perfetto_get_track (EmberPerfetto *self, guint64 uuid)
{
  EmberPerfettoTrack **recent = &self->recent_tracks[uuid % G_N_ELEMENTS (self->recent_tracks)], *track = *recent;

  if (!track || track->uuid != uuid)
    track = g_hash_table_lookup (self->tracks_by_uuid, &uuid);
  if (!track)
    {
      track =
          g_memdup2 (&(EmberPerfettoTrack){ uuid, .pid = EMBER_ABSENT, EMBER_ABSENT, .multiplier = 1 }, sizeof *track);
      g_hash_table_add (self->tracks_by_uuid, track);
      g_ptr_array_add (self->tracks, track);
      self->pending_bytes += BYTES_PER_TRACK;
    }
  return *recent = track;
}

static void
drop_events (EmberPerfettoTrack *track)
{
  g_clear_pointer (&track->events, g_array_unref);
  g_clear_pointer (&track->flows, g_array_unref);
  g_clear_pointer (&track->points, g_array_unref);
}

void
ember_perfetto_free_track (gpointer track)
{
  drop_events (track);
  g_free (track);
}

/* Returns: the text of a field as a name, or @otherwise if it has none */
static guint32
read_name (EmberPerfetto *self, EmberWire message, guint32 number, guint32 otherwise)
{
  guint32 name =
      ember_perfetto_get_name (self, ember_perfetto_add_word (self, ember_wire_find (message, number).bytes));

  return name ? name : otherwise;
}

enum
{
  PID = 1
};

void
ember_perfetto_read_process (EmberPerfetto *self, EmberWire message, EmberPerfettoTrack *track)
{
  enum
  {
    COMMAND = 2,
    NAME = 6
  };
  guint32 pid = (guint32) ember_wire_find (message, PID).value;
  guint32 name = read_name (self, message, NAME, 0);

  name = name ? name : read_name (self, message, COMMAND, 0);
  if (name)
    g_hash_table_insert (self->process_names, GUINT_TO_POINTER (pid), GUINT_TO_POINTER (name));
  if (!track)
    return;
  track->pid = pid;
  self->sequence->process_track = track->uuid;
}

void
ember_perfetto_read_thread (EmberPerfetto *self, EmberWire message, EmberPerfettoTrack *track)
{
  enum
  {
    TID = 2,
    NAME = 5,
    REFERENCE_TIME = 6
  };
  guint32 pid = (guint32) ember_wire_find (message, PID).value, tid = (guint32) ember_wire_find (message, TID).value;

  /* Before there were tracks, this said whose the sequence's events are. */
  if (!track)
    {
      track = ember_perfetto_get_track (self, (guint64) pid << 32 | tid);
      self->sequence->default_track = track->uuid;
      self->sequence->process_track = pid;
      self->sequence->microseconds = ember_wire_find (message, REFERENCE_TIME).value;
    }
  track->pid = pid;
  track->tid = tid;
  track->name = read_name (self, message, NAME, track->name);
}

static void
read_counter (EmberWire message, EmberPerfettoTrack *track)
{
  enum
  {
    MULTIPLIER = 4,
    IS_INCREMENTAL = 5
  };
  gint64 multiplier = (gint64) ember_wire_find (message, MULTIPLIER).value;

  track->multiplier = multiplier ? (double) multiplier : 1;
  track->is_incremental = ember_wire_find (message, IS_INCREMENTAL).value != 0;
}

/* A track may be described many times, and each time adds to what is known. */
void
ember_perfetto_read_track (EmberPerfetto *self, EmberWire message)
{
  enum
  {
    UUID = 1,
    NAME,
    PROCESS,
    THREAD,
    PARENT,
    COUNTER = 8,
    STATIC_NAME = 10
  };
  EmberPerfettoTrack *track = ember_perfetto_get_track (self, ember_wire_find (message, UUID).value);

  track->name = read_name (self, message, NAME, read_name (self, message, STATIC_NAME, track->name));
  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == PARENT)
      track->parent = field.value;
    else if (field.number == PROCESS)
      ember_perfetto_read_process (self, field.bytes, track);
    else if (field.number == THREAD)
      ember_perfetto_read_thread (self, field.bytes, track);
    else if (field.number == COUNTER)
      read_counter (field.bytes, track);
}

gint64
ember_perfetto_find_pid (const EmberPerfetto *self, const EmberPerfettoTrack *track)
{
  for (guint depth = 0; track && track->pid == EMBER_ABSENT && track->parent && depth < MAX_PARENTS; depth++)
    track = g_hash_table_lookup (self->tracks_by_uuid, &track->parent);
  return track ? track->pid : EMBER_ABSENT;
}

static EmberGroup *
get_process (EmberPerfetto *self, gint64 pid)
{
  EmberGroup *group = ember_builder_get_process (self->builder, MAX (pid, -1));
  guint32 name = GPOINTER_TO_UINT (g_hash_table_lookup (self->process_names, GUINT_TO_POINTER ((guint32) pid)));

  if (group->name)
    return group;
  group->pid = pid;
  if (pid == EMBER_ABSENT)
    group->name = ember_builder_intern (self->builder, "Global", -1);
  else if (name)
    group->name =
        ember_builder_intern_printf (self->builder, "%s (%u)", ember_builder_string (self->builder, name), (guint) pid);
  else
    group->name = ember_builder_intern_printf (self->builder, "Process %u", (guint) pid);
  return group;
}

/* Tracks that are no threads share a row by their name: Chrome has one for each input event. */
static EmberTrack *
place (EmberPerfetto *self, const EmberPerfettoTrack *source)
{
  gint64 pid = ember_perfetto_find_pid (self, source);
  gboolean is_thread = source->tid != EMBER_ABSENT;
  guint32 name = source->name || is_thread ? source->name
                 : source->category        ? source->category
                                           : ember_builder_intern (self->builder, "Async", -1);
  EmberTrack *track =
      ember_builder_get_track (self->builder, get_process (self, pid),
                               is_thread ? EMBER_TRACK_THREAD : EMBER_TRACK_ASYNC, is_thread ? source->tid : name);

  track->name = track->name ? track->name : name;
  track->thread = source->tid;
  /* Correlation ids are a process's own, but Chrome's flows go from one process to another. */
  track->process = self->has_correlations ? MAX (pid, 0) : 0;
  return track;
}

static inline gboolean
is_earlier_event (const void *a, const void *b)
{
  return ((const EmberPerfettoEvent *) a)->time < ((const EmberPerfettoEvent *) b)->time;
}

static inline gboolean
is_earlier_point (const void *a, const void *b)
{
  return ((const EmberPoint *) a)->time < ((const EmberPoint *) b)->time;
}

/* A begin's duration becomes the index of its end, and an end's that of its begin; or -1 if there is none. While a
 * begin is open, it holds the index of the one around it. */
static void
pair_events (EmberPerfettoEvent *events, guint count)
{
  gint64 open = -1;

  ember_sort (events, count, sizeof *events, is_earlier_event);
  for (guint i = 0; i < count; i++)
    {
      if (events[i].step == EMBER_PERFETTO_WHOLE)
        continue;
      events[i].duration = open;
      if (events[i].step != EMBER_PERFETTO_END)
        open = i;
      else if (open >= 0)
        {
          EmberPerfettoEvent *begin = &events[open];

          open = begin->duration;
          begin->duration = i;
        }
    }
  while (open >= 0)
    {
      EmberPerfettoEvent *begin = &events[open];

      open = begin->duration;
      begin->duration = -1;
    }
}

static void
add_slice (EmberPerfetto *self, EmberTrack *track, const EmberPerfettoEvent *event, const EmberPerfettoEvent *end,
           guint32 family)
{
  gint64 duration = event->step == EMBER_PERFETTO_WHOLE ? event->duration : EMBER_ABSENT;

  if (end && __builtin_sub_overflow (end->time, event->time, &duration))
    duration = EMBER_ABSENT;

  EmberSlice *slice = ember_builder_add_slice (
      self->builder, track,
      event->kind == EMBER_KIND_OP && track->role != EMBER_TRACK_THREAD ? EMBER_KIND_RANGE : event->kind,
      event->name ? event->name : ember_builder_intern (self->builder, "[unnamed]", -1), event->time, duration);
  slice->family = family;
  slice->args = event->args;
  slice->correlation = event->correlation;
  slice->detail = event->detail;
  if (!end || !end->args)
    return;

  EmberDetail detail = ember_builder_get_detail (self->builder, event->detail);
  detail.end_args = end->args;
  slice->detail = ember_builder_add_detail (self->builder, &detail);
}

static void
add_slices (EmberPerfetto *self, const EmberPerfettoTrack *source, EmberTrack *track, guint32 family)
{
  const EmberPerfettoEvent *events = (EmberPerfettoEvent *) source->events->data;

  for (const EmberPerfettoEvent *event = events; event < events + source->events->len; event++)
    if (event->step == EMBER_PERFETTO_END && event->duration < 0)
      ember_builder_note (self->builder, EMBER_NOTE_STRAY_END, EMBER_NO_POSITION);
    else if (event->step == EMBER_PERFETTO_BEGIN || event->step == EMBER_PERFETTO_WHOLE)
      add_slice (self, ember_kind_is_gpu_work (event->kind) ? source->stream : track, event,
                 event->step == EMBER_PERFETTO_BEGIN && event->duration >= 0 ? &events[event->duration] : NULL, family);
}

static void
add_points (EmberPerfetto *self, const EmberPerfettoTrack *source, guint32 number)
{
  EmberPoint *points = (EmberPoint *) source->points->data;
  guint32 name = source->name
                     ? source->name
                     : ember_builder_intern_printf (self->builder, "Counter %" G_GINT64_MODIFIER "x", source->uuid);
  EmberGroup *process = get_process (self, ember_perfetto_find_pid (self, source));
  EmberTrack *track = ember_builder_get_track (self->builder, process, EMBER_TRACK_COUNTER, name);
  double sum = 0;

  /* Several threads may each have a counter of this name. A track's name is the low half of its key. */
  if (track->points->len > 0)
    track = ember_builder_get_track (self->builder, process, EMBER_TRACK_COUNTER, (gint64) number << 32 | name);
  ember_sort (points, source->points->len, sizeof *points, is_earlier_point);
  for (guint i = 0; i < source->points->len; i++)
    {
      sum = points[i].value * source->multiplier + (source->is_incremental ? sum : 0);
      ember_builder_add_point (self->builder, track, points[i].time, sum);
    }
}

static void
finish_track (EmberPerfetto *self, guint index)
{
  EmberPerfettoTrack *source = self->tracks->pdata[index];
  EmberTrack *track = source->events || source->flows ? place (self, source) : NULL;

  if (source->events)
    add_slices (self, source, track, index + 1);
  for (guint i = 0; source->flows && i < source->flows->len; i++)
    {
      const EmberPerfettoFlow *flow = &g_array_index (source->flows, EmberPerfettoFlow, i);

      ember_builder_add_flow_point (self->builder, source->stream ? source->stream : track, flow->time, flow->id,
                                    flow->flags);
    }
  if (source->points)
    add_points (self, source, index + 1);
  drop_events (source);
}

/* Tracks take their turns in groups, since there may be a track for each event. */
static guint
count_parts (const EmberPerfetto *self)
{
  return CLAMP (self->tracks->len, 1, MAX_PARTS);
}

static guint
find_first_track (const EmberPerfetto *self, guint part)
{
  return (guint) ((guint64) self->tracks->len * part / count_parts (self));
}

static gpointer
pair_part (guint part, gpointer data)
{
  const EmberPerfetto *self = data;

  for (guint i = find_first_track (self, part); i < find_first_track (self, part + 1); i++)
    {
      GArray *events = ((EmberPerfettoTrack *) self->tracks->pdata[i])->events;

      if (events)
        pair_events ((EmberPerfettoEvent *) events->data, events->len);
    }
  return GUINT_TO_POINTER (part);
}

static gboolean
finish_part (gpointer made, gpointer data)
{
  EmberPerfetto *self = data;
  guint part = GPOINTER_TO_UINT (made);

  for (guint i = find_first_track (self, part); i < find_first_track (self, part + 1); i++)
    finish_track (self, i);
  return !g_cancellable_is_cancelled (self->cancellable);
}

void
ember_perfetto_finish_tracks (EmberPerfetto *self)
{
  ember_parallel_in_order (count_parts (self), pair_part, finish_part, self);
}
