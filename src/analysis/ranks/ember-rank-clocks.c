/* Chains the links between pairs of clocks, through all groups, into one offset for each rank. */
#include "analysis/ranks/ember-ranks-private.h"

/* A ring's ends are staggered by less than this on one host, where the true offset is zero. */
#define LEAST_OFFSET (50 * EMBER_MICROSECOND)

enum
{
  NOISES_OF_DOUBT = 6
};

typedef struct
{
  guint32 root; /* EMBER_NONE until it is reached */
  gint64 ahead; /* its times, of the root's */
  gint64 noise;
  double drift;
  gboolean is_contradicted;
} Clock;

/* Breadth first, so that each chain is as short as it can be. Returns: how many ranks were reached */
static guint
spread_from (Clock *clocks, GPtrArray *const *links, guint32 root)
{
  g_autoptr (GArray) reached = g_array_append_val (g_array_new (FALSE, FALSE, sizeof (guint32)), root);

  clocks[root].root = root;
  for (guint next = 0; next < reached->len; next++)
    {
      guint32 rank = g_array_index (reached, guint32, next);

      for (guint i = 0; i < links[rank]->len; i++)
        {
          const EmberClockLink *link = links[rank]->pdata[i];
          guint32 other = link->from == rank ? link->to : link->from;
          int sign = link->from == rank ? 1 : -1;
          if (clocks[other].root != EMBER_NONE)
            continue;

          clocks[other] = clocks[rank];
          clocks[other].ahead = CLAMP (clocks[rank].ahead + sign * link->delta, -64 * EMBER_DIGEST_TIME_LIMIT,
                                       64 * EMBER_DIGEST_TIME_LIMIT);
          clocks[other].noise = MAX (clocks[rank].noise, link->noise);
          clocks[other].drift += sign * link->drift;
          clocks[other].is_contradicted |= link->is_contradicted;
          g_array_append_val (reached, other);
        }
    }
  return reached->len;
}

void
ember_ranks_compare_clocks (EmberRanks *self, const GArray *links)
{
  g_autoptr (GPtrArray) by_rank = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autofree Clock *clocks = g_new0 (Clock, self->n_ranks + 1);
  guint32 main_root = EMBER_NONE;

  for (guint i = 0; i < self->n_ranks; i++)
    {
      g_ptr_array_add (by_rank, g_ptr_array_new ());
      clocks[i].root = EMBER_NONE;
    }
  for (guint i = 0; i < links->len; i++)
    {
      EmberClockLink *link = &g_array_index (links, EmberClockLink, i);

      g_ptr_array_add (by_rank->pdata[link->from], link);
      g_ptr_array_add (by_rank->pdata[link->to], link);
    }
  for (guint i = 0, most = 1; i < self->n_ranks; i++)
    {
      guint count = clocks[i].root == EMBER_NONE ? spread_from (clocks, (GPtrArray **) by_rank->pdata, i) : 0;

      main_root = count > most ? i : main_root;
      most = MAX (most, count);
    }
  for (guint i = 0; i < self->n_ranks; i++)
    {
      EmberRank *rank = &self->ranks[i];
      const Clock *clock = &clocks[i];
      gint64 stated = rank->digest->origin - self->ranks[clock->root].digest->origin, offset = stated + clock->ahead;
      gboolean is_off = clock->is_contradicted || ABS (offset) > MAX (LEAST_OFFSET, NOISES_OF_DOUBT * clock->noise);

      rank->clock_offset = clock->root == main_root ? offset : EMBER_ABSENT;
      rank->clock_drift = clock->root == main_root && clock->drift != 0 ? clock->drift : NAN;
      rank->is_clock_corrected = is_off;
      rank->shift = is_off ? -clock->ahead : stated;
    }
}
