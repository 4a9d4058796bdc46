#include "import/ember-arg-writer.h"

#include "base/ember-escape.h"
#include "base/ember-parallel.h"
#include "base/ember-units.h"

enum
{
  BLOCK_SIZE = 1 << 15,
  BATCH_SIZE = 1 << 20
};

typedef struct
{
  GString *text;
  guint32 count;
  GBytes *packed;
} Block;

/* Full blocks gather in one batch while another thread packs the batch before. */
typedef struct
{
  EmberArgWriter writer;
  EmberArgs *args;
  guint32 first_id; /* of the block that is being filled */
  GArray *gathered, *packing;
  gsize gathered_bytes;
  GThread *packer;
  GPtrArray *spare_texts;
} Writer;

EmberArgWriter *
ember_arg_writer_new (EmberBuilder *builder)
{
  EmberArgs *args = ember_builder_get_args (builder);
  const Writer self = { { g_string_sized_new (BLOCK_SIZE), 0, ember_args_count (args) },
                        args,
                        ember_args_count (args),
                        g_array_new (FALSE, FALSE, sizeof (Block)),
                        g_array_new (FALSE, FALSE, sizeof (Block)),
                        .spare_texts = g_ptr_array_new () };

  return g_memdup2 (&self, sizeof self);
}

static gpointer
pack (gpointer data)
{
  GArray *blocks = data;

  for (guint i = 0; i < blocks->len; i++)
    {
      Block *block = &g_array_index (blocks, Block, i);

      block->packed = ember_args_pack (block->text->str, block->text->len);
    }
  return NULL;
}

static void
store (Writer *self, GArray *blocks)
{
  for (guint i = 0; i < blocks->len; i++)
    {
      const Block *block = &g_array_index (blocks, Block, i);

      ember_args_add_block (self->args, block->packed, block->text->len, block->count);
      if (block->text->len < BATCH_SIZE)
        g_ptr_array_add (self->spare_texts, g_string_truncate (block->text, 0));
      else
        g_string_free (block->text, TRUE);
    }
  g_array_set_size (blocks, 0);
}

static void
end_block (Writer *self)
{
  EmberArgWriter *writer = &self->writer;
  const Block block = { g_string_truncate (writer->text, writer->start), writer->next_id - self->first_id };
  GPtrArray *spare = self->spare_texts;

  g_array_append_val (self->gathered, block);
  self->gathered_bytes += writer->start;
  self->first_id = writer->next_id;
  writer->text = spare->len > 0 ? g_ptr_array_steal_index (spare, spare->len - 1) : g_string_sized_new (BLOCK_SIZE);
  writer->start = 0;
}

static void
hand_over (Writer *self)
{
  GArray *done = self->packing;

  ember_parallel_wait (&self->packer);
  store (self, done);
  self->packing = self->gathered;
  self->gathered = done;
  self->gathered_bytes = 0;
  self->packer = ember_parallel_start (pack, self->packing);
}

void
ember_arg_writer_free (EmberArgWriter *self)
{
  Writer *whole = (Writer *) self;

  if (self->start > 0)
    end_block (whole);
  pack (whole->gathered);
  ember_parallel_wait (&whole->packer);
  store (whole, whole->packing);
  store (whole, whole->gathered);
  for (guint i = 0; i < whole->spare_texts->len; i++)
    g_string_free (whole->spare_texts->pdata[i], TRUE);
  g_ptr_array_unref (whole->spare_texts);
  g_array_unref (whole->gathered);
  g_array_unref (whole->packing);
  g_string_free (self->text, TRUE);
  g_free (whole);
}

/* Returns: where @length more bytes go */
static inline char *
extend (GString *out, gsize length)
{
  if (G_UNLIKELY (out->len + length >= out->allocated_len))
    g_string_set_size (out, out->len + length);
  else
    out->str[out->len += length] = '\0';
  return out->str + out->len - length;
}

GString *
ember_arg_writer_add (EmberArgWriter *self, const char *key)
{
  g_string_append_c (self->text, self->text->len == self->start ? '{' : ',');
  ember_arg_append_text (self->text, key, strlen (key));
  return g_string_append_c (self->text, ':');
}

GString *
ember_arg_spell_key (const char *key)
{
  GString *spelled = g_string_new (NULL);

  ember_arg_append_text (spelled, key, strlen (key));
  return g_string_append_c (spelled, ':');
}

GString *
ember_arg_writer_add_spelled (EmberArgWriter *self, const GString *key)
{
  char opening = self->text->len == self->start ? '{' : ',', *place = extend (self->text, 1 + key->len);

  *place = opening;
  memcpy (place + 1, key->str, key->len);
  return self->text;
}

void
ember_arg_writer_add_integer (EmberArgWriter *self, const char *key, gint64 number)
{
  if (number != EMBER_ABSENT)
    ember_arg_append_integer (ember_arg_writer_add (self, key), number);
}

void
ember_arg_writer_add_text (EmberArgWriter *self, const char *key, const char *text)
{
  if (text)
    ember_arg_append_text (ember_arg_writer_add (self, key), text, strlen (text));
}

guint32
ember_arg_writer_end (EmberArgWriter *self)
{
  if (self->text->len == self->start)
    return 0;

  Writer *whole = (Writer *) self;
  guint32 id = self->next_id++;
  memcpy (extend (self->text, sizeof "}"), "}", sizeof "}");
  self->start = self->text->len;
  if (self->start >= BLOCK_SIZE)
    end_block (whole);
  if (whole->gathered_bytes >= BATCH_SIZE)
    hand_over (whole);
  return id;
}

/* The digits are counted first, so that they can be written in their place. */
void
ember_arg_append_unsigned (GString *out, guint64 number)
{
  const gsize longest = 20;
  gsize length = 1;

  for (guint64 limit = 10; length < longest && number >= limit; limit *= 10)
    length++;

  char *first = extend (out, length);
  for (char *digit = first + length; digit > first; number /= 10)
    *--digit = (char) ('0' + number % 10);
}

void
ember_arg_append_integer (GString *out, gint64 number)
{
  if (number < 0)
    g_string_append_c (out, '-');
  ember_arg_append_unsigned (out, number < 0 ? -(guint64) number : (guint64) number);
}

void
ember_arg_append_real (GString *out, double number)
{
  g_string_append (out, isfinite (number) ? ember_format_real (number).text : "null");
}

void
ember_arg_append_text (GString *out, const void *bytes, gsize length)
{
  static const guchar escaped[256] = { [0 ... ' ' - 1] = TRUE, ['"'] = TRUE, ['\\'] = TRUE, [0x7f ... 0xff] = TRUE };
  const guchar *text = bytes;
  char *copy = extend (out, length + 2);
  guchar is_escaped = FALSE;

  for (gsize i = 0; i < length; i++)
    {
      guchar byte = text[i];

      copy[i + 1] = (char) byte;
      is_escaped |= escaped[byte];
    }
  copy[0] = copy[length + 1] = '"';
  if (!is_escaped)
    return;

  g_autofree char *valid = g_utf8_make_valid (bytes, (gssize) length);
  ember_append_json (g_string_truncate (out, out->len - length - 2), valid);
}
