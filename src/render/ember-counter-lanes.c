#include "render/ember-counter-lanes.h"

#include "base/ember-units.h"
#include "model/ember-index.h"

#include <glib/gi18n.h>

#define LANE_ROWS 2.9
/* As in the graph above, a stall may leave the scale. */
#define MEANS_IN_SIGHT 4

enum
{
  MAX_LINES = 3,
  NONE = EMBER_N_COUNTERS
};

/* The CPU's line comes first, and the GPU's second. */
static const guint lanes[][MAX_LINES] = {
  { EMBER_COUNTER_CPU_BUSY, EMBER_COUNTER_GPU_BUSY, NONE },
  { EMBER_COUNTER_CPU_LOAD, EMBER_COUNTER_GPU_LOAD, EMBER_COUNTER_THREAD_LOAD },
  { EMBER_COUNTER_CPU_WAIT, EMBER_COUNTER_GPU_WAIT, NONE },
  { EMBER_COUNTER_PC_LATENCY, EMBER_COUNTER_DISPLAY_LATENCY, EMBER_COUNTER_UNTIL_DISPLAYED },
  { EMBER_COUNTER_CPU_CLOCK, EMBER_COUNTER_GPU_CLOCK, EMBER_COUNTER_MEMORY_CLOCK },
  { EMBER_COUNTER_CPU_TEMPERATURE, EMBER_COUNTER_GPU_TEMPERATURE, NONE },
  { EMBER_COUNTER_CPU_POWER, EMBER_COUNTER_GPU_POWER, NONE },
};

EmberColor
ember_bound_color (const EmberTheme *theme, EmberFrameBound bound)
{
  return bound == EMBER_FRAME_BOUND_CPU       ? ember_color_mix (theme->palette[EMBER_KIND_API][2], 0, 0.15)
         : bound == EMBER_FRAME_BOUND_GPU     ? theme->better
         : bound == EMBER_FRAME_BOUND_LIMITED ? theme->palette[EMBER_KIND_MARK][5]
                                              : theme->dim_text;
}

static gboolean
has_line (const EmberPacing *pacing, guint counter)
{
  return counter != NONE && !isnan (pacing->figures[counter].mean);
}

static gboolean
has_lane (const EmberPacing *pacing, const guint *lane)
{
  return has_line (pacing, lane[0]) || has_line (pacing, lane[1]) || has_line (pacing, lane[2]);
}

double
ember_counter_lanes_height (const EmberPacing *pacing, double unit)
{
  guint count = 0;

  for (guint i = 0; i < G_N_ELEMENTS (lanes); i++)
    count += has_lane (pacing, lanes[i]) ? 1 : 0;
  return count * round (unit * LANE_ROWS);
}

typedef struct
{
  EmberCanvas *canvas;
  const EmberFrameSource *source;
  const EmberViewport *viewport;
  EmberRect plot;
  double top; /* the value at its upper edge */
} Lane;

static double
y_of (const Lane *self, double value)
{
  return self->plot.y + (self->plot.height - 1) * (1 - fmin (value / self->top, 1));
}

/* Each column of pixels spans the values in it, so that spikes survive. */
static void
paint_line (const Lane *self, const GArray *array, EmberColor color)
{
  const EmberPoint *points = (const EmberPoint *) array->data;
  const EmberFrame *last = &self->source->frames[self->source->n_frames - 1];
  int left = (int) fmax (0, ember_x_of (self->viewport, self->plot, self->source->frames[0].start) - self->plot.x),
      right = (int) fmin (self->plot.width,
                          ember_x_of (self->viewport, self->plot, last->start + last->length) - self->plot.x);
  guint next = ember_points_first_after (array, ember_viewport_time_at (self->viewport, left / self->plot.width));

  for (int x = left; x < right; x++)
    {
      gint64 end = ember_viewport_time_at (self->viewport, (x + 1) / self->plot.width);
      double low = next > 0 ? points[next - 1].value : NAN, high = low;

      for (; next < array->len && points[next].time <= end; next++)
        {
          low = fmin (low, points[next].value);
          high = fmax (high, points[next].value);
        }
      if (!isnan (low))
        ember_canvas_tint (
            self->canvas,
            (EmberRect){ self->plot.x + x, y_of (self, high), 1, y_of (self, low) - y_of (self, high) + 1.5 }, color,
            0.8);
    }
}

static void
paint_lane (Lane *self, const guint *lane, EmberRect area)
{
  EmberCanvas *canvas = self->canvas;
  const EmberPacing *pacing = self->source->pacing;
  const EmberColor colors[MAX_LINES] = { ember_bound_color (&canvas->theme, EMBER_FRAME_BOUND_CPU),
                                         ember_bound_color (&canvas->theme, EMBER_FRAME_BOUND_GPU),
                                         canvas->theme.caution };
  const char *unit = ember_counter_info (lane[0])->unit;
  EmberRect keys = { area.x, area.y + 1, area.width, canvas->unit };

  self->plot = (EmberRect){ area.x, area.y + canvas->unit + 2, area.width, area.height - canvas->unit - 4 };
  self->top = g_str_equal (unit, "%") ? 100 : g_str_equal (unit, "ms") ? fmax (self->source->mean_ms, 1e-3) : 1;
  for (guint i = 0; i < MAX_LINES; i++)
    if (has_line (pacing, lane[i]))
      self->top = fmax (self->top, fmin (pacing->figures[lane[i]].max, pacing->figures[lane[i]].mean * MEANS_IN_SIGHT));

  double step = ember_round_step (self->top / 10);
  self->top = ceil (self->top / step) * step;

  g_autofree char *top = g_strjoin (" ", ember_format (self->top, EMBER_UNIT_NONE).text, unit, NULL);
  ember_canvas_fill (canvas, (EmberRect){ 0, area.y, area.x + area.width, 1 }, canvas->theme.border);
  ember_canvas_fill (canvas, self->plot, canvas->theme.gutter);
  ember_canvas_text (canvas, (EmberRect){ 0, self->plot.y - canvas->unit / 2, area.x - 6, canvas->unit }, top,
                     canvas->theme.dim_text, EMBER_TEXT_RIGHT);
  for (guint i = 0; i < MAX_LINES; i++)
    if (has_line (pacing, lane[i]))
      {
        double mean = pacing->figures[lane[i]].mean;
        g_autofree char *key = g_strdup_printf (
            _ ("%s, mean %s %s"), _ (ember_counter_info (lane[i])->title),
            ember_format (mean < 100 ? round (mean * 100) / 100 : round (mean), EMBER_UNIT_NONE).text, unit);

        ember_canvas_key (canvas, &keys, colors[i], key);
        paint_line (self, pacing->counters[lane[i]], colors[i]);
      }
}

void
ember_counter_lanes_paint (EmberCanvas *canvas, const EmberFrameSource *source, const EmberViewport *viewport,
                           EmberRect area, double scroll)
{
  Lane lane = { canvas, source, viewport };
  EmberRect place = { area.x, area.y - round (scroll), area.width, round (canvas->unit * LANE_ROWS) };

  ember_canvas_clip (canvas, (EmberRect){ 0, area.y, area.x + area.width, area.height });
  for (guint i = 0; i < G_N_ELEMENTS (lanes); i++)
    if (has_lane (source->pacing, lanes[i]))
      {
        paint_lane (&lane, lanes[i], place);
        place.y += place.height;
      }
  ember_canvas_clip (canvas, (EmberRect){ 0, 0, canvas->width, canvas->height });
}
