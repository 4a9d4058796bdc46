/* The command of any report. */
#include "base/ember-error.h"
#include "cli/ember-cli.h"

#include <glib/gi18n.h>

/* One command runs in a process. */
static const EmberReport *chosen;
static gboolean is_on[EMBER_MAX_SWITCHES];
static char *values[EMBER_MAX_SWITCHES];
static GOptionEntry flags[EMBER_MAX_SWITCHES + 1];

static gboolean
parse_value (const EmberSwitch *flag, const char *text, EmberValue *value, GError **error)
{
  gint64 time;

  if (flag->takes_time && !ember_parse_time (text, 0, &time))
    return ember_fail (error, EMBER_ERROR_USAGE, _ ("--%s takes a time such as 1.5ms (ns, us, ms or s), not “%s”"),
                       flag->flag, text);
  *value = flag->takes_time ? ember_integer (time) : ember_real (ember_value_read_number (ember_text (text)));
  return flag->takes_time || ember_value_to_double (*value) > 0
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("--%s takes a number above zero, not “%s”"), flag->flag, text);
}

static gboolean
parse_options (EmberReportOptions *options, GError **error)
{
  for (guint i = 0; i < EMBER_MAX_SWITCHES; i++)
    {
      options->switches |= is_on[i] || values[i] ? 1U << i : 0;
      if (values[i] && !parse_value (&chosen->switches[i], values[i], &options->values[i], error))
        return FALSE;
    }
  return TRUE;
}

static void
write_table (EmberCli *cli, const EmberTable *table)
{
  g_autoptr (EmberTable) heading = chosen->make_heading ? chosen->make_heading (table) : NULL;
  g_autoptr (GString) preamble = g_string_new (NULL);
  g_autofree char *remark = chosen->remark && ember_cli_is_for_people (cli) ? chosen->remark (table) : NULL;
  EmberWriteOptions write = cli->write;

  if (heading)
    ember_cli_add_member (preamble, chosen->heading_id, heading);
  write.preamble = preamble->str;
  if (heading && ember_cli_is_for_people (cli) && ember_table_count_rows (heading) > 0)
    {
      ember_table_write (heading, &write, cli->output);
      ember_table_write_below (table, &write, cli->output);
    }
  else
    ember_table_write (table, &write, cli->output);
  if (remark)
    g_string_append_printf (cli->output->text, "\n%s\n", remark);
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  EmberReportOptions options = { 0 };
  if (!parse_options (&options, error))
    return EMBER_EXIT_UNUSABLE;

  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  g_auto (EmberQuery) query = { .n_group_by = 0 };

  if (!profile || !ember_cli_apply_to_query (cli, &query, error)
      || !ember_cli_show_named_fields (cli, &query, FALSE, error))
    return EMBER_EXIT_UNUSABLE;

  const char *lack = chosen->explain_lack (profile);
  if (lack)
    ember_cli_say ("%s", lack);
  else
    ember_cli_check_range (cli, profile);

  g_autoptr (EmberTable) table = chosen->make (profile, &query, &options, NULL);
  if (!ember_cli_arrange (cli, table, error))
    return EMBER_EXIT_UNUSABLE;
  write_table (cli, table);
  return EMBER_EXIT_OK;
}

EmberCommand
ember_command_for_report (const EmberReport *report)
{
  chosen = report;
  for (guint i = 0; i < EMBER_MAX_SWITCHES && report->switches[i].flag; i++)
    {
      const EmberSwitch *flag = &report->switches[i];

      flags[i] = flag->value_name
                     ? (GOptionEntry){ flag->flag,      0, 0, G_OPTION_ARG_FILENAME, (gpointer) &values[i], flag->help,
                                       flag->value_name }
                     : (GOptionEntry){ flag->flag, 0, 0, G_OPTION_ARG_NONE, &is_on[i], flag->help };
    }
  return (EmberCommand){ report->id,
                         "FILE…",
                         report->summary,
                         EMBER_FLAGS_TABLE | EMBER_FLAGS_FILTER | (report->groups ? EMBER_FLAGS_GROUP : 0),
                         1,
                         G_MAXUINT,
                         run,
                         flags };
}
