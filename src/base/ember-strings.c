#include "base/ember-strings.h"

/* Open addressing over (text, length): GHashTable would need a NUL-terminated copy for every look-up. */
typedef struct
{
  const char *text;
  guint32 length, hash;
} Entry;

struct _EmberStrings
{
  GStringChunk *texts;
  GArray *entries;
  guint32 *slots; /* an id, or 0 if free */
  guint32 mask;
  gsize bytes;
};

static inline guint64
mix (guint64 state, const char *text, gsize length)
{
  guint64 word = 0;

  memcpy (&word, text, length);
  state = (state ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return state ^ (state >> 32);
}

static inline guint32
hash_bytes (const char *text, gsize length)
{
  guint64 even = length, odd = 0x2545f491;

  if (length >= 8)
    {
      gsize at = 0;

      for (; at + 16 < length; at += 16)
        {
          even = mix (even, text + at, 8);
          odd = mix (odd, text + at + 8, 8);
        }
      even = mix (even, text + MIN (at, length - 8), 8);
      odd = mix (odd, text + length - 8, 8);
    }
  else if (length >= 4)
    {
      even = mix (even, text, 4);
      odd = mix (odd, text + length - 4, 4);
    }
  else
    even = mix (mix (mix (even, text, 1), text + length / 2, 1), text + length - 1, 1);
  /* Both lanes may have seen the same word, and must not cancel. */
  odd *= G_GUINT64_CONSTANT (0xff51afd7ed558ccd);
  return (guint32) mix (even, (const char *) &odd, 8);
}

guint32
ember_hash_bytes (const void *bytes, gsize length)
{
  return hash_bytes (bytes, length);
}

EmberStrings *
ember_strings_new (void)
{
  EmberStrings *self = g_new0 (EmberStrings, 1);
  const Entry empty = { "", 0, 0 };

  self->texts = g_string_chunk_new (16384);
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_append_val (self->entries, empty);
  self->mask = 255;
  self->slots = g_new0 (guint32, self->mask + 1);
  return self;
}

void
ember_strings_free (EmberStrings *self)
{
  g_string_chunk_free (self->texts);
  g_array_unref (self->entries);
  g_free (self->slots);
  g_free (self);
}

static void
grow (EmberStrings *self)
{
  g_free (self->slots);
  self->mask = self->mask * 2 + 1;
  self->slots = g_new0 (guint32, (gsize) self->mask + 1);
  for (guint32 id = 1; id < self->entries->len; id++)
    {
      guint32 slot = g_array_index (self->entries, Entry, id).hash & self->mask;

      while (self->slots[slot])
        slot = (slot + 1) & self->mask;
      self->slots[slot] = id;
    }
}

guint32
ember_strings_intern (EmberStrings *self, const void *text, gsize length)
{
  if (length == 0)
    return 0;

  guint32 hash = hash_bytes (text, length);
  guint32 slot = hash & self->mask;
  for (; self->slots[slot]; slot = (slot + 1) & self->mask)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, self->slots[slot]);

      if (entry->hash == hash && entry->length == length && memcmp (entry->text, text, length) == 0)
        return self->slots[slot];
    }

  const Entry entry = { g_string_chunk_insert_len (self->texts, text, (gssize) length), (guint32) length, hash };
  guint32 id = self->entries->len;
  g_array_append_val (self->entries, entry);
  self->slots[slot] = id;
  self->bytes += length + sizeof entry + 4 * sizeof *self->slots;
  if (id > self->mask / 3)
    grow (self);
  return id;
}

const char *
ember_strings_get (const EmberStrings *self, guint32 id)
{
  return g_array_index (self->entries, Entry, id).text;
}

guint32
ember_strings_count (const EmberStrings *self)
{
  return self->entries->len;
}

gsize
ember_strings_bytes (const EmberStrings *self)
{
  return self->bytes;
}
