#include "app/widgets/ember-ui.h"

#include "app/widgets/ember-focus-names.h"
#include "base/ember-escape.h"

enum
{
  LONG_TEXT_BYTES = 40,
  LEAST_WRAPPED_CHARS = 16,
  MAX_LABEL_CHARS = 60,
  MAX_VALUE_CHARS = 600,
  MAX_SHEET_LINES = 300,
  LABEL_WIDTH_CHARS = 18,
  SHORT_VALUE_CHARS = 10 /* beside no more than this, a label may be twice as wide */
};

void
ember_prepare_window (gpointer window)
{
  ember_set_css_class (window, "ember-opaque", !gdk_display_is_composited (gtk_widget_get_display (window)));
  ember_name_focused_buttons (window);
}

GtkWidget *
ember_label_new (const char *text, glong max_chars, const char *css_class)
{
  g_autofree char *visible = ember_visible_text (text, max_chars);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", visible, "xalign", 0.0, "yalign", 0.0, "wrap", TRUE,
                                   "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable", TRUE, NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));
  gtk_label_set_attributes (GTK_LABEL (label), attributes);
  /* With no least width, GTK measures a text by breaking it after every letter, which is slow. */
  if (strlen (visible) > LONG_TEXT_BYTES)
    gtk_label_set_width_chars (GTK_LABEL (label), LEAST_WRAPPED_CHARS);
  /* Tab would otherwise stop at every label. Ctrl+C copies the whole sheet. */
  gtk_widget_set_can_focus (label, FALSE);
  if (css_class)
    gtk_widget_add_css_class (label, css_class);
  return label;
}

GtkWidget *
ember_line_label_new (const char *text, const char *css_class)
{
  g_autofree char *visible = ember_visible_text (text, MAX_VALUE_CHARS);

  return g_object_new (GTK_TYPE_LABEL, "label", visible, "tooltip-text", visible, "xalign", 0.0, "ellipsize",
                       PANGO_ELLIPSIZE_END, "css-classes", (const char *[]){ css_class, NULL }, NULL);
}

void
ember_set_accessible_name (gpointer widget, const char *name)
{
  gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

void
ember_set_tooltip (gpointer widget, const char *name)
{
  gtk_widget_set_tooltip_text (widget, name);
  ember_set_accessible_name (widget, name);
}

void
ember_set_css_class (gpointer widget, const char *css_class, gboolean is_set)
{
  if (is_set)
    gtk_widget_add_css_class (widget, css_class);
  else
    gtk_widget_remove_css_class (widget, css_class);
}

GtkWidget *
ember_button_new (const char *icon_name, const char *text, GCallback clicked, gpointer owner)
{
  GtkWidget *button = icon_name ? gtk_button_new_from_icon_name (icon_name) : gtk_button_new_with_label (text);

  if (icon_name)
    ember_set_tooltip (button, text);
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  g_signal_connect_object (button, "clicked", clicked, owner, G_CONNECT_SWAPPED);
  return button;
}

GtkWidget *
ember_drop_down_new (const char *name, const char *const *choices, GCallback changed, gpointer owner)
{
  GtkWidget *drop_down = gtk_drop_down_new_from_strings (choices);

  ember_set_tooltip (drop_down, name);
  g_signal_connect_object (drop_down, "notify::selected", changed, owner, G_CONNECT_SWAPPED);
  return drop_down;
}

void
ember_box_clear (GtkBox *box)
{
  for (GtkWidget *child; (child = gtk_widget_get_last_child (GTK_WIDGET (box)));)
    gtk_box_remove (box, child);
}

void
ember_list_box_clear (GtkListBox *list)
{
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index (list, 0));)
    gtk_list_box_remove (list, GTK_WIDGET (row));
}

typedef struct
{
  GtkWidget *widget;
  void (*func) (GtkWidget *widget);
} Postponed;

static gboolean
run_postponed (gpointer data)
{
  g_autofree Postponed *postponed = data;
  g_autoptr (GtkWidget) widget = postponed->widget;

  if (gtk_widget_get_root (widget))
    postponed->func (widget);
  return G_SOURCE_REMOVE;
}

/* A tick comes before its frame is drawn, and an idle added then comes after. */
static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer func)
{
  g_idle_add_full (G_PRIORITY_DEFAULT, run_postponed,
                   g_memdup2 (&(Postponed){ g_object_ref (widget), func }, sizeof (Postponed)), NULL);
  return G_SOURCE_REMOVE;
}

void
ember_after_frame (gpointer widget, void (*func) (GtkWidget *widget))
{
  if (gtk_widget_get_mapped (widget))
    gtk_widget_add_tick_callback (widget, on_tick, func, NULL);
  else
    func (widget);
}

void
ember_bind_keys (GtkWidgetClass *klass, const char *shortcuts, const char *action, GVariant *parameter)
{
  g_autoptr (GtkShortcut) shortcut =
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (shortcuts), gtk_named_action_new (action));

  gtk_shortcut_set_arguments (shortcut, parameter);
  gtk_widget_class_add_shortcut (klass, shortcut);
}

GtkWidget *
ember_figure_new (const char *title, const char *value)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 5);

  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", title, "css-classes",
                                               (const char *[]){ "dim-label", NULL }, NULL));
  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_LABEL, "label", value, "css-classes",
                                               (const char *[]){ "ember-figure", NULL }, NULL));
  return box;
}

static void
add_line (GtkGrid *grid, const char *label, const char *value, GtkWidget *suffix)
{
  GtkWidget *last = gtk_widget_get_last_child (GTK_WIDGET (grid)),
            *title = ember_label_new (label, MAX_LABEL_CHARS, "dim-label"),
            *text = ember_label_new (value, MAX_VALUE_CHARS, "numeric");
  int row = -1;

  if (last)
    gtk_grid_query_child (grid, last, NULL, &row, NULL, NULL);
  g_object_set (title, "max-width-chars", LABEL_WIDTH_CHARS * (strlen (value) <= SHORT_VALUE_CHARS ? 2 : 1),
                "width-chars", (int) MIN (g_utf8_strlen (label, -1), LABEL_WIDTH_CHARS - 4), NULL);
  gtk_widget_set_hexpand (text, TRUE);
  /* A label in a taller script would otherwise sit below its value. */
  gtk_widget_set_valign (title, GTK_ALIGN_BASELINE);
  gtk_widget_set_valign (text, GTK_ALIGN_BASELINE);
  gtk_grid_set_row_baseline_position (grid, row + 1, GTK_BASELINE_POSITION_TOP);
  gtk_grid_attach (grid, title, 0, row + 1, 1, 1);
  gtk_grid_attach (grid, text, 1, row + 1, suffix ? 1 : 2, 1);
  if (suffix)
    gtk_grid_attach (grid, suffix, 2, row + 1, 1, 1);
}

void
ember_box_append_sheet (GtkBox *box, const EmberTable *table, EmberSuffixFunc make_suffix, gpointer data)
{
  enum
  {
    SECTION,
    LABEL,
    VALUE
  };
  guint count = ember_table_count_rows (table);
  GtkGrid *grid = NULL;

  for (guint row = 0; row < MIN (count, MAX_SHEET_LINES); row++)
    {
      const char *section = ember_table_get (table, row, SECTION).text;

      if (!grid || !g_str_equal (section, ember_table_get (table, row - 1, SECTION).text))
        {
          if (*section)
            gtk_box_append (box, ember_label_new (section, 2L * MAX_LABEL_CHARS, "ember-heading"));
          grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);
          gtk_box_append (box, GTK_WIDGET (grid));
        }
      add_line (grid, ember_table_get (table, row, LABEL).text, ember_table_get (table, row, VALUE).text,
                make_suffix ? make_suffix (table, row, data) : NULL);
    }
  if (count > MAX_SHEET_LINES)
    gtk_box_append (box, ember_label_new (_ ("There is more; a copy holds it all."), 0, "dim-label"));
}

gpointer
ember_find_widget (GtkWidget *root, GType type)
{
  for (GtkWidget *at = root; at;)
    {
      if (gtk_widget_get_mapped (at) && G_TYPE_CHECK_INSTANCE_TYPE (at, type))
        return at;
      if (gtk_widget_get_mapped (at) && gtk_widget_get_first_child (at))
        {
          at = gtk_widget_get_first_child (at);
          continue;
        }
      while (at != root && !gtk_widget_get_next_sibling (at))
        at = gtk_widget_get_parent (at);
      at = at == root ? NULL : gtk_widget_get_next_sibling (at);
    }
  return NULL;
}

GtkWidget *
ember_scroller_new (GtkWidget *child)
{
  GtkWidget *viewport = g_object_new (GTK_TYPE_VIEWPORT, "child", child, "scroll-to-focus", TRUE, NULL);

  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", viewport, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand",
                       TRUE, NULL);
}

void
ember_install_actions (GtkWidgetClass *klass, const EmberKeyedAction *actions, guint count)
{
  for (const EmberKeyedAction *action = actions; action < actions + count; action++)
    {
      gtk_widget_class_install_action (klass, action->name, action->back_keys ? "i" : NULL, action->activate);
      if (action->keys)
        ember_bind_keys (klass, action->keys, action->name, action->back_keys ? g_variant_new_int32 (1) : NULL);
      if (action->back_keys)
        ember_bind_keys (klass, action->back_keys, action->name, g_variant_new_int32 (-1));
    }
}
