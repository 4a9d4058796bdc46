#include "app/views/ember-view.h"

#include "app/views/ember-hover.h"

#include <math.h>

enum
{
  WHEEL_ROWS = 3,
  TOUCHPAD_NOTCH = 40
};

typedef struct
{
  EmberCanvas *canvas;
  GskRenderNode *picture;
  /* This frame's and the last. Cairo copies an image that goes while a frame still refers to it. */
  cairo_surface_t *images[2];
  GtkAdjustment *scroll;
  GtkWidget *scrollbar;
  double x, y, press_x, press_y;
  gboolean has_pointer, is_pressed, is_styled, is_saving, is_resizing;
} EmberViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (EmberView, ember_view, GTK_TYPE_WIDGET)

static guint scrolled_signal;

static EmberViewPrivate *
private_of (gpointer self)
{
  return ember_view_get_instance_private (self);
}

static EmberCanvas *
get_canvas (EmberView *self)
{
  EmberViewPrivate *priv = private_of (self);

  if (!priv->is_styled)
    {
      PangoContext *context = gtk_widget_get_pango_context (GTK_WIDGET (self));
      PangoFontDescription *font = pango_font_description_copy (pango_context_get_font_description (context));
      double resolution = pango_cairo_context_get_resolution (context);
      double pixels_per_point = (resolution > 0 ? resolution : 96) / 72;
      double size = pango_font_description_get_size (font)
                    * (pango_font_description_get_size_is_absolute (font) ? 1 : pixels_per_point);
      AdwStyleManager *style = adw_style_manager_get_default ();

      pango_font_description_set_absolute_size (font, round (size * EMBER_VIEW_FONT_SCALE / PANGO_SCALE) * PANGO_SCALE);
      ember_canvas_set_style (priv->canvas, font, adw_style_manager_get_dark (style),
                              adw_style_manager_get_high_contrast (style));
      pango_font_description_free (font);
      priv->is_styled = TRUE;
    }
  return priv->canvas;
}

double
ember_view_get_unit (EmberView *self)
{
  return get_canvas (self)->unit;
}

static void
drop_picture (EmberView *self)
{
  g_clear_pointer (&private_of (self)->picture, gsk_render_node_unref);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

double
ember_view_get_full_height (EmberView *self)
{
  return EMBER_VIEW_GET_CLASS (self)->get_full_height ? ceil (EMBER_VIEW_GET_CLASS (self)->get_full_height (self)) : 0;
}

static void
update_scroll_range (EmberView *self)
{
  EmberViewPrivate *priv = private_of (self);
  double height = gtk_widget_get_height (GTK_WIDGET (self)), full = MAX (ember_view_get_full_height (self), height);

  priv->is_resizing = TRUE;
  gtk_adjustment_configure (priv->scroll, MIN (ember_view_get_scroll (self), full - height), 0, full,
                            ember_view_get_unit (self), height * 0.9, height);
  priv->is_resizing = FALSE;
  gtk_widget_set_child_visible (priv->scrollbar, full > height && height > 0);
}

void
ember_view_repaint (EmberView *self)
{
  if (MAX (ember_view_get_full_height (self), gtk_widget_get_height (GTK_WIDGET (self)))
      != gtk_adjustment_get_upper (private_of (self)->scroll))
    gtk_widget_queue_allocate (GTK_WIDGET (self));
  drop_picture (self);
}

static void
restyle (EmberView *self)
{
  private_of (self)->is_styled = FALSE;
  gtk_widget_queue_resize (GTK_WIDGET (self));
  drop_picture (self);
}

static void
on_scrolled (EmberView *self)
{
  drop_picture (self);
  if (!private_of (self)->is_resizing)
    g_signal_emit (self, scrolled_signal, 0);
}

double
ember_view_get_scroll (EmberView *self)
{
  return gtk_adjustment_get_value (private_of (self)->scroll);
}

void
ember_view_set_scroll (EmberView *self, double scroll)
{
  gtk_adjustment_set_value (private_of (self)->scroll, scroll);
}

void
ember_view_scroll_to (EmberView *self, EmberRect place, double top)
{
  double margin = ember_view_get_unit (self), scroll = ember_view_get_scroll (self);
  double below = place.y + place.height + margin - gtk_widget_get_height (GTK_WIDGET (self));

  update_scroll_range (self);
  /* That may have shown the scrollbar, which GTK does not lay out while it is hidden. */
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  ember_view_set_scroll (self, scroll + MIN (MAX (below, 0), place.y - margin - top));
}

gboolean
ember_view_get_pointer (EmberView *self, double *x, double *y)
{
  *x = private_of (self)->x;
  *y = private_of (self)->y;
  return private_of (self)->has_pointer;
}

/* A table selects the row of a selected slice, and Orca goes there until it hears of the focus again. */
static void
restate_focus (GtkWidget *widget)
{
  if (!gtk_widget_has_focus (widget))
    return;
  gtk_root_set_focus (gtk_widget_get_root (widget), NULL);
  gtk_widget_grab_focus (widget);
}

void
ember_view_announce (EmberView *self, const char *text)
{
  if (gtk_widget_has_visible_focus (GTK_WIDGET (self)))
    ember_after_frame (self, restate_focus);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
}

static void
paint_on (EmberView *self, cairo_surface_t *surface, double top)
{
  EmberCanvas *canvas = get_canvas (self);

  ember_canvas_begin (
      canvas, surface,
      (EmberRect){ 0, top, gtk_widget_get_width (GTK_WIDGET (self)), gtk_widget_get_height (GTK_WIDGET (self)) });
  EMBER_VIEW_GET_CLASS (self)->paint (self, canvas);
  ember_canvas_end (canvas);
}

static GskRenderNode *
make_texture_node (cairo_surface_t *image, const graphene_rect_t *bounds)
{
  int height = cairo_image_surface_get_height (image);
  gsize stride = (gsize) cairo_image_surface_get_stride (image);
  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (image), stride * (gsize) height,
                                  (GDestroyNotify) cairo_surface_destroy, cairo_surface_reference (image));
  g_autoptr (GdkTexture) texture =
      gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT, pixels, stride);

  return gsk_texture_node_new (texture, bounds);
}

static GskRenderNode *
make_cairo_node (cairo_surface_t *image, const graphene_rect_t *bounds)
{
  GskRenderNode *node = gsk_cairo_node_new (bounds);
  cairo_t *cr = gsk_cairo_node_get_draw_context (node);

  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  return node;
}

/* With no GPU, GTK converts every pixel of a texture each time it draws it, which takes longer than the painting. */
static GskRenderNode *
make_picture (EmberView *self, int width, int height, int scale)
{
  gboolean has_gpu = !GSK_IS_CAIRO_RENDERER (gtk_native_get_renderer (gtk_widget_get_native (GTK_WIDGET (self))));
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, width * scale, height * scale);

  cairo_surface_set_device_scale (image, scale, scale);
  paint_on (self, image, 0);

  cairo_surface_t **images = private_of (self)->images;
  g_clear_pointer (&images[1], cairo_surface_destroy);
  images[1] = images[0];
  images[0] = image;

  graphene_rect_t bounds = GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height);
  return has_gpu ? make_texture_node (image, &bounds) : make_cairo_node (image, &bounds);
}

static void
snapshot_hover (EmberView *self, GtkSnapshot *snapshot)
{
  EmberViewPrivate *priv = private_of (self);
  EmberHover hover = { priv->canvas, EMBER_VIEW_FONT_SCALE, priv->x, priv->y };
  g_autofree char *text = EMBER_VIEW_GET_CLASS (self)->describe (self, priv->x, priv->y, &hover.outline);

  hover.text = text;
  ember_hover_snapshot (&hover, GTK_WIDGET (self), snapshot);
}

static void
ember_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberView *self = EMBER_VIEW (widget);
  EmberViewPrivate *priv = private_of (self);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget),
      scale = gtk_widget_get_scale_factor (widget);

  if (width <= 0 || height <= 0)
    return;
  if (!priv->picture)
    priv->picture = make_picture (self, width, height, scale);
  gtk_snapshot_append_node (snapshot, priv->picture);
  gtk_widget_snapshot_child (widget, priv->scrollbar, snapshot);
  if (priv->has_pointer && !priv->is_pressed && EMBER_VIEW_GET_CLASS (self)->describe)
    snapshot_hover (self, snapshot);
}

static void
ember_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                    int *minimum_baseline, int *natural_baseline)
{
  EmberViewClass *klass = EMBER_VIEW_GET_CLASS (widget);

  *minimum = *natural = orientation == GTK_ORIENTATION_VERTICAL && klass->get_fixed_height
                            ? (int) ceil (klass->get_fixed_height (EMBER_VIEW (widget)))
                            : 0;
}

static void
ember_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  GtkWidget *scrollbar = private_of (widget)->scrollbar;
  int bar_width = 0, bar_height = 0;

  g_clear_pointer (&private_of (widget)->picture, gsk_render_node_unref);
  update_scroll_range (EMBER_VIEW (widget));
  gtk_widget_measure (scrollbar, GTK_ORIENTATION_HORIZONTAL, -1, &bar_width, NULL, NULL, NULL);
  gtk_widget_measure (scrollbar, GTK_ORIENTATION_VERTICAL, -1, &bar_height, NULL, NULL, NULL);
  gtk_widget_size_allocate (scrollbar, &(GtkAllocation){ width - bar_width, 0, bar_width, MAX (height, bar_height) },
                            -1);
}

static void
ember_view_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (ember_view_parent_class)->system_setting_changed (widget, setting);
  restyle (EMBER_VIEW (widget));
}

static void
ember_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ember_view_parent_class)->map (widget);
  restyle (EMBER_VIEW (widget));
}

static void
ember_view_unmap (GtkWidget *widget)
{
  EmberViewPrivate *priv = private_of (widget);

  GTK_WIDGET_CLASS (ember_view_parent_class)->unmap (widget);
  g_clear_pointer (&priv->picture, gsk_render_node_unref);
  for (guint i = 0; i < G_N_ELEMENTS (priv->images); i++)
    g_clear_pointer (&priv->images[i], cairo_surface_destroy);
}

static void
on_motion (EmberView *self, double x, double y)
{
  EmberViewPrivate *priv = private_of (self);

  if (priv->has_pointer && x == priv->x && y == priv->y)
    return;
  priv->x = x;
  priv->y = y;
  priv->has_pointer = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_leave (EmberView *self)
{
  private_of (self)->has_pointer = private_of (self)->is_pressed = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_pressed (EmberView *self, int count, double x, double y)
{
  EmberViewPrivate *priv = private_of (self);

  priv->press_x = x;
  priv->press_y = y;
  priv->is_pressed = TRUE;
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
on_released (EmberView *self, int count, double x, double y)
{
  EmberViewPrivate *priv = private_of (self);

  if (hypot (x - priv->press_x, y - priv->press_y) < EMBER_DRAG_THRESHOLD && EMBER_VIEW_GET_CLASS (self)->click)
    EMBER_VIEW_GET_CLASS (self)->click (self, count, x, y);
}

static void
on_press_over (EmberView *self)
{
  private_of (self)->is_pressed = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static gboolean
on_scroll (EmberView *self, double dx, double dy, GtkEventController *controller)
{
  GdkDevice *device = gtk_event_controller_get_current_event_device (controller);
  gboolean in_pixels =
      gtk_event_controller_scroll_get_unit (GTK_EVENT_CONTROLLER_SCROLL (controller)) == GDK_SCROLL_UNIT_SURFACE;
  gboolean is_touchpad = in_pixels || (device && gdk_device_get_source (device) == GDK_SOURCE_TOUCHPAD);
  double notch = in_pixels ? TOUCHPAD_NOTCH : 1;
  EmberViewClass *klass = EMBER_VIEW_GET_CLASS (self);

  if (klass->turn_wheel
      && klass->turn_wheel (self, dx / notch, dy / notch, is_touchpad,
                            gtk_event_controller_get_current_event_state (controller)))
    return TRUE;
  ember_view_set_scroll (self, ember_view_get_scroll (self) + dy / notch * WHEEL_ROWS * ember_view_get_unit (self));
  return klass->get_full_height != NULL;
}

static void
scroll_by_page (GtkWidget *widget, const char *action, GVariant *direction)
{
  EmberView *self = EMBER_VIEW (widget);

  ember_view_set_scroll (self, ember_view_get_scroll (self)
                                   + g_variant_get_int32 (direction) * gtk_widget_get_height (widget) * 0.7);
}

void
ember_view_paint_for_file (EmberView *self, cairo_surface_t *surface, double top)
{
  private_of (self)->is_saving = TRUE;
  paint_on (self, surface, top);
  private_of (self)->is_saving = FALSE;
}

gboolean
ember_view_is_saving (EmberView *self)
{
  return private_of (self)->is_saving;
}

static void
ember_view_dispose (GObject *object)
{
  EmberViewPrivate *priv = private_of (object);

  g_clear_pointer (&priv->scrollbar, gtk_widget_unparent);
  g_clear_pointer (&priv->canvas, ember_canvas_free);
  G_OBJECT_CLASS (ember_view_parent_class)->dispose (object);
}

static void
ember_view_class_init (EmberViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_view_dispose;
  widget_class->snapshot = ember_view_snapshot;
  widget_class->measure = ember_view_measure;
  widget_class->size_allocate = ember_view_size_allocate;
  widget_class->system_setting_changed = ember_view_system_setting_changed;
  widget_class->map = ember_view_map;
  widget_class->unmap = ember_view_unmap;
  scrolled_signal = g_signal_new ("scrolled", EMBER_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name (widget_class, "emberview");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
  gtk_widget_class_install_action (widget_class, "view.scroll", "i", scroll_by_page);
  ember_bind_keys (widget_class, "Page_Up", "view.scroll", g_variant_new_int32 (-1));
  ember_bind_keys (widget_class, "Page_Down", "view.scroll", g_variant_new_int32 (1));
}

static void
ember_view_init (EmberView *self)
{
  EmberViewPrivate *priv = private_of (self);
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new (),
                     *wheel = gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
  GtkGesture *click = gtk_gesture_click_new ();

  priv->canvas = ember_canvas_new ();
  priv->scroll = gtk_adjustment_new (0, 0, 0, 0, 0, 0);
  priv->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, priv->scroll);
  gtk_widget_set_parent (priv->scrollbar, widget);
  g_object_set (self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, "hexpand", TRUE, "vexpand", TRUE, NULL);
  g_signal_connect_object (priv->scroll, "value-changed", G_CALLBACK (on_scrolled), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (restyle), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (drop_picture), NULL);
  g_object_connect (motion, "swapped-signal::enter", on_motion, self, "swapped-signal::motion", on_motion, self,
                    "swapped-signal::leave", on_leave, self, NULL);
  g_object_connect (click, "swapped-signal::pressed", on_pressed, self, "swapped-signal::released", on_released, self,
                    "swapped-signal::end", on_press_over, self, NULL);
  g_signal_connect_swapped (wheel, "scroll", G_CALLBACK (on_scroll), self);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, wheel);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (click));
}
