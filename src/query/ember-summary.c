/* The fields of a summary, and their values in its rows. */
#include "query/ember-query.h"

#include "query/ember-grouper.h"

#include <math.h>

/* Every summary has these, with its schema's fields between them. */
static const EmberField *const usual_keys[] = { &ember_field_kind,       &ember_field_name,
                                                &ember_field_short_name, &ember_field_device,
                                                &ember_field_stream,     &ember_field_thread,
                                                &ember_field_run,        NULL };
static const EmberField *const usual_figures[] = {
  &ember_field_share,   &ember_field_total,        &ember_field_self,         &ember_field_calls,
  &ember_field_mean,    &ember_field_min,          &ember_field_median,       &ember_field_p95,
  &ember_field_max,     &ember_field_cpu,          &ember_field_bound,        &ember_field_bytes,
  &ember_field_samples, &ember_field_self_samples, &ember_field_memory_share, NULL
};

enum
{
  MAX_SCHEMA_FIELDS = 7
};

/* A query also brings a field to sort by, the qualifier of the device, and the file. The lists end in NULL. */
G_STATIC_ASSERT (G_N_ELEMENTS (usual_keys) + G_N_ELEMENTS (usual_figures) - 2 + MAX_SCHEMA_FIELDS
                     + EMBER_MAX_SHOWN_FIELDS + EMBER_MAX_GROUP_FIELDS + 3
                 <= EMBER_MAX_FIELDS);

guint
ember_summary_find_field (const EmberSummary *self, const EmberField *field)
{
  for (guint place = 0; place < self->n_fields; place++)
    if (self->readers[place].field == field)
      return place;
  return EMBER_NONE;
}

static void
add_field (EmberSummary *self, const EmberField *field)
{
  if (!field || ember_summary_find_field (self, field) != EMBER_NONE)
    return;
  g_assert (self->n_fields < EMBER_MAX_FIELDS);
  self->readers[self->n_fields++] = ember_reader_make (field, self->profile, self->query.filter.mangled);
}

static void
add_fields (EmberSummary *self, const EmberField *const *fields)
{
  while (*fields)
    add_field (self, *fields++);
}

EmberSummary *
ember_summary_new (const EmberProfile *profile, const EmberQuery *query)
{
  EmberSummary *self = g_atomic_rc_box_new0 (EmberSummary);

  self->profile = ember_profile_ref (profile);
  self->query = *query;
  self->query.filter = ember_filter_copy (&query->filter);
  self->query.filter.by_frame = TRUE;
  if (query->filter.kinds == EMBER_KINDS (EMBER_KIND_SAMPLE) && query->sort_by == &ember_field_total)
    self->query.sort_by = &ember_field_samples;
  add_fields (self, usual_keys);
  if (profile->schema)
    add_fields (self, profile->schema->fields);
  add_fields (self, usual_figures);
  for (guint i = 0; i < query->n_shown; i++)
    add_field (self, query->shown[i]);
  add_field (self, query->sort_by);
  for (guint i = 0; i < query->n_group_by; i++)
    {
      add_field (self, query->group_by[i]);
      add_field (self,
                 ember_reader_find_qualifier (&self->readers[ember_summary_find_field (self, query->group_by[i])]));
      self->query.filter.by_device |= query->group_by[i]->is_of_device;
    }
  if (ember_profile_has_several_files (profile))
    add_field (self, &ember_field_file);
  return self;
}

static void
clear_summary (gpointer data)
{
  EmberSummary *self = data;

  ember_profile_unref (self->profile);
  ember_query_clear (&self->query);
  g_free (self->rows);
}

EmberSummary *
ember_summary_ref (EmberSummary *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ember_summary_unref (EmberSummary *self)
{
  g_atomic_rc_box_release_full (self, clear_summary);
}

const char *
ember_row_get_bound (const EmberRow *row)
{
  guint printed = row->flags & (EMBER_FLAG_CPU_BOUND | EMBER_FLAG_IO_BOUND);

  /* The printed class was computed before rounding, so it stands unless the members disagree. */
  if (printed == EMBER_FLAG_CPU_BOUND || printed == EMBER_FLAG_IO_BOUND)
    return printed == EMBER_FLAG_CPU_BOUND ? "cpu" : "io";
  /* A record gives CPU time alone. */
  if (!printed && (row->cpu == EMBER_ABSENT || row->total <= 0 || ember_item_is_record (&row->first)))
    return NULL;
  return row->cpu > row->total / 2 ? "cpu" : "io";
}

static EmberValue
get_figure (const EmberSummary *self, const EmberRow *row, EmberAggregate aggregate)
{
  switch (aggregate)
    {
    case EMBER_AGGREGATE_SHARE:
      return ember_real (row->share);
    case EMBER_AGGREGATE_MEMORY_SHARE:
      return ember_real (ember_to_double (row->memory) / (double) self->whole_memory);
    case EMBER_AGGREGATE_TOTAL:
      return ember_integer (row->total);
    case EMBER_AGGREGATE_SELF:
      return ember_integer (row->self);
    case EMBER_AGGREGATE_CALLS:
      return ember_integer (row->calls);
    case EMBER_AGGREGATE_MEAN:
      return ember_real (row->timed_calls > 0 ? (double) row->total / (double) row->timed_calls : NAN);
    case EMBER_AGGREGATE_MIN:
      return ember_integer (row->min);
    case EMBER_AGGREGATE_MEDIAN:
      return ember_real (row->median);
    case EMBER_AGGREGATE_P95:
      return ember_integer (row->p95);
    case EMBER_AGGREGATE_MAX:
      return ember_integer (row->max);
    case EMBER_AGGREGATE_CPU:
      return ember_integer (row->cpu);
    case EMBER_AGGREGATE_BOUND:
      return ember_text (row->flags & (EMBER_FLAG_CPU_BOUND | EMBER_FLAG_IO_BOUND) ? ember_row_get_bound (row) : NULL);
    case EMBER_AGGREGATE_BYTES:
      return ember_integer (row->bytes);
    case EMBER_AGGREGATE_SAMPLES:
      return ember_profile_show_samples (self->profile, row->samples);
    case EMBER_AGGREGATE_SELF_SAMPLES:
      return ember_profile_show_samples (self->profile, row->self_samples);
    case EMBER_AGGREGATE_SECONDS:
      return ember_real (row->seconds);
    case EMBER_AGGREGATE_MEMORY:
      return ember_integer (row->memory);
    case EMBER_AGGREGATE_GPU:
      return ember_integer (row->gpu);
    default:
      return ember_text (NULL);
    }
}

EmberValue
ember_summary_get_at (const EmberSummary *self, const EmberRow *row, guint place)
{
  const EmberReader *reader = &self->readers[place];
  EmberAggregate aggregate = reader->field->aggregate;

  if (aggregate != EMBER_AGGREGATE_NONE && (row == &self->sum || !ember_query_groups_by (&self->query, reader->field)))
    return get_figure (self, row, aggregate);
  return (row->mixed >> place) & 1 ? ember_text (NULL) : ember_reader_get (reader, &row->first);
}

EmberValue
ember_summary_get (const EmberSummary *self, const EmberRow *row, const EmberField *field)
{
  guint place = ember_summary_find_field (self, field);

  return place == EMBER_NONE ? ember_text (NULL) : ember_summary_get_at (self, row, place);
}

gboolean
ember_summary_is_mixed (const EmberSummary *self, const EmberRow *row, const EmberField *field)
{
  guint place = ember_summary_find_field (self, field);

  return place != EMBER_NONE && (row->mixed >> place) & 1;
}

typedef struct
{
  const EmberSummary *summary;
  gboolean descends;
  guint places[EMBER_MAX_GROUP_FIELDS + 2], n_places; /* of the field to sort by, and of those that break ties */
} Order;

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer data)
{
  const Order *self = data;
  int order = 0;

  for (guint i = 0; order == 0 && i < self->n_places; i++)
    {
      EmberValue one = ember_summary_get_at (self->summary, a, self->places[i]),
                 other = ember_summary_get_at (self->summary, b, self->places[i]);

      order = i == 0 ? ember_value_order (one, other, self->descends) : ember_value_compare (one, other);
    }
  return order;
}

void
ember_summary_sort (EmberSummary *self)
{
  const EmberQuery *query = &self->query;
  const EmberField *sort_by = query->sort_by ? query->sort_by : &ember_field_kind;
  Order order = { self,
                  (sort_by->info.sense == EMBER_SENSE_COST) != (query->reverse != FALSE),
                  { ember_summary_find_field (self, sort_by) },
                  1 };

  if (ember_query_groups_by (query, &ember_field_name))
    order.places[order.n_places++] = ember_summary_find_field (self, &ember_field_name);
  for (guint i = 0; i < query->n_group_by; i++)
    order.places[order.n_places++] = ember_summary_find_field (self, query->group_by[i]);
  g_qsort_with_data (self->rows, (int) self->n_groups, sizeof *self->rows, compare_rows, &order);
}

char *
ember_summary_describe (const EmberSummary *self, const EmberRow *row)
{
  return ember_group_describe (self->profile, self->query.group_by, self->query.n_group_by, &row->first,
                               self->query.filter.mangled);
}

EmberFilter
ember_summary_get_members (const EmberSummary *self, const EmberRow *row)
{
  EmberFilter filter = ember_filter_copy (&self->query.filter);

  filter.kinds &= row->kinds;
  for (guint i = 0; i < self->query.n_group_by && filter.n_keys < EMBER_MAX_KEYS; i++)
    ember_filter_require (&filter, self->profile, &row->first, self->query.group_by[i]);
  return filter;
}
