#include "app/views/ember-timeline-cards.h"

#include "base/ember-escape.h"
#include "base/ember-units.h"
#include "model/ember-index.h"

#include <glib/gi18n.h>

enum
{
  MAX_HOVER_CHARS = 160
};

static char *
make_card (const char *title, const char *text)
{
  g_autofree char *visible = ember_visible_text (title, MAX_HOVER_CHARS);

  return g_strjoin ("\n", visible, text, NULL);
}

char *
ember_slice_describe_briefly (const EmberProfile *profile, guint32 id)
{
  const EmberSlice *slice = ember_profile_slice (profile, id);
  g_autofree char *times =
      g_strdup_printf (slice->self != slice->duration ? _ ("%s, of which self %s") : "%s",
                       ember_format_time (slice->duration).text, ember_format_time (slice->self).text);

  const char *length = ember_slice_has_duration (slice) ? times : _ ("unfinished");
  EmberText instant = ember_format_exact_time (slice->start);
  g_autofree char *text = g_strconcat (ember_kind_name (slice->kind), "  ·  ",
                                       ember_kind_is_instant (slice->kind) ? instant.text : length, NULL);

  return make_card (ember_profile_name (profile, slice->name), text);
}

static char *
describe_band (const EmberTimeline *timeline, const EmberHit *hit, double x)
{
  const EmberLane *lane = hit->band->lane;
  const EmberTrack *track = lane->track;
  const char *name = lane->title;

  if (hit->part == EMBER_AT_NAMES_EDGE || hit->part == EMBER_AT_BAND_EDGE)
    return NULL;
  if (hit->part == EMBER_AT_NAME && lane->twin && !g_str_equal (name, lane->twin->title))
    return make_card (name, lane->twin->title);
  if (hit->part == EMBER_AT_TRACK && lane->is_ghost)
    return make_card (name, _ ("Only the other side has it"));
  if (hit->part == EMBER_AT_PIN)
    return g_strdup (hit->band->is_pinned ? _ ("Unpin") : _ ("Pin to the Top"));
  if (hit->part == EMBER_AT_NAME)
    return make_card (name, NULL);
  if (track && track->points)
    {
      guint after = ember_points_first_after (track->points, ember_timeline_time_at (timeline, x));

      return after ? make_card (name, ember_format (g_array_index (track->points, EmberPoint, after - 1).value,
                                                    track->counts_bytes ? EMBER_UNIT_BYTES : EMBER_UNIT_NONE)
                                          .text)
                   : NULL;
    }
  if (lane->type != EMBER_LANE_HEADER || hit->band->group->busy->len == 0)
    return NULL;

  EmberRange range = ember_viewport_range (&timeline->viewport);
  gint64 busy = ember_spans_length_within (hit->band->group->busy, range);
  g_autofree char *share =
      g_strdup_printf (_ ("Busy for %s of the visible time"),
                       ember_format ((double) busy / (double) (range.end - range.start), EMBER_UNIT_SHARE).text);
  return make_card (name, share);
}

static char *
describe_segment (const EmberSegment *segment)
{
  g_autofree char *text = g_strjoin ("  ·  ", ember_path_part_get_title (segment->cause->part),
                                     ember_format_time (segment->time.end - segment->time.start).text,
                                     segment->is_inferred ? _ ("inferred") : NULL, NULL);

  return make_card (ember_cause_get_title (segment->cause), text);
}

static char *
describe_gap (const EmberTimeline *timeline, const EmberHit *hit, EmberRect *outline)
{
  g_autofree char *title = g_strdup_printf (_ ("Idle for %s"), ember_format_time (hit->gap.end - hit->gap.start).text);
  EmberRect band = ember_timeline_locate_band (timeline, hit->band);
  double left = MAX (ember_x_of (&timeline->viewport, band, hit->gap.start), band.x);

  *outline = (EmberRect){ left, band.y, ember_x_of (&timeline->viewport, band, hit->gap.end) - left, band.height };
  return make_card (title, timeline->gap.end == hit->gap.end ? NULL : _ ("Click to see what the GPU waited for"));
}

char *
ember_timeline_describe (const EmberTimeline *timeline, double x, double y, EmberRect *outline)
{
  EmberHit hit = ember_timeline_hit (timeline, x, y);

  if (hit.bookmark)
    {
      g_autofree char *time = ember_bookmark_describe_time (hit.bookmark);

      return make_card (*hit.bookmark->note ? hit.bookmark->note : _ ("Bookmark"), time);
    }
  if (hit.part == EMBER_AT_RULER)
    {
      *outline = (EmberRect){ x, ember_timeline_areas (timeline).ruler.y, 1, timeline->height };
      return make_card (ember_format_exact_time (ember_timeline_time_at (timeline, x)).text,
                        _ ("Drag to select a range"));
    }
  if (hit.segment)
    return describe_segment (hit.segment);
  if (hit.gap.start < hit.gap.end)
    return describe_gap (timeline, &hit, outline);
  if (hit.slice == EMBER_NONE)
    return hit.band ? describe_band (timeline, &hit, x) : NULL;

  double left = ember_timeline_areas (timeline).ruler.x;
  ember_timeline_locate_on (timeline, hit.band, hit.slice, outline);
  outline->width -= MAX (0, left - outline->x);
  outline->x = MAX (outline->x, left);
  return ember_slice_describe_briefly (timeline->layout->profile, hit.slice);
}
