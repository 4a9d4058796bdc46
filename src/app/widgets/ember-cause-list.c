#include "app/widgets/ember-cause-list.h"

#include "base/ember-escape.h"
#include "render/ember-parts.h"

enum
{
  SWATCH_SIZE = 10,
  MAX_NAME_CHARS = 400
};

struct _EmberCauseList
{
  GtkBox parent_instance;
  GtkBox *header;
  GtkListBox *list;
  GtkSizeGroup *columns[EMBER_CAUSE_FIGURES];
  GStrv titles;
  guint n_figures;
};

G_DEFINE_FINAL_TYPE (EmberCauseList, ember_cause_list, GTK_TYPE_BOX)

static guint chosen_signal;

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer part)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  EmberCanvas canvas = { cr };

  ember_theme_init (&canvas.theme, adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style));
  ember_canvas_set_color (&canvas, ember_part_color (&canvas.theme, GPOINTER_TO_UINT (part)), 1);
  cairo_paint (cr);
}

static GtkWidget *
make_swatch (EmberPathPart part)
{
  GtkWidget *swatch = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE, "content-height", SWATCH_SIZE,
                                    "valign", GTK_ALIGN_CENTER, "tooltip-text", ember_path_part_get_title (part), NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (swatch), draw_swatch, GUINT_TO_POINTER (part), NULL);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (gtk_widget_queue_draw), swatch,
                           G_CONNECT_SWAPPED);
  return swatch;
}

static void
append_figure (EmberCauseList *self, GtkBox *box, guint column, const char *text)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 1.0, "margin-start", 8, "css-classes",
                                   (const char *[]){ "numeric", NULL }, NULL);

  gtk_size_group_add_widget (self->columns[column], label);
  gtk_box_append (box, label);
}

void
ember_cause_list_reset (EmberCauseList *self, const char *const *titles)
{
  GtkWidget *first = ember_line_label_new (titles[0], NULL);

  g_strfreev (self->titles);
  self->titles = g_strdupv ((char **) titles);
  self->n_figures = g_strv_length (self->titles) - 1;
  ember_list_box_clear (self->list);
  ember_box_clear (self->header);
  gtk_widget_set_hexpand (first, TRUE);
  gtk_box_append (self->header, first);
  for (guint i = 0; i < self->n_figures; i++)
    append_figure (self, self->header, i, titles[i + 1]);
  ember_set_accessible_name (self->list, titles[0]);
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}

static void
name_row (EmberCauseList *self, GtkListBoxRow *row)
{
  GtkWidget *figure = gtk_widget_get_last_child (gtk_list_box_row_get_child (row));
  g_autoptr (GString) spoken = g_string_new (NULL);

  for (guint i = self->n_figures; i > 0; i--, figure = gtk_widget_get_prev_sibling (figure))
    {
      g_autofree char *text = g_strdup_printf (", %s %s", self->titles[i], gtk_label_get_text (GTK_LABEL (figure)));

      g_string_prepend (spoken, text);
    }
  g_string_prepend (spoken, g_object_get_data (G_OBJECT (row), "ember-name"));
  ember_set_accessible_name (row, spoken->str);
}

/* The operator gives way first. The host's long names tend to start alike, so their middle does. */
static GtkWidget *
make_name (const EmberCauseLine *line)
{
  g_autofree char *name = ember_visible_text (line->name, MAX_NAME_CHARS),
                  *whole = g_strjoin ("   ", name, line->operator_name, NULL);
  g_autofree char *full =
      line->operator_name ? g_strjoin (" › ", line->operator_name, line->full_name, NULL) : g_strdup (line->full_name);
  g_autofree char *tooltip = ember_visible_text (full, MAX_NAME_CHARS);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *dim = pango_attr_foreground_alpha_new (G_MAXUINT16 / 5 * 3);
  GtkWidget *label = ember_line_label_new (whole, NULL);

  dim->start_index = (guint) strlen (name);
  pango_attr_list_insert (attributes, dim);
  g_object_set (label, "attributes", attributes, "tooltip-text", tooltip, "ellipsize",
                line->part == EMBER_PATH_HOST || line->part == EMBER_N_PATH_PARTS ? PANGO_ELLIPSIZE_MIDDLE
                                                                                  : PANGO_ELLIPSIZE_END,
                NULL);
  return label;
}

void
ember_cause_list_add (EmberCauseList *self, const EmberCauseLine *line)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 6, NULL);
  GtkBox *names = g_object_new (GTK_TYPE_BOX, "spacing", 6, "hexpand", TRUE, NULL);
  GtkWidget *name = make_name (line), *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  if (line->part < EMBER_N_PATH_PARTS)
    gtk_box_append (names, make_swatch (line->part));
  gtk_box_append (names, name);
  if (line->is_inferred)
    gtk_box_append (
        names,
        g_object_new (GTK_TYPE_LABEL, "label", _ ("inferred"), "valign", GTK_ALIGN_CENTER, "tooltip-text",
                      _ ("The file does not record the wait that puts this on the path; it follows from the timing"),
                      "css-classes", (const char *[]){ "ember-tag", NULL }, NULL));
  gtk_box_append (box, GTK_WIDGET (names));
  for (guint i = 0; i < self->n_figures; i++)
    append_figure (self, box, i, line->figures[i].text);
  g_object_set_data_full (
      G_OBJECT (row), "ember-name",
      g_strjoin (", ", gtk_label_get_text (GTK_LABEL (name)), line->is_inferred ? _ ("inferred") : NULL, NULL), g_free);
  name_row (self, GTK_LIST_BOX_ROW (row));
  gtk_list_box_append (self->list, row);
  gtk_widget_set_visible (GTK_WIDGET (self), TRUE);
}

guint
ember_cause_list_add_rows (EmberCauseList *self, const EmberExplanation *explanation, const char *const *operators,
                           guint limit)
{
  guint count = MIN (explanation->n_rows, limit);

  for (guint i = 0; i < count; i++)
    {
      const EmberPathRow *row = &explanation->rows[i];

      ember_cause_list_add (
          self, &(EmberCauseLine){ row->cause->part,
                                   ember_cause_get_brief_title (row->cause),
                                   ember_cause_get_title (row->cause),
                                   ember_path_row_is_inferred (row),
                                   { ember_format_time (row->time),
                                     ember_format_share (row->time, ember_explanation_get_length (explanation)),
                                     { "…" } },
                                   operators ? operators[i] : NULL });
    }
  return count;
}

void
ember_cause_list_set_last_figure (EmberCauseList *self, guint line, const char *text)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, (int) line);

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (gtk_list_box_row_get_child (row))), text);
  name_row (self, row);
}

static void
on_row_activated (EmberCauseList *self, GtkListBoxRow *row)
{
  g_signal_emit (self, chosen_signal, 0, (guint) gtk_list_box_row_get_index (row));
}

static void
ember_cause_list_finalize (GObject *object)
{
  for (guint i = 0; i < EMBER_CAUSE_FIGURES; i++)
    g_object_unref (EMBER_CAUSE_LIST (object)->columns[i]);
  g_strfreev (EMBER_CAUSE_LIST (object)->titles);
  G_OBJECT_CLASS (ember_cause_list_parent_class)->finalize (object);
}

static void
ember_cause_list_class_init (EmberCauseListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ember_cause_list_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "embercauses");
  chosen_signal = g_signal_new ("chosen", EMBER_TYPE_CAUSE_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                G_TYPE_UINT);
}

static void
ember_cause_list_init (EmberCauseList *self)
{
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
  for (guint i = 0; i < EMBER_CAUSE_FIGURES; i++)
    self->columns[i] = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);
  self->header = g_object_new (GTK_TYPE_BOX, "spacing", 6, "css-classes", (const char *[]){ "dim-label", NULL }, NULL);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->header));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->list));
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
}
