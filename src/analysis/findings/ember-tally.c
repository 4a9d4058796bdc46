/* Adds up a rule's instances by subject, and turns the sums into findings. */
#include "analysis/findings/ember-finding-rule.h"
#include "base/ember-escape.h"

enum
{
  QUIET_BELOW_PERCENT = 1,
  MAX_CULPRIT_CHARS = 80
};

typedef struct
{
  gint64 key; /* first, for g_int64_hash() */
  EmberCulprit culprit;
  gint64 cost;
} Blame;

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
      return instance;
    }
  instance.lane = item->track->role == EMBER_TRACK_THREAD ? (gconstpointer) item->track : item->track->group;
  instance.slice = item->id;
  instance.range = (EmberRange){ item->start, item->start + instance.time };
  instance.culprit = ember_culprit_of (scan->profile, item);
  if (instance.culprit.range)
    instance.culprit.range = scan->profile->shortened[instance.culprit.range];
  return instance;
}

static void
blame (EmberTally *self, EmberCulprit culprit, gint64 cost)
{
  const gint64 key = (gint64) culprit.range << 31 ^ culprit.op;

  if (!self->culprits)
    self->culprits = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  Blame *known = g_hash_table_lookup (self->culprits, &key);
  if (!known)
    g_hash_table_add (self->culprits, known = g_memdup2 (&(Blame){ key, culprit, 0 }, sizeof (Blame)));
  known->cost = ember_add (known->cost, cost);
}

void
ember_tally_add (EmberTally *self, const EmberInstance *instance)
{
  EmberInstance *sum = &self->sum;

  self->is_mixed |= sum->count > 0 && sum->name != instance->name;
  if (sum->count == 0 || instance->cost > self->worst_cost)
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
  if (instance->culprit.range || instance->culprit.op)
    blame (self, instance->culprit, instance->cost);
}

void
ember_tally_clear (EmberTally *self)
{
  g_clear_pointer (&self->culprits, g_hash_table_unref);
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

static void
append_culprit (GString *evidence, const EmberProfile *profile, const EmberTally *tally)
{
  g_autoptr (GList) blames = tally->culprits ? g_hash_table_get_keys (tally->culprits) : NULL;
  const Blame *worst = NULL;

  for (const GList *link = blames; link; link = link->next)
    {
      const Blame *one = link->data;

      if (!worst || one->cost > worst->cost || (one->cost == worst->cost && one->key < worst->key))
        worst = one;
    }
  if (!worst || worst->cost < tally->sum.cost / 4)
    return;

  g_autofree char *range = ember_visible_text (ember_profile_string (profile, worst->culprit.range), MAX_CULPRIT_CHARS);
  g_autofree char *op = ember_visible_text (ember_profile_string (profile, worst->culprit.op), MAX_CULPRIT_CHARS);
  g_autofree char *place = g_strconcat (range, *range && *op ? " › " : "", op, NULL);
  g_string_append_c (evidence, ' ');
  g_string_append_printf (evidence, _ ("The largest part is in “%s”."), place);
}

void
ember_scan_report (EmberScan *self, const EmberTally *tally, const char *subject, const char *advice,
                   const char *evidence, ...)
{
  const EmberInstance *sum = &tally->sum;
  va_list arguments;

  if (sum->count == 0
      || (sum->cost != EMBER_ABSENT
          && (sum->cost <= 0 || (double) sum->cost * 100 < (double) self->length * QUIET_BELOW_PERCENT)))
    return;

  g_autoptr (GString) text = g_string_new (NULL);
  va_start (arguments, evidence);
  g_string_append_vprintf (text, evidence, arguments);
  va_end (arguments);
  append_culprit (text, self->profile, tally);
  if (self->profile->n_runs > 1)
    g_string_append_printf (text, " (%u: %s)", self->run->number, self->run->file);
  if (!subject)
    subject = tally->is_mixed ? ember_profile_short_name (self->profile, sum->name)
                              : ember_profile_name (self->profile, sum->name);

  const EmberFinding finding = { .subject = g_string_chunk_insert (self->texts, subject),
                                 .evidence = g_string_chunk_insert (self->texts, text->str),
                                 .advice = advice,
                                 .count = sum->count,
                                 .cost = self->length > 0 ? MIN (sum->cost, self->length) : sum->cost,
                                 .slice = sum->slice,
                                 .range = sum->range,
                                 .name = sum->name };
  g_array_append_val (self->found, finding);
}
