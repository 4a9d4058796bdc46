#include "render/ember-histogram-paint.h"

#include "base/ember-units.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MARGIN = 8
};

int
ember_histogram_hit (double width, double x)
{
  double bin = floor ((x - MARGIN) / (width - 2 * MARGIN) * EMBER_HISTOGRAM_BINS);

  return bin >= 0 && bin < EMBER_HISTOGRAM_BINS ? (int) bin : -1;
}

static double
share_of (const EmberHistogram *histogram, guint set, guint bin)
{
  return (double) histogram->counts[set][bin] / MAX (histogram->sizes[set], 1);
}

static void
paint_axis (const EmberHistogram *histogram, EmberCanvas *canvas, EmberRect axis)
{
  static const EmberTextFlags places[] = { 0, EMBER_TEXT_CENTER, EMBER_TEXT_RIGHT };

  ember_canvas_fill (canvas, (EmberRect){ axis.x, axis.y, axis.width, 1 }, canvas->theme.border);
  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    if (i == 1 ? axis.width > canvas->unit * 11 || histogram->min == histogram->max : histogram->min < histogram->max)
      ember_canvas_text (
          canvas, axis,
          ember_format (ember_histogram_edge (histogram, i * EMBER_HISTOGRAM_BINS / 2.0), EMBER_UNIT_NANOSECONDS).text,
          canvas->theme.dim_text, places[i]);
}

void
ember_histogram_paint (const EmberHistogram *histogram, EmberCanvas *canvas)
{
  const EmberTheme *theme = &canvas->theme;
  double top = histogram->n_sets > 1 ? canvas->unit * 1.2 : 6, bottom = canvas->height - round (canvas->unit * 1.2);
  double width = (canvas->width - 2 * MARGIN) / EMBER_HISTOGRAM_BINS, peak = 0;

  for (guint set = 0; set < histogram->n_sets; set++)
    for (guint bin = 0; bin < EMBER_HISTOGRAM_BINS; bin++)
      peak = MAX (peak, share_of (histogram, set, bin));
  if (peak == 0)
    return;

  for (guint set = 0; set < histogram->n_sets; set++)
    for (guint bin = 0; bin < EMBER_HISTOGRAM_BINS; bin++)
      {
        double height = MAX (2, share_of (histogram, set, bin) / peak * (bottom - top));
        EmberRect bar = { MARGIN + bin * width, bottom - height, width - 1, height };

        if (histogram->counts[set][bin] > 0 && set == 0)
          ember_canvas_fill (canvas, bar, ember_color_mix (theme->better, theme->background, 0.2));
        else if (histogram->counts[set][bin] > 0)
          {
            ember_canvas_tint (canvas, bar, theme->worse, 0.3);
            ember_canvas_outline (canvas, bar, theme->worse, 1);
          }
      }
  paint_axis (histogram, canvas, (EmberRect){ MARGIN, bottom, canvas->width - 2 * MARGIN, canvas->height - bottom });
  if (histogram->n_sets > 1)
    {
      EmberRect legend = { MARGIN, 0, canvas->width - 2 * MARGIN, top };

      ember_canvas_key (canvas, &legend, theme->better, _ ("Before"));
      ember_canvas_key (canvas, &legend, theme->worse, _ ("After"));
    }
}
