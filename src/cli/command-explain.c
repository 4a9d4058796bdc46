#include "base/ember-error.h"
#include "cli/ember-cli.h"
#include "report/ember-explain-table.h"

#include <glib/gi18n.h>

enum
{
  N_GAINS = 5,
  /* People get this many rows and steps unless they ask for more. */
  N_SHOWN = 10,
  MAX_FACTOR = 1000000
};

static GStrv changes;
static gboolean lists_steps;

static const GOptionEntry flags[] = {
  { "what-if", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &changes,
    N_ ("Predict the gain if gpu, host or a glob of names took FACTOR times as long"), "TARGET=FACTOR" },
  { "steps", 0, 0, G_OPTION_ARG_NONE, &lists_steps, N_ ("List the steps instead of the causes"), NULL },
  { NULL }
};

/* A name may hold an equals sign, and a factor cannot. Returns: (transfer full) (nullable): the target */
static char *
parse_change (const char *change, double *factor, GError **error)
{
  const char *equals = strrchr (change, '=');
  char *end = NULL;

  *factor = equals ? g_ascii_strtod (equals + 1, &end) : NAN;
  if (equals && equals > change && end > equals + 1 && !*end && *factor >= 0 && *factor <= MAX_FACTOR)
    return g_utf8_make_valid (change, equals - change);
  ember_fail (error, EMBER_ERROR_USAGE,
              _ ("--what-if takes a target and a factor from 0 to a million, such as gpu=0.5, not “%s”"), change);
  return NULL;
}

static gboolean
predict (const EmberProfile *profile, EmberRange range, EmberPrediction *prediction, GError **error)
{
  g_autoptr (EmberWhatIf) what_if = ember_what_if_new (profile, range);

  if (!ember_profile_has_path (profile))
    return ember_fail (error, EMBER_ERROR_USAGE, "%s", _ ("--what-if needs a profile with a timeline"));
  for (char **change = changes; *change; change++)
    {
      double factor;
      g_autofree char *target = parse_change (*change, &factor, error);
      if (!target)
        return FALSE;

      ember_what_if_scale (what_if, factor);
      if (!ember_what_if_add_target (what_if, target))
        return ember_fail (error, EMBER_ERROR_USAGE,
                           _ ("No kernel, operator or range is called “%s”; * matches any text"), target);
    }
  *prediction = ember_what_if_predict (what_if);
  return TRUE;
}

static void
write_for_people (EmberCli *cli, const EmberExplanation *explanation, const EmberPrediction *what_if, EmberTable *table)
{
  GString *out = cli->output->text;
  guint n_rows = ember_table_count_rows (table);

  ember_explain_append_text (explanation, what_if, cli->write.style == EMBER_STYLE_MARKDOWN, out);
  if (cli->limit == G_MAXUINT && !lists_steps)
    ember_table_limit (table, N_SHOWN);
  if (n_rows > 0)
    ember_table_write (table, &cli->write, cli->output);
  n_rows -= ember_table_count_rows (table);
  if (n_rows > 0)
    g_string_append_printf (g_string_append_c (out, '\n'),
                            ngettext ("%u smaller cause is left out; --limit shows more.\n",
                                      "%u smaller causes are left out; --limit shows more.\n", n_rows),
                            n_rows);
  if (lists_steps || explanation->n_steps < 2 || explanation->n_steps > N_SHOWN)
    return;

  g_autoptr (EmberTable) steps = ember_explain_steps_table_new (explanation);
  ember_table_write_below (steps, &cli->write, cli->output);
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files, cli->n_files, error);
  EmberPrediction prediction;
  if (!profile || !ember_path_claim_room (profile, error)
      || (changes && !predict (profile, cli->filter.range, &prediction, error)))
    return EMBER_EXIT_UNUSABLE;

  const EmberPrediction *what_if = changes ? &prediction : NULL;
  g_autoptr (EmberExplanation) explanation = ember_explain (profile, cli->filter.range, EMBER_ROWS_BY_CAUSE);
  g_autoptr (EmberTable) table =
      lists_steps ? ember_explain_steps_table_new (explanation) : ember_explain_table_new (explanation, N_GAINS);
  if (!ember_cli_arrange (cli, table, error))
    return EMBER_EXIT_UNUSABLE;

  ember_cli_say_if_unused (!ember_profile_has_path (profile) && !ember_range_is_all (cli->filter.range), "--from/--to");
  if (ember_cli_is_for_people (cli))
    {
      write_for_people (cli, explanation, what_if, table);
      return EMBER_EXIT_OK;
    }

  g_autoptr (GString) preamble = g_string_new (NULL);
  g_autofree char *outcome = what_if ? ember_prediction_describe (what_if, explanation) : NULL;
  ember_explain_append_json (explanation, what_if, preamble);
  cli->write.preamble = preamble->str;
  ember_table_write (table, &cli->write, cli->output);
  if (outcome && cli->write.style == EMBER_STYLE_CSV)
    ember_cli_say ("%s", outcome);
  return EMBER_EXIT_OK;
}

const EmberCommand ember_command_explain = { "explain",
                                             "FILE…",
                                             N_ ("Where the time went, and what a change would gain"),
                                             EMBER_FLAGS_TABLE | EMBER_FLAGS_RANGE,
                                             1,
                                             G_MAXUINT,
                                             run,
                                             flags };
