/* Measures the real window on a file: bench-window first-frame|timeline|sentence|zoom|use FILE.
 * The first three end once that is drawn. "zoom" prints the seconds until the timeline is drawn, and of a frame while
 * zooming. "use" prints the latter, and the main loop's longest stall in each kind of work. */
#include "app/ember-application.h"
#include "app/pages/ember-explanation-pane.h"
#include "app/pages/ember-query-bar.h"
#include "app/shell/ember-window.h"
#include "app/state/ember-job.h"
#include "pace.h"
#include "sweep.h"

#include <unistd.h>

/* A table goes on adding rows for some frames after its job. */
enum
{
  SETTLING_FRAMES = 20,
  MAX_PAGES = 8
};

static gint64 awake_since, longest_stall;

static int
poll_and_time (GPollFD *fds, guint n_fds, int timeout)
{
  longest_stall = MAX (longest_stall, g_get_monotonic_time () - awake_since);

  int n_ready = g_poll (fds, n_fds, timeout);
  awake_since = g_get_monotonic_time ();
  return n_ready;
}

static void
start_watching (void)
{
  awake_since = g_get_monotonic_time ();
  longest_stall = 0;
  g_main_context_set_poll_func (NULL, poll_and_time);
}

static void
finish_work (GtkWidget *window)
{
  for (guint quiet_frames = 0; quiet_frames < SETTLING_FRAMES; quiet_frames++)
    {
      for (; ember_jobs_running () > 0; quiet_frames = 0)
        g_main_context_iteration (NULL, TRUE);
      await_frame (window);
    }
}

static void
print_stall (GtkWidget *window, const char *work)
{
  finish_work (window);
  printf ("%s %f\n", work, (double) longest_stall / G_TIME_SPAN_SECOND);
  start_watching ();
}

static void
zoom (gpointer document, double progress)
{
  ember_document_set_viewport (document, sweep (ember_document_get_profile (document)->span, progress));
}

static void
search (GtkWidget *window, EmberDocument *document)
{
  gtk_widget_activate_action (window, "win.find", NULL);
  gtk_editable_set_text (GTK_EDITABLE (gtk_root_get_focus (GTK_ROOT (window))), "a");
  while (!ember_document_get_lit_title (document))
    g_main_context_iteration (NULL, TRUE);
  ember_document_step (document, 1);
}

/* The sentence is the pane's first label. */
static gboolean
shows_sentence (GtkWidget *window)
{
  GtkWidget *pane = ember_find_widget (window, EMBER_TYPE_EXPLANATION_PANE);
  GtkLabel *label = pane ? ember_find_widget (pane, GTK_TYPE_LABEL) : NULL;

  return label && g_str_has_prefix (gtk_label_get_text (label), "A step takes");
}

static void
await_sentence (GtkWidget *window)
{
  while (!shows_sentence (window))
    g_main_context_iteration (NULL, TRUE);
  await_frame (window);
}

/* As the Compare dialog does with an open tab. */
static GPtrArray *
make_side (EmberDocument *document)
{
  GPtrArray *side = ember_documents_new ();

  g_ptr_array_add (side, ember_document_open (ember_loader_copy (ember_document_get_loader (document)),
                                              ember_document_get_profile (document)));
  return side;
}

static void
use (GtkWidget *window, EmberDocument *document)
{
  print_stall (window, "loading");
  print_pace (window, zoom, document);
  start_watching ();
  ember_document_toggle_path (document);
  ember_document_set_range (document, (EmberRange){ 0, ember_document_get_profile (document)->span / 2 });
  print_stall (window, "explaining");
  ember_document_toggle_path (document);
  ember_document_set_range (document, EMBER_ALL_TIME);
  gtk_widget_activate_action (window, "win.show-nth-page", "i", 1);
  finish_work (window);
  start_watching ();
  ember_query_bar_group_by (ember_find_widget (window, EMBER_TYPE_QUERY_BAR), &ember_field_thread,
                            &ember_field_short_name);
  finish_work (window);
  /* These take a pass over the profile on first use. */
  ember_query_bar_group_by (ember_find_widget (window, EMBER_TYPE_QUERY_BAR), &ember_field_operator,
                            &ember_field_shape);
  print_stall (window, "regrouping");
  for (int page = 0; page < MAX_PAGES; page++)
    {
      gtk_widget_activate_action (window, "win.show-nth-page", "i", page);
      finish_work (window);
    }
  print_stall (window, "opening each page of");
  search (window, document);
  print_stall (window, "searching");
  ember_window_add_tab (EMBER_WINDOW (window), ember_tab_new (make_side (document), make_side (document)));
  print_stall (window, "comparing");
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, ==, 3);

  g_autoptr (GTimer) timer = g_timer_new ();
  g_autoptr (AdwApplication) application = ember_application_new ();
  g_autoptr (GFile) file = g_file_new_for_path (argv[2]);
  g_settings_set_int (ember_settings (), "window-width", FULL_WIDTH);
  g_settings_set_int (ember_settings (), "window-height", FULL_HEIGHT);
  g_application_register (G_APPLICATION (application), NULL, NULL);
  g_application_open (G_APPLICATION (application), &file, 1, "");

  GtkWidget *window = GTK_WIDGET (gtk_application_get_active_window (GTK_APPLICATION (application)));
  EmberTab *tab = ember_window_get_current (EMBER_WINDOW (window));
  gboolean awaits_timeline = g_str_equal (argv[1], "timeline") || g_str_equal (argv[1], "zoom");
  do
    await_frame (window);
  while (awaits_timeline
         && !(ember_tab_get_content (tab) && gtk_widget_get_height (GTK_WIDGET (ember_tab_get_content (tab))) > 0));
  start_watching ();
  if (g_str_equal (argv[1], "sentence"))
    await_sentence (window);
  else if (g_str_equal (argv[1], "zoom"))
    {
      printf ("drawn %f\n", g_timer_elapsed (timer, NULL));
      finish_work (window);
      printf ("sentence %s\n", shows_sentence (window) ? "shown" : "missing");
      print_pace (window, zoom, ember_tab_get_documents (tab, 1)->pdata[0]);
    }
  else if (g_str_equal (argv[1], "use"))
    use (window, ember_tab_get_documents (tab, 1)->pdata[0]);
  _exit (fflush (stdout));
}
