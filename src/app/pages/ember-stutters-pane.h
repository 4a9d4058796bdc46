/* What stands beside a frame graph: how the frame times are spread, and the stutters. */
#pragma once

#include "analysis/frames/ember-stutters.h"
#include "app/widgets/ember-ui.h"

#define EMBER_TYPE_STUTTERS_PANE (ember_stutters_pane_get_type ())
/* Signal: "stutter-chosen" (const EmberStutter *). */
G_DECLARE_FINAL_TYPE (EmberStuttersPane, ember_stutters_pane, EMBER, STUTTERS_PANE, GtkBox)

/* @source is one of @frames, or NULL. */
void ember_stutters_pane_set (EmberStuttersPane *self, EmberFrames *frames, const EmberFrameSource *source,
                              GArray *stutters);
