/* What a Perfetto trace says of GPUs: ROCm's annotated slices, and the packets of counters and render stages. */
#include "import/ember-lines.h"
#include "import/ember-rocm.h"
#include "import/perfetto/ember-perfetto.h"

/* Returns: the number that follows @word in a track's name, as in "QUEUE [0]"; or absent */
static gint64
find_number (const char *name, const char *word)
{
  const char *found = strcasestr (name, word);
  gint64 number;

  if (!found)
    return EMBER_ABSENT;
  found += strlen (word);
  found += strspn (found, " [");
  return ember_read_digits (found, &number) > found ? number : EMBER_ABSENT;
}

static gint64
either (gint64 first, gint64 second)
{
  return first >= 0 ? first : second;
}

/* A size is a product, or a text such as "(8,8,1)". */
static void
read_size (const EmberPerfettoKeys *keys, EmberPerfettoKey key, gint64 axes[3])
{
  const EmberWire text = keys->present & 1U << key ? keys->values[key].bytes : (EmberWire){ NULL };
  char copy[64] = "";
  const char *at = copy;

  axes[0] = ember_perfetto_get_key (keys, key);
  axes[1] = axes[2] = axes[0] > 0;
  if (text.at == text.end)
    return;
  memcpy (copy, text.at, MIN (ember_wire_length (text), sizeof copy - 1));
  for (guint axis = 0; axis < 3; axis++)
    at = ember_read_digits (at + strspn (at, "(, "), &axes[axis]);
}

static guint32
add_detail (EmberPerfetto *self, const EmberPerfettoKeys *keys)
{
  EmberDetail detail = EMBER_DETAIL_INIT;
  gint64 grid[3], workgroup[3];

  read_size (keys, EMBER_KEY_GRID, grid);
  read_size (keys, EMBER_KEY_WORKGROUP, workgroup);
  for (guint axis = 0; axis < 3; axis++)
    ember_rocm_set_axis (&detail, axis, grid[axis], workgroup[axis]);
  detail.static_smem = ember_rocm_count (ember_perfetto_get_key (keys, EMBER_KEY_SHARED_MEMORY));
  detail.bytes = either (ember_perfetto_get_key (keys, EMBER_KEY_BYTES), EMBER_ABSENT);
  return ember_builder_add_detail (self->builder, &detail);
}

static EmberTrack *
find_stream (EmberPerfetto *self, const EmberPerfettoTrack *track, const EmberPerfettoEvent *event,
             const EmberPerfettoKeys *keys)
{
  const char *title = ember_builder_string (self->builder, track->name);
  gboolean goes_to_gpu =
      event->kind == EMBER_KIND_MEMCPY && ember_rocm_copies_to_gpu (ember_builder_string (self->builder, event->name));
  gint64 agent = ember_perfetto_get_key (keys, goes_to_gpu ? EMBER_KEY_TARGET : EMBER_KEY_SOURCE);
  gint64 queue = ember_perfetto_get_key (keys, EMBER_KEY_QUEUE);

  for (EmberPerfettoKey key = EMBER_KEY_AGENT; key <= EMBER_KEY_DEVICE; key++)
    agent = either (agent, ember_perfetto_get_key (keys, key));
  if (agent < 0)
    agent =
        either (find_number (title, "agent"), either (find_number (title, "device"), find_number (title, "dispatch")));

  EmberGroup *device = ember_builder_get_device (self->builder, MAX (agent, 0));
  /* rocprof-sys gives the number that users know only here. */
  if (!track->stream)
    device->device = either (find_number (title, "kernel dispatch"), device->device);
  return ember_rocm_get_stream (self->builder,
                                &(EmberRocmPlace){ device, MAX (ember_perfetto_find_pid (self, track), 0),
                                                   ember_perfetto_get_key (keys, EMBER_KEY_STREAM),
                                                   queue >= 0 ? queue : find_number (title, "queue") });
}

/* rocprofv3 cuts kernels that overlap on a queue, so that they nest. Their annotations keep the true times. */
void
ember_perfetto_place_work (EmberPerfetto *self, EmberPerfettoTrack *track, EmberPerfettoEvent *event,
                           const EmberPerfettoKeys *keys)
{
  gint64 begin = ember_perfetto_get_key (keys, EMBER_KEY_BEGIN), end = ember_perfetto_get_key (keys, EMBER_KEY_END);

  track->stream = find_stream (self, track, event, keys);
  event->detail = add_detail (self, keys);
  if (event->step != EMBER_PERFETTO_BEGIN || begin < 0 || event->time < begin || event->time > end)
    return;

  EmberSlice *slice = ember_rocm_add (self->builder, track->stream, event->kind, event->name, begin, end);
  slice->args = event->args;
  slice->correlation = event->correlation;
  slice->detail = event->detail;
  event->step = EMBER_PERFETTO_ADDED;
}

static guint32
intern_field (EmberPerfetto *self, EmberWire message, guint32 number)
{
  return ember_perfetto_get_name (self, ember_perfetto_add_word (self, ember_wire_find (message, number).bytes));
}

void
ember_perfetto_read_gpu_counters (EmberPerfetto *self, EmberWire message, gint64 time)
{
  enum
  {
    DESCRIPTOR = 1,
    VALUES = 2,
    GPU = 3,
    SPECIFICATION = 1,
    ID = 1,
    NAME = 2,
    INTEGER = 2,
    REAL = 3
  };
  EmberGroup *device = ember_builder_get_device (self->builder, (guint32) ember_wire_find (message, GPU).value);
  EmberWire descriptor = ember_wire_find (message, DESCRIPTOR).bytes;

  for (EmberWireField field; ember_wire_next (&descriptor, &field);)
    if (field.number == SPECIFICATION)
      g_hash_table_insert (self->gpu_counters, GSIZE_TO_POINTER (ember_wire_find (field.bytes, ID).value),
                           GUINT_TO_POINTER (intern_field (self, field.bytes, NAME)));
  for (EmberWireField field; ember_wire_next (&message, &field);)
    {
      if (field.number != VALUES)
        continue;

      guint64 id = ember_wire_find (field.bytes, ID).value;
      const EmberWireField real = ember_wire_find (field.bytes, REAL);
      guint32 name = GPOINTER_TO_UINT (g_hash_table_lookup (self->gpu_counters, GSIZE_TO_POINTER (id)));
      if (!name)
        name = ember_builder_intern_printf (self->builder, "GPU counter %" G_GUINT64_FORMAT, id);
      ember_builder_add_point (
          self->builder, ember_builder_get_track (self->builder, device, EMBER_TRACK_COUNTER, name), time,
          real.number ? ember_wire_double (real) : (double) (gint64) ember_wire_find (field.bytes, INTEGER).value);
    }
}

/* GpuRenderStageEvent */
enum
{
  STAGE_DURATION = 2,
  STAGE_QUEUE_INDEX = 3, /* then that of the stage */
  STAGE_LISTS = 7,
  STAGE_GPU = 11,
  STAGE_QUEUE_ID = 13, /* then that of the stage */
  STAGE_NAME = 17,
  STAGE_LAUNCH = 21,
  LIST_OF_QUEUES = 2, /* then that of stages */
  LISTED_NAME = 1
};

/* @which is 0 for the queue, and 1 for the stage. Returns: its name, or 0; and its number in @id */
static guint32
name_part (EmberPerfetto *self, EmberWire message, guint which, guint64 *id)
{
  const EmberWireField interned = ember_wire_find (message, STAGE_QUEUE_ID + which);
  EmberWire lists = ember_wire_find (message, STAGE_LISTS).bytes;
  GArray *listed = self->gpu_names[which];

  if (ember_wire_find (lists, LIST_OF_QUEUES + which).number)
    g_array_set_size (listed, 0);
  for (EmberWireField field; ember_wire_next (&lists, &field);)
    if (field.number == LIST_OF_QUEUES + which)
      g_array_append_vals (listed, (guint32[]){ intern_field (self, field.bytes, LISTED_NAME) }, 1);
  *id = interned.number ? interned.value : ember_wire_find (message, STAGE_QUEUE_INDEX + which).value;
  if (interned.number)
    return ember_perfetto_get_name (self, ember_perfetto_find_word (self, EMBER_INTERNED_GPU_NAME, *id));
  return *id < listed->len ? g_array_index (listed, guint32, *id) : 0;
}

void
ember_perfetto_read_render_stage (EmberPerfetto *self, EmberWire message, gint64 time)
{
  guint64 queue, stage;
  guint32 queue_name = name_part (self, message, 0, &queue), stage_name = name_part (self, message, 1, &stage);
  const EmberWireField duration = ember_wire_find (message, STAGE_DURATION);
  const EmberWire launch = ember_wire_find (message, STAGE_LAUNCH).bytes;
  guint32 name = intern_field (self, message, STAGE_NAME);
  EmberDetail detail = EMBER_DETAIL_INIT;

  if (!duration.number)
    return;
  for (guint axis = 0; axis < 3; axis++)
    {
      detail.grid[axis] = (guint32) ember_wire_find (ember_wire_find (launch, 1).bytes, axis + 1).value;
      detail.block[axis] = (guint32) ember_wire_find (ember_wire_find (launch, 2).bytes, axis + 1).value;
    }

  EmberGroup *device = ember_builder_get_device (self->builder, (guint32) ember_wire_find (message, STAGE_GPU).value);
  EmberTrack *track = ember_builder_get_track (self->builder, device, EMBER_TRACK_STREAM, (guint32) queue);
  track->name = queue_name ? queue_name : track->name;
  name = name ? name : stage_name ? stage_name : ember_builder_intern_printf (self->builder, "Stage %u", (guint) stage);
  ember_builder_add_slice (self->builder, track, EMBER_KIND_KERNEL, name, time, (gint64) duration.value)->detail =
      ember_builder_add_detail (self->builder, &detail);
}
