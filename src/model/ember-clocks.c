/* Decides which timestamps are real, and puts all runs on one clock that starts at zero. */
#include "base/ember-parallel.h"
#include "model/ember-builder-private.h"

#define HOUR (3600 * EMBER_SECOND)
#define YEAR (8760 * HOUR)
#define NO_TIME ((EmberRange){ G_MAXINT64, G_MININT64 })

enum
{
  STRAY_GAP_FACTOR = 10
};

typedef struct
{
  EmberRange extent; /* of all that does not start at zero */
  gboolean has_doubtful;
} Survey;

typedef struct
{
  GPtrArray *tracks;
  Survey *surveys;
} Surveying;

static void
extend (EmberRange *range, gint64 start, gint64 end)
{
  range->start = MIN (range->start, start);
  range->end = MAX (range->end, end);
}

static void
survey_track (guint index, gpointer data)
{
  Surveying *surveying = data;
  const EmberTrack *track = surveying->tracks->pdata[index];
  Survey survey = { NO_TIME, FALSE };

  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];

      if (slice->start == 0 || slice->start == EMBER_ABSENT)
        survey.has_doubtful = TRUE;
      else
        extend (&survey.extent, slice->start, ember_slice_end (slice));
    }
  for (guint i = 0; track->points && i < track->points->len; i++)
    {
      gint64 time = g_array_index (track->points, EmberPoint, i).time;

      if (time == 0)
        survey.has_doubtful = TRUE;
      else
        extend (&survey.extent, time, time);
    }
  surveying->surveys[index] = survey;
}

/* Zero is also where many clocks honestly start, so it is stray only when far from everything else. */
static gboolean
is_stray_zero (gint64 duration, EmberRange rest)
{
  return rest.start <= rest.end && rest.start > (duration > 0 ? HOUR : EMBER_SECOND)
         && (rest.start > YEAR || rest.start / STRAY_GAP_FACTOR > rest.end - rest.start);
}

static void
make_untimed (EmberBuilder *self, const EmberTrack *track, const EmberSlice *slice)
{
  EmberTotal *total = ember_builder_add_total (self, slice->kind, slice->name, NULL);

  total->run = track->group->run;
  total->device = track->group->device != EMBER_ABSENT ? track->group : NULL;
  total->flags = EMBER_FLAG_UNTIMED | (slice->flags & EMBER_FLAG_COMMUNICATION);
  total->calls = 1;
  total->bytes = g_array_index (self->details, EmberDetail, slice->detail).bytes;
  /* A duration of years is an end timestamp less the missing start. */
  if (slice->duration > 0 && slice->duration < YEAR)
    total->total = total->self = total->min = total->max = slice->duration;
  self->file = total->run->file;
  ember_builder_note (self, EMBER_NOTE_UNTIMED, EMBER_NO_POSITION);
}

static void
remove_untimed (EmberBuilder *self, EmberTrack *track, EmberRange rest, EmberRange *extent)
{
  guint kept = 0;

  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice slice = track->slices[i];

      if (slice.start == EMBER_ABSENT || (slice.start == 0 && is_stray_zero (slice.duration, rest)))
        make_untimed (self, track, &slice);
      else
        {
          extend (extent, slice.start, ember_slice_end (&slice));
          track->slices[kept++] = slice;
        }
    }
  track->n_slices = kept;
  if (!track->points)
    return;

  EmberPoint *points = (EmberPoint *) track->points->data;
  for (guint i = 0; i < track->points->len; i++)
    if (points[i].time != 0 || !is_stray_zero (0, rest))
      {
        extend (extent, points[i].time, points[i].time);
        points[kept++] = points[i];
      }
  self->file = track->group->run->file;
  ember_builder_note_full (self, EMBER_NOTE_UNTIMED_VALUE, EMBER_NO_POSITION, track->points->len - kept, NULL);
  g_array_set_size (track->points, kept);
}

static gint64
get_epoch (const EmberRun *run, EmberRange extent)
{
  if (extent.start > 30 * YEAR)
    return 0;
  return run->epoch >= 0 && run->epoch <= EMBER_TIME_LIMIT - MAX (extent.end, 0) ? run->epoch : EMBER_ABSENT;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberRange *) a)->start, ((const EmberRange *) b)->start);
}

/* Returns: the stretch of wall time that most runs cover between them; no time unless two overlap */
static EmberRange
find_shared_time (const EmberBuilder *self, const EmberRange *extents)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (EmberRange));
  EmberRange best = NO_TIME, chain = NO_TIME;

  for (guint i = 0; i < self->runs->len; i++)
    {
      gint64 epoch = extents[i].start <= extents[i].end ? get_epoch (self->runs->pdata[i], extents[i]) : EMBER_ABSENT;

      if (epoch != EMBER_ABSENT)
        g_array_append_vals (times, &(EmberRange){ epoch + extents[i].start, epoch + extents[i].end }, 1);
    }
  g_array_sort (times, compare_starts);
  for (guint i = 0, count = 0, most = 1; i < times->len; i++)
    {
      const EmberRange time = g_array_index (times, EmberRange, i);

      count = time.start <= chain.end ? count + 1 : 1;
      chain = (EmberRange){ count > 1 ? chain.start : time.start, MAX (chain.end, time.end) };
      best = count > most ? chain : best;
      most = MAX (most, count);
    }
  return best;
}

/* The ranks of one job overlap on the wall clock. Repeated runs do not, and are better seen from a common start. */
static gint64 *
align_runs (EmberBuilder *self, const EmberRange *extents)
{
  gint64 *shifts = g_new0 (gint64, self->runs->len);
  g_autofree gint64 *origins = g_new0 (gint64, self->runs->len);
  const EmberRange shared = find_shared_time (self, extents);
  guint n_timed = 0;

  for (guint i = 0; i < self->runs->len; i++)
    {
      if (extents[i].start > extents[i].end)
        continue;

      const EmberRun *run = self->runs->pdata[i];
      gint64 epoch = get_epoch (run, extents[i]), start = ember_add (epoch, extents[i].start);
      gboolean is_aligned = epoch != EMBER_ABSENT && start >= shared.start && start <= shared.end;

      n_timed++;
      origins[i] = is_aligned ? shared.start : start;
      shifts[i] = ember_or_zero (epoch) - origins[i];
      self->file = run->file;
      if (!is_aligned && shared.start <= shared.end)
        ember_builder_note (self, EMBER_NOTE_STRAY_RUN, EMBER_NO_POSITION);
    }
  for (guint i = 0; i < self->groups->len; i++)
    {
      EmberGroup *group = self->groups->pdata[i];

      group->origin = origins[group->run->number - 1];
    }
  self->file = NULL;
  if (n_timed > 1 && shared.start > shared.end)
    ember_builder_note (self, EMBER_NOTE_UNALIGNED, EMBER_NO_POSITION);
  return shifts;
}

gint64 *
ember_builder_settle_clocks (EmberBuilder *self)
{
  g_autofree Survey *surveys = g_new (Survey, self->tracks->len);
  g_autofree EmberRange *rests = g_new0 (EmberRange, self->runs->len);

  ember_parallel_for (self->tracks->len, survey_track, &(Surveying){ self->tracks, surveys });
  for (guint i = 0; i < self->runs->len; i++)
    rests[i] = NO_TIME;
  for (guint i = 0; i < self->tracks->len; i++)
    {
      const EmberTrack *track = self->tracks->pdata[i];

      if (!track->is_background)
        extend (&rests[track->group->run->number - 1], surveys[i].extent.start, surveys[i].extent.end);
    }

  g_autofree EmberRange *extents = g_memdup2 (rests, self->runs->len * sizeof *rests);
  for (guint i = 0; i < self->tracks->len; i++)
    {
      EmberTrack *track = self->tracks->pdata[i];
      guint run = track->group->run->number - 1;

      track->extent = surveys[i].extent;
      /* With nothing in front of it, the background is the run. */
      track->is_background &= rests[run].start <= rests[run].end;
      if (surveys[i].has_doubtful)
        remove_untimed (self, track, rests[run], &track->extent);
      if (!track->is_background)
        extend (&extents[run], track->extent.start, track->extent.end);
    }
  return align_runs (self, extents);
}
