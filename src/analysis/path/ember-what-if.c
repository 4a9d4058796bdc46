/* Collects what a change applies to. */
#include "analysis/path/ember-replay.h"
#include "base/ember-bisect.h"
#include "query/relations/ember-handover.h"

EmberWhatIf *
ember_what_if_new (const EmberProfile *profile, EmberRange range)
{
  const EmberGraph *graph = ember_graph_get (profile);
  EmberWhatIf self = { graph,
                       graph ? ember_range_cut (range, graph->window) : range,
                       g_array_new (FALSE, FALSE, sizeof (double)),
                       g_array_new (FALSE, FALSE, sizeof (EmberScaledSpan)),
                       g_array_new (FALSE, FALSE, sizeof (EmberScaledSpan)),
                       g_array_new (FALSE, FALSE, sizeof (EmberProduct)),
                       .skips_wait = g_new0 (guint8, graph ? graph->n_points : 0) };

  g_array_append_vals (self.factors, &(double){ 0 }, 1);
  g_array_append_vals (self.products, &(EmberProduct){ 1, EMBER_NONE }, 1);
  return g_memdup2 (&self, sizeof self);
}

void
ember_what_if_free (EmberWhatIf *self)
{
  g_array_unref (self->factors);
  g_array_unref (self->host_spans);
  g_array_unref (self->launching);
  g_free (self->scales);
  g_array_unref (self->products);
  g_free (self->skips_wait);
  g_free (self);
}

static double
get_factor (const EmberWhatIf *self)
{
  return g_array_index (self->factors, double, self->factors->len - 1);
}

static void
add_gpu_point (EmberWhatIf *self, guint32 point)
{
  if (!self->scales)
    self->scales = g_new0 (guint32, 2 * (gsize) self->graph->n_works);

  EmberProduct *products = (EmberProduct *) self->products->data, *own = &products[self->scales[point]];
  guint32 term = self->factors->len - 1;
  if (own->term == term)
    return;

  gboolean is_new = products[own->next].term != term;
  self->scales[point] = own->next = is_new ? self->products->len : own->next;
  if (is_new)
    g_array_append_vals (self->products, &(EmberProduct){ own->factor * get_factor (self), term }, 1);
}

static void
add_span (EmberWhatIf *self, GArray *spans, guint32 lane, EmberRange time)
{
  const EmberScaledSpan span = { time, lane, self->factors->len - 1 };
  EmberScaledSpan *last = spans->len > 0 ? &g_array_index (spans, EmberScaledSpan, spans->len - 1) : NULL;

  if (last && last->lane == lane && last->term == span.term && last->time.start <= time.start
      && time.start <= last->time.end)
    last->time.end = MAX (last->time.end, time.end);
  else if (time.start < time.end)
    g_array_append_val (spans, span);
}

static void
add_host_time (EmberWhatIf *self, guint32 lane, EmberRange time)
{
  add_span (self, self->host_spans, lane, ember_range_cut (time, self->range));
}

static int
compare_spans (gconstpointer one, gconstpointer other)
{
  const EmberScaledSpan *a = one, *b = other;

  return a->lane != b->lane ? EMBER_COMPARE (a->lane, b->lane) : EMBER_COMPARE (a->time.start, b->time.start);
}

static inline gboolean
starts_by (const void *data, guint index, gint64 time)
{
  return ((const EmberScaledSpan *) data)[index].time.start <= time;
}

static inline gboolean
is_on_earlier_lane (const void *data, guint index, gint64 lane)
{
  return ((const EmberScaledSpan *) data)[index].lane < lane;
}

static void
add_launched_work (EmberWhatIf *self)
{
  const EmberGraph *graph = self->graph;
  g_autoptr (GArray) united = g_array_new (FALSE, FALSE, sizeof (EmberScaledSpan));

  g_array_sort (self->launching, compare_spans);
  for (guint i = 0; i < self->launching->len; i++)
    add_span (self, united, g_array_index (self->launching, EmberScaledSpan, i).lane,
              g_array_index (self->launching, EmberScaledSpan, i).time);
  g_array_set_size (self->launching, 0);
  for (guint32 work = 0; united->len > 0 && work < graph->n_works; work++)
    {
      guint32 call = graph->works[work].call;
      if (call == EMBER_NONE)
        continue;

      guint32 lane = ember_graph_find_thread (graph, call);
      const EmberTrack *track = graph->lanes[lane].track;
      gint64 time = track->slices[call - track->first_id].start;
      guint first = ember_bisect (united->data, 0, united->len, is_on_earlier_lane, lane);
      guint end = ember_bisect (united->data, first, united->len, is_on_earlier_lane, lane + 1);

      end = ember_bisect (united->data, first, end, starts_by, time);
      if (end > first && time < g_array_index (united, EmberScaledSpan, end - 1).time.end)
        add_gpu_point (self, 2 * work + 1);
    }
}

void
ember_what_if_scale (EmberWhatIf *self, double factor)
{
  g_return_if_fail (factor >= 0 && isfinite (factor));
  add_launched_work (self);
  g_array_append_val (self->factors, factor);
}

static void
add_on_thread (EmberWhatIf *self, guint32 lane, EmberRange time, EmberReach reach)
{
  if (reach & EMBER_REACH_HOST)
    add_host_time (self, lane, time);
  if (reach & EMBER_REACH_LAUNCHED)
    add_span (self, self->launching, lane, time);
}

static inline gboolean
burst_starts_before (const void *bursts, guint index, gint64 time)
{
  return ((const EmberHandover *) bursts)[index].time.start < time;
}

static inline gboolean
burst_is_up_to_track (const void *bursts, guint index, gint64 first_id)
{
  return ((const EmberHandover *) bursts)[index].helper->first_id <= first_id;
}

static void
add_helpers (EmberWhatIf *self, const EmberTrack *waiter, EmberRange time, EmberReach reach)
{
  guint count;
  const EmberHandover *bursts = ember_get_handovers (self->graph->profile, &count);

  for (guint first = 0, end; first < count; first = end)
    {
      guint32 helper = ember_graph_find_thread (self->graph, bursts[first].first);

      end = ember_bisect (bursts, first, count, burst_is_up_to_track, bursts[first].helper->first_id);
      for (guint i = ember_bisect (bursts, first, end, burst_starts_before, time.start);
           helper != EMBER_NONE && i < end && bursts[i].waiter == waiter && bursts[i].time.start < time.end; i++)
        add_on_thread (self, helper, bursts[i].time, reach);
    }
}

/* A range that belongs to no thread stands for what the main thread of its process does meanwhile. */
static guint32
find_thread_of (const EmberGraph *graph, guint32 slice_id, const EmberTrack *track)
{
  for (guint32 lane = graph->n_streams; track->role == EMBER_TRACK_ASYNC && lane < graph->n_lanes; lane++)
    if (graph->lanes[lane].track->group == track->group)
      return graph->lanes[lane].main;
  return ember_graph_find_thread (graph, slice_id);
}

void
ember_what_if_add_slice (EmberWhatIf *self, guint32 slice_id, EmberReach reach)
{
  const EmberGraph *graph = self->graph;
  if (!graph)
    return;

  const EmberTrack *track = ember_profile_track_of (graph->profile, slice_id);
  const EmberSlice *slice = &track->slices[slice_id - track->first_id];
  const EmberRange time = { slice->start, ember_slice_end (slice) };
  guint32 work = ember_graph_find_work (graph, slice_id), lane = find_thread_of (graph, slice_id, track);

  if (work != EMBER_NONE)
    add_gpu_point (self, 2 * work + 1);
  if (lane == EMBER_NONE || !ember_slice_has_duration (slice))
    return;
  if (reach & EMBER_REACH_ALL)
    reach = EMBER_REACH_HOST | (slice->kind == EMBER_KIND_API ? EMBER_REACH_WAIT : EMBER_REACH_LAUNCHED);
  add_on_thread (self, lane, time, reach);
  add_helpers (self, graph->lanes[lane].track, time, reach);
  if (!(reach & EMBER_REACH_WAIT) || get_factor (self) != 0 || time.start < self->range.start
      || time.end > self->range.end)
    return;

  guint32 point = ember_graph_find_point (graph, lane, time.end);
  if (point < graph->lanes[lane].end && graph->points[point].slice == slice_id)
    self->skips_wait[point] = TRUE;
}

void
ember_what_if_add_time (EmberWhatIf *self, const EmberTrack *thread, EmberRange time)
{
  guint32 lane = self->graph ? ember_graph_find_thread (self->graph, thread->first_id) : EMBER_NONE;

  if (lane != EMBER_NONE)
    add_host_time (self, lane, time);
}

static void
add_stretches (EmberWhatIf *self, guint32 lane, EmberRange time, const guint8 *chosen, guint *index)
{
  const GArray *all = self->graph->lanes[lane].stretches;

  for (; *index < all->len; ++*index)
    {
      const EmberStretch *stretch = &g_array_index (all, EmberStretch, *index);
      const EmberRange whole = { stretch->start, *index + 1 < all->len ? stretch[1].start : G_MAXINT64 };

      if (chosen[stretch->cause])
        add_host_time (self, lane, ember_range_cut (whole, time));
      if (whole.end > time.end)
        break;
    }
}

/* @chosen has a flag for each cause. */
static void
add_causes (EmberWhatIf *self, const guint8 *chosen)
{
  const EmberGraph *graph = self->graph;
  gboolean is_on[2] = { FALSE }; /* streams, threads */

  for (guint i = 0; i < graph->causes->len; i++)
    {
      const EmberCause *cause = ember_graph_get_cause (graph, i);

      is_on[cause->type != EMBER_CAUSE_WORK
            && (cause->part != EMBER_PATH_LATENCY || cause->type == EMBER_CAUSE_RETURN)] |= chosen[i];
    }
  for (guint32 lane = is_on[0] ? 0 : graph->n_streams; lane < (is_on[1] ? graph->n_lanes : graph->n_streams); lane++)
    for (guint32 index = graph->lanes[lane].first, stretch = 0; index < graph->lanes[lane].end; index++)
      {
        const EmberGraphPoint *point = &graph->points[index];
        const EmberRange time = { point->ready, point->time };

        if (lane < graph->n_streams && chosen[point->latency ? point->latency : graph->works[index / 2].cause])
          add_gpu_point (self, index);
        else if (lane >= graph->n_streams && !point->latency)
          add_stretches (self, lane, time, chosen, &stretch);
        else if (lane >= graph->n_streams && chosen[point->latency])
          add_host_time (self, lane, time);
      }
}

void
ember_what_if_add_cause (EmberWhatIf *self, const EmberCause *cause)
{
  g_autofree guint8 *chosen = g_new0 (guint8, self->graph->causes->len);

  chosen[cause->index] = TRUE;
  add_causes (self, chosen);
}

/* With EMBER_N_PATH_PARTS, all GPU work. */
static void
add_part (EmberWhatIf *self, EmberPathPart part)
{
  if (!self->graph)
    return;

  g_autofree guint8 *chosen = g_new0 (guint8, self->graph->causes->len);
  for (guint i = 0; i < self->graph->causes->len; i++)
    {
      const EmberCause *cause = ember_graph_get_cause (self->graph, i);

      chosen[i] = part == EMBER_N_PATH_PARTS ? cause->type == EMBER_CAUSE_WORK : cause->part == part;
    }
  add_causes (self, chosen);
}

static gboolean
add_named_slices (EmberWhatIf *self, GPatternSpec *glob)
{
  const EmberProfile *profile = self->graph->profile;
  g_autofree guint8 *verdicts = g_new0 (guint8, ember_strings_count (profile->strings)); /* one more than a match */
  gboolean is_found = FALSE;

  for (guint t = 0; t < profile->n_tracks; t++)
    for (guint i = 0; i < profile->tracks[t]->n_slices; i++)
      {
        const EmberSlice *slice = &profile->tracks[t]->slices[i];
        guint8 *verdict = &verdicts[slice->name];

        if (!*verdict)
          *verdict = 1
                     + (g_pattern_spec_match_string (glob, ember_profile_name (profile, slice->name))
                        || g_pattern_spec_match_string (glob, ember_profile_short_name (profile, slice->name))
                        || g_pattern_spec_match_string (glob, ember_profile_string (profile, slice->name)));
        if (*verdict == 1 || !ember_slice_is_activity (slice))
          continue;
        ember_what_if_add_slice (self, profile->tracks[t]->first_id + i, EMBER_REACH_ALL);
        is_found = TRUE;
      }
  return is_found;
}

gboolean
ember_what_if_add_target (EmberWhatIf *self, const char *target)
{
  gboolean is_gpu = g_str_equal (target, "gpu");

  if (!self->graph)
    return FALSE;
  if (is_gpu || g_str_equal (target, "host"))
    {
      add_part (self, is_gpu ? EMBER_N_PATH_PARTS : EMBER_PATH_HOST);
      return TRUE;
    }

  g_autoptr (GPatternSpec) glob = g_pattern_spec_new (target);
  g_autofree guint8 *chosen = g_new0 (guint8, self->graph->causes->len);
  gboolean is_found = add_named_slices (self, glob);
  for (guint i = 0; i < self->graph->causes->len; i++)
    {
      const EmberCause *cause = ember_graph_get_cause (self->graph, i);

      chosen[i] = g_pattern_spec_match_string (glob, cause->name) || g_pattern_spec_match_string (glob, cause->brief);
      is_found |= chosen[i];
    }
  add_causes (self, chosen);
  return is_found;
}

static EmberPrediction
predict (EmberWhatIf *self, gboolean times_steps)
{
  if (!self->graph)
    return (EmberPrediction){ .step = EMBER_ABSENT };
  add_launched_work (self);
  return ember_what_if_replay (self, times_steps);
}

EmberPrediction
ember_what_if_predict (EmberWhatIf *self)
{
  return predict (self, TRUE);
}

EmberPrediction
ember_what_if_predict_gains (EmberWhatIf *self)
{
  return predict (self, FALSE);
}

gint64
ember_cause_predict_gain (const EmberProfile *profile, const EmberCause *cause, EmberRange range)
{
  g_autoptr (EmberWhatIf) what_if = ember_what_if_new (profile, range);

  ember_what_if_add_cause (what_if, cause);
  return ember_what_if_predict_gains (what_if).gain;
}
