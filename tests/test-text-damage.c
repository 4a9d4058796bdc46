/* Cuts and zeroes every text format, and expects no gate to pass where the damage can be seen. All inputs are
 * synthetic. */
#include "analysis/gates/ember-gates.h"
#include "ember-test.h"

enum
{
  N_ROUNDS = 3,
  N_ZEROINGS = 150
};

/* In a text, "#" is a random digit. A cut from "«" to "»" leaves what could be a whole file, so nothing can show it:
 * these marks are set from the formats alone. Every other cut must keep the gate from passing. */
typedef struct
{
  const char *name, *rules, *text;
} Sample;

#define TOTAL "[Gate]\nmeasure=total\nat-most=1000s\n"
#define FPS "[Gate]\nmeasure=fps\nat-least=1\n"
#define SHARE "[Gate]\nmeasure=share\nat-most=100%\n"
#define METRIC "[Gate]\nmeasure=metric:ipc\nat-most=100\n"
/* The end of a record, in a format that has no end of its own. */
#define END "«\n»"
#define BANNER                                                                                                         \
  "==7== NVPROF is profiling process 7, command: ./heat\n==7== Profiling application: ./heat\n==7== Profiling result:\n"

static const Sample samples[] = {
  { "/text-damage/nvprof-summary", TOTAL,
    BANNER "            Type  Time(%)      Time     Calls       Avg       Min       Max  Name\n"
           " GPU activities:   75.00%  7.5000ms         2  3.7500ms  1.####ms  6.####ms  step(float*, int)\n"
           "                   24.90%  2.4900ms         1  2.4900ms  2.4900ms  2.4900ms  edge(float*)\n"
           "                    0.10%  10.000us         1  10.000us  10.000us  10.000us  [CUDA memcpy HtoD]«\n      »"
           "API calls:   60.00%  6.0000ms         1  6.0000ms  6.0000ms  6.0000ms  cudaMalloc\n"
           "                   40.00%  4.0000ms         1  4.0000ms  4.0000ms  4.0000ms  cudaFree«\n\n»"
           "==7== Unified Memory profiling result:\n"
           "Device \"Model A (0)\"\n"
           "   Count  Avg Size  Min Size  Max Size  Total Size  Total Time  Name\n"
           "       2  4.0000KB  4.0000KB  4.0000KB  8.000000KB  #.######us  Host To Device«\n       »"
           "2  4.0000KB  4.0000KB  4.0000KB  8.000000KB  #.######us  Device To Host" END
           "Total CPU Page faults: 1«54\n»" },
  { "/text-damage/nvprof-old-summary-two-runs", TOTAL,
    BANNER "Time(%)      Time     Calls       Avg       Min       Max  Name\n"
           "100.00%  2.0000us         1  2.0000us  2.0000us  2.0000us  [CUDA memset]«\n\n»"
           "==7== API calls:\n"
           "Time(%)      Time     Calls       Avg       Min       Max  Name\n"
           "100.00%  4.0000us         1  4.0000us  4.0000us  4.0000us  cudaMalloc«\n»" BANNER
           "Time(%)      Time     Calls       Avg       Min       Max  Name\n"
           "100.00%  2.0000us         1  2.0000us  2.0000us  2.0000us  [CUDA memset]" END },
  { "/text-damage/nvprof-summary-csv", TOTAL,
    BANNER "\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Avg\",\"Min\",\"Max\",\"Name\"\n"
           ",%,ms,,ms,ms,ms,\n"
           "\"GPU activities\",99.999000,99.999000,1,99.999000,99.999000,99.999000,\"step(float*, int)\"\n"
           "\"GPU activities\",0.001000,0.001000,1,0.001000,0.001000,0.001000,\"edge\"" END
           "\"API calls\",100.000000,#.######,1,#.######,#.######,#.######,\"cudaFree\"" END },
  { "/text-damage/nvprof-gpu-trace", TOTAL,
    BANNER "   Start  Duration  Grid Size  Block Size  Regs*  SSMem*  DSMem*  Device  Context  Stream  Name\n"
           "1##.##ms  #.####us    (4 2 1)    (32 1 1)     16      0B      0B  Model A (0)  1  7  step(float*) [12]\n"
           "2##.##ms  #.####us    (4 2 1)    (32 1 1)     16      0B      0B  Model A (0)  1  7  step(float*) [13]\n"
           "\nRegs:« Number of registers.\n»" },
  { "/text-damage/nvprof-api-trace", TOTAL,
    BANNER "   Start  Duration  Name\n"
           "1##.##ms  #.####us  cudaMalloc«\n»"
           "2##.##ms  #.####us  cudaLaunch«»Kernel« »(step(float*) [12])" END "3##.##ms     ###ns  cudaFree«\n»" },
  { "/text-damage/nvprof-trace-csv", TOTAL,
    BANNER "\"Start\",\"Duration\",\"Device\",\"Context\",\"Stream\",\"Name\",\"Correlation_ID\"\n"
           "s,ms,,,,,\n"
           "1.######,#.######,\"Model A (0)\",\"1\",\"7\",\"step(int)\",1«10\n»"
           "2.######,#.######,\"Model A (0)\",\"1\",\"7\",\"[CUDA memset]\",1«11\n»" },
  { "/text-damage/nvprof-metrics", METRIC,
    BANNER "==7== Metric result:\n"
           "Invocations  Metric Name  Metric Description  Min  Max  Avg\n"
           "Device \"Model A (0)\"\n"
           "    Kernel: step(int)\n"
           "          2  ipc  Executed IPC  1.######  3.######  2.######«\n          »"
           "2  sm_efficiency  Activity  1#.##%  3#.##%  2#.##%«\n    »"
           "Kernel: edge(int)\n"
           "          2  gld_throughput  Load  1.####GB/s  3.####GB/s  2.####GB/s«\n          »"
           "2  dram_utilization  Use  Low (1)  Low (3)  Low (2)" END },
  { "/text-damage/nvprof-metrics-csv", METRIC,
    BANNER "==7== Metric result:\n"
           "\"Device\",\"Kernel\",\"Invocations\",\"Metric Name\",\"Metric Description\",\"Min\",\"Max\",\"Avg\"\n"
           "\"Model A (0)\",\"step\",2,\"ipc\",\"IPC\",1.######,3.######,2.######" END
           "\"Model A (0)\",\"step\",2,\"sm_efficiency\",\"Activity\",1#.######%,3#.######%,2#.######%" END },
  { "/text-damage/nsys-csv", TOTAL,
    "Time (%),Total Time (ns),Instances,Avg (ns),Name\n"
    "70.0,7000,1,7000.0,\"add(int, int)\"\n"
    "30.0,3000,1,3000.0,\"sub(int, int)\"«\n\n»"
    "Time (%),Total Time (ns),Num Calls,Avg (ns),Name\n"
    "100.0,####,1,####.0,cudaFree«\n»" },
  { "/text-damage/nsys-columns", TOTAL,
    " ** CUDA GPU Kernel Summary (cuda_gpu_kern_sum):\n\n"
    " Time (%)  Total Time (ns)  Instances  Name\n"
    " --------  ---------------  ---------  ----\n"
    "     70.0            7,000          1  add(int)\n"
    "     30.0            3,000          1  s«ub»(int)«\n\n »"
    "** CUDA API Summary (cuda_api_sum):\n\n"
    " Time (%)  Total Time (ns)  Num Calls  Name\n"
    " --------  ---------------  ---------  ----\n"
    "    100.0            #,###          1  cudaFree«\n»" },
  { "/text-damage/nsys-table", TOTAL,
    "+------------+---------------+--------+------+\n"
    "| Start (ns) | Duration (ns) | Device | Name |\n"
    "+------------+---------------+--------+------+\n"
    "|       1### |           ### | B (0)  | add  |\n"
    "|       3### |           ### | B (0)  | sub  |\n"
    "+-«-----------+---------------+--------+------+\n»" },
  { "/text-damage/nsys-trace-csv", TOTAL,
    "Start (ns),Duration (ns),CorrId,Device,Ctx,Strm,Name\n"
    "1###,###,21,Model B (0),1,13,\"add(int, int)\"" END "3###,###,22,Model B (0),1,13,[CUDA memset]" END },
  { "/text-damage/perf", TOTAL,
    "  [PERF] first: wall=#.#ms« »cpu=#.#ms« »(CPU-bound)«\n  »"
    "[PERF]   inner n=4: wall=#.#ms cpu=0.0ms (I/O/Net-bound)«\n  »"
    "[PERF] outer: wall=1##.#ms cpu=##.#ms (CPU-bound)" END },
  { "/text-damage/perf-timeline", TOTAL,
    "[PERF] a: wall=#.#ms« »cpu=#.#ms« »(CPU-bound)« »start=1«7##».#«»ms« »thread=M«ain\n»"
    "[PERF] b: wall=#.#ms cpu=#.#ms (CPU-bound) start=18##.#ms thread=Main" END },
  { "/text-damage/fps", FPS, "[FPS] 6«#».#" END "[FPS] ##.#" END "[FPS] 1##.#" END },
  { "/text-damage/presentmon", FPS,
    "Application,ProcessID,FrameTime,GPUBusy,AnimationError\n"
    "demo.exe,7,1#.####,#.####,NA" END "dwm.exe,1,1#.####,#.####,0«».#«###\n»"
    "demo.exe,7,1#.####,#.####,0«».#«###\n»"
    "demo.exe,7,1#.####,#.####,#.####" END "dwm.exe,1,1#.####,#.####,NA" END },
  { "/text-damage/mangohud", FPS,
    "os,cpu\nLinux,Model C\nfps,frametime,cpu_load,elapsed\n"
    "100,10,##.#,1«0000000\n»"
    "50,20,##.##,30000000" END "100,10,#,40000000" END },
  { "/text-damage/folded", SHARE, "main;parse 1«#\n»main;parse;read #" END "main;lex #«##\n»" },
  { "/text-damage/folded-fractions", SHARE,
    "main;parse #«».#«#\n»main;lex #«».#«#\n»main;emit #.##" END "main;link 1#.##" END },
  { "/text-damage/katana", TOTAL,
    "{\"numOps\":2,\"ops\":[\n{\"opId\":1,\"opName\":\"a\",\"cpuTime\":#.##},\n{\"opId\":2,\"opName\":\"b\",\"cpuTime\":#.##}\n],\"wallTime\":3}" END
    "{\"ops\":[{\"opId\":1,\"opName\":\"a\",\"cpuTime\":#.##}]}" END },
  { "/text-damage/trace-json", TOTAL,
    "{\"traceEvents\":[\n{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":1##,\"dur\":##},\n"
    "{\"ph\":\"X\",\"name\":\"b\",\"pid\":1,\"tid\":1,\"ts\":3##,\"dur\":##,\"args\":{\"n\":#}}\n]«}\n»" },
  /* The format lets a bare array stay open. */
  { "/text-damage/trace-json-array", TOTAL,
    "[\n{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":1##,\"dur\":##}«,\n»"
    "{\"ph\":\"X\",\"name\":\"b\",\"pid\":1,\"tid\":1,\"ts\":3##,\"dur\":##}«\n]\n»" },
};

/* Sets a flag in @is_hidden for each length of the result that hides the cut. */
static GString *
expand (const char *pattern, guint8 *is_hidden)
{
  GString *text = g_string_new (NULL);
  gboolean hides = FALSE;

  for (const char *at = pattern; *at;)
    {
      if (g_str_has_prefix (at, "«") || g_str_has_prefix (at, "»"))
        {
          hides = g_str_has_prefix (at, "«");
          at = g_utf8_next_char (at);
        }
      else
        {
          g_string_append_c (text, (char) (*at == '#' ? g_test_rand_int_range ('1', '9' + 1) : *at));
          at++;
        }
      is_hidden[text->len] |= hides;
    }
  return text;
}

/* A file that is refused passes nothing. */
static gboolean
passes (const EmberRules *rules, const char *text, gsize length)
{
  g_autoptr (EmberProfile) profile = ember_test_try_load (text, (gssize) length, NULL);
  g_autoptr (GPtrArray) verdicts = profile ? ember_gates_judge (rules, &profile, 1, NULL, 0, NULL) : NULL;

  return verdicts && ember_verdicts_get_worst (verdicts) <= EMBER_OUTCOME_WARN;
}

static void
assert_sound (const EmberRules *rules, const char *text, gsize length)
{
  g_autoptr (EmberProfile) profile = ember_test_try_load (text, (gssize) length, NULL);

  g_assert_nonnull (profile);
  g_assert_cmpuint (profile->n_notes, ==, 0);
  g_assert_true (passes (rules, text, length));
}

static void
check_zeroed (const EmberRules *rules, const GString *text, gsize start, gsize length)
{
  g_autofree char *zeroed = g_memdup2 (text->str, text->len);

  memset (zeroed + start, 0, length);
  if (passes (rules, zeroed, text->len))
    g_test_fail_printf ("It passes with %zu zeros at %zu", length, start);
}

static void
test_damage (gconstpointer data)
{
  const Sample *sample = data;
  g_autoptr (EmberRules) rules = ember_rules_parse (sample->rules, NULL);

  g_assert_nonnull (rules);
  for (guint round = 0; round < N_ROUNDS; round++)
    {
      g_autofree guint8 *is_hidden = g_new0 (guint8, strlen (sample->text) + 1);
      g_autoptr (GString) text = expand (sample->text, is_hidden);

      assert_sound (rules, text->str, text->len);
      assert_sound (rules, text->str, text->len - 1);
      for (gsize length = 0; length < text->len; length++)
        if (!is_hidden[length] && passes (rules, text->str, length))
          {
            g_test_message ("It passes when cut after “%.*s”", (int) MIN (length, 30),
                            text->str + length - MIN (length, 30));
            g_test_fail ();
          }
      check_zeroed (rules, text, 0, 8);
      check_zeroed (rules, text, text->len - 8, 8);
      for (guint i = 0; i < N_ZEROINGS; i++)
        {
          gsize start = (gsize) g_test_rand_int_range (0, (gint32) text->len - 2);
          gsize length = (gsize) 2 << g_test_rand_int_range (0, 9);

          check_zeroed (rules, text, start, MIN (length, text->len - start));
        }
    }
}

/* A log that was emptied while it was open has a hole, longer than any line, before its next record. */
static void
test_long_hole (void)
{
  static const char record[] = "[PERF] a: wall=1.0ms\n";
  const gsize hole = EMBER_MAX_TEXT_LENGTH + 1000;
  g_autofree char *text = g_malloc0 (hole + sizeof record);

  memcpy (text + hole, record, sizeof record);

  g_autoptr (EmberProfile) profile = ember_test_try_load (text, (gssize) (hole + strlen (record)), NULL);
  g_autofree char *dump = ember_test_dump (profile);
  g_assert_cmpstr (dump, ==, "op a calls=1 total=1000000\nnote zero-bytes x1\n");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/text-damage/long-hole", test_long_hole);
  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    g_test_add_data_func (samples[i].name, &samples[i], test_damage);
  return g_test_run ();
}
