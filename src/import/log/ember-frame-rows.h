/* Turns the rows of a frame-time log into frames. A row need not be one: it may be generated, a sample or a repeat. */
#pragma once

#include "model/ember-frame-counters.h"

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
  GArray **counters; /* with the numbers of rows for times */
  GArray **sensors;  /* NULL, or counters that have a clock of their own, from the start of the first frame */
  guint n_in_microseconds;
} EmberFrameChain;

EmberFrameChain *ember_frame_chain_new (const char *application, const char *label);
void ember_frame_chain_free (EmberFrameChain *self);
/* Adds the series of rendered frames with its counters, and that of displayed frames if the rows give it. */
void ember_frame_chain_add_series (const EmberFrameChain *self, EmberBuilder *builder, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFrameChain, ember_frame_chain_free)
