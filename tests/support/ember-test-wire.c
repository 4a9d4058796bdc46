#include "ember-test-wire.h"

#include <zstd.h>

static void
append_varint (GString *out, guint64 number)
{
  for (; number >= 0x80; number >>= 7)
    g_string_append_c (out, (char) (number | 0x80));
  g_string_append_c (out, (char) number);
}

static void
append_fixed (GString *out, guint64 field, guint64 bits)
{
  append_varint (out, field << 3 | 1);
  for (guint i = 0; i < sizeof bits; i++)
    g_string_append_c (out, (char) (bits >> 8 * i));
}

static void
append_bytes (GString *out, guint64 field, const char *bytes, gsize length)
{
  append_varint (out, field << 3 | 2);
  append_varint (out, length);
  g_string_append_len (out, bytes, (gssize) length);
}

GString *
ember_test_zstd (const void *bytes, gsize length)
{
  GString *packed = g_string_set_size (g_string_new (NULL), ZSTD_compressBound (length));

  return g_string_truncate (packed, ZSTD_compress (packed->str, packed->len, bytes, length, 1));
}

static GString *
deflate (const GString *plain)
{
  g_autoptr (GZlibCompressor) zlib = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_ZLIB, -1);
  GString *packed = g_string_set_size (g_string_new (NULL), plain->len * 2 + 64);
  gsize n_read, n_written;

  g_assert_cmpint (g_converter_convert (G_CONVERTER (zlib), plain->str, plain->len, packed->str, packed->len,
                                        G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL),
                   ==, G_CONVERTER_FINISHED);
  return g_string_truncate (packed, n_written);
}

static GString *encode (char **at);

static void
encode_field (GString *out, char **at) // NOLINT(misc-no-recursion)
{
  guint64 field = g_ascii_strtoull (*at, at, 10);
  char mark = *(*at)++;

  if (mark == ':')
    {
      append_varint (out, field << 3);
      append_varint (out, g_ascii_strtoull (*at, at, 10));
    }
  else if (mark == '=')
    append_fixed (out, field, g_ascii_strtoull (*at, at, 10));
  else if (mark == '~')
    append_fixed (out, field,
                  ((union {
                    double real;
                    guint64 bits;
                  }){ g_ascii_strtod (*at, at) })
                      .bits);
  else if (mark == '\'')
    {
      append_bytes (out, field, *at, strcspn (*at, "'"));
      *at += strcspn (*at, "'") + 1;
    }
  else
    {
      *at += mark != '{';

      g_autoptr (GString) plain = encode (at);
      g_autoptr (GString) packed = mark == 'z'   ? deflate (plain)
                                   : mark == 'Z' ? ember_test_zstd (plain->str, plain->len)
                                                 : NULL;
      g_assert_cmpint ((guchar) * *at, ==, '}');
      ++*at;
      append_bytes (out, field, (packed ? packed : plain)->str, (packed ? packed : plain)->len);
    }
}

static GString *
encode (char **at) // NOLINT(misc-no-recursion)
{
  GString *out = g_string_new (NULL);

  for (*at += strspn (*at, " "); **at && **at != '}'; *at += strspn (*at, " "))
    if (**at == '<')
      {
        for (++*at; **at != '>'; *at += 2)
          g_string_append_c (out, (char) (g_ascii_xdigit_value ((*at)[0]) << 4 | g_ascii_xdigit_value ((*at)[1])));
        ++*at;
      }
    else
      encode_field (out, at);
  return out;
}

GString *
ember_test_wire (const char *text)
{
  char *at = (char *) text;
  GString *bytes = encode (&at);

  g_assert_cmpstr (at, ==, "");
  return bytes;
}

EmberProfile *
ember_test_load_wire (const char *text)
{
  g_autoptr (GString) bytes = ember_test_wire (text);
  g_autoptr (GError) error = NULL;
  EmberProfile *profile = ember_test_try_load (bytes->str, (gssize) bytes->len, &error);

  g_assert_no_error (error);
  return profile;
}

static void
test_case (gconstpointer data)
{
  const EmberImportCase *row = data;
  g_autoptr (GString) bytes = ember_test_wire (row->input);
  g_autoptr (GBytes) gzipped = ember_test_gzip (bytes->str, bytes->len);

  if (g_getenv ("EMBER_SEEDS"))
    {
      g_autofree char *path = g_build_filename (g_getenv ("EMBER_SEEDS"), strrchr (row->name, '/'), NULL);

      g_assert_true (g_file_set_contents (path, bytes->str, (gssize) bytes->len, NULL));
    }
  ember_test_check_import (row, bytes->str, bytes->len);
  ember_test_check_import (row, g_bytes_get_data (gzipped, NULL), g_bytes_get_size (gzipped));
  for (gsize length = 0; length < bytes->len; length++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberProfile) profile = ember_test_try_load (bytes->str, (gssize) length, &error);

      g_assert_true (!profile != !error);
    }
}

void
ember_test_add_wire_cases (const EmberImportCase *cases, guint count)
{
  for (guint i = 0; i < count; i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_case);
}
