/* Which threads bear on the run, and where one waits for another. No file records that, so all of it is inferred. */
#include "analysis/path/ember-draft.h"
#include "base/ember-bisect.h"
#include "base/ember-sort.h"
#include "query/relations/ember-handover.h"
#include "query/relations/ember-steps.h"

/* A thread that sleeps, or is in no call, for this long may be waiting for another. */
#define SHORTEST_PAUSE (100 * EMBER_MICROSECOND)

enum
{
  MAX_CANDIDATES = 16
};

typedef struct
{
  EmberRange time;
  guint32 thread;
} Pause;

static void
wake (EmberDraft *self, EmberAnchor from, EmberAnchor to)
{
  ember_draft_add (self, (EmberDependency){ from, to, EMBER_NONE, EMBER_EDGE_WAKE, TRUE });
}

static int
compare_handovers (gconstpointer one, gconstpointer other)
{
  const EmberHandover *a = one, *b = other;

  return a->waiter != b->waiter ? EMBER_COMPARE (a->waiter->first_id, b->waiter->first_id)
                                : EMBER_COMPARE (a->time.start, b->time.start);
}

/* Helpers that work at the same time, one for each GPU, are one wait. */
static void
link_handovers (EmberDraft *self, gboolean *is_helper)
{
  guint count;
  const EmberHandover *found = ember_get_handovers (self->graph->profile, &count);
  g_autoptr (GArray) sorted = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (EmberHandover)), found, count);
  const EmberHandover *bursts = (const EmberHandover *) sorted->data;

  g_array_sort (sorted, compare_handovers);
  for (guint first = 0, end = 1; first < count; first = end++)
    {
      guint32 waiter = ember_graph_find_thread (self->graph, bursts[first].waiter->first_id);
      EmberRange wait = bursts[first].time;

      for (; end < count && bursts[end].waiter == bursts[first].waiter && bursts[end].time.start < wait.end; end++)
        wait.end = MAX (wait.end, bursts[end].time.end);
      wait = ember_range_cut (wait, self->graph->window);
      if (waiter == EMBER_NONE || wait.end == wait.start)
        continue;
      g_array_append_val (self->lanes[waiter].waits, wait);
      for (const EmberHandover *burst = bursts + first; burst < bursts + end; burst++)
        {
          guint32 helper = ember_graph_find_thread (self->graph, burst->first);
          if (helper == EMBER_NONE)
            continue;

          const EmberRange time = ember_range_cut (burst->time, wait);
          is_helper[helper] = TRUE;
          wake (self, ember_at_instant (waiter, wait.start), ember_at_instant (helper, time.start));
          wake (self, ember_at_instant (helper, time.end), ember_at_instant (waiter, wait.end));
        }
    }
}

static gint64
measure_work (const EmberTrack *track)
{
  gint64 sum = 0;

  for (const EmberSlice *slice = track->slices; slice < track->slices + track->n_slices; slice++)
    if (ember_slice_is_activity (slice) && ember_slice_has_duration (slice) && slice->purpose != EMBER_PURPOSE_SLEEP)
      sum = ember_add (sum, MAX (slice->self, 0));
  return sum;
}

/* The main thread has the steps; or else it runs Python; or else it deals with the GPU; or else it works the most,
 * where one that its name or number calls the main thread needs only a tenth of another's work. */
static double
rate_as_main (const EmberDraft *self, guint32 lane, gboolean is_helper)
{
  const EmberProfile *profile = self->graph->profile;
  const EmberTrack *track = self->graph->lanes[lane].track;
  g_autofree char *name = g_ascii_strdown (ember_profile_string (profile, track->name), -1);
  gboolean is_called_main =
      strstr (name, "main") || (track->thread != EMBER_ABSENT && track->thread == track->group->pid);
  double work = (double) measure_work (track) * (is_called_main ? 10 : 1);
  guint n_steps;
  const EmberStep *steps = ember_get_steps (profile, track->group, &n_steps);

  if (n_steps > 0 && steps->track == track)
    return 4 + (double) n_steps;
  return (is_helper ? 0 : 2 * ((track->flags & EMBER_FLAG_PYTHON) != 0) + (self->lanes[lane].instants->len > 0))
         + log1p (work) / 100;
}

static void
choose_main_threads (EmberDraft *self, const gboolean *is_helper)
{
  EmberGraph *graph = self->graph;
  double best_of_all = -1;

  graph->main = EMBER_NONE;
  for (guint first = graph->n_streams, end = first; first < graph->n_lanes; first = end)
    {
      guint32 chosen = first;
      double best = -1;

      for (; end < graph->n_lanes && graph->lanes[end].track->group == graph->lanes[first].track->group; end++)
        {
          double rating = rate_as_main (self, end, is_helper[end]);

          chosen = rating > best ? end : chosen;
          best = MAX (best, rating);
        }
      for (guint lane = first; lane < end; lane++)
        graph->lanes[lane].main = chosen;
      graph->main = best > best_of_all ? chosen : graph->main;
      best_of_all = MAX (best_of_all, best);
    }
}

/* Adds the thread's pauses, the last of which has no end. Only a main thread's time counts after its last call.
 * Returns: when it ends */
static gint64
list_pauses (const EmberDraft *self, guint32 thread, GArray *pauses)
{
  const EmberLane *lane = &self->graph->lanes[thread];
  gint64 busy_until = self->graph->window.start, asleep_until = busy_until, end = busy_until;
  guint before = pauses->len;

  for (const EmberSlice *slice = lane->track->slices; slice < lane->track->slices + lane->track->n_slices; slice++)
    {
      if (!ember_slice_is_activity (slice))
        continue;
      if (slice->start - busy_until >= SHORTEST_PAUSE)
        g_array_append_vals (pauses, &(Pause){ { busy_until, slice->start }, thread }, 1);
      if (slice->purpose == EMBER_PURPOSE_SLEEP && slice->duration >= SHORTEST_PAUSE && slice->start >= asleep_until)
        {
          asleep_until = ember_slice_end (slice);
          g_array_append_vals (pauses, &(Pause){ { slice->start, asleep_until }, thread }, 1);
        }
      busy_until = MAX (busy_until, ember_slice_end (slice));
      if (lane->main == thread || slice->kind == EMBER_KIND_API || slice->link != EMBER_NONE)
        end = MAX (end, ember_slice_end (slice));
    }
  while (pauses->len > before && g_array_index (pauses, Pause, pauses->len - 1).time.end > end)
    g_array_set_size (pauses, pauses->len - 1);
  g_array_append_vals (pauses, &(Pause){ { end, G_MAXINT64 }, thread }, 1);
  return end;
}

/* These two serve whatever begins with an EmberRange. */
static gboolean
starts_earlier (const void *a, const void *b)
{
  return ((const EmberRange *) a)->start < ((const EmberRange *) b)->start;
}

static inline gboolean
starts_before (const void *array, guint index, gint64 time)
{
  const GArray *ranges = array;

  return ((const EmberRange *) (ranges->data + (gsize) index * g_array_get_element_size ((GArray *) ranges)))->start
         < time;
}

static gboolean
is_inside (const GArray *ranges, gint64 time)
{
  guint count = ember_bisect (ranges, 0, ranges->len, starts_before, time);

  return count > 0 && time < g_array_index (ranges, EmberRange, count - 1).end;
}

/* Returns: (nullable): the pause that a thread which launches work began in the second half of @pause, and is still in
 */
static const Pause *
find_waker (const EmberDraft *self, const GArray *pauses, const Pause *pause)
{
  guint begun = ember_bisect (pauses, 0, pauses->len, starts_before, pause->time.end);

  for (guint i = begun; i-- > 0 && begun - i <= MAX_CANDIDATES;)
    {
      const Pause *other = &g_array_index (pauses, Pause, i);

      if (other->time.start - pause->time.start <= pause->time.end - other->time.start)
        break;
      if (other->thread != pause->thread && other->time.end > pause->time.end
          && self->lanes[other->thread].n_launches > 0
          && !is_inside (self->lanes[other->thread].waits, other->time.start))
        return other;
    }
  return NULL;
}

/* A thread that goes on as another stops was woken by it. Else a side thread keeps pace with a main thread that is at
 * work, or it would hold every replay to the recorded length. */
static void
link_pauses (EmberDraft *self, GArray *pauses, guint32 main)
{
  g_autoptr (GArray) main_pauses = g_array_new (FALSE, FALSE, sizeof (EmberRange));

  ember_sort (pauses->data, pauses->len, sizeof (Pause), starts_earlier);
  for (guint i = 0; i < pauses->len; i++)
    if (g_array_index (pauses, Pause, i).thread == main)
      g_array_append_val (main_pauses, g_array_index (pauses, Pause, i).time);
  for (guint i = 0; i < pauses->len; i++)
    {
      const Pause *pause = &g_array_index (pauses, Pause, i);
      const GArray *waits = self->lanes[pause->thread].waits;
      gint64 end = pause->time.end;
      guint n_earlier_waits = ember_bisect (waits, 0, waits->len, starts_before, end);
      if (end == G_MAXINT64
          || (n_earlier_waits > 0 && g_array_index (waits, EmberRange, n_earlier_waits - 1).end > pause->time.start))
        continue;

      const Pause *waker = find_waker (self, pauses, pause);
      if (waker)
        wake (self, ember_at_instant (waker->thread, waker->time.start), ember_at_instant (pause->thread, end));
      else if (pause->thread != main && !is_inside (main_pauses, end) && !is_inside (self->lanes[main].waits, end))
        wake (self, ember_at_instant (main, end), ember_at_instant (pause->thread, end));
      else
        continue;
      ember_draft_add_instant (self, pause->thread, pause->time.start);
    }
}

/* Where launches are not recorded, work that ends a long gap just after the main thread has done something was
 * launched by it. */
static void
link_late_work (EmberDraft *self, guint32 main)
{
  const EmberGraph *graph = self->graph;
  const GArray *endings = self->lanes[main].endings;
  gint64 idle_since = graph->window.start;

  for (guint i = 0; i < endings->len; idle_since = g_array_index (endings, EmberEnding, i++).time)
    {
      guint32 work = g_array_index (endings, EmberEnding, i).work;
      gint64 start = ember_graph_get_work_time (graph, work).start;
      if (graph->works[work].call != EMBER_NONE || graph->works[work].launched != start
          || start - idle_since <= EMBER_LONGEST_DELAY)
        continue;

      gint64 launched = ember_track_find_quiet (graph->lanes[main].track, start).start;
      if (launched > start - MIN (EMBER_LONGEST_DELAY, (start - idle_since) / 10)
          && !is_inside (self->lanes[main].waits, launched))
        ember_draft_add (self, (EmberDependency){ ember_at_instant (main, launched), ember_at_start (work), EMBER_NONE,
                                                  EMBER_EDGE_LAUNCH, TRUE });
    }
}

void
ember_draft_link_threads (EmberDraft *self)
{
  const EmberGraph *graph = self->graph;
  g_autofree gboolean *is_helper = g_new0 (gboolean, graph->n_lanes);

  link_handovers (self, is_helper);
  choose_main_threads (self, is_helper);
  for (guint first = graph->n_streams, end = first; first < graph->n_lanes; first = end)
    {
      g_autoptr (GArray) pauses = g_array_new (FALSE, FALSE, sizeof (Pause));
      guint32 main = graph->lanes[first].main;
      guint n_threads = 0;

      for (; end < graph->n_lanes && graph->lanes[end].main == main; end++)
        {
          EmberDraftLane *lane = &self->lanes[end];
          /* What each rank of a job does is of interest, though only one has the path. */
          gboolean is_followed =
              end == graph->main || (end == main && graph->lanes[end].track->group->rank != EMBER_ABSENT);
          if (is_helper[end] || (lane->instants->len == 0 && !is_followed))
            continue;

          n_threads++;
          ember_sort (lane->waits->data, lane->waits->len, sizeof (EmberRange), starts_earlier);
          ember_draft_add_instant (self, end, graph->window.start);
          ember_draft_add_instant (self, end, list_pauses (self, end, pauses));
        }
      if (n_threads > 1)
        link_pauses (self, pauses, main);
    }
  if (graph->main != EMBER_NONE)
    link_late_work (self, graph->main);
  if (graph->n_works == 0)
    ember_draft_add_instant (self, graph->main, graph->window.end);
}
