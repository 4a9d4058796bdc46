/* rocprofv3's CSV. One run is several files whose names start alike, each with one table. */
#include "import/ember-producers.h"
#include "import/ember-rocm.h"
#include "import/log/ember-csv.h"

#include <glib/gi18n.h>

enum
{
  MAX_TITLE_LINES = 16
};

typedef enum
{
  DOMAIN_NAME,
  FUNCTION,
  KERNEL_NAME,
  DIRECTION,
  START,
  END,
  CORRELATION,
  PROCESS,
  THREAD,
  AGENT,
  SOURCE,
  TARGET,
  QUEUE,
  STREAM,
  SHARED_MEMORY,
  REGISTERS,
  GRID,
  BLOCK = GRID + 3,
  NAME = BLOCK + 3,
  CALLS,
  TOTAL,
  MINIMUM,
  MAXIMUM,
  NODE,
  AGENT_TYPE,
  COMPUTE_UNITS,
  PRODUCT,
  N_COLUMNS
} Column;

static const char *const titles[N_COLUMNS] = {
  [DOMAIN_NAME] = " domain ",
  [FUNCTION] = " function ",
  [KERNEL_NAME] = " kernelname ",
  [DIRECTION] = " direction ",
  [START] = " starttimestamp ",
  [END] = " endtimestamp ",
  [CORRELATION] = " correlationid ",
  [PROCESS] = " processid ",
  [THREAD] = " threadid ",
  [AGENT] = " agentid ",
  [SOURCE] = " sourceagentid ",
  [TARGET] = " destinationagentid ",
  [QUEUE] = " queueid ",
  [STREAM] = " streamid ",
  [SHARED_MEMORY] = " groupsegmentsize ldsblocksize ",
  [REGISTERS] = " vgprcount ",
  [GRID] = " gridsizex ",
  " gridsizey ",
  " gridsizez ",
  [BLOCK] = " workgroupsizex ",
  " workgroupsizey ",
  " workgroupsizez ",
  [NAME] = " name ",
  [CALLS] = " calls ",
  [TOTAL] = " totaldurationns ",
  [MINIMUM] = " minns ",
  [MAXIMUM] = " maxns ",
  [NODE] = " logicalnodeid ",
  [AGENT_TYPE] = " agenttype ",
  [COMPUTE_UNITS] = " cucount ",
  [PRODUCT] = " productname ",
};

typedef struct _Table Table;

typedef struct
{
  EmberLog log;
  const EmberInput *input;
  EmberCsv *csv;
  const Table *table; /* NULL above the first header */
  guint places[N_COLUMNS];
  guint64 header_line, n_rows;
  gint64 n_gpus;
} Reader;

struct _Table
{
  guint64 columns; /* that tell it from the others */
  /* Returns: FALSE for a row that is no use. NULL if the table is not read. */
  gboolean (*read) (Reader *self);
  const char *lacks; /* a column without which it cannot be */
};

static const char *
get_cell (const Reader *self, Column column)
{
  return ember_csv_cell (self->csv, self->places[column]);
}

static guint32
intern (Reader *self, Column column)
{
  return ember_builder_intern (self->log.builder, get_cell (self, column), -1);
}

/* A spreadsheet may write a timestamp as 3.27E+12, which has lost all that tells it from the next. */
static gint64
read_scientific (Reader *self, const char *cell)
{
  const int lost_digits = 3; /* as zeros at the end are */
  const char *text = ember_csv_number (self->csv, cell), *exponent = strpbrk (text, "eE");
  char *end;
  double number = g_ascii_strtod (text, &end);

  if (*end || !exponent)
    return EMBER_ABSENT;
  if (g_ascii_strtoll (exponent + 1, NULL, 10) > exponent - text - (int) strlen ("1.") + lost_digits)
    ember_log_refuse (&self->log, _ ("On line %lu, the number “%s” is rounded; open the file as rocprofv3 wrote it"),
                      cell);
  return ember_round (number);
}

/* An agent is "1" in older files, and "Agent 1" in newer. Returns: absent unless the cell is a whole number */
static gint64
get_number (Reader *self, Column column)
{
  const char *cell = get_cell (self, column), *agent = ember_after (cell, "Agent ");
  gint64 number;

  cell = agent ? agent : cell;
  if (!g_ascii_isdigit (*cell))
    return EMBER_ABSENT;
  if (!*ember_read_digits (cell, &number))
    return number;
  if (strpbrk (cell, "eE"))
    return read_scientific (self, cell);

  const char *end = ember_read_digits (ember_csv_whole_number (self->csv, cell), &number);
  end += *end == '.' ? 1 + strspn (end + 1, "0") : 0;
  return *end ? EMBER_ABSENT : number;
}

/* Returns: (nullable) */
static EmberSlice *
add_slice (Reader *self, EmberTrack *track, EmberKind kind, Column name)
{
  gint64 start = get_number (self, START), end = get_number (self, END);

  if (start == EMBER_ABSENT || end < start)
    return NULL;

  EmberSlice *slice = ember_rocm_add (self->log.builder, track, kind, intern (self, name), start, end);
  if (kind != EMBER_KIND_RANGE && kind != EMBER_KIND_OP)
    slice->correlation = ember_builder_add_correlation (self->log.builder, get_number (self, CORRELATION));
  return slice;
}

static gboolean
read_call (Reader *self)
{
  const EmberTerm *term = ember_producers_find (EMBER_IN_DOMAIN, get_cell (self, DOMAIN_NAME));
  EmberTrack *track =
      ember_rocm_get_thread (self->log.builder, 0, get_number (self, PROCESS), get_number (self, THREAD));

  return add_slice (self, track, term && !ember_kind_is_gpu_work (term->kind) ? term->kind : EMBER_KIND_OP, FUNCTION)
         != NULL;
}

static EmberTrack *
get_stream (Reader *self, Column agent)
{
  EmberGroup *device = ember_builder_get_device (self->log.builder, ember_or_zero (get_number (self, agent)));

  return ember_rocm_get_stream (self->log.builder,
                                &(EmberRocmPlace){ device, 0, get_number (self, STREAM), get_number (self, QUEUE) });
}

static gboolean
read_kernel (Reader *self)
{
  EmberSlice *slice = add_slice (self, get_stream (self, AGENT), EMBER_KIND_KERNEL, KERNEL_NAME);
  EmberDetail detail = EMBER_DETAIL_INIT;

  detail.registers = ember_rocm_count (get_number (self, REGISTERS));
  detail.static_smem = ember_rocm_count (get_number (self, SHARED_MEMORY));
  for (guint axis = 0; axis < 3; axis++)
    ember_rocm_set_axis (&detail, axis, get_number (self, GRID + axis), get_number (self, BLOCK + axis));
  if (slice)
    slice->detail = ember_builder_add_detail (self->log.builder, &detail);
  return slice != NULL;
}

static gboolean
read_copy (Reader *self)
{
  EmberTrack *track = get_stream (self, ember_rocm_copies_to_gpu (get_cell (self, DIRECTION)) ? TARGET : SOURCE);

  return add_slice (self, track, EMBER_KIND_MEMCPY, DIRECTION) != NULL;
}

/* Only the file's name says what the rows of a summary are. */
static gboolean
read_total (Reader *self)
{
  const char *name = get_cell (self, NAME), *file = self->input->name;
  const EmberTerm *domain = ember_producers_find (EMBER_IN_DOMAIN, name);
  gint64 calls = get_number (self, CALLS), time = get_number (self, TOTAL);
  EmberKind kind = domain                                    ? EMBER_KIND_OVERVIEW
                   : strstr (file, "marker_api_stats")       ? EMBER_KIND_RANGE
                   : strstr (file, "kernel_stats")           ? EMBER_KIND_KERNEL
                   : g_str_has_prefix (name, "MEMORY_COPY_") ? EMBER_KIND_MEMCPY
                   : strstr (file, "api_stats") || (ember_producers_is_call (name) && !strpbrk (name, "(<"))
                       ? EMBER_KIND_API
                       : EMBER_KIND_KERNEL;

  if (calls == EMBER_ABSENT || time == EMBER_ABSENT || !*name)
    return FALSE;
  if (self->input->is_repeated)
    return TRUE;

  EmberTotal *total = ember_builder_add_total (self->log.builder, kind, intern (self, NAME), NULL);
  total->calls = calls;
  total->total = total->self = time;
  total->min = get_number (self, MINIMUM);
  total->max = get_number (self, MAXIMUM);
  return TRUE;
}

/* Agents include the CPUs, so users know a GPU by its place among the GPUs. */
static gboolean
read_agent (Reader *self)
{
  gint64 node = get_number (self, NODE);

  if (node == EMBER_ABSENT || g_ascii_strcasecmp (get_cell (self, AGENT_TYPE), "GPU") != 0)
    return node != EMBER_ABSENT;

  EmberGroup *device = ember_builder_get_device (self->log.builder, node);
  device->device = self->n_gpus++;
  device->name = intern (self, PRODUCT);
  device->multiprocessors = get_number (self, COMPUTE_UNITS);
  return TRUE;
}

#define HAS(column) (G_GUINT64_CONSTANT (1) << (column))
#define TIMED (HAS (START) | HAS (END) | HAS (CORRELATION))

static const Table tables[] = {
  { TIMED | HAS (DOMAIN_NAME) | HAS (FUNCTION), read_call },
  { TIMED | HAS (KERNEL_NAME) | HAS (GRID), read_kernel },
  { TIMED | HAS (DIRECTION) | HAS (SOURCE), read_copy },
  { HAS (NAME) | HAS (CALLS) | HAS (TOTAL), read_total },
  { HAS (NODE) | HAS (AGENT_TYPE), read_agent },
  { TIMED | HAS (DOMAIN_NAME), .lacks = "Function" },
  { TIMED | HAS (GRID), .lacks = "Kernel_Name" },
  { TIMED | HAS (DIRECTION), .lacks = "Source_Agent_Id" },
  /* Counters, allocations and scratch memory. */
  { HAS (AGENT) | HAS (CORRELATION) },
  { HAS (AGENT) | HAS (START) },
};

/* Returns: (nullable): the table whose header @line is. @csv is then set up for it. */
static const Table *
find_table (EmberCsv *csv, const EmberLine *line, guint places[N_COLUMNS])
{
  guint n_columns = ember_csv_split_header (csv, line);
  guint64 present = 0;

  memset (places, 0xff, N_COLUMNS * sizeof *places);
  for (guint i = 0; i < n_columns; i++)
    {
      char key[34];

      ember_csv_title_key (ember_csv_cell (csv, i), strlen (ember_csv_cell (csv, i)), key);
      for (Column column = 0; column < N_COLUMNS; column++)
        if (!(present & HAS (column)) && strstr (titles[column], key))
          {
            places[column] = i;
            present |= HAS (column);
          }
    }
  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    if ((present & tables[i].columns) == tables[i].columns)
      return &tables[i];
  return NULL;
}

static gboolean
may_be_header (const char *text)
{
  return strcasestr (text, "timestamp") || strcasestr (text, "calls") || strcasestr (text, "agent");
}

static void
end_table (Reader *self)
{
  if (self->table && self->table->read && self->n_rows == 0)
    ember_builder_note_full (self->log.builder, EMBER_NOTE_CUT, EMBER_LINE (self->header_line), 1,
                             _ ("a header has no rows under it"));
  g_clear_pointer (&self->csv, ember_csv_free);
  self->n_rows = 0;
}

static gboolean
take_header (Reader *self, const EmberLine *line)
{
  g_autoptr (EmberCsv) csv = may_be_header (line->text) ? ember_csv_new (&self->log) : NULL;
  guint places[N_COLUMNS];
  const Table *table = csv ? find_table (csv, line, places) : NULL;

  if (!table)
    return FALSE;
  end_table (self);
  self->csv = g_steal_pointer (&csv);
  self->table = table;
  self->header_line = line->number;
  memcpy (self->places, places, sizeof places);
  if (table->lacks)
    ember_log_refuse (&self->log, _ ("The table on line %lu lacks the column “%s”"), table->lacks);
  else if (!table->read)
    ember_builder_note_full (self->log.builder, EMBER_NOTE_SKIPPED, EMBER_LINE (line->number), 1,
                             _ ("a table of counters or allocations"));
  return TRUE;
}

static gboolean
has_digit_cell (const Reader *self)
{
  Column telling = self->table->read == read_total ? CALLS : self->table->read == read_agent ? NODE : START;

  return g_ascii_isdigit (*get_cell (self, telling));
}

static void
take_line (Reader *self, const EmberLine *line)
{
  if (self->table)
    ember_csv_split (self->csv, line);
  /* Several files may have been joined into one. */
  if (((!self->table || !has_digit_cell (self)) && take_header (self, line)) || !self->table || !self->table->read
      || ember_csv_count_filled (self->csv) == 0 || ember_csv_is_total (self->csv))
    return;
  self->n_rows++;
  if (ember_csv_is_row_short (self->csv) || (line->is_unterminated && ember_csv_is_row_cut (self->csv, line))
      || !self->table->read (self))
    ember_note_bad_line (self->log.builder, line);
  else
    ember_csv_learn_row (self->csv);
}

static gboolean
offer_line (const EmberLine *line, gpointer data, GError **error)
{
  Reader *self = data;

  self->log.line = line;
  take_line (self, line);
  if (!self->log.error)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->log.error));
  return FALSE;
}

static gboolean
read_csv (EmberInput *input, EmberBuilder *builder, GError **error)
{
  Reader self = { { .builder = builder }, input };
  gboolean was_read = ember_read_lines (input, builder, offer_line, &self, error);

  end_table (&self);
  return was_read;
}

static gboolean
sniff (const EmberInput *input)
{
  g_autoptr (EmberCsv) csv = ember_csv_new (NULL);
  const char *at = input->head;
  guint places[N_COLUMNS];

  for (guint i = 0; i < MAX_TITLE_LINES && *at; i++)
    {
      gsize length = strcspn (at, "\r\n");
      g_autofree char *text = g_strndup (at, length);

      if (may_be_header (text) && *text != '{' && *text != '['
          && find_table (csv, &(EmberLine){ text, ember_clean_text (text, length) }, places))
        return TRUE;
      at += length + strspn (at + length, "\r\n");
    }
  return FALSE;
}

static char *
find_run (const char *name)
{
  g_autoptr (GRegex) suffix = g_regex_new (
      "(agent_info|(kernel|memory_copy|memory_allocation|scratch_memory|domain|(hip|hsa|marker|rccl|rocdecode|rocjpeg)_api)"
      "_(trace|stats)|counter_collection)\\.csv(\\.gz|\\.zst)?$",
      G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int start;

  return g_regex_match (suffix, name, 0, &match) && g_match_info_fetch_pos (match, 0, &start, NULL)
             ? g_strndup (name, (gsize) start)
             : NULL;
}

const EmberFormat ember_format_rocprof_csv = { "rocprof-csv", sniff, read_csv, find_run };
