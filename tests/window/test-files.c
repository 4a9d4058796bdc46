/* The ways in which files come into the window, change, and are saved from it. */
#include "base/ember-error.h"
#include "ember-drive.h"

#include <fcntl.h>
#include <glib/gstdio.h>

static guint32
count_slices (void)
{
  return ember_document_get_profile (ember_drive_document (1))->n_slices;
}

static EmberViewport
viewport (void)
{
  return ember_document_get_timeline (ember_drive_document (1)).viewport;
}

static void
assert_view (EmberViewport expected)
{
  g_assert_cmpint (viewport ().start, ==, expected.start);
  g_assert_cmpfloat (viewport ().length, ==, expected.length);
}

static void
test_bad_file (void)
{
  g_autofree char *bad = ember_drive_write ("<b>notes & such.txt", "Nothing to see\n"),
                  *missing = ember_drive_path ("missing.json");

  ember_drive_open_trace (10);
  ember_drive_open_example (NULL, "katana-scene.json");
  ember_drive_keys ("alt+1");
  ember_drive_click (ember_drive_find (ember_window, "EmberTimelineView"));
  ember_drive_keys ("w w");

  EmberTab *tab = ember_drive_tab ();
  EmberViewport before = viewport ();
  ember_drive_open (NULL, bad);
  g_assert_true (ember_drive_shows ("<b>notes & such.txt: "));
  ember_drive_open (missing, bad);
  g_assert_cmpint (ember_drive_count_tabs (), ==, 2);
  g_assert_true (ember_drive_tab () == tab);
  assert_view (before);
  ember_drive_keys ("w");
  g_assert_cmpfloat (viewport ().length, <, before.length);
}

/* A pipe that nobody writes to keeps the load going for as long as the test needs. */
static void
test_cancel (void)
{
  g_autofree char *path = ember_drive_path ("pipe.json");

  g_assert_no_errno (mkfifo (path, 0600));

  int writer = g_open (path, O_RDWR | O_CLOEXEC, 0);
  g_assert_cmpint (writer, >=, 0);
  ember_drive_open_trace (10);
  ember_drive_hurries = TRUE;
  ember_drive_open (NULL, path);
  g_assert_cmpint (ember_drive_count_tabs (), ==, 2);
  ember_drive_find (ember_drive_tab (), "GtkProgressBar");
  ember_drive_press (ember_drive_tab (), "Cancel");
  EMBER_WAIT_UNTIL (ember_drive_count_tabs () == 1);
  g_close (writer, NULL);
  EMBER_WAIT_UNTIL (ember_jobs_running () == 0);
  g_assert_false (ember_drive_shows ("pipe.json: "));
  g_assert_cmpuint (count_slices (), ==, 60);
}

static void
test_reload (void)
{
  ember_drive_open_trace (10);
  ember_drive_keys ("w w d");

  EmberViewport before = viewport ();
  g_free (ember_drive_write_trace ("trace.json", 20, 300));
  EMBER_WAIT_UNTIL (count_slices () == 120);
  ember_drive_settle ();
  assert_view (before);
  g_assert_cmpstr (ember_drive_column (ember_drive_table (), "calls"), ==, "20,20,20");

  g_free (ember_drive_write ("trace.json", "half written"));
  EMBER_WAIT_UNTIL (ember_drive_shows ("trace.json: "));
  g_assert_cmpuint (count_slices (), ==, 120);
  assert_view (before);

  g_free (ember_drive_write ("trace.json", "[PERF] Load: wall=12ms cpu=10ms (CPU-bound)\n"));
  ember_drive_keys ("F5");
  ember_drive_find (ember_window, "EmberFlameView");
  g_assert_cmpint (ember_drive_count_tabs (), ==, 1);
}

static void
point_link (const char *name, const char *target)
{
  g_autofree char *link = ember_drive_path (name), *next = ember_drive_path ("next-link");

  g_assert_no_errno (symlink (target, next));
  g_assert_no_errno (g_rename (next, link));
}

static void
test_reload_behind_links (void)
{
  g_autofree char *latest = ember_drive_path ("latest.json"), *monday = ember_drive_path ("monday"),
                  *tuesday = ember_drive_path ("tuesday");

  g_assert_no_errno (g_mkdir (monday, 0700));
  g_assert_no_errno (g_mkdir (tuesday, 0700));
  g_free (ember_drive_write_trace ("monday/a.json", 1, 300));
  g_free (ember_drive_write_trace ("monday/b.json", 3, 300));
  g_free (ember_drive_write_trace ("tuesday/b.json", 5, 300));
  point_link ("today", "monday");
  point_link ("latest.json", "today/a.json");
  ember_drive_open (NULL, latest);

  g_free (ember_drive_write_trace ("monday/a.json", 2, 300));
  EMBER_WAIT_UNTIL (count_slices () == 12);
  point_link ("latest.json", "today/b.json");
  EMBER_WAIT_UNTIL (count_slices () == 18);
  g_free (ember_drive_write_trace ("monday/b.json", 4, 300));
  EMBER_WAIT_UNTIL (count_slices () == 24);
  point_link ("today", "tuesday");
  EMBER_WAIT_UNTIL (count_slices () == 30);
  g_free (ember_drive_write_trace ("tuesday/b.json", 6, 300));
  EMBER_WAIT_UNTIL (count_slices () == 36);
}

static void
test_reload_on_focus (void)
{
  g_autofree char *path = ember_drive_path ("trace.json");

  ember_drive_open_trace (10);

  g_autoptr (EmberProfile) first = ember_profile_ref (ember_document_get_profile (ember_drive_document (1)));
  ember_drive_leave_and_return ();
  g_assert_true (ember_document_get_profile (ember_drive_document (1)) == first);

  ember_drive_write_unnoticed (path, "[{\"ph\":\"X\",\"name\":\"a\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":9}]");
  ember_drive_settle ();
  g_assert_cmpuint (count_slices (), ==, 60);
  ember_drive_leave_and_return ();
  g_assert_cmpuint (count_slices (), ==, 1);
}

static void
test_refusal_keeps_what_is_on_show (void)
{
  g_autofree char *nesting = g_strnfill (2000, '['),
                  *text = g_strconcat ("{\"traceEvents\": [{\"ph\": \"X\", \"args\": {\"a\": ", nesting, NULL),
                  *refused = ember_drive_write ("refused.json", text), *path = ember_drive_path ("trace.json");
  g_autoptr (GError) refusal = NULL;

  g_assert_null (ember_test_try_load (text, -1, &refusal));
  g_assert_error (refusal, EMBER_ERROR, EMBER_ERROR_LIMIT);

  const char *reason = strstr (refusal->message, ": ");
  ember_drive_open_trace (10);
  ember_drive_open (path, refused);
  g_assert_true (ember_drive_shows (reason));
  g_assert_cmpint (ember_drive_count_tabs (), ==, 1);
  ember_drive_press (ember_window, "Dismiss");

  /* A reload that is asked for is answered, even if the same was said before. */
  ember_drive_write_unnoticed (path, text);
  for (guint i = 0; i < 2; i++)
    {
      g_assert_false (ember_drive_shows (reason));
      ember_drive_keys ("F5");
      g_assert_true (ember_drive_shows ("This is the previous run") && ember_drive_shows (reason));
      g_assert_cmpstr (ember_drive_values ("calls"), ==, "10,10,10");
      ember_drive_press (ember_drive_tab (), "Dismiss");
    }
}

static void
test_paste (void)
{
  g_autofree char *path = ember_test_example_path ("nvprof-summary.txt"), *text = NULL;
  g_autoptr (EmberProfile) expected = ember_test_load_file (path);

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (ember_window)), text);
  ember_drive_keys ("ctrl+v");
  ember_drive_find (ember_window, "EmberFlameView");
  g_assert_cmpuint (ember_document_get_profile (ember_drive_document (1))->n_totals, ==, expected->n_totals);
}

/* xdotool cannot be the source of a drag. */
static void
drop (guint n_files)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (ember_window));
  g_auto (GValue) value = G_VALUE_INIT;
  GSList *files = NULL;
  gboolean is_taken = FALSE;

  for (guint i = n_files; i > 0; i--)
    {
      g_autofree char *name = g_strdup_printf ("dropped-%u-of-%u.json", i, n_files),
                      *path = ember_drive_write_trace (name, i, 300);

      files = g_slist_prepend (files, g_file_new_for_path (path));
    }
  g_value_take_boxed (g_value_init (&value, GDK_TYPE_FILE_LIST), files);
  for (guint i = 0; i < g_list_model_get_n_items (controllers) && !is_taken; i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        g_signal_emit_by_name (controller, "drop", &value, 0.0, 0.0, &is_taken);
    }
  g_assert_true (is_taken);
  ember_drive_settle ();
}

static void
test_drop (void)
{
  drop (3);
  g_assert_cmpint (ember_drive_count_tabs (), ==, 3);
  drop (2);
  g_assert_cmpint (ember_drive_count_tabs (), ==, 4);
  ember_drive_find (ember_window, "EmberCompareView");
  g_assert_cmpuint (count_slices (), ==, 12);
}

static void
test_recent (void)
{
  g_autofree char *path = ember_drive_path ("trace.json");
  ember_drive_open_trace (10);
  ember_drive_open (NULL, path);
  g_assert_cmpint (ember_drive_count_tabs (), ==, 1);
  ember_drive_keys ("ctrl+w");
  ember_drive_press (ember_drive_find (ember_window, "EmberWelcome"), "trace.json");
  g_assert_cmpuint (count_slices (), ==, 60);
}

static void
test_save (void)
{
  g_autofree char *image = ember_drive_path ("picture.png"), *copy = ember_drive_path ("copy.json.gz");

  ember_drive_open_trace (10);
  ember_drive_keys ("ctrl+s");
  ember_drive_choose (image);

  g_autoptr (GdkTexture) picture = gdk_texture_new_from_filename (image, NULL);
  g_assert_nonnull (picture);
  g_assert_cmpint (gdk_texture_get_width (picture), ==,
                   gtk_widget_get_width (ember_drive_find (ember_window, "EmberTimelineView")));

  ember_drive_keys ("ctrl+e");
  ember_drive_choose (copy);
  ember_drive_open (NULL, copy);
  g_assert_cmpint (ember_drive_count_tabs (), ==, 2);
  g_assert_cmpuint (count_slices (), ==, 60);
}

static void
test_profile_is_never_overwritten (void)
{
  g_autofree char *path = ember_drive_path ("trace.json"), *before = NULL, *after = NULL;

  ember_drive_open_trace (10);
  g_assert_true (g_file_get_contents (path, &before, NULL, NULL));
  ember_drive_keys ("ctrl+e");

  GtkWindow *chooser = ember_drive_find_dialog ("GtkFileChooserDialog");
  ember_drive_keys ("ctrl+a");
  ember_drive_type (path);
  EMBER_WAIT_UNTIL (gtk_widget_is_sensitive (gtk_window_get_default_widget (chooser)));
  ember_drive_keys ("Return");
  ember_drive_press (ember_drive_find_dialog ("GtkMessageDialog"), "Replace");
  EMBER_WAIT_UNTIL (ember_drive_shows ("This is the profile being read"));
  g_assert_true (g_file_get_contents (path, &after, NULL, NULL));
  g_assert_cmpstr (after, ==, before);
}

static void
test_profile_through_link (void)
{
  g_autofree char *folder = ember_drive_path (""), *link = ember_drive_path ("link"),
                  *other_name = ember_drive_path ("link/trace.json"),
                  *stranger = ember_drive_write ("other.json", "[]");
  g_autoptr (GFile) same = g_file_new_for_path (other_name), other = g_file_new_for_path (stranger);

  ember_drive_open_trace (10);
  g_assert_no_errno (symlink (folder, link));
  g_assert_true (ember_window_shows_file (ember_window, same));
  g_assert_false (ember_window_shows_file (ember_window, other));
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/files/bad-file-leaves-tabs", test_bad_file },
    { "/files/cancel", test_cancel },
    { "/files/reload-keeps-view", test_reload },
    { "/files/reload-behind-links", test_reload_behind_links },
    { "/files/reload-on-focus", test_reload_on_focus },
    { "/files/refusal-keeps-what-is-on-show", test_refusal_keeps_what_is_on_show },
    { "/files/paste", test_paste },
    { "/files/drop", test_drop },
    { "/files/profile-is-known-through-a-link", test_profile_through_link },
    { "/files/profile-is-never-overwritten", test_profile_is_never_overwritten },
    { "/files/recent", test_recent },
    { "/files/save-image-and-export", test_save },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
