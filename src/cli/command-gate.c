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
  return ember_cli_exit_of (ember_verdicts_get_worst (verdicts));
}

typedef struct
{
  const EmberCli *cli;
  const EmberRules *rules;
  char **paths;
  gboolean is_job; /* so that one unreadable file does not keep the rest from being judged */
  GPtrArray *baselines, *verdicts;
  GStringChunk *names; /* of the verdicts' files, which outlast their profiles */
} Judging;

/* A baseline that no gate uses is still read, so that a wrong path is told. */
static gboolean
load_baselines (Judging *self, GError **error)
{
  for (char **path = baseline_paths; path && *path; path += ember_cli_count_files_of_run (path))
    {
      g_autoptr (EmberProfile) baseline = ember_cli_load (self->cli, path, ember_cli_count_files_of_run (path), error);

      if (!baseline)
        return FALSE;
      if (ember_gates_use_baselines (self->rules))
        g_ptr_array_add (self->baselines, g_steal_pointer (&baseline));
    }
  return TRUE;
}

/* Returns: (transfer full): the index of each run's first file, and then the number of files */
static GArray *
find_runs (char *const *paths)
{
  GArray *starts = g_array_new (FALSE, FALSE, sizeof (guint));
  guint start = 0;

  for (; paths[start]; start += ember_cli_count_files_of_run (paths + start))
    g_array_append_val (starts, start);
  return g_array_append_val (starts, start);
}

/* Only the verdicts are kept, so that any number of runs takes the memory of @count. */
static gboolean
judge_runs (Judging *self, const guint *starts, guint first, guint count, GError **error)
{
  guint n_files = starts[first + count] - starts[first];
  g_autofree char **paths = g_new0 (char *, n_files + 1);
  g_autoptr (GPtrArray) profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  char *const *list = memcpy (paths, self->paths + starts[first], n_files * sizeof *paths);
  gboolean is_loaded = ember_cli_load_each (self->cli, &list, 1, &profiles, error);

  if (!is_loaded && self->is_job && count == 1)
    {
      ember_verdicts_add_unreadable (self->verdicts, *paths, (*error)->message);
      g_clear_error (error);
      return TRUE;
    }
  if (!is_loaded)
    return FALSE;

  GPtrArray *verdicts = ember_gates_judge (self->rules, (EmberProfile **) profiles->pdata, count,
                                           (EmberProfile **) self->baselines->pdata, self->baselines->len, NULL);
  for (guint i = verdicts->len; i-- > 0;)
    {
      EmberVerdict *verdict = verdicts->pdata[i];
      const char *path = self->paths[starts[first + verdict->place]];

      /* Runs often differ only in their folder. */
      verdict->file = g_string_chunk_insert_const (self->names, g_str_equal (path, "-") ? verdict->file : path);
      verdict->place += first;
      g_clear_pointer (&verdict->profile, ember_profile_unref);
      if (verdict->measure != EMBER_N_MEASURES && ember_measure_info (verdict->measure)->is_of_job)
        g_ptr_array_remove_index (verdicts, i);
    }
  g_ptr_array_extend_and_steal (self->verdicts, verdicts);
  return TRUE;
}

static gboolean
judge_job (Judging *self, GError **error)
{
  gboolean is_needed = ember_gates_count_of_job (self->rules) > 0;
  g_autoptr (EmberRanks) job = is_needed ? ember_cli_load_ranks (self->cli, self->paths, error) : NULL;

  self->verdicts =
      ember_gates_judge_job (self->rules, job, self->cli->n_files == 1 ? self->cli->files[0] : _ ("(all files)"));
  return job || !is_needed;
}

static EmberExit
run (EmberCli *cli, GError **error)
{
  g_autoptr (EmberRules) rules = NULL;
  g_auto (GStrv) paths = ember_cli_load_rules (rules_path, &rules, error) ? ember_cli_list_files (cli, error) : NULL;
  if (!paths)
    return EMBER_EXIT_UNUSABLE;

  g_autoptr (GPtrArray) baselines = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);
  g_autoptr (GStringChunk) names = g_string_chunk_new (1024);
  guint n_of_job = ember_gates_count_of_job (rules);
  g_autoptr (GArray) starts = find_runs (paths);
  guint n_runs = rules && n_of_job == ember_rules_count (rules) ? 0 : starts->len - 1;
  gboolean has_folder = !g_strv_equal ((const char *const *) paths, (const char *const *) cli->files);
  Judging judging = { cli, rules, paths, n_of_job > 0 || has_folder, baselines, NULL, names };
  gboolean is_usable = load_baselines (&judging, error) && judge_job (&judging, error);
  guint count = ember_gates_are_repeats (n_runs, baselines->len) ? n_runs : 1;

  for (guint first = 0; is_usable && first < n_runs; first += count)
    is_usable = judge_runs (&judging, (const guint *) starts->data, first, count, error);

  g_autoptr (GPtrArray) verdicts = judging.verdicts;
  if (!is_usable)
    return EMBER_EXIT_UNUSABLE;
  if (baseline_paths && baselines->len == 0)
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
