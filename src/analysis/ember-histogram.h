#pragma once

#include <glib.h>

#define EMBER_HISTOGRAM_BINS 36

/* One or two sets of durations in common bins. */
typedef struct
{
  double min, max; /* nanoseconds */
  gboolean is_logarithmic;
  guint n_sets;
  guint counts[2][EMBER_HISTOGRAM_BINS], sizes[2];
} EmberHistogram;

/* Both are arrays of gint64; @other may be NULL. */
EmberHistogram ember_histogram_make (const GArray *set, const GArray *other);
/* Returns: the duration at @position, which runs from 0 to the number of bins */
double ember_histogram_edge (const EmberHistogram *self, double position);
