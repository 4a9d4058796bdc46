/* Theoretical occupancy: how many blocks of a launch one multiprocessor of an NVIDIA GPU can hold at once. */
#pragma once

#include "model/ember-profile.h"

/* Of limits that tie, the first is named. */
typedef enum
{
  EMBER_LIMIT_WARPS,
  EMBER_LIMIT_BLOCKS,
  EMBER_LIMIT_REGISTERS,
  EMBER_LIMIT_SHARED_MEMORY,
  EMBER_N_LIMITS
} EmberLimit;

typedef struct
{
  guint32 threads, registers; /* of a block, and of a thread */
  guint32 shared_memory;
} EmberBlockNeeds;

typedef enum
{
  EMBER_OCCUPANCY_KNOWN,
  EMBER_OCCUPANCY_LACKS_LAUNCH,
  EMBER_OCCUPANCY_LACKS_DEVICE,
  EMBER_OCCUPANCY_OTHER_VENDOR,
  EMBER_OCCUPANCY_CANNOT_FIT, /* the file's figures contradict each other */
} EmberOccupancyState;

/* Unless it is known, its shares are NAN and the rest means nothing. */
typedef struct
{
  EmberOccupancyState state;
  EmberCapacity capacity;
  EmberBlockNeeds needs;
  guint32 limits[EMBER_N_LIMITS]; /* the blocks that each allows; EMBER_NONE for any number */
  EmberLimit limiter;
  guint32 blocks, warps; /* resident on a multiprocessor */
  double share;          /* of its warps */
  double grid_share;     /* the same, but no more than the grid can fill on average */
} EmberOccupancy;

/* ember-capacity.c */
/* Completes what the file says of @device, which may be NULL, from its compute capability or else its model's name. */
EmberOccupancyState ember_capacity_find (const EmberProfile *profile, const EmberGroup *device,
                                         EmberCapacity *capacity);
/* Fills in what is 0. Returns: whether all is known then */
gboolean ember_capacity_complete (EmberCapacity *self);

/* @capacity is complete. */
EmberOccupancy ember_occupancy_compute (const EmberCapacity *capacity, EmberBlockNeeds needs);
EmberOccupancy ember_occupancy_of_launch (const EmberProfile *profile, const EmberGroup *device,
                                          const EmberDetail *launch);
/* Returns: the occupancy after the least change of needs that raises it; @self if there is none */
EmberOccupancy ember_occupancy_lift (const EmberOccupancy *self);

/* Both return an untranslated message. The id is what programs read. */
const char *ember_limit_get_id (EmberLimit limit);
const char *ember_limit_get_title (EmberLimit limit);

/* Returns: x·y·z, or 0 if the file gives none */
static inline double
ember_triple_count (const guint32 *triple)
{
  return (double) triple[0] * MAX (triple[1], 1) * MAX (triple[2], 1);
}

/* Returns: static and dynamic together, or absent */
static inline gint64
ember_detail_get_shared_memory (const EmberDetail *detail)
{
  return ember_add (ember_optional (detail->static_smem), ember_optional (detail->dynamic_smem));
}
