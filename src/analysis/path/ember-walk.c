/* The way back from a point, each time to the predecessor that came last. */
#include "analysis/path/ember-graph.h"
#include "base/ember-bisect.h"

typedef struct
{
  const EmberGraph *graph;
  GArray *segments; /* the latest first */
  gint64 start, reached;
  gboolean is_inferred;
  guint stretch; /* the index of the last one that was used */
} Walk;

/* A walk over all lanes hands its segments on in batches of this many. */
enum
{
  BATCH_SIZE = 1024
};

/* Covers the time from @since to where the walk has come. */
static void
cover (Walk *self, gint64 since, guint cause, const EmberLane *lane, guint32 slice)
{
  /* The file records no wait for the work of another thread. */
  gboolean is_elsewhere = cause >= EMBER_CAUSE_WORK && slice - lane->track->first_id >= lane->track->n_slices;
  const EmberSegment segment = { { MAX (since, self->start), self->reached },
                                 ember_graph_get_cause (self->graph, cause),
                                 lane->track,
                                 slice,
                                 self->is_inferred || is_elsewhere };
  EmberSegment *later =
      self->segments->len > 0 ? &g_array_index (self->segments, EmberSegment, self->segments->len - 1) : NULL;

  if (segment.time.start >= segment.time.end)
    return;
  self->reached = segment.time.start;
  if (later && later->cause == segment.cause && later->slice == slice && later->track == lane->track
      && later->is_inferred == segment.is_inferred && later->time.start == segment.time.end)
    later->time.start = segment.time.start;
  else
    g_array_append_val (self->segments, segment);
}

static void
cover_host (Walk *self, gint64 since, const EmberLane *lane)
{
  since = MAX (since, self->start);
  for (self->stretch = ember_lane_find_stretch (lane, self->reached, self->stretch + 1); self->reached > since;
       self->stretch--)
    {
      const EmberStretch *stretch = &g_array_index (lane->stretches, EmberStretch, self->stretch);

      cover (self, MAX (since, stretch->start), stretch->cause, lane, stretch->slice);
    }
}

static void
cover_to_predecessor (Walk *self, guint32 point, const EmberLane *lane)
{
  const EmberGraphPoint *at = &self->graph->points[point];
  gint64 ready = at->ready;

  if (at->latency)
    cover (self, ready, at->latency, lane, at->slice);
  else if (at->type == EMBER_POINT_WORK_END)
    cover (self, ready, self->graph->works[point / 2].cause, lane, at->slice);
  else
    cover_host (self, ready, lane);
}

static void
hand_on (GArray *segments, guint count, EmberSegmentFunc func, gpointer data)
{
  for (guint i = 0; i < count; i++)
    func (&g_array_index (segments, EmberSegment, i), data);
  g_array_remove_range (segments, 0, count);
}

void
ember_graph_walk_lanes (const EmberGraph *self, EmberSegmentFunc func, gpointer data)
{
  g_autoptr (GArray) segments = g_array_sized_new (FALSE, FALSE, sizeof (EmberSegment), BATCH_SIZE);
  Walk walk = { self, segments, self->window.start };

  for (const EmberLane *lane = self->lanes; lane < self->lanes + self->n_lanes; lane++)
    for (guint32 point = lane->end; point-- > lane->first;)
      {
        walk.reached = self->points[point].time;
        cover_to_predecessor (&walk, point, lane);
        /* The last one may still grow. */
        if (segments->len >= BATCH_SIZE)
          hand_on (segments, segments->len - 1, func, data);
      }
  hand_on (segments, segments->len, func, data);
}

GArray *
ember_graph_walk (const EmberGraph *self, guint32 point, EmberRange range)
{
  Walk walk = { self, g_array_new (FALSE, FALSE, sizeof (EmberSegment)), range.start, range.end };
  const EmberLane *lane = &self->lanes[ember_graph_lane_of_point (self, point)];

  /* What ends last may be on a track that bears on nothing. */
  if (self->main != EMBER_NONE)
    cover_host (&walk, self->points[point].time, &self->lanes[self->main]);
  else
    cover (&walk, self->points[point].time, EMBER_CAUSE_UNEXPLAINED, lane, EMBER_NONE);
  while (point != EMBER_NONE && walk.reached > range.start)
    {
      const EmberGraphPoint *at = &self->points[point];

      if (point < lane->first || point >= lane->end)
        lane = &self->lanes[ember_graph_lane_of_point (self, point)];
      if (at->last.type != EMBER_EDGE_ORDER && at->latency)
        walk.is_inferred = at->last.is_inferred;
      cover_to_predecessor (&walk, point, lane);
      /* That a thread went on before it woke another is no guess. */
      if (at->last.type != EMBER_EDGE_ORDER)
        walk.is_inferred = at->last.is_inferred
                           && (at->last.type != EMBER_EDGE_WAKE
                               || self->lanes[ember_graph_lane_of_point (self, at->last.from)].main
                                      != ember_graph_lane_of_point (self, at->last.from));
      point = at->last.from;
    }

  EmberSegment *segments = (EmberSegment *) walk.segments->data;
  for (guint low = 0, high = walk.segments->len; low + 1 < high; low++, high--)
    {
      const EmberSegment spare = segments[low];

      segments[low] = segments[high - 1];
      segments[high - 1] = spare;
    }
  return walk.segments;
}

static inline gboolean
step_starts_by (const void *data, guint index, gint64 time)
{
  const EmberGraph *graph = data;

  return graph->points[graph->steps[index].start].time <= time;
}

static inline gint64
get_time (const EmberGraph *self, const gint64 *times, guint32 point)
{
  return times ? times[point] : self->points[point].time;
}

EmberRange *
ember_graph_time_steps (const EmberGraph *self, const gint64 *times, const guint32 *lasts, guint32 final)
{
  EmberRange *steps = g_new0 (EmberRange, self->n_steps + 1);
  guint begun = self->n_steps;

  for (guint i = 0; i < self->n_steps; i++)
    steps[i] = (EmberRange){ get_time (self, times, self->steps[i].start), get_time (self, times, self->steps[i].end) };
  for (guint32 point = final; self->n_steps > 0 && point != EMBER_NONE;
       point = lasts ? lasts[point] : self->points[point].last.from)
    {
      if (self->points[point].type != EMBER_POINT_WORK_END)
        continue;

      gint64 launched = self->works[point / 2].launched;
      begun = ember_bisect_near (self, 0, self->n_steps, step_starts_by, launched, begun);
      /* Work from before the first step holds that step up, but is no part of it. */
      if (begun == 0)
        steps[0].start = MAX (steps[0].start, get_time (self, times, point));
      else if (launched < self->points[self->steps[begun - 1].end].time)
        steps[begun - 1].end = MAX (steps[begun - 1].end, get_time (self, times, point));
    }
  for (guint i = 0; i < self->n_steps; i++)
    {
      steps[i].start = i > 0 ? MAX (steps[i].start, steps[i - 1].end) : steps[i].start;
      steps[i].end = MAX (steps[i].end, steps[i].start);
    }
  return steps;
}

static int
compare_lengths (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

gint64
ember_find_median_length (GArray *lengths)
{
  if (lengths->len == 0)
    return EMBER_ABSENT;
  g_array_sort (lengths, compare_lengths);

  gint64 low = g_array_index (lengths, gint64, (lengths->len - 1) / 2);
  gint64 high = g_array_index (lengths, gint64, lengths->len / 2);
  /* No step is like the mean of a warm-up and a usual one. */
  return high / 2 > low ? low : low + (high - low) / 2;
}
