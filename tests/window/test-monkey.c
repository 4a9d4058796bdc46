/* Random use, without waiting for work to finish. Any warning is fatal.
 * EMBERLINE_MONKEY=SEED,STEPS runs another or a longer session. */
#include "app/shell/ember-view-keeper.h"
#include "ember-drive.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum
{
  N_FILES = 4,
  MAX_TABS = 4,
  MAX_AIMS = 20
};

#define PICK(array) (array)[roll (G_N_ELEMENTS (array))]

static GRand *dice;

static guint
roll (guint sides)
{
  return (guint) g_rand_int_range (dice, 0, (gint32) MAX (sides, 1));
}

static char *
pick_file (void)
{
  g_autofree char *name = g_strdup_printf ("profile-%u", roll (N_FILES));

  return ember_drive_path (name);
}

/* GLib 2.74 leaves the end of a longer file standing. */
static void
overwrite (const char *path, const char *bytes, gsize length)
{
  g_assert_true (g_file_set_contents_full (path, bytes, (gssize) length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  g_assert_no_errno (truncate (path, (off_t) length));
}

/* With a profile of any sort: whole, cut short, or large enough to be caught loading. */
static void
replace_file (void)
{
  static const char *const examples[] = { "train-base.json.gz", "train-slow.json.gz", "katana-scene.json",
                                          "terrain-viewer.log", "nvprof-summary.txt" };
  g_autofree char *path = pick_file (), *name = g_path_get_basename (path),
                  *example = ember_test_example_path (PICK (examples)), *bytes = NULL;
  gsize length = 0;

  g_test_message ("replace %s", name);
  g_assert_true (g_file_get_contents (example, &bytes, &length, NULL));
  if (roll (3) == 0)
    g_free (ember_drive_write_trace (name, roll (2) ? 10000 : 1 + roll (9), 300));
  else if (roll (12) == 0)
    g_unlink (path);
  else
    overwrite (path, bytes, roll (5) ? length : roll ((guint) length));
}

static void
close_tab (void)
{
  ember_drive_activate (ember_window, "win.close-tab", NULL);
}

static void
start_opening (void)
{
  g_autofree char *first = pick_file (), *second = pick_file ();
  g_autoptr (GFile) one = g_file_new_for_path (first), other = g_file_new_for_path (second);
  EmberOpenMode mode = roll (2) ? EMBER_OPEN_APART : roll (4) ? EMBER_OPEN_COMPARED : EMBER_OPEN_MERGED;

  g_test_message ("open %s and %s in mode %d", first, second, mode);
  if (ember_drive_count_tabs () >= MAX_TABS)
    close_tab ();
  ember_window_open (ember_window, (GFile *[]){ one, other }, mode == EMBER_OPEN_APART ? 1 : 2,
                     &(EmberOpenOptions){ mode });
}

static void
close_in_mid_load (void)
{
  start_opening ();
  close_tab ();
}

static gpointer
front_window (void)
{
  return ember_drive_peek_dialog () ? (gpointer) ember_drive_peek_dialog () : (gpointer) ember_window;
}

/* A point that is scrolled out of sight may lie on the window's edge or title bar, which need a window manager.
 * Without one GDK drags the window itself, and can then stop drawing it for good. */
static gboolean
may_press (GtkWidget *widget, guint x, guint y)
{
  GtkWidget *native = GTK_WIDGET (gtk_widget_get_native (widget)), *hit = NULL;
  graphene_point_t point;

  if (gtk_widget_compute_point (widget, native, &GRAPHENE_POINT_INIT ((float) x, (float) y), &point) && point.x >= 0
      && point.y >= 0 && point.x < (float) gtk_widget_get_width (native)
      && point.y < (float) gtk_widget_get_height (native))
    hit = gtk_widget_pick (native, point.x, point.y, GTK_PICK_DEFAULT);
  if (!hit || !(hit == widget || gtk_widget_is_ancestor (hit, widget)))
    return FALSE;
  /* libadwaita 1.2 closes a tab from an idle, and complains if the tab has gone by then. */
  if (gtk_widget_get_ancestor (hit, ADW_TYPE_TAB_BAR) && gtk_widget_get_ancestor (hit, GTK_TYPE_BUTTON))
    return FALSE;
  return GTK_IS_POPOVER (native) || !gtk_widget_get_ancestor (hit, GTK_TYPE_WINDOW_HANDLE)
         || (gtk_widget_get_ancestor (hit, GTK_TYPE_BUTTON)
             && !gtk_widget_get_ancestor (hit, GTK_TYPE_WINDOW_CONTROLS));
}

static void
point_at (const char *type_name, const char *commands)
{
  GtkWidget *menu = ember_find_widget (front_window (), GTK_TYPE_POPOVER);
  g_autoptr (GPtrArray) widgets = ember_drive_list (menu ? menu : front_window (), menu ? "GtkLabel" : type_name);
  for (guint i = 0; i < MAX_AIMS && widgets->len > 0; i++)
    {
      GtkWidget *widget = widgets->pdata[roll (widgets->len)];
      guint x = roll ((guint) gtk_widget_get_width (widget)), y = roll ((guint) gtk_widget_get_height (widget));

      if (may_press (widget, x, y))
        {
          ember_drive_at (widget, x, y, commands);
          return;
        }
    }
}

static void
click_control (void)
{
  static const char *const types[] = { "GtkButton", "GtkButton", "GtkLabel", "GtkColumnViewTitle", "GtkEditable" };

  point_at (PICK (types), "click --delay 0 1");
}

static void
work_pointer (void)
{
  static const char *const gestures[] = {
    "click --delay 0 1",
    "click --delay 0 1",
    "click --delay 0 3",
    "click --delay 0 8",
    "click --delay 0 9",
    "mousedown 1 mousemove_relative 0 20 mousemove_relative 0 30 mouseup 1",
    "click --delay 0 --repeat 2 1",
    "click --delay 0 --repeat 9 4",
    "click --delay 0 --repeat 4 5",
    "keydown ctrl click --delay 0 1 keyup ctrl",
    "mousedown 1 mousemove_relative 60 3 mousemove_relative 90 0 mouseup 1",
    "keydown shift mousedown 1 mousemove_relative -- -70 0 mousemove_relative -- -70 9 mouseup 1 keyup shift",
  };

  point_at (roll (2) ? "EmberView" : "GtkListView", PICK (gestures));
}

static void
press_keys (void)
{
  static const char *const keys[] = {
    "w",
    "s",
    "a",
    "d",
    "f",
    "j",
    "m",
    "n",
    "p",
    "c",
    "l",
    "i",
    "0",
    "Up",
    "Down",
    "Left",
    "Right",
    "Next",
    "End",
    "Tab",
    "shift+Tab",
    "Return",
    "space",
    "Escape",
    "BackSpace",
    "F5",
    "F9",
    "ctrl+f",
    "ctrl+c",
    "ctrl+v",
    "ctrl+a",
    "ctrl+b",
    "ctrl+d",
    "ctrl+g",
    "ctrl+Tab",
    "ctrl+Down",
    "ctrl+Down ctrl+Down c",
    "ctrl+Up",
    "alt+Down",
    "alt+Up",
    "alt+Left",
    "alt+Right",
    "shift+Down",
    "shift+Left",
    "h",
    "shift+h",
    "y",
    "t e Return",
    "b x Return",
    "shift+b",
    "period",
    "comma",
    "x",
    "shift+F10",
    "1 m s Return",
    "bracketleft less",
  };

  for (guint i = roll (3); i < 3; i++)
    {
      ember_drive_keys (PICK (keys));
      if (ember_drive_peek_dialog ())
        break;
    }
}

static void
turn_page (void)
{
  if (ember_drive_tab () && ember_tab_get_content (ember_drive_tab ()))
    ember_drive_activate (ember_tab_get_content (ember_drive_tab ()), "content.show-nth-page",
                          g_variant_new_int32 ((int) roll (9)));
}

/* Lists of fields and suggestions come from jobs, which a reload or a closed tab may overtake. */
static void
type_in_filter (void)
{
  static const char *const texts[] = { "op",   "operator=", "arg:",      "phase=x",  "; duration>1us",
                                       "\"(;", "mod",       "kind=mark", "arg:step=" };
  static const char *const keys[] = {
    "Tab", "Tab Down Return", "Down Next Return", "Escape", "ctrl+a BackSpace", "F5"
  };

  if (roll (2))
    point_at (roll (2) ? "EmberCompleter" : "EmberFieldButton", "click --delay 0 1");
  else
    ember_drive_keys ("ctrl+f");
  if (!GTK_IS_EDITABLE (gtk_root_get_focus (front_window ())))
    return;
  ember_drive_type (PICK (texts));
  ember_drive_keys (PICK (keys));
}

/* The views, the fields, and the menus of values in the details. */
static void
choose_from_menu (void)
{
  point_at ("GtkMenuButton", "click --delay 0 1");
  if (ember_find_widget (front_window (), GTK_TYPE_POPOVER))
    point_at ("GtkLabel", "click --delay 0 1");
}

/* Of one tab, for another of any sort. */
static void
pass_view (void)
{
  g_autofree char *path = ember_drive_path ("monkey.emberview");
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GKeyFile) view = ember_view_file_read (file, NULL);

  if (view && roll (2))
    ember_view_keeper_apply (ember_drive_tab (), view);
  else if (ember_tab_get_content (ember_drive_tab ()))
    ember_view_keeper_save_as (ember_drive_tab (), file, NULL);
}

static void
resize (void)
{
  gtk_window_set_default_size (GTK_WINDOW (ember_window), 300 + (int) roll (1200), 300 + (int) roll (650));
}

/* GTK's own dialogs reach other files and programs, so they are closed at once. */
static void
tend_windows (void)
{
  GtkWindow *dialog = ember_drive_peek_dialog ();
  GtkWidget *menu = ember_find_widget (front_window (), GTK_TYPE_POPOVER);

  if (menu && roll (3) == 0)
    gtk_popover_popdown (GTK_POPOVER (menu));
  if (dialog
      && (roll (5) == 0
          || !(g_str_has_prefix (G_OBJECT_TYPE_NAME (dialog), "Ember") || ADW_IS_MESSAGE_DIALOG (dialog))))
    gtk_window_close (dialog);
  ember_drive_settle ();
  if (!menu && !gtk_window_is_active (front_window ()))
    ember_drive_focus (front_window ());
}

static void
run_session (guint32 seed, guint64 n_steps)
{
  static void (*const moves[]) (void) = {
    click_control,  click_control,  click_control,    click_control,     work_pointer, work_pointer,
    work_pointer,   work_pointer,   press_keys,       press_keys,        press_keys,   turn_page,
    turn_page,      replace_file,   start_opening,    close_in_mid_load, resize,       pass_view,
    type_in_filter, type_in_filter, choose_from_menu, choose_from_menu,
  };

  dice = g_rand_new_with_seed (seed);
  for (guint i = 0; i < 3 * N_FILES; i++)
    replace_file ();
  ember_drive_hurries = TRUE;
  for (guint64 step = 0; step < n_steps; step++)
    {
      if (ember_drive_count_tabs () > 0)
        PICK (moves) ();
      else
        start_opening ();
      tend_windows ();
    }
  g_clear_pointer (&dice, g_rand_free);
}

static gboolean
refuse (GtkWindow *window)
{
  return GDK_EVENT_STOP;
}

static void
test_monkey (void)
{
  const char *wish = g_getenv ("EMBERLINE_MONKEY");
  char *rest = NULL;
  guint64 seed = g_ascii_strtoull (wish ? wish : "1,400", &rest, 10);

  g_assert_true (*rest == ',');
  g_signal_connect (ember_window, "close-request", G_CALLBACK (refuse), NULL);
  g_settings_reset (ember_settings (), "panel-page");
  run_session ((guint32) seed, g_ascii_strtoull (rest + 1, NULL, 10));

  /* After all that, it still works. */
  ember_drive_hurries = FALSE;
  ember_drive_open_trace (10);
  g_assert_cmpuint (ember_document_get_profile (ember_drive_document (1))->n_slices, ==, 60);
}

int
main (int argc, char **argv)
{
  return ember_drive_main (argc, argv, &(EmberWindowCase){ "/monkey/session", test_monkey }, 1);
}
