#include "analysis/ranks/ember-profile-ranks.h"

#include "model/ember-kept.h"
#include "model/ember-move.h"

/* Runs of one rank, or with no ranks and no time in common, are alike but no job. */
static gboolean
are_repeats (const EmberProfile *profile)
{
  gboolean is_numbered = FALSE, is_unaligned = FALSE;

  for (guint i = 0; i < profile->n_groups; i++)
    is_numbered |= profile->groups[i]->rank != EMBER_ABSENT;
  for (guint i = 0; i < profile->n_notes; i++)
    is_unaligned |= profile->notes[i].kind == EMBER_NOTE_UNALIGNED;
  return profile->n_runs > 1 && !profile->has_distinct_ranks && (is_numbered || is_unaligned);
}

gboolean
ember_profile_has_ranks (const EmberProfile *profile)
{
  const EmberTrack *first = NULL;

  for (guint i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = profile->tracks[i];
      if (!(track->flags & EMBER_FLAG_COMMUNICATION))
        continue;

      if (first
          && (track->group->run != first->group->run || track->group->rank != first->group->rank
              || (track->group->rank == EMBER_ABSENT && track->group != first->group
                  && (track->group->device == EMBER_ABSENT) == (first->group->device == EMBER_ABSENT))))
        return !are_repeats (profile);
      first = track;
    }
  return FALSE;
}

static EmberRanks *
analyse (const EmberProfile *profile, EmberDigestDepth depth)
{
  if (!ember_profile_has_ranks (profile))
    return NULL;

  GPtrArray *digests = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_digest_free);
  g_ptr_array_add (digests, ember_digest_new (profile, "", depth));

  g_autoptr (EmberRanks) job = ember_ranks_new (digests, NULL, NULL);
  return job && job->n_ranks > 1 ? g_steal_pointer (&job) : NULL;
}

static gpointer
make_ranks (const EmberProfile *profile, gconstpointer detail)
{
  return analyse (profile, EMBER_DIGEST_WHOLE);
}

const EmberRanks *
ember_get_ranks (const EmberProfile *profile)
{
  static const EmberKeptType type = { make_ranks, (GDestroyNotify) ember_ranks_unref };

  return ember_profile_keep (profile, &type, NULL);
}

/* Ranks with no numbers that share a file share its clock. Returns: (nullable) */
static const EmberRank *
find_rank (const EmberRanks *job, const EmberGroup *group)
{
  const EmberRank *of_run = NULL;

  for (const EmberRank *rank = job->ranks; rank < job->ranks + job->n_ranks; rank++)
    if (rank->digest->run == group->run->number && rank->clock_offset != EMBER_ABSENT)
      {
        if (rank->digest->number == group->rank)
          return rank;
        of_run = of_run ? of_run : rank;
      }
  return of_run;
}

void
ember_align_ranks (EmberProfile *profile)
{
  g_autoptr (EmberRanks) job = analyse (profile, EMBER_DIGEST_CALLS);
  g_autofree gint64 *shifts = g_new0 (gint64, profile->n_groups + 1);
  EmberRange spread = { G_MAXINT64, G_MININT64 };
  gboolean are_all = TRUE, is_corrected = FALSE;

  for (guint g = 0; job && g < profile->n_groups; g++)
    {
      const EmberRank *rank = find_rank (job, profile->groups[g]);

      are_all &= rank != NULL;
      if (!rank)
        continue;
      shifts[g] = rank->shift - rank->digest->start;
      is_corrected |= rank->is_clock_corrected;
      spread = (EmberRange){ MIN (spread.start, shifts[g]), MAX (spread.end, shifts[g]) };
    }
  if (spread.start >= spread.end)
    return;
  ember_profile_move_groups (profile, shifts);
  ember_profile_note_alignment (profile, is_corrected ? EMBER_NOTE_CLOCKS_ALIGNED : EMBER_N_NOTE_KINDS, are_all);
}
