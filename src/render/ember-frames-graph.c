#include "render/ember-frames-graph.h"

#include "base/ember-bisect.h"
#include "base/ember-units.h"
#include "render/ember-counter-lanes.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  HIT_SLACK = 2,
  LEAST_GRAPH_ROWS = 9
};

/* Of the height. */
#define MOST_FOR_COUNTERS 0.55
/* The scale ends at this many times the mean, or at the usual worst, so that one long stall does not flatten the rest.
 */
#define MEANS_IN_SIGHT 3

typedef struct
{
  const EmberFramesGraph *graph;
  EmberCanvas *canvas;
  EmberRect area;
  gboolean shows_fps;
  double top; /* the value at the upper edge */
} Painting;

static gint64
shift_of (const EmberFramesGraph *self, guint side)
{
  return self->sources[0]->frames[0].start - self->sources[side]->frames[0].start;
}

EmberRange
ember_frames_graph_bounds (const EmberFramesGraph *self)
{
  EmberRange bounds = { self->sources[0]->frames[0].start, self->sources[0]->frames[0].start + 1 };

  for (guint side = 0; side < 2 && self->sources[side]; side++)
    {
      const EmberFrame *last = &self->sources[side]->frames[self->sources[side]->n_frames - 1];

      bounds.end = MAX (bounds.end, last->start + shift_of (self, side) + last->length);
    }
  return bounds;
}

/* Returns: (nullable) */
static const EmberPacing *
get_pacing (const EmberFramesGraph *self)
{
  return self->sources[1] ? NULL : self->sources[0]->pacing;
}

static gboolean
shows_bounds (const EmberFramesGraph *self)
{
  return get_pacing (self)
         && get_pacing (self)->shares[EMBER_FRAME_BOUND_CPU] + get_pacing (self)->shares[EMBER_FRAME_BOUND_GPU]
                    + get_pacing (self)->shares[EMBER_FRAME_BOUND_LIMITED]
                > 0;
}

static double
measure_lanes (const EmberFramesGraph *self)
{
  return get_pacing (self) ? ember_counter_lanes_height (get_pacing (self), self->unit) : 0;
}

static double
measure_lanes_in_sight (const EmberFramesGraph *self)
{
  return floor (MIN (measure_lanes (self), self->height * MOST_FOR_COUNTERS));
}

double
ember_frames_graph_full_height (const EmberFramesGraph *self)
{
  return self->height > 0
             ? self->height + measure_lanes (self) - measure_lanes_in_sight (self)
             : MAX (measure_lanes (self) / MOST_FOR_COUNTERS, measure_lanes (self) + self->unit * LEAST_GRAPH_ROWS);
}

EmberRect
ember_frames_graph_area (const EmberFramesGraph *self)
{
  double left = round (self->unit * 4), top = round (self->unit * 1.25),
         below = round (self->unit * 1.3) + measure_lanes_in_sight (self);

  return (EmberRect){ left, top, MAX (self->width - left, 1), MAX (self->height - top - below, 1) };
}

/* Returns: the index of the frame that is running at @time, or the first */
static guint
frame_at (const EmberFrameSource *source, gint64 time)
{
  return ember_bisect (source->frames, 1, source->n_frames, ember_frame_starts_by, time) - 1;
}

/* A row of a sampled log stands for the time until the next. */
static gint64
end_of (const EmberFrameSource *source, guint index)
{
  return source->origin == EMBER_FRAMES_LOG && index + 1 < source->n_frames
             ? source->frames[index + 1].start
             : source->frames[index].start + source->frames[index].length;
}

static guint
find_slowest (const EmberFrameSource *source, guint first, guint last)
{
  guint slowest = first;

  for (guint i = first + 1; i <= last; i++)
    slowest = source->frames[i].fps < source->frames[slowest].fps ? i : slowest;
  return slowest;
}

guint
ember_frames_graph_hit (const EmberFramesGraph *self, double x)
{
  const EmberFrameSource *source = self->sources[0];
  EmberRect area = ember_frames_graph_area (self);
  gint64 from = ember_viewport_time_at (&self->viewport, (x - HIT_SLACK - area.x) / area.width),
         to = ember_viewport_time_at (&self->viewport, (x + HIT_SLACK - area.x) / area.width);
  guint frame = find_slowest (source, frame_at (source, from), frame_at (source, to));

  return x >= area.x && source->frames[frame].start <= to && end_of (source, frame) >= from ? frame : EMBER_NONE;
}

static double
value_of (const Painting *self, const EmberFrame *frame)
{
  return self->shows_fps ? frame->fps : frame->ms;
}

static double
y_of (const Painting *self, double value)
{
  return self->area.y + self->area.height * (1 - CLAMP (value / self->top, 0, 1));
}

static double
y_of_fps (const Painting *self, double fps)
{
  return y_of (self, self->shows_fps ? fps : 1000 / fps);
}

/* Nobody watches training steps, so the rates at which motion looks smooth say nothing of them. */
static gboolean
are_seen (const EmberFramesGraph *self)
{
  return self->sources[0]->origin != EMBER_FRAMES_STEPS;
}

static double
find_top (const Painting *self)
{
  EmberRange visible = ember_viewport_range (&self->graph->viewport);
  double top = 1e-6;

  for (guint side = 0; side < 2 && self->graph->sources[side]; side++)
    {
      const EmberFrameSource *source = self->graph->sources[side];
      gint64 shift = shift_of (self->graph, side);
      guint first = frame_at (source, visible.start - shift), last = frame_at (source, visible.end - shift);
      double highest = 0, sum = 0;

      for (guint i = first; i <= last; i++)
        {
          highest = fmax (highest, value_of (self, &source->frames[i]));
          sum += source->frames[i].ms;
        }
      /* A frame of next to no time has a boundless rate. */
      top = fmax (top,
                  fmin (highest, self->shows_fps ? source->average_fps * 3
                                                 : fmax (sum / (last - first + 1) * MEANS_IN_SIGHT, source->p99_ms)));
    }
  return isfinite (top) ? top * 1.12 : 1000;
}

static void
paint_bands (const Painting *self)
{
  const EmberTheme *theme = &self->canvas->theme;
  double smooth = y_of_fps (self, EMBER_SMOOTH_FPS), usable = y_of_fps (self, EMBER_USABLE_FPS),
         worst = y_of (self, self->shows_fps ? 0 : self->top);

  if (smooth != usable)
    ember_canvas_tint (self->canvas,
                       (EmberRect){ self->area.x, MIN (smooth, usable), self->area.width, fabs (smooth - usable) },
                       theme->caution, 0.16);
  if (usable != worst)
    ember_canvas_tint (self->canvas,
                       (EmberRect){ self->area.x, MIN (usable, worst), self->area.width, fabs (usable - worst) },
                       theme->worse, 0.16);
}

static void
paint_limits (const Painting *self)
{
  static const int limits[] = { EMBER_SMOOTH_FPS, EMBER_USABLE_FPS };
  EmberCanvas *canvas = self->canvas;
  double last_label = -INFINITY;

  for (guint i = 0; i < G_N_ELEMENTS (limits); i++)
    {
      double y = y_of_fps (self, limits[i]);
      g_autofree char *label = g_strdup_printf ("%d FPS", limits[i]);
      EmberRect place = { canvas->width - ember_canvas_measure (canvas, label, 0) - 12, round (y - canvas->unit / 2),
                          ember_canvas_measure (canvas, label, 0) + 8, canvas->unit };
      if (y <= self->area.y)
        continue;

      ember_canvas_tint (canvas, (EmberRect){ self->area.x, y, self->area.width, 1 }, canvas->theme.text, 0.45);
      if (fabs (y - last_label) < canvas->unit)
        continue;
      ember_canvas_tint (canvas, place, canvas->theme.background, 0.85);
      ember_canvas_text (canvas, place, label, canvas->theme.text, EMBER_TEXT_CENTER);
      last_label = y;
    }
}

static void
paint_scale (const Painting *self)
{
  EmberCanvas *canvas = self->canvas;
  double step = ember_round_step (self->top * canvas->unit * 2 / self->area.height);

  for (int i = 0; i * step <= self->top; i++)
    {
      g_autofree char *label =
          g_strconcat (ember_format (i * step, EMBER_UNIT_NONE).text, self->shows_fps ? " FPS" : " ms", NULL);

      ember_canvas_text (canvas,
                         (EmberRect){ 0, y_of (self, i * step) - canvas->unit / 2, self->area.x - 6, canvas->unit },
                         label, canvas->theme.dim_text, EMBER_TEXT_RIGHT);
    }
}

static void
paint_stutter (EmberCanvas *canvas, double x, double y)
{
  double size = canvas->unit * 0.22;

  cairo_move_to (canvas->cr, x, y - 2);
  cairo_rel_line_to (canvas->cr, -size, -size * 1.6);
  cairo_rel_line_to (canvas->cr, size * 2, 0);
  ember_canvas_set_color (canvas, canvas->theme.worse, 1);
  cairo_fill (canvas->cr);
}

/* Returns: where the label ends. A bar that the scale cuts off says how long it is, if there is room after @taken. */
static double
label_cut_bar (const Painting *self, double right, double ms, double taken)
{
  EmberCanvas *canvas = self->canvas;
  const EmberText text = ember_format (ms, EMBER_UNIT_MILLISECONDS);
  const EmberRect place = { right + 5, self->area.y, ember_canvas_measure (canvas, text.text, 0) + 2, canvas->unit };

  if (right < taken)
    return taken;
  ember_canvas_text (canvas, place, text.text, canvas->theme.worse, 0);
  return place.x + place.width;
}

/* Frames within one pixel are drawn as the slowest of them, so that no stutter is averaged away. */
static void
paint_source (const Painting *self, guint side)
{
  const EmberFrameSource *source = self->graph->sources[side];
  const EmberViewport *viewport = &self->graph->viewport;
  const EmberTheme *theme = &self->canvas->theme;
  gint64 shift = shift_of (self->graph, side);
  double bottom = self->area.y + self->area.height, previous_y = NAN, labelled = 0;

  for (guint first = frame_at (source, viewport->start - shift), last = 0; first < source->n_frames; first = last + 1)
    {
      double left = ember_x_of (viewport, self->area, source->frames[first].start + shift);
      if (left > self->area.x + self->area.width)
        break;

      gint64 next_pixel = left < self->area.x
                              ? G_MININT64
                              : ember_viewport_time_at (viewport, (left + 1 - self->area.x) / self->area.width) - shift;
      last = MAX (first + 1, frame_at (source, next_pixel)) - 1;

      guint slowest = find_slowest (source, first, last);
      double right = ember_x_of (viewport, self->area, end_of (source, last) + shift),
             y = y_of (self, value_of (self, &source->frames[slowest]));
      gboolean is_stutter = !self->graph->sources[1] && ember_frame_is_stutter (source, &source->frames[slowest]);
      EmberRect bar = { left, y, right - left - (right - left > 4), bottom - y };

      if (side == 0)
        {
          EmberColor color = shows_bounds (self->graph) ? ember_bound_color (theme, source->pacing->bounds[slowest])
                             : is_stutter               ? theme->worse
                                                        : theme->better;

          /* The bands show through. */
          ember_canvas_tint (self->canvas, bar, color, is_stutter ? 0.9 : 0.38);
          ember_canvas_fill (self->canvas, (EmberRect){ bar.x, y, bar.width, 2 }, color);
        }
      else
        {
          ember_canvas_fill (self->canvas, (EmberRect){ left, y - 1, right - left, 2 }, theme->worse);
          if (!isnan (previous_y))
            ember_canvas_fill (self->canvas, (EmberRect){ left, MIN (y, previous_y), 1, fabs (y - previous_y) },
                               theme->worse);
        }
      if (is_stutter)
        paint_stutter (self->canvas, (left + right) / 2, MAX (y, self->area.y + self->canvas->unit * 0.5));
      if (!self->shows_fps && source->frames[slowest].ms > self->top)
        labelled = label_cut_bar (self, right, source->frames[slowest].ms, labelled);
      if (side == 0 && self->graph->selected >= first && self->graph->selected <= last)
        ember_canvas_outline (self->canvas, (EmberRect){ left - 1, y - 1, MAX (bar.width, 1) + 2, bar.height + 1 },
                              theme->text, 1.5);
      previous_y = y;
    }
}

/* Samples have no clock, so they are numbered. */
static void
paint_sample_numbers (const Painting *self)
{
  const EmberViewport *viewport = &self->graph->viewport;
  gint64 step = (gint64) ember_round_step (MAX (1, viewport->length / 1e9 * self->canvas->unit * 3 / self->area.width));

  for (gint64 number = MAX (1, viewport->start / EMBER_SECOND / step) * step;
       (number - 1) * EMBER_SECOND <= ember_viewport_range (viewport).end; number += step)
    {
      double x = ember_x_of (viewport, self->area, number * EMBER_SECOND - EMBER_SECOND / 2);

      ember_canvas_text (self->canvas, (EmberRect){ x - self->area.x / 2, 0, self->area.x, self->area.y },
                         ember_format_count (number).text, self->canvas->theme.dim_text, EMBER_TEXT_CENTER);
    }
}

static void
paint_legend (const Painting *self)
{
  EmberCanvas *canvas = self->canvas;
  EmberRect room = { self->area.x, self->area.y + self->area.height, self->area.width, round (canvas->unit * 1.3) };
  gboolean is_sampled = self->graph->sources[0]->origin == EMBER_FRAMES_SAMPLES;
  g_autofree char *stutter = g_strdup_printf (are_seen (self->graph) ? _ ("Stutter: over %s times the average")
                                                                     : _ ("Over %s times the average"),
                                              ember_format (EMBER_STUTTER_FACTOR, EMBER_UNIT_NONE).text);

  for (guint side = 0; self->graph->sources[1] && side < 2; side++)
    {
      g_autofree char *key =
          g_strdup_printf ("%s: %s", side ? _ ("After") : _ ("Before"), self->graph->sources[side]->run->file);

      ember_canvas_key (canvas, &room, side ? canvas->theme.worse : canvas->theme.better, key);
    }
  if (self->graph->sources[1])
    return;
  for (guint i = 1; shows_bounds (self->graph) && i <= EMBER_N_FRAME_BOUNDS; i++)
    {
      EmberFrameBound bound = i % EMBER_N_FRAME_BOUNDS;
      double share = get_pacing (self->graph)->shares[bound];
      g_autofree char *key =
          g_strdup_printf ("%s: %s", ember_frame_bound_title (bound), ember_format (share, EMBER_UNIT_SHARE).text);

      if (share > 0)
        ember_canvas_key (canvas, &room, ember_bound_color (&canvas->theme, bound), key);
    }
  if (!shows_bounds (self->graph))
    ember_canvas_key (canvas, &room, canvas->theme.better,
                      is_sampled ? _ ("Samples of about one second each") : self->graph->sources[0]->name);
  if (!is_sampled)
    ember_canvas_key (canvas, &room, canvas->theme.worse, stutter);
}

void
ember_frames_graph_paint (const EmberFramesGraph *self, EmberCanvas *canvas)
{
  gboolean is_sampled = self->sources[0]->origin == EMBER_FRAMES_SAMPLES
                        || (self->sources[1] && self->sources[1]->origin == EMBER_FRAMES_SAMPLES);
  Painting painting = { self, canvas, ember_frames_graph_area (self),
                        (self->shows_fps && are_seen (self)) || is_sampled };
  EmberRect area = painting.area;
  gboolean is_seen = are_seen (self);

  painting.top = find_top (&painting);
  if (is_sampled)
    paint_sample_numbers (&painting);
  else
    ember_paint_ruler (canvas, &self->viewport, (EmberRect){ area.x, 0, area.width, area.y }, area.y + area.height);
  ember_canvas_clip (canvas, area);
  if (is_seen)
    paint_bands (&painting);
  for (guint side = 0; side < 2 && self->sources[side]; side++)
    paint_source (&painting, side);
  if (is_seen)
    paint_limits (&painting);
  ember_canvas_clip (canvas, (EmberRect){ 0, 0, canvas->width, canvas->height });
  paint_scale (&painting);
  paint_legend (&painting);
  if (measure_lanes (self) > 0)
    ember_counter_lanes_paint (
        canvas, self->sources[0], &self->viewport,
        (EmberRect){ area.x, self->height - measure_lanes_in_sight (self), area.width, measure_lanes_in_sight (self) },
        self->scroll);
}
