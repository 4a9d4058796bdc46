/* A slice or a total, so that analysis can treat both alike. */
#pragma once

#include "model/ember-profile.h"

/* A slice or a total, as a filter lets it through. */
typedef struct
{
  const EmberTrack *track; /* with @slice, or NULL for a total */
  const EmberSlice *slice;
  const EmberTotal *total;
  guint32 id; /* of the slice, or the total's index */
  guint32 name;
  EmberKind kind;
  gint64 start, duration, self; /* clipped to the filter's range; absent where the file gives none */
  gboolean is_caller;           /* it stands for an outer frame of a sample's stack, and has that frame's name */
} EmberItem;

EmberItem ember_item_of_total (const EmberProfile *profile, guint index);
EmberItem ember_item_of_id (const EmberProfile *profile, guint32 slice_id);
gint64 ember_item_get_device (const EmberItem *item);

static inline EmberItem
ember_item_of_slice (const EmberTrack *track, guint index)
{
  const EmberSlice *slice = &track->slices[index];
  gboolean timed = ember_slice_has_duration (slice);

  return (EmberItem){ track,
                      slice,
                      NULL,
                      track->first_id + index,
                      slice->name,
                      slice->kind,
                      slice->start,
                      timed ? slice->duration : EMBER_ABSENT,
                      timed ? slice->self : EMBER_ABSENT };
}

/* Returns: (nullable): its process or GPU */
static inline const EmberGroup *
ember_item_get_group (const EmberItem *item)
{
  return item->track ? item->track->group : item->total ? item->total->device : NULL;
}

static inline EmberFlags
ember_item_get_flags (const EmberItem *item)
{
  return item->slice ? item->slice->flags : item->total ? item->total->flags : 0;
}

/* Returns: an index into the profile's details */
static inline guint32
ember_item_get_detail (const EmberItem *item)
{
  return item->slice ? item->slice->detail : item->total ? item->total->detail : 0;
}

static inline gint64
ember_item_get_bytes (const EmberProfile *profile, const EmberItem *item)
{
  return item->slice ? profile->details[item->slice->detail].bytes : item->total->bytes;
}

/* Whether it has the fields of its profile's schema. */
static inline gboolean
ember_item_is_record (const EmberItem *item)
{
  return item->total && item->total->record != EMBER_ABSENT;
}

/* Returns: its self time, or what stands in for that. A summary of NVTX ranges has only totals, and samples weigh only
 * where nothing has a time, or as a kind of their own. */
static inline gint64
ember_item_get_weight (const EmberProfile *profile, const EmberItem *item)
{
  if (item->kind == EMBER_KIND_SAMPLE)
    return !item->is_caller;
  if (!item->total || item->self != EMBER_ABSENT)
    return item->self;
  return ember_profile_has_samples (profile) ? item->total->self_samples : item->duration;
}
