#include "app/state/ember-settings.h"

#include "config.h"
#include "ember-program.h"

GSettings *
ember_settings (void)
{
  static GSettings *settings;

  if (!settings)
    {
      g_autofree char *folder = ember_program_find ("../share/emberline", "../../ui");
      g_autoptr (GSettingsSchemaSource) own = g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL);
      g_autoptr (GSettingsSchema) schema = own ? g_settings_schema_source_lookup (own, EMBER_APP_ID, FALSE) : NULL;

      settings = schema ? g_settings_new_full (schema, NULL, NULL) : g_settings_new (EMBER_APP_ID);
    }
  return settings;
}
