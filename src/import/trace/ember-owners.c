/* Whose each process is, where several ranks or hosts were merged into one trace. Each owner has its own GPU numbers
 * and correlation ids. */
#include "import/trace/ember-trace.h"

/* TraceLens's "RANK 1 - GPU", and the "[TP01] 0" of SGLang's pids. */
#define RANK_PATTERN "^(?:rank[ _]?|\\[TP)(\\d{1,9})(?:\\]| ?[-:·])"
/* Any other tag before a pid, and the run that an export of the first version put after a name. */
#define TAG_PATTERN "^\\[([^]]+)\\] ?-?\\d+$"
#define RUN_PATTERN " · (\\d+: .+)$"

static char *
find_text (const GRegex *pattern, const char *text)
{
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (pattern, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static void
read_labels (EmberTrace *self)
{
  g_autoptr (GRegex) rank_pattern = g_regex_new (RANK_PATTERN, G_REGEX_CASELESS, 0, NULL);
  g_autoptr (GRegex) tag_pattern = g_regex_new (TAG_PATTERN, 0, 0, NULL);
  g_autoptr (GRegex) run_pattern = g_regex_new (RUN_PATTERN, 0, 0, NULL);

  for (guint i = 0; i < self->processes->len; i++)
    {
      EmberTraceProcess *process = self->processes->pdata[i];
      const char *name = ember_builder_string (self->builder, process->name);
      if (process->is_exported)
        continue;

      g_autofree char *rank = find_text (rank_pattern, *process->pid == '[' ? process->pid : name);
      g_autofree char *run = strstr (name, " · ") ? find_text (run_pattern, name) : NULL;
      g_autofree char *tag = !rank && *process->pid == '[' ? find_text (tag_pattern, process->pid) : NULL;
      if (rank)
        process->rank = g_ascii_strtoll (rank, NULL, 10);
      if (tag || run)
        process->owner = ember_builder_intern (self->builder, tag ? tag : run, -1);
      if (run)
        process->name =
            ember_builder_intern (self->builder, name, (gssize) (strlen (name) - strlen (run) - strlen (" · ")));
      /* The group's label starts with its rank anyway. */
      if (rank && *process->pid != '[')
        {
          g_autofree char *rest = g_regex_replace_literal (rank_pattern, name, -1, 0, "", 0, NULL);

          process->name = ember_builder_intern (self->builder, g_strchug (rest), -1);
        }
    }
}

static int
compare_first_ids (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE ((*(EmberTraceProcess *const *) a)->call_ids.start,
                        (*(EmberTraceProcess *const *) b)->call_ids.start);
}

/* Traces that were joined end to end, with no labels, show in processes whose correlation ids overlap. */
static gboolean
are_joined_traces (EmberTrace *self)
{
  g_autoptr (GPtrArray) callers = g_ptr_array_new ();
  g_autoptr (GHashTable) with_devices = g_hash_table_new (NULL, NULL);
  gboolean overlap = FALSE;

  for (guint i = 0; i < self->processes->len; i++)
    {
      EmberTraceProcess *process = self->processes->pdata[i];

      if (process->owner || process->rank != EMBER_ABSENT || process->is_exported)
        return FALSE;
      if (process->call_ids.start <= process->call_ids.end)
        g_ptr_array_add (callers, process);
      if (process->has_work)
        g_hash_table_add (with_devices, (gpointer) process->listed_after);
    }
  g_ptr_array_sort (callers, compare_first_ids);
  for (guint i = 0; i < callers->len; i++)
    {
      const EmberTraceProcess *caller = callers->pdata[i];

      if (!g_hash_table_contains (with_devices, caller))
        return FALSE;
      overlap |= i > 0 && caller->call_ids.start <= ((EmberTraceProcess *) callers->pdata[i - 1])->call_ids.end;
    }
  return overlap;
}

static void
name_after_programs (EmberTrace *self)
{
  for (guint i = 0; i < self->processes->len; i++)
    {
      EmberTraceProcess *process = self->processes->pdata[i];
      const EmberTraceProcess *program = process->runs_program ? process : process->listed_after;

      if (program)
        process->owner = ember_builder_intern_printf (self->builder, "pid %s", program->pid);
    }
}

/* One rank, however few processes state it, is the rank of all. */
static void
spread_single_rank (EmberTrace *self)
{
  gint64 rank = EMBER_ABSENT;

  for (guint i = 0; i < self->processes->len; i++)
    {
      const EmberTraceProcess *process = self->processes->pdata[i];

      if (process->is_exported || process->owner
          || (process->rank != EMBER_ABSENT && rank != EMBER_ABSENT && process->rank != rank))
        return;
      rank = MAX (rank, process->rank);
    }
  for (guint i = 0; i < self->processes->len; i++)
    ((EmberTraceProcess *) self->processes->pdata[i])->rank = self->rank != EMBER_ABSENT ? self->rank : rank;
}

void
ember_trace_find_owners (EmberTrace *self)
{
  g_autoptr (EmberStrings) scopes = ember_strings_new ();

  read_labels (self);
  if (are_joined_traces (self))
    name_after_programs (self);
  spread_single_rank (self);
  for (guint i = 0; i < self->processes->len; i++)
    {
      EmberTraceProcess *process = self->processes->pdata[i];
      const gint64 key[] = { process->rank, process->owner };

      process->scope = ember_strings_intern (scopes, key, sizeof key) - 1;
      process->group->rank = process->rank;
      process->group->owner = process->owner;
    }
}
