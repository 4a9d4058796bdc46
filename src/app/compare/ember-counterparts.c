#include "app/compare/ember-counterparts.h"

#include "analysis/compare/ember-counterpart.h"
#include "app/state/ember-job.h"

typedef struct
{
  EmberCounting sides[2]; /* each holds its profile */
  EmberComparison *comparison;
  guint side;
  guint32 slice;
} Search;

static gpointer
search (gpointer input, GCancellable *cancellable, GError **error)
{
  const Search *self = input;
  guint32 id = ember_find_counterpart (self->sides, self->side, self->slice, self->comparison, cancellable);

  return g_memdup2 (&id, sizeof id);
}

static void
mark (gpointer document, gpointer result, const GError *error)
{
  g_autofree guint32 *id = result;

  ember_document_mark_counterpart (document, *id);
}

static void
free_search (gpointer input)
{
  Search *self = input;

  for (guint side = 0; side < 2; side++)
    ember_profile_unref ((EmberProfile *) self->sides[side].profile);
  g_clear_pointer (&self->comparison, ember_comparison_unref);
  g_free (self);
}

void
ember_counterparts_clear (EmberPairing *pairing, GCancellable **slot)
{
  ember_job_cancel (slot);
  for (guint side = 0; side < 2; side++)
    if (ember_document_get_timeline (ember_pairing_get_document (pairing, side)).counterpart > 0)
      ember_document_mark_counterpart (ember_pairing_get_document (pairing, side), EMBER_NONE);
}

/* GPU work may have gone to another stream, so it is counted over the whole GPU. */
void
ember_counterparts_mark (EmberPairing *pairing, guint side, GCancellable **slot)
{
  static const EmberJobType type = { search, mark, free_search, g_free };
  const EmberTimeline timeline = ember_document_get_timeline (ember_pairing_get_document (pairing, side));
  if (timeline.selected == EMBER_NONE || !timeline.layout->twin)
    return;

  const EmberTrack *track = ember_profile_track_of (timeline.layout->profile, timeline.selected);
  g_autoptr (GPtrArray) lanes = ember_lane_list (timeline.layout->root);
  guint place = 0;
  while (((EmberLane *) lanes->pdata[place])->track != track)
    place++;

  const EmberLane *lane = lanes->pdata[place], *header = lane;
  while (header->type != EMBER_LANE_HEADER)
    header = header->parent;

  gboolean by_track = ember_lane_is_thread (lane) && lane->twin->track;
  EmberComparison *comparison = ember_pairing_get_comparison (pairing);
  Search *asked = g_new0 (Search, 1);
  asked->side = side;
  asked->slice = timeline.selected;
  asked->sides[side] =
      (EmberCounting){ ember_profile_ref (timeline.layout->profile), header->group, by_track ? track : NULL };
  asked->sides[!side] =
      (EmberCounting){ ember_profile_ref (timeline.layout->twin->profile),
                       header->twin->is_ghost ? NULL : header->twin->group, by_track ? lane->twin->track : NULL };
  if (comparison && comparison->profiles[0]->pdata[0] == asked->sides[0].profile
      && comparison->profiles[1]->pdata[0] == asked->sides[1].profile)
    asked->comparison = ember_comparison_ref (comparison);
  ember_job_start (slot, &type, ember_pairing_get_document (pairing, !side), asked);
}
