/* Finds kernels that were launched and have no record on the GPU: a profiler whose buffers fill drops them in silence.
 */
#include "model/ember-builder-private.h"

/* The tracks of one run. */
typedef struct
{
  const EmberProfile *profile;
  EmberTrack *const *tracks;
  guint n_tracks;
} Run;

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

/* Returns: (transfer full): the start of each launch with no work */
static GArray *
find_suspects (const Run *run, gboolean has_work)
{
  GArray *starts = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint t = 0; t < run->n_tracks; t++)
    {
      const EmberTrack *track = run->tracks[t];

      /* A text trace, which names no threads, may have been asked for its calls alone. */
      if (!(track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_LAUNCH)) || track->repeats_ids
          || (!has_work && track->role != EMBER_TRACK_THREAD))
        continue;
      for (guint i = 0; i < track->n_slices; i++)
        if (lacks_work (track, i))
          g_array_append_val (starts, track->slices[i].start);
    }
  return starts;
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

/* Returns: (transfer full): when a launch may lack its work though nothing was dropped, as EmberSpan */
static GArray *
find_excuses (const Run *run)
{
  const guint captures = EMBER_PURPOSES (EMBER_PURPOSE_BEGIN_CAPTURE) | EMBER_PURPOSES (EMBER_PURPOSE_END_CAPTURE);
  GPtrArray *sets = g_ptr_array_new ();
  gint64 last_launched = EMBER_ABSENT;

  for (guint t = 0; t < run->n_tracks; t++)
    {
      gint64 launched = EMBER_ABSENT;

      if (run->tracks[t]->purposes & captures)
        excuse_captures (run->tracks[t], sets);
      if (run->tracks[t]->kinds & EMBER_KINDS_GPU_WORK)
        launched = excuse_backlog (run->profile, run->tracks[t], sets);
      last_launched = MAX (last_launched, launched);
    }
  if (last_launched != EMBER_ABSENT)
    add_set (sets, last_launched, EMBER_TIME_LIMIT);
  return ember_spans_unite (sets);
}

/* Work that no call was joined to, or that has no timestamp, may be what a suspect launched. */
static guint64
count_strays (const Run *run, gint64 since)
{
  guint64 count = 0;

  for (guint t = 0; t < run->n_tracks; t++)
    for (guint i = 0; (run->tracks[t]->kinds & EMBER_KINDS_GPU_WORK) && i < run->tracks[t]->n_slices; i++)
      {
        const EmberSlice *work = &run->tracks[t]->slices[i];

        count += work->kind == EMBER_KIND_KERNEL && work->link == EMBER_NONE && work->correlation == EMBER_NONE
                 && work->start >= since;
      }
  return count;
}

static guint64
count_unrecorded (const Run *run, guint64 n_untimed)
{
  gboolean has_work = FALSE;
  gint64 first = G_MAXINT64;
  guint64 count = 0;

  for (guint t = 0; t < run->n_tracks; t++)
    has_work |= (run->tracks[t]->kinds & EMBER_KINDS_GPU_WORK) != 0;

  g_autoptr (GArray) suspects = find_suspects (run, has_work);
  g_autoptr (GArray) excuses = suspects->len > 0 ? find_excuses (run) : NULL;
  for (guint i = 0; i < suspects->len; i++)
    {
      gint64 start = g_array_index (suspects, gint64, i);

      if (ember_spans_length_within (excuses, (EmberRange){ start, start + 1 }) == 0)
        {
          first = MIN (first, start);
          count++;
        }
    }

  guint64 n_found = count > 0 ? n_untimed + count_strays (run, first) : 0;
  return count - MIN (count, n_found);
}

void
ember_builder_note_unrecorded (EmberBuilder *self)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint64 *untimed = g_new0 (guint64, self->runs->len + 1);

  for (guint i = 0; i < self->totals->len; i++)
    {
      const EmberTotal *total = ember_builder_get_total (self, i);

      untimed[total->run->number] += total->kind == EMBER_KIND_KERNEL && (total->flags & EMBER_FLAG_UNTIMED);
    }
  for (guint first = 0, end = 0; first < profile->n_tracks; first = end)
    {
      const EmberRun *run = profile->tracks[first]->group->run;

      while (end < profile->n_tracks && profile->tracks[end]->group->run == run)
        end++;
      self->file = run->file;
      if (!run->states_its_losses)
        ember_builder_note_full (
            self, EMBER_NOTE_MISSING_GPU_WORK, EMBER_NO_POSITION,
            count_unrecorded (&(Run){ profile, profile->tracks + first, end - first }, untimed[run->number]), NULL);
    }
  self->file = NULL;
}
