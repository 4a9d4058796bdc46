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

/* The same, and quicker where the answer is at or near @guess, as it is for keys that come nearly in order. */
static inline __attribute__ ((always_inline)) guint
ember_bisect_near (const void *elements, guint low, guint high, EmberIsBeforeFunc is_before, gint64 key, guint guess)
{
  gsize stride = 1;

  guess = CLAMP (guess, low, high);
  if (guess < high && is_before (elements, guess, key))
    {
      for (low = guess + 1; stride <= high - low && is_before (elements, low + (guint) stride - 1, key); stride *= 2)
        low += (guint) stride;
      high = low + (guint) MIN (stride - 1, high - low);
    }
  else
    {
      for (high = guess; stride <= high - low && !is_before (elements, high - (guint) stride, key); stride *= 2)
        high -= (guint) stride;
      low = high - (guint) MIN (stride - 1, high - low);
    }
  return ember_bisect (elements, low, high, is_before, key);
}
