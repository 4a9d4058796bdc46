#pragma once

#include <glib.h>

/* Leaves @array empty. Returns: (transfer full): its elements. Never NULL, even when there are none, because loops
 * compute the end as `elements + count`, which C leaves undefined for a null pointer. */
static inline gpointer
ember_array_steal (GArray *array)
{
  gpointer elements = g_array_steal (array, NULL);

  return elements ? elements : g_malloc0 (1);
}

/* Returns: (transfer full): @count ids, each EMBER_NONE */
static inline guint32 *
ember_ids_new (gsize count)
{
  return memset (g_new (guint32, count + 1), 0xff, (count + 1) * sizeof (guint32));
}
