/* A change to a run, as the replay takes it. Private to this folder. */
#pragma once

#include "analysis/path/ember-graph.h"
#include "analysis/path/ember-what-if.h"

typedef struct
{
  EmberRange time;
  guint32 lane, term;
} EmberScaledSpan;

/* The product of the terms that apply to some GPU work. */
typedef struct
{
  double factor;
  guint32 term; /* the last of them; EMBER_NONE for the first product, which is 1 */
  guint32 next; /* the product that was last made of this one and a later term, or 0 */
} EmberProduct;

/* A term is one factor, and all that it applies to. */
struct _EmberWhatIf
{
  const EmberGraph *graph; /* or NULL */
  EmberRange range;
  GArray *factors;    /* double, by term */
  GArray *host_spans; /* EmberScaledSpan on threads */
  GArray *launching;  /* EmberScaledSpan in which launched work is scaled; emptied into @scales at the end of a term */
  GArray *products;   /* EmberProduct */
  guint32 *scales;    /* by point of GPU work: the product for the time that ends there; NULL if all are the first */
  guint8 *skips_wait; /* by point */
};

EmberPrediction ember_what_if_replay (const EmberWhatIf *self, gboolean times_steps);
/* ember-processes.c. Returns: the most that any process gains in a replay whose @times give the whole run this @gain */
gint64 ember_graph_find_process_gain (const EmberGraph *graph, const gint64 *times, gint64 gain);
