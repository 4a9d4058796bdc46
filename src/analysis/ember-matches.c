#include "analysis/ember-matches.h"

#include "base/ember-bisect.h"

/* Slices that start together are ordered by id. */
typedef struct
{
  gint64 start;
  guint32 id;
} Place;

typedef struct
{
  EmberMatches *matches;
  gint64 longest;
} Collecting;

static void
collect (const EmberItem *item, gpointer data)
{
  Collecting *collecting = data;
  EmberMatches *self = collecting->matches;

  if (item->duration != EMBER_ABSENT && (item->slice || item->total->calls == 1))
    g_array_append_val (self->durations, item->duration);
  if (!item->slice)
    return;
  g_array_append_val (self->ids, item->id);
  if (self->longest == EMBER_NONE || item->duration > collecting->longest)
    {
      collecting->longest = item->duration;
      self->longest = item->id;
    }
}

static EmberMatches *
start_matches (const EmberProfile *profile)
{
  const EmberMatches self = { ember_profile_ref (profile), g_array_new (FALSE, FALSE, sizeof (guint32)),
                              g_array_new (FALSE, FALSE, sizeof (gint64)), EMBER_NONE };

  return g_memdup2 (&self, sizeof self);
}

EmberMatches *
ember_matches_new (const EmberProfile *profile, const EmberFilter *filter, GCancellable *cancellable)
{
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, filter);
  g_autoptr (EmberMatches) self = start_matches (profile);

  if (!ember_matcher_foreach (matcher, collect, &(Collecting){ self, 0 }, cancellable))
    return NULL;
  self->histogram = ember_histogram_make (self->durations, NULL);
  return g_steal_pointer (&self);
}

EmberMatches *
ember_matches_new_for_ids (const EmberProfile *profile, const GArray *ids)
{
  Collecting collecting = { start_matches (profile) };

  for (guint i = 0; i < ids->len; i++)
    collect ((EmberItem[]){ ember_item_of_id (profile, g_array_index (ids, guint32, i)) }, &collecting);
  collecting.matches->histogram = ember_histogram_make (collecting.matches->durations, NULL);
  return collecting.matches;
}

void
ember_matches_free (EmberMatches *self)
{
  ember_profile_unref (self->profile);
  g_array_unref (self->ids);
  g_array_unref (self->durations);
  g_free (self);
}

static inline gboolean
is_below (const void *ids, guint index, gint64 id)
{
  return ((const guint32 *) ids)[index] < id;
}

guint
ember_matches_seek (const EmberMatches *self, guint32 id)
{
  return ember_bisect (self->ids->data, 0, self->ids->len, is_below, id);
}

gboolean
ember_matches_contain (const EmberMatches *self, guint32 id)
{
  guint at = ember_matches_seek (self, id);

  return at < self->ids->len && g_array_index (self->ids, guint32, at) == id;
}

/* Returns: the place in the ids of @track's first match that is not before @place */
static guint
seek_place (const EmberMatches *self, const EmberTrack *track, Place place)
{
  guint32 first = track->first_id + ember_track_first_after (track, place.start - 1);
  guint32 end = track->first_id + ember_track_first_after (track, place.start);

  return ember_matches_seek (self, CLAMP (place.id, first, end));
}

static guint32
find_next (const EmberMatches *self, Place from, int direction)
{
  Place best = { 0, EMBER_NONE };

  for (guint t = 0; t < self->profile->n_tracks; t++)
    {
      const EmberTrack *track = self->profile->tracks[t];
      guint at = seek_place (self, track, from) - (direction < 0);
      guint32 index = at < self->ids->len ? g_array_index (self->ids, guint32, at) - track->first_id : EMBER_NONE;
      if (index >= track->n_slices)
        continue;

      gint64 start = track->slices[index].start;
      if (best.id == EMBER_NONE || (direction > 0 ? start < best.start : start >= best.start))
        best = (Place){ start, track->first_id + index };
    }
  return best.id;
}

guint32
ember_matches_step (const EmberMatches *self, guint32 from, gint64 time, int direction)
{
  Place place = from == EMBER_NONE
                    ? (Place){ time, 0 }
                    : (Place){ ember_profile_slice (self->profile, from)->start, from + (direction > 0) };
  guint32 next = find_next (self, place, direction);

  return next != EMBER_NONE ? next : find_next (self, (Place){ direction > 0 ? -1 : G_MAXINT64, 0 }, direction);
}

guint
ember_matches_rank (const EmberMatches *self, guint32 id)
{
  Place place = { ember_profile_slice (self->profile, id)->start, id };
  guint rank = 0;

  for (guint t = 0; t < self->profile->n_tracks; t++)
    rank += seek_place (self, self->profile->tracks[t], place)
            - ember_matches_seek (self, self->profile->tracks[t]->first_id);
  return rank;
}
