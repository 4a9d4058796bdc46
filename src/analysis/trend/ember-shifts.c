/* Binary segmentation of the logarithms, with single outliers taken out first. Each split must pass Student's t, with a
 * correction for the places tried and the series searched. */
#include "analysis/trend/ember-shifts.h"

#include "analysis/compare/ember-noise.h"
#include "base/ember-sort.h"
#include "base/ember-value.h"

/* For the first split; each further one has a tenth of that before. Neighbouring places test nearly the same thing, so
 * the rate of false alarms is well under this. */
#define ALARM_RATE 0.04
/* In standard deviations. */
#define OUTLIER 3.5
/* Of the logarithm: no measurement repeats better than this. */
#define LEAST_NOISE 0.002
/* Of the square root of a count of rare events. */
#define COUNTING_NOISE 0.5
#define LEAST_CHANGE 0.02
/* The median distance between two normal values, in standard deviations. */
#define MEDIAN_STEP 0.954

enum
{
  NEIGHBOURS = 5
};

typedef struct
{
  double *values; /* transformed */
  guint *places;  /* in the caller's series */
  double *sums;   /* of the values before each, and then of all */
  guint count;
  double least_noise;
} Series;

static gboolean
is_less (const void *a, const void *b)
{
  return *(const double *) a < *(const double *) b;
}

static double
median_of (const double *values, guint count)
{
  g_autofree double *sorted = g_memdup2 (values, count * sizeof *values);

  ember_sort (sorted, count, sizeof *sorted, is_less);
  return count > 0 ? (sorted[count / 2] + sorted[(count - 1) / 2]) / 2 : NAN;
}

/* An outlier is far from the runs before it and from those after it. A run beside a shift is near one of them. */
static void
drop_outliers (Series *self)
{
  g_autofree double *steps = g_new (double, self->count),
                    *all = g_memdup2 (self->values, self->count * sizeof (double));
  guint kept = 0;

  for (guint i = 1; i < self->count; i++)
    steps[i - 1] = fabs (all[i] - all[i - 1]);

  double reach = OUTLIER * fmax (median_of (steps, self->count - 1) / MEDIAN_STEP, self->least_noise);
  for (guint i = 0; i < self->count; i++)
    {
      guint n_before = MIN (i, NEIGHBOURS), n_after = MIN (self->count - 1 - i, NEIGHBOURS);
      gboolean is_near = fabs (all[i] - median_of (all + i - n_before, n_before)) <= reach
                         || fabs (all[i] - median_of (all + i + 1, n_after)) <= reach;

      /* Three runs that agree are a level, however short. */
      for (guint first = i - MIN (i, 2); first <= i && first + 2 < self->count; first++)
        is_near |= fmax (steps[first], steps[first + 1]) <= reach && fabs (all[first] - all[first + 2]) <= reach / 2;
      if (!is_near)
        continue;
      self->values[kept] = all[i];
      self->places[kept++] = self->places[i];
    }
  self->count = kept;
}

static double
mean_of (const Series *self, guint first, guint end)
{
  return (self->sums[end] - self->sums[first]) / (end - first);
}

/* Returns: the sum of squares that two levels explain beyond one */
static double
gain_of (const Series *self, guint first, guint split, guint end)
{
  double step = mean_of (self, split, end) - mean_of (self, first, split);

  return step * step * (split - first) * (end - split) / (end - first);
}

/* @edges holds 0, the splits so far, and the count. Returns: FALSE if no level is long enough to split */
static gboolean
add_split (const Series *self, guint *edges, guint n_levels)
{
  guint best = 0, level = 0;
  double most = 0;

  for (guint i = 0; i < n_levels; i++)
    for (guint split = edges[i] + EMBER_LEAST_RUNS; split + EMBER_LEAST_RUNS <= edges[i + 1]; split++)
      if (gain_of (self, edges[i], split, edges[i + 1]) > most)
        {
          most = gain_of (self, edges[i], split, edges[i + 1]);
          best = split;
          level = i;
        }
  if (best == 0)
    return FALSE;
  memmove (edges + level + 2, edges + level + 1, (n_levels - level) * sizeof *edges);
  edges[level + 1] = best;
  return TRUE;
}

static gboolean
are_all_significant (const Series *self, const guint *edges, guint n_levels, double rate)
{
  double squares = 0, freedom = self->count - n_levels;

  for (guint i = 0; i < n_levels; i++)
    for (guint j = edges[i]; j < edges[i + 1]; j++)
      squares += pow (self->values[j] - mean_of (self, edges[i], edges[i + 1]), 2);

  double variance = fmax (squares / freedom, self->least_noise * self->least_noise);
  for (guint i = 1; i < n_levels; i++)
    {
      double t = sqrt (gain_of (self, edges[i - 1], edges[i], edges[i + 1]) / variance);

      if (ember_student_p (t, freedom) * (self->count - 2 * EMBER_LEAST_RUNS + 1) > rate)
        return FALSE;
    }
  return TRUE;
}

static EmberShifts
describe (const Series *self, const double *values, const guint *edges, guint n_levels)
{
  EmberShifts shifts = { n_levels - 1, .lasting = EMBER_NONE };
  double last = mean_of (self, edges[n_levels - 1], self->count), largest = 0;

  for (guint i = 0; i < n_levels; i++)
    {
      for (guint j = edges[i]; j < edges[i + 1]; j++)
        shifts.levels[i] += values[self->places[j]];
      shifts.levels[i] /= edges[i + 1] - edges[i];
    }
  for (guint i = 1; i < n_levels; i++)
    {
      double before = mean_of (self, edges[i - 1], edges[i]), step = mean_of (self, edges[i], edges[i + 1]) - before;
      guint start = self->places[edges[i]];

      /* An outlier just before a shift may be its first run. */
      while (start - 1 > self->places[edges[i] - 1]
             && fabs (values[start - 1] - shifts.levels[i]) < fabs (values[start - 1] - shifts.levels[i - 1]))
        start--;
      shifts.starts[i - 1] = start;
      if ((last - before) / step > 0.5 && fabs (step) > fmax (largest, LEAST_CHANGE))
        {
          largest = fabs (step);
          shifts.lasting = i - 1;
        }
    }
  return shifts;
}

EmberShifts
ember_find_shifts (const double *values, guint count, gboolean are_counts, double tick, guint n_series)
{
  g_autofree double *transformed = g_new (double, count), *sums = g_new0 (double, count + 1);
  g_autofree guint *places = g_new (guint, count);
  Series series = { transformed, places, sums, 0, are_counts ? COUNTING_NOISE : LEAST_NOISE };
  EmberShifts shifts = { .levels = { NAN }, .lasting = EMBER_NONE };
  double least = INFINITY, lowest = 0;

  /* Zero has no logarithm, so a series that reaches it is raised by its least step from there. */
  for (guint i = 0; i < count; i++)
    lowest = fmin (lowest, isfinite (values[i]) ? values[i] : 0);
  for (guint i = 0; i < count; i++)
    least = values[i] > lowest ? fmin (least, values[i] - lowest) : least;
  for (guint i = 0; i < count; i++)
    if (isfinite (values[i]))
      {
        places[series.count] = i;
        transformed[series.count++] =
            are_counts ? sqrt (values[i] - lowest) : log (fmax (values[i] - lowest, least / 2));
      }
  if (series.count < 2 * EMBER_LEAST_RUNS || isinf (least))
    return shifts;

  if (!are_counts)
    series.least_noise = fmax (LEAST_NOISE, tick / 2 / exp (median_of (transformed, series.count)));
  drop_outliers (&series);
  for (guint i = 0; i < series.count; i++)
    sums[i + 1] = sums[i] + transformed[i];

  guint edges[EMBER_MAX_SHIFTS + 2] = { 0, series.count };
  for (guint n_levels = 1; n_levels <= EMBER_MAX_SHIFTS && add_split (&series, edges, n_levels); n_levels++)
    if (are_all_significant (&series, edges, n_levels + 1, ALARM_RATE / MAX (n_series, 1) / pow (10, n_levels - 1)))
      shifts = describe (&series, values, edges, n_levels + 1);
  return shifts;
}
