/* Finding what a user would see. */
#include "ember-drive.h"

static void
collect (GtkWidget *widget, const char *type_name, GPtrArray *found)
{
  if (!gtk_widget_get_mapped (widget))
    return;
  if (g_type_from_name (type_name) && G_TYPE_CHECK_INSTANCE_TYPE (widget, g_type_from_name (type_name)))
    g_ptr_array_add (found, widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child; child = gtk_widget_get_next_sibling (child))
    collect (child, type_name, found);
}

GPtrArray *
ember_drive_list (gpointer root, const char *type_name)
{
  GPtrArray *found = g_ptr_array_new ();

  collect (root, type_name, found);
  return found;
}

static gboolean
reads (GtkWidget *widget, const char *text)
{
  return g_strcmp0 (GTK_IS_LABEL (widget) ? gtk_label_get_text (GTK_LABEL (widget))
                                          : gtk_widget_get_tooltip_text (widget),
                    text)
         == 0;
}

static gpointer
await_widget (gpointer root, const char *type_name, const char *text)
{
  for (gint64 since = g_get_monotonic_time ();; ember_drive_iterate (since, text ? text : type_name))
    {
      g_autoptr (GPtrArray) widgets = ember_drive_list (root, type_name);

      for (guint i = 0; i < widgets->len; i++)
        if (!text || reads (widgets->pdata[i], text))
          return widgets->pdata[i];
    }
}

gpointer
ember_drive_find (gpointer root, const char *type_name)
{
  return await_widget (root, type_name, NULL);
}

gpointer
ember_drive_find_text (gpointer root, const char *text)
{
  return await_widget (root, "GtkWidget", text);
}

GtkWindow *
ember_drive_peek_dialog (void)
{
  GListModel *windows = gtk_window_get_toplevels ();

  for (guint i = g_list_model_get_n_items (windows); i-- > 0;)
    {
      g_autoptr (GtkWidget) window = g_list_model_get_item (windows, i);

      if (gtk_widget_get_mapped (window) && !EMBER_IS_WINDOW (window))
        return GTK_WINDOW (window);
    }
  return NULL;
}

gpointer
ember_drive_find_dialog (const char *type_name)
{
  GtkWindow *dialog = NULL;

  EMBER_WAIT_UNTIL ((dialog = ember_drive_peek_dialog ()) && g_str_equal (G_OBJECT_TYPE_NAME (dialog), type_name));
  ember_drive_focus (dialog);
  return dialog;
}

gboolean
ember_drive_shows (const char *part)
{
  g_autoptr (GPtrArray) labels = ember_drive_list (ember_window, "GtkLabel");

  for (guint i = 0; i < labels->len; i++)
    if (strstr (gtk_label_get_text (labels->pdata[i]), part))
      return TRUE;
  return FALSE;
}

gpointer
ember_drive_show_page (const char *title)
{
  GtkNotebook *notebook = ember_drive_find (ember_window, "GtkNotebook");

  ember_drive_press (gtk_widget_get_first_child (GTK_WIDGET (notebook)), title);
  return gtk_notebook_get_nth_page (notebook, gtk_notebook_get_current_page (notebook));
}

void
ember_drive_choose_view (const char *title)
{
  GtkWidget *button = ember_drive_find (ember_drive_find (ember_window, "EmberQueryBar"), "GtkMenuButton");

  ember_drive_click (button);
  ember_drive_press (ember_drive_find (button, "GtkPopover"), title);
}

static guint
find_column (EmberTableView *view, const char *id)
{
  g_autoptr (GError) error = NULL;
  guint column = 0;

  ember_table_find_column (ember_table_view_get_table (view), id, &column, &error);
  g_assert_no_error (error);
  return column;
}

const char *
ember_drive_column (EmberTableView *view, const char *id)
{
  static GString *text;
  const EmberTable *table = ember_table_view_get_table (view);

  text = text ? g_string_truncate (text, 0) : g_string_new (NULL);
  for (guint row = 0; row < ember_table_count_rows (table); row++)
    ember_table_format (table, row, find_column (view, id), g_string_append (text, row ? "," : ""));
  return text->str;
}

GtkWidget *
ember_drive_find_cell (EmberTableView *view, guint position, const char *id)
{
  g_autoptr (GPtrArray) cells = ember_drive_list (view, "EmberCellWidget");

  for (guint i = 0; i < cells->len; i++)
    if (GPOINTER_TO_UINT (g_object_get_data (cells->pdata[i], "ember-position")) == position
        && GPOINTER_TO_UINT (g_object_get_data (cells->pdata[i], "ember-column")) == find_column (view, id))
      return cells->pdata[i];
  g_error ("Row %u shows no %s", position, id);
}

EmberTableView *
ember_drive_table (void)
{
  return ember_drive_find (ember_window, "EmberTableView");
}

const char *
ember_drive_values (const char *id)
{
  return ember_drive_column (ember_drive_table (), id);
}

EmberTimeline
ember_drive_timeline (void)
{
  return ember_timeline_view_get_timeline (ember_drive_find (ember_window, "EmberTimelineView"));
}
