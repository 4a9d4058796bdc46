#include "render/ember-ruler.h"

#include "base/ember-units.h"

#include <math.h>

/* Further than this many view lengths from zero, whole times grow too long, and ticks count from a base. */
enum
{
  MAX_WHOLE_TIME_VIEWS = 50
};

double
ember_round_step (double least)
{
  double power = pow (10, floor (log10 (least)));

  return power * (power >= least ? 1 : 2 * power >= least ? 2 : 5 * power >= least ? 5 : 10);
}

void
ember_paint_ruler (EmberCanvas *canvas, const EmberViewport *viewport, EmberRect ruler, double bottom)
{
  const EmberTheme *theme = &canvas->theme;
  EmberRange visible = ember_viewport_range (viewport);
  gint64 step = (gint64) ember_round_step (CLAMP (viewport->length * canvas->unit * 5 / ruler.width, 1, 1e18));
  gint64 base = 0;
  double labels_from = ruler.x;

  ember_canvas_clip (canvas, (EmberRect){ 0, ruler.y, canvas->width, bottom - ruler.y });
  ember_canvas_fill (canvas, (EmberRect){ 0, ruler.y, canvas->width, ruler.height }, theme->gutter);
  ember_canvas_fill (canvas, (EmberRect){ 0, ruler.y + ruler.height - 1, canvas->width, 1 }, theme->border);
  if ((double) visible.start > viewport->length * MAX_WHOLE_TIME_VIEWS && (ruler.x > canvas->unit * 5 || ruler.x == 0))
    {
      gint64 round = (gint64) pow (10, ceil (log10 (viewport->length)));

      base = visible.start / round * round;
      /* With no corner to its left, the base takes the place of the first labels. */
      if (ruler.x == 0)
        labels_from = 10
                      + ember_canvas_text (canvas, (EmberRect){ 4, ruler.y, ruler.width, ruler.height },
                                           ember_format_exact_time (base).text, theme->dim_text, EMBER_TEXT_BOLD);
      else
        ember_canvas_text (canvas, (EmberRect){ 4, ruler.y, ruler.x - 10, ruler.height },
                           ember_format_exact_time (base).text, theme->dim_text, EMBER_TEXT_RIGHT);
    }

  ember_canvas_clip (canvas, (EmberRect){ ruler.x, ruler.y, ruler.width, bottom - ruler.y });
  for (gint64 tick = visible.start / step * step; tick <= visible.end; tick += step)
    {
      double x = ember_x_of (viewport, ruler, tick);
      g_autofree char *label = g_strconcat (base && tick >= base ? "+" : "",
                                            tick == base ? "0" : ember_format_exact_time (tick - base).text, NULL);

      ember_canvas_fill (canvas, (EmberRect){ x, ruler.y + ruler.height, 1, bottom - ruler.y - ruler.height },
                         theme->grid);
      if (x + 4 >= labels_from)
        ember_canvas_fill (canvas, (EmberRect){ x, ruler.y + ruler.height * 0.25, 1, ruler.height * 0.75 },
                           theme->border);
      /* Cut at an edge, "11 ms" would read as "1 ms". */
      if (x + 4 >= labels_from && x + 4 + ember_canvas_measure (canvas, label, 0) <= ruler.x + ruler.width)
        ember_canvas_text (canvas, (EmberRect){ x + 4, ruler.y, canvas->unit * 8, ruler.height }, label,
                           theme->dim_text, 0);
    }
}

void
ember_paint_range (EmberCanvas *canvas, const EmberViewport *viewport, EmberRect ruler, double bottom, EmberRange range)
{
  if (ember_range_is_all (range))
    return;

  EmberColor accent = canvas->theme.accent;
  double left = ember_x_of (viewport, ruler, range.start), right = ember_x_of (viewport, ruler, range.end),
         height = bottom - ruler.y;
  if (right < ruler.x || left > ruler.x + ruler.width)
    return;

  EmberText length = ember_format_time (range.end - range.start);
  double width = ember_canvas_measure (canvas, length.text, EMBER_TEXT_BOLD) + canvas->unit * 0.8;
  double middle = (MAX (left, ruler.x) + MIN (right, ruler.x + ruler.width)) / 2;
  EmberRect badge = { MAX (ruler.x, MIN (middle - width / 2, ruler.x + ruler.width - width)), ruler.y + 2, width,
                      ruler.height - 5 };

  ember_canvas_clip (canvas, (EmberRect){ ruler.x, ruler.y, ruler.width, height });
  ember_canvas_tint (canvas, (EmberRect){ left, ruler.y, right - left, height }, accent, 0.13);
  ember_canvas_fill (canvas, (EmberRect){ left, ruler.y, 1, height }, accent);
  ember_canvas_fill (canvas, (EmberRect){ right, ruler.y, 1, height }, accent);
  ember_canvas_fill (canvas, (EmberRect){ left, badge.y + badge.height / 2 - 1, right - left, 2 }, accent);
  ember_canvas_fill (canvas, badge, accent);
  ember_canvas_text (canvas, badge, length.text, ember_color_ink (accent), EMBER_TEXT_BOLD | EMBER_TEXT_CENTER);
}
