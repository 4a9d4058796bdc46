/* Where the time goes, ranked by self time. A thread that only waits is no hotspot, so its waiting is left out. */
#pragma once

#include "query/ember-query.h"

typedef struct
{
  const EmberRow *row;      /* of the summary */
  double share, cumulative; /* of the weight of all that is ranked */
  const char *bound;        /* "cpu", "io" or NULL */
  gint64 blocked_frames;    /* whole 60 FPS frames within its longest call, or absent */
  guint priority;           /* 1 until half of the time is accounted for, 2 until 80%, then 3 */
  gint64 weight, waiting;   /* the row's weight less its waiting; and that, or absent */
} EmberHotspot;

typedef struct
{
  EmberSummary *summary;
  EmberHotspot *spots;
  guint n_spots;
  double work; /* the sum of their weights */
  gboolean is_inclusive;
} EmberHotspots;

/* Returns: the grouping that is ranked unless another is asked for: records by owner, all else by kind and name */
EmberQuery ember_hotspots_default_query (const EmberProfile *profile);
/* Takes the filter and grouping from @query. Rows that cost nothing are left out.
 * Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberHotspots *ember_hotspots_new (const EmberProfile *profile, const EmberQuery *query, GCancellable *cancellable);
/* The same by total time, children and waiting included, so that a stage made of many small steps stands out. Rows
 * overlap, so they have no cumulative share, and a priority goes by the row's own share. */
EmberHotspots *ember_hotspots_new_inclusive (const EmberProfile *profile, const EmberQuery *query,
                                             GCancellable *cancellable);
void ember_hotspots_unref (EmberHotspots *self);

/* Returns: (transfer full): like ember_summary_describe(), but a record is given with its owner and type */
char *ember_hotspot_describe (const EmberSummary *summary, const EmberRow *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberHotspots, ember_hotspots_unref)
