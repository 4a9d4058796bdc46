/* A change to a run, as the replay takes it. Private to this folder. */
#pragma once

#include "analysis/path/ember-graph.h"
#include "analysis/path/ember-what-if.h"

typedef struct
{
  EmberRange time;
  guint32 lane, term;
} EmberScaledSpan;

/* A term is one factor, and all that it applies to. */
struct _EmberWhatIf
{
  const EmberGraph *graph; /* or NULL */
  EmberRange range;
  GArray *factors;    /* double, by term */
  GArray *host_spans; /* EmberScaledSpan on threads */
  GArray *launching;  /* EmberScaledSpan in which launched work is scaled; emptied into @scales at the end of a term */
  double *scales;     /* by point of GPU work: the factor of the time that ends there; NULL if all are 1 */
  guint32 *terms;     /* by the same: one more than the last term that scaled it */
  guint8 *skips_wait; /* by point */
};

EmberPrediction ember_what_if_replay (const EmberWhatIf *self);
/* ember-processes.c. Returns: the most that any process gains in a replay whose @times give the whole run this @gain */
gint64 ember_graph_find_process_gain (const EmberGraph *graph, const gint64 *times, gint64 gain);
