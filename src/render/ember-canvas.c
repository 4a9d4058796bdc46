#include "render/ember-canvas.h"

#include "base/ember-escape.h"

#include <math.h>

enum
{
  MAX_LABELS = 4096,
  MAX_LABEL_CHARS = 220,
  MAX_KEY_BYTES = 4 * MAX_LABEL_CHARS
};

#define DEFAULT_FONT "Cantarell,Sans 12px"

typedef struct
{
  int left, top, right, bottom;
} Pixels;

typedef struct
{
  PangoLayout *layout;
  double width;
} Label;

typedef struct
{
  EmberCanvas canvas;
  PangoContext *context;
  PangoFontDescription *font;
  GHashTable *labels[2]; /* plain and bold: laying text out costs five times as much as drawing it */
  GString *key;
  double baseline; /* below the middle of a row */
  EmberRect area, bars;
  guint32 *pixels; /* NULL on a vector surface */
  gsize stride;
  Pixels bounds, clip, bar_pixels;
} Canvas;

static void
free_label (gpointer data)
{
  g_object_unref (((Label *) data)->layout);
  g_free (data);
}

EmberCanvas *
ember_canvas_new (void)
{
  Canvas *self = g_new0 (Canvas, 1);
  cairo_font_options_t *options = cairo_font_options_create ();

  self->context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_SLIGHT);
  pango_cairo_context_set_font_options (self->context, options);
  cairo_font_options_destroy (options);
  for (guint i = 0; i < 2; i++)
    self->labels[i] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_label);
  self->key = g_string_new (NULL);
  return &self->canvas;
}

void
ember_canvas_free (EmberCanvas *self)
{
  Canvas *canvas = (Canvas *) self;

  for (guint i = 0; i < 2; i++)
    g_hash_table_unref (canvas->labels[i]);
  g_object_unref (canvas->context);
  pango_font_description_free (canvas->font);
  g_string_free (canvas->key, TRUE);
  g_free (canvas);
}

static const Label *
get_label (Canvas *self, const char *text, gboolean is_bold)
{
  g_string_append_len (g_string_truncate (self->key, 0), text, (gssize) strnlen (text, MAX_KEY_BYTES));

  Label *label = g_hash_table_lookup (self->labels[is_bold], self->key->str);
  if (label)
    return label;

  g_autofree char *visible = ember_visible_text (self->key->str, MAX_LABEL_CHARS);
  int width = 0;
  label = g_new (Label, 1);
  label->layout = pango_layout_new (self->context);
  pango_font_description_set_weight (self->font, is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (label->layout, self->font);
  pango_layout_set_auto_dir (label->layout, FALSE);
  pango_layout_set_text (label->layout, visible, -1);
  pango_layout_get_pixel_size (label->layout, &width, NULL);
  label->width = width;

  g_hash_table_insert (self->labels[is_bold], g_strdup (self->key->str), label);
  return label;
}

void
ember_canvas_set_style (EmberCanvas *self, const PangoFontDescription *font, gboolean is_dark, gboolean high_contrast)
{
  Canvas *canvas = (Canvas *) self;

  ember_theme_init (&self->theme, is_dark, high_contrast);
  pango_font_description_free (canvas->font);
  canvas->font = font ? pango_font_description_copy (font) : pango_font_description_from_string (DEFAULT_FONT);
  for (guint i = 0; i < 2; i++)
    g_hash_table_remove_all (canvas->labels[i]);

  double size = pango_units_to_double (pango_font_description_get_size (canvas->font));
  self->unit = round (size * 1.5);
  /* From the size and not the font's extents, which fallback fonts would shift from label to label. */
  canvas->baseline = round (size * 0.36);
}

static inline int
to_pixel (double logical, double origin, double scale, int low, int high)
{
  double pixel = (logical + origin) * scale + 0.5;

  return pixel <= low ? low : pixel >= high ? high : (int) pixel;
}

static inline Pixels
to_pixels (const Canvas *self, EmberRect area, Pixels within)
{
  double scale = self->canvas.scale, least = 1 / scale;

  return (Pixels){ to_pixel (area.x, self->area.x, scale, within.left, within.right),
                   to_pixel (area.y, self->area.y, scale, within.top, within.bottom),
                   to_pixel (area.x + MAX (area.width, least), self->area.x, scale, within.left, within.right),
                   to_pixel (area.y + MAX (area.height, least), self->area.y, scale, within.top, within.bottom) };
}

void
ember_canvas_begin (EmberCanvas *self, cairo_surface_t *surface, EmberRect area)
{
  Canvas *canvas = (Canvas *) self;
  const EmberRect all = { 0, 0, area.width, area.height };
  gboolean is_image = cairo_surface_get_type (surface) == CAIRO_SURFACE_TYPE_IMAGE;

  for (guint i = 0; i < 2; i++)
    if (g_hash_table_size (canvas->labels[i]) > MAX_LABELS)
      g_hash_table_remove_all (canvas->labels[i]);
  cairo_surface_flush (surface);
  cairo_surface_get_device_scale (surface, &self->scale, NULL);
  self->cr = cairo_create (surface);
  self->width = area.width;
  self->height = area.height;
  cairo_translate (self->cr, area.x, area.y);
  canvas->area = area;
  canvas->pixels = is_image ? (guint32 *) cairo_image_surface_get_data (surface) : NULL;
  canvas->stride = is_image ? (gsize) cairo_image_surface_get_stride (surface) / sizeof (guint32) : 0;
  canvas->bounds = to_pixels (canvas, all,
                              (Pixels){ 0, 0, is_image ? cairo_image_surface_get_width (surface) : G_MAXINT,
                                        is_image ? cairo_image_surface_get_height (surface) : G_MAXINT });
  ember_canvas_clip (self, all);
  ember_canvas_fill (self, all, self->theme.background);
  /* On a surface that it takes to be still clear, cairo replaces pixels where it should blend. */
  if (is_image)
    cairo_surface_mark_dirty (surface);
}

void
ember_canvas_end (EmberCanvas *self)
{
  if (((Canvas *) self)->pixels)
    cairo_surface_mark_dirty (cairo_get_target (self->cr));
  g_clear_pointer (&self->cr, cairo_destroy);
}

static void
add_rectangle (Canvas *self, Pixels pixels)
{
  double scale = self->canvas.scale;

  cairo_rectangle (self->canvas.cr, pixels.left / scale - self->area.x, pixels.top / scale - self->area.y,
                   (pixels.right - pixels.left) / scale, (pixels.bottom - pixels.top) / scale);
}

void
ember_canvas_clip (EmberCanvas *self, EmberRect area)
{
  Canvas *canvas = (Canvas *) self;

  canvas->clip = to_pixels (canvas, area, canvas->bounds);
  cairo_reset_clip (self->cr);
  add_rectangle (canvas, canvas->clip);
  cairo_clip (self->cr);
}

void
ember_canvas_set_color (EmberCanvas *self, EmberColor color, double alpha)
{
  cairo_set_source_rgba (self->cr, (color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0, (color & 0xff) / 255.0, alpha);
}

void
ember_canvas_tint (EmberCanvas *self, EmberRect area, EmberColor color, double alpha)
{
  Canvas *canvas = (Canvas *) self;
  Pixels pixels = to_pixels (canvas, area, canvas->clip);

  if (pixels.left == pixels.right || pixels.top == pixels.bottom)
    return;
  ember_canvas_set_color (self, color, alpha);
  add_rectangle (canvas, pixels);
  cairo_fill (self->cr);
}

static inline void
fill_line (Canvas *self, Pixels pixels, EmberColor color)
{
  guint32 *line = self->pixels + (gsize) pixels.top * self->stride;

  for (int x = pixels.left; x < pixels.right && pixels.top < pixels.bottom; x++)
    line[x] = 0xff000000 | color;
}

static void
repeat_line (Canvas *self, Pixels pixels)
{
  guint32 *first = self->pixels + (gsize) pixels.top * self->stride + pixels.left;

  for (int y = 1; y < pixels.bottom - pixels.top; y++)
    {
      if (pixels.right - pixels.left == 1)
        first[(gsize) y * self->stride] = *first;
      else
        memcpy (first + (gsize) y * self->stride, first, (gsize) (pixels.right - pixels.left) * sizeof *first);
    }
}

void
ember_canvas_fill (EmberCanvas *self, EmberRect area, EmberColor color)
{
  Canvas *canvas = (Canvas *) self;
  Pixels pixels = to_pixels (canvas, area, canvas->clip);

  if (!canvas->pixels)
    {
      ember_canvas_tint (self, area, color, 1);
      return;
    }
  fill_line (canvas, pixels, color);
  repeat_line (canvas, pixels);
}

void
ember_canvas_outline (EmberCanvas *self, EmberRect area, EmberColor color, double thickness)
{
  ember_canvas_fill (self, (EmberRect){ area.x, area.y, area.width, thickness }, color);
  ember_canvas_fill (self, (EmberRect){ area.x, area.y + area.height - thickness, area.width, thickness }, color);
  ember_canvas_fill (self, (EmberRect){ area.x, area.y, thickness, area.height }, color);
  ember_canvas_fill (self, (EmberRect){ area.x + area.width - thickness, area.y, thickness, area.height }, color);
}

void
ember_canvas_begin_bars (EmberCanvas *self, double y, double height)
{
  Canvas *canvas = (Canvas *) self;

  canvas->bars = (EmberRect){ 0, y, self->width, height };
  canvas->bar_pixels = to_pixels (canvas, canvas->bars, canvas->clip);
}

void
ember_canvas_bar (EmberCanvas *self, double left, double right, EmberColor color)
{
  Canvas *canvas = (Canvas *) self;
  Pixels pixels = canvas->bar_pixels;

  if (!canvas->pixels)
    {
      ember_canvas_tint (self, (EmberRect){ left, canvas->bars.y, right - left, canvas->bars.height }, color, 1);
      return;
    }
  pixels.left = to_pixel (left, canvas->area.x, self->scale, canvas->clip.left, canvas->clip.right);
  pixels.right = to_pixel (MAX (right, left + 1 / self->scale), canvas->area.x, self->scale, canvas->clip.left,
                           canvas->clip.right);
  fill_line (canvas, pixels, color);
}

void
ember_canvas_end_bars (EmberCanvas *self)
{
  Canvas *canvas = (Canvas *) self;

  if (canvas->pixels)
    repeat_line (canvas, canvas->bar_pixels);
}

double
ember_canvas_measure (EmberCanvas *self, const char *text, EmberTextFlags flags)
{
  return get_label ((Canvas *) self, text, (flags & EMBER_TEXT_BOLD) != 0)->width;
}

static void
show_label (Canvas *self, const Label *label, double x, double middle)
{
  cairo_move_to (self->canvas.cr, round (x), round (middle + self->baseline));
  pango_cairo_show_layout_line (self->canvas.cr, pango_layout_get_line_readonly (label->layout, 0));
  cairo_new_path (self->canvas.cr);
}

double
ember_canvas_text (EmberCanvas *self, EmberRect area, const char *text, EmberColor color, EmberTextFlags flags)
{
  Canvas *canvas = (Canvas *) self;
  const Label *label = get_label (canvas, text, (flags & EMBER_TEXT_BOLD) != 0);
  double middle = area.y + area.height / 2, spare = area.width - label->width;

  ember_canvas_set_color (self, color, 1);
  if (spare >= 0)
    {
      show_label (canvas, label,
                  area.x
                      + (flags & EMBER_TEXT_RIGHT    ? spare
                         : flags & EMBER_TEXT_CENTER ? spare / 2
                                                     : 0),
                  middle);
      return label->width;
    }

  /* The cached layout is cut between two characters, since ellipsizing would lay it out again at every width. */
  const Label *dots = get_label (canvas, "…", FALSE);
  int index = 0, cut = 0;
  pango_layout_xy_to_index (label->layout, pango_units_from_double (area.width - dots->width), 0, &index, NULL);
  pango_layout_index_to_line_x (label->layout, index, FALSE, NULL, &cut);
  if (index == 0 || area.width <= dots->width)
    return 0;

  double width = MIN (round (pango_units_to_double (cut)), area.width - dots->width);
  cairo_save (self->cr);
  cairo_rectangle (self->cr, round (area.x), floor (area.y), width, ceil (area.height) + 1);
  cairo_clip (self->cr);
  show_label (canvas, label, area.x, middle);
  cairo_restore (self->cr);
  show_label (canvas, dots, area.x + width, middle);
  return width + dots->width;
}

void
ember_canvas_key (EmberCanvas *self, EmberRect *room, EmberColor color, const char *meaning)
{
  double size = round (self->unit * 0.55);

  ember_canvas_fill (self, (EmberRect){ room->x, room->y + (room->height - size) / 2, size, size }, color);
  room->x += size + 5;
  room->x += ember_canvas_text (self, *room, meaning, self->theme.dim_text, 0) + self->unit * 0.8;
}
