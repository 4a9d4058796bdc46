#include "import/ember-loops.h"

#include "base/ember-sort.h"

void
ember_demote_loops (EmberTrack *track, EmberKind kind)
{
  ember_sort (track->slices, track->n_slices, sizeof (EmberSlice), ember_slice_comes_before);
  for (EmberSlice *slice = track->slices; slice + 1 < track->slices + track->n_slices; slice++)
    {
      const EmberSlice *next = slice + 1;

      while (next + 1 < track->slices + track->n_slices && next->duration == 0 && slice->duration > 0)
        next++;
      if (slice->kind == kind && slice->start != EMBER_ABSENT && next->duration > 0
          && ember_slice_end (next) <= ember_slice_end (slice))
        slice->kind = EMBER_KIND_OVERVIEW;
    }
}
