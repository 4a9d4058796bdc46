#include "analysis/ember-call-tree-private.h"

#include <glib/gi18n.h>

/* Callers further than this above the work are left out of the bottom-up tree, whose size is paths times depth. */
enum
{
  MAX_CALLERS = 128
};

static EmberDraftTree
start_tree (EmberStrings *strings)
{
  EmberDraftTree tree = { g_array_new (FALSE, FALSE, sizeof (EmberNode)), strings, ember_strings_new () };
  const char *all = _ ("All");
  const EmberNode root = { EMBER_NONE, ember_strings_intern (strings, all, strlen (all)),
                           EMBER_NONE, EMBER_NONE,
                           EMBER_NONE, .kind = EMBER_KIND_OVERVIEW };

  g_array_append_val (tree.nodes, root);
  return tree;
}

guint32
ember_draft_tree_get_child (EmberDraftTree *tree, guint32 parent, guint32 name, guint8 kind)
{
  const guint32 key[] = { parent, name, kind };
  guint32 index = ember_strings_intern (tree->paths, key, sizeof key);

  if (index == tree->nodes->len)
    {
      const EmberNode node = { parent,     name,       EMBER_NONE,
                               EMBER_NONE, EMBER_NONE, ember_draft_tree_node (tree, parent)->depth + 1,
                               kind };

      g_array_append_val (tree->nodes, node);
    }
  return index;
}

guint32
ember_draft_tree_get_named_child (EmberDraftTree *tree, guint32 parent, const char *name, guint8 kind)
{
  return ember_draft_tree_get_child (tree, parent, ember_strings_intern (tree->strings, name, strlen (name)), kind);
}

/* @ends may be NULL. For each node that weighs, it gets the one where its path now ends. */
static void
invert (EmberDraftTree *tree, guint32 *ends, GCancellable *cancellable)
{
  EmberDraftTree inverted = start_tree (tree->strings);

  for (guint i = 1; i < tree->nodes->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const EmberNode *work = ember_draft_tree_node (tree, i);
      guint32 end = 0;
      if (work->self[0] + work->self[1] == 0)
        continue;

      for (const EmberNode *caller = work; caller->depth > 0 && work->depth - caller->depth < MAX_CALLERS;
           caller = ember_draft_tree_node (tree, caller->parent))
        {
          end = ember_draft_tree_get_child (&inverted, end, caller->name, caller->kind);

          EmberNode *node = ember_draft_tree_node (&inverted, end);
          node->calls = ember_add (node->calls, work->calls);
          node->flags |= caller->flags;
          node->longest = MIN (node->longest, caller->longest);
        }
      ember_draft_tree_node (&inverted, end)->self[0] += work->self[0];
      ember_draft_tree_node (&inverted, end)->self[1] += work->self[1];
      if (ends)
        ends[i] = end;
    }
  inverted.total_nodes = tree->total_nodes;
  inverted.slice_nodes = tree->slice_nodes;
  for (guint i = 0; i < tree->n_totals; i++)
    {
      const EmberNode *work = ember_draft_tree_node (tree, tree->total_nodes[i]);

      inverted.total_nodes[i] = work->depth > 0 ? ember_draft_tree_get_child (&inverted, 0, work->name, work->kind) : 0;
    }
  g_array_unref (tree->nodes);
  ember_strings_free (tree->paths);
  *tree = inverted;
}

static int
compare_lightest_first (gconstpointer one, gconstpointer other, gpointer data)
{
  const EmberNode *nodes = data;
  guint32 a = *(const guint32 *) one, b = *(const guint32 *) other;
  int order = EMBER_COMPARE (ember_node_width (&nodes[a]), ember_node_width (&nodes[b]));

  return order ? order : EMBER_COMPARE (b, a);
}

/* Down to where the paths first part, a frame with no weight of its own hands its one child to its parent. Nodes keep
 * their numbers. */
static void
skip_shared_frames (EmberCallTree *self)
{
  EmberNode *nodes = self->nodes;
  guint32 child = nodes[0].first_child;

  for (; child != EMBER_NONE && nodes[child].next_sibling == EMBER_NONE; child = nodes[child].first_child)
    {
      EmberNode *caller = &nodes[nodes[child].parent];

      if (!caller->is_frame || caller->self[0] + caller->self[1] > 0)
        continue;
      nodes[child].parent = caller->parent;
      nodes[caller->parent].first_child = child;
      caller->total[0] = caller->total[1] = 0;
      caller->first_child = EMBER_NONE;
    }
  self->depth = 0;
  for (guint32 i = 1; i < self->n_nodes; i++)
    {
      nodes[i].depth = nodes[nodes[i].parent].depth + 1;
      self->depth = ember_node_width (&nodes[i]) > 0 ? MAX (self->depth, nodes[i].depth) : self->depth;
    }
}

static void
lay_out (EmberCallTree *self)
{
  EmberNode *nodes = self->nodes;
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint32 i = self->n_nodes; i-- > 0;)
    {
      for (guint side = 0; side < 2; side++)
        {
          nodes[i].total[side] += nodes[i].self[side];
          if (i > 0)
            nodes[nodes[i].parent].total[side] += nodes[i].total[side];
        }
      if (i > 0 && ember_node_width (&nodes[i]) > 0)
        {
          g_array_append_val (order, i);
          self->depth = MAX (self->depth, nodes[i].depth);
        }
    }
  g_array_sort_with_data (order, compare_lightest_first, nodes);
  for (guint i = 0; i < order->len; i++)
    {
      guint32 index = g_array_index (order, guint32, i);

      nodes[index].next_sibling = nodes[nodes[index].parent].first_child;
      nodes[nodes[index].parent].first_child = index;
    }
  for (guint32 i = 0; i < self->n_nodes; i++)
    {
      double left = nodes[i].left;

      for (guint32 child = nodes[i].first_child; child != EMBER_NONE; child = nodes[child].next_sibling)
        {
          nodes[child].left = left;
          left += ember_node_width (&nodes[child]);
        }
    }
}

static EmberCallTree *
grow (const EmberTreeSide *sides, guint n_sides, EmberTreeFlags flags, GCancellable *cancellable)
{
  g_autoptr (EmberCallTree) self = g_new0 (EmberCallTree, 1);
  EmberDraftTree tree = start_tree (self->strings = ember_strings_new ());

  for (guint i = 0; i < n_sides && ember_draft_tree_add_side (&tree, &sides[i], i, flags, cancellable);)
    i++;
  if (flags & EMBER_TREE_BOTTOM_UP)
    invert (&tree, NULL, cancellable);
  g_free (tree.slice_nodes);
  ember_strings_free (tree.paths);
  self->total_nodes = tree.total_nodes;
  self->n_nodes = tree.nodes->len;
  self->nodes = (EmberNode *) g_array_free (tree.nodes, FALSE);
  self->n_sides = n_sides;
  self->schema = ember_profile_get_schema (sides[0].profile);
  self->unit =
      flags & EMBER_TREE_BY_MEMORY ? EMBER_UNIT_BYTES
      : ember_profile_has_samples (sides[0].profile) || sides[0].filter->kinds == EMBER_KINDS (EMBER_KIND_SAMPLE)
          ? EMBER_UNIT_COUNT
          : EMBER_UNIT_NANOSECONDS;
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  lay_out (self);
  skip_shared_frames (self);
  return g_steal_pointer (&self);
}

EmberCallTree *
ember_call_tree_new (const EmberProfile *profile, const EmberFilter *filter, EmberTreeFlags flags,
                     GCancellable *cancellable)
{
  return grow (&(EmberTreeSide){ profile, filter }, 1, flags, cancellable);
}

EmberCallTree *
ember_call_tree_new_for_comparison (const EmberComparison *comparison, const EmberFilter *filter, EmberTreeFlags flags,
                                    GCancellable *cancellable)
{
  EmberFilter filters[] = { *filter, *filter };
  const EmberTreeSide sides[] = { { comparison->profiles[0]->pdata[0], &filters[0], comparison },
                                  { comparison->profiles[1]->pdata[0], &filters[1], comparison } };

  filters[0].range = comparison->ranges[0];
  filters[1].range = comparison->ranges[1];
  return grow (sides, 2, flags, cancellable);
}

EmberCallTree *
ember_call_tree_new_from_stacks (const GArray *frames, EmberUnit unit)
{
  EmberCallTree *self = g_new0 (EmberCallTree, 1);
  EmberDraftTree tree = start_tree (self->strings = ember_strings_new ());

  for (guint32 i = 0, at = 0; i < frames->len; i++)
    {
      const EmberStackLevel *frame = &g_array_index (frames, EmberStackLevel, i);

      at = ember_draft_tree_get_named_child (&tree, at, frame->name, frame->kind);
      ember_draft_tree_node (&tree, at)->longest = MIN (ember_draft_tree_node (&tree, at)->longest, frame->slice);
      ember_draft_tree_node (&tree, at)->self[0] += frame->weight;
      at = frame->weight > 0 ? 0 : at;
    }
  ember_strings_free (tree.paths);
  self->n_nodes = tree.nodes->len;
  self->nodes = (EmberNode *) g_array_free (tree.nodes, FALSE);
  self->n_sides = 1;
  self->unit = unit;
  lay_out (self);
  return self;
}

GArray *
ember_call_tree_list_slices (const EmberProfile *profile, const EmberFilter *filter, EmberTreeFlags flags, guint32 node,
                             GCancellable *cancellable)
{
  g_autoptr (EmberStrings) strings = ember_strings_new ();
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint32));
  EmberDraftTree tree = start_tree (strings);

  ember_draft_tree_add_side (&tree, &(EmberTreeSide){ profile, filter }, 0, flags, cancellable);

  guint n_nodes = tree.nodes->len;
  g_autofree guint32 *bars = g_new0 (guint32, n_nodes);
  if (flags & EMBER_TREE_BOTTOM_UP)
    invert (&tree, bars, cancellable);
  /* Bottom-up, a slice lies in every bar on the way to its outermost caller. */
  for (guint32 i = 0; i < n_nodes; i++)
    {
      bars[i] = flags & EMBER_TREE_BOTTOM_UP ? bars[i] : i;
      while ((flags & EMBER_TREE_BOTTOM_UP) && bars[i] > node)
        bars[i] = ember_draft_tree_node (&tree, bars[i])->parent;
    }
  for (guint32 id = 0; id < profile->n_slices; id++)
    if (tree.slice_nodes[id] != 0 && bars[tree.slice_nodes[id]] == node
        && ember_profile_slice (profile, id)->kind != EMBER_KIND_OVERVIEW)
      g_array_append_val (ids, id);
  g_array_unref (tree.nodes);
  ember_strings_free (tree.paths);
  g_free (tree.total_nodes);
  g_free (tree.slice_nodes);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&ids);
}

void
ember_call_tree_free (EmberCallTree *self)
{
  ember_strings_free (self->strings);
  g_free (self->nodes);
  g_free (self->total_nodes);
  g_free (self);
}

const char *
ember_call_tree_name (const EmberCallTree *self, guint32 node)
{
  return ember_strings_get (self->strings, self->nodes[node].name);
}

guint8 *
ember_call_tree_search (const EmberCallTree *self, const char *text, double *share)
{
  g_auto (EmberFilter) filter = EMBER_FILTER_INIT;
  g_autofree guint8 *names = g_new0 (guint8, ember_strings_count (self->strings));
  g_autofree guint8 *inside = g_new0 (guint8, self->n_nodes);
  guint8 *found = g_new0 (guint8, self->n_nodes);

  *share = 0;
  ember_filter_set_text (&filter, text, FALSE, NULL);
  for (guint32 id = 0; filter.pattern && id < ember_strings_count (self->strings); id++)
    names[id] = g_regex_match (filter.pattern, ember_strings_get (self->strings, id), 0, NULL);
  for (guint32 i = 1; i < self->n_nodes; i++)
    {
      found[i] = names[self->nodes[i].name];
      inside[i] = found[i] || inside[self->nodes[i].parent];
      if (found[i] && !inside[self->nodes[i].parent] && ember_node_width (&self->nodes[i]) > 0)
        *share += ember_node_width (&self->nodes[i]) / ember_node_width (self->nodes);
    }
  return found;
}

guint8 *
ember_call_tree_find_totals (const EmberCallTree *self, const EmberProfile *profile, const EmberFilter *filter)
{
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (profile, filter);
  guint8 *found = NULL;

  for (guint i = 0; i < profile->n_totals; i++)
    if (self->total_nodes[i] != 0 && ember_matcher_accepts (matcher, (EmberItem[]){ ember_item_of_total (profile, i) }))
      {
        found = found ? found : g_new0 (guint8, self->n_nodes);
        found[self->total_nodes[i]] = TRUE;
      }
  return found;
}
