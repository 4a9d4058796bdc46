/* Counters, bounds and stutters. The logs are synthetic, in the layouts of the real tools. */
#include "analysis/frames/ember-captures.h"
#include "analysis/frames/ember-pacing.h"
#include "analysis/frames/ember-stutters.h"
#include "ember-test-sketch.h"

#define BUSY "Application,SyncInterval,FrameTime,CPUBusy,GPUBusy\n"
#define OLD "Application,SyncInterval,MsBetweenPresents,MsInPresentAPI,MsBetweenDisplayChange\n"
#define LOAD "fps,frametime,gpu_load\n"
#define CAPTURE(runs) "{\"Hash\":\"0\",\"Info\":{\"ProcessName\":\"a.exe\"},\"Runs\":[" runs "]}"

typedef struct
{
  const char *name, *header, *rows, *last_rows;
  const char *bound, *last_bound;
} Case;

static const Case cases[] = {
  { "/bound/cpu", BUSY, "a,0,10,9.5,3\na,0,14,13.5,3\n", "", "cpu", "cpu" },
  { "/bound/gpu", BUSY, "a,0,10,2,9.8\na,0,14,2,13.7\n", "", "gpu", "gpu" },
  { "/bound/cpu-waits-outside-present", BUSY, "a,0,10,9.9,9.6\na,0,14,13.9,13.5\n", "", "gpu", "gpu" },
  { "/bound/v-sync", BUSY, "a,1,20,19.8,4\n", "", "limited", "limited" },
  { "/bound/v-sync-with-a-variable-rate", BUSY, "a,1,19,18.8,4\na,1,25,24.8,4\n", "", "cpu", "cpu" },
  { "/bound/limiter-that-spins", BUSY, "a,0,16.6,16.5,4\na,0,16.73,16.5,4\n", "", "limited", "limited" },
  { "/bound/cap-with-time-to-spare", BUSY, "a,0,7.09,4,5\n", "", "limited", "limited" },
  { "/bound/steady-work", BUSY, "a,0,25,24,5\n", "", "cpu", "cpu" },
  { "/bound/cpu-stutter-under-v-sync", BUSY, "a,1,16.67,4,4\n", "a,1,100,95,4\n", "limited", "cpu" },
  { "/bound/stutter-of-a-queued-frame", BUSY, "a,0,10,9.5,3\na,0,14,13.5,3\n", "a,0,10,9,58\na,0,60,59,3\n", "cpu",
    "gpu" },
  { "/bound/stutter-in-present", BUSY, "a,0,10,2,9.8\na,0,14,2,13.7\n", "a,0,80,2,10\n", "gpu", "limited" },
  { "/bound/uneven-presents-shown-evenly", OLD, "a,1,10,0.1,40\na,1,70,0.1,40\n", "", "limited", "limited" },
  { "/bound/nothing-about-the-gpu", OLD, "a,0,10,0.1,10\na,0,14,0.1,14\n", "", NULL, NULL },
  { "/bound/full-load", LOAD, "100,10,99\n71,14,98\n", "12,80,99\n", "gpu", NULL },
  { "/bound/low-load", LOAD, "100,10,40\n71,14,45\n", "", "cpu", "cpu" },
  { "/bound/load-between", LOAD, "100,10,85\n71,14,85\n", "", NULL, NULL },
  { "/bound/load-never-read", LOAD, "100,10,0\n71,14,0\n", "", NULL, NULL },
};

static char *
write_log (const char *header, const char *rows, const char *last_rows)
{
  GString *log = g_string_new (header);

  for (int i = 0; i < 20; i++)
    g_string_append (log, rows);
  return g_string_free (g_string_append (log, last_rows), FALSE);
}

static EmberFrames *
find_frames (const EmberProfile *profile, const char *slice)
{
  return ember_frames_add_pacing (ember_frames_new (profile, slice, NULL, EMBER_ALL_TIME, NULL));
}

static void
test_bound (gconstpointer data)
{
  const Case *row = data;
  g_autofree char *log = write_log (row->header, row->rows, row->last_rows);
  g_autoptr (EmberProfile) profile = ember_test_load (log);
  g_autoptr (EmberFrames) frames = find_frames (profile, NULL);
  const EmberPacing *pacing = frames->sources->pacing;

  g_assert_cmpstr (ember_frame_bound_id (pacing->bound), ==, row->bound);
  g_assert_cmpstr (ember_frame_bound_id (pacing->bounds[frames->sources->n_frames - 1]), ==, row->last_bound);
}

static const struct
{
  const char *name, *log, *expected;
} counter_cases[] = {
  { "/counters/busy-is-what-is-not-in-present", OLD "a,0,10,1,10\na,0,20,3,0\na,0,10,2,30\n",
    "cpu_busy_ms,7,19\ncpu_wait_ms,1,3\ndisplayed_ms,10,30\n" },
  { "/counters/frameview",
    "Application,MsBetweenPresents,GPU0Util(%),GPU1Util(%),PCAT Power Total(W),NV Pwr(W) (API),CPU Package Temp(C)\n"
    "a,10,38,7,NA,63, 52\na,10,40,7,NA,65, 53\n",
    "gpu_load,38,40\ncpu_temp_c,52,53\ngpu_power_w,63,65\n" },
  { "/counters/mangohud", "fps,frametime,cpu_power,gpu_temp,gpu_core_clock\n100,10,0,51,400\n100,10,0,60,900\n",
    "gpu_clock_mhz,400,900\ngpu_temp_c,51,60\n" },
  { "/counters/generated-rows-have-none",
    "Application,FrameType,FrameTime,CPUBusy\na,AMD AFMF,0,0\na,Application,25,24\n", "cpu_busy_ms,24,24\n" },
  { "/counters/capframex",
    CAPTURE (
        "{\"CaptureData\":{\"MsBetweenPresents\":[100,100,100],\"GpuActive\":[\"NaN\",7],\"PcLatency\":null},"
        "\"SensorData2\":{\"/0\":{\"Name\":\"GPU Core\",\"Type\":\"Clock\",\"Values\":[300,900,5]},"
        "\"MeasureTime\":{\"Values\":[0.05,0.3,0.6]},\"/1\":{\"Name\":\"GPU Core\",\"Type\":\"Load\",\"Values\":[36]}}}"),
    "gpu_busy_ms,7,7\ngpu_load,36,36\ngpu_clock_mhz,300,900\n" },
};

static void
test_counters (gconstpointer index)
{
  g_auto (EmberRunResult) result = ember_test_cli (counter_cases[GPOINTER_TO_UINT (index)].log, "frames", "-", "--list",
                                                   "counters", "--format", "csv", "--columns", "name,min,max", NULL);

  g_assert_cmpstr (result.out + strlen ("name,min,max\n"), ==, counter_cases[GPOINTER_TO_UINT (index)].expected);
}

static const EmberImportCase import_cases[] = {
  { "/capframex/uneven-arrays",
    CAPTURE (
        "{\"CaptureData\":{\"TimeInSeconds\":[0],\"MsBetweenPresents\":[100,\n10],\"Dropped\":[false,true,false]}}"),
    "series a.exe 0:100 100000000:10\n" },
  { "/capframex/runs-stay-apart",
    CAPTURE ("{\"CaptureData\":{\"MsBetweenPresents\":[1]}},{\"CaptureData\":{\"MsBetweenPresents\":[2,\"NaN\"]}}"),
    "series a.exe (run 1) 0:1\nseries a.exe (run 2) 0:2\nnote bad-row x1\n" },
  { "/capframex/text-before-it", "// run 1\n" CAPTURE ("{\"CaptureData\":{}}"), "error: is not valid JSON, at byte 0" },
  { "/capframex/cut", "{\"Runs\":[{\"CaptureData\":{\"MsBetweenPresents\":[1,", "error: is cut" },
};

static char *
judge (const char *log, const char *rule)
{
  g_autofree char *text = g_strconcat ("[A]\n", rule, NULL), *rules = ember_test_write ("a.rules", text);
  g_auto (EmberRunResult) result = ember_test_cli (log, "gate", "-", "--rules", rules, NULL);

  return g_steal_pointer (&result.out);
}

static void
test_gates (void)
{
  static const char *const rules[][2] = {
    { "measure=value:gpu_busy_ms\nat-most=25", "29.5 is over 25" },
    { "measure=value:cpu_busy_ms\nat-least=3\nsource=a", "2 is under 3" },
    { "measure=average:gpu_busy_ms\nat-most=24", "24.5 is over 24" },
    { "measure=average:gpu_load\nat-most=90%", "the frames have: cpu_busy_ms, gpu_busy_ms" },
    { "measure=fps\nat-least=60",
      "it is GPU-bound (the GPU is busy for 24.50 ms of a frame), so try a lower resolution" },
  };
  g_autofree char *log = write_log (BUSY, "a,0,20,2,19.5\na,0,30,4,29.5\n", "");
  g_auto (EmberRunResult) explained = ember_test_cli (log, "explain", "-", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    {
      g_autofree char *out = judge (log, rules[i][0]);

      ember_assert_contains (out, rules[i][1]);
    }
  ember_assert_contains (explained.out, "It is GPU-bound: the GPU is busy for 24.50 ms of a frame.");
}

static void
test_longer_slices (void)
{
  g_autoptr (GString) sketch = g_string_new ("op 0 9000 main|kernel 0 1 k");

  for (int i = 0, start = 0; i < 20; start += i++ == 7 ? 900 : 100)
    g_string_append_printf (sketch, "|op %d %d frame|op %d 50 draw|op %d %d load #%d", start, i == 7 ? 900 : 100, start,
                            start + 50, i == 7 ? 800 : 10, i);

  g_autoptr (EmberProfile) profile = ember_test_sketch (sketch->str);
  g_autoptr (EmberFrames) frames = find_frames (profile, "frame");
  g_autoptr (GArray) stutters = ember_find_stutters (frames->sources, NULL);
  const EmberStutter *stutter = (const EmberStutter *) stutters->data;
  g_assert_cmpuint (stutters->len, ==, 1);
  g_assert_cmpuint (stutter->frame, ==, 7);
  g_assert_cmpuint (stutter->n_overruns, ==, 1);
  g_assert_cmpstr (stutter->overruns->name, ==, "load");
  g_assert_cmpint (stutter->overruns->self, ==, 800);
  g_assert_cmpint (stutter->overruns->ordinary, ==, 10);
  g_assert_cmpint (frames->sources->pacing->bounds[7], ==, EMBER_FRAME_BOUND_CPU);
}

static void
test_captures (void)
{
  g_autofree char *fast = write_log (BUSY, "a,0,9,2,8.8\na,0,11,2,10.8\n", ""),
                  *slow = write_log (BUSY, "a,0,18,17,2\na,0,22,21,2\n", "a,0,225,224,2\n");
  g_autofree char *one = ember_test_write ("fast.csv", fast), *other = ember_test_write ("slow.csv", slow);
  g_auto (EmberRunResult) two = ember_test_cli (NULL, "compare", one, other, "--format", "json", NULL);
  g_auto (EmberRunResult) three = ember_test_cli (NULL, "compare", one, other, one, "--format", "csv", "--columns",
                                                  "file,avg_fps,change,stutters,bound", NULL);
  g_autoptr (EmberProfile) profile = ember_test_load (slow);
  g_autoptr (GArray) captures = ember_captures_new ();

  ember_assert_contains (two.out, "\"name\": \"p99_frame\", \"base\": 11, \"new\": 225");
  ember_assert_contains (two.out, "\"name\": \"stutters\", \"base\": 0, \"new\": 1");
  g_assert_cmpstr (
      three.out, ==,
      "file,avg_fps,change,stutters,bound\n1: fast.csv,100,,0,gpu\nslow.csv,40,-0.6,1,cpu\n3: fast.csv,100,0,0,gpu\n");
  ember_captures_add (captures, ember_frames_new (profile, NULL, NULL, EMBER_ALL_TIME, NULL));

  const double *curve = g_array_index (captures, EmberCapture, 0).curve;
  g_assert_cmpfloat (curve[0], ==, 18);
  g_assert_cmpfloat (curve[EMBER_CURVE_POINTS / 3], ==, 22);
  g_assert_cmpfloat (curve[EMBER_CURVE_POINTS * 2 / 3], ==, 225);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_bound);
  for (guint i = 0; i < G_N_ELEMENTS (counter_cases); i++)
    g_test_add_data_func (counter_cases[i].name, GUINT_TO_POINTER (i), test_counters);
  ember_test_add_import_cases (import_cases, G_N_ELEMENTS (import_cases));
  g_test_add_func ("/captures/compared", test_captures);
  g_test_add_func ("/counters/gates", test_gates);
  g_test_add_func ("/stutters/longer-slices", test_longer_slices);
  return g_test_run ();
}
