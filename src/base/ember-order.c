#include "base/ember-order.h"

gsize
ember_nearest_rank (gsize count, guint percent)
{
  return MAX (1, ((guint64) count * percent + 99) / 100);
}

/* Moves the values below @bound to the front, with no branch to mispredict. Returns: how many there are */
static gsize
partition (gint64 *values, gsize count, gint64 bound)
{
  gsize below = 0;

  for (gsize i = 0; i < count; i++)
    {
      gint64 value = values[i];

      values[i] = values[below];
      values[below] = value;
      below += value < bound;
    }
  return below;
}

gint64
ember_select (gint64 *values, gsize count, gsize index)
{
  /* Scattered pivots keep sorted and periodic input from taking quadratic time. */
  for (guint64 scatter = count; count > 1;)
    {
      scatter = scatter * G_GUINT64_CONSTANT (6364136223846793005) + 1;

      gint64 pivot = values[(scatter >> 32) % count];
      gsize below = partition (values, count, pivot);
      if (index < below)
        {
          count = below;
          continue;
        }
      if (below == 0)
        {
          below = pivot == G_MAXINT64 ? count : partition (values, count, pivot + 1);
          if (index < below)
            return pivot;
        }
      values += below;
      count -= below;
      index -= below;
    }
  return values[0];
}

double
ember_median (gint64 *values, gsize count)
{
  gint64 upper = ember_select (values, count, count / 2);
  gint64 lower = count % 2 ? upper : G_MININT64;

  for (gsize i = 0; count % 2 == 0 && i < count / 2; i++)
    lower = MAX (lower, values[i]);
  return ((double) lower + (double) upper) / 2;
}
