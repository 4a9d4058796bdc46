/* Every screen is built, has a name for each control, and fits a small display. */
#include "ember-drive.h"

enum
{
  SMALL_WIDTH = 1024,
  SMALL_HEIGHT = 600
};

static gboolean
has_name (GtkWidget *widget)
{
  return gtk_widget_get_tooltip_text (widget)
         || gtk_test_accessible_has_property (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_PROPERTY_LABEL)
         || gtk_test_accessible_has_relation (GTK_ACCESSIBLE (widget), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

/* The buttons inside GTK's own compound widgets go by the name of the whole. */
static gboolean
is_part (GtkWidget *widget)
{
  static const char *const wholes[] = { "GtkMenuButton", "GtkDropDown",    "GtkSpinButton", "GtkWindowControls",
                                        "GtkSearchBar",  "AdwSplitButton", "AdwTabBar",     "AdwToastWidget" };

  for (guint i = 0; i < G_N_ELEMENTS (wholes); i++)
    if (g_type_from_name (wholes[i])
        && gtk_widget_get_ancestor (gtk_widget_get_parent (widget), g_type_from_name (wholes[i])))
      return TRUE;
  return FALSE;
}

static void
check_names (gpointer window, const char *screen)
{
  g_autoptr (GPtrArray) widgets = ember_drive_list (window, "GtkWidget");

  for (guint i = 0; i < widgets->len; i++)
    {
      GtkWidget *widget = widgets->pdata[i];
      gboolean is_button = GTK_IS_BUTTON (widget) || GTK_IS_MENU_BUTTON (widget);
      gboolean needs_name = is_button ? !ember_find_widget (widget, GTK_TYPE_LABEL)
                                      : (EMBER_IS_VIEW (widget) && gtk_widget_get_focusable (widget))
                                            || GTK_IS_DROP_DOWN (widget) || GTK_IS_ENTRY (widget)
                                            || GTK_IS_SEARCH_ENTRY (widget) || GTK_IS_SPIN_BUTTON (widget)
                                            || GTK_IS_COLUMN_VIEW (widget);

      if (needs_name && !has_name (widget) && !is_part (widget))
        {
          g_test_message ("%s: a %s in a %s has no name", screen, G_OBJECT_TYPE_NAME (widget),
                          G_OBJECT_TYPE_NAME (gtk_widget_get_parent (widget)));
          g_test_fail ();
        }
    }
}

static void
check_size (gpointer window, const char *screen)
{
  int width = 0, height = 0;

  gtk_widget_measure (window, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  gtk_widget_measure (window, GTK_ORIENTATION_VERTICAL, MAX (width, SMALL_WIDTH), &height, NULL, NULL, NULL);
  if (width > SMALL_WIDTH || height > SMALL_HEIGHT)
    {
      g_test_message ("%s needs %d×%d", screen, width, height);
      g_test_fail ();
    }
}

static void
check (gpointer window, const char *screen)
{
  ember_drive_settle ();
  check_names (window, screen);
  check_size (window, screen);
}

/* The first row is selected, which brings out the details beside the page. */
static void
check_pages (void)
{
  GtkNotebook *notebook = ember_drive_find (ember_window, "GtkNotebook");

  for (int i = 0; i < gtk_notebook_get_n_pages (notebook); i++)
    {
      GtkWidget *page = gtk_notebook_get_nth_page (notebook, i);
      g_autofree char *screen =
          g_strdup_printf ("%s, %s", gtk_window_get_title (GTK_WINDOW (ember_window)), G_OBJECT_TYPE_NAME (page));

      gtk_notebook_set_current_page (notebook, i);
      ember_drive_settle ();
      g_assert_nonnull (gtk_widget_get_first_child (page));
      if (ember_find_widget (page, EMBER_TYPE_CELL_WIDGET))
        ember_drive_click (ember_find_widget (page, EMBER_TYPE_CELL_WIDGET));
      check (ember_window, screen);
    }
  ember_drive_keys ("ctrl+w");
}

static void
shrink (void)
{
  gtk_window_set_default_size (GTK_WINDOW (ember_window), SMALL_WIDTH, SMALL_HEIGHT);
  EMBER_WAIT_UNTIL (gtk_widget_get_height (GTK_WIDGET (ember_window)) <= SMALL_HEIGHT);
}

static void
test_examples (void)
{
  g_autofree char *path = ember_test_example_path ("");
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  guint count = 0;

  shrink ();
  for (const char *name; (name = g_dir_read_name (folder));)
    if (g_regex_match_simple ("\\.(json|gz|txt|log|csv)$", name, 0, 0))
      {
        ember_drive_open_example (NULL, name);
        check_pages ();
        count++;
      }
  g_assert_cmpuint (count, >=, 6);
}

static void
test_comparisons (void)
{
  static const char *const pairs[][2] = {
    { "train-base.json.gz", "train-slow.json.gz" },
    { "katana-scene.json", "katana-scene-edited.json" },
    { "terrain-viewer.log", "terrain-viewer.log" },
    { "nvprof-summary.txt", "train-slow.json.gz" },
  };

  shrink ();
  g_settings_set_string (ember_settings (), "color-scheme", "dark");
  for (guint i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_settings_set_boolean (ember_settings (), "compare-stacked", i == 0);
      ember_drive_open_example (pairs[i][0], pairs[i][1]);
      check_pages ();
    }
}

static void
test_odd_profiles (void)
{
  static const char *const texts[] = {
    "==1== NVPROF is profiling process 1, command: ./idle\n==1== Profiling result:\nNo kernels were profiled.\n",
    "Application,ProcessID,SwapChainAddress,TimeInSeconds,MsBetweenPresents\ngame.exe,1,0x1,0.01,16\ngame.exe,1,0x1,0.09,80\n",
    "main;<b>a & b;=cmd() 3\nmain;_under|bar 2\n",
    "[{\"ph\": \"C\", \"name\": \"<i>\", \"pid\": 1, \"ts\": 5, \"args\": {\"a\": 1}}]",
    "[{\"ph\": \"B\", \"name\": \"<b>\\u001b[1m & %s\", \"pid\": 1, \"tid\": 1, \"ts\": 5}, {\"ph\": \"X\", \"na",
  };

  shrink ();
  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autofree char *path = ember_drive_write ("<odd> & odder", texts[i]);

      for (guint is_compared = 0; is_compared < 2; is_compared++)
        {
          ember_drive_open (is_compared ? path : NULL, path);
          g_assert_cmpint (ember_drive_count_tabs (), ==, 1);
          check_pages ();
        }
    }
}

static GtkWindow *
open_dialog (const char *keys, const char *type_name)
{
  ember_drive_keys (keys);
  return ember_drive_find_dialog (type_name);
}

static void
escape (void)
{
  ember_drive_keys ("Escape");
  EMBER_WAIT_UNTIL (!ember_drive_peek_dialog ());
  ember_drive_focus (ember_window);
}

static void
test_dialogs (void)
{
  ember_drive_find (ember_window, "EmberWelcome");
  check (ember_window, "Welcome");
  check_size (open_dialog ("ctrl+question", "GtkShortcutsWindow"), "Shortcuts");
  escape ();
  ember_drive_activate (ember_window, "win.about", NULL);
  check_size (ember_drive_find_dialog ("AdwAboutWindow"), "About");
  escape ();
  check (open_dialog ("ctrl+d", "EmberCompareDialog"), "Compare");
  escape ();

  ember_drive_open_trace (3);
  ember_drive_keys ("Right ctrl+f");
  check (ember_window, "Search and details");
  ember_drive_click (ember_drive_find (ember_window, "EmberCellWidget"));
  check (open_dialog ("ctrl+b", "EmberGateEditor"), "Gate");
  escape ();
}

static void
test_spoken_names (void)
{
  ember_drive_open_trace (3);
  ember_drive_click (ember_drive_find_cell (ember_drive_table (), 0, "calls"));
  ember_drive_keys ("Down");

  GtkWidget *row = gtk_root_get_focus (GTK_ROOT (ember_window));
  g_autofree char *instead = gtk_test_accessible_check_property (
      GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL,
      "Kind kernel, Name relu, Share of GPU time 22.2%, Total 300.0 µs, Calls 3, Mean 100.0 µs");
  g_assert_cmpstr (instead, ==, NULL);

  GtkWidget *toggle = ember_drive_find (ember_drive_find (ember_window, "EmberFieldButton"), "GtkToggleButton");
  gtk_widget_grab_focus (toggle);
  gtk_test_accessible_assert_property (GTK_ACCESSIBLE (toggle), GTK_ACCESSIBLE_PROPERTY_LABEL, "Group by: Kind");
  ember_document_select (ember_drive_document (1), 0, EMBER_SHOW_IN_PLACE);
  gtk_test_accessible_assert_property (GTK_ACCESSIBLE (ember_drive_find (ember_window, "EmberTimelineView")),
                                       GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                       "forward\nop  ·  400.0 µs, of which self 300.0 µs");
}

static void
test_bundled_example (void)
{
  ember_drive_activate (ember_window, "win.example", NULL);
  ember_drive_settle ();
  g_assert_cmpint (ember_drive_count_tabs (), ==, 1);
  g_assert_true (ember_document_get_profile (ember_drive_document (1))->kinds & EMBER_KINDS (EMBER_KIND_KERNEL));
}

int
main (int argc, char **argv)
{
  static const EmberWindowCase cases[] = {
    { "/screens/examples", test_examples },         { "/screens/comparisons", test_comparisons },
    { "/screens/odd-profiles", test_odd_profiles }, { "/screens/dialogs", test_dialogs },
    { "/screens/spoken-names", test_spoken_names }, { "/screens/bundled-example", test_bundled_example },
  };

  /* Without a backend, GTK does not keep accessible names. */
  g_setenv ("GTK_A11Y", "test", TRUE);
  return ember_drive_main (argc, argv, cases, G_N_ELEMENTS (cases));
}
