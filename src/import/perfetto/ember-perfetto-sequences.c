/* What one packet leaves for later ones: interned texts, defaults and clocks. */
#include "import/perfetto/ember-perfetto.h"

enum
{
  CLOCK_WALL = 1,
  CLOCK_BOOT = 6,
  FIRST_OWN_CLOCK = 64,
  LAST_OWN_CLOCK = 127,
  MAX_CLOCKS = 256,
  BYTES_PER_TABLE = 256,
  BYTES_PER_ENTRY = 16
};

void
ember_perfetto_choose_sequence (EmberPerfetto *self, guint64 id)
{
  self->sequence_id = id;
  self->sequence = g_hash_table_lookup (self->sequences, GSIZE_TO_POINTER (id));
  if (self->sequence)
    return;
  self->sequence = g_new0 (EmberPerfettoSequence, 1);
  self->sequence->clocks = g_array_new (FALSE, FALSE, sizeof (EmberPerfettoClock));
  g_hash_table_insert (self->sequences, GSIZE_TO_POINTER (id), self->sequence);
  self->pending_bytes += sizeof (EmberPerfettoSequence);
}

void
ember_perfetto_clear_sequence (EmberPerfettoSequence *sequence)
{
  for (EmberInterned type = 0; type < EMBER_N_INTERNED; type++)
    g_clear_pointer (&sequence->interned[type], g_hash_table_unref);
  memset (sequence->first_words, 0, sizeof sequence->first_words);
  sequence->default_clock = sequence->default_track = 0;
  sequence->has_lost_state = FALSE;
}

void
ember_perfetto_free_sequence (gpointer data)
{
  EmberPerfettoSequence *sequence = data;

  ember_perfetto_clear_sequence (sequence);
  g_array_unref (sequence->clocks);
  g_free (sequence);
}

void
ember_perfetto_read_defaults (EmberPerfetto *self, EmberWire message)
{
  enum
  {
    EVENT_DEFAULTS = 11,
    TRACK = 11,
    CLOCK = 58
  };

  self->sequence->default_clock = ember_wire_find (message, CLOCK).value;
  self->sequence->default_track = ember_wire_find (ember_wire_find (message, EVENT_DEFAULTS).bytes, TRACK).value;
}

guint32
ember_perfetto_add_word (EmberPerfetto *self, EmberWire text)
{
  gsize length = MIN (ember_wire_length (text), EMBER_MAX_TEXT_LENGTH);

  return length > 0 ? ember_strings_intern (self->words, text.at, length) : 0;
}

static void
define (EmberPerfetto *self, EmberInterned type, guint64 id, guint32 word)
{
  GHashTable **table = &self->sequence->interned[type];

  if (id < EMBER_FIRST_IDS)
    {
      self->sequence->first_words[type][id] = word + 1;
      return;
    }
  self->pending_bytes += *table ? BYTES_PER_ENTRY : BYTES_PER_TABLE;
  if (!*table)
    *table = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (*table, GSIZE_TO_POINTER (id), GUINT_TO_POINTER (word + 1));
}

void
ember_perfetto_read_interned (EmberPerfetto *self, EmberWire message)
{
  enum
  {
    ID = 1,
    TEXT = 2
  };
  static const guint32 numbers[EMBER_N_INTERNED] = { 1, 2, 3, 29, 24 };

  for (EmberWireField field; ember_wire_next (&message, &field);)
    for (EmberInterned type = 0; type < EMBER_N_INTERNED; type++)
      if (field.number == numbers[type])
        define (self, type, ember_wire_find (field.bytes, ID).value,
                ember_perfetto_add_word (self, ember_wire_find (field.bytes, TEXT).bytes));
}

guint32
ember_perfetto_get_name (EmberPerfetto *self, guint32 word)
{
  if (word == EMBER_NONE || word == 0)
    return 0;
  if (word >= self->names->len)
    g_array_set_size (self->names, word + 1);

  guint32 *name = &g_array_index (self->names, guint32, word);
  if (!*name)
    *name = ember_builder_intern (self->builder, ember_strings_get (self->words, word), -1);
  return *name;
}

static inline gboolean
is_own_clock (guint64 id)
{
  return id >= FIRST_OWN_CLOCK && id <= LAST_OWN_CLOCK;
}

static inline GArray *
list_clocks (const EmberPerfetto *self, guint64 id)
{
  return is_own_clock (id) ? self->sequence->clocks : self->clocks;
}

/* Returns: (nullable) */
static inline EmberPerfettoClock *
find_clock (const EmberPerfetto *self, guint64 id)
{
  GArray *clocks = list_clocks (self, id);

  for (guint i = 0; i < clocks->len; i++)
    if (g_array_index (clocks, EmberPerfettoClock, i).id == id)
      return &g_array_index (clocks, EmberPerfettoClock, i);
  return NULL;
}

static EmberPerfettoClock
read_clock (EmberWire message)
{
  enum
  {
    ID = 1,
    READING,
    IS_INCREMENTAL,
    UNIT
  };

  return (EmberPerfettoClock){ ember_wire_find (message, ID).value, ember_wire_find (message, READING).value,
                               MAX (ember_wire_find (message, UNIT).value, 1), 0,
                               ember_wire_find (message, IS_INCREMENTAL).value != 0 };
}

enum
{
  SNAPSHOT_CLOCK = 1
};

/* Returns: when the snapshot was taken, on the trace's clock. Until that is known, its first system clock stands in. */
static guint64
time_snapshot (const EmberPerfetto *self, EmberWire message)
{
  guint64 time = 0;
  guint best = 0;

  for (EmberWireField field; ember_wire_next (&message, &field);)
    {
      if (field.number != SNAPSHOT_CLOCK)
        continue;

      const EmberPerfettoClock clock = read_clock (field.bytes);
      const EmberPerfettoClock *known = is_own_clock (clock.id) ? NULL : find_clock (self, clock.id);
      guint rank = known ? 4 : clock.id == CLOCK_BOOT ? 3 : is_own_clock (clock.id) ? 1 : 2;
      if (rank > best)
        time = clock.last * clock.unit + (known ? known->offset : 0);
      best = MAX (best, rank);
    }
  return time;
}

/* A system clock keeps its first offset. Following each later snapshot would add their jitter to durations. */
void
ember_perfetto_read_snapshot (EmberPerfetto *self, EmberWire message)
{
  guint64 time = time_snapshot (self, message);

  for (EmberWireField field; ember_wire_next (&message, &field);)
    {
      if (field.number != SNAPSHOT_CLOCK)
        continue;

      EmberPerfettoClock clock = read_clock (field.bytes), *known = find_clock (self, clock.id);
      clock.offset = time - clock.last * clock.unit;
      if (known && is_own_clock (clock.id))
        *known = clock;
      else if (!known && list_clocks (self, clock.id)->len < MAX_CLOCKS)
        g_array_append_val (list_clocks (self, clock.id), clock);
      self->pending_bytes += known ? 0 : sizeof clock;
      if (!known && clock.id == CLOCK_WALL)
        ember_builder_get_run (self->builder)->epoch = (gint64) -clock.offset;
    }
}

gint64
ember_perfetto_convert_time (EmberPerfetto *self, guint64 id, guint64 timestamp)
{
  if (id == 0)
    id = self->sequence->default_clock ? self->sequence->default_clock : CLOCK_BOOT;

  EmberPerfettoClock *clock = find_clock (self, id);
  if (!clock)
    return is_own_clock (id) ? EMBER_ABSENT : (gint64) timestamp;
  if (clock->is_incremental)
    timestamp = clock->last += timestamp;
  return (gint64) (timestamp * clock->unit + clock->offset);
}
