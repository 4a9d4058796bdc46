/* The timeline's geometry. */
#include "render/ember-timeline.h"

#include "model/ember-index.h"

#include <math.h>

/* A slice thinner than a pixel can still be hit from this many pixels away. */
enum
{
  HIT_SLACK = 3,
  EDGE_SLACK = 3
};

EmberTimelineAreas
ember_timeline_areas (const EmberTimeline *self)
{
  double unit = self->layout->unit,
         left = self->hides_names ? 0 : ember_layout_get_names_width (self->layout, self->width),
         width = MAX (self->width - left, 1);
  EmberTimelineAreas areas = { .overview = { left, 0, width, round (unit * 1.4) } };

  areas.ruler = (EmberRect){ left, areas.overview.height, width, round (unit * 1.25) };
  areas.path = (EmberRect){ left, areas.ruler.y + areas.ruler.height, width,
                            self->path || self->keeps_path_row ? round (unit) + 5 : 0 };

  double top = areas.path.y + areas.path.height, room = MAX (self->height - top, 0);
  areas.pinned = (EmberRect){ left, top, width, MIN (self->layout->pinned_height, round (room * 0.6)) };
  areas.scrolled = (EmberRect){ left, top + areas.pinned.height, width, room - areas.pinned.height };
  return areas;
}

double
ember_timeline_full_height (const EmberTimeline *self)
{
  return ember_timeline_areas (self).pinned.y + self->layout->pinned_height + self->layout->scrolled_height;
}

static double
band_top (const EmberTimeline *self, const EmberBand *band)
{
  EmberTimelineAreas areas = ember_timeline_areas (self);

  return band->y + (band->is_pinned ? areas.pinned.y : areas.scrolled.y - round (self->scroll));
}

static guint32
hit_slice (const EmberTimeline *self, const EmberBand *band, EmberRect area, double x, double y)
{
  double row = floor ((y - band_top (self, band) - band->padding) / band->row_height);
  if (!band->drawn || band->drawn->points || row < 0 || row >= band->n_rows)
    return EMBER_NONE;

  double place = (x - area.x) / area.width;
  gint64 time = self->viewport.start + (gint64) floor (self->viewport.remainder + place * self->viewport.length);
  guint32 index =
      ember_track_find_near (band->drawn, (guint) row, time, (gint64) (HIT_SLACK * self->viewport.length / area.width));
  return index == EMBER_NONE ? EMBER_NONE : band->drawn->first_id + index;
}

gint64
ember_timeline_time_at (const EmberTimeline *self, double x)
{
  EmberRect ruler = ember_timeline_areas (self).ruler;

  return ember_viewport_time_at (&self->viewport, CLAMP ((x - ruler.x) / ruler.width, 0, 1));
}

EmberRange
ember_timeline_get_gap (const EmberTimeline *self, const EmberGroup *device, guint next)
{
  const EmberProfile *profile = self->layout->profile;
  const EmberSpan *spans = (const EmberSpan *) device->busy->data;
  EmberRange gap = { next > 0 ? spans[next - 1].end : spans[0].start, spans[next].start };

  for (guint t = 0; next == 0 && t < profile->n_tracks; t++)
    if (profile->tracks[t]->kinds & EMBER_KINDS_DEFAULT)
      gap.start = MIN (gap.start, profile->tracks[t]->extent.start);
  return gap;
}

static EmberRange
hit_gap (const EmberTimeline *self, const EmberBand *band, gint64 time)
{
  guint next = ember_spans_first_ending_after (band->group->busy, 0, time);
  if ((band->track && band->track->role != EMBER_TRACK_STREAM) || band->lane->is_ghost
      || next == band->group->busy->len)
    return (EmberRange){ 0, 0 };

  const EmberRange gap = ember_timeline_get_gap (self, band->group, next);
  return gap.start <= time && time < gap.end ? gap : (EmberRange){ 0, 0 };
}

static const EmberBookmark *
hit_bookmark (const EmberTimeline *self, EmberRect ruler, double x)
{
  for (guint i = self->bookmarks ? self->bookmarks->len : 0; i-- > 0;)
    {
      const EmberBookmark *bookmark = &g_array_index (self->bookmarks, EmberBookmark, i);
      double offset = x - ember_x_of (&self->viewport, ruler, bookmark->time.start);

      if (offset >= -HIT_SLACK && offset <= self->layout->unit)
        return bookmark;
    }
  return NULL;
}

EmberHit
ember_timeline_hit (const EmberTimeline *self, double x, double y)
{
  EmberTimelineAreas areas = ember_timeline_areas (self);
  EmberHit hit = { EMBER_AT_NOTHING, NULL, EMBER_NONE };

  if (y < areas.pinned.y)
    {
      hit.part = x < areas.ruler.x ? EMBER_AT_NOTHING : y < areas.ruler.y ? EMBER_AT_OVERVIEW : EMBER_AT_RULER;
      hit.part = hit.part == EMBER_AT_RULER && y >= areas.path.y ? EMBER_AT_PATH : hit.part;
      if (hit.part == EMBER_AT_RULER)
        hit.bookmark = hit_bookmark (self, areas.ruler, x);
      if (hit.part == EMBER_AT_PATH && self->path)
        hit.segment =
            ember_lit_path_find_longest (self->path, (EmberRange){ ember_timeline_time_at (self, x - 0.5),
                                                                   ember_timeline_time_at (self, x + 0.5) + 1 });
      return hit;
    }

  const GArray *bands = y < areas.scrolled.y ? self->layout->pinned : self->layout->scrolled;
  guint index =
      ember_bands_seek (bands, y < areas.scrolled.y ? y - areas.pinned.y : y - areas.scrolled.y + round (self->scroll));
  hit.band = index < bands->len ? &g_array_index (bands, EmberBand, index) : NULL;
  hit.part = x < areas.ruler.x ? EMBER_AT_NAME : EMBER_AT_TRACK;
  if (hit.band && hit.part == EMBER_AT_TRACK)
    hit.slice = hit_slice (self, hit.band, areas.ruler, x, y);
  else if (hit.part == EMBER_AT_NAME && x >= areas.ruler.x - EDGE_SLACK - 1)
    hit.part = EMBER_AT_NAMES_EDGE;
  else if (hit.band && !ember_lane_holds_lanes (hit.band->lane))
    {
      if (y >= band_top (self, hit.band) + hit.band->height - EDGE_SLACK)
        hit.part = EMBER_AT_BAND_EDGE;
      else if (x >= areas.ruler.x - self->layout->unit * 1.2)
        hit.part = EMBER_AT_PIN;
    }
  if (hit.band && hit.part == EMBER_AT_TRACK && hit.slice == EMBER_NONE)
    hit.gap = hit_gap (self, hit.band, ember_timeline_time_at (self, x));
  return hit;
}

gboolean
ember_timeline_locate_on (const EmberTimeline *self, const EmberBand *band, guint32 slice_id, EmberRect *place)
{
  const EmberProfile *profile = self->layout->profile;
  guint32 row = band ? ember_layout_find_row (self->layout, band->lane, slice_id) : EMBER_NONE;
  if (row == EMBER_NONE)
    return FALSE;

  const EmberSlice *slice = ember_profile_slice (profile, slice_id);
  EmberRect area = ember_timeline_areas (self).ruler;
  double left = ember_x_of (&self->viewport, area, slice->start),
         right = ember_x_of (&self->viewport, area, ember_slice_end (slice));
  *place = (EmberRect){ left, band_top (self, band) + band->padding + MIN (row, band->n_rows - 1) * band->row_height,
                        MAX (right - left, 1), MAX (band->row_height - 1, 1) };
  return TRUE;
}

gboolean
ember_timeline_locate (const EmberTimeline *self, guint32 slice_id, EmberRect *place)
{
  return ember_timeline_locate_on (self, ember_layout_find_slice (self->layout, slice_id), slice_id, place);
}

EmberRect
ember_timeline_locate_band (const EmberTimeline *self, const EmberBand *band)
{
  const EmberRect area = ember_timeline_areas (self).ruler;

  return (EmberRect){ area.x, band_top (self, band), area.width, band->height };
}

EmberRect
ember_timeline_overview_window (const EmberTimeline *self)
{
  EmberRect strip = ember_timeline_areas (self).overview;
  double span = (double) MAX (self->layout->profile->span, 1);
  double left = CLAMP ((double) self->viewport.start / span, 0, 1),
         right = CLAMP (((double) self->viewport.start + self->viewport.length) / span, 0, 1);
  double width = MAX ((right - left) * strip.width, 4);

  return (EmberRect){ strip.x + MIN (left * strip.width, strip.width - width), strip.y, width, strip.height };
}
