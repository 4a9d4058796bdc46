#include "cli/ember-cli.h"
#include "query/ember-events.h"
#include "report/ember-events-table.h"

#include <glib/gi18n.h>

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  EmberQuery asked = { .n_shown = 0 };
  if (!profile || !ember_cli_show_named_fields (cli, &asked, TRUE, error))
    return EMBER_EXIT_UNUSABLE;

  g_autoptr (GArray) ids = ember_events_collect (profile, &cli->filter, NULL);
  g_autoptr (EmberTable) table = ember_events_table_new (profile, ids, cli->filter.mangled);
  for (guint i = 0; i < asked.n_shown; i++)
    ember_events_table_add_field (table, asked.shown[i], 0);
  if (profile->n_slices == 0 && profile->n_totals > 0)
    ember_cli_say ("%s", _ ("This profile holds totals with no clock; “summary” shows them"));
  else
    ember_cli_check_range (cli, profile);
  ember_table_hide_empty_columns (table);
  return ember_cli_print (cli, table, error);
}

const EmberCommand ember_command_events = {
  "events", "FILE…", N_ ("One row per event, in time order"), EMBER_FLAGS_TABLE | EMBER_FLAGS_FILTER, 1, G_MAXUINT, run
};
