#include "app/ember-recent.h"

#include "model/ember-escape.h"

enum
{
  MAX_RECENT = 10,
  MAX_ON_WELCOME = 5,
  MAX_NAME_CHARS = 60
};

struct _EmberWelcome
{
  AdwBin parent_instance;
  GtkListBox *recent; /* owned by the template */
};

G_DEFINE_FINAL_TYPE (EmberWelcome, ember_welcome, ADW_TYPE_BIN)

void
ember_recent_add (GFile *file)
{
  g_auto (GStrv) old = g_settings_get_strv (ember_settings (), "recent-files");
  g_autofree char *uri = g_file_get_uri (file);
  const char *uris[MAX_RECENT + 1] = { uri };

  for (guint i = 0, count = 1; old[i] && count < MAX_RECENT; i++)
    if (!g_str_equal (old[i], uri))
      uris[count++] = old[i];
  g_settings_set_strv (ember_settings (), "recent-files", uris);
}

static char *
get_name (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autofree char *name = g_file_get_basename (file);

  return ember_visible_text (name ? name : uri, MAX_NAME_CHARS);
}

static void
fill_menu (GMenu *menu)
{
  g_auto (GStrv) uris = g_settings_get_strv (ember_settings (), "recent-files");

  g_menu_remove_all (menu);
  if (!uris[0])
    g_menu_append (menu, _ ("No Recent Files"), "win.none");
  for (char **uri = uris; *uri; uri++)
    {
      g_autoptr (GString) label = g_string_new (NULL);
      g_autofree char *name = get_name (*uri);

      g_string_replace (g_string_assign (label, name), "_", "__", 0);

      g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);
      g_menu_item_set_action_and_target (item, "win.open-uri", "s", *uri);
      g_menu_append_item (menu, item);
    }
}

GMenu *
ember_recent_menu_new (void)
{
  GMenu *menu = g_menu_new ();

  fill_menu (menu);
  g_signal_connect_object (ember_settings (), "changed::recent-files", G_CALLBACK (fill_menu), menu, G_CONNECT_SWAPPED);
  return menu;
}

static GtkWidget *
make_row (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autofree char *name = get_name (uri), *place = g_file_get_parse_name (file), *folder = g_path_get_dirname (place);
  g_autofree char *title = g_markup_escape_text (name, -1), *subtitle = g_markup_escape_text (folder, -1);

  return g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "subtitle-lines", 1, "activatable",
                       TRUE, "action-target", g_variant_new_string (uri), "action-name", "win.open-uri", NULL);
}

static void
ember_welcome_class_init (EmberWelcomeClass *klass)
{
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (klass), EMBER_RESOURCES "ember-welcome.ui");
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (klass), EmberWelcome, recent);
}

static void
ember_welcome_init (EmberWelcome *self)
{
  g_auto (GStrv) uris = g_settings_get_strv (ember_settings (), "recent-files");

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_visible (GTK_WIDGET (self->recent), uris[0] != NULL);
  for (guint i = 0; uris[i] && i < MAX_ON_WELCOME; i++)
    gtk_list_box_append (self->recent, make_row (uris[i]));
}
