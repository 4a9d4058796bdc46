#include "import/ember-input.h"

#include "base/ember-error.h"
#include "base/ember-room.h"
#include "base/ember-units.h"
#include "import/ember-gunzip.h"
#include "import/ember-unzstd.h"

#include <glib/gi18n.h>

enum
{
  HEAD_SIZE = 1 << 16
};

typedef struct
{
  EmberInput input;
  EmberInputSpec spec;
  GInputStream *stream;
  GConverter *unpacker;
  gboolean (*was_cut) (GConverter *unpacker);
  guint64 position;
  guint64 claim; /* on the memory budget, for a file that is read whole */
} Input;

static const struct
{
  const char *magic;
  GConverter *(*make) (void);
  gboolean (*was_cut) (GConverter *unpacker);
} packings[] = {
  { "\x1f\x8b", ember_gunzip_new, ember_gunzip_was_cut },
  { "\x28\xb5\x2f\xfd", ember_unzstd_new, ember_unzstd_was_cut },
  /* pzstd starts with a frame that decoders skip. */
  { "\x50\x2a\x4d\x18", ember_unzstd_new, ember_unzstd_was_cut },
};

static const struct
{
  const char *magic, *charset;
} byte_order_marks[] = { { "\xff\xfe", "UTF-16LE" }, { "\xfe\xff", "UTF-16BE" }, { "\xef\xbb\xbf", "UTF-8" } };

static const char *
peek (Input *self, gsize *length, GError **error)
{
  GBufferedInputStream *buffered = G_BUFFERED_INPUT_STREAM (self->stream);
  gssize got = 1;

  while (got > 0 && g_buffered_input_stream_get_available (buffered) < HEAD_SIZE)
    got = g_buffered_input_stream_fill (buffered, -1, self->input.cancellable, error);
  return got < 0 ? NULL : g_buffered_input_stream_peek_buffer (buffered, length);
}

static void
wrap (Input *self, GConverter *converter)
{
  g_autoptr (GInputStream) inner = self->stream;
  g_autoptr (GInputStream) converted = g_converter_input_stream_new (inner, converter);

  self->stream = g_buffered_input_stream_new_sized (converted, HEAD_SIZE);
  self->input.path = NULL;
}

static gboolean
decode (Input *self, const char *charset, GError **error)
{
  if (g_ascii_strcasecmp (charset, "UTF-8") == 0)
    return TRUE;

  /* With GNU libiconv, GCharsetConverter crashes on a name that it does not know. */
  g_autofree char *known = g_convert ("", 0, "UTF-8", charset, NULL, NULL, error);
  g_autoptr (GCharsetConverter) converter = known ? g_charset_converter_new ("UTF-8", charset, error) : NULL;
  if (converter)
    wrap (self, G_CONVERTER (converter));
  return converter != NULL;
}

static gboolean
starts_with (const char *head, gsize length, const char *magic)
{
  return length >= strlen (magic) && memcmp (head, magic, strlen (magic)) == 0;
}

static gboolean
unpack (Input *self, GError **error)
{
  gsize length = 0;
  const char *head = peek (self, &length, error);

  for (guint i = 0; head && !self->unpacker && i < G_N_ELEMENTS (packings); i++)
    if (starts_with (head, length, packings[i].magic))
      {
        self->unpacker = packings[i].make ();
        self->was_cut = packings[i].was_cut;
        wrap (self, self->unpacker);
      }
  return head != NULL;
}

static gboolean
unwrap (Input *self, GError **error)
{
  gsize length = 0;
  const char *head = unpack (self, error) ? peek (self, &length, error) : NULL;

  for (guint i = 0; head && i < G_N_ELEMENTS (byte_order_marks); i++)
    if (starts_with (head, length, byte_order_marks[i].magic))
      {
        g_input_stream_skip (self->stream, strlen (byte_order_marks[i].magic), NULL, NULL);
        self->input.path = NULL;
        return decode (self, byte_order_marks[i].charset, error);
      }
  return head && (!self->spec.encoding || decode (self, self->spec.encoding, error));
}

EmberInput *
ember_input_open (const EmberInputSpec *spec, GCancellable *cancellable, GError **error)
{
  Input *self = g_new0 (Input, 1);
  g_autoptr (EmberInput) input = &self->input;

  *input = (EmberInput){ .name = spec->name, .path = spec->path, .cancellable = cancellable };
  self->spec = *spec;
  self->stream = g_buffered_input_stream_new_sized (spec->stream, HEAD_SIZE);

  const char *head = unwrap (self, error) ? peek (self, &input->head_length, error) : NULL;
  if (!head)
    return NULL;
  input->head = memcpy (g_malloc0 (input->head_length + 1), head, input->head_length);
  input->head_is_all = input->head_length < HEAD_SIZE;
  return g_steal_pointer (&input);
}

void
ember_input_free (EmberInput *self)
{
  Input *input = (Input *) self;

  g_object_unref (input->stream);
  g_clear_object (&input->unpacker);
  g_free ((char *) self->head);
  ember_room_release (&input->claim);
  g_free (input);
}

void
ember_input_report_progress (EmberInput *self, double fraction)
{
  const EmberInputSpec *spec = &((Input *) self)->spec;

  if (spec->progress)
    spec->progress (CLAMP (fraction, 0, 1), spec->progress_data);
}

gssize
ember_input_read (EmberInput *self, void *buffer, gsize size, GError **error)
{
  Input *input = (Input *) self;
  gsize length = 0;

  if (g_cancellable_set_error_if_cancelled (self->cancellable, error)
      || !g_input_stream_read_all (input->stream, buffer, size, &length, self->cancellable, error))
    return -1;
  input->position += length;
  if (input->spec.progress && input->spec.size > 0 && G_IS_SEEKABLE (input->spec.stream))
    ember_input_report_progress (self, (double) g_seekable_tell (G_SEEKABLE (input->spec.stream))
                                           / (double) input->spec.size);
  return (gssize) length;
}

GBytes *
ember_input_read_all (EmberInput *self, gsize limit, GError **error)
{
  g_autofree char *bytes = NULL;
  gsize length = 0;

  for (gsize room = HEAD_SIZE; length <= limit; room += room / 2)
    {
      if (!ember_room_claim (&((Input *) self)->claim, room, error))
        return NULL;
      bytes = g_realloc (bytes, room);

      gssize got = ember_input_read (self, bytes + length, room - length, error);
      if (got < 0)
        return NULL;
      length += (gsize) got;
      if (length < room && length <= limit)
        return g_bytes_new_take (g_steal_pointer (&bytes), length);
    }
  ember_fail (error, EMBER_ERROR_LIMIT, _ ("A file of this format may be at most %s"),
              ember_format ((double) limit, EMBER_UNIT_BYTES).text);
  return NULL;
}

guint64
ember_input_tell (const EmberInput *self)
{
  return ((const Input *) self)->position;
}

gboolean
ember_input_was_cut (const EmberInput *self)
{
  const Input *input = (const Input *) self;

  return input->unpacker && input->was_cut (input->unpacker);
}
