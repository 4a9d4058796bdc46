#include "model/ember-item.h"

EmberItem
ember_item_of_total (const EmberProfile *profile, guint index)
{
  const EmberTotal *total = &profile->totals[index];

  return (EmberItem){ NULL, NULL, total, index, total->name, total->kind, EMBER_ABSENT, total->total, total->self };
}

EmberItem
ember_item_of_id (const EmberProfile *profile, guint32 slice_id)
{
  const EmberTrack *track = ember_profile_track_of (profile, slice_id);

  return ember_item_of_slice (track, slice_id - track->first_id);
}

gint64
ember_item_get_device (const EmberItem *item)
{
  const EmberGroup *group = ember_item_get_group (item);

  return group ? group->device : EMBER_ABSENT;
}
