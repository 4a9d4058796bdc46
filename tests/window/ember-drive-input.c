/* Pointer and keys, through the X server. */
#include "ember-drive.h"

#include <gdk/x11/gdkx.h>
#include <math.h>

void
ember_drive_xdotool (const char *format, ...)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *commands = NULL;
  int status = 0;
  va_list values;

  va_start (values, format);
  commands = g_strdup_vprintf (format, values);
  va_end (values);

  g_autofree char *line = g_strconcat ("xdotool ", commands, NULL);
  g_test_message ("%s", line);
  gdk_display_sync (gdk_display_get_default ());
  if (g_spawn_command_line_sync (line, NULL, NULL, &status, &error))
    g_spawn_check_wait_status (status, &error);
  g_assert_no_error (error);
  ember_drive_settle ();
}

static gulong
id_of (GtkNative *native)
{
  return gdk_x11_surface_get_xid (gtk_native_get_surface (native));
}

void
ember_drive_focus (gpointer window)
{
  EMBER_WAIT_UNTIL (gtk_widget_get_mapped (window) && gdk_surface_get_mapped (gtk_native_get_surface (window)));
  ember_drive_xdotool ("windowraise %lu windowfocus %lu", id_of (window), id_of (window));
}

void
ember_drive_leave_and_return (void)
{
  GtkWindow *other = GTK_WINDOW (gtk_window_new ());

  gtk_window_present (other);
  ember_drive_focus (other);
  EMBER_WAIT_UNTIL (!gtk_window_is_active (GTK_WINDOW (ember_window)));
  gtk_window_destroy (other);
  ember_drive_focus (ember_window);
  EMBER_WAIT_UNTIL (gtk_window_is_active (GTK_WINDOW (ember_window)));
  ember_drive_settle ();
}

void
ember_drive_keys (const char *keys)
{
  ember_drive_xdotool ("key --delay 0 %s", keys);
}

void
ember_drive_type (const char *text)
{
  g_autofree char *quoted = g_shell_quote (text);

  ember_drive_xdotool ("type --delay 0 %s", quoted);
}

void
ember_drive_at (gpointer widget, double x, double y, const char *commands)
{
  GtkNative *native = gtk_widget_get_native (widget);
  graphene_point_t point = { 0 };
  double left = 0, top = 0;

  g_assert_true (
      gtk_widget_compute_point (widget, GTK_WIDGET (native), &GRAPHENE_POINT_INIT ((float) x, (float) y), &point));
  gtk_native_get_surface_transform (native, &left, &top);
  ember_drive_xdotool ("mousemove --window %lu %ld %ld %s", id_of (native), lround (MAX (point.x + left, 0)),
                       lround (MAX (point.y + top, 0)), commands);
}

void
ember_drive_click (gpointer widget)
{
  ember_drive_at (widget, gtk_widget_get_width (widget) / 2.0, gtk_widget_get_height (widget) / 2.0,
                  "click --delay 0 1");
}

void
ember_drive_press (gpointer root, const char *text)
{
  ember_drive_find_text (root, text);
  ember_drive_settle ();
  ember_drive_click (ember_drive_find_text (root, text));
}

void
ember_drive_drag (gpointer widget, double x, double y, double to_x)
{
  ember_drive_at (widget, x, y, "mousedown 1");
  ember_drive_at (widget, (x + to_x) / 2, y, "");
  ember_drive_at (widget, to_x, y, "");
  ember_drive_xdotool ("mouseup 1");
}

void
ember_drive_activate (gpointer widget, const char *action, GVariant *parameter)
{
  g_autoptr (GVariant) held = parameter ? g_variant_ref_sink (parameter) : NULL;

  if (!gtk_widget_activate_action_variant (widget, action, held))
    g_error ("%s has no action %s", G_OBJECT_TYPE_NAME (widget), action);
}

void
ember_drive_choose (const char *path)
{
  GtkWindow *chooser = ember_drive_find_dialog ("GtkFileChooserDialog"),
            *parent = gtk_window_get_transient_for (chooser);
  GtkWidget *accept = gtk_window_get_default_widget (chooser);

  ember_drive_keys (
      gtk_file_chooser_get_action (GTK_FILE_CHOOSER (chooser)) == GTK_FILE_CHOOSER_ACTION_SAVE ? "ctrl+a" : "ctrl+l");
  ember_drive_type (path);
  EMBER_WAIT_UNTIL (gtk_widget_is_sensitive (accept));
  ember_drive_keys ("Return");
  EMBER_WAIT_UNTIL (ember_drive_peek_dialog () != chooser);
  ember_drive_focus (parent);
}

static void
keep_result (GObject *source, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **) kept = g_object_ref (result);
}

char *
ember_drive_read_clipboard (void)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (ember_window));
  g_autoptr (GAsyncResult) result = NULL;

  gdk_clipboard_read_text_async (clipboard, NULL, keep_result, &result);
  EMBER_WAIT_UNTIL (result);

  char *text = gdk_clipboard_read_text_finish (clipboard, result, NULL);
  g_assert_nonnull (text);
  return text;
}
