/* The weights of stacks. They are kept as whole numbers of the last decimal that any of them has, so sums are exact. */
#include "model/ember-builder-private.h"

/* Up to here a double holds every digit. */
#define EXACT_DIGITS 15
#define EXACT_LIMIT 1e15

static double
power_of_ten (guint exponent)
{
  return pow (10, exponent);
}

EmberValue
ember_profile_show_samples (const EmberProfile *self, gint64 samples)
{
  if (self->sample_decimals == 0 || samples == EMBER_ABSENT)
    return ember_integer (samples);
  return ember_real ((double) samples / power_of_ten (self->sample_decimals));
}

long double
ember_profile_count_samples (const EmberProfile *self, gint64 samples)
{
  return samples == EMBER_ABSENT ? NAN : (long double) samples / power_of_ten (self->sample_decimals);
}

static void
set_decimals (EmberBuilder *self, guint decimals)
{
  double factor = power_of_ten (decimals) / power_of_ten (self->profile->sample_decimals);

  for (guint i = 0; i < self->totals->len; i++)
    {
      EmberTotal *total = ember_builder_get_total (self, i);

      total->samples = ember_round (ember_to_double (total->samples) * factor);
      total->self_samples = ember_round (ember_to_double (total->self_samples) * factor);
    }
  self->profile->sample_decimals = decimals;
}

/* Returns: @weight in the profile's unit, which gets finer as far as the sum of all weights leaves room */
static gint64
fit (EmberBuilder *self, double weight)
{
  guint decimals = self->profile->sample_decimals;

  self->sample_sum += weight;
  if (decimals == 0 && weight == floor (weight))
    return (gint64) weight;
  while (decimals < EXACT_DIGITS && round (weight * power_of_ten (decimals)) / power_of_ten (decimals) != weight)
    decimals++;
  while (decimals > 0 && self->sample_sum * power_of_ten (decimals) > EXACT_LIMIT)
    decimals--;
  if (decimals != self->profile->sample_decimals)
    set_decimals (self, decimals);
  return llround (weight * power_of_ten (decimals));
}

void
ember_builder_add_samples (EmberBuilder *self, guint32 leaf, double weight)
{
  gint64 samples = fit (self, weight);

  for (guint32 at = leaf; at != EMBER_NONE;)
    {
      EmberTotal *total = ember_builder_get_total (self, at);

      total->samples = ember_add (total->samples, samples);
      total->self_samples = ember_add (total->self_samples, at == leaf ? samples : 0);
      at = total->parent;
    }
}
