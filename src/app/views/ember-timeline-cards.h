/* What the timeline says about the thing under the pointer. Each returns: (transfer full) (nullable): a title and,
 * after a line feed, more. */
#pragma once

#include "render/ember-timeline.h"

char *ember_slice_describe_briefly (const EmberProfile *profile, guint32 id);
/* Sets @outline to the place of the thing, if it has one. */
char *ember_timeline_describe (const EmberTimeline *timeline, double x, double y, EmberRect *outline);
