/* Boils a profile down to what a trend needs of it. */
#include "analysis/trend/ember-history-private.h"
#include "model/ember-names.h"
#include "query/ember-fields.h"
#include "query/ember-grouper.h"
#include "query/ember-nesting.h"

typedef struct
{
  EmberRunFigures *figures;
  const EmberProfile *profile;
  EmberGrouper *grouper;
  EmberNesting *nesting;
  GArray *nesting_keys; /* by group */
} Gathering;

static void
add_group (Gathering *self, const EmberItem *item)
{
  const EmberProfile *profile = self->profile;
  gboolean is_record = ember_item_is_record (item);
  const char *name =
      is_record ? ember_profile_string (profile, item->total->owner) : ember_profile_name (profile, item->name);
  const EmberTotalling work = { g_string_chunk_insert (self->figures->names, name), item->kind, is_record, NAN, NAN };
  /* Labels that differ only in their values may become one row, so one inside another counts once. */
  gint64 key =
      ember_name_has_run_time_value (name) ? -1 - (gint64) profile->shortened[item->name] : self->figures->work->len;

  g_array_append_val (self->figures->work, work);
  g_array_append_val (self->nesting_keys, key);
}

static void
add_cost (const Gathering *self, double *sum, gint64 cost)
{
  if (cost != EMBER_ABSENT)
    *sum = (isnan (*sum) ? 0 : *sum)
           + (self->figures->has_samples ? (double) ember_profile_count_samples (self->profile, cost) : (double) cost);
}

static void
add_item (const EmberItem *item, gpointer data)
{
  Gathering *self = data;
  guint32 group = ember_grouper_add (self->grouper, item, NULL);

  if (group == self->figures->work->len)
    add_group (self, item);

  EmberTotalling *work = &g_array_index (self->figures->work, EmberTotalling, group);
  gint64 total = self->figures->has_samples ? item->total->samples : item->duration;
  if (total == EMBER_ABSENT)
    return;
  add_cost (self, &work->self, ember_item_get_weight (self->profile, item));
  add_cost (self, &work->total,
            ember_nesting_enter (self->nesting, item, g_array_index (self->nesting_keys, gint64, group)) ? total : 0);
}

EmberRunFigures *
ember_run_figures_new (EmberProfile *profile, EmberProfile *baseline, const EmberHistoryOptions *options,
                       GCancellable *cancellable)
{
  GPtrArray *verdicts = ember_gates_judge (options->rules, &profile, 1, &baseline, baseline != NULL, cancellable);
  if (!verdicts)
    return NULL;

  const EmberSchema *schema = ember_profile_get_schema (profile);
  const EmberField *const fields[] = { &ember_field_kind, schema ? schema->owner : &ember_field_name };
  const EmberFilter filter = options->filter ? *options->filter : EMBER_FILTER_INIT;
  g_autoptr (EmberGrouper) grouper = ember_grouper_new (profile, fields, G_N_ELEMENTS (fields), FALSE);
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, &filter);
  g_autoptr (EmberNesting) nesting = ember_nesting_new (profile);
  g_autoptr (GArray) nesting_keys = g_array_new (FALSE, FALSE, sizeof (gint64));
  EmberRunFigures *self = g_new (EmberRunFigures, 1);

  *self = (EmberRunFigures){ g_string_chunk_new (1024),
                             g_array_new (FALSE, FALSE, sizeof (EmberTotalling)),
                             ember_profile_measure_headline (profile, cancellable),
                             verdicts,
                             ember_profile_has_samples (profile),
                             ember_profile_lost_data (profile) };
  ember_matcher_foreach (matcher, add_item, &(Gathering){ self, profile, grouper, nesting, nesting_keys }, cancellable);
  for (guint i = 0; i < verdicts->len; i++)
    {
      EmberVerdict *verdict = verdicts->pdata[i];

      verdict->file = NULL;
      g_clear_pointer (&verdict->profile, ember_profile_unref);
    }
  return self;
}

void
ember_run_figures_free (EmberRunFigures *self)
{
  g_string_chunk_free (self->names);
  g_array_unref (self->work);
  g_array_unref (self->headline);
  g_ptr_array_unref (self->verdicts);
  g_free (self);
}
