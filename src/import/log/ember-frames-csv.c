/* Frame-time CSV: PresentMon and its relatives (OCAT, CapFrameX, FrameView), and MangoHud. */
#include "base/ember-units.h"
#include "import/log/ember-csv.h"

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
  N_COLUMNS
} Column;

static const char *const titles[N_COLUMNS] = { "msbetweenpresents", "frametime",        "application",
                                               "processid",         "swapchainaddress", "fps",
                                               "elapsed",           "cpubusy",          "cpuwait" };

/* fps times frametime is about 1e3 with milliseconds, and 1e6 with the microseconds of MangoHud before 0.6.9. */
#define MICROSECOND_PRODUCT 3e4
/* Rows whose frames cover less than this of the elapsed time are samples. */
#define LEAST_COVERAGE 0.8

typedef struct
{
  char *application, *label;
  GArray *points; /* their times are the elapsed column's, or absent */
  guint n_in_microseconds;
} Chain;

typedef struct
{
  EmberLog *log;
  EmberCsv *csv;
  guint places[N_COLUMNS], n_columns, last_width;
  GPtrArray *chains;
  GHashTable *by_label;
} Reader;

static void
free_chain (gpointer data)
{
  Chain *chain = data;

  g_free (chain->application);
  g_free (chain->label);
  g_array_unref (chain->points);
  g_free (chain);
}

static gpointer
start (EmberLog *log)
{
  const Reader reader = { .log = log,
                          .chains = g_ptr_array_new_with_free_func (free_chain),
                          .by_label = g_hash_table_new (g_str_hash, g_str_equal) };

  return g_memdup2 (&reader, sizeof reader);
}

static gboolean
take_header (Reader *self, const EmberLine *line)
{
  if (!strcasestr (line->text, "between") && !strcasestr (line->text, "frame") && !strcasestr (line->text, "cpuwait"))
    return FALSE;

  g_autoptr (EmberCsv) csv = ember_csv_new (self->log);
  guint n_columns = ember_csv_split_header (csv, line), places[N_COLUMNS];
  char key[32];

  memset (places, 0xff, sizeof places);
  for (guint i = 0; i < n_columns; i++)
    {
      ember_csv_title_key (ember_csv_cell (csv, i), strlen (ember_csv_cell (csv, i)), key);
      for (Column column = 0; column < N_COLUMNS; column++)
        if (places[column] == EMBER_NONE && g_str_equal (key, titles[column]))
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
  g_clear_pointer (&self->csv, ember_csv_free);
  self->csv = g_steal_pointer (&csv);
  self->n_columns = n_columns;
  self->last_width = 0;
  memcpy (self->places, places, sizeof places);
  return TRUE;
}

static const char *
get_cell (const Reader *self, Column column)
{
  return ember_csv_cell (self->csv, self->places[column]);
}

/* Returns: NAN unless the cell is a number that is not negative, with at most @unit after it */
static double
get_number (Reader *self, Column column, const char *unit)
{
  char *end;
  const char *text = ember_csv_number (self->csv, get_cell (self, column));
  double number = g_ascii_strtod (text, &end);

  end = ember_skip_blanks (end);
  return g_ascii_isdigit (*text) && isfinite (number) && (!*end || g_ascii_strcasecmp (end, unit) == 0) ? number : NAN;
}

static Chain *
get_chain (Reader *self)
{
  const char *application = get_cell (self, APPLICATION);

  if (!*application)
    application = self->places[FPS] != EMBER_NONE ? "MangoHud" : "Frames";

  g_autofree char *label =
      g_strconcat (application, " (", get_cell (self, PROCESS), ", ", get_cell (self, ADDRESS), ")", NULL);
  Chain *chain = g_hash_table_lookup (self->by_label, label);
  if (chain)
    return chain;

  chain = g_new (Chain, 1);
  *chain = (Chain){ g_strdup (application), g_steal_pointer (&label), g_array_new (FALSE, FALSE, sizeof (EmberPoint)) };
  self->log->pending_bytes += sizeof *chain * 8 + strlen (chain->label) * 2;
  g_ptr_array_add (self->chains, chain);
  g_hash_table_insert (self->by_label, chain->label, chain);
  return chain;
}

static void
add_frame (Reader *self, double frame_time)
{
  const EmberPoint point = { ember_round (get_number (self, ELAPSED, "ns")), frame_time };
  Chain *chain = get_chain (self);

  chain->n_in_microseconds += get_number (self, FPS, "") * frame_time > MICROSECOND_PRODUCT;
  g_array_append_val (chain->points, point);
  self->log->pending_bytes += sizeof point * 2;
}

static guint
count_numbers (const Reader *self, guint width)
{
  guint count = 0;

  for (guint i = 0; i < width; i++)
    count += g_ascii_isdigit (*ember_csv_cell (self->csv, i)) ? 1 : 0;
  return count;
}

/* OCAT's rows are shorter than its header, so only the file's last cell can be suspected of being cut. */
static gboolean
is_whole (const Reader *self, const EmberLine *line, guint width)
{
  if (ember_csv_count_filled (self->csv) > self->n_columns || ember_csv_has_lone_quote (line))
    return FALSE;
  return !line->is_unterminated || width >= self->last_width || width > self->places[FRAME_TIME] + 1;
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

  double frame_time = get_number (self, FRAME_TIME, "ms");
  if (self->places[FRAME_TIME] == self->places[CPU_WAIT])
    frame_time += get_number (self, CPU_BUSY, "ms");

  gboolean reaches = width > self->places[FRAME_TIME];
  if (!isnan (frame_time) && is_whole (self, line, width) && (width > 1 || self->n_columns == 1))
    {
      self->last_width = width;
      add_frame (self, frame_time);
      return TRUE;
    }
  if (take_header (self, line))
    return TRUE;
  if (reaches && *get_cell (self, FRAME_TIME) && ember_csv_is_blank (get_cell (self, FRAME_TIME)))
    return TRUE;
  if (width < 2 || count_numbers (self, width) == 0)
    return FALSE;
  ember_note_bad_line (self->log->builder, line);
  return TRUE;
}

/* Frames follow one another; only samples need the file's own clock. */
static void
add_series (EmberBuilder *builder, const Chain *chain, gboolean is_only_one)
{
  const EmberPoint *points = (EmberPoint *) chain->points->data;
  guint count = chain->points->len;
  double per_ms = chain->n_in_microseconds > count / 2 ? 1000 : 1, total_ms = 0, clock_ms = 0;

  for (guint i = 0; i < count; i++)
    total_ms += points[i].value / per_ms;
  if (total_ms == 0)
    return;

  gint64 first = points[0].time, last = points[count - 1].time, time = 0;
  gboolean is_sampled = first >= 0 && last >= 0 && total_ms * 1e6 < (double) (last - first) * LEAST_COVERAGE;
  GArray *series =
      ember_builder_add_series (builder, is_only_one ? chain->application : chain->label, EMBER_SERIES_FRAMES,
                                g_ascii_strcasecmp (chain->application, "dwm.exe") == 0);
  if (is_sampled)
    ember_builder_note (builder, EMBER_NOTE_SAMPLED_FRAMES, EMBER_NO_POSITION);
  for (guint i = 0; i < count; i++)
    {
      time = MAX (time, is_sampled ? MAX (points[i].time, 0) - first : ember_round (clock_ms * 1e6));

      const EmberPoint point = { time, points[i].value / per_ms };
      g_array_append_val (series, point);
      clock_ms += point.value;
    }
}

static void
finish (gpointer reader)
{
  Reader *self = reader;
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) repeated = g_hash_table_new (g_str_hash, g_str_equal);
  Chain **chains = (Chain **) self->chains->pdata;

  for (guint i = 0; i < self->chains->len; i++)
    if (!g_hash_table_add (seen, chains[i]->application))
      g_hash_table_add (repeated, chains[i]->application);
  for (guint i = 0; i < self->chains->len; i++)
    add_series (self->log->builder, chains[i], !g_hash_table_contains (repeated, chains[i]->application));
  g_clear_pointer (&self->csv, ember_csv_free);
  g_hash_table_unref (self->by_label);
  g_ptr_array_unref (self->chains);
  g_free (self);
}

const EmberLogReader ember_frames_reader = { start, take, finish };
