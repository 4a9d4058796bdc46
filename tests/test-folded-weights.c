/* Weights with fractions, as samplers that weigh by time write them. All inputs are synthetic. */
#include "analysis/ember-call-tree.h"
#include "ember-test.h"

#define BEFORE "top;lex 2\ntop;parse 0.1\ntop;parse 0.2\n"
#define AFTER "top;lex 2\ntop;parse 0.45\n"

static void
test_summary (void)
{
  g_auto (EmberRunResult) parts = ember_test_cli (BEFORE, "summary", "-", "--format", "json", NULL);
  g_auto (EmberRunResult) whole =
      ember_test_cli ("top;lex 2.0\ntop;parse 1e3\n", "summary", "-", "--format", "json", NULL);
  g_autoptr (JsonObject) object = ember_test_parse_json (parts.out);
  JsonObject *parse = json_array_get_object_element (json_object_get_array_member (object, "rows"), 2);

  g_assert_cmpfloat (json_object_get_double_member (parse, "self_samples"), ==, 0.3);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (parse, "share"), 0.3 / 2.3, 1e-12);
  ember_assert_contains (whole.out, "\"samples\": 1002,");
}

static void
test_flame_graph (void)
{
  g_autoptr (EmberProfile) profile = ember_test_load (BEFORE);
  g_autoptr (EmberCallTree) tree = ember_call_tree_new (profile, &EMBER_FILTER_INIT, 0, NULL);

  g_assert_cmpfloat_with_epsilon (tree->nodes[0].total[0], 2.3, 1e-12);
}

/* The two sides have other numbers of decimals. */
static void
test_comparison (void)
{
  g_autofree char *before = ember_test_write ("before", BEFORE), *after = ember_test_write ("after", AFTER);
  g_autofree char *rules = ember_test_write ("rules", "[Parse]\nmeasure=change\nmatch=parse\nat-most=40%\n");
  g_auto (EmberRunResult) compared = ember_test_cli (NULL, "compare", before, after, "--format", "json", NULL);
  g_auto (EmberRunResult) gated = ember_test_cli (NULL, "gate", after, "--baseline", before, "--rules", rules, NULL);

  ember_assert_contains (compared.out, "\"base_samples\": 0.3,");
  ember_assert_contains (compared.out, "\"new_samples\": 0.45,");
  ember_assert_contains (gated.out, "+50.0%");
  g_assert_cmpint (gated.status, ==, 1);
}

/* Decimals give way before a sum would overflow. */
static void
test_wide_range (void)
{
  g_auto (EmberRunResult) result =
      ember_test_cli ("a;b 0.123456789012\na;c 5000000000000\n", "summary", "-", "--format", "json", NULL);

  ember_assert_contains (result.out, "\"samples\": 5000000000000.12,");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/folded-weights/summary", test_summary);
  g_test_add_func ("/folded-weights/flame-graph", test_flame_graph);
  g_test_add_func ("/folded-weights/comparison", test_comparison);
  g_test_add_func ("/folded-weights/wide-range", test_wide_range);
  return g_test_run ();
}
