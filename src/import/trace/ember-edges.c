/* Matches begins with ends. */
#include "base/ember-sort.h"
#include "import/trace/ember-trace.h"

typedef struct
{
  EmberEdge *edges;
  GArray *stack;   /* of the begins; those closed out of turn leave it when they reach its top */
  guint32 *latest; /* by name: one more than the index of its latest open begin */
  guint32 *below;  /* by index: what that was before */
} Matcher;

static inline gboolean
comes_before (const void *one, const void *other)
{
  const EmberEdge *a = one, *b = other;

  if (a->family != b->family)
    return a->family < b->family;
  return a->process != b->process ? a->process < b->process : a->time < b->time;
}

static guint32
find_top (Matcher *self)
{
  for (; self->stack->len > 0; g_array_set_size (self->stack, self->stack->len - 1))
    {
      guint32 top = g_array_index (self->stack, guint32, self->stack->len - 1);

      if (self->edges[top].partner == EMBER_NONE)
        return top;
    }
  return EMBER_NONE;
}

/* Some tracers give an end another name than its begin. So an end whose name is not open is stray only
 * while there are more ends than begins. */
static void
match_group (Matcher *self, guint32 first, guint32 end, gboolean are_async)
{
  EmberEdge *edges = self->edges;
  gint64 surplus_ends = 0;

  for (guint32 i = first; i < end; i++)
    surplus_ends += edges[i].is_end ? 1 : -1;
  for (guint32 i = first; i < end; i++)
    {
      if (!edges[i].is_end)
        {
          self->below[i] = self->latest[edges[i].name];
          self->latest[edges[i].name] = i + 1;
          g_array_append_val (self->stack, i);
          continue;
        }

      guint32 begin = edges[i].name ? self->latest[edges[i].name] - 1 : EMBER_NONE;
      if (begin == EMBER_NONE && (edges[i].name == 0 || (surplus_ends <= 0 && !are_async)))
        begin = find_top (self);
      if (begin == EMBER_NONE)
        {
          surplus_ends--;
          continue;
        }
      self->latest[edges[begin].name] = self->below[begin];
      edges[begin].partner = i;
      edges[i].partner = begin;
    }
  for (guint32 i = first; i < end; i++)
    self->latest[edges[i].name] = 0;
  g_array_set_size (self->stack, 0);
}

static void
match (GArray *edges, gboolean are_async)
{
  guint32 last_name = 0;

  /* The sort is stable: at equal times only the file's order is right. */
  ember_sort (edges->data, edges->len, sizeof (EmberEdge), comes_before);
  for (guint i = 0; i < edges->len; i++)
    last_name = MAX (last_name, g_array_index (edges, EmberEdge, i).name);

  g_autoptr (GArray) stack = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree guint32 *latest = g_new0 (guint32, last_name + 1), *below = g_new (guint32, edges->len);
  Matcher self = { (EmberEdge *) edges->data, stack, latest, below };
  for (guint32 first = 0, end = 0; first < edges->len; first = end)
    {
      while (end < edges->len && self.edges[end].family == self.edges[first].family
             && self.edges[end].process == self.edges[first].process)
        end++;
      match_group (&self, first, end, are_async);
    }
}

static gint64
measure (const EmberEdge *begin, const EmberEdge *end)
{
  return end && begin->time != EMBER_ABSENT && end->time != EMBER_ABSENT ? end->time - begin->time : EMBER_ABSENT;
}

static void
add_slice (EmberBuilder *builder, const EmberEdge *begin, const EmberEdge *end)
{
  EmberSlice *slice = ember_builder_add_slice (builder, begin->track, begin->meaning.kind, begin->name, begin->time,
                                               measure (begin, end));

  slice->family = (guint32) begin->family;
  slice->correlation = begin->correlation;
  slice->purpose = begin->meaning.purpose;
  slice->flags |= begin->meaning.flags;
  slice->args = begin->args || !end ? begin->args : end->args;
  slice->detail = begin->detail;
  if (end && end->args && begin->args)
    {
      EmberDetail detail = ember_builder_get_detail (builder, begin->detail);

      detail.end_args = end->args;
      slice->detail = ember_builder_add_detail (builder, &detail);
    }
}

/* Leaves in @array what found no partner, freed of its process, unless this is its @last_chance. */
static void
settle (EmberBuilder *builder, GArray *array, gboolean are_async, gboolean last_chance)
{
  EmberEdge *edges = (EmberEdge *) array->data;
  guint64 n_stray = 0, first_stray = G_MAXUINT64;
  guint kept = 0;

  match (array, are_async);
  for (guint i = 0; i < array->len; i++)
    {
      if (edges[i].partner == EMBER_NONE && !last_chance)
        {
          edges[kept] = edges[i];
          edges[kept++].process = 0;
        }
      else if (!edges[i].is_end)
        add_slice (builder, &edges[i], edges[i].partner != EMBER_NONE ? &edges[edges[i].partner] : NULL);
      else if (edges[i].partner == EMBER_NONE)
        {
          n_stray++;
          first_stray = MIN (first_stray, edges[i].offset);
        }
    }
  g_array_set_size (array, kept);
  ember_builder_note_full (builder, EMBER_NOTE_STRAY_END, EMBER_BYTE (first_stray), n_stray, NULL);
}

void
ember_trace_pair_edges (EmberTrace *self)
{
  settle (self->builder, self->edges, FALSE, TRUE);
  /* Processes reuse each other's ids, but one may also end what another began. */
  settle (self->builder, self->async_edges, TRUE, FALSE);
  settle (self->builder, self->async_edges, TRUE, TRUE);
}
