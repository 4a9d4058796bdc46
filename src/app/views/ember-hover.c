#include "app/views/ember-hover.h"

#include <math.h>

enum
{
  CARD_PADDING = 7,
  CARD_OFFSET = 14,
  CARD_WIDTH_UNITS = 28
};

static GdkRGBA
to_rgba (EmberColor color, float alpha)
{
  return (GdkRGBA){ (float) (color >> 16) / 255, (float) (color >> 8 & 0xff) / 255, (float) (color & 0xff) / 255,
                    alpha };
}

static graphene_rect_t
to_graphene (EmberRect area)
{
  return GRAPHENE_RECT_INIT ((float) round (area.x), (float) round (area.y), (float) round (area.width),
                             (float) round (area.height));
}

static void
snapshot_card (const EmberHover *self, GtkWidget *widget, GtkSnapshot *snapshot)
{
  const char *text = self->text;
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (widget, text);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();
  PangoAttribute *bold = pango_attr_weight_new (PANGO_WEIGHT_BOLD);
  int width = 0, height = 0;

  bold->end_index = (guint) strcspn (text, "\n");
  pango_attr_list_insert (attributes, bold);
  pango_attr_list_insert (attributes, pango_attr_scale_new (self->font_scale));
  pango_layout_set_attributes (layout, attributes);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width (layout, pango_units_from_double (MIN (self->canvas->unit * CARD_WIDTH_UNITS,
                                                                gtk_widget_get_width (widget) - 2 * CARD_PADDING)));
  pango_layout_get_pixel_size (layout, &width, &height);

  EmberRect card = { self->x + CARD_OFFSET, self->y + CARD_OFFSET, width + 2 * CARD_PADDING,
                     height + 2 * CARD_PADDING };
  card.x = MAX (0, MIN (card.x, gtk_widget_get_width (widget) - card.width));
  if (card.y + card.height > gtk_widget_get_height (widget))
    card.y = MAX (0, self->y - CARD_OFFSET - card.height);

  graphene_rect_t bounds = to_graphene (card);
  GskRoundedRect shape;
  gtk_snapshot_push_rounded_clip (snapshot, gsk_rounded_rect_init_from_rect (&shape, &bounds, CARD_PADDING));
  gtk_snapshot_append_color (snapshot, (GdkRGBA[]){ to_rgba (0x101010, 0.9F) }, &bounds);
  gtk_snapshot_translate (snapshot,
                          &GRAPHENE_POINT_INIT (bounds.origin.x + CARD_PADDING, bounds.origin.y + CARD_PADDING));
  gtk_snapshot_append_layout (snapshot, layout, (GdkRGBA[]){ to_rgba (0xffffff, 1) });
  gtk_snapshot_pop (snapshot);
}

void
ember_hover_snapshot (const EmberHover *self, GtkWidget *widget, GtkSnapshot *snapshot)
{
  graphene_rect_t bounds = to_graphene (self->outline);

  if (self->outline.width > 0)
    gtk_snapshot_append_color (snapshot, (GdkRGBA[]){ to_rgba (self->canvas->theme.text, 0.18F) }, &bounds);
  if (self->text)
    snapshot_card (self, widget, snapshot);
}
