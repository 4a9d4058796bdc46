#include "app/widgets/ember-choices.h"

#include "base/ember-escape.h"

enum
{
  MAX_HEIGHT = 250,
  MAX_CHARS = 200,
  MIN_WIDTH_CHARS = 14,
  MAX_WIDTH_CHARS = 48,
  PAGE_ROWS = 8
};

struct _EmberChoices
{
  AdwBin parent_instance;
  GtkListBox *list;
  GtkAdjustment *scroll;
  GtkWidget *entry;
  int count;
};

G_DEFINE_FINAL_TYPE (EmberChoices, ember_choices, ADW_TYPE_BIN)

static guint chosen_signal;

static const char *
text_of (GtkListBoxRow *row)
{
  return g_object_get_data (G_OBJECT (row), "ember-text");
}

static void
scroll_to_mark (EmberChoices *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  graphene_rect_t bounds;

  /* A heading may stand above it. */
  if (row && gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->list), &bounds))
    gtk_adjustment_clamp_page (self->scroll, bounds.origin.y - 2 * bounds.size.height,
                               bounds.origin.y + bounds.size.height);
}

static void
mark (EmberChoices *self, GtkListBoxRow *row)
{
  gtk_list_box_select_row (self->list, row);
  if (row)
    gtk_accessible_update_relation (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_RELATION_ACTIVE_DESCENDANT, row, -1);
  else
    gtk_accessible_reset_relation (GTK_ACCESSIBLE (self->entry), GTK_ACCESSIBLE_RELATION_ACTIVE_DESCENDANT);
}

static GtkListBoxRow *
make_row (const EmberSuggestion *suggestion)
{
  g_autofree char *label = ember_visible_text (suggestion->label, MAX_CHARS);
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 18, NULL);
  GtkListBoxRow *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focus-on-click", FALSE, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", label, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "width-chars", MIN_WIDTH_CHARS, "max-width-chars",
                                     (int) MIN (g_utf8_strlen (label, -1) + 2, MAX_WIDTH_CHARS), NULL));
  if (suggestion->hint)
    gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", suggestion->hint, "css-classes",
                                       (const char *[]){ "dim-label", NULL }, NULL));
  ember_set_accessible_name (row, label);
  g_object_set_data_full (G_OBJECT (row), "ember-text", g_strdup (suggestion->text), g_free);
  g_object_set_data (G_OBJECT (row), "ember-section", (gpointer) suggestion->section);
  return row;
}

static void
set_heading (GtkListBoxRow *row, GtkListBoxRow *before, gpointer unused)
{
  const char *section = g_object_get_data (G_OBJECT (row), "ember-section");

  if (!section || (before && g_strcmp0 (section, g_object_get_data (G_OBJECT (before), "ember-section")) == 0))
    gtk_list_box_row_set_header (row, NULL);
  else if (!gtk_list_box_row_get_header (row))
    gtk_list_box_row_set_header (row, g_object_new (GTK_TYPE_LABEL, "label", _ (section), "xalign", 0.0, "css-classes",
                                                    (const char *[]){ "dim-label", NULL }, NULL));
}

void
ember_choices_set (EmberChoices *self, const GArray *suggestions, const char *marked)
{
  g_autofree char *wanted = g_strdup (marked); /* it may be a row's own */

  mark (self, NULL);
  ember_list_box_clear (self->list);
  self->count = (int) suggestions->len;
  for (guint i = 0; i < suggestions->len; i++)
    {
      GtkListBoxRow *row = make_row (&g_array_index (suggestions, EmberSuggestion, i));

      gtk_list_box_append (self->list, GTK_WIDGET (row));
      if (g_strcmp0 (text_of (row), wanted) == 0)
        mark (self, row);
    }
  gtk_adjustment_set_value (self->scroll, 0);
}

const char *
ember_choices_get_marked (EmberChoices *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  return row ? text_of (row) : NULL;
}

void
ember_choices_step (EmberChoices *self, int count)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  int index = (row ? gtk_list_box_row_get_index (row) : -1) + count;

  if (self->count == 0)
    return;
  mark (self, gtk_list_box_get_row_at_index (self->list, CLAMP (index, 0, self->count - 1)));
  scroll_to_mark (self);
}

static void
choose (EmberChoices *self, GtkListBoxRow *row)
{
  g_autofree char *text = g_strdup (text_of (row));

  g_signal_emit (self, chosen_signal, 0, text);
}

gboolean
ember_choices_take_key (EmberChoices *self, guint key)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    ember_choices_step (self, key == GDK_KEY_Up ? -1 : 1);
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    ember_choices_step (self, key == GDK_KEY_Page_Up ? -PAGE_ROWS : PAGE_ROWS);
  else if (row && (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter))
    choose (self, row);
  else
    return FALSE;
  return TRUE;
}

EmberChoices *
ember_choices_new (GtkWidget *entry, const char *name)
{
  EmberChoices *self = g_object_new (EMBER_TYPE_CHOICES, NULL);

  self->entry = entry;
  ember_set_accessible_name (self->list, name);
  return self;
}

static void
ember_choices_class_init (EmberChoicesClass *klass)
{
  chosen_signal = g_signal_new ("chosen", EMBER_TYPE_CHOICES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                G_TYPE_STRING);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "emberchoices");
}

static void
ember_choices_init (EmberChoices *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, NULL);

  GtkWidget *scroller = ember_scroller_new (GTK_WIDGET (self->list));
  g_object_set (scroller, "propagate-natural-height", TRUE, "propagate-natural-width", TRUE, "max-content-height",
                MAX_HEIGHT, "focusable", FALSE, "vexpand", FALSE, NULL);
  self->scroll = gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller));
  adw_bin_set_child (ADW_BIN (self), scroller);
  gtk_list_box_set_header_func (self->list, set_heading, NULL, NULL);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (choose), self);
}
