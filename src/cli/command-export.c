#include "cli/ember-cli.h"
#include "report/ember-export.h"

#include <glib/gi18n.h>

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  if (!profile)
    return EMBER_EXIT_UNUSABLE;

  ember_cli_check_range (cli, profile);
  return ember_export_choose (cli->output_path) (profile, cli->filter.range, cli->output, NULL, error)
             ? EMBER_EXIT_OK
             : EMBER_EXIT_UNUSABLE;
}

const EmberCommand ember_command_export = { "export",
                                            "FILE… -o OUT.json[.gz]|OUT.sqlite",
                                            N_ ("Write Chrome trace JSON, or tables for SQL"),
                                            EMBER_FLAGS_OUTPUT | EMBER_FLAGS_RANGE,
                                            1,
                                            G_MAXUINT,
                                            run };
