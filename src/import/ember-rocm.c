#include "import/ember-rocm.h"

enum
{
  KEY_STREAM,
  KEY_QUEUE,
  KEY_COPIES,
  N_KEY_TYPES
};

/* Stream 0 is also what work outside HIP gets, which may run on several queues at once. */
EmberTrack *
ember_rocm_get_stream (EmberBuilder *builder, const EmberRocmPlace *place)
{
  guint64 type = place->stream > 0 ? KEY_STREAM : place->queue >= 0 ? KEY_QUEUE : KEY_COPIES;
  guint32 number = (guint32) (type == KEY_STREAM ? place->stream : type == KEY_QUEUE ? place->queue : 0);
  EmberTrack *track =
      ember_builder_get_track (builder, place->device, EMBER_TRACK_STREAM,
                               (gint64) (((guint64) place->process * N_KEY_TYPES + type) << 32 | number));

  if (track->n_slices > 0 || track->name)
    return track;
  track->process = place->process;
  track->stream = place->stream < 0 ? EMBER_ABSENT : type == KEY_STREAM ? number : 0;
  if (type != KEY_STREAM)
    track->name = type == KEY_QUEUE ? ember_builder_intern_printf (builder, "Queue %u", number)
                                    : ember_builder_intern (builder, "Copies", -1);
  return track;
}

EmberTrack *
ember_rocm_get_thread (EmberBuilder *builder, gint64 process, gint64 pid, gint64 thread)
{
  EmberGroup *group = ember_builder_get_process (builder, ember_or_zero (pid));
  EmberTrack *track = ember_builder_get_track (builder, group, thread == 0 ? EMBER_TRACK_ASYNC : EMBER_TRACK_THREAD,
                                               ember_or_zero (thread));

  if (track->n_slices > 0)
    return track;
  if (!group->name)
    group->name = ember_builder_intern_printf (builder, "Process %" G_GINT64_FORMAT, ember_or_zero (pid));
  group->pid = pid;
  track->process = process;
  if (thread == 0)
    track->name = ember_builder_intern (builder, "ROCTx ranges", -1);
  else
    track->thread = thread;
  return track;
}

EmberSlice *
ember_rocm_add (EmberBuilder *builder, EmberTrack *track, EmberKind kind, guint32 name, gint64 start, gint64 end)
{
  gint64 duration;

  if (start == EMBER_ABSENT || end == EMBER_ABSENT || __builtin_sub_overflow (end, start, &duration))
    duration = EMBER_ABSENT;

  EmberSlice *slice =
      ember_builder_add_slice (builder, track, kind == EMBER_KIND_RANGE && duration == 0 ? EMBER_KIND_MARK : kind,
                               name ? name : ember_builder_intern (builder, "[unnamed]", -1), start, duration);
  slice->family = track->role == EMBER_TRACK_ASYNC ? track->n_slices : 0;
  return slice;
}

void
ember_rocm_set_axis (EmberDetail *detail, guint axis, gint64 work_items, gint64 workgroup)
{
  if (workgroup <= 0 || workgroup >= EMBER_NONE)
    return;
  detail->block[axis] = (guint32) workgroup;
  if (work_items > 0 && (work_items - 1) / workgroup < EMBER_NONE)
    detail->grid[axis] = (guint32) ((work_items - 1) / workgroup + 1);
}

gboolean
ember_rocm_copies_to_gpu (const char *name)
{
  return strcasestr (name, "HOST_TO_DEVICE") != NULL;
}
