/* Shows two ranks at one collective. */
#include "app/state/ember-document-private.h"

enum
{
  /* A deeper thread would push the collective out of sight. Its outline still shows what the rank was doing. */
  MAX_OPEN_ROWS = 4
};

#define MARGIN 0.5

static gboolean
is_same_rank (const EmberGroup *a, const EmberGroup *b)
{
  return a->run == b->run && a->rank == b->rank
         && (a->rank != EMBER_ABSENT || a == b || (a->device == EMBER_ABSENT) != (b->device == EMBER_ABSENT));
}

/* The two GPUs lie together, between their hosts. */
static int
get_section (const EmberLane *header, const EmberGroup *const *ranks)
{
  gboolean is_gpu = header->group->device != EMBER_ABSENT, works = is_gpu;

  for (guint i = 0; i < header->children->len; i++)
    {
      const EmberTrack *track = ((const EmberLane *) header->children->pdata[i])->track;

      works |= track && (track->kinds & EMBER_KINDS_DEFAULT);
    }
  return !works                                   ? 4
         : is_same_rank (header->group, ranks[0]) ? is_gpu
         : is_same_rank (header->group, ranks[1]) ? 3 - is_gpu
                                                  : 4;
}

static int
compare_headers (gconstpointer one, gconstpointer other, gpointer ranks)
{
  const EmberLane *a = *(EmberLane *const *) one, *b = *(EmberLane *const *) other;
  int order = get_section (a, ranks) - get_section (b, ranks);

  return order != 0 ? order : EMBER_COMPARE (a->first_place, b->first_place);
}

static void
put_on_top (EmberLayout *layout, const guint32 *slices)
{
  const EmberTrack *tracks[] = { ember_profile_track_of (layout->profile, slices[0]),
                                 ember_profile_track_of (layout->profile, slices[1]) };
  const EmberGroup *ranks[] = { tracks[0]->group, tracks[1]->group };
  g_autoptr (GPtrArray) lanes = ember_lane_list (layout->root);

  for (guint i = 0; i < lanes->len; i++)
    {
      EmberLane *lane = lanes->pdata[i];

      if (lane->type == EMBER_LANE_HEADER && get_section (lane, ranks) < 4)
        lane->state.is_collapsed = FALSE;
      else if (ember_lane_is_thread (lane)
               && (is_same_rank (lane->group, ranks[0]) || is_same_rank (lane->group, ranks[1]))
               && ember_lane_get_drawn (lane)->n_rows > MAX_OPEN_ROWS)
        lane->state.is_collapsed = lane->state.keeps_outline = TRUE;
    }
  g_ptr_array_sort_with_data (layout->root->children, compare_headers, ranks);
  layout->is_settled = TRUE;
  ember_layout_arrange (layout);
  for (guint i = 0; i < G_N_ELEMENTS (tracks); i++)
    ember_layout_expose (layout, tracks[i], slices[i]);
}

void
ember_document_show_collective (EmberDocument *self, GArray *slices)
{
  const guint32 *ids = (const guint32 *) slices->data;
  const EmberSlice *late = ember_profile_slice (ember_document_get_profile (self), ids[0]);
  const EmberSlice *other = ember_profile_slice (ember_document_get_profile (self), ids[1]);
  const EmberRange time = { MIN (late->start, other->start), MAX (ember_slice_end (late), ember_slice_end (other)) };

  g_clear_pointer (&self->joined, g_array_unref);
  self->timeline.joined = self->joined = g_array_ref (slices);
  put_on_top (self->timeline.layout, ids);
  ember_document_tracks_changed (self);
  ember_document_set_scroll (self, 0);
  ember_document_announce (self, EMBER_CHANGED_SCROLL);
  ember_document_jump (self, ember_viewport_fit (time, MARGIN));
  ember_document_select (self, ids[0], EMBER_SHOW_IN_PLACE);
  ember_document_announce (self, EMBER_CHANGED_REVEAL);
}
