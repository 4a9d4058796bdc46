#include "analysis/path/ember-account.h"

#include "analysis/path/ember-graph.h"

static void
add_wrapper (gpointer name, gpointer unused, gpointer wrappers)
{
  g_hash_table_add (wrappers, name);
}

EmberAccount *
ember_account_new (const EmberProfile *profile, const GPtrArray *peers)
{
  const EmberGraph *own = ember_graph_get (profile);
  EmberGraph *graph = g_memdup2 (own, sizeof *own);
  g_autoptr (GHashTable) wrappers = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < peers->len; i++)
    if (peers->pdata[i] != profile && ember_graph_get (peers->pdata[i]))
      g_hash_table_foreach (ember_graph_get (peers->pdata[i])->wrappers, add_wrapper, wrappers);
  /* Naming writes to these two, and all else is shared. */
  graph->lanes = g_memdup2 (own->lanes, own->n_lanes * sizeof (EmberLane));
  graph->works = g_memdup2 (own->works, own->n_works * sizeof (EmberWork));
  ember_graph_name_causes (graph, wrappers);

  const EmberAccount self = { ember_graph_walk (graph, graph->final, graph->window), ember_graph_walk_lanes (graph),
                              graph };
  return g_memdup2 (&self, sizeof self);
}

void
ember_account_free (EmberAccount *self)
{
  EmberGraph *graph = self->graph;

  ember_graph_clear_causes (graph);
  g_free (graph->lanes);
  g_free (graph->works);
  g_free (graph);
  g_array_unref (self->path);
  g_array_unref (self->all);
  g_free (self);
}

GArray *
ember_profile_list_activity (const EmberProfile *profile)
{
  return ember_graph_walk_lanes (ember_graph_get (profile));
}
