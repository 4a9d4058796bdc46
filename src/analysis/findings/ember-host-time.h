/* The host's time on the path that no finding accounts for yet, as the rules about the host share it out. */
#pragma once

#include "analysis/findings/ember-finding-rule.h"

typedef struct
{
  const EmberCause *cause;
  EmberTally tally; /* its members are the innermost slices that cover each piece */
  GArray *times;    /* EmberThreadTime */
  gint64 on_path;   /* all of the cause's time, whatever becomes of it */
  gint64 dispatch;  /* its time in short pauses between launches */
  guint last_pause; /* the number of the last long pause that it was in */
} EmberHostCause;

/* The amounts of a cause's tally. */
enum
{
  EMBER_HOST_IDLE,    /* the time in which no GPU of its process works */
  EMBER_HOST_BEFORE,  /* before the first GPU work */
  EMBER_HOST_AFTER,   /* after the last */
  EMBER_HOST_IN_CALL, /* in single calls to the driver */
};

struct _EmberHostTime
{
  GPtrArray *causes; /* of EmberHostCause, each with its work apart from launching */
  /* The short pauses between launches, whatever their causes. Its count is that of the launches. */
  EmberHostCause dispatch;
  gint64 kernel_time, launch_time; /* of those launches */
  gint64 idle;                     /* of the GPUs, but for what the work of the causes accounts for */
};

/* Returns: (transfer none) */
const EmberHostTime *ember_scan_get_host_time (EmberScan *self);
void ember_host_time_free (EmberHostTime *self);
/* Has @candidate, which may be NULL, take away the times of @self. */
void ember_host_cause_lend_times (const EmberHostCause *self, EmberCandidate *candidate);
/* Returns: what the rules about the host lack */
EmberLack ember_scan_get_host_lack (const EmberScan *self);
