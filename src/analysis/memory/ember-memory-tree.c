#include "analysis/memory/ember-memory-tree.h"

#include "query/ember-fields.h"
#include "query/relations/ember-relations.h"

#include <glib/gi18n.h>

enum
{
  MAX_LEVELS = 32 /* of ranges, and of modules */
};

static EmberStackLevel
make_frame (const EmberProfile *profile, guint32 slice_id)
{
  const EmberItem item = ember_item_of_id (profile, slice_id);
  /* By their class, a network's many equal layers make one bar wide enough to read. */
  const EmberValue type = item.slice->purpose == EMBER_PURPOSE_MODULE
                              ? ember_item_get_value (profile, &item, &ember_field_module_type)
                              : ember_text (NULL);

  return (EmberStackLevel){ type.type == EMBER_VALUE_TEXT ? type.text : ember_profile_short_name (profile, item.name),
                            (guint8) item.kind, slice_id };
}

/* Appends the slices that @allocator has this relation to, the outermost first. */
static void
add_relatives (const EmberProfile *profile, const EmberItem *allocator, EmberRelation relation, GArray *frames)
{
  guint place = frames->len;

  for (guint32 id = ember_find_related (profile, relation, allocator->id);
       id != EMBER_NONE && frames->len < place + MAX_LEVELS;)
    {
      const EmberItem relative = ember_item_of_id (profile, id);

      if (id != allocator->id)
        g_array_insert_vals (frames, place, (EmberStackLevel[]){ make_frame (profile, id) }, 1);
      id = relative.slice->parent == EMBER_NONE
               ? EMBER_NONE
               : ember_find_related (profile, relation, relative.track->first_id + relative.slice->parent);
    }
}

EmberCallTree *
ember_snapshot_make_tree (const EmberProfile *profile, const EmberSnapshot *snapshot)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (EmberStackLevel));

  if (snapshot->earlier > 0)
    g_array_append_vals (
        frames,
        &(EmberStackLevel){ _ ("From before the trace"), EMBER_KIND_OVERVIEW, EMBER_NONE, (double) snapshot->earlier },
        1);
  for (guint i = 0; i < snapshot->n_done; i++)
    {
      if (!ember_snapshot_holds (snapshot, i))
        continue;

      const EmberItem allocator = ember_find_allocator (profile, snapshot->pool->changes[i].slice);
      EmberStackLevel leaf = make_frame (profile, allocator.id);
      leaf.weight = (double) snapshot->pool->changes[i].bytes;
      add_relatives (profile, &allocator, EMBER_RELATION_RANGE, frames);
      add_relatives (profile, &allocator, EMBER_RELATION_MODULE, frames);
      g_array_append_val (frames, leaf);
    }
  return ember_call_tree_new_from_stacks (frames, EMBER_UNIT_BYTES);
}
