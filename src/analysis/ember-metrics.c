#include "analysis/ember-metrics.h"

#include "model/ember-array.h"

#include <math.h>

typedef gboolean (*Choose) (const EmberProfile *profile, const EmberMetric *metric, gpointer data);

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

/* Returns: the key's place among those seen so far, from 0 */
static guint32
find_place (EmberStrings *keys, gint64 a, gint64 b, gint64 c, gint64 d, gint64 e)
{
  const gint64 key[] = { a, b, c, d, e };

  return ember_strings_intern (keys, key, sizeof key) - 1;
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
}

static void
add (GArray *rows, EmberStrings *keys, const EmberMetric *metric, EmberMetricsDetail detail)
{
  gboolean is_launch = (detail & EMBER_METRICS_PER_LAUNCH) && metric->launch != EMBER_NONE;
  /* Each run counts its own launches, and has devices of its own. */
  gint64 place = is_launch                           ? (gint64) GPOINTER_TO_SIZE (metric->device)
                 : detail & EMBER_METRICS_PER_DEVICE ? get_device (metric)
                                                     : 0;
  EmberMetric row = *metric;

  row.launch = is_launch ? metric->launch : EMBER_NONE;

  guint32 index = find_place (keys, row.kernel, row.name, place, row.launch, row.instance);
  if (index == rows->len)
    g_array_append_val (rows, row);
  else
    merge (&g_array_index (rows, EmberMetric, index), metric);
}

static int
compare_kernels (gconstpointer one, gconstpointer other, gpointer ranks)
{
  return EMBER_COMPARE (
      GPOINTER_TO_UINT (g_hash_table_lookup (ranks, GUINT_TO_POINTER (((const EmberMetric *) one)->kernel))),
      GPOINTER_TO_UINT (g_hash_table_lookup (ranks, GUINT_TO_POINTER (((const EmberMetric *) other)->kernel))));
}

static void
group_by_kernel (GArray *rows)
{
  g_autoptr (GHashTable) ranks = g_hash_table_new (NULL, NULL);

  for (guint i = rows->len; i > 0; i--)
    g_hash_table_insert (ranks, GUINT_TO_POINTER (g_array_index (rows, EmberMetric, i - 1).kernel),
                         GUINT_TO_POINTER (i));
  g_array_sort_with_data (rows, compare_kernels, ranks);
}

static EmberMetrics *
collect (const EmberProfile *profile, EmberMetricsDetail detail, Choose choose, gpointer data)
{
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autoptr (EmberStrings) wholes = ember_strings_new ();
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (EmberMetric));

  for (guint i = 0; i < profile->n_metrics && !(detail & EMBER_METRICS_PER_INSTANCE); i++)
    if (profile->metrics[i].instance == EMBER_NONE)
      find_place (wholes, profile->metrics[i].kernel, profile->metrics[i].name, 0, 0, 0);

  guint32 n_wholes = ember_strings_count (wholes) - 1;
  for (guint i = 0; i < profile->n_metrics; i++)
    {
      const EmberMetric *metric = &profile->metrics[i];
      gboolean is_covered =
          metric->instance != EMBER_NONE && find_place (wholes, metric->kernel, metric->name, 0, 0, 0) < n_wholes;

      if (!is_covered && (!choose || choose (profile, metric, data)))
        add (rows, keys, metric, detail);
    }
  group_by_kernel (rows);

  EmberMetrics metrics = { .profile = ember_profile_ref (profile), .n_rows = rows->len, .detail = detail };
  metrics.rows = ember_array_steal (rows);
  g_array_unref (rows);
  return g_memdup2 (&metrics, sizeof metrics);
}

static guint32
find_launch (EmberStrings *launches, const EmberGroup *device, guint32 correlation)
{
  return find_place (launches, (gint64) GPOINTER_TO_SIZE (device), correlation, 0, 0, 0);
}

static void
remember_launch (const EmberItem *item, gpointer launches)
{
  if (item->slice && item->slice->correlation != EMBER_NONE)
    find_launch (launches, item->track->group, item->slice->correlation);
}

/* The filter judges a metric as it would a total of its kernel. */
static gboolean
accepts_name (const EmberProfile *profile, EmberMatcher *matcher, const EmberMetric *metric, guint32 name)
{
  const EmberTotal total = { .run = metric->device ? metric->device->run : profile->runs[0],
                             .device = metric->device,
                             .name = name,
                             .parent = EMBER_NONE,
                             .op_id = EMBER_ABSENT };

  return ember_matcher_accepts (matcher, &(EmberItem){ .total = &total, .name = name, .kind = EMBER_KIND_KERNEL });
}

static gboolean
passes_filter (const EmberProfile *profile, const EmberMetric *metric, gpointer data)
{
  Filtering *filtering = data;

  return (!filtering->launches
          || find_launch (filtering->launches, metric->device, metric->launch) < filtering->n_launches)
         && (accepts_name (profile, filtering->matcher, metric, metric->kernel)
             || accepts_name (profile, filtering->matcher, metric, metric->name));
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
    return collect (profile, detail, NULL, NULL);

  gboolean has_range = filter->range.start != EMBER_ALL_TIME.start || filter->range.end != EMBER_ALL_TIME.end;
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, filter);
  g_autoptr (EmberStrings) launches = has_range ? list_launches (profile, filter->range) : NULL;
  EmberMetrics *self = collect (profile, detail, passes_filter,
                                &(Filtering){ matcher, launches, launches ? ember_strings_count (launches) - 1 : 0 });

  self->mangled = filter->mangled;
  return self;
}

static gboolean
is_of_kernel (const EmberProfile *profile, const EmberMetric *metric, gpointer name)
{
  return metric->kernel == *(guint32 *) name || profile->demangled[metric->kernel] == *(guint32 *) name;
}

EmberMetrics *
ember_metrics_of_kernel (const EmberProfile *profile, guint32 name)
{
  return collect (profile, EMBER_METRICS_PER_KERNEL, is_of_kernel, &name);
}

static gboolean
is_of_launch (const EmberProfile *profile, const EmberMetric *metric, gpointer data)
{
  const EmberItem *item = data;

  return metric->launch != EMBER_NONE && metric->launch == item->slice->correlation
         && metric->kernel == item->slice->name && metric->device == item->track->group;
}

EmberMetrics *
ember_metrics_of_launch (const EmberProfile *profile, guint32 slice_id)
{
  EmberItem item = ember_item_of_id (profile, slice_id);

  return collect (profile, EMBER_METRICS_PER_LAUNCH | EMBER_METRICS_PER_INSTANCE, is_of_launch, &item);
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
