#include "cli/ember-cli-inputs.h"

#include "analysis/ranks/ember-ranks-files.h"
#include "base/ember-error.h"
#include "import/ember-folder.h"
#include "import/ember-load.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

guint
ember_cli_count_files_of_run (char *const *paths)
{
  guint count = 1;

  while (paths[count] && ember_files_share_run (paths[0], paths[count]))
    count++;
  return count;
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

static gboolean
add_folder (GStrvBuilder *paths, const char *path, GError **error)
{
  g_autoptr (GFile) folder = g_file_new_for_path (path);
  g_autoptr (GPtrArray) files = ember_list_folder (folder, NULL, error);

  for (guint i = 0; files && i < files->len; i++)
    {
      g_autofree char *name = g_file_get_basename (files->pdata[i]), *inside = g_build_filename (path, name, NULL);

      g_strv_builder_add (paths, inside);
    }
  return files
         && (files->len > 0 || ember_fail (error, EMBER_ERROR_USAGE, _ ("%s: There is no file in this folder"), path));
}

GStrv
ember_cli_list_files (const EmberCli *self, GError **error)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (char **path = self->files; *path; path++)
    if (!g_file_test (*path, G_FILE_TEST_IS_DIR))
      g_strv_builder_add (paths, *path);
    else if (!add_folder (paths, *path, error))
      return NULL;
  return g_strv_builder_end (paths);
}

/* The notes of a thousand files would bury the answer, which says itself whose files lost events. */
static EmberProfile *
load_quietly (const char *path, gpointer cli, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFile) file = g_str_equal (path, "-") ? NULL : g_file_new_for_path (path);

  return ember_load (&(EmberSource){ file ? path : _ ("standard input"), file }, 1,
                     &(EmberLoadOptions){ ((const EmberCli *) cli)->encoding }, cancellable, error);
}

static void
show_progress (guint done, guint count, gpointer cli)
{
  fputc ('\r', stderr);
  fprintf (stderr, _ ("Reading… %u of %u files"), done, count);
}

EmberRanks *
ember_cli_load_ranks (const EmberCli *self, char *const *paths, GError **error)
{
  const EmberRanksReader reader = { load_quietly, isatty (STDERR_FILENO) ? show_progress : NULL, (gpointer) self };
  EmberRanks *job = ember_ranks_read ((const char *const *) paths, &reader, NULL, error);

  if (reader.progress)
    fputs ("\r\033[K", stderr);
  for (guint i = 0; job && i < job->faults->len; i++)
    ember_cli_say ("%s", (const char *) job->faults->pdata[i]);
  return job;
}
