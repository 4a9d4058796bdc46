/* A comparison as people and programs read it. */
#include "ember-test-compare.h"
#include "report/ember-compare-table.h"

static char *
write_differences (EmberComparison *comparison)
{
  g_autoptr (EmberTable) table = ember_differences_table_new (comparison);
  g_autoptr (EmberOutput) output = ember_output_new ();

  ember_table_write (table, &(EmberWriteOptions){ EMBER_STYLE_TEXT }, output);
  return g_strdup (output->text->str);
}

#define PINNED "sum memcpy 1 10 Memcpy HtoD (Pinned -> Device)|sum api 1 1 copy|sum api 1 900 sync"
#define PAGEABLE "sum memcpy 1 300 Memcpy HtoD (Pageable -> Device)|sum api 1 1230 copy|sum api 1 1 sync"

static void
test_cause_behind_waits (void)
{
  g_autoptr (EmberComparison) waits = ember_test_compare (PINNED, PAGEABLE, (EmberCompareOptions){ WHOLE });
  g_autoptr (EmberComparison) works =
      ember_test_compare (PINNED, PAGEABLE "|sum op 1 500 decode", (EmberCompareOptions){ WHOLE });
  g_autofree char *text = write_differences (waits);

  ember_assert_contains (g_array_index (waits->remarks, EmberRemark, 0).message,
                         "“Memcpy HtoD ({Pinned → Pageable} -> Device)” (+290 ns)");
  g_assert_false (ember_test_has_remark (works, "gpu-work"));
  ember_assert_contains (text, "×30.0  Memcpy HtoD ({Pinned → Pageable} -> Device)");
  ember_assert_contains (text, "  other memory  ");
  ember_assert_contains (text, "×1230 ");
  g_assert_null (strstr (text, "Verdict"));
}

static void
test_added_rows_show_no_verdict (void)
{
  const char *same = "op 0 100000 f|op 100000 100000 f|op 200000 100001 f";
  g_autoptr (EmberComparison) comparison = ember_test_compare (
      same, "op 0 100000 f|op 100000 100000 f|op 200000 100000 f|api 400000 9 g|api 400010 9 g|api 400020 9 g",
      (EmberCompareOptions){ WHOLE });
  g_autofree char *text = write_differences (comparison);

  g_assert_cmpint (ember_test_find_row (comparison, "g")->test.verdict, ==, EMBER_SLOWER);
  ember_assert_contains (text, "27 ns            –  –        g");
  ember_assert_contains (text, " 0.0%  same     f");
}

/* The caller's total doubles, and its own time does not change. */
static void
test_people_see_self_time (void)
{
  g_autoptr (EmberComparison) comparison =
      ember_test_compare ("op 0 150 caller|op 0 100 f", "op 0 300 caller|op 0 250 f", (EmberCompareOptions){ WHOLE });
  g_autofree char *text = write_differences (comparison);

  ember_assert_contains (text, "Self before  Self after  Self change  Name");
  ember_assert_contains (text, "50 ns       50 ns         0.0%  caller");
  g_assert_null (strstr (text, "300 ns"));
}

static double
get_first_number (const EmberTable *table, const char *id)
{
  guint column = 0;

  g_assert_true (ember_table_find_column (table, id, &column, NULL));
  return ember_value_to_double (ember_table_get (table, 0, column));
}

static void
test_change_over_repeats (void)
{
  g_autoptr (EmberComparison) comparison =
      ember_test_compare ("op 0 100 f && op 0 100 f && op 0 100 f", "op 0 50 f && op 0 200 f && op 0 800 f",
                          (EmberCompareOptions){ WHOLE });
  g_autoptr (EmberTable) rows = ember_differences_table_new (comparison),
                         headline = ember_headline_table_new (comparison, FALSE);

  g_assert_cmpfloat_with_epsilon (get_first_number (rows, "change"), 1, 1e-9);
  g_assert_cmpfloat_with_epsilon (get_first_number (headline, "change"), 1, 1e-9);
}

static void
test_both_short_names (void)
{
  const EmberQuery query = { EMBER_FILTER_INIT, { &ember_field_short_name }, 1 };
  g_autoptr (EmberComparison) comparison =
      ember_test_compare (PINNED, PAGEABLE, (EmberCompareOptions){ WHOLE, .query = &query });
  g_autofree char *text = write_differences (comparison);

  ember_assert_contains (text, "  Memcpy HtoD ({Pinned → Pageable} -> Device)\n");
}

static char *
write_differences_of_texts (const char *base_text, const char *new_text)
{
  g_autoptr (EmberProfile) base = ember_test_load (base_text), other = ember_test_load (new_text);
  g_autoptr (EmberComparison) comparison =
      ember_compare (&(EmberCompareOptions){ WHOLE, .profiles = { &base, &other }, .n_profiles = { 1, 1 } }, NULL);

  return write_differences (comparison);
}

#define OP(memory)                                                                                                     \
  "{\"ops\": [{\"opId\": 1, \"opType\": \"A\", \"nodeName\": \"n\", \"cpuTime\": 1, \"memoryUsed\": " #memory "}]}"

static void
test_rises_have_a_sign (void)
{
  g_autofree char *more = write_differences_of_texts (OP (1024), OP (3072)),
                  *less = write_differences_of_texts (OP (3072), OP (1024)),
                  *samples = write_differences_of_texts ("main;f 3\n", "main;f 10\n");

  ember_assert_contains (more, "  1.00 KiB      3.00 KiB  +2.00 KiB ");
  ember_assert_contains (less, "  -2.00 KiB ");
  ember_assert_contains (samples, " +7 ");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/compare/change-over-repeats", test_change_over_repeats);
  g_test_add_func ("/compare/cause-behind-waits", test_cause_behind_waits);
  g_test_add_func ("/compare/added-rows-show-no-verdict", test_added_rows_show_no_verdict);
  g_test_add_func ("/compare/people-see-self-time", test_people_see_self_time);
  g_test_add_func ("/compare/both-short-names", test_both_short_names);
  g_test_add_func ("/compare/rises-have-a-sign", test_rises_have_a_sign);
  return g_test_run ();
}
