#include "analysis/compare/ember-compare.h"
#include "ember-test-sketch.h"

#include <math.h>

enum
{
  N_RUNS = 5,
  N_KERNELS = 20,
  N_TRIALS = 400
};

/* With one and two degrees of freedom the distribution has a closed form. */
static void
test_student (void)
{
  for (int step = 0; step < 60; step++)
    {
      double t = step * step / 20.0;

      g_assert_cmpfloat_with_epsilon (ember_student_p (t, 1), 1 - 2 * atan (t) / G_PI, 1e-9);
      g_assert_cmpfloat_with_epsilon (ember_student_p (-t, 2), 1 - t / sqrt (2 + t * t), 1e-9);
    }
  g_assert_cmpfloat_with_epsilon (ember_student_p (1.96, 1e9), 0.05, 2e-4);
}

static void
test_holm (void)
{
  EmberTest tests[] = {
    { .change = 0.2, 0.1, 0.3, 0.001 }, { .change = -0.2, -0.3, -0.1, 0.006 },  { .change = 0.2, 0.1, 0.3, 0.02 },
    { .change = 0.2, 0.01, 0.4, 0.04 }, { .change = 0.001, 0.0009, 0.0011, 0 }, { .change = 5, NAN, NAN, NAN },
  };
  const EmberTrend expected[] = { EMBER_SLOWER, EMBER_FASTER, EMBER_UNTESTED, EMBER_SAME, EMBER_SAME, EMBER_UNTESTED };
  EmberTest *family[G_N_ELEMENTS (tests)];

  for (guint i = 0; i < G_N_ELEMENTS (tests); i++)
    family[i] = &tests[i];
  ember_noise_decide (family, G_N_ELEMENTS (tests));
  for (guint i = 0; i < G_N_ELEMENTS (tests); i++)
    g_assert_cmpint (tests[i].verdict, ==, expected[i]);
}

static double
draw_normal (GRand *random)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (random)));

  return radius * cos (2 * G_PI * g_rand_double (random));
}

static EmberProfile *
simulate_run (GRand *random, double first_factor)
{
  g_autoptr (GString) sketch = g_string_new (NULL);

  for (int i = 0; i < N_KERNELS; i++)
    g_string_append_printf (sketch, "sum kernel 10 %d k%d|",
                            (int) (1e6 * (i + 1) * (i ? 1 : first_factor) * (1 + 0.03 * draw_normal (random))), i);
  return ember_test_sketch (sketch->str);
}

typedef struct
{
  guint alarms, found, covered;
} Score;

static void
run_trial (GRand *random, double factor, Score *score)
{
  EmberProfile *runs[2 * N_RUNS];
  gboolean has_alarm = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (runs); i++)
    runs[i] = simulate_run (random, i < N_RUNS ? 1 : factor);

  g_autoptr (EmberComparison) comparison = ember_compare (
      &(EmberCompareOptions){ { runs, runs + N_RUNS }, { N_RUNS, N_RUNS }, { EMBER_ALL_TIME, EMBER_ALL_TIME } }, NULL);
  for (guint i = 0; i < comparison->rows->len; i++)
    {
      const EmberDifference *row = &g_array_index (comparison->rows, EmberDifference, i);
      gboolean is_first = g_str_equal (row->name->short_name, "k0");

      has_alarm |= row->test.verdict >= EMBER_SLOWER;
      score->found += is_first && row->test.verdict == EMBER_SLOWER;
      score->covered += is_first && row->test.low <= factor - 1 && factor - 1 <= row->test.high;
    }
  for (guint i = 0; i < comparison->headline->len; i++)
    has_alarm |= g_array_index (comparison->headline, EmberHeadline, i).test.verdict >= EMBER_SLOWER;
  score->alarms += has_alarm;
  for (guint i = 0; i < G_N_ELEMENTS (runs); i++)
    ember_profile_unref (runs[i]);
}

static void
test_hidden_change (void)
{
  const double base[] = { 1, 1, 400 }, lacking[] = { 0, 0, 0 }, scattered[] = { 1, 900, 2000 }, close[] = { 1, 1, 410 };
  EmberTest tests[] = { ember_noise_test_runs (base, 3, lacking, 3), ember_noise_test_runs (base, 3, scattered, 3),
                        ember_noise_test_runs (base, 3, close, 3) };

  ember_noise_decide ((EmberTest *[]){ &tests[0], &tests[1], &tests[2] }, G_N_ELEMENTS (tests));
  g_assert_cmpint (tests[0].verdict, ==, EMBER_UNTESTED);
  g_assert_cmpint (tests[1].verdict, ==, EMBER_UNTESTED);
  g_assert_cmpint (tests[2].verdict, ==, EMBER_SAME);
}

static void
test_simulation (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint trials = g_test_slow () ? 25 * N_TRIALS : N_TRIALS;
  Score unchanged = { 0 }, planted = { 0 };

  for (guint i = 0; i < trials; i++)
    {
      run_trial (random, 1, &unchanged);
      run_trial (random, 1.15, &planted);
    }
  g_test_message ("Of %u trials: %u false alarms, %u slowdowns found, %u intervals held the truth", trials,
                  unchanged.alarms, planted.found, planted.covered);
  g_assert_cmpuint (unchanged.alarms, <=, trials * 5 / 100);
  g_assert_cmpuint (planted.found, >=, trials * 85 / 100);
  g_assert_cmpuint (planted.covered, >=, trials * 92 / 100);
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/noise/student", test_student);
  g_test_add_func ("/noise/holm", test_holm);
  g_test_add_func ("/noise/hidden-change", test_hidden_change);
  g_test_add_func ("/noise/simulation", test_simulation);
  return g_test_run ();
}
