#include "render/ember-image.h"

#include "base/ember-error.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <glib/gi18n.h>

gboolean
ember_image_format_for (const char *path, EmberImageFormat *format, GError **error)
{
  static const char *const endings[] = {
    [EMBER_IMAGE_PNG] = ".png", [EMBER_IMAGE_SVG] = ".svg", [EMBER_IMAGE_PDF] = ".pdf"
  };
  const char *ending = strrchr (path, '.');

  for (*format = 0; ending && *format < G_N_ELEMENTS (endings); ++*format)
    if (g_ascii_strcasecmp (ending, endings[*format]) == 0)
      return TRUE;
  return ember_fail (error, EMBER_ERROR_USAGE, _ ("%s: The name of an image must end in .png, .svg or .pdf"), path);
}

static cairo_status_t
append (void *out, const unsigned char *bytes, unsigned int length)
{
  g_string_append_len (out, (const char *) bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
create_surface (EmberImageFormat format, int width, int height, int scale, GString *out)
{
  if (format == EMBER_IMAGE_PDF)
    return cairo_pdf_surface_create_for_stream (append, out, width, height);

  cairo_surface_t *surface = format == EMBER_IMAGE_SVG
                                 ? cairo_svg_surface_create_for_stream (append, out, width, height)
                                 : cairo_image_surface_create (CAIRO_FORMAT_RGB24, width * scale, height * scale);
  if (format == EMBER_IMAGE_SVG)
    cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  else
    cairo_surface_set_device_scale (surface, scale, scale);
  return surface;
}

gboolean
ember_image_write (EmberImageFormat format, int width, int height, int scale, EmberImageFunc paint, gpointer data,
                   GString *out, GError **error)
{
  cairo_surface_t *surface = create_surface (format, width, height, scale, out);
  cairo_status_t status = cairo_surface_status (surface);

  if (status == CAIRO_STATUS_SUCCESS)
    {
      paint (surface, width, height, data);
      status =
          format == EMBER_IMAGE_PNG ? cairo_surface_write_to_png_stream (surface, append, out) : CAIRO_STATUS_SUCCESS;
    }
  cairo_surface_finish (surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (surface);
  cairo_surface_destroy (surface);
  return status == CAIRO_STATUS_SUCCESS
         || ember_fail (error, EMBER_ERROR_LIMIT, _ ("The image cannot be made: %s"), cairo_status_to_string (status));
}
