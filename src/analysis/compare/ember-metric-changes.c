/* GPU metrics of matched kernels, averaged over their launches. */
#include "analysis/compare/ember-compare-private.h"
#include "analysis/ember-metrics.h"

#include <math.h>

typedef struct
{
  double launches[2];
} Weights;

typedef struct
{
  EmberComparison *comparison;
  EmberStrings *keys;
  GArray *weights;
} Gathering;

static void
add_profile (Gathering *self, guint side, guint index)
{
  const EmberProfile *profile = self->comparison->profiles[side]->pdata[index];
  g_autoptr (EmberMetrics) metrics =
      ember_metrics_new (profile, &self->comparison->query.filter, EMBER_METRICS_PER_KERNEL);
  g_autoptr (GString) key = g_string_new (NULL);
  GArray *changes = self->comparison->metrics;

  for (guint i = 0; i < metrics->n_rows; i++)
    {
      const EmberMetric *metric = &metrics->rows[i];
      if (isnan (metric->average))
        continue;

      const EmberNameClass *kernel =
          ember_name_map_find (self->comparison->names, side, index, EMBER_KIND_KERNEL, metric->kernel);
      const EmberMetricChange added = { ember_name_class_get_name (kernel),
                                        ember_profile_string (profile, metric->name),
                                        ember_metric_get_unit (profile, metric) };
      double launches = (double) MAX (metric->invocations, 1);

      g_string_printf (key, "%p %s\n%s", (gconstpointer) kernel, added.name,
                       ember_profile_string (profile, metric->section));
      guint32 row = ember_strings_intern (self->keys, key->str, key->len) - 1;
      if (row == changes->len)
        {
          g_array_append_val (changes, added);
          g_array_set_size (self->weights, changes->len);
        }
      g_array_index (changes, EmberMetricChange, row).values[side] += metric->average * launches;
      g_array_index (self->weights, Weights, row).launches[side] += launches;
    }
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  return ember_value_compare (ember_real (fabs (ember_relative_change (((const EmberMetricChange *) b)->values))),
                              ember_real (fabs (ember_relative_change (((const EmberMetricChange *) a)->values))));
}

void
ember_comparison_add_metrics (EmberComparison *self)
{
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autoptr (GArray) weights = g_array_new (FALSE, TRUE, sizeof (Weights));

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->profiles[side]->len; i++)
      add_profile (&(Gathering){ self, keys, weights }, side, i);
  for (guint i = 0; i < self->metrics->len; i++)
    for (guint side = 0; side < 2; side++)
      {
        double launches = g_array_index (weights, Weights, i).launches[side],
               *value = &g_array_index (self->metrics, EmberMetricChange, i).values[side];

        *value = launches > 0 ? *value / launches : NAN;
      }
  g_array_sort (self->metrics, compare_changes);
}
