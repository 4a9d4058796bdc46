#include "query/relations/ember-partners.h"

#include "base/ember-array.h"
#include "model/ember-kept.h"
#include "model/ember-names.h"
#include "query/ember-arguments.h"
#include "query/relations/ember-relations.h"

typedef struct
{
  const EmberGroup *process;
  gint64 number, start;
  guint32 id;
  gboolean is_backward;
} Numbered;

/* A flow may end on a node's first child. Returns: whether @id is in a node */
static gboolean
pair (const EmberProfile *profile, guint32 *partners, guint32 id, guint32 forward)
{
  const EmberTrack *track = ember_profile_track_of (profile, id);
  const EmberSlice *slices = track->slices;
  guint32 node = id - track->first_id;

  while (!ember_slice_is_backward (&slices[node]) && slices[node].parent != EMBER_NONE
         && (track->first_id + node == id || slices[slices[node].parent].start == slices[node].start))
    node = slices[node].parent;
  if (!ember_slice_is_backward (&slices[node]))
    return FALSE;
  partners[track->first_id + node] = forward;

  /* The engine's own slice around the node also holds the adding up of gradients. */
  guint32 outer = slices[node].parent;
  if (outer != EMBER_NONE && ember_slice_is_backward (&slices[outer])
      && partners[track->first_id + outer] == EMBER_NONE)
    partners[track->first_id + outer] = forward;
  return TRUE;
}

static gint64
read_sequence_number (const EmberProfile *profile, EmberArguments *arguments, const EmberSlice *slice)
{
  double number;

  if (slice->kind == EMBER_KIND_RANGE
      && ember_name_find_value (ember_profile_string (profile, slice->name), "seq", &number))
    return ember_round (number);
  return ember_arguments_get_integer (arguments, slice, "Sequence number");
}

static int
compare_numbered (gconstpointer one, gconstpointer other)
{
  const Numbered *a = one, *b = other;

  if (a->process != b->process)
    return EMBER_COMPARE ((guintptr) a->process, (guintptr) b->process);
  return a->number != b->number ? EMBER_COMPARE (a->number, b->number) : EMBER_COMPARE (a->start, b->start);
}

/* Several forward operators share a number, and the last of them to start made the node. */
static void
pair_by_sequence_number (const EmberProfile *profile, guint32 *partners)
{
  g_autoptr (EmberArguments) arguments = ember_arguments_new (profile);
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (Numbered));
  const Numbered *forward = NULL;

  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];
      gint64 backward_end = G_MININT64;

      for (guint i = 0; (track->flags & EMBER_FLAG_OPERATOR) && i < track->n_slices; i++)
        {
          const EmberSlice *slice = &track->slices[i];
          gboolean is_backward = ember_slice_is_backward (slice);

          if (is_backward)
            backward_end = MAX (backward_end, ember_slice_end (slice));
          if (!is_backward && (slice->start < backward_end || !ember_slice_is_operator (slice)))
            continue;

          const Numbered numbered = { track->group, read_sequence_number (profile, arguments, slice), slice->start,
                                      track->first_id + i, is_backward };
          if (numbered.number >= 0)
            g_array_append_val (all, numbered);
        }
    }
  g_array_sort (all, compare_numbered);
  for (guint i = 0; i < all->len; i++)
    {
      const Numbered *next = &g_array_index (all, Numbered, i);

      if (!next->is_backward)
        forward = next;
      else if (forward && forward->process == next->process && forward->number == next->number)
        pair (profile, partners, next->id, forward->id);
    }
}

static gpointer
find_partners (const EmberProfile *profile, gconstpointer detail)
{
  guint32 *partners = ember_ids_new (profile->n_slices);
  gboolean has_flows = FALSE;

  for (guint i = 0; i < profile->n_flows; i++)
    if (ember_slice_is_operator (ember_profile_slice (profile, profile->flows[i].from)))
      has_flows |= pair (profile, partners, profile->flows[i].to, profile->flows[i].from);
  if (!has_flows)
    pair_by_sequence_number (profile, partners);
  return partners;
}

guint32
ember_find_forward_partner (const EmberProfile *profile, guint32 slice_id)
{
  static const EmberKeptType type = { find_partners, g_free };

  if (!(profile->purposes & EMBER_PURPOSES (EMBER_PURPOSE_BACKWARD)))
    return EMBER_NONE;
  return ((const guint32 *) ember_profile_keep (profile, &type, NULL))[slice_id];
}
