#include "query/relations/ember-launched.h"

#include "model/ember-kept.h"
#include "query/relations/ember-handover.h"
#include "query/relations/ember-relations.h"

gboolean
ember_profile_has_launches (const EmberProfile *profile)
{
  return profile->n_slices > 0 && (profile->kinds & EMBER_KINDS_GPU_WORK)
         && (profile->kinds & EMBER_KINDS (EMBER_KIND_API));
}

/* Returns: (transfer container): the threads, each helper after all that are no helpers */
static GPtrArray *
order_threads (const EmberProfile *profile)
{
  GPtrArray *threads = g_ptr_array_new ();
  g_autoptr (GHashTable) helpers = g_hash_table_new (NULL, NULL);
  guint n_handovers;
  const EmberHandover *handovers = ember_get_handovers (profile, &n_handovers);

  for (guint i = 0; i < n_handovers; i++)
    g_hash_table_add (helpers, (gpointer) handovers[i].helper);
  for (gboolean is_helper = FALSE; is_helper <= TRUE; is_helper++)
    for (guint i = 0; i < profile->n_tracks; i++)
      if (ember_track_is_on_host (profile->tracks[i])
          && g_hash_table_contains (helpers, profile->tracks[i]) == is_helper)
        g_ptr_array_add (threads, profile->tracks[i]);
  return threads;
}

/* Returns: the id of a slice that comes earlier in that order, or EMBER_NONE */
static guint32
find_owner (const EmberProfile *profile, const EmberTrack *track, guint index)
{
  if (track->slices[index].parent != EMBER_NONE)
    return track->first_id + track->slices[index].parent;

  const EmberHandover *handover = ember_find_handover (profile, track->first_id + index);
  return handover ? handover->waiting : EMBER_NONE;
}

/* Until a span has its place, its start is the slice's own GPU time, and its end that with all inside it. */
static void
add_own_time (const EmberProfile *profile, const EmberTrack *stream, EmberRange range, EmberRange *spans)
{
  for (const EmberSlice *work = stream->slices; work < stream->slices + stream->n_slices; work++)
    {
      if (!ember_kind_is_gpu_work (work->kind) || work->link == EMBER_NONE || !ember_slice_has_duration (work))
        continue;

      gint64 launched = ember_range_is_all (range) ? range.start : ember_profile_slice (profile, work->link)->start;
      if (launched >= range.start && launched < range.end)
        spans[work->link].start = spans[work->link].end = ember_add (spans[work->link].end, work->duration);
    }
}

EmberRange *
ember_lay_out_launched (const EmberProfile *profile, EmberRange range)
{
  EmberRange *spans = g_new0 (EmberRange, profile->n_slices + 1);
  g_autofree gint64 *next_free = g_new (gint64, profile->n_slices + 1);
  gint64 next_outermost = 0;

  for (guint i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i]->kinds & EMBER_KINDS_GPU_WORK)
      add_own_time (profile, profile->tracks[i], range, spans);

  g_autoptr (GPtrArray) threads = order_threads (profile);
  for (guint i = threads->len; i-- > 0;)
    {
      const EmberTrack *track = threads->pdata[i];

      for (guint j = track->n_slices; j-- > 0;)
        {
          gint64 time = spans[track->first_id + j].end;
          guint32 owner = time > 0 ? find_owner (profile, track, j) : EMBER_NONE;

          if (owner != EMBER_NONE)
            spans[owner].end = ember_add (spans[owner].end, time);
        }
    }
  for (guint i = 0; i < threads->len; i++)
    {
      const EmberTrack *track = threads->pdata[i];

      for (guint32 j = 0, id = track->first_id; j < track->n_slices; j++, id++)
        {
          const EmberRange times = spans[id];
          if (times.end == 0)
            continue;

          guint32 owner = find_owner (profile, track, j);
          gint64 *place = owner != EMBER_NONE ? &next_free[owner] : &next_outermost;
          spans[id] = (EmberRange){ *place, ember_add (*place, times.end) };
          next_free[id] = ember_add (*place, times.start);
          *place = spans[id].end;
        }
    }
  return spans;
}

static gpointer
lay_out_all (const EmberProfile *profile, gconstpointer unused)
{
  return ember_lay_out_launched (profile, EMBER_ALL_TIME);
}

const EmberRange *
ember_get_launched (const EmberProfile *profile)
{
  static const EmberKeptType type = { lay_out_all, g_free };

  return ember_profile_keep (profile, &type, NULL);
}

gint64
ember_item_get_launched_time (const EmberProfile *profile, const EmberItem *item)
{
  if (!ember_item_can_launch (item) || !ember_profile_has_launches (profile))
    return EMBER_ABSENT;

  EmberRange span = ember_get_launched (profile)[item->id];
  return span.end - span.start;
}
