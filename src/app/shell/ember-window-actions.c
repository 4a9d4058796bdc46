/* The window's commands, their keys, and dropped files. */
#include "app/shell/ember-compare-dialog.h"
#include "app/shell/ember-help.h"
#include "app/shell/ember-view-keeper.h"
#include "app/shell/ember-window.h"
#include "app/state/ember-job.h"
#include "config.h"
#include "ember-program.h"
#include "render/ember-saved-view.h"
#include "report/ember-export.h"

typedef struct
{
  EmberProfile *profile;
  char *path;
} Export;

static void
open_chosen (GtkWidget *widget, GFile *const *files, guint n_files, gpointer mode)
{
  ember_window_open (EMBER_WINDOW (widget), files, n_files, &(EmberOpenOptions){ GPOINTER_TO_UINT (mode) });
}

static void
open_files (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_choose_to_open (widget, _ ("Open Profiles"), TRUE, open_chosen,
                        GUINT_TO_POINTER (g_str_equal (action, "win.open") ? EMBER_OPEN_APART : EMBER_OPEN_MERGED));
}

static void
open_folder (GtkWidget *widget, const char *action, GVariant *unused)
{
  if (g_str_equal (action, "win.open-job"))
    ember_choose_folder (widget, _ ("Open a Folder as a Job"), open_chosen, GUINT_TO_POINTER (EMBER_OPEN_JOB));
  else if (g_str_equal (action, "win.open-trend"))
    ember_choose_folder (widget, _ ("Open a Folder as a Trend"), open_chosen, GUINT_TO_POINTER (EMBER_OPEN_TREND));
  else
    ember_choose_folder (widget, _ ("Open a Folder"), open_chosen, GUINT_TO_POINTER (EMBER_OPEN_APART));
}

static void
open_uris (GtkWidget *widget, const char *action, GVariant *lines)
{
  g_auto (GStrv) uris = g_strsplit (g_variant_get_string (lines, NULL), "\n", -1);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);

  for (char **uri = uris; *uri; uri++)
    g_ptr_array_add (files, g_file_new_for_uri (*uri));
  ember_window_open (EMBER_WINDOW (widget), (GFile **) files->pdata, files->len, NULL);
}

static void
open_example (GtkWidget *widget, const char *action, GVariant *unused)
{
  g_autofree char *path =
      ember_program_find ("../share/emberline/train-base.json.gz", "../../examples/train-base.json.gz");
  g_autoptr (GFile) file = g_file_new_for_path (path);

  ember_window_open (EMBER_WINDOW (widget), &file, 1, NULL);
}

static void
on_text_pasted (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (EmberWindow) self = data;
  g_autofree char *text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  if (!gtk_window_get_application (GTK_WINDOW (self)))
    return;
  if (!text || !*text)
    {
      ember_toast (GTK_WIDGET (self), _ ("The clipboard holds no text"));
      return;
    }

  GPtrArray *documents = ember_documents_new ();
  g_ptr_array_add (documents, ember_document_open (ember_loader_new_for_text (text), NULL));
  ember_window_show_error (self, NULL);
  ember_window_add_tab (self, ember_tab_new (NULL, documents));
}

static void
paste (GtkWidget *widget, const char *action, GVariant *unused)
{
  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (widget), NULL, on_text_pasted, g_object_ref (widget));
}

static void
compare (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberCompareDialog *dialog = ember_compare_dialog_show (ember_window_get_tabs (EMBER_WINDOW (widget)));

  g_signal_connect_object (dialog, "chosen", G_CALLBACK (ember_window_add_tab), widget, G_CONNECT_SWAPPED);
}

static void
reload (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_tab_reload (ember_window_get_current (EMBER_WINDOW (widget)));
}

static void
close_tab (GtkWidget *widget, const char *action, GVariant *unused)
{
  AdwTabView *tabs = ember_window_get_tabs (EMBER_WINDOW (widget));

  if (adw_tab_view_get_selected_page (tabs))
    adw_tab_view_close_page (tabs, adw_tab_view_get_selected_page (tabs));
}

/* "win.find" is the content's "content.find", so that its key works wherever the focus is. */
static void
pass_to_content (GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberTab *tab = ember_window_get_current (EMBER_WINDOW (widget));
  g_autofree char *name = g_strconcat ("content", strchr (action, '.'), NULL);

  if (tab && ember_tab_get_content (tab))
    gtk_widget_activate_action_variant (GTK_WIDGET (ember_tab_get_content (tab)), name, parameter);
}

static gpointer
write_trace (gpointer input, GCancellable *cancellable, GError **error)
{
  const Export *export = input;
  g_autoptr (EmberOutput) output = ember_output_new_for_file (export->path, error);

  if (output && ember_export_choose (export->path) (export->profile, EMBER_ALL_TIME, output, cancellable, error))
    ember_output_finish (output, error);
  return NULL;
}

static void
report_export (gpointer window, gpointer result, const GError *error)
{
  if (error)
    ember_show_error (window, error->message);
  else
    ember_toast (window, _ ("Saved"));
}

static void
free_export (gpointer data)
{
  Export *export = data;

  ember_profile_unref (export->profile);
  g_free (export->path);
  g_free (export);
}

static void
start_export (GtkWidget *tab, GFile *const *files, guint n_files, gpointer unused)
{
  static const EmberJobType type = { write_trace, report_export, free_export };
  const Export export = { ember_profile_ref (
                              ember_document_get_profile (ember_tab_get_documents (EMBER_TAB (tab), 1)->pdata[0])),
                          g_file_get_path (files[0]) };

  ember_job_run_to_end (&type, gtk_widget_get_root (tab), g_memdup2 (&export, sizeof export));
}

static void
export_trace (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTab *tab = ember_window_get_current (EMBER_WINDOW (widget));
  g_autofree char *title =
      g_strdup_printf (_ ("Export “%s” as a Trace"),
                       ember_loader_get_title (ember_document_get_loader (ember_tab_get_documents (tab, 1)->pdata[0])));

  ember_choose_to_save (GTK_WIDGET (tab), title, "trace.json.gz", start_export, NULL);
}

static void
write_view (GtkWidget *tab, GFile *const *files, guint n_files, gpointer unused)
{
  g_autoptr (GError) error = NULL;

  ember_view_keeper_save_as (EMBER_TAB (tab), files[0], &error);
  report_export (tab, NULL, error);
}

static void
save_view (GtkWidget *widget, const char *action, GVariant *unused)
{
  EmberTab *tab = ember_window_get_current (EMBER_WINDOW (widget));
  const char *title = ember_loader_get_title (ember_document_get_loader (ember_tab_get_documents (tab, 1)->pdata[0]));
  g_autofree char *name =
      g_strconcat (title, ember_tab_get_documents (tab, 0)->len ? "-compared" : "", EMBER_VIEW_SUFFIX, NULL);

  ember_choose_to_save (GTK_WIDGET (tab), _ ("Save View"), name, write_view, NULL);
}

static void
apply_view (GtkWidget *tab, GFile *const *files, guint n_files, gpointer unused)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GKeyFile) view = ember_view_file_read (files[0], &error);

  if (view)
    ember_view_keeper_apply (EMBER_TAB (tab), view);
  else
    ember_show_error (tab, error->message);
}

static void
open_view (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_choose_to_open (GTK_WIDGET (ember_window_get_current (EMBER_WINDOW (widget))), _ ("Open View"), FALSE,
                        apply_view, NULL);
}

static void
dismiss_error (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_window_show_error (EMBER_WINDOW (widget), NULL);
}

/* Built on demand: as gtk/help-overlay.ui it would be built at every start. */
static void
show_shortcuts (GtkWidget *widget, const char *action, GVariant *unused)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (EMBER_RESOURCES "shortcuts.ui");
  GtkWindow *shortcuts = GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts"));

  g_object_set (shortcuts, "transient-for", widget, "destroy-with-parent", TRUE, NULL);
  gtk_window_present (shortcuts);
}

static void
show_help (GtkWidget *widget, const char *action, GVariant *unused)
{
  ember_help_show (GTK_WINDOW (widget));
}

static void
show_about (GtkWidget *widget, const char *action, GVariant *unused)
{
  adw_show_about_window (GTK_WINDOW (widget), "application-name", "Emberline", "application-icon", EMBER_APP_ID,
                         "version", EMBER_VERSION, "developer-name", _ ("The Emberline contributors"), "comments",
                         _ ("View CPU and GPU profiles"), "license-type", GTK_LICENSE_MIT_X11, "translator-credits",
                         _ ("translator-credits"), NULL);
}

static const struct
{
  const char *name;
  GtkWidgetActionActivateFunc activate;
  const char *keys;
  gboolean needs_profile;
} actions[] = {
  { "win.open", open_files, "<Control>o" },
  { "win.open-merged", open_files, "<Control><Shift>o" },
  { "win.open-folder", open_folder },
  { "win.open-trend", open_folder, "<Control>t" },
  { "win.open-job", open_folder, "<Control>j" },
  { "win.example", open_example },
  { "win.paste", paste, "<Control>v" },
  { "win.compare", compare, "<Control>d" },
  { "win.close-tab", close_tab, "<Control>w" },
  { "win.dismiss-error", dismiss_error },
  { "win.shortcuts", show_shortcuts, "<Control>question" },
  { "win.help", show_help, "F1" },
  { "win.about", show_about },
  { "win.reload", reload, "<Control>r|F5", TRUE },
  { "win.find", pass_to_content, "<Control>f", TRUE },
  { "win.save-image", pass_to_content, "<Control>s", TRUE },
  { "win.toggle-panel", pass_to_content, "F9", TRUE },
  { "win.open-view", open_view, NULL, TRUE },
  { "win.save-view", save_view, "<Control><Shift>s", TRUE },
  { "win.export", export_trace, "<Control>e", TRUE },
};

void
ember_window_install_actions (GtkWidgetClass *klass)
{
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (klass, actions[i].name, NULL, actions[i].activate);
      if (actions[i].keys)
        ember_bind_keys (klass, actions[i].keys, actions[i].name, NULL);
    }
  gtk_widget_class_install_action (klass, "win.open-uri", "s", open_uris);
  gtk_widget_class_install_action (klass, "win.show-nth-page", "i", pass_to_content);
  for (int i = 0; i < 9; i++)
    gtk_widget_class_add_binding_action (klass, GDK_KEY_1 + (guint) i, GDK_CONTROL_MASK, "win.show-nth-page", "i", i);
  ember_bind_keys (klass, "<Control>q", "window.close", NULL);
}

void
ember_window_update_actions (EmberWindow *self)
{
  EmberTab *tab = ember_window_get_current (self);

  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    if (actions[i].needs_profile)
      gtk_widget_action_set_enabled (GTK_WIDGET (self), actions[i].name, tab && ember_tab_get_content (tab));
  if (tab && ember_tab_get_documents (tab, 1)->len == 0)
    for (const char *const *name = (const char *const[]){ "win.export", "win.open-view", "win.save-view", NULL }; *name;
         name++)
      gtk_widget_action_set_enabled (GTK_WIDGET (self), *name, FALSE);
}

static void
offer_to_open_apart (EmberWindow *self, GFile *const *files)
{
  g_autofree char *first = g_file_get_uri (files[0]), *second = g_file_get_uri (files[1]),
                  *both = g_strconcat (first, "\n", second, NULL);
  AdwToast *toast = adw_toast_new (_ ("Comparing the two files"));

  g_object_set (toast, "button-label", _ ("Open Separately"), "action-name", "win.open-uri", "action-target",
                g_variant_new_string (both), NULL);
  ember_show_toast (GTK_WIDGET (self), toast);
}

static gboolean
on_drop (EmberWindow *self, const GValue *value)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new ();

  for (const GSList *link = g_value_get_boxed (value); link; link = link->next)
    g_ptr_array_add (files, link->data);
  ember_window_open (self, (GFile **) files->pdata, files->len,
                     &(EmberOpenOptions){ files->len == 2 ? EMBER_OPEN_COMPARED : EMBER_OPEN_APART });
  if (files->len == 2 && !ember_file_is_view (files->pdata[0]) && !ember_file_is_view (files->pdata[1]))
    offer_to_open_apart (self, (GFile **) files->pdata);
  return files->len > 0;
}

void
ember_window_accept_drops (EmberWindow *self)
{
  GtkDropTarget *target = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_signal_connect_swapped (target, "drop", G_CALLBACK (on_drop), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (target));
}
