/* What is drawn over a picture at the pointer: a tint on the thing there, and a card about it. */
#pragma once

#include "render/ember-canvas.h"

#include <gtk/gtk.h>

typedef struct
{
  const EmberCanvas *canvas;
  double font_scale, x, y;
  EmberRect outline; /* may be empty */
  const char *text;  /* a title and, after a line feed, more; or NULL */
} EmberHover;

void ember_hover_snapshot (const EmberHover *self, GtkWidget *widget, GtkSnapshot *snapshot);
