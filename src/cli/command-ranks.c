/* `ranks`, and `digest`, which does its first step for one file. */
#include "analysis/ranks/ember-ranks-files.h"
#include "analysis/ranks/ember-ranks-words.h"
#include "base/ember-escape.h"
#include "cli/ember-cli-inputs.h"
#include "report/ember-ranks-table.h"

#include <glib/gi18n.h>

enum
{
  /* People get this many ranks and collectives unless they ask for more. */
  N_SHOWN_RANKS = 16,
  N_SHOWN_COLLECTIVES = 5
};

static gboolean lists_collectives;

static const GOptionEntry flags[] = { { "collectives", 0, 0, G_OPTION_ARG_NONE, &lists_collectives,
                                        N_ ("List the collectives instead of the ranks"), NULL },
                                      { NULL } };

static void
write_line (EmberCli *cli, const char *text)
{
  gboolean is_markdown = cli->write.style == EMBER_STYLE_MARKDOWN;

  (is_markdown ? ember_append_markdown : ember_append_visible) (cli->output->text, text);
  g_string_append (cli->output->text, is_markdown ? "\n\n" : "\n");
}

static void
keep_largest (EmberTable *table, const char *name, guint count)
{
  guint column;

  if (ember_table_find_column (table, name, &column, NULL))
    ember_table_sort (table, column, FALSE);
  ember_table_limit (table, count);
}

static void
write_below (EmberCli *cli, const char *heading, EmberTable *table)
{
  if (ember_table_count_rows (table) == 0)
    return;
  g_string_append_c (cli->output->text, '\n');
  write_line (cli, heading);
  ember_table_hide_empty_columns (table);
  ember_table_write (table, &cli->write, cli->output);
}

static void
write_for_people (EmberCli *cli, const EmberRanks *job, EmberTable *table)
{
  g_autofree char *sentence = ember_ranks_describe (job);
  g_auto (GStrv) caveats = ember_ranks_list_caveats (job);
  g_autoptr (EmberTable) excesses = ember_excesses_table_new (job), collectives = ember_collectives_table_new (job);
  gboolean is_cut =
      !lists_collectives && job->n_ranks > N_SHOWN_RANKS && cli->limit == G_MAXUINT && !cli->sort_by && !cli->columns;

  write_line (cli, sentence);
  for (char **caveat = caveats; *caveat; caveat++)
    write_line (cli, *caveat);
  if (is_cut)
    {
      keep_largest (table, "late_ns", N_SHOWN_RANKS);
      write_below (cli, _ ("The latest ranks; --limit shows more:"), table);
    }
  else
    ember_table_write_below (table, &cli->write, cli->output);
  if (lists_collectives)
    return;
  write_below (cli, _ ("What the straggler spent longer on, in all:"), excesses);
  keep_largest (collectives, "wait_ns", N_SHOWN_COLLECTIVES);
  write_below (cli, _ ("The longest waits; --collectives lists all:"), collectives);
}

static void
write_for_programs (EmberCli *cli, const EmberRanks *job, EmberTable *table)
{
  g_autoptr (GString) preamble = g_string_new (NULL);

  if (cli->write.style == EMBER_STYLE_JSON)
    {
      g_autoptr (EmberTable) excesses = ember_excesses_table_new (job), collectives = ember_collectives_table_new (job);

      ember_ranks_append_json (job, preamble);
      ember_cli_add_member (preamble, "causes", excesses);
      if (!lists_collectives)
        ember_cli_add_member (preamble, "collectives", collectives);
    }
  cli->write.preamble = preamble->str;
  ember_table_write (table, &cli->write, cli->output);
  cli->write.preamble = NULL;
}

static EmberExit
run_ranks (EmberCli *cli, GError **error)
{
  g_auto (GStrv) paths = ember_cli_list_files (cli, error);
  g_autoptr (EmberRanks) job = paths ? ember_cli_load_ranks (cli, paths, error) : NULL;
  if (!job)
    return EMBER_EXIT_UNUSABLE;

  g_autoptr (EmberTable) table = lists_collectives ? ember_collectives_table_new (job) : ember_ranks_table_new (job);
  if (ember_cli_is_for_people (cli) && !cli->columns)
    ember_table_hide_empty_columns (table);
  if (!ember_cli_arrange (cli, table, error))
    return EMBER_EXIT_UNUSABLE;
  (ember_cli_is_for_people (cli) ? write_for_people : write_for_programs) (cli, job, table);
  return job->faults->len > 0 ? EMBER_EXIT_UNKNOWN : EMBER_EXIT_OK;
}

static EmberProfile *
load (const char *path, gpointer cli, GCancellable *cancellable, GError **error)
{
  return ember_cli_load (cli, (char *const *) &path, 1, error);
}

static EmberExit
run_digest (EmberCli *cli, GError **error)
{
  g_autoptr (EmberDigest) digest =
      ember_digest_read (cli->files[0], &(EmberRanksReader){ load, NULL, cli }, NULL, error);
  if (!digest)
    return EMBER_EXIT_UNUSABLE;

  if (digest->n_ranks == 0)
    ember_cli_say (_ ("%s: It names no rank, and nothing in it communicates"), cli->files[0]);
  ember_digest_append (digest, cli->output->text);
  return EMBER_EXIT_OK;
}

const EmberCommand ember_command_ranks = {
  "ranks",   "FILE…|FOLDER", N_ ("Find the rank of a job that the others wait for"), EMBER_FLAGS_TABLE, 1, G_MAXUINT,
  run_ranks, flags
};

const EmberCommand ember_command_digest = {
  "digest", "FILE -o OUT", N_ ("Write what “ranks” needs from one file, in a small one"), EMBER_FLAGS_OUTPUT, 1,
  1,        run_digest
};
