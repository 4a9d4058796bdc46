#include "app/table/ember-cell-widget.h"

#include "base/ember-escape.h"

#include <math.h>

enum
{
  ICON_SIZE = 16,
  INDENT = 20,
  MAX_CHARS = 260,
  MAX_TOOLTIP_CHARS = 1200
};

struct _EmberCellWidget
{
  GtkWidget parent_instance;
  char *text;
  EmberCellStyle style;
  gboolean is_cut;
};

G_DEFINE_FINAL_TYPE (EmberCellWidget, ember_cell_widget, GTK_TYPE_WIDGET)

void
ember_cell_widget_set (EmberCellWidget *self, const char *text, const EmberCellStyle *style)
{
  if (self->style.css_class)
    gtk_widget_remove_css_class (GTK_WIDGET (self), self->style.css_class);
  if (style->css_class)
    gtk_widget_add_css_class (GTK_WIDGET (self), style->css_class);
  g_free (self->text);
  self->text = (style->keeps_ends ? ember_visible_ends : ember_visible_text) (text, MAX_TOOLTIP_CHARS);
  self->style = *style;
  ember_set_accessible_name (self, self->text);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

gboolean
ember_cell_widget_has_expander_at (EmberCellWidget *self, double x)
{
  return self->style.expander != EMBER_LEAF && x < (self->style.depth + 1) * INDENT;
}

static void
snapshot_icon (GtkWidget *widget, GtkSnapshot *snapshot, const char *name, int x, const GdkRGBA *color)
{
  GtkIconTheme *theme = gtk_icon_theme_get_for_display (gtk_widget_get_display (widget));
  g_autoptr (GtkIconPaintable) icon = gtk_icon_theme_lookup_icon (
      theme, name, NULL, ICON_SIZE, gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_NONE, 0);
  int y = (gtk_widget_get_height (widget) - ICON_SIZE) / 2;

  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &GRAPHENE_POINT_INIT ((float) x, (float) y));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), snapshot, ICON_SIZE, ICON_SIZE,
                                            (GdkRGBA[]){ *color, *color, *color, *color }, 4);
  gtk_snapshot_restore (snapshot);
}

static void
snapshot_bar (GtkWidget *widget, GtkSnapshot *snapshot, double share)
{
  float width = (float) gtk_widget_get_width (widget), height = (float) gtk_widget_get_height (widget);
  GdkRGBA color = { 0.2F, 0.52F, 0.89F, 0.06F };

  gtk_snapshot_append_color (snapshot, &color, &GRAPHENE_RECT_INIT (0, 1, width, height - 2));
  if (gtk_widget_has_css_class (widget, "slower"))
    color = (GdkRGBA){ 0.9F, 0.4F, 0.05F };
  color.alpha = 0.35F;
  gtk_snapshot_append_color (snapshot, &color,
                             &GRAPHENE_RECT_INIT (0, 1, ceilf (width * (float) MIN (fabs (share), 1)), height - 2));
}

/* A kernel's signature may fill the cell before it has said anything. */
static void
drop_boilerplate (PangoLayout *layout)
{
  g_autoptr (GString) text = g_string_new (pango_layout_get_text (layout));

  if (g_str_has_prefix (text->str, "void "))
    g_string_erase (text, 0, strlen ("void "));
  g_string_replace (text, "(anonymous namespace)::", "", 0);
  pango_layout_set_text (layout, text->str, -1);
}

static void
ember_cell_widget_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberCellWidget *self = EMBER_CELL_WIDGET (widget);
  int left = self->style.is_tree ? (int) (self->style.depth + 1) * INDENT : 0, height = 0;
  GdkRGBA color;

  if (!self->text)
    return;
  gtk_style_context_get_color (gtk_widget_get_style_context (widget), &color);
  if (!isnan (self->style.bar))
    snapshot_bar (widget, snapshot, self->style.bar);
  if (self->style.expander != EMBER_LEAF)
    snapshot_icon (widget, snapshot, self->style.expander == EMBER_OPEN ? "pan-down-symbolic" : "pan-end-symbolic",
                   left - INDENT, &color);
  if (self->style.icon_name)
    {
      snapshot_icon (widget, snapshot, self->style.icon_name, left, &color);
      left += INDENT + 2;
    }

  g_autofree char *shown = (self->style.keeps_ends ? ember_visible_ends : ember_visible_text) (self->text, MAX_CHARS);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, shown);
  pango_layout_set_width (layout, MAX (gtk_widget_get_width (widget) - left - (isnan (self->style.bar) ? 0 : 3), 1)
                                      * PANGO_SCALE);
  pango_layout_set_ellipsize (layout, self->style.keeps_ends ? PANGO_ELLIPSIZE_MIDDLE : PANGO_ELLIPSIZE_END);
  pango_layout_set_alignment (layout, self->style.aligns_right ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
  self->is_cut = pango_layout_is_ellipsized (layout);
  if (self->is_cut)
    drop_boilerplate (layout);
  pango_layout_get_pixel_size (layout, NULL, &height);
  gtk_snapshot_translate (
      snapshot, &GRAPHENE_POINT_INIT ((float) left, floorf ((float) (gtk_widget_get_height (widget) - height) / 2)));
  gtk_snapshot_append_layout (snapshot, layout, &color);
}

static gboolean
ember_cell_widget_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, EMBER_CELL_WIDGET (widget)->text);
  return EMBER_CELL_WIDGET (widget)->is_cut;
}

static void
ember_cell_widget_finalize (GObject *object)
{
  g_free (EMBER_CELL_WIDGET (object)->text);
  G_OBJECT_CLASS (ember_cell_widget_parent_class)->finalize (object);
}

static void
ember_cell_widget_class_init (EmberCellWidgetClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ember_cell_widget_finalize;
  widget_class->snapshot = ember_cell_widget_snapshot;
  widget_class->query_tooltip = ember_cell_widget_query_tooltip;
  /* Its height comes from the style sheet, so that no text is laid out for rows that are never drawn. */
  gtk_widget_class_set_css_name (widget_class, "embercell");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
ember_cell_widget_init (EmberCellWidget *self)
{
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
}
