#include "render/ember-activity.h"

#include "model/ember-index.h"
#include "model/ember-kept.h"
#include "query/relations/ember-steps.h"

#include <math.h>

enum
{
  MAX_SURVEYED_TRACKS = 256,
  DWARFING = 4,    /* the run is at least this many times as long as the work */
  STRAY_PARTS = 20 /* one part in this of the GPUs' time may lie outside the work, as a warm-up does */
};

static void
add_thread_activity (EmberActivity *self, const EmberProfile *profile, const EmberTrack *track, GArray *blocks)
{
  double bin_length = (double) MAX (profile->span, 1) / EMBER_ACTIVITY_BINS;

  for (guint row = 0; row < MIN (track->n_rows, 3) && !track->is_background; row++)
    {
      ember_track_get_blocks (track, row, track->extent, (guint) MAX (ilogb (bin_length), 0), blocks);
      for (const EmberBlock *block = (EmberBlock *) blocks->data; block < (EmberBlock *) blocks->data + blocks->len;
           block++)
        {
          double first = (double) block->start / bin_length, end = (double) block->end / bin_length;

          for (guint bin = (guint) first; bin < end && bin < EMBER_ACTIVITY_BINS && block->kind != EMBER_KIND_OVERVIEW;
               bin++)
            self->cpu[bin] += (float) ((MIN (end, bin + 1) - MAX (first, bin)) * block->busy
                                       / (double) MAX (block->end - block->start, 1));
        }
    }
}

static void
add_gpu_activity (EmberActivity *self, const EmberProfile *profile, const GArray *busy)
{
  double bin_length = (double) MAX (profile->span, 1) / EMBER_ACTIVITY_BINS;

  for (guint bin = 0; bin < EMBER_ACTIVITY_BINS && busy->len > 0; bin++)
    self->gpu[bin] += (float) ember_spans_length_within (
        busy, (EmberRange){ (gint64) (bin * bin_length), (gint64) ((bin + 1) * bin_length) });
}

static void
normalize (float *bins)
{
  float peak = 0;

  for (guint i = 0; i < EMBER_ACTIVITY_BINS; i++)
    peak = MAX (peak, bins[i]);
  for (guint i = 0; i < EMBER_ACTIVITY_BINS && peak > 0; i++)
    bins[i] /= peak;
}

/* The shortest stretch that holds nearly all of @busy, and then whatever follows or precedes it closely. */
static EmberRange
find_bulk (const GArray *busy)
{
  const EmberSpan *spans = (const EmberSpan *) busy->data;
  gint64 needed = ember_spans_length (busy) - ember_spans_length (busy) / STRAY_PARTS;
  guint first = 0, last = busy->len - 1;

  for (guint low = 0, high = 0; high < busy->len; high++)
    for (; low <= high && spans[high].before + spans[high].end - spans[high].start - spans[low].before >= needed; low++)
      if (spans[high].end - spans[low].start < spans[last].end - spans[first].start)
        {
          first = low;
          last = high;
        }

  gint64 near = (spans[last].end - spans[first].start) / 8;
  while (first > 0 && spans[first].start - spans[first - 1].end <= near)
    first--;
  while (last + 1 < busy->len && spans[last + 1].start - spans[last].end <= near)
    last++;
  return (EmberRange){ spans[first].start, spans[last].end };
}

static EmberRange
find_work (const EmberProfile *profile)
{
  g_autoptr (GArray) busy = ember_profile_unite_busy (profile);
  EmberRange work = busy->len > 0 ? find_bulk (busy) : (EmberRange){ G_MAXINT64, 0 };
  guint n_steps = 0;
  const EmberStep *steps = ember_get_steps (profile, NULL, &n_steps);

  if (n_steps > 0)
    work = (EmberRange){ MIN (work.start, steps[0].time.start), MAX (work.end, steps[n_steps - 1].time.end) };
  return work.start < work.end && work.end - work.start <= profile->span / DWARFING ? work : EMBER_ALL_TIME;
}

static gpointer
survey (const EmberProfile *profile, gconstpointer unused)
{
  EmberActivity *self = g_new0 (EmberActivity, 1);
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (EmberBlock));

  for (guint i = 0; i < profile->n_tracks; i += profile->n_tracks / MAX_SURVEYED_TRACKS + 1)
    if (profile->tracks[i]->group->device == EMBER_ABSENT)
      add_thread_activity (self, profile, profile->tracks[i], blocks);
  for (guint i = 0; i < profile->n_groups; i++)
    add_gpu_activity (self, profile, profile->groups[i]->busy);
  normalize (self->cpu);
  normalize (self->gpu);
  self->work = find_work (profile);
  return self;
}

const EmberActivity *
ember_get_activity (const EmberProfile *profile)
{
  static const EmberKeptType type = { survey, g_free };

  return ember_profile_keep (profile, &type, NULL);
}
