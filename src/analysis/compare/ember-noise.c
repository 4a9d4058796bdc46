#include "analysis/compare/ember-noise.h"

#include "base/ember-value.h"

#include <glib/gi18n.h>
#include <math.h>

/* The chance of any false alarm in a family. Timings are only roughly log-normal, so it keeps a margin below 5%. */
#define FAMILY_ALPHA 0.025
#define INTERVAL_ALPHA 0.05
/* Thousands of calls can make a change significant that is smaller than a clock's drift. */
#define SMALLEST_CHANGE 0.01
/* A row whose whole interval lies beyond this is not called the same, even if the correction leaves it unproven. */
#define NOTABLE_CHANGE 0.05
/* Noise that can hide a change this large shows nothing, least of all that there was none. */
#define LARGE_CHANGE log (1.5)
/* Beyond this the distribution is as good as normal, and its fraction converges slowly. */
#define MAX_FREEDOM 2000

enum
{
  MAX_TERMS = 400,
  BISECTIONS = 32
};

void
ember_moments_add_zeros (EmberMoments *self, double count)
{
  double all = self->count + count;

  if (count <= 0)
    return;
  self->squares += self->mean * self->mean * self->count * count / all;
  self->mean *= self->count / all;
  self->count = all;
}

static double
log_gamma (double x)
{
  int sign = 0;

  return lgamma_r (x, &sign);
}

/* The regularised incomplete beta function as a continued fraction, for an @x below the distribution's middle. */
static double
beta_below (double a, double b, double x)
{
  double fraction = 1, upper = 1, lower = 0;

  for (int term = 1; term <= MAX_TERMS; term++)
    {
      double m = floor (term / 2.0);
      double part = (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / ((a + term - 1) * (a + term));

      lower = 1 / (1 + part * lower);
      upper = 1 + part / upper;
      fraction *= upper * lower;
      if (fabs (upper * lower - 1) < 1e-12)
        break;
    }
  return exp (log_gamma (a + b) - log_gamma (a) - log_gamma (b) + a * log (x) + b * log1p (-x)) / (a * fraction);
}

double
ember_student_p (double t, double freedom)
{
  double a = fmin (freedom, MAX_FREEDOM) / 2, x = 2 * a / (2 * a + t * t);

  return x < (a + 1) / (a + 2.5) ? beta_below (a, 0.5, x) : 1 - beta_below (0.5, a, 1 - x);
}

/* Welch's degrees of freedom are at least 2 here, for which the answer is 4.3. */
static double
find_critical_t (double freedom)
{
  double low = 1.9, high = 4.4;

  for (int i = 0; i < BISECTIONS; i++)
    {
      double middle = (low + high) / 2;

      *(ember_student_p (middle, freedom) > INTERVAL_ALPHA ? &low : &high) = middle;
    }
  return high;
}

EmberTest
ember_noise_skip_test (const double *totals)
{
  return (EmberTest){ .change = totals[0] == totals[1] ? 0 : totals[1] / totals[0] - 1, NAN, NAN, NAN };
}

static double
variance_of_mean (const EmberMoments *samples)
{
  return samples->squares / (samples->count - 1) / samples->count;
}

/* If nothing changed, all runs have one spread. Welch's test ignores that, and with three runs a side its two degrees
 * of freedom cannot prove even a sevenfold slowdown among a hundred rows. */
static double
test_pooled (double difference, const double *variances, const EmberMoments *samples)
{
  double freedom = samples[0].count + samples[1].count - 2, squares = 0;

  for (int side = 0; side < 2; side++)
    squares += variances[side] * samples[side].count * (samples[side].count - 1);
  return ember_student_p (difference / sqrt (squares / freedom * (1 / samples[0].count + 1 / samples[1].count)),
                          freedom);
}

/* @variances are those of the two logarithms whose difference is @log_ratio. */
static EmberTest
test_ratio (double log_ratio, const double *variances, const EmberMoments *samples, EmberEvidence evidence)
{
  double variance = variances[0] + variances[1];
  EmberTest test = {
    EMBER_UNTESTED, evidence, expm1 (log_ratio), expm1 (log_ratio), expm1 (log_ratio), log_ratio == 0
  };

  if (variance > 0)
    {
      double freedom = variance * variance
                       / (variances[0] * variances[0] / (samples[0].count - 1)
                          + variances[1] * variances[1] / (samples[1].count - 1));
      double margin = find_critical_t (freedom) * sqrt (variance);

      test.p = evidence == EMBER_BY_RUNS ? test_pooled (log_ratio, variances, samples)
                                         : ember_student_p (log_ratio / sqrt (variance), freedom);
      test.low = expm1 (log_ratio - margin);
      test.high = expm1 (log_ratio + margin);
    }
  return test;
}

EmberTest
ember_noise_test_totals (const double *totals, const EmberMoments *samples, EmberEvidence evidence)
{
  EmberTest test = ember_noise_skip_test (totals);
  double variances[2] = { 0 };

  for (int side = 0; side < 2; side++)
    {
      if (totals[side] == 0)
        continue;
      if (!(totals[side] > 0 && samples[side].mean > 0) || samples[side].count < EMBER_MIN_SAMPLES)
        return test;
      variances[side] = variance_of_mean (&samples[side]) / (samples[side].mean * samples[side].mean);
    }
  if (totals[0] > 0 && totals[1] > 0)
    return test_ratio (log (totals[1]) - log (totals[0]), variances, samples, evidence);

  /* One side has none of it, so the question is whether the other's mean is above zero. */
  int side = totals[1] > 0;
  test.evidence = evidence;
  test.p = totals[side] == 0           ? 1
           : variances[side] == 0      ? 0
           : evidence == EMBER_BY_RUNS ? test_pooled (1, variances, samples)
                                       : ember_student_p (1 / sqrt (variances[side]), samples[side].count - 1);
  return test;
}

EmberTest
ember_noise_test_runs (const double *base, guint n_base, const double *other, guint n_other)
{
  EmberMoments plain[2] = { { 0 } }, logs[2] = { { 0 } };

  for (guint i = 0; i < n_base + n_other; i++)
    {
      double total = i < n_base ? base[i] : other[i - n_base];

      ember_moments_add (&plain[i >= n_base], total);
      ember_moments_add (&logs[i >= n_base], log (total));
    }

  const double means[] = { plain[0].mean, plain[1].mean };
  if (MIN (n_base, n_other) < EMBER_MIN_SAMPLES)
    return ember_noise_skip_test (means);
  /* A row that some runs lack has no logarithm there. */
  if (!isfinite (logs[0].mean) || !isfinite (logs[1].mean))
    return ember_noise_test_totals (means, plain, EMBER_BY_RUNS);
  return test_ratio (logs[1].mean - logs[0].mean,
                     (double[]){ variance_of_mean (&logs[0]), variance_of_mean (&logs[1]) }, logs, EMBER_BY_RUNS);
}

EmberTest
ember_noise_test_pairs (const double *totals, const double *base, const double *other, guint count)
{
  EmberMoments gaps[2] = { { 0 }, { .count = count } };
  double sums[2] = { 0 };

  for (guint i = 0; i < count; i++)
    {
      sums[0] += base[i];
      sums[1] += other[i];
    }
  if (count < EMBER_MIN_SAMPLES || sums[0] <= 0 || sums[1] <= 0)
    return ember_noise_skip_test (totals);
  for (guint i = 0; i < count; i++)
    ember_moments_add (gaps, count * (other[i] / sums[1] - base[i] / sums[0]));
  return test_ratio (log (totals[1]) - log (totals[0]), (double[]){ variance_of_mean (gaps), 0 }, gaps, EMBER_BY_CALLS);
}

static int
compare_p (const void *a, const void *b)
{
  return EMBER_COMPARE ((*(EmberTest *const *) a)->p, (*(EmberTest *const *) b)->p);
}

static EmberTrend
conclude (const EmberTest *test, gboolean is_significant)
{
  /* How far the interval keeps from no change; a row that one side lacks has none. */
  double clearance = !isnan (test->low)          ? fmax (log1p (test->low), -log1p (test->high))
                     : test->p <= INTERVAL_ALPHA ? INFINITY
                                                 : 0;

  if (clearance <= 0 && fabs (log1p (test->change)) > LARGE_CHANGE)
    return EMBER_UNTESTED;
  if (clearance <= 0 || fabs (log1p (test->change)) < SMALLEST_CHANGE)
    return EMBER_SAME;
  if (is_significant)
    return test->change > 0 ? EMBER_SLOWER : EMBER_FASTER;
  return clearance > NOTABLE_CHANGE ? EMBER_UNTESTED : EMBER_SAME;
}

void
ember_noise_decide (EmberTest **tests, guint count)
{
  gboolean is_significant = TRUE;
  guint tested = 0;

  for (guint i = 0; i < count; i++)
    if (!isnan (tests[i]->p))
      tests[tested++] = tests[i];
  if (tested > 1)
    qsort (tests, tested, sizeof (EmberTest *), compare_p);
  for (guint i = 0; i < tested; i++)
    {
      is_significant = is_significant && tests[i]->p * (tested - i) <= FAMILY_ALPHA;
      tests[i]->verdict = conclude (tests[i], is_significant);
    }
}

const char *
ember_trend_id (EmberTrend trend)
{
  static const char *const ids[] = { N_ ("unknown"), N_ ("same"), N_ ("slower"), N_ ("faster") };

  return ids[trend];
}

const char *
ember_evidence_id (EmberEvidence evidence)
{
  static const char *const ids[] = { NULL, "calls", "steps", "runs" };

  return ids[evidence];
}
