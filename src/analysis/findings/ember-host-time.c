/* Cuts the host's time on the path at each launch. A short pause between launches is dispatch, which no one piece of
 * code is to blame for. A long one is work of its own, and goes to its cause. */
#include "analysis/findings/ember-host-time.h"

/* A pause is long from a hundredth of a step, within these bounds. */
#define SHORTEST_WORK (250 * EMBER_MICROSECOND)
#define LONGEST_DISPATCH (2 * EMBER_MILLISECOND)

enum
{
  PAUSES_IN_A_STEP = 100
};

typedef struct
{
  const EmberSegment *segment;
  EmberRange time;
} Piece;

typedef struct
{
  EmberScan *scan;
  EmberHostTime *result;
  const EmberProcessPath *path;
  GArray *busy; /* when a GPU of its process works, as EmberSpan */
  GHashTable *by_cause;
  gint64 long_pause;
  GArray *pause; /* the Piece since the last launch */
  gint64 pause_length;
  guint n_pauses;
  /* After a wait that a finding accounts for: how much dispatch the host would have hidden by running ahead. */
  gint64 head_start;
} Cutter;

static EmberHostCause *
get_cause (Cutter *self, const EmberCause *cause)
{
  EmberHostCause *known = g_hash_table_lookup (self->by_cause, cause);

  if (!known)
    {
      known = g_memdup2 (&(EmberHostCause){ cause, .times = g_array_new (FALSE, FALSE, sizeof (EmberThreadTime)) },
                         sizeof *known);
      g_hash_table_insert (self->by_cause, (gpointer) cause, known);
      g_ptr_array_add (self->result->causes, known);
    }
  return known;
}

static void
add_time (GArray *times, const EmberTrack *thread, EmberRange time)
{
  EmberThreadTime *last = times->len > 0 ? &g_array_index (times, EmberThreadTime, times->len - 1) : NULL;

  if (last && last->thread == thread && last->time.end == time.start)
    last->time.end = time.end;
  else
    g_array_append_vals (times, &(EmberThreadTime){ thread, time }, 1);
}

/* A thread sleeps, or shows nothing, while another prepares its work. */
static guint32
find_cover (const Cutter *self, const Piece *piece)
{
  guint32 cover = ember_culprit_find_cover (self->scan, piece->segment->track, piece->time);

  if (cover != EMBER_NONE && ember_profile_slice (self->scan->profile, cover)->purpose == EMBER_PURPOSE_SLEEP)
    cover = EMBER_NONE;
  return cover == EMBER_NONE && piece->time.end - piece->time.start >= SHORTEST_WORK
             ? ember_culprit_find_cover (self->scan, NULL, piece->time)
             : cover;
}

static void
add_work (Cutter *self, const Piece *piece)
{
  const EmberProfile *profile = self->scan->profile;
  const EmberSegment *segment = piece->segment;
  const EmberRange gpu = ember_spans_extent (self->busy);
  EmberHostCause *cause = get_cause (self, segment->cause);
  gint64 length = piece->time.end - piece->time.start,
         idle = length - ember_spans_length_within (self->busy, piece->time);
  guint32 cover = find_cover (self, piece);
  EmberInstance instance = { 0,
                             self->path,
                             cause->last_pause != self->n_pauses + 1,
                             length,
                             length,
                             .slice = segment->slice,
                             .range = piece->time,
                             .member = ember_member_of_slice (cover) };

  /* Beside a busy GPU, a thread that is in no call may be waiting for it. */
  if (segment->cause->type == EMBER_CAUSE_OUTSIDE
      || (segment->slice != EMBER_NONE && ember_profile_track_of (profile, segment->slice)->is_background))
    instance.cost = idle;
  if (segment->slice != EMBER_NONE)
    instance.name = ember_profile_slice (profile, segment->slice)->name;
  else
    instance.slice = cover;
  instance.amounts[EMBER_HOST_IDLE] = idle;
  instance.amounts[EMBER_HOST_BEFORE] = CLAMP (gpu.start - piece->time.start, 0, length);
  instance.amounts[EMBER_HOST_AFTER] = CLAMP (piece->time.end - gpu.end, 0, length);
  instance.amounts[EMBER_HOST_IN_CALL] =
      cover != EMBER_NONE && ember_profile_slice (profile, cover)->kind == EMBER_KIND_API ? length : 0;
  cause->last_pause = self->n_pauses + 1;
  add_time (cause->times, segment->track, piece->time);
  ember_tally_add (&cause->tally, &instance);
}

static void
add_dispatch (Cutter *self, const Piece *piece)
{
  gint64 hidden = MIN (self->head_start, piece->time.end - piece->time.start);
  const EmberRange time = { piece->time.start + hidden, piece->time.end };

  self->head_start -= hidden;
  if (time.start == time.end)
    return;
  add_time (self->result->dispatch.times, piece->segment->track, time);

  EmberHostCause *cause = get_cause (self, piece->segment->cause);
  cause->dispatch = ember_add (cause->dispatch, time.end - time.start);
}

static gboolean
is_work (const Cutter *self, const Piece *piece)
{
  const EmberSegment *segment = piece->segment;
  gboolean is_whole = piece->time.start == segment->time.start && piece->time.end == segment->time.end;

  return self->pause_length >= self->long_pause || segment->cause->type == EMBER_CAUSE_LOADING
         || segment->cause->type == EMBER_CAUSE_OVERHEAD
         || (is_whole && piece->time.end - piece->time.start >= SHORTEST_WORK);
}

static void
count_launch (Cutter *self, const EmberSlice *call)
{
  const EmberSlice *work = ember_scan_get_linked (self->scan, call);
  EmberInstance *sum = &self->result->dispatch.tally.sum;

  if (self->pause_length >= self->long_pause || self->head_start > 0)
    return;
  sum->count++;
  self->result->kernel_time = ember_add (self->result->kernel_time, work->duration);
  self->result->launch_time = ember_add (self->result->launch_time, MIN (call->duration, self->long_pause));
}

static void
end_pause (Cutter *self)
{
  for (guint i = 0; i < self->pause->len; i++)
    {
      const Piece *piece = &g_array_index (self->pause, Piece, i);

      (is_work (self, piece) ? add_work : add_dispatch) (self, piece);
    }
  g_array_set_size (self->pause, 0);
  self->pause_length = 0;
  self->n_pauses++;
}

static void
add_piece (Cutter *self, const EmberSegment *segment, gint64 start, gint64 end)
{
  if (start >= end)
    return;
  g_array_append_vals (self->pause, &(Piece){ segment, { start, end } }, 1);
  self->pause_length += end - start;
}

static gboolean
is_accounted_for (const Cutter *self, guint32 slice_id)
{
  return self->scan->owners[ember_member_of_slice (slice_id)] != 0;
}

/* Returns: the end of a call that is under way as @segment starts and that a finding accounts for, or that start */
static gint64
skip_open_call (const Cutter *self, const EmberSegment *segment, guint first_inside)
{
  const EmberTrack *track = segment->track;
  gint64 start = segment->time.start;

  for (guint32 i = first_inside - 1; i != EMBER_NONE && track->slices[i].kind == EMBER_KIND_API;
       i = track->slices[i].parent)
    if (is_accounted_for (self, track->first_id + i))
      start = MAX (start, ember_slice_end (&track->slices[i]));
  return start;
}

static void
cut_segment (Cutter *self, const EmberSegment *segment)
{
  const EmberTrack *track = segment->track;
  guint first = ember_track_first_after (track, segment->time.start - 1);
  gint64 reached = skip_open_call (self, segment, first);
  EmberHostCause *cause = get_cause (self, segment->cause);

  cause->on_path = ember_add (cause->on_path, segment->time.end - segment->time.start);
  /* A thread that waits for another takes the name of what that one does. */
  if (is_accounted_for (self, segment->slice) && ember_profile_track_of (self->scan->profile, segment->slice) != track)
    return;
  for (guint i = first; i < track->n_slices && track->slices[i].start < segment->time.end; i++)
    {
      const EmberSlice *call = &track->slices[i];
      gboolean launches =
          call->link != EMBER_NONE && ember_kind_is_gpu_work (ember_scan_get_linked (self->scan, call)->kind);
      gboolean is_taken = call->kind == EMBER_KIND_API && is_accounted_for (self, track->first_id + i);
      if (!launches && !is_taken)
        continue;

      add_piece (self, segment, reached, call->start);
      reached = MAX (reached, is_taken ? ember_slice_end (call) : call->start);
      if (launches)
        {
          count_launch (self, call);
          end_pause (self);
        }
    }
  add_piece (self, segment, reached, segment->time.end);
}

static void
cut_path (Cutter *self)
{
  for (guint i = 0; i < self->path->n_segments; i++)
    {
      const EmberSegment *segment = &self->path->segments[i];

      if (segment->cause->part == EMBER_PATH_HOST)
        {
          cut_segment (self, segment);
          continue;
        }
      end_pause (self);
      self->head_start = segment->cause->type == EMBER_CAUSE_RETURN && is_accounted_for (self, segment->slice)
                             ? ember_profile_slice (self->scan->profile, segment->slice)->duration
                             : 0;
    }
  end_pause (self);
  self->head_start = 0;
}

/* Adds up the stretches of dispatch. Each process is a lane. */
static void
sum_dispatch (Cutter *self, guint first)
{
  EmberHostCause *dispatch = &self->result->dispatch;

  for (guint i = first; i < dispatch->times->len; i++)
    {
      const EmberThreadTime *stretch = &g_array_index (dispatch->times, EmberThreadTime, i);
      gint64 length = stretch->time.end - stretch->time.start;
      guint after = ember_track_first_after (stretch->thread, stretch->time.start + length / 2);
      EmberInstance instance = { 0,
                                 self->path,
                                 0,
                                 length,
                                 length,
                                 .slice = stretch->thread->first_id + MAX (after, 1) - 1,
                                 .range = stretch->time };

      instance.amounts[EMBER_HOST_IDLE] = length - ember_spans_length_within (self->busy, stretch->time);
      ember_tally_add (&dispatch->tally, &instance);
    }
}

static void
clear_cause (EmberHostCause *cause)
{
  ember_tally_clear (&cause->tally);
  g_array_unref (cause->times);
}

static void
free_cause (gpointer cause)
{
  clear_cause (cause);
  g_free (cause);
}

/* Returns: (transfer full): by process, the busy spans of each of its GPUs */
static GHashTable *
list_busy (const EmberScan *scan)
{
  GHashTable *by_process =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, (GDestroyNotify) g_ptr_array_unref);

  for (guint t = 0; t < scan->n_tracks; t++)
    {
      const EmberTrack *track = scan->tracks[t];
      if (track->role != EMBER_TRACK_STREAM || !track->group->busy)
        continue;

      GPtrArray *sets = g_hash_table_lookup (by_process, &track->process);
      if (!sets)
        g_hash_table_insert (by_process, (gpointer) &track->process, sets = g_ptr_array_new ());
      if (sets->len == 0 || sets->pdata[sets->len - 1] != track->group->busy)
        g_ptr_array_add (sets, track->group->busy);
    }
  return by_process;
}

static GArray *
unite_busy (const GPtrArray *sets)
{
  GPtrArray *owned = g_ptr_array_new ();

  for (guint i = 0; sets && i < sets->len; i++)
    g_ptr_array_add (owned, g_array_ref (sets->pdata[i]));
  return ember_spans_unite (owned);
}

static gint64
measure_idle (const EmberProcessPath *path, const GArray *busy)
{
  if (path->n_segments == 0)
    return 0;

  const EmberRange whole = { path->segments->time.start, path->segments[path->n_segments - 1].time.end };
  return whole.end - whole.start - ember_spans_length_within (busy, whole);
}

const EmberHostTime *
ember_scan_get_host_time (EmberScan *self)
{
  if (self->host_time)
    return self->host_time;

  g_autoptr (GHashTable) by_cause = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) gpus = list_busy (self);
  g_autoptr (GArray) pause = g_array_new (FALSE, FALSE, sizeof (Piece));
  gint64 period = self->step != EMBER_ABSENT ? self->step : self->length;
  Cutter cutter = { self,     g_new0 (EmberHostTime, 1),
                    NULL,     NULL,
                    by_cause, CLAMP (period / PAUSES_IN_A_STEP, SHORTEST_WORK, LONGEST_DISPATCH),
                    pause };

  cutter.result->causes = g_ptr_array_new_with_free_func (free_cause);
  cutter.result->dispatch.times = g_array_new (FALSE, FALSE, sizeof (EmberThreadTime));
  EMBER_FOREACH (const EmberProcessPath, path, self->paths)
    {
      guint first = cutter.result->dispatch.times->len;

      g_autoptr (GArray) busy = cutter.busy = unite_busy (g_hash_table_lookup (gpus, &path->process));

      if (busy->len == 0)
        continue;
      cutter.path = path;
      cut_path (&cutter);
      sum_dispatch (&cutter, first);
      cutter.result->idle = ember_add (cutter.result->idle, measure_idle (path, busy));
    }
  EMBER_FOREACH (const EmberHostCause, cause, cutter.result->causes)
    cutter.result->idle -= MIN (cutter.result->idle, cause->tally.sum.amounts[EMBER_HOST_IDLE]);
  return self->host_time = cutter.result;
}

void
ember_host_time_free (EmberHostTime *self)
{
  g_ptr_array_unref (self->causes);
  clear_cause (&self->dispatch);
  g_free (self);
}

void
ember_host_cause_lend_times (const EmberHostCause *self, EmberCandidate *candidate)
{
  if (!candidate)
    return;
  g_array_append_vals (candidate->times, self->times->data, self->times->len);
  candidate->limit = self->tally.sum.cost;
  /* Other threads may spend the same time in the same way. */
  if (self->cause && self->tally.sum.time > self->on_path / 10 * 9)
    g_ptr_array_add (candidate->causes, (gpointer) self->cause);
}

EmberLack
ember_scan_get_host_lack (const EmberScan *self)
{
  if (self->paths->len == 0)
    return EMBER_LACKS_TIMELINE;
  return self->has_launches ? EMBER_LACKS_NOTHING : EMBER_LACKS_LAUNCHES;
}
