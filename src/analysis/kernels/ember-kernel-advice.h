/* What to say of a kernel. The Kernels page and the findings say the same, and only what the figures bear out. */
#pragma once

#include "analysis/kernels/ember-kernels.h"

/* From here on, more warps seldom hide more latency. */
#define EMBER_ENOUGH_OCCUPANCY 0.5

/* Each returns: (transfer full): translated sentences */
char *ember_kernel_describe_bound (const EmberKernel *kernel);
char *ember_kernel_describe_occupancy (const EmberKernel *kernel);
/* What would put more warps in flight. */
char *ember_kernel_advise_on_occupancy (const EmberKernel *kernel);
/* Returns: (transfer full) (nullable): NULL if the bound is unknown */
char *ember_kernel_advise_on_bound (const EmberKernel *kernel);
/* Returns: (transfer full) (nullable): why more occupancy would not help it */
char *ember_kernel_excuse_occupancy (const EmberProfile *profile, const EmberKernel *kernel);
