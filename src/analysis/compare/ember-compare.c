#include "analysis/compare/ember-compare-private.h"
#include "analysis/memory/ember-pools.h"
#include "analysis/path/ember-path.h"
#include "base/ember-parallel.h"
#include "base/ember-room.h"

#include <math.h>

enum
{
  MAX_PATTERN = 16384,       /* a longer list of names would outgrow a regular expression */
  PATH_BYTES_PER_SLICE = 288 /* at worst, for a run's graph and the causes along it */
};

static void
take_side (EmberComparison *self, const EmberCompareOptions *options, guint side, GCancellable *cancellable)
{
  self->profiles[side] = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  self->steps[side] = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  self->ranges[side] = options->ranges[side];
  for (guint i = 0; i < options->n_profiles[side]; i++)
    {
      const EmberProfile *profile = options->profiles[side][i];
      GArray *steps = ember_profile_find_steps (profile, options->step_name, self->ranges[side], cancellable);

      g_ptr_array_add (self->profiles[side], ember_profile_ref (profile));
      g_ptr_array_add (self->steps[side], steps);
      self->per_step &= steps->len > 0;
      if (!ember_profile_has_samples (profile)
          && !(options->query && options->query->filter.kinds == EMBER_KINDS (EMBER_KIND_SAMPLE)))
        self->unit = EMBER_UNIT_NANOSECONDS;
    }
}

static gboolean
field_is_name (const EmberField *field)
{
  const EmberSchema *schema = ember_field_get_schema (field);

  return field == &ember_field_name || field == &ember_field_stem
         || (schema && (field == schema->label || field == schema->record));
}

/* A record's id and name differ from one run to the next, and a run's number or file says nothing about the other side.
 */
static void
take_query (EmberComparison *self, const EmberQuery *query)
{
  gboolean has_name = FALSE;

  self->query = (EmberQuery){ EMBER_FILTER_INIT, { &ember_field_kind, &ember_field_name }, 2 };
  if (!query)
    return;
  self->query.filter = ember_filter_copy (&query->filter);
  self->query.filter.mangled = FALSE;
  self->by_memory = query->sort_by && ember_field_get_schema (query->sort_by)
                    && query->sort_by == ember_field_get_schema (query->sort_by)->memory;
  self->query.filter.n_keys = self->query.n_group_by = 0;
  for (guint i = 0; i < query->n_group_by; i++)
    {
      gboolean is_name = field_is_name (query->group_by[i]);

      if (query->group_by[i] != &ember_field_run && query->group_by[i] != &ember_field_file && !(is_name && has_name))
        self->query.group_by[self->query.n_group_by++] = is_name ? &ember_field_name : query->group_by[i];
      has_name |= is_name;
    }
}

static void
clear_remark (gpointer remark)
{
  g_free (((EmberRemark *) remark)->message);
}

/* Sides that fit in memory are compared even if their paths do not. */
static void
claim_room_for_paths (EmberComparison *self)
{
  guint64 n_slices = 0;

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->profiles[side]->len; i++)
      n_slices += ((const EmberProfile *) self->profiles[side]->pdata[i])->n_slices;
  self->lacks_room =
      ember_comparison_has_paths (self) && !ember_room_claim (&self->claim, n_slices * PATH_BYTES_PER_SLICE, NULL);
}

typedef struct
{
  EmberComparison *comparison;
  const EmberCompareOptions *options;
  GCancellable *cancellable;
} Measuring;

static void
add_costs (EmberComparison *self, const EmberCompareOptions *options, GCancellable *cancellable)
{
  self->names = ember_name_map_new (self->profiles, options->pairs, options->n_pairs, self->per_step, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return;
  ember_comparison_add_rows (self, options->nested_once, cancellable);
  ember_comparison_add_headline (self, cancellable);
}

/* The first job adds up the costs. Each of the others makes what one run's profile keeps for later. */
static void
measure (guint index, gpointer data)
{
  const Measuring *job = data;
  const EmberCompareOptions *options = job->options;
  guint n_base = options->n_profiles[EMBER_BASE], n_segments;

  if (index == 0)
    add_costs (job->comparison, options, job->cancellable);
  if (index == 0 || g_cancellable_is_cancelled (job->cancellable))
    return;

  const EmberProfile *profile =
      index <= n_base ? options->profiles[EMBER_BASE][index - 1] : options->profiles[EMBER_NEW][index - 1 - n_base];
  if (options->finds_paths && !job->comparison->lacks_room)
    ember_path_get_segments (profile, EMBER_ALL_TIME, &n_segments);
  ember_get_pools (profile);
}

EmberComparison *
ember_compare (const EmberCompareOptions *options, GCancellable *cancellable)
{
  g_autoptr (EmberComparison) self = g_atomic_rc_box_new0 (EmberComparison);

  self->per_step = options->per_step != FALSE;
  self->unit = EMBER_UNIT_COUNT;
  self->headline = g_array_new (FALSE, FALSE, sizeof (EmberHeadline));
  self->rows = g_array_new (FALSE, FALSE, sizeof (EmberDifference));
  self->metrics = g_array_new (FALSE, FALSE, sizeof (EmberMetricChange));
  self->memory = g_array_new (FALSE, FALSE, sizeof (EmberMemoryChange));
  self->remarks = g_array_new (FALSE, FALSE, sizeof (EmberRemark));
  g_array_set_clear_func (self->remarks, clear_remark);
  take_side (self, options, EMBER_BASE, cancellable);
  take_side (self, options, EMBER_NEW, cancellable);
  take_query (self, options->query);
  claim_room_for_paths (self);
  ember_parallel_for (1 + options->n_profiles[EMBER_BASE] + options->n_profiles[EMBER_NEW], measure,
                      &(Measuring){ self, options, cancellable });
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  ember_comparison_add_metrics (self);
  ember_comparison_add_memory (self);
  ember_comparison_add_remarks (self, options);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

static void
clear_comparison (gpointer data)
{
  EmberComparison *self = data;
  GArray *arrays[] = { self->headline, self->rows, self->metrics, self->memory, self->remarks };

  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_array_unref (arrays[i]);
  ember_room_release (&self->claim);
  ember_name_map_free (self->names);
  ember_query_clear (&self->query);
  for (guint side = 0; side < 2; side++)
    {
      g_ptr_array_unref (self->profiles[side]);
      g_ptr_array_unref (self->steps[side]);
    }
}

EmberComparison *
ember_comparison_ref (EmberComparison *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ember_comparison_unref (EmberComparison *self)
{
  g_atomic_rc_box_release_full (self, clear_comparison);
}

gboolean
ember_comparison_has_paths (const EmberComparison *self)
{
  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->profiles[side]->len; i++)
      if (!ember_profile_has_path (self->profiles[side]->pdata[i]))
        return FALSE;
  return !self->lacks_room;
}

gboolean
ember_comparison_has_repeats (const EmberComparison *self)
{
  return MIN (self->profiles[EMBER_BASE]->len, self->profiles[EMBER_NEW]->len) >= EMBER_MIN_SAMPLES;
}

/* A matched row can hold several names of one side, which only a pattern can list. */
static void
require_names (const EmberComparison *self, const EmberDifference *row, guint side, const EmberField *field,
               EmberFilter *filter)
{
  const EmberProfile *profile = self->profiles[side]->pdata[0];
  const EmberItem *first = &row->first[side];
  const EmberNameClass *wanted = ember_name_map_find (self->names, side, 0, first->kind, first->name);
  g_autoptr (GString) pattern = g_string_new (NULL);
  guint count = 0;

  for (guint32 name = 0; name < ember_strings_count (profile->strings) && pattern->len <= MAX_PATTERN; name++)
    {
      const EmberNameClass *class = ember_name_map_find (self->names, side, 0, first->kind, name);
      if (!class
          || (field == &ember_field_name ? class != wanted : !g_str_equal (class->short_name, wanted->short_name)))
        continue;

      g_autofree char *escaped = g_regex_escape_string (ember_profile_name (profile, name), -1);
      if (!filter->pattern || g_regex_match (filter->pattern, ember_profile_name (profile, name), 0, NULL))
        g_string_append_printf (pattern, "%s%s", count++ ? "|" : "(?-i)\\A(?:", escaped);
    }
  g_string_append (pattern, ")\\z");
  if (count <= 1 || pattern->len > MAX_PATTERN)
    ember_filter_require (filter, profile, first, count <= 1 ? &ember_field_name : &ember_field_short_name);
  else
    ember_filter_set_text (filter, pattern->str, TRUE, NULL);
}

EmberFilter
ember_comparison_get_members (const EmberComparison *self, const EmberDifference *row, guint side)
{
  const EmberProfile *profile = self->profiles[side]->pdata[0];
  const EmberItem *first = &row->first[side];
  EmberFilter filter = ember_filter_copy (&self->query.filter);

  filter.range = self->ranges[side];
  filter.kinds &= first->track || first->total ? row->kinds : 0;
  for (guint i = 0; filter.kinds && i < self->query.n_group_by; i++)
    {
      const EmberField *field = self->query.group_by[i];

      if (field != &ember_field_name && field != &ember_field_short_name)
        ember_filter_require (&filter, profile, first, field);
      else if (!ember_item_is_record (first))
        require_names (self, row, side, field, &filter);
      else
        {
          ember_filter_require (&filter, profile, first, profile->schema->owner);
          ember_filter_require (&filter, profile, first, profile->schema->type);
        }
    }
  return filter;
}

EmberValue
ember_comparison_show_key (const EmberComparison *self, const EmberDifference *row, guint place)
{
  const EmberField *field = self->query.group_by[place];
  const char *label = field == &ember_field_name         ? row->name->label
                      : field == &ember_field_short_name ? row->short_label
                                                         : NULL;

  return label ? ember_text (label) : row->keys[place];
}

char *
ember_comparison_describe (const EmberComparison *self, const EmberDifference *row)
{
  EmberValue values[EMBER_MAX_GROUP_FIELDS];

  for (guint i = 0; i < self->query.n_group_by; i++)
    values[i] = ember_comparison_show_key (self, row, i);
  return ember_fields_describe (self->query.group_by, values, self->query.n_group_by);
}

const char *
ember_comparison_name_of (const EmberComparison *self, guint side, EmberKind kind, guint32 name)
{
  const EmberNameClass *class = ember_name_map_find (self->names, side, 0, kind, name);

  return class ? ember_name_class_get_short_label (class)
               : ember_profile_short_name (self->profiles[side]->pdata[0], name);
}

double
ember_relative_change (const double *values)
{
  double change = values[0] == values[1] ? 0 : (values[1] - values[0]) / fabs (values[0]);

  return isfinite (change) ? change : NAN;
}

double
ember_tested_change (const double *values, const EmberTest *test)
{
  return test->evidence == EMBER_BY_RUNS && isfinite (test->change) ? test->change : ember_relative_change (values);
}
