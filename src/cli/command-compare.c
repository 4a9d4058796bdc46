#include "base/ember-error.h"
#include "cli/ember-cli-inputs.h"
#include "report/ember-causes-table.h"
#include "report/ember-compare-table.h"
#include "report/ember-frames-table.h"

#include <glib/gi18n.h>

#define PAIR_SEPARATOR "=>"
#define RANGE_SEPARATOR ".."

/* The cause must be on the first screen, and a pull request's comment has a limited size. */
enum
{
  ROWS_FOR_PEOPLE = 25
};

static GStrv baseline_paths, pair_words;
static char *range_words[2], *step_name;
static gboolean per_step, lists_causes;

static const GOptionEntry flags[] = {
  { "baseline", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &baseline_paths,
    N_ ("A run from before the change; repeat it for more"), "FILE" },
  { "pair", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &pair_words, N_ ("Compare these two names as one row"),
    "OLD" PAIR_SEPARATOR "NEW" },
  { "causes", 0, 0, G_OPTION_ARG_NONE, &lists_causes, N_ ("List all causes instead of the differences"), NULL },
  { "per-step", 0, 0, G_OPTION_ARG_NONE, &per_step, N_ ("Compare the mean step, not the totals"), NULL },
  { "frame", 0, 0, G_OPTION_ARG_FILENAME, &step_name, N_ ("Take steps from this repeating slice"), "NAME" },
  { "base-range", 0, 0, G_OPTION_ARG_FILENAME, &range_words[EMBER_BASE], N_ ("The part of the base to compare"),
    "FROM" RANGE_SEPARATOR "TO" },
  { "new-range", 0, 0, G_OPTION_ARG_FILENAME, &range_words[EMBER_NEW], N_ ("The part of the new run to compare"),
    "FROM" RANGE_SEPARATOR "TO" },
  { NULL }
};

static gboolean
parse_range (const char *text, EmberRange *range, GError **error)
{
  g_auto (GStrv) ends = g_strsplit (text, RANGE_SEPARATOR, 2);

  return (g_strv_length (ends) == 2 && (!*g_strstrip (ends[0]) || ember_parse_time (ends[0], 0, &range->start))
          && (!*g_strstrip (ends[1]) || ember_parse_time (ends[1], 0, &range->end)) && range->start <= range->end)
         || ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” is not written like %s"), text,
                        "1.5ms" RANGE_SEPARATOR "2s");
}

/* Cuts each of the words in two, in place. */
static gboolean
parse_pairs (GArray *pairs, GError **error)
{
  for (char **word = pair_words; word && *word; word++)
    {
      char *separator = strstr (*word, PAIR_SEPARATOR);

      if (!separator)
        return ember_fail (error, EMBER_ERROR_USAGE, _ ("“%s” is not written like %s"), *word,
                           "OLD" PAIR_SEPARATOR "NEW");
      *separator = '\0';
      g_array_append_vals (pairs,
                           &(EmberPair){ { g_strstrip (*word), g_strstrip (separator + strlen (PAIR_SEPARATOR)) } }, 1);
    }
  return TRUE;
}

static EmberExit
print_for_people (EmberCli *cli, const EmberCauses *causes, EmberTable *table, GError **error)
{
  const EmberComparison *comparison = causes->comparison;
  g_autoptr (EmberTable) metrics = ember_metric_changes_table_new (comparison, TRUE);
  g_autoptr (EmberTable) memory = ember_memory_changes_table_new (comparison, TRUE);
  gboolean is_cut = cli->limit == G_MAXUINT && MAX (comparison->rows->len, comparison->metrics->len) > ROWS_FOR_PEOPLE;

  if (is_cut)
    cli->limit = ROWS_FOR_PEOPLE;
  ember_causes_write (causes, &cli->write, cli->output);
  ember_comparison_write_head (comparison, &cli->write, cli->output);
  if (comparison->rows->len > 0)
    {
      g_string_append_c (cli->output->text, '\n');
      if (ember_cli_print (cli, table, error) != EMBER_EXIT_OK)
        return EMBER_EXIT_UNUSABLE;
    }
  ember_table_limit (metrics, cli->limit);
  ember_table_write_below (metrics, &cli->write, cli->output);
  ember_table_limit (memory, cli->limit);
  ember_table_write_below (memory, &cli->write, cli->output);
  if (is_cut)
    {
      g_string_append_c (cli->output->text, '\n');
      g_string_append_printf (cli->output->text, _ ("These are the first rows; --limit %u shows all."),
                              MAX (comparison->rows->len, comparison->metrics->len));
      g_string_append_c (cli->output->text, '\n');
    }
  return EMBER_EXIT_OK;
}

static EmberExit
print_for_programs (EmberCli *cli, const EmberCauses *causes, EmberTable *table, GError **error)
{
  const EmberComparison *comparison = causes->comparison;
  g_autoptr (EmberTable) headline = ember_headline_table_new (comparison, FALSE);
  g_autoptr (EmberTable) metrics = ember_metric_changes_table_new (comparison, FALSE);
  g_autoptr (EmberTable) memory = ember_memory_changes_table_new (comparison, FALSE);
  g_autoptr (EmberTable) remarks = ember_remarks_table_new (comparison);
  g_autoptr (GString) preamble = g_string_new (NULL);

  ember_causes_append_json (causes, preamble);
  ember_cli_add_member (preamble, "headline", headline);
  ember_cli_add_member (preamble, "notes", remarks);
  ember_cli_add_member (preamble, "metrics", metrics);
  ember_cli_add_member (preamble, "memory", memory);
  cli->write.preamble = preamble->str;
  for (guint i = 0; cli->write.style == EMBER_STYLE_CSV && i < comparison->remarks->len; i++)
    ember_cli_say ("%s", g_array_index (comparison->remarks, EmberRemark, i).message);
  return ember_cli_print (cli, table, error);
}

static EmberExit
compare (EmberCli *cli, EmberCompareOptions *options, GError **error)
{
  g_auto (EmberQuery) query = ember_query_default (options->profiles[EMBER_BASE][0]);
  if (!ember_cli_apply_to_query (cli, &query, error))
    return EMBER_EXIT_UNUSABLE;
  ember_cli_say_if_unused (cli->filter.mangled, "--no-demangle");
  ember_cli_say_if_unused (cli->group_by && ember_query_groups_by (&query, &ember_field_run), "--group-by run");

  const EmberSchema *schema = ember_profile_get_schema (options->profiles[EMBER_BASE][0]);
  if (schema && cli->sort_by && ember_field_name_matches (schema->memory->info.id, cli->sort_by))
    {
      query.sort_by = schema->memory;
      g_clear_pointer (&cli->sort_by, g_free);
    }
  options->query = &query;
  g_autoptr (EmberComparison) comparison = ember_compare (options, NULL);
  g_autoptr (EmberCauses) causes = ember_causes_new (comparison, NULL);
  g_autoptr (EmberTable) table =
      lists_causes ? ember_causes_table_new (causes) : ember_differences_table_new (comparison);
  options->query = NULL;
  ember_cli_say_if_unused (lists_causes && !causes->has_paths, "--causes");
  if (lists_causes && ember_cli_is_for_people (cli))
    return ember_cli_print (cli, table, error);
  return (ember_cli_is_for_people (cli) ? print_for_people : print_for_programs) (cli, causes, table, error);
}

static EmberExit
compare_captures (EmberCli *cli, GError **error)
{
  g_autoptr (GArray) captures = ember_captures_new ();
  g_autofree char *frame = step_name ? g_utf8_make_valid (step_name, -1) : NULL;

  for (guint i = 0; i < cli->n_files; i++)
    {
      g_autoptr (EmberProfile) profile = ember_cli_load (cli, cli->files + i, 1, error);
      if (!profile)
        return EMBER_EXIT_UNUSABLE;

      ember_captures_add (captures, ember_frames_new (profile, frame, NULL, cli->filter.range, NULL));
      if (!ember_frames_get_default (g_array_index (captures, EmberCapture, i).frames, frame != NULL))
        {
          ember_fail (
              error, EMBER_ERROR_USAGE,
              _ ("%s: No frames were found. More than two other profiles take --baseline, or the command trend"),
              cli->files[i]);
          return EMBER_EXIT_UNUSABLE;
        }
    }

  g_autoptr (EmberTable) table = ember_captures_table_new (captures, ember_cli_is_for_people (cli));
  ember_cli_say_if_unused (pair_words != NULL, "--pair");
  ember_cli_say_if_unused (lists_causes, "--causes");
  ember_cli_say_if_unused (per_step, "--per-step");
  ember_cli_say_if_unused (range_words[EMBER_BASE] != NULL, "--base-range");
  ember_cli_say_if_unused (range_words[EMBER_NEW] != NULL, "--new-range");
  ember_cli_say_if_unused (cli->group_by != NULL, "--group-by");
  return ember_cli_print (cli, table, error);
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (EmberPair));
  g_autofree char *steps = step_name ? g_utf8_make_valid (step_name, -1) : NULL;
  EmberCompareOptions options = {
    .ranges = { cli->filter.range, cli->filter.range }, .per_step = per_step, .step_name = steps, .finds_paths = TRUE
  };

  guint n_base = baseline_paths ? 0 : ember_cli_count_files_of_run (cli->files);

  if (!baseline_paths && n_base < cli->n_files
      && n_base + ember_cli_count_files_of_run (cli->files + n_base) < cli->n_files)
    return compare_captures (cli, error);
  if (!baseline_paths && n_base == cli->n_files)
    {
      ember_fail (error, EMBER_ERROR_USAGE, _ ("Usage: emberline-cli %s %s"), ember_command_compare.name,
                  ember_command_compare.operands);
      return EMBER_EXIT_UNUSABLE;
    }
  for (guint side = 0; side < 2; side++)
    if (range_words[side] && !parse_range (range_words[side], &options.ranges[side], error))
      return EMBER_EXIT_UNUSABLE;
  if (!parse_pairs (pairs, error))
    return EMBER_EXIT_UNUSABLE;

  g_autofree char **base_paths = memcpy (g_new0 (char *, n_base + 1), cli->files, n_base * sizeof (char *));
  g_autoptr (GPtrArray) before = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  g_autoptr (GPtrArray) after = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  char *const *const lists[] = { baseline_paths ? baseline_paths : base_paths, cli->files + n_base };
  if (!ember_cli_load_each (cli, lists, 2, (GPtrArray *[]){ before, after }, error))
    return EMBER_EXIT_UNUSABLE;

  for (guint side = 0; side < 2; side++)
    {
      options.profiles[side] = (EmberProfile **) (side ? after : before)->pdata;
      options.n_profiles[side] = (side ? after : before)->len;
    }
  options.pairs = (const EmberPair *) pairs->data;
  options.n_pairs = pairs->len;
  return compare (cli, &options, error);
}

const EmberCommand ember_command_compare = { "compare",
                                             "BASE NEW | --baseline BASE… NEW… | CAPTURE…",
                                             N_ ("What changed between two profiles or sets of runs, and why"),
                                             EMBER_FLAGS_TABLE | EMBER_FLAGS_FILTER | EMBER_FLAGS_GROUP,
                                             1,
                                             G_MAXUINT,
                                             run,
                                             flags };
