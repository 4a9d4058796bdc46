/* The communication on the path, split into waiting for other ranks and transfer. */
#pragma once

#include "analysis/path/ember-path.h"

typedef struct
{
  gint64 rank; /* the number of the one that came last */
  gint64 time;
} EmberPathWait;

/* These add up to the explanation's communication. */
typedef struct
{
  gint64 transfer;
  gint64 unmatched;     /* in calls that are not matched, or in which not all ranks wait */
  EmberPathWait *waits; /* the longest first */
  guint n_waits;
} EmberPathWaits;

/* Returns: (nullable): NULL unless the profile holds a job, with communication on this part of its path */
EmberPathWaits *ember_path_waits_new (const EmberExplanation *explanation);
void ember_path_waits_free (EmberPathWaits *self);
/* That split and the job's straggler, as translated plain text. Returns: (transfer full) (nullable) */
char *ember_explanation_describe_waits (const EmberExplanation *explanation);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberPathWaits, ember_path_waits_free)
