/* Paints the timeline around its tracks: overview strip, names, selection and arrows. */
#include "base/ember-units.h"
#include "model/ember-index.h"
#include "model/ember-titles.h"
#include "render/ember-timeline.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MAX_ARROWS = 64
};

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
  EmberRect window = ember_timeline_overview_window (self);
  gboolean has_gpu = (self->layout->profile->kinds & EMBER_KINDS_GPU_WORK) != 0;
  double lane = floor ((strip.height - 8) / (has_gpu ? 2 : 1));
  EmberRect corner = { canvas->unit * 0.4, 0, strip.x - canvas->unit * 0.8, strip.height };

  ember_canvas_fill (canvas, (EmberRect){ 0, 0, canvas->width, strip.height }, theme->gutter);
  if (has_gpu)
    paint_activity (canvas, self->layout->gpu_activity, (EmberRect){ strip.x, 4, strip.width, lane - 1 },
                    theme->accent);
  paint_activity (canvas, self->layout->cpu_activity,
                  (EmberRect){ strip.x, 4 + (has_gpu ? lane : 0), strip.width, lane - 1 },
                  theme->palette[EMBER_KIND_OP][1]);
  ember_canvas_tint (canvas, (EmberRect){ strip.x - 1, 0, window.x - strip.x + 1, strip.height }, theme->gutter, 0.55);
  ember_canvas_tint (canvas, (EmberRect){ window.x + window.width, 0, strip.width, strip.height }, theme->gutter, 0.55);
  ember_canvas_fill (canvas, (EmberRect){ 0, strip.height - 1, canvas->width, 1 }, theme->border);
  ember_canvas_outline (canvas, window, theme->accent, 1.5);

  g_autofree char *span = g_strdup_printf (_ ("Whole run: %s"), ember_format_time (self->layout->profile->span).text);
  ember_canvas_text (canvas, corner, span, theme->dim_text, 0);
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

static void
paint_name (const EmberTimeline *self, EmberCanvas *canvas, const EmberBand *band, double top, EmberRect area)
{
  const EmberProfile *profile = self->layout->profile;
  double unit = canvas->unit, height = band->track ? unit + 2 * band->padding : band->height;
  /* A tall track keeps its name in view. */
  double y = CLAMP (area.y, top, top + band->height - height);

  g_autofree char *name = band->track ? ember_profile_get_track_title (profile, band->track)
                                      : ember_profile_get_group_title (profile, band->group);

  if (!band->track)
    {
      paint_chevron (canvas, unit * 0.55, y + height / 2, band->is_collapsed);
      ember_canvas_text (canvas,
                         (EmberRect){ unit, y, (band->group->busy->len ? area.x : canvas->width) - unit * 1.2, height },
                         name, canvas->theme.text, EMBER_TEXT_BOLD);
      return;
    }
  if (band->track->n_rows != 1)
    paint_chevron (canvas, unit * 0.9, y + height / 2, band->is_collapsed);
  ember_canvas_text (canvas, (EmberRect){ unit * 1.4, y, area.x - unit * 2.4, height }, name, canvas->theme.text, 0);
  if (band->track->points && !band->is_collapsed)
    {
      double peak = ember_track_get_extremes (band->track, 0, band->track->points->len).max;
      g_autofree char *text = g_strdup_printf (
          _ ("Peak: %s"), ember_format (peak, band->track->counts_bytes ? EMBER_UNIT_BYTES : EMBER_UNIT_NONE).text);

      ember_canvas_text (canvas, (EmberRect){ unit * 1.4, top + band->padding + unit, area.x - unit * 1.6, unit },
                         y > top ? "" : text, canvas->theme.dim_text, 0);
    }
  paint_pin (canvas, round (area.x - unit * 0.6), round (y + height / 2), band->is_pinned);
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
      if (!band->track)
        ember_canvas_fill (canvas, (EmberRect){ 0, top, canvas->width, band->height }, theme->header);
      paint_name (self, canvas, band, top, area);
      ember_canvas_clip (canvas, area);
      ember_timeline_paint_band (self, canvas, band, top, area);
      if (self->path && band->track)
        ember_timeline_paint_path_on_band (self, canvas, band, (EmberRect){ area.x, top, area.width, band->height });
      ember_canvas_clip (canvas, whole);
      ember_canvas_fill (canvas, (EmberRect){ 0, top + band->height - 1, canvas->width, 1 }, theme->grid);
    }
}

static void
paint_arrow (const EmberTimeline *self, EmberCanvas *canvas, guint32 from_id, guint32 to_id)
{
  cairo_t *cr = canvas->cr;
  EmberRect from, to;

  if (!ember_timeline_locate (self, from_id, &from) || !ember_timeline_locate (self, to_id, &to))
    return;

  double far = 4 * canvas->height, head = canvas->unit * 0.36;
  double x0 = MAX (from.x, MIN (from.x + from.width, to.x)), y0 = CLAMP (from.y + from.height / 2, -far, far);
  double x1 = to.x, y1 = CLAMP (to.y + to.height / 2, -far, far), bend = MAX (canvas->unit * 1.5, (x1 - x0) / 2);
  ember_canvas_outline (canvas, from_id == self->selected ? to : from, canvas->theme.text, 1);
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

/* One launch of a graph owns many kernels, which follow the first on its stream. */
static void
paint_launched (const EmberTimeline *self, EmberCanvas *canvas, guint32 first)
{
  const EmberTrack *track = ember_profile_track_of (self->layout->profile, first);

  for (guint i = first - track->first_id, count = 0;
       i < track->n_slices && count < MAX_ARROWS && track->slices[i].link == self->selected; i++, count++)
    paint_arrow (self, canvas, self->selected, track->first_id + i);
}

static void
paint_selection (const EmberTimeline *self, EmberCanvas *canvas, const EmberTimelineAreas *areas)
{
  const EmberProfile *profile = self->layout->profile;
  const EmberSlice *slice = ember_profile_slice (profile, self->selected);
  const EmberBand *band = ember_layout_find (self->layout, ember_profile_track_of (profile, self->selected));
  EmberRect place;

  ember_canvas_clip (canvas, (EmberRect){ areas->pinned.x, areas->pinned.y, areas->pinned.width, canvas->height });
  if (slice->link != EMBER_NONE && (ember_kind_is_gpu_work (slice->kind) || slice->kind == EMBER_KIND_WAIT))
    paint_arrow (self, canvas, slice->link, self->selected);
  else if (slice->link != EMBER_NONE)
    paint_launched (self, canvas, slice->link);
  for (guint i = 0, count = 0; i < profile->n_flows && count < MAX_ARROWS; i++)
    if (profile->flows[i].from == self->selected || profile->flows[i].to == self->selected)
      {
        paint_arrow (self, canvas, profile->flows[i].from, profile->flows[i].to);
        count++;
      }
  if (!ember_timeline_locate (self, self->selected, &place))
    return;
  ember_canvas_clip (canvas, band->is_pinned ? areas->pinned : areas->scrolled);
  ember_canvas_outline (canvas, (EmberRect){ place.x - 2, place.y - 1, place.width + 3, place.height + 2 },
                        canvas->theme.text, 2);
}

void
ember_timeline_paint (const EmberTimeline *self, EmberCanvas *canvas)
{
  EmberTimelineAreas areas = ember_timeline_areas (self);

  paint_overview (self, canvas, areas.overview);
  ember_paint_ruler (canvas, &self->viewport, areas.ruler, canvas->height);
  ember_canvas_clip (canvas, (EmberRect){ 0, 0, canvas->width, canvas->height });
  if (self->hint)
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
  if (self->selected != EMBER_NONE)
    paint_selection (self, canvas, &areas);
}
