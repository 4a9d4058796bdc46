#include "query/relations/ember-bootstrap.h"

enum
{
  SLACK = 100,      /* it may fall short of its thread's time by one part in this */
  SELF_PARTS = 1000 /* and have one part in this to itself */
};

static gboolean
only_holds (const EmberTrack *track, const EmberSlice *slice)
{
  gint64 length = track->extent.end - track->extent.start;

  return (slice->flags & EMBER_FLAG_PYTHON) && slice->purpose == EMBER_PURPOSE_NONE && ember_slice_has_duration (slice)
         && length > 0 && slice->duration >= length - length / SLACK && slice->self <= slice->duration / SELF_PARTS;
}

gboolean
ember_item_is_bootstrap (const EmberItem *item)
{
  for (const EmberSlice *slice = item->slice; slice && only_holds (item->track, slice);
       slice = &item->track->slices[slice->parent])
    if (slice->parent == EMBER_NONE)
      return TRUE;
  return FALSE;
}
