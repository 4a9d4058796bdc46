/* The lines that nvprof starts with "==PID== " or "======== ": section titles, warnings and errors. */
#include "import/log/ember-gpu-log.h"

#include <glib/gi18n.h>

enum
{
  LONGEST_MESSAGE = 1000
};

static const struct
{
  const char *title;
  EmberSection section;
  gboolean is_skipped;
} sections[] = {
  { "Profiling result", EMBER_SECTION_GPU },
  { "API calls", EMBER_SECTION_API },
  { "OpenACC", EMBER_SECTION_DIRECTIVES },
  { "OpenMP", EMBER_SECTION_DIRECTIVES },
  { "NVTX result", EMBER_SECTION_RANGES },
  { "Unified Memory profiling result", EMBER_SECTION_GPU },
  { "Metric result", EMBER_SECTION_GPU },
  { "Event result", EMBER_SECTION_GPU },
  { "CPU profiling result", EMBER_SECTION_UNKNOWN, TRUE },
  { "PC SAMPLING SUMMARY", EMBER_SECTION_UNKNOWN },
  { "System profiling result", EMBER_SECTION_UNKNOWN, TRUE },
  { "Dependency Analysis", EMBER_SECTION_UNKNOWN, TRUE },
};

/* The prefix may follow output that lacked a line end. Returns: the text after it */
static const char *
skip_prefix (const char *line, gboolean *has_process)
{
  for (const char *at = strstr (line, "=="); at; at = strstr (at + 2, "=="))
    {
      gsize digits = strspn (at + 2, "0123456789");

      *has_process = digits > 0;
      if (digits > 0 && g_str_has_prefix (at + 2 + digits, "== "))
        return ember_skip_blanks (at + digits + 5);
      if (at - line <= 1 && g_str_has_prefix (at, "======== "))
        return ember_skip_blanks (at + 9);
      if (at - line <= 1 && g_str_has_prefix (at, "===== Error:"))
        return at + 6;
    }
  return NULL;
}

static void
keep_error (EmberGpuLog *self, const char *text)
{
  self->first_error = g_utf8_make_valid (ember_skip_blanks (text), -1);
  if (g_str_has_suffix (self->first_error, "."))
    self->first_error[strlen (self->first_error) - 1] = '\0';
}

void
ember_gpu_log_end_message (EmberGpuLog *self)
{
  static const char *const losses[] = { "invalid timestamps", "invalid records", "not recorded",   "dropped",
                                        "incomplete",         "received signal", "profiling error" };
  EmberNoteKind kind = EMBER_NOTE_PROFILER_MESSAGE;

  if (self->message->len == 0)
    return;
  for (guint i = 0; i < G_N_ELEMENTS (losses); i++)
    if (strstr (self->message->str, losses[i]))
      kind = EMBER_NOTE_PROFILER_LOSS;
  if (!self->first_error && ember_after (self->message->str, "Error:"))
    keep_error (self, ember_after (self->message->str, "Error:"));
  ember_builder_note_full (self->builder, kind, EMBER_LINE (self->message_line), 1, self->message->str);
  g_string_truncate (self->message, 0);
}

/* Until the program has exited, the next line is more likely its own. */
gboolean
ember_gpu_log_continue_message (EmberGpuLog *self, const EmberLine *line)
{
  if (self->message->len == 0 || !(self->has_exited || self->is_error_open)
      || self->message->len + line->length > LONGEST_MESSAGE)
    return FALSE;
  g_string_append_printf (self->message, " %s", ember_skip_blanks (line->text));
  return TRUE;
}

static void
begin_message (EmberGpuLog *self, const char *text)
{
  const char *error = ember_after (text, "Error:");

  g_string_assign (self->message, text);
  self->message_line = self->log->line->number;
  self->is_error_open = error && !*error;
  /* These say why no table follows. */
  if (error || ember_after (text, "Generated result file:") || strstr (text, " profiled")
      || strstr (text, "No profile data"))
    self->evidence.title_line = 0;
}

/* As in "[1,0]<stderr>:==12== Profiling result:". */
static void
learn_margin (EmberGpuLog *self, const char *line)
{
  gsize length = (gsize) (strstr (line, "==") - line);

  g_free (self->margin);
  self->margin = length > strspn (line, " \t\"") ? g_strchomp (g_strndup (line, length)) : NULL;
}

static void
begin_result (EmberGpuLog *self)
{
  learn_margin (self, self->log->line->text);
  if (self->has_result)
    {
      ember_gpu_log_end_run (self);
      self->log->pending_bytes += sizeof (EmberRun) + sizeof (EmberFact) + sizeof (EmberGroup);
      ember_builder_begin_run (self->builder, ember_builder_get_run (self->builder)->file, "nvprof-log");
    }
  ember_builder_add_fact (self->builder, N_ ("Command"), self->command);
  g_clear_pointer (&self->command, g_free);
  self->has_result = TRUE;
  self->has_exited = FALSE;
}

static gboolean
take_section (EmberGpuLog *self, const char *text)
{
  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    {
      if (!ember_after (text, sections[i].title))
        continue;

      ember_gpu_log_end_table (self);
      if (i == 0)
        begin_result (self);
      if (sections[i].is_skipped)
        ember_builder_note_full (self->builder, EMBER_NOTE_SKIPPED, EMBER_LINE (self->log->line->number), 1,
                                 sections[i].title);
      self->section = sections[i].section;
      self->evidence.title_line = sections[i].is_skipped ? 0 : self->log->line->number;
      self->is_skipping = sections[i].is_skipped;
      self->in_nvtx = self->section == EMBER_SECTION_RANGES;
      self->in_events = ember_after (text, "Event") != NULL;
      self->device = NULL;
      self->kernel = 0;
      return TRUE;
    }
  return FALSE;
}

static gboolean
is_message (const EmberGpuLog *self, const char *text, gboolean has_process)
{
  /* Valgrind's warnings have the same prefix. */
  if (ember_after (text, "Warning:"))
    return self->is_nvprof || !has_process;
  return ember_after (text, "Error:") || ember_after (text, "Generated result file:");
}

static gboolean
take_text (EmberGpuLog *self, const char *text, gboolean has_process)
{
  if (ember_after (text, "Profiling application:"))
    {
      g_free (self->command);
      self->command = g_strdup (ember_skip_blanks (strchr (text, ':') + 1));
      self->has_exited = TRUE;
      self->evidence.title_line = self->log->line->number;
    }
  else if (strcasestr (text, "PROF is profiling process"))
    {
      ember_gpu_log_end_table (self);
      self->evidence.title_line = self->log->line->number;
    }
  else if (ember_gpu_log_take_device (self, text))
    {
      ember_gpu_log_end_table (self);
      self->section = EMBER_SECTION_GPU;
    }
  else if (is_message (self, text, has_process))
    begin_message (self, text);
  else if (self->in_nvtx
           && (ember_after (text, "Range \"") || ember_after (text, "Domain \"") || ember_after (text, "Thread \"")))
    self->evidence.title_line = self->log->line->number;
  else
    return take_section (self, text);
  return TRUE;
}

static gboolean
is_start_of_title (const char *text)
{
  static const char *const others[] = {
    "NVPROF is profiling process", "Profiling application:", "Warning:", "Error:", "Range \"", "Domain \"", "Thread \""
  };

  for (guint i = 0; i < G_N_ELEMENTS (sections); i++)
    if (g_str_has_prefix (sections[i].title, text))
      return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    if (g_str_has_prefix (others[i], text))
      return TRUE;
  return g_str_has_prefix ("Device \"", text) || g_str_has_prefix (text, "Device \"");
}

gboolean
ember_gpu_log_take_prefixed (EmberGpuLog *self, const EmberLine *line)
{
  gboolean has_process = FALSE;
  const char *rest = skip_prefix (line->text, &has_process);

  if (!rest)
    return FALSE;

  /* A spreadsheet pads the line with empty cells, and may quote it. */
  gsize length = strlen (rest);
  while (length > 0 && strchr (*line->text == '"' ? ",;\t\"" : ",;\t", rest[length - 1]))
    length--;

  g_autoptr (GString) text = g_string_new_len (rest, (gssize) length);
  ember_gpu_log_end_message (self);
  if (take_text (self, text->str, has_process))
    {
      self->is_nvprof = TRUE;
      ember_log_claim (self->log, "nvprof-log");
    }
  else if (self->is_nvprof && line->is_unterminated && is_start_of_title (text->str))
    ember_note_bad_line (self->builder, line);
  return TRUE;
}
