/* The base of every painted widget. It keeps the picture between frames, draws the hover on top, and scrolls. */
#pragma once

#include "app/widgets/ember-ui.h"
#include "render/ember-canvas.h"

/* A press that moves fewer pixels than this is a click. */
#define EMBER_DRAG_THRESHOLD 4
/* The size of a picture's text beside that of the window's. */
#define EMBER_VIEW_FONT_SCALE 0.86

#define EMBER_TYPE_VIEW (ember_view_get_type ())
/* Signal: "scrolled", unless that comes of a change in size. */
G_DECLARE_DERIVABLE_TYPE (EmberView, ember_view, EMBER, VIEW, GtkWidget)

struct _EmberViewClass
{
  GtkWidgetClass parent_class;
  void (*paint) (EmberView *self, EmberCanvas *canvas);
  /* The rest are optional. Returns: (transfer full) (nullable): a title and, after a line feed, more */
  char *(*describe) (EmberView *self, double x, double y, EmberRect *outline);
  double (*get_full_height) (EmberView *self);
  double (*get_fixed_height) (EmberView *self); /* of a view that asks for all the room it needs */
  void (*click) (EmberView *self, int count, double x, double y);
  /* Returns: whether it used the wheel, which otherwise scrolls. Steps are in notches. */
  gboolean (*turn_wheel) (EmberView *self, double dx, double dy, gboolean is_touchpad, GdkModifierType modifiers);
};

void ember_view_repaint (EmberView *self);
double ember_view_get_unit (EmberView *self);
/* Returns: the height that would need no scrolling */
double ember_view_get_full_height (EmberView *self);

double ember_view_get_scroll (EmberView *self);
void ember_view_set_scroll (EmberView *self, double scroll);
/* Scrolls until @place, which is in the picture's present coordinates, lies below @top. */
void ember_view_scroll_to (EmberView *self, EmberRect place, double top);
/* Returns: FALSE if the pointer is elsewhere */
gboolean ember_view_get_pointer (EmberView *self, double *x, double *y);
/* Sets its description, which is what a screen reader says is selected. */
void ember_view_announce (EmberView *self, const char *text);
void ember_view_paint_for_file (EmberView *self, cairo_surface_t *surface, double top);
/* Whether it is being painted for a file. */
gboolean ember_view_is_saving (EmberView *self);
/* Asks for a name, and saves what @self shows, above what @below shows if that is not NULL. */
void ember_view_save_image (EmberView *self, EmberView *below);
