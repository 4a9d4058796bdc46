/* Stretches in which a stream finishes each kernel before the host has launched the next. */
#include "analysis/findings/ember-finding-rule.h"

enum
{
  FEWEST_KERNELS = 10,
  FEWEST_UNTIMED_LAUNCHES = 100,
  LAUNCH_TIME = 0
};
/* A longer pause is other host work, which the rule for gaps reports. */
#define LONGEST_PAUSE (250 * EMBER_MICROSECOND)

typedef struct
{
  EmberTallies *tallies;
  EmberInstance stretch;
  const EmberTrack *track;
  const EmberSlice *previous;
  EmberTally kernels, launches; /* of totals */
} Search;

static void
end_stretch (EmberScan *scan, Search *search)
{
  EmberInstance *stretch = &search->stretch;

  if (stretch->count >= FEWEST_KERNELS && stretch->time < stretch->amounts[LAUNCH_TIME])
    {
      stretch->cost = stretch->range.end - stretch->range.start
                      - ember_spans_length_within (search->track->group->busy, stretch->range);
      ember_culprit_find_cover (scan, ember_profile_track_of (scan->profile, search->previous->link), stretch);

      ember_tallies_add (search->tallies, scan->profile, stretch);
    }
  stretch->count = 0;
}

static gboolean
continues (const Search *search, const EmberItem *kernel, const EmberSlice *launch)
{
  /* The kernels of a graph share one launch. */
  return search->stretch.count > 0 && launch && kernel->track == search->track
         && kernel->slice->link != search->previous->link
         && ember_slice_end (launch) > ember_slice_end (search->previous) && launch->duration < LONGEST_PAUSE
         && kernel->start - ember_slice_end (search->previous) < LONGEST_PAUSE;
}

static void
add_kernel (EmberScan *scan, Search *search, const EmberItem *kernel)
{
  const EmberSlice *launch = ember_scan_get_linked (scan, kernel->slice);
  EmberInstance *stretch = &search->stretch;

  if (!continues (search, kernel, launch))
    end_stretch (scan, search);
  if (!launch || launch->duration >= LONGEST_PAUSE)
    return;
  if (stretch->count == 0)
    *stretch = (EmberInstance){ kernel->name, kernel->track->group, .slice = kernel->id, .range.start = kernel->start };
  stretch->count++;
  stretch->time = ember_add (stretch->time, kernel->duration);
  stretch->amounts[LAUNCH_TIME] += launch->duration;
  stretch->range.end = ember_slice_end (kernel->slice);
  search->track = kernel->track;
  search->previous = kernel->slice;
}

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;

  if (item->slice && item->kind == EMBER_KIND_KERNEL)
    add_kernel (scan, search, item);
  else if (item->total && (item->kind == EMBER_KIND_KERNEL || ember_scan_get_call (scan, item) == EMBER_CALL_LAUNCH))
    {
      EmberInstance total = ember_instance_of (scan, item);

      /* The longest launch is the first, which loads the module. */
      if (item->kind == EMBER_KIND_API)
        total.time -= MIN (total.time, ember_or_zero (item->total->max));
      ember_tally_add (item->kind == EMBER_KIND_KERNEL ? &search->kernels : &search->launches, &total);
    }
}

static void
add_totals (Search *search)
{
  EmberInstance launches = search->launches.sum;

  if (launches.count < FEWEST_UNTIMED_LAUNCHES || search->kernels.sum.count < FEWEST_UNTIMED_LAUNCHES)
    return;
  launches.amounts[LAUNCH_TIME] = launches.time;
  launches.time = search->kernels.sum.time;
  launches.cost = launches.amounts[LAUNCH_TIME] - launches.time;
  ember_tallies_add (search->tallies, NULL, &launches);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (EmberTallies) tallies = ember_tallies_new ();
  Search search = { tallies };

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_KERNEL) | (scan->busy->len ? 0 : EMBER_KINDS (EMBER_KIND_API)),
                      visit, &search);
  end_stretch (scan, &search);
  add_totals (&search);
  EMBER_FOREACH (const EmberTally, tally, tallies->all)
    ember_scan_report (scan, tally, NULL, _ ("Fuse these kernels, give each more work, or launch them as a graph."),
                       _ ("On average a kernel runs for %s and its launch takes %s."),
                       ember_format_time (tally->sum.time / tally->sum.count).text,
                       ember_format_time (tally->sum.amounts[LAUNCH_TIME] / tally->sum.count).text);
  return scan->gpus->len == 0                                  ? EMBER_LACKS_GPU_WORK
         : ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API)) ? EMBER_LACKS_NOTHING
                                                               : EMBER_LACKS_CALLS;
}

const EmberFindingRule ember_rule_launch_bound = { "launch-bound", N_ ("Kernels shorter than their launches"),
                                                   EMBER_DOMAIN_PACE, check };
