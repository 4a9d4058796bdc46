/* Loads the synthetic training loop and asks several what-ifs. Prints the seconds of the load, and of the slowest
 * what-if after the first. */
#include "analysis/path/ember-what-if.h"
#include "import/ember-load.h"

#include <stdio.h>

static const char *const targets[] = { "gpu", "host", "softmax*", "enumerate*", "aten::linear" };

static double
time_what_if (const EmberProfile *profile, const char *target)
{
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (EmberWhatIf) what_if = ember_what_if_new (profile, EMBER_ALL_TIME);

  ember_what_if_scale (what_if, 0.5);
  g_assert_true (ember_what_if_add_target (what_if, target));
  g_assert_cmpint (ember_what_if_predict (what_if).gain, >, 0);
  return g_timer_elapsed (timer, NULL);
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, ==, 2);

  g_autoptr (GFile) file = g_file_new_for_path (argv[1]);
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile =
      ember_load (&(EmberSource){ .name = argv[1], .file = file }, 1, NULL, NULL, &error);
  double load = g_timer_elapsed (timer, NULL), slowest = 0;

  g_assert_no_error (error);
  time_what_if (profile, targets[0]);
  for (guint i = 0; i < G_N_ELEMENTS (targets); i++)
    {
      double seconds = time_what_if (profile, targets[i]);

      slowest = MAX (slowest, seconds);
    }
  printf ("%f %f\n", load, slowest);
  return 0;
}
