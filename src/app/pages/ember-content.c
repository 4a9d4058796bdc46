#include "app/pages/ember-content.h"

#include "app/pages/ember-query-bar.h"
#include "app/pages/ember-split.h"
#include "app/views/ember-steps-view.h"
#include "render/ember-saved-view.h"

enum
{
  BACK_BUTTON = 8,
  FORWARD_BUTTON = 9
};

typedef struct
{
  GtkWidget *top, *lower;
  EmberPanel *panel;
} EmberContentPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (EmberContent, ember_content, GTK_TYPE_BOX)

static EmberContentPrivate *
private_of (gpointer self)
{
  return ember_content_get_instance_private (self);
}

static GtkWidget *
find_picture (gpointer self)
{
  if (EMBER_CONTENT_GET_CLASS (self)->get_picture)
    return EMBER_CONTENT_GET_CLASS (self)->get_picture (self);
  return private_of (self)->top ? ember_find_widget (private_of (self)->top, EMBER_TYPE_VIEW) : NULL;
}

void
ember_content_arrange (EmberContent *self, GtkWidget *top, GtkWidget *lower, EmberPanel *panel, const char *key)
{
  *private_of (self) = (EmberContentPrivate){ top, lower, panel };
  gtk_widget_add_css_class (lower, "ember-panel");
  gtk_box_append (GTK_BOX (self), top ? ember_split_new (GTK_ORIENTATION_VERTICAL, top, lower, key) : lower);
}

void
ember_content_focus (EmberContent *self)
{
  if (find_picture (self))
    gtk_widget_grab_focus (find_picture (self));
  else
    gtk_widget_child_focus (GTK_WIDGET (self), GTK_DIR_TAB_FORWARD);
}

void
ember_content_focus_filter (EmberContent *self)
{
  GtkWidget *entry = ember_find_widget (private_of (self)->lower, GTK_TYPE_SEARCH_ENTRY);

  if (entry || (entry = ember_find_widget (GTK_WIDGET (self), GTK_TYPE_SEARCH_ENTRY)))
    gtk_widget_grab_focus (entry);
}

void
ember_content_save_view (EmberContent *self, GKeyFile *view, const char *const *sides)
{
  if (EMBER_CONTENT_GET_CLASS (self)->save_view)
    EMBER_CONTENT_GET_CLASS (self)->save_view (self, view, sides);
  if (!private_of (self)->panel)
    return;
  g_key_file_set_boolean (view, EMBER_VIEW_PANEL, "Shown", gtk_widget_get_visible (private_of (self)->lower));
  ember_panel_save_view (private_of (self)->panel, view);
}

void
ember_content_restore_view (EmberContent *self, GKeyFile *view, const char *const *sides)
{
  EmberContentPrivate *priv = private_of (self);

  if (EMBER_CONTENT_GET_CLASS (self)->restore_view)
    EMBER_CONTENT_GET_CLASS (self)->restore_view (self, view, sides);
  if (priv->top && priv->panel && g_key_file_has_key (view, EMBER_VIEW_PANEL, "Shown", NULL))
    gtk_widget_set_visible (priv->lower, g_key_file_get_boolean (view, EMBER_VIEW_PANEL, "Shown", NULL));
  if (priv->panel)
    ember_panel_restore_view (priv->panel, view);
}

static void
find (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_content_focus_filter (EMBER_CONTENT (widget));
}

static void
save_image (GtkWidget *widget, const char *action, GVariant *unused)
{
  if (find_picture (widget))
    ember_view_save_image (EMBER_VIEW (find_picture (widget)), NULL);
  else
    ember_toast (widget, _ ("Nothing to show"));
}

static void
toggle_panel (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberContentPrivate *priv = private_of (widget);

  gtk_widget_set_visible (priv->lower, !priv->top || !gtk_widget_get_visible (priv->lower));
  if (!gtk_widget_get_visible (priv->lower))
    ember_content_focus (EMBER_CONTENT (widget));
}

static void
show_page (GtkWidget *widget, const char *action, GVariant *page)
{
  if (!private_of (widget)->panel)
    return;
  gtk_widget_set_visible (private_of (widget)->lower, TRUE);
  if (g_variant_is_of_type (page, G_VARIANT_TYPE_STRING))
    ember_panel_show (private_of (widget)->panel, g_variant_get_string (page, NULL));
  else
    ember_panel_show_nth (private_of (widget)->panel, g_variant_get_int32 (page));
}

/* Returns: (nullable): the bar of the page in sight, or else that of the table of totals, which is then shown */
static EmberQueryBar *
find_query_bar (GtkWidget *widget, gboolean must_group)
{
  EmberPanel *panel = private_of (widget)->panel;
  EmberQueryBar *bar = ember_find_widget (GTK_WIDGET (panel), EMBER_TYPE_QUERY_BAR);

  if (bar && (!must_group || ember_query_bar_can_group (bar)))
    return bar;
  /* A panel has one of these. */
  ember_panel_show (panel, "summary");
  ember_panel_show (panel, "changes");
  return ember_find_widget (GTK_WIDGET (panel), EMBER_TYPE_QUERY_BAR);
}

static void
use_value (GtkWidget *widget, const char *action, GVariant *parameter)
{
  gboolean groups = g_str_equal (action, "content.group-by");
  EmberQueryBar *bar = find_query_bar (widget, groups);
  const char *text = NULL;
  guint kind = 0;
  if (!bar)
    return;

  g_variant_get (parameter, "(&su)", &text, &kind);
  /* A group of an operator, its launch and its kernel would add up three clocks. */
  ember_query_bar_admit (bar, kind, groups);
  if (groups)
    ember_query_bar_group_by (bar, ember_field_parse (text, EMBER_FIELDS_OF_EVENTS, NULL), NULL);
  else
    ember_query_bar_add_condition (bar, text);
}

/* The picture's keys work from the panel too, wherever nothing else wants them. */
static gboolean
forward_key (GtkWidget *self, guint key, guint code, GdkModifierType modifiers, GtkEventControllerKey *controller)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (self)), *picture = find_picture (self);
  gboolean is_arrow = key >= GDK_KEY_Home && key <= GDK_KEY_End;
  /* The window activates such a row, so its key gets here first. */
  gboolean activates_row = GTK_IS_LIST_BOX_ROW (focus) && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter);

  return picture && focus && !is_arrow && !activates_row && (!EMBER_IS_VIEW (focus) || EMBER_IS_STEPS_VIEW (focus))
         && !GTK_IS_EDITABLE (focus) && gtk_widget_get_native (focus) == gtk_widget_get_native (self)
         && gtk_event_controller_key_forward (controller, picture);
}

static void
travel (GtkWidget *widget, const char *action, GVariant *direction)
{
  if (find_picture (widget))
    gtk_widget_activate_action_variant (find_picture (widget), "timeline.travel", direction);
}

static void
on_pressed (GtkWidget *self, int count, double x, double y, GtkGestureSingle *gesture)
{
  guint button = gtk_gesture_single_get_current_button (gesture);
  gboolean travels = button == BACK_BUTTON || button == FORWARD_BUTTON;

  gtk_gesture_set_state (GTK_GESTURE (gesture), travels ? GTK_EVENT_SEQUENCE_CLAIMED : GTK_EVENT_SEQUENCE_DENIED);
  if (travels)
    gtk_widget_activate_action (self, "content.travel", "i", button == BACK_BUTTON ? -1 : 1);
}

static void
ember_content_class_init (EmberContentClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  ember_install_actions (widget_class, &(EmberKeyedAction){ "content.travel", travel, "<Alt>Right", "<Alt>Left" }, 1);
  gtk_widget_class_install_action (widget_class, "content.find", NULL, find);
  gtk_widget_class_install_action (widget_class, "content.save-image", NULL, save_image);
  gtk_widget_class_install_action (widget_class, "content.toggle-panel", NULL, toggle_panel);
  gtk_widget_class_install_action (widget_class, "content.show-page", "s", show_page);
  gtk_widget_class_install_action (widget_class, "content.show-nth-page", "i", show_page);
  gtk_widget_class_install_action (widget_class, "content.group-by", "(su)", use_value);
  gtk_widget_class_install_action (widget_class, "content.filter-by", "(su)", use_value);
}

static void
ember_content_init (EmberContent *self)
{
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkEventController *buttons =
      g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  g_signal_connect_swapped (buttons, "pressed", G_CALLBACK (on_pressed), self);
  gtk_widget_add_controller (GTK_WIDGET (self), buttons);
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (forward_key), self);
  gtk_widget_add_controller (GTK_WIDGET (self), keys);
}
