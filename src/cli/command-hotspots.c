#include "analysis/gates/ember-gates.h"
#include "cli/ember-cli-inputs.h"
#include "report/ember-hotspots-table.h"

#include <glib/gi18n.h>

static char *rules_path;
static gboolean is_inclusive;

static const GOptionEntry flags[] = {
  { "rules", 0, 0, G_OPTION_ARG_FILENAME, &rules_path, N_ ("The rules file"), "RULES" },
  { "inclusive", 0, 0, G_OPTION_ARG_NONE, &is_inclusive, N_ ("Rank by total time, children included"), NULL },
  { NULL }
};

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberRules) rules = NULL;
  g_autoptr (EmberProfile) profile =
      ember_cli_load_rules (rules_path, &rules, error) ? ember_cli_load (cli, cli->files, cli->n_files, error) : NULL;
  if (!profile)
    return EMBER_EXIT_UNUSABLE;

  g_auto (EmberQuery) query = ember_hotspots_default_query (profile);
  if (!ember_cli_apply_to_query (cli, &query, error) || !ember_cli_show_named_fields (cli, &query, FALSE, error))
    return EMBER_EXIT_UNUSABLE;
  ember_cli_check_range (cli, profile);

  g_autoptr (EmberHotspots) hotspots =
      (is_inclusive ? ember_hotspots_new_inclusive : ember_hotspots_new) (profile, &query, NULL);
  g_autoptr (GPtrArray) verdicts = rules ? ember_gates_judge (rules, &profile, 1, NULL, 0, NULL) : NULL;
  gboolean is_document = cli->write.style == EMBER_STYLE_MARKDOWN && !cli->columns && !cli->sort_by;
  g_autoptr (EmberTable) table =
      is_document ? ember_hotspot_document_table_new (hotspots) : ember_hotspots_table_new (hotspots);
  g_autoptr (EmberTable) scenarios = ember_scenarios_table_new (verdicts);
  g_autoptr (GString) preamble = g_string_new (NULL);

  ember_cli_add_member (preamble, "scenarios", scenarios);
  cli->write.preamble = preamble->str;

  EmberExit status = ember_cli_print (cli, table, error);
  if (status == EMBER_EXIT_OK && ember_cli_is_for_people (cli))
    ember_table_write_below (scenarios, &cli->write, cli->output);
  return status;
}

const EmberCommand ember_command_hotspots = { "hotspots",
                                              "FILE…",
                                              N_ ("What takes the time, ranked by self time"),
                                              EMBER_FLAGS_TABLE | EMBER_FLAGS_FILTER | EMBER_FLAGS_GROUP,
                                              1,
                                              G_MAXUINT,
                                              run,
                                              flags };
