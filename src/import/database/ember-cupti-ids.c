#include "import/database/ember-cupti-ids.h"

#include "base/ember-value.h"
#include "import/cupti-ids.h"

static int
compare_id (const void *id, const void *row)
{
  return EMBER_COMPARE (*(const gint64 *) id, ((const EmberCuptiId *) row)->id);
}

const EmberCuptiId *
ember_cupti_find_call (gboolean is_driver, gint64 id)
{
  return bsearch (&id, is_driver ? driver_calls : runtime_calls,
                  is_driver ? G_N_ELEMENTS (driver_calls) : G_N_ELEMENTS (runtime_calls), sizeof (EmberCuptiId),
                  compare_id);
}

const EmberCuptiId *
ember_cupti_find_metric (gint64 id)
{
  return bsearch (&id, metrics, G_N_ELEMENTS (metrics), sizeof *metrics, compare_id);
}

const EmberCuptiId *
ember_cupti_find_metric_named (const char *name, gsize length)
{
  for (guint i = 0; i < G_N_ELEMENTS (metrics); i++)
    if (strncmp (metrics[i].name, name, length) == 0 && !metrics[i].name[length])
      return &metrics[i];
  return NULL;
}

const EmberCuptiId *
ember_cupti_find_event (gint64 id)
{
  return bsearch (&id, events, G_N_ELEMENTS (events), sizeof *events, compare_id);
}
