/* The items are numbered depth first, so that those inside one are a span of numbers, and no ancestor is visited. */
#include "query/ember-nesting.h"

typedef struct
{
  guint32 number, end; /* its descendants have the numbers between these */
} Node;

typedef struct
{
  gint64 key;    /* first, for g_int64_hash() */
  GArray *spans; /* of the numbers inside the items that were entered with it */
} Entered;

struct _EmberNesting
{
  const EmberProfile *profile;
  const EmberTrack *track; /* NULL among the totals */
  Node *nodes;             /* by index; NULL before the first item */
  GHashTable *entered;
};

static void
free_entered (gpointer entered)
{
  g_array_unref (((Entered *) entered)->spans);
  g_free (entered);
}

EmberNesting *
ember_nesting_new (const EmberProfile *profile)
{
  EmberNesting *self = g_new0 (EmberNesting, 1);

  self->profile = profile;
  self->entered = g_hash_table_new_full (g_int64_hash, g_int64_equal, free_entered, NULL);
  return self;
}

void
ember_nesting_free (EmberNesting *self)
{
  g_hash_table_unref (self->entered);
  g_free (self->nodes);
  g_free (self);
}

static guint32
get_parent (const EmberNesting *self, guint32 index)
{
  return self->track ? self->track->slices[index].parent : self->profile->totals[index].parent;
}

static void
begin_track (EmberNesting *self, const EmberTrack *track)
{
  guint32 count = track ? track->n_slices : self->profile->n_totals, next_root = 0;

  g_hash_table_remove_all (self->entered);
  g_free (self->nodes);
  self->track = track;
  self->nodes = g_new0 (Node, count);

  /* Parents come before their children. Until a node has its number, its end is the count of its descendants. */
  for (guint32 i = count; i-- > 0;)
    if (get_parent (self, i) < i)
      self->nodes[get_parent (self, i)].end += self->nodes[i].end + 1;
  for (guint32 i = 0; i < count; i++)
    {
      guint32 *next = get_parent (self, i) < i ? &self->nodes[get_parent (self, i)].end : &next_root;
      guint32 size = self->nodes[i].end + 1;

      self->nodes[i] = (Node){ *next, *next + 1 };
      *next += size;
    }
}

gboolean
ember_nesting_enter (EmberNesting *self, const EmberItem *item, gint64 key)
{
  if (!self->nodes || item->track != self->track)
    begin_track (self, item->track);

  const Node node = self->nodes[item->track ? item->id - item->track->first_id : item->id];
  Entered *entered = g_hash_table_lookup (self->entered, &key);
  guint place = entered ? ember_spans_first_ending_after (entered->spans, 0, node.number) : 0;

  if (entered && place < entered->spans->len && g_array_index (entered->spans, EmberSpan, place).start <= node.number)
    return FALSE;
  if (node.end == node.number + 1)
    return TRUE;
  if (!entered)
    g_hash_table_add (self->entered, entered = g_memdup2 (&(Entered){ key, ember_spans_new () }, sizeof (Entered)));
  g_array_insert_vals (entered->spans, place, &(EmberSpan){ node.number + 1, node.end }, 1);
  return TRUE;
}
