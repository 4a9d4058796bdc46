#include "app/pages/ember-value-menu.h"

#include "report/ember-details.h"

static void
add_item (GMenu *menu, const char *label, const char *action, GObject *button, const char *key)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "(su)", g_object_get_data (button, key),
                                     GPOINTER_TO_UINT (g_object_get_data (button, "ember-kind")));
  g_menu_append_item (menu, item);
}

/* A sheet has dozens of buttons, and few are ever pressed. */
static void
make_menu (GtkMenuButton *button, gpointer unused)
{
  if (gtk_menu_button_get_menu_model (button))
    return;

  g_autoptr (GMenu) menu = g_menu_new ();
  add_item (menu, _ ("Group by This"), "content.group-by", G_OBJECT (button), "ember-field");
  add_item (menu, _ ("Filter by This"), "content.filter-by", G_OBJECT (button), "ember-condition");
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

GtkWidget *
ember_value_menu_new (const EmberTable *details, guint row, gpointer kind)
{
  const char *id = ember_table_get (details, row, EMBER_DETAILS_FIELD).text;
  if (!*id)
    return NULL;

  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-horizontal-symbolic", "has-frame",
                                    FALSE, "valign", GTK_ALIGN_START, NULL);
  g_autofree char *name =
      g_strdup_printf (_ ("Group or filter by %s"), ember_table_get (details, row, EMBER_DETAILS_LABEL).text);
  gtk_widget_add_css_class (button, "ember-value-menu");
  ember_set_tooltip (button, name);
  g_object_set_data_full (G_OBJECT (button), "ember-field", g_strdup (id), g_free);
  g_object_set_data_full (G_OBJECT (button), "ember-condition",
                          g_strdup (ember_table_get (details, row, EMBER_DETAILS_CONDITION).text), g_free);
  g_object_set_data (G_OBJECT (button), "ember-kind", kind);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), make_menu, NULL, NULL);
  return button;
}
