#include "ember-test-compare.h"

#include <math.h>

#define K(name) "sum kernel 1 5 " name "|"
#define L(name) "sum op 1 5 " name "|"
#define NAMESAKE "{\"opId\": 2, \"opName\": \"op1\", \"opType\": \"Lua\", \"nodeName\": \"sky\", \"cpuTime\": 1}"
#define SCENE(first, second) "{\"ops\": [" first "," second "]}"

static const double *
find_figure (const EmberComparison *comparison, const char *id)
{
  for (guint i = 0; i < comparison->headline->len; i++)
    if (g_str_equal (g_array_index (comparison->headline, EmberHeadline, i).id, id))
      return g_array_index (comparison->headline, EmberHeadline, i).values;
  g_error ("The headline has no %s", id);
}

/* Expected: how many rows are unmatched, exact, spelt alike and loose. */
typedef struct
{
  const char *name, *base, *other;
  guint expected[EMBER_MATCH_PAIRED];
} Matching;

static const Matching matchings[] = {
  { "/compare/match/mangled", K ("_Z3addPfi"), K ("add(float*, int)"), { 0, 1, 0, 0 } },
  { "/compare/match/copies",
    "sum memcpy 2 5 [CUDA memcpy HtoD]|sum memset 1 1 [CUDA memset]",
    "memcpy 0 1 Memcpy HtoD (Pinned -> Device)|memcpy 1 1 Memcpy HtoD (Pageable -> Device)|memset 0 1 Memset (Device)",
    { 0, 0, 2, 0 } },
  { "/compare/match/copies-keep-direction",
    "memcpy 0 1 [CUDA memcpy HtoD]",
    "memcpy 0 1 [CUDA memcpy Device-to-Host]",
    { 2 } },
  { "/compare/match/nvprof-literals",
    K ("void f<int=1, bool=1>(float const *)") K ("void f<int=2, bool=0>(float const *)"),
    K ("void f<1, true>(float const*)") K ("void f<2, false>(float const*)"),
    { 0, 0, 2, 0 } },
  { "/compare/match/nsight-casts",
    K ("void <unnamed>::f<(unsigned long)3, g<int>>(T2)") K ("void <unnamed>::f<(unsigned long)4, g<int>>(T2)"),
    K ("void (anonymous namespace)::f<3ul, g<int> >(g<int>)") K ("void (anonymous namespace)::f<4ul, g<int> >(g<int>)"),
    { 0, 0, 2, 0 } },
  { "/compare/match/lambdas",
    K ("void f<g(T1 &)::[lambda(int) (instance 1)]>(T1)") K ("void f<g(T1 &)::[lambda(int) (instance 2)]>(T1)"),
    K ("void f<g(a&)::{lambda(int)#2}>(b)"),
    { 1, 0, 1, 0 } },
  { "/compare/match/wrong-back-reference",
    K ("void f<a<b>, a<b>>(int)") K ("void f<c>(int)"),
    K ("void f<a<b>, b>(int)"),
    { 1, 0, 1, 0 } },
  { "/compare/match/short-name", K ("void f<float>(int)"), K ("void f<double>(int)"), { 0, 0, 0, 1 } },
  { "/compare/match/short-name-ambiguous", K ("void f<a>(int)") K ("void f<b>(int)"), K ("void f<c>(int)"), { 3 } },
  { "/compare/match/short-name-taken",
    K ("void f<a>(int)") K ("void f<b>(int)"),
    K ("void f<a>(int)") K ("void f<c>(int)"),
    { 2, 1 } },
  { "/compare/match/kinds-stay-apart", K ("f"), L ("f"), { 2 } },
  { "/compare/match/run-time-values",
    L ("Phase 1 n=40") L ("Phase 2 n=50") L ("tiles 3x4"),
    L ("Phase 1 n=41") L ("Phase 2 n=52") L ("tiles 5x5"),
    { 0, 0, 0, 3 } },
  { "/compare/match/phases-stay-apart", L ("Phase 1"), L ("Phase 2"), { 2 } },
  { "/compare/match/identifying-value",
    L ("refine step=5 n=1") L ("refine step=2 n=7"),
    L ("refine step=5 n=2") L ("refine step=2 n=8"),
    { 0, 0, 0, 2 } },
  { "/compare/match/numbers-in-parentheses", L ("Phase 1 (40 points)"), L ("Phase 1 (1,250 points)"), { 0, 0, 0, 1 } },
  { "/compare/match/values-across-runs",
    L ("mesh n=1") "&&" L ("mesh n=2"),
    L ("mesh n=2") "&&" L ("mesh n=3"),
    { 0, 0, 0, 1 } },
  { "/compare/match/parentheses-across-runs",
    L ("merge (TIN 11)") "&&" L ("merge (TIN 12)"),
    L ("merge (TIN 13)") "&&" L ("merge (TIN 14)"),
    { 0, 0, 0, 1 } },
  { "/compare/match/parentheses-within-a-run", L ("merge (TIN 11)") L ("merge (TIN 12)"), L ("merge (TIN 13)"), { 3 } },
  { "/compare/match/ops-of-one-name",
    SCENE (EMBER_TEST_OP (1, "trees", "Lua", 1, 1), NAMESAKE),
    SCENE (NAMESAKE, EMBER_TEST_OP (1, "trees", "Lua", 2, 1)),
    { 0, 2 } },
  { "/compare/match/ops-never-by-id",
    SCENE (EMBER_TEST_OP (1, "trees", "Lua", 1, 1), EMBER_TEST_OP (2, "rocks", "Lua", 1, 1)),
    SCENE (EMBER_TEST_OP (1, "sky", "Lua", 1, 1), EMBER_TEST_OP (2, "trees", "Lua", 1, 1)),
    { 2, 1 } },
};

static void
assert_members_add_up (const EmberComparison *comparison, const EmberDifference *row, guint side)
{
  g_auto (EmberQuery) query = { ember_comparison_get_members (comparison, row, side) };
  g_autoptr (EmberSummary) members = ember_summarize (comparison->profiles[side]->pdata[0], &query, NULL);

  g_assert_cmpfloat ((double) ember_or_zero (members->sum.total), ==, row->total[side]);
}

static void
test_matching (gconstpointer data)
{
  const Matching *row = data;

  for (int is_swapped = 0; is_swapped < 2; is_swapped++)
    {
      g_autoptr (EmberComparison) comparison = ember_test_compare (
          is_swapped ? row->other : row->base, is_swapped ? row->base : row->other, (EmberCompareOptions){ WHOLE });
      guint counts[EMBER_MATCH_PAIRED] = { 0 };

      for (guint i = 0; i < comparison->rows->len; i++)
        {
          counts[ember_test_row_at (comparison, i)->name->match]++;
          assert_members_add_up (comparison, ember_test_row_at (comparison, i), EMBER_NEW);
        }
      for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
        g_assert_cmpuint (counts[i], ==, row->expected[i]);
    }
}

static void
test_pairs (void)
{
  const EmberPair pairs[] = { { { "old", "fused" } }, { { "old", "missing" } } };
  g_autoptr (EmberComparison) comparison =
      ember_test_compare ("kernel 0 9 void old<int>(int)", "kernel 0 4 fused",
                          (EmberCompareOptions){ WHOLE, .pairs = pairs, .n_pairs = 2 });
  const EmberDifference *row = ember_test_row_at (comparison, 0);

  g_assert_cmpuint (comparison->rows->len, ==, 1);
  g_assert_cmpfloat (row->delta, ==, -5);
  g_assert_cmpstr (row->name->label, ==, "void old<int>(int) → fused");
  g_assert_cmpstr (ember_comparison_name_of (comparison, EMBER_NEW, EMBER_KIND_KERNEL, row->first[EMBER_NEW].name), ==,
                   "old → fused");
  g_assert_true (ember_test_has_remark (comparison, "unused-pair"));
}

static void
test_parts_of_a_change (void)
{
  g_autoptr (EmberComparison) comparison =
      ember_test_compare ("op 0 100 main|op 0 10 f|op 10 10 f|op 50 3 gone",
                          "op 0 140 main|op 0 15 f|op 15 15 f|op 30 15 f|op 50 4 come", (EmberCompareOptions){ WHOLE });
  const EmberDifference *top = ember_test_row_at (comparison, 0);

  g_assert_true (top == ember_test_find_row (comparison, "f"));
  g_assert_cmpfloat (top->more_calls, ==, 15);
  g_assert_cmpfloat (top->slower_calls, ==, 10);
  g_assert_cmpfloat (ember_test_find_row (comparison, "main")->delta, ==, 40);
  g_assert_cmpfloat (ember_test_find_row (comparison, "main")->self_delta, ==, 14);
  g_assert_cmpint (ember_test_find_row (comparison, "gone")->status, ==, EMBER_STATUS_REMOVED);
  g_assert_cmpint (ember_test_find_row (comparison, "come")->status, ==, EMBER_STATUS_ADDED);
}

static void
test_self_and_swapped (void)
{
  g_autofree char *base_path = ember_test_example_path ("train-base.json.gz"),
                  *slow_path = ember_test_example_path ("train-slow.json.gz");
  g_autoptr (EmberProfile) base = ember_test_load_file (base_path), slow = ember_test_load_file (slow_path);
  g_autoptr (EmberComparison) same = ember_compare (&(EmberCompareOptions){ { &base, &base }, { 1, 1 }, WHOLE }, NULL);
  g_autoptr (EmberComparison) forth = ember_compare (&(EmberCompareOptions){ { &base, &slow }, { 1, 1 }, WHOLE }, NULL);
  g_autoptr (EmberComparison) back = ember_compare (&(EmberCompareOptions){ { &slow, &base }, { 1, 1 }, WHOLE }, NULL);

  g_assert_cmpuint (same->rows->len, >, 100);
  for (guint i = 0; i < same->rows->len; i++)
    {
      const EmberDifference *row = ember_test_row_at (same, i);

      g_assert_true (row->delta == 0 && row->self_delta == 0 && row->name->match == EMBER_MATCH_EXACT
                     && row->test.verdict <= EMBER_SAME);
    }
  g_assert_cmpuint (forth->rows->len, ==, back->rows->len);
  for (guint i = 0; i < forth->rows->len; i++)
    {
      const EmberDifference *a = ember_test_row_at (forth, i), *b = ember_test_row_at (back, i);

      g_assert_true (a->delta == -b->delta && a->self_delta == -b->self_delta && a->more_calls == -b->more_calls);
      g_assert_cmpint (a->test.verdict, ==,
                       b->test.verdict < EMBER_SLOWER ? b->test.verdict
                                                      : EMBER_SLOWER + EMBER_FASTER - b->test.verdict);
    }
  assert_members_add_up (forth, ember_test_row_at (forth, 0), EMBER_BASE);
}

#define TWO_STEPS "range 0 10 ProfilerStep#1|range 10 10 ProfilerStep#2|launched 1 5 4 k|launched 11 30 4 k"
#define THREE_STEPS                                                                                                    \
  "kernel 0 1 k|range 5 10 ProfilerStep#2|range 15 10 ProfilerStep#3|range 25 10 ProfilerStep#4|launched 6 7 5 k|launched 16 17 5 k|launched 26 27 5 k"

static void
test_per_step (void)
{
  g_autoptr (EmberComparison) whole = ember_test_compare (TWO_STEPS, THREE_STEPS, (EmberCompareOptions){ WHOLE });
  g_autoptr (EmberComparison) stepped =
      ember_test_compare (TWO_STEPS, THREE_STEPS, (EmberCompareOptions){ WHOLE, .per_step = TRUE });
  g_autoptr (EmberComparison) stepless =
      ember_test_compare (TWO_STEPS, K ("k"), (EmberCompareOptions){ WHOLE, .per_step = TRUE });

  g_assert_true (ember_test_has_remark (whole, "step-counts"));
  g_assert_true (ember_test_has_remark (stepless, "no-steps"));
  g_assert_cmpfloat (ember_test_find_row (whole, "k")->delta, ==, 8);
  g_assert_cmpfloat (ember_test_find_row (stepped, "k")->delta, ==, 1);
  g_assert_cmpfloat (ember_test_find_row (stepped, "ProfilerStep")->delta, ==, 0);
  ember_assert_contains (g_array_index (stepped->remarks, EmberRemark, 0).message, "2 (#1–#2) before, 3 (#2–#4) after");
}

static void
test_one_step_a_side (void)
{
  g_autoptr (EmberComparison) comparison =
      ember_test_compare ("range 0 10 ProfilerStep#1", TWO_STEPS, (EmberCompareOptions){ WHOLE, .per_step = TRUE });

  g_assert_cmpfloat (find_figure (comparison, "wall")[EMBER_BASE], ==, 10);
  for (guint i = 0; i < comparison->headline->len; i++)
    g_assert_cmpstr (g_array_index (comparison->headline, EmberHeadline, i).id, !=, "step");
}

static void
test_anchors (void)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch (TWO_STEPS), totals = ember_test_sketch (K ("k"));

  g_assert_cmpint (ember_profile_find_anchor (profile, EMBER_ALIGN_FIRST_EVENT, 0), ==, 0);
  g_assert_cmpint (ember_profile_find_anchor (profile, EMBER_ALIGN_FIRST_GPU_WORK, 0), ==, 5);
  g_assert_cmpint (ember_profile_find_anchor (profile, EMBER_ALIGN_STEP, 2), ==, 10);
  g_assert_cmpint (ember_profile_find_anchor (profile, EMBER_ALIGN_STEP, 3), ==, EMBER_ABSENT);
  g_assert_cmpint (ember_profile_find_anchor (totals, EMBER_ALIGN_FIRST_EVENT, 0), ==, EMBER_ABSENT);
}

static void
test_ranges (void)
{
  g_autoptr (EmberComparison) comparison = ember_test_compare (
      "kernel 0 10 k|kernel 20 10 k", "kernel 0 100 k", (EmberCompareOptions){ .ranges = { { 5, 25 }, { 70, 500 } } });

  g_assert_cmpfloat (ember_test_row_at (comparison, 0)->delta, ==, 20);
  g_assert_cmpfloat (find_figure (comparison, "wall")[EMBER_NEW], ==, 30);
  g_assert_cmpfloat (find_figure (comparison, "gpu_busy")[EMBER_BASE], ==, 10);
}

static void
test_samples_of_one_run (void)
{
  g_autoptr (EmberComparison) comparison = ember_test_compare (
      "op 0 100 f|op 200 101 f|op 400 99 f|op 600 1 once|sum api 9 90 sum",
      "op 0 150 f|op 200 151 f|op 400 149 f|op 600 9 once|sum api 9 900 sum", (EmberCompareOptions){ WHOLE });

  g_assert_cmpint (ember_test_find_row (comparison, "f")->test.verdict, ==, EMBER_SLOWER);
  g_assert_cmpint (ember_test_find_row (comparison, "once")->test.verdict, ==, EMBER_UNTESTED);
  g_assert_cmpint (ember_test_find_row (comparison, "sum")->test.verdict, ==, EMBER_UNTESTED);
  g_assert_cmpfloat (ember_test_find_row (comparison, "sum")->delta, ==, 810);
  g_assert_true (ember_test_has_remark (comparison, "few-runs"));
}

static void
test_calls_of_mixed_sizes (void)
{
  const char *base = "kernel 0 10 k|kernel 100 1000 k|kernel 2000 100 k|kernel 3000 500 k";
  g_autoptr (EmberComparison) scaled = ember_test_compare (
      base, "kernel 0 13 k|kernel 100 1310 k|kernel 2000 129 k|kernel 3000 648 k", (EmberCompareOptions){ WHOLE });
  g_autoptr (EmberComparison) outlier = ember_test_compare (
      base, "kernel 0 10 k|kernel 100 1000 k|kernel 2000 590 k|kernel 3000 500 k", (EmberCompareOptions){ WHOLE });

  g_assert_cmpint (ember_test_row_at (scaled, 0)->test.verdict, ==, EMBER_SLOWER);
  g_assert_cmpint (ember_test_row_at (outlier, 0)->test.verdict, ==, EMBER_SAME);
}

static void
test_warnings (void)
{
  g_autoptr (EmberComparison) apart = ember_test_compare (
      "gpu 0 Tesla T4|kernel 0 1 a|lost", "gpu 0 NVIDIA A10|kernel 0 1 b", (EmberCompareOptions){ WHOLE });
  g_autoptr (EmberComparison) alike =
      ember_test_compare ("gpu 0 GeForce GTX 108|kernel 0 1 a", "gpu 0 NVIDIA GeForce GTX 1080 Ti|kernel 0 1 a",
                          (EmberCompareOptions){ WHOLE });

  g_assert_true (ember_test_has_remark (apart, "another-gpu") && ember_test_has_remark (apart, "lost-data")
                 && ember_test_has_remark (apart, "few-matched"));
  g_assert_cmpuint (alike->remarks->len, ==, 1);
}

static void
test_other_measures (void)
{
  g_autoptr (EmberComparison) game =
      ember_test_compare ("frames 10 a|bytes 1,9 heap|metric 0.5 1 - ipc void k<int=1>()",
                          "frames 20 b|metric 0.75 1 - ipc void k<1>()", (EmberCompareOptions){ WHOLE });
  g_autoptr (EmberComparison) scene =
      ember_test_compare (SCENE (EMBER_TEST_OP (1, "a", "Lua", 1, 10), EMBER_TEST_OP (2, "a", "Lua", 1, 10)),
                          SCENE (EMBER_TEST_OP (7, "a", "Lua", 3, 50), EMBER_TEST_OP (8, "b", "Lua", 1, 1)),
                          (EmberCompareOptions){ WHOLE });
  g_autoptr (EmberComparison) stacks =
      ember_test_compare ("#main;f;f 5\nmain;g 1\n", "#main;f;f 9\nmain;g 1\n", (EmberCompareOptions){ WHOLE });

  g_assert_cmpfloat (ember_relative_change (find_figure (game, "fps")), ==, -0.5);
  g_assert_true (find_figure (game, "memory")[EMBER_BASE] == 9 && isnan (find_figure (game, "memory")[EMBER_NEW]));
  g_assert_cmpuint (game->metrics->len, ==, 1);
  g_assert_cmpfloat (ember_relative_change (g_array_index (game->metrics, EmberMetricChange, 0).values), ==, 0.5);
  g_assert_cmpfloat (ember_relative_change (ember_test_find_row (scene, "a › Lua")->memory), ==, 1.5);
  g_assert_cmpfloat (find_figure (scene, "cpu")[EMBER_NEW], ==, 4e9);
  g_assert_cmpfloat (ember_test_find_row (stacks, "f")->delta, ==, 4);
}

static void
test_cpu_time_of_logs (void)
{
  g_autoptr (EmberComparison) comparison = ember_test_compare (
      EMBER_TEST_BLOCK ("  part", 4.0, 1.0, "I/O/Net") EMBER_TEST_BLOCK ("all", 9.0, 2.0, "I/O/Net"),
      "[PERF] all: wall=9.0ms cpu=3.0ms (I/O/Net-bound) start=5.0ms thread=main\n", (EmberCompareOptions){ WHOLE });

  g_assert_cmpfloat (ember_relative_change (find_figure (comparison, "cpu")), ==, 0.5);
  g_assert_cmpfloat (ember_relative_change (find_figure (comparison, "wall")), ==, 0);
}

static void
test_command (void)
{
  const char *after = EMBER_TEST_BLOCK ("new|er", 15.0, 1.0, "I/O/Net");
  g_autofree char *base = ember_test_write ("base.log", EMBER_TEST_BLOCK ("old", 10.0, 1.0, "I/O/Net"));
  g_auto (EmberRunResult) json = ember_test_cli (after, "compare", base, "-", "--format", "json", NULL);
  g_auto (EmberRunResult) markdown = ember_test_cli (after, "compare", "--baseline", base, "-", "--format", "markdown",
                                                     "--pair", "old => new|er", NULL);
  g_auto (EmberRunResult) alone = ember_test_cli (NULL, "compare", base, NULL);
  g_auto (EmberRunResult) backwards = ember_test_cli (NULL, "compare", base, base, "--base-range", "2s..1s", NULL);
  g_autoptr (JsonObject) report = ember_test_parse_json (json.out);
  JsonObject *top = json_array_get_object_element (json_object_get_array_member (report, "rows"), 0);

  g_assert_cmpstr (json_object_get_string_member (top, "status"), ==, "added");
  g_assert_cmpstr (json_object_get_string_member (top, "verdict"), ==, "unknown");
  g_assert_cmpint (json_object_get_int_member (top, "delta_ns"), ==, 15 * EMBER_MILLISECOND);
  g_assert_true (g_str_has_prefix (markdown.out, "| Measure | Before | After | Change |"));
  ember_assert_contains (markdown.out, "| old → new\\|er |");
  g_assert_cmpint (alone.status, ==, 2);
  g_assert_cmpint (backwards.status, ==, 2);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (matchings); i++)
    g_test_add_data_func (matchings[i].name, &matchings[i], test_matching);
  g_test_add_func ("/compare/pairs", test_pairs);
  g_test_add_func ("/compare/parts-of-a-change", test_parts_of_a_change);
  g_test_add_func ("/compare/self-and-swapped", test_self_and_swapped);
  g_test_add_func ("/compare/per-step", test_per_step);
  g_test_add_func ("/compare/one-step-a-side", test_one_step_a_side);
  g_test_add_func ("/compare/anchors", test_anchors);
  g_test_add_func ("/compare/ranges", test_ranges);
  g_test_add_func ("/compare/samples-of-one-run", test_samples_of_one_run);
  g_test_add_func ("/compare/calls-of-mixed-sizes", test_calls_of_mixed_sizes);
  g_test_add_func ("/compare/warnings", test_warnings);
  g_test_add_func ("/compare/other-measures", test_other_measures);
  g_test_add_func ("/compare/cpu-time-of-logs", test_cpu_time_of_logs);
  g_test_add_func ("/compare/command", test_command);
  return g_test_run ();
}
