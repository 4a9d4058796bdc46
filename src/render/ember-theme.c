#include "render/ember-theme.h"

#include <math.h>

/* The hues follow Okabe and Ito's palette. Kinds whose hues some eyes confuse differ in lightness too. */
static const struct
{
  double hue, hue_spread, saturation, lightness, lightness_spread;
} families[EMBER_N_SHADES] = {
  [EMBER_KIND_KERNEL] = { 216, 44, 0.66, 0.52, 0.20 },
  [EMBER_KIND_MEMCPY] = { 30, 18, 0.92, 0.50, 0.10 },
  [EMBER_KIND_MEMSET] = { 54, 6, 0.82, 0.58, 0.08 },
  [EMBER_KIND_API] = { 164, 26, 0.50, 0.55, 0.12 },
  [EMBER_KIND_RANGE] = { 305, 56, 0.40, 0.74, 0.12 },
  [EMBER_KIND_OP] = { 22, 22, 0.88, 0.79, 0.14 },
  [EMBER_KIND_WAIT] = { 215, 20, 0.10, 0.68, 0.10 },
  [EMBER_KIND_PAGING] = { 4, 14, 0.68, 0.42, 0.10 },
  [EMBER_KIND_OVERVIEW] = { 40, 20, 0.06, 0.80, 0.06 },
  [EMBER_KIND_MARK] = { 262, 30, 0.34, 0.56, 0.08 },
  [EMBER_KIND_OS] = { 96, 24, 0.26, 0.66, 0.10 },
  [EMBER_KIND_SAMPLE] = { 14, 30, 0.70, 0.66, 0.14 },
  [EMBER_SHADE_COMMUNICATION] = { 332, 12, 0.72, 0.42, 0.08 },
  [EMBER_SHADE_DOWNLOAD] = { 280, 8, 0.62, 0.50, 0.06 },
  [EMBER_SHADE_DEVICE_COPY] = { 34, 8, 0.50, 0.36, 0.06 },
};

static EmberColor
from_hsl (double hue, double saturation, double lightness)
{
  double chroma = saturation * MIN (lightness, 1 - lightness);
  EmberColor color = 0;

  for (int offset = 12; offset > 0; offset -= 4)
    {
      double sector = fmod (offset + 12 + hue / 30, 12);

      color =
          color << 8 | (EmberColor) lround (255 * (lightness - chroma * CLAMP (MIN (sector - 3, 9 - sector), -1, 1)));
    }
  return color;
}

void
ember_theme_init (EmberTheme *self, gboolean is_dark, gboolean high_contrast)
{
  if (is_dark)
    *self = (EmberTheme){ 0x1e1e1e, 0x262626, 0x303030, 0x2b2b2b, 0x424242, 0xf2f2f2,
                          0xa8a8a8, 0x78aeed, 0x4d9be6, 0xf07f2e, 0xe5c04b, 0x5c5c5c };
  else
    *self = (EmberTheme){ 0xffffff, 0xfafafa, 0xefefef, 0xefefef, 0xd6d6d6, 0x242424,
                          0x666666, 0x1c71d8, 0x2a7ad1, 0xe0600f, 0xd9a400, 0xdcdcdc };
  self->dimming = high_contrast ? 0.55 : 0.75;
  if (high_contrast)
    {
      self->text = self->dim_text = is_dark ? 0xffffff : 0x000000;
      self->grid = self->border;
      self->border = 0x808080;
    }
  for (guint kind = 0; kind < EMBER_N_SHADES; kind++)
    for (guint tint = 0; tint < EMBER_N_TINTS; tint++)
      {
        double across = (tint % 6) / 5.0 - 0.5, up = floor (tint / 6.0) / 3 - 0.5;

        double lightness = (families[kind].lightness + up * families[kind].lightness_spread) * (is_dark ? 0.9 : 1);

        /* Half way to a lightness that stands well apart from the background. */
        lightness = high_contrast ? (lightness + (is_dark ? 0.75 : 0.22)) / 2 : lightness;
        self->palette[kind][tint] = from_hsl (families[kind].hue + across * families[kind].hue_spread,
                                              families[kind].saturation * (is_dark ? 0.78 : 1), lightness);
      }
}

guint8
ember_tint_of (const char *name)
{
  return (guint8) ((g_str_hash (name) * 0x9e3779b1U >> 16) % EMBER_N_TINTS);
}

EmberColor
ember_color_ink (EmberColor fill)
{
  double red = (fill >> 16) / 255.0, green = (fill >> 8 & 0xff) / 255.0, blue = (fill & 0xff) / 255.0;

  return 0.2126 * red * red + 0.7152 * green * green + 0.0722 * blue * blue > 0.24 ? 0x111111 : 0xffffff;
}
