/* The slices of a table row or a search: what the timeline lights and steps through. */
#pragma once

#include "analysis/ember-histogram.h"
#include "query/ember-filter.h"

typedef struct
{
  EmberProfile *profile;
  GArray *ids;       /* guint32, ascending: track by track, in time order */
  GArray *durations; /* gint64, of every match that is one call */
  guint32 longest;
  EmberHistogram histogram;
} EmberMatches;

/* Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberMatches *ember_matches_new (const EmberProfile *profile, const EmberFilter *filter, GCancellable *cancellable);
/* @ids are those of slices, ascending. */
EmberMatches *ember_matches_new_for_ids (const EmberProfile *profile, const GArray *ids);
void ember_matches_free (EmberMatches *self);
/* Returns: the place in @self's ids of the first that is not below @id */
guint ember_matches_seek (const EmberMatches *self, guint32 id);
gboolean ember_matches_contain (const EmberMatches *self, guint32 id);
/* Returns: the match after (@direction 1) or before (-1) the slice @from in time, going round at the ends.
 * With no @from, it starts at @time. */
guint32 ember_matches_step (const EmberMatches *self, guint32 from, gint64 time, int direction);
/* Returns: how many matches come before the slice @id in time */
guint ember_matches_rank (const EmberMatches *self, guint32 id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberMatches, ember_matches_free)
