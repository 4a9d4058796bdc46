/* From dependencies to points and edges, in an order that a replay can follow. */
#include "analysis/path/ember-draft.h"
#include "base/ember-bisect.h"
#include "base/ember-sort.h"
#include "query/relations/ember-steps.h"

/* A call that has work of its own, and stays longer than this after its wait, is doing that work. */
#define LONGEST_RETURN (50 * EMBER_MICROSECOND)
/* Work whose launch is not recorded, and that starts later than this, may have been launched late. */
#define LONGEST_BLIND_DELAY (50 * EMBER_MICROSECOND)

/* A last step with this many times less time and fewer events than the one before it is none. */
#define STUB_RATIO 10

void
ember_draft_add_instant (EmberDraft *self, guint32 lane, gint64 time)
{
  g_array_append_val (self->lanes[lane].instants, time);
}

void
ember_draft_add (EmberDraft *self, EmberDependency dependency)
{
  if (dependency.from.lane != EMBER_NONE)
    ember_draft_add_instant (self, dependency.from.lane, dependency.from.time);
  if (dependency.to.lane != EMBER_NONE)
    ember_draft_add_instant (self, dependency.to.lane, dependency.to.time);
  g_array_append_val (self->dependencies, dependency);
}

static gboolean
is_earlier (const void *a, const void *b)
{
  return *(const gint64 *) a < *(const gint64 *) b;
}

static void
make_host_points (EmberDraft *self)
{
  EmberGraph *graph = self->graph;
  gsize room = graph->n_points + 1;

  for (guint lane = graph->n_streams; lane < graph->n_lanes; lane++)
    room += self->lanes[lane].instants->len;
  graph->points = g_renew (EmberGraphPoint, graph->points, room);
  for (guint lane = graph->n_streams; lane < graph->n_lanes; lane++)
    {
      GArray *instants = self->lanes[lane].instants;
      const gint64 *times = (const gint64 *) instants->data;

      ember_sort (instants->data, instants->len, sizeof (gint64), is_earlier);
      graph->lanes[lane].first = graph->n_points;
      for (guint i = 0; i < instants->len; i++)
        if (i == 0 || times[i] != times[i - 1])
          graph->points[graph->n_points++] =
              (EmberGraphPoint){ times[i], .slice = EMBER_NONE, .type = EMBER_POINT_HOST };
      graph->lanes[lane].end = graph->n_points;
    }
  graph->points[graph->n_points] = (EmberGraphPoint){ 0 };
}

/* Anchors come nearly in order, so the search starts from the point that @recent has for the lane. */
static guint32
resolve (const EmberGraph *graph, guint32 *recent, EmberAnchor *anchor)
{
  if (anchor->point != EMBER_NONE)
    return anchor->point;

  const EmberLane *lane = &graph->lanes[anchor->lane];
  return anchor->point = recent[anchor->lane] = ember_bisect_near (
             graph->points, lane->first, lane->end, ember_point_is_before, anchor->time, recent[anchor->lane]);
}

static void
make_edges (EmberDraft *self)
{
  EmberGraph *graph = self->graph;
  EmberDependency *all = (EmberDependency *) self->dependencies->data;
  guint count = self->dependencies->len;
  g_autofree guint32 *recent = g_new0 (guint32, graph->n_lanes);

  for (guint i = 0; i < count; i++)
    {
      resolve (graph, recent, &all[i].from);
      graph->points[resolve (graph, recent, &all[i].to)].first_edge++;
    }
  for (guint point = 1; point <= graph->n_points; point++)
    graph->points[point].first_edge += graph->points[point - 1].first_edge;
  graph->edges = g_new0 (EmberEdge, count + 1);
  for (guint i = count; i-- > 0;)
    {
      EmberGraphPoint *to = &graph->points[all[i].to.point];

      graph->edges[--to->first_edge] = (EmberEdge){ all[i].from.point, all[i].type, all[i].is_inferred };
      if (all[i].call != EMBER_NONE)
        to->slice = all[i].call;
    }
}

typedef struct
{
  guint32 next, next_edge; /* the first point that has no place yet, and the first of its edges that may hold it up */
  guint32 goal;            /* the point up to which another lane needs it, or EMBER_NONE if it is not being advanced */
  guint32 needed_by;
} Progress;

/* Returns: the lane that must advance before @lane can, or EMBER_NONE. Clocks that disagree can make a circle, which
 * loses the edge that closes it. */
static guint32
find_blocker (EmberGraph *graph, Progress *lanes, guint32 lane)
{
  for (Progress *own = &lanes[lane]; own->next_edge < graph->points[own->next + 1].first_edge; own->next_edge++)
    {
      EmberEdge *edge = &graph->edges[own->next_edge];
      guint32 other = ember_graph_lane_of_point (graph, edge->from);

      if (edge->from < lanes[other].next)
        continue;
      if (lanes[other].goal == EMBER_NONE)
        {
          lanes[other].goal = edge->from;
          lanes[other].needed_by = lane;
          return other;
        }
      edge->from = EMBER_NONE;
    }
  return EMBER_NONE;
}

static void
order_points (EmberGraph *graph)
{
  g_autofree Progress *lanes = g_new (Progress, graph->n_lanes);
  guint count = 0;

  graph->order = g_new (guint32, graph->n_points);
  for (guint i = 0; i < graph->n_lanes; i++)
    lanes[i] = (Progress){ graph->lanes[i].first, graph->points[graph->lanes[i].first].first_edge, EMBER_NONE };
  for (guint i = 0; i < graph->n_lanes; i++)
    {
      if (lanes[i].next == graph->lanes[i].end)
        continue;
      lanes[i].goal = graph->lanes[i].end - 1;
      lanes[i].needed_by = EMBER_NONE;
      for (guint32 lane = i, blocker; lane != EMBER_NONE;)
        if (lanes[lane].next > lanes[lane].goal)
          {
            lanes[lane].goal = EMBER_NONE;
            lane = lanes[lane].needed_by;
          }
        else if ((blocker = find_blocker (graph, lanes, lane)) != EMBER_NONE)
          lane = blocker;
        else
          graph->order[count++] = lanes[lane].next++;
    }
}

static EmberCauseType
name_latency (const EmberGraph *graph, guint32 index)
{
  const EmberGraphPoint *point = &graph->points[index];
  gint64 delay = point->time - point->ready;

  if (point->type != EMBER_POINT_WORK_START)
    return point->last.type == EMBER_EDGE_SYNC || (point->last.type == EMBER_EDGE_BLOCKING && delay <= LONGEST_RETURN)
               ? EMBER_CAUSE_RETURN
               : 0;
  if (delay > (graph->works[index / 2].call == EMBER_NONE ? LONGEST_BLIND_DELAY : EMBER_LONGEST_DELAY))
    return EMBER_CAUSE_UNEXPLAINED;
  return point->last.type == EMBER_EDGE_LAUNCH ? EMBER_CAUSE_LAUNCH_DELAY : EMBER_CAUSE_GAP;
}

static void
choose_last_predecessors (EmberGraph *graph, const EmberLane *lane)
{
  for (guint32 index = lane->first; index < lane->end; index++)
    {
      EmberGraphPoint *point = &graph->points[index];

      point->is_first = index == lane->first;
      point->last = (EmberEdge){ point->is_first ? EMBER_NONE : index - 1, EMBER_EDGE_ORDER };
      point->ready = point->is_first ? graph->window.start : MIN (point[-1].time, point->time);
      for (EmberEdge *edge = graph->edges + point->first_edge; edge < graph->edges + point[1].first_edge; edge++)
        {
          if (edge->from == EMBER_NONE)
            continue;

          gint64 time = graph->points[edge->from].time;
          edge->is_skewed = time > point->time;
          if (point->last.from == EMBER_NONE || MIN (time, point->time) > point->ready)
            {
              point->last = *edge;
              point->ready = MIN (time, point->time);
            }
        }
      point->latency = (guint8) name_latency (graph, index);
      if (point->time >= graph->points[graph->final].time)
        graph->final = index;
    }
}

/* PyTorch begins one more step as it stops recording. */
static gboolean
is_stub (const EmberStep *step)
{
  return (step->time.end - step->time.start) < (step[-1].time.end - step[-1].time.start) / STUB_RATIO
         && ember_track_first_after (step->track, step->time.end)
                    - ember_track_first_after (step->track, step->time.start)
                <= (ember_track_first_after (step->track, step[-1].time.end)
                    - ember_track_first_after (step->track, step[-1].time.start))
                       / STUB_RATIO;
}

void
ember_draft_finish (EmberDraft *self)
{
  EmberGraph *graph = self->graph;
  const EmberStep *steps = ember_get_steps (graph->profile, NULL, &graph->n_steps);
  guint32 stepper = graph->n_steps > 0 ? ember_graph_find_thread (graph, steps->slice) : EMBER_NONE;

  if (stepper == EMBER_NONE || !ember_slice_is_activity (ember_profile_slice (graph->profile, steps->slice)))
    graph->n_steps = 0;
  if (graph->n_steps > 1 && is_stub (&steps[graph->n_steps - 1]))
    graph->n_steps--;
  for (guint i = 0; i < graph->n_steps; i++)
    {
      const EmberRange time = ember_range_cut (steps[i].time, graph->window);

      ember_draft_add_instant (self, stepper, time.start);
      ember_draft_add_instant (self, stepper, time.end);
    }
  make_host_points (self);
  make_edges (self);
  order_points (graph);
  for (guint lane = 0; lane < graph->n_lanes; lane++)
    choose_last_predecessors (graph, &graph->lanes[lane]);

  graph->steps = g_new (EmberGraphStep, graph->n_steps + 1);
  for (guint i = 0; i < graph->n_steps; i++)
    {
      const EmberRange time = ember_range_cut (steps[i].time, graph->window);

      graph->steps[i] = (EmberGraphStep){ steps[i].slice, ember_graph_find_point (graph, stepper, time.start),
                                          ember_graph_find_point (graph, stepper, time.end) };
    }
}
