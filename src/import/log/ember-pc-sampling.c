/* nvprof's PC SAMPLING SUMMARY: for each kernel, a row for each instruction and a column for each state of a warp. */
#include "import/log/ember-log.h"

/* In CUPTI's order. */
static const char *const states[] = { "INVALID", "NONE",  "INST_FETCH",    "EXEC_DEP",  "MEM_DEP",
                                      "TEXTURE", "SYNC",  "CONST_MEM_DEP", "PIPE_BUSY", "MEM_THROTTLE",
                                      "NOT_SEL", "OTHER", "SLEEPING" };

typedef struct
{
  EmberLog *log;
  gboolean is_inside;
  GString *last_line; /* which names the kernel if titles follow */
  guint32 kernel;
  GArray *columns; /* of guint32: a state, or EMBER_NONE */
} Reader;

static gpointer
start (EmberLog *log)
{
  const Reader self = { log, .last_line = g_string_new (NULL),
                        .columns = g_array_new (FALSE, FALSE, sizeof (guint32)) };

  return g_memdup2 (&self, sizeof self);
}

static void
read_titles (Reader *self, char *titles)
{
  char *rest = NULL;

  g_array_set_size (self->columns, 0);
  for (char *title = strtok_r (titles, " \t", &rest); title; title = strtok_r (NULL, " \t", &rest))
    {
      guint32 state = EMBER_NONE;

      for (guint i = 0; i < G_N_ELEMENTS (states); i++)
        state = g_str_equal (states[i], title) ? i : state;
      g_array_append_val (self->columns, state);
    }
  self->kernel =
      ember_builder_intern (self->log->builder, self->last_line->len ? self->last_line->str : "[unnamed]", -1);
  ember_log_claim (self->log, "nvprof-log");
}

static gboolean
read_row (Reader *self, const char *text)
{
  char *end;
  EmberPcSample sample = { .kernel = self->kernel,
                           .launch = EMBER_NONE,
                           .offset = (guint32) g_ascii_strtoull (text, &end, 16) };
  g_autofree gint64 *counts = g_new (gint64, self->columns->len);
  const char *at = end;

  for (guint i = 0; i < self->columns->len; i++)
    {
      if (!g_ascii_isdigit (*ember_skip_blanks (at)))
        return FALSE;
      at = ember_read_digits (ember_skip_blanks (at), &counts[i]);
    }
  for (guint i = 0; i < self->columns->len; i++)
    {
      sample.stall = g_array_index (self->columns, guint32, i);
      sample.count = counts[i];
      if (sample.count > 0 && sample.stall != EMBER_NONE)
        ember_builder_add_pc_sample (self->log->builder, &sample);
    }
  return TRUE;
}

static gboolean
take (gpointer data, const EmberLine *line)
{
  Reader *self = data;
  char *text = ember_skip_blanks (line->text);

  if (*text == '=')
    self->is_inside = g_str_has_suffix (text, "PC SAMPLING SUMMARY:");
  if (*text == '=' || !self->is_inside)
    return FALSE;

  if (g_str_has_prefix (text, "PC ") && strstr (text, "INST_FETCH"))
    read_titles (self, text + strlen ("PC "));
  else if (!g_str_has_prefix (text, "0x"))
    {
      g_string_assign (self->last_line, text);
      return FALSE;
    }
  else if (self->columns->len == 0 || !read_row (self, text))
    ember_note_bad_line (self->log->builder, line);
  return TRUE;
}

static void
finish (gpointer data)
{
  Reader *self = data;

  g_string_free (self->last_line, TRUE);
  g_array_unref (self->columns);
  g_free (self);
}

const EmberLogReader ember_pc_sampling_reader = { start, take, finish };
