#pragma once

#include "app/views/ember-time-view.h"
#include "render/ember-frames-graph.h"

#define EMBER_TYPE_FRAMES_VIEW (ember_frames_view_get_type ())
/* Signal: "frame-chosen" (const EmberFrame *). */
G_DECLARE_FINAL_TYPE (EmberFramesView, ember_frames_view, EMBER, FRAMES_VIEW, EmberTimeView)

/* Shows the source at @index of @frames, and over it the default source of @other, which may be NULL. */
void ember_frames_view_set (EmberFramesView *self, EmberFrames *frames, guint index, EmberFrames *other);
void ember_frames_view_show_fps (EmberFramesView *self, gboolean shows_fps);
/* Selects the first frame from the start of @range on, and zooms to its neighbourhood. */
void ember_frames_view_go_to (EmberFramesView *self, EmberRange range);
