#include "analysis/gates/ember-rules.h"
#include "ember-test.h"

#define TOTAL "[A]\nmeasure=total\n"

static void
test_refusals (void)
{
  static const struct
  {
    const char *text, *message;
  } cases[] = {
    { TOTAL "atmost=1s", "[A] atmost: Unknown key" },
    { TOTAL "match[de]=x", "[A] match[de]: Unknown key" },
    { "[A]\nmeasure=speed\nat-most=1", "[A] measure: Unknown measure “speed”" },
    { "[A]\nmeasure=value:\nat-most=1", "[A] measure: Unknown measure" },
    { "[A]\nat-most=1", "[A] measure: " },
    { TOTAL, "[A] at-most: A gate takes one limit" },
    { TOTAL "at-most=1s\nat-least=1ms", "[A] at-least: A gate takes one limit" },
    { TOTAL "at-most=5", "[A] at-most: “5” needs a unit, as in 5ms" },
    { TOTAL "at-most=5 MB", "[A] at-most: Unknown number or unit" },
    { TOTAL "at-most=1,5s", "[A] at-most: Unknown number or unit" },
    { "[A]\nmeasure=share\nat-most=25", "[A] at-most: “25” needs a unit, as in 25%" },
    { "[A]\nmeasure=calls\nat-most=nan", "[A] at-most: Unknown number or unit" },
    { TOTAL "at-most=2s\nfail-above=1s", "[A] fail-above: This must lie beyond" },
    { TOTAL "at-most=2s\nfail-below=1s", "[A] fail-below: This must lie beyond" },
    { TOTAL "at-most=1s\nkind=kernal", "[A] kind: Unknown kind" },
    { TOTAL "at-most=1s\neach=colour", "[A] each: Unknown field" },
    { TOTAL "at-most=1s\nmatch=;", "[A] match: " },
    { TOTAL "at-most=1s\nframe=x", "[A] frame: The measure total has no use" },
    { TOTAL "at-most=1s\nAT-MOST=2s", "[A] AT-MOST: This key is given twice" },
    { TOTAL "at-most=1s\n[ A ]\n", "Two gates are called “A”" },
    { "measure=total\n", "Line 1 " },
    { TOTAL "\nat-most 1s", "Line 4 " },
    { "[A\n", "Line 1 " },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (ember_rules_parse (cases[i].text, &error));
      ember_assert_contains (error->message, cases[i].message);
    }
}

static void
assert_text (const EmberRules *rules, const char *expected)
{
  g_autofree char *text = ember_rules_to_text (rules);

  g_assert_cmpstr (text, ==, expected);
}

static void
test_as_people_type_it (void)
{
  const char *text =
      "\xef\xbb\xbf; budgets\r\n\r\n  [지형] \r\n\tMeasure = TOTAL \r\nKind=Kernel; memcpy\r\nAt-Most = 5 S\r\n\f# x=y\r\n";
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberRules) rules = ember_rules_parse (text, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (ember_rules_get (rules, 0)->name, ==, "지형");
  g_assert_cmpstr (ember_rules_get (rules, 0)->values[EMBER_KEY_AT_MOST], ==, "5 S");
  assert_text (rules, text);
}

static void
test_edits_keep_comments (void)
{
  g_autoptr (EmberRules) rules = ember_rules_parse (
      "# file\n[A]\nmeasure = total\nmatch=x\n# why\nat-most=1s\n\n# about B\n[B]\nmeasure=calls\nat-most=1\n\n# end\n",
      NULL);
  g_autoptr (EmberRule) rule = ember_rule_new ("B");

  ember_rule_set (rule, EMBER_KEY_MEASURE, "total");
  ember_rule_set (rule, EMBER_KEY_AT_MOST, "1s");
  g_assert_false (ember_rules_put (rules, 0, rule, NULL));
  ember_rule_set_name (rule, " Renamed ");
  ember_rule_set (rule, EMBER_KEY_MATCH, " ");
  ember_rule_set (rule, EMBER_KEY_AT_MOST, "2s");
  ember_rule_set (rule, EMBER_KEY_KIND, "op");
  g_assert_true (ember_rules_put (rules, 0, rule, NULL));
  ember_rules_remove (rules, 1);
  assert_text (rules, "# file\n[Renamed]\nmeasure = total\n# why\nat-most=2s\nkind=op\n\n# end\n");

  ember_rule_set_name (rule, "C");
  g_assert_true (ember_rules_put (rules, EMBER_NONE, rule, NULL));
  ember_rules_remove (rules, 0);
  assert_text (rules, "# file\n\n# end\n\n[C]\nmeasure=total\nkind=op\nat-most=2s\n");
}

static void
test_form_errors (void)
{
  g_autoptr (EmberRule) rule = ember_rule_new ("a]\n[b");
  EmberRuleKey culprit = 0;

  g_assert_false (ember_rule_check (rule, &culprit, NULL));
  g_assert_cmpint (culprit, ==, EMBER_N_RULE_KEYS);
  ember_rule_set_name (rule, "a");
  ember_rule_set (rule, EMBER_KEY_MEASURE, "calls");
  ember_rule_set (rule, EMBER_KEY_MATCH, "x\nat-most=9");
  g_assert_false (ember_rule_check (rule, &culprit, NULL));
  g_assert_cmpint (culprit, ==, EMBER_KEY_MATCH);
}

static void
test_examples_survive_saving (void)
{
  static const char *const names[] = { "gpu-job.rules", "gpu-regression.rules", "katana-scene.rules",
                                       "terrain-viewer.rules" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = ember_test_example_path (names[i]), *original = NULL, *saved = NULL;
      g_autoptr (GFile) file = g_file_new_for_path (path);
      g_autoptr (GError) error = NULL;
      g_autoptr (EmberRules) rules = ember_rules_load (file, &error);

      g_assert_no_error (error);
      saved = ember_rules_to_text (rules);
      g_assert_true (g_file_get_contents (path, &original, NULL, NULL));
      g_assert_cmpstr (saved, ==, original);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/rules/refusals", test_refusals);
  g_test_add_func ("/rules/as-people-type-it", test_as_people_type_it);
  g_test_add_func ("/rules/edits-keep-comments", test_edits_keep_comments);
  g_test_add_func ("/rules/form-errors", test_form_errors);
  g_test_add_func ("/rules/examples-survive-saving", test_examples_survive_saving);
  return g_test_run ();
}
