#include "analysis/ember-nesting.h"

typedef struct
{
  gint64 key;
  guint32 above; /* the nearest ancestor that was entered */
  gboolean is_entered;
} Node;

struct _EmberNesting
{
  const EmberProfile *profile;
  const EmberTrack *track; /* NULL among the totals */
  GArray *nodes;           /* by index, as far as the last item */
};

EmberNesting *
ember_nesting_new (const EmberProfile *profile)
{
  EmberNesting *self = g_new0 (EmberNesting, 1);

  self->profile = profile;
  self->nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  return self;
}

void
ember_nesting_free (EmberNesting *self)
{
  g_array_unref (self->nodes);
  g_free (self);
}

gboolean
ember_nesting_enter (EmberNesting *self, const EmberItem *item, gint64 key)
{
  guint32 index = item->track ? item->id - item->track->first_id : item->id;
  guint known = item->track == self->track ? self->nodes->len : 0;

  self->track = item->track;
  g_array_set_size (self->nodes, index + 1);

  Node *nodes = (Node *) self->nodes->data;
  for (guint i = known; i <= index; i++)
    {
      guint32 parent = item->track ? item->track->slices[i].parent : self->profile->totals[i].parent;

      nodes[i] = (Node){ key, parent >= i ? EMBER_NONE : nodes[parent].is_entered ? parent : nodes[parent].above };
    }
  /* A repeat is left out of the chain, which keeps it short under recursion. */
  for (guint32 at = nodes[index].above; at != EMBER_NONE; at = nodes[at].above)
    if (nodes[at].key == key)
      return FALSE;
  nodes[index].is_entered = TRUE;
  return TRUE;
}
