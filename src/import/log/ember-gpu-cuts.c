/* The signs by which a GPU profiler's output shows that rows are missing. */
#include "base/ember-units.h"
#include "import/ember-decimals.h"
#include "import/log/ember-gpu-log.h"

#include <glib/gi18n.h>

/* Absorbs the error of adding doubles. */
#define WHOLE 99.9999999

enum
{
  CALL_ID_LIMIT = 1 << 11
};

static void
note_missing_rows (EmberGpuLog *self, guint64 line, const char *reason)
{
  ember_builder_note_full (self->builder, EMBER_NOTE_CUT, EMBER_LINE (line), 1, reason);
}

static void
note_shares (EmberGpuLog *self, const EmberShares *shares)
{
  g_autofree char *reason =
      g_strdup_printf (_ ("a table’s shares add up to %s"),
                       ember_format (MIN (fmod (shares->sum, 100), 99.99), EMBER_UNIT_PERCENT).text);

  note_missing_rows (self, shares->line, reason);
}

/* Returns: what the last digit of @number is worth */
static double
measure_precision (const char *number, double *value)
{
  const char *exponent = number + strspn (number, "0123456789.");

  *value = g_ascii_strtod (number, NULL);
  return pow (10, (g_ascii_tolower (*exponent) == 'e' ? g_ascii_strtod (exponent + 1, NULL) : 0)
                      - ember_count_decimals (number));
}

/* A row's time and share tell the time of its whole group, however many small rows were rounded to nothing. */
static void
end_group (EmberGpuLog *self)
{
  const EmberShares *shares = &self->evidence.shares;
  /* In some locales nsys drops the fraction of each share. */
  gboolean are_truncated = self->is_nsys && !shares->has_fraction;

  if (shares->line && !shares->has_bad_row && shares->sum < WHOLE
      && shares->most_time < (are_truncated ? shares->least_whole_if_truncated : shares->least_whole))
    note_shares (self, shares);
  self->evidence.shares = (EmberShares){ 0 };
}

static void
add_share (EmberGpuLog *self, EmberShares *shares)
{
  EmberSheet *sheet = self->sheet;
  const char *cell = ember_sheet_text (sheet, EMBER_CELL_SHARE);

  if (!shares->line)
    shares->line = self->log->line->number;
  shares->has_bad_row |= sheet->is_bad || !g_ascii_isdigit (*cell);
  if (shares->has_bad_row)
    return;

  /* A share is at most 100, so a comma in it is a decimal mark. */
  g_autofree char *number = g_strdelimit (g_strdup (cell), ",", '.');
  double share, printed, share_step = measure_precision (number, &share);
  double time_step =
      measure_precision (ember_sheet_number (sheet, ember_sheet_text (sheet, EMBER_CELL_TOTAL)), &printed);
  double time = ember_to_double (ember_sheet_time (sheet, EMBER_CELL_TOTAL));
  const char *unit = sheet->by_role[EMBER_CELL_TOTAL]->unit;
  double error = 1 + time_step * (printed > 0 ? time / printed : pow (10, ember_time_unit_scale (unit)));

  shares->sum += share;
  shares->slack += share_step;
  shares->has_fraction |= share != floor (share);
  shares->most_time += time + error;
  shares->least_whole = fmax (shares->least_whole, (time - error) * 100 / (share + share_step));
  shares->least_whole_if_truncated = fmax (shares->least_whole_if_truncated, (time - error) * 100 / (share + 1));
}

/* nvprof's text names a group's type on its first row, and its CSV on each. nsys has one group for each table. */
static void
weigh_summary_row (EmberGpuLog *self)
{
  EmberCutSigns *evidence = &self->evidence;
  const char *type = self->is_nsys ? "" : ember_sheet_text (self->sheet, EMBER_CELL_TYPE);

  if (*type && (!self->sheet->csv || !g_str_equal (type, evidence->type->str)))
    {
      end_group (self);
      g_string_assign (evidence->type, type);
    }
  add_share (self, ember_gpu_log_may_be_mixed (self) ? &evidence->mixed_shares : &evidence->shares);
}

void
ember_gpu_log_watch_row (EmberGpuLog *self)
{
  EmberSheet *sheet = self->sheet;

  self->evidence.last_row_line = self->log->line->number;
  self->evidence.title_line = self->evidence.header_line = 0;
  if (sheet->csv && !sheet->is_bad)
    ember_csv_learn_row (sheet->csv);
  if (sheet->type == EMBER_SHEET_SUMMARY && sheet->by_role[EMBER_CELL_SHARE] && !self->is_guessed)
    weigh_summary_row (self);
}

void
ember_gpu_log_watch_header (EmberGpuLog *self, const EmberLine *line)
{
  EmberCutSigns *evidence = &self->evidence;

  g_string_assign (evidence->header, ember_skip_blanks (line->text));
  evidence->header_line = line->number;
  evidence->title_line = 0;
  /* The star points to the legend that nvprof prints under the table. */
  if (self->is_nvprof && strstr (line->text, "Regs*"))
    evidence->unclosed_line = line->number;
}

static void
check_closed (EmberGpuLog *self)
{
  if (self->evidence.unclosed_line)
    note_missing_rows (self, self->evidence.unclosed_line, _ ("a table lacks the lines that close it"));
  self->evidence.unclosed_line = 0;
}

static void
check_header (EmberGpuLog *self)
{
  if (self->evidence.header_line)
    note_missing_rows (self, self->evidence.header_line, _ ("a header has no rows under it"));
  self->evidence.header_line = 0;
}

void
ember_gpu_log_check_table (EmberGpuLog *self)
{
  end_group (self);
  if (!ember_gpu_log_may_be_mixed (self))
    {
      check_header (self);
      check_closed (self);
    }
}

void
ember_gpu_log_check_end (EmberGpuLog *self)
{
  const EmberShares *mixed = &self->evidence.mixed_shares;

  check_header (self);
  check_closed (self);
  if (!mixed->has_bad_row && fabs (remainder (mixed->sum, 100)) > mixed->slack + (100 - WHOLE))
    note_shares (self, mixed);
  if (self->evidence.title_line && (self->is_nvprof || self->is_nsys))
    ember_builder_note_cut (self->builder, EMBER_LINE (self->evidence.title_line));
}

static gboolean
has_open_bracket (const char *name)
{
  int depth = 0, angles = 0;

  for (const char *at = name; *at; at++)
    {
      depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
      angles += (*at == '<') - (*at == '>');
    }
  /* nsys shortens long names itself. A lone angle bracket in a whole name is an operator's. */
  return (depth > 0 || (angles > 0 && !strchr (")]", name[strlen (name) - 1]))) && !g_str_has_suffix (name, "…")
         && !g_str_has_suffix (name, "...");
}

/* Returns: whether one of the two begins with the other */
static gboolean
start_alike (const char *one, const char *other)
{
  return g_str_has_prefix (one, other) || g_str_has_prefix (other, one);
}

/* A number, a level such as "Low (2)", a word such as "<OVERFLOW>", or a dash. */
static gboolean
is_metric_value (const char *cell)
{
  const char *level = strchr (cell, '(');

  return !g_ascii_isalpha (*cell) || (level && g_ascii_isdigit (level[1]));
}

/* A mean is printed like the maximum before it, and is not far below the minimum. */
static gboolean
is_mean_cut (const EmberSheet *sheet)
{
  const char *mean = ember_sheet_text (sheet, EMBER_CELL_AVERAGE), *max = ember_sheet_text (sheet, EMBER_CELL_MAX),
             *min = ember_sheet_text (sheet, EMBER_CELL_MIN);

  /* Text is cut into cells from its end, so without its mean a row has the end of its description for a minimum. */
  if (!sheet->csv && !is_metric_value (min))
    return TRUE;
  if (!*max || *max == '<' || *mean == '<')
    return has_open_bracket (mean);
  if (strchr ("%s)", max[strlen (max) - 1]))
    return !*mean || mean[strlen (mean) - 1] != max[strlen (max) - 1];
  return (!sheet->csv && ember_count_decimals (mean) < MIN (ember_count_decimals (min), ember_count_decimals (max)))
         || (!strchr (min, ',') && g_ascii_strtod (mean, NULL) < g_ascii_strtod (min, NULL) / 2)
         || (ember_count_decimals (min) == 6 && ember_count_decimals (max) == 6 && ember_count_decimals (mean) < 6);
}

/* Returns: whether @name is no CUDA call, but the start of one */
static gboolean
is_start_of_call (const char *name)
{
  gboolean is_start = FALSE;

  for (gint64 id = 0; id < CALL_ID_LIMIT; id++)
    for (int is_driver = 0; is_driver < 2; is_driver++)
      {
        const EmberCuptiId *call = ember_cupti_find_call (is_driver, id);

        if (!call || !g_str_has_prefix (call->name, name))
          continue;
        /* A version may follow, as in cuMemAlloc_v2. */
        if (strchr ("_", call->name[strlen (name)]))
          return FALSE;
        is_start = TRUE;
      }
  return is_start;
}

gboolean
ember_gpu_log_is_row_cut (EmberGpuLog *self, const EmberLine *line)
{
  EmberSheet *sheet = self->sheet;
  const char *name = ember_sheet_text (sheet, EMBER_CELL_NAME);

  if (!line->is_unterminated)
    return FALSE;
  if (sheet->csv && ember_csv_is_row_cut (sheet->csv, line))
    return TRUE;
  if (sheet->type == EMBER_SHEET_METRICS)
    return is_mean_cut (sheet);
  if (!*name || !g_str_has_suffix (line->text, name) || (sheet->hints & EMBER_HINT_RANGES))
    return FALSE;
  return has_open_bracket (name) || is_start_of_call (name);
}

static gboolean
starts_like_a_row (const EmberGpuLog *self, const char *text)
{
  static const char *const labels[] = { "GPU activities:", "API calls:", "OpenACC (", "OpenMP (",
                                        "Range:",          "Kernel: ",   "Device \"", "Total CPU Page faults:" };
  gsize number = g_ascii_isdigit (*text) ? strspn (text, "0123456789.,e+-%nums") : 0;

  if (number > 0 && strchr (" \t;", text[number]))
    return TRUE;
  for (guint i = 0; i < G_N_ELEMENTS (labels) && !self->is_nsys; i++)
    if (start_alike (labels[i], text))
      return TRUE;
  return self->sheet->csv && (*text == '"' || *text == '|' || ember_csv_starts_like_a_row (self->sheet->csv, text));
}

static gboolean
is_cut_off (const EmberGpuLog *self, const EmberLine *line, const char *text)
{
  static const char *const openings[] = { "Time (%)", "Time(%)", "Start (", "Total (", "** ", "Processing [" };
  const EmberCutSigns *evidence = &self->evidence;

  for (guint i = 0; i < G_N_ELEMENTS (openings) && self->is_nsys; i++)
    if (start_alike (openings[i], text) && !g_str_has_suffix (text, "PROCESSED"))
      return TRUE;
  if (self->is_nvprof
      && (g_str_has_prefix ("No kernels were profiled", text)
          || g_str_has_prefix ("No API activities were profiled", text)))
    return TRUE;
  if (g_str_has_prefix (evidence->header->str, text)
      || (self->is_nvprof && !text[strspn (text, "=0123456789")] && *text == '='))
    return TRUE;
  return self->sheet && line->number == evidence->last_row_line + 1 && starts_like_a_row (self, text);
}

/* What is left of a trace's row after other output ran into it: its times, and a name. */
static gboolean
is_damaged_trace_row (const char *text)
{
  g_auto (GStrv) words = g_strsplit_set (text, " \t", -1);
  const char *last = text;
  guint n_times = 0;
  gint64 ns;

  for (char **word = words; *word; last = *word++)
    n_times += g_ascii_isdigit (**word) && ember_parse_time (*word, -1, &ns);
  return n_times > 0
         && (ember_gpu_log_is_cuda_call (last) || strstr (text, "[CUDA mem")
             || (g_str_has_suffix (last, "]") && strstr (text, " 1)")));
}

static gboolean
is_damaged_row (const EmberGpuLog *self, const EmberLine *line, const char *text)
{
  const EmberSheet *sheet = self->sheet;

  if (!sheet || line->number != self->evidence.last_row_line + 1)
    return FALSE;
  if (sheet->csv)
    return ember_csv_split (sheet->csv, line) > 1
           && ember_csv_starts_like_a_row (sheet->csv, ember_csv_cell (sheet->csv, 0));
  return sheet->type == EMBER_SHEET_TRACE && is_damaged_trace_row (text);
}

static gboolean
announces_nsys_report (const char *text)
{
  return (g_str_has_prefix (text, "** ") && g_str_has_suffix (text, "):"))
         || (g_str_has_prefix (text, "Processing [") && g_str_has_suffix (text, "]..."))
         || (strstr (text, "Executing '") && g_str_has_suffix (text, "' stats report"));
}

gboolean
ember_gpu_log_watch_other_line (EmberGpuLog *self, const EmberLine *line)
{
  EmberCutSigns *evidence = &self->evidence;
  const char *text = ember_skip_blanks (line->text);
  gboolean is_border = g_str_has_prefix (text, "+-") && self->sheet && self->sheet->csv;

  if (is_border || g_str_has_prefix (text, "Regs:"))
    evidence->unclosed_line = is_border ? evidence->header_line : 0;
  else if (self->is_nsys && announces_nsys_report (text))
    evidence->title_line = line->number;
  else if (line->is_unterminated ? is_cut_off (self, line, text) : is_damaged_row (self, line, text))
    {
      ember_note_bad_line (self->builder, line);
      evidence->shares.has_bad_row = TRUE;
      return TRUE;
    }
  else if (self->is_nsys && !line->is_unterminated)
    evidence->title_line = 0;
  return FALSE;
}
