/* Pictures as files, from the painters that the window uses. */
#pragma once

#include "render/ember-canvas.h"

#define EMBER_MAX_IMAGE_SIZE 16000

typedef enum
{
  EMBER_IMAGE_PNG,
  EMBER_IMAGE_SVG,
  EMBER_IMAGE_PDF
} EmberImageFormat;

/* Paints on @surface, between ember_canvas_begin() and ember_canvas_end(), as often as it has parts. */
typedef void (*EmberImageFunc) (cairo_surface_t *surface, double width, double height, gpointer data);

/* By the name's ending. */
gboolean ember_image_format_for (const char *path, EmberImageFormat *format, GError **error);
/* Appends the file's bytes to @out. @scale is the pixel density of a PNG. */
gboolean ember_image_write (EmberImageFormat format, int width, int height, int scale, EmberImageFunc paint,
                            gpointer data, GString *out, GError **error);
