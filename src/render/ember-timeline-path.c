/* Paints the critical path on the timeline, and the idle gap that was asked about. */
#include "base/ember-units.h"
#include "render/ember-parts.h"
#include "render/ember-timeline.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  N_LEVELS = 3,         /* of dimming between none and full: neighbours of one level are tinted at once */
  PIXELS_FOR_A_HOP = 12 /* with less room for each, the lines between tracks would hide the slices */
};

/* Cells are columns of pixels or, where those are shorter than a nanosecond, nanoseconds. */
typedef struct
{
  gint64 *edges;
  guint count;
} Cells;

static Cells
cut_into_cells (const EmberTimeline *self, EmberRect area)
{
  const EmberRange visible = ember_viewport_range (&self->viewport);
  gboolean is_fine = self->viewport.length < area.width;
  guint count = is_fine ? (guint) (visible.end - visible.start) : (guint) ceil (area.width);
  Cells cells = { g_new (gint64, count + 1), count };

  for (guint i = 0; i <= count; i++)
    cells.edges[i] = is_fine ? visible.start + i : ember_viewport_time_at (&self->viewport, i / area.width);
  return cells;
}

/* Returns: (transfer full): how much of each cell @spans cover, from 0 to 1. @spans may be NULL. */
static double *
measure_cover (Cells cells, const GArray *spans)
{
  g_autofree gint64 *before = g_new0 (gint64, cells.count + 1);
  double *cover = g_new0 (double, cells.count + 1);

  if (spans)
    ember_spans_lengths_before (spans, cells.edges, cells.count + 1, before);
  for (guint i = 0; i < cells.count; i++)
    cover[i] = (double) (before[i + 1] - before[i]) / (double) MAX (cells.edges[i + 1] - cells.edges[i], 1);
  return cover;
}

static EmberRect
cut_out (const EmberTimeline *self, EmberRect area, EmberRange time)
{
  double left = round (ember_x_of (&self->viewport, area, time.start)),
         right = round (ember_x_of (&self->viewport, area, time.end));

  return (EmberRect){ left, area.y, right - left, area.height };
}

static int
level_of (double cover)
{
  return (int) ceil (cover * N_LEVELS);
}

void
ember_timeline_paint_path_on_band (const EmberTimeline *self, EmberCanvas *canvas, const EmberBand *band,
                                   EmberRect area)
{
  const GArray *spans = g_hash_table_lookup (self->path->tracks, band->track ? band->track : band->drawn);
  const EmberTheme *theme = &canvas->theme;
  const double dimming = theme->dimming * 0.85; /* names fade with their slices, and must stay readable */

  if (!spans)
    {
      ember_canvas_tint (canvas, area, theme->background, dimming);
      return;
    }

  const Cells cells = cut_into_cells (self, area);
  g_autofree gint64 *edges = cells.edges;
  g_autofree double *cover = measure_cover (cells, spans);
  for (guint first = 0, end = 0; first < cells.count; first = end)
    {
      int level = level_of (cover[first]);

      while (end < cells.count && level_of (cover[end]) == level)
        end++;

      EmberRect run = cut_out (self, area, (EmberRange){ edges[first], edges[end] });
      if (level < N_LEVELS)
        ember_canvas_tint (canvas, run, theme->background, dimming * (level ? 0.6 * (N_LEVELS - level) / N_LEVELS : 1));
      run.height = 2;
      if (level > 0)
        ember_canvas_fill (canvas, run, ember_color_mix (theme->background, theme->text, (double) level / N_LEVELS));
    }
}

/* Each cell is a small stacked bar, so that a part shows by its share however far the view is zoomed out. */
static void
paint_parts (const EmberTimeline *self, EmberCanvas *canvas, EmberRect strip)
{
  const Cells cells = cut_into_cells (self, strip);
  g_autofree gint64 *edges = cells.edges;
  g_autofree double *filled = g_new0 (double, cells.count + 1);

  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    {
      g_autofree double *cover = measure_cover (cells, self->path->parts[part]);

      for (guint first = 0, end = 0; first < cells.count; first = end)
        {
          double height = cover[first] * strip.height, below = filled[first];

          for (; end < cells.count && cover[end] == cover[first] && filled[end] == below; end++)
            filled[end] += height;

          EmberRect run = cut_out (self, strip, (EmberRange){ edges[first], edges[end] });
          run.y += strip.height - below - height;
          run.height = height;
          if (height > 0 && (height >= 0.5 || self->path->cause))
            ember_canvas_fill (canvas, run, ember_part_color (&canvas->theme, part));
        }
    }
}

/* A segment that is wide enough for a name lies under one of these probes. */
static void
paint_names (const EmberTimeline *self, EmberCanvas *canvas, EmberRect strip)
{
  const double least = canvas->unit * 2;
  const EmberSegment *last = NULL;

  for (int probe = 0; probe * least < strip.width; probe++)
    {
      const EmberSegment *segment =
          ember_lit_path_find (self->path, ember_viewport_time_at (&self->viewport, probe * least / strip.width));
      if (!segment || segment == last)
        continue;

      const EmberRect place = cut_out (self, strip, segment->time);
      double left = MAX (place.x, strip.x) + 4, right = MIN (place.x + place.width, strip.x + strip.width) - 3;
      last = segment;
      if (right - left < least)
        continue;
      ember_canvas_fill (canvas, (EmberRect){ place.x, strip.y, 1, strip.height }, canvas->theme.background);
      ember_canvas_fill (canvas, (EmberRect){ place.x + place.width, strip.y, 1, strip.height },
                         canvas->theme.background);
      ember_canvas_text (canvas, (EmberRect){ left, strip.y, right - left, strip.height },
                         ember_cause_get_brief_title (segment->cause),
                         ember_color_ink (ember_part_color (&canvas->theme, segment->cause->part)), 0);
    }
}

static void
paint_hops (const EmberTimeline *self, EmberCanvas *canvas, const EmberTimelineAreas *areas)
{
  guint count, n_hops = 0;
  const EmberSegment *segments =
      ember_path_get_segments (self->path->profile, ember_viewport_range (&self->viewport), &count);

  for (guint i = 1; i < count && count < areas->path.width * 2; i++)
    n_hops += segments[i].track != segments[i - 1].track;
  if (n_hops == 0 || n_hops * PIXELS_FOR_A_HOP > areas->path.width)
    return;

  ember_canvas_clip (canvas, (EmberRect){ areas->pinned.x, areas->pinned.y, areas->pinned.width, canvas->height });
  ember_canvas_set_color (canvas, canvas->theme.text, 0.8);
  cairo_set_line_width (canvas->cr, 1);
  for (guint i = 1; i < count; i++)
    {
      if (segments[i].track == segments[i - 1].track)
        continue;
      cairo_set_dash (canvas->cr, (double[]){ 3 }, segments[i - 1].is_inferred ? 1 : 0, 0);
      for (guint end = 0; end < 2; end++)
        {
          const EmberBand *band =
              ember_layout_find_place (self->layout, segments[i - end].track, segments[i - end].slice);

          if (band)
            cairo_line_to (canvas->cr, floor (ember_x_of (&self->viewport, areas->path, segments[i].time.start)) + 0.5,
                           CLAMP (ember_timeline_locate_band (self, band).y, 0, canvas->height));
        }
      cairo_stroke (canvas->cr);
    }
  cairo_set_dash (canvas->cr, NULL, 0, 0);
}

void
ember_timeline_paint_path (const EmberTimeline *self, EmberCanvas *canvas)
{
  const EmberTimelineAreas areas = ember_timeline_areas (self);
  const EmberRect row = areas.path, strip = { row.x, row.y + 2, row.width, row.height - 5 };

  ember_canvas_clip (canvas, (EmberRect){ 0, row.y, canvas->width, row.height });
  ember_canvas_fill (canvas, (EmberRect){ 0, row.y, canvas->width, row.height }, canvas->theme.gutter);
  ember_canvas_fill (canvas, (EmberRect){ 0, row.y + row.height - 1, canvas->width, 1 }, canvas->theme.border);
  ember_canvas_text (canvas, (EmberRect){ canvas->unit * 0.4, row.y, row.x - canvas->unit * 0.6, row.height },
                     _ ("Critical path"), canvas->theme.text, EMBER_TEXT_BOLD);
  ember_canvas_clip (canvas, strip);
  paint_parts (self, canvas, strip);
  paint_names (self, canvas, strip);
  if (!self->path->cause)
    paint_hops (self, canvas, &areas);
}

void
ember_timeline_paint_gap (const EmberTimeline *self, EmberCanvas *canvas)
{
  const EmberTimelineAreas areas = ember_timeline_areas (self);
  const EmberRect tracks = { areas.pinned.x, areas.pinned.y, areas.pinned.width, canvas->height - areas.pinned.y };
  const EmberRect gap = cut_out (self, tracks, self->gap);
  const EmberBand *header = ember_layout_find_header (self->layout, self->gap_device);

  ember_canvas_clip (canvas, areas.scrolled);
  if (header)
    ember_canvas_tint (canvas, cut_out (self, ember_timeline_locate_band (self, header), self->gap),
                       canvas->theme.caution, 0.7);
  ember_canvas_clip (canvas, tracks);
  ember_canvas_tint (canvas, gap, canvas->theme.caution, 0.16);
  ember_canvas_fill (canvas, (EmberRect){ gap.x, gap.y, 1, gap.height }, canvas->theme.caution);
  ember_canvas_fill (canvas, (EmberRect){ gap.x + gap.width, gap.y, 1, gap.height }, canvas->theme.caution);
}
