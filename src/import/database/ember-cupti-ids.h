/* The names behind CUPTI's numbers, which are all that an nvprof database holds. */
#pragma once

#include <glib.h>

typedef struct
{
  gint64 id;
  const char *name;
  const char *value_kind; /* of a metric: double, percent, uint64, throughput or level */
} EmberCuptiId;

/* These return NULL for one that is unknown. */
const EmberCuptiId *ember_cupti_find_call (gboolean is_driver, gint64 id);
const EmberCuptiId *ember_cupti_find_event (gint64 id);
const EmberCuptiId *ember_cupti_find_metric (gint64 id);
const EmberCuptiId *ember_cupti_find_metric_named (const char *name, gsize length);
