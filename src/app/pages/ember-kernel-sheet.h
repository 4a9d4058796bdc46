/* One kernel in depth: what bounds it, its occupancy, its stalls and its hottest lines. */
#pragma once

#include "analysis/kernels/ember-kernels.h"
#include "app/widgets/ember-ui.h"

/* @lines holds its EmberSourceLine. */
GtkWidget *ember_kernel_sheet_new (const EmberKernels *kernels, guint row, const GArray *lines);
