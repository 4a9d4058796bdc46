#include "app/widgets/ember-focus-names.h"

/* Returns: (nullable) */
static const char *
find_name (GtkWidget *button)
{
  GtkWidget *whole = gtk_widget_get_parent (button);

  if (GTK_IS_DROP_DOWN (whole) && gtk_drop_down_get_selected_item (GTK_DROP_DOWN (whole)))
    return gtk_string_object_get_string (gtk_drop_down_get_selected_item (GTK_DROP_DOWN (whole)));
  if (GTK_IS_MENU_BUTTON (whole))
    return gtk_widget_get_tooltip_text (whole);
  return gtk_button_get_icon_name (GTK_BUTTON (button)) ? gtk_widget_get_tooltip_text (button) : NULL;
}

static void
on_focus_moved (GtkRoot *window)
{
  GtkWidget *focus = gtk_root_get_focus (window);
  const char *name = GTK_IS_BUTTON (focus) ? find_name (focus) : NULL;

  if (!name)
    return;
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (focus), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
  gtk_accessible_update_property (GTK_ACCESSIBLE (focus), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
ember_name_focused_buttons (gpointer window)
{
  g_signal_connect (window, "notify::focus-widget", G_CALLBACK (on_focus_moved), NULL);
}
