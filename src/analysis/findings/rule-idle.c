/* Gaps in a GPU's work. The call that launched the work after a gap tells its cause, and each cause is a rule. */
#include "analysis/findings/ember-finding-rule.h"

#define SHORTEST_GAP (30 * EMBER_MICROSECOND)
enum
{
  GAPS_IN_A_STEP = 500,
  GAPS_IN_A_RUN = 2000
};

typedef enum
{
  HOST_LATE,
  QUEUED,
  UNEXPLAINED
} Cause;

typedef struct
{
  Cause cause;
  EmberTallies *tallies;
  const EmberBreakdown *gpu;
  gint64 threshold;
  guint8 *is_judged; /* by index of the busy span that follows a gap: several streams can start at one instant */
  const EmberTrack *track;
  guint next_span;
  gint64 first_kernel;
} Search;

static void
add_gap (EmberScan *scan, Search *search, const EmberItem *next, EmberRange range)
{
  EmberInstance gap = {
    0, search->gpu, 1, range.end - range.start, range.end - range.start, .slice = next->id, .range = range
  };

  const EmberSlice *cover = ember_culprit_find_cover (
      scan, next->slice->link == EMBER_NONE ? NULL : ember_profile_track_of (scan->profile, next->slice->link), &gap);

  /* Set-up before the first kernel is the price of starting, unless the program marks it as its own work. */
  if (range.end <= search->first_kernel && (!cover || cover->kind == EMBER_KIND_API))
    return;

  ember_tallies_add (search->tallies, scan->profile, &gap);
}

/* Returns: the instant in @gap at which @work had been handed to the GPU */
static gint64
find_handover (const EmberSlice *launch, const EmberSlice *work, EmberRange gap, gint64 threshold)
{
  /* A synchronous copy returns only after its work, so its end says nothing. */
  gint64 time =
      work->kind != EMBER_KIND_KERNEL && launch->start <= gap.start ? launch->start : ember_slice_end (launch);
  gint64 late = CLAMP (time, gap.start, gap.end) - gap.start, queued = gap.end - gap.start - late;

  /* Every launch takes a moment to arrive: a part below the threshold goes with the other. */
  return MIN (late, queued) >= threshold ? time : late >= queued ? gap.end : gap.start;
}

static void
judge_gap (EmberScan *scan, Search *search, const EmberItem *next, EmberRange gap)
{
  const EmberSlice *launch = ember_scan_get_linked (scan, next->slice);

  if ((launch == NULL) != (search->cause == UNEXPLAINED))
    return;
  if (launch && search->cause == HOST_LATE)
    gap.end = find_handover (launch, next->slice, gap, search->threshold);
  else if (launch)
    gap.start = find_handover (launch, next->slice, gap, search->threshold);
  if (gap.end > gap.start)
    add_gap (scan, search, next, gap);
}

static gint64
find_first_kernel (const EmberScan *scan)
{
  gint64 first = G_MAXINT64;

  for (guint t = 0; t < scan->n_tracks; t++)
    {
      const EmberTrack *track = scan->tracks[t];
      guint i = 0;

      if (!(track->kinds & EMBER_KINDS (EMBER_KIND_KERNEL)))
        continue;
      while (i < track->n_slices && track->slices[i].kind != EMBER_KIND_KERNEL)
        i++;
      if (i < track->n_slices)
        first = MIN (first, track->slices[i].start);
    }
  return first == G_MAXINT64 ? G_MININT64 : first;
}

static void
begin_track (EmberScan *scan, Search *search, const EmberItem *item)
{
  search->track = item->track;
  search->next_span = 1;
  if (search->gpu && search->gpu->device == item->track->group)
    return;
  search->gpu = ember_scan_get_gpu (scan, item);
  g_free (search->is_judged);
  search->is_judged = g_new0 (guint8, item->track->group->busy->len);
  if (search->gpu)
    search->threshold = MAX (SHORTEST_GAP, scan->step != EMBER_ABSENT ? scan->step / GAPS_IN_A_STEP
                                                                      : search->gpu->span / GAPS_IN_A_RUN);
}

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;
  if (!item->slice)
    return;

  const GArray *busy = item->track->group->busy;
  const EmberSpan *spans = (const EmberSpan *) busy->data;
  if (item->track != search->track)
    begin_track (scan, search, item);

  guint index = search->next_span = ember_spans_first_ending_after (busy, search->next_span, item->start - 1);
  if (!search->gpu || index >= busy->len || spans[index].start != item->start || search->is_judged[index])
    return;
  search->is_judged[index] = TRUE;
  if (item->start - spans[index - 1].end >= search->threshold)
    judge_gap (scan, search, item, (EmberRange){ spans[index - 1].end, item->start });
}

static EmberLack
check (EmberScan *scan, Cause cause, const char *advice)
{
  g_autoptr (EmberTallies) tallies = ember_tallies_new ();
  Search search = { cause, tallies, .first_kernel = find_first_kernel (scan) };

  if (scan->busy->len == 0)
    return EMBER_LACKS_TIMELINE;
  ember_scan_foreach (scan, EMBER_KINDS_GPU_WORK, visit, &search);
  g_free (search.is_judged);
  EMBER_FOREACH (const EmberTally, tally, tallies->all)
    ember_scan_report (scan, tally, tally->sum.name ? NULL : _ ("(outside any operator or range)"), advice,
                       _ ("The GPU stands idle for %s, %s of the run; the longest gap is %s."),
                       ember_format_time (tally->sum.cost).text,
                       ember_format_share (tally->sum.cost, scan->length).text,
                       ember_format_time (tally->worst_cost).text);
  return cause == UNEXPLAINED || tallies->all->len > 0 || ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API))
             ? EMBER_LACKS_NOTHING
             : EMBER_LACKS_CALLS;
}

static EmberLack
check_host (EmberScan *scan)
{
  return check (scan, HOST_LATE, _ ("Shorten this host work, or do it while the GPU still has work queued."));
}

static EmberLack
check_queued (EmberScan *scan)
{
  return check (scan, QUEUED, _ ("Find the event, stream or process that the launched work waits for."));
}

static EmberLack
check_unexplained (EmberScan *scan)
{
  return check (scan, UNEXPLAINED,
                ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API))
                    ? _ ("The file does not link this work to its call; a database or CSV does.")
                    : _ ("Record the API calls too, to see whether the host was late."));
}

const EmberFindingRule ember_rule_idle_host = { "idle-host", N_ ("GPU idle: the host had not launched yet"),
                                                EMBER_DOMAIN_PACE, check_host };
const EmberFindingRule ember_rule_idle_queued = { "idle-queued", N_ ("GPU idle: work was launched and waiting"),
                                                  EMBER_DOMAIN_PACE, check_queued };
const EmberFindingRule ember_rule_idle_unexplained = { "idle-unexplained", N_ ("GPU idle: cause not recorded"),
                                                       EMBER_DOMAIN_PACE, check_unexplained };
