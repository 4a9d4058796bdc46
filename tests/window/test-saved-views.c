/* A view that comes back, and one that is passed on. */
#include "ember-drive.h"

#include <glib/gstdio.h>

static void
bookmark (const char *note)
{
  ember_drive_keys ("b");
  ember_drive_type (note);
  ember_drive_keys ("Return");
}

static const char *
note_at (guint side, guint index)
{
  const GArray *bookmarks = ember_document_get_timeline (ember_drive_document (side)).bookmarks;

  g_assert_cmpuint (index, <, bookmarks->len);
  return g_array_index (bookmarks, EmberBookmark, index).note;
}

/* Returns: the viewport */
static EmberViewport
arrange (void)
{
  ember_drive_keys ("w w w m ctrl+Down ctrl+Down ctrl+Down h");
  bookmark ("look");
  ember_drive_click (ember_drive_find (ember_drive_show_page ("Events"), "GtkSearchEntry"));
  ember_drive_type ("relu");
  EMBER_WAIT_UNTIL (!strstr (ember_drive_values ("name"), "gemm"));
  return ember_drive_timeline ().viewport;
}

static void
assert_arranged (EmberViewport viewport)
{
  g_autofree char *bands = ember_test_list_bands (ember_drive_timeline ().layout);

  g_assert_cmpint (ABS (ember_drive_timeline ().viewport.start - viewport.start), <=, 1);
  g_assert_cmpfloat_with_epsilon (ember_drive_timeline ().viewport.length, viewport.length, 2);
  g_assert_cmpint (ember_drive_timeline ().range.start, ==, viewport.start);
  g_assert_cmpstr (bands, ==, "GPU 0|Compute|Streams|Process 1|Thread 1");
  g_assert_cmpstr (note_at (1, 0), ==, "look");
  ember_drive_find (ember_window, "EmberEventsPage");
  g_assert_true (g_str_has_prefix (ember_drive_values ("name"), "relu,relu"));
}

static void
test_comes_back (void)
{
  ember_drive_open_trace (10);

  EmberViewport viewport = arrange ();
  ember_drive_activate (ember_window, "win.close-tab", NULL);
  g_settings_reset (ember_settings (), "panel-page");
  ember_drive_open_trace (12);
  assert_arranged (viewport);
}

static void
test_passed_on (void)
{
  g_autofree char *path = ember_drive_path ("v.emberview"), *rerun = ember_drive_write_trace ("rerun.json", 11, 350),
                  *text = NULL, *picture = ember_drive_path ("v.png"), *plain = ember_drive_path ("plain.png");

  ember_drive_open_trace (10);

  EmberViewport viewport = arrange ();
  ember_drive_keys ("ctrl+shift+s");
  ember_drive_choose (path);
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  ember_assert_contains (text, "Files=trace.json;");

  ember_drive_open (NULL, rerun);
  ember_drive_activate (ember_window, "win.open-view", NULL);
  ember_drive_choose (path);
  assert_arranged (viewport);

  /* The colleague has the profile somewhere else, and has never opened it. */
  g_autofree char *folder = ember_drive_path ("colleague");
  g_assert_no_errno (g_mkdir (folder, 0700));
  g_autofree char *copy = ember_drive_write ("colleague/v.emberview", text);
  ember_drive_open (NULL, copy);
  g_assert_true (ember_drive_shows ("“trace.json”, which is not beside it"));
  g_free (ember_drive_write_trace ("colleague/trace.json", 10, 300));
  ember_drive_open (NULL, copy);
  g_assert_cmpint (ember_drive_count_tabs (), ==, 3);
  assert_arranged (viewport);

  g_auto (EmberRunResult) with = ember_test_cli (NULL, "render", rerun, "--saved-view", path, "-o", picture, NULL),
                          without = ember_test_cli (NULL, "render", rerun, "-o", plain, NULL);
  int heights[2] = { 0 };
  g_assert_cmpint (with.status + without.status, ==, 0);
  gdk_pixbuf_get_file_info (picture, NULL, &heights[0]);
  gdk_pixbuf_get_file_info (plain, NULL, &heights[1]);
  g_assert_cmpint (heights[0], <, heights[1]);
}

static void
test_selection_and_path (void)
{
  g_autofree char *path = ember_drive_path ("v.emberview");

  ember_drive_open_trace (10);
  ember_document_toggle_path (ember_drive_document (1));
  ember_document_select (ember_drive_document (1), 7, EMBER_SHOW_IN_PLACE);
  ember_drive_keys ("ctrl+shift+s");
  ember_drive_choose (path);
  ember_document_toggle_path (ember_drive_document (1));
  ember_document_select (ember_drive_document (1), EMBER_NONE, EMBER_SHOW_IN_PLACE);
  ember_drive_activate (ember_window, "win.close-tab", NULL);

  ember_drive_open (NULL, path);
  g_assert_cmpuint (ember_drive_timeline ().selected, ==, 7);
  g_assert_true (ember_document_shows_whole_path (ember_drive_document (1)));
  ember_drive_find (ember_window, "EmberDetailsPane");
}

static void
test_comparison (void)
{
  g_autofree char *path = ember_drive_path ("both.emberview");
  guint count = 0;

  ember_drive_open_example ("train-base.json.gz", "train-slow.json.gz");
  ember_drive_keys ("period period period");
  bookmark ("on the slow side");
  ember_drive_keys ("ctrl+shift+s");
  ember_drive_choose (path);
  ember_drive_keys ("0");
  ember_drive_activate (ember_window, "win.close-tab", NULL);

  ember_drive_open_example ("train-slow.json.gz", "train-base.json.gz");
  g_assert_cmpstr (note_at (0, 0), ==, "on the slow side");
  ember_drive_open (NULL, path);
  g_assert_cmpstr (note_at (1, 0), ==, "on the slow side");
  for (guint side = 0; side < 2; side++)
    g_assert_cmpuint (ember_document_find_step (ember_drive_document (side), &count), ==, 3);
}

static void
test_damage (void)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "emberline", "views", NULL), *text = NULL;

  ember_drive_open_trace (10);
  bookmark ("precious");
  ember_drive_activate (ember_window, "win.close-tab", NULL);

  g_autoptr (GDir) views = g_dir_open (folder, 0, NULL);
  g_autofree char *kept = g_build_filename (folder, g_dir_read_name (views), NULL);
  g_assert_true (g_file_get_contents (kept, &text, NULL, NULL));

  g_autofree char *damaged = g_strconcat (text, "half a li", NULL),
                  *path = ember_drive_write ("bad.emberview", damaged);
  g_assert_true (g_file_set_contents (kept, damaged, -1, NULL));
  ember_drive_open_trace (10);
  g_assert_true (ember_drive_shows ("The last view cannot be restored"));
  g_assert_cmpstr (note_at (1, 0), ==, "precious");
  ember_drive_open (NULL, path);
  g_assert_true (ember_drive_shows ("bad.emberview: The view is damaged"));
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/saved-views/comes-back", test_comes_back },
    { "/saved-views/passed-on", test_passed_on },
    { "/saved-views/selection-and-path", test_selection_and_path },
    { "/saved-views/comparison", test_comparison },
    { "/saved-views/damage", test_damage },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
