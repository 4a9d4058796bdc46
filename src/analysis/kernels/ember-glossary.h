/* What the names of metrics mean, in nvprof and in Nsight Compute. */
#pragma once

#include <glib.h>

/* What a kernel is judged by. Each is from 0 to 1. */
typedef enum
{
  EMBER_GAUGE_OCCUPANCY,
  EMBER_GAUGE_BRANCHES, /* the worse of branch and warp execution efficiency */
  EMBER_GAUGE_LOADS,
  EMBER_GAUGE_STORES,
  EMBER_GAUGE_COMPUTE, /* the busiest functional unit */
  EMBER_GAUGE_MEMORY,  /* the busiest part of the memory system */
  EMBER_N_GAUGES
} EmberGauge;

typedef struct
{
  const char *name;
  const char *meaning; /* an untranslated message */
  EmberGauge gauge;    /* that it feeds, or EMBER_N_GAUGES */
  double full;         /* its value at the top of that */
  const char *unit;    /* that it must have, or NULL for any */
} EmberMetricTerm;

/* In the order shown. */
typedef enum
{
  EMBER_TOPIC_UTILIZATION,
  EMBER_TOPIC_OCCUPANCY,
  EMBER_TOPIC_STALLS,
  EMBER_TOPIC_BRANCHES,
  EMBER_TOPIC_GLOBAL_MEMORY,
  EMBER_TOPIC_SHARED_MEMORY,
  EMBER_TOPIC_CACHES,
  EMBER_TOPIC_DEVICE_MEMORY,
  EMBER_TOPIC_ARITHMETIC,
  EMBER_TOPIC_INSTRUCTIONS,
  EMBER_TOPIC_LINKS,
  EMBER_TOPIC_LAUNCH,
  EMBER_TOPIC_DEVICE,
  EMBER_TOPIC_OTHER,
  EMBER_N_TOPICS
} EmberTopic;

/* Returns: (nullable) */
const EmberMetricTerm *ember_glossary_find (const char *name, const char *unit);
/* Returns: (nullable): a translated line */
const char *ember_glossary_describe (const char *name, const char *unit);
EmberTopic ember_glossary_find_topic (const char *name, const char *unit, const char *section);
/* These return an untranslated message. */
const char *ember_topic_get_title (EmberTopic topic);
/* @level is one of nvprof's, from 0 to 10. */
const char *ember_level_get_word (double level);
