/* The tables under the timeline. */
#include "ember-drive.h"

static void
pick (GtkDropDown *drop_down, const char *choice)
{
  ember_drive_click (drop_down);
  ember_drive_press (ember_drive_find (drop_down, "GtkPopover"), choice);
}

static void
test_group_sort_range (void)
{
  ember_drive_open_trace (10);
  g_assert_cmpstr (ember_drive_values ("name"), ==, "forward,gemm,cudaLaunchKernel,relu,Memcpy DtoH");
  g_autoptr (GPtrArray) fields = ember_drive_list (ember_drive_find (ember_window, "EmberQueryBar"), "GtkDropDown");
  pick (fields->pdata[0], "Kind");
  pick (fields->pdata[1], gtk_string_list_get_string (GTK_STRING_LIST (gtk_drop_down_get_model (fields->pdata[1])), 0));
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
  ember_drive_press (ember_window, "GPU Activities");
  g_assert_cmpstr (ember_drive_values ("name"), ==, "gemm,relu,Memcpy DtoH");
  ember_drive_click (ember_drive_find (ember_drive_find (ember_window, "EmberQueryBar"), "GtkSearchEntry"));
  ember_drive_type ("Rel");
  EMBER_WAIT_UNTIL (g_str_equal (ember_drive_values ("name"), "relu"));
}

static void
test_rows_and_slices (void)
{
  ember_drive_open_trace (3);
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
  g_autofree char *path = ember_drive_path ("trace.json");

  ember_drive_open_trace (10);

  g_auto (EmberRunResult) printed = ember_test_cli (NULL, "summary", path, "--format", "markdown", NULL);
  g_autofree char *markdown = copy_as ("Copy as Markdown");
  ember_assert_contains (markdown, "| gemm ");
  ember_assert_contains (printed.out, markdown);
}

static void
test_open_group_is_copied_once (void)
{
  ember_drive_open_trace (3);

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
  ember_drive_press (ember_window, "Nodes by CPU");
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

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/panel/group-sort-range", test_group_sort_range },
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
