/* The stages of ember_ranks_new(), in their order. */
#pragma once

#include "analysis/ranks/ember-ranks.h"

/* One rank's calls in one group. */
typedef struct
{
  guint32 rank;
  const EmberRankDigest *digest;
  GArray *calls; /* guint32, by end */
} EmberSide;

/* How two ranks' clocks relate, by the ends of the collectives that they share. */
typedef struct
{
  guint32 from, to;
  gint64 delta; /* what @to's times are ahead of @from's, at @at */
  gint64 at;
  double drift;
  gint64 noise;             /* how far the ends of a collective usually lie apart after that */
  guint n_pairs;            /* that it rests on */
  gboolean is_contradicted; /* by the clocks as they are, a collective ends on one before it starts on the other */
} EmberClockLink;

/* ember-pairing.c. Sets @partners, for each call of @from, to one of @to's digest or EMBER_NONE.
 * Returns: how many are set */
guint ember_pair_calls (const EmberSide *from, const EmberSide *to, guint32 *partners, EmberClockLink *link);
/* ember-matching.c. Returns: (transfer full): the EmberClockLink */
GArray *ember_ranks_match (EmberRanks *self);
/* ember-rank-clocks.c */
void ember_ranks_compare_clocks (EmberRanks *self, const GArray *links);
/* ember-rank-waits.c */
void ember_ranks_add_up_waits (EmberRanks *self);
/* ember-straggler.c */
void ember_ranks_find_straggler (EmberRanks *self);
/* ember-excess.c: @peers are guint32 ranks. */
void ember_ranks_find_excesses (EmberRanks *self, const GArray *peers);

/* Adds numbers of either sign without overflow. */
static inline void
ember_accumulate (gint64 *sum, gint64 amount)
{
  *sum = CLAMP (*sum + amount, -EMBER_TIME_LIMIT, EMBER_TIME_LIMIT);
}
