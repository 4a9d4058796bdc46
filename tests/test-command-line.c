/* emberline-cli as a script sees it: flags, output, messages and exit status. */
#include "ember-test-job.h"
#include "ember-test-sketch.h"

#include <glib/gstdio.h>

typedef struct
{
  const char *name;
  const char *input; /* a job if it starts with a digit, else a file */
  const char *words; /* the input is standard input */
  const char
      *out; /* all of it; after ~, a part; after !, a part of the message with which it exits 2; after ?, of a note */
} Case;

#define JOB                                                                                                                                                                                                                         \
  "1 0 user_annotation 0 100 0 step; 2 20 cuda_runtime 10 5 1 cudaLaunchKernel; 2 20 kernel 20 10 1 _Z3addPf|'grid':[4,2,1],'block':[32,1,1],'registers per thread':16,'shared memory':2048,'dynamic shared memory':0,'context':1;" \
  "1 0 gpu_memcpy 60 30 3 Memcpy HtoD (Pinned -> Device)|'bytes':3145728,'context':1; 1 0 Trace 0 200 0 whole"
#define KATANA                                                                                                         \
  "{\"wallTime\": 2, \"cpuTime\": 7, \"ops\": [" EMBER_TEST_OP (9, "n", "A", 1, 3145728) "," EMBER_TEST_OP (           \
      2, "n", "B", 2, 1024) "," EMBER_TEST_OP (5, "m", "A", 4, 1048576) "]}"
#define HOSTILE                                                                                                        \
  "1 0 kernel 0 40 0 =cmd(); 1 0 kernel 40 30 0 <b>; 1 0 kernel 70 20 0 a\\u007cb; 1 0 kernel 90 10 0 \\u001b[2J\\n"
#define METRICS                                                                                                                   \
  "==1== Metric result:\nInvocations Metric Name Metric Description Min Max Avg\nDevice \"Model (0)\"\n    Kernel: add(float*)\n" \
  "  2  gld_efficiency  Load Efficiency  10.00%  30.00%  20.00%\n  2  dram_utilization  Memory Use  Low (1)  High (8)  Mid (4)\n    Kernel: mul(float*)\n  1  gld_efficiency  Load Efficiency  5.00%  5.00%  5.00%\n"
#define PROCESS(id, command)                                                                                           \
  "==" id "== Profiling application: " command "\n==" id                                                               \
  "== Profiling result:\nTime(%) Time Calls Avg Min Max Name\n100.00% 1.0ms 1 1.0ms 1.0ms 1.0ms k\n"
#define SIGNATURES                                                                                                     \
  "1 0 kernel 0 9 0 void lib::add<int>(int); 1 0 kernel 9 5 0 mul(int); 1 0 kernel 20 1 0 mul(float); 1 0 kernel 30 1 0 void div<a>(a); 1 0 kernel 40 1 0 void div<b>(b)"
#define CSV " - --format csv --columns "
#define COPY "Memcpy HtoD (Pinned -> Device)"
#define NVPROF_SUMMARY                                                                                                 \
  "======== Profiling result:\n\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n"
#define PATH "1 0 user_annotation 0 60 0 load; 1 0 cuda_runtime 60 2 1 cudaLaunchKernel; 1 0 kernel 65 35 1 a=b"
#define STEPS "1 0 user_annotation 0 60 0 ProfilerStep#1; 1 0 user_annotation 60 80 0 ProfilerStep#2"

static const Case cases[] = {
  { "explain/text", PATH, "explain -",
    "~The run takes 100.0 µs, and is bound by the host: “load” takes 60%.\nCompute 35.00 µs (35.0%) · " },
  { "explain/rows", PATH, "explain" CSV "part,name,path,share,inferred,gain",
    "part,name,path_ns,share,inferred,gain_ns\nhost,load,60000,0.6,false,60000\ncompute,a=b,35000,0.35,false,35000\nlatency,(launch delay),5000,0.05,false,5000\n" },
  { "explain/json", PATH, "explain - --format json",
    "~\"window_ns\": 100000, \"parts\": {\"compute_ns\": 35000, \"communication_ns\": 0, \"copies_ns\": 0, \"host_ns\": 60000, \"latency_ns\": 5000}, \"bound\": \"host\"" },
  { "explain/range", PATH, "explain --from 50us --to 70us" CSV "path", "path_ns\n10000\n5000\n5000\n" },
  { "explain/empty-range", PATH, "explain - --from 1s", "Nothing was recorded in this range.\n" },
  { "explain/steps", STEPS, "explain --steps" CSV "name,window",
    "name,window_ns\nProfilerStep#1,60000\nProfilerStep#2,80000\n" },
  { "explain/what-if", PATH, "explain - --what-if a=b=0 --what-if lo*=0.5 --format json",
    "~\"what_if\": {\"window_ns\": 35000, \"gain_ns\": 65000, \"step_ns\": null}" },
  { "explain/what-if-slower", STEPS, "explain - --what-if host=2",
    "~would cost 140.0 µs (100.0%), for a time of 280.0 µs. A step would take 140.0 µs instead of 70.00 µs." },
  { "explain/what-if-unknown", PATH, "explain - --what-if nothing=0",
    "!No kernel, operator or range is called “nothing”" },
  { "explain/what-if-negative", PATH, "explain - --what-if gpu=-1", "!--what-if takes a target and a factor" },
  { "explain/what-if-nan", PATH, "explain - --what-if gpu=nan", "!--what-if takes a target and a factor" },
  { "explain/no-clock", KATANA, "explain - --format json", "~\"window_ns\": null, \"parts\": null, \"bound\": null" },
  { "explain/what-if-no-clock", KATANA, "explain - --what-if gpu=0", "!needs a profile with a timeline" },
  { "explain/names-stay-text", "1 0 kernel 0 9 0 <b>\\u001b", "explain - --format markdown", "~“\\<b\\>␛” takes" },
  { "summary/default", JOB, "summary" CSV "kind,calls,total,self,share",
    "kind,calls,total_ns,self_ns,share\nrange,1,100000,90000,1\nmemcpy,1,30000,30000,0.6\nkernel,2,20000,20000,0.4\napi,2,10000,10000,1\n" },
  { "summary/group", JOB, "summary --group-by device,stream" CSV "device,stream,total",
    "device,stream,total_ns\n,,110000\n0,8,30000\n0,7,20000\n" },
  { "summary/sort-reverse-limit", JOB, "summary --sort-by name -r -l 1" CSV "name", "name\nstep\n" },
  { "summary/filter", JOB, "summary --filter ADD" CSV "name,short_name", "name,short_name\nadd(float*),add\n" },
  { "summary/regex", JOB, "summary --regex --filter ^(step|cuda)" CSV "kind", "kind\nrange\napi\n" },
  { "summary/kind", JOB, "summary --kind Kernel,api" CSV "kind", "kind\nkernel\napi\n" },
  { "summary/devices", JOB, "summary --devices 0" CSV "kind", "kind\nmemcpy\nkernel\n" },
  { "summary/other-device", JOB, "summary --devices 1 - --format json", "{\"schema\": 1, \"rows\": []}\n" },
  { "summary/range", JOB, "summary --from 25us --to 0.045ms --kind kernel" CSV "calls,total",
    "calls,total_ns\n2,10000\n" },
  { "summary/range-of-a-copy", JOB, "summary --to 70us --kind memcpy" CSV "bytes", "bytes\n1048576\n" },
  { "summary/all", JOB, "summary --all -l 1" CSV "name", "name\nwhole\n" },
  { "summary/mangled", JOB, "summary --no-demangle --kind kernel" CSV "name", "name\n_Z3addPf\n" },
  { "summary/text", JOB, "summary - --kind kernel,memcpy --columns kind,total,bytes -h",
    "Kind       Total      Size\nmemcpy  30.00 µs  3.00 MiB\nkernel  20.00 µs         –\n" },
  { "summary/markdown", JOB, "summary - -l 1 --format markdown --columns name,calls",
    "| Name | Calls |\n|---|--:|\n| step | 1 |\n" },
  { "summary/encoding", "[PERF] caf\xe9: wall=1.0ms cpu=1.0ms (CPU-bound)\n",
    "summary --encoding latin1" CSV "name,bound", "name,bound\ncafé,cpu\n" },
  { "katana/default", KATANA, "summary" CSV "opId,opName", "opId,opName\n2,op2\n5,op5\n9,op9\n" },
  { "katana/op-types", KATANA, "summary --group-by opType --sort-by cpuTime" CSV "opType,cpuTime,nodeName",
    "opType,cpuTime,nodeName\nA,5,\nB,2,n\n" },
  { "katana/reverse", KATANA, "summary --group-by nodeName --sort-by cpuTime --reverse --limit 1" CSV "nodeName",
    "nodeName\nn\n" },
  { "katana/human-readable", KATANA, "summary - --group-by nodeType --sort-by memoryUsed --human-readable",
    "~4.00 MiB" },
  { "katana/memory-share", KATANA, "summary - --group-by opType --sort-by memoryUsed --filter B --format markdown",
    "~| Share of CPU time | Share of memory |\n" },
  { "katana/memory-share-of-all", KATANA, "summary --filter op5" CSV "memory_share", "~memory_share\n0.249938" },
  { "katana/hotspots", KATANA, "hotspots" CSV "name,self", "name,self_ns\nm,4000000000\nn,3000000000\n" },
  { "summary/onnx-copies", "1 0 Kernel 0 9 0 MemcpyHostToDevice; 1 0 Kernel 9 5 0 MemcpyKernel",
    "summary" CSV "kind,name", "kind,name\nmemcpy,MemcpyHostToDevice\nkernel,MemcpyKernel\n" },
  { "markdown/short-names", SIGNATURES, "summary - --format markdown", "~| kernel | lib::add |" },
  { "markdown/templates", SIGNATURES, "summary - --format markdown", "~| kernel | div\\<a\\> |" },
  { "markdown/namesakes-stay-whole", SIGNATURES, "summary - --format markdown", "~| kernel | mul(int) |" },
  { "findings/none", "1 0 kernel 0 9 0 k", "findings -", "~No rule found a fault worth mending." },
  { "findings/titles-of-unchecked", JOB, "findings -", "~: “A kernel keeps too few warps active”, “A kernel wastes" },
  { "said/range-without-clock", KATANA, "summary - --from 0", "?What has no clock lies in no range" },

  { "said/junit", "[FPS] 60.0\n", "gate - --format junit --limit 1", "?--limit has no effect" },
  { "said/frames", "[FPS] 60.0\n", "frames - --all", "?Frames are chosen only by" },
  { "katana/info", KATANA, "info - --format json", "~\"threads_busy\": 3.5" },
  { "events/order", JOB, "events --kind kernel,api" CSV "start,correlation,grid",
    "start_ns,correlation,grid\n10000,1,\n20000,1,4 2 1\n30000,2,\n40000,2,4 2 1\n" },
  { "events/sort", JOB, "events --sort-by bytes -l 1" CSV "name,throughput",
    "name,throughput\n" COPY ",104857600000\n" },
  { "events/reverse-in-range", JOB, "events -r --to 35us --filter cuda" CSV "start", "start_ns\n30000\n10000\n" },
  { "events/json", JOB, "events - --kind kernel -l 1 --format json --columns grid,bytes",
    "{\"schema\": 1, \"rows\": [\n  {\"grid\": [4, 2, 1], \"bytes\": null}\n]}\n" },
  { "info/json", JOB, "info - --format json",
    "~\"events\": 7, \"span_ns\": 200000, \"gpu_span_ns\": 70000, \"gpu_busy_ns\": 50000" },
  { "info/device-without-times", METRICS, "info - --format json",
    "~\"span_ns\": null, \"busy_ns\": null, \"compute_ns\": null, \"communication_ns\": null, \"copies_ns\": null, "
    "\"idle_ns\": null, \"communication_hidden_ns\": null, \"copies_hidden_ns\": null, \"rank\": null}" },
  { "info/facts-of-each-run", PROCESS ("1", "one") PROCESS ("2", "two"), "info - --format csv",
    "~Run 2,Command,two\n" },
  { "info/text", JOB, "info -", "~20.00 µs (28.6%)" },
  { "info/notes", "[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":1},{\"ph\":\"X\",\"na", "info - --format json",
    "~\"lost\": true" },
  { "findings/text", JOB, "findings -", "~\nNot checked\n" },
  { "findings/json", "1 0 gpu_memcpy 0 30 0 Memcpy HtoD", "findings - --format json",
    "~{\"rule\": \"copies-dominate\", " },
  { "empty", "==1== Profiling result:\nNo kernels were profiled.\n", "summary - --format json",
    "{\"schema\": 1, \"rows\": []}\n" },
  { "hostile/csv", HOSTILE, "summary" CSV "name", "name\n\"'=cmd()\"\n<b>\na|b\n␛[2J␊\n" },
  { "hostile/markdown", HOSTILE, "events - --format markdown --columns name",
    "| Name |\n|---|\n| =cmd() |\n| \\<b\\> |\n| a\\|b |\n| ␛\\[2J␊ |\n" },
  { "hostile/text", HOSTILE, "events - --columns name", "Name\n=cmd()\n<b>\na|b\n␛[2J␊\n" },
  { "hostile/json", HOSTILE, "summary - --format json", "~\"\\u001b[2J\\u000a\"" },
  { "hostile/nvprof-csv", HOSTILE, "nvprof -i - --csv", "~,\"'=cmd()\"\n" },
  { "hostile/nvprof-text", HOSTILE, "nvprof -i - --print-gpu-trace", "~  ␛[2J␊\n" },
  { "hostile/findings", "1 0 kernel 0 40 0 \\u001b[2J|'grid':[1]", "findings -", "~    ␛[2J\n" },
  { "hostile/export", HOSTILE, "export - -o -", "~\"\\u001b[2J\\u000a\"" },
  { "nvprof/summary-csv", JOB, "nvprof -i - --csv -u ns --demangling off --print-gpu-summary",
    NVPROF_SUMMARY
    ",%,ns,,ns,ns,ns,\n"
    "\"GPU activities\",60.000000,30000.000000,1,30000.000000,30000.000000,30000.000000,\"" COPY
    "\"\n\"GPU activities\",40.000000,20000.000000,2,10000.000000,10000.000000,10000.000000,\"_Z3addPf\"\n" },
  { "nvprof/summary-text", JOB, "nvprof -i -",
    "~                   40.00%  20.000us         2  10.000us  10.000us  10.000us  add(float*)\n      API calls:  100.00%  10.000us         2  5.0000us  5.0000us  5.0000us  cudaLaunchKernel\n" },
  { "nvprof/ranges", JOB, "nvprof -i -",
    "~          Range:  100.00%  100.00us         1  100.00us  100.00us  100.00us  step\n GPU activities:  100.00%  20.000us" },
  { "nvprof/exponents", JOB, "nvprof -i - -u ns", "~   60.00  3.00e+04         1" },
  { "nvprof/per-gpu", JOB, "nvprof -i - --print-summary-per-gpu", "~\n\n======== Device \"Model (0)\"\n" },
  { "nvprof/gpu-trace-csv", JOB, "nvprof -i - --print-gpu-trace --csv -u ns",
    "~\nns,ns,,,,,,,,KB,B,MB,GB/s,,,,,,,\n0,10000.000000,4,2,1,32,1,1,16,2.000000,0,,,,,\"Model (0)\",\"1\",\"7\",\"add(float*)\",1\n" },
  { "nvprof/gpu-trace-text", JOB, "nvprof -i - --print-gpu-trace",
    "~\n40.000us  30.000us                    -               -         -         -         -  3.0000MB  97.656GB/s      Pinned      Device        Model (0)         1         8  " COPY
    "\n" },
  { "nvprof/api-trace", JOB, "nvprof -i - --print-api-trace",
    "~\n30.000us  5.0000us  cudaLaunchKernel (add(float*) [2])\n100.00us         -  [Range end] step (Domain: <unnamed>)\n" },
  { "nvprof/kernel-path", JOB, "nvprof -i - --print-gpu-summary --csv --kernels 1:7:add:2",
    NVPROF_SUMMARY
    ",%,us,,us,us,us,\n\"GPU activities\",100.000000,10.000000,1,10.000000,10.000000,10.000000,\"add(float*)\"\n" },
  { "nvprof/path-to-a-qualified-name", "2 9 kernel 0 5 0 lib::k", "nvprof -i - --csv --kernels ::lib::k:2",
    "~,5.000000,1,5.000000," },
  { "nvprof/per-gpu-and-api", JOB, "nvprof -i - --print-summary-per-gpu --print-api-summary", "~API calls:  100.00%" },
  { "nvprof/empty-api-trace", HOSTILE, "nvprof -i - --print-api-trace", "~No API activities were profiled." },
  { "nvprof/devices", JOB, "nvprof -i - --print-gpu-trace --devices 1 --log-file %1",
    "======== Profiling result:\nNo kernels were profiled.\n" },
  { "nvprof/levels", METRICS, "nvprof -i -", "~     Low (1)    High (8)     Mid (4)\n" },
  { "nvprof/metrics", METRICS, "nvprof -i - --csv --kernels add --metrics gld_efficiency --aggregate-mode off",
    "======== Profiling result:\n======== Metric result:\n\"Device\",\"Kernel\",\"Invocations\",\"Metric Name\",\"Metric Description\",\"Min\",\"Max\",\"Avg\"\n"
    "\"Model (0)\",\"add(float*)\",2,\"gld_efficiency\",\"Load Efficiency\",10.000000%,30.000000%,20.000000%\n" },
  { "nvprof/events", METRICS, "nvprof -i - --events all", "~No events/metrics were profiled." },
  { "refused/record", JOB, "nvprof -o out.nvvp ./app", "!only reads profiles" },
  { "refused/summary-and-trace", JOB, "nvprof -i - -s --print-api-trace", "!either summaries or traces" },
  { "refused/unit", JOB, "nvprof -i - -u min", "!ns|us|ms|s|col|auto" },
  { "refused/placeholder", JOB, "nvprof -i - --log-file a%", "!unknown placeholder" },
  { "refused/sort-field", JOB, "summary - --sort-by speed", "!“speed”; the valid ones are: kind, name" },
  { "refused/group-field", JOB, "summary - --group-by calls", "!opType" },
  { "refused/column", JOB, "events - --columns nope", "!duration_ns" },
  { "refused/kind", JOB, "summary - --kind gpu", "!kernel, memcpy" },
  { "refused/format", JOB, "summary - --format xml", "!table, csv" },
  { "refused/limit", JOB, "summary - -l few", "!whole number" },
  { "refused/range", JOB, "summary - --from 2ms --to 1ms", "!later than" },
  { "refused/no-file", JOB, "summary", "!Usage" },
  { "refused/missing-file", JOB, "summary absent.json", "!absent.json" },
  { "refused/command", JOB, "frobnicate", "!Unknown command" },
  { "refused/not-a-profile", "hello\n", "info -", "!standard input" },
  { "refused/export-without-clock", KATANA, "export - -o -", "!no timeline" },
};

static void
test_case (gconstpointer data)
{
  const Case *row = data;
  g_autofree char *input = g_ascii_isdigit (row->input[0]) ? ember_test_job (row->input) : g_strdup (row->input);
  g_auto (GStrv) words = g_strsplit (row->words, " ", -1);
  g_auto (EmberRunResult) run = ember_test_cli_words (input, (const char *const *) words);

  g_assert_cmpint (run.status, ==, row->out[0] == '!' ? 2 : 0);
  if (row->out[0] == '!' || row->out[0] == '?')
    ember_assert_contains (run.err, row->out + 1);
  if (row->out[0] == '~')
    ember_assert_contains (run.out, row->out + 1);
  else if (row->out[0] != '?')
    g_assert_cmpstr (run.out, ==, row->out[0] == '!' ? "" : row->out);
}

/* Runs @script with the program as $0, an example as $1 and a path in an empty folder as $2. */
static EmberRunResult
run_script (const char *script)
{
  g_autofree char *program = ember_test_cli_path (), *example = ember_test_example_path ("train-base.json.gz"),
                  *target = ember_test_path ("out.json");
  const char *words[] = { "/bin/sh", "-c", script, program, example, target, NULL };
  EmberRunResult run = { 0 };

  g_assert_true (
      g_spawn_sync (NULL, (char **) words, NULL, G_SPAWN_DEFAULT, NULL, NULL, &run.out, &run.err, &run.status, NULL));
  return run;
}

static void
test_failed_write_keeps_the_old_file (void)
{
  g_auto (EmberRunResult) run = run_script (
      "echo old > \"$2\"; (ulimit -f 8; \"$0\" export \"$1\" -o \"$2\"); echo $?; cat \"$2\"; ls \"${2%/*}\"");

  g_assert_cmpstr (run.out, ==, "2\nold\nout.json\n");
  ember_assert_contains (run.err, "out.json");
}

static void
test_full_disk (void)
{
  g_auto (EmberRunResult) run = run_script ("\"$0\" summary \"$1\" > /dev/full; echo $?");

  g_assert_cmpstr (run.out, ==, "2\n");
  ember_assert_contains (run.err, "standard output");
}

static void
test_closed_pipe (void)
{
  g_auto (EmberRunResult) run =
      run_script ("{ \"$0\" events \"$1\" --format json; echo \"status $?\" >&2; } | head -c 1");

  g_assert_cmpstr (run.out, ==, "{");
  g_assert_true (g_str_has_suffix (run.err, "status 0\n"));
  g_assert_null (strstr (run.err, "standard output"));
}

static void
test_profile_is_never_overwritten (void)
{
  g_auto (EmberRunResult) run = run_script (
      "cp \"$1\" \"$2\"; \"$0\" export \"$2\" -o \"$2\"; echo $?; \"$0\" nvprof -i \"$2\" --log-file \"$2\"; echo $?; \"$0\" export - -o \"$2\" < \"$2\"; echo $?; cmp \"$1\" \"$2\"");

  g_assert_cmpstr (run.out, ==, "2\n2\n2\n");
}

static void
test_log_file (void)
{
  g_auto (EmberRunResult) run =
      run_script ("RANK=3 \"$0\" nvprof -i \"$1\" --log-file \"$2.%q{RANK}\"; head -n 1 \"$2.3\"");

  g_assert_cmpstr (run.out, ==, "======== Profiling result:\n");
}

/* Whichever file comes first, neither is measured in the other's terms. */
static void
test_mixed_files (void)
{
  static const struct
  {
    const char *other, *command, *columns, *out, *note;
  } rows[] = {
    { KATANA, "summary", "name,total", "op5,4000000000\nop2,2000000000\nop9,1000000000\nk,5000\n", "" },
    { "main;f 90000\n", "hotspots", "name,share", "k,1\n", "Samples cannot be weighed" },
    { "main 90000\n", "summary", "name,samples,share", "k,,1\nmain,90000,\n", "Samples cannot be weighed" },
  };
  g_autofree char *job = ember_test_job ("1 0 cpu_op 0 5 0 k"), *trace = ember_test_write ("caf\xe9.json", job);

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    for (int is_swapped = 0; is_swapped < 2; is_swapped++)
      {
        g_auto (EmberRunResult) run =
            ember_test_cli (rows[i].other, rows[i].command, is_swapped ? trace : "-", is_swapped ? "-" : trace,
                            "--format=csv", "--columns", rows[i].columns, NULL);

        g_assert_cmpstr (strchr (run.out, '\n') + 1, ==, rows[i].out);
        ember_assert_contains (run.err, rows[i].note);
        g_assert_null (strstr (run.err, "repair"));
      }
}

static void
test_json_is_valid_utf8 (void)
{
  g_autofree char *path = ember_test_write ("caf\xe9.log", "[FPS] 60.0\n");
  g_auto (EmberRunResult) run = ember_test_cli (NULL, "gate", path, "--format=json", NULL);

  ember_assert_contains (run.out, "caf\ufffd.log");
}

static void
test_flags_without_effect (void)
{
  g_auto (EmberRunResult) run = run_script (
      "\"$0\" render \"$1\" --by-memory -o \"$2.svg\" && \"$0\" frames --help && \"$0\" compare \"$1\" \"$1\" --no-demangle --format csv -l 0");

  g_assert_cmpint (run.status, ==, 0);
  ember_assert_contains (run.err, "The flame graph is empty");
  ember_assert_contains (run.err, "--no-demangle has no effect");
  ember_assert_contains (run.out, "--from");
  g_assert_null (strstr (run.out, "--filter"));
}

/* Enough rows for every thread to write several parts. */
static void
test_long_trace_is_in_order (void)
{
  enum
  {
    N_KERNELS = 70001,
    HEADER_LINES = 3
  };
  g_autoptr (GString) trace = g_string_new ("[");

  for (guint i = N_KERNELS; i-- > 0;)
    g_string_append_printf (
        trace,
        "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"k\",\"pid\":0,\"tid\":%u,\"ts\":%u,\"dur\":1,\"args\":{\"correlation\":%u}}%c",
        i % 3, i + 1, i, i ? ',' : ']');

  g_autofree char *path = ember_test_write ("long.json", trace->str);
  g_auto (EmberRunResult) result =
      ember_test_cli (NULL, "nvprof", "-i", path, "--print-gpu-trace", "--csv", "-u", "us", NULL);
  guint count = 0;
  for (char *rest = NULL, *line = strtok_r (result.out, "\n", &rest); line;
       line = strtok_r (NULL, "\n", &rest), count++)
    if (count >= HEADER_LINES)
      {
        g_assert_cmpuint (g_ascii_strtoull (line, NULL, 10), ==, count - HEADER_LINES);
        g_assert_cmpuint (g_ascii_strtoull (strrchr (line, ',') + 1, NULL, 10), ==, count - HEADER_LINES);
      }
  g_assert_cmpuint (count, ==, HEADER_LINES + N_KERNELS);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/command-line/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/command-line/mixed-files", test_mixed_files);
  g_test_add_func ("/command-line/flags-without-effect", test_flags_without_effect);
  g_test_add_func ("/output/failed-write-keeps-the-old-file", test_failed_write_keeps_the_old_file);
  g_test_add_func ("/output/json-is-valid-utf-8", test_json_is_valid_utf8);
  g_test_add_func ("/output/full-disk", test_full_disk);
  g_test_add_func ("/output/closed-pipe", test_closed_pipe);
  g_test_add_func ("/output/profile-is-never-overwritten", test_profile_is_never_overwritten);
  g_test_add_func ("/output/log-file", test_log_file);
  g_test_add_func ("/nvprof/long-trace-is-in-order", test_long_trace_is_in_order);
  return g_test_run ();
}
