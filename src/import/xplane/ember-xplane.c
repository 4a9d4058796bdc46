/* XPlane, which JAX, TensorFlow and other XLA programs write: one protobuf message, with a plane for the host and for
 * each device. It is held whole, since the names in a plane follow its events. */
#include "import/xplane/ember-xplane.h"

#include "import/ember-lines.h"

#include <glib/gi18n.h>

/* Protobuf's own limit on a message. */
#define LONGEST_FILE ((gsize) 2 << 30)

/* XSpace, XPlane and the entries of a map */
enum
{
  SPACE_PLANE = 1,
  SPACE_ERROR,
  SPACE_WARNING,
  SPACE_HOST,

  PLANE_NAME = 2,
  PLANE_LINE,
  PLANE_EVENT_TYPE,
  PLANE_STAT_TYPE,
  PLANE_STAT,

  ENTRY_KEY = 1,
  ENTRY_VALUE
};

enum
{
  LONGEST_NAME = 1 << 10,
  LOW_IDS = 1 << 12
};

void
ember_types_add (EmberTypes *self, guint64 id, gpointer type)
{
  g_hash_table_insert (self->all, GSIZE_TO_POINTER (id), type);
  if (id >= LOW_IDS)
    return;
  if (id >= self->low->len)
    g_ptr_array_set_size (self->low, (int) id + 1);
  self->low->pdata[id] = type;
}

static char *
copy_text (EmberWire text)
{
  return g_utf8_make_valid ((const char *) text.at, (gssize) MIN (ember_wire_length (text), LONGEST_NAME));
}

/* Returns: the N of "/device:GPU:N", or absent. A part of a device, such as a SparseCore, has more after it. */
static gint64
find_device (const char *name)
{
  const char *colon = ember_after (name, "/device:") && !ember_after (name, "/device:CPU") ? strrchr (name, ':') : NULL;
  gint64 number;

  return colon && colon[1] && !*ember_read_digits (colon + 1, &number) ? number : EMBER_ABSENT;
}

static void
read_names (EmberPlane *self, EmberWire message)
{
  for (EmberWireField field; ember_wire_next_full (&message, &field, TRUE);)
    if (field.number == PLANE_LINE)
      self->has_streams |= ember_line_is_stream (field.bytes);
    else if (field.number == PLANE_STAT_TYPE)
      ember_plane_add_stat_type (self, ember_wire_find (field.bytes, ENTRY_KEY).value,
                                 ember_wire_find (field.bytes, ENTRY_VALUE).bytes);
    else if (field.number == PLANE_EVENT_TYPE)
      ember_types_add (
          &self->event_types, ember_wire_find (field.bytes, ENTRY_KEY).value,
          g_memdup2 (&(EmberEventType){ ember_wire_find (field.bytes, ENTRY_VALUE).bytes }, sizeof (EmberEventType)));
}

static void
describe_group (EmberPlane *self, EmberWire message, const char *name)
{
  gint64 device = find_device (name);
  EmberStats stats = { 0 };

  for (EmberWireField field; ember_wire_next (&message, &field);)
    if (field.number == PLANE_STAT)
      ember_plane_read_stat (self, field.bytes, &stats, FALSE);
  if (ember_stats_have (&stats, EMBER_STAT_START_TIME))
    ember_builder_get_run (self->builder)->epoch = ember_stats_get_number (&stats, EMBER_STAT_START_TIME);
  if (device == EMBER_ABSENT)
    {
      guint32 title = ember_builder_intern (self->builder, name, -1);

      self->is_host = !ember_after (name, "/device:") || ember_after (name, "/device:CPU");
      self->group = ember_builder_get_process (self->builder, title);
      self->group->name = title;
      self->group->pid = ember_stats_get_number (&stats, EMBER_STAT_PROCESS);
      return;
    }
  self->group = ember_builder_get_device (self->builder, device);
  self->group->multiprocessors = ember_stats_get_number (&stats, EMBER_STAT_CORES);
  self->group->memory = ember_stats_get_number (&stats, EMBER_STAT_MEMORY);
  if (ember_stats_have (&stats, EMBER_STAT_MODEL))
    self->group->name = ember_plane_intern (self, stats.values[EMBER_STAT_MODEL].bytes);
}

static gboolean
read_plane (EmberPlane self, EmberWire message, EmberPosition position, GError **error)
{
  g_autofree char *name = copy_text (ember_wire_find (message, PLANE_NAME).bytes);
  g_autoptr (GHashTable) event_types = self.event_types.all = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (GHashTable) stat_types = self.stat_types.all =
      g_hash_table_new_full (NULL, NULL, NULL, ember_stat_type_free);
  g_autoptr (GPtrArray) low_event_types = self.event_types.low = g_ptr_array_new ();
  g_autoptr (GPtrArray) low_stat_types = self.stat_types.low = g_ptr_array_new ();

  /* It holds only compiled programs. */
  if (g_str_equal (name, "/host:metadata"))
    return TRUE;
  read_names (&self, message);
  describe_group (&self, message, name);
  self.is_damaged = !ember_wire_is_message (message);
  for (EmberWireField field; ember_wire_next_full (&message, &field, TRUE);)
    if (field.number == PLANE_LINE && !ember_plane_read_line (&self, field.bytes, error))
      return FALSE;
  if (self.is_damaged && position.unit != EMBER_NOWHERE)
    ember_builder_note_full (self.builder, EMBER_NOTE_BAD_EVENT, position, 1, name);
  return TRUE;
}

static void
read_remark (EmberBuilder *builder, const EmberWireField *field)
{
  g_autofree char *text = copy_text (field->bytes);

  if (field->number == SPACE_HOST)
    ember_builder_add_fact (builder, N_ ("Host"), text);
  else if (field->number == SPACE_ERROR || field->number == SPACE_WARNING)
    ember_builder_note_full (builder,
                             strcasestr (text, "drop") ? EMBER_NOTE_PROFILER_LOSS : EMBER_NOTE_PROFILER_MESSAGE,
                             EMBER_NO_POSITION, 1, text);
}

static gboolean
read_space (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autoptr (GBytes) bytes = ember_input_read_all (input, LONGEST_FILE, error);
  if (!bytes)
    return FALSE;

  g_autoptr (EmberArgWriter) args = ember_arg_writer_new (builder);
  const EmberWire whole = ember_wire (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  EmberWire rest = whole;
  for (EmberWireField field; rest.at < rest.end;)
    {
      EmberPosition position = EMBER_BYTE ((gsize) (rest.at - whole.at));
      gboolean is_whole = ember_wire_next (&rest, &field);

      if (!is_whole)
        ember_builder_note_cut (builder, position);
      if (!is_whole && !ember_wire_next_full (&rest, &field, TRUE))
        break;
      if (field.number != SPACE_PLANE)
        read_remark (builder, &field);
      else if (!read_plane ((EmberPlane){ builder, input->cancellable, args }, field.bytes,
                            is_whole ? position : EMBER_NO_POSITION, error))
        return FALSE;
    }
  return TRUE;
}

/* There is no magic, and a Perfetto trace starts alike, so the first plane's name decides. */
static gboolean
sniff (const EmberInput *input)
{
  EmberWire head = ember_wire (input->head, input->head_length);
  EmberWireField plane;

  if (!ember_wire_next_full (&head, &plane, TRUE) || plane.number != SPACE_PLANE)
    return FALSE;

  g_autofree char *name = copy_text (ember_wire_find (plane.bytes, PLANE_NAME).bytes);
  return g_str_has_prefix (name, "/host:") || g_str_has_prefix (name, "/device:")
         || g_str_equal (name, "Task Environment");
}

const EmberFormat ember_format_xplane = { "xplane", sniff, read_space };
