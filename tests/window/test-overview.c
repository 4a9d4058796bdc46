/* The Overview, the path on the timeline, and what a change would gain. */
#include "app/views/ember-flame-view.h"
#include "base/ember-room.h"
#include "ember-drive.h"
#include "render/ember-parts.h"

/* A synthetic trace. A step of 10 ms prepares for 6 ms, launches a kernel of 3 ms, and waits for it, while a second
 * kernel of 1 ms hides behind that one. The third step prepares for 2 ms more. */
static char *
write_steps (guint n_steps)
{
  static const struct
  {
    const char *category, *name;
    guint start, duration, launch, stream;
  } events[] = {
    { "user_annotation", "ProfilerStep#", 0, 10000 },
    { "user_annotation", "prepare", 0, 6000 },
    { "cpu_op", "aten::mm", 6000, 400 },
    { "cuda_runtime", "cudaLaunchKernel", 6100, 100, 1 },
    { "cuda_runtime", "cudaLaunchKernel", 6250, 100, 2 },
    { "kernel", "gemm", 6200, 3000, 1, 7 },
    { "kernel", "hidden", 6350, 1000, 2, 8 },
    { "cuda_runtime", "cudaDeviceSynchronize", 6400, 2800, 3 },
    { "cpu_op", "aten::item", 9200, 800 },
  };
  g_autoptr (GString) text = g_string_new ("{\"traceEvents\": [");

  for (guint step = 0; step < n_steps; step++)
    for (guint i = 0; i < G_N_ELEMENTS (events); i++)
      {
        gboolean is_late = step > 2 || (step == 2 && i >= 2), is_longer = step == 2 && i < 2;

        g_string_append_printf (text, "%s\n{\"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s", step + i ? "," : "",
                                events[i].category, events[i].name);
        if (i == 0)
          g_string_append_printf (text, "%u", step);
        g_string_append_printf (text, "\", \"ts\": %u, \"dur\": %u, \"pid\": %d, \"tid\": %u, \"args\": {",
                                1000 + step * 10000 + events[i].start + 2000 * is_late,
                                events[i].duration + 2000 * is_longer, !events[i].stream, MAX (events[i].stream, 1));
        if (events[i].stream)
          g_string_append_printf (text, "\"device\": 0, \"stream\": %u, ", events[i].stream);
        if (events[i].launch)
          g_string_append_printf (text, "\"correlation\": %u", step * 4 + events[i].launch);
        g_string_append (text, "}}");
      }
  return ember_drive_write ("steps.json", g_string_append (text, "]}")->str);
}

static gpointer
open_steps (guint n_steps)
{
  g_autofree char *path = write_steps (n_steps);

  g_settings_reset (ember_settings (), "panel-page");
  ember_drive_open (NULL, path);
  return ember_drive_find (ember_window, "EmberOverviewPage");
}

/* Returns: (transfer none): the labels under @root, with bars between them; valid until the next call */
static const char *
read_labels (gpointer root)
{
  static char text[2000];
  g_autoptr (GPtrArray) labels = ember_drive_list (root, "GtkLabel");

  *text = '\0';
  for (guint i = 0; i < labels->len; i++)
    {
      g_strlcat (text, i > 0 ? "|" : "", sizeof text);
      g_strlcat (text, gtk_label_get_text (labels->pdata[i]), sizeof text);
    }
  return text;
}

static const char *
read_what_if (void)
{
  return read_labels (ember_drive_find (ember_window, "EmberWhatIfTable"));
}

static const EmberSlice *
get_selected (void)
{
  g_assert_cmpuint (ember_drive_timeline ().selected, !=, EMBER_NONE);
  return ember_profile_slice (ember_drive_timeline ().layout->profile, ember_drive_timeline ().selected);
}

static const char *
get_selected_name (void)
{
  return ember_profile_name (ember_drive_timeline ().layout->profile, get_selected ()->name);
}

static void
click_timeline (gint64 time, double y)
{
  const EmberTimeline now = ember_drive_timeline ();

  ember_drive_at (ember_drive_find (ember_window, "EmberTimelineView"),
                  ember_x_of (&now.viewport, ember_timeline_areas (&now).ruler, time), y, "click 1");
}

static void
test_first_screen (void)
{
  gpointer page = open_steps (5);

  ember_assert_contains (read_labels (page), "A step takes 10.00 ms, and is bound by the host: “prepare” takes 62%.");
  ember_assert_contains (read_labels (ember_drive_find (page, "EmberCauseList")),
                         "|prepare|32.00 ms|61.5%|32.00 ms|gemm   aten::mm|inferred|15.00 ms|28.8%|9.250 ms|");
  ember_drive_find (page, "EmberPartsView");
  ember_drive_find_text (page, "Findings");

  ember_drive_press (page, "Copy the Overview");

  g_autofree char *markdown = ember_drive_read_clipboard ();
  g_assert_true (g_str_has_prefix (markdown, "A step takes 10.00 ms"));
  ember_assert_contains (markdown, "| prepare ");
}

static void
test_stored_findings_page (void)
{
  g_settings_set_string (ember_settings (), "panel-page", "findings");
  ember_drive_open_example (NULL, "nvprof-summary.txt");
  g_assert_nonnull (ember_drive_find (ember_drive_find (ember_window, "EmberFindingList"), "GtkListBoxRow"));
}

static void
click_step (gpointer view, guint n_steps, guint step)
{
  g_autoptr (EmberExplanation) run =
      ember_explain (ember_drive_timeline ().layout->profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);
  const EmberRect place =
      ember_step_chart_locate (&(EmberStepChart){ run, gtk_widget_get_width (view), ember_view_get_unit (view) }, step);

  g_assert_cmpuint (run->n_steps, ==, n_steps);
  ember_drive_at (view, place.x + floor (place.width / 2), place.y + place.height / 2, "click 1");
}

/* Rows, columns, and columns that share a pixel, where the longest step must not be lost. */
static void
test_steps (void)
{
  static const guint counts[] = { 3, 40, 3000 };

  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    {
      gpointer page = open_steps (counts[i]);

      g_test_message ("%u steps", counts[i]);
      click_step (ember_drive_find (page, "EmberStepsView"), counts[i], 2);
      g_assert_cmpint (ember_drive_timeline ().range.start, ==, 20000000);
      g_assert_cmpint (ember_drive_timeline ().range.end, ==, 32000000);
      g_assert_cmpfloat (ember_drive_timeline ().viewport.length, <, 13000000);
      ember_assert_contains (read_labels (page), "12.00 ms, and is bound by the host: “prepare” takes 67%.");
      ember_assert_contains (read_labels (page), "|prepare|8.000 ms|66.7%|8.000 ms|");
      ember_drive_keys ("Left");
      g_assert_cmpint (ember_drive_timeline ().range.end, ==, 20000000);
      ember_drive_keys ("Escape");
      g_assert_true (ember_range_is_all (ember_drive_timeline ().range));
      ember_drive_keys ("ctrl+w");
    }
}

static void
test_cause (void)
{
  ember_drive_press (open_steps (5), "prepare");
  g_assert_cmpstr (ember_drive_timeline ().path->cause->name, ==, "prepare");
  g_assert_cmpint (get_selected ()->duration, ==, 8000000);
  g_assert_cmpstr (read_what_if (), ==,
                   "If all were|Gain|New step|twice as fast|16.00 ms (30.8%)|7.000 ms|gone|32.00 ms (61.5%)|4.000 ms");
  ember_drive_keys ("n");
  g_assert_cmpint (get_selected ()->start, ==, 32000000);
  ember_drive_press (ember_window, "Longest");
  g_assert_cmpint (get_selected ()->start, ==, 20000000);

  ember_document_set_range (ember_drive_document (1), (EmberRange){ 0, 10000000 });
  ember_drive_settle ();
  ember_assert_contains (read_what_if (), "gone|6.000 ms (60.0%)");
  ember_drive_keys ("Escape");
  g_assert_null (ember_drive_timeline ().path);
}

static void
test_keyboard (void)
{
  open_steps (5);
  ember_drive_keys ("ctrl+1 Down Return");
  g_assert_cmpstr (get_selected_name (), ==, "gemm");
  ember_drive_keys ("Escape");
  g_assert_null (ember_drive_timeline ().path);
  ember_drive_keys ("Up shift+Tab Right Right");
  g_assert_cmpint (ember_drive_timeline ().range.start, ==, 10000000);

  /* No label may hold the focus up on its way through the page. */
  for (guint i = 0; i < 30 && !EMBER_IS_TIMELINE_VIEW (gtk_root_get_focus (GTK_ROOT (ember_window))); i++)
    ember_drive_keys ("Tab");
  g_assert_true (EMBER_IS_TIMELINE_VIEW (gtk_root_get_focus (GTK_ROOT (ember_window))));
}

static void
test_path (void)
{
  gpointer page = open_steps (5), button = ember_drive_find (page, "GtkToggleButton");

  ember_drive_keys ("l");
  g_assert_true (gtk_toggle_button_get_active (button));

  const EmberTimeline now = ember_drive_timeline ();
  g_assert_cmpint (ember_lit_path_get_length (now.path, EMBER_ALL_TIME), ==, 52000000);
  click_timeline (17000000, ember_timeline_areas (&now).path.y + 8);
  g_assert_cmpstr (get_selected_name (), ==, "gemm");
  ember_drive_keys ("n");
  g_assert_cmpstr (get_selected_name (), ==, "aten::item");
  ember_drive_click (button);
  g_assert_null (ember_drive_timeline ().path);

  ember_drive_click (button);
  ember_drive_keys ("F5");
  g_assert_null (ember_drive_timeline ().path);
  g_assert_false (gtk_toggle_button_get_active (button));
}

static void
test_gap (void)
{
  open_steps (5);

  const EmberTimeline now = ember_drive_timeline ();
  click_timeline (13000000, ember_timeline_areas (&now).scrolled.y + 8);
  g_assert_true (ember_drive_shows ("The GPU idles for 7.000 ms, waiting for the host: “prepare” takes 86%."));
  ember_drive_press (ember_drive_find (ember_window, "EmberDetailsPane"), "prepare");
  g_assert_cmpint (get_selected ()->start, ==, 10000000);

  ember_drive_keys ("Escape i");
  g_assert_cmpint (ember_drive_timeline ().gap.start, ==, 19200000);
  ember_drive_keys ("i");
  g_assert_cmpint (ember_drive_timeline ().gap.start, ==, 9200000);
  ember_drive_keys ("i");
  g_assert_cmpint (ember_drive_timeline ().gap.start, ==, 31200000);
  ember_drive_keys ("i");
  ember_drive_keys ("i");
  g_assert_true (ember_drive_shows ("The GPU idles for 6.200 ms"));

  click_timeline (17000000, ember_timeline_areas (&now).scrolled.y + 8);
  g_assert_null (ember_document_get_gap (ember_drive_document (1)));
}

static void
test_what_if_on_rows (void)
{
  open_steps (5);
  ember_drive_show_page ("Summary");
  for (guint page = 0; page < 2; page++)
    {
      const char *names = ember_drive_values ("name");
      guint row = 0;

      for (const char *at = names; at < strstr (names, "gemm"); at++)
        row += *at == ',';
      ember_drive_click (ember_drive_find_cell (ember_drive_table (), row, "calls"));
      /* With no gemm, the hidden kernel sets the pace. */
      g_assert_cmpstr (
          read_what_if (), ==,
          "If all were|Gain|New step|twice as fast|7.500 ms (14.4%)|8.500 ms|gone|9.250 ms (17.8%)|8.150 ms");
      ember_drive_keys ("Escape");
      ember_drive_choose_view ("Hotspots");
    }

  ember_drive_show_page ("Events");
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 1, "name"));
  g_assert_cmpstr (get_selected_name (), ==, "prepare");
  g_assert_cmpstr (read_what_if (), ==, "If this one were|Gain|twice as fast|3.000 ms (5.8%)|gone|6.000 ms (11.5%)");
}

static void
test_what_if_on_bars (void)
{
  open_steps (5);
  for (guint is_bottom_up = 0; is_bottom_up < 2; is_bottom_up++)
    {
      gpointer page = ember_drive_show_page ("Flame Graph"), view = ember_drive_find (page, "EmberFlameView");

      gtk_drop_down_set_selected (ember_drive_find (page, "GtkDropDown"), is_bottom_up);
      ember_drive_settle ();

      const EmberFlame flame = ember_flame_view_get_flame (view);
      guint32 node = flame.tree->n_nodes - 1;
      while (!g_str_equal (ember_call_tree_name (flame.tree, node), "hidden"))
        node--;

      const EmberRect bar = ember_flame_locate (&flame, node);
      ember_drive_at (view, bar.x + bar.width / 2, bar.y + bar.height / 2, "click 1");
      g_assert_cmpuint (ember_drive_timeline ().lit->ids->len, ==, 5);
      ember_assert_contains (read_what_if (), "twice as fast|nothing|");
      ember_drive_keys ("Escape");
      g_assert_null (ember_drive_timeline ().lit);
    }
}

static void
test_no_clock (void)
{
  g_autofree char *path = ember_drive_write ("stacks.folded", "main;parse 30\nmain;<b>draw 10\n");

  g_settings_reset (ember_settings (), "panel-page");
  ember_drive_open (NULL, path);

  gpointer page = ember_drive_find (ember_window, "EmberOverviewPage");
  ember_assert_contains (
      read_labels (page),
      "“parse” itself: 75% of all.|Largest costs|Self samples|Share|parse|30|75.0%|<b>draw|10|25.0%|");
  ember_drive_press (page, "parse");
  g_assert_cmpstr (ember_document_get_lit_title (ember_drive_document (1)), ==, "parse");
  g_assert_false (ember_drive_shows ("twice as fast"));
}

static void
test_banner_leads_to_notes (void)
{
  g_autofree char *path = write_steps (5), *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  text[strlen (text) - 20] = '\0';
  g_free (ember_drive_write ("steps.json", text));
  gtk_window_set_default_size (GTK_WINDOW (ember_window), 1024, 600);
  ember_drive_open (NULL, path);
  ember_drive_press (ember_window, "Show Notes");

  gpointer page = ember_drive_find (ember_window, "EmberOverviewPage");
  graphene_rect_t place;
  g_assert_true (gtk_widget_compute_bounds (ember_drive_find_text (page, "Notes"), page, &place));
  g_assert_cmpfloat (place.origin.y, >=, 0);
  g_assert_cmpfloat (place.origin.y, <, 40);
}

static void
test_no_room (void)
{
  g_autofree char *path = write_steps (5),
                  *rules_path = ember_drive_write ("calls.rules", "[Calls]\nmeasure=calls\nat-most=999\n");
  g_autoptr (GFile) file = g_file_new_for_path (path), rules = g_file_new_for_path (rules_path);
  guint64 hoard = 0;

  /* The default gates would claim the room first. */
  ember_window_open (ember_window, &file, 1, &(EmberOpenOptions){ .rules = rules });
  ember_drive_settle ();
  for (guint64 more = G_GUINT64_CONSTANT (1) << 50; more > 0; more /= 2)
    ember_room_claim (&hoard, hoard + more, NULL);
  ember_assert_contains (read_labels (ember_drive_show_page ("Overview")),
                         "no room to work out where the time went.|There are more events");
  ember_drive_keys ("l");
  g_assert_null (ember_drive_timeline ().path);

  ember_room_release (&hoard);
  ember_drive_keys ("F5");
  g_assert_true (ember_drive_shows ("A step takes 10.00 ms"));
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/overview/first-screen", test_first_screen },
    { "/overview/stored-findings-page", test_stored_findings_page },
    { "/overview/steps", test_steps },
    { "/overview/cause", test_cause },
    { "/overview/keyboard", test_keyboard },
    { "/overview/path", test_path },
    { "/overview/gap", test_gap },
    { "/overview/what-if-on-rows", test_what_if_on_rows },
    { "/overview/what-if-on-bars", test_what_if_on_bars },
    { "/overview/no-clock", test_no_clock },
    { "/overview/no-room", test_no_room },
    { "/overview/banner-leads-to-notes", test_banner_leads_to_notes },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
