/* Loads a profile and groups it in several ways. Prints the seconds of the load, then of the slowest grouping. */
#include "import/ember-load.h"
#include "query/ember-query.h"

#include <stdio.h>

static const EmberField *const groupings[][2] = {
  { &ember_field_kind, &ember_field_name },
  { &ember_field_kind, &ember_field_short_name },
  { &ember_field_device, &ember_field_stream },
  { &ember_field_thread, &ember_field_name },
};

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_path (argc == 2 ? argv[1] : "");
  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (EmberProfile) profile =
      ember_load (&(EmberSource){ .name = g_file_peek_path (file), .file = file }, 1, NULL, NULL, &error);
  double load = g_timer_elapsed (timer, NULL), slowest = 0;

  if (!profile)
    {
      g_printerr ("%s\n", error->message);
      return 2;
    }
  for (guint i = 0; i < G_N_ELEMENTS (groupings); i++)
    {
      g_auto (EmberQuery) query = ember_query_default (profile);

      memcpy (query.group_by, groupings[i], sizeof groupings[i]);
      query.n_group_by = G_N_ELEMENTS (groupings[i]);
      g_timer_start (timer);
      ember_summary_unref (ember_summarize (profile, &query, NULL));

      double seconds = g_timer_elapsed (timer, NULL);
      slowest = MAX (slowest, seconds);
    }
  printf ("%f %f\n", load, slowest);
  return 0;
}
