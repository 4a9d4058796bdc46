/* Two timelines or flame graphs that are worked as one. */
#include "app/views/ember-flame-view.h"
#include "ember-drive.h"

static gpointer
nth (const char *type_name, guint side)
{
  g_autoptr (GPtrArray) views = ember_drive_list (ember_drive_find (ember_window, "EmberSides"), type_name);

  g_assert_cmpuint (views->len, ==, 2);
  return views->pdata[side];
}

static EmberTimeline
timeline (guint side)
{
  return ember_timeline_view_get_timeline (nth ("EmberTimelineView", side));
}

static EmberTimelineAreas
areas (guint side)
{
  return ember_timeline_areas ((EmberTimeline[]){ timeline (side) });
}

static EmberRect
place_of (guint side, const char *title)
{
  return ember_timeline_locate_band ((EmberTimeline[]){ timeline (side) },
                                     ember_test_find_band (timeline (side).layout, title));
}

static void
test_room (void)
{
  gtk_window_set_default_size (GTK_WINDOW (ember_window), 1366, 768);
  EMBER_WAIT_UNTIL (gtk_widget_get_height (GTK_WIDGET (ember_window)) <= 768);
  ember_drive_open_example ("train-base.json.gz", "train-slow.json.gz");
  g_assert_cmpfloat (areas (0).scrolled.height, >=, 0.4 * 768);
  g_assert_cmpint (gtk_widget_get_height (ember_drive_find (ember_window, "EmberWaterfallView")), >=, 0.2 * 768);
  g_assert_cmpfloat (areas (1).ruler.x, ==, 0);
  g_assert_cmpfloat (areas (1).ruler.width, ==, areas (0).ruler.width);
  g_assert_cmpfloat (place_of (0, "python3").y + 80, <, timeline (0).height);
  g_assert_false (adw_tab_bar_get_tabs_revealed (ember_drive_find (ember_window, "AdwTabBar")));

  ember_drive_drag (nth ("EmberTimelineView", 0), areas (0).ruler.x - 2, areas (0).scrolled.y + 5, 300);
  g_assert_cmpfloat (areas (1).ruler.width, ==, areas (0).ruler.width);
  ember_drive_at (nth ("EmberTimelineView", 0), 60, place_of (0, "Streams").y + 8, "click 1 click --repeat 2 5");
  g_assert_cmpfloat (timeline (0).scroll, >, 0);
  ember_drive_keys ("l");
  g_assert_cmpfloat (place_of (1, "Stream 13").y, ==, place_of (0, "Stream 13").y);
}

static void
test_counterpart (void)
{
  g_autofree char *base = ember_drive_write_trace ("base.json", 10, 300),
                  *next = ember_drive_write_trace ("new.json", 5, 400);

  ember_drive_open (base, next);
  for (gint64 step = 7; step > 0; step -= 4)
    {
      ember_drive_at (nth ("EmberTimelineView", 0),
                      ember_x_of ((EmberViewport[]){ timeline (0).viewport }, areas (0).ruler, step * 1000000 + 350000),
                      place_of (0, "Compute").y + 8, "click 1");
      g_assert_cmpint (timeline (1).counterpart > 0, ==, step < 5);
    }
  ember_drive_keys ("x");

  const EmberSlice *slice = ember_profile_slice (timeline (1).layout->profile, timeline (1).selected);
  g_assert_cmpint (slice->start, ==, 3200000);
  g_assert_cmpint (slice->duration, ==, 400000);
}

static void
test_steps_and_history (void)
{
  guint count = 0;

  ember_drive_open_example ("train-base.json.gz", "train-slow.json.gz");
  ember_drive_keys ("period period period period");
  for (guint side = 0; side < 2; side++)
    g_assert_cmpuint (ember_document_find_step (ember_drive_document (side), &count), ==, 4);
  ember_drive_keys ("alt+Left");
  for (guint side = 0; side < 2; side++)
    g_assert_cmpuint (ember_document_find_step (ember_drive_document (side), &count), ==, 3);
}

static double
width_of_zoomed (guint side)
{
  EmberFlame flame = ember_flame_view_get_flame (nth ("EmberFlameView", side));

  return ember_flame_locate (&flame, flame.zoomed).width;
}

static void
test_flames (void)
{
  g_autofree char *base = ember_drive_write ("base.folded", "a 30\nb 10\n"),
                  *next = ember_drive_write ("new.folded", "a 10\nb 10\n");

  ember_drive_open (base, next);
  g_assert_cmpfloat_with_epsilon (width_of_zoomed (0) / width_of_zoomed (1), 2, 0.01);
  ember_drive_click (nth ("EmberFlameView", 0));
  ember_drive_keys ("0 Down Down Return");
  g_assert_cmpfloat_with_epsilon (width_of_zoomed (0) / width_of_zoomed (1), 3, 0.01);
}

static void
test_one_measure (void)
{
  ember_drive_open_example ("katana-scene.json", "katana-scene-edited.json");
  ember_drive_press (ember_drive_find (ember_window, "EmberSides"), "Weigh By");
  ember_drive_keys ("Down Return");
  for (guint side = 0; side < 2; side++)
    g_assert_cmpint (ember_flame_view_get_flame (nth ("EmberFlameView", side)).tree->unit, ==, EMBER_UNIT_BYTES);
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/side-by-side/room", test_room },
    { "/side-by-side/counterpart", test_counterpart },
    { "/side-by-side/steps-and-history", test_steps_and_history },
    { "/side-by-side/flames", test_flames },
    { "/side-by-side/one-measure", test_one_measure },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
