/* Gathers readings into the groups that a gate judges, and picks the worst. */
#include "analysis/gates/ember-gate-private.h"

#include <math.h>

EmberReadings
ember_readings_make (const EmberGate *gate, const EmberProfile *profile)
{
  EmberReadings self = { gate, profile, .grouper = ember_grouper_new (profile, &gate->each, gate->each != NULL, FALSE),
                         .groups = g_array_new (FALSE, FALSE, sizeof (EmberReadingGroup)) };

  if (gate->each)
    self.each = ember_reader_make (gate->each, profile, FALSE);
  return self;
}

void
ember_readings_clear (EmberReadings *self)
{
  ember_grouper_free (self->grouper);
  g_array_unref (self->groups);
}

gint64
ember_readings_get_key (const EmberReadings *self, const EmberItem *item)
{
  return self->gate->each ? ember_reader_get_key (&self->each, item) : 0;
}

guint32
ember_readings_add (EmberReadings *self, const EmberItem *item, double value, double weight)
{
  if (ember_readings_get_key (self, item) == EMBER_ABSENT)
    return EMBER_NONE;

  guint32 index = ember_grouper_add (self->grouper, item, NULL);
  if (index == self->groups->len)
    g_array_append_vals (self->groups, &(EmberReadingGroup){ *item, .largest = -INFINITY }, 1);

  EmberReadingGroup *group = &g_array_index (self->groups, EmberReadingGroup, index);
  group->sum += (long double) value * weight;
  group->weight += weight;
  if (value > group->largest)
    {
      group->largest = value;
      group->slice = item->slice ? item->id : EMBER_NONE;
    }
  return index;
}

static char *
describe_group (const EmberReadings *self, const EmberReadingGroup *group)
{
  const EmberGate *gate = self->gate;

  return gate->each ? ember_group_describe (self->profile, &gate->each, 1, &group->first, FALSE)
                    : ember_gate_describe_rows (gate);
}

void
ember_readings_finish (const EmberReadings *self, gboolean as_mean, EmberVerdict *verdict)
{
  const EmberReadingGroup *worst = NULL;

  for (guint i = 0; i < self->groups->len; i++)
    {
      const EmberReadingGroup *group = &g_array_index (self->groups, EmberReadingGroup, i);
      double value = (double) (as_mean ? group->sum / group->weight : group->sum);

      if (ember_gate_is_worse (self->gate, value, verdict->value))
        {
          verdict->value = value;
          worst = group;
        }
    }
  if (!worst)
    return;

  EmberFilter rows = ember_filter_copy (&self->gate->filter);
  if (self->gate->each)
    ember_filter_require (&rows, self->profile, &worst->first, self->gate->each);
  ember_verdict_point_at (verdict, describe_group (self, worst), rows, worst->slice);
}
