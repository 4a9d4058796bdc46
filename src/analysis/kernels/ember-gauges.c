#include "analysis/kernels/ember-gauges.h"

#include "model/ember-kept.h"

#include <glib/gi18n.h>

/* A few chosen stall metrics are no breakdown, and a few samples no evidence. */
enum
{
  FEWEST_STALL_METRICS = 6,
  FEWEST_SAMPLES = 100
};

typedef struct
{
  const EmberMetricTerm *term; /* or NULL for a stall */
  guint32 name;
  EmberStall stall;
  double sum, weight;
} Mean;

struct _EmberGaugeSums
{
  GArray *means;
  gint64 samples[EMBER_N_STALLS];
};

EmberGaugeSums *
ember_gauge_sums_new (void)
{
  EmberGaugeSums *self = g_new0 (EmberGaugeSums, 1);

  self->means = g_array_new (FALSE, FALSE, sizeof (Mean));
  return self;
}

void
ember_gauge_sums_free (EmberGaugeSums *self)
{
  g_array_unref (self->means);
  g_free (self);
}

static Mean
identify (const EmberProfile *profile, const EmberMetric *metric)
{
  const char *name = ember_profile_string (profile, metric->name);
  const EmberMetricTerm *term = ember_glossary_find (name, ember_profile_string (profile, metric->unit));

  return (Mean){ term && term->gauge < EMBER_N_GAUGES ? term : NULL, metric->name, ember_stall_of_metric (name) };
}

/* Returns: by name, whether any metric of that name is gauged. A raw page has thousands for each launch. */
static gpointer
mark_names (const EmberProfile *profile, gconstpointer unused)
{
  guint32 count = ember_strings_count (profile->strings);
  guint8 *marks = g_new0 (guint8, count);
  g_autofree guint32 *seen_units = g_new0 (guint32, count);

  for (const EmberMetric *metric = profile->metrics; metric < profile->metrics + profile->n_metrics; metric++)
    if (seen_units[metric->name] != metric->unit + 1)
      {
        const Mean mean = identify (profile, metric);

        seen_units[metric->name] = metric->unit + 1;
        marks[metric->name] |= mean.term || mean.stall < EMBER_N_STALLS;
      }
  return marks;
}

gboolean
ember_metric_is_gauged (const EmberProfile *profile, const EmberMetric *metric)
{
  static const EmberKeptType type = { mark_names, g_free };

  return ((const guint8 *) ember_profile_keep (profile, &type, NULL))[metric->name] && isfinite (metric->average);
}

void
ember_gauge_sums_add_metric (EmberGaugeSums *self, const EmberProfile *profile, const EmberMetric *metric)
{
  const Mean added = identify (profile, metric);
  double weight = (double) MAX (metric->invocations, 1);
  guint i = 0;

  if ((!added.term && added.stall == EMBER_N_STALLS) || !isfinite (metric->average))
    return;
  while (i < self->means->len && g_array_index (self->means, Mean, i).name != added.name)
    i++;
  if (i == self->means->len)
    g_array_append_val (self->means, added);
  g_array_index (self->means, Mean, i).sum += metric->average * weight;
  g_array_index (self->means, Mean, i).weight += weight;
}

void
ember_gauge_sums_add_sample (EmberGaugeSums *self, const EmberPcSample *sample)
{
  gint64 *count = &self->samples[ember_stall_of_sample (sample->stall)];

  *count = ember_add (*count, sample->count);
}

static void
read_term (const Mean *mean, EmberGauges *gauges)
{
  EmberGauge gauge = mean->term->gauge;
  double value = mean->sum / mean->weight / mean->term->full, known = gauges->values[gauge];

  if (gauge == EMBER_GAUGE_OCCUPANCY && value <= 0)
    return;
  /* A kernel with no branches, loads or stores has an efficiency of zero. */
  if (gauge < EMBER_GAUGE_COMPUTE && value <= 0)
    value = 1;
  if (isnan (known) || (gauge >= EMBER_GAUGE_COMPUTE ? value > known : value < known))
    {
      gauges->values[gauge] = value;
      gauges->sources[gauge] = mean->term;
    }
}

static void
read_stalls (const EmberGaugeSums *self, guint n_stall_metrics, EmberGauges *gauges)
{
  gboolean has_metrics = n_stall_metrics >= FEWEST_STALL_METRICS;
  double whole = 0;

  for (EmberStall stall = 0; stall < EMBER_N_STALLS; stall++)
    gauges->samples = ember_add (gauges->samples, self->samples[stall]);
  if (has_metrics && gauges->samples < FEWEST_SAMPLES)
    gauges->samples = 0;
  for (EmberStall stall = 0; stall < EMBER_N_STALLS; stall++)
    {
      if (gauges->samples > 0 || !has_metrics)
        gauges->stalls[stall] = (double) self->samples[stall];
      whole += gauges->stalls[stall];
    }
  for (EmberStall stall = 0; whole > 0 && stall < EMBER_N_STALLS; stall++)
    gauges->stalls[stall] /= whole;
}

EmberGauges
ember_gauge_sums_read (const EmberGaugeSums *self)
{
  EmberGauges gauges = { .samples = 0 };
  guint n_stall_metrics = 0;

  for (EmberGauge gauge = 0; gauge < EMBER_N_GAUGES; gauge++)
    gauges.values[gauge] = NAN;
  for (guint i = 0; self && i < self->means->len; i++)
    {
      const Mean *mean = &g_array_index (self->means, Mean, i);

      if (mean->term)
        read_term (mean, &gauges);
      else
        gauges.stalls[mean->stall] += fmax (mean->sum / mean->weight, 0);
      n_stall_metrics += !mean->term;
    }
  if (self)
    read_stalls (self, n_stall_metrics, &gauges);
  return gauges;
}

EmberKernelBound
ember_gauges_get_bound (const EmberGauges *self)
{
  double compute = self->values[EMBER_GAUGE_COMPUTE], memory = self->values[EMBER_GAUGE_MEMORY];

  if (isnan (compute) || isnan (memory))
    return EMBER_BOUND_UNKNOWN;
  return MAX (compute, memory) < EMBER_SATURATED ? EMBER_BOUND_LATENCY
         : compute > memory                      ? EMBER_BOUND_COMPUTE
                                                 : EMBER_BOUND_MEMORY;
}

const char *
ember_kernel_bound_get_id (EmberKernelBound bound)
{
  static const char *const ids[] = { NULL, N_ ("latency"), N_ ("compute"), N_ ("memory") };

  return ids[bound];
}
