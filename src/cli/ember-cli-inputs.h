/* Inputs that several commands take beside their one profile. */
#pragma once

#include "analysis/gates/ember-gates.h"
#include "cli/ember-cli.h"

/* Returns: how many of the first @paths, which end in NULL, are the files of one run; at least 1 */
guint ember_cli_count_files_of_run (char *const *paths);
/* Loads each run in @lists of paths as a profile of its own, and adds it to that list's @profiles. */
gboolean ember_cli_load_each (const EmberCli *self, char *const *const *lists, guint n_lists,
                              GPtrArray *const *profiles, GError **error);
/* Leaves @rules NULL if @path is. A file with no gates is refused, since it would pass anything. */
gboolean ember_cli_load_rules (const char *path, EmberRules **rules, GError **error);
EmberExit ember_cli_exit_of (EmberOutcome outcome);
/* Returns: (transfer full) (nullable): the command's files, with those of each folder in its place */
GStrv ember_cli_list_files (const EmberCli *self, GError **error);
/* Reads @paths as one job, with progress on a terminal, and names each file that cannot be read. */
EmberRanks *ember_cli_load_ranks (const EmberCli *self, char *const *paths, GError **error);
