/* What a frame log says beside its frame times. Each has one name and unit, whichever tool recorded it. */
#pragma once

#include "model/ember-builder.h"

typedef enum
{
  EMBER_COUNTER_CPU_BUSY,
  EMBER_COUNTER_GPU_BUSY,
  EMBER_COUNTER_CPU_WAIT,
  EMBER_COUNTER_GPU_WAIT,
  EMBER_COUNTER_UNTIL_DISPLAYED,
  EMBER_COUNTER_DISPLAY_LATENCY,
  EMBER_COUNTER_PC_LATENCY,
  EMBER_COUNTER_DISPLAYED,
  EMBER_COUNTER_SYNC_INTERVAL,
  EMBER_COUNTER_CPU_LOAD, /* from here on they are sensors, which are read a few times a second */
  EMBER_COUNTER_GPU_LOAD,
  EMBER_COUNTER_THREAD_LOAD,
  EMBER_COUNTER_CPU_CLOCK,
  EMBER_COUNTER_GPU_CLOCK,
  EMBER_COUNTER_MEMORY_CLOCK,
  EMBER_COUNTER_CPU_TEMPERATURE,
  EMBER_COUNTER_GPU_TEMPERATURE,
  EMBER_COUNTER_CPU_POWER,
  EMBER_COUNTER_GPU_POWER,
  EMBER_N_COUNTERS
} EmberFrameCounter;

typedef struct
{
  const char *id;
  const char *title; /* an untranslated message */
  const char *unit;
} EmberCounterInfo;

const EmberCounterInfo *ember_counter_info (EmberFrameCounter counter);
/* Returns: EMBER_N_COUNTERS for an unknown @id */
EmberFrameCounter ember_counter_from_id (const char *id);

/* A set of counters has a GArray of EmberPoint, or NULL, for each. A value holds until the next point, and may be NAN.
 */
GArray **ember_counters_new (void);
void ember_counters_free (GArray **counters);
/* Keeps only changes. @time must not go back. Returns: whether it took a point */
gboolean ember_counters_add (GArray **counters, EmberFrameCounter counter, gint64 time, double value);
/* Returns: NAN where there is none. @counters may be NULL. */
double ember_counters_get (GArray *const *counters, EmberFrameCounter counter, gint64 time);

/* Gives @counters to the series that was added last. Tools write zeroes for what they cannot read, so a counter with
 * nothing else is left out. */
void ember_builder_take_counters (EmberBuilder *self, GArray **counters);

static inline gboolean
ember_counter_is_sensor (EmberFrameCounter counter)
{
  return counter >= EMBER_COUNTER_CPU_LOAD;
}
