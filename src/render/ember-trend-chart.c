#include "render/ember-trend-chart.h"

#include "render/ember-ruler.h"

#include <glib/gi18n.h>

#define ROW_ROWS 2.6
#define HEADER_ROWS 2.4
#define LEAST_SPAN 0.2
/* A budget stays in sight while it is within this factor of the values. */
#define NEAR_BUDGET 2

enum
{
  NAME,
  SPARKLINE,
  LATEST,
  BUDGET,
  CHANGE,
  N_COLUMNS
};

EmberScale
ember_trend_find_scale (const EmberHistoryRow *row, guint n_runs, gboolean with_budget)
{
  EmberScale scale = { NAN, NAN };

  for (guint i = 0; i < n_runs; i++)
    if (isfinite (row->values[i]))
      scale = (EmberScale){ fmin (scale.low, row->values[i]), fmax (scale.high, row->values[i]) };
  if (with_budget && row->limit <= scale.high * NEAR_BUDGET && row->limit * NEAR_BUDGET >= scale.low)
    scale = (EmberScale){ fmin (scale.low, row->limit), fmax (scale.high, row->limit) };

  double margin = fmax (0, fabs (scale.high) * LEAST_SPAN - (scale.high - scale.low)) / 2;
  return scale.high == 0 && scale.low == 0 ? (EmberScale){ 0, 1 }
                                           : (EmberScale){ scale.low - margin, scale.high + margin };
}

double
ember_trend_chart_header_height (const EmberTrendChart *self)
{
  return round (self->unit * HEADER_ROWS);
}

EmberRect
ember_trend_chart_row_area (const EmberTrendChart *self, guint row)
{
  double height = round (self->unit * ROW_ROWS);

  return (EmberRect){ 0, ember_trend_chart_header_height (self) + row * height - round (self->scroll), self->width,
                      height };
}

double
ember_trend_chart_full_height (const EmberTrendChart *self)
{
  return ember_trend_chart_row_area (self, self->rows->len).y + round (self->scroll);
}

/* Returns: the part of @line that is @column */
static EmberRect
cell_of (const EmberTrendChart *self, EmberRect line, guint column)
{
  double gap = round (self->unit * 0.7), unit = MIN (self->unit, self->width / 50);
  double widths[N_COLUMNS] = { 0, 0, unit * 5, unit * 8.5, unit * 10 };
  double rest = self->width - widths[LATEST] - widths[BUDGET] - widths[CHANGE] - gap * (N_COLUMNS + 1);

  widths[NAME] = round (rest * 0.38);
  widths[SPARKLINE] = rest - widths[NAME];
  line.x = gap;
  for (guint i = 0; i < column; i++)
    line.x += widths[i] + gap;
  line.width = MAX (widths[column], 1);
  return line;
}

double
ember_trend_chart_x_of (const EmberTrendChart *self, double run)
{
  EmberRect cell = cell_of (self, (EmberRect){ 0 }, SPARKLINE);

  return cell.x + cell.width * (run + 0.5) / self->history->runs->len;
}

guint
ember_trend_chart_run_at (const EmberTrendChart *self, double x)
{
  EmberRect cell = cell_of (self, (EmberRect){ 0 }, SPARKLINE);
  double run = floor ((x - cell.x) / cell.width * self->history->runs->len);

  return run >= 0 && run < self->history->runs->len ? (guint) run : EMBER_NONE;
}

guint
ember_trend_chart_row_at (const EmberTrendChart *self, double y)
{
  EmberRect first = ember_trend_chart_row_area (self, 0);
  double row = floor ((y - first.y) / first.height);

  return y >= ember_trend_chart_header_height (self) && row < self->rows->len ? (guint) row : EMBER_NONE;
}

static EmberColor
color_of_outcome (const EmberTheme *theme, EmberOutcome outcome)
{
  const EmberColor colors[] = { [EMBER_OUTCOME_PASS] = theme->better,
                                [EMBER_OUTCOME_WARN] = theme->caution,
                                [EMBER_OUTCOME_UNKNOWN] = theme->dim_text,
                                [EMBER_OUTCOME_FAIL] = theme->worse };

  return colors[outcome];
}

static void
paint_header (const EmberTrendChart *self, EmberCanvas *canvas)
{
  const char *const titles[N_COLUMNS] = { _ ("Name"), NULL, _ ("Latest"), _ ("Budget"), _ ("Lasting change") };
  const EmberRect whole = { 0, 0, self->width, ember_trend_chart_header_height (self) };
  guint n_runs = self->history->runs->len;
  double each = cell_of (self, whole, SPARKLINE).width / n_runs;
  guint step = (guint) ember_round_step (MAX (1, self->unit * 2 / each));

  ember_canvas_fill (canvas, whole, canvas->theme.header);
  for (guint column = 0; column < N_COLUMNS; column++)
    if (titles[column])
      ember_canvas_text (canvas, cell_of (self, whole, column), titles[column], canvas->theme.dim_text,
                         EMBER_TEXT_BOLD | (column == LATEST ? EMBER_TEXT_RIGHT : 0));
  for (guint i = 0; i < n_runs; i++)
    {
      const EmberHistoryRun *run = ember_history_get_run (self->history, i);
      double x = ember_trend_chart_x_of (self, i),
             height = round (self->unit * (run->worst == EMBER_OUTCOME_PASS ? 0.25 : 0.7));

      if ((i + 1) % step == 0)
        ember_canvas_text (canvas, (EmberRect){ x - self->unit * 2, self->unit * 0.2, self->unit * 4, self->unit },
                           ember_format_count (i + 1).text, canvas->theme.dim_text, EMBER_TEXT_CENTER);
      if (run->has_gates)
        ember_canvas_fill (canvas, (EmberRect){ x - each * 0.4, whole.height - height - 4, each * 0.8, height },
                           color_of_outcome (&canvas->theme, run->worst));
    }
}

static double
y_of (EmberRect plot, EmberScale scale, double value)
{
  return plot.y + plot.height * (1 - ember_scale_place (scale, value));
}

static void
paint_levels (const EmberTrendChart *self, EmberCanvas *canvas, const EmberHistoryRow *row, EmberRect plot,
              EmberScale scale)
{
  for (guint i = 0; row->shifts.n_shifts > 0 && i <= row->shifts.n_shifts; i++)
    {
      double left = ember_trend_chart_x_of (self, (i > 0 ? row->shifts.starts[i - 1] : 0) - 0.5),
             right = ember_trend_chart_x_of (
                 self, (i < row->shifts.n_shifts ? row->shifts.starts[i] : self->history->runs->len) - 0.5);

      ember_canvas_tint (canvas,
                         (EmberRect){ left, round (y_of (plot, scale, row->shifts.levels[i])), right - left, 1 },
                         canvas->theme.text, 0.3);
    }
}

static void
paint_sparkline (const EmberTrendChart *self, EmberCanvas *canvas, const EmberHistoryRow *row, EmberRect cell)
{
  guint n_runs = self->history->runs->len;
  const EmberScale scale = ember_trend_find_scale (row, n_runs, TRUE);
  const EmberRect plot = { cell.x, cell.y + 6, cell.width, cell.height - 12 };
  double radius = CLAMP (cell.width / n_runs / 3, 1, self->unit / 7);
  cairo_t *cr = canvas->cr;

  paint_levels (self, canvas, row, plot, scale);
  for (int i = 0; row->limit >= scale.low && row->limit <= scale.high && i * 8 < plot.width; i++)
    ember_canvas_fill (canvas, (EmberRect){ plot.x + i * 8, round (y_of (plot, scale, row->limit)), 4, 1 },
                       canvas->theme.worse);
  cairo_new_path (cr);
  for (guint i = 0; i < n_runs; i++)
    if (isfinite (row->values[i]))
      cairo_line_to (cr, ember_trend_chart_x_of (self, i), y_of (plot, scale, row->values[i]));
    else
      cairo_new_sub_path (cr);
  cairo_set_line_width (cr, 1.3);
  ember_canvas_set_color (canvas, canvas->theme.better, 1);
  cairo_stroke (cr);
  for (guint i = 0; i < n_runs; i++)
    {
      EmberOutcome outcome = row->gate ? row->outcomes[i] : EMBER_OUTCOME_PASS;
      if (!isfinite (row->values[i]))
        continue;

      cairo_arc (cr, ember_trend_chart_x_of (self, i), y_of (plot, scale, row->values[i]),
                 outcome == EMBER_OUTCOME_PASS ? radius : radius * 1.6, 0, 2 * G_PI);
      ember_canvas_set_color (canvas, color_of_outcome (&canvas->theme, outcome), 1);
      cairo_fill (cr);
    }
}

static void
paint_row (const EmberTrendChart *self, EmberCanvas *canvas, guint index)
{
  const EmberHistoryRow *row = self->rows->pdata[index];
  const EmberTheme *theme = &canvas->theme;
  const EmberRect line = ember_trend_chart_row_area (self, index), spark = cell_of (self, line, SPARKLINE);
  guint last = self->history->runs->len - 1;
  EmberOutcome outcome = row->gate ? row->outcomes[last] : EMBER_OUTCOME_PASS;
  EmberColor color = ember_history_row_got_worse (row) ? theme->worse : theme->better;
  g_autofree char *change = ember_history_row_describe_change (row), *limit = ember_history_row_describe_budget (row);
  g_autofree char *budget =
      g_strjoin (" · ", limit, outcome != EMBER_OUTCOME_PASS ? ember_outcome_title (outcome) : NULL, NULL);
  g_autofree char *name = ember_history_row_get_brief_title (row);

  if (index == self->selected)
    ember_canvas_tint (canvas, line, theme->accent, 0.15);
  if (row->change_at != EMBER_NONE)
    {
      double x = round (ember_trend_chart_x_of (self, row->change_at - 0.5));

      ember_canvas_tint (canvas, (EmberRect){ x, line.y + 2, spark.x + spark.width - x, line.height - 4 }, color, 0.1);
      ember_canvas_fill (canvas, (EmberRect){ x, line.y + 2, 1.5, line.height - 4 }, color);
    }
  ember_canvas_fill (canvas, (EmberRect){ 0, line.y + line.height - 1, line.width, 1 }, theme->grid);
  ember_canvas_text (canvas, cell_of (self, line, NAME), name, theme->text, row->title ? EMBER_TEXT_BOLD : 0);
  ember_canvas_text (canvas, cell_of (self, line, LATEST), ember_format (row->values[last], row->unit).text,
                     theme->text, EMBER_TEXT_RIGHT);
  ember_canvas_text (canvas, cell_of (self, line, BUDGET), budget,
                     outcome == EMBER_OUTCOME_FAIL ? theme->worse : theme->dim_text, 0);
  ember_canvas_text (canvas, cell_of (self, line, CHANGE), change, color, EMBER_TEXT_BOLD);
  paint_sparkline (self, canvas, row, spark);
}

void
ember_trend_chart_paint (const EmberTrendChart *self, EmberCanvas *canvas)
{
  for (guint i = ember_trend_chart_row_at (self, ember_trend_chart_header_height (self));
       i < self->rows->len && ember_trend_chart_row_area (self, i).y < canvas->height; i++)
    paint_row (self, canvas, i);
  paint_header (self, canvas);
}
