/* Reading the rows that a query gave. */
#include "analysis/ember-query.h"

#include <math.h>

const char *
ember_row_get_bound (const EmberRow *row)
{
  guint printed = row->flags & (EMBER_FLAG_CPU_BOUND | EMBER_FLAG_IO_BOUND);

  /* The printed class was computed before rounding, so it stands unless the members disagree. */
  if (printed == EMBER_FLAG_CPU_BOUND || printed == EMBER_FLAG_IO_BOUND)
    return printed == EMBER_FLAG_CPU_BOUND ? "cpu" : "io";
  /* Katana gives CPU time alone. */
  if (!printed && (row->cpu == EMBER_ABSENT || row->total <= 0 || ember_item_is_op (&row->first)))
    return NULL;
  return row->cpu > row->total / 2 ? "cpu" : "io";
}

static gint64
get_key (const EmberSummary *self, const EmberRow *row, EmberField field)
{
  return row->mixed & (1U << field)
             ? EMBER_ABSENT
             : ember_item_get_key (self->profile, &row->first, field, self->query.filter.mangled);
}

EmberValue
ember_summary_get (const EmberSummary *self, const EmberRow *row, EmberField field)
{
  if ((field == EMBER_FIELD_CPU_TIME || field == EMBER_FIELD_MEMORY_USED)
      && (row == &self->sum || !ember_query_groups_by (&self->query, field)))
    return field == EMBER_FIELD_CPU_TIME ? ember_real (row->cpu_seconds) : ember_integer (row->memory);

  switch (field)
    {
    case EMBER_FIELD_SHARE:
      return ember_real (row->share);
    case EMBER_FIELD_MEMORY_SHARE:
      return ember_real (ember_to_double (row->memory) / (double) self->whole_memory);
    case EMBER_FIELD_TOTAL:
      return ember_integer (row->total);
    case EMBER_FIELD_SELF:
      return ember_integer (row->self);
    case EMBER_FIELD_CALLS:
      return ember_integer (row->calls);
    case EMBER_FIELD_MEAN:
      return ember_real (row->timed_calls > 0 ? (double) row->total / (double) row->timed_calls : NAN);
    case EMBER_FIELD_MIN:
      return ember_integer (row->min);
    case EMBER_FIELD_MEDIAN:
      return ember_real (row->median);
    case EMBER_FIELD_P95:
      return ember_integer (row->p95);
    case EMBER_FIELD_MAX:
      return ember_integer (row->max);
    case EMBER_FIELD_CPU:
      return ember_integer (row->cpu);
    case EMBER_FIELD_BOUND:
      return ember_text (row->flags & (EMBER_FLAG_CPU_BOUND | EMBER_FLAG_IO_BOUND) ? ember_row_get_bound (row) : NULL);
    case EMBER_FIELD_BYTES:
      return ember_integer (row->bytes);
    case EMBER_FIELD_SAMPLES:
      return ember_profile_show_samples (self->profile, row->samples);
    case EMBER_FIELD_SELF_SAMPLES:
      return ember_profile_show_samples (self->profile, row->self_samples);
    default:
      return ember_key_get_value (self->profile, field, get_key (self, row, field));
    }
}

char *
ember_summary_describe (const EmberSummary *self, const EmberRow *row)
{
  EmberValue values[EMBER_MAX_GROUP_FIELDS];

  for (guint i = 0; i < self->query.n_group_by; i++)
    values[i] = ember_summary_get (
        self, row, self->query.group_by[i] == EMBER_FIELD_OP_ID ? EMBER_FIELD_OP_NAME : self->query.group_by[i]);
  return ember_keys_describe (self->query.group_by, values, self->query.n_group_by);
}

EmberFilter
ember_summary_get_members (const EmberSummary *self, const EmberRow *row)
{
  EmberFilter filter = ember_filter_copy (&self->query.filter);

  filter.kinds &= row->kinds;
  for (guint i = 0; i < self->query.n_group_by && filter.n_keys < EMBER_MAX_KEYS; i++, filter.n_keys++)
    {
      filter.keys[filter.n_keys].field = self->query.group_by[i];
      filter.keys[filter.n_keys].key = get_key (self, row, self->query.group_by[i]);
    }
  return filter;
}
