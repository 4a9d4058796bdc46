#include "query/ember-gpu-times.h"

#include "query/relations/ember-handover.h"
#include "query/relations/ember-launched.h"

/* A group's last member that counted. */
typedef struct
{
  const EmberTrack *track;
  gint64 end;
  const EmberHandover *burst; /* that it is part of, or NULL */
  gboolean is_awaited;        /* by another member, which has the time of that burst already */
} Last;

struct _EmberGpuTimes
{
  const EmberProfile *profile;
  EmberMatcher *matcher;
  const EmberGrouper *grouper;
  gint64 *launched;
  GArray *lasts;
  GHashTable *helpers; /* their tracks */
};

EmberGpuTimes *
ember_gpu_times_new (const EmberProfile *profile, EmberRange range, EmberMatcher *matcher, const EmberGrouper *grouper)
{
  const EmberGpuTimes self = { profile,
                               matcher,
                               grouper,
                               ember_measure_launched (profile, range),
                               g_array_new (FALSE, TRUE, sizeof (Last)),
                               g_hash_table_new (NULL, NULL) };
  guint n_bursts;
  const EmberHandover *bursts = ember_get_handovers (profile, &n_bursts);

  for (guint i = 0; i < n_bursts; i++)
    g_hash_table_add (self.helpers, (gpointer) bursts[i].helper);
  return g_memdup2 (&self, sizeof self);
}

void
ember_gpu_times_free (EmberGpuTimes *self)
{
  g_free (self->launched);
  g_array_unref (self->lasts);
  g_hash_table_unref (self->helpers);
  g_free (self);
}

/* A burst's ids end with its last outermost slice, so what lies inside that one is found by its ancestors. */
static const EmberHandover *
find_burst (const EmberProfile *profile, const EmberItem *item)
{
  const EmberHandover *burst = NULL;

  for (guint32 index = item->id - item->track->first_id; !burst && index != EMBER_NONE;
       index = item->track->slices[index].parent)
    burst = ember_find_handover (profile, item->track->first_id + index);
  return burst;
}

static gboolean
is_awaited_by_its_group (const EmberGpuTimes *self, const EmberHandover *burst, const EmberItem *item)
{
  const EmberTrack *waiter = burst->waiter;

  for (guint32 index = burst->waiting == EMBER_NONE ? EMBER_NONE : burst->waiting - waiter->first_id;
       index != EMBER_NONE; index = waiter->slices[index].parent)
    {
      const EmberItem outer = ember_item_of_slice (waiter, index);

      if (ember_grouper_joins (self->grouper, &outer, item) && ember_matcher_accepts (self->matcher, &outer))
        return TRUE;
    }
  return FALSE;
}

gint64
ember_gpu_times_add (EmberGpuTimes *self, const EmberItem *item, guint32 group)
{
  if (!ember_item_can_launch (item))
    return EMBER_ABSENT;
  if (self->launched[item->id] == 0)
    return 0;
  if (group >= self->lasts->len)
    g_array_set_size (self->lasts, group + 1);

  Last *last = &g_array_index (self->lasts, Last, group);
  gint64 end = ember_slice_end (item->slice);
  if (last->track == item->track && end <= last->end && item->slice->parent != EMBER_NONE)
    return 0;

  const EmberHandover *burst =
      g_hash_table_size (self->helpers) > 0 && g_hash_table_contains (self->helpers, item->track)
          ? find_burst (self->profile, item)
          : NULL;
  if (burst != last->burst)
    last->is_awaited = burst && is_awaited_by_its_group (self, burst, item);
  *last = (Last){ item->track, end, burst, last->is_awaited };
  return last->is_awaited ? 0 : self->launched[item->id];
}
