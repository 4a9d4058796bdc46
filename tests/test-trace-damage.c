/* Traces that are not valid JSON. */
#include "ember-test-trace.h"

#define GOOD(name, ts) "{'ph':'X','name':'" name "','ts':" #ts ",'dur':1}"
#define NAMED(name) "[{'ph':'X','name':'" name "','ts':1,'dur':1},\n" GOOD ("z", 2) "]"
#define MAIN "[Process / Events]\n"
#define SHOWS(name) MAIN " op " name " 0+1000\n op z 1000+1000\n"

/* clang-format off */
static const EmberImportCase cases[] = {
  { "/damage/control-byte", NAMED ("a\001b\tc"), SHOWS ("a\001b\tc") "note control-byte x1\n" },
  { "/damage/not-utf-8", NAMED ("caf\xe9 \xed\xa0\x80"), SHOWS ("caf� ���") "note not-utf-8 x1\n" },
  { "/damage/backslashes", NAMED ("lib\\new\\util\\m.py"), SHOWS ("lib\\new\\util\\m.py") "note raw-backslash x1\n" },
  { "/damage/backslash-last", NAMED ("C:\\temp\\"), SHOWS ("C:\\temp\\") "note raw-backslash x1\n" },
  { "/damage/quotes", NAMED ("f('a', 'b')\ng"), SHOWS ("f(\"a\", \"b\")\ng") "note raw-quote x1\nnote control-byte x1\n" },
  { "/damage/quotes-all-round", NAMED ("'a'"), SHOWS ("\"a\"") "note raw-quote x1\n" },
  { "/damage/quoted-dictionary", NAMED ("f({'a': 'b', 'c': 'd'})"), SHOWS ("f({\"a\": \"b\", \"c\": \"d\"})") "note raw-quote x1\n" },
  { "/damage/quotes-in-last-member", "[{'ph':'X','ts':1,'dur':1,'name':'say 'hi''}," GOOD ("z", 2) "]",
    SHOWS ("say \"hi\"") "note raw-quote x1\n" },
  { "/damage/decimal-comma-in-times", "[{'ph':'X','name':'a','ts':1,500,'dur':0,25}]", MAIN " op a 0+250\nnote decimal-comma x2\n" },
  { "/damage/header", "{'traceName':'C:\\out\\','traceEvents':[" GOOD ("a", 1) "],'x':'\\q'}",
    MAIN " op a 0+1000\nnote raw-backslash x2\n" },
  { "/damage/commas-between-events", "[," GOOD ("a", 1) "\n" GOOD ("z", 2) ",,null,]", SHOWS ("a") "note punctuation x3\n" },
  { "/damage/one-event-a-line", GOOD ("a", 1) "\n" GOOD ("z", 2) "\n", SHOWS ("a") "note punctuation x1\nnote unclosed x1\n" },
  { "/damage/unclosed-array", "[" GOOD ("a", 1) "," GOOD ("z", 2), SHOWS ("a") "note unclosed x1\n" },
  { "/damage/unclosed-array-with-comma", "[" GOOD ("a", 1) "," GOOD ("z", 2) ",\n", SHOWS ("a") "note unclosed x1\n" },
  { "/damage/unclosed-object", "{'traceEvents':[" GOOD ("a", 1) "],'traceName':'x", MAIN " op a 0+1000\nnote unclosed x1\n" },
  { "/damage/cut-between-events", "{'traceEvents':[" GOOD ("a", 1) ",", MAIN " op a 0+1000\nnote cut x1\n" },
  { "/damage/cut-in-a-number", "[" GOOD ("a", 1) ",{'ph':'X','name':'b','ts':2,'dur':12", MAIN " op a 0+1000\nnote cut x1\n" },
  { "/damage/cut-in-the-header", "{'schemaVersion':1,'deviceProp", "error: cut short" },
  { "/damage/stump-of-a-string", "[" GOOD ("a", 1) ",\n{'ph':'X','name':'b\n" GOOD ("z", 2) "]", SHOWS ("a") "note bad-event x1\n" },
  { "/damage/stump-of-a-key", "[" GOOD ("a", 1) ",{'ph':'X','na" GOOD ("z", 2) "]", SHOWS ("a") "note bad-event x1\n" },
  { "/damage/lost-brace", "[" GOOD ("a", 1) ",{'ph':'X','args':{'l':[{'a':1},{'a':2}]},\n" GOOD ("z", 2) "]",
    SHOWS ("a") "note bad-event x1\n" },
  { "/damage/output-amid-events", "[" GOOD ("a", 1) ",\nWarning: it's {late}\n" GOOD ("z", 2) "]", SHOWS ("a") "note bad-event x1\n" },
  { "/damage/no-phase", "[" GOOD ("a", 1) ",{'name':'b','ts':1}," GOOD ("z", 2) "]", SHOWS ("a") "note bad-event x1\n" },
  { "/damage/text-after-the-end", "[" GOOD ("a", 1) "]\n[done] bye\n", MAIN " op a 0+1000\nnote skipped x1\n" },
  { "/damage/zero-timestamp", "[" GOOD ("a", 1790000000000000) ",{'ph':'X','name':'b','ts':0,'dur':0}]",
    MAIN " op a 0+1000\nop b untimed calls=1\nnote untimed x1\n" },
  { "/damage/absurd-timestamp", "[" GOOD ("a", 1) "," GOOD ("b", 1e99) "]",
    MAIN " op a 0+1000\nop b untimed calls=1 total=1000\nnote untimed x1\n" },
};

static const struct { const char *written, *stored; } arguments[] = {
  { "{'a': inf, 'b': -nan(ind), 'c': [NaN,-Infinity]}", "{'a':null,'b':null,'c':[null,null]}" },
  { "{'a': 1,5, 'grid': [64,2,1], 'b': -0,25}",         "{'a':1.5,'grid':[64,2,1],'b':-0.25}" },
  { "{'a': 1,234,567, 'b': 1,234.5, 'c': 1.234,5}",     "{'a':1234567,'b':1234.5,'c':1234.5}" },
  { "{'a': , 'b': undefined, 'c': 0x1f, 'd': True}",    "{'a':null,'b':'undefined','c':'0x1f','d':'True'}" },
  { "{'a': [1, 2, ], 'b': 'x' 'c': 3,}",                "{'a':[1,2],'b':'x','c':3}" },
  { "{'in': ['', ''x'', 'y']}",                         "{'in':['','\\'x\\'','y']}" },
  { "{'ok': 'a\\nb', 'path': 'a\\nb\\c'}",              "{'ok':'a\\nb','path':'a\\\\nb\\\\c'}" },
};
/* clang-format on */

static void
test_mended_arguments (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (arguments); i++)
    {
      g_autofree char *event = g_strconcat ("[{'ph':'X','ts':1,'dur':1,'args':", arguments[i].written, "}]", NULL);
      g_autofree char *text = ember_test_requote (event), *stored = ember_test_requote (arguments[i].stored);
      g_autoptr (EmberProfile) profile = ember_test_load (text);
      g_autoptr (EmberArgsReader) reader = ember_args_reader_new (profile->args);

      g_assert_false (ember_profile_lost_data (profile));
      g_assert_cmpstr (ember_args_reader_get (reader, ember_profile_slice (profile, 0)->args), ==, stored);
    }
}

static char *
make_sample (void)
{
  return ember_test_requote (
      "{'a':'b','traceEvents':[\n{'ph':'X','name':'é\\'\\u00e9','ts':1.5,'dur':1e1,'args':{'l':[true,{'k':'v'}]}},\n"
      "{'name':'b','ts':2,'dur':1,'ph':'X'},\n" GOOD ("c", 3) "\n],'z':[1]}");
}

/* Wherever a file stops, its whole events are kept and the rest is reported as lost. */
static void
test_every_cut (void)
{
  g_autofree char *text = make_sample ();
  const char *close = strstr (text, "\n]") + 1;

  for (const char *end = strchr (text, '[') + 1; *end; end++)
    {
      g_autoptr (EmberProfile) profile = ember_test_try_load (text, end - text, NULL);
      guint whole = 0;

      for (const char *p = text; p < MIN (end, close); p++)
        whole += p[0] == '}' && (p[1] == '\n' || (p[1] == ',' && p[2] == '\n'));
      g_assert_cmpuint (profile->n_slices, ==, whole);
      g_assert_cmpint (ember_profile_lost_data (profile), ==, end <= close);
    }
}

static void
test_every_boundary (void)
{
  g_autofree char *text = make_sample ();

  ember_test_check_all_paths (text, strlen (text), strlen (text));
}

static void
test_random_damage_on_all_paths (void)
{
  static const char bytes[] = "\"\\{}[],: \n0x\xff";

  for (int round = 0; round < (g_test_thorough () ? 5000 : 40); round++)
    {
      g_autofree char *text = make_sample ();
      int length = (int) strlen (text);

      for (int hits = g_test_rand_int_range (1, 4); hits > 0; hits--)
        text[g_test_rand_int_range (0, length)] = bytes[g_test_rand_int_range (0, sizeof bytes)];
      ember_test_check_all_paths (text, (gsize) length, 3);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  ember_test_add_trace_cases (cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/damage/arguments", test_mended_arguments);
  g_test_add_func ("/damage/every-cut", test_every_cut);
  g_test_add_func ("/damage/every-boundary", test_every_boundary);
  g_test_add_func ("/damage/random", test_random_damage_on_all_paths);
  return g_test_run ();
}
