/* The GPU time that is launched inside each slice of the host. That of a helper thread also counts for the slice that
 * waits for it. */
#pragma once

#include "model/ember-item.h"

/* It is cheap, and may err towards TRUE. */
gboolean ember_profile_has_launches (const EmberProfile *profile);
/* Counts the work of the calls that start in @range, whenever it runs. Returns: (transfer full): a time by slice id */
gint64 *ember_measure_launched (const EmberProfile *profile, EmberRange range);
/* Returns: (transfer none): the same for all time, which is kept */
const gint64 *ember_get_launched (const EmberProfile *profile);
/* Returns: the GPU time launched inside one item, or absent where that cannot be told */
gint64 ember_item_get_launched_time (const EmberProfile *profile, const EmberItem *item);

/* Only on a thread does a slice hold the calls that were made inside it. */
static inline gboolean
ember_item_can_launch (const EmberItem *item)
{
  return item->track && item->track->role == EMBER_TRACK_THREAD && item->track->group->device == EMBER_ABSENT;
}
