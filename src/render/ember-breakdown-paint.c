#include "render/ember-breakdown-paint.h"

#include "base/ember-units.h"

void
ember_breakdown_paint (const EmberBreakdown *breakdown, EmberCanvas *canvas)
{
  const EmberTheme *theme = &canvas->theme;
  const guint tint = EMBER_N_TINTS / 2 + 2;
  const EmberColor colors[EMBER_N_PARTS] = {
    [EMBER_PART_COMPUTE] = theme->palette[EMBER_KIND_KERNEL][tint],
    [EMBER_PART_COMMUNICATION] = theme->palette[EMBER_SHADE_COMMUNICATION][tint],
    [EMBER_PART_COPIES] = theme->palette[EMBER_KIND_MEMCPY][tint],
    [EMBER_PART_IDLE] = theme->neutral,
  };
  EmberRect bar = { 0, 0, 0, canvas->height / 2 }, legend = { 0, bar.height, canvas->width, bar.height };

  for (EmberPart part = 0; part < EMBER_N_PARTS && breakdown->span > 0; part++)
    {
      double share = (double) breakdown->parts[part] / (double) breakdown->span;
      if (breakdown->parts[part] <= 0)
        continue;

      EmberText percent = ember_format (share, EMBER_UNIT_SHARE);
      bar.x += bar.width;
      bar.width = share * canvas->width;
      ember_canvas_fill (canvas, bar, colors[part]);
      if (bar.width > canvas->unit * 3)
        ember_canvas_text (canvas, bar, percent.text, ember_color_ink (colors[part]),
                           EMBER_TEXT_CENTER | EMBER_TEXT_BOLD);
      ember_canvas_key (canvas, &legend, colors[part], ember_part_get_title (part));
    }
}
