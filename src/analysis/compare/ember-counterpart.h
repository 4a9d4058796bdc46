#pragma once

#include "analysis/compare/ember-compare.h"

/* Where to count on one side: on one track, or on all of a group's. */
typedef struct
{
  const EmberProfile *profile;
  const EmberGroup *group;
  const EmberTrack *track; /* or NULL */
} EmberCounting;

/* The n-th call of a name in a step answers to the n-th in the same step of the other side; without steps, in the whole
 * run. @sides has both, and @slice_id is of @side. With a @comparison, which may be NULL, names match as they do there.
 * Returns: the id of the counterpart, or EMBER_NONE */
guint32 ember_find_counterpart (const EmberCounting *sides, guint side, guint32 slice_id,
                                const EmberComparison *comparison, GCancellable *cancellable);
