/* What wastes time, and who is to blame. */
#pragma once

#include "model/ember-profile.h"

#include <gio/gio.h>

/* Text is translated and not escaped. It lives as long as the findings do. */
typedef struct
{
  const char *rule; /* an id, never translated */
  const char *title, *subject, *evidence, *advice;
  gint64 count;
  gint64 cost; /* the most time that mending it could save; absent where the file has no times, or none is saved */
  /* What a click shows. */
  guint32 slice;    /* the id of the worst instance, or EMBER_NONE */
  EmberRange range; /* the time to zoom to; EMBER_ALL_TIME where there is no clock */
  guint32 name;     /* the string that the subject's slices, totals or metrics are named by, or 0 */
  const char *also; /* the ids of other rules that the same cause trips, with commas between them; or NULL */
  const char *file; /* of the worst instance */
  /* Where the profile has several ranks: how many have it, and the number of the worst. Otherwise absent. */
  gint64 n_ranks, worst_rank;
} EmberFinding;

/* A rule that lacks its data. */
typedef struct
{
  const char *rule, *title, *reason;
} EmberUnchecked;

typedef struct
{
  EmberProfile *profile;
  EmberFinding *findings; /* the costliest first */
  EmberUnchecked *unchecked;
  guint n_findings, n_unchecked;
  guint n_checked; /* rules; 0 if none is meant for this kind of profile */
  GStringChunk *texts;
} EmberFindings;

/* Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberFindings *ember_findings_new (const EmberProfile *profile, GCancellable *cancellable);
EmberFindings *ember_findings_ref (EmberFindings *self);
void ember_findings_unref (EmberFindings *self);
/* Whether @rule made it, or saw its cause too. */
gboolean ember_finding_has_rule (const EmberFinding *self, const char *rule);
/* Returns: what to tell people when there are no findings */
const char *ember_findings_describe_none (const EmberFindings *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberFindings, ember_findings_unref)
