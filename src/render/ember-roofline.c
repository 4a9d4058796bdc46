#include "render/ember-roofline.h"

#include "base/ember-units.h"

#include <glib/gi18n.h>

/* In powers of ten: the room around the dots, and the most that an axis spans. */
#define MARGIN 0.25
#define MOST_DECADES 5
/* The TFLOP/s of one FLOP a byte at 1 GB/s. */
#define SLOPE 1e-3

typedef struct
{
  double low, high; /* logarithms */
} Axis;

typedef struct
{
  EmberRect area;
  Axis x, y;
  double longest;
} Plot;

static double
get_intensity (const EmberOperatorRow *row)
{
  return row->work.flops / row->work.bytes;
}

static gboolean
has_dot (const EmberOperatorRow *row)
{
  return get_intensity (row) > 0 && row->rates.tflops > 0;
}

static double
get_ridge (const EmberRoof *roof)
{
  return roof->rates.tflops / (roof->rates.gbps * SLOPE);
}

static void
include (Axis *axis, double value)
{
  if (value > 0 && isfinite (value))
    *axis = (Axis){ fmin (axis->low, log10 (value) - MARGIN), fmax (axis->high, log10 (value) + MARGIN) };
}

static Plot
lay_out (const EmberRoofline *self)
{
  const EmberOperators *operators = self->operators;
  Plot plot = { { self->unit * 2.6, self->unit * 1.3, self->width - self->unit * 3.2, self->height - self->unit * 3.5 },
                { NAN, NAN },
                { NAN, NAN } };

  for (const EmberOperatorRow *row = operators->rows; row < operators->rows + operators->n_rows; row++)
    if (has_dot (row))
      {
        include (&plot.x, get_intensity (row));
        include (&plot.x, get_ridge (&operators->roofs[row->roof]));
        include (&plot.y, row->rates.tflops);
        include (&plot.y, operators->roofs[row->roof].rates.tflops * 1.5);
        plot.longest = fmax (plot.longest, (double) row->gpu);
      }
  plot.x.low = fmax (plot.x.low, plot.x.high - MOST_DECADES);
  plot.y.low = fmax (plot.y.low, plot.y.high - MOST_DECADES);
  return plot;
}

/* What lies beyond the axes sits on their edge. */
static double
get_part (Axis axis, double value)
{
  return fmin (fmax ((log10 (value) - axis.low) / (axis.high - axis.low), 0), 1);
}

static double
get_x (const Plot *plot, double intensity)
{
  return plot->area.x + plot->area.width * get_part (plot->x, intensity);
}

static double
get_y (const Plot *plot, double tflops)
{
  return plot->area.y + plot->area.height * (1 - get_part (plot->y, tflops));
}

/* A dot's area goes with its GPU time. */
static EmberRect
locate (const EmberRoofline *self, const Plot *plot, const EmberOperatorRow *row)
{
  double radius = self->unit * fmax (0.14, 0.45 * sqrt ((double) row->gpu / plot->longest));

  return (EmberRect){ get_x (plot, get_intensity (row)) - radius, get_y (plot, row->rates.tflops) - radius, 2 * radius,
                      2 * radius };
}

gboolean
ember_roofline_locate (const EmberRoofline *self, guint row, EmberRect *place)
{
  const Plot plot = lay_out (self);

  if (!has_dot (&self->operators->rows[row]))
    return FALSE;
  *place = locate (self, &plot, &self->operators->rows[row]);
  return TRUE;
}

guint
ember_roofline_hit (const EmberRoofline *self, double x, double y)
{
  const Plot plot = lay_out (self);
  double least = self->unit * 0.6;
  guint nearest = EMBER_NONE;

  for (guint row = 0; row < self->operators->n_rows; row++)
    {
      if (!has_dot (&self->operators->rows[row]))
        continue;

      const EmberRect dot = locate (self, &plot, &self->operators->rows[row]);
      double distance = hypot (dot.x + dot.width / 2 - x, dot.y + dot.height / 2 - y);
      nearest = distance < least ? row : nearest;
      least = fmin (least, distance);
    }
  return nearest;
}

/* Over few decades, 2 and 5 get a line too. */
static void
paint_axis (const Plot *plot, EmberCanvas *canvas, gboolean is_upright)
{
  static const double steps[] = { 1, 2, 5 };
  const Axis axis = is_upright ? plot->y : plot->x;
  const EmberRect area = plot->area;
  double unit = canvas->unit, decade_length = (is_upright ? area.height : area.width / 2) / (axis.high - axis.low);

  for (int decade = (int) floor (axis.low); decade <= (int) axis.high; decade++)
    for (guint i = 0; i < (decade_length > 3.2 * unit ? G_N_ELEMENTS (steps) : 1); i++)
      {
        double value = steps[i] * pow (10, decade), x = get_x (plot, value), y = get_y (plot, value);
        if (log10 (value) < axis.low || log10 (value) > axis.high)
          continue;

        ember_canvas_fill (
            canvas, is_upright ? (EmberRect){ area.x, y, area.width, 1 } : (EmberRect){ x, area.y, 1, area.height },
            canvas->theme.grid);
        ember_canvas_text (canvas,
                           is_upright ? (EmberRect){ 0, y - unit / 2, area.x - 4, unit }
                                      : (EmberRect){ x - 2 * unit, area.y + area.height, 4 * unit, unit },
                           ember_format (value, EMBER_UNIT_NONE).text, canvas->theme.dim_text,
                           is_upright ? EMBER_TEXT_RIGHT : EMBER_TEXT_CENTER);
      }
}

static void
paint_roof (const Plot *plot, EmberCanvas *canvas, const EmberRoof *roof, gboolean is_given)
{
  double slope = roof->rates.gbps * SLOPE, start = fmax (pow (10, plot->x.low), pow (10, plot->y.low) / slope);
  double top = get_y (plot, roof->rates.tflops), right = plot->area.x + plot->area.width;
  g_autofree char *label =
      g_strdup_printf ("%s %s", roof->type ? roof->type : "", ember_format (roof->rates.tflops, EMBER_UNIT_RATE).text);
  if (!(get_ridge (roof) > 0))
    return;

  ember_canvas_set_color (canvas, canvas->theme.text, 0.75);
  cairo_set_line_width (canvas->cr, 1.5);
  cairo_set_dash (canvas->cr, (const double[]){ 5, 3 }, is_given ? 0 : 2, 0);
  cairo_move_to (canvas->cr, get_x (plot, fmin (start, get_ridge (roof))),
                 get_y (plot, fmin (start * slope, roof->rates.tflops)));
  cairo_line_to (canvas->cr, get_x (plot, get_ridge (roof)), top);
  cairo_line_to (canvas->cr, right, top);
  cairo_stroke (canvas->cr);
  cairo_set_dash (canvas->cr, NULL, 0, 0);
  ember_canvas_text (canvas, (EmberRect){ plot->area.x, top - canvas->unit, plot->area.width, canvas->unit }, label,
                     canvas->theme.text, EMBER_TEXT_RIGHT);
}

static EmberColor
get_color (const EmberTheme *theme, EmberCategory category)
{
  return category == EMBER_CATEGORY_GEMM          ? theme->better
         : category == EMBER_CATEGORY_CONVOLUTION ? theme->worse
                                                  : theme->text;
}

static void
paint_dot (const EmberRoofline *self, const Plot *plot, EmberCanvas *canvas, guint row)
{
  const EmberRect dot = locate (self, plot, &self->operators->rows[row]);

  cairo_new_path (canvas->cr);
  cairo_arc (canvas->cr, dot.x + dot.width / 2, dot.y + dot.height / 2, dot.width / 2, 0, 2 * G_PI);
  ember_canvas_set_color (canvas, get_color (&canvas->theme, self->operators->rows[row].category), 0.65);
  cairo_fill (canvas->cr);
  if (row != self->selected)
    return;
  cairo_arc (canvas->cr, dot.x + dot.width / 2, dot.y + dot.height / 2, dot.width / 2 + 3, 0, 2 * G_PI);
  ember_canvas_set_color (canvas, canvas->theme.text, 1);
  cairo_set_line_width (canvas->cr, 2);
  cairo_stroke (canvas->cr);
}

static void
paint_titles (const EmberRoofline *self, EmberCanvas *canvas, guint categories)
{
  static const char *const titles[] = { N_ ("Products"), N_ ("Convolutions"), N_ ("Attention") };
  const EmberRates given = self->operators->given;
  EmberRect top = { 4, 0, self->width - 8, self->unit * 1.2 },
            foot = { 4, self->height - self->unit * 1.2, self->width - 8, self->unit * 1.2 };

  ember_canvas_text (canvas, top, _ ("TFLOP/s"), canvas->theme.dim_text, 0);
  ember_canvas_text (canvas, top,
                     isnan (given.tflops) || isnan (given.gbps) ? _ ("Roof: the best reached here")
                                                                : _ ("Roof: as given"),
                     canvas->theme.dim_text, EMBER_TEXT_RIGHT);
  foot.width -= ember_canvas_text (canvas, foot, _ ("FLOPs a byte"), canvas->theme.dim_text, EMBER_TEXT_RIGHT);
  for (EmberCategory category = 0; category < G_N_ELEMENTS (titles); category++)
    if (categories & 1U << category)
      ember_canvas_key (canvas, &foot, get_color (&canvas->theme, category), _ (titles[category]));
}

void
ember_roofline_paint (const EmberRoofline *self, EmberCanvas *canvas)
{
  const EmberOperators *operators = self->operators;
  const Plot plot = lay_out (self);
  guint categories = 0;
  if (plot.longest == 0 || plot.area.width <= 0 || plot.area.height <= 0)
    return;

  paint_axis (&plot, canvas, FALSE);
  paint_axis (&plot, canvas, TRUE);
  for (guint i = 0; i < operators->n_roofs; i++)
    /* A given peak is the same line for every type. */
    if (isnan (operators->given.tflops))
      paint_roof (&plot, canvas, &operators->roofs[i], FALSE);
    else if (i == 0)
      paint_roof (&plot, canvas, &(EmberRoof){ NULL, operators->roofs[i].rates }, !isnan (operators->given.gbps));
  for (guint row = operators->n_rows; row-- > 0;)
    if (has_dot (&operators->rows[row]))
      {
        paint_dot (self, &plot, canvas, row);
        categories |= 1U << operators->rows[row].category;
      }
  paint_titles (self, canvas, categories);
}
