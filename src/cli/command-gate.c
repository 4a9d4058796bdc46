#include "cli/ember-cli-inputs.h"
#include "report/ember-gates-table.h"

#include <glib/gi18n.h>

static char *rules_path;
static GStrv baseline_paths;

static const GOptionEntry flags[] = { { "rules", 0, 0, G_OPTION_ARG_FILENAME, &rules_path, N_ ("The rules file"),
                                        "RULES" },
                                      { "baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &baseline_paths,
                                        N_ ("A run from before the change; repeat it for more"), "FILE" },
                                      { NULL } };

static EmberExit
report (EmberCli *cli, const GPtrArray *verdicts, GError **error)
{
  static const EmberExit exits[] = { [EMBER_OUTCOME_PASS] = EMBER_EXIT_OK,
                                     [EMBER_OUTCOME_WARN] = EMBER_EXIT_WARNING,
                                     [EMBER_OUTCOME_UNKNOWN] = EMBER_EXIT_UNKNOWN,
                                     [EMBER_OUTCOME_FAIL] = EMBER_EXIT_FAILED };
  g_autoptr (EmberTable) table = ember_gates_table_new (verdicts, ember_cli_is_for_people (cli));

  /* A reason is what a failed job is read for, so a narrow terminal does not cut it. */
  cli->write.width = 0;
  if (g_str_equal (cli->format, "junit"))
    {
      ember_cli_say_if_unused (cli->columns != NULL, "--columns");
      ember_cli_say_if_unused (cli->sort_by != NULL, "--sort-by");
      ember_cli_say_if_unused (cli->reverse, "--reverse");
      ember_cli_say_if_unused (cli->limit != G_MAXUINT, "--limit");
      ember_gates_write_junit (verdicts, cli->output->text);
    }
  else if (ember_cli_print (cli, table, error) != EMBER_EXIT_OK)
    return EMBER_EXIT_UNUSABLE;
  return exits[ember_verdicts_get_worst (verdicts)];
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberRules) rules = NULL;
  if (!ember_cli_load_rules (rules_path, &rules, error))
    return EMBER_EXIT_UNUSABLE;

  g_autoptr (GPtrArray) profiles = ember_cli_load_each (cli, cli->files, error);
  g_autoptr (GPtrArray) baselines = profiles ? ember_cli_load_each (cli, baseline_paths, error) : NULL;
  if (!baselines)
    return EMBER_EXIT_UNUSABLE;

  g_autoptr (GPtrArray) verdicts = ember_gates_judge (rules, (EmberProfile **) profiles->pdata, profiles->len,
                                                      (EmberProfile **) baselines->pdata, baselines->len, NULL);
  gboolean uses_baselines = FALSE;
  for (guint i = 0; i < verdicts->len; i++)
    {
      EmberVerdict *verdict = verdicts->pdata[i];
      guint place = 0;

      uses_baselines |= verdict->measure == EMBER_MEASURE_CHANGE;
      /* Runs often differ only in their folder. */
      if (g_ptr_array_find (profiles, verdict->profile, &place) && !g_str_equal (cli->files[place], "-"))
        verdict->file = cli->files[place];
    }
  if (baselines->len > 0 && !uses_baselines)
    ember_cli_say ("%s", _ ("No gate has measure=change, so the baseline is not used"));
  return report (cli, verdicts, error);
}

const EmberCommand ember_command_gate = { "gate",
                                          "FILE… [--rules RULES] [--baseline FILE]…",
                                          N_ ("Judge profiles by frame rates and budgets"),
                                          EMBER_FLAGS_TABLE,
                                          1,
                                          G_MAXUINT,
                                          run,
                                          flags,
                                          "junit" };
