/* What is alive in a pool at one instant, and whose it is. */
#pragma once

#include "analysis/memory/ember-pools.h"
#include "query/ember-query.h"

typedef struct
{
  const EmberPool *pool;
  guint n_done; /* of its changes */
  gint64 time;
  gint64 allocated, reserved;
  gint64 live_blocks, live_bytes; /* those allocated within the trace; absent if the pool has no blocks */
  gint64 earlier;                 /* what is left of the memory from before it, or absent */
} EmberSnapshot;

typedef struct
{
  EmberValue keys[EMBER_MAX_GROUP_FIELDS];
  gint64 blocks, bytes;
  guint32 largest; /* the id of the operator or call that allocated its largest block */
  gint64 largest_bytes;
} EmberOwner;

/* Returns: the first instant of @range at which most is allocated */
EmberSnapshot ember_pool_find_peak (const EmberPool *pool, EmberRange range);

static inline gboolean
ember_snapshot_holds (const EmberSnapshot *self, guint index)
{
  const EmberAllocation *change = &self->pool->changes[index];

  return change->bytes > 0 && change->address != EMBER_ABSENT && change->freed_by >= self->n_done;
}

/* Returns: the outermost operator around a mark, as the innermost is mostly aten::empty; else the slice that it is in
 */
EmberItem ember_find_allocator (const EmberProfile *profile, guint32 mark_id);
/* Returns: the field that says most of who owns memory in @profile */
const EmberField *ember_memory_get_default_field (const EmberProfile *profile);
/* Groups the live blocks by the query's fields. Its filter judges the operator, or else the call, that allocated each;
 * its kinds, devices and range do not count. Returns: (transfer full): EmberOwner, the largest first */
GArray *ember_snapshot_list_owners (const EmberProfile *profile, const EmberSnapshot *self, const EmberQuery *query);
