#include "query/relations/ember-steps.h"

#include "base/ember-bisect.h"
#include "model/ember-kept.h"
#include "query/relations/ember-relations.h"

static GArray *
list_steps (const EmberTrack *track)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (EmberStep));
  gint64 last_end = G_MININT64;

  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];
      const EmberStep step = { track, track->first_id + i, { slice->start, ember_slice_end (slice) } };

      if (!ember_slice_is_step (slice) || !ember_slice_has_duration (slice) || step.time.end <= last_end)
        continue;
      g_array_append_val (steps, step);
      last_end = step.time.end;
    }
  return steps;
}

/* Takes a reference to @steps if they are the most so far. */
static void
offer (GHashTable *by_process, const EmberGroup *process, GArray *steps)
{
  const GArray *known = g_hash_table_lookup (by_process, process);

  if (!known || steps->len > known->len)
    g_hash_table_insert (by_process, (gpointer) process, g_array_ref (steps));
}

static gpointer
find_steps (const EmberProfile *profile, gconstpointer detail)
{
  GHashTable *by_process = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);

  for (guint i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = profile->tracks[i];
      if (!ember_track_is_on_host (track) || !(track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_STEP)))
        continue;

      g_autoptr (GArray) steps = list_steps (track);
      offer (by_process, track->group, steps);
      offer (by_process, NULL, steps);
    }
  return by_process;
}

const EmberStep *
ember_get_steps (const EmberProfile *profile, const EmberGroup *process, guint *count)
{
  static const EmberKeptType type = { find_steps, (GDestroyNotify) g_hash_table_unref };
  const GArray *steps = g_hash_table_lookup ((GHashTable *) ember_profile_keep (profile, &type, NULL), process);

  *count = steps ? steps->len : 0;
  return steps ? (const EmberStep *) steps->data : NULL;
}

static inline gboolean
starts_by (const void *steps, guint index, gint64 time)
{
  return ((const EmberStep *) steps)[index].time.start <= time;
}

guint32
ember_find_step_at (const EmberProfile *profile, const EmberGroup *process, gint64 time)
{
  guint count;
  const EmberStep *steps = ember_get_steps (profile, process, &count);
  guint after = ember_bisect (steps, 0, count, starts_by, time);

  return after > 0 && time < steps[after - 1].time.end ? steps[after - 1].slice : EMBER_NONE;
}

gint64
ember_step_name_get_number (const char *name)
{
  const char *mark = strchr (name, '#');

  return mark && g_ascii_isdigit (mark[1]) ? g_ascii_strtoll (mark + 1, NULL, 10) : EMBER_ABSENT;
}
