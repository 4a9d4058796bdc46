/* Why a comparison changed. */
#include "ember-test-compare.h"
#include "ember-test-recorder.h"
#include "report/ember-causes-table.h"

typedef struct
{
  const char *name;
  const char *sides[2]; /* scripts, with && between the runs of a side */
  const char *causes;   /* each with its change in microseconds, and its note */
  const char *sentence; /* a part of it, or NULL */
  EmberCompareOptions options;
} Case;

#define STEP(number, start, end) "host " #start " " #end " ProfilerStep#" #number "; host " #start " " #end " load"
#define MM(inner, kernel, end) "host 0 20 aten::linear; host 1 19 " inner "; kernel 5 10 " #end " 1 " kernel
#define LOAD(end) "host 0 " #end " load"

static const Case cases[] = {
  { "a-wait-is-no-cause",
    { "kernel 0 5 105 1 k; call 10 110 StreamSynchronize 1", "kernel 0 5 305 1 k; call 10 310 DeviceSynchronize" },
    "k +200",
    "The run takes 200.0 µs longer (+181.8%): 310.0 µs instead of 110.0 µs. The chief cause is “k” (+200.0 µs).",
    { WHOLE } },
  { "hidden-work-is-none",
    { "kernel 0 5 105 1 k; host 2 500 load", "kernel 0 5 305 1 k; host 2 500 load" },
    "",
    "The time stays the same",
    { WHOLE } },
  { "the-bound-moves",
    { "kernel 0 2 102 1 k; host 2 502 load", "kernel 0 2 702 1 k; host 2 502 load" },
    "k +700|load -500 hidden|cudaLaunchKernel -2 hidden|(launch delay) +2",
    "The chief cause is “k”",
    { WHOLE } },
  { "only-the-overlap-changes",
    { "kernel 0 0 400 1 a; kernel 0 0 300 2 b", "kernel 0 0 400 1 a; kernel 0 400 700 1 b" },
    "b +300 exposed",
    "less of “b” overlaps other work",
    { WHOLE } },
  { "added-and-removed",
    { "host 0 100 load; host 100 130 old", "host 0 100 load; host 100 190 new" },
    "new +90 added|old -30 removed",
    NULL,
    { WHOLE } },
  { "paired",
    { "host 0 100 load; host 100 130 old", "host 0 100 load; host 100 190 new" },
    "old → new +60",
    NULL,
    { WHOLE, .pairs = &(const EmberPair){ { "old", "new" } }, .n_pairs = 1 } },
  { "a-function-moves", { "host 0 100 a.py(5): load", "host 0 150 a.py(9): load" }, "load +50", NULL, { WHOLE } },
  { "same-kernel", { MM ("aten::mm", "gemm", 110), MM ("aten::mm", "gemm", 160) }, "gemm +50", NULL, { WHOLE } },
  { "other-kernels",
    { MM ("aten::mm", "gemm", 210), MM ("aten::mm", "Cijk", 110) "; kernel 9 110 130 1 reduce" },
    "aten::mm -80",
    "80.00 µs less",
    { WHOLE } },
  { "other-inner-operator",
    { MM ("aten::cudnn_mm", "gemm", 110), MM ("aten::miopen_mm", "Cijk", 160) },
    "aten::linear +50|aten::cudnn_mm -4 removed|aten::miopen_mm +4 added",
    NULL,
    { WHOLE } },
  { "other-kernels-with-no-operator",
    { "kernel 0 5 105 1 a", "kernel 0 5 55 1 b" },
    "a -100 removed|b +50 added",
    NULL,
    { WHOLE } },
  /* Alone, the base would be explained by "train", and the other by what is inside it. */
  { "named-alike",
    { "host 0 300 load; host 300 1000 train; host 300 600 a; host 600 1000 b",
      "host 0 300 load; host 300 2000 train; host 300 600 a; host 600 2000 b" },
    "b +1000",
    NULL,
    { WHOLE } },
  { "per-step",
    { STEP (1, 0, 100) ";" STEP (2, 100, 200) ";" STEP (3, 200, 300), STEP (1, 0, 140) ";" STEP (2, 140, 300) },
    "load +50",
    "A step takes 50.00 µs longer",
    { WHOLE, .per_step = TRUE } },
  { "ranges",
    { LOAD (100), LOAD (300) },
    "load +20",
    "The range takes",
    { .ranges = { { 0, 50000 }, { 100000, 170000 } } } },
  { "means",
    { LOAD (100) "&&" LOAD (101) "&&" LOAD (102), LOAD (150) "&&" LOAD (151) "&&" LOAD (152) },
    "load +50",
    "The chief cause",
    { WHOLE } },
  { "noise",
    { LOAD (100) "&&" LOAD (200) "&&" LOAD (300), LOAD (130) "&&" LOAD (200) "&&" LOAD (300) },
    "load +10",
    "within the noise",
    { WHOLE } },
};

static GPtrArray *
record_runs (const char *scripts)
{
  g_auto (GStrv) runs = g_strsplit (scripts, "&&", -1);
  GPtrArray *profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);

  for (char **run = runs; *run; run++)
    g_ptr_array_add (profiles, ember_test_record (EMBER_AS_PYTORCH, FALSE, *run));
  return profiles;
}

static EmberCauses *
find_causes (const GPtrArray *before, const GPtrArray *after, EmberCompareOptions options)
{
  for (guint side = 0; side < 2; side++)
    {
      options.profiles[side] = (EmberProfile **) (side ? after : before)->pdata;
      options.n_profiles[side] = (side ? after : before)->len;
    }

  g_autoptr (EmberComparison) comparison = ember_compare (&options, NULL);
  return ember_causes_new (comparison, NULL);
}

static void
test_case (gconstpointer data)
{
  const Case *row = data;
  g_autoptr (GPtrArray) before = record_runs (row->sides[0]), after = record_runs (row->sides[1]);
  g_autoptr (EmberCauses) causes = find_causes (before, after, row->options);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *sentence = ember_causes_describe (causes);
  double sum = 0;

  for (guint i = 0; i < causes->rows->len; i++)
    {
      const EmberCauseChange *cause = &g_array_index (causes->rows, EmberCauseChange, i);

      g_string_append_printf (text, "%s%s %+.0f", i > 0 ? "|" : "", cause->brief, cause->delta / EMBER_MICROSECOND);
      if (cause->shift != EMBER_SHIFT_NONE)
        g_string_append_printf (text, " %s", ember_shift_get_id (cause->shift));
      sum += cause->delta;
    }
  g_assert_cmpstr (text->str, ==, row->causes);
  g_assert_cmpfloat_with_epsilon (sum, causes->windows[EMBER_NEW] - causes->windows[EMBER_BASE], 1e-3);
  if (row->sentence)
    ember_assert_contains (sentence, row->sentence);
}

/* Returns: (transfer full): the example's comparison, or with @is_reversed that of the mended run */
static char *
compare_examples (gboolean is_reversed, const char *format)
{
  g_autofree char *base = ember_test_example_path ("train-base.json.gz"),
                  *slow = ember_test_example_path ("train-slow.json.gz");
  g_auto (EmberRunResult) result =
      ember_test_cli (NULL, "compare", is_reversed ? slow : base, is_reversed ? base : slow, "--format", format, NULL);

  g_assert_cmpint (result.status, ==, 0);
  return g_strdup (result.out);
}

static void
test_json (void)
{
  g_autofree char *text = compare_examples (FALSE, "json"), *reversed = compare_examples (TRUE, "json");
  g_autoptr (JsonObject) report = ember_test_parse_json (text);
  JsonArray *causes = json_object_get_array_member (report, "causes");
  gint64 sum = 0;

  for (guint i = 0; i < json_array_get_length (causes); i++)
    sum += json_object_get_int_member (json_array_get_object_element (causes, i), "delta_ns");
  g_assert_cmpint (sum, ==,
                   json_object_get_int_member (report, "new_window_ns")
                       - json_object_get_int_member (report, "base_window_ns"));
  g_assert_cmpstr (json_object_get_string_member (json_array_get_object_element (causes, 0), "part"), ==, "copies");
  ember_assert_contains (text, "{\"status\": \"new\", \"rule\": \"pageable-copies\"");
  ember_assert_contains (reversed, "{\"status\": \"gone\", \"rule\": \"pageable-copies\"");
}

static void
test_reports_lead_with_it (void)
{
  g_autofree char *text = compare_examples (FALSE, "table"), *markdown = compare_examples (TRUE, "markdown");

  g_assert_true (g_str_has_prefix (text, "The run takes 34.98 ms longer"));
  ember_assert_contains (text, "smaller causes\n\nNew finding: ");
  g_assert_true (g_str_has_prefix (markdown, "The run takes 34.98 ms less"));
  ember_assert_contains (markdown, "\n- Finding gone: ");
}

static void
test_no_clock (void)
{
  g_autoptr (GPtrArray) totals = ember_test_sketch_runs ("sum kernel 1 50 k"),
                        timeline = record_runs ("kernel 0 5 105 1 k");
  g_autoptr (EmberCauses) causes = find_causes (totals, timeline, (EmberCompareOptions){ WHOLE });
  g_autoptr (GString) json = g_string_new (NULL);

  ember_causes_append_json (causes, json);
  ember_assert_contains (json->str, "\"base_window_ns\": null, \"new_window_ns\": null, \"causes\": [], ");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = g_strconcat ("/causes/", cases[i].name, NULL);

      g_test_add_data_func (name, &cases[i], test_case);
    }
  g_test_add_func ("/causes/json", test_json);
  g_test_add_func ("/causes/reports-lead-with-it", test_reports_lead_with_it);
  g_test_add_func ("/causes/no-clock", test_no_clock);
  return g_test_run ();
}
