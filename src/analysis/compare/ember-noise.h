/* Says whether a change is more than noise. */
#pragma once

#include <glib.h>

/* Fewer samples than this say too little about their own spread. */
#define EMBER_MIN_SAMPLES 3

typedef enum
{
  EMBER_UNTESTED,
  EMBER_SAME,
  EMBER_SLOWER,
  EMBER_FASTER
} EmberTrend;
typedef enum
{
  EMBER_BY_NOTHING,
  EMBER_BY_CALLS,
  EMBER_BY_STEPS,
  EMBER_BY_RUNS
} EmberEvidence;

typedef struct
{
  EmberTrend verdict;
  EmberEvidence evidence;
  double change;    /* as a signed share; infinite from nothing */
  double low, high; /* its 95% interval, or NAN */
  double p;         /* before any correction; NAN if it is untested */
} EmberTest;

typedef struct
{
  double count, mean, squares;
} EmberMoments;

static inline void
ember_moments_add (EmberMoments *self, double value)
{
  double step = value - self->mean;

  self->count++;
  self->mean += step / self->count;
  self->squares += step * (value - self->mean);
}

void ember_moments_add_zeros (EmberMoments *self, double count);

/* Each gives a p-value and an interval, and leaves the verdict to ember_noise_decide(). */
EmberTest ember_noise_skip_test (const double *totals);
/* Student's t on the logarithms of each side's per-run totals, with Welch's interval. */
EmberTest ember_noise_test_runs (const double *base, guint n_base, const double *other, guint n_other);
/* Each of the two @totals is as uncertain as the mean of its @samples. */
EmberTest ember_noise_test_totals (const double *totals, const EmberMoments *samples, EmberEvidence evidence);
/* The same for two runs that make the same calls in the same order: a call is held against its counterpart, so that
 * calls of very different sizes do not pass for noise. */
EmberTest ember_noise_test_pairs (const double *totals, const double *base, const double *other, guint count);
/* Sets the verdicts of a family of tests, with Holm's correction. Reorders @tests. */
void ember_noise_decide (EmberTest **tests, guint count);

/* Returns: the chance of a Student's t further from zero than @t */
double ember_student_p (double t, double freedom);
const char *ember_trend_id (EmberTrend trend);
/* Returns: NULL for none */
const char *ember_evidence_id (EmberEvidence evidence);
