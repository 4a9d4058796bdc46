#include "analysis/ember-frames.h"
#include "analysis/ember-hotspots.h"
#include "ember-test-job.h"
#include "ember-test-sketch.h"

typedef struct
{
  const char *name, *sketch, *slice, *glob, *expected;
} Case;

/* Expected: each source as its name, then each frame as start+length. */
static const Case cases[] = {
  { "/frames/compositor-comes-last", "compositor 1,1 dwm.exe|frames 2 a.exe", NULL, NULL,
    "a.exe 0+2000000; dwm.exe 0+1000000 1000000+1000000; " },
  { "/frames/source-by-first-word", "frames 1 Game.exe (7)|frames 1 Game.exe2", NULL, "game.exe",
    "Game.exe (7) 0+1000000; " },
  { "/frames/slices-last-until-the-next", "op 0 4 draw|op 10 4 draw|op 20 6 draw", "draw", NULL,
    "draw 0+10 10+10 20+12; " },
  { "/frames/numbered-slices", "op 0 5 Frame 1|op 5 5 Frame 2", "Frame *", NULL, "Frame * 0+5 5+5; " },
  { "/frames/nested-repeat-is-no-frame", "op 0 10 draw|op 2 2 draw|op 10 10 draw", "draw", NULL, "draw 0+10 10+10; " },
  { "/frames/instants", "mark 0 0 vsync|mark 7 0 vsync|mark 16 0 vsync", "vsync", NULL, "vsync 0+7 7+9; " },
  { "/frames/unfinished-last", "op 0 5 draw|op 6 - draw", "draw", NULL, "draw 0+6; " },
  { "/frames/steps-keep-their-length", "range 0 5 ProfilerStep#1|range 50 6 ProfilerStep#2", NULL, NULL,
    "ProfilerStep 0+5 50+6; " },
  { "/frames/gpu-slices", "kernel 0 5 present|kernel 5 5 present", "present", NULL, "present 0+5 5+5; " },
  { "/frames/none", "op 0 5 draw", NULL, NULL, "" },
};

static void
test_sources (gconstpointer data)
{
  const Case *row = data;
  g_autoptr (EmberProfile) profile = ember_test_sketch (row->sketch);
  g_autoptr (EmberFrames) frames = ember_frames_new (profile, row->slice, row->glob, EMBER_ALL_TIME, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (const EmberFrameSource *source = frames->sources;
       frames->n_sources && source < frames->sources + frames->n_sources; source++)
    {
      const char *track = source->origin >= EMBER_FRAMES_SLICES ? strstr (source->name, " (") : NULL;

      g_string_append_len (text, source->name, track ? track - source->name : -1);
      for (guint i = 0; i < source->n_frames; i++)
        g_string_append_printf (text, " %d+%d", (int) source->frames[i].start, (int) source->frames[i].length);
      g_string_append (text, "; ");
    }
  g_assert_cmpstr (text->str, ==, row->expected);
}

static void
test_statistics (void)
{
  g_autoptr (GString) sketch = g_string_new ("frames ");

  for (guint i = 0; i < 197; i++)
    g_string_append (sketch, "10,");
  g_string_append (sketch, "20,60,40 game");

  g_autoptr (EmberProfile) profile = ember_test_sketch (sketch->str);
  g_autoptr (EmberFrames) frames = ember_frames_new (profile, NULL, NULL, EMBER_ALL_TIME, NULL);
  g_autoptr (EmberFrames) calm = ember_frames_new (profile, NULL, NULL, (EmberRange){ 0, EMBER_SECOND }, NULL);
  g_assert_cmpfloat_with_epsilon (frames->sources->average_fps, 200 / 2.09, 1e-9);
  g_assert_cmpfloat (frames->sources->low1_fps, ==, 20);
  g_assert_cmpfloat (frames->sources->p99_ms, ==, 20);
  g_assert_cmpint (frames->sources->stutters, ==, 2);
  g_assert_cmpuint (frames->sources->slowest, ==, 198);
  g_assert_cmpuint (calm->sources->n_frames, ==, 100);
  g_assert_cmpfloat (calm->sources->average_fps, ==, 100);
}

static void
test_samples_give_no_percentiles (void)
{
  g_auto (EmberRunResult) result = ember_test_cli ("[FPS] 70.0\n[FPS] 20.0\n", "frames", "-", "--format", "json", NULL);

  ember_assert_contains (result.out,
                         "\"frames\": null, \"samples\": 2, \"avg_fps\": 45, \"low1_fps\": null, \"min_fps\": 20");
  ember_assert_contains (result.out, "\"p99_frame_ms\": null, \"stutters\": null");
}

static void
test_candidates (void)
{
  g_autoptr (EmberProfile) profile = ember_test_sketch (
      "op 0 99 main|op 0 9 tick#1|op 1 1 draw|op 10 9 tick#2|op 11 1 draw|op 20 9 tick#3|op 21 1 draw");
  g_auto (GStrv) names = ember_frames_list_candidates (profile, 5, NULL);

  g_assert_cmpstrv (names, ((const char *[]){ "tick", "draw", NULL }));
}

static void
test_hotspot_waiting (void)
{
  g_autofree char *job = ember_test_job (
      "1 0 cuda_runtime 0 5 1 cudaLaunchKernel; 1 0 kernel 5 1000 1 k; 1 0 cuda_runtime 10 1105 2 cudaMemcpy;"
      "1 0 gpu_memcpy 1005 100 2 Memcpy DtoH; 1 0 cuda_runtime 1115 50 0 cudaDeviceSynchronize; 1 0 python_function 1200 9000 0 time.sleep");
  const char *summary =
      "==1== Profiling result:\nTime(%) Time Calls Avg Min Max Name\n100% 8ms 1 8ms 8ms 8ms k()\n\n==1== API calls:\n"
      "Time(%) Time Calls Avg Min Max Name\n60% 6ms 1 6ms 6ms 6ms cudaDeviceSynchronize\n30% 3ms 1 3ms 3ms 3ms cudaMemcpy\n";
  g_auto (EmberRunResult) timed =
      ember_test_cli (job, "hotspots", "-", "--format", "csv", "--columns", "name,waiting", NULL);
  g_auto (EmberRunResult) totals =
      ember_test_cli (summary, "hotspots", "-", "--format", "csv", "--columns", "name,waiting", NULL);

  g_assert_cmpstr (timed.out, ==, "name,waiting_ns\nk,\nMemcpy DtoH,\ncudaMemcpy,1095000\ncudaLaunchKernel,\n");
  g_assert_cmpstr (totals.out, ==, "name,waiting_ns\nk(),\ncudaMemcpy,2000000\n");
}

static void
test_hotspot_priorities (void)
{
  g_autoptr (EmberProfile) profile =
      ember_test_sketch ("op 0 100000000 outer|op 0 50000000 a|op 50000000 30000000 b|op 80000000 16666666 c");
  g_auto (EmberQuery) query = ember_query_default (profile);
  g_autoptr (EmberHotspots) hotspots = ember_hotspots_new (profile, &query, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (const EmberHotspot *spot = hotspots->spots; spot < hotspots->spots + hotspots->n_spots; spot++)
    g_string_append_printf (text, "%s P%u %s %d; ", ember_profile_name (profile, spot->row->first.name), spot->priority,
                            ember_format (spot->cumulative, EMBER_UNIT_SHARE).text, (int) spot->blocked_frames);
  g_assert_cmpstr (text->str, ==, "a P1 50.0% 3; b P2 80.0% 1; c P3 96.7% 0; outer P3 100.0% 6; ");
}

static void
test_inclusive_hotspots (void)
{
  g_autoptr (GString) sketch = g_string_new ("op 0 600 stage|op 0 20 stage|op 600 300 a|op 900 100 b");

  for (int i = 0; i < 10; i++)
    g_string_append_printf (sketch, "|op %d 40 step %d", 100 + i * 40, i);

  g_autoptr (EmberProfile) profile = ember_test_sketch (sketch->str);
  g_auto (EmberQuery) query = ember_query_default (profile);
  g_autoptr (EmberHotspots) hotspots = ember_hotspots_new_inclusive (profile, &query, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (const EmberHotspot *spot = hotspots->spots; spot < hotspots->spots + 4; spot++)
    g_string_append_printf (text, "%s P%u %.2f; ", ember_profile_name (profile, spot->row->first.name), spot->priority,
                            spot->share);
  g_assert_cmpstr (text->str, ==, "stage P1 0.60; a P1 0.30; b P2 0.10; step 0 P3 0.04; ");
}

static void
test_rows_name_their_file (void)
{
  g_autofree char *one = ember_test_write ("one.log",
                                           "[PERF] a: wall=900.0ms cpu=1.0ms (I/O/Net-bound) start=0ms\n[FPS] 60\n"),
                  *other = ember_test_write ("other.log",
                                             "[PERF] b: wall=5.0ms cpu=5.0ms (CPU-bound) start=0ms\n[FPS] 50\n");

  for (const char *const *command =
           (const char *[]){ "summary", "events", "hotspots", "frames", "findings", "explain", NULL };
       *command; command++)
    {
      g_auto (EmberRunResult) result = ember_test_cli (NULL, *command, one, other, "--format", "json", NULL);

      ember_assert_contains (result.out, "\"file\": \"one.log\"");
    }
}

static void
test_baseline_table (void)
{
  g_autofree char *rules =
      ember_test_write ("rules", "[Start]\nmeasure=total\nat-most=0.1s\n[Smooth]\nmeasure=fps\nat-least=60\n");
  g_auto (EmberRunResult) result =
      ember_test_cli (EMBER_TEST_BLOCK ("fetch", 90.0, 5.5, "I/O/Net") EMBER_TEST_BLOCK ("mesh", 12.0, 11.0, "CPU"),
                      "hotspots", "-", "--format", "markdown", "--rules", rules, NULL);

  ember_assert_contains (result.out, "| Hotspot | Wall ms | CPU ms | Category | Effect on 60 FPS | Priority |\n");
  ember_assert_contains (
      result.out,
      "| fetch | 90 | 5.5 | I/O-bound | blocks 5 frames | P1 |\n| mesh | 12 | 11 | CPU-bound | fits in a frame | P3 |\n");
  g_assert_true (g_str_has_suffix (result.out, "|\n| Start | 102.0 ms | 100.0 ms | fail |\n"));
}

static int
judge_fps (const char *log, const char *rule)
{
  g_autofree char *text = g_strconcat ("[Smooth]\nmeasure=fps\nat-least=60\n", rule, NULL);
  g_autofree char *rules = ember_test_write ("fps.rules", text);
  g_auto (EmberRunResult) result = ember_test_cli (log, "gate", "-", "--rules", rules, NULL);

  return result.status;
}

static char *
repeat_rows (const char *rows)
{
  GString *log = g_string_new ("Application,FrameType,MsBetweenPresents,MsBetweenDisplayChange\n");

  for (int i = 0; i < 20; i++)
    g_string_append (log, rows);
  return g_string_free (log, FALSE);
}

/* 40 frames a second are rendered and 80 shown. */
static void
test_generated_frames (void)
{
  g_autofree char *marked = repeat_rows ("demo.exe,AMD AFMF,0,12.5\ndemo.exe,Application,25,12.5\n");
  g_autofree char *unmarked = repeat_rows ("demo.exe,Application,0.2,12.5\ndemo.exe,Application,24.8,12.5\n");
  g_autofree char *path = ember_test_write ("marked.csv", marked);
  g_auto (EmberRunResult) compared = ember_test_cli (NULL, "compare", path, path, NULL);

  g_assert_cmpint (judge_fps (marked, ""), ==, 1);
  g_assert_cmpint (judge_fps (marked, "source=demo.exe\n"), ==, 1);
  g_assert_cmpint (judge_fps (marked, "source=*(displayed)\n"), ==, 0);
  g_assert_cmpint (judge_fps (unmarked, ""), ==, 3);
  g_assert_cmpint (judge_fps (unmarked, "source=*(displayed)\n"), ==, 0);
  ember_assert_contains (compared.out, "40.0 FPS");
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].name, &cases[i], test_sources);
  g_test_add_func ("/frames/statistics", test_statistics);
  g_test_add_func ("/frames/samples-give-no-percentiles", test_samples_give_no_percentiles);
  g_test_add_func ("/frames/generated", test_generated_frames);
  g_test_add_func ("/frames/candidates", test_candidates);
  g_test_add_func ("/hotspots/waiting", test_hotspot_waiting);
  g_test_add_func ("/hotspots/priorities", test_hotspot_priorities);
  g_test_add_func ("/hotspots/inclusive", test_inclusive_hotspots);
  g_test_add_func ("/frames/rows-name-their-file", test_rows_name_their_file);
  g_test_add_func ("/hotspots/baseline-table", test_baseline_table);
  return g_test_run ();
}
