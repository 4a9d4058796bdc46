/* The command of any report. */
#include "cli/ember-cli.h"

/* One command runs in a process. */
static const EmberReport *chosen;
static gboolean is_on[EMBER_MAX_SWITCHES];
static GOptionEntry flags[EMBER_MAX_SWITCHES + 1];

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  g_auto (EmberQuery) query = { .n_group_by = 0 };
  guint switches = 0;

  if (!profile || !ember_cli_apply_to_query (cli, &query, error)
      || !ember_cli_show_named_fields (cli, &query, FALSE, error))
    return EMBER_EXIT_UNUSABLE;
  for (guint i = 0; i < EMBER_MAX_SWITCHES; i++)
    switches |= is_on[i] ? 1U << i : 0;

  const char *lack = chosen->explain_lack (profile);
  if (lack)
    ember_cli_say ("%s", lack);
  else
    ember_cli_check_range (cli, profile);

  g_autoptr (EmberTable) table = chosen->make (profile, &query, switches, NULL);
  return ember_cli_print (cli, table, error);
}

EmberCommand
ember_command_for_report (const EmberReport *report)
{
  chosen = report;
  for (guint i = 0; i < EMBER_MAX_SWITCHES && report->switches[i].flag; i++)
    flags[i] = (GOptionEntry){ report->switches[i].flag, 0, 0, G_OPTION_ARG_NONE, &is_on[i], report->switches[i].help };
  return (EmberCommand){ report->id,
                         "FILE…",
                         report->summary,
                         EMBER_FLAGS_TABLE | EMBER_FLAGS_FILTER | (report->groups ? EMBER_FLAGS_GROUP : 0),
                         1,
                         G_MAXUINT,
                         run,
                         flags };
}
