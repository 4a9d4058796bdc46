#include "analysis/operators/ember-operators.h"

#include "base/ember-array.h"
#include "query/ember-arguments.h"
#include "query/ember-fields.h"
#include "query/ember-grouper.h"
#include "query/relations/ember-launched.h"
#include "query/relations/ember-relations.h"

#include <glib/gi18n.h>

/* FLOPs a nanosecond in a TFLOP/s. Bytes a nanosecond are GB/s. */
#define TERA 1e3

enum
{
  OPERATOR,
  SHAPE,
  DTYPE,
  VALUES,
  N_FIELDS
};

typedef struct
{
  const EmberProfile *profile;
  EmberRange range;
  const EmberFormula **formulas; /* by name */
  EmberReader readers[N_FIELDS];
  EmberGrouper *grouper;
  GArray *group_rows, *rows;
  EmberStrings *keys;
} Gathering;

static void
list_fields (const EmberField **fields)
{
  fields[OPERATOR] = &ember_field_operator;
  fields[SHAPE] = &ember_field_shape;
  fields[DTYPE] = &ember_field_dtype;
  fields[VALUES] = ember_field_for_argument (EMBER_INPUT_VALUES);
}

static const char *
read_text (const Gathering *self, guint field, const EmberItem *item)
{
  EmberValue value = ember_reader_get (&self->readers[field], item);

  return value.type == EMBER_VALUE_TEXT ? value.text : NULL;
}

/* A convolution may be done as matrix products, whose arithmetic is then its own. */
static gboolean
is_counted_above (const Gathering *self, const EmberItem *item)
{
  for (guint32 at = item->slice->parent; at != EMBER_NONE; at = item->track->slices[at].parent)
    if (self->formulas[item->track->slices[at].name])
      return TRUE;
  return FALSE;
}

static guint32
find_row (Gathering *self, const EmberItem *item)
{
  const EmberFormula *formula = self->formulas[item->name];
  EmberOperatorRow row = { *item, read_text (self, OPERATOR, item), read_text (self, SHAPE, item),
                           read_text (self, DTYPE, item), ember_formula_get_category (formula) };

  row.work = ember_formula_apply (formula, row.shape, row.dtype, read_text (self, VALUES, item));

  gint64 key[] = { 0, 0, 0, ember_round (row.work.flops), ember_round (row.work.bytes) };
  for (guint field = OPERATOR; field <= DTYPE; field++)
    key[field] = ember_reader_get_key (&self->readers[field], item);

  guint32 index = ember_strings_intern (self->keys, key, sizeof key) - 1;
  if (index == self->rows->len)
    g_array_append_val (self->rows, row);
  else
    g_array_index (self->rows, EmberOperatorRow, index).mixes_values = TRUE;
  return index;
}

static void
add_call (const EmberItem *item, gpointer data)
{
  Gathering *self = data;
  if (!item->slice || !self->formulas[item->name] || !ember_slice_is_operator (item->slice)
      || item->slice->start < self->range.start || is_counted_above (self, item))
    return;

  /* Where the kernels were not recorded, the arithmetic would seem to be free. */
  gint64 gpu = ember_item_get_launched_time (self->profile, item);
  if (gpu <= 0)
    return;

  guint32 group = ember_grouper_add (self->grouper, item, NULL);
  if (group == self->group_rows->len)
    g_array_append_vals (self->group_rows, (guint32[]){ find_row (self, item) }, 1);

  EmberOperatorRow *row =
      &g_array_index (self->rows, EmberOperatorRow, g_array_index (self->group_rows, guint32, group));
  row->calls++;
  row->gpu = ember_add (row->gpu, gpu);
  row->rates = (EmberRates){ row->work.flops * (double) row->calls / (double) row->gpu / TERA,
                             row->work.bytes * (double) row->calls / (double) row->gpu };
}

/* Returns: (transfer full) (nullable): EmberOperatorRow */
static GArray *
gather (const EmberProfile *profile, const EmberFilter *filter, GCancellable *cancellable)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (EmberOperatorRow));
  const EmberField *fields[N_FIELDS];
  if (!ember_profile_has_gpu_operators (profile))
    return g_steal_pointer (&rows);

  list_fields (fields);

  guint32 n_names = ember_strings_count (profile->strings);
  g_autofree const EmberFormula **formulas = g_new (const EmberFormula *, n_names);
  g_autoptr (EmberGrouper) grouper = ember_grouper_new (profile, fields, N_FIELDS, FALSE);
  g_autoptr (GArray) group_rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, filter);
  Gathering self = { profile, filter->range, formulas, .grouper = grouper, group_rows, rows, keys };

  for (guint32 name = 0; name < n_names; name++)
    formulas[name] = ember_formula_find (ember_profile_string (profile, name));
  for (guint i = 0; i < N_FIELDS; i++)
    self.readers[i] = ember_reader_make (fields[i], profile, FALSE);
  return ember_matcher_foreach (matcher, add_call, &self, cancellable) ? g_steal_pointer (&rows) : NULL;
}

static guint
find_roof (GArray *roofs, const char *type)
{
  for (guint i = 0; i < roofs->len; i++)
    if (g_strcmp0 (g_array_index (roofs, EmberRoof, i).type, type) == 0)
      return i;
  g_array_append_vals (roofs, &(EmberRoof){ type, { NAN, NAN } }, 1);
  return roofs->len - 1;
}

/* A GPU's peak arithmetic depends on the type, and its bandwidth does not. */
static void
raise_roofs (EmberOperators *self, const GArray *everything)
{
  g_autoptr (GArray) roofs = g_array_new (FALSE, FALSE, sizeof (EmberRoof));

  for (guint i = 0; i < self->n_rows; i++)
    self->rows[i].roof = find_roof (roofs, self->rows[i].work.type);
  self->n_roofs = roofs->len;
  self->roofs = ember_array_steal (roofs);
  for (EmberRoof *roof = self->roofs; roof < self->roofs + self->n_roofs; roof++)
    {
      for (guint i = 0; i < everything->len; i++)
        {
          const EmberOperatorRow *row = &g_array_index (everything, EmberOperatorRow, i);

          roof->rates.gbps = fmax (roof->rates.gbps, row->rates.gbps);
          if (g_strcmp0 (row->work.type, roof->type) == 0)
            roof->rates.tflops = fmax (roof->rates.tflops, row->rates.tflops);
        }
      roof->rates.tflops = isnan (self->given.tflops) ? roof->rates.tflops : self->given.tflops;
      roof->rates.gbps = isnan (self->given.gbps) ? roof->rates.gbps : self->given.gbps;
    }
}

static void
judge (EmberOperatorRow *row, EmberRates roof)
{
  double of_compute = row->rates.tflops / roof.tflops, of_memory = row->rates.gbps / roof.gbps;

  row->is_memory_bound = of_memory > of_compute;
  row->efficiency = isnan (of_compute) ? NAN : fmax (of_compute, of_memory);
  row->saving =
      isnan (row->efficiency) ? EMBER_ABSENT : ember_round ((double) row->gpu * fmax (0, 1 - row->efficiency));
}

static int
compare_rows (gconstpointer one, gconstpointer other, gpointer unused)
{
  const EmberOperatorRow *a = one, *b = other;

  return a->saving != b->saving ? EMBER_COMPARE (b->saving, a->saving) : EMBER_COMPARE (b->gpu, a->gpu);
}

static gint64
measure_all_work (const EmberProfile *profile, EmberRange range)
{
  gint64 sum = 0;

  for (guint t = 0; t < profile->n_tracks; t++)
    for (guint i = 0; (profile->tracks[t]->kinds & EMBER_KINDS_GPU_WORK) && i < profile->tracks[t]->n_slices; i++)
      {
        const EmberSlice *work = &profile->tracks[t]->slices[i];
        gint64 launched = work->link != EMBER_NONE ? ember_profile_slice (profile, work->link)->start : work->start;

        if (ember_kind_is_gpu_work (work->kind) && ember_slice_has_duration (work) && launched >= range.start
            && launched <= range.end)
          sum = ember_add (sum, work->duration);
      }
  return sum;
}

gboolean
ember_profile_has_gpu_operators (const EmberProfile *profile)
{
  return ember_profile_has_relation (profile, EMBER_RELATION_OPERATOR) && (profile->kinds & EMBER_KINDS_GPU_WORK)
         && ember_profile_has_launches (profile);
}

EmberOperators *
ember_operators_new (const EmberProfile *profile, const EmberFilter *filter, EmberRates given,
                     GCancellable *cancellable)
{
  gboolean is_whole = !ember_filter_narrows (filter) && ember_range_is_all (filter->range);
  g_autoptr (GArray) rows = gather (profile, filter, cancellable);
  g_autoptr (GArray) everything = !rows      ? NULL
                                  : is_whole ? g_array_copy (rows)
                                             : gather (profile, &EMBER_FILTER_INIT, cancellable);
  if (!everything)
    return NULL;

  EmberOperators *self = g_atomic_rc_box_new0 (EmberOperators);
  *self = (EmberOperators){ ember_profile_ref (profile), .n_rows = rows->len, .given = given,
                            .whole_gpu = measure_all_work (profile, filter->range) };
  self->rows = ember_array_steal (rows);
  raise_roofs (self, everything);
  for (EmberOperatorRow *row = self->rows; row < self->rows + self->n_rows; row++)
    {
      judge (row, self->roofs[row->roof].rates);
      self->gpu = ember_add (self->gpu, row->gpu);
    }
  g_qsort_with_data (self->rows, (int) self->n_rows, sizeof *self->rows, compare_rows, NULL);
  return self;
}

EmberOperators *
ember_operators_ref (const EmberOperators *self)
{
  return g_atomic_rc_box_acquire ((EmberOperators *) self);
}

static void
clear (gpointer data)
{
  EmberOperators *self = data;

  ember_profile_unref (self->profile);
  g_free (self->rows);
  g_free (self->roofs);
}

void
ember_operators_unref (EmberOperators *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
ember_operators_require (const EmberOperators *self, guint row, EmberFilter *filter)
{
  const EmberField *fields[N_FIELDS];

  list_fields (fields);
  filter->kinds = EMBER_KINDS_GPU_WORK | EMBER_KINDS (self->rows[row].first.kind);
  for (guint i = 0; i < (self->rows[row].mixes_values ? VALUES : N_FIELDS); i++)
    ember_filter_require (filter, self->profile, &self->rows[row].first, fields[i]);
}

static const char *
describe_roof (const EmberOperators *self)
{
  if (isnan (self->given.tflops) && isnan (self->given.gbps))
    /* xgettext:no-c-format */
    return _ ("The roof is the best that this profile reached, not the GPU’s peak: a row at 100% only set it.");
  if (isnan (self->given.tflops))
    return _ ("The roof’s bandwidth was given; its arithmetic is the best that this profile reached.");
  return isnan (self->given.gbps)
             ? _ ("The roof’s arithmetic was given; its bandwidth is the best that this profile reached.")
             : _ ("The roof was given.");
}

char *
ember_operators_describe (const EmberOperators *self)
{
  guint n_unknown = 0;

  for (guint i = 0; i < self->n_rows; i++)
    n_unknown += isnan (self->rows[i].work.flops) ? 1 : 0;
  if (self->n_rows == 0)
    return g_strdup (_ (
        "No matrix product, convolution or attention of PyTorch’s launched GPU work here. Under a CUDA graph, kernels have no operator."));

  GString *text = g_string_new (NULL);
  if (n_unknown < self->n_rows)
    g_string_printf (text, "%s ", describe_roof (self));
  g_string_append_printf (text, _ ("These operators launch %s of the GPU time."),
                          ember_format_share (MIN (self->gpu, self->whole_gpu), self->whole_gpu).text);
  if (n_unknown > 0)
    g_string_append_printf (
        text, " %s",
        _ ("Rows with no FLOPs lack their inputs: record with record_shapes=True, in PyTorch 2.1 or later."));
  return g_string_free (text, FALSE);
}
