/* The allocations and frees that a profile records, as marks called "[memory]", by process and device. */
#pragma once

#include "model/ember-profile.h"

#define EMBER_ALLOCATION_NAME "[memory]"

typedef struct
{
  gint64 time, address;       /* the address is absent in old files */
  gint64 bytes;               /* negative for a free */
  gint64 allocated, reserved; /* in the whole pool just after it; the second may be absent */
  guint32 slice;
  guint32 freed_by; /* of an allocation: the index of a later change, or EMBER_NONE */
} EmberAllocation;

typedef struct
{
  const EmberGroup *process;
  gint64 device;             /* absent for the host's memory */
  const EmberTrack *counter; /* that draws it, or NULL */
  char *title;
  EmberAllocation *changes; /* by time; there is at least one */
  guint n_changes;
  gint64 before_trace; /* absent where the file does not say; what is allocated then counts from the first change */
  gint64 peak;
  gboolean has_blocks; /* frees can be matched to allocations */
} EmberPool;

/* It stops at the first. */
gboolean ember_profile_has_allocations (const EmberProfile *profile);
/* Returns: (transfer none): of EmberPool, those of GPUs first, then by their peaks */
const GPtrArray *ember_get_pools (const EmberProfile *profile);
