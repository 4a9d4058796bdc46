#include "import/log/ember-ncu.h"

#include "base/ember-units.h"
#include "import/ember-decimals.h"

#include <glib/gi18n.h>

enum
{
  WARP_SIZE = 32,
  SHARED_MEMORY_GRAIN = 16, /* a size in Kbyte is rounded to ten bytes, and real ones are multiples of this */
  N_VALUES = 3
};

/* A launch's figures wait until it ends, as any of them may show which decimal mark the others have. */
typedef struct
{
  guint32 section, name, unit;
  const char *values[N_VALUES]; /* mean, least and greatest */
  guint64 line;
} Figure;

struct _EmberNcu
{
  EmberLog *log;
  char decimal_mark, resaved_separator; /* 0 until known */
  guint32 n_launches;
  EmberMetric launch; /* what its metrics share; it has no kernel before the first */
  EmberGroup *device;
  EmberDetail detail;
  EmberMetric duration;
  GArray *figures;
  GStringChunk *texts;
};

EmberNcu *
ember_ncu_new (EmberLog *log)
{
  const EmberNcu self = { log, .figures = g_array_new (FALSE, FALSE, sizeof (Figure)),
                          .texts = g_string_chunk_new (1 << 12) };

  return g_memdup2 (&self, sizeof self);
}

void
ember_ncu_set_resaved (EmberNcu *self, char separator)
{
  self->resaved_separator = separator;
}

static gboolean
is_number (const char *text)
{
  return g_ascii_isdigit (text[*text == '-']) && !text[strspn (text, "0123456789.,' eE+-\xe2\x80\xaf")];
}

/* Nsight Compute prints two or six decimals, so in its own output three digits are a group. */
static char
choose_mark (EmberNcu *self, const char *text, guint64 line)
{
  char mark = ember_find_decimal_mark (text);

  if (mark != '?')
    return mark;
  if (self->decimal_mark)
    return self->decimal_mark;
  if (self->resaved_separator == ',')
    return '.';
  if (self->resaved_separator && !self->log->error)
    {
      const EmberLine *current = self->log->line;

      self->log->line = &(EmberLine){ .number = line };
      ember_log_refuse (
          self->log,
          _ ("On line %lu, “%s” could have a decimal mark or a thousands separator; save the file without thousands separators, with commas between cells"),
          text);
      self->log->line = current;
    }
  return 0;
}

/* Returns: NAN for a word, "n/a" or nothing */
static double
read_number (EmberNcu *self, const char *text, guint64 line)
{
  char digits[64], *end;
  guint length = 0;

  if (!is_number (text) || strlen (text) >= sizeof digits)
    return NAN;

  char mark = choose_mark (self, text, line);
  for (const char *at = text; *at; at++)
    if (*at == mark || g_ascii_isalnum (*at) || *at == '-')
      digits[length++] = (char) (*at == mark ? '.' : *at);
  digits[length] = '\0';

  double number = g_ascii_strtod (digits, &end);
  return *end ? NAN : number;
}

/* Takes the prefix off one side of a unit. Returns: the power of ten that it stood for */
static int
reduce_word (const char *word, gboolean is_divisor, GString *base)
{
  static const char *const times[][2] = {
    { "ns", "nsecond" }, { "us", "usecond" }, { "ms", "msecond" }, { "s", "second" }
  };
  static const char *const scaled[] = { "byte", "hz", NULL };
  static const char prefixes[] = "KMGTP";
  const char *prefix = *word ? strchr (prefixes, *word) : NULL;

  for (int i = 0; i < (int) G_N_ELEMENTS (times); i++)
    if (g_str_equal (word, times[i][0]) || g_str_equal (word, times[i][1]))
      {
        g_string_append (base, is_divisor ? "s" : "ns");
        return 3 * i - (is_divisor ? 9 : 0);
      }
  if (prefix && !g_strv_contains (scaled, word + 1))
    prefix = NULL;
  g_string_append (base, prefix ? word + 1 : word);
  return prefix ? 3 * (int) (prefix - prefixes + 1) : 0;
}

/* Returns: the power of ten from @unit to @base */
static int
reduce_unit (const char *unit, GString *base)
{
  g_auto (GStrv) words = g_strsplit (unit, "/", 2);
  int power = words[0] ? reduce_word (words[0], FALSE, base) : 0;

  if (words[0] && words[1])
    power -= reduce_word (words[1], TRUE, g_string_append_c (base, '/'));
  if (g_str_equal (base->str, "byte/s") || g_str_equal (base->str, "cycle/s"))
    g_string_assign (base, *base->str == 'b' ? "B/s" : "hz");
  return power;
}

/* 5.18 us is 5180 ns, not a hair less. */
static double
scale (double number, int power)
{
  double scaled = number * pow (10, power);

  return power > 0 && fabs (scaled - round (scaled)) < fabs (scaled) * 1e-13 ? round (scaled) : scaled;
}

static gboolean
is_called (const char *name, const char *title, const char *raw_name)
{
  return g_str_equal (name, title) || g_str_equal (name, raw_name);
}

static void
describe_device (EmberGroup *device, const char *name, guint32 count)
{
  const char *attribute = ember_after (name, "device__attribute_");

  if (is_called (name, "# SMs", "device__attribute_multiprocessor_count"))
    device->multiprocessors = count;
  else if (g_strcmp0 (attribute, "max_warps_per_multiprocessor") == 0)
    device->capacity.threads = count * WARP_SIZE;
  else if (g_strcmp0 (attribute, "max_blocks_per_multiprocessor") == 0)
    device->capacity.blocks = count;
  else if (g_strcmp0 (attribute, "max_registers_per_multiprocessor") == 0)
    device->capacity.registers = count;
  else if (g_strcmp0 (attribute, "max_shared_memory_per_multiprocessor") == 0)
    device->capacity.shared_memory = count;
}

static void
describe_launch (EmberNcu *self, const EmberMetric *metric, gboolean was_scaled)
{
  const char *name = ember_builder_string (self->log->builder, metric->name);
  double grain = was_scaled ? SHARED_MEMORY_GRAIN : 1;

  if (is_called (name, "Duration", "gpu__time_duration.sum") && metric->average >= 0
      && g_str_equal (ember_builder_string (self->log->builder, metric->unit), "ns"))
    self->duration = *metric;
  if (!(metric->average >= 0 && metric->average * WARP_SIZE < G_MAXINT32))
    return;

  guint32 count = (guint32) (round (metric->average / grain) * grain);
  if (is_called (name, "Registers Per Thread", "launch__registers_per_thread"))
    self->detail.registers = count;
  else if (is_called (name, "Static Shared Memory Per Block", "launch__shared_mem_per_block_static"))
    self->detail.static_smem = count;
  else if (is_called (name, "Dynamic Shared Memory Per Block", "launch__shared_mem_per_block_dynamic"))
    self->detail.dynamic_smem = count;
  else if (is_called (name, "Block Size", "launch__block_size") && self->detail.block[0] == 0)
    memcpy (self->detail.block, (guint32[]){ count, 1, 1 }, sizeof self->detail.block);
  else if (is_called (name, "Grid Size", "launch__grid_size") && self->detail.grid[0] == 0)
    memcpy (self->detail.grid, (guint32[]){ count, 1, 1 }, sizeof self->detail.grid);
  else if (self->device)
    describe_device (self->device, name, count);
}

static void
add_metric (EmberNcu *self, const Figure *figure)
{
  EmberBuilder *builder = self->log->builder;
  g_autoptr (GString) unit = g_string_new (NULL);
  int power = reduce_unit (ember_builder_string (builder, figure->unit), unit);
  EmberMetric metric = self->launch;
  double *numbers[N_VALUES] = { &metric.average, &metric.min, &metric.max };

  for (guint i = 0; i < N_VALUES; i++)
    *numbers[i] = scale (read_number (self, figure->values[i], figure->line), power);
  if (!isfinite (metric.average))
    return;
  metric.name = figure->name;
  metric.section = figure->section;
  metric.unit = ember_builder_intern (builder, unit->str, -1);
  ember_builder_add_metric (builder, &metric);
  describe_launch (self, &metric, power > 0);
}

static void
add_total (EmberNcu *self)
{
  guint32 detail = ember_builder_add_detail (self->log->builder, &self->detail);
  EmberTotal *total = ember_builder_add_total (self->log->builder, EMBER_KIND_KERNEL, self->launch.kernel, NULL);

  total->device = self->device;
  total->detail = detail;
  total->launch = self->launch.launch;
  total->calls = self->launch.invocations;
  if (!self->duration.name)
    return;
  total->total = total->self = ember_round (self->duration.average * (double) total->calls);
  total->min = ember_round (self->duration.min);
  total->max = ember_round (self->duration.max);
}

static void
end_launch (EmberNcu *self)
{
  for (guint i = 0; i < self->figures->len; i++)
    add_metric (self, &g_array_index (self->figures, Figure, i));
  if (self->launch.kernel)
    add_total (self);
  g_array_set_size (self->figures, 0);
  g_string_chunk_clear (self->texts);
}

void
ember_ncu_free (EmberNcu *self)
{
  end_launch (self);
  g_array_unref (self->figures);
  g_string_chunk_free (self->texts);
  g_free (self);
}

/* Reads up to @count whole numbers, whatever stands between them. Returns: how many there were */
static guint
read_counts (const char *text, guint32 *counts, guint count)
{
  guint found = 0;

  for (gint64 number; text && found < count && *(text += strcspn (text, "0123456789"));)
    {
      text = ember_read_digits (text, &number);
      counts[found++] = (guint32) MIN (number, G_MAXINT32);
    }
  return found;
}

static void
choose_device (EmberNcu *self, const EmberNcuLaunch *launch)
{
  guint32 number = 0, capability[2] = { 0, 0 };

  self->device =
      read_counts (launch->device, &number, 1) ? ember_builder_get_device (self->log->builder, number) : NULL;
  if (self->device && read_counts (launch->capability, capability, 2))
    {
      self->device->capacity.major = capability[0];
      self->device->capacity.minor = capability[1];
    }
}

void
ember_ncu_begin_launch (EmberNcu *self, const EmberNcuLaunch *launch)
{
  guint32 id = self->n_launches++, invocations = 1;

  end_launch (self);
  ember_log_claim (self->log, "ncu");
  choose_device (self, launch);
  read_counts (launch->id, &id, 1);
  read_counts (launch->invocations, &invocations, 1);
  self->launch =
      (EmberMetric){ self->device,
                     ember_builder_intern (self->log->builder, *launch->kernel ? launch->kernel : "[unnamed]", -1),
                     .launch = id, .instance = EMBER_NONE, .invocations = MAX (invocations, 1) };
  self->duration.name = 0;
  self->detail = EMBER_DETAIL_INIT;
  read_counts (launch->context, &self->detail.context, 1);
  read_counts (launch->grid, self->detail.grid, 3);
  read_counts (launch->block, self->detail.block, 3);
}

void
ember_ncu_add_figure (EmberNcu *self, const EmberNcuFigure *printed)
{
  EmberBuilder *builder = self->log->builder;
  const char *values[N_VALUES] = { printed->value, printed->min, printed->max };

  if (self->device && g_str_equal (printed->name, "device__attribute_display_name"))
    self->device->name = ember_builder_intern (builder, printed->value, -1);
  if (!self->launch.kernel || !*printed->name || !is_number (printed->value))
    return;

  Figure figure = { ember_builder_intern (builder, printed->section, -1),
                    ember_builder_intern (builder, printed->name, -1),
                    ember_builder_intern (builder, printed->unit, -1), .line = self->log->line->number };
  for (guint i = 0; i < N_VALUES; i++)
    figure.values[i] = g_string_chunk_insert (self->texts, values[i] && *values[i] ? values[i] : printed->value);
  g_array_append_val (self->figures, figure);

  char mark = ember_find_decimal_mark (printed->value);
  if (mark && mark != '?' && !self->decimal_mark)
    self->decimal_mark = mark;
}
