/* Track events: slices, instants, counter values and flows, and the phases of JSON that Chrome still writes. */
#include "import/perfetto/ember-perfetto.h"

/* TrackEvent */
enum
{
  TIME_DELTA = 1,
  CATEGORY_ID = 3,
  ANNOTATION = 4,
  LEGACY = 6,
  TYPE = 9,
  NAME_ID = 10,
  TRACK = 11,
  TIME_ABSOLUTE = 16,
  CATEGORY = 22,
  NAME = 23,
  COUNTER = 30,
  OLD_FLOW = 36,
  OLD_LAST_FLOW = 42,
  REAL_COUNTER = 44,
  FLOW = 47,
  LAST_FLOW = 48
};

/* LegacyEvent */
enum
{
  LEGACY_NAME_ID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION = 3,
  LEGACY_ID = 6,
  LEGACY_BIND_ID = 8,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
  LEGACY_BINDS_ENCLOSING = 12,
  LEGACY_FLOW_DIRECTION = 13
};

typedef struct
{
  EmberWire message, legacy;
  EmberWire annotations; /* from the first to the last, or NULL */
  gint64 time;
  guint64 track, first_flow;
  guint32 name, category; /* words */
  char phase;             /* as JSON would have it */
  double value;
  gboolean has_track, has_flows;
} Parsed;

static inline Parsed
parse (EmberPerfetto *self, EmberWire message, gint64 time)
{
  static const char phases[] = { 0, 'B', 'E', 'i', 'c' };
  Parsed event = { message, { message.end, message.end }, .time = time };
  const guint8 *start = message.at; /* of the field */
  guint64 id;

  for (EmberWireField field; ember_wire_next (&message, &field); start = message.at)
    switch (field.number)
      {
      case TYPE:
        event.phase = phases[field.value < G_N_ELEMENTS (phases) ? field.value : 0];
        break;
      case TRACK:
        event.track = field.value;
        event.has_track = TRUE;
        break;
      case NAME_ID:
        event.name = ember_perfetto_find_word (self, EMBER_INTERNED_EVENT_NAME, field.value);
        break;
      case NAME:
        event.name = ember_perfetto_add_word (self, field.bytes);
        break;
      case CATEGORY_ID:
        if (!event.category && ember_wire_take_number (&field, EMBER_WIRE_VARINT, &id))
          event.category = ember_perfetto_find_word (self, EMBER_INTERNED_CATEGORY, id);
        break;
      case CATEGORY:
        event.category = event.category ? event.category : ember_perfetto_add_word (self, field.bytes);
        break;
      case ANNOTATION:
        event.annotations = (EmberWire){ event.annotations.at ? event.annotations.at : start, message.at };
        break;
      case COUNTER:
      case REAL_COUNTER:
        event.value = field.number == COUNTER ? (double) (gint64) field.value : ember_wire_double (field);
        break;
      case FLOW:
      case LAST_FLOW:
      case OLD_FLOW:
      case OLD_LAST_FLOW:
        event.first_flow = event.has_flows ? event.first_flow : field.value;
        event.has_flows = TRUE;
        break;
      case LEGACY:
        event.legacy = field.bytes;
        break;
      case TIME_DELTA:
      case TIME_ABSOLUTE:
        id = field.number == TIME_DELTA ? self->sequence->microseconds += field.value : field.value;
        event.time = time == EMBER_ABSENT ? (gint64) (id * EMBER_MICROSECOND) : time;
        break;
      default:
        break;
      }
  if (ember_wire_length (message) > 0)
    event.name = EMBER_NONE;
  return event;
}

static void
add_flow (EmberPerfetto *self, EmberPerfettoTrack *track, EmberPerfettoFlow flow)
{
  *(EmberPerfettoFlow *) ember_perfetto_append (self, &track->flows, sizeof flow) = flow;
}

static void
add_flows (EmberPerfetto *self, EmberPerfettoTrack *track, const Parsed *event)
{
  EmberWire message = event->message;

  for (EmberWireField field; ember_wire_next (&message, &field);)
    {
      gboolean is_old = field.number == OLD_FLOW || field.number == OLD_LAST_FLOW;
      EmberFlowFlags flags = field.number == LAST_FLOW || field.number == OLD_LAST_FLOW ? EMBER_FLOW_ENDS : 0;

      for (guint64 id; (is_old || field.number == FLOW || field.number == LAST_FLOW)
                       && ember_wire_take_number (&field, is_old ? EMBER_WIRE_VARINT : EMBER_WIRE_FIXED64, &id);)
        add_flow (self, track, (EmberPerfettoFlow){ event->time, id, flags });
    }
}

static void
add_point (EmberPerfetto *self, EmberPerfettoTrack *track, EmberPoint point)
{
  *(EmberPoint *) ember_perfetto_append (self, &track->points, sizeof point) = point;
}

static const EmberTerm *
find_domain (EmberPerfetto *self, guint32 category)
{
  static const EmberTerm plain = { .kind = EMBER_KIND_OP };

  if (category >= self->domains->len)
    g_array_set_size (self->domains, category + 1);

  const EmberTerm **term = &g_array_index (self->domains, const EmberTerm *, category);
  if (!*term)
    *term = ember_producers_find (EMBER_IN_DOMAIN, ember_strings_get (self->words, category));
  return *term = *term ? *term : &plain;
}

/* The SDK makes a process's flow ids unique by a XOR with the id of its track, which leaves ROCm's correlation id. */
static guint32
find_correlation (EmberPerfetto *self, const Parsed *event, const EmberPerfettoKeys *keys)
{
  guint64 unscoped = event->first_flow ^ self->sequence->process_track;
  gint64 id = ember_perfetto_get_key (keys, EMBER_KEY_CORRELATION);

  if (id == EMBER_ABSENT && event->has_flows && unscoped <= G_MAXINT32)
    id = (gint64) unscoped;
  self->has_correlations |= id != EMBER_ABSENT;
  return ember_builder_add_correlation (self->builder, id);
}

static EmberKind
find_kind (EmberPerfetto *self, const Parsed *event)
{
  const EmberTerm *term = find_domain (self, event->category);
  const EmberTerm *task = term->traits & EMBER_TRAIT_MIXED
                              ? ember_producers_find (EMBER_IN_TASK, ember_strings_get (self->words, event->name))
                              : NULL;

  return task && ember_kind_is_gpu_work (task->kind) ? task->kind : term->kind;
}

static inline guint32
read_annotations (EmberPerfetto *self, EmberWire message, EmberPerfettoKeys *keys)
{
  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == ANNOTATION)
      ember_perfetto_read_annotation (self, field.bytes, keys);
  return ember_arg_writer_end (self->args);
}

static void
add_slice (EmberPerfetto *self, EmberPerfettoTrack *track, const Parsed *parsed, EmberPerfettoStep step,
           gint64 duration)
{
  EmberPerfettoEvent *event = ember_perfetto_inbox_add (self->inbox, track);
  EmberKind kind = step == EMBER_PERFETTO_END                             ? EMBER_KIND_OP
                   : step == EMBER_PERFETTO_WHOLE && parsed->phase != 'X' ? EMBER_KIND_MARK
                                                                          : find_kind (self, parsed);
  EmberPerfettoKeys keys;

  keys.present = 0;

  guint32 args = parsed->annotations.at ? read_annotations (self, parsed->annotations, &keys) : 0;
  guint32 name = step == EMBER_PERFETTO_END ? 0 : ember_perfetto_get_name (self, parsed->name);
  guint32 correlation =
      kind == EMBER_KIND_API || ember_kind_is_gpu_work (kind) ? find_correlation (self, parsed, &keys) : EMBER_NONE;
  *event = (EmberPerfettoEvent){ parsed->time, duration, args, correlation, 0, name, step, kind };
  self->pending_bytes += sizeof *event;
  if (step != EMBER_PERFETTO_END && !track->category)
    track->category = ember_perfetto_get_name (self, parsed->category);
  /* rocprofv3 describes the tracks of its threads as plain ones. */
  if (kind == EMBER_KIND_API && track->tid == EMBER_ABSENT)
    track->tid = MAX (ember_perfetto_get_key (&keys, EMBER_KEY_THREAD), 0);
  if (ember_kind_is_gpu_work (kind))
    ember_perfetto_place_work (self, track, event, &keys);
  if (parsed->has_flows && correlation == EMBER_NONE)
    add_flows (self, track, parsed);
}

static guint64
mix (guint64 hash, guint64 number)
{
  hash = (hash ^ number) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

/* Returns: what the events of one legacy operation share. An id is its process's own unless it says otherwise. */
static guint64
identify_legacy (EmberPerfetto *self, const Parsed *event, gboolean is_global_by_default)
{
  const EmberWireField plain = ember_wire_find (event->legacy, LEGACY_ID);
  const EmberWireField global = ember_wire_find (event->legacy, LEGACY_GLOBAL_ID);
  gboolean is_global = global.number || (plain.number && is_global_by_default);

  return mix (mix (mix (1, event->category), is_global ? 0 : self->sequence->process_track),
              plain.value | global.value | ember_wire_find (event->legacy, LEGACY_LOCAL_ID).value);
}

static EmberPerfettoTrack *
get_legacy_track (EmberPerfetto *self, guint64 uuid)
{
  EmberPerfettoTrack *track = ember_perfetto_get_track (self, uuid);

  track->parent = track->parent ? track->parent : self->sequence->default_track;
  return track;
}

static void
add_legacy_counters (EmberPerfetto *self, const Parsed *event)
{
  EmberWire message = event->message;

  for (EmberWireField field; ember_wire_next (&message, &field);)
    {
      double value = NAN;
      guint32 key = field.number == ANNOTATION ? ember_perfetto_read_number (self, field.bytes, &value) : 0;
      if (isnan (value))
        continue;

      EmberPerfettoTrack *track =
          get_legacy_track (self, mix (mix (identify_legacy (self, event, FALSE), event->name), key));
      const char *name = ember_strings_get (self->words, event->name), *series = ember_strings_get (self->words, key);
      if (!track->name)
        track->name = g_str_equal (series, "value")
                          ? ember_perfetto_get_name (self, event->name)
                          : ember_builder_intern_printf (self->builder, "%s %s", name, series);
      add_point (self, track, (EmberPoint){ event->time, value });
    }
}

static void
add_legacy (EmberPerfetto *self, EmberPerfettoTrack *thread, const Parsed *event)
{
  gboolean binds_enclosing = ember_wire_find (event->legacy, LEGACY_BINDS_ENCLOSING).value != 0;

  if (strchr ("bSeFnTp", event->phase))
    add_slice (self, get_legacy_track (self, identify_legacy (self, event, FALSE)), event,
               strchr ("bS", event->phase)   ? EMBER_PERFETTO_BEGIN
               : strchr ("eF", event->phase) ? EMBER_PERFETTO_END
                                             : EMBER_PERFETTO_WHOLE,
               0);
  else if (strchr ("stf", event->phase))
    add_flow (self, thread,
              (EmberPerfettoFlow){ event->time, identify_legacy (self, event, TRUE),
                                   event->phase == 's' ? EMBER_FLOW_STARTS
                                   : event->phase == 't'
                                       ? 0
                                       : EMBER_FLOW_ENDS | (binds_enclosing ? 0 : EMBER_FLOW_TO_NEXT) });
  else if (event->phase == 'C')
    add_legacy_counters (self, event);
  else if (event->phase == 'X')
    add_slice (self, thread, event, EMBER_PERFETTO_WHOLE,
               (gint64) (ember_wire_find (event->legacy, LEGACY_DURATION).value * EMBER_MICROSECOND));
  else if (strchr ("IR", event->phase))
    add_slice (self, thread, event, EMBER_PERFETTO_WHOLE, 0);
}

/* Returns: the direction of the flow that is bound to the event: 0 for none, 1 for in, 2 for out and 3 for both */
static guint64
read_legacy (EmberPerfetto *self, Parsed *event)
{
  const EmberWireField name = ember_wire_find (event->legacy, LEGACY_NAME_ID);

  if (!event->name && name.number)
    event->name = ember_perfetto_find_word (self, EMBER_INTERNED_EVENT_NAME, name.value);
  if (!event->phase)
    {
      event->phase = (char) (ember_wire_find (event->legacy, LEGACY_PHASE).value & 0x7f);
      event->has_track &= event->track != 0;
    }
  return ember_wire_find (event->legacy, LEGACY_FLOW_DIRECTION).value;
}

void
ember_perfetto_read_event (EmberPerfetto *self, EmberWire message, gint64 time)
{
  static const EmberFlowFlags directions[] = { 0, EMBER_FLOW_ENDS, EMBER_FLOW_STARTS, 0 };
  Parsed event = parse (self, message, time);
  guint64 direction = ember_wire_length (event.legacy) > 0 ? read_legacy (self, &event) : 0;

  if (event.name == EMBER_NONE || event.category == EMBER_NONE || event.time == EMBER_ABSENT || !event.phase)
    {
      ember_builder_note (self->builder, EMBER_NOTE_BAD_EVENT, self->position);
      return;
    }

  EmberPerfettoTrack *track =
      ember_perfetto_get_track (self, event.has_track ? event.track : self->sequence->default_track);
  if (event.phase == 'B' || event.phase == 'E')
    add_slice (self, track, &event, event.phase == 'B' ? EMBER_PERFETTO_BEGIN : EMBER_PERFETTO_END, EMBER_ABSENT);
  else if (event.phase == 'i')
    add_slice (self, track, &event, EMBER_PERFETTO_WHOLE, 0);
  else if (event.phase == 'c')
    add_point (self, track, (EmberPoint){ event.time, event.value });
  else
    add_legacy (self, track, &event);
  if (direction > 0 && direction < G_N_ELEMENTS (directions))
    add_flow (
        self, track,
        (EmberPerfettoFlow){ event.time, ember_wire_find (event.legacy, LEGACY_BIND_ID).value, directions[direction] });
}
