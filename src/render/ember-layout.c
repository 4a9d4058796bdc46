#include "render/ember-layout.h"

#include "base/ember-bisect.h"
#include "model/ember-index.h"

#include <math.h>

enum
{
  COLLAPSED = 1 << 0,
  PINNED = 1 << 1,
  GROUP_COLLAPSED = 1 << 2 /* kept on the group's first track */
};
enum
{
  MAX_OPEN_ROWS = 40,
  MAX_COLLAPSED_ROWS = 8,
  MAX_SURVEYED_TRACKS = 256
};

static void
add_thread_activity (EmberLayout *self, const EmberTrack *track, GArray *blocks)
{
  double bin_length = (double) MAX (self->profile->span, 1) / EMBER_ACTIVITY_BINS;

  for (guint row = 0; row < MIN (track->n_rows, 3); row++)
    {
      ember_track_get_blocks (track, row, track->extent, (guint) MAX (ilogb (bin_length), 0), blocks);
      for (const EmberBlock *block = (EmberBlock *) blocks->data; block < (EmberBlock *) blocks->data + blocks->len;
           block++)
        {
          double first = (double) block->start / bin_length, end = (double) block->end / bin_length;

          for (guint bin = (guint) first; bin < end && bin < EMBER_ACTIVITY_BINS && block->kind != EMBER_KIND_OVERVIEW;
               bin++)
            self->cpu_activity[bin] += (float) ((MIN (end, bin + 1) - MAX (first, bin)) * block->busy
                                                / (double) MAX (block->end - block->start, 1));
        }
    }
}

static void
add_gpu_activity (EmberLayout *self, const GArray *busy)
{
  double bin_length = (double) MAX (self->profile->span, 1) / EMBER_ACTIVITY_BINS;

  for (guint bin = 0; bin < EMBER_ACTIVITY_BINS && busy->len > 0; bin++)
    self->gpu_activity[bin] += (float) ember_spans_length_within (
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

EmberLayout *
ember_layout_new (const EmberProfile *profile)
{
  EmberLayout *self = g_new0 (EmberLayout, 1);
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (EmberBlock));

  self->profile = ember_profile_ref (profile);
  self->pinned = g_array_new (FALSE, FALSE, sizeof (EmberBand));
  self->scrolled = g_array_new (FALSE, FALSE, sizeof (EmberBand));
  self->states = g_new0 (guint8, profile->n_tracks);
  self->tints = g_new0 (guint8, ember_strings_count (profile->strings));
  for (guint i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = profile->tracks[i];

      if (track->n_rows > MAX_OPEN_ROWS || (track->n_rows > 3 && track->group->device != EMBER_ABSENT))
        self->states[i] = COLLAPSED;
      if (track->group->device == EMBER_ABSENT && i % (profile->n_tracks / MAX_SURVEYED_TRACKS + 1) == 0)
        add_thread_activity (self, track, blocks);
    }
  for (guint i = 0; i < profile->n_groups; i++)
    add_gpu_activity (self, profile->groups[i]->busy);
  normalize (self->cpu_activity);
  normalize (self->gpu_activity);
  return self;
}

void
ember_layout_free (EmberLayout *self)
{
  ember_profile_unref (self->profile);
  g_array_unref (self->pinned);
  g_array_unref (self->scrolled);
  g_free (self->states);
  g_free (self->tints);
  g_free (self);
}

static void
add_band (EmberLayout *self, EmberBand band)
{
  double *bottom = band.is_pinned ? &self->pinned_height : &self->scrolled_height;

  band.y = *bottom;
  *bottom += band.height;
  g_array_append_val (band.is_pinned ? self->pinned : self->scrolled, band);
}

static EmberBand
make_band (const EmberLayout *self, guint index)
{
  const EmberTrack *track = self->profile->tracks[index];
  EmberBand band = { track->group,
                     track,
                     index,
                     (self->states[index] & COLLAPSED) != 0,
                     (self->states[index] & PINNED) != 0,
                     .padding = round (self->unit / 6) };

  band.n_rows = MAX (1, band.is_collapsed ? MIN (track->n_rows, MAX_COLLAPSED_ROWS) : track->n_rows);
  band.row_height = band.is_collapsed ? self->unit / band.n_rows : track->points ? self->unit * 2 : self->unit + 1;
  band.height = band.n_rows * band.row_height + 2 * band.padding;
  return band;
}

/* GPUs come first: a deep stack of CPU calls would push them off the screen. A profiler's own span comes last. */
static int
section_of (const EmberProfile *profile, guint first)
{
  for (guint i = first; i < profile->n_tracks && profile->tracks[i]->group == profile->tracks[first]->group; i++)
    if (profile->tracks[i]->points || (profile->tracks[i]->kinds & EMBER_KINDS_DEFAULT))
      return profile->tracks[i]->group->device != EMBER_ABSENT ? 0 : 1;
  return 2;
}

static void
arrange (EmberLayout *self)
{
  const EmberProfile *profile = self->profile;

  g_array_set_size (self->pinned, 0);
  g_array_set_size (self->scrolled, 0);
  self->pinned_height = self->scrolled_height = 0;
  for (int section = 0; section < 3; section++)
    for (guint first = 0, end = 0; first < profile->n_tracks; first = end)
      {
        const EmberGroup *group = profile->tracks[first]->group;
        gboolean is_collapsed = (self->states[first] & GROUP_COLLAPSED) != 0;

        while (end < profile->n_tracks && profile->tracks[end]->group == group)
          end++;
        if (section_of (profile, first) != section)
          continue;
        add_band (self, (EmberBand){ group, NULL, first, is_collapsed, .height = round (self->unit * 1.35) });
        for (guint i = first; i < end; i++)
          if (!is_collapsed || (self->states[i] & PINNED))
            add_band (self, make_band (self, i));
      }
}

void
ember_layout_set_unit (EmberLayout *self, double unit)
{
  if (self->unit == unit)
    return;
  self->unit = unit;
  arrange (self);
}

static char *
identify (const EmberLayout *self, guint index)
{
  const EmberTrack *track = self->profile->tracks[index];

  /* A process's name often holds its id, which changes from run to run; its place does not. */
  return g_strdup_printf ("%u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", track->group->run->number,
                          track->group->device, track->group->device == EMBER_ABSENT ? track->group->order : 0,
                          ember_profile_string (self->profile, track->name));
}

void
ember_layout_inherit (EmberLayout *self, const EmberLayout *old)
{
  g_autoptr (GHashTable) states = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < old->profile->n_tracks; i++)
    g_hash_table_insert (states, identify (old, i), &old->states[i]);
  for (guint i = 0; i < self->profile->n_tracks; i++)
    {
      g_autofree char *identity = identify (self, i);
      const guint8 *state = g_hash_table_lookup (states, identity);

      if (state)
        self->states[i] = *state;
    }
  self->unit = old->unit;
  arrange (self);
}

void
ember_layout_toggle_collapsed (EmberLayout *self, const EmberBand *band)
{
  self->states[band->index] ^= band->track ? COLLAPSED : GROUP_COLLAPSED;
  arrange (self);
}

static guint
index_of (const EmberLayout *self, const EmberTrack *track)
{
  guint index = 0;

  while (self->profile->tracks[index] != track)
    index++;
  return index;
}

void
ember_layout_toggle_pinned (EmberLayout *self, const EmberTrack *track)
{
  self->states[index_of (self, track)] ^= PINNED;
  arrange (self);
}

void
ember_layout_expose (EmberLayout *self, const EmberTrack *track)
{
  guint index = index_of (self, track);

  self->states[index] &= ~COLLAPSED;
  while (index > 0 && self->profile->tracks[index - 1]->group == track->group)
    index--;
  self->states[index] &= ~GROUP_COLLAPSED;
  arrange (self);
}

guint
ember_layout_count_bands (const EmberLayout *self)
{
  return self->pinned->len + self->scrolled->len;
}

const EmberBand *
ember_layout_get_band (const EmberLayout *self, guint index)
{
  return index < self->pinned->len ? &g_array_index (self->pinned, EmberBand, index)
                                   : &g_array_index (self->scrolled, EmberBand, index - self->pinned->len);
}

static const EmberBand *
find_band (const EmberLayout *self, const EmberGroup *group, const EmberTrack *track)
{
  for (guint i = 0; i < ember_layout_count_bands (self); i++)
    if (ember_layout_get_band (self, i)->track == track && ember_layout_get_band (self, i)->group == group)
      return ember_layout_get_band (self, i);
  return NULL;
}

const EmberBand *
ember_layout_find (const EmberLayout *self, const EmberTrack *track)
{
  return find_band (self, track->group, track);
}

const EmberBand *
ember_layout_find_header (const EmberLayout *self, const EmberGroup *group)
{
  return find_band (self, group, NULL);
}

const EmberBand *
ember_layout_find_place (const EmberLayout *self, const EmberTrack *track)
{
  const EmberBand *band = ember_layout_find (self, track);

  return band ? band : ember_layout_find_header (self, track->group);
}

static gboolean
ends_by (const void *bands, guint index, gint64 y)
{
  const EmberBand *band = (const EmberBand *) bands + index;

  return band->y + band->height <= (double) y;
}

guint
ember_bands_seek (const GArray *bands, double y)
{
  return ember_bisect (bands->data, 0, bands->len, ends_by, (gint64) floor (y));
}
