/* The tables under the timeline. */
#include "ember-drive.h"

static void
pick (const char *button, const char *choice)
{
  ember_drive_press (ember_window, button);
  ember_drive_press (ember_drive_find (ember_window, "EmberChoices"), choice);
}

static void
test_group_sort_range (void)
{
  ember_drive_open_trace (10);
  ember_drive_choose_view ("All");
  g_assert_cmpstr (ember_drive_values ("name"), ==, "forward,gemm,cudaLaunchKernel,relu,Memcpy DtoH");
  pick ("Then group by: Name", "No Subgroups");
  g_assert_cmpstr (ember_drive_values ("kind"), ==, "kernel,op,api,memcpy");
  ember_drive_press (ember_drive_table (), "Mean");
  g_assert_cmpstr (ember_drive_values ("kind"), ==, "op,kernel,api,memcpy");
  ember_drive_press (ember_drive_table (), "Kind");
  g_assert_cmpstr (ember_drive_values ("kind"), ==, "api,kernel,memcpy,op");
  ember_drive_press (ember_drive_table (), "Kind");
  g_assert_cmpstr (ember_drive_values ("kind"), ==, "op,memcpy,kernel,api");
  g_assert_cmpstr (ember_drive_values ("calls"), ==, "10,10,20,20");

  /* Both ends lie in the gaps after a gemm, so that two whole steps are inside. */
  EmberTimeline now = ember_drive_timeline ();
  EmberRect ruler = ember_timeline_areas (&now).ruler;
  ember_drive_drag (ember_drive_find (ember_window, "EmberTimelineView"), ember_x_of (&now.viewport, ruler, 2600000),
                    ruler.y + ruler.height / 2, ember_x_of (&now.viewport, ruler, 4600000));
  g_assert_cmpstr (ember_drive_values ("calls"), ==, "2,2,4,4");
  ember_drive_press (ember_window, "Clear the Range");
  g_assert_cmpstr (ember_drive_values ("calls"), ==, "10,10,20,20");
}

static void
test_filter (void)
{
  ember_drive_open_trace (10);
  g_assert_cmpstr (ember_drive_values ("name"), ==, "gemm,relu,Memcpy DtoH");
  ember_drive_click (ember_drive_find (ember_drive_find (ember_window, "EmberQueryBar"), "GtkSearchEntry"));
  ember_drive_type ("Rel");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_values ("name"), "relu"));
}

static void
test_rows_and_slices (void)
{
  ember_drive_open_trace (3);
  ember_drive_choose_view ("All");
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 1, "calls"));
  g_assert_cmpstr (ember_document_get_lit_title (ember_drive_document (1)), ==, "gemm");
  g_assert_cmpuint (ember_drive_timeline ().lit->ids->len, ==, 3);
  ember_drive_find (ember_window, "EmberHistogramView");

  ember_drive_at (ember_drive_find_cell (ember_drive_table (), 1, "name"), 8, 8, "click 1");
  g_assert_cmpuint (ember_table_count_rows (ember_table_view_get_table (ember_drive_table ())), ==, 5 + 3);
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 3, "total"));
  g_assert_cmpint (
      ember_profile_slice (ember_drive_timeline ().layout->profile, ember_drive_timeline ().selected)->duration, ==,
      300000);
  ember_drive_at (ember_drive_find_cell (ember_drive_table (), 1, "name"), 8, 8, "click 1");
  g_assert_cmpuint (ember_table_count_rows (ember_table_view_get_table (ember_drive_table ())), ==, 5);
}

static char *
copy_as (const char *item)
{
  ember_drive_press (ember_window, "Table Menu");
  ember_drive_press (ember_window, item);
  return ember_drive_read_clipboard ();
}

static void
test_copy (void)
{
  ember_drive_open_trace (10);

  g_autofree char *markdown = copy_as ("Copy as Markdown");
  ember_assert_contains (markdown, "| Kind | Name | Share of GPU time | Total | Calls | Mean |\n");
  ember_assert_contains (markdown, "| kernel | gemm | 66.7% | 3.000 ms | 10 | 300.0 µs |\n");
}

static void
test_open_group_is_copied_once (void)
{
  ember_drive_open_trace (3);
  ember_drive_choose_view ("All");

  g_autofree char *closed = copy_as ("Copy as CSV");
  ember_drive_at (ember_drive_find_cell (ember_drive_table (), 1, "name"), 8, 8, "click 1");
  g_assert_cmpuint (ember_table_count_rows (ember_table_view_get_table (ember_drive_table ())), ==, 5 + 3);

  g_autofree char *open = copy_as ("Copy as CSV");
  g_assert_cmpstr (open, ==, closed);
}

static void
test_titles (void)
{
  ember_drive_open_example (NULL, "katana-scene.json");
  ember_drive_choose_view ("Nodes by CPU");
  g_assert_cmpint (
      gtk_widget_get_halign (gtk_widget_get_parent (ember_drive_find_text (ember_drive_table (), "Node name"))), ==,
      GTK_ALIGN_START);
  g_assert_cmpint (
      gtk_widget_get_halign (gtk_widget_get_parent (ember_drive_find_text (ember_drive_table (), "Memory"))), ==,
      GTK_ALIGN_END);
}

static void
test_focus_after_menu (void)
{
  ember_drive_open_trace (3);
  ember_drive_choose_view ("All");
  ember_drive_at (ember_drive_find_cell (ember_drive_table (), 1, "calls"), 8, 8, "click 3");
  ember_drive_find (ember_drive_table (), "GtkPopover");
  ember_drive_keys ("Escape");
  ember_drive_keys ("Down");
  g_assert_cmpuint (ember_table_view_get_selected (ember_drive_table ()), ==, 2);
}

static void
test_events (void)
{
  ember_drive_open_trace (20000);
  ember_drive_show_page ("Events");
  GListModel *rows =
      G_LIST_MODEL (gtk_column_view_get_model (ember_drive_find (ember_drive_table (), "GtkColumnView")));
  EMBER_WAIT_UNTIL (g_list_model_get_n_items (rows) >= 60000);
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 1, "name"));
  ember_drive_keys ("End");
  g_assert_cmpint (
      ember_profile_slice (ember_drive_timeline ().layout->profile, ember_drive_timeline ().selected)->start, ==,
      19999900000);
}

static void
test_one_class (void)
{
  ember_drive_open_trace (10);
  g_assert_cmpstr (ember_drive_values ("share"), ==, "66.7%,22.2%,11.1%");
  ember_drive_find_text (ember_window, "3 rows   ·   GPU time 4.500 ms   ·   Calls 30");
  ember_drive_choose_view ("All");
  ember_drive_find_text (ember_window, "5 rows   ·   Calls 60");
  ember_drive_choose_view ("Host Operations");
  ember_drive_find_text (ember_window, "1 row   ·   Self time 3.000 ms   ·   Calls 10");
}

static void
test_hotspots (void)
{
  g_settings_set_string (ember_settings (), "panel-page", "hotspots");
  ember_drive_open_trace (10);
  g_assert_cmpstr (ember_drive_values ("priority"), ==, "P1,P1,P2,P3,P3");
  ember_drive_press (ember_window, "Copy Baseline");

  g_autofree char *baseline = ember_drive_read_clipboard ();
  ember_assert_contains (baseline, "| gemm ");
  ember_drive_click (ember_drive_find (ember_drive_find (ember_window, "EmberQueryBar"), "GtkSearchEntry"));
  ember_drive_type ("elu");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_values ("name"), "relu"));
  ember_drive_choose_view ("GPU Activities");
  g_assert_cmpstr (ember_drive_values ("share"), ==, "22.2%");

  g_autofree char *stored = g_settings_get_string (ember_settings (), "panel-page");
  g_assert_cmpstr (stored, ==, "summary");
}

static gboolean
fits_sideways (GtkWidget *scrollable)
{
  GtkAdjustment *sideways = gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (scrollable));

  return gtk_adjustment_get_upper (sideways) <= gtk_adjustment_get_page_size (sideways);
}

/* With the details beside it. */
static void
await_fit (void)
{
  ember_drive_at (ember_drive_find (ember_drive_table (), "GtkListView"), 200, 8, "click 1");
  ember_drive_find (ember_window, "EmberDetailsPane");
  EMBER_WAIT_UNTIL (fits_sideways (ember_drive_find (ember_window, "GtkColumnView")));
  g_assert_true (
      fits_sideways (gtk_widget_get_ancestor (ember_drive_find (ember_window, "EmberQueryBar"), GTK_TYPE_VIEWPORT)));
  ember_drive_keys ("Escape");
}

static void
test_small_window (void)
{
  static const char *const views[] = { "GPU Activities", "All", "By Operator and Shape", "Hotspots" };

  gtk_window_set_default_size (GTK_WINDOW (ember_window), 1024, 600);
  EMBER_WAIT_UNTIL (gtk_widget_get_width (GTK_WIDGET (ember_window)) <= 1024);
  ember_drive_open_example (NULL, "train-slow.json.gz");
  g_assert_cmpint (gtk_notebook_get_n_pages (ember_drive_find (ember_window, "GtkNotebook")), <=, 8);
  for (guint i = 0; i < G_N_ELEMENTS (views); i++)
    {
      ember_drive_choose_view (views[i]);
      await_fit ();
    }
  ember_drive_show_page ("Events");
  await_fit ();
  g_assert_false (ember_drive_shows ("Registers"));

  g_autofree char *copy = copy_as ("Copy as Markdown");
  ember_assert_contains (copy, "Registers");
}

static void
test_tab_labels (void)
{
  static const char *const files[][2] = {
    { "resnet50-ddp-rank-0.json", "…rank-0.json" },
    { "resnet50-ddp-rank-10.json", "…rank-10.json" },
    { "other.json", "other.json" },
    { "before/trace.json", "…before/trace.json" },
    { "after/trace.json", "…after/trace.json" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *path = ember_drive_path (files[i][0]), *folder = g_path_get_dirname (path);

      g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
      g_free (ember_drive_write_trace (files[i][0], 1, 300));
      ember_drive_open (NULL, path);
    }
  for (guint i = 0; i < G_N_ELEMENTS (files); i++)
    ember_drive_find_text (ember_drive_find (ember_window, "AdwTabBar"), files[i][1]);
  ember_drive_keys ("ctrl+w");
  g_assert_cmpstr (adw_tab_page_get_title (adw_tab_view_get_nth_page (ember_window_get_tabs (ember_window), 3)), ==,
                   "trace.json");
}

/* GTK's warning would be fatal here. */
static void
test_wheel_over_new_rows (void)
{
  ember_drive_open_trace (100);

  GtkWidget *page = ember_drive_show_page ("Events");
  EmberTableView *view = ember_drive_table ();
  EmberTable *all = ember_table_ref (ember_table_view_get_table (view));
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (ember_drive_find (view, "GtkColumnView"));

  gtk_editable_set_text (ember_drive_find (page, "GtkSearchEntry"), "no such name");
  EMBER_WAIT_UNTIL (ember_table_view_get_table (view) != all);

  EmberTable *none = ember_table_ref (ember_table_view_get_table (view));
  ember_table_view_set_table (view, ember_table_ref (all), FALSE);
  ember_drive_settle ();
  ember_drive_at (view, 200, 80, "click 5");
  g_assert_cmpfloat (gtk_adjustment_get_value (scroll), >, 0);
  ember_table_view_set_table (view, none, TRUE);
  ember_table_view_set_table (view, all, TRUE);
  ember_drive_xdotool ("click 5");
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/panel/wheel-over-new-rows", test_wheel_over_new_rows },
    { "/panel/group-sort-range", test_group_sort_range },
    { "/panel/opens-on-one-class", test_one_class },
    { "/panel/hotspots-are-a-view", test_hotspots },
    { "/panel/nothing-is-cut-in-a-small-window", test_small_window },
    { "/panel/tabs-show-what-tells-them-apart", test_tab_labels },
    { "/panel/filter", test_filter },
    { "/panel/rows-and-slices", test_rows_and_slices },
    { "/panel/copy-as-markdown", test_copy },
    { "/panel/events", test_events },
    { "/panel/open-group-is-copied-once", test_open_group_is_copied_once },
    { "/panel/titles-stand-over-their-cells", test_titles },
    { "/panel/keys-work-after-the-menu", test_focus_after_menu },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
