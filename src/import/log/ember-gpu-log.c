/* Decides what each line of a GPU profiler's output is. */
#include "import/log/ember-gpu-log.h"

#include "base/ember-error.h"
#include "import/database/ember-cupti-ids.h"

#include <glib/gi18n.h>

enum
{
  MAX_EARLY_SKIPS = 16
};

#define METRICS_HEADER "Invocations  Metric Name  Metric Description  Min  Max  Avg"
#define KERNEL_TITLES "Start Duration Grid Size Block Size Regs SSMem DSMem "
#define PLACE_TITLES "Device Context Stream "
#define PAGING_TITLES "Unified Memory Virtual Address "

static EmberSheet *
make_sheet (EmberLog *log, const char *header)
{
  return ember_sheet_new (log, &(EmberLine){ (char *) header, strlen (header) });
}

static void
clear_line (gpointer line)
{
  g_free (((EmberLine *) line)->text);
}

static gpointer
start (EmberLog *log)
{
  static const char *const layouts[] = {
    "Type Time(%) Time Calls Avg Min Max Name",
    KERNEL_TITLES "Size Throughput SrcMemType DstMemType " PLACE_TITLES PAGING_TITLES "Name",
    KERNEL_TITLES "Size Throughput SrcMemType DstMemType " PLACE_TITLES "Name",
    KERNEL_TITLES "Size Throughput " PLACE_TITLES PAGING_TITLES "Name",
    KERNEL_TITLES "Size Throughput " PLACE_TITLES "Name",
    KERNEL_TITLES PLACE_TITLES PAGING_TITLES "Name",
    KERNEL_TITLES PLACE_TITLES "Name",
    "Start Duration Name",
    METRICS_HEADER,
  };
  EmberGpuLog *self = g_new0 (EmberGpuLog, 1);

  self->log = log;
  self->builder = log->builder;
  self->guesses = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_sheet_free);
  self->totals = g_array_new (FALSE, FALSE, sizeof (EmberTotal));
  self->open_ranges = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  self->devices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->message = g_string_new (NULL);
  self->evidence.type = g_string_new (NULL);
  self->evidence.header = g_string_new (NULL);
  self->listed = ember_strings_new ();
  self->early_skips = g_array_new (FALSE, FALSE, sizeof (EmberLine));
  g_array_set_clear_func (self->early_skips, clear_line);
  for (guint i = 0; i < G_N_ELEMENTS (layouts); i++)
    g_ptr_array_add (self->guesses, make_sheet (log, layouts[i]));
  return self;
}

void
ember_gpu_log_end_table (EmberGpuLog *self)
{
  ember_gpu_log_check_table (self);
  g_clear_pointer (&self->sheet, ember_sheet_free);
  self->is_guessed = self->is_skipping = FALSE;
  self->n_listed_before = ember_strings_count (self->listed);
}

void
ember_gpu_log_end_run (EmberGpuLog *self)
{
  ember_gpu_log_end_ranges (self);
  ember_gpu_log_end_summaries (self);
  g_hash_table_remove_all (self->devices);
  memset (&self->last, 0, sizeof self->last);
  self->traced_kinds = self->n_devices = 0;
  self->device = NULL;
}

static void
add_row (EmberGpuLog *self, const EmberLine *line)
{
  static void (*const adders[]) (EmberGpuLog *) = {
    [EMBER_SHEET_SUMMARY] = ember_gpu_log_add_summary,
    [EMBER_SHEET_TRACE] = ember_gpu_log_add_trace,
    [EMBER_SHEET_PAGING] = ember_gpu_log_add_paging,
    [EMBER_SHEET_METRICS] = ember_gpu_log_add_metrics,
    [EMBER_SHEET_METRIC_TRACE] = ember_gpu_log_add_metric_trace,
  };
  EmberSheet *sheet = self->sheet;

  sheet->is_bad |=
      !*ember_sheet_text (sheet, sheet->type == EMBER_SHEET_METRIC_TRACE ? EMBER_CELL_KERNEL : EMBER_CELL_NAME);
  sheet->is_bad |= !sheet->is_bad && ember_gpu_log_is_row_cut (self, line);
  if (!sheet->is_bad)
    adders[sheet->type](self);
  ember_gpu_log_watch_row (self);
  if (sheet->is_bad)
    ember_note_bad_line (self->builder, line);
  self->has_result = sheet->has_rows = TRUE;
}

static void
note_skipped (EmberGpuLog *self, const EmberLine *line)
{
  ember_builder_note_full (self->builder, EMBER_NOTE_SKIPPED, EMBER_LINE (line->number), 1,
                           ember_skip_blanks (line->text));
}

/* A section of nvprof's that is not read may hold several tables, while each of nsys's is a report. */
static void
skip_table (EmberGpuLog *self, const EmberLine *line)
{
  self->skipped_line = line->number;
  if (!line->is_unterminated)
    self->evidence.title_line = 0;
  else if (self->sheet)
    ember_note_bad_line (self->builder, line);
  if (self->is_nsys || (!self->is_skipping && (self->sheet || self->is_nvprof)))
    {
      ember_gpu_log_end_table (self);
      self->is_skipping = TRUE;
      note_skipped (self, line);
    }
  else if (!self->log->is_claimed && self->early_skips->len < MAX_EARLY_SKIPS)
    g_array_append_vals (self->early_skips, &(EmberLine){ g_strdup (line->text), line->length, line->number }, 1);
}

static gboolean
take_header (EmberGpuLog *self, const EmberLine *line)
{
  g_autoptr (EmberSheet) sheet = ember_sheet_new (self->log, line);
  gboolean follows_table = self->sheet != NULL;

  if (!sheet)
    return FALSE;
  if (sheet->type == EMBER_SHEET_UNKNOWN)
    {
      if (!self->log->unread_table_line)
        self->log->unread_table_line = line->number;
      skip_table (self, line);
      return FALSE;
    }

  ember_gpu_log_end_message (self);
  ember_gpu_log_end_table (self);
  ember_log_claim (self->log, sheet->hints & EMBER_HINT_NSYS ? "nsys-csv" : "nvprof-log");
  self->is_nsys = (sheet->hints & EMBER_HINT_NSYS) != 0;
  for (guint i = 0; self->is_nsys && i < self->early_skips->len; i++)
    note_skipped (self, &g_array_index (self->early_skips, EmberLine, i));
  g_array_set_size (self->early_skips, 0);
  if (follows_table)
    self->section = EMBER_SECTION_UNKNOWN;
  if (sheet->by_role[EMBER_CELL_NAME])
    self->in_events = (sheet->hints & EMBER_HINT_EVENTS) != 0;
  /* The text of metrics and of events is cut into the same cells, whatever is left of its header. */
  self->sheet = sheet->type == EMBER_SHEET_METRICS && !sheet->csv ? make_sheet (self->log, METRICS_HEADER)
                                                                  : g_steal_pointer (&sheet);
  ember_gpu_log_watch_header (self, line);
  return TRUE;
}

/* A log kept in a comment or a quotation has a mark before its header, and before each row. */
static gboolean
take_quoted_header (EmberGpuLog *self, const EmberLine *line)
{
  gsize length = strspn (line->text, "#>/*! \t");

  while (length > 0 && g_ascii_isspace (line->text[length - 1]))
    length--;
  if (length == 0 || self->margin
      || !take_header (self, &(EmberLine){ line->text + length, line->length - length, line->number }))
    return FALSE;
  self->margin = g_strndup (line->text, length);
  return TRUE;
}

/* A rule that follows no known header is under titles that are unknown or damaged. */
static gboolean
take_rule (EmberGpuLog *self, const EmberLine *line)
{
  EmberSheet *sheet = self->sheet;

  if (!ember_sheet_is_rule (line) || (sheet ? sheet->csv || !(sheet->hints & EMBER_HINT_NSYS) : self->is_nvprof))
    return FALSE;
  if (sheet && !sheet->has_rows && !sheet->is_ruled)
    ember_sheet_take_rule (sheet, line);
  else if (!self->skipped_line || line->number > self->skipped_line + 1)
    skip_table (self, line);
  return self->is_nsys;
}

static gboolean
has_digits_only (const char *cell)
{
  return !cell[strspn (cell, "0123456789")];
}

static gboolean
fits_trace (EmberSheet *sheet)
{
  const char *name = ember_sheet_text (sheet, EMBER_CELL_NAME), *address = ember_sheet_text (sheet, EMBER_CELL_ADDRESS);
  const char *grid = ember_sheet_text (sheet, EMBER_CELL_GRID), *source = ember_sheet_text (sheet, EMBER_CELL_SOURCE);

  ember_sheet_time (sheet, EMBER_CELL_START);
  ember_sheet_time (sheet, EMBER_CELL_DURATION);
  ember_sheet_bytes (sheet, EMBER_CELL_SIZE);
  if (!sheet->by_role[EMBER_CELL_GRID])
    return ember_gpu_log_is_cuda_call (name) || g_str_has_prefix (name, "[Range ")
           || g_str_has_prefix (name, "[Marker]");
  return (!*grid || *grid == '(') && (!*source || ember_memory_from_name (source) != EMBER_MEMORY_ABSENT)
         && (!*address || g_str_has_prefix (address, "0x"))
         && has_digits_only (ember_sheet_text (sheet, EMBER_CELL_CONTEXT))
         && has_digits_only (ember_sheet_text (sheet, EMBER_CELL_STREAM))
         && !g_ascii_isdigit (*ember_sheet_text (sheet, EMBER_CELL_DEVICE)) && *name != '-' && !g_ascii_isdigit (*name);
}

/* With no header to vouch for it, a row must be one beyond doubt. */
static gboolean
fits (EmberGpuLog *self, EmberSheet *sheet)
{
  if (sheet->type == EMBER_SHEET_TRACE)
    return fits_trace (sheet);
  if (sheet->type == EMBER_SHEET_METRICS)
    {
      const char *name = ember_sheet_text (sheet, EMBER_CELL_NAME);

      return self->kernel || self->is_guessed || ember_cupti_find_metric_named (name, strlen (name));
    }
  ember_sheet_count (sheet, EMBER_CELL_CALLS);
  for (EmberCellRole role = EMBER_CELL_TOTAL; role <= EMBER_CELL_MAX; role++)
    ember_sheet_time (sheet, role);
  return g_str_has_suffix (ember_sheet_text (sheet, EMBER_CELL_SHARE), "%");
}

static void
note_missing_header (EmberGpuLog *self, const EmberLine *line)
{
  if (!self->is_guessed)
    ember_builder_note (self->builder, EMBER_NOTE_NO_HEADER, EMBER_LINE (line->number));
  self->is_guessed = TRUE;
}

static gboolean
take_headerless_row (EmberGpuLog *self, const EmberLine *line, const char *text)
{
  for (guint i = 0; i < (g_ascii_isdigit (*text) ? self->guesses->len : 1); i++)
    {
      EmberSheet *sheet = self->guesses->pdata[i];

      if (!ember_sheet_split (sheet, line) || sheet->is_bad || !fits (self, sheet) || sheet->is_bad)
        continue;
      ember_log_claim (self->log, "nvprof-log");
      if (!self->is_guessed && !self->has_result)
        self->section = EMBER_SECTION_UNKNOWN;
      note_missing_header (self, line);
      self->sheet = sheet;
      add_row (self, line);
      self->sheet = NULL;
      return TRUE;
    }
  /* These are CSV, whose units went with the header. */
  if (ember_after (text, "\"GPU activities\",") || ember_after (text, "\"API calls\","))
    ember_log_refuse (self->log, _ ("On line %lu, the time “%s” has no unit; keep the row of units under the header"),
                      text);
  else if (self->is_guessed && line->is_unterminated && g_ascii_isdigit (*text))
    ember_note_bad_line (self->builder, line);
  return FALSE;
}

gboolean
ember_gpu_log_take_device (EmberGpuLog *self, const char *text)
{
  const char *quoted = ember_after (text, "Device \""), *close = quoted ? strrchr (quoted, ')') : NULL;

  /* In a quoted cell its quotes are doubled, and empty cells may follow. */
  if (!close || close[1 + strspn (close + 1, "\",;\t")])
    return FALSE;
  quoted += *quoted == '"';

  g_autofree char *name = g_strndup (quoted, (gsize) (close + 1 - quoted));
  self->device = ember_gpu_log_get_device (self, name, EMBER_ABSENT);
  self->evidence.title_line = self->log->line->number;
  return TRUE;
}

static gboolean
take_sentence (EmberGpuLog *self, const char *text)
{
  const char *kernel = ember_after (text, "Kernel: ");

  if (kernel)
    {
      self->kernel = ember_builder_intern (self->builder, ember_skip_blanks (kernel), -1);
      if (self->sheet && self->sheet->type == EMBER_SHEET_METRICS)
        self->evidence.title_line = self->log->line->number;
    }
  else if (ember_after (text, "No kernels were profiled") || ember_after (text, "No API activities were profiled")
           || ember_after (text, "No events/metrics were profiled"))
    {
      ember_log_claim (self->log, "nvprof-log");
      self->evidence.title_line = self->evidence.header_line = self->evidence.unclosed_line = 0;
    }
  else
    return ember_gpu_log_take_device (self, text) || ember_gpu_log_take_fault_count (self, text);
  return TRUE;
}

static gboolean
take_line (EmberGpuLog *self, const EmberLine *line)
{
  const char *text = ember_skip_blanks (line->text);

  /* Nothing but a margin. */
  if (!*text)
    return FALSE;
  if (text[*text == '"'] == '=' && ember_gpu_log_take_prefixed (self, line))
    return TRUE;
  if (self->sheet && ember_sheet_split (self->sheet, line))
    {
      add_row (self, line);
      return TRUE;
    }
  if ((self->sheet && ember_sheet_take_units (self->sheet, line)) || take_rule (self, line) || take_header (self, line)
      || take_sentence (self, text + strspn (text, "\",;")) || ember_gpu_log_take_prefixed (self, line)
      || take_quoted_header (self, line))
    return TRUE;
  return (!self->sheet && !self->is_skipping && take_headerless_row (self, line, text))
         || ember_gpu_log_watch_other_line (self, line) || ember_gpu_log_continue_message (self, line);
}

/* Returns: the end of a number and of the spaces that pad it, or @text */
static const char *
skip_padded_number (const char *text)
{
  const char *digits = text + strspn (text, " ");

  return g_ascii_isdigit (*digits) ? digits + strspn (digits, "0123456789") : text;
}

/* The numbers in a margin, such as a rank or a time of day, may differ from line to line. */
static gsize
measure_margin (const char *margin, const char *text)
{
  const char *at = text;

  while (*margin)
    if (skip_padded_number (margin) > margin && skip_padded_number (at) > at)
      {
        margin = skip_padded_number (margin);
        at = skip_padded_number (at);
      }
    else if (*margin++ != *at++)
      return 0;
  return (gsize) (at - text);
}

static gboolean
take (gpointer reader, const EmberLine *line)
{
  EmberGpuLog *self = reader;
  gsize margin = self->margin ? measure_margin (self->margin, line->text) : 0;

  return take_line (self,
                    &(EmberLine){ line->text + margin, line->length - margin, line->number, line->is_unterminated });
}

static void
finish (gpointer reader)
{
  EmberGpuLog *self = reader;

  ember_gpu_log_end_message (self);
  ember_gpu_log_end_table (self);
  ember_gpu_log_check_end (self);
  ember_gpu_log_end_run (self);
  if (self->first_error && !self->has_result && !self->log->error && self->log->pending_bytes == 0)
    ember_fail (&self->log->error, EMBER_ERROR_DAMAGED, _ ("nvprof recorded no profile: %s"), self->first_error);
  g_ptr_array_unref (self->guesses);
  g_array_unref (self->totals);
  g_array_unref (self->early_skips);
  ember_strings_free (self->listed);
  g_hash_table_unref (self->open_ranges);
  g_hash_table_unref (self->devices);
  g_string_free (self->message, TRUE);
  g_string_free (self->evidence.type, TRUE);
  g_string_free (self->evidence.header, TRUE);
  g_free (self->margin);
  g_free (self->command);
  g_free (self->first_error);
  g_free (self);
}

const EmberLogReader ember_gpu_log_reader = { start, take, finish };
