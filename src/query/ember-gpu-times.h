/* Adds up the GPU time that the members of each group launched, so that no work counts twice in a group. */
#pragma once

#include "query/ember-grouper.h"

typedef struct _EmberGpuTimes EmberGpuTimes;

/* Borrows @matcher and @grouper, which choose the members and their groups. */
EmberGpuTimes *ember_gpu_times_new (const EmberProfile *profile, EmberRange range, EmberMatcher *matcher,
                                    const EmberGrouper *grouper);
void ember_gpu_times_free (EmberGpuTimes *self);
/* Items must come in the matcher's order. Returns: what @item adds to its @group, or absent if it cannot launch */
gint64 ember_gpu_times_add (EmberGpuTimes *self, const EmberItem *item, guint32 group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberGpuTimes, ember_gpu_times_free)
