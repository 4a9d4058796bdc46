/* What `ncu` prints: a line for each launch, then tables whose columns are marked by runs of dashes. */
#include "import/log/ember-ncu.h"

#define TRIPLE "(\\(\\d+, ?\\d+, ?\\d+\\))"
/* Names hold commas and parentheses, so the line is known by its end. */
#define LAUNCH_PATTERN                                                                                                 \
  "^(.+?)(?: " TRIPLE "x" TRIPLE ")?(?:, \\d{4}-\\w+-\\d+ [\\d:]+)?(?:, Context (\\d+), Stream \\d+)?"                 \
  "(?:, Device (\\d+))?(?:, CC (\\d+\\.\\d+))?(?:, Invocations (\\d+))?$"

enum
{
  KERNEL = 1,
  GRID,
  BLOCK,
  CONTEXT,
  DEVICE,
  CAPABILITY,
  INVOCATIONS,
  N_GROUPS
};

enum
{
  PLAIN_COLUMNS = 3,  /* name, unit and value */
  SUMMARY_COLUMNS = 5 /* name, unit, least, greatest and mean */
};

typedef struct
{
  EmberLog *log;
  EmberNcu *ncu;
  GRegex *launch_pattern; /* made on first use */
  gboolean saw_profiler, in_launch, in_table, follows_titles;
  GString *section;
  gsize starts[SUMMARY_COLUMNS];
  guint n_columns;
  guint64 last_row; /* its line */
} Reader;

static gpointer
start (EmberLog *log)
{
  const Reader self = { log, ember_ncu_new (log), .section = g_string_new (NULL) };

  return g_memdup2 (&self, sizeof self);
}

static gboolean
read_launch (Reader *self, const char *text)
{
  g_autoptr (GMatchInfo) match = NULL;
  const char *parts[N_GROUPS] = { NULL }, *comma = strchr (text, ',');

  if (!comma || (!strstr (comma, ", Stream ") && !strstr (comma, ", Invocations ")))
    return FALSE;
  if (!self->launch_pattern)
    self->launch_pattern = g_regex_new (LAUNCH_PATTERN, G_REGEX_RAW, 0, NULL);
  if (!g_regex_match (self->launch_pattern, text, 0, &match))
    return FALSE;

  g_auto (GStrv) groups = g_match_info_fetch_all (match);
  for (guint i = 0; i < N_GROUPS; i++)
    parts[i] = i < g_strv_length (groups) ? groups[i] : "";
  if (!*parts[CONTEXT] && !(*parts[INVOCATIONS] && *parts[GRID]))
    return FALSE;
  ember_ncu_begin_launch (self->ncu,
                          &(EmberNcuLaunch){ parts[KERNEL], NULL, parts[DEVICE], parts[CAPABILITY], parts[CONTEXT],
                                             parts[INVOCATIONS], parts[GRID], parts[BLOCK] });
  g_string_truncate (self->section, 0);
  self->in_launch = TRUE;
  self->in_table = self->follows_titles = FALSE;
  return TRUE;
}

static void
read_rule (Reader *self, const char *text)
{
  self->n_columns = 0;
  for (const char *at = text; *(at += strspn (at, " \t")); at += strspn (at, "-"), self->n_columns++)
    if (self->n_columns < SUMMARY_COLUMNS)
      self->starts[self->n_columns] = (gsize) (at - text);
  self->in_table = self->follows_titles || !self->in_table;
  self->follows_titles = FALSE;
}

/* Returns: FALSE if a cell runs over the edge of its column */
static gboolean
read_row (Reader *self, const EmberLine *line)
{
  g_autofree char *text = g_strdup (line->text);
  char *cells[SUMMARY_COLUMNS] = { text };

  if (self->n_columns != PLAIN_COLUMNS && self->n_columns != SUMMARY_COLUMNS)
    return TRUE;
  for (guint i = 1; i < self->n_columns; i++)
    {
      gsize gap = MIN (self->starts[i] - 1, line->length);

      if (gap < line->length && text[gap] != ' ')
        return FALSE;
      text[gap] = '\0';
      cells[i] = text + MIN (gap + 1, line->length);
    }
  for (guint i = 0; i < self->n_columns; i++)
    g_strstrip (cells[i]);

  gboolean is_summary = self->n_columns == SUMMARY_COLUMNS;
  ember_ncu_add_figure (self->ncu,
                        &(EmberNcuFigure){ self->section->str, cells[0], cells[1], cells[self->n_columns - 1],
                                           is_summary ? cells[2] : NULL, is_summary ? cells[3] : NULL });
  return TRUE;
}

/* A run that was refused the counters holds nothing but the reason. */
static gboolean
read_message (Reader *self, const char *text)
{
  const char *message = ember_after (text, "==ERROR== ");

  self->saw_profiler |= g_str_has_prefix (text, "==PROF== ");
  message = message ? message : ember_after (text, "==WARNING== ");
  if (!message || !(self->saw_profiler || self->in_launch))
    return g_str_has_prefix (text, "==PROF== ");
  ember_log_claim (self->log, "ncu");
  ember_builder_note_full (self->log->builder, EMBER_NOTE_PROFILER_MESSAGE, EMBER_LINE (self->log->line->number), 1,
                           message);
  return TRUE;
}

static gboolean
take (gpointer data, const EmberLine *line)
{
  Reader *self = data;
  const char *text = ember_skip_blanks (line->text), *section = ember_after (text, "Section: ");

  if (*text == '=' ? read_message (self, text) : read_launch (self, text))
    return TRUE;
  if (!self->in_launch)
    return FALSE;

  if (section)
    {
      g_string_assign (self->section, section);
      self->in_table = FALSE;
    }
  else if (*text == '-' && strchr (text, ' ') && !text[strspn (text, "- ")])
    read_rule (self, line->text);
  else if (ember_after (text, "Metric Name "))
    self->follows_titles = TRUE;
  else if (!self->in_table)
    return FALSE;
  else if (line->is_unterminated || !read_row (self, line))
    ember_note_bad_line (self->log->builder, line);
  self->last_row = line->number;
  return TRUE;
}

static void
finish (gpointer data)
{
  Reader *self = data;

  if (self->in_table)
    ember_builder_note_cut (self->log->builder, EMBER_LINE (self->last_row));
  ember_ncu_free (self->ncu);
  g_clear_pointer (&self->launch_pattern, g_regex_unref);
  g_string_free (self->section, TRUE);
  g_free (self);
}

const EmberLogReader ember_ncu_text_reader = { start, take, finish };
