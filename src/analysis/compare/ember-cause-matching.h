/* Decides which time on two sides has the same cause. Private to this folder. */
#pragma once

#include "analysis/compare/ember-cause-changes.h"
#include "analysis/path/ember-account.h"

typedef struct
{
  const EmberProfile *profile;
  guint side, index;
  EmberAccount *account;
  GArray *window; /* EmberSpan: the range, or the steps */
  guint32
      *rows; /* by the index of a cause: one more than that of its row, once the matcher knows that it has only one */
  double weight; /* in its side's mean */
} EmberComparedRun;

typedef struct _EmberCauseMatcher EmberCauseMatcher;

/* @runs holds EmberComparedRun. */
EmberCauseMatcher *ember_cause_matcher_new (EmberCauses *causes, const GArray *runs);
void ember_cause_matcher_free (EmberCauseMatcher *self);
/* Adds a row to the causes if there is none yet. Returns: the row, until the next call */
EmberCauseChange *ember_cause_matcher_find (EmberCauseMatcher *self, const EmberComparedRun *run,
                                            const EmberSegment *segment);

/* ember-finding-changes.c. @profiles are those of both sides, the base first. */
void ember_causes_add_findings (EmberCauses *self, const GPtrArray *profiles, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCauseMatcher, ember_cause_matcher_free)
