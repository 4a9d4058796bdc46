#include "cli/ember-cli.h"
#include "report/ember-export.h"

#include <glib/gi18n.h>

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);

  return profile && ember_export (profile, cli->output, NULL, error) ? EMBER_EXIT_OK : EMBER_EXIT_UNUSABLE;
}

const EmberCommand ember_command_export = {
  "export", "FILE… -o OUT.json[.gz]", N_ ("Write Chrome trace JSON"), EMBER_FLAGS_OUTPUT, 1, G_MAXUINT, run
};
