/* Runs the real application inside a test, and works it with real input from xdotool.
 * Nothing sleeps: each action returns once the window has handled it, finished its jobs and drawn the result. */
#pragma once

#include "app/shell/ember-window.h"
#include "app/state/ember-job.h"
#include "app/table/ember-table-view.h"
#include "app/views/ember-timeline-view.h"
#include "ember-test-layout.h"
#include "ember-test.h"

typedef struct
{
  const char *name;
  void (*run) (void);
} EmberWindowCase;

/* Each case gets a new window and default settings. Returns: the exit status */
int ember_drive_main (int argc, char **argv, const EmberWindowCase *cases, guint count);

extern EmberWindow *ember_window;
/* While it is set, actions return without waiting for jobs. */
extern gboolean ember_drive_hurries;

/* The limit only turns a hang into a message. */
#define EMBER_WAIT_UNTIL(condition)                                                                                    \
  for (gint64 since = g_get_monotonic_time (); !(condition);)                                                          \
  ember_drive_iterate (since, G_STRLOC ": " #condition)
void ember_drive_iterate (gint64 since, const char *awaited);
void ember_drive_settle (void);

/* Each returns: (transfer full): a path in the case's own folder. In a shared one, a late notice of a write could
 * reach the next case's window, which would reload. */
char *ember_drive_path (const char *name);
char *ember_drive_write (const char *name, const char *text);
/* Changes a file so that no monitor of its folder hears of it, as a write from another NFS client does. */
void ember_drive_write_unnoticed (const char *path, const char *text);
/* Returns: (transfer full): the path of a synthetic trace. Each step of 1 ms has an operator "forward" that launches
 * the kernels "gemm", which lasts @gemm_us, and "relu", of 100 µs; then comes a copy of 50 µs. */
char *ember_drive_write_trace (const char *name, guint n_steps, guint gemm_us);
/* With a @base, which may be NULL, it opens a comparison. */
void ember_drive_open (const char *base, const char *path);
void ember_drive_open_trace (guint n_steps);
void ember_drive_open_example (const char *base, const char *name);
int ember_drive_count_tabs (void);
EmberTab *ember_drive_tab (void);
/* @side is 1 for a profile on its own. */
EmberDocument *ember_drive_document (guint side);

/* Input. Points are in @widget's coordinates. */

void ember_drive_xdotool (const char *format, ...) G_GNUC_PRINTF (1, 2);
/* There is no window manager to do this. */
void ember_drive_focus (gpointer window);
/* Gives the focus to another window, and then back to the main one. */
void ember_drive_leave_and_return (void);
/* @keys are as xdotool names them: "ctrl+f Return". */
void ember_drive_keys (const char *keys);
void ember_drive_type (const char *text);
/* Moves the pointer there, and runs xdotool's @commands. */
void ember_drive_at (gpointer widget, double x, double y, const char *commands);
void ember_drive_click (gpointer widget);
/* Clicks what ember_drive_find_text() finds. */
void ember_drive_press (gpointer root, const char *text);
void ember_drive_drag (gpointer widget, double x, double y, double to_x);
/* Activates an action as a menu would; one that @widget does not know fails the test. @parameter may be NULL. */
void ember_drive_activate (gpointer widget, const char *action, GVariant *parameter);
/* Answers the file chooser that is opening. */
void ember_drive_choose (const char *path);
/* Returns: (transfer full) */
char *ember_drive_read_clipboard (void);

/* Widgets in sight. Types go by name, as many are private to GTK or to one file. */

/* Returns: (transfer container): those at or under @root, in order */
GPtrArray *ember_drive_list (gpointer root, const char *type_name);
/* These three wait until there is one. */
gpointer ember_drive_find (gpointer root, const char *type_name);
/* Returns: a label that reads @text, or a widget with that tooltip */
gpointer ember_drive_find_text (gpointer root, const char *text);
/* Returns: a window other than the main one, which now has the focus */
gpointer ember_drive_find_dialog (const char *type_name);
/* Returns: (nullable): the newest window in sight, if that is not the main one */
GtkWindow *ember_drive_peek_dialog (void);
/* Returns: whether a label in the main window contains @part */
gboolean ember_drive_shows (const char *part);
/* Clicks the panel's tab. Returns: its page */
gpointer ember_drive_show_page (const char *title);
/* Chooses from the first menu of the query bar. */
void ember_drive_choose_view (const char *title);
/* Returns: (transfer none): the values in a column, with commas between them; valid until the next call */
const char *ember_drive_column (EmberTableView *view, const char *id);
GtkWidget *ember_drive_find_cell (EmberTableView *view, guint position, const char *id);
/* The window's first table, the values in one of its columns, and the window's first timeline. */
EmberTableView *ember_drive_table (void);
const char *ember_drive_values (const char *id);
EmberTimeline ember_drive_timeline (void);
