/* Colours, as opaque 0xRRGGBB. */
#pragma once

#include "model/ember-profile.h"

#define EMBER_N_TINTS 24

/* Each kind has a family of colours, and so has communication, whatever its kind. That of copies is for uploads. */
enum
{
  EMBER_SHADE_COMMUNICATION = EMBER_N_KINDS,
  EMBER_SHADE_DOWNLOAD,
  EMBER_SHADE_DEVICE_COPY, /* within a GPU, or between two */
  EMBER_N_SHADES
};

typedef guint32 EmberColor;

typedef struct
{
  EmberColor background, gutter, header, grid, border, text, dim_text, accent;
  /* Blue against orange, which every common form of colour blindness keeps apart. */
  EmberColor better, worse, caution, neutral;
  double dimming; /* how far what is not lit fades into the background */
  EmberColor palette[EMBER_N_SHADES][EMBER_N_TINTS];
} EmberTheme;

void ember_theme_init (EmberTheme *self, gboolean is_dark, gboolean high_contrast);
/* Returns: a name's place in its kind's palette, the same in every profile */
guint8 ember_tint_of (const char *name);
/* Returns: black or white, whichever reads better on @fill */
EmberColor ember_color_ink (EmberColor fill);

/* Returns: @from moved towards @to by @amount, which runs from 0 to 1 */
static inline EmberColor
ember_color_mix (EmberColor from, EmberColor to, double amount)
{
  guint32 part = (guint32) (CLAMP (amount, 0, 1) * 256), rest = 256 - part;
  guint32 red_blue = ((from & 0xff00ff) * rest + (to & 0xff00ff) * part) >> 8;
  guint32 green = ((from & 0xff00) * rest + (to & 0xff00) * part) >> 8;

  return (red_blue & 0xff00ff) | (green & 0xff00);
}
