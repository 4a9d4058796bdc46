#include "query/relations/ember-handover.h"

#include "base/ember-bisect.h"
#include "model/ember-kept.h"
#include "query/relations/ember-relations.h"

/* A thread that runs both passes has at least one forward operator for each backward node, and spends a good part
 * of its time in them. A helper can have many operators too, but brief ones, from the callbacks at the end. */
static gboolean
is_helper (const EmberTrack *track)
{
  gint64 backward = 0, others = 0, backward_time = 0, other_time = 0;

  for (guint i = 0; (track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_BACKWARD)) && i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];

      if (slice->parent == EMBER_NONE && ember_slice_is_backward (slice))
        {
          backward++;
          backward_time = ember_add (backward_time, slice->duration);
        }
      else if (slice->parent == EMBER_NONE && ember_slice_is_operator (slice))
        {
          others++;
          other_time = ember_add (other_time, slice->duration);
        }
    }
  return backward > others || backward_time / 10 > other_time;
}

/* The thread with the steps comes first, and then that with the most operators. */
static gint64
rate_as_waiter (const EmberTrack *track)
{
  gint64 rating = track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_STEP) ? G_MAXUINT32 : 0;

  for (guint i = 0; i < track->n_slices; i++)
    rating += ember_slice_is_operator (&track->slices[i]) || ember_slice_is_range (&track->slices[i]);
  return rating;
}

/* A burst ends where the waiter starts or ends something. */
static void
add_bursts (GArray *bursts, const EmberTrack *helper, const EmberTrack *waiter)
{
  EmberHandover *burst = NULL;
  guint next_of_waiter = 0;

  for (guint i = 0; i < helper->n_slices; i++)
    {
      const EmberSlice *slice = &helper->slices[i];
      if (slice->parent != EMBER_NONE || !ember_slice_has_duration (slice))
        continue;

      guint next = ember_track_first_after (waiter, slice->start);
      guint32 index = ember_track_find_enclosing (waiter, slice->start);
      guint32 id = helper->first_id + i, waiting = index == EMBER_NONE ? index : waiter->first_id + index;
      if (!burst || next != next_of_waiter || waiting != burst->waiting)
        {
          g_array_append_vals (bursts, &(EmberHandover){ helper, waiter, id, id, { slice->start }, waiting }, 1);
          burst = &g_array_index (bursts, EmberHandover, bursts->len - 1);
          next_of_waiter = next;
        }
      burst->last = id;
      burst->time.end = ember_slice_end (slice);
    }
}

static void
add_process (GArray *bursts, EmberTrack *const *tracks, guint count)
{
  g_autoptr (GPtrArray) helpers = g_ptr_array_new ();
  const EmberTrack *waiter = NULL;
  gint64 best = 0;

  for (guint i = 0; i < count; i++)
    {
      if (tracks[i]->role != EMBER_TRACK_THREAD)
        continue;
      if (is_helper (tracks[i]))
        {
          g_ptr_array_add (helpers, tracks[i]);
          continue;
        }

      gint64 rating = rate_as_waiter (tracks[i]);
      if (rating > best)
        {
          best = rating;
          waiter = tracks[i];
        }
    }
  for (guint i = 0; waiter && i < helpers->len; i++)
    add_bursts (bursts, helpers->pdata[i], waiter);
}

static gpointer
find_handovers (const EmberProfile *profile, gconstpointer detail)
{
  GArray *bursts = g_array_new (FALSE, FALSE, sizeof (EmberHandover));

  if (!(profile->purposes & EMBER_PURPOSES (EMBER_PURPOSE_BACKWARD)))
    return bursts;
  for (guint first = 0, end = 0; first < profile->n_tracks; first = end)
    {
      while (end < profile->n_tracks && profile->tracks[end]->group == profile->tracks[first]->group)
        end++;
      add_process (bursts, profile->tracks + first, end - first);
    }
  return bursts;
}

const EmberHandover *
ember_get_handovers (const EmberProfile *profile, guint *count)
{
  static const EmberKeptType type = { find_handovers, (GDestroyNotify) g_array_unref };
  const GArray *bursts = ember_profile_keep (profile, &type, NULL);

  *count = bursts->len;
  return (const EmberHandover *) bursts->data;
}

static inline gboolean
ends_before (const void *bursts, guint index, gint64 id)
{
  return ((const EmberHandover *) bursts)[index].last < id;
}

const EmberHandover *
ember_find_handover (const EmberProfile *profile, guint32 slice_id)
{
  guint count;
  const EmberHandover *bursts = ember_get_handovers (profile, &count);
  guint index = ember_bisect (bursts, 0, count, ends_before, slice_id);

  return index < count && bursts[index].first <= slice_id ? &bursts[index] : NULL;
}
