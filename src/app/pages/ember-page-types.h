/* The pages of one profile, each an EmberPage. */
#pragma once

#include "app/pages/ember-flame-page.h"

GType ember_overview_page_get_type (void);
GType ember_summary_page_get_type (void);
GType ember_events_page_get_type (void);
GType ember_frames_page_get_type (void);
GType ember_kernels_page_get_type (void);
GType ember_memory_page_get_type (void);
GType ember_gates_page_get_type (void);
GType ember_ranks_page_get_type (void);
