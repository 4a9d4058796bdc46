/* Time on the path in which nothing recorded is at work. Its kind and length tell which rule it goes to. */
#include "analysis/findings/ember-finding-rule.h"

/* Anything shorter is the usual distance between two pieces of work. */
#define SHORTEST_GAP (30 * EMBER_MICROSECOND)

enum
{
  FEWEST_SMALL_GAPS = 100,
  LATE_RETURNS = 0 /* an amount */
};

typedef enum
{
  USUAL,
  SMALL,
  QUEUED,
  UNEXPLAINED
} Gap;

static Gap
classify (const EmberScan *scan, const EmberSegment *segment)
{
  EmberCauseType type = segment->cause->type;
  if (segment->cause->part != EMBER_PATH_LATENCY)
    return USUAL;
  if (segment->time.end - segment->time.start < SHORTEST_GAP)
    return type == EMBER_CAUSE_GAP ? SMALL : USUAL;
  /* A recording can begin behind work that it lacks. */
  if (scan->has_launches && segment->time.end <= ember_spans_extent (scan->busy).start)
    return USUAL;
  if (type == EMBER_CAUSE_RETURN)
    return scan->owners[ember_member_of_slice (segment->slice)] ? USUAL : UNEXPLAINED;
  return type == EMBER_CAUSE_UNEXPLAINED || !scan->has_launches
                 || ember_profile_slice (scan->profile, segment->slice)->link == EMBER_NONE
             ? UNEXPLAINED
             : QUEUED;
}

/* With no call to go by, a gap is named by what the host was in meanwhile. Returns: FALSE if a finding has that */
static gboolean
name_by_host (const EmberScan *scan, EmberInstance *gap)
{
  guint32 cover = ember_culprit_find_cover (scan, NULL, gap->range);
  if (cover == EMBER_NONE)
    return TRUE;

  guint32 outer = ember_culprit_find_operator (scan->profile, cover);
  gap->name = ember_profile_slice (scan->profile, outer != EMBER_NONE ? outer : cover)->name;
  gap->member = ember_member_of_slice (cover);
  return !scan->owners[gap->member];
}

static void
add_gap (EmberScan *scan, EmberTallies *tallies, const EmberProcessPath *path, const EmberSegment *segment, Gap kind)
{
  gint64 length = segment->time.end - segment->time.start;
  EmberInstance gap = { 0, path, 1, length, length, .slice = segment->slice, .range = segment->time };

  if (segment->cause->type == EMBER_CAUSE_RETURN)
    {
      gap.name = ember_profile_slice (scan->profile, segment->slice)->name;
      gap.amounts[LATE_RETURNS] = length;
    }
  else if (kind == QUEUED)
    gap.member = ember_member_of_slice (segment->slice);
  else if (kind == UNEXPLAINED && !name_by_host (scan, &gap))
    return;
  ember_tallies_add (tallies, &gap);
}

static const char *
advise_on_unexplained (const EmberScan *scan, const EmberInstance *sum)
{
  if (sum->amounts[LATE_RETURNS] > sum->time / 2)
    return _ ("The call returns long after the recorded work ends: look for work that the file lacks.");
  if (scan->has_launches)
    return _ ("Look for work that the file lacks: another process’s, or what was queued before recording began.");
  if (sum->name)
    return _ ("The host was in this meanwhile, so start there.");
  return ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API))
             ? _ ("This file does not tie the work to a thread; the profiler’s database does.")
             : _ ("Record the API calls too, to see whether the host was late.");
}

static EmberCandidate *
report (EmberScan *scan, const EmberTally *tally, Gap kind)
{
  const EmberInstance *sum = &tally->sum;
  const EmberText time = ember_format_time (sum->cost), share = ember_format_share (sum->cost, scan->length);

  if (kind == SMALL && sum->count < FEWEST_SMALL_GAPS)
    return NULL;
  if (kind == SMALL)
    return ember_scan_report (scan, tally, _ ("(gaps between GPU work)"),
                              _ ("Fuse small kernels, so that there are fewer gaps."),
                              _ ("Gaps of %s on average take %s, %s of the run."),
                              ember_format_time (sum->time / sum->count).text, time.text, share.text);

  const char *unnamed = kind == QUEUED ? _ ("(work that was launched)") : _ ("(outside any operator or range)");
  const char *advice = kind == QUEUED ? _ ("Find the event, stream or process that the launched work waits for.")
                                      : advise_on_unexplained (scan, sum);
  return ember_scan_report (scan, tally, sum->name ? NULL : unnamed, advice,
                            _ ("Gaps take %s, %s of the run; the longest is %s."), time.text, share.text,
                            ember_format_time (tally->worst_cost).text);
}

static EmberLack
check (EmberScan *scan, Gap kind)
{
  g_autoptr (EmberTallies) tallies = ember_tallies_new (scan->profile, &ember_field_short_name);

  EMBER_FOREACH (const EmberProcessPath, path, scan->paths)
    for (guint i = 0; i < path->n_segments; i++)
      if (classify (scan, &path->segments[i]) == kind)
        add_gap (scan, tallies, path, &path->segments[i], kind);
  EMBER_FOREACH (const EmberTally, tally, tallies->all)
    {
      EmberCandidate *candidate = report (scan, tally, kind);

      /* Small gaps go on every stream, but gain no more than those that were found. */
      if (candidate && kind == SMALL)
        {
          candidate->limit = tally->sum.cost;
          g_ptr_array_add (candidate->causes, (gpointer) ember_path_get_own_cause (scan->profile, EMBER_CAUSE_GAP));
        }
      /* A long one waits for something that the file does not record. */
      else if (candidate)
        candidate->is_beyond_replay = TRUE;
    }
  if (scan->paths->len == 0)
    return EMBER_LACKS_TIMELINE;
  return kind != QUEUED || scan->has_launches ? EMBER_LACKS_NOTHING : EMBER_LACKS_LAUNCHES;
}

static EmberLack
check_small (EmberScan *scan)
{
  return check (scan, SMALL);
}

static EmberLack
check_queued (EmberScan *scan)
{
  return check (scan, QUEUED);
}

static EmberLack
check_unexplained (EmberScan *scan)
{
  return check (scan, UNEXPLAINED);
}

const EmberFindingRule ember_rule_small_gaps = { "small-gaps",      N_ ("Small gaps between GPU work add up"),
                                                 EMBER_DOMAIN_PACE, check_small,
                                                 EMBER_MEND_TIME,   .least_percent = 5 };
const EmberFindingRule ember_rule_idle_queued = { "idle-queued", N_ ("Launched work starts late"), EMBER_DOMAIN_PACE,
                                                  check_queued, EMBER_MEND_TIME };
const EmberFindingRule ember_rule_idle_unexplained = { "idle-unexplained",
                                                       N_ ("The GPU idles, and the file does not say why"),
                                                       EMBER_DOMAIN_PACE, check_unexplained, EMBER_MEND_TIME };
