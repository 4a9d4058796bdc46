/* The timeline under the pointer and the keys. */
#include "ember-drive.h"

#include <math.h>

enum
{
  N_STEPS = 10,
  STEP_NS = 1000000
};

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

static EmberTimelineAreas
areas (void)
{
  return ember_timeline_areas ((EmberTimeline[]){ timeline () });
}

static double
x_of (gint64 time)
{
  return ember_x_of ((EmberViewport[]){ timeline ().viewport }, areas ().ruler, time);
}

static gint64
time_at (double x)
{
  return ember_viewport_time_at ((EmberViewport[]){ timeline ().viewport },
                                 (x - areas ().ruler.x) / areas ().ruler.width);
}

static guint32
find_slice (const char *name, guint step)
{
  const EmberProfile *profile = timeline ().layout->profile;

  for (guint32 id = 0; id < profile->n_slices; id++)
    if (ember_profile_slice (profile, id)->start / STEP_NS == step
        && g_str_equal (ember_profile_name (profile, ember_profile_slice (profile, id)->name), name))
      return id;
  g_error ("Step %u has no %s", step, name);
}

static EmberRect
locate (guint32 slice)
{
  EmberRect place = { 0 };

  g_assert_true (ember_timeline_locate ((EmberTimeline[]){ timeline () }, slice, &place));
  return place;
}

static void
at_slice (guint32 slice, const char *commands)
{
  EmberRect place = locate (slice);

  ember_drive_at (view (), place.x + place.width / 2, place.y + place.height / 2, commands);
}

static void
test_chooser_to_click (void)
{
  g_autofree char *path = ember_drive_write_trace ("chosen.json", N_STEPS, 300);

  ember_drive_keys ("ctrl+o");
  ember_drive_choose (path);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (ember_window)), ==, "chosen.json – Emberline");

  guint32 gemm = find_slice ("gemm", 4);
  double x = round (locate (gemm).x), y = locate (gemm).y + 2, length = timeline ().viewport.length;
  gint64 under_pointer = time_at (x);
  ember_drive_at (view (), x, y, "click --repeat 5 --delay 0 4");
  g_assert_cmpfloat (timeline ().viewport.length, <, length / 2);
  g_assert_cmpfloat_with_epsilon (x_of (under_pointer), x, 0.1);

  ember_drive_drag (view (), x, y, x - 120);
  g_assert_cmpfloat_with_epsilon (x_of (under_pointer), x - 120, 1);
  g_assert_cmpuint (timeline ().selected, ==, EMBER_NONE);

  at_slice (gemm, "click 1");
  g_assert_cmpuint (timeline ().selected, ==, gemm);
  ember_drive_find_text (ember_drive_find (ember_window, "EmberDetailsPane"), "gemm");
}

static void
test_wheel (void)
{
  ember_drive_open_trace (N_STEPS);

  double x = round (x_of (7 * (gint64) STEP_NS)), y = areas ().scrolled.y + 40, whole = timeline ().viewport.length;
  gint64 under_pointer = time_at (x);
  ember_drive_at (view (), x, y, "keydown ctrl click --repeat 70 --delay 0 4 keyup ctrl");
  g_assert_cmpfloat (timeline ().viewport.length, <, 100);
  g_assert_cmpint (ABS (time_at (x) - under_pointer), <=, 1);

  EmberViewport before = timeline ().viewport;
  ember_drive_at (view (), x, y, "keydown shift click --repeat 10 --delay 0 5 keyup shift");
  g_assert_cmpfloat (timeline ().viewport.length, ==, before.length);
  g_assert_cmpint (timeline ().viewport.start, >, before.start);

  ember_drive_at (view (), areas ().ruler.x / 2, y, "click --repeat 3 --delay 0 5");
  g_assert_cmpfloat (timeline ().viewport.length, ==, before.length);
  ember_drive_at (view (), x, y, "click --repeat 90 --delay 0 5");
  g_assert_cmpfloat_with_epsilon (timeline ().viewport.length / whole, 1, 0.1);
}

static void
test_keys_move (void)
{
  ember_drive_open_trace (N_STEPS);

  EmberViewport whole = timeline ().viewport;
  ember_drive_keys ("w w plus");
  EmberViewport near = timeline ().viewport;
  g_assert_cmpfloat (near.length, <, whole.length / 2);
  ember_drive_keys ("d");
  g_assert_cmpint (timeline ().viewport.start, >, near.start);
  ember_drive_keys ("a a");
  g_assert_cmpint (timeline ().viewport.start, <, near.start);
  ember_drive_keys ("s minus");
  g_assert_cmpfloat (timeline ().viewport.length, >, near.length * 1.5);
  ember_drive_keys ("0");
  g_assert_cmpfloat (timeline ().viewport.length, ==, whole.length);
}

static void
test_keys_select (void)
{
  ember_drive_open_trace (N_STEPS);
  at_slice (find_slice ("gemm", 2), "click 1");
  ember_drive_keys ("j");
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("cudaLaunchKernel", 2));
  ember_drive_keys ("Up");
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("forward", 2));
  ember_drive_keys ("Right Down j");
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("gemm", 3));
  ember_drive_keys ("f");
  g_assert_cmpfloat (locate (timeline ().selected).width, >, areas ().ruler.width * 0.6);

  ember_drive_keys ("ctrl+c");
  g_autofree char *details = ember_drive_read_clipboard ();
  ember_assert_contains (details, "gemm");
  ember_drive_keys ("Escape");
  g_assert_cmpuint (timeline ().selected, ==, EMBER_NONE);
}

static void
test_double_click (void)
{
  ember_drive_open_trace (N_STEPS);
  at_slice (find_slice ("relu", 5), "click --repeat 2 --delay 0 1");
  g_assert_cmpfloat (locate (find_slice ("relu", 5)).width, >, areas ().ruler.width * 0.6);
}

static void
test_search (void)
{
  ember_drive_open_trace (N_STEPS);
  ember_drive_keys ("ctrl+f");
  ember_drive_type ("RELU");
  ember_drive_keys ("Return");
  EMBER_WAIT_UNTIL (ember_drive_shows ("1 of 10"));
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("relu", 0));
  ember_drive_keys ("Return");
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("relu", 1));
  ember_drive_keys ("ctrl+shift+g ctrl+shift+g");
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("relu", N_STEPS - 1));
  ember_drive_keys ("n j");
  g_assert_cmpuint (timeline ().selected, ==,
                    ember_profile_slice (timeline ().layout->profile, find_slice ("relu", 0))->link);
  ember_drive_keys ("Escape");
  EMBER_WAIT_UNTIL (!ember_find_widget (ember_drive_find (ember_window, "GtkSearchBar"), GTK_TYPE_SEARCH_ENTRY));
  g_assert_true (gtk_widget_is_focus (GTK_WIDGET (view ())));
}

static void
test_operator (void)
{
  ember_drive_open_trace (N_STEPS);
  ember_document_select (ember_drive_document (1), find_slice ("relu", 2), EMBER_SHOW_IN_VIEW);
  ember_drive_keys ("shift+j");
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("forward", 2));
  ember_drive_press (ember_window, "Go to GPU Work");
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("gemm", 2));
  ember_drive_press (ember_window, "Go to Operator");
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("forward", 2));
}

/* GTK warns, which is fatal here, if it has to draw a scrollbar that was never laid out. */
static void
test_reveal_brings_scrollbar (void)
{
  const guint depth = 80;
  g_autoptr (GString) text = g_string_new ("[");

  for (guint i = 0; i < depth; i++)
    g_string_append_printf (text, "%s{\"ph\": \"X\", \"name\": \"f\", \"pid\": 1, \"tid\": 1, \"ts\": %u, \"dur\": %u}",
                            i ? "," : "", i, 2 * (depth - i));

  g_autofree char *path = ember_drive_write ("deep.json", g_string_append (text, "]")->str);
  ember_drive_open (NULL, path);
  ember_document_select (ember_drive_document (1), 0, EMBER_SHOW_IN_VIEW);
  ember_drive_keys ("c");
  g_assert_null (ember_find_widget (GTK_WIDGET (view ()), GTK_TYPE_SCROLLBAR));

  ember_document_select (ember_drive_document (1), depth / 2, EMBER_SHOW_IN_VIEW);
  ember_drive_settle ();
  g_assert_nonnull (ember_find_widget (GTK_WIDGET (view ()), GTK_TYPE_SCROLLBAR));
  g_assert_cmpfloat (timeline ().scroll, >, 0);

  /* The same holds for a timeline that opens scrolled. */
  ember_drive_activate (ember_window, "win.close-tab", NULL);
  ember_drive_open (NULL, path);
  g_assert_cmpfloat (timeline ().scroll, >, 0);
}

static void
test_group_by_key (void)
{
  ember_drive_open_trace (N_STEPS);

  guint32 gemm = find_slice ("gemm", 2);
  ember_document_select (ember_drive_document (1), gemm, EMBER_SHOW_IN_VIEW);
  ember_drive_keys ("shift+c");
  g_assert_null (ember_layout_find_slice (timeline ().layout, gemm));
  ember_drive_keys ("shift+c");
  g_assert_nonnull (ember_layout_find_slice (timeline ().layout, gemm));
  ember_drive_keys ("shift+c Down");
  g_assert_cmpuint (timeline ().selected, ==, find_slice ("forward", 2));
}

static void
test_tracks (void)
{
  ember_drive_open_trace (N_STEPS);

  guint32 gemm = find_slice ("gemm", 1), forward = find_slice ("forward", 1);
  gboolean is_below = locate (gemm).y > locate (forward).y;
  at_slice (is_below ? gemm : forward, "click 1");
  ember_drive_keys ("p");
  g_assert_cmpint (locate (gemm).y > locate (forward).y, !=, is_below);
  ember_drive_keys ("p");

  double height = timeline ().layout->scrolled_height;
  ember_drive_at (view (), 30, areas ().scrolled.y + 5, "click 1");
  g_assert_cmpfloat (timeline ().layout->scrolled_height, <, height);
}

static void
test_overview_and_range (void)
{
  ember_drive_open_trace (N_STEPS);
  ember_drive_keys ("w w w w");

  EmberRect window = ember_timeline_overview_window ((EmberTimeline[]){ timeline () });
  double x = round (window.x + window.width / 2), distance = window.x > 300 ? -100 : 100;
  ember_drive_drag (view (), x, window.y + window.height / 2, x + distance);
  g_assert_cmpfloat_with_epsilon (ember_timeline_overview_window ((EmberTimeline[]){ timeline () }).x,
                                  window.x + distance, 1);

  gint64 start = time_at (400), end = time_at (600);
  ember_drive_xdotool ("keydown shift");
  ember_drive_drag (view (), 600, locate (find_slice ("gemm", 0)).y + 2, 400);
  ember_drive_xdotool ("keyup shift");
  g_assert_cmpint (timeline ().range.start, ==, start);
  g_assert_cmpint (timeline ().range.end, ==, end);
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/timeline/chooser-zoom-pan-click", test_chooser_to_click },
    { "/timeline/wheel", test_wheel },
    { "/timeline/keys-move", test_keys_move },
    { "/timeline/keys-select", test_keys_select },
    { "/timeline/double-click", test_double_click },
    { "/timeline/search", test_search },
    { "/timeline/operator", test_operator },
    { "/timeline/collapse-a-group-by-key", test_group_by_key },
    { "/timeline/reveal-brings-the-scrollbar", test_reveal_brings_scrollbar },
    { "/timeline/pin-and-collapse", test_tracks },
    { "/timeline/overview-and-range", test_overview_and_range },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
