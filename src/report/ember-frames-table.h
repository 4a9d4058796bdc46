#pragma once

#include "analysis/frames/ember-captures.h"
#include "report/ember-table.h"

/* All of these need the sources' pacing. @source may be NULL. */
/* A row for each source, in the same order. */
EmberTable *ember_frames_table_new (const EmberFrames *frames);
/* A row for each frame of @source, which is one of @frames; or for each of its @stutters, if that is not NULL. */
EmberTable *ember_frame_list_new (EmberFrames *frames, const EmberFrameSource *source, GArray *stutters);
EmberTable *ember_frame_counters_table_new (const EmberFrameSource *source);
/* A row for each EmberCapture, with its change from the first. @draws_bars adds them as text, for a terminal. */
EmberTable *ember_captures_table_new (const GArray *captures, gboolean draws_bars);
