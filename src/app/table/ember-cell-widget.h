/* A table cell: one widget that draws its text, and a share bar, an expander or an icon. Tables hold thousands. */
#pragma once

#include "app/widgets/ember-ui.h"

typedef enum
{
  EMBER_LEAF,
  EMBER_CLOSED,
  EMBER_OPEN
} EmberExpander;

typedef struct
{
  double bar; /* -1 to 1, or NAN for none */
  gboolean aligns_right, is_tree;
  guint depth;
  EmberExpander expander;
  const char *icon_name, *css_class; /* static, or NULL */
  gboolean keeps_ends;               /* text that does not fit is cut in the middle */
} EmberCellStyle;

#define EMBER_TYPE_CELL_WIDGET (ember_cell_widget_get_type ())
G_DECLARE_FINAL_TYPE (EmberCellWidget, ember_cell_widget, EMBER, CELL_WIDGET, GtkWidget)

/* @text is not escaped yet. */
void ember_cell_widget_set (EmberCellWidget *self, const char *text, const EmberCellStyle *style);
gboolean ember_cell_widget_has_expander_at (EmberCellWidget *self, double x);
