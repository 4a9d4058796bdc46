/* The frames of several profiles, side by side. */
#pragma once

#include "analysis/ember-frames.h"

/* A curve runs from the fastest frame to the 99.9th percentile, with as many points for each further nine. */
#define EMBER_CURVE_NINES 3
#define EMBER_CURVE_POINTS 241

typedef struct
{
  char *label; /* its file's name, numbered if another has the same */
  EmberFrames *frames;
  const EmberFrameSource *source;   /* the default one, with its pacing; NULL if there is none */
  double curve[EMBER_CURVE_POINTS]; /* frame times in milliseconds; NAN for samples */
} EmberCapture;

/* Returns: (transfer full): an empty array of EmberCapture */
GArray *ember_captures_new (void);
/* Takes @frames. */
void ember_captures_add (GArray *captures, EmberFrames *frames);
/* Whether it holds frames and nothing else to compare. */
gboolean ember_profile_is_capture (const EmberProfile *profile);
