/* Paints what lies on top of the tracks: the selection with its arrows, and bookmarks. */
#include "render/ember-timeline.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MAX_ARROWS = 64,
  MAX_LOCATED = 64 /* of the work under a bracket, to find the rows that it lies on */
};

static void
paint_arrow (EmberCanvas *canvas, EmberRect from, EmberRect to)
{
  cairo_t *cr = canvas->cr;
  double far = 4 * canvas->height, head = canvas->unit * 0.36;
  double x0 = MAX (from.x, MIN (from.x + from.width, to.x)), y0 = CLAMP (from.y + from.height / 2, -far, far);
  double x1 = to.x, y1 = CLAMP (to.y + to.height / 2, -far, far), bend = MAX (canvas->unit * 1.5, (x1 - x0) / 2);

  ember_canvas_set_color (canvas, canvas->theme.text, 0.9);
  cairo_set_line_width (cr, 1.5);
  cairo_move_to (cr, x0, y0);
  cairo_curve_to (cr, x0 + bend, y0, x1 - bend - head, y1, x1 - head, y1);
  cairo_stroke (cr);
  cairo_move_to (cr, x1, y1);
  cairo_line_to (cr, x1 - head * 1.3, y1 - head * 0.65);
  cairo_line_to (cr, x1 - head * 1.3, y1 + head * 0.65);
  cairo_fill (cr);
}

/* Work on a GPU that is collapsed is pointed at on its strip. */
static gboolean
locate_end (const EmberTimeline *self, guint32 id, EmberRect *place)
{
  const EmberProfile *profile = self->layout->profile;
  const EmberSlice *slice = ember_profile_slice (profile, id);

  if (ember_timeline_locate (self, id, place))
    return TRUE;

  const EmberBand *band = ember_layout_find_place (self->layout, ember_profile_track_of (profile, id), id);
  if (!band)
    return FALSE;

  EmberRect area = ember_timeline_locate_band (self, band);
  double left = ember_x_of (&self->viewport, area, slice->start);
  *place = (EmberRect){ left, area.y + 2, MAX (ember_x_of (&self->viewport, area, ember_slice_end (slice)) - left, 1),
                        MIN (area.height, self->layout->unit * 1.35) - 4 };
  return TRUE;
}

static void
paint_link (const EmberTimeline *self, EmberCanvas *canvas, guint32 from_id, guint32 to_id)
{
  EmberRect from, to;

  if (!locate_end (self, from_id, &from) || !locate_end (self, to_id, &to))
    return;
  ember_canvas_outline (canvas, from_id == self->selected ? to : from, canvas->theme.text, 1);
  paint_arrow (canvas, from, to);
}

/* One launch of a graph owns many kernels: it gets one arrow, to a bracket under them all. */
static void
paint_bracket (const EmberTimeline *self, EmberCanvas *canvas, const GArray *launched)
{
  const EmberProfile *profile = self->layout->profile;
  const EmberRect ruler = ember_timeline_areas (self).ruler;
  EmberRange time = { G_MAXINT64, 0 };
  double top = INFINITY, bottom = -INFINITY;
  EmberRect from, place;

  for (guint i = 0; i < launched->len; i++)
    {
      guint32 id = g_array_index (launched, guint32, i);
      const EmberSlice *slice = ember_profile_slice (profile, id);

      time = (EmberRange){ MIN (time.start, slice->start), MAX (time.end, ember_slice_end (slice)) };
      if (i % (launched->len / MAX_LOCATED + 1) == 0 && locate_end (self, id, &place))
        {
          top = MIN (top, place.y);
          bottom = MAX (bottom, place.y + place.height + 1);
        }
    }
  if (top > bottom)
    return;

  double left = ember_x_of (&self->viewport, ruler, time.start) - 2,
         right = ember_x_of (&self->viewport, ruler, time.end);
  ember_canvas_fill (canvas, (EmberRect){ left, top, 2, bottom - top }, canvas->theme.text);
  ember_canvas_fill (canvas, (EmberRect){ right, top, 2, bottom - top }, canvas->theme.text);
  ember_canvas_fill (canvas, (EmberRect){ left, bottom, right - left + 2, 2 }, canvas->theme.text);

  g_autofree char *count = g_strdup_printf (ngettext ("%u launched", "%u launched", launched->len), launched->len);
  double width = ember_canvas_measure (canvas, count, 0) + canvas->unit * 0.6;
  EmberRect badge = { (MAX (left, ruler.x) + MIN (right, ruler.x + ruler.width) - width) / 2, bottom + 2, width,
                      canvas->unit };
  if (right > ruler.x && left < ruler.x + ruler.width)
    {
      ember_canvas_fill (canvas, badge, canvas->theme.text);
      ember_canvas_text (canvas, badge, count, canvas->theme.background, EMBER_TEXT_CENTER);
    }
  if (locate_end (self, self->selected, &from))
    paint_arrow (canvas, from, (EmberRect){ left, top, 1, bottom - top });
}

static void
paint_arrows (const EmberTimeline *self, EmberCanvas *canvas)
{
  const EmberProfile *profile = self->layout->profile;
  const EmberSlice *slice = ember_profile_slice (profile, self->selected);
  g_autoptr (GArray) launched = ember_profile_list_launched (profile, self->selected);

  if (slice->link != EMBER_NONE && ember_slice_is_launched (slice))
    paint_link (self, canvas, slice->link, self->selected);
  else if (launched->len > 1)
    paint_bracket (self, canvas, launched);
  else if (launched->len == 1)
    paint_link (self, canvas, self->selected, g_array_index (launched, guint32, 0));
  for (guint i = 0, count = 0; i < profile->n_flows && count < MAX_ARROWS; i++)
    if (profile->flows[i].from == self->selected || profile->flows[i].to == self->selected)
      {
        paint_link (self, canvas, profile->flows[i].from, profile->flows[i].to);
        count++;
      }
}

/* GPU work may be in sight twice: on a merged row, and on its stream. */
static void
outline_slice (const EmberTimeline *self, EmberCanvas *canvas, guint32 id, EmberColor color)
{
  const EmberTimelineAreas areas = ember_timeline_areas (self);
  const EmberGroup *group = ember_profile_track_of (self->layout->profile, id)->group;
  EmberRect place;

  for (guint i = 0; i < ember_layout_count_bands (self->layout); i++)
    {
      const EmberBand *band = ember_layout_get_band (self->layout, i);
      if (band->group != group || !ember_timeline_locate_on (self, band, id, &place))
        continue;

      ember_canvas_clip (canvas, band->is_pinned ? areas.pinned : areas.scrolled);
      ember_canvas_outline (canvas, (EmberRect){ place.x - 2, place.y - 1, place.width + 3, place.height + 2 }, color,
                            2);
    }
}

/* The band from the last arrival to the end is the transfer; whatever lies before it waits. */
static void
paint_joined (const EmberTimeline *self, EmberCanvas *canvas)
{
  const EmberTimelineAreas areas = ember_timeline_areas (self);
  const guint32 *ids = (const guint32 *) self->joined->data;
  EmberRect last, place;
  gboolean is_selected = FALSE;

  for (guint i = 0; i < self->joined->len; i++)
    is_selected |= ids[i] == self->selected;
  if (!is_selected || !ember_timeline_locate (self, ids[0], &last))
    return;

  double top = last.y, bottom = last.y + last.height;
  for (guint i = 0; i < self->joined->len; i++)
    if (ember_timeline_locate (self, ids[i], &place))
      {
        top = MIN (top, place.y);
        bottom = MAX (bottom, place.y + place.height);
        outline_slice (self, canvas, ids[i], canvas->theme.worse);
      }
  ember_canvas_clip (canvas, (EmberRect){ areas.pinned.x, areas.pinned.y, areas.pinned.width, canvas->height });
  ember_canvas_tint (canvas, (EmberRect){ last.x, top, last.width, bottom - top }, canvas->theme.worse, 0.25);
  ember_canvas_fill (canvas, (EmberRect){ last.x - 1, top, 2, bottom - top }, canvas->theme.worse);
  ember_canvas_fill (canvas, (EmberRect){ last.x + last.width - 1, top, 2, bottom - top }, canvas->theme.worse);
}

void
ember_timeline_paint_selection (const EmberTimeline *self, EmberCanvas *canvas)
{
  const EmberRect pinned = ember_timeline_areas (self).pinned;

  if (self->counterpart > 0)
    {
      const EmberSlice *slice = ember_profile_slice (self->layout->profile, self->counterpart - 1);
      const EmberRect ruler = ember_timeline_areas (self).ruler;
      double left = ember_x_of (&self->viewport, ruler, slice->start),
             right = ember_x_of (&self->viewport, ruler, ember_slice_end (slice));

      /* An outline alone is hard to find among thin slices. */
      ember_canvas_clip (canvas, (EmberRect){ pinned.x, pinned.y, pinned.width, canvas->height });
      ember_canvas_tint (canvas, (EmberRect){ left - 1, pinned.y, right - left + 2, canvas->height },
                         canvas->theme.caution, 0.2);
      outline_slice (self, canvas, self->counterpart - 1, canvas->theme.caution);
    }
  if (self->selected == EMBER_NONE)
    return;
  if (self->joined)
    paint_joined (self, canvas);
  ember_canvas_clip (canvas, (EmberRect){ pinned.x, pinned.y, pinned.width, canvas->height });
  paint_arrows (self, canvas);
  outline_slice (self, canvas, self->selected, canvas->theme.text);
}

void
ember_timeline_paint_bookmarks (const EmberTimeline *self, EmberCanvas *canvas)
{
  const EmberTimelineAreas areas = ember_timeline_areas (self);
  const EmberRect ruler = areas.ruler;
  const EmberColor color = canvas->theme.caution;
  double next = INFINITY; /* where the flag to the right begins */

  ember_canvas_clip (canvas, (EmberRect){ ruler.x, 0, ruler.width, canvas->height });
  for (guint i = self->bookmarks ? self->bookmarks->len : 0; i-- > 0;)
    {
      const EmberBookmark *bookmark = &g_array_index (self->bookmarks, EmberBookmark, i);
      double left = round (ember_x_of (&self->viewport, ruler, bookmark->time.start)),
             right = round (ember_x_of (&self->viewport, ruler, bookmark->time.end));
      double share = (double) bookmark->time.start / (double) MAX (self->layout->profile->span, 1);

      ember_canvas_fill (canvas, (EmberRect){ ruler.x + MIN (share, 1) * (ruler.width - 2), 0, 2, ruler.y - 1 }, color);
      if (right < ruler.x || left > ruler.x + ruler.width)
        continue;

      double wanted = *bookmark->note ? ember_canvas_measure (canvas, bookmark->note, 0) + 8 : 0;
      EmberRect flag = { left, ruler.y + 2,
                         MAX (MIN (MIN (wanted, canvas->unit * 12), next - left - 2), canvas->unit * 0.6),
                         ruler.height - 5 };
      ember_canvas_tint (canvas, (EmberRect){ left, ruler.y, right - left, ruler.height }, color, 0.25);
      ember_canvas_fill (canvas, (EmberRect){ left, flag.y, 1, canvas->height }, color);
      ember_canvas_fill (canvas, (EmberRect){ right, flag.y, 1, canvas->height }, color);
      ember_canvas_fill (canvas, flag, color);
      if (flag.width > canvas->unit)
        ember_canvas_text (canvas, (EmberRect){ left + 4, flag.y, flag.width - 6, flag.height }, bookmark->note,
                           ember_color_ink (color), 0);
      next = left;
    }
}
