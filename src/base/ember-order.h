/* Order statistics. They reorder their array, which must not be empty. */
#pragma once

#include <glib.h>

/* Returns: the rank, from 1, of the @percent-th percentile of @count values, by the nearest-rank rule */
gsize ember_nearest_rank (gsize count, guint percent);
/* Returns: the value that sorting would put at @index. Those before it are then no greater. */
gint64 ember_select (gint64 *values, gsize count, gsize index);
/* Of an even count: the mean of the middle two. */
double ember_median (gint64 *values, gsize count);
