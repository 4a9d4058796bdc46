#include "app/views/ember-time-view.h"

#include <math.h>

#define WHEEL_ZOOM 1.3
#define KEY_ZOOM 1.4
#define PAN_STEP 0.08

typedef struct
{
  double start_x, start_y, moved_x, start_scroll, pinch_scale;
  gboolean is_own_drag, is_dragging;
} EmberTimeViewPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (EmberTimeView, ember_time_view, EMBER_TYPE_VIEW)

static void
move (EmberTimeView *self, double x, double factor, double pan)
{
  EmberTimeViewClass *klass = EMBER_TIME_VIEW_GET_CLASS (self);
  EmberAxis axis = klass->get_axis (self);
  double anchor = isnan (x) || x < axis.area.x ? 0.5 : (x - axis.area.x) / axis.area.width;

  if (factor != 1)
    ember_viewport_zoom (&axis.viewport, anchor, factor, axis.bounds);
  ember_viewport_pan (&axis.viewport, pan);
  ember_viewport_clamp (&axis.viewport, axis.bounds);
  klass->set_viewport (self, axis.viewport);
}

static double
pointer_x (EmberTimeView *self)
{
  double x = 0, y = 0;

  return ember_view_get_pointer (EMBER_VIEW (self), &x, &y) ? x : NAN;
}

static gboolean
turn_wheel (EmberView *view, double dx, double dy, gboolean is_touchpad, GdkModifierType modifiers)
{
  EmberTimeView *self = EMBER_TIME_VIEW (view);
  double x = pointer_x (self);
  gboolean scrolls =
      !(modifiers & GDK_CONTROL_MASK) && (is_touchpad || x < EMBER_TIME_VIEW_GET_CLASS (self)->get_axis (self).area.x);

  if (modifiers & GDK_SHIFT_MASK)
    move (self, x, 1, (dx + dy) * PAN_STEP);
  else if (dx != 0 || !scrolls)
    move (self, x, scrolls ? 1 : pow (WHEEL_ZOOM, -dy), dx * PAN_STEP);
  return !scrolls || (modifiers & GDK_SHIFT_MASK);
}

static void
on_drag_begin (EmberTimeView *self, double x, double y, GtkEventController *gesture)
{
  EmberTimeViewPrivate *priv = ember_time_view_get_instance_private (self);
  EmberTimeViewClass *klass = EMBER_TIME_VIEW_GET_CLASS (self);

  *priv = (EmberTimeViewPrivate){ x, y, 0, ember_view_get_scroll (EMBER_VIEW (self)), 1 };
  priv->is_own_drag =
      klass->begin_drag && klass->begin_drag (self, x, y, gtk_event_controller_get_current_event_state (gesture));
}

static void
follow_drag (EmberTimeView *self, double dx, double dy, gboolean is_last)
{
  EmberTimeViewPrivate *priv = ember_time_view_get_instance_private (self);
  EmberTimeViewClass *klass = EMBER_TIME_VIEW_GET_CLASS (self);

  priv->is_dragging |= hypot (dx, dy) >= EMBER_DRAG_THRESHOLD;
  if (!priv->is_dragging)
    return;

  const char *cursor = priv->is_own_drag && fabs (dx) > fabs (dy) ? "ew-resize" : "grabbing";
  if (is_last || !gtk_widget_get_cursor (GTK_WIDGET (self)))
    gtk_widget_set_cursor_from_name (GTK_WIDGET (self), is_last ? NULL : cursor);
  if (priv->is_own_drag)
    {
      klass->drag (self, priv->start_x, priv->start_x + dx, priv->start_y, priv->start_y + dy, is_last);
      return;
    }
  move (self, NAN, 1, (priv->moved_x - dx) / klass->get_axis (self).area.width);
  ember_view_set_scroll (EMBER_VIEW (self), priv->start_scroll - dy);
  priv->moved_x = dx;
}

static void
on_drag_update (EmberTimeView *self, double dx, double dy)
{
  follow_drag (self, dx, dy, FALSE);
}

static void
on_drag_end (EmberTimeView *self, double dx, double dy)
{
  follow_drag (self, dx, dy, TRUE);
}

static void
on_pinch_begin (EmberTimeView *self)
{
  ((EmberTimeViewPrivate *) ember_time_view_get_instance_private (self))->pinch_scale = 1;
}

static void
on_pinch (EmberTimeView *self, double scale, GtkGesture *gesture)
{
  EmberTimeViewPrivate *priv = ember_time_view_get_instance_private (self);
  double x = pointer_x (self), y = 0;

  if (scale <= 0)
    return;
  gtk_gesture_get_bounding_box_center (gesture, &x, &y);
  move (self, x, scale / priv->pinch_scale, 0);
  priv->pinch_scale = scale;
}

static void
zoom (GtkWidget *widget, const char *action, GVariant *direction)
{
  EmberTimeView *self = EMBER_TIME_VIEW (widget);

  move (self, pointer_x (self), pow (KEY_ZOOM, g_variant_get_int32 (direction)), 0);
}

static void
pan (GtkWidget *widget, const char *action, GVariant *direction)
{
  move (EMBER_TIME_VIEW (widget), NAN, 1, g_variant_get_int32 (direction) * PAN_STEP);
}

static void
show_all (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTimeView *self = EMBER_TIME_VIEW (widget);
  EmberTimeViewClass *klass = EMBER_TIME_VIEW_GET_CLASS (self);

  (klass->jump ? klass->jump
               : klass->set_viewport) (self, ember_viewport_fit (klass->get_axis (self).bounds, EMBER_RUN_MARGIN));
}

static void
ember_time_view_class_init (EmberTimeViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  EMBER_VIEW_CLASS (klass)->turn_wheel = turn_wheel;
  gtk_widget_class_install_action (widget_class, "view.zoom", "i", zoom);
  gtk_widget_class_install_action (widget_class, "view.pan", "i", pan);
  gtk_widget_class_install_action (widget_class, "view.show-all", NULL, show_all);
  ember_bind_keys (widget_class, "w|plus|equal|KP_Add|<Control>plus", "view.zoom", g_variant_new_int32 (1));
  ember_bind_keys (widget_class, "s|minus|KP_Subtract|<Control>minus", "view.zoom", g_variant_new_int32 (-1));
  ember_bind_keys (widget_class, "a", "view.pan", g_variant_new_int32 (-1));
  ember_bind_keys (widget_class, "d", "view.pan", g_variant_new_int32 (1));
  ember_bind_keys (widget_class, "0|KP_0|<Control>0", "view.show-all", NULL);
}

static void
ember_time_view_init (EmberTimeView *self)
{
  GtkGesture *drag = gtk_gesture_drag_new (), *pinch = gtk_gesture_zoom_new ();

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (drag), 0);
  g_object_connect (drag, "swapped-signal::drag-begin", on_drag_begin, self, "swapped-signal::drag-update",
                    on_drag_update, self, "swapped-signal::drag-end", on_drag_end, self, NULL);
  g_object_connect (pinch, "swapped-signal::begin", on_pinch_begin, self, "swapped-signal::scale-changed", on_pinch,
                    self, NULL);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (pinch));
}
