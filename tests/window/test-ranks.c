/* A folder opened as a job, and the Ranks page of a profile. */
#include "app/views/ember-heat-map-view.h"
#include "ember-drive.h"

#include <glib/gstdio.h>

static EmberHeatMapView *
open_job (const char *path, const char *rules_path)
{
  g_autoptr (GFile) folder = g_file_new_for_path (path), rules = rules_path ? g_file_new_for_path (rules_path) : NULL;

  ember_window_open (ember_window, &folder, 1, &(EmberOpenOptions){ EMBER_OPEN_JOB, NULL, rules });

  EmberHeatMapView *view = ember_drive_find (ember_window, "EmberHeatMapView");
  ember_drive_settle ();
  return view;
}

static void
click_cell (EmberHeatMapView *view, guint32 rank, guint32 period)
{
  const EmberRect area = ember_heat_map_locate (ember_heat_map_view_get_map (view), (EmberHeatSpot){ rank, period });

  ember_drive_at (view, area.x + area.width / 2, area.y + area.height / 2, "click 1");
}

/* In the example, the clocks of most ranks lie milliseconds apart. */
static void
assert_meeting (gint64 late, gint64 other, guint n_joined)
{
  const EmberTimeline timeline = ember_drive_timeline ();
  const EmberProfile *profile = timeline.layout->profile;
  const guint32 *ids = (const guint32 *) timeline.joined->data;
  const EmberSlice *first = ember_profile_slice (profile, ids[0]), *second = ember_profile_slice (profile, ids[1]);
  const EmberRange shown = ember_viewport_range (&timeline.viewport);

  g_assert_cmpuint (timeline.joined->len, ==, n_joined);
  g_assert_cmpuint (timeline.selected, ==, ids[0]);
  g_assert_cmpint (ember_profile_track_of (profile, ids[0])->group->rank, ==, late);
  g_assert_cmpint (ember_profile_track_of (profile, ids[1])->group->rank, ==, other);
  g_assert_cmpint (ember_layout_get_band (timeline.layout, 0)->group->rank, ==, late);
  g_assert_cmpfloat (ember_layout_find_slice (timeline.layout, ids[0])->y, <,
                     ember_layout_find_slice (timeline.layout, ids[1])->y);
  for (guint i = 0; i < 2; i++)
    {
      const EmberRect sight = ember_timeline_areas (&timeline).scrolled;
      EmberRect place;

      g_assert_true (ember_timeline_locate (&timeline, ids[i], &place));
      g_assert_true (place.y >= sight.y && place.y + place.height <= sight.y + sight.height);
    }
  g_assert_cmpint (ABS (ember_slice_end (first) - ember_slice_end (second)), <, 10 * EMBER_MICROSECOND);
  g_assert_true (shown.start < second->start && second->start < first->start && ember_slice_end (first) < shown.end);
}

static gint64
get_typical (EmberHeatMapView *view)
{
  const EmberRanks *job = ember_heat_map_view_get_map (view)->job;

  return job->ranks[job->typical].number;
}

static void
test_click_opens_two_ranks (void)
{
  g_autofree char *folder = ember_test_example_path ("job");
  EmberHeatMapView *view = open_job (folder, NULL);
  g_autoptr (GPtrArray) timelines = ember_drive_list (ember_window, "EmberTimelineView");

  g_assert_true (ember_drive_shows ("Rank 4 is the straggler"));
  g_assert_true (g_str_has_prefix (ember_drive_values ("rank"), "4,"));
  g_assert_cmpuint (timelines->len, ==, 0);
  click_cell (view, 4, 3);
  assert_meeting (4, get_typical (view), 2);
  g_assert_cmpuint (ember_drive_timeline ().layout->profile->n_runs, ==, 2);
  ember_drive_keys ("Up Up Up Return");
  assert_meeting (4, 1, 2);
  ember_drive_press (ember_window, "Collectives");
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "kind"));
  assert_meeting (4, get_typical (view), 2);
}

static void
test_compare_with_typical (void)
{
  g_autofree char *folder = ember_test_example_path ("job");
  g_autofree char *label =
      g_strdup_printf ("Compare Rank 4 with Typical Rank %ld", (long) get_typical (open_job (folder, NULL)));

  ember_drive_press (ember_window, label);
  EMBER_WAIT_UNTIL (ember_drive_count_tabs () == 2 && ember_tab_get_content (ember_drive_tab ()));
  ember_drive_settle ();

  g_autofree char *title = ember_tab_get_title (ember_drive_tab ());
  ember_assert_contains (title, " → rank4.json.gz");
}

static void
test_page_of_a_profile (void)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *folder = ember_test_example_path ("job");

  for (int rank = 0; rank < 6; rank++)
    {
      g_autofree char *path = g_strdup_printf ("%s/rank%d.json.gz", folder, rank);

      g_ptr_array_add (files, g_file_new_for_path (path));
    }
  ember_window_open (ember_window, (GFile **) files->pdata, files->len, &(EmberOpenOptions){ EMBER_OPEN_MERGED });
  ember_drive_find (ember_window, "EmberTimelineView");
  ember_drive_settle ();

  EmberHeatMapView *view = ember_drive_find (ember_drive_show_page ("Ranks"), "EmberHeatMapView");
  click_cell (view, 2, 5);
  assert_meeting (4, 2, 6);
}

static void
test_digests_without_their_traces (void)
{
  g_autofree char *folder = ember_drive_path ("digests"), *examples = ember_test_example_path ("job");
  g_autofree char *rules = ember_test_example_path ("job.rules");
  EmberOutcome worst = EMBER_OUTCOME_PASS;

  g_mkdir (folder, 0700);
  for (int rank = 0; rank < 6; rank++)
    {
      g_autofree char *example = g_strdup_printf ("%s/rank%d.json.gz", examples, rank);
      g_autofree char *link = g_strdup_printf ("%s/trace%d", folder, rank),
                      *digest = g_strconcat (link, ".digest", NULL);

      g_assert_cmpint (symlink (example, link), ==, 0);

      g_auto (EmberRunResult) run = ember_test_cli (NULL, "digest", link, "-o", digest, NULL);
      g_assert_cmpint (run.status, ==, 0);
      g_unlink (link);
    }
  click_cell (open_job (folder, rules), 4, 0);
  g_assert_true (ember_drive_shows ("trace4: Error opening file"));
  g_assert_true (ember_drive_shows ("Fail · Waiting for other ranks"));
  g_assert_true (ember_tab_get_verdict (ember_drive_tab (), &worst));
  g_assert_cmpint (worst, ==, EMBER_OUTCOME_FAIL);

  g_free (ember_drive_write ("digests/trace0.digest", "Emberline digest 1\n<b>"));
  ember_drive_keys ("ctrl+r");
  EMBER_WAIT_UNTIL (ember_drive_shows ("trace0.digest: The digest is damaged"));
  g_assert_true (ember_drive_shows ("Rank 0 is missing"));
  g_assert_true (ember_tab_get_verdict (ember_drive_tab (), &worst));
  g_assert_cmpint (worst, ==, EMBER_OUTCOME_UNKNOWN);
}

static void
test_folder_is_told_by_its_files (void)
{
  g_autofree char *job = ember_test_example_path ("job"), *nights = ember_drive_path ("nights");
  g_autofree char *rank = g_build_filename (job, "rank0.json.gz", NULL);

  ember_drive_press (ember_window, "Open a Folder…");
  ember_drive_choose (job);
  EMBER_WAIT_UNTIL (ember_drive_shows ("Rank 4 is the straggler"));
  ember_drive_activate (ember_window, "win.open-trend", NULL);
  ember_drive_choose (job);
  EMBER_WAIT_UNTIL (ember_drive_shows ("Trend of job"));

  /* The same rank, night after night. */
  g_mkdir (nights, 0700);
  for (int night = 0; night < 2; night++)
    {
      g_autofree char *link = g_strdup_printf ("%s/night%d", nights, night);

      g_assert_no_errno (symlink (rank, link));
    }
  ember_drive_open (NULL, nights);
  EMBER_WAIT_UNTIL (ember_drive_shows ("Trend of nights"));
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/ranks/click-opens-two-ranks", test_click_opens_two_ranks },
    { "/ranks/folder-is-told-by-its-files", test_folder_is_told_by_its_files },
    { "/ranks/compare-with-typical", test_compare_with_typical },
    { "/ranks/page-of-a-profile", test_page_of_a_profile },
    { "/ranks/digests-without-their-traces", test_digests_without_their_traces },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
