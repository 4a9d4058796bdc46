#pragma once

#include "analysis/trend/ember-history.h"

/* The work of one kind and name in one run. Of records, the name is their owner. */
typedef struct
{
  const char *name;
  EmberKind kind;
  gboolean is_record;
  double total, self;
} EmberTotalling;

/* All that is kept of a run. */
typedef struct
{
  GStringChunk *names;
  GArray *work;        /* EmberTotalling */
  GArray *headline;    /* EmberHeadline */
  GPtrArray *verdicts; /* with no profile */
  gboolean has_samples, lost_data;
} EmberRunFigures;

/* @baseline may be NULL. Returns: (nullable): NULL if it was cancelled */
EmberRunFigures *ember_run_figures_new (EmberProfile *profile, EmberProfile *baseline,
                                        const EmberHistoryOptions *options, GCancellable *cancellable);
void ember_run_figures_free (EmberRunFigures *self);

EmberHistoryRow *ember_history_row_new (const char *kind, const char *name, EmberUnit unit, guint n_runs);
void ember_history_row_free (EmberHistoryRow *self);
/* Follows each name through @runs, which holds EmberRunFigures, and adds its row to @rows. */
void ember_history_add_work (GPtrArray *rows, const GPtrArray *runs, GCancellable *cancellable);
