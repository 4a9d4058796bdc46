#include "analysis/path/ember-path.h"
#include "cli/ember-cli.h"
#include "report/ember-findings-table.h"

#include <glib/gi18n.h>

static void
write_for_people (EmberCli *cli, const EmberFindings *findings, const EmberTable *table)
{
  gboolean is_markdown = cli->write.style == EMBER_STYLE_MARKDOWN;

  if (findings->n_findings == 0)
    g_string_append_printf (cli->output->text, "%s\n", ember_findings_describe_none (findings));
  else if (is_markdown || cli->columns)
    ember_table_write (table, &cli->write, cli->output);
  else
    ember_findings_append_text (table, cli->write.width, cli->output->text);
  ember_findings_append_unchecked (findings, is_markdown, cli->output->text);
}

static void
write_for_programs (EmberCli *cli, const EmberFindings *findings, const EmberTable *table)
{
  g_autoptr (EmberTable) unchecked = ember_unchecked_table_new (findings);
  g_autoptr (GString) preamble = g_string_new (NULL);
  EmberWriteOptions options = cli->write;

  ember_cli_add_member (preamble, "not_checked", unchecked);
  options.preamble = preamble->str;
  ember_table_write (table, &options, cli->output);
  for (guint i = 0; options.style == EMBER_STYLE_CSV && i < findings->n_unchecked; i++)
    ember_cli_say ("%s: %s: %s", _ ("Not checked"), findings->unchecked[i].rule, findings->unchecked[i].reason);
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  if (!profile || !ember_path_claim_room (profile, error))
    return EMBER_EXIT_UNUSABLE;

  g_autoptr (EmberFindings) findings = ember_findings_new (profile, NULL);
  g_autoptr (EmberTable) table = ember_findings_table_new (findings);
  if (!ember_cli_arrange (cli, table, error))
    return EMBER_EXIT_UNUSABLE;
  if (ember_cli_is_for_people (cli))
    write_for_people (cli, findings, table);
  else
    write_for_programs (cli, findings, table);
  return EMBER_EXIT_OK;
}

const EmberCommand ember_command_findings = {
  "findings", "FILE…", N_ ("What wastes time, costliest first"), EMBER_FLAGS_TABLE, 1, G_MAXUINT, run
};
