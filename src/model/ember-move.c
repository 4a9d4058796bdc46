#include "model/ember-move.h"

#include "base/ember-parallel.h"
#include "model/ember-index.h"
#include "model/ember-kept.h"

typedef struct
{
  EmberTrack **tracks;
  gint64 *shifts;
} Moving;

static void
move_track (guint index, gpointer data)
{
  const Moving *moving = data;
  EmberTrack *track = moving->tracks[index];
  gint64 shift = moving->shifts[index];
  if (shift == 0)
    return;

  track->extent = (EmberRange){ track->extent.start + shift, track->extent.end + shift };
  for (guint i = 0; i < track->n_slices; i++)
    track->slices[i].start += shift;
  for (guint i = 0; track->points && i < track->points->len; i++)
    g_array_index (track->points, EmberPoint, i).time += shift;
  g_clear_pointer (&track->index, ember_index_free);
}

static void
move_group (EmberGroup *group, gint64 shift)
{
  group->origin -= shift;
  for (guint i = 0; i < group->busy->len; i++)
    {
      g_array_index (group->busy, EmberSpan, i).start += shift;
      g_array_index (group->busy, EmberSpan, i).end += shift;
    }
}

void
ember_profile_move_groups (EmberProfile *self, const gint64 *shifts)
{
  g_autofree gint64 *by_track = g_new0 (gint64, self->n_tracks + 1);
  gint64 first = G_MAXINT64;

  for (guint g = 0, t = 0; g < self->n_groups; g++)
    for (; t < self->n_tracks && self->tracks[t]->group == self->groups[g]; t++)
      {
        by_track[t] = shifts[g];
        first = MIN (first, self->tracks[t]->extent.start + shifts[g]);
      }
  if (self->n_tracks == 0)
    return;

  ember_kept_free (g_steal_pointer (&self->kept));
  self->span = 0;
  for (guint t = 0; t < self->n_tracks; t++)
    {
      by_track[t] -= first;
      self->span = MAX (self->span, self->tracks[t]->extent.end + by_track[t]);
    }
  for (guint g = 0; g < self->n_groups; g++)
    move_group (self->groups[g], shifts[g] - first);
  ember_parallel_for (self->n_tracks, move_track, &(Moving){ self->tracks, by_track });
}

void
ember_profile_note_alignment (EmberProfile *self, EmberNoteKind kind, gboolean are_all)
{
  guint kept = 0;

  for (guint i = 0; i < self->n_notes; i++)
    if (!are_all || (self->notes[i].kind != EMBER_NOTE_UNALIGNED && self->notes[i].kind != EMBER_NOTE_STRAY_RUN))
      self->notes[kept++] = self->notes[i];
  self->notes = g_renew (EmberNote, self->notes, kept + 1);
  self->notes[kept] = (EmberNote){ kind, 1 };
  self->n_notes = kept + (kind != EMBER_N_NOTE_KINDS);
}
