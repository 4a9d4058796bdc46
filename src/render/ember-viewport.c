#include "render/ember-viewport.h"

#include "base/ember-value.h"

#include <math.h>

#define MIN_LENGTH 8.0

static void
shift (EmberViewport *self, double ns)
{
  double limit = (double) EMBER_TIME_LIMIT,
         moved = self->remainder + CLAMP (ns, -limit - (double) self->start, limit - (double) self->start);

  self->start += (gint64) floor (moved);
  self->remainder = moved - floor (moved);
}

EmberViewport
ember_viewport_fit (EmberRange range, double margin)
{
  double length = (double) (range.end - range.start);
  EmberViewport self = { range.start, 0, CLAMP (length * (1 + 2 * margin), MIN_LENGTH, (double) EMBER_TIME_LIMIT) };

  shift (&self, (length - self.length) / 2);
  return self;
}

void
ember_viewport_pan (EmberViewport *self, double fraction)
{
  shift (self, fraction * self->length);
}

void
ember_viewport_zoom (EmberViewport *self, double anchor, double factor, EmberRange bounds)
{
  EmberViewport whole = ember_viewport_fit (bounds, EMBER_RUN_MARGIN);
  double length = MAX (self->length / factor, MIN_LENGTH);

  if (length >= whole.length && factor < 1)
    {
      *self = whole;
      return;
    }
  shift (self, anchor * (self->length - length));
  self->length = length;
}

void
ember_viewport_clamp (EmberViewport *self, EmberRange bounds)
{
  const double kept = 0.1;

  ember_viewport_pan (self, MAX (0, ember_viewport_place (self, bounds.start) - (1 - kept)));
  ember_viewport_pan (self, MIN (0, ember_viewport_place (self, bounds.end) - kept));
}

gint64
ember_viewport_time_at (const EmberViewport *self, double fraction)
{
  return self->start + llround (self->remainder + CLAMP (fraction, -0.25, 1.25) * self->length);
}

EmberRange
ember_viewport_range (const EmberViewport *self)
{
  return (EmberRange){ self->start, ember_viewport_time_at (self, 1) + 1 };
}
