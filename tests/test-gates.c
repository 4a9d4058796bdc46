#include "analysis/gates/ember-gates.h"
#include "ember-test-sketch.h"

#define CALLS "op 0 100 outer|op 10 30 inner|op 50 10 inner|op 100 60 outer"
#define SCENE                                                                                                          \
  "{\"ops\": [" EMBER_TEST_OP (1, "trees", "Lua", 2.0, 1024) "," EMBER_TEST_OP (                                       \
      2, "trees", "Merge", 1.0, 1024) "," EMBER_TEST_OP (3, "rocks", "Lua", 1.0, 512) "]}"
#define MESHES                                                                                                         \
  EMBER_TEST_BLOCK ("mesh n_cells=700", 1.0, 1.0, "CPU") EMBER_TEST_BLOCK ("mesh n_cells=300", 1.0, 1.0, "CPU")
#define ARGUMENTS                                                                                                      \
  "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":1,\"args\":{\"text\":\"\\\"n\\\": 99\",\"n\":4}},{\"ph\":\"i\",\"name\":\"b\",\"ts\":2,\"args\":{\"n\":\"6\"}}]"
#define OCCUPANCY "metric 0.25 1 - occupancy slow|metric 0.75 3 - occupancy fast"

/* The value equals the second limit; the others are just below and just above it. */
typedef struct
{
  const char *name, *sketch, *keys, *limits[3], *baseline;
} Boundary;

static const Boundary boundaries[] = {
  { "fps", "frames 10,30 game", "measure=fps", { "49.999", "50", "50.001 FPS" } },
  { "fps-of-samples", "samples 59.9,60.2,59.9 log", "measure=fps", { "59.999", "60", "60.001" } },
  { "fps-of-slices", "op 0 5 f|op 20000000 5 f", "measure=fps\nframe=f", { "49.999", "50", "50.001" } },
  { "fps-of-a-source", "frames 10,10 a|frames 40 b", "measure=fps\nsource=b", { "24.999", "25", "25.001" } },
  { "low1-fps", "frames 10,40 game", "measure=low1-fps", { "24.999", "25", "25.001" } },
  { "p99-frame", "frames 10,16.7 game", "measure=p99-frame", { "16.699ms", "16700us", "16.701 ms" } },
  { "stutters", "frames 1,1,1,1,1,20 game", "measure=stutters", { "0", "1", "2" } },
  { "total", CALLS, "measure=total\nmatch=outer; inner", { "159ns", "160ns", "161ns" } },
  { "total-of-each",
    CALLS "|kernel 0 160 k",
    "measure=total\nmatch=outer;k\neach=name",
    { "159ns", "160ns", "161ns" } },
  { "total-of-recursion", "op 0 9 f|op 1 7 g|op 2 5 f", "measure=total\nmatch=f", { "8ns", "9ns", "10ns" } },
  { "total-of-blocks",
    EMBER_TEST_BLOCK ("  Phase 1", 3000.0, 1.0, "CPU") EMBER_TEST_BLOCK ("Phase all", 5000.0, 1.0, "CPU"),
    "measure=total\nmatch=Phase *",
    { "4.999999999s", "5s", "5.000000001s" } },
  { "self", CALLS, "measure=self\nmatch=outer", { "119ns", "120ns", "121ns" } },
  { "max", CALLS, "measure=max\nmatch=in*", { "29ns", "30ns", "31ns" } },
  { "gpu-compute",
    "kernel 0 30 k|memcpy 30 20 copy|op 0 100 host",
    "measure=gpu-compute",
    { "29.9%", "30%", "30.1%" } },
  { "hotspot", CALLS, "measure=hotspot", { "74.9%", "75%", "75.1%" } },
  { "mean", CALLS, "measure=mean\nmatch=inner", { "19ns", "20ns", "21ns" } },
  { "calls", CALLS "|api 200 1 x", "measure=calls\nkind=op", { "3", "4", "5" } },
  { "share", "kernel 0 7 k|memcpy 0 93 c|op 0 50 f", "measure=share\nmatch=k", { "6.999%", "7%", "0.07001" } },
  { "memory-of-ops", SCENE, "measure=memory\nmatch=trees", { "2047", "2KiB", "2.049 kB" } },
  { "memory-peak", "bytes 5,900,7 heap|counter 5000 other", "measure=memory", { "899B", "900B", "901B" } },
  { "gpu-busy", "kernel 0 30 k|memcpy 20 20 c|kernel 90 10 k", "measure=gpu-busy", { "49.99%", "50%", "50.01%" } },
  { "change",
    "kernel 0 110 k|op 0 500 f",
    "measure=change\nkind=kernel",
    { "9.999%", "10%", "10.001%" },
    "kernel 0 100 k|op 0 5 f" },
  { "change-of-nested",
    "op 0 110 f|op 0 100 g",
    "measure=change",
    { "9.999%", "10%", "10.001%" },
    "op 0 100 f|op 0 1 g" },
  { "metric", OCCUPANCY, "measure=metric:occupancy", { "0.6249", "62.5%", "0.6251" } },
  { "metric-in-percent", "metric 80 1 % hits k", "measure=metric:hits", { "79.9%", "80", "80.1%" } },
  { "metric-throughput", "metric 2e9 1 B/s reads k", "measure=metric:reads", { "1.999GB/s", "2GB/s", "2.001GB/s" } },
  { "value-of-a-counter", "counter 8 queue depth", "measure=value:depth", { "7.9", "8", "8.1" } },
  { "value-of-a-label",
    EMBER_TEST_BLOCK ("mesh n_cells=700", 1.0, 1.0, "CPU"),
    "measure=value:n_cells",
    { "699", "700", "701" } },
  { "sum-of-labels", MESHES, "measure=sum:n_cells", { "999", "1e3", "1001" } },
  { "sum-of-arguments", ARGUMENTS, "measure=sum:n", { "9", "10", "11" } },
};

/* Returns: (transfer full): "verdict subject: reason" for each verdict */
static char *
judge (const char *sketch, const char *keys, const char *baseline)
{
  g_autofree char *text = g_strconcat ("[Gate]\n", keys, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberRules) rules = keys ? ember_rules_parse (text, &error) : NULL;
  g_autoptr (GPtrArray) runs = ember_test_sketch_runs (sketch), before = ember_test_sketch_runs (baseline);
  GString *result = g_string_new (NULL);

  g_assert_no_error (error);
  g_autoptr (GPtrArray) verdicts = ember_gates_judge (rules, (EmberProfile **) runs->pdata, runs->len,
                                                      (EmberProfile **) before->pdata, before->len, NULL);
  for (guint i = 0; i < verdicts->len; i++)
    {
      const EmberVerdict *verdict = verdicts->pdata[i];

      g_string_append_printf (result, "%s%s %s: %s", i ? "; " : "", ember_outcome_id (verdict->outcome),
                              verdict->subject ? verdict->subject : "-", verdict->reason);
    }
  return g_string_free (result, FALSE);
}

static void
test_boundary (gconstpointer data)
{
  const Boundary *row = data;

  for (guint is_upper = 0; is_upper < 2; is_upper++)
    for (guint i = 0; i < 3; i++)
      {
        g_autofree char *keys =
            g_strdup_printf ("%s\n%s=%s", row->keys, is_upper ? "at-most" : "at-least", row->limits[i]);
        g_autofree char *result = judge (row->sketch, keys, row->baseline);

        g_test_message ("%s gives %s", keys, result);
        g_assert_true (g_str_has_prefix (result, i == (is_upper ? 0 : 2) ? "fail " : "pass "));
      }
}

typedef struct
{
  const char *name, *sketch, *keys, *expected, *baseline;
} Case;

#define FPS "measure=fps\nat-least=60"
#define CHANGE "measure=change\nat-most=10%"
#define RUNS(a, b, c) "kernel 0 " #a " k && kernel 0 " #b " k && kernel 0 " #c " k"
#define FOUR "op 0 60 a|op 60 10 b|op 70 10 c|op 80 10 d"
#define NO_DEFAULT                                                                                                     \
  "unknown -: None applies: there are no frames, no timeline of GPU work, and too little host work to have a hotspot"

static const Case cases[] = {
  { "default/60-passes", "samples 60 log", NULL, "pass log: Within the limit" },
  { "default/58.3-warns", "samples 58.3 log", NULL,
    "warn log: 58.3 FPS is under 60.0 FPS; try cheaper effects or simpler meshes" },
  { "default/30-warns", "samples 30 log", NULL,
    "warn log: 30.0 FPS is under 60.0 FPS; try cheaper effects or simpler meshes" },
  { "default/under-30-fails", "samples 29.99 log", NULL,
    "fail log: 29.99 FPS is under 30.0 FPS; the scene probably has too much geometry" },
  { "default/compositor-aside", "compositor 50,50 dwm.exe|frames 10 game", NULL, "pass game: Within the limit" },
  { "default/steps-are-not-frames", "range 0 900000000 ProfilerStep#1", NULL, NO_DEFAULT },
  { "default/four-names", FOUR, NULL, NO_DEFAULT },
  { "default/five-names", FOUR "|op 90 10 e", NULL, "warn a: 60.0% is over 50.0%" },
  { "default/sleep-is-no-hotspot", "op 0 10 a|op 10 10 b|op 20 10 c|op 30 10 d|op 40 10 e|op 50 50 time.sleep", NULL,
    "pass a: Within the limit" },
  { "default/little-is-recorded", FOUR "|op 900 40 e", NULL, NO_DEFAULT },
  { "default/idle-gpu", "op 0 9850 prepare|launched 9850 9850 150 k", NULL, "warn prepare: 1.5% is under 70.0%" },
  { "default/one-busy-kernel",
    "kernel 0 960 a|kernel 960 10 b|kernel 970 10 c|kernel 980 10 d|kernel 990 10 e|api 0 1000 cudaDeviceSynchronize",
    NULL, "pass -: Within the limit" },
  { "default/communication", "kernel 0 40 k|kernel 40 60 ncclAllReduce", NULL,
    "warn ncclAllReduce: 40.0% is under 70.0%" },
  { "default/set-up-aside", "op 0 9000 prepare|range 9000 1000 ProfilerStep#1|launched 9000 9000 900 k", NULL,
    "pass -: Within the limit" },
  { "default/queued-before-recording", "launched 0 8000000 1000000 k", NULL, "pass -: Within the limit" },
  { "default/gpu-totals", "sum kernel 1 10 a|sum kernel 1 10 b|sum kernel 1 10 c|sum kernel 1 10 d|sum kernel 1 10 e",
    NULL, NO_DEFAULT },
  { "default/replayed", "kernel 0 10 k|kernel 900 10 k|metric 0.5 2 - ipc k", NULL, NO_DEFAULT },
  { "band", "op 0 6 f && op 0 7 f", "measure=total\nat-most=5ns\nfail-above=6ns",
    "warn -: 6 ns is over 5 ns; fail -: 7 ns is over 6 ns" },
  { "worst/name", CALLS, "measure=share\neach=name\nat-most=50%", "fail outer: 75.0% is over 50.0%" },
  { "worst/node", SCENE, "measure=memory\neach=nodeName\nat-least=1KiB", "fail rocks: 512 B is under 1.00 KiB" },
  { "worst/device", "kernel 0 100 k|gpu 1 B|kernel 0 20 k", "measure=gpu-busy\neach=device\nat-least=50%",
    "fail device 1: 20.0% is under 50.0%" },
  { "worst/kernel", OCCUPANCY, "measure=metric:occupancy\neach=name\nat-least=0.5", "fail slow: 0.25 is under 0.5" },
  { "worst/label", MESHES, "measure=value:n_cells\nat-most=500", "fail mesh n_cells=700: 700 is over 500" },
  { "worst/change", "kernel 0 100 a|kernel 100 3 b", CHANGE "\neach=name", "fail b: +50.0% is over +10.0%",
    "kernel 0 100 a|kernel 100 2 b" },
  { "unknown/no-frames", CALLS, FPS, "unknown -: No frames were found" },
  { "unknown/no-such-series", "frames 1 a", FPS "\nsource=b", "unknown -: No frames were found" },
  { "unknown/no-such-slice", CALLS, FPS "\nframe=draw", "unknown -: No frames were found" },
  { "unknown/only-steps", "range 0 9 ProfilerStep#1", FPS,
    "unknown -: Steps count as frames only with frame=ProfilerStep" },
  { "unknown/samples", "samples 90 log", "measure=p99-frame\nat-most=1s",
    "unknown log: The log holds samples, not every frame" },
  { "unknown/skipped-frames", "frames 9,9 log|sampled", "measure=stutters\nat-most=0",
    "unknown log: The log holds samples, not every frame" },
  { "unknown/nothing-matched", CALLS, "measure=total\nmatch=x\nat-most=1s", "unknown -: Nothing matched" },
  { "unknown/no-calls", CALLS, "measure=calls\nkind=kernel\nat-most=0", "unknown -: Nothing matched" },
  { "unknown/not-given", "sum kernel 3 50 k", "measure=max\nat-most=1s",
    "unknown -: The profile does not give this measure for the chosen rows" },
  { "unknown/no-memory", CALLS, "measure=memory\nat-most=1GB",
    "unknown -: The profile does not give this measure for the chosen rows" },
  { "unknown/no-such-field", CALLS, "measure=calls\neach=device\nat-most=9",
    "unknown -: The profile does not give this measure for the chosen rows" },
  { "unknown/no-clock", "sum kernel 3 50 k", "measure=gpu-busy\nat-least=1%",
    "unknown -: There is no GPU work with a clock" },
  { "unknown/no-metric", OCCUPANCY, "measure=metric:ipc\nat-least=0", "unknown -: Nothing is called “ipc”" },
  { "unknown/wrong-unit", OCCUPANCY, "measure=metric:occupancy\nat-most=1GB/s",
    "unknown -: The limit’s unit does not fit this metric" },
  { "unknown/no-value", MESHES, "measure=value:cells\nat-most=1", "unknown -: Nothing is called “cells”" },
  { "unknown/unfinished", "op 0 5 f|op 9 - f", "measure=total\nmatch=f\nat-most=1s",
    "unknown f: A matching slice never ended" },
  { "unknown/lost", "op 0 5 f|lost", "measure=total\nat-most=1s", "unknown -: Data was lost on import" },
  { "unknown/lost-yet-broken", "op 0 5 f|lost", "measure=total\nat-most=4ns", "fail -: 5 ns is over 4 ns" },
  { "unknown/no-baseline", CALLS, CHANGE, "unknown -: There is no baseline" },
  { "unknown/lost-in-baseline", "op 0 5 f", CHANGE, "unknown -: Data was lost on import", "op 0 5 f|lost" },
  { "unknown/gone", "op 0 5 g", CHANGE "\nmatch=f", "unknown -: Nothing matched", "op 0 5 f" },
  { "unknown/added", "op 0 5 f|op 5 5 g", CHANGE "\neach=name", "unknown f: The baseline has no time for “g”",
    "op 0 5 f" },
  { "unknown/unfinished-change", "op 0 5 f|op 9 - f", CHANGE "\nmatch=f", "unknown f: A matching slice never ended",
    "op 0 5 f|op 9 5 f" },
  { "unknown/unfinished-gpu-work", "kernel 0 5 k|kernel 9 - k|memcpy 0 99 c", "measure=gpu-busy\nmatch=k\nat-most=50%",
    "unknown k: A matching slice never ended" },
  { "unknown/change-to-samples", "#main;g 9\n", CHANGE "\neach=name", "unknown f: The profile has no time for “g”",
    "op 0 5 f" },
  { "unknown/change-of-each-run", "op 0 5 f", CHANGE "\neach=run",
    "unknown -: A run has no counterpart in the baseline, so each=run cannot be judged", "op 0 5 f" },
  { "unknown/memory-of-a-kind", "bytes 5 heap", "measure=memory\nkind=paging\nat-most=1GB",
    "unknown -: Memory counters cannot be chosen by kind or condition, and are judged only by name or device" },
  { "worst/counter-is-a-group", "op 0 1 a n=5|counter 60,40 n", "measure=sum:n\neach=name\nat-most=99",
    "fail n: 100 is over 99" },
  { "runs/noisy", RUNS (90, 100, 111), CHANGE, "unknown -: Too noisy: the change lies between -21.2% and +26.8%",
    RUNS (90, 100, 111) },
  { "runs/clear-pass", RUNS (999, 1000, 1001), CHANGE, "pass -: Within the limit", RUNS (999, 1000, 1001) },
  { "runs/clear-failure", RUNS (1998, 2000, 2002), CHANGE, "fail -: +100.0% is over +10.0%", RUNS (999, 1000, 1001) },
  { "runs/too-few-are-each-judged", "op 0 10 f && op 0 12 f", CHANGE,
    "pass -: Within the limit; fail -: +20.0% is over +10.0%", "op 0 10 f" },
};

static void
test_case (gconstpointer data)
{
  const Case *row = data;
  g_autofree char *result = judge (row->sketch, row->keys, row->baseline);

  g_assert_cmpstr (result, ==, row->expected);
}

static void
test_targets (void)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch (CALLS);
  g_autoptr (EmberRules) rules =
      ember_rules_parse ("[a]\nmeasure=total\neach=name\nat-least=1s\n[b]\n" FPS "\nframe=inner", NULL);
  g_autoptr (GPtrArray) verdicts = ember_gates_judge (rules, &profile, 1, NULL, 0, NULL);
  const EmberVerdict *by_row = verdicts->pdata[0], *by_frame = verdicts->pdata[1];
  g_autoptr (EmberSummary) members = ember_summarize (profile, &(EmberQuery){ by_row->rows }, NULL);

  g_assert_cmpint (ember_profile_slice (profile, by_row->slice)->duration, ==, 30);
  g_assert_cmpint (members->sum.total, ==, 40);
  g_assert_cmpuint (by_frame->frame, ==, 0);
  g_assert_cmpint (by_frame->time.end, ==, 50);
}

/* Whatever the summary shows of it, a budget covers what its name says, and passes when it is made. */
static void
test_budget_from_row (void)
{
  static const struct
  {
    const char *sketch;
    const EmberField *group_by;
    const char *name;
    double value;
  } rows[] = {
    { "kernel 0 1000 k[0];\\(float*)|kernel 1000 9 k[0];\\(float const*)", &ember_field_name, "k 0 ;\\(float*)", 1000 },
    { "op 0 600 tile #1|op 600 400 tile #2", &ember_field_name, "tile", 1000 },
    { "op 0 1000 merge (TIN 103212 + DEM 20411)", &ember_field_name, "merge (TIN * + DEM *)", 1000 },
    { "op 0 1000 Phase 2: read 12,500 points (1.5 MB)", &ember_field_name, "Phase 2: read * points (* MB)", 1000 },
    { "op 0 1000 pass (1 of 3)|op 1000 5 pass (2 of 3)", &ember_field_name, "pass (1 of *)", 1000 },
    { "op 0 1000 level 1024|op 1000 5 level 2048", &ember_field_name, "level 1024", 1000 },
    { "op 0 600 mesh (7000 points)|op 600 400 mesh (8000 points)", &ember_field_name, "mesh (* points)", 1000 },
    { "op 0 1000 a.py(3100): conv2d", &ember_field_name, "a.py(3100): conv2d", 1000 },
    { "kernel 0 10 k|gpu 1 B|kernel 50 1000 k", &ember_field_device, "kernel, each device", 1000 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_sketch (rows[i].sketch);
      const EmberQuery query = { { EMBER_KINDS_DEFAULT, .range = { 0, 20 } }, { rows[i].group_by }, 1 };
      g_autoptr (EmberSummary) summary = ember_summarize (profile, &query, NULL);
      g_autoptr (EmberRule) rule = ember_rule_new_budget (summary, summary->rows);
      g_autoptr (EmberRules) rules = ember_rules_new ();

      g_assert_cmpstr (rule->name, ==, rows[i].name);
      g_assert_true (ember_rules_put (rules, EMBER_NONE, rule, NULL));
      g_autoptr (GPtrArray) verdicts = ember_gates_judge (rules, &profile, 1, NULL, 0, NULL);
      g_assert_cmpfloat (((EmberVerdict *) verdicts->pdata[0])->value, ==, rows[i].value);
      g_assert_cmpfloat (((EmberVerdict *) verdicts->pdata[0])->limit, ==, rows[i].value + rows[i].value / 10);
    }
}

static void
test_exit_statuses (void)
{
  static const struct
  {
    const char *log, *format, *part;
    int status;
  } runs[] = {
    { "[FPS] 60.0\n", "json", "\"verdict\": \"pass\", \"name\": \"Frame rate\", \"value\": 60, \"limit\": 60", 0 },
    { "[FPS] 29.0\n", "junit", "<failure type=\"fail\"", 1 },
    { MESHES, "junit", "tests=\"1\" failures=\"0\" errors=\"1\"", 3 },
    { "[FPS] 58.3\n", "markdown", "| warn | Frame rate | 58.3 FPS | ≥ 60.0 FPS |", 4 },
  };
  g_autofree char *empty = ember_test_write ("empty.rules", "# no gates\n");
  g_auto (EmberRunResult) refused = ember_test_cli (MESHES, "gate", "-", "--rules", empty, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (runs); i++)
    {
      g_auto (EmberRunResult) result = ember_test_cli (runs[i].log, "gate", "-", "--format", runs[i].format, NULL);

      ember_assert_contains (result.out, runs[i].part);
      g_assert_cmpint (result.status, ==, runs[i].status);
    }
  g_assert_cmpint (refused.status, ==, 2);
  ember_assert_contains (refused.err, "empty.rules");
}

static void
add (const char *group, const char *name, gconstpointer data, GTestDataFunc test)
{
  g_autofree char *path = g_strconcat (group, name, NULL);

  g_test_add_data_func (path, data, test);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (boundaries); i++)
    add ("/gates/limit/", boundaries[i].name, &boundaries[i], test_boundary);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    add ("/gates/", cases[i].name, &cases[i], test_case);
  g_test_add_func ("/gates/targets", test_targets);
  g_test_add_func ("/gates/budget-from-row", test_budget_from_row);
  g_test_add_func ("/gates/exit-statuses", test_exit_statuses);
  return g_test_run ();
}
