/* Gathers readings into the groups that a gate judges, and picks the worst. */
#include "analysis/gates/ember-gate-private.h"

#include <math.h>

EmberReadings
ember_readings_make (const EmberGate *gate, const EmberProfile *profile)
{
  return (EmberReadings){ gate, profile, ember_strings_new (), g_array_new (FALSE, FALSE, sizeof (EmberReadingGroup)) };
}

void
ember_readings_clear (EmberReadings *self)
{
  ember_strings_free (self->keys);
  g_array_unref (self->groups);
}

gint64
ember_readings_get_key (const EmberReadings *self, const EmberItem *item)
{
  return self->gate->each == EMBER_N_FIELDS ? 0 : ember_item_get_key (self->profile, item, self->gate->each, FALSE);
}

guint32
ember_readings_add (EmberReadings *self, const EmberItem *item, double value, double weight)
{
  const EmberReadingGroup empty = { ember_readings_get_key (self, item), .largest = -INFINITY };
  if (empty.key == EMBER_ABSENT)
    return EMBER_NONE;

  guint32 index = ember_strings_intern (self->keys, &empty.key, sizeof empty.key) - 1;
  if (index == self->groups->len)
    g_array_append_val (self->groups, empty);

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

  if (gate->each == EMBER_N_FIELDS)
    return ember_gate_describe_rows (gate);

  EmberValue value = ember_key_get_value (self->profile, gate->each, group->key);
  return ember_keys_describe (&gate->each, &value, 1);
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
  rows.n_keys = self->gate->each != EMBER_N_FIELDS;
  rows.keys[0].field = self->gate->each;
  rows.keys[0].key = worst->key;
  ember_verdict_point_at (verdict, describe_group (self, worst), rows, worst->slice);
}
