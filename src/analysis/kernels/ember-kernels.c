#include "analysis/kernels/ember-kernels.h"

#include "base/ember-array.h"
#include "query/ember-fields.h"
#include "query/ember-grouper.h"

static const EmberField *const shape_fields[] = { &ember_field_name,        &ember_field_grid,
                                                  &ember_field_block,       &ember_field_registers,
                                                  &ember_field_static_smem, &ember_field_dynamic_smem };

typedef struct
{
  EmberKernel kernel;
  guint32 number; /* its place before sorting */
  guint32 next_of_name;
  gint64 longest;
  EmberGaugeSums *sums;
} Row;

typedef struct
{
  const EmberProfile *profile;
  EmberMatcher *matcher;
  gboolean takes_loose_figures; /* those that name no launch, and so no time */
  EmberGrouper *grouper;
  EmberStrings *keys;
  GArray *rows;
  guint32 *first_of_name; /* by demangled name */
  guint8 *is_listed;      /* the same: whether the profile lists any launch of it, chosen or not */
  EmberStrings *launches; /* that figures refer to */
  GArray *launch_rows;    /* by the ids of those: a row, EMBER_NONE if it was not chosen, or EMBER_EVERY_SHAPE */
} Gathering;

/* Returns: (nullable): where the row of a launch is kept */
static guint32 *
find_launch (Gathering *self, const EmberRun *run, guint32 kernel, guint32 launch)
{
  const guint32 key[] = { run->number, self->profile->demangled[kernel], launch }, unlisted = EMBER_EVERY_SHAPE;
  if (launch == EMBER_NONE || self->profile->n_metrics + self->profile->n_pc_samples == 0)
    return NULL;

  guint32 id = ember_strings_intern (self->launches, key, sizeof key) - 1;
  if (id == self->launch_rows->len)
    g_array_append_val (self->launch_rows, unlisted);
  return &g_array_index (self->launch_rows, guint32, id);
}

static void
set_launch_row (Gathering *self, const EmberItem *item, guint32 row)
{
  const EmberGroup *device = ember_item_get_group (item);
  guint32 *kept = item->slice && device ? find_launch (self, device->run, item->name, item->slice->correlation)
                  : item->total         ? find_launch (self, item->total->run, item->name, item->total->launch)
                                        : NULL;

  if (kept)
    *kept = row;
}

static void
list_launch (const EmberItem *item, gpointer data)
{
  Gathering *self = data;

  self->is_listed[self->profile->demangled[item->name]] = TRUE;
  set_launch_row (self, item, EMBER_NONE);
}

static Row *
add_row (Gathering *self, guint32 name, const EmberGroup *device, guint32 detail)
{
  guint32 *first = &self->first_of_name[self->profile->demangled[name]];
  const Row row = { { name, device, &self->profile->details[detail], EMBER_NONE, EMBER_ABSENT, EMBER_ABSENT },
                    self->rows->len,
                    *first,
                    EMBER_ABSENT };

  *first = row.number;
  g_array_append_val (self->rows, row);
  return &g_array_index (self->rows, Row, row.number);
}

static void
add_launch (const EmberItem *item, gpointer data)
{
  Gathering *self = data;
  const EmberGroup *device = ember_item_get_group (item);
  const EmberGroup model = device ? *device : (EmberGroup){ NULL };
  const guint32 key[] = { ember_grouper_add (self->grouper, item, NULL), model.name, model.capacity.major,
                          model.capacity.minor };
  guint32 number = ember_strings_intern (self->keys, key, sizeof key) - 1;
  Row *row = number < self->rows->len ? &g_array_index (self->rows, Row, number)
                                      : add_row (self, item->name, device, ember_item_get_detail (item));

  row->kernel.calls = ember_add (row->kernel.calls, item->slice ? 1 : item->total->calls);
  row->kernel.total = ember_add (row->kernel.total, item->duration);
  if (item->slice && (row->kernel.slice == EMBER_NONE || item->duration > row->longest))
    {
      row->longest = item->duration;
      row->kernel.slice = item->id;
    }
  set_launch_row (self, item, number);
}

/* Returns: the row of the launch that @figure is about, EMBER_EVERY_SHAPE, or EMBER_NONE */
static guint32
place_figure (Gathering *self, const EmberMetric *figure)
{
  const guint32 *known = find_launch (self, figure->run, figure->kernel, figure->launch);
  guint32 name = self->profile->demangled[figure->kernel];
  EmberTotal storage;
  const EmberItem item = ember_item_of_metric (figure, &storage);

  if (known && *known != EMBER_EVERY_SHAPE)
    return *known;
  if (self->first_of_name[name] == EMBER_NONE && !self->is_listed[name] && self->takes_loose_figures
      && ember_matcher_accepts (self->matcher, &item))
    add_row (self, figure->kernel, figure->device, 0);
  return self->first_of_name[name] != EMBER_NONE ? EMBER_EVERY_SHAPE : EMBER_NONE;
}

static void
gauge (Gathering *self, guint32 place, guint32 kernel, const EmberMetric *metric, const EmberPcSample *sample)
{
  gboolean is_of_all = place == EMBER_EVERY_SHAPE;

  for (guint32 next = is_of_all ? self->first_of_name[self->profile->demangled[kernel]] : place; next != EMBER_NONE;)
    {
      Row *row = &g_array_index (self->rows, Row, next);

      row->sums = row->sums ? row->sums : ember_gauge_sums_new ();
      if (metric)
        ember_gauge_sums_add_metric (row->sums, self->profile, metric);
      else
        ember_gauge_sums_add_sample (row->sums, sample);
      next = is_of_all ? row->next_of_name : EMBER_NONE;
    }
}

static void
place_figures (Gathering *self, EmberKernels *kernels)
{
  const EmberProfile *profile = self->profile;

  for (guint i = 0; i < profile->n_metrics; i++)
    {
      const EmberMetric *metric = &profile->metrics[i];

      kernels->metric_rows[i] = place_figure (self, metric);
      if (ember_metric_is_gauged (profile, metric))
        gauge (self, kernels->metric_rows[i], metric->kernel, metric, NULL);
    }
  for (guint i = 0; i < profile->n_pc_samples; i++)
    {
      const EmberPcSample *sample = &profile->pc_samples[i];

      kernels->sample_rows[i] = place_figure (
          self, &(EmberMetric){ sample->device, sample->kernel, .launch = sample->launch, .run = sample->run });
      gauge (self, kernels->sample_rows[i], sample->kernel, NULL, sample);
    }
}

/* A kernel that only metrics name was launched as often as the one measured most. */
static void
count_unlisted_calls (Gathering *self)
{
  g_autoptr (EmberMetrics) metrics = NULL;

  for (guint i = ember_strings_count (self->keys) - 1; !metrics && i < self->rows->len; i++)
    metrics = ember_metrics_new (self->profile, NULL, EMBER_METRICS_PER_KERNEL);
  for (guint i = 0; metrics && i < metrics->n_rows; i++)
    {
      guint32 name = self->profile->demangled[metrics->rows[i].kernel];
      if (self->is_listed[name] || self->first_of_name[name] == EMBER_NONE)
        continue;

      EmberKernel *kernel = &g_array_index (self->rows, Row, self->first_of_name[name]).kernel;
      kernel->calls = MAX (kernel->calls, metrics->rows[i].invocations);
    }
}

static int
compare_rows (gconstpointer one, gconstpointer other)
{
  const EmberKernel *a = one, *b = other;

  return a->total != b->total ? EMBER_COMPARE (b->total, a->total) : EMBER_COMPARE (b->calls, a->calls);
}

static void
renumber (guint32 *places, guint count, const guint32 *numbers)
{
  for (guint i = 0; i < count; i++)
    if (places[i] < EMBER_EVERY_SHAPE)
      places[i] = numbers[places[i]];
}

static void
settle (GArray *rows, EmberKernels *kernels)
{
  g_autofree guint32 *numbers = ember_ids_new (rows->len);

  g_array_sort (rows, compare_rows);
  kernels->n_rows = rows->len;
  kernels->rows = g_new (EmberKernel, rows->len + 1);
  for (guint i = 0; i < rows->len; i++)
    {
      Row *row = &g_array_index (rows, Row, i);

      row->kernel.occupancy = ember_occupancy_of_launch (kernels->profile, row->kernel.device, row->kernel.launch);
      row->kernel.gauges = ember_gauge_sums_read (row->sums);
      g_clear_pointer (&row->sums, ember_gauge_sums_free);
      kernels->rows[i] = row->kernel;
      kernels->total = ember_add (kernels->total, row->kernel.total);
      numbers[row->number] = i;
    }
  renumber (kernels->metric_rows, kernels->profile->n_metrics, numbers);
  renumber (kernels->sample_rows, kernels->profile->n_pc_samples, numbers);
}

gboolean
ember_profile_has_kernels (const EmberProfile *profile)
{
  return (profile->kinds & EMBER_KINDS (EMBER_KIND_KERNEL)) || profile->n_metrics + profile->n_pc_samples > 0;
}

EmberKernels *
ember_kernels_new (const EmberProfile *profile, const EmberFilter *filter, GCancellable *cancellable)
{
  const EmberFilter all = { EMBER_KINDS (EMBER_KIND_KERNEL), .range = EMBER_ALL_TIME };
  g_auto (EmberFilter) chosen = ember_filter_copy (filter);
  chosen.kinds &= all.kinds;

  guint32 n_names = ember_strings_count (profile->strings);
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &chosen);
  g_autoptr (EmberMatcher) every = ember_matcher_new (profile, &all);
  g_autoptr (EmberGrouper) grouper =
      ember_grouper_new (profile, shape_fields, G_N_ELEMENTS (shape_fields), filter->mangled);
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autoptr (EmberStrings) launches = ember_strings_new ();
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (GArray) launch_rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint32 *first_of_name = ember_ids_new (n_names);
  g_autofree guint8 *is_listed = g_new0 (guint8, n_names);
  Gathering self = { profile,       matcher,   ember_range_is_all (filter->range),
                     grouper,       keys,      rows,
                     first_of_name, is_listed, launches,
                     launch_rows };

  if ((profile->n_metrics + profile->n_pc_samples > 0
       && !ember_matcher_foreach (every, list_launch, &self, cancellable))
      || !ember_matcher_foreach (matcher, add_launch, &self, cancellable))
    return NULL;

  EmberKernels *kernels = g_atomic_rc_box_new0 (EmberKernels);
  *kernels = (EmberKernels){ ember_profile_ref (profile), .total = EMBER_ABSENT, filter->mangled,
                             ember_ids_new (profile->n_metrics), ember_ids_new (profile->n_pc_samples) };
  place_figures (&self, kernels);
  count_unlisted_calls (&self);
  settle (rows, kernels);
  return kernels;
}

EmberKernels *
ember_kernels_ref (const EmberKernels *self)
{
  return g_atomic_rc_box_acquire ((EmberKernels *) self);
}

static void
clear (gpointer data)
{
  EmberKernels *self = data;

  ember_profile_unref (self->profile);
  g_free (self->rows);
  g_free (self->metric_rows);
  g_free (self->sample_rows);
}

void
ember_kernels_unref (EmberKernels *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

guint
ember_kernels_find_slice (const EmberKernels *self, guint32 slice_id)
{
  g_autoptr (EmberGrouper) grouper =
      ember_grouper_new (self->profile, shape_fields, G_N_ELEMENTS (shape_fields), self->mangled);
  const EmberItem wanted = ember_item_of_id (self->profile, slice_id);
  guint32 group = ember_grouper_add (grouper, &wanted, NULL);

  for (guint row = 0; wanted.kind == EMBER_KIND_KERNEL && row < self->n_rows; row++)
    {
      const EmberKernel *kernel = &self->rows[row];
      if (kernel->slice == EMBER_NONE || kernel->device->name != wanted.track->group->name)
        continue;

      const EmberItem longest = ember_item_of_id (self->profile, kernel->slice);
      if (ember_grouper_add (grouper, &longest, NULL) == group)
        return row;
    }
  return EMBER_NONE;
}

void
ember_kernels_require (const EmberKernels *self, guint row, EmberFilter *filter)
{
  const EmberKernel *kernel = &self->rows[row];
  const EmberItem member = kernel->slice != EMBER_NONE ? ember_item_of_id (self->profile, kernel->slice)
                                                       : (EmberItem){ .name = kernel->name };

  filter->kinds = EMBER_KINDS (EMBER_KIND_KERNEL) | (member.slice ? 0 : EMBER_KINDS (EMBER_KIND_OVERVIEW));
  for (guint i = 0; i < (member.slice ? G_N_ELEMENTS (shape_fields) : 1); i++)
    ember_filter_require (filter, self->profile, &member, shape_fields[i]);
}

typedef struct
{
  const EmberKernels *kernels;
  guint row;
} Choice;

static gboolean
is_of_row (const EmberProfile *profile, const EmberMetric *metric, gpointer data)
{
  const Choice *choice = data;

  return ember_kernels_row_has (choice->kernels, choice->row, choice->kernels->metric_rows[metric - profile->metrics],
                                metric->kernel);
}

EmberMetrics *
ember_kernels_get_metrics (const EmberKernels *self, guint row, EmberMetricsDetail detail)
{
  return ember_metrics_choose (self->profile, detail, self->mangled, is_of_row, &(Choice){ self, row });
}
