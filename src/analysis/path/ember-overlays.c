/* Time of a thread that another track explains better than the thread's own slices do. */
#include "analysis/path/ember-naming.h"
#include "base/ember-sort.h"
#include "query/relations/ember-relations.h"

/* A thread that waits for another's work goes on within this time of its end, or within a tenth of the wait. */
#define LONGEST_WAKING EMBER_MILLISECOND
#define SHORTEST_WAIT (100 * EMBER_MICROSECOND)

static gboolean
starts_earlier (const void *a, const void *b)
{
  return ((const EmberOverlay *) a)->time.start < ((const EmberOverlay *) b)->time.start;
}

void
ember_lane_lay_over (EmberLane *lane, GArray *overlays)
{
  g_autoptr (GArray) below = g_steal_pointer (&lane->stretches);
  const EmberStretch *old = (const EmberStretch *) below->data;
  gint64 until = G_MININT64;
  guint next = 1;

  lane->stretches = ember_stretches_new ();
  ember_sort (overlays->data, overlays->len, sizeof (EmberOverlay), starts_earlier);
  for (guint i = 0; i < overlays->len; i++)
    {
      const EmberOverlay *overlay = &g_array_index (overlays, EmberOverlay, i);
      if (overlay->time.end <= MAX (until, overlay->time.start))
        continue;

      for (; next < below->len && old[next].start < overlay->time.start; next++)
        ember_stretches_begin (lane->stretches, old[next]);
      ember_stretches_begin (lane->stretches,
                             (EmberStretch){ MAX (until, overlay->time.start), overlay->cause, overlay->slice });
      until = overlay->time.end;
      while (next < below->len && old[next].start <= until)
        next++;
      ember_stretches_begin (lane->stretches, (EmberStretch){ until, old[next - 1].cause, old[next - 1].slice });
    }
  for (; next < below->len; next++)
    ember_stretches_begin (lane->stretches, old[next]);
}

static GPtrArray *
list_overhead_tracks (const EmberProfile *profile)
{
  GPtrArray *tracks = g_ptr_array_new ();

  for (guint t = 0; t < profile->n_tracks; t++)
    if ((profile->tracks[t]->purposes
         & (EMBER_PURPOSES (EMBER_PURPOSE_OVERHEAD) | EMBER_PURPOSES (EMBER_PURPOSE_LOADING)))
        && (profile->tracks[t]->kinds & EMBER_KINDS (EMBER_KIND_OVERVIEW)))
      g_ptr_array_add (tracks, profile->tracks[t]);
  return tracks;
}

/* Kineto files some overhead under no thread at all. */
static gboolean
holds_overhead_of (const EmberTrack *track, const EmberLane *lane)
{
  if (track->group->run != lane->track->group->run)
    return FALSE;
  return track->group == lane->track->group ? track->thread == lane->track->thread
                                            : track->group->pid == -1 && track->process == lane->track->process;
}

static void
list_overhead (const EmberTrack *track, GArray *overlays)
{
  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];
      gboolean is_loading = slice->purpose == EMBER_PURPOSE_LOADING;
      const EmberOverlay overlay = { { slice->start, ember_slice_end (slice) },
                                     is_loading ? EMBER_CAUSE_LOADING : EMBER_CAUSE_OVERHEAD,
                                     track->first_id + i };

      if (slice->kind == EMBER_KIND_OVERVIEW && (is_loading || slice->purpose == EMBER_PURPOSE_OVERHEAD))
        g_array_append_val (overlays, overlay);
    }
}

/* Whether the main thread, which does nothing at @time, could be waiting for @work of another thread. Gloo and MPI run
 * collectives on threads of their own, and nothing marks the wait for them. */
static gboolean
may_await (const EmberGraph *graph, const EmberLane *main, gint64 time, const EmberSlice *work)
{
  if (work->flags & EMBER_FLAG_COMMUNICATION)
    {
      guint32 around = ember_track_find_enclosing (main->track, time);

      return around == EMBER_NONE
             || !(ember_slice_is_operator (&main->track->slices[around])
                  || main->track->slices[around].kind == EMBER_KIND_API);
    }

  guint32 id = g_array_index (main->stretches, EmberStretch, ember_lane_find_stretch (main, time, 0)).slice;
  const EmberSlice *wait = id != EMBER_NONE ? ember_profile_slice (graph->profile, id) : NULL;
  /* A timer ends its sleep by itself. */
  return wait && wait->purpose == EMBER_PURPOSE_SLEEP
         && !strstr (ember_profile_string (graph->profile, wait->name), "sleep");
}

/* A main thread that does nothing until just after another thread's work ends has waited for it. */
static void
list_awaited (EmberNaming *self, const EmberLane *main, const EmberLane *other, GArray *overlays)
{
  for (guint i = 0; i < other->track->n_slices; i++)
    {
      const EmberSlice *slice = &other->track->slices[i];
      gboolean communicates = slice->flags & EMBER_FLAG_COMMUNICATION;
      /* On a thread that launches work, a collective is only its launch. */
      if ((communicates ? other->first < other->end : slice->parent != EMBER_NONE) || slice->duration < SHORTEST_WAIT
          || !ember_slice_has_duration (slice) || !ember_slice_is_activity (slice)
          || slice->purpose == EMBER_PURPOSE_SLEEP || !may_await (self->graph, main, ember_slice_end (slice), slice))
        continue;

      gint64 end = ember_slice_end (slice);
      const EmberRange quiet = ember_track_find_quiet (main->track, end),
                       wait = { MAX (quiet.start, slice->start), end };
      if (quiet.end <= end + MAX (LONGEST_WAKING, (end - wait.start) / 10))
        g_array_append_vals (
            overlays,
            &(EmberOverlay){
                wait, ember_naming_get_cause (self, slice, communicates ? EMBER_PATH_COMMUNICATION : EMBER_PATH_HOST),
                other->track->first_id + i },
            1);
    }
}

/* While the main thread is in no call, the process is busy with the start-up that another thread is in. */
static void
list_start_up (const EmberStartUp *start_up, const EmberTrack *main, const EmberTrack *track, GArray *overlays)
{
  for (guint i = 0; i < track->n_slices && track->slices[i].start < start_up->first_kernel; i++)
    {
      const EmberSlice *call = &track->slices[i];
      gint64 middle = call->start + call->duration / 2;

      if (ember_start_up_holds (start_up, call) && ember_track_find_enclosing (main, middle) == EMBER_NONE)
        g_array_append_vals (overlays,
                             &(EmberOverlay){ ember_range_cut ((EmberRange){ call->start, ember_slice_end (call) },
                                                               ember_track_find_quiet (main, middle)),
                                              EMBER_CAUSE_START_UP, track->first_id + i },
                             1);
    }
}

static void
list_other_threads (EmberNaming *self, const EmberLane *main, GArray *overlays)
{
  const EmberGraph *graph = self->graph;
  const EmberStartUp start_up = ember_find_start_up (graph, main);
  const EmberLane *other = main;

  while (other > graph->lanes + graph->n_streams && other[-1].main == main->main)
    other--;
  for (; other < graph->lanes + graph->n_lanes && other->main == main->main; other++)
    if (other != main)
      {
        list_start_up (&start_up, main->track, other->track, overlays);
        list_awaited (self, main, other, overlays);
      }
}

void
ember_naming_add_overlays (EmberNaming *self, EmberLane *lane)
{
  const EmberGraph *graph = self->graph;
  g_autoptr (GArray) overlays = g_array_new (FALSE, FALSE, sizeof (EmberOverlay));

  if (!self->overhead_tracks)
    self->overhead_tracks = list_overhead_tracks (graph->profile);
  for (guint t = 0; t < self->overhead_tracks->len; t++)
    if (holds_overhead_of (self->overhead_tracks->pdata[t], lane))
      list_overhead (self->overhead_tracks->pdata[t], overlays);
  if (lane == graph->lanes + lane->main)
    list_other_threads (self, lane, overlays);
  if (overlays->len > 0)
    ember_lane_lay_over (lane, overlays);
}
