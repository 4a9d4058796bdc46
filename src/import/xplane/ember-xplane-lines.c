/* The lines of a plane, and their events. What an event is follows from its plane and line, never from its name:
 * TensorFlow calls a launch by the name of its kernel. */
#include "import/ember-loops.h"
#include "import/ember-producers.h"
#include "import/xplane/ember-xplane.h"

enum
{
  PICOSECONDS = 1000,
  EVENTS_PER_CHECK = 1 << 12
};

/* XLine, XEvent and XEventMetadata */
enum
{
  LINE_ID = 1,
  LINE_NAME,
  LINE_START,
  LINE_EVENT,
  LINE_DISPLAY_NAME = 11,

  EVENT_TYPE = 1,
  EVENT_OFFSET,
  EVENT_DURATION,
  EVENT_STAT,
  EVENT_COUNT,

  TYPE_NAME = 2,
  TYPE_DISPLAY_NAME = 4,
  TYPE_STAT
};

typedef enum
{
  LINE_THREAD,
  LINE_STREAM,
  LINE_OPS, /* of a TPU, which has no streams */
  LINE_OVERVIEW,
  LINE_COUNTERS
} LineType;

typedef struct
{
  EmberPlane *plane;
  LineType type;
  EmberTrack *track;
  guint64 start;
} Line;

typedef struct
{
  const EmberEventType *type;
  gint64 start, duration, count;
  guint32 args;
  gboolean is_instant;
  EmberStats stats;
} Event;

/* TensorFlow's ops are "scope/name:Type". Returns: the type, or nothing */
static EmberWire
find_op_type (EmberWire name)
{
  const guint8 *colon = memrchr (name.at, ':', ember_wire_length (name));

  return (EmberWire){ colon && (colon == name.at || colon[-1] != ':') ? colon + 1 : name.end, name.end };
}

static guint32
find_operator (EmberPlane *plane, const EmberStats *stats)
{
  guint32 name = ember_stats_have (stats, EMBER_STAT_HLO_OP)
                     ? ember_plane_intern (plane, stats->values[EMBER_STAT_HLO_OP].bytes)
                     : 0;

  return name || !ember_stats_have (stats, EMBER_STAT_TF_OP)
             ? name
             : ember_plane_intern (plane, find_op_type (stats->values[EMBER_STAT_TF_OP].bytes));
}

/* What all its events share is kept once, as the arguments of their ends. */
static void
prepare_type (EmberPlane *plane, EmberEventType *type)
{
  const EmberWire name = ember_wire_find (type->message, TYPE_NAME).bytes, op = find_op_type (name);
  const EmberWire shown = ember_wire_find (type->message, TYPE_DISPLAY_NAME).bytes;
  gsize length = ember_wire_length (shown);
  EmberWire message = type->message;
  EmberDetail detail = EMBER_DETAIL_INIT;
  EmberStats stats = { 0 };

  type->name = ember_plane_intern (plane, length > 0 ? shown : name);
  type->name = type->name ? type->name : ember_builder_intern (plane->builder, "[unnamed]", -1);
  type->is_operator = length > 0 && length == ember_wire_length (op) && memcmp (shown.at, op.at, length) == 0;
  type->is_call = ember_producers_is_call (ember_builder_string (plane->builder, type->name));
  if (length > 0 && (length != ember_wire_length (name) || memcmp (shown.at, name.at, length) != 0))
    ember_arg_append_text (ember_arg_writer_add (plane->args, "long_name"), name.at, ember_wire_length (name));
  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == TYPE_STAT)
      ember_plane_read_stat (plane, field.bytes, &stats, TRUE);
  detail.end_args = type->args = ember_arg_writer_end (plane->args);
  type->operator_name = find_operator (plane, &stats);
  type->detail = ember_builder_add_detail (plane->builder, &detail);
}

static const EmberEventType *
get_type (EmberPlane *plane, guint64 id, EmberWire nothing)
{
  EmberEventType *type = ember_types_find (&plane->event_types, id);

  /* A cut takes the names first. */
  if (!type)
    ember_types_add (&plane->event_types, id, type = g_memdup2 (&(EmberEventType){ nothing }, sizeof *type));
  if (!type->name)
    prepare_type (plane, type);
  return type;
}

static gint64
to_nanoseconds (guint64 picoseconds)
{
  gint64 time = (gint64) picoseconds;

  return time / PICOSECONDS + (time % PICOSECONDS >= PICOSECONDS / 2) - (time % PICOSECONDS < -PICOSECONDS / 2);
}

/* The ends are rounded, not the duration, so that what nests in picoseconds nests in nanoseconds. */
static void
parse_event (const Line *line, EmberWire message, Event *event)
{
  guint64 type = 0, offset = 0, duration = 0;

  event->count = event->stats.present = 0;
  event->stats.number = NAN;
  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == EVENT_STAT)
      ember_plane_read_stat (line->plane, field.bytes, &event->stats, line->type != LINE_COUNTERS);
    else if (field.number == EVENT_TYPE)
      type = field.value;
    else if (field.number == EVENT_OFFSET)
      offset = field.value;
    else if (field.number == EVENT_DURATION)
      duration = field.value;
    else if (field.number == EVENT_COUNT)
      event->count = (gint64) field.value;
  line->plane->is_damaged |= ember_wire_length (message) > 0;
  event->args = ember_arg_writer_end (line->plane->args);
  event->type = get_type (line->plane, type, (EmberWire){ message.end, message.end });
  event->start = (gint64) (line->start + (guint64) to_nanoseconds (offset));
  event->duration = to_nanoseconds (offset + duration) - to_nanoseconds (offset);
  event->is_instant = duration == 0;
}

static EmberKind
describe_work (EmberPlane *plane, const Event *event, EmberDetail *detail)
{
  const EmberStats *stats = &event->stats;
  EmberStat moves = ember_stats_have (stats, EMBER_STAT_MEMSET) ? EMBER_STAT_MEMSET : EMBER_STAT_COPY;

  if (ember_stats_have (stats, EMBER_STAT_KERNEL))
    {
      *detail = *ember_plane_read_launch (plane, stats->values[EMBER_STAT_KERNEL].bytes);
      return EMBER_KIND_KERNEL;
    }
  if (ember_stats_have (stats, moves))
    {
      detail->bytes = MAX (ember_stat_find_number (stats->values[moves].bytes, "size:"),
                           ember_stat_find_number (stats->values[moves].bytes, "num_bytes:"));
      return moves == EMBER_STAT_COPY ? EMBER_KIND_MEMCPY : EMBER_KIND_MEMSET;
    }

  const EmberTerm *task =
      ember_producers_find (EMBER_IN_TASK, ember_builder_string (plane->builder, event->type->name));
  return task && ember_kind_is_gpu_work (task->kind) ? task->kind : EMBER_KIND_KERNEL;
}

/* A call that bears the name of its work has only its stats to say what it does. */
static EmberPurpose
find_purpose (const Event *event)
{
  const EmberStats *stats = &event->stats;

  if (ember_stats_have (stats, EMBER_STAT_COPY))
    return ember_stat_find_number (stats->values[EMBER_STAT_COPY].bytes, "async:") == 0 ? EMBER_PURPOSE_BLOCKING_COPY
                                                                                        : EMBER_PURPOSE_ASYNC_COPY;
  if (ember_stats_have (stats, EMBER_STAT_MEMSET))
    return EMBER_PURPOSE_ASYNC_COPY;
  return event->type->is_call ? EMBER_PURPOSE_NONE : EMBER_PURPOSE_LAUNCH;
}

static EmberMeaning
describe_host_event (const Event *event, EmberDetail *detail)
{
  gint64 step = ember_stats_get_number (&event->stats, EMBER_STAT_STEP);

  if (ember_stats_have (&event->stats, EMBER_STAT_CORRELATION))
    return (EmberMeaning){ EMBER_KIND_API, (guint8) find_purpose (event) };
  if (ember_stats_have (&event->stats, EMBER_STAT_STEP))
    {
      detail->count = step >= 0 && step < EMBER_NONE ? (guint32) step : EMBER_NONE;
      return (EmberMeaning){ EMBER_KIND_RANGE, EMBER_PURPOSE_STEP };
    }
  return (EmberMeaning){ EMBER_KIND_OP,
                         .flags = event->type->is_operator || ember_stats_have (&event->stats, EMBER_STAT_HLO_OP)
                                      ? EMBER_FLAG_OPERATOR
                                      : 0 };
}

static EmberMeaning
describe (const Line *line, const Event *event, EmberDetail *detail)
{
  if (event->is_instant)
    return (EmberMeaning){ EMBER_KIND_MARK };
  if (line->type == LINE_THREAD)
    return describe_host_event (event, detail);
  if (line->type == LINE_OVERVIEW)
    return (EmberMeaning){ EMBER_KIND_OVERVIEW,
                           .flags = line->plane->group->device != EMBER_ABSENT ? EMBER_FLAG_GPU_RANGE : 0 };
  return (EmberMeaning){ (guint8) (line->type == LINE_OPS ? EMBER_KIND_KERNEL
                                                          : describe_work (line->plane, event, detail)) };
}

/* One event hands work to another by a type of context and an id. */
static void
add_flow (const Line *line, const Event *event, EmberStat id, EmberStat type, EmberFlowFlags flags)
{
  if (ember_stats_have (&event->stats, id))
    ember_builder_add_flow_point (line->plane->builder, line->track, event->start,
                                  event->stats.values[id].value
                                      + ((guint64) ember_or_zero (ember_stats_get_number (&event->stats, type)) << 56),
                                  flags);
}

static void
add_slice (const Line *line, const Event *event)
{
  EmberBuilder *builder = line->plane->builder;
  EmberDetail detail = EMBER_DETAIL_INIT;
  const EmberMeaning meaning = describe (line, event, &detail);
  gboolean is_launch_or_work = meaning.kind == EMBER_KIND_API || ember_kind_is_gpu_work (meaning.kind);
  EmberSlice *slice =
      ember_builder_add_slice (builder, line->track, meaning.kind, event->type->name, event->start, event->duration);

  slice->purpose = meaning.purpose;
  slice->flags |= meaning.flags;
  slice->args = event->args;
  slice->detail = event->type->detail;
  if (is_launch_or_work)
    {
      slice->correlation =
          ember_builder_add_correlation (builder, ember_stats_get_number (&event->stats, EMBER_STAT_CORRELATION));
      detail.operator_name = line->type == LINE_OPS ? event->type->name : find_operator (line->plane, &event->stats);
      detail.operator_name = detail.operator_name ? detail.operator_name : event->type->operator_name;
    }
  detail.end_args = event->type->args;
  if (detail.operator_name || ember_kind_is_gpu_work (meaning.kind) || meaning.purpose == EMBER_PURPOSE_STEP)
    slice->detail = ember_builder_add_detail (builder, &detail);
  add_flow (line, event, EMBER_STAT_PRODUCER, EMBER_STAT_PRODUCER_TYPE, EMBER_FLOW_STARTS);
  add_flow (line, event, EMBER_STAT_CONSUMER, EMBER_STAT_CONSUMER_TYPE, 0);
}

/* An event that sums up several has a count in place of its start. */
static void
add_total (const Line *line, const Event *event)
{
  EmberDetail unused = EMBER_DETAIL_INIT;
  EmberTotal *total =
      ember_builder_add_total (line->plane->builder, describe (line, event, &unused).kind, event->type->name, NULL);

  total->device = line->plane->group->device != EMBER_ABSENT ? line->plane->group : NULL;
  total->calls = event->count;
  total->total = total->self = MAX (event->duration, 0);
}

static void
read_event (const Line *line, EmberWire message)
{
  EmberBuilder *builder = line->plane->builder;
  Event event;

  parse_event (line, message, &event);
  if (line->type == LINE_COUNTERS)
    ember_builder_add_point (
        builder, ember_builder_get_track (builder, line->plane->group, EMBER_TRACK_COUNTER, event.type->name),
        event.start, event.stats.number);
  else if (event.count > 0)
    add_total (line, &event);
  else
    add_slice (line, &event);
}

static const EmberTerm *
find_term (EmberWire name)
{
  g_autofree char *text = g_strndup ((const char *) name.at, MIN (ember_wire_length (name), 64));

  return ember_producers_find (EMBER_IN_DEVICE_LINE, text);
}

gboolean
ember_line_is_stream (EmberWire message)
{
  const EmberTerm *term = find_term (ember_wire_find (message, LINE_NAME).bytes);

  return term && !(term->traits & EMBER_TRAIT_NESTS);
}

/* Only streams, or on a TPU the ops, are a device's work. Its other lines go over the same time again. */
static LineType
identify (const EmberPlane *plane, EmberWire message, const char *name)
{
  if (g_str_equal (name, "_counters_"))
    return LINE_COUNTERS;
  if (plane->group->device == EMBER_ABSENT)
    return plane->is_host ? LINE_THREAD : LINE_OVERVIEW;
  if (ember_line_is_stream (message))
    return LINE_STREAM;
  return !plane->has_streams && find_term (ember_wire_find (message, LINE_NAME).bytes) ? LINE_OPS : LINE_OVERVIEW;
}

static EmberTrack *
make_track (EmberPlane *plane, EmberTrackRole role, gint64 id, guint32 name)
{
  EmberTrack *track = ember_builder_get_track (plane->builder, plane->group, role, id);

  track->name = name;
  track->thread = role == EMBER_TRACK_THREAD ? id : EMBER_ABSENT;
  track->stream = role == EMBER_TRACK_STREAM && plane->has_streams ? id : EMBER_ABSENT;
  /* The derived lines have negative ids, and belong under the streams. */
  track->order = id < 0 && role != EMBER_TRACK_THREAD ? id & G_MAXINT64 : id;
  return track;
}

static void
move_loops (const Line *line, gint64 id)
{
  EmberBuilder *builder = line->plane->builder;
  EmberTrack *track = line->track;
  EmberTrack *loops =
      make_track (line->plane, EMBER_TRACK_ANNOTATIONS, id, ember_builder_intern (builder, "XLA loops", -1));
  guint kept = 0;

  ember_demote_loops (track, EMBER_KIND_KERNEL);
  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice slice = track->slices[i];

      if (slice.kind == EMBER_KIND_OVERVIEW)
        *ember_builder_add_slice (builder, loops, slice.kind, slice.name, slice.start, slice.duration) = slice;
      else
        track->slices[kept++] = slice;
    }
  track->n_slices = kept;
}

gboolean
ember_plane_read_line (EmberPlane *self, EmberWire message, GError **error)
{
  static const EmberTrackRole roles[] = { EMBER_TRACK_THREAD, EMBER_TRACK_STREAM, EMBER_TRACK_STREAM,
                                          EMBER_TRACK_ANNOTATIONS, EMBER_TRACK_ANNOTATIONS };
  guint32 name = ember_plane_intern (self, ember_wire_find (message, LINE_NAME).bytes);
  gint64 id = (gint64) ember_wire_find (message, LINE_ID).value;
  Line line = { self, identify (self, message, ember_builder_string (self->builder, name)),
                .start = ember_wire_find (message, LINE_START).value };
  guint count = 0;

  line.track = make_track (self, roles[line.type], id, name);
  for (EmberWireField field; ember_wire_next (&message, &field);)
    {
      if (field.number == LINE_EVENT)
        read_event (&line, field.bytes);
      else if (field.number == LINE_DISPLAY_NAME && ember_wire_length (field.bytes) > 0)
        line.track->name = ember_plane_intern (self, field.bytes);
      if (count++ % EVENTS_PER_CHECK == 0
          && (g_cancellable_set_error_if_cancelled (self->cancellable, error)
              || !ember_builder_check_room (self->builder, 0, error)))
        return FALSE;
    }
  self->is_damaged |= ember_wire_length (message) > 0;
  if (line.type == LINE_OPS && line.track->n_slices > 0)
    move_loops (&line, id);
  return TRUE;
}
