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

static void
add_own_time (const EmberProfile *profile, const EmberTrack *stream, EmberRange range, gint64 *times)
{
  for (const EmberSlice *work = stream->slices; work < stream->slices + stream->n_slices; work++)
    {
      if (!ember_kind_is_gpu_work (work->kind) || work->link == EMBER_NONE || !ember_slice_has_duration (work))
        continue;

      gint64 launched = ember_range_is_all (range) ? range.start : ember_profile_slice (profile, work->link)->start;
      if (launched >= range.start && launched < range.end)
        times[work->link] = ember_add (times[work->link], work->duration);
    }
}

/* Parents come before their children. */
static void
pass_to_parents (const EmberProfile *profile, const EmberTrack *thread, gboolean is_helper, gint64 *times)
{
  for (guint i = thread->n_slices; i-- > 0;)
    {
      guint32 id = thread->first_id + i;
      if (times[id] == 0)
        continue;

      guint32 parent = thread->slices[i].parent;
      const EmberHandover *handover = is_helper && parent == EMBER_NONE ? ember_find_handover (profile, id) : NULL;
      guint32 owner = parent != EMBER_NONE ? thread->first_id + parent : handover ? handover->waiting : EMBER_NONE;
      if (owner != EMBER_NONE)
        times[owner] = ember_add (times[owner], times[id]);
    }
}

gint64 *
ember_measure_launched (const EmberProfile *profile, EmberRange range)
{
  gint64 *times = g_new0 (gint64, profile->n_slices + 1);
  g_autoptr (GHashTable) helpers = g_hash_table_new (NULL, NULL);
  guint n_handovers;
  const EmberHandover *handovers = ember_get_handovers (profile, &n_handovers);

  for (guint i = 0; i < profile->n_tracks; i++)
    if (profile->tracks[i]->kinds & EMBER_KINDS_GPU_WORK)
      add_own_time (profile, profile->tracks[i], range, times);
  /* Helpers come first, since they pass their time on to another thread. */
  for (guint i = 0; i < n_handovers; i++)
    if (g_hash_table_add (helpers, (gpointer) handovers[i].helper))
      pass_to_parents (profile, handovers[i].helper, TRUE, times);
  for (guint i = 0; i < profile->n_tracks; i++)
    if (ember_track_is_on_host (profile->tracks[i]) && !g_hash_table_contains (helpers, profile->tracks[i]))
      pass_to_parents (profile, profile->tracks[i], FALSE, times);
  return times;
}

static gpointer
measure_all (const EmberProfile *profile, gconstpointer unused)
{
  return ember_measure_launched (profile, EMBER_ALL_TIME);
}

const gint64 *
ember_get_launched (const EmberProfile *profile)
{
  static const EmberKeptType type = { measure_all, g_free };

  return ember_profile_keep (profile, &type, NULL);
}

gint64
ember_item_get_launched_time (const EmberProfile *profile, const EmberItem *item)
{
  if (!ember_item_can_launch (item) || !ember_profile_has_launches (profile))
    return EMBER_ABSENT;
  return ember_get_launched (profile)[item->id];
}
