/* The visible stretch of time. Places in it are fractions, from 0 at its left edge to 1 at its right. */
#pragma once

#include "base/ember-spans.h"

typedef struct
{
  gint64 start;
  double remainder; /* the part of a nanosecond after @start: a double alone is too coarse for a long run */
  double length;
} EmberViewport;

/* Shows @range with @margin, a fraction of its length, on each side. */
EmberViewport ember_viewport_fit (EmberRange range, double margin);
void ember_viewport_pan (EmberViewport *self, double fraction);
/* Keeps the time at @anchor in place. A @factor above 1 zooms in, at most to a few nanoseconds; out, to @bounds. */
void ember_viewport_zoom (EmberViewport *self, double anchor, double factor, EmberRange bounds);
/* Keeps some of @bounds in view. */
void ember_viewport_clamp (EmberViewport *self, EmberRange bounds);
gint64 ember_viewport_time_at (const EmberViewport *self, double fraction);
EmberRange ember_viewport_range (const EmberViewport *self);

static inline double
ember_viewport_place (const EmberViewport *self, gint64 time)
{
  return ((double) (time - self->start) - self->remainder) / self->length;
}

/* The room left around a whole run, a step and one slice. */
#define EMBER_RUN_MARGIN 0.01
#define EMBER_STEP_MARGIN 0.04
#define EMBER_SLICE_MARGIN 0.15
