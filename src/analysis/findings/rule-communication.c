/* Collectives that compute does not hide. */
#include "analysis/findings/ember-finding-rule.h"
#include "analysis/ranks/ember-profile-ranks.h"

enum
{
  HIDDEN
};

static void
visit (EmberScan *scan, const EmberItem *item, gpointer tallies)
{
  const EmberBreakdown *gpu =
      item->slice && (item->slice->flags & EMBER_FLAG_COMMUNICATION) ? ember_scan_get_gpu (scan, item) : NULL;
  if (!gpu)
    return;

  EmberInstance collective = ember_instance_of (scan, item);
  collective.amounts[HIDDEN] = ember_spans_length_within (gpu->compute, collective.range);
  collective.cost -= collective.amounts[HIDDEN];
  ember_tallies_add (tallies, &collective);
}

/* A thread waits for a collective that the host carries out. Only the path knows when. */
static void
add_host_waits (const EmberScan *scan, EmberTallies *tallies, GPtrArray *causes)
{
  guint count;
  const EmberSegment *segments = ember_path_get_segments (scan->profile, EMBER_ALL_TIME, &count);

  for (guint i = 0; i < count; i++)
    {
      const EmberSegment *segment = &segments[i];
      gint64 length = segment->time.end - segment->time.start;
      if (segment->cause->part != EMBER_PATH_COMMUNICATION || segment->cause->type == EMBER_CAUSE_WORK
          || segment->slice == EMBER_NONE || segment->track->group->run != scan->run)
        continue;

      ember_tallies_add (tallies, &(EmberInstance){ ember_profile_slice (scan->profile, segment->slice)->name, NULL, 1,
                                                    length, length, .slice = segment->slice, .range = segment->time });
      if (causes->len == 0 || causes->pdata[causes->len - 1] != segment->cause)
        g_ptr_array_add (causes, (gpointer) segment->cause);
    }
}

static const char *
advise (const EmberScan *scan)
{
  const EmberRanks *job = ember_get_ranks (scan->profile);
  if (!job || job->straggler == EMBER_NONE)
    return job && job->typical != EMBER_NONE && ember_ranks_count_missing (job) == 0
               ? _ ("No rank is regularly late, so overlap it with compute, send less, or even out the ranks’ work.")
               : _ ("Check whether another rank arrives late; if none does, overlap it with compute, or send less.");

  g_autofree char *advice =
      g_strdup_printf (_ ("Speed up rank %ld, which the others wait for."), (long) job->ranks[job->straggler].number);
  return g_string_chunk_insert_const (scan->texts, advice);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (EmberTallies) tallies = ember_tallies_new (scan->profile, &ember_field_short_name);
  g_autoptr (GPtrArray) causes = g_ptr_array_new ();

  if (scan->n_tracks == 0 || (scan->gpus->len > 0 && scan->paths->len == 0))
    return EMBER_LACKS_COMMUNICATION;
  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_KERNEL), visit, tallies);
  add_host_waits (scan, tallies, causes);

  g_auto (EmberTally) all = ember_tallies_unite (tallies->all);
  const EmberText time = ember_format_time (all.sum.time);
  g_autofree char *evidence =
      all.members
          ? g_strdup_printf (_ ("Of %s of communication, which includes waiting for other ranks, %s overlaps compute."),
                             time.text, ember_format_share (all.sum.amounts[HIDDEN], all.sum.time).text)
          : g_strdup_printf (_ ("The host waits %s for it, which includes waiting for other ranks."), time.text);
  EmberCandidate *candidate = ember_scan_report (scan, &all, ember_profile_short_name (scan->profile, all.sum.name),
                                                 advise (scan), "%s", evidence);
  if (candidate)
    g_ptr_array_extend (candidate->causes, causes, NULL, NULL);
  return EMBER_LACKS_NOTHING;
}

const EmberFindingRule ember_rule_exposed_communication = { "exposed-communication",
                                                            N_ ("The run waits for communication"),
                                                            EMBER_DOMAIN_COMMUNICATION,
                                                            check,
                                                            EMBER_MEND_WORK,
                                                            TRUE,
                                                            3 };
