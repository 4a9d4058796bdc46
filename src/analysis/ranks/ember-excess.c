/* What the straggler did for longer than its peers, over the steps that they all recorded. */
#include "analysis/ranks/ember-ranks-private.h"
#include "base/ember-order.h"

#include <glib/gi18n.h>

enum
{
  /* The median of this many is as good as that of thousands. */
  MAX_PEERS = 31,
  MAX_EXCESSES = 5,
  /* One activity is the cause if it makes up a third of what its part grew by, and a fifth of the delay. */
  PARTS_OF_CAUSE = 3,
  PARTS_OF_DELAY = 5,
  /* Less than this part of the delay is noise. */
  SMALLEST_PART = 25
};

typedef struct
{
  const char *name;
  const EmberRankActivity *sample;
  gint64 times[MAX_PEERS + 1]; /* the straggler's first */
} Row;

typedef struct
{
  const EmberRankDigest *ranks[MAX_PEERS + 1];
  guint n_ranks;
  GHashTable *steps; /* by number: how many of them have it */
  GHashTable *rows;
} Comparing;

static gboolean
is_compared (const Comparing *self, const EmberRankDigest *rank, guint32 step)
{
  return step == EMBER_NONE
         || GPOINTER_TO_UINT (g_hash_table_lookup (self->steps, &rank->steps[step].number)) == self->n_ranks;
}

static void
count_steps (Comparing *self)
{
  for (guint r = 0; r < self->n_ranks; r++)
    for (gsize i = 0; i < self->ranks[r]->n_steps; i++)
      {
        gpointer number = (gpointer) &self->ranks[r]->steps[i].number;

        if (GPOINTER_TO_UINT (g_hash_table_lookup (self->steps, number)) == r)
          g_hash_table_insert (self->steps, number, GUINT_TO_POINTER (r + 1));
      }
}

/* What a peer does not list in a step is taken to be as long as it could be there. */
static void
add_rank (Comparing *self, guint place)
{
  const EmberRankDigest *rank = self->ranks[place];
  gint64 unlisted = 0;
  GHashTableIter iter;
  Row *row;

  for (gsize i = 0; i < rank->n_activities; i++)
    {
      const EmberRankActivity *activity = &rank->activities[i];
      const char *name = rank->digest->strings[activity->name];
      g_autofree char *key = g_strdup_printf ("%u%s", activity->part, name);
      if (!is_compared (self, rank, activity->step))
        continue;

      row = g_hash_table_lookup (self->rows, key);
      if (!row && place == 0)
        g_hash_table_insert (self->rows, g_steal_pointer (&key),
                             row = g_memdup2 (&(Row){ name, activity }, sizeof (Row)));
      if (row)
        ember_accumulate (
            &row->times[place],
            activity->time
                - (place > 0 && *name && activity->step != EMBER_NONE ? rank->steps[activity->step].unlisted : 0));
    }
  for (guint32 i = 0; place > 0 && i < rank->n_steps; i++)
    ember_accumulate (&unlisted, is_compared (self, rank, i) ? rank->steps[i].unlisted : 0);
  for (g_hash_table_iter_init (&iter, self->rows); g_hash_table_iter_next (&iter, NULL, (gpointer *) &row);)
    ember_accumulate (&row->times[place], *row->name ? unlisted : 0);
}

static gint64
get_excess (const EmberExcess *self)
{
  return self->time - self->typical;
}

static int
compare_excesses (gconstpointer one, gconstpointer other)
{
  const EmberExcess *a = one, *b = other;

  return get_excess (a) != get_excess (b) ? EMBER_COMPARE (get_excess (b), get_excess (a)) : strcmp (a->name, b->name);
}

/* A host that waits for slow kernels in a way that is not recorded seems to be slow by just as much. */
static void
prefer_named (GArray *excesses)
{
  EmberExcess *all = (EmberExcess *) excesses->data;

  if (excesses->len > 1 && all[0].is_own_name && get_excess (&all[1]) >= get_excess (&all[0]) / 4 * 3)
    {
      const EmberExcess spare = all[0];

      all[0] = all[1];
      all[1] = spare;
    }
}

void
ember_ranks_find_excesses (EmberRanks *self, const GArray *peers)
{
  g_autoptr (GHashTable) steps = g_hash_table_new (g_int64_hash, g_int64_equal);
  g_autoptr (GHashTable) rows = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  Comparing comparing = { { self->ranks[self->straggler].digest }, 1, steps, rows };
  guint n_peers = MIN (peers->len, MAX_PEERS);
  GHashTableIter iter;
  Row *row;

  for (gsize i = 0; i < n_peers; i++)
    comparing.ranks[comparing.n_ranks++] = self->ranks[g_array_index (peers, guint32, i * peers->len / n_peers)].digest;
  for (guint32 i = 0; i < self->n_periods; i++)
    ember_accumulate (&self->delay, ember_ranks_get_cell (self, self->straggler, i)->delay);
  count_steps (&comparing);
  for (guint32 i = 0; i < comparing.ranks[0]->n_steps; i++)
    self->n_compared_steps += is_compared (&comparing, comparing.ranks[0], i);
  for (guint i = 0; i < comparing.n_ranks; i++)
    add_rank (&comparing, i);
  for (g_hash_table_iter_init (&iter, rows); g_hash_table_iter_next (&iter, NULL, (gpointer *) &row);)
    {
      const EmberExcess excess = { row->sample->is_own_name && *row->name ? _ (row->name) : row->name,
                                   row->sample->part, row->times[0], (gint64) ember_median (row->times + 1, n_peers),
                                   row->sample->is_own_name != 0 };

      if (*row->name && get_excess (&excess) > self->delay / SMALLEST_PART)
        g_array_append_val (self->excesses, excess);
      else if (!*row->name && get_excess (&excess) > get_excess (&self->excess_part))
        self->excess_part = excess;
    }
  g_array_sort (self->excesses, compare_excesses);
  prefer_named (self->excesses);
  g_array_set_size (self->excesses, MIN (self->excesses->len, MAX_EXCESSES));
}

const EmberExcess *
ember_ranks_get_cause (const EmberRanks *self)
{
  const EmberExcess *first = self->excesses->len > 0 ? &g_array_index (self->excesses, EmberExcess, 0) : NULL;

  return first && get_excess (first) >= get_excess (&self->excess_part) / PARTS_OF_CAUSE
                 && get_excess (first) >= self->delay / PARTS_OF_DELAY
             ? first
             : NULL;
}
