/* Splits each collective into waiting and transfer, and adds that up by rank and period. */
#include "analysis/ranks/ember-ranks-private.h"
#include "base/ember-array.h"
#include "base/ember-bisect.h"

enum
{
  MAX_SPANS = 32
};

static void
measure (const EmberRanks *self, EmberCollective *collective)
{
  gint64 longest = 0, last_start = G_MININT64, last_end = G_MININT64;
  gboolean has_all = ember_ranks_count_missing (self) == 0 && self->faults->len == 0;
  double bytes = NAN;

  collective->start = collective->transfer = G_MAXINT64;
  collective->size = has_all ? collective->n_members : EMBER_ABSENT;
  for (guint32 i = 0; i < collective->n_members; i++)
    {
      const EmberCall *call = ember_ranks_get_call (self, collective->members[i]);
      gint64 shift = self->ranks[collective->members[i].rank].shift, duration = ember_call_get_duration (call);

      collective->size = call->group_size != EMBER_NONE ? call->group_size : collective->size;
      collective->start = MIN (collective->start, call->start + shift);
      collective->last = duration < collective->transfer ? i : collective->last;
      collective->transfer = MIN (collective->transfer, duration);
      longest = MAX (longest, duration);
      last_start = MAX (last_start, call->start + shift);
      last_end = MAX (last_end, call->end + shift);
      bytes = fmax (bytes, ember_to_double (call->bytes) * (call->is_share ? ember_to_double (collective->size) : 1));
    }
  collective->bytes = ember_round (bytes);
  collective->wait = longest - collective->transfer;
  if (ember_collective_kind_waits (collective->kind))
    return;
  /* The shortest may be a root that only handed its data over. */
  collective->transfer = CLAMP (last_end - last_start, collective->transfer, longest);
  collective->wait = EMBER_ABSENT;
  collective->last = EMBER_NONE;
}

static int
compare_starts (gconstpointer a, gconstpointer b, gpointer unused)
{
  return EMBER_COMPARE (((const EmberCollective *) a)->start, ((const EmberCollective *) b)->start);
}

/* The job's clock starts with the first rank that it links. */
static void
start_at_zero (EmberRanks *self)
{
  gint64 first = 0;

  for (guint i = 0; i < self->n_ranks; i++)
    first = self->ranks[i].clock_offset != EMBER_ABSENT ? MIN (first, self->ranks[i].shift) : first;
  for (guint i = 0; i < self->n_ranks; i++)
    self->ranks[i].shift -= first;
}

/* Returns: (nullable) */
static const EmberRankStep *
get_step (const EmberRanks *self, EmberParticipant member)
{
  guint32 step = ember_ranks_get_call (self, member)->step;

  return step != EMBER_NONE ? &self->ranks[member.rank].digest->steps[step] : NULL;
}

static inline gboolean
is_below (const void *numbers, guint index, gint64 number)
{
  return ((const gint64 *) numbers)[index] < number;
}

static void
divide_into_steps (EmberRanks *self)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (int is_listed = FALSE; is_listed <= TRUE; is_listed++)
    for (EmberCollective *collective = self->collectives; collective < self->collectives + self->n_collectives;
         collective++)
      {
        const EmberRankStep *step = get_step (self, collective->members[0]);
        guint place = step ? ember_bisect (numbers->data, 0, numbers->len, is_below, step->number) : numbers->len;
        gboolean is_known = place < numbers->len && g_array_index (numbers, gint64, place) == step->number;

        collective->period = is_known ? place : EMBER_NONE;
        if (step && !is_known && ember_collective_kind_waits (collective->kind))
          g_array_insert_val (numbers, place, step->number);
      }
  self->n_periods = numbers->len;
  self->step_numbers = numbers->len > 0 ? ember_array_steal (numbers) : NULL;
}

/* Returns: the length of each */
static gint64
divide_into_spans (EmberRanks *self)
{
  gint64 start = self->collectives->start, end = start;

  for (const EmberCollective *collective = self->collectives; collective < self->collectives + self->n_collectives;
       collective++)
    end = MAX (end, collective->start + collective->transfer + ember_or_zero (collective->wait));
  self->n_periods = MIN (self->n_collectives, MAX_SPANS);

  gint64 length = (end - start) / self->n_periods + 1;
  for (guint i = 0; i < self->n_collectives; i++)
    self->collectives[i].period = (guint32) ((self->collectives[i].start - start) / length);
  return length;
}

static void
add_waits (EmberRanks *self, const EmberCollective *collective, gint64 span)
{
  self->ranks[collective->members[collective->last].rank].n_last++;
  for (const EmberParticipant *member = collective->members; member < collective->members + collective->n_members;
       member++)
    {
      const EmberCall *call = ember_ranks_get_call (self, *member);
      const EmberRankStep *step = get_step (self, *member);
      /* Without the wait it would end that much earlier, which gains nothing while compute goes on. */
      gint64 wait = ember_call_get_duration (call) - collective->transfer,
             lost = MIN (wait, ember_call_get_exposed (call));

      ember_accumulate (&self->ranks[member->rank].wait, wait);
      ember_accumulate (&self->ranks[member->rank].lost, lost);
      if (collective->period == EMBER_NONE)
        continue;

      EmberRankCell *cell = ember_ranks_get_cell (self, member->rank, collective->period);
      cell->length = MAX (cell->length, span > 0 || !step ? span : step->end - step->start);
      ember_accumulate (&cell->wait, wait);
      ember_accumulate (&cell->lost, lost);
    }
}

static double
find_share (const EmberRanks *self, guint32 rank, gint64 span)
{
  double lost = 0, length = 0;

  for (guint32 period = 0; period < self->n_periods; period++)
    {
      lost += (double) ember_ranks_get_cell (self, rank, period)->lost;
      length += (double) ember_ranks_get_cell (self, rank, period)->length;
    }
  /* Collectives on several streams can wait at once. */
  return length > 0 ? MIN (lost / (span > 0 ? (double) span * self->n_periods : length), 1) : NAN;
}

void
ember_ranks_add_up_waits (EmberRanks *self)
{
  start_at_zero (self);
  for (guint i = 0; i < self->n_collectives; i++)
    measure (self, &self->collectives[i]);
  g_qsort_with_data (self->collectives, (int) self->n_collectives, sizeof (EmberCollective), compare_starts, NULL);
  divide_into_steps (self);

  gint64 span = self->n_periods == 0 && self->n_collectives > 0 ? divide_into_spans (self) : 0;
  self->cells = g_new0 (EmberRankCell, (gsize) self->n_ranks * self->n_periods + 1);
  for (guint32 i = 0; i < self->n_collectives; i++)
    {
      const EmberCollective *collective = &self->collectives[i];

      for (guint m = 0; m < collective->n_members; m++)
        self->ranks[collective->members[m].rank].collectives[collective->members[m].call] = i;
      if (collective->last != EMBER_NONE)
        add_waits (self, collective, span);
    }
  for (guint32 i = 0; i < self->n_ranks; i++)
    self->ranks[i].share = find_share (self, i, span);
}
