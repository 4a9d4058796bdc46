#include "cli/ember-cli-inputs.h"

#include "model/ember-error.h"

#include <glib/gi18n.h>

GPtrArray *
ember_cli_load_each (const EmberCli *self, char *const *paths, GError **error)
{
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);

  for (; paths && *paths; paths++)
    {
      EmberProfile *profile = ember_cli_load (self, paths, 1, error);

      if (!profile)
        return NULL;
      g_ptr_array_add (profiles, profile);
    }
  return g_steal_pointer (&profiles);
}

gboolean
ember_cli_load_rules (const char *path, EmberRules **rules, GError **error)
{
  if (!path)
    return TRUE;

  g_autoptr (GFile) file = g_file_new_for_path (path);
  *rules = ember_rules_load (file, error);
  return *rules
         && (ember_rules_count (*rules) > 0
             || ember_fail (error, EMBER_ERROR_USAGE, _ ("%s: There is no gate in this file"), path));
}

gboolean
ember_cli_is_for_people (const EmberCli *self)
{
  return self->write.style == EMBER_STYLE_TEXT || self->write.style == EMBER_STYLE_MARKDOWN;
}

void
ember_cli_add_member (GString *preamble, const char *name, const EmberTable *table)
{
  g_string_append_printf (preamble, "\"%s\": ", name);
  ember_table_append_json (table, preamble);
  g_string_append (preamble, ", ");
}

gboolean
ember_cli_make_grouping (const EmberCli *self, const EmberProfile *profile, EmberQuery *query, GError **error)
{
  EmberCli unsorted = *self;

  unsorted.sort_by = NULL;
  return ember_cli_make_query (&unsorted, profile, query, error);
}
