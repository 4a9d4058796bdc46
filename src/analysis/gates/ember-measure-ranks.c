/* The measure of a job as a whole. */
#include "analysis/gates/ember-gate-private.h"
#include "analysis/ranks/ember-profile-ranks.h"

#include <glib/gi18n.h>

enum
{
  /* Recordings start and end at different times, so a few calls are always unmatched. More than this part are a doubt.
   */
  UNMATCHED_PART = 10
};

static void
doubt_job (const EmberRanks *job, EmberVerdict *verdict)
{
  guint64 n_calls = job->n_unmatched;
  gboolean lost_data = FALSE, has_stranger = FALSE;

  for (const EmberRank *rank = job->ranks; rank < job->ranks + job->n_ranks; rank++)
    {
      n_calls += rank->n_matched;
      lost_data |= rank->digest->digest->lost_data;
      has_stranger |= rank->n_matched == 0;
    }
  if (ember_ranks_count_missing (job) > 0)
    ember_verdict_set_reason (verdict, _ ("Some ranks are missing"));
  else if (lost_data)
    ember_verdict_set_reason (verdict, _ ("Data was lost on import"));
  else if (has_stranger || job->n_unmatched > n_calls / UNMATCHED_PART)
    ember_verdict_set_reason (verdict, _ ("Too many collectives could not be matched"));
}

void
ember_measure_job (const EmberGate *gate, const EmberRanks *job, EmberVerdict *verdict)
{
  const EmberRank *worst = NULL;
  double sum = 0, count = 0;

  if (job && job->faults->len > 0)
    {
      ember_verdict_set_reason (verdict, _ ("A file of the job could not be read: %s"),
                                (const char *) job->faults->pdata[0]);
      return;
    }
  for (guint i = 0; job && i < job->n_ranks; i++)
    if (!isnan (job->ranks[i].share))
      {
        worst = ember_gate_is_worse (gate, job->ranks[i].share, worst ? worst->share : NAN) ? &job->ranks[i] : worst;
        sum += job->ranks[i].share;
        count++;
      }
  if (!worst)
    {
      ember_verdict_set_reason (verdict, _ ("This needs the ranks of one job, with collectives that match"));
      return;
    }

  verdict->value = gate->each ? worst->share : sum / count;
  verdict->subject = gate->each ? g_strdup_printf (_ ("Rank %ld"), (long) worst->number) : NULL;
  if (job->straggler != EMBER_NONE && gate->is_upper)
    verdict->advice = g_strdup_printf (_ ("rank %ld is the straggler"), (long) job->ranks[job->straggler].number);
  doubt_job (job, verdict);
}

void
ember_measure_rank_wait (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  const EmberRanks *job = ember_get_ranks (verdict->profile);

  ember_measure_job (gate, job, verdict);
  if (isnan (verdict->value))
    return;

  guint32 worst =
      ember_ranks_find_worst (job, job->straggler != EMBER_NONE ? job->straggler : job->typical, EMBER_NONE);
  if (worst != EMBER_NONE)
    verdict->slice = ember_ranks_get_call (job, job->collectives[worst].members[job->collectives[worst].last])->slice;
}
