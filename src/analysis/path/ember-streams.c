/* GPU work, and what each piece of it had to wait for. */
#include "analysis/path/ember-draft.h"
#include "base/ember-bisect.h"
#include "base/ember-sort.h"

/* Work that starts within this time of being ready has waited for nothing else. */
#define USUAL_DELAY (15 * EMBER_MICROSECOND)
/* Work starts within this time of the end of what it waited for on another stream. */
#define JUST_AFTER (30 * EMBER_MICROSECOND)
/* A launch that takes longer than this to pass its work on is itself what is slow. */
#define SLOW_CALL (50 * EMBER_MICROSECOND)
/* Work that is this late while other work runs on its GPU has waited for room. */
#define CROWDED_OUT (100 * EMBER_MICROSECOND)

enum
{
  MAX_CANDIDATES = 16
};

/* Work with no launch that keeps a stream busy from its beginning, ahead of work that has one, was queued before the
 * recording began. */
static void
mark_queued_earlier (EmberGraph *graph, guint32 first)
{
  guint32 launched = first;

  while (launched < graph->n_works && graph->works[launched].call == EMBER_NONE)
    launched++;
  for (guint32 work = first; launched < graph->n_works && work < launched; work++)
    {
      if (work > first
          && ember_graph_get_work_time (graph, work).start - ember_graph_get_work_time (graph, work - 1).end
                 > EMBER_LONGEST_DELAY)
        break;
      graph->works[work].launched = graph->window.start - 1;
    }
}

static void
list_stream (EmberDraft *self, guint32 lane)
{
  EmberGraph *graph = self->graph;
  const EmberTrack *track = graph->lanes[lane].track;
  guint32 first = graph->n_works;

  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];
      if (!ember_kind_is_gpu_work (slice->kind))
        continue;

      guint32 work = graph->n_works++, id = track->first_id + i;
      guint32 call = ember_graph_find_thread (graph, slice->link) != EMBER_NONE ? slice->link : EMBER_NONE;
      const EmberEnding ending = { ember_slice_has_duration (slice) ? ember_slice_end (slice) : slice->start, work };

      ember_track_fetch_launch_ahead (graph->profile, track, i);
      graph->points[2 * (gsize) work] = (EmberGraphPoint){ slice->start, .slice = id, .type = EMBER_POINT_WORK_START };
      graph->points[2 * (gsize) work + 1] = (EmberGraphPoint){ ending.time, .slice = id, .type = EMBER_POINT_WORK_END };
      graph->works[work] =
          (EmberWork){ (call != EMBER_NONE ? ember_profile_slice (graph->profile, call) : slice)->start, call, lane };
      self->latest[work] = work > first && ember_graph_get_work_time (graph, self->latest[work - 1]).end > ending.time
                               ? self->latest[work - 1]
                               : work;
      g_array_append_val (self->lanes[lane].endings, ending);
    }
  mark_queued_earlier (graph, first);
  for (guint32 work = graph->n_works; work > first + 1; work--)
    graph->works[work - 2].launched = MIN (graph->works[work - 2].launched, graph->works[work - 1].launched);
  graph->lanes[lane].first = 2 * first;
  graph->lanes[lane].end = graph->n_points = 2 * graph->n_works;
}

static gboolean
ends_earlier (const void *a, const void *b)
{
  return ((const EmberEnding *) a)->time < ((const EmberEnding *) b)->time;
}

/* @first_lanes has, for each lane, the first of its process. */
static void
find_first_work (EmberGraph *graph, const guint32 *first_lanes)
{
  for (EmberLane *lane = graph->lanes; lane < graph->lanes + graph->n_lanes; lane++)
    {
      EmberLane *first = &graph->lanes[first_lanes[lane - graph->lanes]];

      lane->first_work = lane->first_kernel = G_MAXINT64;
      for (guint32 point = lane->first; point < lane->end && graph->points[point].time < first->first_kernel;
           point += 2)
        {
          first->first_work = MIN (first->first_work, graph->points[point].time);
          if (lane->track->slices[graph->points[point].slice - lane->track->first_id].kind == EMBER_KIND_KERNEL)
            first->first_kernel = graph->points[point].time;
        }
    }
  for (guint32 lane = 0; lane < graph->n_lanes; lane++)
    {
      graph->lanes[lane].first_work = graph->lanes[first_lanes[lane]].first_work;
      graph->lanes[lane].first_kernel = graph->lanes[first_lanes[lane]].first_kernel;
    }
}

void
ember_draft_list_work (EmberDraft *self)
{
  EmberGraph *graph = self->graph;
  g_autoptr (EmberStrings) processes = ember_strings_new ();
  g_autoptr (GPtrArray) endings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  g_autofree guint32 *leaders = g_new0 (guint32, graph->n_lanes), *first_lanes = g_new0 (guint32, graph->n_lanes);
  gsize room = 1;

  for (guint lane = 0; lane < graph->n_lanes; lane++)
    {
      const EmberTrack *track = graph->lanes[lane].track;
      const gint64 key[] = { track->group->run->number, track->process };
      guint32 process = ember_strings_intern (processes, key, sizeof key) - 1;

      if (process == endings->len)
        {
          g_ptr_array_add (endings, g_array_new (FALSE, FALSE, sizeof (EmberEnding)));
          leaders[process] = lane;
        }
      first_lanes[lane] = leaders[process];
      self->lanes[lane].endings = g_array_ref (endings->pdata[process]);
      room += lane < graph->n_streams ? track->n_slices : 0;
    }
  graph->points = g_new0 (EmberGraphPoint, 2 * room);
  graph->works = g_new0 (EmberWork, room);
  self->latest = g_new (guint32, room);
  for (guint lane = 0; lane < graph->n_streams; lane++)
    list_stream (self, lane);
  find_first_work (graph, first_lanes);
  for (guint i = 0; i < endings->len; i++)
    {
      GArray *of_process = endings->pdata[i];

      ember_sort (of_process->data, of_process->len, sizeof (EmberEnding), ends_earlier);
    }
}

static inline gboolean
is_launched_before (const void *works, guint index, gint64 time)
{
  return ((const EmberWork *) works)[index].launched < time;
}

guint32
ember_draft_find_launched_from (const EmberDraft *self, guint32 stream, gint64 time)
{
  const EmberLane *lane = &self->graph->lanes[stream];

  return ember_bisect (self->graph->works, lane->first / 2, lane->end / 2, is_launched_before, time);
}

guint32
ember_draft_find_launched_before (const EmberDraft *self, guint32 stream, gint64 time)
{
  guint32 next = ember_draft_find_launched_from (self, stream, time);

  return next > self->graph->lanes[stream].first / 2 ? self->latest[next - 1] : EMBER_NONE;
}

static inline gboolean
ends_by (const void *endings, guint index, gint64 time)
{
  return ((const EmberEnding *) endings)[index].time <= time;
}

guint
ember_endings_count_until (const GArray *endings, gint64 time)
{
  return ember_bisect (endings->data, 0, endings->len, ends_by, time);
}

static const EmberGroup *
get_device (const EmberGraph *graph, guint32 work)
{
  return graph->lanes[graph->works[work].lane].track->group;
}

/* Returns: the work on another stream that explains why @work, which seemed @ready, started late; or EMBER_NONE */
static guint32
infer_awaited (const EmberDraft *self, guint32 work, gint64 ready)
{
  const EmberGraph *graph = self->graph;
  const EmberWork *own = &graph->works[work];
  const GArray *endings = self->lanes[own->lane].endings;
  gint64 start = ember_graph_get_work_time (graph, work).start;
  gint64 earliest = own->call == EMBER_NONE ? ready : MAX (ready, start - MAX (JUST_AFTER, (start - ready) / 4));
  guint ended = ember_endings_count_until (endings, start);

  for (guint i = ended; i-- > 0 && ended - i <= MAX_CANDIDATES;)
    {
      const EmberEnding *ending = &g_array_index (endings, EmberEnding, i);
      const EmberWork *other = &graph->works[ending->work];

      if (ending->time <= earliest)
        break;
      /* An event is recorded before it is waited for, but any work can be in the way on the same GPU. */
      if (other->lane != own->lane
          && (other->launched <= own->launched || get_device (graph, ending->work) == get_device (graph, work)))
        return ending->work;
    }
  for (guint i = ended;
       own->call != EMBER_NONE && start - ready > CROWDED_OUT && i < endings->len && i - ended < MAX_CANDIDATES; i++)
    {
      guint32 other = g_array_index (endings, EmberEnding, i).work;
      EmberRange time = ember_graph_get_work_time (graph, other);

      /* Room comes free as the last blocks of a kernel run. */
      if (graph->works[other].lane != own->lane && get_device (graph, other) == get_device (graph, work)
          && time.end - start < start - time.start)
        return other;
    }
  return EMBER_NONE;
}

/* @ready is when all that @work is known to need on the GPU had ended. */
static void
link_work (EmberDraft *self, guint32 work, gint64 ready)
{
  const EmberGraph *graph = self->graph;
  const EmberTrack *stream = graph->lanes[graph->works[work].lane].track;
  guint32 call_id = graph->works[work].call;
  const EmberSlice *call = call_id != EMBER_NONE ? ember_profile_slice (graph->profile, call_id) : NULL;
  gint64 start = ember_graph_get_work_time (graph, work).start;

  ember_track_fetch_launch_ahead (graph->profile, stream, graph->points[2 * (gsize) work].slice - stream->first_id);
  ready = call ? MAX (ready, call->start) : ready;

  guint32 awaited = start - ready > USUAL_DELAY ? infer_awaited (self, work, ready) : EMBER_NONE;
  if (awaited != EMBER_NONE)
    {
      ember_draft_add (self, (EmberDependency){ ember_at_end (awaited), ember_at_start (work), EMBER_NONE,
                                                EMBER_EDGE_STREAM_WAIT, TRUE });
      ready = ember_graph_get_work_time (graph, awaited).end;
    }
  if (!call)
    return;

  guint32 thread = ember_graph_find_thread (graph, call_id);
  gint64 passed_on = MIN (ember_slice_end (call), start);
  gboolean is_slow = passed_on - ready > MAX (SLOW_CALL, ready - call->start);

  self->lanes[thread].n_launches++;
  ember_draft_add (self, (EmberDependency){ ember_at_instant (thread, is_slow ? passed_on : call->start),
                                            ember_at_start (work), EMBER_NONE, EMBER_EDGE_LAUNCH });
}

void
ember_draft_link_streams (EmberDraft *self)
{
  const EmberGraph *graph = self->graph;
  g_autofree gint64 *ready = g_new (gint64, graph->n_works + 1);

  for (guint32 work = 0; work < graph->n_works; work++)
    {
      gboolean is_first = 2 * work == graph->lanes[graph->works[work].lane].first;

      ready[work] = is_first ? graph->window.start : ember_graph_get_work_time (graph, self->latest[work - 1]).end;
      /* The branches of a graph can overlap on one stream. */
      if (!is_first && self->latest[work - 1] != work - 1)
        ember_draft_add (self, (EmberDependency){ ember_at_end (self->latest[work - 1]), ember_at_start (work),
                                                  EMBER_NONE, EMBER_EDGE_ORDER });
    }
  /* All that is known so far leads from GPU work to GPU work. */
  for (guint i = 0; i < self->dependencies->len; i++)
    {
      const EmberDependency *known = &g_array_index (self->dependencies, EmberDependency, i);

      ready[known->to.point / 2] = MAX (ready[known->to.point / 2], graph->points[known->from.point].time);
    }
  for (guint32 work = 0; work < graph->n_works; work++)
    link_work (self, work, ready[work]);
}
