#include "app/widgets/ember-toolbar.h"

GtkBox *
ember_toolbar_append_to (gpointer box)
{
  GtkWidget *toolbar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6), *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_widget_add_css_class (row, "ember-toolbar");
  gtk_box_append (GTK_BOX (row),
                  g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", toolbar, "vscrollbar-policy", GTK_POLICY_NEVER,
                                "hscrollbar-policy", GTK_POLICY_EXTERNAL, "focusable", FALSE, "hexpand", TRUE, NULL));
  gtk_viewport_set_scroll_to_focus (GTK_VIEWPORT (gtk_widget_get_parent (toolbar)), TRUE);
  gtk_box_append (box, row);
  return GTK_BOX (toolbar);
}

void
ember_toolbar_pin (GtkBox *toolbar, GtkWidget *widget)
{
  GtkWidget *scroller = gtk_widget_get_ancestor (GTK_WIDGET (toolbar), GTK_TYPE_SCROLLED_WINDOW);

  gtk_box_append (GTK_BOX (gtk_widget_get_parent (scroller)), widget);
}

void
ember_toolbar_add_gap (GtkBox *toolbar)
{
  gtk_box_append (toolbar, g_object_new (ADW_TYPE_BIN, "hexpand", TRUE, NULL));
}

GtkLabel *
ember_toolbar_label_new (void)
{
  return g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                       (const char *[]){ "dim-label", "numeric", NULL }, NULL);
}

GtkWidget *
ember_search_entry_new (const char *placeholder, GCallback changed, gpointer owner)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", placeholder, "width-chars", 8,
                                   "max-width-chars", 26, NULL);

  ember_set_accessible_name (entry, placeholder);
  g_signal_connect_object (entry, "search-changed", changed, owner, G_CONNECT_SWAPPED);
  return entry;
}
