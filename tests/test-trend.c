/* Trends of synthetic runs. */
#include "analysis/trend/ember-history.h"
#include "ember-test.h"

enum
{
  N_RUNS = 30,
  N_ROWS = 20,
  N_TRIALS = 1000
};

/* 3% of noise, and in one run of each series an outlier of 15% to 100%, either way. */
static void
simulate (GRand *random, double *values, guint step_at, double step)
{
  for (guint i = 0; i < N_RUNS; i++)
    values[i] = (i >= step_at ? 1 + step : 1)
                * (1 + 0.03 * sqrt (-2 * log (1 - g_rand_double (random))) * cos (2 * G_PI * g_rand_double (random)));

  guint odd = (guint) g_rand_int_range (random, 0, N_RUNS);
  double factor = g_rand_double_range (random, 1.15, 2);
  values[odd] *= g_rand_int_range (random, 0, 4) > 0 ? factor : 1 / factor;
}

static guint
find_change (const double *values, guint count, guint n_series)
{
  EmberShifts shifts = ember_find_shifts (values, count, FALSE, 0, n_series);

  return shifts.lasting == EMBER_NONE ? EMBER_NONE : shifts.starts[shifts.lasting];
}

static void
test_false_alarms (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  double values[N_RUNS];
  guint n_alarmed = 0;

  for (guint trial = 0; trial < N_TRIALS; trial++)
    {
      gboolean has_alarm = FALSE;

      for (guint row = 0; row < N_ROWS; row++)
        {
          simulate (random, values, N_RUNS, 0);
          has_alarm |= find_change (values, N_RUNS, N_ROWS) != EMBER_NONE;
        }
      n_alarmed += has_alarm ? 1 : 0;
    }
  g_test_message ("%u of %d unchanged series of runs raise an alarm", n_alarmed, N_TRIALS);
  g_assert_cmpuint (n_alarmed, <=, N_TRIALS * 5 / 100);
}

static void
test_placing (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  double values[N_RUNS];
  guint n_placed = 0;

  for (guint trial = 0; trial < N_TRIALS; trial++)
    {
      guint step_at = (guint) g_rand_int_range (random, 5, N_RUNS - 4);

      simulate (random, values, step_at, 0.1);

      guint found = find_change (values, N_RUNS, N_ROWS);
      n_placed += found != EMBER_NONE && found + 1 >= step_at && found <= step_at + 1;
    }
  g_test_message ("%u of %d steps are placed within one run", n_placed, N_TRIALS);
  g_assert_cmpuint (n_placed, >=, N_TRIALS * 90 / 100);
}

static void
test_shapes (void)
{
  static const struct
  {
    double values[12];
    guint expected;
  } shapes[] = {
    { { 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5 }, EMBER_NONE },
    { { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }, EMBER_NONE },
    { { 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 9 }, EMBER_NONE },
    { { 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 9, 9 }, EMBER_NONE },
    { { 5, 5, 5, 5, 5, 5, 5, 5, 5, 9, 9, 9 }, 9 },
    { { 5, 5, NAN, 5, 5, NAN, 4, 4, 4, NAN, 4, 4 }, 6 },
    { { 0, 0, 0, 0, 0, 0, 3, 3, 3, 3, 3, 3 }, 6 },
    { { 500, 500, 500, 500, 500, 500, 503, 503, 503, 503, 503, 503 }, EMBER_NONE },
    /* What was undone did not last; the mending did. */
    { { 5, 5, 5, 5, 9, 9, 9, 9, 5, 5, 5, 5 }, 8 },
    { { 5, 5, 5, 5, 9, 9, 9, 9, 10, 10, 10, 10 }, 4 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_test_message ("shape %u", i);
      g_assert_cmpuint (find_change (shapes[i].values, 12, 1), ==, shapes[i].expected);
    }
}

#define BLOCK(label) "[PERF] " label ": wall=%d.0ms cpu=1.0ms (CPU-bound)\n"

/* From the seventh run on, a stage's child takes half as long again, and there is a further stage. */
static char *
write_runs (void)
{
  char *folder = ember_test_path ("");

  for (int i = 1; i <= 12; i++)
    {
      int slow = i >= 7 ? 150 : 100;
      g_autofree char *name = g_strdup_printf ("run%d.log", i), *extra = g_strdup_printf (BLOCK ("check"), 5);
      g_autofree char *log =
          g_strdup_printf (BLOCK ("  merge (TIN %d + DEM 20411)") BLOCK ("build") BLOCK ("refine step=1 n=%d")
                               BLOCK ("refine step=5 n=%d") "%s[FPS] 70.0\n",
                           1000 + i, slow, slow + 400, i, 20, 50 + i, 30, i >= 7 ? extra : "");

      g_free (ember_test_write (name, log));
    }
  return folder;
}

static void
test_folder (void)
{
  g_autofree char *folder = write_runs (), *notes = ember_test_write ("notes.txt", "What these runs are.\n");
  g_auto (EmberRunResult) result = ember_test_cli (NULL, "trend", folder, "--format", "csv", "--columns",
                                                   "name,change_at,change,status,latest", "--kind", "op", NULL);
  g_auto (EmberRunResult) named = ember_test_cli (NULL, "trend", notes, NULL);

  g_assert_cmpstr (result.out, ==,
                   "name,change_at,change,status,latest\nmerge (TIN * + DEM 20411),7,0.5,changed,150000000\n"
                   "check,7,,added,5000000\nbuild,7,0.1,changed,550000000\nrefine step=5 n=*,,,,30000000\n"
                   "refine step=1 n=*,,,,20000000\n");
  ember_assert_contains (result.err, "notes.txt");
  g_assert_cmpint (result.status, ==, 0);
  g_assert_cmpint (named.status, ==, 2);
}

static void
test_rules (void)
{
  g_autofree char *folder = write_runs (), *picture = ember_test_path (".trend.svg"), *svg = NULL;
  g_autofree char *rules = ember_test_write ("a.rules", "[Build]\nmeasure=total\nmatch=build\nat-most=520ms\n"
                                                        "[Drift]\nmeasure=change\nmatch=merge*\nat-most=60%\n");
  g_auto (EmberRunResult) json = ember_test_cli (NULL, "trend", folder, "--rules", rules, "--format", "json", NULL);
  g_auto (EmberRunResult) markdown =
      ember_test_cli (NULL, "trend", folder, "--rules", rules, "--format", "markdown", "--picture", picture, NULL);
  g_autoptr (JsonObject) parsed = ember_test_parse_json (json.out);

  g_assert_cmpint (json.status, ==, 1);
  ember_assert_contains (json.out, "{\"run\": 6, \"file\": \"run6.log\", \"verdict\": \"pass\"");
  ember_assert_contains (json.out, "{\"run\": 7, \"file\": \"run7.log\", \"verdict\": \"fail\"");
  ember_assert_contains (json.out, "\"name\": \"Drift\", \"values\": [0, 0, 0, 0, 0, 0, 0.5, ");
  ember_assert_contains (
      markdown.out, "| build | ▃▃▃▃▃▃▆▆▆▆▆▆ | 550.0 ms | 7 | +10.0% | 500.0 ms | 550.0 ms | ≤ 520.0 ms | fail | 6 |");
  ember_assert_contains (markdown.out, "6 runs fail a gate, the first being run 7.");
  g_assert_true (g_file_get_contents (picture, &svg, NULL, NULL));
  ember_assert_contains (svg, "<svg");
}

static void
test_damaged_last_run (void)
{
  g_autofree char *folder = write_runs (), *rules = ember_test_write ("a.rules", "[A]\nmeasure=fps\nat-least=60\n");
  g_auto (EmberRunResult) whole = ember_test_cli (NULL, "trend", folder, "--rules", rules, NULL);

  g_free (ember_test_write ("run13.log", ""));

  g_auto (EmberRunResult) damaged = ember_test_cli (NULL, "trend", folder, "--rules", rules, NULL);
  g_assert_cmpint (whole.status, ==, 0);
  g_assert_cmpint (damaged.status, ==, 3);
}

static void
test_rounding_is_no_change (void)
{
  g_autofree char *folder = ember_test_path ("");

  for (int run = 1; run <= 8; run++)
    g_free (ember_test_write ((char[]){ (char) ('0' + run), '\0' },
                              run <= 4 ? "[PERF] a: wall=0.3ms cpu=0.3ms (CPU-bound)\n"
                                       : "[PERF] a: wall=0.4ms cpu=0.4ms (CPU-bound)\n"));

  g_auto (EmberRunResult) result = ember_test_cli (NULL, "trend", folder, NULL);
  ember_assert_contains (result.out, "No lasting change");
}

static void
test_other_formats (void)
{
  static const char *const cases[][2] = {
    { "{\"ops\": [{\"opId\": RUN, \"nodeName\": \"tree\", \"opType\": \"A\", \"cpuTime\": 1}, "
      "{\"opId\": 99, \"nodeName\": \"tree\", \"opType\": \"B\", \"cpuTime\": COST}]}",
      "tree,4,2000000000,3000000000\n" },
    { "main;workRUN;leaf 1\nmain;hot COST\n", "hot,4,1,2\n" },
    { "Application,MsBetweenPresents,ProcessID\na,COST0,RUN\n", "fps,4,100,50\n" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *folder = ember_test_path ("");

      for (int run = 1; run <= 6; run++)
        {
          g_autofree char *name = g_strdup_printf ("%d", run);
          g_autoptr (GString) text = g_string_new (cases[i][0]);

          g_string_replace (text, "RUN", name, 0);
          g_string_replace (text, "COST", run < 4 ? "1" : "2", 0);
          g_free (ember_test_write (name, text->str));
        }

      g_auto (EmberRunResult) result =
          ember_test_cli (NULL, "trend", folder, "--format", "csv", "--columns", "name,change_at,before,after", NULL);
      ember_assert_contains (result.out, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/trend/false-alarms", test_false_alarms);
  g_test_add_func ("/trend/placing", test_placing);
  g_test_add_func ("/trend/shapes", test_shapes);
  g_test_add_func ("/trend/folder", test_folder);
  g_test_add_func ("/trend/rules", test_rules);
  g_test_add_func ("/trend/damaged-last-run", test_damaged_last_run);
  g_test_add_func ("/trend/rounding-is-no-change", test_rounding_is_no_change);
  g_test_add_func ("/trend/other-formats", test_other_formats);
  return g_test_run ();
}
