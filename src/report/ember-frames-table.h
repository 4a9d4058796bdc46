#pragma once

#include "analysis/ember-frames.h"
#include "report/ember-table.h"

/* A row for each source, in the same order. */
EmberTable *ember_frames_table_new (const EmberFrames *frames);
