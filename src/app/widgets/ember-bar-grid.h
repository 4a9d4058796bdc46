/* Lines of a title, a dim detail, a bar and a figure, in columns. */
#pragma once

#include "app/widgets/ember-ui.h"

typedef struct
{
  const char *title, *detail, *figure, *tooltip; /* the detail and the tooltip may be NULL */
  double share;
  gboolean is_marked; /* the one that matters */
} EmberBarLine;

GtkGrid *ember_bar_grid_new (void);
/* @label takes a whole line. */
void ember_bar_grid_add_label (GtkGrid *grid, GtkWidget *label);
void ember_bar_grid_add (GtkGrid *grid, const EmberBarLine *line);
