/* Runs the graph forward with other durations. Each point keeps its recorded distance from its last predecessor. */
#include "analysis/path/ember-replay.h"
#include "base/ember-sort.h"

typedef struct
{
  gint64 time;
  guint32 lane, term;
  int step; /* 1 where a span starts, -1 where it ends */
} Boundary;

/* Goes along the threads, and knows the factor at each instant. */
typedef struct
{
  const EmberScaledSpan *spans;
  const Boundary *sorted; /* NULL if the spans follow one another */
  guint index, count;
  Boundary next;
  const GArray *factors;
  int *depths; /* by term */
  double factor;
} Sweep;

static inline gboolean
comes_before (const void *one, const void *other)
{
  const Boundary *a = one, *b = other;

  return a->lane != b->lane ? a->lane < b->lane : a->time < b->time;
}

static inline Boundary
get_boundary (const EmberScaledSpan *spans, guint index)
{
  const EmberScaledSpan *span = &spans[index / 2];

  return (Boundary){ index % 2 ? span->time.end : span->time.start, span->lane, span->term, index % 2 ? -1 : 1 };
}

/* Returns: (transfer full) (nullable): NULL if they are in order already, as those of one cause are */
static Boundary *
sort_boundaries (const EmberScaledSpan *spans, guint count)
{
  guint in_order = 2;

  for (; in_order < count; in_order += 2)
    {
      const Boundary end = get_boundary (spans, in_order - 1), start = get_boundary (spans, in_order);

      if (comes_before (&start, &end))
        break;
    }
  if (in_order >= count)
    return NULL;

  Boundary *boundaries = g_new (Boundary, count);
  for (guint i = 0; i < count; i++)
    boundaries[i] = get_boundary (spans, i);
  ember_sort (boundaries, count, sizeof (Boundary), comes_before);
  return boundaries;
}

static inline void
look_ahead (Sweep *self)
{
  if (self->index == self->count)
    self->next = (Boundary){ .lane = EMBER_NONE };
  else
    self->next = self->sorted ? self->sorted[self->index] : get_boundary (self->spans, self->index);
}

static void
pass_boundary (Sweep *self)
{
  self->depths[self->next.term] += self->next.step;
  self->index++;
  look_ahead (self);
  self->factor = 1;
  for (guint term = 0; term < self->factors->len; term++)
    self->factor *= self->depths[term] > 0 ? g_array_index (self->factors, double, term) : 1;
}

/* Calls come in the order of lanes and of time. Returns: by how much @time grows */
static double
sweep_over (Sweep *self, guint32 lane, EmberRange time)
{
  double growth = 0;

  for (; comes_before (&self->next, &(Boundary){ time.end, lane }); pass_boundary (self))
    if (self->next.lane == lane && self->next.time > time.start)
      {
        growth += (self->factor - 1) * (double) (self->next.time - time.start);
        time.start = self->next.time;
      }
  return growth + (self->factor - 1) * (double) (time.end - time.start);
}

/* Returns: by how much @time, which ends at this @point of GPU work, grows */
static inline double
scale_work (const EmberWhatIf *self, guint32 point, EmberRange time)
{
  if (!self->scales || self->scales[point] == 0)
    return 0;

  const EmberRange inside = ember_range_cut (time, self->range);
  return (g_array_index (self->products, EmberProduct, self->scales[point]).factor - 1)
         * (double) (inside.end - inside.start);
}

static inline gint64
grow (EmberRange time, double growth)
{
  gint64 length = time.end - time.start;

  return growth == 0 ? length : ember_round (CLAMP ((double) length + growth, 0, (double) EMBER_TIME_LIMIT / 2));
}

/* Sets @lengths to the new distance of each point from its last predecessor. */
static void
scale_lengths (const EmberWhatIf *self, gint64 *lengths)
{
  const EmberGraph *graph = self->graph;
  guint count = 2 * self->host_spans->len;
  const EmberScaledSpan *spans = (const EmberScaledSpan *) self->host_spans->data;
  g_autofree Boundary *sorted = sort_boundaries (spans, count);
  g_autofree int *depths = g_new0 (int, self->factors->len);
  Sweep sweep = { spans, sorted, 0, count, { 0 }, self->factors, depths, 1 };

  look_ahead (&sweep);
  for (guint32 lane = 0; lane < graph->n_lanes; lane++)
    for (guint32 point = graph->lanes[lane].first; point < graph->lanes[lane].end; point++)
      {
        const EmberRange time = { graph->points[point].ready, graph->points[point].time };

        lengths[point] =
            grow (time, lane < graph->n_streams ? scale_work (self, point, time) : sweep_over (&sweep, lane, time));
      }
}

/* Returns: when @from lets @point go on. What the recording stamps as later than @point keeps its lead. */
static inline gint64
get_release (const EmberGraph *graph, const gint64 *times, guint32 from, guint32 point)
{
  return times[from] - MAX (0, graph->points[from].time - graph->points[point].time);
}

/* @times holds each point's length until its turn comes. @lasts may be NULL. */
static inline void
place_point (const EmberWhatIf *self, guint32 index, gint64 *times, guint32 *lasts)
{
  const EmberGraph *graph = self->graph;
  const EmberGraphPoint *point = &graph->points[index];
  gboolean follows = !point->is_first;
  guint32 last = follows ? index - 1 : EMBER_NONE;
  gint64 ready = follows ? get_release (graph, times, last, index) : graph->window.start;

  for (guint32 i = point->first_edge; i < point[1].first_edge && !self->skips_wait[index]; i++)
    {
      const EmberEdge *edge = &graph->edges[i];
      if (edge->from == EMBER_NONE)
        continue;

      gint64 release = edge->is_skewed ? get_release (graph, times, edge->from, index) : times[edge->from];
      if (last == EMBER_NONE || release > ready)
        {
          ready = release;
          last = edge->from;
        }
    }
  if (lasts)
    lasts[index] = last;
  times[index] = MIN (MAX (ready, graph->window.start) + times[index], EMBER_TIME_LIMIT);
  /* Work that overlaps what is before it on its stream still starts no earlier than that. */
  if (follows && point->type == EMBER_POINT_WORK_START)
    times[index] = MAX (times[index], times[index - 2]);
}

static gint64
predict_step (const EmberWhatIf *self, const gint64 *times, const guint32 *lasts, guint32 final)
{
  const EmberGraph *graph = self->graph;
  const EmberRange *before = graph->step_times;
  g_autofree EmberRange *after = ember_graph_time_steps (graph, times, lasts, final);
  g_autoptr (GArray) lengths = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint i = 0; i < graph->n_steps; i++)
    if (before[i].start >= self->range.start && before[i].end <= self->range.end)
      g_array_append_vals (lengths, &(gint64){ after[i].end - after[i].start }, 1);
  return ember_find_median_length (lengths);
}

EmberPrediction
ember_what_if_replay (const EmberWhatIf *self, gboolean times_steps)
{
  const EmberGraph *graph = self->graph;
  g_autofree gint64 *times = g_new0 (gint64, graph->n_points);
  g_autofree guint32 *lasts = times_steps && graph->n_steps > 0 ? g_new (guint32, graph->n_points) : NULL;
  guint32 final = 0;

  scale_lengths (self, times);
  for (guint i = 0; i < graph->n_points; i++)
    place_point (self, graph->order[i], times, lasts);
  for (guint32 point = 0; point < graph->n_points; point++)
    final = times[point] >= times[final] ? point : final;

  gint64 length = self->range.end - self->range.start;
  gint64 gain = MIN (graph->points[graph->final].time - times[final], length);
  return (EmberPrediction){ length - gain, gain, lasts ? predict_step (self, times, lasts, final) : EMBER_ABSENT,
                            ember_graph_find_process_gain (graph, times, gain) };
}
