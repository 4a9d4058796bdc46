/* Each rule fires on one input, and stays quiet when a single figure of that input is changed. */
#include "analysis/ember-breakdown.h"
#include "analysis/findings/ember-findings.h"
#include "ember-test-job.h"
#include "ember-test-sketch.h"

typedef struct
{
  const char *name;           /* the rule, and after a slash which side of it */
  const char *input;          /* a job if it starts with a digit, a sketch after ~, else a file */
  const char *fires, *misses; /* what stands for $ */
  const char *subject;
  gint64 count, cost_us; /* the cost is -1 where there is none */
  const char *evidence;
} Case;

#define FIRST_KERNEL "1 0 cuda_runtime 0 5 1 cudaLaunchKernel; 1 0 kernel 5 1000 1 k;"
#define SUMMARY "==1== Profiling result:\nTime(%)      Time     Calls       Avg       Min       Max  Name\n"
#define CALLS "\n==1== API calls:\nTime(%)      Time     Calls       Avg       Min       Max  Name\n"
#define KATANA(wall, ops) "{\"wallTime\": " wall ", \"ops\": [" ops "]}"
#define SMALL_OPS EMBER_TEST_OP (1, "a", "A", 1, 100) "," EMBER_TEST_OP (2, "b", "B", 1, 100) ","
#define UPLOAD(memory, bytes)                                                                                          \
  "1 0 cuda_runtime 0 110 1 cudaMemcpyAsync; 1 0 gpu_memcpy 5 100 1 Memcpy HtoD (" memory " -> Device)|'bytes':" bytes
/* The host needs 200 µs after the call to launch again. */
#define WAITS_IN(call, work)                                                                                           \
  FIRST_KERNEL "1 0 cpu_op 9 1007 0 fetch; 1 0 cuda_runtime 10 1005 2 " call                                           \
               "; 1 0 cuda_runtime 1210 5 3 cudaLaunchKernel; 1 0 kernel 1215 1000 3 k; 1 0 " work
#define SYNC_LOOP(count, duration)                                                                                     \
  count " 120 cuda_runtime 0 5 1 cudaLaunchKernel;" count " 120 kernel 5 " duration " 1 k;" count                      \
        " 120 cuda_runtime 5 100 0 cudaDeviceSynchronize"
#define TIMED_KERNEL "~kernel 1 1000000 k|"

static const Case cases[] = {
  { "idle-host",
    FIRST_KERNEL "1 0 cpu_op 10 1490 0 load; 1 0 cuda_runtime 1500 5 2 cudaLaunchKernel; 1 0 kernel 1505 $ 2 k", "1000",
    "20000", "load", 1, 495, "for 1.490 ms" },
  { "idle-host/before-the-first-kernel",
    "1 0 cpu_op 0 1000 0 prepare; 1 0 cuda_runtime 1000 5 1 cudaLaunchKernel; 1 0 kernel 1005 $ 1 k", "32000", "33000",
    "prepare", 1, 1000, "100.0% of it comes before" },
  { "idle-host/outside",
    "1 0 cuda_runtime 0 0 0 cudaGetDevice; 1 0 cuda_runtime $ 5 1 cudaLaunchKernel; 1 0 kernel 1005 1000 1 k", "1000",
    "10", "(outside every recorded call)", 1, 1000, "" },
  { "first-use",
    FIRST_KERNEL
    "1 0 cuda_runtime 1005 $ 0 cudaMalloc; 1 0 cuda_runtime 6005 5 2 cudaLaunchKernel; 1 0 kernel 6010 1000 2 k",
    "5000", "5", "cudaMalloc", 1, 5000, "the longest 5.000 ms" },
  { "module-loading",
    FIRST_KERNEL "1 0 cuda_runtime 1005 5000 0 $; 1 0 cuda_runtime 6005 5 2 cudaLaunchKernel; 1 0 kernel 6010 1000 2 k",
    "cuModuleLoadData", "cudaMalloc", "(module loading)", 1, 5000, "" },
  { "profiler-overhead",
    FIRST_KERNEL
    "1 0 overhead 1005 $ 0 Buffer Flush; 1 0 cuda_runtime 6005 5 2 cudaLaunchKernel; 1 0 kernel 6010 1000 2 k",
    "5000", "5", "(the profiler’s overhead)", 1, 5000, "" },
  { "host-bound",
    "20 100 cpu_op 0 100 0 aten::add; 20 100 cuda_runtime 90 5 1 cudaLaunchKernel; 20 100 kernel 95 $ 1 k", "20", "100",
    "(short pauses between launches)", 19, 1615, "aten::add 95.2%" },
  { "idle-queued", FIRST_KERNEL "1 0 cuda_runtime $ 5 2 cudaLaunchKernel; 1 0 kernel 1505 1000 2 k", "900", "1500",
    "(work that was launched)", 1, 500, "" },
  { "idle-unexplained", "2 $ kernel 0 1000 0 k", "1030", "1029", "(outside any operator or range)", 1, 30, "" },
  { "small-gaps", "101 100 kernel 0 $ 0 k", "90", "96", "(gaps between GPU work)", 100, 1000, "10.00 µs on average" },
  { "exposed-communication", "1 0 kernel 0 1000 0 k; 1 0 kernel 1000 500 0 $", "ncclAllReduce", "other",
    "ncclAllReduce", 1, 500, "0.0% overlaps" },
  { "copies-dominate", "1 0 gpu_memcpy 0 $ 0 Memcpy HtoD; 1 0 kernel 3000 1000 0 k", "3000", "1000", "GPU 0: Model", 1,
    3000, "75.0%" },
  { "copies-dominate/totals",
    SUMMARY "50% 6ms 2 3ms 3ms 3ms [CUDA memcpy DtoH]\n50% $ 1 1ms 1ms 1ms k()\n10% 1ms 1 1ms 1ms 1ms [CUDA memset]\n",
    "1ms", "5ms", "GPU", 2, 6000, "75.0%" },
  { "copies-not-overlapped", "3 300 gpu_memcpy 0 100 0 Memcpy HtoD; 3 300 kernel $ 200 0 k", "100", "94",
    "GPU 0: Model", 3, 300, "0.0% overlaps" },
  { "tiny-copies", "100 10 gpu_memcpy 0 2 0 Memcpy HtoD|'bytes':$", "65535", "65536", "Memcpy HtoD", 100, 200,
    "64.00 KiB" },
  { "tiny-copies/totals", SUMMARY "50% 200us $ 2us 2us 2us [CUDA memcpy HtoD]\n", "100", "99", "[CUDA memcpy HtoD]",
    100, 200, "2.000 µs" },
  { "pageable-copies", UPLOAD ("$", "65536"), "Pageable", "Pinned", "Memcpy HtoD (Pageable -> Device)", 1, 105,
    "“async”" },
  { "pageable-copies/not-tiny", UPLOAD ("Pageable", "$"), "65536", "65535", "Memcpy HtoD (Pageable -> Device)", 1, 105,
    "" },
  { "sync-copy", WAITS_IN ("hipMemcpy$", "gpu_memcpy 1005 10 2 Memcpy DtoH"), "DtoH", "DtoHAsync", "hipMemcpyDtoH", 1,
    205, "“fetch”" },
  { "sync-copy/async-in-name-only",
    WAITS_IN ("cudaMemcpyAsync", "gpu_memcpy 1005 10 2 Memcpy DtoH (Device -> $)|'bytes':4"), "Pageable", "Pinned",
    "cudaMemcpyAsync", 1, 205, "" },
  { "sync-memset", WAITS_IN ("cuMemsetD8$", "gpu_memset 1005 10 2 Memset"), "_v2", "Async", "cuMemsetD8_v2", 1, 205,
    "" },
  { "sync-in-loop", SYNC_LOOP ("$", "100"), "5", "4", "cudaDeviceSynchronize", 4, 60, "blocked for 400.0 µs" },
  { "sync-in-loop/gpu-stays-busy", SYNC_LOOP ("5", "$"), "100", "120", "cudaDeviceSynchronize", 4, 60, "" },
  { "steady-allocation",
    "10 200 cuda_runtime 2000 5 1 cudaLaunchKernel; 10 200 kernel 2005 100 1 k; 5 200 cuda_runtime $ 50 0 cudaMalloc",
    "2310", "0", "cudaMalloc", 5, 250, "" },
  { "steady-allocation/totals", SUMMARY "100% 1ms 1 1ms 1ms 1ms k()\n" CALLS "100% 300ms $ 3ms 1ms 200ms cudaFree\n",
    "100", "99", "cudaFree", 100, 99000, "" },
  { "polling", SUMMARY "100% 1ms 1 1ms 1ms 1ms k()\n" CALLS "100% 20ms $ 2us 1us 3us cudaEventQuery\n", "10000", "9999",
    "cudaEventQuery", 10000, -1, "10000 polls" },
  { "start-up", "1 0 cuda_runtime 0 $ 0 cudaMalloc; 1 0 kernel 30000 1000 0 k", "20000", "19999", "cudaMalloc", 1,
    20000, "64.5% of the run" },
  { "start-up/not-after-work", "1 0 cuda_runtime $ 30000 0 cudaMalloc; 1 0 kernel 30000 1000 0 k", "0", "30000",
    "cudaMalloc", 1, 30000, "" },
  { "start-up/not-amid-steps",
    "1 0 user_annotation 0 40000 0 $; 1 0 cuda_runtime 0 30000 0 cudaMemcpy; 1 0 kernel 30000 1000 0 k", "main",
    "ProfilerStep#5", "cudaMemcpy", 1, 30000, "" },
  { "start-up/totals", SUMMARY "100% $ 1 1ms 1ms 1ms k()\n" CALLS "100% 101ms 3 3ms 1us 100ms cudaMemcpy\n", "11ms",
    "60ms", "cudaMemcpy", 1, 90000, "takes 100.0 ms" },
  { "idle-unexplained/in-a-call", "2 $ kernel 0 1000 0 k; 1 0 cuda_runtime 1000 500 0 cudaMalloc", "1500", "1000",
    "cudaMalloc", 1, 500, "" },
  { "launch-bound", "1 0 cpu_op 0 240 0 update; 20 12 cuda_runtime 1 8 1 cudaLaunchKernel; 20 12 kernel 9 $ 1 k", "2",
    "8", "(short pauses between launches)", 20, 200, "runs for 2.000 µs and its launch takes 8.000 µs" },
  { "launch-bound/totals", SUMMARY "100% $ 1000 1us 1us 1us k()\n" CALLS "100% 9ms 1000 9us 5us 1ms cudaLaunch\n",
    "1ms", "8ms", "cudaLaunch", 1000, 7000, "" },
  { "small-grid", "1 0 kernel 0 1000 0 k|'grid':[$,2,1]", "10", "40", "k", 1, 750, "grid size is 20" },
  { "small-grid/half", "1 0 kernel 0 1000 0 k|'grid':[$,1,1]", "40", "41", "k", 1, 500, "" },
  { "small-grid/collective", "1 0 kernel 0 1000 0 $|'grid':[8,1,1]", "k", "ncclAllReduce", "k", 1, 900, "" },
  { "page-faults", "~kernel 1 1000000 k|sum paging $ 500000 [Unified Memory GPU page faults]", "100", "99",
    "[Unified Memory GPU page faults]", 100, 500, "500.0 µs" },
  { "low-occupancy", TIMED_KERNEL "metric $ 1 - achieved_occupancy k", "0.25", "0.5", "k", 1, 500, "25.0%" },
  { "low-occupancy/saturated", "~metric 0.25 4 - achieved_occupancy k|metric $ 4 level dram_utilization k", "5", "6",
    "k", 4, -1, "" },
  { "divergence", TIMED_KERNEL "metric $ 1 % branch_efficiency k", "60", "75", "k", 1, 400, "60.0%" },
  { "memory-efficiency", TIMED_KERNEL "metric 0 1 % gld_efficiency k|metric $ 1 % gst_efficiency k", "25", "50", "k", 1,
    750, "store efficiency is 25.0%" },
  { "kernel-limit", TIMED_KERNEL "metric 20 1 % issue_slot_utilization k|metric 8 1 level $ k", "dram_utilization",
    "ipc", "k", 1, 200, "20.0% of its peak, and memory at 80.0%" },
  { "serial-render", KATANA ("$", SMALL_OPS EMBER_TEST_OP (3, "c", "Lua", 8, 100)), "9", "7.9", "Lua", 1, 8000000,
    "80.0%" },
  { "dominant-node-time", KATANA ("1", SMALL_OPS "{\"opId\": 3, \"nodeName\": \"c\", \"cpuTime\": $}"), "8", "2", "c",
    1, 800000, "80.0%" },
  { "dominant-node-memory",
    KATANA ("1", SMALL_OPS "{\"opId\": 3, \"nodeName\": \"c\", \"cpuTime\": 1, \"memoryUsed\": $}"), "800", "200", "c",
    1, -1, "80.0%" },
  { "serial-io",
    "[PERF]   tiles: wall=$ms cpu=50.0ms (I/O/Net-bound)\n[PERF] drape: wall=400.0ms cpu=100.0ms (I/O/Net-bound)\n",
    "300.0", "299.0", "tiles", 1, 250000, "" },
  { "serial-io/timed",
    "[PERF] tiles: wall=$ms cpu=50.0ms (I/O/Net-bound) start=10.0ms\n[PERF] drape: wall=400.0ms cpu=100.0ms (I/O/Net-bound) start=5.0ms\n",
    "300.0", "299.0", "tiles", 1, 250000, "" },
  { "serial-io/not-in-parallel",
    "[PERF] tile: wall=300.0ms cpu=0.0ms (I/O/Net-bound) start=10.0ms thread=a\n[PERF] tile: wall=300.0ms cpu=0.0ms (I/O/Net-bound) start=$ms thread=b\n",
    "400.0", "20.0", "tile", 2, 300000, "" },
  { "repeated-block",
    EMBER_TEST_BLOCK ("mesh n=1", 10.0, 9.0, "CPU") EMBER_TEST_BLOCK ("mesh n=1", 10.0, 9.0, "CPU")
        EMBER_TEST_BLOCK ("mesh n=$", 10.0, 9.0, "CPU"),
    "1", "2", "mesh n=1", 3, 20000, "" },
};

static EmberProfile *
load (const char *input, const char *figure)
{
  g_autoptr (GString) text = g_string_new (input);

  g_string_replace (text, "$", figure, 0);
  if (input[0] == '~')
    return ember_test_sketch (text->str + 1);

  g_autofree char *job = g_ascii_isdigit (text->str[0]) ? ember_test_job (text->str) : NULL;
  return ember_test_load (job ? job : text->str);
}

static const EmberFinding *
find (const EmberFindings *findings, const char *rule)
{
  for (guint i = 0; i < findings->n_findings; i++)
    if (g_str_equal (findings->findings[i].rule, rule))
      return &findings->findings[i];
  return NULL;
}

static gboolean
is_unchecked (const EmberFindings *findings, const char *rule)
{
  for (guint i = 0; i < findings->n_unchecked; i++)
    if (g_str_equal (findings->unchecked[i].rule, rule))
      return TRUE;
  return FALSE;
}

static void
test_rule (gconstpointer data)
{
  const Case *row = data;
  g_autofree char *rule = g_strndup (row->name, strcspn (row->name, "/"));
  g_autoptr (EmberProfile) bad = load (row->input, row->fires);
  g_autoptr (EmberProfile) good = load (row->input, row->misses);
  g_autoptr (EmberFindings) loud = ember_findings_new (bad, NULL);
  g_autoptr (EmberFindings) quiet = ember_findings_new (good, NULL);
  const EmberFinding *finding = find (loud, rule);

  g_assert_nonnull (finding);
  g_assert_cmpstr (finding->subject, ==, row->subject);
  g_assert_cmpint (finding->count, ==, row->count);
  g_assert_cmpint (finding->cost, ==, row->cost_us < 0 ? EMBER_ABSENT : row->cost_us * EMBER_MICROSECOND);
  ember_assert_contains (finding->evidence, row->evidence);
  g_assert_true (finding->slice == EMBER_NONE || !ember_range_is_all (finding->range));
  g_assert_false (is_unchecked (loud, rule));
  g_assert_null (find (quiet, rule));
  for (guint i = 1; i < loud->n_findings; i++)
    g_assert_cmpint (loud->findings[i - 1].cost, >=, loud->findings[i].cost);
}

static void
test_kernel_limits (void)
{
  static const char *const rows[][2] = { { "90", "by compute" }, { "59", "by latency" } };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (EmberProfile) profile =
          load (TIMED_KERNEL "metric $ 1 % issue_slot_utilization k|metric 5 1 level dram_utilization k", rows[i][0]);
      g_autoptr (EmberFindings) findings = ember_findings_new (profile, NULL);

      ember_assert_contains (find (findings, "kernel-limit")->title, rows[i][1]);
    }
}

static EmberFindings *
find_in (const char *input, const char *figure)
{
  g_autoptr (EmberProfile) profile = load (input, figure);

  return ember_findings_new (profile, NULL);
}

static void
test_one_cause (void)
{
  g_autoptr (EmberFindings) copies =
      find_in ("2 1000 cuda_runtime 0 1000 1 cudaMemcpy; 2 1000 gpu_memcpy 0 1000 1 Memcpy HtoD (Pageable -> Device);"
               "1 0 cuda_runtime 2000 5 3 cudaLaunchKernel; 1 0 kernel 2000 500 3 k",
               "");
  g_autoptr (EmberFindings) kernel =
      find_in (TIMED_KERNEL "metric 0.25 1 - achieved_occupancy k|metric 60 1 % branch_efficiency k", "");

  g_assert_cmpuint (copies->n_findings, ==, 1);
  g_assert_cmpstr (copies->findings->rule, ==, "pageable-copies");
  g_assert_cmpstr (copies->findings->also, ==, "sync-copy,copies-dominate,copies-not-overlapped");
  g_assert_cmpint (copies->findings->cost, ==, 2 * EMBER_MILLISECOND);
  g_assert_cmpuint (kernel->n_findings, ==, 1);
  g_assert_cmpstr (kernel->findings->also, ==, "divergence");
  ember_assert_contains (kernel->findings->evidence,
                         "occupancy is 25.0%. Branch or warp execution efficiency is 60.0%");
}

/* The kernel is as slow either way, but the host that works beside it leaves less to gain. */
static void
test_cost_respects_overlap (void)
{
  const char *job =
      "1 0 cuda_runtime 0 5 1 cudaLaunchKernel; 1 0 cpu_op 5 $ 0 work; 1 0 kernel 0 1000 1 k|'grid':[20,1,1]";
  g_autoptr (EmberFindings) alone = find_in (job, "95");
  g_autoptr (EmberFindings) beside = find_in (job, "895");

  g_assert_cmpint (find (alone, "small-grid")->cost, ==, 750 * EMBER_MICROSECOND);
  g_assert_cmpint (find (beside, "small-grid")->cost, ==, 100 * EMBER_MICROSECOND);
}

/* With free launches, the first 1,600 µs of kernels would run beside the second load. */
static void
test_launches_get_no_credit_for_a_loader (void)
{
  g_autoptr (EmberFindings) findings = find_in (
      "2 5000 user_annotation 0 3000 0 load;"
      "20 100 cpu_op 3000 100 0 add; 20 100 cuda_runtime 3010 5 1 cudaLaunchKernel; 20 100 kernel 3015 $ 1 k;"
      "20 100 cpu_op 8000 100 0 add; 20 100 cuda_runtime 8010 5 21 cudaLaunchKernel; 20 100 kernel 8015 $ 21 k",
      "80");
  gint64 idle = (10000 - 40 * 80 - 2 * 3000) * EMBER_MICROSECOND;

  g_assert_cmpstr (findings->findings[0].subject, ==, "load");
  g_assert_cmpint (find (findings, "host-bound")->cost, <=, idle);
  g_assert_cmpint (find (findings, "host-bound")->cost, >, idle * 9 / 10);
}

static void
test_advice (void)
{
  static const char *const blocking_upload =
      "1 0 cuda_runtime 0 1000 1 cudaMemcpy; 1 0 gpu_memcpy 0 1000 1 Memcpy HtoD$;"
      "1 0 cuda_runtime 1200 5 2 cudaLaunchKernel; 1 0 kernel 1205 2000 2 k";
  static const char *const host_work =
      "1 0 user_annotation 0 1000 0 $; 1 0 cuda_runtime 1000 5 1 cudaLaunchKernel; 1 0 kernel 1005 1000 1 k";
  static const char *const grid =
      "1 0 $ 0 10 0 aten::sum; 1 0 cuda_runtime 1 5 1 cudaLaunchKernel; 1 0 kernel 5 1000 1 k|'grid':[2,1,1]";
  const struct
  {
    const char *rule, *input, *figure, *advice;
  } rows[] = {
    { "sync-copy", blocking_upload, " (Pinned -> Device)", "pinned already" },
    { "sync-copy", blocking_upload, "", "takes pinned host memory" },
    { "sync-copy", WAITS_IN ("cudaMemcpy", "gpu_memcpy 1005 10 2 Memcpy DtoH"), "",
      "waits for all the work before it" },
    { "idle-host", host_work, "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", "more workers" },
    { "idle-host", host_work, "prepare", "ahead of time" },
    { "small-grid", grid, "cpu_op", "framework chooses" },
    { "small-grid", "1 0 kernel 5 1000 0 k|'grid':[2,1,1]", "", "Launch more blocks" },
    { "low-occupancy", TIMED_KERNEL "metric 0.25 1 - achieved_occupancy k", "", "Check whether the grid" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (EmberFindings) findings = find_in (rows[i].input, rows[i].figure);

      g_assert_nonnull (find (findings, rows[i].rule));
      ember_assert_contains (find (findings, rows[i].rule)->advice, rows[i].advice);
    }
}

/* Each run has a path of its own, though only one of them ends last. */
static void
test_runs (void)
{
  g_autofree char *slow =
      ember_test_job ("1 0 cpu_op 0 1000 0 load; 1 0 cuda_runtime 1000 5 1 cudaLaunchKernel; 1 0 kernel 1005 1000 1 k");
  g_autofree char *other =
      ember_test_job ("1 0 cpu_op 0 500 0 parse; 1 0 cuda_runtime 500 5 1 cudaLaunchKernel; 1 0 kernel 505 1000 1 k");
  g_autofree char *first = ember_test_write ("a.json", slow), *second = ember_test_write ("b.json", slow),
                  *third = ember_test_write ("c.json", other);
  g_auto (EmberRunResult) run = ember_test_cli (NULL, "findings", first, second, third, "--format", "csv", "--columns",
                                                "subject,cost_ns,evidence", NULL);

  ember_assert_contains (run.out, "evidence\nload,1000000,");
  ember_assert_contains (run.out, "It is so in 2 of 3 runs");
  ember_assert_contains (run.out, "(1: a.json)\"\nparse,500000,");
}

static void
test_not_checked (void)
{
  g_autoptr (EmberProfile) totals = load (SUMMARY "100% 1ms 1 1ms 1ms 1ms k()\n", "");
  g_autoptr (EmberProfile) replayed =
      load ("~kernel 1 1000 k|kernel 9000000 1000 k|metric 0.9 2 - achieved_occupancy k", "");
  g_autoptr (EmberFindings) of_totals = ember_findings_new (totals, NULL);
  g_autoptr (EmberFindings) of_replayed = ember_findings_new (replayed, NULL);

  g_assert_true (is_unchecked (of_totals, "idle-host") && is_unchecked (of_totals, "polling")
                 && is_unchecked (of_totals, "divergence"));
  g_assert_false (is_unchecked (of_totals, "copies-dominate") || is_unchecked (of_totals, "serial-render"));
  g_assert_true (is_unchecked (of_replayed, "idle-unexplained"));
  g_assert_cmpuint (of_totals->n_findings + of_replayed->n_findings, ==, 0);
}

static void
test_metrics_keep_their_run (void)
{
  g_autofree char *job = ember_test_job ("2 2000 kernel 0 1000 0 k");
  g_autofree char *metrics = ember_test_write ("m.csv", "Kernel,Invocations,Metric Name,Min,Max,Avg\nk,1,ipc,1,1,1\n");
  g_auto (EmberRunResult) run = ember_test_cli (job, "findings", "-", metrics, NULL);

  ember_assert_contains (run.out, "[idle-unexplained]");
}

static void
test_worst_instance (void)
{
  g_autoptr (EmberProfile) profile = load ("1 0 kernel 0 100 0 a; 1 0 kernel 200 100 0 b; 1 0 kernel 900 100 0 c", "");
  g_autoptr (EmberFindings) findings = ember_findings_new (profile, NULL);
  const EmberFinding *idle = find (findings, "idle-unexplained");

  g_assert_cmpint (idle->range.start, ==, 300000);
  g_assert_cmpint (idle->range.end, ==, 900000);
  g_assert_cmpstr (ember_profile_name (profile, ember_profile_slice (profile, idle->slice)->name), ==, "c");
}

static void
test_cancelled (void)
{
  g_autoptr (EmberProfile) profile = load ("2 2000 kernel 0 1000 0 k", "");
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  g_assert_null (ember_findings_new (profile, cancellable));
}

static void
test_breakdown (void)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch (
      "kernel 10 40 a|kernel 30 30 b|kernel 50 30 ncclAllReduce|memcpy 55 35 copy|memset 100 10 set|wait 1 500 sync");
  g_autoptr (EmberBreakdowns) breakdowns = ember_breakdowns_new (profile, NULL);
  const gint64 parts[] = { 50, 20, 20, 10 }, hidden[] = { 0, 10, 5 };

  g_assert_cmpuint (breakdowns->n_gpus, ==, 1);
  g_assert_cmpmem (breakdowns->gpus[0].parts, sizeof parts, parts, sizeof parts);
  g_assert_cmpmem (breakdowns->gpus[0].hidden, sizeof hidden, hidden, sizeof hidden);
  g_assert_cmpint (breakdowns->span, ==, 100);
  g_assert_cmpint (breakdowns->busy, ==, 90);
}

static void
test_breakdown_of_totals (void)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch ("sum kernel 3 50 k|sum memcpy 1 20 copy|sum api 1 900 call");
  g_autoptr (EmberBreakdowns) breakdowns = ember_breakdowns_new (profile, NULL);
  const gint64 parts[] = { 50, 0, 20, EMBER_ABSENT };

  g_assert_cmpmem (breakdowns->gpus[0].parts, sizeof parts, parts, sizeof parts);
  g_assert_cmpint (breakdowns->busy, ==, EMBER_ABSENT);
}

/* The slow example was recorded with two mistakes, and each must be laid at its door. */
static void
test_example (void)
{
  g_autofree char *path = ember_test_example_path ("train-slow.json.gz");
  g_autoptr (EmberProfile) profile = ember_test_load_file (path);
  g_autoptr (EmberFindings) findings = ember_findings_new (profile, NULL);

  ember_assert_contains (find (findings, "pageable-copies")->evidence, "load next batch › aten::to");
  ember_assert_contains (find (findings, "sync-copy")->evidence, "log gradients › aten::to");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = g_strdelimit (g_strdup (cases[i].name), "/", '.'),
                      *path = g_strconcat ("/findings/rule/", name, NULL);

      g_test_add_data_func (path, &cases[i], test_rule);
    }
  g_test_add_func ("/findings/kernel-limits", test_kernel_limits);
  g_test_add_func ("/findings/one-cause", test_one_cause);
  g_test_add_func ("/findings/cost-respects-overlap", test_cost_respects_overlap);
  g_test_add_func ("/findings/launches-get-no-credit-for-a-loader", test_launches_get_no_credit_for_a_loader);
  g_test_add_func ("/findings/advice", test_advice);
  g_test_add_func ("/findings/runs", test_runs);
  g_test_add_func ("/findings/not-checked", test_not_checked);
  g_test_add_func ("/findings/metrics-keep-their-run", test_metrics_keep_their_run);
  g_test_add_func ("/findings/worst-instance", test_worst_instance);
  g_test_add_func ("/findings/cancelled", test_cancelled);
  g_test_add_func ("/findings/example", test_example);
  g_test_add_func ("/breakdown/timed", test_breakdown);
  g_test_add_func ("/breakdown/totals", test_breakdown_of_totals);
  return g_test_run ();
}
