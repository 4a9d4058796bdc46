/* Makes the lanes of two layouts twins, so that both trees have one shape. */
#include "render/ember-layout.h"

static void
join (EmberLane *one, EmberLane *other)
{
  one->twin = other;
  other->twin = one;
}

/* Returns: the part of its key after its header's, as twin headers may have other names */
static const char *
get_own_key (const EmberLane *lane)
{
  const EmberLane *header = lane;

  while (header->parent->parent)
    header = header->parent;
  return header == lane ? lane->key : lane->key + strlen (header->key);
}

/* Whether one may stand in for the other although their names differ. */
static gboolean
are_alike (const EmberLane *one, const EmberLane *other)
{
  if (one->type == EMBER_LANE_HEADER)
    return (one->group->device == EMBER_ABSENT) == (other->group->device == EMBER_ABSENT)
           && one->first_state.is_collapsed == other->first_state.is_collapsed;
  return ember_lane_is_thread (one) && ember_lane_is_thread (other) && one->track->role == other->track->role
         && one->parent->type == other->parent->type;
}

/* By name, and what is left by order. */
static void
match (const GPtrArray *lanes, const GPtrArray *others)
{
  g_autoptr (GHashTable) by_key = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) left = g_ptr_array_new ();

  for (guint i = 0; i < others->len; i++)
    g_hash_table_insert (by_key, (gpointer) get_own_key (others->pdata[i]), others->pdata[i]);
  for (guint i = 0; i < lanes->len; i++)
    {
      EmberLane *lane = lanes->pdata[i], *other = g_hash_table_lookup (by_key, get_own_key (lane));

      if (other && !other->twin && other->type == lane->type)
        join (lane, other);
    }
  for (guint i = 0; i < others->len; i++)
    if (!((EmberLane *) others->pdata[i])->twin)
      g_ptr_array_add (left, others->pdata[i]);
  for (guint i = 0; i < lanes->len; i++)
    for (guint j = 0; j < left->len && !((EmberLane *) lanes->pdata[i])->twin; j++)
      if (are_alike (lanes->pdata[i], left->pdata[j]))
        join (lanes->pdata[i], g_ptr_array_steal_index (left, j));
}

static void
take_out_of_fold (EmberLane *lane)
{
  EmberLane *fold = lane->parent;
  guint place = 0;

  g_ptr_array_remove (fold->children, lane);
  g_ptr_array_find (fold->parent->children, fold, &place);
  g_ptr_array_insert (fold->parent->children, (int) place, lane);
  lane->parent = fold->parent;
}

static void
match_tracks (EmberLane *header)
{
  g_autoptr (GPtrArray) lanes = ember_lane_list (header), others = ember_lane_list (header->twin);

  match (lanes, others);
  /* A track that is quiet on one side only is worth seeing. */
  for (guint i = 0; i < lanes->len; i++)
    {
      EmberLane *lane = lanes->pdata[i], *twin = lane->twin;
      if (!twin || lane->parent->twin == twin->parent)
        continue;

      if (lane->parent != header)
        take_out_of_fold (lane);
      if (twin->parent != header->twin)
        take_out_of_fold (twin);
    }
}

/* Each goes after the twin of the lane that precedes its own. */
static void
add_ghosts (const EmberLayout *layout, EmberLayout *other)
{
  g_autoptr (GPtrArray) all = ember_lane_list (layout->root);

  for (guint i = 0; i < all->len; i++)
    {
      EmberLane *lane = all->pdata[i], *parent = lane->parent->twin;
      guint place = 0;
      if (lane->twin)
        continue;

      EmberLane *ghost =
          ember_lane_add (NULL, lane->type, g_strdup (lane->key), g_strdup (lane->title), &other->no_group);
      ghost->is_ghost = TRUE;
      ghost->parent = parent;
      ghost->state = lane->state;
      ghost->first_state = lane->first_state;
      join (lane, ghost);
      g_ptr_array_find (lane->parent->children, lane, &place);
      if (place > 0
          && g_ptr_array_find (parent->children, ((EmberLane *) lane->parent->children->pdata[place - 1])->twin,
                               &place))
        place++;
      g_ptr_array_insert (parent->children, (int) place, ghost);
    }
}

void
ember_layout_pair (EmberLayout *self, EmberLayout *other)
{
  ember_layout_unpair (self);
  ember_layout_unpair (other);
  self->twin = other;
  other->twin = self;
  join (self->root, other->root);
  match (self->root->children, other->root->children);
  for (guint i = 0; i < self->root->children->len; i++)
    if (((EmberLane *) self->root->children->pdata[i])->twin)
      match_tracks (self->root->children->pdata[i]);
  add_ghosts (self, other);
  add_ghosts (other, self);

  /* A ghost's first place is beside the lane before it. */
  g_autoptr (GPtrArray) all = ember_lane_list (self->root);
  g_ptr_array_add (all, self->root);
  for (guint i = 0; i < all->len; i++)
    for (guint child = 0, place = 0; child < ((EmberLane *) all->pdata[i])->children->len; child++)
      {
        EmberLane *lane = ((EmberLane *) all->pdata[i])->children->pdata[child];

        place = lane->is_ghost ? place : lane->first_place;
        lane->first_place = lane->twin->first_place = place;
      }
  ember_layout_arrange (self);
}

static void
part (EmberLayout *self)
{
  g_autoptr (GPtrArray) all = ember_lane_list (self->root);

  self->twin = NULL;
  self->cursor = self->root->twin = NULL;
  /* From the bottom, so that a ghost goes before the one that holds it. */
  for (guint i = all->len; i-- > 0;)
    {
      EmberLane *lane = all->pdata[i];

      lane->twin = NULL;
      if (lane->is_ghost && g_ptr_array_remove (lane->parent->children, lane))
        ember_lane_free (lane);
    }
  ember_layout_arrange (self);
}

void
ember_layout_unpair (EmberLayout *self)
{
  if (!self->twin)
    return;
  part (self->twin);
  part (self);
}
