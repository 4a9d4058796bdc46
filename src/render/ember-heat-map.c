#include "render/ember-heat-map.h"

#include "base/ember-units.h"

#include <glib/gi18n.h>

/* The share of a step that gets the full colour is at least this, so that a healthy job looks pale. */
#define LEAST_SCALE 0.2
#define LEAST_CELL 3.0

typedef struct
{
  EmberRect area;
  guint n_rows, n_columns;
} Grid;

static Grid
lay_out (const EmberHeatMap *self)
{
  double unit = self->unit, left = round (unit * 4), top = round (unit * 1.3);
  double width = MAX (self->width - left - unit * 0.7, LEAST_CELL),
         height = MAX (self->height - top - unit * 1.8, LEAST_CELL);
  guint n_rows = MIN (self->job->n_ranks, (guint) (height / LEAST_CELL));

  return (Grid){ { left, top, width, MIN (height, n_rows * round (unit * 1.8)) },
                 n_rows,
                 MIN (self->job->n_periods, (guint) (width / LEAST_CELL)) };
}

/* Returns: the first of @count things that falls in @bin of @n_bins */
static guint
get_first (guint bin, guint n_bins, guint count)
{
  return (guint) (((guint64) bin * count + n_bins - 1) / n_bins);
}

static EmberRect
get_cell_area (const Grid *grid, guint row, guint column)
{
  const EmberRect area = grid->area;
  double left = round (area.width * column / grid->n_columns), top = round (area.height * row / grid->n_rows);

  return (EmberRect){ area.x + left, area.y + top, round (area.width * (column + 1) / grid->n_columns) - left,
                      round (area.height * (row + 1) / grid->n_rows) - top };
}

/* Returns: the share of the period by which the rank is late; below zero, that which it waits; NAN for no data */
static double
get_heat (const EmberRanks *job, EmberHeatSpot spot)
{
  const EmberRankCell *cell = ember_ranks_get_cell (job, spot.rank, spot.period);

  return cell->length == 0
             ? NAN
             : CLAMP ((double) (cell->lateness > cell->lost ? cell->lateness : -cell->lost) / (double) cell->length, -1,
                      1);
}

static EmberHeatSpot
find_latest (const EmberRanks *job, const Grid *grid, guint row, guint column)
{
  const EmberHeatSpot first = { get_first (row, grid->n_rows, job->n_ranks),
                                get_first (column, grid->n_columns, job->n_periods) };
  const EmberHeatSpot end = { get_first (row + 1, grid->n_rows, job->n_ranks),
                              get_first (column + 1, grid->n_columns, job->n_periods) };
  EmberHeatSpot latest = first;
  double most = -INFINITY;

  for (EmberHeatSpot spot = first; spot.rank < end.rank; spot.rank++)
    for (spot.period = first.period; spot.period < end.period; spot.period++)
      if (get_heat (job, spot) > most)
        most = get_heat (job, latest = spot);
  return latest;
}

EmberHeatSpot
ember_heat_map_hit (const EmberHeatMap *self, double x, double y)
{
  const Grid grid = lay_out (self);

  if (grid.n_columns == 0 || !ember_rect_contains (grid.area, x, y))
    return (EmberHeatSpot){ EMBER_NONE, EMBER_NONE };
  return find_latest (self->job, &grid, (guint) ((y - grid.area.y) / grid.area.height * grid.n_rows),
                      (guint) ((x - grid.area.x) / grid.area.width * grid.n_columns));
}

EmberRect
ember_heat_map_locate (const EmberHeatMap *self, EmberHeatSpot spot)
{
  const Grid grid = lay_out (self);

  return get_cell_area (&grid, (guint) ((guint64) spot.rank * grid.n_rows / MAX (self->job->n_ranks, 1)),
                        (guint) ((guint64) spot.period * grid.n_columns / self->job->n_periods));
}

static double
find_scale (const EmberRanks *job)
{
  double scale = LEAST_SCALE;

  for (EmberHeatSpot spot = { 0, 0 }; spot.rank < job->n_ranks; spot.rank++)
    for (spot.period = 0; spot.period < job->n_periods; spot.period++)
      scale = fmax (scale, fabs (get_heat (job, spot)));
  return scale;
}

static void
paint_cell (EmberCanvas *canvas, EmberRect area, double heat, double scale)
{
  const EmberTheme *theme = &canvas->theme;
  const EmberColor color = ember_color_mix (theme->header, heat > 0 ? theme->worse : theme->better,
                                            fabs (heat) / scale * (heat > 0 ? 1 : 0.7));

  area.width -= area.width > 3 * LEAST_CELL;
  area.height -= area.height > 3 * LEAST_CELL;
  ember_canvas_fill (canvas, area, color);
  if (area.width < canvas->unit * 2.2 || area.height < canvas->unit * 0.9 || fabs (heat) < 0.005)
    return;

  g_autofree char *share = g_strdup_printf ("%s%.0f%%", heat > 0 ? "+" : "", fabs (heat) * 100);
  ember_canvas_text (canvas, area, share, ember_color_ink (color), EMBER_TEXT_CENTER);
}

static void
paint_rank_name (const EmberHeatMap *self, EmberCanvas *canvas, guint32 rank, double y)
{
  g_autofree char *name = g_strdup_printf (_ ("Rank %ld"), (long) self->job->ranks[rank].number);
  gboolean is_late = self->job->ranks[rank].is_late;

  ember_canvas_text (canvas, (EmberRect){ 0, y - self->unit / 2, self->unit * 3.8, self->unit }, name,
                     is_late ? canvas->theme.text : canvas->theme.dim_text,
                     EMBER_TEXT_RIGHT | (is_late ? EMBER_TEXT_BOLD : 0));
}

static double
get_middle (const EmberHeatMap *self, guint32 rank)
{
  const EmberRect area = ember_heat_map_locate (self, (EmberHeatSpot){ rank, 0 });

  return area.y + area.height / 2;
}

/* The straggler is always named. */
static void
paint_rank_names (const EmberHeatMap *self, EmberCanvas *canvas, const Grid *grid)
{
  const EmberRanks *job = self->job;
  double room = self->unit * 0.8, taken = job->straggler != EMBER_NONE ? get_middle (self, job->straggler) : -INFINITY;
  guint stride = 1;

  while (stride < job->n_ranks && stride * grid->area.height / job->n_ranks < room)
    stride *= 2;
  for (guint32 rank = 0; rank < job->n_ranks; rank += stride)
    if (fabs (get_middle (self, rank) - taken) >= room - 1)
      paint_rank_name (self, canvas, rank, get_middle (self, rank));
  if (job->straggler != EMBER_NONE)
    paint_rank_name (self, canvas, job->straggler, taken);
}

static void
paint_period_names (const EmberHeatMap *self, EmberCanvas *canvas, const Grid *grid)
{
  const EmberRanks *job = self->job;
  guint stride = (guint) ceil (self->unit * 2.2 * job->n_periods / grid->area.width);

  ember_canvas_text (canvas, (EmberRect){ 0, 0, self->unit * 3.8, grid->area.y },
                     job->step_numbers ? _ ("Step") : _ ("Time"), canvas->theme.dim_text, EMBER_TEXT_RIGHT);
  if (!job->step_numbers)
    ember_canvas_text (canvas, (EmberRect){ grid->area.x, 0, grid->area.width, grid->area.y },
                       _ ("from the first collective to the last, as no steps are marked"), canvas->theme.dim_text, 0);
  for (guint32 period = 0; job->step_numbers && period < job->n_periods; period += stride)
    {
      const EmberRect area = ember_heat_map_locate (self, (EmberHeatSpot){ 0, period });
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, job->step_numbers[period]);

      ember_canvas_text (canvas,
                         (EmberRect){ area.x + area.width / 2 - self->unit * 1.5, 0, self->unit * 3, grid->area.y },
                         number, canvas->theme.dim_text, EMBER_TEXT_CENTER);
    }
}

void
ember_heat_map_paint (const EmberHeatMap *self, EmberCanvas *canvas)
{
  const Grid grid = lay_out (self);
  if (grid.n_columns == 0)
    return;

  double scale = find_scale (self->job);
  for (guint row = 0; row < grid.n_rows; row++)
    for (guint column = 0; column < grid.n_columns; column++)
      {
        double heat = get_heat (self->job, find_latest (self->job, &grid, row, column));

        if (!isnan (heat))
          paint_cell (canvas, get_cell_area (&grid, row, column), heat, scale);
      }
  paint_rank_names (self, canvas, &grid);
  paint_period_names (self, canvas, &grid);
  if (self->selected.rank != EMBER_NONE)
    ember_canvas_outline (canvas, ember_heat_map_locate (self, self->selected), canvas->theme.text, 2);

  EmberRect legend = { grid.area.x, grid.area.y + grid.area.height + self->unit * 0.4, grid.area.width, self->unit };
  ember_canvas_key (canvas, &legend, canvas->theme.worse, _ ("Keeps others waiting"));
  ember_canvas_key (canvas, &legend, canvas->theme.better, _ ("Waits for others"));
}
