#include "app/widgets/ember-bar-grid.h"

enum
{
  N_COLUMNS = 4,
  TITLE_CHARS = 22,
  DETAIL_CHARS = 24,
  FIGURE_CHARS = 9
};

GtkGrid *
ember_bar_grid_new (void)
{
  return g_object_new (GTK_TYPE_GRID, "column-spacing", 8, "row-spacing", 2, "css-classes",
                       (const char *[]){ "ember-bars", NULL }, NULL);
}

static int
count_rows (GtkGrid *grid)
{
  GtkWidget *last = gtk_widget_get_last_child (GTK_WIDGET (grid));
  int row = -1;

  if (last)
    gtk_grid_query_child (grid, last, NULL, &row, NULL, NULL);
  return row + 1;
}

void
ember_bar_grid_add_label (GtkGrid *grid, GtkWidget *label)
{
  /* It wraps at whatever width the bars get, and asks for none. */
  g_object_set (label, "max-width-chars", 1, "hexpand", TRUE, NULL);
  gtk_grid_attach (grid, label, 0, count_rows (grid), N_COLUMNS, 1);
}

void
ember_bar_grid_add (GtkGrid *grid, const EmberBarLine *line)
{
  GtkWidget *cells[N_COLUMNS] = {
    ember_line_label_new (line->title, line->is_marked ? "ember-figure" : "numeric"),
    g_object_new (GTK_TYPE_PROGRESS_BAR, "fraction", CLAMP (line->share, 0, 1), "hexpand", TRUE, "valign",
                  GTK_ALIGN_CENTER, NULL),
    ember_line_label_new (line->figure, line->is_marked ? "ember-figure" : "numeric"),
    ember_line_label_new (line->detail ? line->detail : "", "dim-label"),
  };
  int row = count_rows (grid);

  g_object_set (cells[0], "width-chars", TITLE_CHARS / 2, "max-width-chars", TITLE_CHARS, NULL);
  g_object_set (cells[2], "xalign", 1.0, "ellipsize", PANGO_ELLIPSIZE_NONE, "width-chars", FIGURE_CHARS, NULL);
  g_object_set (cells[3], "max-width-chars", DETAIL_CHARS, NULL);
  ember_set_css_class (cells[1], "marked", line->is_marked);
  ember_set_accessible_name (cells[1], line->title);
  for (int i = 0; i < N_COLUMNS; i++)
    {
      if (line->tooltip)
        gtk_widget_set_tooltip_text (cells[i], line->tooltip);
      gtk_grid_attach (grid, cells[i], i, row, 1, 1);
    }
}
