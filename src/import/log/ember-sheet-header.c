/* Knows a table by its titles, and reads the row of units that may follow them. */

#include "base/ember-units.h"
#include "import/log/ember-sheet.h"

enum
{
  MAX_COLUMNS = 1 << 14,
  MAX_HEADER_LENGTH = 1 << 20
};

typedef struct
{
  const char *keys;
  EmberCellRole role;
  EmberSheetHints hints;
} Title;

static const Title titles[] = {
  { " type category ", EMBER_CELL_TYPE },
  { " time% ", EMBER_CELL_SHARE },
  { " time totaltime ", EMBER_CELL_TOTAL },
  { " calls count ", EMBER_CELL_CALLS },
  { " instances operations ", EMBER_CELL_CALLS, EMBER_HINT_NSYS },
  { " numcalls ", EMBER_CELL_CALLS, EMBER_HINT_NSYS | EMBER_HINT_CALLS },
  { " invocations ", EMBER_CELL_CALLS, EMBER_HINT_METRICS },
  { " avg average ", EMBER_CELL_AVERAGE },
  { " med median ", EMBER_CELL_MEDIAN },
  { " min minimum ", EMBER_CELL_MIN },
  { " gridxyz blockxyz ", EMBER_CELL_TRIPLE },
  { " threadname ", EMBER_CELL_OTHER },
  { " max maximum ", EMBER_CELL_MAX },
  { " name metricname operation ", EMBER_CELL_NAME },
  { " eventname ", EMBER_CELL_NAME, EMBER_HINT_EVENTS },
  { " range ", EMBER_CELL_NAME, EMBER_HINT_RANGES },
  { " lvl rangeid ", EMBER_CELL_OTHER, EMBER_HINT_RANGES },
  { " start ", EMBER_CELL_START },
  { " duration ", EMBER_CELL_DURATION },
  { " gridsize ", EMBER_CELL_GRID },
  { " blocksize ", EMBER_CELL_BLOCK },
  { " gridx grdx ", EMBER_CELL_GRID_X },
  { " gridy grdy ", EMBER_CELL_GRID_Y },
  { " gridz grdz ", EMBER_CELL_GRID_Z },
  { " blockx blkx ", EMBER_CELL_BLOCK_X },
  { " blocky blky ", EMBER_CELL_BLOCK_Y },
  { " blockz blkz ", EMBER_CELL_BLOCK_Z },
  { " regs registersperthread regtrd ", EMBER_CELL_REGISTERS },
  { " ssmem staticsmem stcsmem ", EMBER_CELL_STATIC_SMEM },
  { " dsmem dynamicsmem dymsmem ", EMBER_CELL_DYNAMIC_SMEM },
  { " size bytes ", EMBER_CELL_SIZE },
  { " totalsize ", EMBER_CELL_SIZE, EMBER_HINT_PAGING },
  { " avgsize minsize maxsize total ", EMBER_CELL_OTHER_SIZE },
  { " throughput ", EMBER_CELL_THROUGHPUT },
  { " srcmemtype srcmemkd ", EMBER_CELL_SOURCE },
  { " dstmemtype dstmemkd ", EMBER_CELL_TARGET },
  { " device ", EMBER_CELL_DEVICE },
  { " srcdev dstdev ", EMBER_CELL_PEER },
  { " srcctx dstctx ", EMBER_CELL_PEER_CONTEXT },
  { " context ctx ", EMBER_CELL_CONTEXT },
  { " stream strm ", EMBER_CELL_STREAM },
  { " tid ", EMBER_CELL_THREAD },
  { " correlationid corrid ", EMBER_CELL_CORRELATION },
  { " unifiedmemory ", EMBER_CELL_PAGED },
  { " virtualaddress ", EMBER_CELL_ADDRESS },
  { " kernel ", EMBER_CELL_KERNEL },
  { " metricdescription ", EMBER_CELL_DESCRIPTION },
};

static const Title *
find_title (const char *text, gsize length)
{
  char padded[34];

  ember_csv_title_key (text, length, padded);
  for (guint i = 0; i < G_N_ELEMENTS (titles); i++)
    if (strstr (titles[i].keys, padded))
      return &titles[i];
  return NULL;
}

static gboolean
is_unit (const char *text)
{
  g_autofree char *size = g_strndup (text, strcspn (text, "/"));

  return g_str_equal (text, "%") || ember_time_unit_scale (text) >= 0 || ember_size_unit_bytes (size, 1024) > 0;
}

/* Takes the unit off "Total Time (ns)". Early releases wrote "(nsec)". Returns: the length of what is left */
static gsize
split_unit (const char *title, gsize length, EmberSheetColumn *column)
{
  const char *open = memchr (title, '(', length);
  char unit[sizeof column->unit];

  if (!open || title[length - 1] != ')' || open[1] == '%')
    return length;
  g_strlcpy (unit, open + 1, MIN (sizeof unit, (gsize) (title + length - 1 - open)));
  if (g_str_has_suffix (unit, "sec"))
    unit[strlen (unit) - 2] = '\0';
  if (!is_unit (unit))
    return length;
  g_strlcpy (column->unit, unit, sizeof unit);
  return (gsize) (open - title);
}

static void
add_column (EmberSheet *self, GArray *columns, const char *text, gsize length, gsize end)
{
  EmberSheetColumn column = { .title = g_strndup (text, length), .end = end, .cell = "" };
  const Title *title = find_title (text, split_unit (text, length, &column));

  if (title)
    {
      column.role = title->role;
      self->hints |= title->hints | (ember_time_unit_scale (column.unit) >= 0 ? EMBER_HINT_NSYS : 0);
    }
  g_array_append_val (columns, column);
}

static const char *
skip_word (const char *text)
{
  return text + strcspn (text, " \t");
}

/* A title is one word or two that are known together, and then perhaps a unit or an instance: "ipc (3)". */
static void
read_text_titles (EmberSheet *self, GArray *columns, const char *line)
{
  for (const char *at = ember_skip_blanks (line); *at && columns->len < MAX_COLUMNS;)
    {
      const char *end = skip_word (at), *next = ember_skip_blanks (end), *next_end = skip_word (next);

      if (*next && *next != '(' && find_title (at, (gsize) (next_end - at)))
        end = next_end;
      if (*ember_skip_blanks (end) == '(')
        end = skip_word (ember_skip_blanks (end));
      add_column (self, columns, at, (gsize) (end - at), (gsize) (end - line));
      at = ember_skip_blanks (end);
    }
}

static EmberSheetType
classify (const EmberSheet *self)
{
  EmberSheetColumn *const *has = self->by_role;

  if (self->hints & EMBER_HINT_METRICS)
    return !self->csv || (has[EMBER_CELL_NAME] && has[EMBER_CELL_AVERAGE]) ? EMBER_SHEET_METRICS : EMBER_SHEET_UNKNOWN;
  if (has[EMBER_CELL_DEVICE] && has[EMBER_CELL_CONTEXT] && has[EMBER_CELL_KERNEL])
    return EMBER_SHEET_METRIC_TRACE;
  if (!has[EMBER_CELL_NAME])
    return EMBER_SHEET_UNKNOWN;
  if (has[EMBER_CELL_START] && has[EMBER_CELL_DURATION])
    return EMBER_SHEET_TRACE;
  if (!has[EMBER_CELL_CALLS] || !has[EMBER_CELL_TOTAL])
    return EMBER_SHEET_UNKNOWN;
  if (self->hints & EMBER_HINT_PAGING)
    return EMBER_SHEET_PAGING;
  return has[EMBER_CELL_SHARE] || has[EMBER_CELL_MAX] ? EMBER_SHEET_SUMMARY : EMBER_SHEET_UNKNOWN;
}

/* Returns: how many titles are known */
static guint
index_columns (EmberSheet *self)
{
  guint n_known = 0;

  for (EmberSheetColumn *column = self->columns; column < self->columns + self->n_columns; column++)
    {
      /* The names of unified-memory rows stand under an empty title. */
      if ((self->hints & EMBER_HINT_PAGING) && !*column->title
          && (column > self->columns ? column[-1].role : column[1].role) == EMBER_CELL_TOTAL)
        column->role = EMBER_CELL_NAME;
      if (column->role != EMBER_CELL_OTHER && !self->by_role[column->role])
        {
          self->by_role[column->role] = column;
          n_known++;
        }
    }
  return n_known;
}

static gboolean
has_title (const EmberSheet *self, const char *title)
{
  for (guint i = 0; i < self->n_columns; i++)
    if (g_ascii_strcasecmp (self->columns[i].title, title) == 0)
      return TRUE;
  return FALSE;
}

/* Before 2021, nsys printed no units and had nvprof's title for calls. Its MPI and OpenMP reports list no GPU work. */
static void
tell_nsys_reports (EmberSheet *self)
{
  gboolean is_old = has_title (self, "Total Time") && has_title (self, "Minimum");

  if (is_old)
    self->hints |= EMBER_HINT_NSYS;
  if ((self->hints & EMBER_HINT_NSYS)
      && ((is_old && has_title (self, "Calls")) || has_title (self, "Source")
          || (has_title (self, "Count") && has_title (self, "Name"))))
    self->hints |= EMBER_HINT_CALLS;
}

/* A sentence may well start with one of these words. The metric header is wide, and gets cut after its first. */
static gboolean
is_convincing (const EmberSheet *self, guint n_known)
{
  if (self->csv || self->type == EMBER_SHEET_METRIC_TRACE)
    return n_known >= 3;
  return n_known * 3 >= self->n_columns * 2 && (n_known >= 3 || self->type == EMBER_SHEET_METRICS);
}

static EmberSheet *
read_header (EmberLog *log, const EmberLine *line, gboolean is_csv)
{
  EmberSheet *self = g_new0 (EmberSheet, 1);
  GArray *columns = g_array_new (FALSE, TRUE, sizeof (EmberSheetColumn));

  self->log = log;
  self->row = g_string_new (NULL);
  self->number = g_string_new (NULL);
  if (is_csv)
    {
      self->csv = ember_csv_new (log);
      for (guint i = 0, count = ember_csv_split_header (self->csv, line); i < MIN (count, MAX_COLUMNS); i++)
        add_column (self, columns, ember_csv_cell (self->csv, i), strlen (ember_csv_cell (self->csv, i)), 0);
      /* Between tabs, the empty last title of unified memory went with the line's trailing blanks. */
      if ((self->hints & EMBER_HINT_PAGING)
          && g_array_index (columns, EmberSheetColumn, columns->len - 1).role == EMBER_CELL_TOTAL)
        add_column (self, columns, "", 0, 0);
    }
  else
    read_text_titles (self, columns, line->text);
  self->n_columns = columns->len;
  self->columns = (EmberSheetColumn *) g_array_free (columns, FALSE);

  guint n_known = index_columns (self);
  tell_nsys_reports (self);
  self->type = classify (self);
  for (guint i = 0; i < self->n_columns && self->type == EMBER_SHEET_METRIC_TRACE; i++)
    self->columns[i].metric =
        ember_cupti_find_metric_named (self->columns[i].title, strcspn (self->columns[i].title, " ("));
  if (is_convincing (self, n_known))
    return self;
  ember_sheet_free (self);
  return NULL;
}

static gboolean
may_be_header (const EmberLine *line)
{
  static const char *const words[] = { "time", "duration", "invocations", "context", "avg", "average" };

  /* No title starts with a digit. */
  if (ember_line_find_number (line) != G_MAXSIZE)
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (words) && line->length < MAX_HEADER_LENGTH; i++)
    if (strcasestr (line->text, words[i]))
      return TRUE;
  return FALSE;
}

EmberSheet *
ember_sheet_new (EmberLog *log, const EmberLine *line)
{
  const char *first = ember_skip_blanks (line->text);
  EmberSheet *self = NULL;

  if (!may_be_header (line))
    return NULL;
  /* Tabs between titles make it CSV, unless its cells are those that only text has. */
  if (strpbrk (first, ",;|\t"))
    self = read_header (log, line, TRUE);
  if (self
      && (self->by_role[EMBER_CELL_GRID] || (self->hints & EMBER_HINT_METRICS && !self->by_role[EMBER_CELL_KERNEL])))
    g_clear_pointer (&self, ember_sheet_free);
  if (!self && find_title (first, (gsize) (skip_word (first) - first)))
    self = read_header (log, line, FALSE);
  return self;
}

void
ember_sheet_free (EmberSheet *self)
{
  for (guint i = 0; i < self->n_columns; i++)
    g_free (self->columns[i].title);
  g_free (self->columns);
  g_clear_pointer (&self->csv, ember_csv_free);
  g_string_free (self->row, TRUE);
  g_string_free (self->number, TRUE);
  g_free (self);
}

static gboolean
take_csv_units (EmberSheet *self, const EmberLine *line)
{
  ember_csv_split (self->csv, line);
  guint count = MIN (ember_csv_count_filled (self->csv), self->n_columns), n_units = 0;

  /* A column that someone added may hold anything. */
  for (guint i = 0; i < count; i++)
    if (is_unit (ember_csv_cell (self->csv, i)))
      n_units++;
    else if (*ember_csv_cell (self->csv, i) && self->columns[i].role != EMBER_CELL_OTHER)
      return FALSE;
  for (guint i = 0; i < count && n_units > 0; i++)
    if (is_unit (ember_csv_cell (self->csv, i)))
      g_strlcpy (self->columns[i].unit, ember_csv_cell (self->csv, i), sizeof self->columns[i].unit);
  return n_units > 0;
}

static gboolean
takes_unit (const EmberSheet *self, const EmberSheetColumn *column)
{
  if (self->type != EMBER_SHEET_METRIC_TRACE)
    return column->role >= EMBER_CELL_SHARE;

  const EmberCuptiId *metric = column->metric;
  return metric && (g_str_equal (metric->value_kind, "percent") || g_str_equal (metric->value_kind, "throughput"));
}

/* A unit ends where its title does. If the alignment is lost, units go in order to the columns that take one. */
static gboolean
place_units (EmberSheet *self, const char *line, gboolean by_alignment)
{
  EmberSheetColumn *column = self->columns, *last = self->columns + self->n_columns;

  for (guint i = 0; i < self->n_columns; i++)
    *self->columns[i].unit = '\0';
  for (const char *at = ember_skip_blanks (line), *end; *at; at = ember_skip_blanks (end))
    {
      end = skip_word (at);
      while (column < last && (by_alignment ? column->end != (gsize) (end - line) : !takes_unit (self, column)))
        column++;
      if (column == last)
        return FALSE;
      g_strlcpy (column->unit, at, MIN (sizeof column->unit, (gsize) (end - at) + 1));
      column++;
    }
  return TRUE;
}

static gboolean
take_text_units (EmberSheet *self, const EmberLine *line)
{
  for (const char *at = ember_skip_blanks (line->text); *at; at = ember_skip_blanks (skip_word (at)))
    {
      g_autofree char *word = g_strndup (at, (gsize) (skip_word (at) - at));

      if (!is_unit (word))
        return FALSE;
    }
  if (self->type != EMBER_SHEET_METRIC_TRACE || !place_units (self, line->text, TRUE))
    place_units (self, line->text, FALSE);
  return TRUE;
}

gboolean
ember_sheet_take_units (EmberSheet *self, const EmberLine *line)
{
  if (self->has_units)
    return FALSE;
  self->has_units = self->csv ? take_csv_units (self, line) : take_text_units (self, line);
  return self->has_units;
}
