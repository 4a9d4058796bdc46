/* A call tree while nodes are still being added to it. */
#pragma once

#include "analysis/ember-call-tree.h"

typedef struct
{
  GArray *nodes;
  EmberStrings *strings; /* the nodes' names */
  EmberStrings *paths;   /* each node's parent, name and kind, interned, so that the id is the node's number */
  guint32 *total_nodes;
  guint n_totals;
  guint32 *slice_nodes; /* for each slice of the last side, its node, or 0 */
} EmberDraftTree;

typedef struct
{
  const EmberProfile *profile;
  const EmberFilter *filter;
  const EmberComparison *comparison;
} EmberTreeSide;

/* These two make the child if there is none. */
guint32 ember_draft_tree_get_child (EmberDraftTree *tree, guint32 parent, guint32 name, guint8 kind);
guint32 ember_draft_tree_get_named_child (EmberDraftTree *tree, guint32 parent, const char *name, guint8 kind);
/* Adds the items that the side's filter chooses. Returns: FALSE if it was cancelled */
gboolean ember_draft_tree_add_side (EmberDraftTree *tree, const EmberTreeSide *side, guint number, EmberTreeFlags flags,
                                    GCancellable *cancellable);

/* Returns: (transfer none): valid until a node is added */
static inline EmberNode *
ember_draft_tree_node (const EmberDraftTree *tree, guint32 index)
{
  return &g_array_index (tree->nodes, EmberNode, index);
}
