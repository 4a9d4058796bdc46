/* Small pieces that many widgets need. */
#pragma once

#include "app/state/ember-settings.h"
#include "app/widgets/ember-ask.h"
#include "report/ember-table.h"

#include <adwaita.h>
#include <glib/gi18n.h>

#define EMBER_RESOURCES "/org/emberline/Emberline/"

/* For each window and dialog, once its template is built. */
void ember_prepare_window (gpointer window);

/* A label for text from a file, which wraps anywhere, is cut at @max_chars, and can be selected. */
GtkWidget *ember_label_new (const char *text, glong max_chars, const char *css_class);
/* @icon_name may be NULL. With an icon, @text is the tooltip and the accessible name. */
GtkWidget *ember_button_new (const char *icon_name, const char *text, GCallback clicked, gpointer owner);
GtkWidget *ember_drop_down_new (const char *name, const char *const *choices, GCallback changed, gpointer owner);
/* A dim title beside its value. */
GtkWidget *ember_figure_new (const char *title, const char *value);
/* A line that is cut to fit, and shown whole as its tooltip. */
GtkWidget *ember_line_label_new (const char *text, const char *css_class);
/* Returns: (nullable): a widget for the end of a sheet's line */
typedef GtkWidget *(*EmberSuffixFunc) (const EmberTable *table, guint row, gpointer data);
/* Appends the rows of @table, whose columns are section, label and value, as a grid under each section's heading. */
void ember_box_append_sheet (GtkBox *box, const EmberTable *table, EmberSuffixFunc make_suffix, gpointer data);
/* Scrolls @child up and down only. */
GtkWidget *ember_scroller_new (GtkWidget *child);
/* Returns: (nullable): the first widget of @type in sight, at or under @root */
gpointer ember_find_widget (GtkWidget *root, GType type);
/* For screen readers. */
void ember_set_accessible_name (gpointer widget, const char *name);
/* The same, and as the tooltip. */
void ember_set_tooltip (gpointer widget, const char *name);
void ember_set_css_class (gpointer widget, const char *css_class, gboolean is_set);
void ember_box_clear (GtkBox *box);
void ember_list_box_clear (GtkListBox *list);
/* Calls @func once the next frame is drawn, or at once if @widget is out of sight; not if it has left its window. */
void ember_after_frame (gpointer widget, void (*func) (GtkWidget *widget));
/* With @back_keys, it takes 1 or -1. */
typedef struct
{
  const char *name;
  GtkWidgetActionActivateFunc activate;
  const char *keys, *back_keys; /* may be NULL */
} EmberKeyedAction;

void ember_install_actions (GtkWidgetClass *klass, const EmberKeyedAction *actions, guint count);
/* Activates @widget's action with @shortcuts such as "w|plus". */
void ember_bind_keys (GtkWidgetClass *klass, const char *shortcuts, const char *action, GVariant *parameter);
