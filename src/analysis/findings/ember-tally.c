/* Adds up a rule's instances by subject. */
#include "analysis/findings/ember-finding-rule.h"

EmberInstance
ember_instance_of (const EmberScan *scan, const EmberItem *item)
{
  EmberInstance instance = { item->name, .count = 1, .time = ember_or_zero (item->duration), .slice = EMBER_NONE,
                             .range = EMBER_ALL_TIME };

  instance.cost = instance.time;
  if (!item->slice)
    {
      instance.lane = item->total->device;
      instance.count = MAX (item->total->calls, 1);
      instance.member = ember_member_of_total (scan->profile, item->id);
      return instance;
    }
  instance.lane = item->track->role == EMBER_TRACK_THREAD ? (gconstpointer) item->track : item->track->group;
  instance.slice = item->id;
  instance.range = (EmberRange){ item->start, item->start + instance.time };
  instance.member = ember_member_of_slice (item->id);
  return instance;
}

static void
add_members (EmberTally *self, const void *members, guint count)
{
  if (!self->members)
    self->members = g_array_new (FALSE, FALSE, sizeof (EmberMember));
  g_array_append_vals (self->members, members, count);
}

void
ember_tally_add (EmberTally *self, const EmberInstance *instance)
{
  EmberInstance *sum = &self->sum;

  self->is_mixed |= sum->count > 0 && sum->name != instance->name;
  if ((sum->count == 0 && sum->time == 0) || instance->cost > self->worst_cost)
    {
      self->worst_cost = instance->cost;
      sum->name = instance->name;
      sum->slice = instance->slice;
      sum->range = instance->range;
    }
  self->lane_cost = ember_add (sum->lane == instance->lane ? self->lane_cost : 0, instance->cost);
  sum->lane = instance->lane;
  sum->cost = MAX (sum->cost, self->lane_cost);
  sum->count = ember_add (sum->count, instance->count);
  sum->time = ember_add (sum->time, instance->time);
  for (guint i = 0; i < G_N_ELEMENTS (sum->amounts); i++)
    sum->amounts[i] = ember_add (sum->amounts[i], instance->amounts[i]);
  if (instance->member)
    add_members (self, &(EmberMember){ instance->member, MAX (instance->cost, 1) }, 1);
}

void
ember_tally_clear (EmberTally *self)
{
  g_clear_pointer (&self->members, g_array_unref);
}

static void
free_tally (gpointer tally)
{
  ember_tally_clear (tally);
  g_free (tally);
}

EmberTallies *
ember_tallies_new (void)
{
  return g_memdup2 (&(EmberTallies){ g_hash_table_new (NULL, NULL), g_ptr_array_new_with_free_func (free_tally) },
                    sizeof (EmberTallies));
}

void
ember_tallies_free (EmberTallies *self)
{
  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->all);
  g_free (self);
}

void
ember_tallies_add (EmberTallies *self, const EmberProfile *profile, const EmberInstance *instance)
{
  gpointer key = GUINT_TO_POINTER (profile ? profile->shortened[instance->name] : instance->name);
  EmberTally *tally = g_hash_table_lookup (self->by_name, key);

  if (!tally)
    {
      g_hash_table_insert (self->by_name, key, tally = g_new0 (EmberTally, 1));
      g_ptr_array_add (self->all, tally);
    }
  ember_tally_add (tally, instance);
}

EmberTally
ember_tallies_unite (const EmberTallies *self)
{
  EmberTally united = { 0 };

  EMBER_FOREACH (const EmberTally, tally, self->all)
    {
      EmberInstance sum = tally->sum;

      sum.lane = NULL;
      ember_tally_add (&united, &sum);
      if (tally->members)
        add_members (&united, tally->members->data, tally->members->len);
    }
  united.is_mixed = FALSE;
  return united;
}
