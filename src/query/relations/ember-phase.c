/* Files mark the backward pass and the optimizer. The forward pass is what lies in a module or in a range that is so
 * called, and any operator that the backward pass differentiates. */
#include "query/relations/ember-phase.h"

#include "model/ember-kept.h"
#include "query/relations/ember-partners.h"
#include "query/relations/ember-relations.h"

const char *const ember_phase_names[] = { "forward", "backward", "optimizer", "other", NULL };

/* Marks each forward partner, with the operators around it. Returns: whether there is any */
static gboolean
mark_partners (const EmberProfile *profile, guint8 *phases)
{
  gboolean has_any = FALSE;

  for (guint i = 0; i < profile->n_tracks; i++)
    for (guint j = 0; j < profile->tracks[i]->n_slices; j++)
      {
        guint32 partner = ember_slice_is_backward (&profile->tracks[i]->slices[j])
                              ? ember_find_forward_partner (profile, profile->tracks[i]->first_id + j)
                              : EMBER_NONE;
        if (partner == EMBER_NONE)
          continue;

        const EmberTrack *track = ember_profile_track_of (profile, partner);
        for (guint32 at = partner - track->first_id; at != EMBER_NONE && ember_slice_is_operator (&track->slices[at])
                                                     && phases[track->first_id + at] != EMBER_PHASE_FORWARD;
             at = track->slices[at].parent)
          phases[track->first_id + at] = EMBER_PHASE_FORWARD;
        has_any = TRUE;
      }
  return has_any;
}

static gboolean
is_called_forward (const EmberProfile *profile, const EmberSlice *slice)
{
  g_autofree char *name = g_ascii_strdown (ember_profile_string (profile, slice->name), -1);

  return strstr (name, "forward") != NULL;
}

static void
settle_thread (const EmberProfile *profile, const EmberTrack *track, gboolean all_operators_are_forward, guint8 *phases)
{
  for (guint i = 0; i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];
      guint8 *phase = &phases[track->first_id + i];
      guint8 outer = slice->parent != EMBER_NONE ? phases[track->first_id + slice->parent] : EMBER_PHASE_OTHER;

      if (outer == EMBER_PHASE_BACKWARD || slice->purpose == EMBER_PURPOSE_BACKWARD)
        *phase = EMBER_PHASE_BACKWARD;
      else if (slice->purpose == EMBER_PURPOSE_OPTIMIZER)
        *phase = EMBER_PHASE_OPTIMIZER;
      /* An optimizer's closure runs the model. */
      else if (*phase == EMBER_PHASE_FORWARD || slice->purpose == EMBER_PURPOSE_MODULE
               || (outer == EMBER_PHASE_OTHER && all_operators_are_forward && ember_slice_is_operator (slice))
               || (outer == EMBER_PHASE_OTHER && ember_slice_is_range (slice) && is_called_forward (profile, slice)))
        *phase = EMBER_PHASE_FORWARD;
      else
        *phase = outer;
    }
}

static gpointer
find_phases (const EmberProfile *profile, gconstpointer unused)
{
  guint8 *phases = memset (g_malloc (profile->n_slices), EMBER_PHASE_UNKNOWN, profile->n_slices);
  gboolean has_evidence =
      mark_partners (profile, phases) || ember_profile_has_relation (profile, EMBER_RELATION_MODULE);

  for (guint i = 0; i < profile->n_tracks; i++)
    if (ember_track_is_on_host (profile->tracks[i]))
      settle_thread (profile, profile->tracks[i], !has_evidence, phases);
  for (guint i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = profile->tracks[i];

      for (guint j = 0; !ember_track_is_on_host (track) && j < track->n_slices; j++)
        if (ember_slice_get_launch (&track->slices[j]) != EMBER_NONE)
          phases[track->first_id + j] = phases[track->slices[j].link];
    }
  return phases;
}

const guint8 *
ember_get_phases (const EmberProfile *profile)
{
  static const EmberKeptType type = { find_phases, g_free };

  return ember_profile_has_relation (profile, EMBER_RELATION_OPERATOR) ? ember_profile_keep (profile, &type, NULL)
                                                                       : NULL;
}
