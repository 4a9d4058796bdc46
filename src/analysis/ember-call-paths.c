/* Who calls whom: finds the node of a call tree under which each item belongs, and adds its weight there. */
#include "analysis/ember-call-tree-private.h"
#include "query/relations/ember-bootstrap.h"
#include "query/relations/ember-handover.h"
#include "query/relations/ember-relations.h"

/* The backward pass goes under at most this many nested modules. */
enum
{
  MAX_MODULES = 128
};

typedef struct
{
  EmberDraftTree *tree;
  const EmberTreeSide *side;
  guint side_number;
  gboolean by_memory;
  guint32 *node_of; /* by slice id, then by total; 0 until it is known */
  guint32 *names;   /* the tree's string for each of the profile's; 0 until it is known */
  GArray *chain;
  guint32 *frame_nodes; /* by stack frame; 0 until it is known */
} Adding;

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
  guint32 family =
      ember_draft_tree_get_named_child (self->tree, 0, ember_profile_string (profile, record->family), EMBER_KIND_API);
  guint32 owner = ember_draft_tree_get_named_child (self->tree, family, ember_profile_string (profile, record->owner),
                                                    EMBER_KIND_RANGE);
  const char *type = ember_profile_string (profile, record->type);
  /* A record's name differs from run to run, so it cannot match two sides. */
  g_autofree char *label = self->side->comparison
                               ? g_strdup (type)
                               : g_strdup_printf ("%s (%s)", type, ember_profile_string (profile, record->name));

  return ember_draft_tree_get_named_child (self->tree, owner, label, EMBER_KIND_OP);
}

/* Returns: the node above an item that has no caller */
static guint32
find_root (Adding *self, const EmberItem *item)
{
  gboolean is_summary_row = item->total && item->total->samples == EMBER_ABSENT && item->total->cpu == EMBER_ABSENT;

  return is_summary_row ? ember_draft_tree_get_named_child (self->tree, 0, ember_kind_name (item->kind), item->kind)
                        : 0;
}

/* A node of the backward pass goes under the modules that ran its forward operator. Returns: the innermost's node */
static guint32
add_forward_modules (Adding *self, guint32 node, const EmberItem *item)
{
  const EmberProfile *profile = self->side->profile;
  if (!item->slice || !ember_slice_is_backward (item->slice)
      || (item->slice->parent != EMBER_NONE && ember_slice_is_backward (&item->track->slices[item->slice->parent])))
    return node;

  guint32 modules[MAX_MODULES], count = 0;
  for (guint32 id = ember_find_related (profile, EMBER_RELATION_MODULE, item->id);
       id != EMBER_NONE && count < MAX_MODULES;)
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

      node = ember_draft_tree_get_child (self->tree, node, tree_name (self, &module), module.kind);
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
    return ember_draft_tree_get_child (self->tree, 0, tree_name (self, sample), EMBER_KIND_SAMPLE);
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
      self->frame_nodes[at] =
          ember_draft_tree_get_child (self->tree, caller, tree_name (self, &frame), EMBER_KIND_SAMPLE);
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
          node = ember_draft_tree_get_child (self->tree, add_forward_modules (self, node, link), tree_name (self, link),
                                             link->kind);
          ember_draft_tree_node (self->tree, node)->is_frame =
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
  EmberNode *node = ember_draft_tree_node (self->tree, index);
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

gboolean
ember_draft_tree_add_side (EmberDraftTree *tree, const EmberTreeSide *side, guint number, EmberTreeFlags flags,
                           GCancellable *cancellable)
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
    ember_draft_tree_node (tree, i)->longest = EMBER_NONE;
  return ember_matcher_foreach (
      matcher, add_item,
      &(Adding){ tree, side, number, (flags & EMBER_TREE_BY_MEMORY) != 0, node_of, names, chain, frame_nodes },
      cancellable);
}
