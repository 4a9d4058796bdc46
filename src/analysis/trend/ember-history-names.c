/* Each run is matched, as in a comparison, with the names that the rows had last. So a row follows its work through
 * run-time values and new spellings, and across runs that lack it. */
#include "analysis/trend/ember-history-private.h"
#include "model/ember-builder.h"

#define NUMBER "0123456789*"

typedef struct
{
  const EmberTotalling *work;
  guint row;
} Known;

typedef struct
{
  guint n_runs;
  GPtrArray *rows;     /* NULL where one was merged into another */
  GArray *merged_into; /* for each row: itself, or that other */
  GArray *known;
} Following;

/* Returns: (transfer full): @pattern with * for each number in which @name differs; @name if anything else does */
static char *
generalize (const char *pattern, const char *name)
{
  g_autoptr (GString) out = g_string_new (NULL);

  for (const char *a = pattern, *b = name; *a || *b;)
    {
      gsize in_a = strspn (a, NUMBER), in_b = strspn (b, NUMBER);

      if (in_a == 0 || in_b == 0)
        {
          if (*a != *b)
            return g_strdup (name);
          in_a = in_b = 1;
        }
      if (in_a == in_b && strncmp (a, b, in_a) == 0)
        g_string_append_len (out, a, (gssize) in_a);
      else
        g_string_append_c (out, '*');
      a += in_a;
      b += in_b;
    }
  return g_strdup (out->str);
}

static void
take_name (EmberHistoryRow *row, const char *name)
{
  char *pattern = generalize (row->name, name);

  g_free (row->name);
  row->name = pattern;
}

static void
add_value (double *sum, double value)
{
  *sum = isnan (*sum) ? value : isnan (value) ? *sum : *sum + value;
}

static guint
find_row (const Following *self, guint row)
{
  while (g_array_index (self->merged_into, guint, row) != row)
    row = g_array_index (self->merged_into, guint, row);
  return row;
}

/* Rows that a later run cannot tell apart were one all along. */
static void
merge_rows (Following *self, guint kept, guint dropped)
{
  EmberHistoryRow *row = self->rows->pdata[kept], *other = g_steal_pointer (&self->rows->pdata[dropped]);

  for (guint i = 0; i < self->n_runs; i++)
    {
      add_value (&row->values[i], other->values[i]);
      add_value (&row->self[i], other->self[i]);
    }
  take_name (row, other->name);
  ember_history_row_free (other);
  g_array_index (self->merged_into, guint, dropped) = kept;
}

static guint
add_row (Following *self, const EmberTotalling *work, EmberUnit unit)
{
  guint index = self->rows->len;
  EmberHistoryRow *row = ember_history_row_new (ember_kind_name (work->kind), work->name, unit, self->n_runs);

  row->self = g_memdup2 (row->values, self->n_runs * sizeof (double));
  g_ptr_array_add (self->rows, row);
  g_array_append_val (self->merged_into, index);
  return index;
}

static EmberMeaning
keep_kind (EmberKind kind, const char *name)
{
  return (EmberMeaning){ (guint8) kind };
}

/* Returns: (transfer full): a side of one profile, which has a total for each name */
static GPtrArray *
make_side (const GArray *known)
{
  g_autoptr (EmberBuilder) builder = ember_builder_new ();
  GPtrArray *side = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);

  ember_builder_begin_run (builder, "", "");
  for (guint i = 0; i < known->len; i++)
    {
      const EmberTotalling *work = g_array_index (known, Known, i).work;
      guint32 name = ember_builder_intern (builder, work->name, -1);
      EmberTotal *total = ember_builder_add_total (builder, work->kind, name, NULL);

      total->record = work->is_record ? i : EMBER_ABSENT;
      total->owner = name;
    }
  g_ptr_array_add (side, ember_builder_finish (builder, keep_kind));
  return side;
}

static gpointer
find_class (const EmberNameMap *map, GPtrArray *const *sides, guint side, guint index)
{
  const EmberItem item = ember_item_of_total (sides[side]->pdata[0], index);

  return (gpointer) ember_name_map_find_item (map, side, 0, &item);
}

static void
follow_run (Following *self, guint run, const EmberRunFigures *figures, GCancellable *cancellable)
{
  GArray *fresh = g_array_new (FALSE, FALSE, sizeof (Known));

  for (guint i = 0; i < figures->work->len; i++)
    if (!isnan (g_array_index (figures->work, EmberTotalling, i).total))
      g_array_append_vals (fresh, &(Known){ &g_array_index (figures->work, EmberTotalling, i) }, 1);

  g_autoptr (GPtrArray) earlier = make_side (self->known);
  g_autoptr (GPtrArray) later = make_side (fresh);
  g_autoptr (GHashTable) row_of_class = g_hash_table_new (NULL, NULL);
  GPtrArray *const sides[] = { earlier, later };
  EmberNameMap *map = ember_name_map_new (sides, NULL, 0, FALSE, cancellable);
  guint n_fresh = fresh->len;
  gpointer found = NULL;

  for (guint i = 0; i < self->known->len; i++)
    {
      EmberNameClass *class = find_class (map, sides, EMBER_BASE, i);
      guint row = find_row (self, g_array_index (self->known, Known, i).row);

      if (!class->names[EMBER_NEW])
        g_array_append_val (fresh, g_array_index (self->known, Known, i));
      else if (!g_hash_table_lookup_extended (row_of_class, class, NULL, &found))
        g_hash_table_insert (row_of_class, class, GUINT_TO_POINTER (row));
      else if (find_row (self, GPOINTER_TO_UINT (found)) != row)
        merge_rows (self, find_row (self, GPOINTER_TO_UINT (found)), row);
    }
  for (guint i = 0; i < n_fresh; i++)
    {
      Known *name = &g_array_index (fresh, Known, i);

      name->row = g_hash_table_lookup_extended (row_of_class, find_class (map, sides, EMBER_NEW, i), NULL, &found)
                      ? find_row (self, GPOINTER_TO_UINT (found))
                      : add_row (self, name->work, figures->has_samples ? EMBER_UNIT_COUNT : EMBER_UNIT_NANOSECONDS);

      EmberHistoryRow *row = self->rows->pdata[name->row];
      add_value (&row->values[run], name->work->total);
      add_value (&row->self[run], name->work->self);
      take_name (row, name->work->name);
    }
  ember_name_map_free (map);
  g_array_unref (self->known);
  self->known = fresh;
}

void
ember_history_add_work (GPtrArray *rows, const GPtrArray *runs, GCancellable *cancellable)
{
  /* Samples are no times, so each has rows of its own. */
  for (int of_samples = 0; of_samples < 2; of_samples++)
    {
      g_autoptr (GPtrArray) found = g_ptr_array_new ();
      g_autoptr (GArray) merged_into = g_array_new (FALSE, FALSE, sizeof (guint));
      Following self = { runs->len, found, merged_into, g_array_new (FALSE, FALSE, sizeof (Known)) };

      for (guint i = 0; i < runs->len && !g_cancellable_is_cancelled (cancellable); i++)
        if (!((const EmberRunFigures *) runs->pdata[i])->has_samples == !of_samples)
          follow_run (&self, i, runs->pdata[i], cancellable);
      for (guint i = 0; i < found->len; i++)
        if (found->pdata[i])
          g_ptr_array_add (rows, found->pdata[i]);
      g_array_unref (self.known);
    }
}
