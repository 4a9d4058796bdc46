/* Sorts calls into groups, and makes a collective of each call that has a partner on every other rank of its group. */
#include "analysis/ranks/ember-ranks-private.h"
#include "base/ember-array.h"

enum
{
  MAX_REFERENCES = 3
};

typedef struct
{
  const char *name;
  GArray *sides;
} Group;

typedef struct
{
  EmberRanks *job;
  GArray *collectives, *members, *links;
} Matching;

static void
clear_side (gpointer side)
{
  g_array_unref (((EmberSide *) side)->calls);
}

static void
free_group (gpointer data)
{
  Group *group = data;

  g_array_unref (group->sides);
  g_free (group);
}

static void
add_call (Group *group, guint32 rank, const EmberRankDigest *digest, guint32 call)
{
  GArray *sides = group->sides;

  if (sides->len == 0 || g_array_index (sides, EmberSide, sides->len - 1).rank != rank)
    g_array_append_vals (sides, &(EmberSide){ rank, digest, g_array_new (FALSE, FALSE, sizeof (guint32)) }, 1);
  g_array_append_val (g_array_index (sides, EmberSide, sides->len - 1).calls, call);
}

static GPtrArray *
list_groups (EmberRanks *self)
{
  GPtrArray *groups = g_ptr_array_new_with_free_func (free_group);
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 r = 0; r < self->n_ranks; r++)
    for (guint32 i = 0; i < self->ranks[r].digest->n_calls; i++)
      {
        const EmberRankDigest *digest = self->ranks[r].digest;
        const char *name = digest->digest->strings[digest->calls[i].group];
        if (digest->calls[i].kind == EMBER_COLLECTIVE_OTHER || digest->calls[i].group_size == 1)
          {
            self->n_others++;
            continue;
          }

        Group *group = g_hash_table_lookup (by_name, name);
        if (!group)
          {
            group = g_memdup2 (&(Group){ name, g_array_new (FALSE, FALSE, sizeof (EmberSide)) }, sizeof (Group));
            g_array_set_clear_func (group->sides, clear_side);
            g_hash_table_insert (by_name, (gpointer) name, group);
            g_ptr_array_add (groups, group);
          }
        add_call (group, r, digest, i);
        self->ranks[r].n_unmatched++;
      }
  return groups;
}

static int
compare_ends (gconstpointer a, gconstpointer b, gpointer digest)
{
  const EmberCall *calls = ((const EmberRankDigest *) digest)->calls;

  return EMBER_COMPARE (calls[*(const guint32 *) a].end, calls[*(const guint32 *) b].end);
}

/* A side that shares nothing with the reference is of another time or job, and has no say. */
typedef struct
{
  guint n_calls;       /* of the reference */
  GArray *ranks;       /* guint32 */
  GPtrArray *partners; /* for each of those: its call, by the reference's */
  GArray *links;
} Attempt;

static void
clear_attempt (Attempt *self)
{
  g_clear_pointer (&self->ranks, g_array_unref);
  g_clear_pointer (&self->partners, g_ptr_array_unref);
  g_clear_pointer (&self->links, g_array_unref);
}

static Attempt
pair_with (const Group *group, const EmberSide *reference)
{
  Attempt self = { reference->calls->len, g_array_new (FALSE, FALSE, sizeof (guint32)),
                   g_ptr_array_new_with_free_func (g_free), g_array_new (FALSE, FALSE, sizeof (EmberClockLink)) };

  for (guint i = 0; i < group->sides->len; i++)
    {
      const EmberSide *side = &g_array_index (group->sides, EmberSide, i);
      g_autofree guint32 *partners = g_memdup2 (reference->calls->data, self.n_calls * sizeof (guint32));
      EmberClockLink link = { 0 };

      if (side != reference && ember_pair_calls (reference, side, partners, &link) == 0)
        continue;
      g_array_append_val (self.ranks, side->rank);
      g_ptr_array_add (self.partners, g_steal_pointer (&partners));
      if (link.n_pairs > 0)
        g_array_append_val (self.links, link);
    }
  return self;
}

static void
add_collective (Matching *self, const Group *group, const Attempt *attempt, guint place)
{
  EmberCollective collective = { .group = group->name, .n_members = attempt->ranks->len };

  for (guint i = 0; i < attempt->ranks->len; i++)
    if (((const guint32 *) attempt->partners->pdata[i])[place] == EMBER_NONE)
      return;
  for (guint i = 0; i < attempt->ranks->len; i++)
    {
      const EmberParticipant member = { g_array_index (attempt->ranks, guint32, i),
                                        ((const guint32 *) attempt->partners->pdata[i])[place] };

      collective.kind = ember_ranks_get_call (self->job, member)->kind;
      self->job->ranks[member.rank].n_matched++;
      self->job->ranks[member.rank].n_unmatched--;
      g_array_append_val (self->members, member);
    }
  g_array_append_val (self->collectives, collective);
}

static void
match_group (Matching *self, const Group *group)
{
  EmberSide *sides = (EmberSide *) group->sides->data;
  guint count = group->sides->len;
  Attempt best = { 0 };

  for (guint i = 0; i < count; i++)
    g_array_sort_with_data (sides[i].calls, compare_ends, (gpointer) sides[i].digest);
  /* The first rank may itself be the stranger. */
  for (guint i = 0; i < MIN (count, MAX_REFERENCES) && (!best.ranks || 2 * best.ranks->len <= count); i++)
    {
      Attempt attempt = pair_with (group, &sides[i * count / MIN (count, MAX_REFERENCES)]);
      gboolean is_better = !best.ranks || attempt.ranks->len > best.ranks->len;

      clear_attempt (is_better ? &best : &attempt);
      best = is_better ? attempt : best;
    }
  if (best.ranks && best.ranks->len > 1)
    {
      for (guint place = 0; place < best.n_calls; place++)
        add_collective (self, group, &best, place);
      g_array_append_vals (self->links, best.links->data, best.links->len);
    }
  clear_attempt (&best);
}

GArray *
ember_ranks_match (EmberRanks *self)
{
  g_autoptr (GPtrArray) groups = list_groups (self);
  g_autoptr (GArray) collectives = g_array_new (FALSE, FALSE, sizeof (EmberCollective));
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (EmberParticipant));
  Matching matching = { self, collectives, members, g_array_new (FALSE, FALSE, sizeof (EmberClockLink)) };

  for (guint i = 0; i < groups->len; i++)
    match_group (&matching, groups->pdata[i]);
  self->n_collectives = collectives->len;
  self->collectives = ember_array_steal (collectives);
  self->members = ember_array_steal (members);
  for (gsize i = 0, first = 0; i < self->n_collectives; first += self->collectives[i++].n_members)
    self->collectives[i].members = self->members + first;
  for (guint i = 0; i < self->n_ranks; i++)
    self->n_unmatched += self->ranks[i].n_unmatched;
  return matching.links;
}
