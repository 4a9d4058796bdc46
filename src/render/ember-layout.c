#include "render/ember-layout.h"

#include "base/ember-bisect.h"
#include "model/ember-index.h"
#include "render/ember-excerpts.h"

#include <math.h>

enum
{
  MAX_COLLAPSED_ROWS = 8,
  OUTLINE_ROWS = 2,    /* a step and its parts */
  MIN_THREAD_ROWS = 3, /* that the first screen shows */
  USUAL_NAMES_WIDTH = 11,
  MIN_NAMES_WIDTH = 3,
  MAX_NAMES_WIDTH = 60
};
#define MIN_SCALE 0.1
#define MAX_SCALE 8.0

EmberLayout *
ember_layout_new (const EmberProfile *profile)
{
  EmberLayout *self = g_new0 (EmberLayout, 1);

  self->profile = ember_profile_ref (profile);
  self->root = ember_lanes_new (profile);
  self->pinned = g_array_new (FALSE, FALSE, sizeof (EmberBand));
  self->scrolled = g_array_new (FALSE, FALSE, sizeof (EmberBand));
  self->filter = g_strdup ("");
  self->paints = g_new0 (EmberPaint, ember_strings_count (profile->strings));
  self->no_group = (EmberGroup){ .device = EMBER_ABSENT, .busy = ember_spans_new () };
  return self;
}

void
ember_layout_free (EmberLayout *self)
{
  ember_layout_unpair (self);
  ember_lane_free (self->root);
  ember_profile_unref (self->profile);
  g_array_unref (self->pinned);
  g_array_unref (self->scrolled);
  g_array_unref (self->no_group.busy);
  g_free (self->filter);
  g_free (self->paints);
  g_free (self);
}

static guint
count_rows (const EmberLane *lane)
{
  return lane && ember_lane_get_drawn (lane) ? MAX (ember_lane_get_drawn (lane)->n_rows, 1) : 1;
}

static gboolean
is_counter (const EmberLane *lane)
{
  return lane && lane->track && lane->track->points;
}

/* Twins are as tall as the taller. */
static double
get_usual_height (const EmberLayout *self, const EmberLane *lane)
{
  return is_counter (lane) || is_counter (lane->twin)
             ? self->unit * 2
             : MAX (count_rows (lane), count_rows (lane->twin)) * (self->unit + 1);
}

static EmberBand
make_band (const EmberLayout *self, EmberLane *lane)
{
  EmberBand band = { lane, lane->group, lane->track, ember_lane_get_drawn (lane), lane->state.is_collapsed };
  guint most_rows = MAX (count_rows (lane), count_rows (lane->twin));

  if (ember_lane_holds_lanes (lane))
    {
      band.is_collapsed &= !*self->filter;
      band.height = round (self->unit * (lane->type == EMBER_LANE_HEADER ? 1.35 : 1.1));
      return band;
    }
  band.is_pinned = lane->state.is_pinned;
  band.padding = round (self->unit / 6);
  if (band.is_collapsed)
    most_rows = MIN (most_rows, lane->state.keeps_outline ? OUTLINE_ROWS : MAX_COLLAPSED_ROWS);
  band.n_rows = MIN (count_rows (lane), most_rows);
  band.row_height = band.is_collapsed ? self->unit / (lane->state.keeps_outline ? 1 : most_rows)
                                      : MAX (round (get_usual_height (self, lane) * lane->state.scale / most_rows), 1);
  band.height = MAX (most_rows * band.row_height, self->unit) + 2 * band.padding;
  return band;
}

static void
add_band (EmberLayout *self, EmberLane *lane)
{
  EmberBand band = make_band (self, lane);
  double *bottom = band.is_pinned ? &self->pinned_height : &self->scrolled_height;

  band.y = *bottom;
  *bottom += band.height;
  g_array_append_val (band.is_pinned ? self->pinned : self->scrolled, band);
}

static gboolean
title_holds (const EmberLane *lane, const char *folded_text)
{
  g_autofree char *valid = lane && lane->title ? g_utf8_make_valid (lane->title, -1) : NULL;
  g_autofree char *title = valid ? g_utf8_casefold (valid, -1) : NULL;

  return title && strstr (title, folded_text);
}

/* A track matches by its own title or its header's. */
static gboolean
matches (const EmberLane *lane, const char *folded_text)
{
  for (; *folded_text && lane; lane = lane->parent)
    if (lane->type != EMBER_LANE_FOLD && (title_holds (lane, folded_text) || title_holds (lane->twin, folded_text)))
      return TRUE;
  return !*folded_text;
}

/* A filter opens what holds its matches, and leaves out what holds none. */
static void
arrange_own (EmberLayout *self)
{
  g_autoptr (GPtrArray) all = ember_lane_list (self->root);
  g_autofree char *text = g_utf8_casefold (self->filter, -1);
  g_autoptr (GHashTable) holders = g_hash_table_new (NULL, NULL);

  g_array_set_size (self->pinned, 0);
  g_array_set_size (self->scrolled, 0);
  self->pinned_height = self->scrolled_height = 0;
  for (guint i = 0; *text && i < all->len; i++)
    if (!ember_lane_holds_lanes (all->pdata[i]) && matches (all->pdata[i], text))
      for (EmberLane *lane = all->pdata[i]; lane; lane = lane->parent)
        g_hash_table_add (holders, lane);
  for (guint i = 0; i < all->len; i++)
    {
      EmberLane *lane = all->pdata[i];
      gboolean is_hidden = lane->state.is_hidden, is_folded = FALSE;

      lane->state.scale = CLAMP (lane->state.scale, MIN_SCALE, MAX_SCALE);
      lane->state.is_pinned &= !ember_lane_holds_lanes (lane);
      for (const EmberLane *above = lane->parent; above; above = above->parent)
        {
          is_hidden |= above->state.is_hidden;
          is_folded |= above->state.is_collapsed;
        }
      if (!is_hidden && (lane->state.is_pinned || (*text ? g_hash_table_contains (holders, lane) : !is_folded)))
        add_band (self, lane);
    }
}

static void
copy_to_twin (EmberLayout *self)
{
  g_autoptr (GPtrArray) all = ember_lane_list (self->root);

  g_ptr_array_add (all, self->root);
  for (guint i = 0; i < all->len; i++)
    {
      const EmberLane *lane = all->pdata[i];

      lane->twin->state = lane->state;
      for (guint child = 0; child < lane->children->len; child++)
        lane->twin->children->pdata[child] = ((EmberLane *) lane->children->pdata[child])->twin;
    }
  g_free (self->twin->filter);
  self->twin->filter = g_strdup (self->filter);
  self->twin->unit = self->unit;
  self->twin->names_width = self->names_width;
  self->twin->is_settled = self->is_settled;
  self->twin->cursor = self->cursor ? self->cursor->twin : NULL;
}

void
ember_layout_arrange (EmberLayout *self)
{
  if (self->twin)
    {
      copy_to_twin (self);
      arrange_own (self->twin);
    }
  arrange_own (self);
}

void
ember_layout_set_unit (EmberLayout *self, double unit)
{
  if (self->unit == unit)
    return;
  self->unit = unit;
  ember_layout_arrange (self);
}

static gboolean
has_gpu_work (const EmberLane *header)
{
  return header->group->busy->len > 0 || (header->twin && header->twin->group->busy->len > 0);
}

static const EmberBand *
find_first_thread (const EmberLayout *self)
{
  for (guint i = 0; i < self->scrolled->len; i++)
    if (ember_lane_is_thread (g_array_index (self->scrolled, EmberBand, i).lane))
      return &g_array_index (self->scrolled, EmberBand, i);
  return NULL;
}

/* Returns: how far below @height the first rows of the first thread end */
static double
measure_excess (const EmberLayout *self, double height)
{
  const EmberBand *thread = find_first_thread (self);

  return thread ? thread->y + MIN (thread->height, MIN_THREAD_ROWS * thread->row_height + 2 * thread->padding) - height
                : 0;
}

static double
measure_content (const EmberLayout *self, const EmberLane *header)
{
  double height = 0;

  for (guint i = 0; i < header->children->len; i++)
    height += make_band (self, header->children->pdata[i]).height;
  return height;
}

void
ember_layout_fit (EmberLayout *self, double height)
{
  GPtrArray *headers = self->root->children;
  double excess = self->is_settled ? 0 : measure_excess (self, height);

  self->is_settled = TRUE;
  if (excess <= 0 || !has_gpu_work (headers->pdata[0]))
    return;

  EmberLane *process = find_first_thread (self)->lane->parent, *first = headers->pdata[0];
  guint place = 0;
  g_ptr_array_find (headers, process, &place);
  for (guint i = place; i-- > 1 && excess > 0;)
    {
      EmberLane *header = headers->pdata[i];

      excess -= header->state.is_collapsed ? 0 : measure_content (self, header);
      header->state.is_collapsed = TRUE;
    }
  if (excess > 0 && place > 1)
    ember_layout_move (self, process, first, TRUE);
  ember_layout_arrange (self);
  /* The work matters more than the ranges and counters under it. */
  for (guint i = first->children->len; i-- > 0 && measure_excess (self, height) > 0;)
    {
      ((EmberLane *) first->children->pdata[i])->state.is_collapsed = TRUE;
      ember_layout_arrange (self);
    }
  first->state.is_collapsed = measure_excess (self, height) > (MIN_THREAD_ROWS - 1) * self->unit;
  ember_layout_arrange (self);
}

static int
compare_first_places (gconstpointer one, gconstpointer other)
{
  return EMBER_COMPARE ((*(EmberLane *const *) one)->first_place, (*(EmberLane *const *) other)->first_place);
}

void
ember_layout_reset (EmberLayout *self)
{
  g_autoptr (GPtrArray) all = ember_lane_list (self->root);

  g_ptr_array_sort (self->root->children, compare_first_places);
  for (guint i = 0; i < all->len; i++)
    {
      EmberLane *lane = all->pdata[i];

      lane->state = lane->first_state;
      g_ptr_array_sort (lane->children, compare_first_places);
    }
  self->names_width = 0;
  self->is_settled = FALSE;
  ember_layout_set_filter (self, "");
}

void
ember_layout_set_state (EmberLayout *self, EmberLane *lane, EmberLaneState state)
{
  lane->state = state;
  ember_layout_arrange (self);
}

void
ember_layout_toggle_collapsed (EmberLayout *self, EmberLane *lane)
{
  lane->state.is_collapsed = !lane->state.is_collapsed;
  ember_layout_arrange (self);
}

void
ember_layout_toggle_pinned (EmberLayout *self, EmberLane *lane)
{
  lane->state.is_pinned = !lane->state.is_pinned;
  ember_layout_arrange (self);
}

void
ember_layout_set_height (EmberLayout *self, EmberLane *lane, double height)
{
  lane->state.is_collapsed = FALSE;
  lane->state.scale = MAX (height - 2 * round (self->unit / 6), self->unit) / get_usual_height (self, lane);
  ember_layout_arrange (self);
}

void
ember_layout_move (EmberLayout *self, EmberLane *lane, EmberLane *sibling, gboolean is_after)
{
  guint place = 0;

  if (lane == sibling)
    return;
  g_ptr_array_remove (lane->parent->children, lane);
  g_ptr_array_find (lane->parent->children, sibling, &place);
  g_ptr_array_insert (lane->parent->children, (int) place + (is_after != FALSE), lane);
  ember_layout_arrange (self);
}

void
ember_layout_set_cursor (EmberLayout *self, EmberLane *lane)
{
  self->cursor = lane;
  if (self->twin)
    self->twin->cursor = lane ? lane->twin : NULL;
}

void
ember_layout_set_filter (EmberLayout *self, const char *text)
{
  char *copy = g_utf8_make_valid (text, -1);

  g_free (self->filter);
  self->filter = copy;
  ember_layout_arrange (self);
}

void
ember_layout_set_names_width (EmberLayout *self, double units)
{
  self->names_width = CLAMP (units, MIN_NAMES_WIDTH, MAX_NAMES_WIDTH);
  if (self->twin)
    self->twin->names_width = self->names_width;
}

double
ember_layout_get_names_width (const EmberLayout *self, double width)
{
  return round (self->names_width > 0 ? MIN (self->unit * self->names_width, width * 0.7)
                                      : MIN (self->unit * USUAL_NAMES_WIDTH, width * 0.26));
}

guint
ember_layout_count_hidden (const EmberLayout *self)
{
  g_autoptr (GPtrArray) all = ember_lane_list (self->root);
  guint count = 0;

  for (guint i = 0; i < all->len; i++)
    count += ((EmberLane *) all->pdata[i])->state.is_hidden != FALSE;
  return count;
}

void
ember_layout_show_hidden (EmberLayout *self)
{
  g_autoptr (GPtrArray) all = ember_lane_list (self->root);

  for (guint i = 0; i < all->len; i++)
    ((EmberLane *) all->pdata[i])->state.is_hidden = FALSE;
  ember_layout_arrange (self);
}

guint32
ember_layout_find_row (const EmberLayout *self, const EmberLane *lane, guint32 slice_id)
{
  const EmberTrack *drawn = ember_lane_get_drawn (lane), *track = ember_profile_track_of (self->profile, slice_id);
  const EmberSlice *slice = &track->slices[slice_id - track->first_id];

  if (!drawn || (lane->track ? lane->track != track : lane->group != track->group))
    return EMBER_NONE;
  return drawn == track ? slice->row : ember_track_find_picked_row (drawn, slice, slice_id);
}

/* Returns: a merged row that holds the slice and is not hidden, or else the lane of @track */
static EmberLane *
choose_lane (const EmberLayout *self, const EmberTrack *track, guint32 slice_id)
{
  g_autoptr (GPtrArray) all = ember_lane_list (self->root);
  EmberLane *own = NULL;

  for (guint i = 0; i < all->len; i++)
    {
      EmberLane *lane = all->pdata[i];

      if (lane->type == EMBER_LANE_MERGED && lane->group == track->group && !lane->state.is_hidden
          && (slice_id == EMBER_NONE ? !ember_layout_find (self, track)
                                     : ember_layout_find_row (self, lane, slice_id) != EMBER_NONE))
        return lane;
      own = lane->track == track ? lane : own;
    }
  return own;
}

const EmberBand *
ember_layout_expose (EmberLayout *self, const EmberTrack *track, guint32 slice_id)
{
  const EmberBand *band =
      slice_id == EMBER_NONE ? ember_layout_find (self, track) : ember_layout_find_slice (self, slice_id);

  if (band && !band->is_collapsed)
    return band;

  EmberLane *lane = band ? band->lane : choose_lane (self, track, slice_id);
  if (slice_id != EMBER_NONE && ember_layout_find_row (self, lane, slice_id) == EMBER_NONE)
    lane->state.shows_python = TRUE;
  for (EmberLane *above = lane; above && (above == lane || !band); above = above->parent)
    above->state.is_collapsed = above->state.is_hidden = FALSE;
  ember_layout_arrange (self);
  if (!ember_layout_find_lane (self, lane))
    ember_layout_set_filter (self, "");
  return ember_layout_find_lane (self, lane);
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

const EmberBand *
ember_layout_find_lane (const EmberLayout *self, const EmberLane *lane)
{
  for (guint i = 0; i < ember_layout_count_bands (self); i++)
    if (ember_layout_get_band (self, i)->lane == lane)
      return ember_layout_get_band (self, i);
  return NULL;
}

const EmberBand *
ember_layout_find (const EmberLayout *self, const EmberTrack *track)
{
  for (guint i = 0; i < ember_layout_count_bands (self); i++)
    if (ember_layout_get_band (self, i)->track == track)
      return ember_layout_get_band (self, i);
  return NULL;
}

const EmberBand *
ember_layout_find_header (const EmberLayout *self, const EmberGroup *group)
{
  for (guint i = 0; i < self->root->children->len; i++)
    if (((EmberLane *) self->root->children->pdata[i])->group == group)
      return ember_layout_find_lane (self, self->root->children->pdata[i]);
  return NULL;
}

const EmberBand *
ember_layout_find_slice (const EmberLayout *self, guint32 slice_id)
{
  const EmberTrack *track = ember_profile_track_of (self->profile, slice_id),
                   *merged = ember_excerpt_of_work (self->profile, slice_id);
  const EmberBand *found = NULL;

  for (guint i = 0; i < ember_layout_count_bands (self); i++)
    {
      const EmberBand *band = ember_layout_get_band (self, i);

      if ((band->track == track || (merged && band->drawn == merged)) && (!found || band->lane == self->cursor)
          && ember_layout_find_row (self, band->lane, slice_id) != EMBER_NONE)
        found = band;
    }
  return found;
}

const EmberBand *
ember_layout_find_place (const EmberLayout *self, const EmberTrack *track, guint32 slice_id)
{
  const EmberBand *band = slice_id == EMBER_NONE ? NULL : ember_layout_find_slice (self, slice_id);

  band = band && (band->track ? band->track == track : band->group == track->group) ? band
                                                                                    : ember_layout_find (self, track);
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
