/* The path that the benchmarks take through a timeline. */
#pragma once

#include "render/ember-viewport.h"

#include <math.h>

/* As @progress runs from 0 to 1, it zooms from the whole run down to a microsecond and out again, and pans across. */
static inline EmberViewport
sweep (gint64 span, double progress)
{
  double length = (double) span * pow (1000.0 / (double) span, 1 - fabs (2 * progress - 1));

  return (EmberViewport){ (gint64) (((double) span - length) * progress), 0, length };
}
