/* Finds where a series of runs moved to another level and stayed there. */
#pragma once

#include <glib.h>

/* A level takes this many runs. */
#define EMBER_LEAST_RUNS 3
#define EMBER_MAX_SHIFTS 3

typedef struct
{
  guint n_shifts;
  guint starts[EMBER_MAX_SHIFTS];      /* of the levels after the first, in rising order */
  double levels[EMBER_MAX_SHIFTS + 1]; /* each the typical value, with single outliers left out */
  guint lasting;                       /* the index of the largest shift that was not undone, or EMBER_NONE */
} EmberShifts;

/* @values may hold NAN for runs that have none. @are_counts says that they count rare events. @tick is the step in
 * which they were written, or 0. @n_series is how many series are searched, so that their false alarms together stay
 * under 5%. */
EmberShifts ember_find_shifts (const double *values, guint count, gboolean are_counts, double tick, guint n_series);
