#include "analysis/memory/ember-live-memory.h"

#include "query/ember-fields.h"
#include "query/ember-grouper.h"
#include "query/relations/ember-relations.h"

static void
count_live (EmberSnapshot *self)
{
  self->live_blocks = self->live_bytes = self->pool->has_blocks ? 0 : EMBER_ABSENT;
  for (guint i = 0; i < self->n_done; i++)
    if (ember_snapshot_holds (self, i))
      {
        self->live_blocks++;
        self->live_bytes = ember_add (self->live_bytes, self->pool->changes[i].bytes);
      }
  self->earlier = self->pool->has_blocks && self->pool->before_trace != EMBER_ABSENT
                      ? self->allocated - MIN (self->live_bytes, self->allocated)
                      : EMBER_ABSENT;
}

EmberSnapshot
ember_pool_find_peak (const EmberPool *pool, EmberRange range)
{
  const EmberAllocation *changes = pool->changes;
  guint next = 0;

  while (next < pool->n_changes && changes[next].time <= range.start)
    next++;

  EmberSnapshot self = { pool, next, ember_range_is_all (range) ? changes->time : MAX (range.start, 0),
                         next ? changes[next - 1].allocated : ember_or_zero (pool->before_trace),
                         next                 ? changes[next - 1].reserved
                         : changes->bytes < 0 ? changes->reserved
                                              : EMBER_ABSENT };
  for (; next < pool->n_changes && changes[next].time <= range.end; next++)
    if (changes[next].allocated > self.allocated)
      self = (EmberSnapshot){ pool, next + 1, changes[next].time, changes[next].allocated, changes[next].reserved };
  count_live (&self);
  return self;
}

static guint32
find_outer_operator (const EmberProfile *profile, guint32 slice_id)
{
  const EmberTrack *track = ember_profile_track_of (profile, slice_id);
  guint32 outer = EMBER_NONE;

  for (guint32 at = slice_id - track->first_id; at != EMBER_NONE; at = track->slices[at].parent)
    if (ember_slice_is_operator (&track->slices[at]))
      outer = track->first_id + at;
  return outer;
}

const EmberField *
ember_memory_get_default_field (const EmberProfile *profile)
{
  return ember_field_applies (&ember_field_operator, profile) ? &ember_field_operator
         : ember_field_applies (&ember_field_range, profile)  ? &ember_field_range
                                                              : &ember_field_name;
}

EmberItem
ember_find_allocator (const EmberProfile *profile, guint32 mark_id)
{
  const EmberItem mark = ember_item_of_id (profile, mark_id);
  guint32 outer = find_outer_operator (profile, mark_id);

  if (outer != EMBER_NONE)
    return ember_item_of_id (profile, outer);
  return mark.slice->parent != EMBER_NONE ? ember_item_of_slice (mark.track, mark.slice->parent) : mark;
}

static int
compare_owners (gconstpointer one, gconstpointer other)
{
  return EMBER_COMPARE (((const EmberOwner *) other)->bytes, ((const EmberOwner *) one)->bytes);
}

GArray *
ember_snapshot_list_owners (const EmberProfile *profile, const EmberSnapshot *self, const EmberQuery *query)
{
  g_auto (EmberFilter) filter = ember_filter_copy (&query->filter);
  filter.kinds = EMBER_KINDS_EVERY;
  g_clear_pointer (&filter.devices, g_array_unref);

  GArray *owners = g_array_new (FALSE, TRUE, sizeof (EmberOwner));
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &filter);
  g_autoptr (EmberGrouper) grouper = ember_grouper_new (profile, query->group_by, query->n_group_by, filter.mangled);
  for (guint i = 0; i < self->n_done; i++)
    {
      const EmberAllocation *block = &self->pool->changes[i];
      if (!ember_snapshot_holds (self, i))
        continue;

      const EmberItem allocator = ember_find_allocator (profile, block->slice);
      if (!ember_matcher_accepts (matcher, &allocator))
        continue;

      guint32 group = ember_grouper_add (grouper, &allocator, NULL);
      EmberOwner *owner = &g_array_index (g_array_set_size (owners, MAX (owners->len, group + 1)), EmberOwner, group);
      for (guint k = 0; owner->blocks == 0 && k < query->n_group_by; k++)
        owner->keys[k] = ember_item_get_value (profile, &allocator, query->group_by[k]);
      owner->blocks++;
      owner->bytes = ember_add (owner->bytes, block->bytes);
      owner->largest = block->bytes > owner->largest_bytes ? allocator.id : owner->largest;
      owner->largest_bytes = MAX (owner->largest_bytes, block->bytes);
    }
  g_array_sort (owners, compare_owners);
  return owners;
}
