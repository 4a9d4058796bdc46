#include "analysis/path/ember-account.h"

#include "analysis/path/ember-graph.h"

struct _EmberAccount
{
  EmberGraph graph;     /* shares all with the profile's own, unless it is renamed */
  GArray *renamed_path; /* NULL if the profile's own names hold */
};

/* Returns: (transfer container): what wraps in one of @peers, and does not everywhere in @own */
static GHashTable *
list_new_wrappers (const EmberGraph *own, const GPtrArray *peers)
{
  GHashTable *wrappers = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; peers && i < peers->len; i++)
    {
      const EmberGraph *peer = ember_graph_get (peers->pdata[i]);
      GHashTableIter iter;
      gpointer family;
      if (!peer || peer == own)
        continue;

      for (g_hash_table_iter_init (&iter, peer->wrappers); g_hash_table_iter_next (&iter, &family, NULL);)
        if (g_hash_table_contains (own->particulars, family))
          g_hash_table_add (wrappers, family);
    }
  return wrappers;
}

EmberAccount *
ember_account_new (const EmberProfile *profile, const GPtrArray *peers)
{
  const EmberGraph *own = ember_graph_get (profile);
  EmberAccount *self = g_memdup2 (&(EmberAccount){ *own }, sizeof *self);
  g_autoptr (GHashTable) wrappers = list_new_wrappers (own, peers);

  if (g_hash_table_size (wrappers) == 0)
    return self;
  /* Naming writes to these two. */
  self->graph.lanes = g_memdup2 (own->lanes, own->n_lanes * sizeof (EmberLane));
  self->graph.works = g_memdup2 (own->works, own->n_works * sizeof (EmberWork));
  ember_graph_name_causes (&self->graph, wrappers);
  self->renamed_path = ember_graph_walk (&self->graph, own->final, own->window);
  return self;
}

void
ember_account_free (EmberAccount *self)
{
  if (self->renamed_path)
    {
      ember_graph_clear_causes (&self->graph);
      g_free (self->graph.lanes);
      g_free (self->graph.works);
      g_array_unref (self->renamed_path);
    }
  g_free (self);
}

guint
ember_account_count_causes (const EmberAccount *self)
{
  return self->graph.causes->len;
}

void
ember_account_foreach_on_path (const EmberAccount *self, EmberSegmentFunc func, gpointer data)
{
  guint count = self->renamed_path ? self->renamed_path->len : 0;
  const EmberSegment *segments = self->renamed_path
                                     ? (const EmberSegment *) self->renamed_path->data
                                     : ember_path_get_segments (self->graph.profile, EMBER_ALL_TIME, &count);

  for (guint i = 0; i < count; i++)
    func (&segments[i], data);
}

void
ember_account_foreach (const EmberAccount *self, EmberSegmentFunc func, gpointer data)
{
  ember_graph_walk_lanes (&self->graph, func, data);
}
