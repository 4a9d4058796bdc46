/* "[PERF] label: wall=1.0ms cpu=0.5ms (CPU-bound) start=2.0ms thread=main" and "[FPS] 60.0", amid any other output. */
#include "base/ember-units.h"
#include "import/log/ember-log.h"

/* Times are printed to a tenth of a millisecond. */
#define ROUNDING (50 * EMBER_MICROSECOND)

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

/* Copies the number at @text and its unit. Commas group digits if there is a point, and otherwise stand for one. */
static void
copy_quantity (const char *text, char *word, gsize size)
{
  gsize length = strspn (text, "0123456789.,"), filled = 0;
  gboolean has_point = memchr (text, '.', length) != NULL;

  if (text[length] == ' ' && ember_after (text + length, " ms"))
    length++;
  length += strcspn (text + length, " \t\"';,([");
  while (length > 0 && text[length - 1] == ',')
    length--;
  for (gsize i = 0; i < length && filled < size - 1; i++)
    if (text[i] != ' ' && !(text[i] == ',' && has_point))
      word[filled++] = (char) (text[i] == ',' ? '.' : text[i]);
  word[filled] = '\0';
}

static gint64
find_time (const char *fields, const char *key, int default_scale)
{
  const char *at = strcasestr (fields, key);
  char word[48];
  gint64 ns;

  if (!at)
    return EMBER_ABSENT;
  copy_quantity (at + strlen (key), word, sizeof word);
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
take_block (Reader *self, const EmberLine *line, const char *text)
{
  EmberBuilder *builder = self->log->builder;
  const char *label = ember_skip_blanks (text), *fields = find_last_wall (label);

  if (!fields)
    {
      if (line->is_unterminated && self->log->is_claimed)
        ember_note_bad_line (builder, line);
      return FALSE;
    }

  const char *thread = strcasestr (fields, " thread=");
  Block block = { .wall = find_time (fields, "wall=", -1),
                  .cpu = find_time (fields, "cpu=", -1),
                  .start = find_time (fields, " start=", 9),
                  .indent = measure_indent (text, label),
                  .parent = EMBER_NONE,
                  .first_child = EMBER_NONE,
                  .next_sibling = EMBER_NONE,
                  .line = line->number };
  ember_log_claim (self->log, "perf-log");
  if (block.wall == EMBER_ABSENT)
    {
      ember_note_bad_line (builder, line);
      return TRUE;
    }
  block.flags = find_class (fields, &block);
  block.name = ember_builder_intern (builder, label, fields - label);
  block.thread = ember_builder_intern (builder, thread ? thread + strlen (" thread=") : "Main", -1);
  self->log->pending_bytes += sizeof block + sizeof (EmberTotal);
  g_array_append_val (block.start == EMBER_ABSENT ? self->untimed : self->timed, block);
  if (block.start == EMBER_ABSENT)
    adopt_children (self, self->untimed->len - 1);
  return TRUE;
}

static gboolean
take_fps (Reader *self, const char *text)
{
  char word[48];
  gint64 millionths;

  copy_quantity (text + strspn (text, " \t:="), word, sizeof word);
  if (!ember_parse_scaled (word, 6, &millionths) || millionths < 0)
    return FALSE;
  ember_log_claim (self->log, "perf-log");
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
      was_taken |= label ? take_block (reader, line, g_strchomp (record)) : take_fps (reader, record);
    }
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

static void
add_slice (EmberBuilder *builder, const Block *block)
{
  /* Apart from the processes of any other profile in the same log. */
  EmberGroup *process = ember_builder_get_process (builder, -1);
  EmberTrack *track = ember_builder_get_track (builder, process, EMBER_TRACK_THREAD, block->thread);
  EmberSlice *slice = ember_builder_add_slice (builder, track, EMBER_KIND_OP, block->name, block->start, block->wall);
  EmberDetail detail = EMBER_DETAIL_INIT;

  process->name = ember_builder_intern (builder, "[PERF]", -1);
  track->name = block->thread;
  detail.cpu = block->cpu;
  slice->flags |= block->flags;
  slice->detail = ember_builder_add_detail (builder, &detail);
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
  for (guint i = self->timed->len; i > 0; i--)
    add_slice (self->log->builder, &g_array_index (self->timed, Block, i - 1));
  g_array_unref (self->untimed);
  g_array_unref (self->timed);
  g_array_unref (self->waiting);
  g_free (self);
}

const EmberLogReader ember_perf_reader = { start, take, finish };
