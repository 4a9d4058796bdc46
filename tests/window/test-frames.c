/* Frame logs and trends in the window. All inputs are synthetic. */
#include "app/views/ember-trend-view.h"
#include "ember-drive.h"

static char *
write_capture (const char *name, int ms)
{
  g_autoptr (GString) log = g_string_new ("Application,FrameTime,CPUBusy,GPUBusy\n");

  for (int i = 0; i < 200; i++)
    g_string_append_printf (log, "game.exe,%d,%d,%d\n", i == 50 ? 200 : ms + i % 3, i == 50 ? 199 : 2, ms + i % 3);
  return ember_drive_write (name, log->str);
}

static void
test_bound_and_stutters (void)
{
  g_autofree char *path = write_capture ("a.csv", 20);

  ember_drive_open (NULL, path);
  EMBER_WAIT_UNTIL (ember_drive_shows ("It is GPU-bound"));
  g_assert_cmpstr (ember_drive_values ("bound"), ==, "cpu");
}

static void
test_stutter_leads_to_its_slice (void)
{
  g_autoptr (GString) trace = g_string_new ("[");

  for (int i = 0, start = 0; i < 20; start += i++ == 7 ? 90 : 10)
    g_string_append_printf (trace,
                            "%s{\"ph\":\"X\",\"name\":\"frame\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d},"
                            "{\"ph\":\"X\",\"name\":\"load\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":%d}",
                            i ? "," : "", start, i == 7 ? 90 : 10, start + 1, i == 7 ? 82 : 2);

  g_autofree char *path = ember_drive_write ("game.json", g_string_append_c (trace, ']')->str);
  ember_drive_open (NULL, path);

  EmberTableView *table = ember_drive_find (ember_drive_show_page ("Frames"), "EmberTableView");
  ember_assert_contains (ember_drive_column (table, "longer_slices"), "load +80");
  ember_drive_click (ember_drive_find_cell (table, 0, "frame_ms"));
  g_assert_cmpint (
      ember_profile_slice (ember_document_get_profile (ember_drive_document (1)), ember_drive_timeline ().selected)
          ->duration,
      ==, 82000);
}

static guint
count_in_sight (const char *type_name)
{
  g_autoptr (GPtrArray) widgets = ember_drive_list (ember_window, type_name);

  return widgets->len;
}

static void
test_captures (void)
{
  g_autofree char *one = write_capture ("a.csv", 10), *other = write_capture ("b.csv", 20);
  g_autoptr (GFile) first = g_file_new_for_path (one);
  g_autoptr (GFile) second = g_file_new_for_path (other);

  ember_drive_open (one, other);
  EMBER_WAIT_UNTIL (ember_drive_shows ("p99 frame time") && count_in_sight ("EmberCapturesView") == 1);
  g_assert_cmpuint (count_in_sight ("EmberFramesView"), ==, 1);
  g_assert_cmpstr (ember_drive_values ("file"), ==, "a.csv,b.csv");
  ember_window_open (ember_window, (GFile *[]){ first, second, first }, 3, &(EmberOpenOptions){ EMBER_OPEN_COMPARED });
  EMBER_WAIT_UNTIL (count_in_sight ("EmberCapturesView") == 2);
  ember_drive_settle ();
  g_assert_cmpuint (count_in_sight ("EmberFramesView"), ==, 0);
  g_assert_cmpstr (ember_drive_values ("file"), ==, "1: a.csv,b.csv,3: a.csv");

  g_autofree char *damaged = ember_drive_write ("c.csv", "Application,FrameTime,CPUBusy\na,10,1\na,oops,1\na,10,1\n");
  ember_drive_open (one, damaged);
  EMBER_WAIT_UNTIL (ember_drive_shows ("c.csv: Data was lost"));
}

static EmberTrendView *
open_trend (void)
{
  g_autofree char *folder = ember_drive_path ("");

  for (int i = 1; i <= 12; i++)
    {
      g_autofree char *name = g_strdup_printf ("run%d.log", i);
      g_autofree char *log = g_strdup_printf ("[PERF] read: wall=900.0ms cpu=1.0ms (CPU-bound)\n"
                                              "[PERF] mesh n=%d: wall=%d.0ms cpu=1.0ms (CPU-bound)\n",
                                              i, (i >= 7 ? 300 : 200) + i % 3);

      g_free (ember_drive_write (name, log));
    }

  g_autoptr (GFile) file = g_file_new_for_path (folder);
  ember_window_open (ember_window, &file, 1, NULL);

  EmberTrendView *view = ember_drive_find (ember_window, "EmberTrendView");
  ember_drive_settle ();
  return view;
}

static void
assert_title (const char *expected)
{
  g_autofree char *title = ember_tab_get_title (ember_drive_tab ());

  g_assert_cmpstr (title, ==, expected);
}

static void
test_trend_leads_to_the_stage (void)
{
  EmberTrendView *view = open_trend ();

  g_assert_true (ember_drive_shows ("From run 7 (run7.log) on, “mesh n=*”"));
  ember_drive_at (view, 40, ember_trend_chart_row_area (ember_trend_view_get_chart (view), 0).y + 10, "click 1");
  EMBER_WAIT_UNTIL (ember_drive_count_tabs () == 2 && ember_tab_get_content (ember_drive_tab ()));
  ember_drive_settle ();
  assert_title ("run6.log +2 → run7.log +2");
  g_assert_true (g_str_has_prefix (ember_drive_values ("name"), "mesh"));
  ember_drive_keys ("ctrl+w");
  ember_drive_at (view, ember_trend_chart_x_of (ember_trend_view_get_chart (view), 3), 8, "click 1");
  assert_title ("run4.log");
}

static void
test_trend_rules (void)
{
  g_autofree char *rules = ember_drive_write ("a.rules", "[Mesh]\nmeasure=total\nmatch=mesh\nat-most=250ms\n");
  EmberTrendView *view = open_trend ();
  EmberOutcome worst = EMBER_OUTCOME_PASS;

  ember_drive_press (ember_window, "Open Rules…");
  ember_drive_choose (rules);
  EMBER_WAIT_UNTIL (ember_drive_shows ("6 runs fail a gate"));
  g_assert_true (ember_tab_get_verdict (ember_drive_tab (), &worst));
  g_assert_cmpint (worst, ==, EMBER_OUTCOME_FAIL);
  g_free (ember_drive_write ("run13.log", "[PERF] mesh n=1: wall=301.0ms cpu=1.0ms (CPU-bound)\n"));
  ember_drive_keys ("ctrl+r ctrl+2 F9");
  EMBER_WAIT_UNTIL (ember_drive_shows ("7 runs fail a gate"));
  ember_drive_keys ("ctrl+f");
  ember_drive_type ("READ");
  EMBER_WAIT_UNTIL (ember_trend_view_get_chart (view)->rows->len == 1);
}

static void
test_katana_by_memory (void)
{
  ember_drive_open_example ("katana-scene.json", "katana-scene-edited.json");

  gpointer page = ember_drive_show_page ("Changes");
  ember_drive_activate (ember_drive_find (page, "EmberQueryBar"), "query.preset", g_variant_new_uint32 (2));
  ember_drive_settle ();

  EmberTable *table = ember_table_view_get_table (ember_drive_find (page, "EmberTableView"));
  guint column = 0;
  g_assert_true (ember_table_find_column (table, "memory_delta", &column, NULL));
  g_assert_cmpuint (ember_table_count_rows (table), >, 3);
  for (guint row = 1; row < ember_table_count_rows (table); row++)
    g_assert_cmpfloat (fabs (ember_table_get (table, row - 1, column).real), >=,
                       fabs (ember_table_get (table, row, column).real));
  g_assert_true (ember_drive_shows ("most in “"));
}

static void
test_chain_is_whole_in_the_details (void)
{
  g_autofree char *links = g_strnfill (1500, 'x'), *name = g_strconcat ("first_", links, "_last", NULL);
  g_autofree char *text = g_strdup_printf ("{\"ops\": [{\"opId\": 1, \"nodeName\": \"%s\", \"cpuTime\": 1}]}", name);
  g_autofree char *path = ember_drive_write ("chain.json", text);

  ember_drive_open (NULL, path);

  gpointer page = ember_drive_show_page ("Summary");
  ember_drive_activate (ember_drive_find (page, "EmberQueryBar"), "query.preset", g_variant_new_uint32 (1));
  ember_drive_click (ember_drive_find_cell (ember_drive_find (page, "EmberTableView"), 0, "cpuTime"));
  EMBER_WAIT_UNTIL (ember_drive_shows (name));
}

static void
test_inclusive_hotspots (void)
{
  ember_drive_open_example (NULL, "terrain-viewer.log");
  ember_drive_activate (ember_tab_get_content (ember_drive_tab ()), "content.show-page",
                        g_variant_new_string ("hotspots"));
  ember_drive_press (ember_window, "Include Children");
  ember_assert_contains (ember_drive_values ("name"), "Satellite draping,DEM extension,wait for tiles,");
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/frames/bound-and-stutters", test_bound_and_stutters },
    { "/frames/stutter-leads-to-its-slice", test_stutter_leads_to_its_slice },
    { "/frames/captures", test_captures },
    { "/trend/leads-to-the-stage", test_trend_leads_to_the_stage },
    { "/trend/rules", test_trend_rules },
    { "/katana/by-memory", test_katana_by_memory },
    { "/katana/chain-is-whole-in-the-details", test_chain_is_whole_in_the_details },
    { "/hotspots/inclusive", test_inclusive_hotspots },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
