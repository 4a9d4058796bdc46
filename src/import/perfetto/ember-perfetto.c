/* A Perfetto trace is a run of packets. It is streamed: only the packet in hand need be in memory. */
#include "import/perfetto/ember-perfetto.h"

#include "import/ember-format.h"
#include "import/ember-unzstd.h"

#include <glib/gi18n.h>

enum
{
  READ_SIZE = 1 << 18,
  LONGEST_PACKET = 128 << 20,
  PACKET_TAG = 0x0a,
  SNIFFED_PACKETS = 8
};

/* TracePacket */
enum
{
  SNAPSHOT = 6,
  TIMESTAMP = 8,
  SEQUENCE = 10,
  EVENT = 11,
  INTERNED = 12,
  FLAGS = 13,
  STATISTICS = 35,
  STATE_CLEARED = 41,
  FOLLOWS_LOSS = 42,
  PROCESS = 43,
  THREAD = 44,
  ZLIB_PACKETS = 50,
  GPU_COUNTERS = 52,
  RENDER_STAGE = 53,
  CLOCK = 58,
  DEFAULTS = 59,
  TRACK = 60,
  ZSTD_PACKETS = 133
};

enum
{
  FLAG_STATE_CLEARED = 1,
  FLAG_NEEDS_STATE = 2
};

/* It is cleared for each packet, so it stays small: rare fields are read again from the packet's bytes. */
typedef struct
{
  guint64 sequence, flags, timestamp, clock;
  EmberWire content;
  guint32 kind; /* the number of the content's field */
  guint8 has_timestamp, follows_loss, has_snapshot, has_state;
} Packet;

/* Returns: (nullable): the name of a kind of packet that is not read; "" for one that only describes the recording */
static const char *
name_unread (guint32 number)
{
  static const char *const names[] = {
    [1] = "ftrace_events",
    [2] = "process_tree",
    [4] = "inode_file_map",
    [5] = "chrome_events",
    [7] = "sys_stats",
    [9] = "process_stats",
    [33] = "",
    [34] = "",
    [36] = "",
    [37] = "profile_packet",
    [38] = "battery",
    [39] = "android_log",
    [40] = "power_rails",
    [45] = "",
    [46] = "",
    [47] = "",
    [48] = "",
    [49] = "",
    [51] = "",
    [54] = "streaming_profile_packet",
    [56] = "heap_graph",
    [62] = "vulkan_memory_event",
    [63] = "gpu_log",
    [65] = "vulkan_api_event",
    [66] = "perf_sample",
    [67] = "",
    [69] = "",
    [71] = "gpu_mem_total_event",
    [72] = "",
    [73] = "memory_tracker_snapshot",
    [76] = "frame_timeline_event",
    [89] = "",
  };

  return number < G_N_ELEMENTS (names) ? names[number] : NULL;
}

static void
note_unread (EmberPerfetto *self, guint32 number)
{
  const char *name = name_unread (number);
  g_autofree char *numbered = name ? NULL : g_strdup_printf (_ ("packets with field %u"), number);

  if (!name || *name)
    ember_builder_note_full (self->builder, EMBER_NOTE_SKIPPED, self->position, 1, name ? name : numbered);
}

/* A full buffer overwrites its oldest data, or refuses new. */
static void
read_statistics (EmberPerfetto *self, EmberWire message)
{
  enum
  {
    BUFFER = 1,
    CHUNKS_OVERWRITTEN = 3,
    CHUNKS_DISCARDED = 18
  };

  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == BUFFER
        && (ember_wire_find (field.bytes, CHUNKS_OVERWRITTEN).value
            || ember_wire_find (field.bytes, CHUNKS_DISCARDED).value))
      ember_builder_note_full (self->builder, EMBER_NOTE_PROFILER_LOSS, EMBER_NO_POSITION, 1,
                               _ ("its buffer was full"));
}

static inline __attribute__ ((always_inline)) gboolean
parse_packet (EmberWire message, Packet *packet)
{
  for (EmberWireField field; ember_wire_next (&message, &field);)
    switch (field.number)
      {
      case TIMESTAMP:
        packet->timestamp = field.value;
        packet->has_timestamp = TRUE;
        break;
      case SEQUENCE:
        packet->sequence = field.value;
        break;
      case FLAGS:
        packet->flags |= field.value;
        break;
      case STATE_CLEARED:
        packet->flags |= field.value ? FLAG_STATE_CLEARED : 0;
        break;
      case FOLLOWS_LOSS:
        packet->follows_loss = field.value != 0;
        break;
      case CLOCK:
        packet->clock = field.value;
        break;
      case DEFAULTS:
      case SNAPSHOT:
      case INTERNED:
        packet->has_state = TRUE;
        packet->has_snapshot |= field.number == SNAPSHOT;
        break;
      default:
        if (field.type != EMBER_WIRE_BYTES)
          break;
        packet->kind = field.number;
        packet->content = field.bytes;
      }
  return ember_wire_length (message) == 0;
}

static void
read_state (EmberPerfetto *self, EmberWire message)
{
  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == DEFAULTS)
      ember_perfetto_read_defaults (self, field.bytes);
    else if (field.number == SNAPSHOT)
      ember_perfetto_read_snapshot (self, field.bytes);
    else if (field.number == INTERNED)
      ember_perfetto_read_interned (self, field.bytes);
}

/* What a packet says of its sequence holds for its own event, wherever in its bytes it stands.
 * Returns: FALSE if the packet leans on others that were lost */
static inline gboolean
apply_state (EmberPerfetto *self, EmberWire message, const Packet *packet)
{
  if (!self->sequence || packet->sequence != self->sequence_id)
    ember_perfetto_choose_sequence (self, packet->sequence);

  EmberPerfettoSequence *sequence = self->sequence;
  if (packet->follows_loss && sequence->has_packets)
    {
      ember_builder_note_full (self->builder, EMBER_NOTE_PROFILER_LOSS, self->position, 1, _ ("it dropped packets"));
      sequence->has_lost_state = TRUE;
    }
  sequence->has_packets = TRUE;
  if (packet->flags & FLAG_STATE_CLEARED)
    ember_perfetto_clear_sequence (sequence);
  if (sequence->has_lost_state && (packet->flags & FLAG_NEEDS_STATE))
    return FALSE;
  if (packet->has_state)
    read_state (self, message);
  return TRUE;
}

static void
read_content (EmberPerfetto *self, const Packet *packet)
{
  const EmberWire content = packet->content;
  gint64 time = packet->has_timestamp && !packet->has_snapshot
                    ? ember_perfetto_convert_time (self, packet->clock, packet->timestamp)
                    : EMBER_ABSENT;

  if (packet->kind == EVENT)
    ember_perfetto_read_event (self, content, time);
  else if (packet->kind == TRACK)
    ember_perfetto_read_track (self, content);
  else if (packet->kind == PROCESS)
    ember_perfetto_read_process (self, content, NULL);
  else if (packet->kind == THREAD)
    ember_perfetto_read_thread (self, content, NULL);
  else if (packet->kind == GPU_COUNTERS)
    ember_perfetto_read_gpu_counters (self, content, time);
  else if (packet->kind == RENDER_STAGE)
    ember_perfetto_read_render_stage (self, content, time);
  else if (packet->kind == STATISTICS)
    read_statistics (self, content);
  else if (packet->kind)
    note_unread (self, packet->kind);
}

typedef gssize (*ReadFunc) (gpointer source, void *buffer, gsize size, GError **error);

/* The file, or the inside of one of its compressed packets. */
typedef struct
{
  ReadFunc read;
  gpointer source;
  gboolean is_inner;
  guint64 offset; /* of the buffer */
  guint n_zeros;  /* in a row, between packets */
} Stream;

static void read_stream (EmberPerfetto *self, Stream *stream);

/* Damage ends it like a cut, which whoever reads the packets then sees. */
static gssize
read_unpacked (gpointer stream, void *buffer, gsize size, GError **error)
{
  gsize length = 0;

  if (!g_input_stream_read_all (stream, buffer, size, &length, NULL, NULL))
    g_input_stream_close (stream, NULL, NULL);
  return (gssize) length;
}

static void
unpack (EmberPerfetto *self, EmberWire packed, gboolean is_zstd) // NOLINT(misc-no-recursion): one level deep
{
  g_autoptr (GConverter) converter =
      is_zstd ? ember_unzstd_new () : G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB));
  g_autoptr (GInputStream) bytes =
      g_memory_input_stream_new_from_data (packed.at, (gssize) ember_wire_length (packed), NULL);
  g_autoptr (GInputStream) unpacked = g_converter_input_stream_new (bytes, converter);

  read_stream (self, &(Stream){ read_unpacked, unpacked, TRUE });
  if (g_input_stream_is_closed (unpacked) || (is_zstd && ember_unzstd_was_cut (converter)))
    ember_builder_note (self->builder, EMBER_NOTE_BAD_EVENT, self->position);
}

static inline void
read_packet (EmberPerfetto *self, const Stream *stream, EmberWire message) // NOLINT(misc-no-recursion)
{
  Packet packet = { 0 };
  gboolean is_whole = parse_packet (message, &packet);
  gboolean is_packed = packet.kind == ZLIB_PACKETS || packet.kind == ZSTD_PACKETS;

  if (!is_whole || (is_packed && stream->is_inner))
    ember_builder_note (self->builder, EMBER_NOTE_BAD_EVENT, self->position);
  else if (is_packed)
    unpack (self, packet.content, packet.kind == ZSTD_PACKETS);
  else if (apply_state (self, message, &packet))
    read_content (self, &packet);
}

/* Reads the whole packets in @wire, which moves past them. omnitrace leaves a NUL between two. */
static void
read_packets (EmberPerfetto *self, Stream *stream, EmberWire *wire) // NOLINT(misc-no-recursion)
{
  const guint8 *first = wire->at;

  for (EmberWireField field; wire->at < wire->end && !self->error;)
    {
      if (!stream->is_inner)
        self->position = EMBER_BYTE (stream->offset + (gsize) (wire->at - first));
      stream->n_zeros = *wire->at ? 0 : MIN (stream->n_zeros, 2) + 1;
      if (stream->n_zeros == 2)
        ember_builder_note (self->builder, EMBER_NOTE_ZERO_BYTES, self->position);
      if (stream->n_zeros > 0)
        wire->at++;
      else if (*wire->at == PACKET_TAG && ember_wire_next (wire, &field))
        read_packet (self, stream, field.bytes);
      else
        break;
    }
  stream->offset += (gsize) (wire->at - first);
}

/* Whether @rest could be the start of a packet. A length beyond the limit is far likelier damage than a packet. */
static gboolean
may_go_on (EmberWire rest)
{
  const gsize longest_varint = 10;
  guint64 length;

  if (rest.at == rest.end)
    return TRUE;
  return *rest.at++ == PACKET_TAG
         && (ember_wire_read_varint (&rest, &length) ? length <= LONGEST_PACKET
                                                     : ember_wire_length (rest) < longest_varint);
}

static void
read_stream (EmberPerfetto *self, Stream *stream) // NOLINT(misc-no-recursion)
{
  g_autofree guint8 *buffer = NULL;
  gsize kept = 0, room = 0;

  for (gboolean goes_on = TRUE; goes_on;)
    {
      if (kept >= room / 2)
        buffer = g_realloc (buffer, room = MAX (room * 2, READ_SIZE));

      gssize got = stream->read (stream->source, buffer + kept, room - kept, &self->error);
      EmberWire wire = ember_wire (buffer, kept + (gsize) MAX (got, 0));
      read_packets (self, stream, &wire);
      goes_on = !self->error && !g_cancellable_set_error_if_cancelled (self->cancellable, &self->error)
                && ember_builder_check_room (
                    self->builder, self->pending_bytes + room + ember_strings_bytes (self->words), &self->error)
                && (gsize) got == room - kept && may_go_on (wire);
      kept = ember_wire_length (wire);
      memmove (buffer, wire.at, kept);
    }
  if (kept > 0 && stream->is_inner)
    ember_builder_note (self->builder, EMBER_NOTE_BAD_EVENT, self->position);
  else if (kept > 0)
    ember_builder_note_cut (self->builder, EMBER_BYTE (stream->offset));
}

static gssize
read_input (gpointer input, void *buffer, gsize size, GError **error)
{
  return ember_input_read (input, buffer, size, error);
}

static void
free_key (gpointer key)
{
  if (key)
    g_string_free (key, TRUE);
}

static gboolean
read_trace (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autoptr (EmberArgWriter) args = ember_arg_writer_new (builder);
  g_autoptr (EmberStrings) words = ember_strings_new ();
  g_autoptr (GArray) names = g_array_new (FALSE, TRUE, sizeof (guint32));
  g_autoptr (GArray) domains = g_array_new (FALSE, TRUE, sizeof (gpointer));
  g_autoptr (GPtrArray) spelled_keys = g_ptr_array_new_with_free_func (free_key);
  g_autoptr (GHashTable) sequences = g_hash_table_new_full (NULL, NULL, NULL, ember_perfetto_free_sequence);
  g_autoptr (GHashTable) tracks_by_uuid = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GHashTable) process_names = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) gpu_counters = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) tracks = g_ptr_array_new_with_free_func (ember_perfetto_free_track);
  g_autoptr (GArray) clocks = g_array_new (FALSE, FALSE, sizeof (EmberPerfettoClock));
  g_autoptr (GArray) queues = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) stages = g_array_new (FALSE, FALSE, sizeof (guint32));
  EmberPerfetto self = { builder,
                         input->cancellable,
                         args,
                         .words = words,
                         names,
                         domains,
                         spelled_keys,
                         sequences,
                         tracks_by_uuid,
                         process_names,
                         gpu_counters,
                         tracks,
                         clocks,
                         { queues, stages },
                         .inbox = ember_perfetto_inbox_new () };

  ember_perfetto_add_keys (&self);
  read_stream (&self, &(Stream){ read_input, input });
  ember_perfetto_inbox_close (self.inbox);
  if (self.error)
    {
      g_propagate_error (error, self.error);
      return FALSE;
    }
  ember_perfetto_finish_tracks (&self);
  return TRUE;
}

static gboolean
is_telling (const EmberWireField *field)
{
  if (field->number == SEQUENCE)
    return field->type == EMBER_WIRE_VARINT;
  return field->type == EMBER_WIRE_BYTES
         && (field->number == SNAPSHOT || field->number == EVENT || field->number == TRACK
             || field->number == ZLIB_PACKETS || field->number == ZSTD_PACKETS);
}

/* There is no magic, and text may start with the same byte, a line feed. Text does not parse as packets for long. */
static gboolean
sniff (const EmberInput *input)
{
  EmberWire head = ember_wire (input->head, input->head_length);
  EmberWireField packet, field;
  gboolean is_known = FALSE;
  guint count = 0;

  for (; count < SNIFFED_PACKETS && head.at < head.end && *head.at == PACKET_TAG && ember_wire_next (&head, &packet);
       count++)
    {
      while (ember_wire_next (&packet.bytes, &field))
        is_known |= is_telling (&field);
      if (ember_wire_length (packet.bytes) > 0)
        return FALSE;
    }
  if (count > 0)
    return is_known && (count > 2 || !*head.at || may_go_on (head));

  /* One compressed packet can be longer than the head. */
  return *head.at == PACKET_TAG && ember_wire_next_full (&head, &packet, TRUE)
         && ember_wire_next_full (&packet.bytes, &field, TRUE)
         && (field.number == ZLIB_PACKETS || field.number == ZSTD_PACKETS);
}

const EmberFormat ember_format_perfetto = { "perfetto", sniff, read_trace };
