/* Paints what is on the tracks: slices, counters and the GPUs' busy strips. */
#include "base/ember-units.h"
#include "model/ember-index.h"
#include "model/ember-names.h"
#include "render/ember-excerpts.h"
#include "render/ember-timeline.h"

#include <glib/gi18n.h>
#include <math.h>

#define MODULE_PREFIX "nn.Module: "

enum
{
  MAX_LIT_IN_PIXEL = 4,
  MAX_WHOLE_NAME = 80 /* bytes */
};

typedef struct
{
  const EmberTimeline *timeline;
  const EmberBand *band;
  EmberCanvas *canvas;
  EmberRect area;
  double top;   /* of the first row */
  double pixel; /* its length in nanoseconds */
  EmberRange visible;
} Painting;

static inline double
x_of (const Painting *self, gint64 time)
{
  return ember_x_of (&self->timeline->viewport, self->area, time);
}

static EmberPaint
choose_paint (const EmberProfile *profile, const EmberBlock *block)
{
  if (block->kind != EMBER_KIND_MEMCPY)
    return (EmberPaint){ 1 + ember_tint_of (ember_profile_short_name (profile, block->name)) };

  const char *name = ember_profile_name (profile, block->name);
  EmberWorkSort sort = ember_sort_copy (name);
  return (EmberPaint){ 1 + ember_tint_of (name), sort == EMBER_WORK_DOWNLOAD ? EMBER_SHADE_DOWNLOAD
                                                 : sort < EMBER_WORK_UPLOAD  ? EMBER_SHADE_DEVICE_COPY
                                                                             : 0 };
}

static inline EmberColor
color_of (const Painting *self, const EmberBlock *block)
{
  EmberLayout *layout = self->timeline->layout;
  EmberPaint *paint = &layout->paints[block->name];

  if (paint->tint == 0)
    *paint = choose_paint (layout->profile, block);

  guint shade = block->communicates ? EMBER_SHADE_COMMUNICATION : paint->shade ? paint->shade : block->kind;
  return self->canvas->theme.palette[shade][paint->tint - 1];
}

static inline gboolean
is_lit (const EmberTimeline *timeline, guint32 id)
{
  return id == timeline->selected || ember_matches_contain (timeline->lit, id);
}

static inline EmberColor
color_block (const Painting *self, const EmberBlock *block, double width)
{
  const EmberMatches *lit = self->timeline->lit;
  EmberColor color = color_of (self, block), background = self->canvas->theme.background;

  if (lit && (block->count > 1 || width < 2 || !is_lit (self->timeline, self->band->drawn->first_id + block->longest)))
    return ember_color_mix (color, background, self->canvas->theme.dimming);
  /* Where slices are too small to see, strength of colour says how busy the row is. */
  if (width >= 3 || ember_kind_is_instant (block->kind))
    return color;

  double length = (double) (block->end - block->start);
  return ember_color_mix (background, color, 0.7 - 0.2 * (block->count > 1) + block->busy / MAX (length, self->pixel));
}

/* The numbers that tell one call from the next go first when room is short, then a namespace, which many share. */
static const char *
fit_name (const Painting *self, const EmberBlock *block, double width)
{
  const EmberProfile *profile = self->timeline->layout->profile;
  const char *whole = ember_profile_name (profile, block->name),
             *name = ember_profile_short_name (profile, block->name);

  if (g_str_has_prefix (whole, MODULE_PREFIX))
    return whole + strlen (MODULE_PREFIX);

  const char *scope = strchr (name, ' ') ? NULL : g_strrstr (name, "::");

  if (whole != name && block->kind != EMBER_KIND_KERNEL && strnlen (whole, MAX_WHOLE_NAME) < MAX_WHOLE_NAME
      && ember_canvas_measure (self->canvas, whole, 0) <= width)
    return whole;
  return scope && scope[2] && ember_canvas_measure (self->canvas, name, 0) > width ? scope + 2 : name;
}

/* Returns: (transfer full) (nullable): "HtoD 36 MiB" */
static char *
name_copy (const EmberProfile *profile, const EmberSlice *slice)
{
  const char *direction = ember_name_get_copy_direction (ember_profile_name (profile, slice->name));
  gint64 bytes = profile->details[slice->detail].bytes;

  if (!direction || bytes == EMBER_ABSENT)
    return g_strdup (direction);
  return g_strconcat (direction, " ", ember_format_bytes ((double) bytes).text, NULL);
}

static void
paint_label (const Painting *self, const EmberBlock *block, EmberRect bar)
{
  EmberCanvas *canvas = self->canvas;
  EmberColor fill = color_block (self, block, bar.width);
  EmberColor ink = fill == color_of (self, block) ? ember_color_ink (fill) : canvas->theme.dim_text;
  double left = MAX (bar.x, self->area.x) + 4, right = MIN (bar.x + bar.width, self->area.x + self->area.width) - 3;
  const EmberProfile *profile = self->timeline->layout->profile;
  const EmberSlice *slice = ember_profile_slice (profile, self->band->drawn->first_id + block->longest);
  gboolean is_unfinished = (slice->flags & EMBER_FLAG_UNFINISHED) != 0;

  /* An end that was never recorded fades out. */
  for (int step = 1; is_unfinished && step <= 5; step++)
    ember_canvas_tint (canvas, (EmberRect){ bar.x + bar.width - step * 5, bar.y, step * 5, bar.height },
                       canvas->theme.background, 0.3);
  if (right - left < canvas->unit)
    return;

  g_autofree char *copy = slice->kind == EMBER_KIND_MEMCPY ? name_copy (profile, slice) : NULL;
  if (copy && ember_canvas_measure (canvas, copy, 0) > right - left)
    copy[strcspn (copy, " ")] = '\0';

  const char *name = copy ? copy : fit_name (self, block, right - left);
  left +=
      ember_canvas_text (canvas, (EmberRect){ left, bar.y, right - left, bar.height }, name, ink, 0) + canvas->unit / 2;
  if (right - left > canvas->unit * 5)
    ember_canvas_text (canvas, (EmberRect){ left, bar.y, right - left, bar.height },
                       is_unfinished ? _ ("unfinished") : ember_format_time (block->end - block->start).text,
                       ember_color_mix (ink, fill, 0.28), 0);
}

static void
paint_row (const Painting *self, guint row, GArray *blocks)
{
  const EmberBand *band = self->band;
  double y = self->top + row * band->row_height,
         height = band->is_collapsed || band->row_height < 4 ? band->row_height : band->row_height - 1;
  gboolean is_marks = row + 1 == band->drawn->n_rows && (band->drawn->kinds & EMBER_KINDS_INSTANT);

  ember_track_get_blocks (band->drawn, row, self->visible, (guint) CLAMP (ilogb (self->pixel) + 1, 0, 61), blocks);

  const EmberBlock *first = (const EmberBlock *) blocks->data;
  ember_canvas_begin_bars (self->canvas, is_marks ? y + height * 0.25 : y, is_marks ? height * 0.5 : height);
  for (guint i = 0; i < blocks->len; i++)
    {
      double left = x_of (self, first[i].start), right = x_of (self, first[i].end);

      ember_canvas_bar (self->canvas, left, is_marks ? right + 2 : right - (right - left > 4),
                        color_block (self, &first[i], right - left));
    }
  ember_canvas_end_bars (self->canvas);

  for (guint i = 0; i < blocks->len && height >= self->canvas->unit; i++)
    if (first[i].count == 1 && (double) (first[i].end - first[i].start) > self->pixel * self->canvas->unit * 1.4)
      {
        double left = x_of (self, first[i].start);

        paint_label (self, &first[i], (EmberRect){ left, y, x_of (self, first[i].end) - left, height });
      }
}

/* Lit slices that are merged into blocks would vanish, so they are painted again on top. */
static void
paint_small_lit (const Painting *self, const EmberTrack *track)
{
  const EmberMatches *lit = self->timeline->lit;
  gint64 next_pixel = self->visible.start;
  guint in_pixel = 0;

  for (guint at = ember_matches_seek (lit, track->first_id + ember_track_first_after (track, next_pixel - 1));
       at < lit->ids->len; at++)
    {
      guint32 index = g_array_index (lit->ids, guint32, at) - track->first_id;
      if (index >= track->n_slices || track->slices[index].start > self->visible.end)
        break;

      const EmberSlice *slice = &track->slices[index];
      guint32 row = (double) slice->duration >= 3 * self->pixel ? EMBER_NONE
                    : track == self->band->drawn
                        ? slice->row
                        : ember_track_find_picked_row (self->band->drawn, slice, track->first_id + index);
      if (row < self->band->n_rows)
        ember_canvas_fill (
            self->canvas,
            (EmberRect){ x_of (self, slice->start), self->top + row * self->band->row_height, 2,
                         self->band->row_height - 1 },
            color_of (self, &(EmberBlock){ .name = slice->name,
                                           .kind = slice->kind,
                                           .communicates = (slice->flags & EMBER_FLAG_COMMUNICATION) != 0 }));
      if (slice->start > next_pixel)
        {
          next_pixel = slice->start + (gint64) self->pixel;
          in_pixel = 0;
        }
      if (++in_pixel >= MAX_LIT_IN_PIXEL)
        at = MAX (at + 1, ember_matches_seek (lit, track->first_id + ember_track_first_after (track, next_pixel))) - 1;
    }
}

static void
paint_slices (const Painting *self)
{
  g_autoptr (GArray) blocks = g_array_sized_new (FALSE, FALSE, sizeof (EmberBlock), 2048);
  const EmberProfile *profile = self->timeline->layout->profile;
  double height = self->band->row_height;

  for (guint row = (guint) MAX (0, (self->area.y - self->top) / height);
       row < self->band->n_rows && self->top + row * height < self->area.y + self->area.height; row++)
    paint_row (self, row, blocks);
  if (self->timeline->lit && self->band->track)
    paint_small_lit (self, self->band->track);
  for (guint i = 0; self->timeline->lit && !self->band->track && i < profile->n_tracks; i++)
    if (profile->tracks[i]->group == self->band->group && (profile->tracks[i]->kinds & self->band->drawn->kinds))
      paint_small_lit (self, profile->tracks[i]);
}

static gint64
time_of_column (const Painting *self, int column)
{
  return ember_viewport_time_at (&self->timeline->viewport, column / self->area.width);
}

static void
paint_counter (const Painting *self)
{
  const EmberTrack *track = self->band->track;
  const EmberTheme *theme = &self->canvas->theme;
  EmberExtremes whole = ember_track_get_extremes (track, 0, track->points->len);
  double low = MIN (whole.min, 0), spread = MAX (whole.max, 0) / 2 - low / 2, height = self->band->row_height,
         bottom = self->top + height;
  EmberColor line = theme->palette[EMBER_KIND_MARK]
                                  [ember_tint_of (ember_profile_string (self->timeline->layout->profile, track->name))];
  guint end = ember_points_first_after (track->points, time_of_column (self, 0));

  for (int column = 0;
       column < self->area.width && time_of_column (self, column) <= self->timeline->layout->profile->extent.end;
       column++)
    {
      guint first = MAX (end, 1) - 1;
      end = ember_points_first_after (track->points, time_of_column (self, column + 1));
      if (end == 0)
        continue;

      EmberExtremes here = ember_track_get_extremes (track, first, end);
      double peak = spread > 0 ? (here.max / 2 - low / 2) / spread * (height - 1) + 1 : 1,
             trough = spread > 0 ? (here.min / 2 - low / 2) / spread * (height - 1) : 0;
      ember_canvas_fill (self->canvas, (EmberRect){ self->area.x + column, bottom - peak, 1, peak },
                         ember_color_mix (theme->background, line, 0.3));
      ember_canvas_fill (self->canvas, (EmberRect){ self->area.x + column, bottom - peak, 1, peak - trough }, line);
    }
}

/* A cell is a column of pixels or, where that is shorter than a nanosecond, a nanosecond. */
static void
paint_busy_strip (const Painting *self)
{
  const EmberTheme *theme = &self->canvas->theme;
  guint n_edges = (guint) MAX (self->area.width, 0) + 2;
  g_autofree gint64 *edges = g_new (gint64, n_edges), *before = g_new (gint64, n_edges);

  if (self->pixel < 1)
    n_edges = MIN (n_edges, (guint) (self->visible.end - self->visible.start) + 1);
  for (guint i = 0; i < n_edges; i++)
    edges[i] = self->pixel < 1 ? self->visible.start + i : time_of_column (self, (int) i);
  ember_spans_lengths_before (self->band->group->busy, edges, n_edges, before);

  ember_canvas_begin_bars (self->canvas, self->top + round (self->band->height * 0.3),
                           round (self->band->height * 0.4));
  for (guint i = 1; i < n_edges; i++)
    if (before[i] > before[i - 1])
      ember_canvas_bar (
          self->canvas, x_of (self, edges[i - 1]), x_of (self, edges[i]),
          ember_color_mix (theme->header, theme->accent,
                           0.25 + 0.75 * (double) (before[i] - before[i - 1]) / (double) (edges[i] - edges[i - 1])));
  ember_canvas_end_bars (self->canvas);
}

void
ember_timeline_paint_band (const EmberTimeline *self, EmberCanvas *canvas, const EmberBand *band, double top,
                           EmberRect area)
{
  const Painting painting = { self,
                              band,
                              canvas,
                              area,
                              top + band->padding,
                              self->viewport.length / area.width,
                              ember_viewport_range (&self->viewport) };

  if (band->lane->type == EMBER_LANE_HEADER && band->group->busy->len > 0)
    paint_busy_strip (&painting);
  else if (band->track && band->track->points)
    paint_counter (&painting);
  else if (band->drawn)
    paint_slices (&painting);
}
