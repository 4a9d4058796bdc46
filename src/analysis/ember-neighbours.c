#include "analysis/ember-neighbours.h"

#include "model/ember-index.h"

static guint32
to_id (const EmberTrack *track, guint32 index)
{
  return index == EMBER_NONE ? EMBER_NONE : track->first_id + index;
}

guint32
ember_slice_find_operator (const EmberProfile *profile, guint32 id)
{
  const EmberSlice *slice = ember_profile_slice (profile, id);

  if (slice->link == EMBER_NONE)
    return EMBER_NONE;

  guint32 launch = ember_kind_is_gpu_work (slice->kind) || slice->kind == EMBER_KIND_WAIT ? slice->link : id;
  return to_id (ember_profile_track_of (profile, launch), ember_profile_slice (profile, launch)->parent);
}

static guint32
find_work_inside (const EmberProfile *profile, guint32 id)
{
  const EmberTrack *track = ember_profile_track_of (profile, id);
  const EmberSlice *outer = &track->slices[id - track->first_id];

  for (const EmberSlice *slice = outer + 1;
       (track->kinds & EMBER_KINDS (EMBER_KIND_API)) && slice < track->slices + track->n_slices
       && slice->start < ember_slice_end (outer);
       slice++)
    if (slice->link != EMBER_NONE && ember_kind_is_gpu_work (ember_profile_slice (profile, slice->link)->kind))
      return slice->link;
  return EMBER_NONE;
}

guint32
ember_slice_find_linked (const EmberProfile *profile, guint32 id)
{
  guint32 source = EMBER_NONE;

  if (ember_profile_slice (profile, id)->link != EMBER_NONE)
    return ember_profile_slice (profile, id)->link;
  for (const EmberFlow *flow = profile->flows; flow < profile->flows + profile->n_flows; flow++)
    {
      if (flow->from == id)
        return flow->to;
      if (flow->to == id)
        source = flow->from;
    }
  return source != EMBER_NONE ? source : find_work_inside (profile, id);
}

guint32
ember_slice_find_beside (const EmberProfile *profile, guint32 id, int direction)
{
  const EmberTrack *track = ember_profile_track_of (profile, id);

  return to_id (track, ember_track_find_neighbour (track, id - track->first_id, direction));
}

guint32
ember_slice_find_across (const EmberProfile *profile, guint32 id, int direction)
{
  const EmberTrack *track = ember_profile_track_of (profile, id);
  guint32 index = id - track->first_id;
  const EmberSlice *slice = &track->slices[index];
  guint row = slice->row + (guint) direction;

  if (direction < 0 && slice->parent != EMBER_NONE)
    return to_id (track, slice->parent);
  if (direction > 0 && index + 1 < track->n_slices && slice[1].parent == index)
    return id + 1;
  return row < track->n_rows
             ? to_id (track, ember_track_find_near (track, row, slice->start + slice->duration / 2,
                                                    direction < 0 ? EMBER_TIME_LIMIT : slice->duration / 2))
             : EMBER_NONE;
}

guint32
ember_track_find_nearest (const EmberTrack *track, gint64 time)
{
  return track->n_rows > 0 ? to_id (track, ember_track_find_near (track, 0, time, G_MAXINT64 - 1)) : EMBER_NONE;
}
