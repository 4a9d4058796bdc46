#include "app/widgets/ember-range-button.h"

static void
show_range (GtkWidget *button, guint changes, EmberDocument *document)
{
  EmberRange range = ember_document_get_timeline (document).range;

  gtk_widget_set_visible (button, !ember_range_is_all (range));
  if (!(changes & EMBER_CHANGED_RANGE) || ember_range_is_all (range))
    return;

  g_autofree char *text = g_strdup_printf (_ ("Range: %s"), ember_format_time (range.end - range.start).text);
  gtk_button_set_child (GTK_BUTTON (button), g_object_new (ADW_TYPE_BUTTON_CONTENT, "icon-name",
                                                           "window-close-symbolic", "label", text, NULL));
}

static void
clear_range (EmberDocument *document)
{
  ember_document_set_range (document, EMBER_ALL_TIME);
}

GtkWidget *
ember_range_button_new (EmberDocument *document)
{
  GtkWidget *button =
      ember_button_new ("window-close-symbolic", _ ("Clear the Range"), G_CALLBACK (clear_range), document);

  gtk_widget_add_css_class (button, "ember-range");
  g_signal_connect_object (document, "changed", G_CALLBACK (show_range), button, G_CONNECT_SWAPPED);
  show_range (button, EMBER_CHANGED_RANGE, document);
  return button;
}
