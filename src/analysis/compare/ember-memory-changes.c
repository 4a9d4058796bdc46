/* Whose memory grew: the owners of what is alive at each run's highest peak. */
#include "analysis/compare/ember-compare-private.h"
#include "analysis/memory/ember-live-memory.h"
#include "query/ember-fields.h"

#include <glib/gi18n.h>

static const EmberPool *
find_pool (const EmberProfile *profile)
{
  const GPtrArray *pools = ember_get_pools (profile);
  const EmberPool *first = pools->len > 0 ? pools->pdata[0] : NULL;

  return first && first->has_blocks ? first : NULL;
}

/* A GPU's memory says nothing about the host's. */
static gboolean
has_like_pools (const EmberComparison *self)
{
  const EmberPool *first = find_pool (self->profiles[EMBER_BASE]->pdata[0]);

  for (guint side = 0; first && side < 2; side++)
    for (guint i = 0; i < self->profiles[side]->len; i++)
      {
        const EmberPool *pool = find_pool (self->profiles[side]->pdata[i]);

        if (!pool || (pool->device == EMBER_ABSENT) != (first->device == EMBER_ABSENT))
          return FALSE;
      }
  return first != NULL;
}

static void
add_bytes (EmberComparison *self, EmberStrings *keys, guint side, EmberMemoryChange owner, gint64 bytes)
{
  g_autofree char *key = g_strdup_printf ("%d%s", owner.is_earlier, owner.owner ? owner.owner : "");
  guint32 row = ember_strings_intern (keys, key, strlen (key)) - 1;

  if (row == self->memory->len)
    g_array_append_val (self->memory, owner);
  g_array_index (self->memory, EmberMemoryChange, row).bytes[side] += (double) bytes / self->profiles[side]->len;
}

static void
add_profile (EmberComparison *self, EmberStrings *keys, guint side, const EmberProfile *profile)
{
  const EmberField *field = ember_memory_get_default_field (self->profiles[EMBER_BASE]->pdata[0]);
  const EmberQuery query = { EMBER_FILTER_INIT, { field }, 1 };
  const EmberSnapshot peak = ember_pool_find_peak (find_pool (profile), self->ranges[side]);
  g_autoptr (GArray) owners = ember_snapshot_list_owners (profile, &peak, &query);

  if (peak.earlier > 0)
    add_bytes (self, keys, side, (EmberMemoryChange){ .is_earlier = TRUE }, peak.earlier);
  for (guint i = 0; i < owners->len; i++)
    {
      const EmberOwner *owner = &g_array_index (owners, EmberOwner, i);

      add_bytes (self, keys, side,
                 (EmberMemoryChange){ owner->keys->type == EMBER_VALUE_TEXT ? owner->keys->text : NULL }, owner->bytes);
    }
}

static int
compare_changes (gconstpointer one, gconstpointer other)
{
  const double *a = ((const EmberMemoryChange *) one)->bytes, *b = ((const EmberMemoryChange *) other)->bytes;

  return EMBER_COMPARE (fabs (b[1] - b[0]), fabs (a[1] - a[0]));
}

void
ember_comparison_add_memory (EmberComparison *self)
{
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  if (!has_like_pools (self))
    return;

  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->profiles[side]->len; i++)
      add_profile (self, keys, side, self->profiles[side]->pdata[i]);
  g_array_sort (self->memory, compare_changes);
}

const char *
ember_memory_change_get_title (const EmberMemoryChange *self)
{
  return self->is_earlier ? _ ("From before the trace") : self->owner ? self->owner : _ ("No owner");
}
