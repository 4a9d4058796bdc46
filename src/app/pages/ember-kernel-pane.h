/* The selected kernel of the Kernels page: its sheet, or its metrics. */
#pragma once

#include "analysis/kernels/ember-kernels.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_KERNEL_PANE (ember_kernel_pane_get_type ())
G_DECLARE_FINAL_TYPE (EmberKernelPane, ember_kernel_pane, EMBER, KERNEL_PANE, GtkBox)

/* @row is EMBER_NONE for none. */
void ember_kernel_pane_show (EmberKernelPane *self, const EmberKernels *kernels, guint row);
