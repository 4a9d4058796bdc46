/* Some rank always waits least. One is named only if it costs the others enough, does so again and again, and is not
 * just passing on a wait of its own from another group. */
#include "analysis/ranks/ember-ranks-private.h"
#include "base/ember-order.h"

/* Of the time. */
#define LEAST_SHARE 0.05
/* That any rank of a healthy job would show the pattern. */
#define CHANCE_BY_STEPS 0.01
#define CHANCE_BY_COLLECTIVES 0.05
/* In standard errors, beyond where the latest of that many equal ranks is expected. */
#define MARGIN 2.0

/* How often a rank comes last, among all collectives and among those with more than the mean wait. */
typedef struct
{
  guint n_tries[2], n_last[2];
  double chance[2]; /* the sum of 1 / members */
  gint64 largest;   /* its lateness at one collective */
} Record;

typedef struct
{
  EmberRanks *job;
  gint64 **elsewhere; /* by rank and call: its time in other communication since the group's previous collective */
  Record *records;
  double mean_wait;
} Judging;

static gint64 *
measure_elsewhere (const EmberRanks *job, const EmberRank *rank)
{
  const EmberRankDigest *digest = rank->digest;
  gint64 *elsewhere = g_new0 (gint64, digest->n_calls + 1), sum = 0;
  g_autofree gint64 *sums = g_new0 (gint64, digest->digest->n_strings + 1);

  for (gsize i = 0; i < digest->n_calls; i++)
    {
      const EmberCall *call = &digest->calls[i];

      elsewhere[i] = MIN (sum - sums[call->group], EMBER_DIGEST_TIME_LIMIT);
      ember_accumulate (&sum, ember_call_get_exposed (call));
      if (rank->collectives[i] != EMBER_NONE && ember_collective_kind_waits (call->kind))
        sums[call->group] = sum;
    }
  return elsewhere;
}

/* The three middle values are enough to give the median of all but any one. */
typedef struct
{
  gint64 low, middle, high;
  gboolean is_even;
} Middle;

static Middle
find_middle (gint64 *values, guint count)
{
  gboolean is_even = count % 2 == 0;

  return (Middle){ ember_select (values, count, count / 2 - 1), ember_select (values, count, count / 2),
                   is_even ? 0 : ember_select (values, count, count / 2 + 1), is_even };
}

static gint64
get_median_without (Middle self, gint64 own)
{
  if (self.is_even)
    return own <= self.low ? self.middle : self.low;
  return own < self.middle   ? (self.middle + self.high) / 2
         : own > self.middle ? (self.low + self.middle) / 2
                             : (self.low + self.high) / 2;
}

/* Sets @lateness for each member. */
static void
measure_lateness (const Judging *self, const EmberCollective *collective, gint64 *lateness)
{
  guint count = collective->n_members;
  g_autofree gint64 *durations = g_new (gint64, 3 * (gsize) count);
  gint64 *exposed = durations + count, *elsewhere = exposed + count;

  for (guint i = 0; i < count; i++)
    {
      const EmberParticipant member = collective->members[i];

      durations[i] = ember_call_get_duration (ember_ranks_get_call (self->job, member));
      exposed[i] = ember_call_get_exposed (ember_ranks_get_call (self->job, member));
      elsewhere[i] = self->elsewhere[member.rank][member.call];
    }

  const Middle middles[] = { find_middle (durations, count), find_middle (exposed, count),
                             find_middle (elsewhere, count) };
  for (guint i = 0; i < count; i++)
    {
      const EmberParticipant member = collective->members[i];
      const EmberCall *call = ember_ranks_get_call (self->job, member);
      gint64 duration = ember_call_get_duration (call), own = self->elsewhere[member.rank][member.call];
      gint64 behind = get_median_without (middles[0], duration) - duration;
      gint64 inherited = CLAMP (own - get_median_without (middles[2], own), 0, MAX (behind, 0));

      /* A wait that compute hides costs nothing. */
      lateness[i] = CLAMP (behind - inherited, -ember_call_get_exposed (call),
                           get_median_without (middles[1], ember_call_get_exposed (call)));
    }
}

static void
add_lateness (Judging *self, const EmberCollective *collective)
{
  g_autofree gint64 *lateness = g_new (gint64, collective->n_members);

  measure_lateness (self, collective, lateness);
  for (guint i = 0; i < collective->n_members; i++)
    {
      guint32 rank = collective->members[i].rank;
      Record *record = &self->records[rank];

      ember_accumulate (&self->job->ranks[rank].lateness, lateness[i]);
      if (collective->period != EMBER_NONE)
        {
          EmberRankCell *cell = ember_ranks_get_cell (self->job, rank, collective->period);

          ember_accumulate (&cell->lateness, lateness[i]);
          cell->delay = MAX (cell->delay, lateness[i]);
        }
      record->largest = MAX (record->largest, lateness[i]);
      for (int set = 0; set <= ((double) collective->wait > self->mean_wait); set++)
        {
          record->n_tries[set]++;
          record->n_last[set] += i == collective->last && lateness[i] > 0;
          record->chance[set] += 1.0 / collective->n_members;
        }
    }
}

/* Returns: the chance of at least @hits in @tries */
static double
get_binomial_tail (guint hits, guint tries, double chance)
{
  double sum = 0, log_ways = 0;

  if (hits <= chance * tries)
    return 1;
  for (guint k = 1; k <= tries; k++)
    {
      log_ways += log ((double) (tries - k + 1) / k);
      sum += k >= hits ? exp (log_ways + k * log (chance) + (tries - k) * log1p (-chance)) : 0;
    }
  return sum;
}

/* A rank's lateness from step to step, as shares of the steps. */
typedef struct
{
  guint count, n_late;
  double mean, variance, largest;
} Series;

static Series
follow_steps (const EmberRanks *job, guint32 rank)
{
  Series self = { 0 };
  double squares = 0;

  for (guint32 period = 0; period < job->n_periods; period++)
    {
      const EmberRankCell *cell = ember_ranks_get_cell (job, rank, period);
      if (cell->length == 0)
        continue;

      double share = CLAMP ((double) cell->lateness / (double) cell->length, -1, 1);
      self.count++;
      self.n_late += share >= LEAST_SHARE / 2;
      self.mean += share;
      self.largest = MAX (self.largest, share);
      squares += share * share;
    }
  self.mean /= MAX (self.count, 1);
  self.variance = self.count > 1 ? MAX (squares - self.count * self.mean * self.mean, 0) / (self.count - 1) : NAN;
  return self;
}

static int
compare_doubles (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (*(const double *) a, *(const double *) b);
}

static void
judge_by_steps (EmberRanks *job)
{
  g_autofree Series *all = g_new (Series, job->n_ranks);
  g_autoptr (GArray) variances = g_array_new (FALSE, FALSE, sizeof (double));
  double n_late = 0, n_steps = 0;

  for (guint32 i = 0; i < job->n_ranks; i++)
    {
      all[i] = follow_steps (job, i);
      n_late += all[i].n_late;
      n_steps += all[i].count;
      if (all[i].count > 1)
        g_array_append_val (variances, all[i].variance);
    }
  g_array_sort (variances, compare_doubles);
  for (guint32 i = 0; variances->len > 0 && i < job->n_ranks; i++)
    {
      const Series *own = &all[i];
      if (own->count < 2 || own->mean < LEAST_SHARE)
        continue;

      double error = sqrt (g_array_index (variances, double, variances->len / 2) / own->count);
      double usual = MAX ((n_late - own->n_late) / MAX (n_steps - own->count, 1), 1.0 / job->n_ranks);
      gboolean is_regular = own->n_late == own->count
                            || get_binomial_tail (own->n_late, own->count, usual) * job->n_ranks <= CHANCE_BY_STEPS;

      job->ranks[i].is_late = is_regular && own->mean > (sqrt (2 * log (job->n_ranks)) + MARGIN) * error
                              && own->mean - own->largest / own->count >= LEAST_SHARE / 4;
    }
}

/* With one step or none, the pattern has to show in the collectives. The largest delay counts for nothing here, since
 * ranks start recording at different times. */
static void
judge_by_collectives (const Judging *self)
{
  EmberRanks *job = self->job;

  for (guint32 i = 0; i < job->n_ranks; i++)
    {
      const Record *record = &self->records[i];
      gint64 length = ember_ranks_get_cell (job, i, 0)->length;

      for (guint32 period = 1; !job->step_numbers && period < job->n_periods; period++)
        length = MAX (length, ember_ranks_get_cell (job, i, period)->length);
      if (length == 0
          || (double) (job->ranks[i].lateness - record->largest) < LEAST_SHARE * (double) length * job->n_periods)
        continue;
      for (int set = 0; set < 2; set++)
        job->ranks[i].is_late |=
            record->n_tries[set] > 0
            && get_binomial_tail (record->n_last[set], record->n_tries[set], record->chance[set] / record->n_tries[set])
                       * job->n_ranks
                   <= CHANCE_BY_COLLECTIVES;
    }
}

static int
compare_lateness (gconstpointer a, gconstpointer b, gpointer ranks)
{
  return EMBER_COMPARE (((const EmberRank *) ranks)[*(const guint32 *) a].lateness,
                        ((const EmberRank *) ranks)[*(const guint32 *) b].lateness);
}

/* Ranks of other groups may have other work, such as another stage of a pipeline. Returns: the earliest first */
static GArray *
list_peers (const EmberRanks *job)
{
  GArray *peers = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 worst = job->straggler != EMBER_NONE ? ember_ranks_find_worst (job, job->straggler, EMBER_NONE) : EMBER_NONE;

  for (guint i = 0; worst != EMBER_NONE && i < job->collectives[worst].n_members; i++)
    if (job->collectives[worst].members[i].rank != job->straggler)
      g_array_append_val (peers, job->collectives[worst].members[i].rank);
  for (guint32 i = 0; worst == EMBER_NONE && i < job->n_ranks; i++)
    if (!isnan (job->ranks[i].share))
      g_array_append_val (peers, i);
  g_array_sort_with_data (peers, compare_lateness, job->ranks);
  return peers;
}

void
ember_ranks_find_straggler (EmberRanks *self)
{
  g_autoptr (GPtrArray) elsewhere = g_ptr_array_new_with_free_func (g_free);
  g_autofree Record *records = g_new0 (Record, self->n_ranks + 1);
  double waits = 0;

  for (guint i = 0; i < self->n_ranks; i++)
    g_ptr_array_add (elsewhere, measure_elsewhere (self, &self->ranks[i]));
  for (guint i = 0; i < self->n_collectives; i++)
    {
      waits += (double) ember_or_zero (self->collectives[i].wait);
      self->n_waiting += self->collectives[i].last != EMBER_NONE;
    }
  if (self->n_waiting == 0)
    return;

  Judging judging = { self, (gint64 **) elsewhere->pdata, records, waits / self->n_waiting };
  for (guint i = 0; i < self->n_collectives; i++)
    if (self->collectives[i].last != EMBER_NONE)
      add_lateness (&judging, &self->collectives[i]);
  if (self->step_numbers && self->n_periods > 1)
    judge_by_steps (self);
  else
    judge_by_collectives (&judging);
  for (guint32 i = 0; i < self->n_ranks; i++)
    if (self->ranks[i].is_late
        && (self->straggler == EMBER_NONE || self->ranks[i].lateness > self->ranks[self->straggler].lateness))
      self->straggler = i;

  g_autoptr (GArray) peers = list_peers (self);
  self->typical = peers->len > 0 ? g_array_index (peers, guint32, (peers->len - 1) / 2) : EMBER_NONE;
  if (self->straggler != EMBER_NONE && peers->len > 0)
    ember_ranks_find_excesses (self, peers);
}
