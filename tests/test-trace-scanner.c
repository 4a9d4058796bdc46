/* The scanner against json-glib, on random valid JSON. */
#include "base/ember-units.h"
#include "ember-test-trace.h"

#define PICK(choices) ((choices)[g_test_rand_int_range (0, G_N_ELEMENTS (choices))])

enum
{
  N_EVENTS = 60
};

static void
add_space (GString *out)
{
  static const char *const spaces[] = { "", "", "", " ", "\t", "\r\n", "\n                                        " };

  g_string_append (out, PICK (spaces));
}

static void
add_token (GString *out, const char *token)
{
  add_space (out);
  g_string_append (out, token);
  add_space (out);
}

static void
add_string (GString *out)
{
  static const char *const parts[] = { "a",       " ",           "plain words that fill more than one vector",
                                       "\\\"",    "\\\\",        "\\/",
                                       "\\n",     "\\t",         "\\b",
                                       "\\u00e9", "\\u20AC",     "\\ud83d\\ude00",
                                       "é",       "€",           "😀",
                                       "},{",     "\\\"ph\\\":", "]",
                                       "\x7f" };

  g_string_append_c (out, '"');
  for (int count = g_test_rand_int_range (0, 7); count > 0; count--)
    g_string_append (out, PICK (parts));
  g_string_append_c (out, '"');
}

static void add_value (GString *out, int depth);

static void
add_container (GString *out, gboolean is_object, int count, int depth)
{
  add_token (out, is_object ? "{" : "[");
  for (int i = 0; i < count; i++)
    {
      if (i > 0)
        add_token (out, ",");
      /* A nested "ph" tempts a wrong cut. */
      if (is_object && i == 0 && g_test_rand_bit ())
        g_string_append (out, "\"ph\"");
      else if (is_object)
        add_string (out);
      add_token (out, is_object ? ":" : "");
      add_value (out, depth + 1);
    }
  add_token (out, is_object ? "}" : "]");
}

static void
add_value (GString *out, int depth)
{
  static const char *const scalars[] = {
    "0", "-1", "123456789012345678", "0.5", "-12.25e3", "1E+2", "3e-7", "true", "false", "null"
  };
  int choice = g_test_rand_int_range (0, depth < 4 ? 4 : 2);

  if (choice == 0)
    add_token (out, PICK (scalars));
  else if (choice == 1)
    add_string (out);
  else
    add_container (out, choice == 2, g_test_rand_int_range (0, 4), depth);
}

static void
add_event (GString *out, int number)
{
  static const char *const keys[] = { "\"ph\"", "\"n\\u0061me\"", "\"ts\"", "\"dur\"", "\"args\"", "\"names\"" };
  int first = g_test_rand_int_range (0, G_N_ELEMENTS (keys));

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      guint key = (first + i) % G_N_ELEMENTS (keys);

      add_token (out, i == 0 ? "{" : ",");
      add_token (out, keys[key]);
      add_token (out, ":");
      if (key == 0)
        g_string_append (out, "\"X\"");
      else if (key == 1)
        add_string (out);
      else if (key == 2)
        g_string_append_printf (out, "%d", number * 1000);
      else if (key == 3)
        g_string_append_printf (out, "%d.%0*d", g_test_rand_int_range (0, 999), g_test_rand_int_range (1, 4),
                                g_test_rand_int_range (0, 99));
      else if (key == 4)
        add_container (out, TRUE, g_test_rand_int_range (1, 5), 0);
      else
        add_value (out, 0);
    }
  add_token (out, "}");
}

static GString *
make_trace (void)
{
  GString *out = g_string_new ("{\"before\":");

  add_value (out, 0);
  add_token (out, ",\"traceEvents\":");
  for (int i = 0; i < N_EVENTS; i++)
    {
      add_token (out, i == 0 ? "[" : ",");
      add_event (out, i);
    }
  add_token (out, "],\"after\":");
  add_value (out, 0);
  return g_string_append_c (out, '}');
}

static void
check_event (const EmberProfile *profile, EmberArgsReader *reader, const EmberSlice *slice, JsonObject *event)
{
  g_autoptr (JsonNode) args = json_from_string (ember_args_reader_get (reader, slice->args), NULL);

  g_assert_cmpstr (ember_profile_string (profile, slice->name), ==, json_object_get_string_member (event, "name"));
  g_assert_cmpint (slice->start, ==, json_object_get_int_member (event, "ts") * 1000);
  g_assert_cmpint (slice->duration, ==, ember_round (json_object_get_double_member (event, "dur") * 1000));

  g_autofree char *found = json_to_string (args, FALSE),
                  *expected = json_to_string (json_object_get_member (event, "args"), FALSE);
  g_assert_cmpstr (found, ==, expected);
}

static void
test_against_json_glib (void)
{
  for (int round = 0; round < 30; round++)
    {
      g_autoptr (GString) text = make_trace ();
      g_autoptr (JsonObject) reference = ember_test_parse_json (text->str);
      g_autoptr (EmberProfile) profile = ember_test_load (text->str);
      g_autoptr (EmberArgsReader) reader = ember_args_reader_new (profile->args);

      g_assert_cmpuint (profile->n_notes, ==, 0);
      g_assert_cmpuint (profile->n_slices, ==, N_EVENTS);
      for (guint i = 0; i < N_EVENTS; i++)
        check_event (profile, reader, ember_profile_slice (profile, i),
                     json_array_get_object_element (json_object_get_array_member (reference, "traceEvents"), i));
      if (round < 3)
        ember_test_check_all_paths (text->str, text->len, 20);
    }
}

static void
test_refuses_invalid (void)
{
  static const char *const values[] = {
    "01",         "1.",      ".5",          "-",      "+1",       "1e",           "1e+",   "tru",
    "nul",        "inf",     "[1,]",        "[,1]",   "[1 2]",    "[1}",          "{1:2}", "{\"a\"}",
    "{\"a\":1,}", "\"\\x\"", "\"\\u12g4\"", "\"\n\"", "\"\xc3\"", "\"\xc0\x80\"", "\"a",   ""
  };
  guint n_scanners;
  const EmberScanner *scanners = ember_json_get_scanners (&n_scanners);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree EmberGaps *gaps = g_new0 (EmberGaps, 1);
  EmberRawEvent event;

  for (guint i = 0; i < G_N_ELEMENTS (values) * n_scanners; i++)
    {
      g_string_printf (text, "{\"args\":{\"a\":%s}}", values[i / n_scanners]);
      ember_json_pad (text);
      g_assert_null (scanners[i % n_scanners].scan (text->str, gaps, &event));
    }
}

/* The short cut for usual numbers must agree with the general parser. */
static void
test_numbers (void)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (int round = 0; round < 20000; round++)
    {
      int scale = g_test_rand_bit () ? 3 : 0, whole = g_test_rand_int_range (1, 20),
          decimals = g_test_rand_int_range (0, 12);
      gint64 expected = EMBER_ABSENT;

      g_string_truncate (text, 0);
      for (int i = 0; i < whole + (decimals ? decimals + 1 : 0); i++)
        g_string_append_c (text, (char) (i == whole ? '.' : '0' + g_test_rand_int_range (0, 10)));
      ember_json_pad (text);
      ember_parse_scaled (text->str, scale, &expected);
      g_assert_cmpint (
          ember_token_to_scaled (&(EmberToken){ text->str, (guint32) text->len, EMBER_TOKEN_NUMBER }, scale), ==,
          expected);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/scanner/agrees-with-json-glib", test_against_json_glib);
  g_test_add_func ("/scanner/refuses-invalid", test_refuses_invalid);
  g_test_add_func ("/scanner/numbers", test_numbers);
  return g_test_run ();
}
