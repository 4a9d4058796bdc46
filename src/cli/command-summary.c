#include "cli/ember-cli.h"
#include "report/ember-summary-table.h"

#include <glib/gi18n.h>

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  if (!profile)
    return EMBER_EXIT_UNUSABLE;

  g_auto (EmberQuery) query = ember_query_default (profile);
  query.reverse = cli->reverse;
  if (cli->group_by)
    query.sort_by = ember_query_cost_field (profile);
  if (!cli->columns && ember_field_applies (&ember_field_gpu, profile))
    ember_query_show (&query, &ember_field_gpu);
  if (!ember_cli_apply_to_query (cli, &query, error) || !ember_cli_show_named_fields (cli, &query, TRUE, error))
    return EMBER_EXIT_UNUSABLE;
  if (cli->sort_by)
    query.sort_by = ember_field_parse (cli->sort_by, EMBER_FIELDS_OF_ROWS, error);
  if (!query.sort_by)
    return EMBER_EXIT_UNUSABLE;
  ember_cli_check_range (cli, profile);

  g_autoptr (EmberSummary) summary = ember_summarize (profile, &query, NULL);
  g_autoptr (EmberTable) table = ember_summary_table_new (summary, cli->columns != NULL);
  if (summary->n_rows == 0 && !ember_filter_narrows (&query.filter)
      && (profile->kinds & ~query.filter.kinds & (EMBER_KINDS (EMBER_KIND_OS) | EMBER_KINDS (EMBER_KIND_SAMPLE))))
    ember_cli_say ("%s", _ ("OS calls and CPU samples are left out unless asked for: try --kind os, or --kind sample"));
  /* The query has sorted already. */
  g_clear_pointer (&cli->sort_by, g_free);
  cli->reverse = FALSE;
  return ember_cli_print (cli, table, error);
}

const EmberCommand ember_command_summary = {
  "summary", "FILE…", N_ ("Grouped, sorted totals"), EMBER_FLAGS_TABLE | EMBER_FLAGS_FILTER | EMBER_FLAGS_GROUP, 1,
  G_MAXUINT, run
};
