#include "cli/ember-cli-inputs.h"

#include "base/ember-error.h"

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

EmberExit
ember_cli_exit_of (EmberOutcome outcome)
{
  static const EmberExit exits[] = { [EMBER_OUTCOME_PASS] = EMBER_EXIT_OK,
                                     [EMBER_OUTCOME_WARN] = EMBER_EXIT_WARNING,
                                     [EMBER_OUTCOME_UNKNOWN] = EMBER_EXIT_UNKNOWN,
                                     [EMBER_OUTCOME_FAIL] = EMBER_EXIT_FAILED };

  return exits[outcome];
}
