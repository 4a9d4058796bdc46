#include "app/shell/ember-window.h"

#include "app/shell/ember-discard.h"
#include "app/shell/ember-tab-labels.h"
#include "app/shell/ember-view-keeper.h"
#include "app/shell/ember-welcome.h"
#include "app/state/ember-recent.h"
#include "app/widgets/ember-gates-ui.h"
#include "base/ember-escape.h"
#include "config.h"
#include "import/ember-load.h"
#include "render/ember-saved-view.h"

enum
{
  MAX_ERROR_CHARS = 700,
  MAX_ERRORS = 4,
  TOAST_SECONDS = 3,
  MENU_DELAY_MS = 200
};

struct _EmberWindow
{
  AdwApplicationWindow parent_instance;
  /* owned by the template */
  AdwToastOverlay *toasts;
  AdwSplitButton *open_button;
  GtkMenuButton *menu_button;
  GMenuModel *main_menu;
  GtkWidget *error_bar;
  GtkImage *verdict;
  GtkLabel *heading;
  GtkLabel *error_text;
  GtkStack *stack;
  AdwBin *welcome;
  AdwTabView *tabs;

  AdwToast *toast;
  gboolean is_disposed;
};

G_DEFINE_FINAL_TYPE (EmberWindow, ember_window, ADW_TYPE_APPLICATION_WINDOW)

AdwTabView *
ember_window_get_tabs (EmberWindow *self)
{
  return self->tabs;
}

static EmberTab *
tab_at (EmberWindow *self, int index)
{
  return EMBER_TAB (adw_tab_page_get_child (adw_tab_view_get_nth_page (self->tabs, index)));
}

EmberTab *
ember_window_get_current (EmberWindow *self)
{
  AdwTabPage *page = adw_tab_view_get_selected_page (self->tabs);

  return page ? EMBER_TAB (adw_tab_page_get_child (page)) : NULL;
}

static void
show_toast (EmberWindow *self, AdwToast *toast)
{
  if (self->toast)
    adw_toast_dismiss (self->toast);
  g_set_object (&self->toast, toast);
  if (!adw_toast_get_button_label (toast))
    adw_toast_set_timeout (toast, TOAST_SECONDS);
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (toast));
}

void
ember_window_show_error (EmberWindow *self, const char *text)
{
  g_autofree char *visible = ember_visible_text (text ? text : "", MAX_ERROR_CHARS);
  g_auto (GStrv) earlier = g_strsplit (text ? gtk_label_get_text (self->error_text) : "", "\n", -1);
  g_autoptr (GString) lines = g_string_new (visible);

  for (guint i = 0; earlier[i] && i + 1 < MAX_ERRORS; i++)
    if (!g_str_equal (earlier[i], visible))
      g_string_append_printf (lines, "\n%s", earlier[i]);
  gtk_label_set_text (self->error_text, lines->str);
  gtk_widget_set_visible (self->error_bar, text != NULL);
}

/* A single tab has no bar to show its icon. */
static void
show_lone_verdict (EmberWindow *self)
{
  EmberOutcome worst = EMBER_OUTCOME_PASS;
  gboolean has_verdict = adw_tab_view_get_n_pages (self->tabs) == 1 && ember_tab_get_verdict (tab_at (self, 0), &worst);
  g_autofree char *text = g_strdup_printf ("%s: %s", _ ("Gates"), ember_outcome_title (worst));

  gtk_widget_set_visible (GTK_WIDGET (self->verdict), has_verdict);
  gtk_image_set_from_icon_name (self->verdict, ember_outcome_icon (worst));
  gtk_widget_set_css_classes (GTK_WIDGET (self->verdict), (const char *[]){ ember_outcome_css_class (worst), NULL });
  ember_set_tooltip (self->verdict, text);
}

static void
on_tabs_changed (EmberWindow *self)
{
  if (self->is_disposed)
    return;

  EmberTab *tab = ember_window_get_current (self);
  gboolean has_tabs = adw_tab_view_get_n_pages (self->tabs) > 0;
  g_autofree char *name = tab ? ember_tab_get_title (tab) : NULL;
  g_autofree char *title = name ? g_strconcat (name, " – Emberline", NULL) : g_strdup ("Emberline");

  gtk_window_set_title (GTK_WINDOW (self), title);
  ember_tabs_label (self->tabs);
  gtk_label_set_text (self->heading, title);
  show_lone_verdict (self);
  if (has_tabs || !adw_bin_get_child (self->welcome))
    adw_bin_set_child (self->welcome, has_tabs ? NULL : g_object_new (EMBER_TYPE_WELCOME, NULL));
  gtk_stack_set_visible_child (self->stack, has_tabs ? GTK_WIDGET (self->tabs) : GTK_WIDGET (self->welcome));
  ember_window_update_actions (self);
}

static void
show_tab_state (EmberWindow *self, EmberTab *tab)
{
  if (!gtk_widget_is_ancestor (GTK_WIDGET (tab), GTK_WIDGET (self)))
    return;

  AdwTabPage *page = adw_tab_view_get_page (self->tabs, GTK_WIDGET (tab));
  EmberOutcome worst = EMBER_OUTCOME_PASS;
  g_autoptr (GIcon) icon = ember_tab_get_verdict (tab, &worst) ? g_themed_icon_new (ember_outcome_icon (worst)) : NULL;
  g_autofree char *title = ember_tab_get_title (tab);
  g_autofree char *tooltip =
      icon ? g_markup_printf_escaped ("%s\n%s: %s", title, _ ("Gates"), ember_outcome_title (worst))
           : g_markup_escape_text (title, -1);

  g_object_set (page, "tooltip", tooltip, "icon", icon, "loading", ember_tab_get_content (tab) == NULL, NULL);
  on_tabs_changed (self);
}

static void
on_tab_opened (EmberWindow *self, EmberTab *tab)
{
  g_autoptr (GPtrArray) documents = ember_tab_list_documents (tab);

  for (guint i = 0; i < documents->len; i++)
    {
      GPtrArray *files = ember_loader_get_files (ember_document_get_loader (documents->pdata[i]));

      if (files->len == 1)
        ember_recent_add (files->pdata[0]);
    }
  show_tab_state (self, tab);
}

static void
on_tab_closed (EmberWindow *self, const char *error, EmberTab *tab)
{
  if (error)
    ember_window_show_error (self, error);
  if (!gtk_widget_is_ancestor (GTK_WIDGET (tab), GTK_WIDGET (self)))
    return;

  AdwTabPage *page = adw_tab_view_get_page (self->tabs, GTK_WIDGET (tab));
  /* Left to itself, the view would go to a sibling. */
  if (adw_tab_page_get_selected (page) && adw_tab_page_get_parent (page))
    adw_tab_view_set_selected_page (self->tabs, adw_tab_page_get_parent (page));
  adw_tab_view_close_page (self->tabs, page);
}

void
ember_window_add_tab (EmberWindow *self, EmberTab *tab)
{
  /* As a child of the current page, so that closing it, as a bad file does, goes back there. */
  adw_tab_view_set_selected_page (
      self->tabs, adw_tab_view_add_page (self->tabs, GTK_WIDGET (tab), adw_tab_view_get_selected_page (self->tabs)));
  g_signal_connect_object (tab, "changed", G_CALLBACK (show_tab_state), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tab, "opened", G_CALLBACK (on_tab_opened), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tab, "spawned", G_CALLBACK (ember_window_add_tab), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (tab, "closed", G_CALLBACK (on_tab_closed), self, G_CONNECT_SWAPPED);
  ember_view_keeper_attach (tab);
  show_tab_state (self, tab);
  if (ember_tab_get_content (tab))
    ember_content_focus (ember_tab_get_content (tab));
}

/* Returns: (nullable): the tab that reads @file and nothing else */
static EmberTab *
find_tab (EmberWindow *self, GFile *file, EmberFolderUse use)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    if (ember_tab_get_file (tab_at (self, i)) && g_file_equal (ember_tab_get_file (tab_at (self, i)), file)
        && (use == EMBER_FOLDER_EITHER || use == ember_tab_get_folder_use (tab_at (self, i))))
      return tab_at (self, i);
  return NULL;
}

/* Returns: (nullable): what stays the same through links and other names */
static char *
identify (GFile *file)
{
  g_autoptr (GFileInfo) info = g_file_query_info (file, G_FILE_ATTRIBUTE_ID_FILE, G_FILE_QUERY_INFO_NONE, NULL, NULL);

  return info ? g_strdup (g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ID_FILE)) : NULL;
}

static gboolean
is_same_file (gconstpointer one, gconstpointer other)
{
  g_autofree char *a = identify ((GFile *) one), *b = identify ((GFile *) other);

  return a && b ? g_str_equal (a, b) : g_file_equal ((GFile *) one, (GFile *) other);
}

gboolean
ember_window_shows_file (EmberWindow *self, GFile *file)
{
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    {
      g_autoptr (GPtrArray) documents = ember_tab_list_documents (tab_at (self, i));

      for (guint j = 0; j < documents->len; j++)
        if (g_ptr_array_find_with_equal_func (ember_loader_get_files (ember_document_get_loader (documents->pdata[j])),
                                              file, is_same_file, NULL))
          return TRUE;
    }
  return FALSE;
}

static GPtrArray *
load (GFile *const *files, guint n_files, const EmberOpenOptions *options)
{
  GPtrArray *documents = ember_documents_new ();

  g_ptr_array_add (documents, ember_document_open (ember_loader_new (files, n_files, options->encoding), NULL));
  return documents;
}

/* Returns: how many of the first @files are one run; at least 1 */
static guint
count_files_of_run (GFile *const *files, guint n_files)
{
  g_autofree char *first = g_file_get_uri (files[0]);
  guint count = 1;

  for (; count < n_files; count++)
    {
      g_autofree char *next = g_file_get_uri (files[count]);

      if (!ember_files_share_run (first, next))
        break;
    }
  return count;
}

static GPtrArray *
load_each (GFile *const *files, guint n_files, const EmberOpenOptions *options)
{
  GPtrArray *documents = ember_documents_new ();

  for (guint i = 0, count; i < n_files; i += count)
    {
      count = count_files_of_run (files + i, n_files - i);
      g_ptr_array_extend_and_steal (documents, load (files + i, count, options));
    }
  return documents;
}

static EmberFolderUse
get_folder_use (EmberOpenMode mode)
{
  return mode == EMBER_OPEN_JOB     ? EMBER_FOLDER_JOB
         : mode == EMBER_OPEN_TREND ? EMBER_FOLDER_TREND
                                    : EMBER_FOLDER_EITHER;
}

static EmberTab *
open_tab (EmberWindow *self, GFile *const *files, guint n_files, const EmberOpenOptions *options)
{
  guint n_first = count_files_of_run (files, n_files);
  EmberFolderUse use = get_folder_use (options->mode);
  EmberTab *tab =
      (options->mode == EMBER_OPEN_APART || use != EMBER_FOLDER_EITHER) && n_files == 1 && !options->encoding
          ? find_tab (self, files[0], use)
          : NULL;

  if (tab)
    {
      adw_tab_view_set_selected_page (self->tabs, adw_tab_view_get_page (self->tabs, GTK_WIDGET (tab)));
      ember_tab_check_files (tab);
      return tab;
    }
  if (options->mode == EMBER_OPEN_COMPARED && n_first < n_files)
    tab = ember_tab_new (load (files, n_first, options), load_each (files + n_first, n_files - n_first, options));
  else if (use != EMBER_FOLDER_EITHER
           || (options->mode == EMBER_OPEN_APART && g_file_is_native (files[0])
               && g_file_query_file_type (files[0], G_FILE_QUERY_INFO_NONE, NULL) == G_FILE_TYPE_DIRECTORY))
    tab = ember_tab_new_for_folder (files[0], use, options->encoding);
  else
    tab = ember_tab_new (NULL, load (files, n_files, options));
  ember_window_add_tab (self, tab);
  return tab;
}

static GPtrArray *
load_side (GKeyFile *view, const char *side, const GPtrArray *files, const EmberOpenOptions *options)
{
  return (g_key_file_get_boolean (view, side, "Merged", NULL) ? load : load_each) ((GFile **) files->pdata, files->len,
                                                                                   options);
}

/* Returns: (nullable): a tab of the profiles that @view names */
static EmberTab *
open_named (EmberWindow *self, GFile *file, GKeyFile *view, const EmberOpenOptions *options, GError **error)
{
  g_autoptr (GPtrArray) base = ember_view_file_find_profiles (file, view, EMBER_VIEW_BASE, error),
                        files = base ? ember_view_file_find_profiles (file, view, EMBER_VIEW_PROFILE, error) : NULL;

  if (files && files->len == 0)
    ember_window_show_error (self, _ ("This view names no profile. Open one, and then choose Open View."));
  if (!files || files->len == 0)
    return NULL;
  if (base->len == 0)
    return open_tab (self, (GFile **) files->pdata, files->len,
                     &(EmberOpenOptions){ files->len > 1 ? EMBER_OPEN_MERGED : EMBER_OPEN_APART, options->encoding });

  EmberTab *tab = ember_tab_new (load_side (view, EMBER_VIEW_BASE, base, options),
                                 load_side (view, EMBER_VIEW_PROFILE, files, options));
  ember_window_add_tab (self, tab);
  return tab;
}

static void
set_up_tab (EmberWindow *self, EmberTab *tab, GKeyFile *view, const EmberOpenOptions *options)
{
  if (tab && view)
    ember_view_keeper_apply (tab, view);
  if (tab && options->rules)
    ember_gates_follow (GTK_WIDGET (self), ember_tab_get_gates (tab), options->rules);
}

void
ember_window_open (EmberWindow *self, GFile *const *files, guint n_files, const EmberOpenOptions *options)
{
  static const EmberOpenOptions defaults = { EMBER_OPEN_APART };

  options = options ? options : &defaults;
  ember_window_show_error (self, NULL);

  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();
  g_autoptr (GKeyFile) view = NULL;
  for (guint i = 0; i < n_files; i++)
    if (!ember_file_is_view (files[i]))
      g_ptr_array_add (profiles, files[i]);
  for (guint i = 0; i < n_files; i++)
    {
      g_autoptr (GError) error = NULL;
      if (!ember_file_is_view (files[i]))
        continue;

      g_clear_pointer (&view, g_key_file_unref);
      view = ember_view_file_read (files[i], &error);
      if (view && profiles->len == 0)
        set_up_tab (self, open_named (self, files[i], view, options, &error), view, options);
      if (error)
        ember_window_show_error (self, error->message);
    }

  EmberOpenOptions own = *options;
  own.mode = profiles->len < 2 && own.mode == EMBER_OPEN_COMPARED ? EMBER_OPEN_APART : own.mode;

  for (guint i = 0, per_tab; i < profiles->len; i += per_tab)
    {
      GFile **rest = (GFile **) profiles->pdata + i;

      per_tab = get_folder_use (own.mode) != EMBER_FOLDER_EITHER ? 1
                : own.mode == EMBER_OPEN_APART                   ? count_files_of_run (rest, profiles->len - i)
                                                                 : profiles->len;
      set_up_tab (self, open_tab (self, rest, per_tab, &own), view, options);
    }
}

static void
on_active_changed (EmberWindow *self)
{
  if (self->is_disposed || !gtk_window_is_active (GTK_WINDOW (self)))
    return;
  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    ember_tab_check_files (tab_at (self, i));
}

/* There is one window, so a tab that is dragged out of it comes back. */
static AdwTabView *
on_tab_dragged_out (EmberWindow *self)
{
  return self->tabs;
}

static void
close_tab (EmberTab *tab)
{
  g_signal_emit_by_name (tab, "closed", NULL);
}

static gboolean
on_close_page (EmberWindow *self, AdwTabPage *page)
{
  EmberTab *tab = EMBER_TAB (adw_tab_page_get_child (page));

  if (!ember_gatekeeper_is_unsaved (ember_tab_get_gates (tab)))
    return GDK_EVENT_PROPAGATE;
  adw_tab_view_close_page_finish (self->tabs, page, FALSE);
  ember_ask_to_discard (tab, close_tab);
  return GDK_EVENT_STOP;
}

static void
close_window (EmberTab *tab)
{
  gtk_widget_activate_action (GTK_WIDGET (tab), "window.close", NULL);
}

static gboolean
ember_window_close_request (GtkWindow *window)
{
  EmberWindow *self = EMBER_WINDOW (window);
  int width = 0, height = 0;

  for (int i = 0; i < adw_tab_view_get_n_pages (self->tabs); i++)
    if (ember_gatekeeper_is_unsaved (ember_tab_get_gates (tab_at (self, i))))
      {
        ember_ask_to_discard (tab_at (self, i), close_window);
        return GDK_EVENT_STOP;
      }
  gtk_window_get_default_size (window, &width, &height);
  g_settings_set_int (ember_settings (), "window-width", width);
  g_settings_set_int (ember_settings (), "window-height", height);
  g_settings_set_boolean (ember_settings (), "window-maximized", gtk_window_is_maximized (window));
  return GTK_WINDOW_CLASS (ember_window_parent_class)->close_request (window);
}

static void
restore_size (EmberWindow *self)
{
  g_autoptr (GdkMonitor) monitor =
      g_list_model_get_item (gdk_display_get_monitors (gtk_widget_get_display (GTK_WIDGET (self))), 0);
  GdkRectangle screen = { 0, 0, G_MAXINT, G_MAXINT };

  if (monitor)
    gdk_monitor_get_geometry (monitor, &screen);
  gtk_window_set_default_size (GTK_WINDOW (self),
                               MIN (g_settings_get_int (ember_settings (), "window-width"), screen.width),
                               MIN (g_settings_get_int (ember_settings (), "window-height"), screen.height));
  if (g_settings_get_boolean (ember_settings (), "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
}

/* Menus and the icon take milliseconds to make, so the first frame does not wait for them. */
static gboolean
add_trimmings (gpointer data)
{
  EmberWindow *self = data;
  g_autoptr (GMenu) recent = self->is_disposed ? NULL : ember_recent_menu_new ();

  if (recent)
    {
      adw_split_button_set_menu_model (self->open_button, G_MENU_MODEL (recent));
      gtk_menu_button_set_menu_model (self->menu_button, self->main_menu);
      gtk_window_set_default_icon_name (EMBER_APP_ID);
    }
  return G_SOURCE_REMOVE;
}

static void
ember_window_show (GtkWidget *widget)
{
  on_tabs_changed (EMBER_WINDOW (widget));
  GTK_WIDGET_CLASS (ember_window_parent_class)->show (widget);
  g_timeout_add_full (G_PRIORITY_LOW, MENU_DELAY_MS, add_trimmings, g_object_ref (widget), g_object_unref);
}

EmberWindow *
ember_window_new (GtkApplication *application)
{
  return g_object_new (EMBER_TYPE_WINDOW, "application", application, NULL);
}

static void
ember_window_dispose (GObject *object)
{
  EMBER_WINDOW (object)->is_disposed = TRUE;
  g_clear_object (&EMBER_WINDOW (object)->toast);
  G_OBJECT_CLASS (ember_window_parent_class)->dispose (object);
}

static void
ember_window_class_init (EmberWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ember_window_dispose;
  widget_class->show = ember_window_show;
  GTK_WINDOW_CLASS (klass)->close_request = ember_window_close_request;
  gtk_widget_class_set_template_from_resource (widget_class, EMBER_RESOURCES "ember-window.ui");
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, open_button);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, main_menu);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, verdict);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, heading);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, error_bar);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, error_text);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, welcome);
  gtk_widget_class_bind_template_child (widget_class, EmberWindow, tabs);
  gtk_widget_class_bind_template_callback (widget_class, on_tabs_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_close_page);
  gtk_widget_class_bind_template_callback (widget_class, on_tab_dragged_out);
  ember_window_install_actions (widget_class);
  g_signal_new_class_handler ("show-toast", EMBER_TYPE_WINDOW, G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
                              G_CALLBACK (show_toast), NULL, NULL, NULL, G_TYPE_NONE, 1, ADW_TYPE_TOAST);
  g_signal_new_class_handler ("show-error", EMBER_TYPE_WINDOW, G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
                              G_CALLBACK (ember_window_show_error), NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new_class_handler ("shows-file", EMBER_TYPE_WINDOW, G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
                              G_CALLBACK (ember_window_shows_file), NULL, NULL, NULL, G_TYPE_BOOLEAN, 1, G_TYPE_FILE);
}

static void
ember_window_init (EmberWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ember_prepare_window (self);
  ember_window_accept_drops (self);
  restore_size (self);
  g_signal_connect (self, "notify::is-active", G_CALLBACK (on_active_changed), NULL);
}
