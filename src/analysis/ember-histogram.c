#include "analysis/ember-histogram.h"

#include <math.h>

/* With a wider spread than this, even bins would put nearly everything into the first. */
enum
{
  MAX_LINEAR_SPREAD = 30
};

static double
stretch (const EmberHistogram *self, double value)
{
  return self->is_logarithmic ? log1p (value) : value;
}

EmberHistogram
ember_histogram_make (const GArray *set, const GArray *other)
{
  const GArray *sets[] = { set, other };
  EmberHistogram self = { .min = INFINITY, .n_sets = other ? 2 : 1 };

  for (guint s = 0; s < self.n_sets; s++)
    for (guint i = 0; i < sets[s]->len; i++)
      {
        self.min = MIN (self.min, (double) g_array_index (sets[s], gint64, i));
        self.max = MAX (self.max, (double) g_array_index (sets[s], gint64, i));
      }
  self.min = MIN (self.min, self.max);
  self.is_logarithmic = self.max > self.min * MAX_LINEAR_SPREAD;

  double low = stretch (&self, self.min), width = stretch (&self, self.max) - low;
  for (guint s = 0; s < self.n_sets; s++)
    {
      self.sizes[s] = sets[s]->len;
      for (guint i = 0; i < sets[s]->len; i++)
        {
          double position =
              width > 0 ? (stretch (&self, (double) g_array_index (sets[s], gint64, i)) - low) / width : 0.5;

          self.counts[s][MIN ((guint) (position * EMBER_HISTOGRAM_BINS), EMBER_HISTOGRAM_BINS - 1)]++;
        }
    }
  return self;
}

double
ember_histogram_edge (const EmberHistogram *self, double position)
{
  double low = stretch (self, self->min);
  double edge = low + (stretch (self, self->max) - low) * position / EMBER_HISTOGRAM_BINS;

  return self->is_logarithmic ? expm1 (edge) : edge;
}
