#include "app/widgets/ember-ask.h"

#include "base/ember-escape.h"

#include <glib/gi18n.h>

enum
{
  MAX_TOAST_CHARS = 120
};

typedef struct
{
  GtkWidget *widget;
  EmberChosenFunc chosen;
  gpointer data;
} Choice;

/* Returns: (nullable): the main window, unless it has closed */
static GtkWindow *
window_of (GtkWidget *widget)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (widget));

  while (window && !GTK_IS_APPLICATION_WINDOW (window))
    window = gtk_window_get_transient_for (window);
  return window && gtk_window_get_application (window) ? window : NULL;
}

void
ember_show_toast (GtkWidget *widget, AdwToast *toast)
{
  if (window_of (widget))
    g_signal_emit_by_name (window_of (widget), "show-toast", toast);
  g_object_unref (toast);
}

void
ember_toast (GtkWidget *widget, const char *text)
{
  g_autofree char *visible = ember_visible_text (text, MAX_TOAST_CHARS);
  g_autofree char *markup = g_markup_escape_text (visible, -1);

  ember_show_toast (widget, adw_toast_new (markup));
}

void
ember_copy_text (GtkWidget *widget, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  ember_toast (widget, _ ("Copied"));
}

void
ember_show_error (GtkWidget *widget, const char *text)
{
  g_autofree char *visible = ember_visible_text (text, 0);

  /* A file may still be being written when the window has closed. */
  if (window_of (widget))
    g_signal_emit_by_name (window_of (widget), "show-error", text);
  else
    g_printerr ("emberline: %s\n", visible);
}

static gboolean
is_open_as_profile (GtkWidget *widget, GFile *file)
{
  gboolean is_open = FALSE;

  g_signal_emit_by_name (window_of (widget), "shows-file", file, &is_open);
  return is_open;
}

static void
on_response (GtkFileChooser *chooser, int response, gpointer data)
{
  g_autofree Choice *choice = data;
  g_autoptr (GListModel) list = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files (chooser) : NULL;
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  gboolean is_saving = gtk_file_chooser_get_action (chooser) == GTK_FILE_CHOOSER_ACTION_SAVE;
  GtkWidget *widget = choice->widget;

  g_clear_weak_pointer (&choice->widget);
  for (guint i = 0; list && i < g_list_model_get_n_items (list); i++)
    g_ptr_array_add (files, g_list_model_get_item (list, i));
  g_object_unref (chooser);
  if (!widget || !window_of (widget) || files->len == 0)
    return;

  if (is_saving && !g_file_peek_path (files->pdata[0]))
    ember_show_error (widget, _ ("Choose a local folder to save in"));
  else if (is_saving && is_open_as_profile (widget, files->pdata[0]))
    {
      g_autofree char *message = g_strdup_printf (_ ("%s: This is the profile being read; choose another name"),
                                                  g_file_peek_path (files->pdata[0]));

      ember_show_error (widget, message);
    }
  else
    choice->chosen (widget, (GFile **) files->pdata, files->len, choice->data);
}

static GtkFileChooser *
make_chooser (GtkWidget *widget, const char *title, GtkFileChooserAction action, EmberChosenFunc chosen, gpointer data)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new (title, GTK_WINDOW (gtk_widget_get_root (widget)), action, NULL, NULL);
  Choice *choice = g_memdup2 (&(Choice){ NULL, chosen, data }, sizeof (Choice));

  g_set_weak_pointer (&choice->widget, widget);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect (chooser, "response", G_CALLBACK (on_response), choice);
  return GTK_FILE_CHOOSER (chooser);
}

void
ember_choose_to_open (GtkWidget *widget, const char *title, gboolean several, EmberChosenFunc chosen, gpointer data)
{
  GtkFileChooser *chooser = make_chooser (widget, title, GTK_FILE_CHOOSER_ACTION_OPEN, chosen, data);

  gtk_file_chooser_set_select_multiple (chooser, several);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
ember_choose_folder (GtkWidget *widget, const char *title, EmberChosenFunc chosen, gpointer data)
{
  gtk_native_dialog_show (
      GTK_NATIVE_DIALOG (make_chooser (widget, title, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, chosen, data)));
}

void
ember_choose_to_save (GtkWidget *widget, const char *title, const char *name, EmberChosenFunc chosen, gpointer data)
{
  GtkFileChooser *chooser = make_chooser (widget, title, GTK_FILE_CHOOSER_ACTION_SAVE, chosen, data);

  gtk_file_chooser_set_current_name (chooser, name);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}
