#include "app/widgets/ember-legend.h"

#include "render/ember-theme.h"

enum
{
  N_SWATCHES = 4
};

static const struct
{
  guint shade, kind;
  const char *title;
} entries[] = {
  { EMBER_KIND_KERNEL, EMBER_KIND_KERNEL, N_ ("Kernel") },
  { EMBER_SHADE_COMMUNICATION, EMBER_KIND_KERNEL, N_ ("Communication") },
  { EMBER_KIND_MEMCPY, EMBER_KIND_MEMCPY, N_ ("Upload (HtoD), or a copy of no known direction") },
  { EMBER_SHADE_DOWNLOAD, EMBER_KIND_MEMCPY, N_ ("Download (DtoH)") },
  { EMBER_SHADE_DEVICE_COPY, EMBER_KIND_MEMCPY, N_ ("Copy within or between GPUs (DtoD, PtoP)") },
  { EMBER_KIND_MEMSET, EMBER_KIND_MEMSET, N_ ("Memset") },
  { EMBER_KIND_PAGING, EMBER_KIND_PAGING, N_ ("Page fault or migration") },
  { EMBER_KIND_API, EMBER_KIND_API, N_ ("API call") },
  { EMBER_KIND_OP, EMBER_KIND_OP, N_ ("Operator or function") },
  { EMBER_KIND_RANGE, EMBER_KIND_RANGE, N_ ("Range or step") },
  { EMBER_KIND_WAIT, EMBER_KIND_WAIT, N_ ("Wait") },
  { EMBER_KIND_OVERVIEW, EMBER_KIND_OVERVIEW, N_ ("Spans or repeats other work") },
  { EMBER_KIND_MARK, EMBER_KIND_MARK, N_ ("Instant") },
  { EMBER_KIND_OS, EMBER_KIND_OS, N_ ("Call into the operating system") },
  { EMBER_KIND_SAMPLE, EMBER_KIND_SAMPLE, N_ ("CPU sample") },
};

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer shade)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  EmberTheme theme;

  ember_theme_init (&theme, adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style));
  for (int i = 0; i < N_SWATCHES; i++)
    {
      EmberColor color = theme.palette[GPOINTER_TO_UINT (shade)][i * (EMBER_N_TINTS - 1) / (N_SWATCHES - 1)];

      cairo_set_source_rgb (cr, (color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0, (color & 0xff) / 255.0);
      cairo_rectangle (cr, (double) width * i / N_SWATCHES, 0, (double) width / N_SWATCHES, height);
      cairo_fill (cr);
    }
}

GtkWidget *
ember_legend_new (guint kinds)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 10, NULL);
  int row = 0;

  for (guint i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      if (!(kinds & EMBER_KINDS (entries[i].kind)))
        continue;

      GtkDrawingArea *swatch = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", 40, "accessible-role",
                                             GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
      gtk_drawing_area_set_draw_func (swatch, draw_swatch, GUINT_TO_POINTER (entries[i].shade), NULL);
      gtk_grid_attach (grid, GTK_WIDGET (swatch), 0, row, 1, 1);
      gtk_grid_attach (
          grid, g_object_new (GTK_TYPE_LABEL, "label", _ (entries[i].title), "xalign", 0.0, "hexpand", TRUE, NULL), 1,
          row++, 1, 1);
    }
  gtk_grid_attach (
      grid,
      g_object_new (
          GTK_TYPE_LABEL, "label",
          _ ("Each name has a shade of its own. Where slices are too small to see, a paler colour means a less busy row."),
          "wrap", TRUE, "max-width-chars", 40, "xalign", 0.0, "css-classes", (const char *[]){ "ember-footnote", NULL },
          NULL),
      0, row, 2, 1);
  return GTK_WIDGET (grid);
}
