/* Binary search. It is inlined, so that @is_before is too. */
#pragma once

#include <glib.h>

typedef gboolean (*EmberIsBeforeFunc) (const void *elements, guint index, gint64 key);

/* Returns: the first index from @low for which @is_before fails, or @high */
static inline __attribute__ ((always_inline)) guint
ember_bisect (const void *elements, guint low, guint high, EmberIsBeforeFunc is_before, gint64 key)
{
  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (is_before (elements, middle, key))
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
