/* Finds kernels that were launched and have no record on the GPU: a profiler whose buffers fill drops them in silence.
 */
#include "model/ember-builder-private.h"

/* ROCm's profiler often leaves its last few records behind. More than one launch in this many is no such remainder. */
enum
{
  LAUNCHES_PER_REMAINDER = 10
};

/* The tracks of one process. Each has its own captures, and its recording ends at its own time. */
typedef struct
{
  const EmberProfile *profile;
  EmberTrack *const *tracks;
  guint n_tracks;
} Process;

static gboolean
is_launch (const EmberSlice *slice)
{
  return slice->purpose == EMBER_PURPOSE_LAUNCH && slice->correlation != EMBER_NONE
         && !(slice->flags & EMBER_FLAG_FAILED);
}

/* A runtime call and the driver call inside it are one launch, and either may own the work. */
static gboolean
lacks_work (const EmberTrack *track, guint index)
{
  const EmberSlice *call = &track->slices[index];

  if (!is_launch (call) || call->link != EMBER_NONE
      || (call->parent != EMBER_NONE && track->slices[call->parent].purpose == EMBER_PURPOSE_LAUNCH))
    return FALSE;
  for (guint i = index + 1; i < track->n_slices && track->slices[i].parent == index; i++)
    if (track->slices[i].link != EMBER_NONE)
      return FALSE;
  return TRUE;
}

/* Returns: (transfer full): each launch with no work, as EmberRange */
static GArray *
find_suspects (const Process *process, gboolean has_work)
{
  GArray *calls = g_array_new (FALSE, FALSE, sizeof (EmberRange));

  for (guint t = 0; t < process->n_tracks; t++)
    {
      const EmberTrack *track = process->tracks[t];

      /* A text trace, which names no threads, may have been asked for its calls alone. */
      if (!(track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_LAUNCH)) || track->repeats_ids
          || (!has_work && track->role != EMBER_TRACK_THREAD))
        continue;
      for (guint i = 0; i < track->n_slices; i++)
        if (lacks_work (track, i))
          g_array_append_vals (calls, &(EmberRange){ track->slices[i].start, ember_slice_end (&track->slices[i]) }, 1);
    }
  return calls;
}

static void
add_set (GPtrArray *sets, gint64 start, gint64 end)
{
  GArray *spans = ember_spans_new ();

  ember_spans_add (spans, start, end);
  g_ptr_array_add (sets, spans);
}

/* While a graph is captured, launches run nothing. The recording may begin or end inside a capture. */
static void
excuse_captures (const EmberTrack *track, GPtrArray *sets)
{
  gint64 begun = 0;
  guint depth = 0;

  for (const EmberSlice *slice = track->slices; slice < track->slices + track->n_slices; slice++)
    {
      if (slice->parent != EMBER_NONE && track->slices[slice->parent].purpose == slice->purpose)
        continue;
      if (slice->purpose == EMBER_PURPOSE_BEGIN_CAPTURE && depth++ == 0)
        begun = slice->start;
      else if (slice->purpose == EMBER_PURPOSE_END_CAPTURE)
        {
          depth -= depth > 0;
          add_set (sets, begun, ember_slice_end (slice));
        }
    }
  if (depth > 0)
    add_set (sets, begun, EMBER_TIME_LIMIT);
}

/* What waited behind a stream's last recorded work had not run when the recording ended.
 * Returns: when that work was launched, or absent */
static gint64
excuse_backlog (const EmberProfile *profile, const EmberTrack *stream, GPtrArray *sets)
{
  for (guint i = stream->n_slices; i-- > 0;)
    if (ember_kind_is_gpu_work (stream->slices[i].kind) && stream->slices[i].link != EMBER_NONE)
      {
        gint64 launched = ember_profile_slice (profile, stream->slices[i].link)->start;

        add_set (sets, launched, MAX (launched, stream->extent.end));
        return launched;
      }
  return EMBER_ABSENT;
}

/* Returns: (transfer full): EmberSpan */
static GArray *
find_captures (const Process *process)
{
  const guint edges = EMBER_PURPOSES (EMBER_PURPOSE_BEGIN_CAPTURE) | EMBER_PURPOSES (EMBER_PURPOSE_END_CAPTURE);
  GPtrArray *sets = g_ptr_array_new ();

  for (guint t = 0; t < process->n_tracks; t++)
    if (process->tracks[t]->purposes & edges)
      excuse_captures (process->tracks[t], sets);
  return ember_spans_unite (sets);
}

/* Returns: (transfer full): when a launch may have come too late to run within the recording, as EmberSpan */
static GArray *
find_ending (const Process *process)
{
  GPtrArray *sets = g_ptr_array_new ();
  gint64 last_launched = EMBER_ABSENT;

  for (guint t = 0; t < process->n_tracks; t++)
    if (process->tracks[t]->kinds & EMBER_KINDS_GPU_WORK)
      {
        gint64 launched = excuse_backlog (process->profile, process->tracks[t], sets);

        last_launched = MAX (last_launched, launched);
      }
  if (last_launched != EMBER_ABSENT)
    add_set (sets, last_launched, EMBER_TIME_LIMIT);
  return ember_spans_unite (sets);
}

/* All that was launched before a wait for the whole GPU has run. With several GPUs, the call does not say which.
 * Returns: the start of the last such wait, or absent */
static gint64
find_last_drain (const Process *process)
{
  const EmberGroup *gpu = NULL;
  gint64 last = EMBER_ABSENT;

  for (guint t = 0; t < process->n_tracks; t++)
    {
      const EmberTrack *track = process->tracks[t];

      if (track->kinds & EMBER_KINDS_GPU_WORK)
        {
          if (gpu && gpu != track->group)
            return EMBER_ABSENT;
          gpu = track->group;
        }
      for (guint i = 0; (track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_DEVICE_SYNC)) && i < track->n_slices; i++)
        if (track->slices[i].purpose == EMBER_PURPOSE_DEVICE_SYNC
            && !(track->slices[i].flags & (EMBER_FLAG_UNFINISHED | EMBER_FLAG_FAILED)))
          last = MAX (last, track->slices[i].start);
    }
  return last;
}

/* Work that no call was joined to may be what a suspect launched. */
static guint64
count_strays (const Process *process, gint64 since)
{
  guint64 count = 0;

  for (guint t = 0; t < process->n_tracks; t++)
    for (guint i = 0; (process->tracks[t]->kinds & EMBER_KINDS_GPU_WORK) && i < process->tracks[t]->n_slices; i++)
      {
        const EmberSlice *work = &process->tracks[t]->slices[i];

        count += work->kind == EMBER_KIND_KERNEL && work->link == EMBER_NONE && work->correlation == EMBER_NONE
                 && work->start >= since;
      }
  return count;
}

static guint64
count_launches (const Process *process)
{
  guint64 count = 0;

  for (guint t = 0; t < process->n_tracks; t++)
    for (guint i = 0; i < process->tracks[t]->n_slices; i++)
      count += is_launch (&process->tracks[t]->slices[i]) != 0;
  return count;
}

static gboolean
holds (const GArray *spans, gint64 time)
{
  return ember_spans_length_within (spans, (EmberRange){ time, time + 1 }) > 0;
}

static guint64
count_unrecorded (const Process *process)
{
  gboolean has_work = FALSE;
  gint64 first = G_MAXINT64;
  guint64 count = 0, n_late_but_run = 0;

  for (guint t = 0; t < process->n_tracks; t++)
    has_work |= (process->tracks[t]->kinds & EMBER_KINDS_GPU_WORK) != 0;

  g_autoptr (GArray) suspects = find_suspects (process, has_work);
  if (suspects->len == 0)
    return 0;

  g_autoptr (GArray) captures = find_captures (process);
  g_autoptr (GArray) ending = find_ending (process);
  gint64 drained = find_last_drain (process);
  for (guint i = 0; i < suspects->len; i++)
    {
      const EmberRange call = g_array_index (suspects, EmberRange, i);
      gboolean is_late = holds (ending, call.start);

      if (holds (captures, call.start) || (is_late && call.end > drained))
        continue;
      first = MIN (first, call.start);
      if (is_late)
        n_late_but_run++;
      else
        count++;
    }
  if (n_late_but_run * LAUNCHES_PER_REMAINDER > count_launches (process))
    count += n_late_but_run;

  guint64 n_strays = count_strays (process, first);
  return count - MIN (count, n_strays);
}

static int
compare_processes (gconstpointer one, gconstpointer other)
{
  const EmberTrack *a = *(EmberTrack *const *) one, *b = *(EmberTrack *const *) other;

  return a->group->run != b->group->run ? EMBER_COMPARE (a->group->run->number, b->group->run->number)
                                        : EMBER_COMPARE (a->process, b->process);
}

void
ember_builder_note_unrecorded (EmberBuilder *self)
{
  const EmberProfile *profile = self->profile;
  g_autofree gint64 *missing = g_new0 (gint64, self->runs->len + 1); /* by run */
  g_autofree EmberTrack **tracks = g_memdup2 (profile->tracks, (profile->n_tracks + 1) * sizeof (EmberTrack *));

  qsort (tracks, profile->n_tracks, sizeof (EmberTrack *), compare_processes);
  for (guint first = 0, end = 0; first < profile->n_tracks; first = end)
    {
      const EmberRun *run = tracks[first]->group->run;

      while (end < profile->n_tracks && compare_processes (&tracks[first], &tracks[end]) == 0)
        end++;
      if (!run->states_its_losses)
        missing[run->number] += (gint64) count_unrecorded (&(Process){ profile, tracks + first, end - first });
    }
  /* A kernel with no timestamp has a record, though no call is joined to it. */
  for (guint i = 0; i < self->totals->len; i++)
    {
      const EmberTotal *total = ember_builder_get_total (self, i);

      missing[total->run->number] -= total->kind == EMBER_KIND_KERNEL && (total->flags & EMBER_FLAG_UNTIMED);
    }
  for (guint i = 0; i < self->runs->len; i++)
    {
      const EmberRun *run = self->runs->pdata[i];

      self->file = run->file;
      /* So has one that the range profiler measured. */
      if (missing[run->number] > 0)
        missing[run->number] -= (gint64) ember_builder_count_notes (self, EMBER_NOTE_PLACEHOLDER_TIMES);
      ember_builder_note_full (self, EMBER_NOTE_MISSING_GPU_WORK, EMBER_NO_POSITION,
                               (guint64) MAX (missing[run->number], 0), NULL);
    }
  self->file = NULL;
}
