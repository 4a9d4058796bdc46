/* Two profiles in one tab. */
#include "analysis/ember-frames.h"
#include "ember-drive.h"

static EmberViewport
viewport (guint side)
{
  return ember_document_get_timeline (ember_drive_document (side)).viewport;
}

static gboolean
move_together (void)
{
  return viewport (0).start == viewport (1).start && viewport (0).length == viewport (1).length;
}

static GtkWidget *
view (guint side)
{
  g_autoptr (GPtrArray) views = ember_drive_list (ember_window, "EmberTimelineView");

  g_assert_cmpuint (views->len, ==, 2);
  return views->pdata[side];
}

static void
zoom (guint side)
{
  ember_drive_at (view (side), gtk_widget_get_width (view (side)) * 0.7, gtk_widget_get_height (view (side)) / 2.0,
                  "click --repeat 3 --delay 0 4");
}

static void
open_pair (void)
{
  g_autofree char *fast = ember_drive_write_trace ("fast.json", 10, 300),
                  *slow = ember_drive_write_trace ("slow.json", 10, 450);

  ember_drive_open (fast, slow);
}

static void
open_changes (void)
{
  open_pair ();
  ember_drive_show_page ("Changes");
}

static const char *
get_selected_name (guint side)
{
  EmberTimeline timeline = ember_document_get_timeline (ember_drive_document (side));
  const EmberProfile *profile = timeline.layout->profile;
  const EmberSlice *slice = ember_profile_slice (profile, timeline.selected);
  double place = ember_viewport_place (&timeline.viewport, slice->start);

  g_assert_true (place > 0 && place < 1);
  g_assert_nonnull (timeline.lit);
  return ember_profile_name (profile, slice->name);
}

static void
test_opens_on_causes (void)
{
  ember_drive_open_example ("train-base.json.gz", "train-slow.json.gz");
  g_assert_true (ember_drive_shows ("The chief cause is “Memcpy HtoD ({Pinned → Pageable} -> Device)” (+25"));

  GtkWidget *waterfall = ember_drive_find (ember_window, "EmberWaterfallView");
  ember_drive_at (waterfall, 30, ember_view_get_unit (EMBER_VIEW (waterfall)) * 2, "click 1");
  g_assert_cmpstr (get_selected_name (0), ==, "Memcpy HtoD (Pinned -> Device)");
  g_assert_cmpstr (get_selected_name (1), ==, "Memcpy HtoD (Pageable -> Device)");
  ember_drive_keys ("Down");
  g_assert_cmpstr (get_selected_name (1), ==, "log gradients");

  ember_drive_press (ember_window, "Per step");
  g_assert_true (ember_drive_shows ("A step takes 7."));
  ember_drive_press (ember_window, "Swap Sides");
  g_assert_true (ember_drive_shows ("({Pageable → Pinned} -> Device)” (-"));
}

static void
test_link (void)
{
  open_pair ();
  for (guint side = 0; side < 2; side++)
    {
      double length = viewport (!side).length;

      zoom (side);
      g_assert_cmpfloat (viewport (!side).length, <, length);
      g_assert_true (move_together ());
    }

  gint64 start = viewport (1).start;
  ember_drive_drag (view (0), 500, 150, 400);
  g_assert_cmpint (viewport (1).start, >, start);
  g_assert_true (move_together ());

  double length = viewport (0).length;
  ember_drive_press (ember_window, "Move Together");
  zoom (1);
  g_assert_cmpfloat (viewport (0).length, ==, length);
  g_assert_cmpfloat (viewport (1).length, <, length);
  ember_drive_press (ember_window, "Move Together");
  g_assert_true (move_together ());
}

/* Returns: (transfer full): the path of a trace of two steps that each last @step_us */
static char *
write_steps (const char *name, guint step_us)
{
  g_autofree char *text = g_strdup_printf (
      "[{\"ph\": \"X\", \"name\": \"ProfilerStep#1\", \"pid\": 1, \"tid\": 1, \"ts\": 0, \"dur\": %u},"
      " {\"ph\": \"X\", \"name\": \"ProfilerStep#2\", \"pid\": 1, \"tid\": 1, \"ts\": %u, \"dur\": %u}]",
      step_us, step_us, step_us);

  return ember_drive_write (name, text);
}

static void
test_align_at_step (void)
{
  g_autofree char *fast = write_steps ("fast.json", 1000), *slow = write_steps ("slow.json", 1700);

  ember_drive_open (fast, slow);
  ember_drive_find_text (ember_window, "Per step");
  gtk_drop_down_set_selected (ember_drive_find (ember_drive_find (ember_window, "EmberSides"), "GtkDropDown"),
                              EMBER_ALIGN_STEP);

  GtkSpinButton *step = ember_drive_find (ember_window, "GtkSpinButton");
  gtk_spin_button_set_value (step, 2);
  ember_drive_settle ();
  g_assert_cmpint (viewport (1).start - viewport (0).start, ==, 700000);

  gtk_spin_button_set_value (step, 3);
  ember_drive_find_text (ember_window, "One side has no such point to align at");
  g_assert_cmpint (viewport (1).start - viewport (0).start, ==, 700000);
}

static void
test_swap_and_stack (void)
{
  graphene_rect_t place;

  open_changes ();
  g_assert_true (g_str_has_prefix (ember_drive_values ("name"), "gemm,"));
  ember_assert_contains (ember_drive_values ("self_delta"), "+1.500 ms,");
  ember_drive_press (ember_window, "Swap Sides");
  g_assert_true (g_str_has_prefix (gtk_window_get_title (GTK_WINDOW (ember_window)), "slow.json → fast.json"));
  ember_drive_show_page ("Changes");
  ember_assert_contains (ember_drive_values ("self_delta"), "-1.500 ms,");

  ember_drive_press (ember_window, "Stacked");
  g_assert_true (gtk_widget_compute_bounds (view (1), view (0), &place));
  g_assert_cmpfloat (place.origin.y, >=, gtk_widget_get_height (view (0)));
  zoom (1);
  g_assert_true (move_together ());
}

static void
test_row_lights_both (void)
{
  open_changes ();
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "self_delta"));
  for (guint side = 0; side < 2; side++)
    g_assert_cmpuint (ember_document_get_timeline (ember_drive_document (side)).lit->ids->len, ==, 10);
  ember_drive_find (ember_window, "EmberHistogramView");
}

static void
test_keys_go_to_the_selected_side (void)
{
  open_changes ();
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "self_delta"));
  ember_drive_keys ("Return");
  ember_drive_keys ("j");

  EmberTimeline after = ember_document_get_timeline (ember_drive_document (1));
  g_assert_cmpint (ember_profile_slice (after.layout->profile, after.selected)->kind, ==, EMBER_KIND_API);
}

static void
test_slice_selects_its_row (void)
{
  open_changes ();

  EmberTableView *table = ember_drive_table ();
  const EmberProfile *profile = ember_document_get_profile (ember_drive_document (0));
  ember_document_select (ember_drive_document (0), profile->tracks[profile->n_tracks - 1]->first_id,
                         EMBER_SHOW_IN_PLACE);
  g_assert_cmpuint (ember_table_view_get_selected (table), ==, 0);
}

static void
test_tracks_scroll_together (void)
{
  ember_drive_open_example ("train-base.json.gz", "train-slow.json.gz");
  ember_drive_at (view (0), 20, 150, "click 5");
  g_assert_cmpfloat (ember_view_get_scroll (EMBER_VIEW (view (1))), >, 0);
  g_assert_cmpfloat (ember_view_get_scroll (EMBER_VIEW (view (0))), ==, ember_view_get_scroll (EMBER_VIEW (view (1))));
}

static void
test_kinds_of_both_sides (void)
{
  g_autofree char
      *base = ember_drive_write_trace ("base.json", 2, 300),
      *next = ember_drive_write (
          "next.json",
          "[{\"ph\": \"X\", \"cat\": \"kernel\", \"name\": \"gemm\", \"ts\": 1, \"dur\": 9, \"pid\": 0, \"tid\": 7}]");

  ember_drive_open (base, next);
  ember_drive_show_page ("Changes");
  ember_drive_choose_view ("GPU Activities");
  g_assert_cmpstr (ember_drive_values ("name"), ==, "gemm,relu,Memcpy DtoH");
}

static void
test_from_tabs (void)
{
  ember_drive_open_example (NULL, "katana-scene.json");
  ember_drive_open_example (NULL, "katana-scene-edited.json");
  ember_drive_keys ("ctrl+d");
  ember_drive_press (ember_drive_find_dialog ("EmberCompareDialog"), "Compare");
  g_assert_cmpint (ember_drive_count_tabs (), ==, 3);
  g_assert_true (g_str_has_prefix (gtk_window_get_title (GTK_WINDOW (ember_window)),
                                   "katana-scene.json → katana-scene-edited.json"));

  g_autoptr (GPtrArray) flames = ember_drive_list (ember_window, "EmberFlameView");
  g_assert_cmpuint (flames->len, ==, 2);
}

static void
test_tab_of_a_side (void)
{
  ember_drive_open_example (NULL, "train-base.json.gz");
  ember_drive_open_example ("train-base.json.gz", "train-slow.json.gz");
  g_assert_cmpstr (adw_tab_page_get_title (adw_tab_view_get_nth_page (ember_window_get_tabs (ember_window), 0)), ==,
                   "train-base.json.gz");
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/comparison/tab-of-a-side", test_tab_of_a_side },
    { "/comparison/opens-on-causes", test_opens_on_causes },
    { "/comparison/sides-follow", test_link },
    { "/comparison/align-at-step", test_align_at_step },
    { "/comparison/swap-and-stack", test_swap_and_stack },
    { "/comparison/row-lights-both-sides", test_row_lights_both },
    { "/comparison/keys-go-to-the-selected-side", test_keys_go_to_the_selected_side },
    { "/comparison/slice-selects-its-row", test_slice_selects_its_row },
    { "/comparison/tracks-scroll-together", test_tracks_scroll_together },
    { "/comparison/kinds-of-both-sides", test_kinds_of_both_sides },
    { "/comparison/of-open-tabs", test_from_tabs },
  };

  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
