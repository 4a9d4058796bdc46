/* A view with a time axis: wheel, pinch, drag and keys zoom and pan it. */
#pragma once

#include "app/views/ember-view.h"
#include "render/ember-viewport.h"

typedef struct
{
  EmberViewport viewport;
  EmberRange bounds;
  EmberRect area;
} EmberAxis;

#define EMBER_TYPE_TIME_VIEW (ember_time_view_get_type ())
G_DECLARE_DERIVABLE_TYPE (EmberTimeView, ember_time_view, EMBER, TIME_VIEW, EmberView)

struct _EmberTimeViewClass
{
  EmberViewClass parent_class;
  EmberAxis (*get_axis) (EmberTimeView *self);
  void (*set_viewport) (EmberTimeView *self, EmberViewport viewport);
  /* Optional. Returns: whether this drag is the view's own and so does not pan */
  gboolean (*begin_drag) (EmberTimeView *self, double x, double y, GdkModifierType modifiers);
  void (*drag) (EmberTimeView *self, double from_x, double x, double from_y, double y, gboolean is_last);
  /* Optional. For a move that is no part of a gesture. */
  void (*jump) (EmberTimeView *self, EmberViewport viewport);
};
