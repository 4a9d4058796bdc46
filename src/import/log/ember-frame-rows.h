/* Turns the rows of a frame-time log into frames. A row need not be one: it may be generated, a sample or a repeat. */
#pragma once

#include "model/ember-builder.h"

typedef struct
{
  double time, displayed_ms; /* NAN where the row has none; @time is in the file's unit */
  gint64 elapsed;            /* MangoHud's clock, or absent */
  guint present;             /* equal among the rows of one call to present; 0 if that is not known */
  gboolean is_generated;
} EmberFrameRow;

/* The rows of one swap chain. */
typedef struct
{
  char *application, *label;
  GArray *rows;
  guint n_in_microseconds;
} EmberFrameChain;

/* Adds the series of rendered frames, and that of displayed frames if the rows give it. */
void ember_frame_chain_add_series (const EmberFrameChain *self, EmberBuilder *builder, const char *name);
