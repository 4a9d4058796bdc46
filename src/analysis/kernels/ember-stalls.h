/* What the warps of a kernel wait for. Each profiler's reasons are sorted into one list. */
#pragma once

#include <glib.h>

/* Up to EMBER_STALL_SLEEPING, CUPTI's numbering. */
typedef enum
{
  EMBER_STALL_UNKNOWN,
  EMBER_STALL_NONE,
  EMBER_STALL_FETCH,
  EMBER_STALL_EXECUTION,
  EMBER_STALL_MEMORY,
  EMBER_STALL_TEXTURE,
  EMBER_STALL_SYNC,
  EMBER_STALL_CONSTANT,
  EMBER_STALL_PIPE,
  EMBER_STALL_THROTTLE,
  EMBER_STALL_NOT_SELECTED,
  EMBER_STALL_OTHER,
  EMBER_STALL_SLEEPING,
  EMBER_STALL_SHARED,
  EMBER_STALL_BRANCH,
  EMBER_N_STALLS
} EmberStall;

/* All are untranslated messages, and the advice may be NULL. */
typedef struct
{
  const char *id, *title, *meaning, *advice;
} EmberStallInfo;

extern const EmberStallInfo ember_stalls[EMBER_N_STALLS];

/* Returns: the reason that the metric called @name weighs, or EMBER_N_STALLS */
EmberStall ember_stall_of_metric (const char *name);
/* Returns: the heaviest reason that holds a warp up, or EMBER_N_STALLS */
EmberStall ember_stalls_find_main (const double weights[EMBER_N_STALLS]);

static inline EmberStall
ember_stall_of_sample (guint32 number)
{
  return number <= EMBER_STALL_SLEEPING ? number : EMBER_STALL_UNKNOWN;
}
