/* "[PERF] label: wall=1.0ms cpu=0.5ms (CPU-bound) start=2.0ms thread=main" and "[FPS] 60.0", amid any other output. */
#include "base/ember-units.h"
#include "import/ember-decimals.h"
#include "import/log/ember-log.h"

#include <glib/gi18n.h>

/* Times are printed to a tenth of a millisecond. */
#define ROUNDING (50 * EMBER_MICROSECOND)

typedef enum
{
  WALL,
  CPU,
  START,
  CLASS,
  THREAD,
  N_FIELDS
} Field;

static const char *const keys[N_FIELDS] = { "wall=", "cpu=", " start=", "-bound", " thread=" };

typedef struct
{
  gint64 wall, cpu, start, in_children;
  guint32 name, thread, indent;
  guint32 parent, first_child, next_sibling, total;
  guint64 line;
  guint8 flags;
} Block;

typedef struct
{
  EmberLog *log;
  GArray *untimed, *timed; /* of Block, as printed: children first */
  GArray *waiting;         /* indented blocks whose parent has not come yet */
  GArray *fps;
  /* How the records so far were printed. */
  char decimal_mark; /* 0 until a number has shown it */
  guint n_blocks, n_with[N_FIELDS];
  EmberDecimals start_decimals, fps_decimals;
  gboolean starts_have_units;
} Reader;

static gpointer
start (EmberLog *log)
{
  const Reader reader = { log, g_array_new (FALSE, FALSE, sizeof (Block)), g_array_new (FALSE, FALSE, sizeof (Block)),
                          g_array_new (FALSE, FALSE, sizeof (guint32)) };

  return g_memdup2 (&reader, sizeof reader);
}

static Block *
get_block (const Reader *self, guint32 index)
{
  return &g_array_index (self->untimed, Block, index);
}

/* "9,000" is nine or nine thousand: the marks of the log's other numbers decide. */
static char
choose_mark (Reader *self, const char *text, gsize length)
{
  char mark = ember_find_decimal_mark (text);

  if (mark != '?')
    return mark;
  if (self->decimal_mark)
    return self->decimal_mark;
  if (memchr (text, ',', length))
    {
      g_autofree char *number = g_strndup (text, length);

      ember_log_refuse (
          self->log,
          _ ("On line %lu, “%s” could have a decimal mark or a thousands separator; print numbers with a decimal point"),
          number);
    }
  return '.';
}

static void
learn_mark (Reader *self, const char *number)
{
  char mark = ember_find_decimal_mark (number);

  if (mark && mark != '?' && ember_count_decimals (number) > 0)
    self->decimal_mark = mark;
}

/* Copies the number at @text, with a point and no digit groups, and its unit. */
static void
copy_quantity (Reader *self, const char *text, char *word, gsize size)
{
  gsize length = strspn (text, "0123456789.,"), filled = 0;
  char mark = choose_mark (self, text, length);

  if (text[length] == ' ' && ember_after (text + length, " ms"))
    length++;
  length += strcspn (text + length, " \t\"';,([");
  while (length > 0 && text[length - 1] == ',')
    length--;
  for (gsize i = 0; i < length && filled < size - 1; i++)
    if (text[i] == mark || !strchr (" .,", text[i]))
      word[filled++] = (char) (text[i] == mark ? '.' : text[i]);
  word[filled] = '\0';
}

/* Returns: what follows the key of @field, or NULL */
static const char *
find_field (const char *fields, Field field)
{
  const char *at = strcasestr (fields, keys[field]);

  return at ? at + strlen (keys[field]) : NULL;
}

static gint64
read_time (Reader *self, const char *text, int default_scale)
{
  char word[48];
  gint64 ns;

  if (!text)
    return EMBER_ABSENT;
  copy_quantity (self, text, word, sizeof word);
  return ember_parse_time (word, default_scale, &ns) && ns >= 0 ? ns : EMBER_ABSENT;
}

/* The printed class was computed before rounding, so it is trusted over the figures. */
static guint8
find_class (const char *fields, const Block *block)
{
  if (strcasestr (fields, "(CPU-bound"))
    return EMBER_FLAG_CPU_BOUND;
  if (strcasestr (fields, "-bound"))
    return EMBER_FLAG_IO_BOUND;
  if (block->cpu == EMBER_ABSENT)
    return 0;
  return block->cpu > block->wall / 2 ? EMBER_FLAG_CPU_BOUND : EMBER_FLAG_IO_BOUND;
}

static void
note_orphan (Reader *self, const Block *block)
{
  ember_builder_note (self->log->builder, EMBER_NOTE_ORPHAN_BLOCK, EMBER_LINE (block->line));
}

static void
adopt_children (Reader *self, guint32 index)
{
  Block *parent = get_block (self, index);
  gint64 room = parent->wall + ROUNDING;

  while (self->waiting->len > 0)
    {
      guint32 newest = g_array_index (self->waiting, guint32, self->waiting->len - 1);
      Block *child = get_block (self, newest);
      gint64 least = MAX (child->wall - ROUNDING, 0);

      if (child->indent <= parent->indent)
        break;
      g_array_set_size (self->waiting, self->waiting->len - 1);
      if (least > room)
        {
          note_orphan (self, child);
          continue;
        }
      room -= least;
      parent->in_children += child->wall;
      child->parent = index;
      child->next_sibling = parent->first_child;
      parent->first_child = newest;
    }
  if (parent->indent > 0)
    g_array_append_val (self->waiting, index);
}

static const char *
find_last_wall (const char *text)
{
  const char *last = NULL;

  for (const char *colon = strchr (text, ':'); colon; colon = strchr (colon + 1, ':'))
    if (ember_after (ember_skip_blanks (colon + 1), "wall="))
      last = colon;
  return last ? last : strcasestr (text, " wall=");
}

static guint32
measure_indent (const char *text, const char *label)
{
  guint32 indent = 0;

  for (const char *at = text + 1; at < label; at++)
    indent += *at == '\t' ? 2 : 1;
  return indent;
}

static gboolean
has_unit (const char *number)
{
  return g_ascii_isalpha (*ember_skip_blanks (number + strspn (number, "0123456789.,")));
}

static gboolean
is_start_of_known_thread (const Reader *self, const char *name)
{
  gboolean is_start = !*name;

  for (guint i = 0; i < self->timed->len; i++)
    {
      const char *known = ember_builder_string (self->log->builder, g_array_index (self->timed, Block, i).thread);

      if (g_str_equal (known, name))
        return FALSE;
      is_start |= g_str_has_prefix (known, name);
    }
  return is_start;
}

/* A record that the file ends in is cut if it stops inside a field, or lacks what all records before it had. */
static gboolean
is_block_cut (const Reader *self, const char *fields, const char *const *values, const Block *block)
{
  const char *last_word = strrchr (fields, ' '), *open = strrchr (fields, '(');

  for (Field field = 0; field < N_FIELDS; field++)
    if (!values[field] && self->n_blocks > 0 && self->n_with[field] == self->n_blocks)
      return TRUE;
  if ((open && !strchr (open, ')')) || (values[CPU] && block->cpu == EMBER_ABSENT))
    return TRUE;
  if (values[THREAD])
    return is_start_of_known_thread (self, values[THREAD]);
  if (last_word
      && (g_str_has_prefix (" cpu=", last_word) || g_str_has_prefix (keys[START], last_word)
          || g_str_has_prefix (keys[THREAD], last_word)))
    return TRUE;
  if (values[START])
    return block->start == EMBER_ABSENT || ember_decimals_are_missing (&self->start_decimals, values[START], 1)
           || (self->starts_have_units && !has_unit (values[START]));
  return FALSE;
}

static void
learn_block (Reader *self, const char *const *values)
{
  self->n_blocks++;
  for (Field field = 0; field < N_FIELDS; field++)
    self->n_with[field] += values[field] != NULL;
  if (values[START])
    {
      ember_decimals_learn (&self->start_decimals, values[START]);
      self->starts_have_units = has_unit (values[START]);
    }
}

/* A program may put the tag before its own remarks too, which is no loss. */
static gboolean
skip_record (Reader *self, const EmberLine *line, gboolean had_figures)
{
  if (had_figures || (line->is_unterminated && self->log->is_claimed))
    ember_note_bad_line (self->log->builder, line);
  else
    ember_builder_note_full (self->log->builder, EMBER_NOTE_SKIPPED, EMBER_LINE (line->number), 1,
                             _ ("a tagged line with no figures"));
  return FALSE;
}

static gboolean
take_block (Reader *self, const EmberLine *line, const char *text)
{
  EmberBuilder *builder = self->log->builder;
  const char *label = ember_skip_blanks (text), *fields = find_last_wall (label), *values[N_FIELDS];

  if (!fields)
    return skip_record (self, line, strcasestr (label, "wall") || find_field (label, CPU) || find_field (label, CLASS));
  for (Field field = 0; field < N_FIELDS; field++)
    if ((values[field] = find_field (fields, field)) && field <= START)
      learn_mark (self, values[field]);

  Block block = { .wall = read_time (self, values[WALL], -1),
                  .cpu = read_time (self, values[CPU], -1),
                  .start = read_time (self, values[START], 9),
                  .indent = measure_indent (text, label),
                  .parent = EMBER_NONE,
                  .first_child = EMBER_NONE,
                  .next_sibling = EMBER_NONE,
                  .line = line->number };
  ember_log_claim (self->log, "perf-log");
  if (block.wall == EMBER_ABSENT || (line->is_unterminated && is_block_cut (self, fields, values, &block)))
    {
      ember_note_bad_line (builder, line);
      return TRUE;
    }
  if (values[START] && block.start == EMBER_ABSENT)
    ember_builder_note (builder, EMBER_NOTE_UNTIMED, EMBER_LINE (line->number));
  learn_block (self, values);
  block.flags = find_class (fields, &block);
  block.name = ember_builder_intern (builder, label, fields - label);
  block.thread = ember_builder_intern (builder, values[THREAD] ? values[THREAD] : "Main", -1);
  self->log->pending_bytes += sizeof block + sizeof (EmberTotal);
  g_array_append_val (block.start == EMBER_ABSENT ? self->untimed : self->timed, block);
  if (block.start == EMBER_ABSENT)
    adopt_children (self, self->untimed->len - 1);
  return TRUE;
}

static gboolean
take_fps (Reader *self, const EmberLine *line, const char *text)
{
  char word[48];
  gint64 millionths;

  text += strspn (text, " \t:=");
  learn_mark (self, text);
  copy_quantity (self, text, word, sizeof word);
  if (!ember_parse_scaled (word, 6, &millionths) || millionths < 0)
    return skip_record (
        self, line, !g_ascii_isalpha (*word) || !g_ascii_strcasecmp (word, "nan") || !g_ascii_strcasecmp (word, "inf"));
  ember_log_claim (self->log, "perf-log");
  if (line->is_unterminated && ember_decimals_are_missing (&self->fps_decimals, text, 1))
    return skip_record (self, line, TRUE);
  ember_decimals_learn (&self->fps_decimals, text);
  if (!self->fps)
    self->fps = ember_builder_add_series (self->log->builder, "[FPS]", EMBER_SERIES_FPS_SAMPLES, FALSE);

  const EmberPoint point = { self->fps->len * EMBER_SECOND, (double) millionths / 1e6 };
  g_array_append_val (self->fps, point);
  self->log->pending_bytes += sizeof point;
  return TRUE;
}

static const char *
find_tag (const char *text)
{
  for (const char *at = strchr (text, '['); at; at = strchr (at + 1, '['))
    if (g_ascii_isalpha (at[1]) && (ember_after (at, "[PERF]") || ember_after (at, "[FPS]")))
      return at;
  return NULL;
}

static gboolean
ends_inside_tag (const Reader *self, const EmberLine *line)
{
  const char *open = strrchr (line->text, '[');

  return open && (self->n_blocks > 0 || self->fps)
         && (g_str_has_prefix ("[PERF", open) || g_str_has_prefix ("[FPS", open));
}

/* Threads that print at the same time leave several records on one line. A label may hold a tag of its own. */
static gboolean
take (gpointer reader, const EmberLine *line)
{
  gboolean was_taken = FALSE;

  for (const char *tag = find_tag (line->text), *next; tag; tag = next)
    {
      const char *label = ember_after (tag, "[PERF]"), *text = strchr (tag, ']') + 1;
      const char *figures = label ? strcasestr (label, "wall=") : text;

      next = figures ? find_tag (figures) : NULL;

      g_autofree char *record = next ? g_strndup (text, (gsize) (next - text)) : g_strdup (text);
      was_taken |= label ? take_block (reader, line, g_strchomp (record)) : take_fps (reader, line, record);
    }
  if (line->is_unterminated && ends_inside_tag (reader, line))
    ember_note_bad_line (((Reader *) reader)->log->builder, line);
  return was_taken;
}

static void
add_total (Reader *self, Block *block)
{
  EmberTotal *total = ember_builder_add_total (self->log->builder, EMBER_KIND_OP, block->name, &block->total);

  total->parent = block->parent == EMBER_NONE ? EMBER_NONE : get_block (self, block->parent)->total;
  total->flags = block->flags;
  total->calls = 1;
  total->total = total->min = total->max = block->wall;
  total->self = MAX (block->wall - block->in_children, 0);
  total->cpu = block->cpu;
}

/* Parents first, and without recursion. */
static void
add_tree (Reader *self, guint32 root)
{
  for (guint32 index = root; index != EMBER_NONE;)
    {
      Block *block = get_block (self, index);

      add_total (self, block);
      index = block->first_child;
      for (; index == EMBER_NONE && block->parent != EMBER_NONE; block = get_block (self, block->parent))
        index = block->next_sibling;
    }
}

static EmberTrack *
get_track (EmberBuilder *builder, const Block *block)
{
  /* Apart from the processes of any other profile in the same log. */
  EmberGroup *process = ember_builder_get_process (builder, -1);
  EmberTrack *track = ember_builder_get_track (builder, process, EMBER_TRACK_THREAD, block->thread);

  process->name = ember_builder_intern (builder, "[PERF]", -1);
  track->name = block->thread;
  return track;
}

static void
add_slice (EmberBuilder *builder, const Block *block)
{
  EmberSlice *slice = ember_builder_add_slice (builder, get_track (builder, block), EMBER_KIND_OP, block->name,
                                               block->start, block->wall);
  EmberDetail detail = EMBER_DETAIL_INIT;

  detail.cpu = block->cpu;
  slice->flags |= block->flags;
  slice->detail = ember_builder_add_detail (builder, &detail);
}

static int
compare_blocks (gconstpointer one, gconstpointer other)
{
  const Block *a = one, *b = other;

  if (a->thread != b->thread)
    return EMBER_COMPARE (a->thread, b->thread);
  return a->start != b->start ? EMBER_COMPARE (a->start, b->start) : EMBER_COMPARE (b->wall, a->wall);
}

static gint64
end_of (const Block *block)
{
  return block->start + block->wall;
}

/* A start and a length that were rounded apart make a block stick out of its parent, or into the block before it, by
 * one last digit. Lengths are what is measured, so it is the start that gives way. */
static void
settle_starts (GArray *blocks)
{
  g_autoptr (GPtrArray) open = g_ptr_array_new ();

  for (guint i = 0; i < blocks->len; i++)
    {
      Block *block = &g_array_index (blocks, Block, i);
      const Block *parent = NULL;
      gint64 earliest = 0;

      if (i > 0 && block[-1].thread != block->thread)
        g_ptr_array_set_size (open, 0);
      for (; open->len > 0; g_ptr_array_set_size (open, (int) open->len - 1), parent = NULL)
        {
          parent = open->pdata[open->len - 1];
          if (end_of (parent) > block->start
              && (end_of (block) <= end_of (parent) || end_of (parent) - block->start > 2 * ROUNDING))
            break;
          earliest = MAX (earliest, end_of (parent));
        }
      block->start = MAX (block->start, earliest);
      if (parent && end_of (block) > end_of (parent) && end_of (block) - end_of (parent) <= 2 * ROUNDING
          && end_of (parent) - block->wall >= MAX (earliest, parent->start))
        block->start = end_of (parent) - block->wall;
      g_ptr_array_add (open, block);
    }
}

static void
finish (gpointer reader)
{
  Reader *self = reader;

  for (guint i = 0; i < self->waiting->len; i++)
    note_orphan (self, get_block (self, g_array_index (self->waiting, guint32, i)));
  for (guint32 i = 0; i < self->untimed->len; i++)
    if (get_block (self, i)->parent == EMBER_NONE)
      add_tree (self, i);
  /* Backwards, so that of two blocks with the same times the outer comes first. */
  g_autoptr (GArray) timed = g_array_sized_new (FALSE, FALSE, sizeof (Block), self->timed->len);
  for (guint i = self->timed->len; i > 0; i--)
    {
      const Block *block = &g_array_index (self->timed, Block, i - 1);

      get_track (self->log->builder, block);
      g_array_append_vals (timed, block, 1);
    }
  g_array_sort (timed, compare_blocks);
  settle_starts (timed);
  for (guint i = 0; i < timed->len; i++)
    add_slice (self->log->builder, &g_array_index (timed, Block, i));
  g_array_unref (self->untimed);
  g_array_unref (self->timed);
  g_array_unref (self->waiting);
  g_free (self);
}

const EmberLogReader ember_perf_reader = { start, take, finish };
