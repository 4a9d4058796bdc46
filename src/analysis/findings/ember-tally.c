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
ember_tallies_new (const EmberProfile *profile, const EmberField *field)
{
  const EmberTallies self = { ember_grouper_new (profile, &field, 1, FALSE),
                              g_ptr_array_new_with_free_func (free_tally) };

  return g_memdup2 (&self, sizeof self);
}

void
ember_tallies_free (EmberTallies *self)
{
  ember_grouper_free (self->grouper);
  g_ptr_array_unref (self->all);
  g_free (self);
}

EmberTally *
ember_tallies_get (EmberTallies *self, guint32 name)
{
  guint32 group = ember_grouper_add (self->grouper, &(EmberItem){ .name = name }, NULL);

  if (group == self->all->len)
    g_ptr_array_add (self->all, g_new0 (EmberTally, 1));
  return self->all->pdata[group];
}

void
ember_tallies_add (EmberTallies *self, const EmberInstance *instance)
{
  ember_tally_add (ember_tallies_get (self, instance->name), instance);
}

EmberTally
ember_tallies_unite (const GPtrArray *tallies)
{
  EmberTally united = { 0 };

  EMBER_FOREACH (const EmberTally, tally, tallies)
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
