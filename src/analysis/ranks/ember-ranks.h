/* A job of several ranks: its collectives matched, its clocks compared, and the rank that the others wait for.
 * It never changes once made, so any thread may read it. */
#pragma once

#include "analysis/path/ember-path.h"
#include "analysis/ranks/ember-digest.h"

/* Here a guint32 called "rank" is an index into the job's ranks, and not a rank's number. */
typedef struct
{
  const EmberRankDigest *digest;
  gint64 number;
  guint32 *collectives; /* by call: the collective that it is part of, or EMBER_NONE */
  guint n_matched, n_unmatched, n_last;
  gint64 wait;      /* by duration */
  gint64 lost;      /* the part of that which compute does not hide */
  double share;     /* of its steps that is lost so; NAN if it is in no collective that waits */
  gint64 lateness;  /* what it keeps a typical peer waiting, less what it inherits; below zero if it is early */
  gboolean is_late; /* by enough, and regularly */
  /* The clock is compared with that of the first rank that is in step with most. Absent if no collective links them. */
  gint64 clock_offset;
  double clock_drift; /* in nanoseconds a nanosecond; NAN if it is too small to tell */
  gint64 shift;       /* puts its times on the job's clock, which corrects only offsets that are beyond doubt */
  gboolean is_clock_corrected;
} EmberRank;

typedef struct
{
  guint32 rank, call;
} EmberParticipant;

typedef struct
{
  EmberCollectiveKind kind;
  const char *group;               /* as the file tells it apart; empty if it does not */
  const EmberParticipant *members; /* every rank of its group that is at hand */
  guint n_members;
  gint64 size; /* of its group, or absent */
  gint64 bytes;
  gint64 start;    /* the first, on the job's clock */
  gint64 transfer; /* the shortest duration; where a root need not wait, from the last start to the last end */
  gint64 wait;     /* the longest; absent unless its kind waits */
  guint32 last;    /* the member that waits least; or EMBER_NONE, likewise */
  guint32 period;  /* or EMBER_NONE */
} EmberCollective;

/* One rank in one period. */
typedef struct
{
  gint64 length; /* 0 if the rank has no collective there that waits */
  gint64 wait, lost, lateness;
  gint64 delay; /* its greatest lateness at one collective; the next ones often repeat it */
} EmberRankCell;

/* What a late rank did for longer than a typical peer. */
typedef struct
{
  const char *name; /* translated if Emberline named it */
  EmberPathPart part;
  gint64 time, typical; /* over the steps that were compared */
  gboolean is_own_name;
} EmberExcess;

typedef struct
{
  GPtrArray *digests;
  GPtrArray *faults; /* a sentence for each file that could not be read */
  EmberRank *ranks;  /* by number */
  guint n_ranks;
  gboolean is_numbered_by_order; /* some file gives no rank */
  gint64 world_size;             /* or absent */
  EmberCollective *collectives;  /* by start */
  guint n_collectives;
  EmberParticipant *members;
  guint n_unmatched, n_others; /* calls: of collectives; and sends, receives and those of no known kind */
  /* The steps that have a collective which waits, or else equal spans of time. */
  guint n_periods;
  gint64 *step_numbers;    /* by period; NULL if they are spans */
  EmberRankCell *cells;    /* by rank, then by period */
  guint32 straggler;       /* or EMBER_NONE */
  guint32 typical;         /* the middling peer of the straggler, or else of all; EMBER_NONE if nothing waits */
  GArray *excesses;        /* of the straggler: EmberExcess, the largest first */
  EmberExcess excess_part; /* the part that grew most, with no name */
  guint n_compared_steps;
  gint64 delay;    /* the sum of the straggler's, which is what its excesses have to account for */
  guint n_waiting; /* collectives of a kind that waits */
} EmberRanks;

/* Takes @digests and @faults, which may be NULL. Fails if a rank is given twice. */
EmberRanks *ember_ranks_new (GPtrArray *digests, GPtrArray *faults, GError **error);
EmberRanks *ember_ranks_ref (const EmberRanks *self);
void ember_ranks_unref (EmberRanks *self);

/* Returns: how many ranks of the job are not at hand */
gint64 ember_ranks_count_missing (const EmberRanks *self);
/* Returns: (nullable): the activity that accounts for the straggler's lateness, if one does */
const EmberExcess *ember_ranks_get_cause (const EmberRanks *self);
/* Returns: the member, other than @rank, whose wait is the median; EMBER_NONE if there is no other */
guint32 ember_collective_find_typical (const EmberRanks *job, const EmberCollective *self, guint32 rank);
/* Returns: the collective of @period in which @rank waited longest, or kept others waiting longest; or EMBER_NONE.
 * A @period of EMBER_NONE stands for all. */
guint32 ember_ranks_find_worst (const EmberRanks *self, guint32 rank, guint32 period);
/* In 10⁹ bytes a second, as nccl-tests defines them; or NAN. */
double ember_collective_get_bandwidth (const EmberCollective *self);
double ember_collective_get_bus_bandwidth (const EmberCollective *self);

static inline const EmberCall *
ember_ranks_get_call (const EmberRanks *self, EmberParticipant member)
{
  return &self->ranks[member.rank].digest->calls[member.call];
}

static inline EmberRankCell *
ember_ranks_get_cell (const EmberRanks *self, guint32 rank, guint32 period)
{
  return &self->cells[(gsize) rank * self->n_periods + period];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberRanks, ember_ranks_unref)
