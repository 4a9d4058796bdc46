/* Calls merged by their path: what a flame graph draws. */
#pragma once

#include "analysis/compare/ember-compare.h"

typedef struct
{
  guint32 parent;                    /* EMBER_NONE for the root, which is node 0. Parents come before their children. */
  guint32 name;                      /* in the tree's own strings */
  guint32 first_child, next_sibling; /* heaviest first */
  guint32 longest;                   /* the id of its longest slice on the last side, or EMBER_NONE */
  guint32 depth;
  guint8 kind;
  guint8 is_frame; /* of Python's stack, and no module or step */
  guint16 flags;
  gint64 calls;
  double self[2], total[2]; /* for each side; a tree of one profile uses the first */
  double left;              /* where it starts, in the root's width */
} EmberNode;

typedef struct
{
  EmberNode *nodes;
  guint n_nodes, n_sides, depth;
  EmberStrings *strings;
  guint32 *total_nodes; /* for each total of the last side, its node, or 0 */
  EmberUnit unit;
  const EmberSchema
      *schema; /* if not NULL, its levels are family, owner and record, told apart by the kinds api, range and op */
} EmberCallTree;

typedef enum
{
  EMBER_TREE_BOTTOM_UP = 1 << 0,
  EMBER_TREE_BY_MEMORY = 1 << 1
} EmberTreeFlags;

/* Weights are self times, so recursion inflates nothing. GPU work sits under the call that launched it, and
 * the backward pass under the slice that waits for it and the modules that it differentiates.
 * @filter chooses what weighs; a path holds every caller but the Python frames that all paths share.
 * Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberCallTree *ember_call_tree_new (const EmberProfile *profile, const EmberFilter *filter, EmberTreeFlags flags,
                                    GCancellable *cancellable);
/* The first run of each side, merged by the comparison's matching of names, and within its ranges. */
EmberCallTree *ember_call_tree_new_for_comparison (const EmberComparison *comparison, const EmberFilter *filter,
                                                   EmberTreeFlags flags, GCancellable *cancellable);
/* One with a weight ends its stack, and the next starts at the root again. */
typedef struct
{
  const char *name;
  guint8 kind;
  guint32 slice; /* or EMBER_NONE */
  double weight;
} EmberStackLevel;

/* For weights that are not times. @frames holds EmberStackLevel. */
EmberCallTree *ember_call_tree_new_from_stacks (const GArray *frames, EmberUnit unit);
/* Grows the tree again, which so need keep nothing for each slice.
 * Returns: (transfer full) (nullable): the guint32 ids of the slices that @node merges, ascending; NULL if cancelled */
GArray *ember_call_tree_list_slices (const EmberProfile *profile, const EmberFilter *filter, EmberTreeFlags flags,
                                     guint32 node, GCancellable *cancellable);
void ember_call_tree_free (EmberCallTree *self);
const char *ember_call_tree_name (const EmberCallTree *self, guint32 node);
/* Marks the nodes whose name holds @text, in any case. Returns: (transfer full): a flag for each node.
 * @share is their part of the whole, with nested matches counted once. */
guint8 *ember_call_tree_search (const EmberCallTree *self, const char *text, double *share);

/* Marks the nodes of the totals that @filter chooses in the tree's @profile. Returns: (transfer full) (nullable): a
 * flag for each node; NULL if there are none */
guint8 *ember_call_tree_find_totals (const EmberCallTree *self, const EmberProfile *profile, const EmberFilter *filter);

/* Both sides count, so that what was removed is as visible as what was added. */
static inline double
ember_node_width (const EmberNode *node)
{
  return node->total[0] + node->total[1];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberCallTree, ember_call_tree_free)
