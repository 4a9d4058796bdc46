/* What examples/perf_log.py writes is what the importer reads. */
#include "ember-test.h"

static const char program[] = "import threading\n"
                              "from perf_log import perf\n"
                              "def work():\n"
                              "    with perf('worker'): pass\n"
                              "try:\n"
                              "    with perf('outer: a'):\n"
                              "        for i in range(50):\n"
                              "            with perf(f'inner\\nn={i}'): sum(range(2000))\n"
                              "        thread = threading.Thread(target=work, name='helper 1')\n"
                              "        thread.start(); thread.join()\n"
                              "        raise ValueError\n"
                              "except ValueError: pass\n";

static void
test_round_trip (void)
{
  g_autofree char *examples = ember_test_example_path (""), *log = NULL;
  const char *words[] = { "python3", "-B", "-c", program, NULL };
  int status;

  g_assert_true (
      g_spawn_sync (examples, (char **) words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &log, NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);

  g_autoptr (EmberProfile) profile = ember_test_load (log);
  const EmberTrack *main_thread = profile->tracks[0];
  g_assert_cmpuint (profile->n_notes, ==, 0);
  g_assert_cmpuint (profile->n_tracks, ==, 2);
  g_assert_cmpstr (ember_profile_string (profile, profile->tracks[1]->name), ==, "helper 1");
  g_assert_cmpuint (main_thread->n_slices, ==, 51);
  g_assert_cmpstr (ember_profile_name (profile, main_thread->slices[0].name), ==, "outer: a");
  for (guint i = 1; i < main_thread->n_slices; i++)
    {
      g_assert_true (g_str_has_prefix (ember_profile_name (profile, main_thread->slices[i].name), "inner n="));
      g_assert_cmpint (ember_slice_end (&main_thread->slices[i]), <=, ember_slice_end (main_thread->slices));
    }
}

int
main (int argc, char **argv)
{
  ember_test_init (&argc, &argv);
  g_test_add_func ("/perf-log/round-trip", test_round_trip);
  return g_test_run ();
}
