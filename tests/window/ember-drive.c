/* The application's life in a test, and waiting for it. */
#include "ember-drive.h"

#include "app/ember-application.h"
#include "app/table/ember-table-view-private.h"

#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

enum
{
  PATIENCE_SECONDS = 120,
  WAKE_MS = 50
};

EmberWindow *ember_window;
gboolean ember_drive_hurries;
static gboolean saw_job;

void
ember_drive_iterate (gint64 since, const char *awaited)
{
  if (g_get_monotonic_time () - since > PATIENCE_SECONDS * G_TIME_SPAN_SECOND)
    g_error ("Gave up waiting at %s", awaited);
  g_main_context_iteration (NULL, TRUE);
  saw_job |= ember_jobs_running () > 0;
}

static void
note_frame (gboolean *is_drawn)
{
  *is_drawn = TRUE;
}

/* GTK holds pointer motion back, and lays widgets out, in step with a window's frames. */
static void
await_frame (GtkWidget *widget)
{
  if (!widget || !gtk_widget_get_mapped (widget))
    return;

  g_autoptr (GtkWidget) window = g_object_ref (widget);
  g_autoptr (GdkFrameClock) clock = g_object_ref (gtk_widget_get_frame_clock (window));
  gboolean is_drawn = FALSE;
  gulong handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (note_frame), &is_drawn);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  EMBER_WAIT_UNTIL (is_drawn || !gtk_widget_get_mapped (window));
  if (g_signal_handler_is_connected (clock, handler))
    g_signal_handler_disconnect (clock, handler);
}

static gboolean
note_idle (gpointer is_idle)
{
  *(gboolean *) is_idle = TRUE;
  return G_SOURCE_REMOVE;
}

/* After the round trip, every event that the X server has made so far is in our queue. */
static void
handle_events (void)
{
  gboolean is_idle = FALSE;

  gdk_display_sync (gdk_display_get_default ());
  g_idle_add_full (GDK_PRIORITY_EVENTS + 1, note_idle, &is_idle, NULL);
  EMBER_WAIT_UNTIL (is_idle);
}

static void
await_frames (void)
{
  await_frame (GTK_WIDGET (ember_drive_peek_dialog ()));
  await_frame (GTK_WIDGET (ember_window));
}

static gboolean
is_adding_rows (void)
{
  g_autoptr (GPtrArray) tables = ember_window ? ember_drive_list (ember_window, "EmberTableView") : g_ptr_array_new ();

  for (guint i = 0; i < tables->len; i++)
    if (((EmberTableView *) tables->pdata[i])->growing)
      return TRUE;
  return FALSE;
}

/* A job's result is laid out in the next frame, which may put off the start of another job until after the second. */
void
ember_drive_settle (void)
{
  handle_events ();
  if (ember_drive_hurries)
    {
      await_frames ();
      return;
    }
  for (guint quiet_frames = 0; quiet_frames < 2; quiet_frames = saw_job ? 0 : quiet_frames + 1)
    {
      EMBER_WAIT_UNTIL (ember_jobs_running () == 0);
      saw_job = is_adding_rows ();
      await_frames ();
      handle_events ();
    }
}

char *
ember_drive_path (const char *name)
{
  g_autofree char *folder = g_build_filename (g_get_home_dir (), g_test_get_path (), NULL);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  return g_build_filename (folder, name, NULL);
}

char *
ember_drive_write (const char *name, const char *text)
{
  char *path = ember_drive_path (name);

  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  return path;
}

void
ember_drive_write_unnoticed (const char *path, const char *text)
{
  g_autofree char *twin = g_build_filename (g_get_home_dir (), "twin", NULL);

  g_assert_no_errno (link (path, twin));

  FILE *file = fopen (twin, "w");
  g_assert_nonnull (file);
  g_assert_cmpint (fputs (text, file), >=, 0);
  g_assert_no_errno (fclose (file));
  g_assert_no_errno (unlink (twin));
}

char *
ember_drive_write_trace (const char *name, guint n_steps, guint gemm_us)
{
  const struct
  {
    const char *category, *name;
    guint start, duration, launch;
    gboolean on_gpu;
  } events[] = {
    { "cpu_op", "forward", 0, 400, 0 },          { "cuda_runtime", "cudaLaunchKernel", 100, 50, 1 },
    { "kernel", "gemm", 200, gemm_us, 1, TRUE }, { "cuda_runtime", "cudaLaunchKernel", 250, 50, 2 },
    { "kernel", "relu", 700, 100, 2, TRUE },     { "gpu_memcpy", "Memcpy DtoH", 900, 50, 3, TRUE },
  };
  g_autoptr (GString) text = g_string_new ("{\"traceEvents\": [");

  for (guint step = 0; step < n_steps; step++)
    for (guint i = 0; i < G_N_ELEMENTS (events); i++)
      {
        g_string_append_printf (text,
                                "%s\n{\"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"ts\": %u, \"dur\": %u, ",
                                step + i ? "," : "", events[i].category, events[i].name,
                                (step + 1) * 1000 + events[i].start, events[i].duration);
        g_string_append (text, events[i].on_gpu ? "\"pid\": 0, \"tid\": 7, \"args\": {\"device\": 0, \"stream\": 7, "
                                                : "\"pid\": 1, \"tid\": 1, \"args\": {");
        g_string_append_printf (text, "\"%s\": %u}}", events[i].launch ? "correlation" : "step",
                                step * 4 + events[i].launch);
      }
  return ember_drive_write (name, g_string_append (text, "]}")->str);
}

void
ember_drive_open (const char *base, const char *path)
{
  g_autoptr (GFile) first = g_file_new_for_path (base ? base : path), second = g_file_new_for_path (path);

  ember_window_open (ember_window, (GFile *[]){ first, second }, base ? 2 : 1,
                     &(EmberOpenOptions){ base ? EMBER_OPEN_COMPARED : EMBER_OPEN_APART });
  ember_drive_settle ();
}

void
ember_drive_open_trace (guint n_steps)
{
  g_autofree char *path = ember_drive_write_trace ("trace.json", n_steps, 300);

  ember_drive_open (NULL, path);
}

void
ember_drive_open_example (const char *base, const char *name)
{
  g_autofree char *base_path = base ? ember_test_example_path (base) : NULL, *path = ember_test_example_path (name);

  ember_drive_open (base_path, path);
}

int
ember_drive_count_tabs (void)
{
  return adw_tab_view_get_n_pages (ember_window_get_tabs (ember_window));
}

EmberTab *
ember_drive_tab (void)
{
  return ember_window_get_current (ember_window);
}

EmberDocument *
ember_drive_document (guint side)
{
  return ember_tab_get_documents (ember_drive_tab (), side)->pdata[0];
}

static void
reset_settings (void)
{
  g_autoptr (GSettingsSchema) schema = NULL;

  g_object_get (ember_settings (), "settings-schema", &schema, NULL);

  g_auto (GStrv) keys = g_settings_schema_list_keys (schema);
  for (char **key = keys; *key; key++)
    g_settings_reset (ember_settings (), *key);
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  return remove (path);
}

static void
run_case (gconstpointer data)
{
  GApplication *application = g_application_get_default ();
  g_autofree char *views = g_build_filename (g_get_user_state_dir (), "emberline", NULL);

  nftw (views, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  reset_settings ();
  /* Most cases read a table. Those about the first page reset this. */
  g_settings_set_string (ember_settings (), "panel-page", "summary");
  g_application_activate (application);
  g_set_weak_pointer (&ember_window, EMBER_WINDOW (gtk_application_get_active_window (GTK_APPLICATION (application))));
  ember_drive_focus (ember_window);
  ((const EmberWindowCase *) data)->run ();
  ember_drive_hurries = FALSE;
  gtk_window_destroy (GTK_WINDOW (ember_window));
  g_clear_weak_pointer (&ember_window);
  ember_drive_settle ();
}

static gboolean
wake (gpointer unused)
{
  return G_SOURCE_CONTINUE;
}

int
ember_drive_main (int argc, char **argv, const EmberWindowCase *cases, guint count)
{
  /* GLib's own isolation would also hide the system's icons and the file chooser's settings. */
  g_autofree char *home = g_dir_make_tmp ("emberline-test-XXXXXX", NULL);

  g_assert_nonnull (home);
  for (const char *const *name = (const char *const[]){ "HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
                                                        "XDG_STATE_HOME", NULL };
       *name; name++)
    g_setenv (*name, home, TRUE);
  setlocale (LC_ALL, "");
  g_test_init (&argc, &argv, NULL);

  g_autoptr (AdwApplication) application = ember_application_new ();
  g_assert_true (g_application_register (G_APPLICATION (application), NULL, NULL));
  g_object_set (gtk_settings_get_default (), "gtk-enable-animations", FALSE, "gtk-cursor-blink", FALSE, NULL);
  g_timeout_add (WAKE_MS, wake, NULL);
  for (guint i = 0; i < count; i++)
    g_test_add_data_func (cases[i].name, &cases[i], run_case);

  int status = g_test_run ();
  nftw (home, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  return status;
}
