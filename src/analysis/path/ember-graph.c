/* Makes the graph of a profile, and finds things in it. */
#include "analysis/path/ember-draft.h"
#include "base/ember-array.h"
#include "base/ember-bisect.h"
#include "base/ember-parallel.h"
#include "model/ember-kept.h"
#include "query/relations/ember-handover.h"
#include "query/relations/ember-relations.h"
#include "query/relations/ember-steps.h"

static gboolean
is_stream (const EmberTrack *track)
{
  return track->role == EMBER_TRACK_STREAM && (track->kinds & EMBER_KINDS_GPU_WORK);
}

static gboolean
is_thread (const EmberTrack *track)
{
  return track->role == EMBER_TRACK_THREAD && ember_track_is_on_host (track) && (track->kinds & EMBER_KINDS_DEFAULT);
}

gboolean
ember_profile_has_path (const EmberProfile *profile)
{
  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];

      for (guint i = 0; (is_stream (track) || is_thread (track)) && i < track->n_slices; i++)
        if (track->slices[i].duration > 0
            && (is_thread (track) ? ember_slice_is_activity (&track->slices[i])
                                  : ember_kind_is_gpu_work (track->slices[i].kind)))
          return TRUE;
    }
  return FALSE;
}

static EmberRange
find_window (const EmberProfile *profile)
{
  EmberRange window = { G_MAXINT64, G_MININT64 };

  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];

      for (guint i = 0; i < track->n_slices && track->slices[i].start < window.start; i++)
        if (ember_slice_is_activity (&track->slices[i]))
          window.start = track->slices[i].start;
      for (guint i = track->n_slices; i-- > 0 && track->extent.end > window.end;)
        if (ember_slice_is_activity (&track->slices[i]))
          window.end = MAX (window.end, ember_slice_end (&track->slices[i]));
    }
  return window;
}

static void
list_lanes (EmberGraph *self)
{
  const EmberProfile *profile = self->profile;

  self->lanes = g_new0 (EmberLane, profile->n_tracks);
  for (guint t = 0; t < profile->n_tracks; t++)
    if (is_stream (profile->tracks[t]))
      self->lanes[self->n_lanes++].track = profile->tracks[t];
  self->n_streams = self->n_lanes;
  for (guint t = 0; t < profile->n_tracks; t++)
    if (is_thread (profile->tracks[t]))
      self->lanes[self->n_lanes++].track = profile->tracks[t];
}

/* The profile keeps what the threads' edges need, so another core can make that meanwhile. */
static void
link_gpu_or_prepare_threads (guint job, gpointer data)
{
  EmberDraft *draft = data;
  const EmberGraph *graph = draft->graph;
  guint count;

  if (job > 0)
    {
      ember_get_handovers (graph->profile, &count);
      ember_get_steps (graph->profile, NULL, &count);
      return;
    }
  ember_draft_list_work (draft);
  ember_draft_read_records (draft);
  ember_draft_link_streams (draft);
  for (guint lane = graph->n_streams; lane < graph->n_lanes; lane++)
    ember_draft_link_waits (draft, lane);
}

static void
find_edges (EmberGraph *self)
{
  g_autofree EmberDraftLane *lanes = g_new0 (EmberDraftLane, self->n_lanes);
  g_autoptr (GArray) dependencies = g_array_new (FALSE, FALSE, sizeof (EmberDependency));
  g_autoptr (GHashTable) records = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  EmberDraft draft = { self, lanes, dependencies, .records = records };

  for (guint lane = self->n_streams; lane < self->n_lanes; lane++)
    {
      lanes[lane].instants = g_array_new (FALSE, FALSE, sizeof (gint64));
      lanes[lane].waits = g_array_new (FALSE, FALSE, sizeof (EmberRange));
    }
  ember_parallel_for (2, link_gpu_or_prepare_threads, &draft);
  ember_draft_link_threads (&draft);
  ember_draft_finish (&draft);

  for (guint lane = 0; lane < self->n_lanes; lane++)
    {
      g_array_unref (lanes[lane].endings);
      g_clear_pointer (&lanes[lane].instants, g_array_unref);
      g_clear_pointer (&lanes[lane].waits, g_array_unref);
    }
  g_free (draft.latest);
}

static gpointer
make_graph (const EmberProfile *profile, gconstpointer detail)
{
  if (!ember_profile_has_path (profile))
    return NULL;

  EmberGraph *self = g_new0 (EmberGraph, 1);
  self->profile = profile;
  self->window = find_window (profile);
  list_lanes (self);
  find_edges (self);
  self->step_times = ember_graph_time_steps (self, NULL, NULL, self->final);
  ember_graph_name_causes (self, NULL);
  return self;
}

static void
free_graph (gpointer data)
{
  EmberGraph *self = data;

  ember_graph_clear_causes (self);
  g_free (self->lanes);
  g_free (self->points);
  g_free (self->order);
  g_free (self->edges);
  g_free (self->works);
  g_free (self->steps);
  g_free (self->step_times);
  g_free (self);
}

const EmberGraph *
ember_graph_get (const EmberProfile *profile)
{
  static const EmberKeptType type = { make_graph, free_graph };

  return ember_profile_keep (profile, &type, NULL);
}

static inline gboolean
lane_ends_by (const void *lanes, guint index, gint64 point)
{
  return ((const EmberLane *) lanes)[index].end <= point;
}

guint32
ember_graph_lane_of_point (const EmberGraph *self, guint32 point)
{
  return ember_bisect (self->lanes, 0, self->n_lanes, lane_ends_by, point);
}

static inline gboolean
track_ends_by (const void *lanes, guint index, gint64 slice_id)
{
  const EmberTrack *track = ((const EmberLane *) lanes)[index].track;

  return track->first_id + track->n_slices <= slice_id;
}

guint32
ember_graph_find_thread (const EmberGraph *self, guint32 slice_id)
{
  guint lane = ember_bisect (self->lanes, self->n_streams, self->n_lanes, track_ends_by, slice_id);

  return lane < self->n_lanes && self->lanes[lane].track->first_id <= slice_id ? lane : EMBER_NONE;
}

static inline gboolean
work_is_before (const void *points, guint work, gint64 slice_id)
{
  return ((const EmberGraphPoint *) points)[2 * (gsize) work].slice < slice_id;
}

guint32
ember_graph_find_work (const EmberGraph *self, guint32 slice_id)
{
  guint lane = ember_bisect (self->lanes, 0, self->n_streams, track_ends_by, slice_id);
  if (lane == self->n_streams || slice_id < self->lanes[lane].track->first_id)
    return EMBER_NONE;

  /* Most streams hold nothing but work. */
  guint work = self->lanes[lane].first / 2 + (slice_id - self->lanes[lane].track->first_id);
  if (work >= self->n_works || self->points[2 * (gsize) work].slice != slice_id)
    work = ember_bisect (self->points, 0, self->n_works, work_is_before, slice_id);
  return work < self->n_works && self->points[2 * (gsize) work].slice == slice_id ? work : EMBER_NONE;
}

guint32
ember_graph_find_point (const EmberGraph *self, guint32 lane, gint64 time)
{
  return ember_bisect (self->points, self->lanes[lane].first, self->lanes[lane].end, ember_point_is_before, time);
}

EmberRange
ember_track_find_quiet (const EmberTrack *track, gint64 time)
{
  guint next = ember_track_first_after (track, time);
  EmberRange quiet = { next > 0 ? track->slices[next - 1].start : G_MININT64,
                       next < track->n_slices ? track->slices[next].start : G_MAXINT64 };
  guint32 index = next > 0 ? next - 1 : EMBER_NONE;

  for (; index != EMBER_NONE && ember_slice_end (&track->slices[index]) <= time; index = track->slices[index].parent)
    quiet.start = MAX (quiet.start, ember_slice_end (&track->slices[index]));
  if (index != EMBER_NONE)
    quiet.end = MIN (quiet.end, ember_slice_end (&track->slices[index]));
  return quiet;
}
