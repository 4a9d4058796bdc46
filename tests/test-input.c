/* Gzip, zstd, character sets, progress and cancelling. */
#include "ember-test-wire.h"

enum
{
  N_EVENTS = 20000
};

static GString *
make_trace (void)
{
  GString *text = g_string_new ("[");

  for (int i = 0; i < N_EVENTS; i++)
    g_string_append_printf (text, "%s{\"ph\":\"X\",\"name\":\"café\",\"ts\":%d,\"dur\":0.%d}", i ? ",\n" : "", i,
                            g_test_rand_int_range (1, 999));
  return g_string_append_c (text, ']');
}

static void
append_gzipped (GString *out, const char *text, gsize length)
{
  g_autoptr (GBytes) member = ember_test_gzip (text, length);

  g_string_append_len (out, g_bytes_get_data (member, NULL), (gssize) g_bytes_get_size (member));
}

static EmberProfile *
load (const GString *text, EmberLoadOptions options, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text->str, text->len);

  return ember_load (&(EmberSource){ .name = "input", .bytes = bytes }, 1, &options, cancellable, error);
}

static void
assert_whole (const GString *text, const char *encoding)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile = load (text, (EmberLoadOptions){ encoding }, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (profile->n_slices, ==, N_EVENTS);
  g_assert_cmpuint (profile->n_notes, ==, 0);
  g_assert_cmpstr (ember_profile_name (profile, ember_profile_slice (profile, N_EVENTS - 1)->name), ==, "café");
}

static void
assert_cut (const GString *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile = load (text, (EmberLoadOptions){ NULL }, NULL, &error);

  g_assert_no_error (error);
  g_assert_cmpuint (profile->n_slices, >, N_EVENTS / 4);
  g_assert_true (ember_profile_lost_data (profile));
}

static void
test_gzip_members (void)
{
  g_autoptr (GString) text = make_trace ();
  g_autoptr (GString) packed = g_string_new (NULL);

  for (gsize at = 0, length; at < text->len; at += length)
    {
      length = (gsize) g_test_rand_int_range (0, 30000) >> g_test_rand_int_range (0, 16);
      append_gzipped (packed, text->str + at, MIN (length, text->len - at));
    }
  assert_whole (packed, NULL);
  assert_whole (g_string_append_len (packed, "\0\0\0\0", 4), NULL);
}

/* The second member, whose header holds a name, starts at each offset around the end of a read. */
static void
test_gzip_header_across_reads (void)
{
  g_autoptr (GString) first = g_string_new (NULL);
  g_autoptr (GString) second = g_string_new (NULL);

  append_gzipped (first, "a;b 1\n", 6);
  append_gzipped (second, "a;c 7\n", 6);
  first->str[3] = second->str[3] = 1 << 3;
  g_string_insert_len (second, 10, "run.folded", sizeof "run.folded");
  for (gsize start = 65536 - second->len; start < 65536 + 12; start++)
    {
      g_autofree char *name = g_strnfill (start - first->len - 1, 'x');
      g_autoptr (GString) packed = g_string_new_len (first->str, (gssize) first->len);

      g_string_insert_len (packed, 10, name, (gssize) strlen (name) + 1);
      g_string_append_len (packed, second->str, (gssize) second->len);

      g_autoptr (EmberProfile) profile = load (packed, (EmberLoadOptions){ NULL }, NULL, NULL);
      g_assert_cmpint (profile->totals[0].samples, ==, 8);
      g_assert_cmpuint (profile->n_notes, ==, 0);
    }
}

static void
test_gzip_zeros_between_members (void)
{
  g_autoptr (GString) packed = g_string_new (NULL);

  append_gzipped (packed, "a;b 1\n", 6);
  g_string_append_len (packed, "\0\0\0\0", 4);
  append_gzipped (packed, "a;c 7\n", 6);

  g_autoptr (EmberProfile) profile = load (packed, (EmberLoadOptions){ NULL }, NULL, NULL);
  g_assert_cmpint (profile->totals[0].samples, ==, 8);
  g_assert_true (ember_profile_lost_data (profile));
}

static void
test_gzip_damage (void)
{
  g_autoptr (GString) text = make_trace ();
  g_autoptr (GString) packed = g_string_new (NULL);

  append_gzipped (packed, text->str, text->len);
  packed->str[packed->len - 6] ^= 1; /* in the checksum */
  assert_cut (packed);
  assert_cut (g_string_truncate (packed, packed->len - 8));
  assert_cut (g_string_truncate (packed, packed->len / 2));

  g_autoptr (GError) error = NULL;
  g_assert_null (load (g_string_truncate (packed, 5), (EmberLoadOptions){ NULL }, NULL, &error));
  ember_assert_contains (error->message, "input: The compressed stream is damaged");
}

static void
test_zstd (void)
{
  g_autoptr (GString) text = make_trace ();
  g_autoptr (GString) packed = ember_test_zstd (text->str, text->len / 2);
  g_autoptr (GString) second = ember_test_zstd (text->str + text->len / 2, text->len - text->len / 2);

  assert_whole (g_string_append_len (packed, second->str, (gssize) second->len), NULL);
  /* A frame to be skipped, with nothing in it. */
  assert_whole (g_string_prepend_len (packed, "\x50\x2a\x4d\x18\0\0\0\0", 8), NULL);
  assert_cut (g_string_append (packed, "rubbish"));
  assert_cut (g_string_truncate (packed, packed->len - second->len / 2));
}

static GString *
make_encoded (const char *charset, const char *mark)
{
  g_autoptr (GString) text = make_trace ();
  gsize length;
  g_autofree char *encoded = g_convert (text->str, -1, charset, "UTF-8", NULL, &length, NULL);

  return g_string_append_len (g_string_new (mark), encoded, (gssize) length);
}

static void
test_character_sets (void)
{
  g_autoptr (GString) little = make_encoded ("UTF-16LE", "\xff\xfe");
  g_autoptr (GString) big = make_encoded ("UTF-16BE", "\xfe\xff");
  g_autoptr (GString) latin = make_encoded ("ISO-8859-1", "");
  g_autoptr (GString) packed = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  append_gzipped (packed, little->str, little->len);
  assert_whole (little, NULL);
  assert_whole (big, NULL);
  assert_whole (packed, NULL);
  assert_whole (latin, "latin1");
  g_assert_null (load (latin, (EmberLoadOptions){ "no-such-set" }, NULL, &error));
  ember_assert_contains (error->message, "no-such-set");
}

static void
cancel_halfway (double fraction, gpointer cancellable)
{
  g_assert_cmpfloat (fraction, <, 1);
  if (fraction > 0.1)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel (void)
{
  g_autoptr (GString) text = make_trace ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  g_assert_null (load (text, (EmberLoadOptions){ NULL, cancel_halfway, cancellable }, cancellable, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/input/gzip/members", test_gzip_members);
  g_test_add_func ("/input/gzip/header-across-reads", test_gzip_header_across_reads);
  g_test_add_func ("/input/gzip/zeros-between-members", test_gzip_zeros_between_members);
  g_test_add_func ("/input/gzip/damage", test_gzip_damage);
  g_test_add_func ("/input/zstd", test_zstd);
  g_test_add_func ("/input/character-sets", test_character_sets);
  g_test_add_func ("/input/cancel", test_cancel);
  return g_test_run ();
}
