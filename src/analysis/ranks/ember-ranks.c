#include "analysis/ranks/ember-ranks-private.h"
#include "base/ember-array.h"
#include "base/ember-error.h"
#include "base/ember-order.h"

#include <glib/gi18n.h>

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberRank *) a)->number, ((const EmberRank *) b)->number);
}

static gboolean
refuse_twins (const EmberRank *a, const EmberRank *b, GError **error)
{
  g_autofree char *one = g_filename_display_name (a->digest->digest->path);
  g_autofree char *other = g_filename_display_name (b->digest->digest->path);

  return ember_fail (error, EMBER_ERROR_USAGE, _ ("Rank %ld is in both %s and %s; give one recording of each rank"),
                     (long) a->number, one, other);
}

/* Ranks with no number follow those that have one, in the order given. */
static gboolean
list_ranks (EmberRanks *self, GError **error)
{
  GArray *ranks = g_array_new (TRUE, FALSE, sizeof (EmberRank));
  gint64 next = 0;

  for (guint d = 0; d < self->digests->len; d++)
    {
      const EmberDigest *digest = self->digests->pdata[d];

      for (const EmberRankDigest *rank = digest->ranks; rank < digest->ranks + digest->n_ranks; rank++)
        {
          g_array_append_vals (ranks, &(EmberRank){ rank, rank->number, ember_ids_new (rank->n_calls) }, 1);
          self->world_size = MAX (self->world_size, rank->world_size);
          next = MAX (next, rank->number + 1);
        }
    }
  for (guint i = 0; i < ranks->len; i++)
    if (g_array_index (ranks, EmberRank, i).number == EMBER_ABSENT)
      {
        g_array_index (ranks, EmberRank, i).number = next++;
        self->is_numbered_by_order = TRUE;
      }
  g_array_sort (ranks, compare_numbers);
  self->n_ranks = ranks->len;
  self->ranks = (EmberRank *) g_array_free (ranks, FALSE);
  for (guint i = 1; i < self->n_ranks; i++)
    if (self->ranks[i].number == self->ranks[i - 1].number)
      return refuse_twins (&self->ranks[i - 1], &self->ranks[i], error);
  return TRUE;
}

/* A merged file has no header, but the job is at least as large as its groups and its numbers. */
static void
settle_world_size (EmberRanks *self)
{
  for (const EmberRank *rank = self->ranks; rank < self->ranks + self->n_ranks; rank++)
    {
      for (gsize i = 0; i < rank->digest->n_calls; i++)
        self->world_size = MAX (self->world_size, ember_optional (rank->digest->calls[i].group_size));
      if (rank->digest->number != EMBER_ABSENT)
        self->world_size = MAX (self->world_size, rank->number + 1);
    }
}

EmberRanks *
ember_ranks_new (GPtrArray *digests, GPtrArray *faults, GError **error)
{
  g_autoptr (EmberRanks) self = g_atomic_rc_box_new0 (EmberRanks);

  *self = (EmberRanks){ digests,
                        faults ? faults : g_ptr_array_new (),
                        .world_size = EMBER_ABSENT,
                        .straggler = EMBER_NONE,
                        .typical = EMBER_NONE,
                        .excesses = g_array_new (FALSE, FALSE, sizeof (EmberExcess)) };
  if (!list_ranks (self, error))
    return NULL;
  settle_world_size (self);

  g_autoptr (GArray) links = ember_ranks_match (self);
  ember_ranks_compare_clocks (self, links);
  ember_ranks_add_up_waits (self);
  ember_ranks_find_straggler (self);
  return g_steal_pointer (&self);
}

static void
clear (gpointer data)
{
  EmberRanks *self = data;

  for (guint i = 0; i < self->n_ranks; i++)
    g_free (self->ranks[i].collectives);
  g_ptr_array_unref (self->digests);
  g_ptr_array_unref (self->faults);
  g_array_unref (self->excesses);
  g_free (self->ranks);
  g_free (self->collectives);
  g_free (self->members);
  g_free (self->step_numbers);
  g_free (self->cells);
}

EmberRanks *
ember_ranks_ref (const EmberRanks *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

void
ember_ranks_unref (EmberRanks *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gint64
ember_ranks_count_missing (const EmberRanks *self)
{
  return MAX (ember_or_zero (self->world_size) - self->n_ranks, 0);
}

guint32
ember_collective_find_typical (const EmberRanks *job, const EmberCollective *self, guint32 rank)
{
  g_autofree gint64 *durations = g_new (gint64, self->n_members);
  guint count = 0;

  for (guint i = 0; i < self->n_members; i++)
    if (self->members[i].rank != rank)
      durations[count++] = ember_call_get_duration (ember_ranks_get_call (job, self->members[i]));

  gint64 median = count > 0 ? ember_select (durations, count, count / 2) : EMBER_ABSENT;
  for (guint32 i = 0; i < self->n_members; i++)
    if (self->members[i].rank != rank
        && ember_call_get_duration (ember_ranks_get_call (job, self->members[i])) == median)
      return i;
  return EMBER_NONE;
}

guint32
ember_ranks_find_worst (const EmberRanks *self, guint32 rank, guint32 period)
{
  const EmberRank *own = &self->ranks[rank];
  gboolean is_late = (period == EMBER_NONE ? own->lateness : ember_ranks_get_cell (self, rank, period)->lateness) > 0;
  guint32 worst = EMBER_NONE;
  gint64 most = -1;

  for (gsize i = 0; i < own->digest->n_calls; i++)
    {
      const EmberCollective *collective =
          own->collectives[i] != EMBER_NONE ? &self->collectives[own->collectives[i]] : NULL;
      if (!collective || collective->last == EMBER_NONE || (period != EMBER_NONE && collective->period != period))
        continue;

      gint64 wait = ember_call_get_duration (&own->digest->calls[i]) - collective->transfer;
      gint64 amount = is_late ? collective->wait - wait : wait;
      worst = amount > most ? own->collectives[i] : worst;
      most = MAX (most, amount);
    }
  return worst;
}

double
ember_collective_get_bandwidth (const EmberCollective *self)
{
  return self->transfer > 0 ? ember_to_double (self->bytes) / (double) self->transfer : NAN;
}

double
ember_collective_get_bus_bandwidth (const EmberCollective *self)
{
  double others = 1 - 1 / ember_to_double (self->size);

  return ember_collective_get_bandwidth (self)
         * (self->kind == EMBER_COLLECTIVE_ALL_REDUCE                                           ? 2 * others
            : self->kind == EMBER_COLLECTIVE_BROADCAST || self->kind == EMBER_COLLECTIVE_REDUCE ? 1
                                                                                                : others);
}
