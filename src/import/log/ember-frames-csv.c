/* Frame-time CSV: PresentMon and its relatives (OCAT, CapFrameX, FrameView), and MangoHud. */
#include "base/ember-units.h"
#include "import/log/ember-csv.h"
#include "import/log/ember-frame-rows.h"

#include <glib/gi18n.h>
#include <math.h>

typedef enum
{
  BETWEEN_PRESENTS,
  FRAME_TIME,
  APPLICATION,
  PROCESS,
  ADDRESS,
  FPS,
  ELAPSED,
  CPU_BUSY,
  CPU_WAIT,
  FRAME_TYPE,
  DISPLAYED,
  PRESENT_CLOCK,
  START_CLOCK,
  TICKS,
  N_COLUMNS
} Column;

static const char *const titles[N_COLUMNS] = {
  [BETWEEN_PRESENTS] = " msbetweenpresents ",
  [FRAME_TIME] = " frametime ",
  [APPLICATION] = " application ",
  [PROCESS] = " processid ",
  [ADDRESS] = " swapchainaddress ",
  [FPS] = " fps ",
  [ELAPSED] = " elapsed ",
  [CPU_BUSY] = " cpubusy ",
  [CPU_WAIT] = " cpuwait ",
  [FRAME_TYPE] = " frametype ",
  [DISPLAYED] = " msbetweendisplaychange displayedtime ",
  [PRESENT_CLOCK] = " timeinms timeinqpc timeinseconds timeindatetime ",
  [START_CLOCK] = " cpustarttime cpustartqpc cpustartqpctime cpustartdatetime cpustarttimeinms cpustartqpctimeinms ",
  [TICKS] = " elapsed qpctime ",
};

/* Where a file has several for one counter, the first that is filled counts. */
static const char *const counter_titles[EMBER_N_COUNTERS] = {
  [EMBER_COUNTER_CPU_BUSY] = " cpubusy mscpubusy ",
  [EMBER_COUNTER_GPU_BUSY] = " gpubusy msgpubusy msgpuactive ",
  [EMBER_COUNTER_CPU_WAIT] = " cpuwait mscpuwait msinpresentapi ",
  [EMBER_COUNTER_GPU_WAIT] = " gpuwait msgpuwait ",
  [EMBER_COUNTER_UNTIL_DISPLAYED] = " msuntildisplayed ",
  [EMBER_COUNTER_DISPLAY_LATENCY] = " displaylatency msdisplaylatency ",
  [EMBER_COUNTER_PC_LATENCY] = " mspclatency pclatency ",
  [EMBER_COUNTER_DISPLAYED] = "",
  [EMBER_COUNTER_SYNC_INTERVAL] = " syncinterval ",
  [EMBER_COUNTER_CPU_LOAD] = " cpuload cpuutil% cpuutilization ",
  [EMBER_COUNTER_GPU_LOAD] = " gpuload gpu0util% gpuutilization ",
  [EMBER_COUNTER_THREAD_LOAD] = "",
  [EMBER_COUNTER_CPU_CLOCK] = " cpumhz cpuclkmhz cpufrequency ",
  [EMBER_COUNTER_GPU_CLOCK] = " gpucoreclock gpu0clkmhz gpufrequency ",
  [EMBER_COUNTER_MEMORY_CLOCK] = " gpumemclock gpu0memclkmhz gpumemoryfrequency ",
  [EMBER_COUNTER_CPU_TEMPERATURE] = " cputemp cpupackagetempc cputemperature ",
  [EMBER_COUNTER_GPU_TEMPERATURE] = " gputemp gpu0tempc gputemperature ",
  [EMBER_COUNTER_CPU_POWER] = " cpupower cpupackagepowerw ",
  [EMBER_COUNTER_GPU_POWER] = " gpupower pcatpowertotalw nvpwrwapi amdpwrwapi ",
};

enum
{
  MAX_PLACES_OF_COUNTER = 3
};

/* fps times frametime is about 1e3 with milliseconds, and 1e6 with the microseconds of MangoHud before 0.6.9. */
#define MICROSECOND_PRODUCT 3e4

typedef struct
{
  EmberLog *log;
  EmberCsv *csv;
  guint places[N_COLUMNS], n_columns, n_rows;
  guint counter_places[EMBER_N_COUNTERS][MAX_PLACES_OF_COUNTER];
  guint64 header_line, short_line; /* the latter is the last row's, if that lacks cells */
  guint64 last_row_line;
  gsize tick_digits;
  GPtrArray *chains;
  GHashTable *by_label;
} Reader;

static gpointer
start (EmberLog *log)
{
  const Reader reader = { .log = log,
                          .chains = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_frame_chain_free),
                          .by_label = g_hash_table_new (g_str_hash, g_str_equal) };

  return g_memdup2 (&reader, sizeof reader);
}

/* OCAT's rows are shorter than its first, so a short row is a sign of a cut only where it is the last. */
static void
end_table (Reader *self)
{
  if (self->header_line && self->n_rows == 0)
    ember_builder_note_full (self->log->builder, EMBER_NOTE_CUT, EMBER_LINE (self->header_line), 1,
                             _ ("a header has no rows under it"));
  if (self->short_line)
    ember_builder_note_cut (self->log->builder, EMBER_LINE (self->short_line));
  g_clear_pointer (&self->csv, ember_csv_free);
  self->short_line = self->tick_digits = self->n_rows = 0;
}

static void
find_counters (Reader *self)
{
  guint counts[EMBER_N_COUNTERS] = { 0 };

  memset (self->counter_places, 0xff, sizeof self->counter_places);
  for (guint i = 0; i < self->n_columns; i++)
    {
      char key[34];

      ember_csv_title_key (ember_csv_cell (self->csv, i), strlen (ember_csv_cell (self->csv, i)), key);
      for (EmberFrameCounter counter = 0; counter < EMBER_N_COUNTERS; counter++)
        if (counts[counter] < MAX_PLACES_OF_COUNTER && strstr (counter_titles[counter], key))
          self->counter_places[counter][counts[counter]++] = i;
    }
}

static gboolean
take_header (Reader *self, const EmberLine *line)
{
  if (!strcasestr (line->text, "between") && !strcasestr (line->text, "frame") && !strcasestr (line->text, "cpuwait"))
    return FALSE;

  g_autoptr (EmberCsv) csv = ember_csv_new (self->log);
  guint n_columns = ember_csv_split_header (csv, line), places[N_COLUMNS];

  memset (places, 0xff, sizeof places);
  for (guint i = 0; i < n_columns; i++)
    {
      char key[34];

      ember_csv_title_key (ember_csv_cell (csv, i), strlen (ember_csv_cell (csv, i)), key);
      for (Column column = 0; column < N_COLUMNS; column++)
        if (places[column] == EMBER_NONE && strstr (titles[column], key))
          places[column] = i;
    }
  /* PresentMon 2.0.0 has no frame time, which is the sum of these two. */
  if (places[BETWEEN_PRESENTS] == EMBER_NONE && places[FRAME_TIME] == EMBER_NONE && places[CPU_BUSY] != EMBER_NONE)
    places[FRAME_TIME] = places[CPU_WAIT];
  if (places[BETWEEN_PRESENTS] != EMBER_NONE)
    places[FRAME_TIME] = places[BETWEEN_PRESENTS];
  else if (places[FRAME_TIME] == EMBER_NONE || (places[APPLICATION] == EMBER_NONE && places[FPS] == EMBER_NONE))
    return FALSE;

  ember_log_claim (self->log, "frames-csv");
  end_table (self);
  self->csv = g_steal_pointer (&csv);
  self->n_columns = n_columns;
  self->header_line = line->number;
  memcpy (self->places, places, sizeof places);
  find_counters (self);
  return TRUE;
}

static const char *
get_cell (const Reader *self, Column column)
{
  return ember_csv_cell (self->csv, self->places[column]);
}

/* Returns: NAN unless the cell is a number that is not negative, with at most @unit after it */
static double
read_number (Reader *self, const char *cell, const char *unit)
{
  char *end;
  const char *text = ember_csv_number (self->csv, cell);
  double number = g_ascii_strtod (text, &end);

  end = ember_skip_blanks (end);
  return g_ascii_isdigit (*text) && isfinite (number) && (!*end || g_ascii_strcasecmp (end, unit) == 0) ? number : NAN;
}

static double
get_number (Reader *self, Column column, const char *unit)
{
  return read_number (self, get_cell (self, column), unit);
}

/* Most cells are plain, and are read several times as fast without strtod(). Three decimals might be a digit group. */
static double
read_counter (Reader *self, const char *cell, const char *unit)
{
  const char *point = strchr (cell, '.'), *end = NULL;
  gint64 millionths = 0;

  if (!g_ascii_isdigit (*cell) && ember_csv_is_blank (cell))
    return NAN;
  if (g_ascii_isdigit (*cell) && (!point || strlen (point + 1) != 3))
    end = ember_parse_scaled (cell, 6, &millionths);
  return end && !*end ? (double) millionths / 1e6 : read_number (self, cell, unit);
}

static void
add_counters (Reader *self, EmberFrameChain *chain)
{
  for (EmberFrameCounter counter = 0; counter < EMBER_N_COUNTERS; counter++)
    {
      const guint *places = self->counter_places[counter];
      double value = NAN;

      for (guint i = 0; i < MAX_PLACES_OF_COUNTER && places[i] != EMBER_NONE && isnan (value); i++)
        value = read_counter (self, ember_csv_cell (self->csv, places[i]), ember_counter_info (counter)->unit);
      if (ember_counters_add (chain->counters, counter, chain->rows->len, value))
        self->log->pending_bytes += sizeof (EmberPoint) * 3;
    }
}

static EmberFrameChain *
get_chain (Reader *self)
{
  const char *application = get_cell (self, APPLICATION);

  if (!*application)
    application = self->places[FPS] != EMBER_NONE ? "MangoHud" : "Frames";

  g_autofree char *label =
      g_strconcat (application, " (", get_cell (self, PROCESS), ", ", get_cell (self, ADDRESS), ")", NULL);
  EmberFrameChain *chain = g_hash_table_lookup (self->by_label, label);
  if (chain)
    return chain;

  chain = ember_frame_chain_new (application, label);
  self->log->pending_bytes += sizeof *chain * 64 + strlen (chain->label) * 2;
  g_ptr_array_add (self->chains, chain);
  g_hash_table_insert (self->by_label, chain->label, chain);
  return chain;
}

/* Any type but these is a generator's, and new ones keep coming. */
static gboolean
is_generated (const char *type)
{
  return !ember_csv_is_blank (type) && !ember_after (type, "Application") && !ember_after (type, "Unknown")
         && !ember_after (type, "Unspecified") && !ember_after (type, "NotSet");
}

static void
add_row (Reader *self, double frame_time)
{
  const char *clock = get_cell (self, self->places[PRESENT_CLOCK] != EMBER_NONE ? PRESENT_CLOCK : START_CLOCK);
  const EmberFrameRow row = { frame_time, get_number (self, DISPLAYED, "ms"),
                              ember_round (get_number (self, ELAPSED, "ns")), *clock ? g_str_hash (clock) : 0,
                              is_generated (get_cell (self, FRAME_TYPE)) };
  EmberFrameChain *chain = get_chain (self);

  chain->n_in_microseconds += get_number (self, FPS, "") * frame_time > MICROSECOND_PRODUCT;
  add_counters (self, chain);
  g_array_append_val (chain->rows, row);
  self->log->pending_bytes += sizeof row + sizeof (EmberPoint) * 6;
  self->short_line = self->n_rows++ > 1 && ember_csv_is_row_short (self->csv) ? self->log->line->number : 0;
  self->tick_digits = strlen (get_cell (self, TICKS));
  self->last_row_line = self->log->line->number;
  ember_csv_learn_row (self->csv);
}

static guint
count_numbers (const Reader *self, guint width)
{
  guint count = 0;

  for (guint i = 0; i < width; i++)
    count += g_ascii_isdigit (*ember_csv_cell (self->csv, i)) ? 1 : 0;
  return count;
}

/* A clock never loses digits. */
static gboolean
is_cut (const Reader *self, const EmberLine *line, guint width)
{
  return ember_csv_is_row_cut (self->csv, line)
         || (width - 1 == self->places[TICKS] && strlen (get_cell (self, TICKS)) < self->tick_digits);
}

/* A shell's prompt may follow the last row too. */
static gboolean
starts_like_a_row (const Reader *self, const EmberLine *line)
{
  const char *first = ember_csv_cell (self->csv, 0);

  return ember_csv_starts_like_a_row (self->csv, first)
         || (line->is_unterminated && line->number == self->last_row_line + 1 && *first && !strpbrk (first, "$#>%:"));
}

static gboolean
take (gpointer reader, const EmberLine *line)
{
  Reader *self = reader;

  if (!self->csv)
    return take_header (self, line);

  guint width = ember_csv_split (self->csv, line);
  if (ember_csv_is_total (self->csv))
    return TRUE;

  const char *cell = get_cell (self, FRAME_TIME);
  double frame_time = get_number (self, FRAME_TIME, "ms");
  if (self->places[FRAME_TIME] == self->places[CPU_WAIT])
    frame_time += get_number (self, CPU_BUSY, "ms");

  gboolean is_whole = ember_csv_count_filled (self->csv) <= self->n_columns && !ember_csv_has_lone_quote (line)
                      && (width > 1 || self->n_columns == 1) && !(line->is_unterminated && is_cut (self, line, width));
  if (is_whole && (!isnan (frame_time) || (*cell && ember_csv_is_blank (cell) && count_numbers (self, width) > 0)))
    {
      add_row (self, frame_time);
      return TRUE;
    }
  if (take_header (self, line) || (is_whole && *cell && ember_csv_is_blank (cell)))
    return TRUE;
  if ((width < 2 || count_numbers (self, width) == 0) && !starts_like_a_row (self, line))
    return FALSE;
  ember_note_bad_line (self->log->builder, line);
  self->header_line = 0;
  return TRUE;
}

static void
finish (gpointer reader)
{
  Reader *self = reader;
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) repeated = g_hash_table_new (g_str_hash, g_str_equal);
  EmberFrameChain **chains = (EmberFrameChain **) self->chains->pdata;

  for (guint i = 0; i < self->chains->len; i++)
    if (!g_hash_table_add (seen, chains[i]->application))
      g_hash_table_add (repeated, chains[i]->application);
  for (guint i = 0; i < self->chains->len; i++)
    ember_frame_chain_add_series (chains[i], self->log->builder,
                                  g_hash_table_contains (repeated, chains[i]->application) ? chains[i]->label
                                                                                           : chains[i]->application);
  end_table (self);
  g_hash_table_unref (self->by_label);
  g_ptr_array_unref (self->chains);
  g_free (self);
}

const EmberLogReader ember_frames_reader = { start, take, finish };
