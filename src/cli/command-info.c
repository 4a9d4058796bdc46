#include "cli/ember-cli.h"
#include "report/ember-info.h"

#include <glib/gi18n.h>

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  if (!profile)
    return EMBER_EXIT_UNUSABLE;

  ember_cli_say_if_unused (cli->write.human_sizes, "--human-readable");

  g_autoptr (EmberBreakdowns) breakdowns = ember_breakdowns_new (profile, NULL);
  ember_info_write (breakdowns, &cli->write, cli->output);
  return EMBER_EXIT_OK;
}

const EmberCommand ember_command_info = {
  "info", "FILE…", N_ ("Format, devices, span and notes"), EMBER_FLAGS_FORMAT, 1, G_MAXUINT, run
};
