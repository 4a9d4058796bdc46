/* A trend: the figures of many runs in order, and the run from which each lastingly changed. */
#pragma once

#include "analysis/compare/ember-compare.h"
#include "analysis/gates/ember-gates.h"
#include "analysis/trend/ember-shifts.h"

typedef struct
{
  const char *const *names; /* of the runs, as people should read them */
  guint n_runs;
  /* Called on several threads. The profile is dropped once its figures are taken. */
  EmberProfile *(*load) (guint index, gpointer data, GCancellable *cancellable, GError **error);
  gpointer data;
  const EmberRules *rules;   /* NULL for the default gates; a `change` gate is measured against the first run */
  const EmberFilter *filter; /* may be NULL */
  gboolean skips_unusable;   /* a file that is no usable profile is left out with a remark, as suits a folder */
} EmberHistoryOptions;

typedef struct
{
  char *name;
  guint index;        /* among the options' runs */
  gboolean lost_data; /* then its figures are shown, and prove no change */
  EmberOutcome worst; /* of its gates; unknown if it has none */
  gboolean has_gates;
} EmberHistoryRun;

typedef struct
{
  const char *kind;  /* of work; or "run" for a figure of the headline, or "gate" for one that no other row has */
  char *name;        /* with * for the numbers that differ between runs */
  const char *title; /* an untranslated message that people read in place of the name, or NULL */
  EmberUnit unit;
  double *values; /* one a run; NAN where the run has none */
  double *self;   /* of work, the same without its children; otherwise NULL */

  EmberShifts shifts;
  guint change_at;    /* the index of the first run after a lasting change, or EMBER_NONE */
  EmberStatus status; /* whether that change is that it came or went */
  double before, after, change;
  double own_delta; /* the part of the change that lies in no child */

  char *gate;   /* that measures exactly this row, or NULL */
  double limit; /* its budget */
  gboolean is_upper;
  EmberOutcome *outcomes; /* one a run */
} EmberHistoryRow;

typedef struct
{
  GArray *runs;            /* EmberHistoryRun */
  GPtrArray *rows;         /* EmberHistoryRow: work that changed, by its own change; the other changes; then the rest */
  GPtrArray *remarks;      /* translated sentences */
  gboolean ends_in_damage; /* a profile after the last run was left out, being empty or damaged */
} EmberHistory;

/* Returns: (transfer full) (nullable) */
EmberHistory *ember_history_new (const EmberHistoryOptions *options, GCancellable *cancellable, GError **error);
EmberHistory *ember_history_ref (EmberHistory *self);
void ember_history_unref (EmberHistory *self);

/* That of the newest run. If it could not be read, it must not pass on the verdict of the one before. */
EmberOutcome ember_history_get_verdict (const EmberHistory *self);

/* ember-history-words.c; all of it is translated plain text. */
/* Returns: (transfer full): "From run 14 (run14.log) on, “densify” is at 3.2 s instead of 2.7 s." */
char *ember_history_describe (const EmberHistory *self);
const char *ember_history_row_get_title (const EmberHistoryRow *row);
/* Returns: (transfer full): the same without a kernel's template arguments and parameters */
char *ember_history_row_get_brief_title (const EmberHistoryRow *row);
/* Returns: (transfer full): "+20.1% from run 14", or "" */
char *ember_history_row_describe_change (const EmberHistoryRow *row);
/* Returns: (transfer full): "≤ 5.000 s", or "" */
char *ember_history_row_describe_budget (const EmberHistoryRow *row);
gboolean ember_history_row_got_worse (const EmberHistoryRow *row);

static inline const EmberHistoryRun *
ember_history_get_run (const EmberHistory *self, guint index)
{
  return &g_array_index (self->runs, EmberHistoryRun, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberHistory, ember_history_unref)
