/* Pairs the calls of two ranks in one group. Position alone would go wrong as soon as one recording starts later or
 * lacks an event, so calls are paired by sequence number or by when they end, and every pair is verified. */
#include "analysis/ranks/ember-ranks-private.h"
#include "base/ember-bisect.h"
#include "base/ember-order.h"

/* Clocks that seem to part faster than this are not drifting. */
#define MAX_DRIFT 0.001
/* Another offset must fit this much better than the clocks as they are, since a loop also fits one turn later. */
#define CLEARLY_BETTER 1.1
#define LEAST_SLACK (20 * EMBER_MICROSECOND)

enum
{
  N_ANCHORS = 5,
  N_PROBES = 32,
  N_NEIGHBOURS = 4, /* on either side of a time, among which a call's partner is sought */
  N_REFINEMENTS = 3,
  FEWEST_FOR_OFFSET = 3,
  FEWEST_FOR_DRIFT = 24,
  NOISES_OF_SLACK = 6
};

typedef struct
{
  const EmberSide *from, *to;
  guint32 *pairs; /* by place in @from: a place in @to, or EMBER_NONE */
  EmberClockLink link;
} Pairing;

static inline const EmberCall *
get_call (const EmberSide *side, guint place)
{
  return &side->digest->calls[g_array_index (side->calls, guint32, place)];
}

static gboolean
are_alike (const EmberCall *a, const EmberCall *b)
{
  /* Only a root has the whole of a gather or scatter, and the splits of an all-to-all may be uneven. */
  gboolean may_differ = a->kind == EMBER_COLLECTIVE_ALL_TO_ALL || a->kind == EMBER_COLLECTIVE_GATHER
                        || a->kind == EMBER_COLLECTIVE_SCATTER || a->is_share != b->is_share;

  return a->kind == b->kind
         && (may_differ || a->bytes == b->bytes || a->bytes == EMBER_ABSENT || b->bytes == EMBER_ABSENT);
}

static gint64
get_delta (const EmberClockLink *link, gint64 time)
{
  return link->delta + (gint64) (link->drift * (double) (time - link->at));
}

/* Returns: how far apart the two lie; not above zero if they overlap */
static gint64
get_gap (const EmberCall *a, const EmberCall *b, gint64 delta)
{
  return MAX (a->start + delta - b->end, b->start - a->end - delta);
}

/* Two calls that only touch follow each other, so a good part of the shorter must lie in the longer. */
static gboolean
overlap (const EmberClockLink *link, const EmberCall *a, const EmberCall *b)
{
  gint64 one = ember_call_get_duration (a), other = ember_call_get_duration (b);
  gint64 slack = MAX (MIN (NOISES_OF_SLACK * link->noise, MAX (one, other)), LEAST_SLACK);

  return slack - get_gap (a, b, get_delta (link, a->end)) >= MIN (one, other) / 4;
}

static inline gboolean
ends_before (const void *side, guint place, gint64 time)
{
  return get_call (side, place)->end < time;
}

/* Returns: the place of the like call that ends nearest to when @call does, or EMBER_NONE */
static guint32
find_nearest (const EmberSide *side, const EmberCall *call, gint64 delta, gint64 *distance)
{
  guint after = ember_bisect (side, 0, side->calls->len, ends_before, call->end + delta);
  guint32 nearest = EMBER_NONE;

  *distance = G_MAXINT64;
  for (guint i = after - MIN (after, N_NEIGHBOURS); i < MIN (after + N_NEIGHBOURS, side->calls->len); i++)
    {
      const EmberCall *other = get_call (side, i);

      if (ABS (other->end - call->end - delta) < *distance && are_alike (call, other))
        {
          *distance = ABS (other->end - call->end - delta);
          nearest = i;
        }
    }
  return nearest;
}

static guint
pair_by_time (Pairing *self)
{
  guint count = 0;

  for (guint i = 0; i < self->from->calls->len; i++)
    {
      const EmberCall *call = get_call (self->from, i);
      gint64 delta = get_delta (&self->link, call->end), distance;
      guint32 other =
          ember_collective_kind_waits (call->kind) ? find_nearest (self->to, call, delta, &distance) : EMBER_NONE;
      gboolean is_pair = other != EMBER_NONE && overlap (&self->link, call, get_call (self->to, other))
                         && find_nearest (self->from, get_call (self->to, other), -delta, &distance) == i;

      self->pairs[i] = is_pair ? other : EMBER_NONE;
      count += is_pair;
    }
  return count;
}

static gint64
find_median (const gint64 *values, guint count)
{
  g_autofree gint64 *copy = g_memdup2 (values, count * sizeof *values);

  return ember_select (copy, count, (count - 1) / 2);
}

/* The offset is the median difference of the ends. The drift is how that changes from the first third to the last. */
static void
fit_clocks (Pairing *self)
{
  g_autofree gint64 *times = g_new (gint64, self->from->calls->len), *deltas = g_new (gint64, self->from->calls->len);
  EmberClockLink *link = &self->link;
  guint count = 0;

  for (guint i = 0; i < self->from->calls->len; i++)
    if (self->pairs[i] != EMBER_NONE && ember_collective_kind_waits (get_call (self->from, i)->kind))
      {
        times[count] = get_call (self->from, i)->end;
        deltas[count] = get_call (self->to, self->pairs[i])->end - times[count];
        count++;
      }
  link->n_pairs = count;
  if (count == 0)
    return;

  guint third = count / 3;
  gint64 span = count >= FEWEST_FOR_DRIFT ? times[count - 1 - third / 2] - times[third / 2] : 0;
  gint64 change = span > 0 ? find_median (deltas + count - third, third) - find_median (deltas, third) : 0;
  link->at = times[count / 2];
  link->drift = span > 0 && fabs ((double) change) < MAX_DRIFT * (double) span ? (double) change / (double) span : 0;
  for (int attempt = 0; attempt < 2; attempt++)
    {
      g_autofree gint64 *rests = g_new (gint64, count);

      for (guint i = 0; i < count; i++)
        rests[i] = deltas[i] - (gint64) (link->drift * (double) (times[i] - link->at));
      link->delta = find_median (rests, count);
      for (guint i = 0; i < count; i++)
        rests[i] = ABS (rests[i] - link->delta);
      link->noise = ember_select (rests, count, count / 2);
      if (link->drift == 0 || ABS (change) > MAX (NOISES_OF_SLACK * link->noise, LEAST_SLACK))
        break;
      link->drift = 0;
    }
}

/* Returns: how unlikely it is by chance that ends lie as close as they do at @delta, as a logarithm */
static double
rate_offset (const Pairing *self, gint64 delta, guint *n_fitting)
{
  guint count = self->from->calls->len, n_probes = MIN (count, N_PROBES);
  double spacing = (double) (get_call (self->from, count - 1)->end - get_call (self->from, 0)->start) / count;
  double sum = 0, best = 0;

  *n_fitting = 0;
  for (guint i = 0; i < n_probes; i++)
    {
      const EmberCall *call = get_call (self->from, (guint) ((guint64) i * count / n_probes));
      gint64 distance;
      guint32 other =
          ember_collective_kind_waits (call->kind) ? find_nearest (self->to, call, delta, &distance) : EMBER_NONE;
      if (other == EMBER_NONE)
        continue;

      double rating = log (MAX (spacing / (double) (distance + EMBER_MICROSECOND), 1));
      *n_fitting += rating > 1;
      sum += rating;
      best = MAX (best, rating);
    }
  /* An offset that was taken from one pair fits that pair. */
  return sum - best;
}

/* Tries the offset that each like call would imply for a few of @from's. */
static gint64
search_offset (const Pairing *self, gint64 stated)
{
  guint count = self->from->calls->len, n_fitting;
  double to_beat = CLEARLY_BETTER * rate_offset (self, stated, &n_fitting), best_rating = 0;
  gint64 best = stated;

  for (guint a = 0; a < MIN (count, N_ANCHORS); a++)
    {
      guint place = (guint) ((guint64) (2 * a + 1) * count / (2 * (guint64) MIN (count, N_ANCHORS)));
      while (place + 1 < count && !ember_collective_kind_waits (get_call (self->from, place)->kind))
        place++;

      const EmberCall *anchor = get_call (self->from, place);
      for (guint i = 0; i < self->to->calls->len; i++)
        {
          gint64 delta = get_call (self->to, i)->end - anchor->end;
          double rating = are_alike (anchor, get_call (self->to, i)) ? rate_offset (self, delta, &n_fitting) : 0;
          gboolean is_nearer = ABS (delta - stated) < ABS (best - stated);

          if (rating > to_beat && n_fitting >= FEWEST_FOR_OFFSET
              && (rating > best_rating || (rating == best_rating && is_nearer)))
            {
              best_rating = rating;
              best = delta;
            }
        }
    }
  return best;
}

static guint
pair_from_offset (Pairing *self, gint64 delta)
{
  guint count = 0;

  self->link = (EmberClockLink){ .delta = delta };
  for (int i = 0; i < N_REFINEMENTS; i++)
    {
      count = pair_by_time (self);
      fit_clocks (self);
    }
  return count;
}

/* A broadcast's root can be done before the others start. So between two pairs, such calls pair up in their order. */
static void
fill_gap (Pairing *self, EmberRange from, EmberRange to, gboolean is_first, gboolean is_last)
{
  g_autoptr (GArray) own = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autoptr (GArray) other = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = (guint32) from.start; i < from.end; i++)
    if (!ember_collective_kind_waits (get_call (self->from, i)->kind))
      g_array_append_val (own, i);
  for (guint32 i = (guint32) to.start; i < to.end; i++)
    if (!ember_collective_kind_waits (get_call (self->to, i)->kind))
      g_array_append_val (other, i);
  /* A recording may begin or end amid them; anywhere else, one that is missing leaves the order in doubt. */
  if (own->len != other->len && is_first == is_last)
    return;
  for (guint i = 0; i < MIN (own->len, other->len); i++)
    {
      guint32 a = g_array_index (own, guint32, is_first ? own->len - 1 - i : i);
      guint32 b = g_array_index (other, guint32, is_first ? other->len - 1 - i : i);

      if (!are_alike (get_call (self->from, a), get_call (self->to, b)))
        return;
      self->pairs[a] = b;
    }
}

static void
fill_gaps (Pairing *self)
{
  guint count = self->from->calls->len;

  for (guint i = 0, own = 0, other = 0; i <= count; i++)
    if (i == count || (self->pairs[i] != EMBER_NONE && self->pairs[i] >= other))
      {
        guint end = i < count ? self->pairs[i] : self->to->calls->len;

        if (i > own && end > other)
          fill_gap (self, (EmberRange){ own, i }, (EmberRange){ other, end }, own == 0, i == count);
        own = i + 1;
        other = end + 1;
      }
}

/* Returns: FALSE if the numbers are missing, or do not bear out */
static gboolean
pair_by_sequence (Pairing *self)
{
  g_autoptr (GHashTable) places = g_hash_table_new (g_int64_hash, g_int64_equal);
  guint n_claimed = 0, n_verified = 0;

  /* One operator can launch several kernels, and then its number tells none apart. */
  for (guint i = 0; i < self->to->calls->len; i++)
    if (get_call (self->to, i)->sequence == EMBER_ABSENT
        || !g_hash_table_insert (places, (gpointer) &get_call (self->to, i)->sequence, GUINT_TO_POINTER (i + 1)))
      return FALSE;
  for (guint i = 0; i < self->from->calls->len; i++)
    {
      const EmberCall *call = get_call (self->from, i);
      guint32 other = GPOINTER_TO_UINT (g_hash_table_lookup (places, &call->sequence)) - 1;

      if (call->sequence == EMBER_ABSENT)
        return FALSE;
      g_hash_table_remove (places, &call->sequence);
      n_claimed += other != EMBER_NONE;
      self->pairs[i] = other != EMBER_NONE && are_alike (call, get_call (self->to, other)) ? other : EMBER_NONE;
    }
  fit_clocks (self);
  for (guint i = 0; i < self->from->calls->len; i++)
    {
      const EmberCall *call = get_call (self->from, i);

      if (self->pairs[i] != EMBER_NONE && ember_collective_kind_waits (call->kind)
          && !overlap (&self->link, call, get_call (self->to, self->pairs[i])))
        self->pairs[i] = EMBER_NONE;
      n_verified += self->pairs[i] != EMBER_NONE;
    }
  return 2 * n_verified >= n_claimed;
}

/* The GPUs of one recording do. The ranks of a merged trace may be of many hosts. */
static gboolean
share_clock (const Pairing *self)
{
  const EmberRankDigest *a = self->from->digest, *b = self->to->digest;

  return a->digest == b->digest && a->run == b->run && a->number == EMBER_ABSENT;
}

static void
pair_without_sequence (Pairing *self, gint64 stated)
{
  guint fewer = MIN (self->from->calls->len, self->to->calls->len), n_waiting = 0;
  guint count = pair_from_offset (self, stated);

  for (guint i = 0; i < self->from->calls->len; i++)
    n_waiting += ember_collective_kind_waits (get_call (self->from, i)->kind);
  if (!share_clock (self) && (count < n_waiting || self->link.noise > LEAST_SLACK))
    {
      gint64 first = count > 0 ? self->link.delta : stated, found = search_offset (self, first);

      /* A few calls fit somewhere by chance. */
      if (found != first && 2 * pair_from_offset (self, found) < MIN (fewer, n_waiting))
        pair_from_offset (self, stated);
    }
  if (self->link.n_pairs > 0 || n_waiting == 0)
    fill_gaps (self);
}

guint
ember_pair_calls (const EmberSide *from, const EmberSide *to, guint32 *partners, EmberClockLink *link)
{
  gint64 stated =
      CLAMP (from->digest->origin - to->digest->origin, -4 * EMBER_DIGEST_TIME_LIMIT, 4 * EMBER_DIGEST_TIME_LIMIT);
  Pairing pairing = { from, to, partners };
  guint count = 0, n_contradicting = 0;

  if (!pair_by_sequence (&pairing))
    pair_without_sequence (&pairing, stated);
  for (guint i = 0; i < from->calls->len; i++)
    if (partners[i] != EMBER_NONE)
      {
        const EmberCall *call = get_call (from, i);

        n_contradicting +=
            ember_collective_kind_waits (call->kind) && get_gap (call, get_call (to, partners[i]), stated) > 0;
        partners[i] = g_array_index (to->calls, guint32, partners[i]);
        count++;
      }
  *link = pairing.link;
  link->from = from->rank;
  link->to = to->rank;
  link->is_contradicted = n_contradicting > 0;
  if (share_clock (&pairing))
    *link = (EmberClockLink){ from->rank, to->rank, stated, .n_pairs = link->n_pairs };
  return count;
}
