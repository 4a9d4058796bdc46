/* Each kind of edge, and the naming of time, on small synthetic runs as every profiler would record them. */
#include "analysis/path/ember-sentence.h"
#include "analysis/path/ember-what-if.h"
#include "ember-test-recorder.h"
#include "ember-test-sketch.h"

typedef enum
{
  EITHER, /* with and without sync records */
  RECORDED,
  UNRECORDED,
  PYTORCH, /* has what only PyTorch writes */
} Needs;

typedef struct
{
  const char *name;
  Needs needs;
  const char *script;
  /* The path in order, each cause with its microseconds. A ? marks what is inferred, and a ~ what is inferred only
   * without sync records. After an ellipsis comes only a part of it. */
  const char *path;
  const char *target; /* with the microseconds gained if it were twice as fast, and if it were gone */
  gint64 halved, gone;
} Case;

#define BACKWARD "autograd::engine::evaluate_function: MmBackward0"
#define TWO_STREAMS "kernel 0 5 105 1 a; call 10 12 EventRecord 1 0; call 14 16 StreamWaitEvent 2 0;"

static const Case cases[] = {
  { "launch", EITHER, "host 0 100 load; kernel 100 110 310 1 k", "load 100|delay 10|k 200", "load", 50, 100 },
  { "stream-order", EITHER, "kernel 0 5 105 1 a; kernel 3 107 157 1 b", "delay 5|a 100|gap 2|b 50", "a", 50, 100 },
  { "another-chain-takes-over", EITHER, "kernel 0 5 205 1 a; kernel 3 8 148 2 b", "delay 5|a 200", "a", 57, 57 },
  { "hidden-work", EITHER, "kernel 0 5 55 1 k; host 2 200 load", "LaunchKernel 2|load 198", "k", 0, 0 },
  { "stream-wait", EITHER, TWO_STREAMS "kernel 20 108 208 2 b", "delay 5|a 100~|gap 3~|b 100", "a", 50, 85 },
  { "stream-wait-that-cost-nothing", RECORDED, TWO_STREAMS "host 20 150 load; kernel 150 155 255 2 b",
    "…load 130|delay 5|b 100", "load", 45, 45 },
  { "wait-through-a-stream-with-no-work", EITHER,
    TWO_STREAMS "kernel 17 106 146 1 later; call 20 110 StreamSynchronize 2; host 110 300 load", "…|load 190", "load",
    95, 154 },
  { "stream-sync", EITHER, "kernel 0 5 105 1 a; kernel 3 8 158 2 b; call 10 110 StreamSynchronize 1; host 110 300 load",
    "delay 5|a 100~|return 5~|load 190", "a", 50, 95 },
  { "work-ends-in-a-sync-by-chance", EITHER,
    "kernel 0 5 105 1 a; kernel 2 106 150 1 b; host 4 103 load; call 103 107 StreamSynchronize 2; host 107 300 load",
    "LaunchKernel 2|LaunchKernel 2|load 99|StreamSynchronize 4|load 193", "a", 0, 0 },
  { "event-sync", EITHER,
    "kernel 0 5 105 1 a; call 3 4 EventRecord 1 0; kernel 5 106 156 1 b; call 10 110 EventSynchronize 0 0; host 110 300 load",
    "delay 5|a 100~|return 5~|load 190", "b", 0, 0 },
  { "device-sync", EITHER, "kernel 0 5 105 1 a; kernel 3 8 68 2 b; call 10 110 DeviceSynchronize; host 110 300 load",
    "delay 5|a 100~|return 5~|load 190", "a", 37, 37 },
  { "blocking-copy", EITHER, "kernel 0 5 105 1 a; call 10 160 Memcpy; work 107 157 1 download; host 160 200 load",
    "delay 5|a 100|gap 2|copy 50|return 3|load 40", "a", 50, 95 },
  { "pageable-copy-blocks", EITHER, "call 0 60 MemcpyAsync; work 5 55 1 download; host 60 200 load",
    "delay 5|copy 50|return 5|load 140", "gpu", 25, 50 },
  { "pinned-copy-does-not", EITHER, "call 0 4 MemcpyAsync; work 5 55 1 pinned; host 4 200 load",
    "MemcpyAsync 4|load 196", "gpu", 0, 0 },
  { "free-waits", EITHER, "kernel 0 5 505 1 a; call 10 510 Free; host 510 600 load", "delay 5|a 500?|return 5?|load 90",
    "a", 250, 495 },
  { "graph", EITHER, "call 0 8 GraphLaunch; work 10 40 1 a; work 41 91 1 b; work 92 112 1 c",
    "delay 10|a 30|gap 1|b 50|gap 1|c 20", "b", 25, 50 },
  { "polling", EITHER,
    "kernel 0 5 85 1 a; call 10 11 EventQuery; call 20 21 EventQuery; call 30 31 EventQuery; call 40 41 EventQuery;"
    "call 50 51 EventQuery; call 60 61 EventQuery; call 70 71 EventQuery; call 80 81 EventQuery; call 89 90 EventQuery; host 90 200 load",
    "delay 5|a 80?|return 5?|load 110", "a", 40, 75 },
  { "autograd", PYTORCH, "host 0 100 aten::mm; host 400 500 aten::add_; thread 2; host 100 400 " BACKWARD,
    "aten::mm 100|" BACKWARD " 300?|aten::add_ 100", "*MmBackward0", 150, 300 },
  { "autograd-with-callbacks", PYTORCH,
    "host 0 100 aten::mm; host 400 500 aten::add_; thread 2; host 100 390 " BACKWARD
    "; host 390 395 aten::view; host 395 400 aten::view",
    "aten::mm 100|" BACKWARD " 290?|aten::view 5?|aten::view 5?|aten::add_ 100", "*MmBackward0", 145, 290 },
  { "queued-before-recording", UNRECORDED,
    "lone 0 100 1 a; lone 101 201 1 a; call 20 205 DeviceSynchronize; kernel 205 210 260 1 b",
    "a 100?|gap 1?|a 100?|return 4?|delay 5|b 50", "a", 100, 181 },
  { "late-for-no-known-reason", EITHER, "kernel 0 8000 9000 1 a", "idle 8000|a 1000", "a", 500, 1000 },
  { "launch-not-recorded", EITHER, "host 0 9000 load; lone 9010 9110 1 a", "load 9000?|delay 10?|a 100", "load", 4500,
    9000 },
  { "stamped-before-its-launch", EITHER, "host 0 100 load; kernel 100 98 298 1 a", "load 98|a 200", "load", 50, 98 },
  { "outside-every-call", EITHER, "host 0 10 load; host 90 100 load", "load 10|outside 80|load 10", "host", 50, 100 },
  { "start-up", EITHER,
    "call 0 90000 Free; call 90000 120000 Malloc; kernel 120000 120005 120105 1 a; call 120010 150010 Malloc",
    "…start-up 30000|LaunchKernel 2|outside 8|Malloc 30000" },
  { "start-up-on-another-thread", EITHER,
    "call 0 10 Malloc; kernel 90010 90015 90115 1 a; thread 2; call 10 90010 Free",
    "Malloc 10|start-up 90000|delay 5|a 100" },
  { "particular-range", PYTORCH,
    "host 0 1000 a.py(1): <module>; host 0 600 a.py(5): preprocess; host 10 300 aten::cat; host 600 700 aten::mm; kernel 600 700 1000 1 k",
    "preprocess 600|…" },
  { "collective-on-another-thread", PYTORCH,
    "host 0 100 aten::mm; host 5000 5100 aten::add_; host 0 5100 ProfilerStep#1; thread 2; host 150 4950 gloo:all_reduce",
    "aten::mm 100|outside 50|gloo:all_reduce 4800?|outside 50|aten::add_ 100", "gloo:*", 2400, 4800 },
  { "profiler-at-work", PYTORCH,
    "host 0 100 aten::mm; host 100 900 torch/profiler/profiler.py(7): stop; host 200 300 aten::empty",
    "aten::mm 100|overhead 800" },
};

static const char *
get_word (const EmberCause *cause)
{
  static const char *const words[EMBER_CAUSE_WORK] = {
    [EMBER_CAUSE_OUTSIDE] = "outside",   [EMBER_CAUSE_LOADING] = "loading",    [EMBER_CAUSE_START_UP] = "start-up",
    [EMBER_CAUSE_OVERHEAD] = "overhead", [EMBER_CAUSE_LAUNCH_DELAY] = "delay", [EMBER_CAUSE_GAP] = "gap",
    [EMBER_CAUSE_RETURN] = "return",     [EMBER_CAUSE_UNEXPLAINED] = "idle",
  };

  if (cause->type < EMBER_CAUSE_WORK || cause->part == EMBER_PATH_COPIES)
    return cause->part == EMBER_PATH_COPIES ? "copy" : words[cause->type];
  return cause->brief + (g_str_has_prefix (cause->brief, "cuda") ? 4 : g_str_has_prefix (cause->brief, "hip") ? 3 : 0);
}

static char *
write_path (const EmberProfile *profile)
{
  guint count;
  const EmberSegment *segments = ember_path_get_segments (profile, EMBER_ALL_TIME, &count);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (text, "%s%s %d%s", i > 0 ? "|" : "", get_word (segments[i].cause),
                            (int) ((segments[i].time.end - segments[i].time.start) / EMBER_MICROSECOND),
                            segments[i].is_inferred ? "?" : "");
  return g_string_free (text, FALSE);
}

static EmberPrediction
predict (const EmberProfile *profile, EmberRange range, const char *target, double factor)
{
  g_autoptr (EmberWhatIf) what_if = ember_what_if_new (profile, range);

  ember_what_if_scale (what_if, factor);
  g_assert_true (ember_what_if_add_target (what_if, target));
  return ember_what_if_predict (what_if);
}

static void
check_case (const Case *row, EmberDialect dialect, gboolean has_records)
{
  g_autoptr (EmberProfile) profile = ember_test_record (dialect, has_records, row->script);
  g_autofree char *path = write_path (profile);
  g_autoptr (GString) expected = g_string_new (row->path);

  g_test_message ("%s, %s sync records", ember_dialect_get_name (dialect), has_records ? "with" : "without");
  g_string_replace (expected, "~", has_records ? "" : "?", 0);
  if (g_string_replace (expected, "…", "", 0) > 0)
    ember_assert_contains (path, expected->str);
  else
    g_assert_cmpstr (path, ==, expected->str);
  if (!row->target)
    return;
  g_assert_cmpint (predict (profile, EMBER_ALL_TIME, row->target, 1).gain, ==, 0);
  g_assert_cmpint (predict (profile, EMBER_ALL_TIME, row->target, 0.5).gain, ==, row->halved * EMBER_MICROSECOND);
  g_assert_cmpint (predict (profile, EMBER_ALL_TIME, row->target, 0).gain, ==, row->gone * EMBER_MICROSECOND);
}

static void
test_case (gconstpointer data)
{
  const Case *row = data;

  for (EmberDialect dialect = 0; dialect < (row->needs == PYTORCH ? EMBER_AS_NVPROF : EMBER_N_DIALECTS); dialect++)
    {
      if (row->needs != RECORDED)
        check_case (row, dialect, FALSE);
      if (row->needs != UNRECORDED && dialect != EMBER_AS_PYTORCH_ROCM)
        check_case (row, dialect, TRUE);
    }
}

/* Each launch beyond the queue's depth returns only as an earlier kernel ends. The host then has more to do. */
static void
test_full_queue (void)
{
  const gint64 depth = 1023, count = 3000, kernel = 100 * EMBER_MICROSECOND, call = 2 * EMBER_MICROSECOND;

  for (EmberDialect dialect = 0; dialect < EMBER_N_DIALECTS; dialect++)
    {
      EmberRecorder *recorder = ember_recorder_new (dialect, FALSE);
      gint64 time = 0;

      for (gint64 i = 0; i < count; i++)
        {
          const EmberRange launch = { time, MAX (time, call + (i - depth + 1) * kernel) + call };

          ember_recorder_add_work (recorder, ember_recorder_add_call (recorder, 1, launch, "LaunchKernel", 0, 0), 1,
                                   (EmberRange){ call + i * kernel, call + (i + 1) * kernel }, "k");
          time = launch.end;
        }
      ember_recorder_add_host (recorder, 1, (EmberRange){ time, time + count * kernel }, "load");

      g_autoptr (EmberProfile) profile = ember_recorder_finish (recorder);
      g_autoptr (EmberExplanation) explanation = ember_explain (profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);
      g_assert_cmpint (explanation->parts[EMBER_PATH_COMPUTE], ==, (count - depth) * kernel);
      g_assert_cmpint (predict (profile, EMBER_ALL_TIME, "gpu", 0.5).gain, >, (count - depth) * kernel / 2 * 95 / 100);
      g_assert_cmpint (predict (profile, EMBER_ALL_TIME, "gpu", 0.5).gain, <=, (count - depth) * kernel / 2);
    }
}

static const struct
{
  const char *script, *words;
} sentences[] = {
  { "host 0 600 preprocess; kernel 600 605 1000 1 k",
    "The run takes 1.000 ms, and is bound by the host: “preprocess” takes 60%." },
  { "host 0 600 enumerate(DataLoader)#Iter; kernel 600 605 1000 1 k",
    "The run takes 1.000 ms, and is bound by the host: loading data takes 60%." },
  { "host 0 300 load; host 300 1000 /lib/threading.py(9).join; host 310 990 pthread_join",
    "The run takes 1.000 ms, and on its main thread waiting in “join” takes 70%." },
  { "host 0 1000 main; call 100 400 Malloc",
    "The run takes 1.000 ms, and on its main thread “main” itself takes 70%." },
  { "call 0 700 HostAlloc; kernel 700 705 1000 1 k",
    "The run takes 1.000 ms, and is bound by the host: allocating pinned memory takes 70%." },
  { "kernel 0 5 100 1 k; call 100 1700 StreamCreate; kernel 1700 1705 2000 1 k",
    "The run takes 2.000 ms, and is bound by the host: a single call of “cudaStreamCreate” takes 80%. "
    "That may be the first use of a kernel or a library: warm up before timing." },
  { "kernel 0 5 100 1 k; call 100 1200 StreamCreate; kernel 1200 1205 1300 1 k; call 1300 2400 StreamCreate; kernel 2400 2405 2500 1 k",
    "The run takes 2.500 ms, and is bound by the host: “cudaStreamCreate” takes 88%." },
  /* Steps end with their GPU work, and the stub at the end is none. */
  { "host 0 100 ProfilerStep#1; kernel 1 5 1000 1 k; host 100 200 ProfilerStep#2; kernel 101 1000 2000 1 k; host 200 205 ProfilerStep#3",
    "A step takes 1.000 ms, and is bound by GPU compute: “k” takes 99%. "
    "A step lasts until its GPU work ends; the host is done with it after 100.0 µs." },
  { "host 0 9000 ProfilerStep#1; host 1 8000 warm; host 9000 10000 ProfilerStep#2; host 9000 9700 load",
    "A step takes 1.000 ms, and on its main thread “load” takes 70%. "
    "Such steps make up only 10% of the run. As a whole it takes 10.00 ms, and on its main thread “warm” takes 80%." },
  { "host 0 3000 ProfilerStep#1; host 1 2000 warm; host 3000 4000 ProfilerStep#2; host 4000 5000 ProfilerStep#3; host 5000 6000 ProfilerStep#4; host 6000 7000 ProfilerStep#5; host 3000 3800 load; host 4000 4800 load; host 5000 5800 load; host 6000 6800 load",
    "A step takes 1.000 ms, and on its main thread “load” takes 80%. Such steps make up 57% of the run, which takes 7.000 ms." },
  { "host 0 40 aten::mm; kernel 0 0 200 1 a; kernel 5 200 400 1 b; kernel 10 400 600 1 c; kernel 50 600 800 1 d; kernel 55 800 1000 1 e",
    "The run takes 1.000 ms, and is bound by GPU compute (100%): the kernels of “aten::mm” take 60%." },
  { "kernel 0 100 1000 1 ncclKernel_AllReduce",
    "The run takes 1.000 ms, and is bound by communication: “ncclKernel_AllReduce” takes 90%. Communication includes waiting for the other ranks." },
  { "lone 0 100 1 a; lone 900 1000 1 a",
    "The run takes 1.000 ms, and is bound by something that is not recorded: the GPU is idle 80% of the time. "
    "The file has no timeline of the host, so it cannot say why the GPU is idle." },
  { "call 0 90000 Free; kernel 99000 99000 99500 1 a; kernel 99010 99500 100000 1 a",
    "The run takes 100.0 ms, and is bound by the host: starting up the GPU takes 90%. "
    "From the first kernel to the last it takes only 1.000 ms, and is bound by GPU compute: “a” takes 100%." },
};

static void
test_sentences (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (sentences); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_record (EMBER_AS_PYTORCH, FALSE, sentences[i].script);
      g_autoptr (EmberExplanation) explanation = ember_explain (profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);
      g_auto (GStrv) caveats = ember_explanation_list_caveats (explanation);
      g_autofree char *sentence = ember_explanation_describe (explanation), *rest = g_strjoinv (" ", caveats);
      g_autofree char *words = g_strjoin (" ", sentence, *rest ? rest : NULL, NULL);

      g_assert_cmpstr (words, ==, sentences[i].words);
    }
}

static void
test_numbered_ranges (void)
{
  static const char *const rows[][2] = {
    { "range 0 10 fp16 load 8|range 10 10 fp16 load 9|range 20 10 fp16 load 10|range 30 10 fp16 load 11|"
      "range 40 10 fp16 load 12|range 50 30 save",
      "fp16 load *" },
    { "range 0 10 phase 1|range 10 10 phase 2|range 20 11 phase 3|range 31 10 phase 4", "phase 3" },
    { "range 0 10 stage 1|range 10 10 stage 2|range 20 90 stage 3|range 110 10 stage 4|range 120 10 stage 5",
      "stage 3" },
    { "range 0 10 mm2d, seq = 1|range 10 10 mm2d, seq = 2|range 20 10 mm2d, seq = 3|range 30 10 mm2d, seq = 4|"
      "range 40 10 mm2d, seq = 5|range 50 30 save",
      "mm2d" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_sketch (rows[i][0]);
      g_autoptr (EmberExplanation) explanation = ember_explain (profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);

      g_assert_cmpstr (explanation->rows[0].cause->name, ==, rows[i][1]);
    }
}

/* Two kernels far apart, in files that cannot say why, each for its own reason. */
static void
test_idle_with_no_thread (void)
{
  static const char *const rows[][2] = {
    { "kernel 0 10 k|kernel 9000000 10 k|metric 0.5 2 - achieved_occupancy k", "Metrics were collected" },
    { "kernel 0 10 k|kernel 9000000 10 k|sum api 2 9 cudaLaunchKernel", "does not say which thread" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autoptr (EmberProfile) profile = ember_test_sketch (rows[i][0]);
      g_autoptr (EmberExplanation) explanation = ember_explain (profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);
      g_auto (GStrv) caveats = ember_explanation_list_caveats (explanation);

      ember_assert_contains (caveats[0], rows[i][1]);
    }
}

static gint64
add_parts (const gint64 *parts)
{
  gint64 sum = 0;

  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    sum += parts[part];
  return sum;
}

static void
test_recordings_add_up (void)
{
  static const char *const examples[] = { "train-base.json.gz", "train-slow.json.gz" };

  for (guint e = 0; e < G_N_ELEMENTS (examples); e++)
    {
      g_autofree char *path = ember_test_example_path (examples[e]);
      g_autoptr (EmberProfile) profile = ember_test_load_file (path);
      g_autoptr (EmberExplanation) whole = ember_explain (profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);

      g_assert_cmpuint (whole->n_steps, ==, 5);
      for (guint i = 0; i < whole->n_steps; i++)
        g_assert_cmpint (add_parts (whole->steps[i].parts), ==, whole->steps[i].time.end - whole->steps[i].time.start);
      g_assert_cmpint (predict (profile, EMBER_ALL_TIME, "*", 1).step, ==, whole->step);
      for (guint i = 0; i < 50; i++)
        {
          gint64 start = g_test_rand_int_range ((int) whole->window.start, (int) whole->window.end - 1);
          const EmberRange range = { start, g_test_rand_int_range ((int) start + 1, (int) whole->window.end) };
          g_autoptr (EmberExplanation) part = ember_explain (profile, range, i % 2);

          g_assert_cmpint (add_parts (part->parts), ==, range.end - range.start);
          g_assert_cmpint (predict (profile, range, "gpu", 1).gain, ==, 0);
          g_assert_cmpint (ember_cause_predict_gain (profile, part->rows->cause, range), <=, range.end - range.start);
        }
    }
}

/* Work that is named twice under one factor counts once, and the factors of several changes multiply. */
static void
test_changes_combine (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_record (EMBER_AS_PYTORCH, FALSE, "kernel 0 5 805 1 a; kernel 1 805 1605 1 b; kernel 2 1605 2405 1 c");
  g_autoptr (EmberWhatIf) what_if = ember_what_if_new (profile, EMBER_ALL_TIME);
  const char *const targets[][2] = { { "a", "a" }, { "a", "b" }, { "gpu", "c" } };

  for (guint i = 0; i < G_N_ELEMENTS (targets); i++)
    {
      ember_what_if_scale (what_if, 0.5);
      g_assert_true (ember_what_if_add_target (what_if, targets[i][0]));
      g_assert_true (ember_what_if_add_target (what_if, targets[i][1]));
    }
  g_assert_cmpint (ember_what_if_predict (what_if).gain, ==, (700 + 600 + 400) * EMBER_MICROSECOND);
  g_assert_cmpint (ember_what_if_predict_gains (what_if).gain, ==, (700 + 600 + 400) * EMBER_MICROSECOND);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = g_strconcat ("/path/", cases[i].name, NULL);

      g_test_add_data_func (name, &cases[i], test_case);
    }
  g_test_add_func ("/path/full-queue", test_full_queue);
  g_test_add_func ("/path/sentences", test_sentences);
  g_test_add_func ("/path/numbered-ranges", test_numbered_ranges);
  g_test_add_func ("/path/idle-with-no-thread", test_idle_with_no_thread);
  g_test_add_func ("/path/recordings-add-up", test_recordings_add_up);
  g_test_add_func ("/path/what-if/changes-combine", test_changes_combine);
  return g_test_run ();
}
