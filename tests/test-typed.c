/* What is typed into a filter or search box, and what is suggested for it. */
#include "analysis/ember-search.h"
#include "ember-test.h"
#include "query/ember-argument-paths.h"
#include "query/ember-events.h"
#include "query/ember-suggestions.h"
#include "query/ember-typed.h"

#define EVENT(name, ts, dur, args)                                                                                     \
  "{\"ph\": \"X\", \"pid\": 1, \"tid\": 1, \"name\": \"" name "\", \"ts\": " #ts ", \"dur\": " #dur                    \
  ", \"args\": {" args "}}"

static const char trace[] =
    "[" EVENT ("load mesh", 0, 5, "\"file\": \"assets\\/Caf\\u00e9.obj\", \"cache\": {\"bytes\": 1024, \"tier\": \"disk\"}") "," EVENT (
        "load image", 10, 2000,
        "\"file\": \"sky;night.png\", \"size\": [1024,512]") "," EVENT ("range<int>", 3000, 7,
                                                                        "\"shared memory\": 102") "," EVENT ("draw",
                                                                                                             4000, 3000,
                                                                                                             "") "]";

typedef struct
{
  const char *typed, *expected;
} Row;

static char *
name_ids (const EmberProfile *profile, const GArray *ids)
{
  GString *names = g_string_new (NULL);

  for (guint i = 0; i < ids->len; i++)
    g_string_append_printf (
        names, "%s%s", i ? "," : "",
        ember_profile_name (profile, ember_event_get (profile, g_array_index (ids, guint32, i)).name));
  return g_string_free (names, FALSE);
}

static void
test_filter (void)
{
  static const Row rows[] = {
    { "", "load mesh,load image,range<int>,draw" },
    { "LOAD", "load mesh,load image" },
    { "mesh; load", "load mesh" },
    { "load; duration>1ms", "load image" },
    { "arg:file=\"sky;night.png\";", "load image" },
    { "\"range<int>\"", "range<int>" },
    { "durtion>1ms", "" },
    { "duration>1xs; draw; kind=nothing", "draw (“1xs” is no number, or its unit does not fit duration_ns)" },
  };
  g_autoptr (EmberProfile) profile = ember_test_load (trace);

  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    {
      g_auto (EmberFilter) filter = EMBER_FILTER_INIT;
      g_autoptr (GError) error = NULL;
      g_auto (GStrv) words = ember_filter_add_typed (&filter, row->typed, &error);

      g_assert_true (ember_filter_set_words (&filter, words, FALSE, NULL));

      g_autoptr (GArray) ids = ember_events_collect (profile, &filter, NULL);
      g_autofree char *names = name_ids (profile, ids);
      g_autofree char *found = error ? g_strdup_printf ("%s (%s)", names, error->message) : g_strdup (names);
      g_assert_cmpstr (found, ==, row->expected);
    }
}

static void
test_editing (void)
{
  g_autofree char *replaced = ember_typed_append ("gemm; phase=forward; phase!=other", "phase=backward"),
                  *first = ember_typed_append (" ", "step=3"),
                  *unknown = ember_typed_find_unknown_field ("a; durtion > 1");

  g_assert_cmpstr (replaced, ==, "gemm; phase!=other; phase=backward");
  g_assert_cmpstr (first, ==, "step=3");
  g_assert_cmpstr (unknown, ==, "durtion");
  g_assert_null (ember_typed_find_unknown_field ("aten::mm; duration>1"));
  g_assert_cmpstr (ember_typed_find_last_part ("a; name=\"b;c"), ==, "name=\"b;c");
}

static void
test_search (void)
{
  static const Row rows[] = {
    { "draw", "draw" },
    { "assets/CAFÉ", "load mesh" },
    { "disk", "load mesh" },
    { "1024", "load mesh,load image" },
    { "102", "load image,range<int>" },
    { "[1024, 512]", "load image" },
    { "load; .png", "load image" },
    { "1024; duration<1ms", "load mesh" },
    { "memory", "" },
    { "tier", "" },
  };
  g_autoptr (EmberProfile) profile = ember_test_load (trace);

  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    {
      g_auto (EmberFilter) filter = EMBER_FILTER_INIT;
      g_auto (GStrv) words = ember_filter_add_typed (&filter, row->typed, NULL);
      g_autoptr (EmberMatches) matches = ember_search (profile, &filter, words, NULL);
      g_autofree char *names = name_ids (profile, matches->ids);

      g_assert_cmpstr (names, ==, row->expected);
    }
}

/* Takes @suggestions. */
static char *
join_texts (GArray *suggestions)
{
  GString *texts = g_string_new (NULL);

  for (guint i = 0; i < suggestions->len; i++)
    g_string_append_printf (texts, "%s%s", i ? "|" : "", g_array_index (suggestions, EmberSuggestion, i).text);
  g_array_unref (suggestions);
  return g_string_free (texts, FALSE);
}

static void
test_completion (void)
{
  static const Row rows[] = {
    { "DUR", "duration>" },
    { "arg:", "arg:cache.bytes=|arg:cache.tier=|arg:file=|arg:shared memory=|arg:size=" },
    { "tie", "arg:cache.tier=" },
    { "oper", "" },
    { "name != lo", "name !=load image|name !=load mesh" },
    { "arg:file=sky", "arg:file=\"sky;night.png\"" },
    { "name=draw", "" },
    { "name~", "" },
    { "duration=", "" },
  };
  g_autoptr (EmberProfile) profile = ember_test_load (trace);

  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    {
      g_autofree char *texts = join_texts (ember_suggest_condition (profile, row->typed));

      g_assert_cmpstr (texts, ==, row->expected);
    }
}

static void
test_menu (void)
{
  static const Row rows[] = {
    { "name", "stem|name|short_name" },
    { "start", "" },
    { "cache", "arg:cache.bytes|arg:cache.tier" },
    { "arg:size", "arg:size" },
    { "arg:size.0", "arg:size.0" },
  };
  g_autoptr (EmberProfile) profile = ember_test_load (trace);

  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    {
      g_autofree char *texts =
          join_texts (ember_suggest_fields (profile, ember_get_argument_paths (profile), row->typed, FALSE));

      g_assert_cmpstr (texts, ==, row->expected);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/typed/filter", test_filter);
  g_test_add_func ("/typed/editing", test_editing);
  g_test_add_func ("/typed/search", test_search);
  g_test_add_func ("/typed/completion", test_completion);
  g_test_add_func ("/typed/menu", test_menu);
  return g_test_run ();
}
