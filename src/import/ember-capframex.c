/* CapFrameX's JSON: runs, each with an array for every column of PresentMon, and sensors on a clock of their own. */
#include "base/ember-error.h"
#include "base/ember-units.h"
#include "import/ember-format.h"
#include "import/log/ember-frame-rows.h"
#include "import/trace/ember-mend.h"

#include <glib/gi18n.h>

enum
{
  LARGEST_FILE = 1 << 30,
  BYTES_PER_FRAME = 512
};

static const char *const columns[EMBER_N_COUNTERS] = {
  [EMBER_COUNTER_CPU_BUSY] = "CpuActive",      [EMBER_COUNTER_GPU_BUSY] = "GpuActive",
  [EMBER_COUNTER_CPU_WAIT] = "MsInPresentAPI", [EMBER_COUNTER_UNTIL_DISPLAYED] = "MsUntilDisplayed",
  [EMBER_COUNTER_PC_LATENCY] = "PcLatency",    [EMBER_COUNTER_SYNC_INTERVAL] = "SyncInterval",
};

/* A sensor's name is unique only within its type. */
static const struct
{
  const char *type, *name;
  EmberFrameCounter counter;
} sensors[] = {
  { "Load", "CPU Total", EMBER_COUNTER_CPU_LOAD },
  { "Load", "CPU Max", EMBER_COUNTER_THREAD_LOAD },
  { "Load", "GPU Core", EMBER_COUNTER_GPU_LOAD },
  { "Clock", "CPU Max Clock", EMBER_COUNTER_CPU_CLOCK },
  { "Clock", "CPU Max", EMBER_COUNTER_CPU_CLOCK },
  { "Clock", "GPU Core", EMBER_COUNTER_GPU_CLOCK },
  { "Clock", "GPU Memory", EMBER_COUNTER_MEMORY_CLOCK },
  { "Temperature", "CPU Package", EMBER_COUNTER_CPU_TEMPERATURE },
  { "Temperature", "GPU Core", EMBER_COUNTER_GPU_TEMPERATURE },
  { "Power", "CPU Package", EMBER_COUNTER_CPU_POWER },
  { "Power", "GPU Power", EMBER_COUNTER_GPU_POWER },
  { "Power", "GPU Total", EMBER_COUNTER_GPU_POWER },
};

static const struct
{
  const char *key, *label;
} facts[] = {
  { "GameName", N_ ("Game") },           { "Comment", N_ ("Comment") },
  { "Processor", N_ ("CPU") },           { "GPU", N_ ("GPU") },
  { "GPUDriverVersion", N_ ("Driver") }, { "OS", N_ ("System") },
  { "ApiInfo", N_ ("Graphics API") },    { "ResolutionInfo", N_ ("Resolution") },
  { "CreationDate", N_ ("Recorded") },
};

static gboolean
sniff (const EmberInput *input)
{
  const char *head = input->head;

  return strstr (head, "\"Runs\"") && strstr (head, "\"CaptureData\"") && !strstr (head, "\"traceEvents\"");
}

/* Returns: the JSON null for a member that is missing */
static EmberToken
get_member (const EmberToken *object, const char *name)
{
  static const char null[EMBER_JSON_PADDING] = "null";
  EmberToken value;

  return ember_json_find_member (object, name, &value) ? value : (EmberToken){ null, strlen (null), EMBER_TOKEN_OTHER };
}

/* Returns: (transfer full): "" for what is no string */
static char *
get_text (const EmberToken *object, const char *name)
{
  EmberToken value = get_member (object, name);
  g_autoptr (GString) text = g_string_new (NULL);

  if (value.type == EMBER_TOKEN_STRING || value.type == EMBER_TOKEN_ESCAPED_STRING)
    ember_token_append (&value, text);
  return g_utf8_make_valid (text->str, -1);
}

/* Returns: where ember_json_next() starts; at its end at once, for what is no array or object */
static const char *
enter (EmberToken token)
{
  return token.type == EMBER_TOKEN_OTHER ? token.text : "";
}

/* An item that is "NaN", null or negative gives NAN. */
static gboolean
next_number (const char **cursor, double *number)
{
  EmberToken item;
  char *end = NULL;

  *number = NAN;
  if (!ember_json_next (cursor, NULL, &item))
    return FALSE;

  double read = g_ascii_strtod (item.text, &end);
  if (item.length > 0 && end == item.text + item.length && read >= 0 && isfinite (read))
    *number = read;
  return TRUE;
}

/* Arrays can differ in length; the frame times decide. */
static void
read_frames (EmberFrameChain *chain, const EmberToken *data, EmberBuilder *builder)
{
  const char *times = enter (get_member (data, "MsBetweenPresents")),
             *shown = enter (get_member (data, "MsBetweenDisplayChange"));
  guint64 n_bad = 0;

  for (EmberFrameRow row = { .elapsed = EMBER_ABSENT }; next_number (&times, &row.time);)
    {
      next_number (&shown, &row.displayed_ms);
      n_bad += isnan (row.time) ? 1 : 0;
      g_array_append_val (chain->rows, row);
    }
  ember_builder_note_full (builder, EMBER_NOTE_BAD_ROW, EMBER_NO_POSITION, n_bad, NULL);
  for (EmberFrameCounter counter = 0; counter < EMBER_N_COUNTERS; counter++)
    {
      const char *cursor = columns[counter] ? enter (get_member (data, columns[counter])) : NULL;
      double value = NAN;

      for (guint i = 0; cursor && i < chain->rows->len; i++)
        {
          next_number (&cursor, &value);
          ember_counters_add (chain->counters, counter, i, value);
        }
    }
}

static EmberFrameCounter
identify_sensor (const EmberToken *sensor)
{
  g_autofree char *type = get_text (sensor, "Type"), *name = get_text (sensor, "Name");

  for (guint i = 0; i < G_N_ELEMENTS (sensors); i++)
    if (g_str_equal (type, sensors[i].type) && g_str_equal (name, sensors[i].name))
      return sensors[i].counter;
  return EMBER_N_COUNTERS;
}

/* The sensors' clock starts at the end of the first frame. A reading is about the time since the one before. */
static void
read_sensors (EmberFrameChain *chain, const EmberToken *all)
{
  const EmberToken clock = get_member (all, "MeasureTime"), moments = get_member (&clock, "Values");
  double first_ms = chain->rows->len > 0 ? fmax (0, g_array_index (chain->rows, EmberFrameRow, 0).time) : 0;
  const char *cursor = enter (*all);

  chain->sensors = ember_counters_new ();
  for (EmberToken key, sensor; ember_json_next (&cursor, &key, &sensor);)
    {
      EmberFrameCounter counter = identify_sensor (&sensor);
      if (counter == EMBER_N_COUNTERS || chain->sensors[counter])
        continue;

      const char *times = enter (moments), *values = enter (get_member (&sensor, "Values"));
      gint64 since = 0;
      for (double seconds, value; next_number (&times, &seconds) && next_number (&values, &value);)
        {
          ember_counters_add (chain->sensors, counter, since, value);
          since = MAX (since, ember_round (seconds * 1e9 + first_ms * 1e6));
        }
    }
}

static guint
count_items (EmberToken array)
{
  const char *cursor = enter (array);
  guint count = 0;

  for (EmberToken item; ember_json_next (&cursor, NULL, &item);)
    count++;
  return count;
}

static gboolean
read_runs (const EmberToken *runs, const char *process, gsize held_bytes, EmberBuilder *builder, GError **error)
{
  const char *cursor = enter (*runs);
  guint n_runs = count_items (*runs), number = 0;

  for (EmberToken run; ember_json_next (&cursor, NULL, &run);)
    {
      const EmberToken data = get_member (&run, "CaptureData"), readings = get_member (&run, "SensorData2");
      g_autofree char *label = g_strdup_printf ("%s (run %u)", process, ++number);
      g_autoptr (EmberFrameChain) chain = ember_frame_chain_new (process, label);

      held_bytes += (gsize) count_items (get_member (&data, "MsBetweenPresents")) * BYTES_PER_FRAME;
      if (!ember_builder_check_room (builder, held_bytes, error))
        return FALSE;
      read_frames (chain, &data, builder);
      read_sensors (chain, &readings);
      ember_frame_chain_add_series (chain, builder, n_runs > 1 ? label : process);
    }
  return TRUE;
}

static void
add_facts (const EmberToken *info, EmberBuilder *builder)
{
  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    {
      g_autofree char *value = get_text (info, facts[i].key);

      ember_builder_add_fact (builder, facts[i].label, g_str_equal (value, "unknown") ? NULL : value);
    }
}

/* Returns: (transfer full) (nullable): padded for the tokenizer */
static GString *
read_text (EmberInput *input, GError **error)
{
  g_autoptr (GBytes) bytes = ember_input_read_all (input, LARGEST_FILE, error);
  GString *text = bytes ? g_string_new_len (g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes)) : NULL;

  if (text)
    ember_json_pad (text);
  return text;
}

/* The file is written at once when a capture ends, so one that is not whole is refused. */
static gboolean
read_capture (EmberInput *input, EmberBuilder *builder, GError **error)
{
  g_autoptr (GString) text = read_text (input, error);
  if (!text)
    return FALSE;

  EmberToken root;
  const char *stop = text->str, *end = ember_json_scan_value (ember_json_skip_space (text->str), &root, &stop);
  if (!end)
    return ember_fail (error, EMBER_ERROR_DAMAGED, _ ("The CapFrameX capture is cut or is not valid JSON, at byte %s"),
                       ember_format_count (stop - text->str).text);
  if (*ember_json_skip_space (end))
    ember_builder_note (builder, EMBER_NOTE_SKIPPED, EMBER_BYTE ((guint64) (end - text->str)));

  const EmberToken info = get_member (&root, "Info"), runs = get_member (&root, "Runs");
  g_autofree char *process = get_text (&info, "ProcessName");
  add_facts (&info, builder);
  return read_runs (&runs, *process ? process : "CapFrameX", text->len, builder, error);
}

const EmberFormat ember_format_capframex = { "capframex", sniff, read_capture };
