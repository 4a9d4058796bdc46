/* Level-of-detail index of a track, which makes the cost of a frame follow its pixels and not its events. */
#pragma once

#include "model/ember-profile.h"

/* One slice, or a run of slices on one row that are too small to tell apart. */
typedef struct
{
  gint64 start, end;
  float busy; /* the summed durations */
  guint32 count;
  guint32 longest;                               /* an index on the track */
  guint32 name : 27, kind : 4, communicates : 1; /* the longest one's, so that painting need not visit it */
} EmberBlock;

G_STATIC_ASSERT (EMBER_N_KINDS <= 1 << 4 && EMBER_MAX_STRINGS <= 1 << 27);

typedef struct
{
  double min, max;
} EmberExtremes;

/* A slice of any track, on a row of another choosing. */
typedef struct
{
  const EmberSlice *slice;
  guint32 id, row;
} EmberPick;

/* Only pictures need it, so it is made on first use, by this or any function below. That takes a pass over the track.
 */
const EmberIndex *ember_track_get_index (const EmberTrack *track);
/* @picks are by start. Where the functions below speak of an index on the track, this one has the id. */
EmberIndex *ember_index_new_for_picks (const EmberPick *picks, guint count, guint n_rows);
void ember_index_free (EmberIndex *self);

/* Sets @blocks to what lies in @range on @row. Slices shorter than 2^@shift ns that start in the same bucket of
 * that size are merged. Buckets are aligned to multiples of their size, so panning does not flicker. */
void ember_track_get_blocks (const EmberTrack *track, guint row, EmberRange range, guint shift, GArray *blocks);
/* Returns: the index of the slice on @row that is nearest to @time and at most @slack away, or EMBER_NONE */
guint32 ember_track_find_near (const EmberTrack *track, guint row, gint64 time, gint64 slack);
/* Returns: the row of @slice, which has that @id, in an index of picks; or EMBER_NONE */
guint32 ember_track_find_picked_row (const EmberTrack *track, const EmberSlice *slice, guint32 id);
/* Returns: the id of the pick before (@direction -1) or after (1) that one on its row, or EMBER_NONE */
guint32 ember_track_find_picked_neighbour (const EmberTrack *track, const EmberSlice *slice, guint32 id, int direction);
/* Returns: the index of the slice before (@direction -1) or after (1) the one at @index on its row, or EMBER_NONE */
guint32 ember_track_find_neighbour (const EmberTrack *track, guint32 index, int direction);

/* Returns: the index of the first of @points after @time */
guint ember_points_first_after (const GArray *points, gint64 time);
/* Returns: the least and greatest value of a counter's points from @first up to @end, which is above it */
EmberExtremes ember_track_get_extremes (const EmberTrack *track, guint first, guint end);
