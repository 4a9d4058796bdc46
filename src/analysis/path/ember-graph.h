/* The dependency graph, private to this folder. A lane is a stream or a thread, and its points are the instants at
 * which it meets others. A point follows the one before it on its lane, and those that its edges come from. */
#pragma once

#include "analysis/path/ember-path.h"

typedef enum
{
  EMBER_POINT_WORK_START,
  EMBER_POINT_WORK_END, /* always the next point after its start */
  EMBER_POINT_HOST,
} EmberPointType;

typedef enum
{
  EMBER_EDGE_ORDER, /* on one lane */
  EMBER_EDGE_LAUNCH,
  EMBER_EDGE_STREAM_WAIT,
  EMBER_EDGE_SYNC,     /* a call that does nothing but wait */
  EMBER_EDGE_BLOCKING, /* a call that waits, and then has work of its own */
  EMBER_EDGE_WAKE,     /* from thread to thread */
} EmberEdgeType;

/* Packed, so that a point fills half a cache line. */
typedef struct __attribute__ ((packed))
{
  guint32 from; /* a point, or EMBER_NONE */
  guint8 type : 3, is_inferred : 1;
  guint8 is_skewed : 1; /* it comes from a point that is stamped later */
} EmberEdge;

typedef struct
{
  gint64 time;
  gint64 ready;          /* when its last predecessor came; clocks disagree a little, so it is held to @time */
  EmberEdge last;        /* from the predecessor that came last */
  guint8 type, is_first; /* on its lane */
  guint8 latency;        /* the EmberCauseType of the time since its last predecessor, or 0 if that is no latency */
  guint32 first_edge;    /* its edges end where those of the next point begin */
  guint32 slice;         /* the work, or the call that returns here from a wait; else EMBER_NONE */
} EmberGraphPoint;

G_STATIC_ASSERT (sizeof (EmberGraphPoint) == 32 && EMBER_EDGE_WAKE < 1 << 3);

/* Host time with one name. It lasts until the next one starts. */
typedef struct
{
  gint64 start;
  guint32 cause, slice;
} EmberStretch;

typedef struct
{
  const EmberTrack *track;
  guint32 first, end;              /* its points; a thread that has no bearing on the run has none */
  guint32 main;                    /* of a thread: the lane of the main thread of its process */
  gint64 first_work, first_kernel; /* when they start in its process; G_MAXINT64 if never */
  GArray *stretches;               /* of a thread with points: EmberStretch, from the beginning of time */
} EmberLane;

/* GPU work. That with the index w has the points 2w and 2w + 1. */
typedef struct
{
  gint64 launched; /* when its call began; never later than for the work behind it on its stream */
  guint32 call;    /* a slice on a thread, or EMBER_NONE */
  guint32 lane, cause;
} EmberWork;

typedef struct
{
  guint32 slice;
  guint32 start, end; /* points */
} EmberGraphStep;

typedef struct
{
  const EmberProfile *profile;
  EmberRange window;
  EmberLane *lanes; /* the streams, then the threads; each by the ids of their slices */
  guint n_streams, n_lanes;
  guint32 main;            /* the lane of the main thread, or EMBER_NONE */
  EmberGraphPoint *points; /* lane by lane, and one more for its @first_edge */
  guint32 *order;          /* every point after its predecessors */
  guint n_points;
  guint32 final; /* the latest point */
  EmberEdge *edges;
  EmberWork *works;
  guint n_works;
  EmberGraphStep *steps;
  EmberRange *step_times; /* as recorded */
  guint n_steps;
  GPtrArray *causes;       /* of EmberCause; the index of one that Emberline names is its type */
  GHashTable *wrappers;    /* the families of names that are not particular on the main thread */
  GHashTable *particulars; /* those that are particular, or plumbing, anywhere */
  GStringChunk *texts;
} EmberGraph;

/* Returns: (transfer none) (nullable): NULL unless ember_profile_has_path() */
const EmberGraph *ember_graph_get (const EmberProfile *profile);

guint32 ember_graph_lane_of_point (const EmberGraph *self, guint32 point);
/* These return EMBER_NONE if there is none. */
guint32 ember_graph_find_thread (const EmberGraph *self, guint32 slice_id);
guint32 ember_graph_find_work (const EmberGraph *self, guint32 slice_id);
/* Returns: the first point of @lane at or after @time, or the lane's end. @lane is a thread. */
guint32 ember_graph_find_point (const EmberGraph *self, guint32 lane, gint64 time);

/* Returns: the time around @time in which no slice of @track starts or ends */
EmberRange ember_track_find_quiet (const EmberTrack *track, gint64 time);

/* ember-causes.c: fills in the causes, those of the works, and the stretches. @more_wrappers may be NULL. */
void ember_graph_name_causes (EmberGraph *self, GHashTable *more_wrappers);
void ember_graph_clear_causes (EmberGraph *self);
/* Returns: the index of the stretch that holds @time. The search starts at @guess. */
guint ember_lane_find_stretch (const EmberLane *self, gint64 time, guint guess);

/* ember-walk.c */
/* Returns: (transfer full): the EmberSegment that cover @range, in time order, on the way back from @point */
GArray *ember_graph_walk (const EmberGraph *self, guint32 point, EmberRange range);
/* Visits the segments between each point and its last predecessor, on the path or not. */
void ember_graph_walk_lanes (const EmberGraph *self, EmberSegmentFunc func, gpointer data);
/* Takes the times of a replay, the last predecessors in it and its @final point; or NULL twice for the recording.
 * Returns: (transfer full): the time of each step */
EmberRange *ember_graph_time_steps (const EmberGraph *self, const gint64 *times, const guint32 *lasts, guint32 final);
/* Sorts @lengths. Returns: their median, or absent */
gint64 ember_find_median_length (GArray *lengths);

static inline gboolean
ember_point_is_before (const void *points, guint index, gint64 time)
{
  return ((const EmberGraphPoint *) points)[index].time < time;
}

static inline EmberRange
ember_graph_get_work_time (const EmberGraph *self, guint32 work)
{
  return (EmberRange){ self->points[2 * (gsize) work].time, self->points[2 * (gsize) work + 1].time };
}

static inline const EmberCause *
ember_graph_get_cause (const EmberGraph *self, guint index)
{
  return self->causes->pdata[index];
}

static inline EmberRange
ember_range_cut (EmberRange range, EmberRange to)
{
  gint64 start = CLAMP (range.start, to.start, to.end);

  return (EmberRange){ start, CLAMP (range.end, start, to.end) };
}

/* Whether a slice of a thread says what the thread was doing. */
static inline gboolean
ember_slice_is_activity (const EmberSlice *slice)
{
  return (EMBER_KINDS (slice->kind) & EMBER_KINDS_DEFAULT) != 0;
}
