#include "app/state/ember-recent.h"

#include "app/state/ember-settings.h"
#include "base/ember-escape.h"

#include <glib/gi18n.h>

enum
{
  MAX_RECENT = 10,
  MAX_NAME_CHARS = 60
};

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

char *
ember_recent_get_name (const char *uri)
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
      g_autofree char *name = ember_recent_get_name (*uri);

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

GFile *
ember_recent_get_rules (GFile *profile)
{
  g_autoptr (GVariant) all = g_settings_get_value (ember_settings (), "rules-files");
  g_autofree char *uri = g_file_get_uri (profile);
  const char *rules = NULL;

  return g_variant_lookup (all, uri, "&s", &rules) ? g_file_new_for_uri (rules) : NULL;
}

void
ember_recent_set_rules (GFile *profile, GFile *rules)
{
  g_autoptr (GVariant) all = g_settings_get_value (ember_settings (), "rules-files");
  g_auto (GStrv) recent = g_settings_get_strv (ember_settings (), "recent-files");
  g_autofree char *uri = g_file_get_uri (profile), *rules_uri = rules ? g_file_get_uri (rules) : NULL;
  GVariantBuilder kept;
  const char *known = NULL;

  g_variant_builder_init (&kept, G_VARIANT_TYPE ("a{ss}"));
  if (rules)
    g_variant_builder_add (&kept, "{ss}", uri, rules_uri);
  for (char **other = recent; *other; other++)
    if (!g_str_equal (*other, uri) && g_variant_lookup (all, *other, "&s", &known))
      g_variant_builder_add (&kept, "{ss}", *other, known);
  g_settings_set_value (ember_settings (), "rules-files", g_variant_builder_end (&kept));
}
