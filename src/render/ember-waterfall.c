#include "render/ember-waterfall.h"

#include "base/ember-units.h"

#include <glib/gi18n.h>
#include <math.h>

/* In rows of text. */
#define LOWEST_ROW 1.15
#define HIGHEST_ROW 1.7
#define FIGURE_WIDTH 4.6
#define PART_WIDTH 5.6
#define NARROWEST_NAME 9
/* Of the whole width. */
#define WIDEST_NAME 0.36
/* Of the plot: where the bars of the two sides are cut short, so that the changes can be seen. */
#define STUMP 0.16

enum
{
  FEWEST_CAUSES = 4,
  MOST_CAUSES = 12,
  /* Before, the smaller causes, and after. */
  OTHER_ROWS = 3,
  FADE_STEPS = 24
};

typedef struct
{
  const EmberWaterfall *layout;
  EmberCanvas *canvas;
  double name_width, part_width;
  double left, width; /* of the plot */
  double low, high;   /* the times at its ends */
  double y, reached;  /* of the row to be painted, and the time at which the last one ended */
} Painter;

static const EmberCauseChange *
get_cause (const EmberWaterfall *self, guint index)
{
  return &g_array_index (self->causes->rows, EmberCauseChange, index);
}

EmberWaterfall
ember_waterfall_lay_out (const EmberCauses *causes, double width, double height, double unit)
{
  EmberWaterfall self = { causes, width };
  double room = floor (height / (unit * LOWEST_ROW)) - OTHER_ROWS;

  self.n_causes = ember_causes_count_leading (causes, (guint) CLAMP (room, FEWEST_CAUSES, MOST_CAUSES), &self.rest);
  self.n_rows = self.n_causes + OTHER_ROWS - (self.n_causes == causes->rows->len);
  self.row_height = floor (CLAMP (height / self.n_rows, unit * LOWEST_ROW, unit * HIGHEST_ROW));
  return self;
}

double
ember_waterfall_get_height (const EmberWaterfall *self)
{
  return self->n_rows * self->row_height;
}

EmberRect
ember_waterfall_get_place (const EmberWaterfall *self, guint index)
{
  return (EmberRect){ 0, (index + 1) * self->row_height, self->width, self->row_height };
}

static void
choose_axis (Painter *self)
{
  const double *windows = self->layout->causes->windows;
  double time = windows[EMBER_BASE];

  self->low = MIN (windows[EMBER_BASE], windows[EMBER_NEW]);
  self->high = MAX (windows[EMBER_BASE], windows[EMBER_NEW]);
  for (guint i = 0; i < self->layout->n_causes; i++)
    {
      time += get_cause (self->layout, i)->delta;
      self->low = MIN (self->low, time);
      self->high = MAX (self->high, time);
    }
  self->low =
      self->high > self->low ? MAX (MIN (self->low, 0), self->low - (self->high - self->low) * STUMP / (1 - STUMP)) : 0;
  self->high = MAX (self->high, self->low + 1);
}

static double
place_time (const Painter *self, double time)
{
  return round (self->left + (time - self->low) / (self->high - self->low) * self->width);
}

static EmberRect
place_bar (const Painter *self, double from, double to)
{
  double left = place_time (self, MIN (from, to)), margin = round (self->layout->row_height * 0.16);

  return (EmberRect){ left, self->y + margin, MAX (place_time (self, MAX (from, to)) - left, 2),
                      self->layout->row_height - 2 * margin };
}

static EmberRect
place_text (const Painter *self, double x, double width)
{
  return (EmberRect){ x, self->y, width, self->layout->row_height };
}

/* Joins the bar to the one above, writes its figure behind it, and goes on to the next row. */
static void
finish_row (Painter *self, EmberRect bar, const char *figure, EmberColor color, double reached)
{
  double margin = bar.y - self->y, x = bar.x + bar.width + self->canvas->unit * 0.3;

  if (!isnan (self->reached))
    ember_canvas_fill (self->canvas, (EmberRect){ place_time (self, self->reached), self->y - margin, 1, 2 * margin },
                       self->canvas->theme.dim_text);
  ember_canvas_text (self->canvas, place_text (self, x, self->layout->width - x), figure, color, EMBER_TEXT_BOLD);
  self->y += self->layout->row_height;
  self->reached = reached;
}

/* A bar that does not start at zero fades away at its left. */
static void
paint_side (Painter *self, const char *title, double time)
{
  const EmberTheme *theme = &self->canvas->theme;
  const EmberRect bar = place_bar (self, MAX (self->low, 0), time);
  EmberColor color = ember_color_mix (theme->neutral, theme->dim_text, 0.3);
  double step = floor (self->width * STUMP * 0.8 / FADE_STEPS);

  ember_canvas_text (self->canvas, place_text (self, self->canvas->unit / 2, self->name_width), title, theme->text,
                     EMBER_TEXT_BOLD);
  ember_canvas_fill (self->canvas, bar, color);
  for (guint i = 0; self->low > 0 && step > 0 && i < FADE_STEPS; i++)
    ember_canvas_fill (self->canvas, (EmberRect){ bar.x + i * step, bar.y, step, bar.height },
                       ember_color_mix (theme->background, color, (i + 0.5) / FADE_STEPS));
  finish_row (self, bar, ember_format (time, EMBER_UNIT_NANOSECONDS).text, theme->text, time);
}

static void
paint_change (Painter *self, double delta, gboolean is_pale)
{
  const EmberTheme *theme = &self->canvas->theme;
  const EmberRect bar = place_bar (self, self->reached, self->reached + delta);
  EmberColor color = delta > 0 ? theme->worse : theme->better;

  ember_canvas_fill (self->canvas, bar, is_pale ? ember_color_mix (theme->background, color, 0.3) : color);
  if (is_pale && bar.width > 2)
    ember_canvas_outline (self->canvas, bar, color, 1);
  finish_row (self, bar, ember_format (delta, EMBER_UNIT_NANOSECONDS_CHANGE).text,
              ember_color_mix (theme->text, color, 0.75), self->reached + delta);
}

/* Returns: (nullable): what stands dimly behind its name */
static const char *
get_aside (const EmberCauseChange *cause)
{
  if (cause->shift != EMBER_SHIFT_NONE)
    return _ (ember_shift_get_id (cause->shift));
  return cause->is_by_operator || cause->part != EMBER_PATH_COMPUTE ? NULL : cause->operator_name;
}

static double
measure_names (const EmberWaterfall *self, EmberCanvas *canvas)
{
  double widest = canvas->unit * NARROWEST_NAME;

  for (guint i = 0; i < self->n_causes; i++)
    {
      const EmberCauseChange *cause = get_cause (self, i);
      double aside = get_aside (cause) ? ember_canvas_measure (canvas, get_aside (cause), 0) + canvas->unit : 0;

      widest = MAX (widest, ember_canvas_measure (canvas, ember_cause_change_get_title (cause, TRUE), 0) + aside + 1);
    }
  return MIN (widest, self->width * WIDEST_NAME);
}

static void
paint_cause (Painter *self, const EmberCauseChange *cause)
{
  const EmberTheme *theme = &self->canvas->theme;
  const char *aside = get_aside (cause);
  double gap = self->canvas->unit / 2;
  double aside_width = aside ? MIN (ember_canvas_measure (self->canvas, aside, 0) + 2 * gap, self->name_width / 3) : 0;
  double end = gap
               + ember_canvas_text (self->canvas, place_text (self, gap, self->name_width - aside_width),
                                    ember_cause_change_get_title (cause, TRUE), theme->text, 0);

  if (aside)
    ember_canvas_text (self->canvas, place_text (self, end + gap, self->name_width - end), aside, theme->dim_text, 0);
  if (self->part_width > 0)
    ember_canvas_text (self->canvas, place_text (self, gap + self->name_width, self->part_width),
                       ember_path_part_get_title (cause->part), theme->dim_text, EMBER_TEXT_RIGHT);
  paint_change (self, cause->delta, cause->shift >= EMBER_SHIFT_EXPOSED);
}

void
ember_waterfall_paint (const EmberWaterfall *self, guint selected, double scroll, EmberCanvas *canvas)
{
  const EmberTheme *theme = &canvas->theme;
  const double *windows = self->causes->windows;
  double unit = canvas->unit;
  guint n_others = self->causes->rows->len - self->n_causes;
  Painter painter = { self,
                      canvas,
                      measure_names (self, canvas),
                      self->width > unit * 8 * PART_WIDTH ? unit * PART_WIDTH : 0,
                      .y = -scroll,
                      .reached = NAN };

  painter.left = round (painter.name_width + painter.part_width + unit);
  painter.width = MAX (self->width - painter.left - unit * FIGURE_WIDTH, 1);
  choose_axis (&painter);
  for (guint row = 1; row + 1 < self->n_rows; row += 2)
    ember_canvas_fill (canvas, (EmberRect){ 0, row * self->row_height - scroll, self->width, self->row_height },
                       ember_color_mix (theme->background, theme->text, 0.03));
  if (selected < self->n_causes)
    ember_canvas_tint (
        canvas, (EmberRect){ 0, ember_waterfall_get_place (self, selected).y - scroll, self->width, self->row_height },
        theme->accent, 0.16);
  /* Whatever lies to the right of this line is slower than before. */
  ember_canvas_fill (canvas,
                     (EmberRect){ place_time (&painter, windows[EMBER_BASE]), self->row_height / 2 - scroll, 1,
                                  (self->n_rows - 1) * self->row_height },
                     theme->border);
  paint_side (&painter, _ ("Before"), windows[EMBER_BASE]);
  for (guint i = 0; i < self->n_causes; i++)
    paint_cause (&painter, get_cause (self, i));
  if (n_others > 0)
    {
      g_autofree char *title = g_strdup_printf (ngettext ("%u smaller cause", "%u smaller causes", n_others), n_others);

      ember_canvas_text (canvas, place_text (&painter, unit / 2, painter.name_width), title, theme->dim_text, 0);
      paint_change (&painter, self->rest, FALSE);
    }
  paint_side (&painter, _ ("After"), windows[EMBER_NEW]);
}
