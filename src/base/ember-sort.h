/* A stable merge sort for what profilers write: in order, nearly so, or in a few sorted runs. It moves only what is
 * out of place, and is inlined so that @size and @comes_before are constants. */
#pragma once

#include <glib.h>

typedef gboolean (*EmberBeforeFunc) (const void *a, const void *b);

static inline __attribute__ ((always_inline)) void
ember_sort (void *elements, gsize count, gsize size, EmberBeforeFunc comes_before)
{
  g_autofree char *spare = NULL;
  gsize spare_size = 0;

  for (gsize width = 1; width < count; width *= 2)
    for (gsize middle = width; middle < count; middle += 2 * width)
      {
        char *right = (char *) elements + middle * size, *end = right + MIN (width, count - middle) * size,
             *out = right;

        while (out > right - width * size && comes_before (right, out - size))
          out -= size;
        if (out == right)
          continue;

        gsize displaced = (gsize) (right - out);
        if (displaced > spare_size)
          spare = g_realloc (spare, spare_size = displaced);
        memcpy (spare, out, displaced);
        for (const char *left = spare; left < spare + displaced; out += size)
          {
            gboolean from_right = right < end && comes_before (right, left);

            memcpy (out, from_right ? right : left, size);
            right += from_right ? size : 0;
            left += from_right ? 0 : size;
          }
      }
}
