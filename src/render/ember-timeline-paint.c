/* Paints the timeline around its tracks: the overview strip and the names. */
#include "base/ember-units.h"
#include "model/ember-index.h"
#include "render/ember-activity.h"
#include "render/ember-timeline.h"

#include <glib/gi18n.h>
#include <math.h>

static void
paint_activity (EmberCanvas *canvas, const float *bins, EmberRect strip, EmberColor color)
{
  ember_canvas_begin_bars (canvas, strip.y, strip.height);
  for (guint i = 0; i < EMBER_ACTIVITY_BINS; i++)
    if (bins[i] > 0)
      ember_canvas_bar (canvas, strip.x + strip.width * i / EMBER_ACTIVITY_BINS,
                        strip.x + strip.width * (i + 1) / EMBER_ACTIVITY_BINS,
                        ember_color_mix (canvas->theme.gutter, color, 0.2 + 0.8 * bins[i]));
  ember_canvas_end_bars (canvas);
}

static void
paint_overview (const EmberTimeline *self, EmberCanvas *canvas, EmberRect strip)
{
  const EmberTheme *theme = &canvas->theme;
  const EmberActivity *activity = ember_get_activity (self->layout->profile);
  EmberRect window = ember_timeline_overview_window (self);
  gboolean has_gpu = (self->layout->profile->kinds & EMBER_KINDS_GPU_WORK) != 0;
  double lane = floor ((strip.height - 8) / (has_gpu ? 2 : 1));
  EmberRect corner = { canvas->unit * 0.4, 0, strip.x - canvas->unit * 0.8, strip.height };

  ember_canvas_fill (canvas, (EmberRect){ 0, 0, canvas->width, strip.height }, theme->gutter);
  if (has_gpu)
    paint_activity (canvas, activity->gpu, (EmberRect){ strip.x, 4, strip.width, lane - 1 }, theme->accent);
  paint_activity (canvas, activity->cpu, (EmberRect){ strip.x, 4 + (has_gpu ? lane : 0), strip.width, lane - 1 },
                  theme->palette[EMBER_KIND_OP][1]);
  ember_canvas_tint (canvas, (EmberRect){ strip.x - 1, 0, window.x - strip.x + 1, strip.height }, theme->gutter, 0.55);
  ember_canvas_tint (canvas, (EmberRect){ window.x + window.width, 0, strip.width, strip.height }, theme->gutter, 0.55);
  ember_canvas_fill (canvas, (EmberRect){ 0, strip.height - 1, canvas->width, 1 }, theme->border);
  ember_canvas_outline (canvas, window, theme->accent, 1.5);

  g_autofree char *span = g_strdup_printf (_ ("Whole run: %s"), ember_format_time (self->layout->profile->span).text);
  if (!self->caption)
    {
      ember_canvas_text (canvas, corner, span, theme->dim_text, 0);
      return;
    }

  EmberRect badge = { strip.x + 4, 3,
                      ember_canvas_measure (canvas, self->caption, EMBER_TEXT_BOLD) + canvas->unit * 0.8,
                      strip.height - 7 };
  ember_canvas_fill (canvas, badge, theme->text);
  ember_canvas_text (canvas, badge, self->caption, theme->background, EMBER_TEXT_BOLD | EMBER_TEXT_CENTER);
}

static void
paint_chevron (EmberCanvas *canvas, double x, double y, gboolean is_collapsed)
{
  cairo_t *cr = canvas->cr;
  double size = canvas->unit * 0.2;

  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_rotate (cr, is_collapsed ? -G_PI_2 : 0);
  cairo_move_to (cr, -size, -size / 2);
  cairo_line_to (cr, 0, size / 2);
  cairo_line_to (cr, size, -size / 2);
  ember_canvas_set_color (canvas, canvas->theme.dim_text, 1);
  cairo_set_line_width (cr, 1.4);
  cairo_stroke (cr);
  cairo_restore (cr);
}

static void
paint_pin (EmberCanvas *canvas, double x, double y, gboolean is_pinned)
{
  EmberColor color = is_pinned ? canvas->theme.accent : canvas->theme.border;
  double step = MAX (1, round (canvas->unit / 18));

  ember_canvas_fill (canvas, (EmberRect){ x - 2 * step, y - 5 * step, 5 * step, 5 * step }, color);
  ember_canvas_fill (canvas, (EmberRect){ x - 4 * step, y, 9 * step, 2 * step }, color);
  ember_canvas_fill (canvas, (EmberRect){ x, y, step, 6 * step }, color);
}

/* Returns: (transfer full) (nullable): what goes under the name of a band that has room for it */
static char *
annotate (const EmberBand *band)
{
  if (!band->track || !band->track->points)
    return g_strdup (band->track && band->drawn != band->track ? _ ("Python folded") : NULL);

  double peak = ember_track_get_extremes (band->track, 0, band->track->points->len).max;
  return g_strdup_printf (_ ("Peak: %s"),
                          ember_format (peak, band->track->counts_bytes ? EMBER_UNIT_BYTES : EMBER_UNIT_NONE).text);
}

static void
paint_name (const EmberTimeline *self, EmberCanvas *canvas, const EmberBand *band, double top, EmberRect area)
{
  const EmberLane *lane = band->lane;
  const EmberTheme *theme = &canvas->theme;
  double unit = canvas->unit, height = ember_lane_holds_lanes (lane) ? band->height : unit + 2 * band->padding;
  /* A tall track keeps its name in view. */
  double y = CLAMP (area.y, top, top + band->height - height);
  double left = unit * (lane->parent->parent && lane->parent->type == EMBER_LANE_FOLD ? 1.9 : 1.4);

  if (self->shows_cursor && lane == self->layout->cursor)
    ember_canvas_tint (canvas, (EmberRect){ 0, top, area.x - 1, band->height - 1 }, theme->accent, 0.16);
  if (lane->type == EMBER_LANE_HEADER)
    {
      paint_chevron (canvas, unit * 0.55, y + height / 2, band->is_collapsed);
      ember_canvas_text (canvas,
                         (EmberRect){ unit, y, (band->group->busy->len ? area.x : canvas->width) - unit * 1.2, height },
                         lane->title, theme->text, EMBER_TEXT_BOLD);
      return;
    }
  if (!band->drawn || band->drawn->n_rows != 1)
    paint_chevron (canvas, left - unit * 0.5, y + height / 2, band->is_collapsed);
  if (lane->type == EMBER_LANE_FOLD)
    {
      ember_canvas_text (canvas, (EmberRect){ left, y, area.x - left, height }, lane->title, theme->dim_text, 0);
      return;
    }
  ember_canvas_text (canvas, (EmberRect){ left, y, area.x - left - unit, height }, lane->title, theme->text, 0);
  paint_pin (canvas, round (area.x - unit * 0.6), round (y + height / 2), band->is_pinned);

  g_autofree char *note = y + band->padding + 2 * unit <= top + band->height ? annotate (band) : NULL;
  if (note)
    ember_canvas_text (canvas, (EmberRect){ left, y + band->padding + unit, area.x - left - unit * 0.2, unit }, note,
                       theme->dim_text, 0);
}

static void
paint_bands (const EmberTimeline *self, EmberCanvas *canvas, const GArray *bands, double scroll, EmberRect area)
{
  const EmberTheme *theme = &canvas->theme;
  const EmberRect whole = { 0, area.y, canvas->width, area.height };

  if (area.height < 1)
    return;
  ember_canvas_clip (canvas, whole);
  ember_canvas_fill (canvas, (EmberRect){ 0, area.y, area.x, area.height }, theme->gutter);
  ember_canvas_fill (canvas, (EmberRect){ area.x - 1, area.y, 1, area.height }, theme->border);
  for (guint i = ember_bands_seek (bands, scroll); i < bands->len; i++)
    {
      const EmberBand *band = &g_array_index (bands, EmberBand, i);
      double top = area.y + band->y - scroll;
      if (top >= area.y + area.height)
        break;

      ember_canvas_clip (canvas, whole);
      if (band->lane->type == EMBER_LANE_HEADER)
        ember_canvas_fill (canvas, (EmberRect){ 0, top, canvas->width, band->height }, theme->header);
      if (area.x > 0)
        paint_name (self, canvas, band, top, area);
      ember_canvas_clip (canvas, area);
      ember_timeline_paint_band (self, canvas, band, top, area);
      if (self->path && band->drawn)
        ember_timeline_paint_path_on_band (self, canvas, band, (EmberRect){ area.x, top, area.width, band->height });
      ember_canvas_clip (canvas, whole);
      ember_canvas_fill (canvas, (EmberRect){ 0, top + band->height - 1, canvas->width, 1 }, theme->grid);
    }
}

void
ember_timeline_paint (const EmberTimeline *self, EmberCanvas *canvas)
{
  EmberTimelineAreas areas = ember_timeline_areas (self);

  paint_overview (self, canvas, areas.overview);
  ember_paint_ruler (canvas, &self->viewport, areas.ruler, canvas->height);
  ember_canvas_clip (canvas, (EmberRect){ 0, 0, canvas->width, canvas->height });
  if (self->hint && areas.ruler.x > 0)
    ember_canvas_text (
        canvas,
        (EmberRect){ canvas->unit * 0.4, areas.ruler.y, areas.ruler.x - canvas->unit * 0.6, areas.ruler.height },
        self->hint, canvas->theme.dim_text, 0);
  paint_bands (self, canvas, self->layout->pinned, 0, areas.pinned);
  if (areas.pinned.height > 0)
    ember_canvas_fill (canvas, (EmberRect){ 0, areas.scrolled.y - 2, canvas->width, 2 }, canvas->theme.border);
  paint_bands (self, canvas, self->layout->scrolled, round (self->scroll), areas.scrolled);
  if (self->path)
    ember_timeline_paint_path (self, canvas);
  if (self->gap.start < self->gap.end)
    ember_timeline_paint_gap (self, canvas);
  ember_paint_range (canvas, &self->viewport, areas.ruler, canvas->height, self->range);
  ember_timeline_paint_bookmarks (self, canvas);
  ember_timeline_paint_selection (self, canvas);
  ember_canvas_clip (canvas, (EmberRect){ 0, areas.pinned.y, canvas->width, canvas->height - areas.pinned.y });
  if (self->drop_line > 0)
    ember_canvas_fill (canvas, (EmberRect){ 0, self->drop_line - 1, canvas->width, 2 }, canvas->theme.accent);
  if (ember_layout_count_bands (self->layout) == 0)
    ember_canvas_text (canvas,
                       (EmberRect){ areas.scrolled.x, areas.scrolled.y, areas.scrolled.width, canvas->unit * 3 },
                       _ ("Every track is hidden or filtered out"), canvas->theme.dim_text, EMBER_TEXT_CENTER);
}
