/* Loads a profile and groups it in several ways. Prints the seconds of the load, of the slowest grouping by names and
 * places, and of the first by operator and shape. */
#include "import/ember-load.h"
#include "query/ember-query.h"

#include <stdio.h>

static const EmberField *const groupings[][2] = {
  { &ember_field_kind, &ember_field_name },
  { &ember_field_kind, &ember_field_short_name },
  { &ember_field_device, &ember_field_stream },
  { &ember_field_thread, &ember_field_name },
};

static double
time_grouping (const EmberProfile *profile, const EmberField *const *two_fields)
{
  g_auto (EmberQuery) query = ember_query_default (profile);
  g_autoptr (GTimer) timer = g_timer_new ();

  query.group_by[0] = two_fields[0];
  query.group_by[1] = two_fields[1];
  query.n_group_by = 2;
  ember_summary_unref (ember_summarize (profile, &query, NULL));
  return g_timer_elapsed (timer, NULL);
}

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
      double seconds = time_grouping (profile, groupings[i]);

      slowest = MAX (slowest, seconds);
    }
  printf ("%f %f %f\n", load, slowest,
          time_grouping (profile, (const EmberField *[]){ &ember_field_operator, &ember_field_shape }));
  return 0;
}
