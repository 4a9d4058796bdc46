/* Arranging the timeline's tracks and finding one's way about it, by pointer and by keys. */
#include "ember-drive.h"

#include <math.h>

static EmberTimelineView *
view (void)
{
  return ember_drive_find (ember_window, "EmberTimelineView");
}

static EmberTimeline
timeline (void)
{
  return ember_timeline_view_get_timeline (view ());
}

static EmberRect
ruler (void)
{
  return ember_timeline_areas ((EmberTimeline[]){ timeline () }).ruler;
}

static EmberRect
place_of (const char *title)
{
  return ember_timeline_locate_band ((EmberTimeline[]){ timeline () },
                                     ember_test_find_band (timeline ().layout, title));
}

static void
at_name (const char *title, const char *commands)
{
  ember_drive_at (view (), 60, place_of (title).y + 8, commands);
}

static void
assert_bands (const char *expected)
{
  g_autofree char *bands = ember_test_list_bands (timeline ().layout);

  g_assert_cmpstr (bands, ==, expected);
}

static void
choose_in_menu (const char *label)
{
  ember_drive_press (ember_drive_find (view (), "GtkPopoverMenu"), label);
}

static void
test_streams_unfold (void)
{
  ember_drive_open_trace (10);
  assert_bands ("GPU 0|Compute|Downloads|Streams|Process 1|Thread 1");
  at_name ("Streams", "click 1");
  assert_bands ("GPU 0|Compute|Downloads|Streams|Stream 7|Process 1|Thread 1");
  ember_drive_keys ("c");
  assert_bands ("GPU 0|Compute|Downloads|Streams|Process 1|Thread 1");
}

static void
test_first_screen (void)
{
  g_autoptr (GString) text = g_string_new (
      "[{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"cudaFree\",\"pid\":99,\"tid\":1,\"ts\":1,\"dur\":9000000}");

  for (guint gpu = 0; gpu < 40; gpu++)
    g_string_append_printf (
        text,
        ",{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"k\",\"pid\":%u,\"tid\":7,\"ts\":9000001,\"dur\":1000,\"args\":{\"device\":%u,\"stream\":7}}",
        gpu, gpu);

  g_autofree char *path = ember_drive_write ("many.json", g_string_append (text, "]")->str);
  ember_drive_open (NULL, path);
  g_assert_cmpfloat (timeline ().viewport.length, <, 2000000);
  g_assert_cmpfloat (place_of ("Compute").y, <, place_of ("Thread 1").y);
  g_assert_cmpfloat (place_of ("Thread 1").y + place_of ("Thread 1").height, <=, timeline ().height);
  ember_drive_press (ember_window, "Show the Whole Run");
  g_assert_cmpfloat (timeline ().viewport.length, >, 9000000000);
  ember_drive_press (ember_window, "Fit the Selection");
  g_assert_cmpfloat (timeline ().viewport.length, <, 2000000);
}

static void
test_python_unfolds (void)
{
  g_autofree char *path = ember_drive_write (
      "python.json",
      "[{\"ph\":\"X\",\"cat\":\"python_function\",\"name\":\"runpy.py(1): run\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":9},"
      "{\"ph\":\"X\",\"cat\":\"python_function\",\"name\":\"a.py(1): f\",\"pid\":1,\"tid\":1,\"ts\":1,\"dur\":9},"
      "{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"aten::mm\",\"pid\":1,\"tid\":1,\"ts\":2,\"dur\":5}]");

  ember_drive_open (NULL, path);
  g_assert_null (strstr (ember_drive_values ("name"), "runpy"));
  ember_assert_contains (ember_drive_values ("name"), "a.py");
  g_assert_cmpuint (ember_test_find_band (timeline ().layout, "Thread 1")->n_rows, ==, 1);
  at_name ("Thread 1", "click 3");
  choose_in_menu ("Show Python Frames");
  g_assert_cmpuint (ember_test_find_band (timeline ().layout, "Thread 1")->n_rows, ==, 3);
  ember_drive_keys ("y");
  g_assert_cmpuint (ember_test_find_band (timeline ().layout, "Thread 1")->n_rows, ==, 1);
}

static void
test_hide_and_filter (void)
{
  ember_drive_open_trace (10);
  at_name ("Downloads", "click 3");
  choose_in_menu ("Hide");
  assert_bands ("GPU 0|Compute|Streams|Process 1|Thread 1");
  ember_drive_press (ember_window, "1 Hidden");
  ember_drive_press (ember_window, "Show Hidden Tracks");
  assert_bands ("GPU 0|Compute|Downloads|Streams|Process 1|Thread 1");

  ember_drive_keys ("t");
  ember_drive_type ("STREAM");
  ember_drive_keys ("Return");
  assert_bands ("GPU 0|Streams|Stream 7");
  ember_drive_press (ember_window, "Filtered");
  ember_drive_press (ember_window, "Reset the Tracks");
  assert_bands ("GPU 0|Compute|Downloads|Streams|Process 1|Thread 1");
}

static void
test_drag_tracks (void)
{
  ember_drive_open_trace (10);
  at_name ("Compute", "mousedown 1 mousemove_relative 0 20 mousemove_relative 0 18 mouseup 1");
  assert_bands ("GPU 0|Downloads|Compute|Streams|Process 1|Thread 1");
  at_name ("GPU 0", "mousedown 1 mousemove_relative 0 60 mousemove_relative 0 110 mouseup 1");
  assert_bands ("Process 1|Thread 1|GPU 0|Downloads|Compute|Streams");

  EmberRect band = place_of ("Downloads");
  ember_drive_at (view (), 60, band.y + band.height - 2,
                  "mousedown 1 mousemove_relative 0 10 mousemove_relative 0 20 mouseup 1");
  g_assert_cmpfloat_with_epsilon (place_of ("Downloads").height, band.height + 30, 1);
  ember_drive_drag (view (), ruler ().x - 2, band.y + 5, 300);
  g_assert_cmpfloat_with_epsilon (ruler ().x, 300, 1);
}

static void
test_track_keys (void)
{
  ember_drive_open_trace (10);

  double height = place_of ("Compute").height, names = ruler ().x;
  ember_drive_keys ("ctrl+Down ctrl+Down alt+Down shift+Down shift+Right");
  assert_bands ("GPU 0|Downloads|Compute|Streams|Process 1|Thread 1");
  g_assert_cmpfloat (place_of ("Compute").height, >, height);
  g_assert_cmpfloat (ruler ().x, >, names);
  ember_drive_keys ("h ctrl+Down c");
  assert_bands ("GPU 0|Downloads|Streams|Stream 7|Process 1|Thread 1");
  ember_drive_keys ("shift+h ctrl+Up ctrl+Up Right");
  g_assert_cmpint (ember_profile_slice (timeline ().layout->profile, timeline ().selected)->kind, ==,
                   EMBER_KIND_MEMCPY);
  ember_drive_keys ("shift+F10");
  choose_in_menu ("Make It the Range");
  g_assert_cmpint (timeline ().range.end - timeline ().range.start, ==, 50000);
}

static void
test_menu_of_slice_and_range (void)
{
  ember_drive_open_trace (10);

  double x = ember_x_of ((EmberViewport[]){ timeline ().viewport }, ruler (), 3350000),
         whole = timeline ().viewport.length;
  ember_drive_at (view (), x, place_of ("Compute").y + 8, "click 3");
  choose_in_menu ("Light All of This Name");
  g_assert_cmpuint (timeline ().lit->ids->len, ==, 10);
  ember_drive_keys ("Escape");
  ember_drive_drag (view (), x, ruler ().y + 5, x + 100);
  ember_drive_at (view (), x + 50, ruler ().y + 5, "click 3");
  choose_in_menu ("Zoom to the Range");
  g_assert_cmpfloat (timeline ().viewport.length, <, whole / 4);
}

static void
test_history (void)
{
  ember_drive_open_trace (10);

  double whole = timeline ().viewport.length;
  g_assert_false (gtk_widget_get_sensitive (ember_drive_find_text (ember_window, "Back")));
  ember_drive_press (ember_window, "Zoom In");

  double near = timeline ().viewport.length;
  g_assert_cmpfloat (near, <, whole);
  ember_drive_keys ("Right f");

  double fitted = timeline ().viewport.length;
  ember_drive_keys ("alt+Left");
  g_assert_cmpfloat (timeline ().viewport.length, ==, near);
  while (ember_document_can_travel (ember_drive_document (1), -1))
    at_name ("Compute", "click 8");
  g_assert_cmpfloat (timeline ().viewport.length, ==, whole);
  at_name ("Compute", "click 9");
  g_assert_cmpfloat (timeline ().viewport.length, ==, near);
  while (ember_document_can_travel (ember_drive_document (1), 1))
    ember_drive_press (ember_window, "Forward");
  g_assert_cmpfloat (timeline ().viewport.length, ==, fitted);
}

static void
test_steps_and_legend (void)
{
  ember_drive_open_example (NULL, "train-base.json.gz");
  ember_drive_press (ember_window, "Next Step");
  g_assert_true (ember_drive_shows ("Step 1 of 5"));
  ember_drive_keys ("period period comma");
  g_assert_true (ember_drive_shows ("Step 2 of 5"));
  ember_drive_press (ember_window, "Legend");
  ember_drive_find_text (ember_window, "Download (DtoH)");
  ember_drive_keys ("Escape");
}

static const EmberBookmark *
first_bookmark (void)
{
  g_assert_cmpuint (timeline ().bookmarks->len, ==, 1);
  return (const EmberBookmark *) timeline ().bookmarks->data;
}

static void
test_bookmarks (void)
{
  ember_drive_open_trace (10);
  ember_drive_keys ("Right b");
  ember_drive_type ("slow <b>");
  ember_drive_keys ("Return");
  g_assert_cmpstr (first_bookmark ()->note, ==, "slow <b>");
  g_assert_cmpint (first_bookmark ()->time.start, ==, 200000);

  ember_drive_keys ("shift+b");
  ember_drive_press (ember_window, "Go There");
  g_assert_cmpfloat (timeline ().viewport.length, <, 500000);
  ember_drive_at (view (), ember_x_of ((EmberViewport[]){ timeline ().viewport }, ruler (), 200000) + 5, ruler ().y + 8,
                  "click 1");
  ember_drive_press (ember_window, "Remove the Bookmark");
  g_assert_cmpuint (timeline ().bookmarks->len, ==, 0);
  ember_drive_press (ember_window, "Undo");
  g_assert_cmpstr (first_bookmark ()->note, ==, "slow <b>");
}

/* Broken markup in any page would be a warning, which is fatal here. */
static void
test_help (void)
{
  ember_drive_keys ("F1");

  GtkWidget *help = ember_drive_find_dialog ("EmberHelp");
  g_auto (GStrv) pages = g_resources_enumerate_children (EMBER_RESOURCES "docs", 0, NULL);
  for (char **page = pages; *page; page++)
    {
      gboolean is_handled = FALSE;

      g_signal_emit_by_name (ember_drive_find_text (help, "Open a profile"), "activate-link", *page, &is_handled);
      ember_drive_settle ();
      g_assert_true (is_handled);
      ember_drive_keys ("alt+Left");
    }
  ember_drive_keys ("Escape");
  g_assert_null (ember_drive_peek_dialog ());
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/handling/streams-unfold", test_streams_unfold },
    { "/handling/first-screen", test_first_screen },
    { "/handling/python-unfolds", test_python_unfolds },
    { "/handling/hide-and-filter", test_hide_and_filter },
    { "/handling/drag-tracks", test_drag_tracks },
    { "/handling/track-keys", test_track_keys },
    { "/handling/menu-of-slice-and-range", test_menu_of_slice_and_range },
    { "/handling/history", test_history },
    { "/handling/steps-and-legend", test_steps_and_legend },
    { "/handling/bookmarks", test_bookmarks },
    { "/handling/help", test_help },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
