#include "model/ember-args.h"

#include "base/ember-tokens.h"

#include <lz4.h>

enum
{
  CACHED_BLOCKS = 64
};

typedef struct
{
  GBytes *packed;
  guint32 length, first_id, count;
} Block;

struct _EmberArgs
{
  GArray *blocks;
  guint32 next_id;
  gsize bytes;
};

typedef struct
{
  const Block *block;
  char *texts;
  guint32 *offsets;
} Unpacked;

struct _EmberArgsReader
{
  const EmberArgs *args;
  Unpacked cache[CACHED_BLOCKS];
};

EmberArgs *
ember_args_new (void)
{
  EmberArgs *self = g_new0 (EmberArgs, 1);

  self->blocks = g_array_new (FALSE, FALSE, sizeof (Block));
  self->next_id = 1;
  return self;
}

void
ember_args_free (EmberArgs *self)
{
  for (guint i = 0; i < self->blocks->len; i++)
    g_bytes_unref (g_array_index (self->blocks, Block, i).packed);
  g_array_unref (self->blocks);
  g_free (self);
}

GBytes *
ember_args_pack (const char *texts, gsize length)
{
  int room = LZ4_compressBound ((int) length);
  g_autofree char *packed = g_malloc ((gsize) room);

  return g_bytes_new (packed, (gsize) LZ4_compress_default (texts, packed, (int) length, room));
}

guint32
ember_args_add_block (EmberArgs *self, GBytes *block, gsize length, guint32 count)
{
  const Block added = { block, (guint32) length, self->next_id, count };

  g_array_append_val (self->blocks, added);
  self->next_id += count;
  self->bytes += g_bytes_get_size (block);
  return added.first_id;
}

gsize
ember_args_bytes (const EmberArgs *self)
{
  return self->bytes;
}

guint32
ember_args_count (const EmberArgs *self)
{
  return self->next_id;
}

EmberArgsReader *
ember_args_reader_new (const EmberArgs *args)
{
  EmberArgsReader *self = g_new0 (EmberArgsReader, 1);

  self->args = args;
  return self;
}

void
ember_args_reader_free (EmberArgsReader *self)
{
  for (guint i = 0; i < CACHED_BLOCKS; i++)
    {
      g_free (self->cache[i].texts);
      g_free (self->cache[i].offsets);
    }
  g_free (self);
}

static int
locate_id (const void *key, const void *element)
{
  guint32 id = *(const guint32 *) key;
  const Block *block = element;

  return id < block->first_id ? -1 : id >= block->first_id + block->count;
}

static void
unpack (const Block *block, Unpacked *into)
{
  gsize size;
  const char *packed = g_bytes_get_data (block->packed, &size);

  into->block = block;
  into->texts = g_realloc (into->texts, block->length + EMBER_JSON_PADDING);
  memset (into->texts + block->length, 0, EMBER_JSON_PADDING);
  into->offsets = g_renew (guint32, into->offsets, block->count);
  LZ4_decompress_safe (packed, into->texts, (int) size, (int) block->length);
  for (guint32 i = 0, offset = 0; i < block->count; i++, offset += (guint32) strlen (into->texts + offset) + 1)
    into->offsets[i] = offset;
}

const char *
ember_args_reader_get (EmberArgsReader *self, guint32 id)
{
  if (id == 0)
    return NULL;

  const Block *blocks = (const Block *) self->args->blocks->data;
  const Block *block = bsearch (&id, blocks, self->args->blocks->len, sizeof (Block), locate_id);
  Unpacked *unpacked = &self->cache[(block - blocks) % CACHED_BLOCKS];

  if (unpacked->block != block)
    unpack (block, unpacked);
  return unpacked->texts + unpacked->offsets[id - block->first_id];
}
