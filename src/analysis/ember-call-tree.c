#include "analysis/ember-call-tree.h"

#include "query/relations/ember-bootstrap.h"
#include "query/relations/ember-handover.h"
#include "query/relations/ember-relations.h"

#include <glib/gi18n.h>

/* Callers further than this above the work are left out of the bottom-up tree, whose size is paths times depth. */
enum
{
  MAX_CALLERS = 128
};

typedef struct
{
  GArray *nodes;
  EmberStrings *strings, *paths;
  guint32 *total_nodes;
  guint n_totals;
  guint32 *slice_nodes; /* for each slice of the last side, its node, or 0 */
} Growing;

typedef struct
{
  const EmberProfile *profile;
  const EmberFilter *filter;
  const EmberComparison *comparison;
} EmberTreeSide;

typedef struct
{
  Growing *tree;
  const EmberTreeSide *side;
  guint side_number;
  gboolean by_memory;
  guint32 *node_of; /* by slice id, then by total; 0 until it is known */
  guint32 *names;   /* the tree's string for each of the profile's; 0 until it is known */
  GArray *chain;
  guint32 *frame_nodes; /* by stack frame; 0 until it is known */
} Adding;

static EmberNode *
node_at (const Growing *tree, guint32 index)
{
  return &g_array_index (tree->nodes, EmberNode, index);
}

static Growing
start_tree (EmberStrings *strings)
{
  Growing tree = { g_array_new (FALSE, FALSE, sizeof (EmberNode)), strings, ember_strings_new () };
  const char *all = _ ("All");
  const EmberNode root = { EMBER_NONE, ember_strings_intern (strings, all, strlen (all)),
                           EMBER_NONE, EMBER_NONE,
                           EMBER_NONE, .kind = EMBER_KIND_OVERVIEW };

  g_array_append_val (tree.nodes, root);
  return tree;
}

static guint32
get_child (Growing *tree, guint32 parent, guint32 name, guint8 kind)
{
  const guint32 key[] = { parent, name, kind };
  guint32 index = ember_strings_intern (tree->paths, key, sizeof key);

  if (index == tree->nodes->len)
    {
      const EmberNode node = {
        parent, name, EMBER_NONE, EMBER_NONE, EMBER_NONE, node_at (tree, parent)->depth + 1, kind
      };

      g_array_append_val (tree->nodes, node);
    }
  return index;
}

static guint32
get_named_child (Growing *tree, guint32 parent, const char *name, guint8 kind)
{
  return get_child (tree, parent, ember_strings_intern (tree->strings, name, strlen (name)), kind);
}

static guint32
tree_name (Adding *self, const EmberItem *item)
{
  const EmberTreeSide *side = self->side;

  if (self->names[item->name] == 0)
    {
      /* A stack's frames are short already, and a block's label is all that tells it from the next. */
      gboolean is_whole = item->total && (item->total->samples != EMBER_ABSENT || item->total->cpu != EMBER_ABSENT);
      const char *name = side->comparison
                             ? ember_comparison_name_of (side->comparison, self->side_number, item->kind, item->name)
                         : is_whole ? ember_profile_name (side->profile, item->name)
                                    : ember_profile_short_name (side->profile, item->name);

      self->names[item->name] = ember_strings_intern (self->tree->strings, name, strlen (name));
    }
  return self->names[item->name];
}

static guint32
place_of (const Adding *self, const EmberItem *item)
{
  return item->id + (item->slice ? 0 : self->side->profile->n_slices);
}

/* A helper thread works for the slice that waits for it. */
static guint32
find_waiting_slice (const EmberProfile *profile, const EmberItem *item)
{
  const EmberHandover *handover = ember_find_handover (profile, item->id);

  return handover ? handover->waiting : EMBER_NONE;
}

static gboolean
find_caller (const EmberProfile *profile, const EmberItem *item, EmberItem *caller)
{
  if (item->total && item->total->parent != EMBER_NONE)
    *caller = ember_item_of_total (profile, item->total->parent);
  else if (item->slice && item->slice->parent != EMBER_NONE)
    *caller = ember_item_of_slice (item->track, item->slice->parent);
  else if (item->slice && find_waiting_slice (profile, item) != EMBER_NONE)
    *caller = ember_item_of_id (profile, find_waiting_slice (profile, item));
  else if (item->slice && ember_kind_is_gpu_work (item->kind) && item->slice->link != EMBER_NONE)
    {
      *caller = ember_item_of_id (profile, item->slice->link);
      /* Straight under the operator: the launch call is the same for all, and says nothing. */
      if (caller->kind == EMBER_KIND_API && caller->slice->parent != EMBER_NONE)
        *caller = ember_item_of_slice (caller->track, caller->slice->parent);
    }
  else
    return FALSE;
  return TRUE;
}

static guint32
add_record (Adding *self, const EmberTotal *record)
{
  const EmberProfile *profile = self->side->profile;
  guint32 family = get_named_child (self->tree, 0, ember_profile_string (profile, record->family), EMBER_KIND_API);
  guint32 owner = get_named_child (self->tree, family, ember_profile_string (profile, record->owner), EMBER_KIND_RANGE);
  const char *type = ember_profile_string (profile, record->type);
  /* A record's name differs from run to run, so it cannot match two sides. */
  g_autofree char *label = self->side->comparison
                               ? g_strdup (type)
                               : g_strdup_printf ("%s (%s)", type, ember_profile_string (profile, record->name));

  return get_named_child (self->tree, owner, label, EMBER_KIND_OP);
}

/* Returns: the node above an item that has no caller */
static guint32
find_root (Adding *self, const EmberItem *item)
{
  gboolean is_summary_row = item->total && item->total->samples == EMBER_ABSENT && item->total->cpu == EMBER_ABSENT;

  return is_summary_row ? get_named_child (self->tree, 0, ember_kind_name (item->kind), item->kind) : 0;
}

/* A node of the backward pass goes under the modules that ran its forward operator. Returns: the innermost's node */
static guint32
add_forward_modules (Adding *self, guint32 node, const EmberItem *item)
{
  const EmberProfile *profile = self->side->profile;
  if (!item->slice || !ember_slice_is_backward (item->slice)
      || (item->slice->parent != EMBER_NONE && ember_slice_is_backward (&item->track->slices[item->slice->parent])))
    return node;

  guint32 modules[MAX_CALLERS], count = 0;
  for (guint32 id = ember_find_related (profile, EMBER_RELATION_MODULE, item->id);
       id != EMBER_NONE && count < MAX_CALLERS;)
    {
      const EmberItem module = ember_item_of_id (profile, id);

      /* One that is still running is on the path already. */
      if (ember_slice_end (module.slice) > item->slice->start)
        break;
      modules[count++] = id;
      id = module.slice->parent == EMBER_NONE
               ? EMBER_NONE
               : ember_find_related (profile, EMBER_RELATION_MODULE, module.track->first_id + module.slice->parent);
    }
  while (count > 0)
    {
      const EmberItem module = ember_item_of_id (profile, modules[--count]);

      node = get_child (self->tree, node, tree_name (self, &module), module.kind);
    }
  return node;
}

static guint32
find_frame_node (Adding *self, const EmberItem *sample)
{
  const EmberProfile *profile = self->side->profile;
  guint32 stack = profile->details[sample->slice->detail].stack;
  g_autoptr (GArray) missing = NULL;
  EmberItem frame = *sample;
  guint32 at = stack;

  if (stack == 0)
    return get_child (self->tree, 0, tree_name (self, sample), EMBER_KIND_SAMPLE);
  if (self->frame_nodes[stack] != 0)
    return self->frame_nodes[stack];
  missing = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (; at != 0 && self->frame_nodes[at] == 0; at = profile->stack_frames[at].caller)
    g_array_append_val (missing, at);
  for (guint i = missing->len; i-- > 0;)
    {
      guint32 caller = self->frame_nodes[at];

      at = g_array_index (missing, guint32, i);
      frame.name = profile->stack_frames[at].name;
      self->frame_nodes[at] = get_child (self->tree, caller, tree_name (self, &frame), EMBER_KIND_SAMPLE);
    }
  return self->frame_nodes[stack];
}

/* Climbs to the first caller that has a node, then makes the nodes on the way back: nesting can be very deep. */
static guint32
find_node (Adding *self, const EmberItem *item)
{
  EmberItem at = *item, caller;
  guint32 node = self->node_of[place_of (self, item)];

  if (ember_item_is_record (item))
    return add_record (self, item->total);
  if (item->slice && item->kind == EMBER_KIND_SAMPLE)
    return self->node_of[item->id] = find_frame_node (self, item);
  for (; node == 0; at = caller)
    {
      g_array_append_val (self->chain, at);
      if (!find_caller (self->side->profile, &at, &caller))
        {
          node = find_root (self, &at);
          break;
        }
      node = self->node_of[place_of (self, &caller)];
    }
  for (guint i = self->chain->len; i-- > 0;)
    {
      const EmberItem *link = &g_array_index (self->chain, EmberItem, i);

      if ((link->kind != EMBER_KIND_OVERVIEW || i == 0) && !ember_item_is_bootstrap (link))
        {
          node = get_child (self->tree, add_forward_modules (self, node, link), tree_name (self, link), link->kind);
          node_at (self->tree, node)->is_frame =
              link->slice && (link->slice->flags & EMBER_FLAG_PYTHON) && link->slice->purpose == EMBER_PURPOSE_NONE;
        }
      self->node_of[place_of (self, link)] = node;
    }
  g_array_set_size (self->chain, 0);
  return node;
}

static double
weigh (const Adding *self, const EmberItem *item)
{
  if (self->by_memory)
    return item->total ? ember_to_double (item->total->memory) : NAN;

  const EmberProfile *profile = self->side->profile;
  gint64 weight = ember_item_get_weight (profile, item);
  return item->total && ember_profile_has_samples (profile) ? (double) ember_profile_count_samples (profile, weight)
                                                            : ember_to_double (weight);
}

static void
add_item (const EmberItem *item, gpointer data)
{
  Adding *self = data;

  /* Samples cannot be weighed against times. */
  if (item->kind == EMBER_KIND_SAMPLE && self->side->filter->kinds != EMBER_KINDS (EMBER_KIND_SAMPLE))
    return;
  /* These lie over work that is counted where it ran. */
  if (item->track && (item->track->role == EMBER_TRACK_ANNOTATIONS || item->track->role == EMBER_TRACK_WAITS))
    return;
  if (ember_item_is_bootstrap (item))
    return;

  guint32 index = find_node (self, item);
  EmberNode *node = node_at (self->tree, index);
  if (item->total)
    self->tree->total_nodes[item->id] = index;
  node->self[self->side_number] += fmax (weigh (self, item), 0);
  node->calls = ember_add (node->calls, item->slice ? item->kind != EMBER_KIND_SAMPLE : item->total->calls);
  node->flags |= ember_item_get_flags (item);
  if (item->slice
      && (node->longest == EMBER_NONE
          || item->slice->duration > ember_profile_slice (self->side->profile, node->longest)->duration))
    node->longest = item->id;
}

static gboolean
add_side (Growing *tree, const EmberTreeSide *side, guint number, EmberTreeFlags flags, GCancellable *cancellable)
{
  g_autoptr (EmberMatcher) matcher = ember_matcher_new (side->profile, side->filter);
  guint32 *node_of = g_new0 (guint32, (gsize) side->profile->n_slices + side->profile->n_totals);
  g_autofree guint32 *names = g_new0 (guint32, ember_strings_count (side->profile->strings));
  g_autofree guint32 *frame_nodes = g_new0 (guint32, side->profile->n_stack_frames);
  g_autoptr (GArray) chain = g_array_new (FALSE, FALSE, sizeof (EmberItem));

  g_free (tree->slice_nodes);
  tree->slice_nodes = node_of;
  g_free (tree->total_nodes);
  tree->n_totals = side->profile->n_totals;
  tree->total_nodes = g_new0 (guint32, tree->n_totals);
  for (guint i = 0; i < tree->nodes->len; i++)
    node_at (tree, i)->longest = EMBER_NONE;
  return ember_matcher_foreach (
      matcher, add_item,
      &(Adding){ tree, side, number, (flags & EMBER_TREE_BY_MEMORY) != 0, node_of, names, chain, frame_nodes },
      cancellable);
}

/* @ends may be NULL. For each node that weighs, it gets the one where its path now ends. */
static void
invert (Growing *tree, guint32 *ends, GCancellable *cancellable)
{
  Growing inverted = start_tree (tree->strings);

  for (guint i = 1; i < tree->nodes->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const EmberNode *work = node_at (tree, i);
      guint32 end = 0;
      if (work->self[0] + work->self[1] == 0)
        continue;

      for (const EmberNode *caller = work; caller->depth > 0 && work->depth - caller->depth < MAX_CALLERS;
           caller = node_at (tree, caller->parent))
        {
          end = get_child (&inverted, end, caller->name, caller->kind);

          EmberNode *node = node_at (&inverted, end);
          node->calls = ember_add (node->calls, work->calls);
          node->flags |= caller->flags;
          node->longest = MIN (node->longest, caller->longest);
        }
      node_at (&inverted, end)->self[0] += work->self[0];
      node_at (&inverted, end)->self[1] += work->self[1];
      if (ends)
        ends[i] = end;
    }
  inverted.total_nodes = tree->total_nodes;
  inverted.slice_nodes = tree->slice_nodes;
  for (guint i = 0; i < tree->n_totals; i++)
    {
      const EmberNode *work = node_at (tree, tree->total_nodes[i]);

      inverted.total_nodes[i] = work->depth > 0 ? get_child (&inverted, 0, work->name, work->kind) : 0;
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
  Growing tree = start_tree (self->strings = ember_strings_new ());

  for (guint i = 0; i < n_sides && add_side (&tree, &sides[i], i, flags, cancellable);)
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
  Growing tree = start_tree (self->strings = ember_strings_new ());

  for (guint32 i = 0, at = 0; i < frames->len; i++)
    {
      const EmberStackLevel *frame = &g_array_index (frames, EmberStackLevel, i);

      at = get_named_child (&tree, at, frame->name, frame->kind);
      node_at (&tree, at)->longest = MIN (node_at (&tree, at)->longest, frame->slice);
      node_at (&tree, at)->self[0] += frame->weight;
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
  Growing tree = start_tree (strings);

  add_side (&tree, &(EmberTreeSide){ profile, filter }, 0, flags, cancellable);

  guint n_nodes = tree.nodes->len;
  g_autofree guint32 *bars = g_new0 (guint32, n_nodes);
  if (flags & EMBER_TREE_BOTTOM_UP)
    invert (&tree, bars, cancellable);
  /* Bottom-up, a slice lies in every bar on the way to its outermost caller. */
  for (guint32 i = 0; i < n_nodes; i++)
    {
      bars[i] = flags & EMBER_TREE_BOTTOM_UP ? bars[i] : i;
      while ((flags & EMBER_TREE_BOTTOM_UP) && bars[i] > node)
        bars[i] = node_at (&tree, bars[i])->parent;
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
