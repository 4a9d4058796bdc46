#include "render/ember-parts.h"

#include "base/ember-units.h"

#include <glib/gi18n.h>
#include <math.h>

enum
{
  MAX_STEP_ROWS = 4,
  THIN_COLUMN = 4, /* pixels */
  MAX_MEDIANS = 3  /* a longer step is cut off, or one warm-up would flatten all the others */
};

EmberColor
ember_part_color (const EmberTheme *theme, EmberPathPart part)
{
  static const guint shades[EMBER_N_PATH_PARTS] = { EMBER_KIND_KERNEL, EMBER_SHADE_COMMUNICATION, EMBER_KIND_MEMCPY,
                                                    EMBER_KIND_API, EMBER_KIND_WAIT };

  return theme->palette[shades[part]][EMBER_N_TINTS / 4 + 2];
}

const char *
ember_cause_get_brief_title (const EmberCause *cause)
{
  return cause->type < EMBER_CAUSE_WORK ? ember_cause_get_title (cause) : cause->brief;
}

static double
add_up (const gint64 *parts, EmberPathPart end)
{
  double sum = 0;

  for (EmberPathPart part = 0; part < end; part++)
    sum += (double) parts[part];
  return sum;
}

EmberRect
ember_parts_locate (const gint64 *parts, EmberRect bar, EmberPathPart part)
{
  double scale = bar.width / MAX (add_up (parts, EMBER_N_PATH_PARTS), 1);
  double left = round (add_up (parts, part) * scale), right = round (add_up (parts, part + 1) * scale);

  return (EmberRect){ bar.x + left, bar.y, right - left, bar.height };
}

EmberRect
ember_parts_get_bar (double width, double unit)
{
  return (EmberRect){ 0, 0, width, round (unit * 1.4) };
}

EmberPathPart
ember_parts_hit (const gint64 *parts, EmberRect bar, double x)
{
  EmberPathPart part = 0;

  while (part + 1 < EMBER_N_PATH_PARTS && x >= ember_parts_locate (parts, bar, part + 1).x)
    part++;
  return part;
}

static void
paint_legend (const gint64 *parts, EmberCanvas *canvas, EmberRect legend)
{
  char *texts[EMBER_N_PATH_PARTS] = { NULL };
  double needed = 0;

  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    if (parts[part] > 0)
      {
        texts[part] = g_strjoin (" ", ember_path_part_get_title (part), ember_format_time (parts[part]).text, NULL);
        needed += ember_canvas_measure (canvas, texts[part], 0) + canvas->unit * 1.6;
      }
  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    {
      if (texts[part])
        ember_canvas_key (canvas, &legend, ember_part_color (&canvas->theme, part),
                          needed - canvas->unit * 0.7 <= canvas->width ? texts[part]
                                                                       : ember_path_part_get_title (part));
      g_free (texts[part]);
    }
}

void
ember_parts_paint (const gint64 *parts, EmberCanvas *canvas)
{
  const EmberRect bar = ember_parts_get_bar (canvas->width, canvas->unit);

  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    {
      const EmberRect place = ember_parts_locate (parts, bar, part);
      const EmberColor color = ember_part_color (&canvas->theme, part);
      if (place.width < 1)
        continue;

      const EmberText share =
          ember_format ((double) parts[part] / add_up (parts, EMBER_N_PATH_PARTS), EMBER_UNIT_SHARE);
      g_autofree char *named = g_strjoin (" ", ember_path_part_get_title (part), share.text, NULL);
      double room = place.width - canvas->unit * 0.4;
      const char *text = ember_canvas_measure (canvas, named, EMBER_TEXT_BOLD) <= room ? named : share.text;
      ember_canvas_fill (canvas, place, color);
      if (ember_canvas_measure (canvas, text, EMBER_TEXT_BOLD) <= room)
        ember_canvas_text (canvas, place, text, ember_color_ink (color), EMBER_TEXT_CENTER | EMBER_TEXT_BOLD);
    }
  paint_legend (parts, canvas, (EmberRect){ 0, bar.height, canvas->width, canvas->height - bar.height });
}

static gboolean
has_rows (const EmberStepChart *self)
{
  return self->run->n_steps <= MAX_STEP_ROWS;
}

static gint64
length_of (const EmberStepChart *self, guint step)
{
  return self->run->steps[step].time.end - self->run->steps[step].time.start;
}

double
ember_step_chart_get_height (const EmberStepChart *self)
{
  return round (self->unit * (has_rows (self) ? self->run->n_steps : MAX_STEP_ROWS + 0.5));
}

/* The scale stands to the left of the columns, and a caption below. */
static EmberRect
get_plot (const EmberStepChart *self)
{
  double left = round (self->unit * 3.6);

  return (EmberRect){ left, 0, MAX (self->width - left, 1), ember_step_chart_get_height (self) - self->unit };
}

EmberRect
ember_step_chart_locate (const EmberStepChart *self, guint step)
{
  const EmberRect plot = get_plot (self);
  double pitch = plot.width / self->run->n_steps, left = floor (step * pitch);

  if (has_rows (self))
    return (EmberRect){ 0, step * self->unit, self->width, self->unit };
  return (EmberRect){ plot.x + left, plot.y, MAX (floor ((step + 1) * pitch) - left, 1), plot.height };
}

/* Returns: the longest of the steps from @first on that share its place; @end is set to the first that does not */
static guint
find_shown (const EmberStepChart *self, guint first, guint *end)
{
  double x = ember_step_chart_locate (self, first).x;
  guint shown = first;

  for (*end = first + 1; *end < self->run->n_steps && ember_step_chart_locate (self, *end).x == x; ++*end)
    shown = length_of (self, *end) > length_of (self, shown) ? *end : shown;
  return shown;
}

/* Among thin columns, the one that stands out is the one that is aimed at. */
guint
ember_step_chart_hit (const EmberStepChart *self, double x, double y)
{
  const double slack = !has_rows (self) && get_plot (self).width < THIN_COLUMN * self->run->n_steps ? 2 : 0;
  guint found = EMBER_NONE;

  for (guint step = 0; step < self->run->n_steps; step++)
    {
      const EmberRect place = ember_step_chart_locate (self, step);

      if (ember_rect_contains ((EmberRect){ place.x - slack, place.y, place.width + 2 * slack, place.height }, x, y)
          && (found == EMBER_NONE || length_of (self, step) > length_of (self, found)))
        found = step;
    }
  return found;
}

const char *
ember_step_chart_get_name (const EmberStepChart *self, guint step)
{
  const EmberProfile *profile = self->run->profile;

  return ember_profile_name (profile, ember_profile_slice (profile, self->run->steps[step].slice)->name);
}

static EmberColor
color_in_step (const EmberStepChart *self, const EmberTheme *theme, guint step, EmberPathPart part)
{
  const EmberRange time = self->run->steps[step].time;
  gboolean is_outside = time.end <= self->range.start || time.start >= self->range.end;

  return ember_color_mix (ember_part_color (theme, part), theme->background, is_outside ? theme->dimming : 0);
}

static void
paint_row (const EmberStepChart *self, EmberCanvas *canvas, guint step, gint64 top, double left)
{
  const EmberRect row = ember_step_chart_locate (self, step);
  const double right = row.width - self->unit * 3.8;
  const EmberRect bar = { left, row.y + 3, MAX (right - left, 1) * (double) length_of (self, step) / (double) top,
                          row.height - 6 };

  ember_canvas_text (canvas, (EmberRect){ 0, row.y, left - 4, row.height }, ember_step_chart_get_name (self, step),
                     canvas->theme.dim_text, 0);
  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    {
      const EmberRect place = ember_parts_locate (self->run->steps[step].parts, bar, part);

      if (place.width >= 1)
        ember_canvas_fill (canvas, place, color_in_step (self, &canvas->theme, step, part));
    }
  ember_canvas_text (canvas, (EmberRect){ right, row.y, row.width - right, row.height },
                     ember_format_time (length_of (self, step)).text, canvas->theme.text, EMBER_TEXT_RIGHT);
}

static void
paint_column (const EmberStepChart *self, EmberCanvas *canvas, guint step, gint64 top)
{
  const EmberRect column = ember_step_chart_locate (self, step);
  const EmberRect lying = { .width = MAX (column.height * MIN ((double) length_of (self, step) / (double) top, 1), 1) };
  const double width =
      column.width - (column.width >= 12 ? 3 : get_plot (self).width >= THIN_COLUMN * self->run->n_steps);

  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    {
      const EmberRect place = ember_parts_locate (self->run->steps[step].parts, lying, part);

      if (place.width >= 1)
        ember_canvas_fill (canvas, (EmberRect){ column.x, column.height - place.x - place.width, width, place.width },
                           color_in_step (self, &canvas->theme, step, part));
    }
  if (width >= self->unit * 3.2 && lying.width >= self->unit * 1.2)
    ember_canvas_text (
        canvas, (EmberRect){ column.x, column.height - self->unit * 1.1, width, self->unit },
        ember_format_time (length_of (self, step)).text,
        ember_color_ink (color_in_step (self, &canvas->theme, step,
                                        ember_parts_hit (self->run->steps[step].parts, lying, self->unit * 0.6))),
        EMBER_TEXT_CENTER);
  /* A break in the column says that it goes on. */
  if (length_of (self, step) > top)
    ember_canvas_fill (canvas, (EmberRect){ column.x, 4, width, 2 }, canvas->theme.background);
}

static void
paint_columns (const EmberStepChart *self, EmberCanvas *canvas, gint64 longest)
{
  const EmberRect plot = get_plot (self);
  const gint64 top =
      self->run->step > 0 && longest / MAX_MEDIANS >= self->run->step ? self->run->step * MAX_MEDIANS : longest;
  g_autofree char *caption = g_strdup_printf (
      ngettext ("%u step: median %s, longest %s", "%u steps: median %s, longest %s", self->run->n_steps),
      self->run->n_steps, ember_format_time (self->run->step).text, ember_format_time (longest).text);

  for (guint first = 0, end; first < self->run->n_steps; first = end)
    paint_column (self, canvas, find_shown (self, first, &end), top);
  ember_canvas_fill (canvas, (EmberRect){ plot.x, plot.height, plot.width, 1 }, canvas->theme.border);
  ember_canvas_text (canvas, (EmberRect){ 0, -3, plot.x - 5, self->unit }, ember_format_time (top).text,
                     canvas->theme.dim_text, EMBER_TEXT_RIGHT);
  ember_canvas_text (canvas, (EmberRect){ 0, plot.height - self->unit + 3, plot.x - 5, self->unit }, "0",
                     canvas->theme.dim_text, EMBER_TEXT_RIGHT);
  ember_canvas_text (canvas, (EmberRect){ plot.x, plot.height + 1, self->width - plot.x, self->unit }, caption,
                     canvas->theme.dim_text, 0);
}

void
ember_step_chart_paint (const EmberStepChart *self, EmberCanvas *canvas)
{
  gint64 longest = 1;
  double widest = 0;

  for (guint step = 0; step < self->run->n_steps; step++)
    longest = MAX (longest, length_of (self, step));
  if (!has_rows (self))
    {
      paint_columns (self, canvas, longest);
      return;
    }
  for (guint step = 0; step < self->run->n_steps; step++)
    widest = MAX (widest, ember_canvas_measure (canvas, ember_step_chart_get_name (self, step), 0));
  for (guint step = 0; step < self->run->n_steps; step++)
    paint_row (self, canvas, step, longest, round (MIN (widest + self->unit * 0.6, self->width / 3)));
}
