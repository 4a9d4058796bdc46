/* What painters draw on. On an image, rectangles go straight into the pixels, some forty times as fast as
 * cairo_fill(); on SVG and PDF the same calls make vectors. Coordinates are logical pixels. */
#pragma once

#include "render/ember-theme.h"

#include <pango/pangocairo.h>

typedef struct
{
  double x, y, width, height;
} EmberRect;

typedef struct
{
  cairo_t *cr;
  EmberTheme theme;
  double width, height;
  double scale; /* device pixels in a logical one */
  double unit;  /* the height of a row of text: every size derives from it, so large text just works */
} EmberCanvas;

typedef enum
{
  EMBER_TEXT_BOLD = 1 << 0,
  EMBER_TEXT_CENTER = 1 << 1,
  EMBER_TEXT_RIGHT = 1 << 2
} EmberTextFlags;

EmberCanvas *ember_canvas_new (void);
void ember_canvas_free (EmberCanvas *self);
/* @font's size is in device-independent pixels. */
void ember_canvas_set_style (EmberCanvas *self, const PangoFontDescription *font, gboolean is_dark,
                             gboolean high_contrast);
/* Starts painting on @area of @surface, and clears it. */
void ember_canvas_begin (EmberCanvas *self, cairo_surface_t *surface, EmberRect area);
void ember_canvas_end (EmberCanvas *self);
/* Replaces the clip. */
void ember_canvas_clip (EmberCanvas *self, EmberRect area);

/* At least one device pixel each way. */
void ember_canvas_fill (EmberCanvas *self, EmberRect area, EmberColor color);
void ember_canvas_tint (EmberCanvas *self, EmberRect area, EmberColor color, double alpha);
void ember_canvas_outline (EmberCanvas *self, EmberRect area, EmberColor color, double thickness);
void ember_canvas_set_color (EmberCanvas *self, EmberColor color, double alpha);

/* Many bars of one height, over a background with only vertical features: on an image they are painted on
 * one line of pixels, which ember_canvas_end_bars() repeats. */
void ember_canvas_begin_bars (EmberCanvas *self, double y, double height);
void ember_canvas_bar (EmberCanvas *self, double left, double right, EmberColor color);
void ember_canvas_end_bars (EmberCanvas *self);

/* One line of plain text, centred in @area's height and cut to its width. Returns: the width drawn */
double ember_canvas_text (EmberCanvas *self, EmberRect area, const char *text, EmberColor color, EmberTextFlags flags);
double ember_canvas_measure (EmberCanvas *self, const char *text, EmberTextFlags flags);

/* One entry of a legend, at the left of @room, which then starts after it. */
void ember_canvas_key (EmberCanvas *self, EmberRect *room, EmberColor color, const char *meaning);

static inline gboolean
ember_rect_contains (EmberRect area, double x, double y)
{
  return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCanvas, ember_canvas_free)
