#include "app/shell/ember-welcome.h"

#include "app/state/ember-recent.h"

enum
{
  MAX_ON_WELCOME = 5
};

struct _EmberWelcome
{
  AdwBin parent_instance;
  GtkListBox *recent; /* owned by the template */
};

G_DEFINE_FINAL_TYPE (EmberWelcome, ember_welcome, ADW_TYPE_BIN)

static GtkWidget *
make_row (const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autofree char *name = ember_recent_get_name (uri), *place = g_file_get_parse_name (file),
                  *folder = g_path_get_dirname (place);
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
