#include "render/ember-captures-paint.h"

#include "base/ember-units.h"
#include "render/ember-ruler.h"

#include <glib/gi18n.h>

#define BAR_ROWS 3.6
/* The scale ends at this many times the largest p99, so that one stall does not flatten the curves. */
#define P99S_IN_SIGHT 3

/* The first two are those of the frame graph. */
static EmberColor
color_of (const EmberTheme *theme, guint index)
{
  const EmberColor colors[] = { theme->better,
                                theme->worse,
                                ember_color_mix (theme->palette[EMBER_KIND_API][2], 0, 0.15),
                                theme->palette[EMBER_SHADE_COMMUNICATION][EMBER_N_TINTS - 1],
                                theme->caution,
                                theme->palette[EMBER_KIND_MARK][2],
                                theme->dim_text };

  return colors[index % G_N_ELEMENTS (colors)];
}

gboolean
ember_captures_have_curves (const GArray *captures)
{
  for (guint i = 0; i < captures->len; i++)
    if (!isnan (g_array_index (captures, EmberCapture, i).curve[0]))
      return TRUE;
  return FALSE;
}

static void
paint_axes (EmberCanvas *canvas, EmberRect plot, double left, double top)
{
  static const char *const percentiles[] = { "50", "90", "99", "99.9" };
  double step = ember_round_step (top * canvas->unit * 2 / plot.height);

  for (int i = 0; i * step <= top; i++)
    {
      g_autofree char *label = g_strconcat (ember_format (i * step, EMBER_UNIT_NONE).text, " ms", NULL);
      double y = round (plot.y + plot.height * (1 - i * step / top));

      ember_canvas_fill (canvas, (EmberRect){ plot.x, y, plot.width, 1 }, canvas->theme.grid);
      ember_canvas_text (canvas, (EmberRect){ left, y - canvas->unit / 2, plot.x - left - 6, canvas->unit }, label,
                         canvas->theme.dim_text, EMBER_TEXT_RIGHT);
    }
  for (guint i = 0; i < G_N_ELEMENTS (percentiles); i++)
    {
      double x =
          round (plot.x - plot.width * log10 (1 - g_ascii_strtod (percentiles[i], NULL) / 100) / EMBER_CURVE_NINES);

      ember_canvas_fill (canvas, (EmberRect){ x, plot.y, 1, plot.height }, canvas->theme.border);
      ember_canvas_text (
          canvas, (EmberRect){ x - canvas->unit * 2, plot.y + plot.height, canvas->unit * 4, canvas->unit * 1.3 },
          percentiles[i], canvas->theme.dim_text, EMBER_TEXT_CENTER);
    }
}

void
ember_paint_percentiles (EmberCanvas *canvas, const GArray *captures, EmberRect area)
{
  const EmberCapture *all = (const EmberCapture *) captures->data;
  double left = round (canvas->unit * 4), above = round (canvas->unit * 1.25), highest = 1e-6, p99 = 1e-6;
  const EmberRect plot = { area.x + left, area.y + above, MAX (area.width - left - canvas->unit * 1.5, 1),
                           MAX (area.height - above - round (canvas->unit * 1.3), 1) };

  for (guint i = 0; i < captures->len; i++)
    {
      highest = fmax (highest, all[i].curve[EMBER_CURVE_POINTS - 1]);
      p99 = fmax (p99, all[i].source ? all[i].source->p99_ms : NAN);
    }

  double top = fmin (fmin (highest, p99 * P99S_IN_SIGHT), (double) EMBER_TIME_LIMIT) * 1.12;
  ember_canvas_text (canvas, (EmberRect){ plot.x, area.y, plot.width, above }, _ ("Frame time by percentile"),
                     canvas->theme.dim_text, 0);
  paint_axes (canvas, plot, area.x, top);
  ember_canvas_clip (canvas, plot);
  cairo_set_line_width (canvas->cr, 2);
  for (guint i = 0; i < captures->len; i++)
    {
      for (guint j = 0; j < EMBER_CURVE_POINTS && !isnan (all[i].curve[j]); j++)
        cairo_line_to (canvas->cr, plot.x + plot.width * j / (EMBER_CURVE_POINTS - 1),
                       plot.y + plot.height * (1 - fmin (all[i].curve[j] / top, 2)));
      ember_canvas_set_color (canvas, color_of (&canvas->theme, i), 1);
      cairo_stroke (canvas->cr);
    }
  ember_canvas_clip (canvas, (EmberRect){ 0, 0, canvas->width, canvas->height });
}

double
ember_capture_bars_height (const GArray *captures, double unit)
{
  return captures->len * round (unit * BAR_ROWS) + round (unit / 2);
}

static void
paint_bar (EmberCanvas *canvas, EmberRect full, const char *title, double fps, double most, EmberColor color)
{
  g_autofree char *text = g_strjoin (" ", title, ember_format (fps, EMBER_UNIT_FPS).text, NULL);
  double width = full.width * fps / most;

  if (!isfinite (width))
    return;
  ember_canvas_fill (canvas, (EmberRect){ full.x, full.y + 1, width, full.height - 2 }, color);
  ember_canvas_text (canvas, (EmberRect){ full.x + width + 6, full.y, canvas->unit * 10, full.height }, text,
                     canvas->theme.text, 0);
}

void
ember_paint_capture_bars (EmberCanvas *canvas, const GArray *captures, EmberRect area)
{
  const EmberCapture *all = (const EmberCapture *) captures->data;
  double unit = canvas->unit, most = 0;

  for (guint i = 0; i < captures->len; i++)
    most = fmax (most, all[i].source ? all[i].source->average_fps : NAN);
  for (guint i = 0; i < captures->len; i++)
    {
      EmberRect line = { area.x + unit, area.y + round (unit / 2) + i * round (unit * BAR_ROWS),
                         MAX (area.width - unit * 10, 1), unit };
      EmberColor color = color_of (&canvas->theme, i);

      ember_canvas_text (canvas, (EmberRect){ line.x, line.y, area.width - unit, unit }, all[i].label,
                         canvas->theme.text, EMBER_TEXT_BOLD);
      if (!all[i].source)
        continue;
      line.y += unit;
      paint_bar (canvas, line, _ ("Average"), all[i].source->average_fps, most, color);
      line.y += unit;
      paint_bar (canvas, line, _ ("1% low"), all[i].source->low1_fps, most,
                 ember_color_mix (color, canvas->theme.background, 0.5));
    }
}
