#include "analysis/ember-metrics.h"

#include "analysis/kernels/ember-glossary.h"
#include "base/ember-array.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct
{
  const EmberProfile *profile;
  gboolean mangled;
  GHashTable *ranks; /* by kernel: the place of its first row */
} Kernels;

typedef struct
{
  EmberMatcher *matcher;
  EmberStrings *launches; /* those in the filter's range, if it has one */
  guint32 n_launches;
} Filtering;

static gint64
get_device (const EmberMetric *metric)
{
  return metric->device ? metric->device->device : EMBER_ABSENT;
}

/* Returns: the place, from 0, of the key that the numbers make, among those seen so far */
#define FIND_PLACE(keys, ...)                                                                                          \
  (ember_strings_intern (keys, (gint64[]){ __VA_ARGS__ }, sizeof ((gint64[]){ __VA_ARGS__ })) - 1)

/* One file may have a kernel's name mangled and the next demangled. */
static guint32
identify_kernel (const Kernels *kernels, const EmberMetric *metric)
{
  return kernels->mangled ? metric->kernel : kernels->profile->demangled[metric->kernel];
}

static void
merge (EmberMetric *row, const EmberMetric *metric)
{
  row->invocations = ember_add (row->invocations, metric->invocations);
  row->average += (metric->average - row->average) * ((double) metric->invocations / (double) row->invocations);
  row->min = fmin (row->min, metric->min);
  row->max = fmax (row->max, metric->max);
  if (get_device (row) != get_device (metric))
    row->device = NULL;
  if (row->run && !g_str_equal (row->run->file, metric->run->file))
    row->run = NULL;
}

static void
add (GArray *rows, EmberStrings *keys, guint32 kernel, const EmberMetric *metric, EmberMetricsDetail detail)
{
  gboolean is_launch = (detail & EMBER_METRICS_PER_LAUNCH) && metric->launch != EMBER_NONE;
  /* Each run counts its own launches. */
  gint64 run = is_launch || (detail & EMBER_METRICS_PER_RUN) ? metric->run->number : 0;
  gint64 device = is_launch || (detail & EMBER_METRICS_PER_DEVICE) ? get_device (metric) : 0;
  EmberMetric row = *metric;

  row.launch = is_launch ? metric->launch : EMBER_NONE;

  guint32 index = FIND_PLACE (keys, kernel, row.name, row.section, run, device, row.launch, row.instance);
  if (index == rows->len)
    g_array_append_val (rows, row);
  else
    merge (&g_array_index (rows, EmberMetric, index), metric);
}

static guint
get_rank (const Kernels *kernels, const EmberMetric *row)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (kernels->ranks, GUINT_TO_POINTER (identify_kernel (kernels, row))));
}

static int
compare_kernels (gconstpointer one, gconstpointer other, gpointer kernels)
{
  return EMBER_COMPARE (get_rank (kernels, one), get_rank (kernels, other));
}

static void
group_by_kernel (GArray *rows, Kernels *kernels)
{
  for (guint i = rows->len; i > 0; i--)
    g_hash_table_insert (kernels->ranks,
                         GUINT_TO_POINTER (identify_kernel (kernels, &g_array_index (rows, EmberMetric, i - 1))),
                         GUINT_TO_POINTER (i));
  g_array_sort_with_data (rows, compare_kernels, kernels);
}

EmberMetrics *
ember_metrics_choose (const EmberProfile *profile, EmberMetricsDetail detail, gboolean mangled,
                      EmberMetricChooser choose, gpointer data)
{
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);
  Kernels kernels = { profile, mangled, ranks };
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autoptr (EmberStrings) wholes = ember_strings_new ();
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (EmberMetric));

  for (guint i = 0; i < profile->n_metrics && !(detail & EMBER_METRICS_PER_INSTANCE); i++)
    if (profile->metrics[i].instance == EMBER_NONE)
      (void) FIND_PLACE (wholes, identify_kernel (&kernels, &profile->metrics[i]), profile->metrics[i].name);

  guint32 n_wholes = ember_strings_count (wholes) - 1;
  for (guint i = 0; i < profile->n_metrics; i++)
    {
      const EmberMetric *metric = &profile->metrics[i];
      guint32 kernel = identify_kernel (&kernels, metric);
      gboolean is_covered = metric->instance != EMBER_NONE && FIND_PLACE (wholes, kernel, metric->name) < n_wholes;

      if (!is_covered && (!choose || choose (profile, metric, data)))
        add (rows, keys, kernel, metric, detail);
    }
  group_by_kernel (rows, &kernels);

  EmberMetrics metrics = { .profile = ember_profile_ref (profile), .n_rows = rows->len, .mangled = mangled };
  metrics.rows = ember_array_steal (rows);
  g_array_unref (rows);
  return g_memdup2 (&metrics, sizeof metrics);
}

static guint32
find_launch (EmberStrings *launches, const EmberGroup *device, guint32 correlation)
{
  return FIND_PLACE (launches, (gint64) GPOINTER_TO_SIZE (device), correlation);
}

static void
remember_launch (const EmberItem *item, gpointer launches)
{
  if (item->slice && item->slice->correlation != EMBER_NONE)
    find_launch (launches, item->track->group, item->slice->correlation);
}

EmberItem
ember_item_of_metric (const EmberMetric *metric, EmberTotal *storage)
{
  *storage = (EmberTotal){ metric->run, metric->device,         metric->kernel,
                           EMBER_NONE,  .record = EMBER_ABSENT, .launch = EMBER_NONE };
  return (EmberItem){ .total = storage, .name = metric->kernel, .kind = EMBER_KIND_KERNEL };
}

static gboolean
passes_filter (const EmberProfile *profile, const EmberMetric *metric, gpointer data)
{
  Filtering *filtering = data;
  EmberTotal storage;
  EmberItem by_kernel = ember_item_of_metric (metric, &storage), by_name = by_kernel;

  by_name.name = metric->name;
  return (!filtering->launches
          || find_launch (filtering->launches, metric->device, metric->launch) < filtering->n_launches)
         && (ember_matcher_accepts (filtering->matcher, &by_kernel)
             || ember_matcher_accepts (filtering->matcher, &by_name));
}

static EmberStrings *
list_launches (const EmberProfile *profile, EmberRange range)
{
  EmberStrings *launches = ember_strings_new ();
  const EmberFilter kernels = { .kinds = EMBER_KINDS (EMBER_KIND_KERNEL), .range = range };
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &kernels);
  ember_matcher_foreach (matcher, remember_launch, launches, NULL);
  return launches;
}

EmberMetrics *
ember_metrics_new (const EmberProfile *profile, const EmberFilter *filter, EmberMetricsDetail detail)
{
  if (!filter || profile->n_metrics == 0)
    return ember_metrics_choose (profile, detail, FALSE, NULL, NULL);

  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, filter);
  g_autoptr (EmberStrings) launches =
      ember_range_is_all (filter->range) ? NULL : list_launches (profile, filter->range);
  return ember_metrics_choose (profile, detail, filter->mangled, passes_filter,
                               &(Filtering){ matcher, launches, launches ? ember_strings_count (launches) - 1 : 0 });
}

static gboolean
is_of_kernel (const EmberProfile *profile, const EmberMetric *metric, gpointer name)
{
  return metric->kernel == *(guint32 *) name || profile->demangled[metric->kernel] == *(guint32 *) name;
}

EmberMetrics *
ember_metrics_of_kernel (const EmberProfile *profile, guint32 name)
{
  return ember_metrics_choose (profile, EMBER_METRICS_PER_KERNEL, FALSE, is_of_kernel, &name);
}

static gboolean
is_of_launch (const EmberProfile *profile, const EmberMetric *metric, gpointer data)
{
  const EmberItem *item = data;

  return metric->launch != EMBER_NONE && metric->launch == item->slice->correlation
         && profile->demangled[metric->kernel] == profile->demangled[item->name]
         && metric->device == item->track->group;
}

EmberMetrics *
ember_metrics_of_launch (const EmberProfile *profile, guint32 slice_id)
{
  EmberItem item = ember_item_of_id (profile, slice_id);

  return ember_metrics_choose (profile, EMBER_METRICS_PER_LAUNCH | EMBER_METRICS_PER_INSTANCE, FALSE, is_of_launch,
                               &item);
}

void
ember_metrics_free (EmberMetrics *self)
{
  ember_profile_unref (self->profile);
  g_free (self->rows);
  g_free (self);
}

const char *
ember_metrics_kernel_name (const EmberMetrics *self, const EmberMetric *row)
{
  return ember_profile_spell (self->profile, row->kernel, self->mangled);
}

EmberUnit
ember_metric_get_unit (const EmberProfile *profile, const EmberMetric *metric)
{
  const char *unit = ember_profile_string (profile, metric->unit);

  return g_str_equal (unit, "B/s")    ? EMBER_UNIT_BYTES_PER_SECOND
         : g_str_equal (unit, "%")    ? EMBER_UNIT_PERCENT
         : g_str_equal (unit, "ns")   ? EMBER_UNIT_NANOSECONDS
         : g_str_equal (unit, "byte") ? EMBER_UNIT_BYTES
                                      : EMBER_UNIT_NONE;
}

void
ember_metric_format (const EmberProfile *profile, const EmberMetric *metric, double number, GString *text)
{
  const char *unit = ember_profile_string (profile, metric->unit);
  EmberUnit known = ember_metric_get_unit (profile, metric);

  if (g_str_equal (unit, "level") && !isnan (number))
    g_string_printf (text, _ ("%s (%s of 10)"), _ (ember_level_get_word (number)), ember_format (number, known).text);
  else if (g_str_equal (unit, "hz"))
    g_string_printf (text, "%s MHz", ember_format (number / 1e6, known).text);
  else
    g_string_printf (text, "%s%s%s", ember_format (number, known).text, !known && *unit ? " " : "", known ? "" : unit);
}
