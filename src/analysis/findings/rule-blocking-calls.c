/* Calls that hold the host until the GPU has caught up. They differ only in when they are worth a word. */
#include "analysis/findings/ember-finding-rule.h"
#include "base/ember-order.h"

enum
{
  FEWEST_REPEATS = 5,
  FEWEST_UNTIMED_ALLOCATIONS = 100,
  WARM_UP_PERCENT = 10
};

/* The time of the calls whose copies are so. */
enum
{
  PINNED,
  BEHIND_WORK /* far shorter than the wait for what came before */
};

/* How long a GPU that has drained stands still before new work reaches it, at the least. */
#define ROUND_TRIP (10 * EMBER_MICROSECOND)
/* With no GPU work to tell by, a longer call is taken to wait, or to load a library. */
#define LONGEST_ALLOCATION EMBER_MILLISECOND
#define COPY EMBER_PURPOSES (EMBER_PURPOSE_BLOCKING_COPY)
#define ALLOCATION (EMBER_PURPOSES (EMBER_PURPOSE_ALLOCATE) | EMBER_PURPOSES (EMBER_PURPOSE_FREE))

typedef struct
{
  guint purposes;
  gint64 fewest;
  EmberRange when; /* in which a call must start */
  EmberTallies *tallies;
} Search;

/* A copy to pageable memory returns only once it is done, whatever the call is named; one within a GPU never blocks. */
static gboolean
is_sought (const EmberScan *scan, const Search *search, const EmberItem *item)
{
  if (item->slice && (item->start < search->when.start || item->start >= search->when.end))
    return FALSE;
  if (search->purposes != COPY || !ember_item_is_call (item, COPY | EMBER_PURPOSES (EMBER_PURPOSE_ASYNC_COPY)))
    return ember_item_is_call (item, search->purposes);

  const EmberSlice *copy = ember_scan_get_linked (scan, item->slice);
  const EmberDetail *detail = &scan->profile->details[copy ? copy->detail : 0];
  return detail->target == EMBER_MEMORY_PAGEABLE
         || (ember_item_is_call (item, COPY)
             && (detail->source != EMBER_MEMORY_DEVICE || detail->target != EMBER_MEMORY_DEVICE));
}

/* Waiting for a busy GPU loses nothing, so with no timeline to replay, only the time beyond its work counts. */
static gint64
estimate (const EmberScan *scan, const Search *search, const EmberItem *call)
{
  gint64 duration = ember_or_zero (call->duration), kernels = scan->times[EMBER_KIND_KERNEL],
         copies = scan->times[EMBER_KIND_MEMCPY];
  gint64 longest = call->total ? ember_or_zero (call->total->max) : 0;
  gint64 least = (call->total ? CLAMP (call->total->calls, 1, G_MAXINT32) : 1) * ROUND_TRIP;
  gint64 excess = call->total && scan->gpus->len > 0 ? duration - kernels : 0;

  if (search->purposes == ALLOCATION && call->slice)
    return MIN (duration, LONGEST_ALLOCATION);
  /* The first call sets up the context. */
  if (search->purposes == ALLOCATION)
    return CLAMP (MAX (duration - longest - kernels, least), 0, MAX (0, duration - longest));
  if (longest > ember_add (kernels, copies))
    excess = ember_add (excess, -longest);
  /* A copy could have run behind other work, and other calls wait for it. */
  excess = search->purposes == COPY ? MAX (excess, call->total ? copies : 0) : ember_add (excess, -copies);
  return MIN (duration, MAX (excess, least));
}

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  const Search *search = data;
  if (!is_sought (scan, search, item))
    return;

  EmberInstance call = ember_instance_of (scan, item);
  const EmberSlice *copy = ember_scan_get_linked (scan, item->slice);
  if (!item->slice || !scan->has_launches)
    call.cost = estimate (scan, search, item);
  call.amounts[PINNED] = ember_scan_copy_touches (scan, copy, EMBER_MEMORY_PINNED) ? call.time : 0;
  call.amounts[BEHIND_WORK] = copy && copy->duration < call.time / 10 ? call.time : 0;
  ember_tallies_add (search->tallies, &call);
}

static const char *
advise_on_copies (const EmberInstance *sum)
{
  if (sum->amounts[BEHIND_WORK] > sum->time / 2)
    return _ ("Each copy waits for all the work before it: copy less often, later, or asynchronously.");
  if (sum->amounts[PINNED] > sum->time / 2)
    return _ ("The memory is pinned already: use the asynchronous form of this call on a stream.");
  return _ ("Copy asynchronously on a stream, which takes pinned host memory.");
}

/* With only totals the estimate holds the copies' own time. */
static void
add_copy_totals (const EmberScan *scan, EmberCandidate *candidate)
{
  EMBER_FOREACH (const EmberTotal, total, scan->totals)
    if (total->kind == EMBER_KIND_MEMCPY && candidate->finding.cost >= scan->times[EMBER_KIND_MEMCPY])
      g_array_append_vals (
          candidate->members,
          &(EmberMember){ ember_member_of_total (scan->profile, (guint) (total - scan->profile->totals)), 1 }, 1);
}

/* A replay lets any number of streams run at once, which a GPU does not.
 * Returns: the time after its first work in which a GPU does not compute */
static gint64
measure_room (const EmberScan *scan)
{
  gint64 end = G_MININT64, room = 0;

  for (guint t = 0; t < scan->n_tracks; t++)
    if (scan->tracks[t]->kinds & EMBER_KINDS_DEFAULT)
      end = MAX (end, scan->tracks[t]->extent.end);
  EMBER_FOREACH (const EmberBreakdown, gpu, scan->gpus)
    if (gpu->has_clock)
      room = MAX (room, end - gpu->range.start - gpu->parts[EMBER_PART_COMPUTE]);
  return room;
}

/* Taking away one wait gains nothing while the next remains, so the calls of all names are one finding. */
static EmberLack
check (EmberScan *scan, Search search, const char *advice)
{
  g_autoptr (EmberTallies) tallies = search.tallies = ember_tallies_new (scan->profile, &ember_field_name);

  ember_scan_foreach_call (scan, visit, &search);

  g_auto (EmberTally) all = ember_tallies_unite (tallies->all);
  gint64 most_calls = 0;
  EMBER_FOREACH (const EmberTally, tally, tallies->all)
    most_calls = MAX (most_calls, tally->sum.count);

  EmberCandidate *candidate = most_calls < search.fewest
                                  ? NULL
                                  : ember_scan_report (scan, &all, NULL, advice ? advice : advise_on_copies (&all.sum),
                                                       _ ("The host is blocked for %s, on average %s a call."),
                                                       ember_format_time (all.sum.time).text,
                                                       ember_format_time (all.sum.time / MAX (all.sum.count, 1)).text);
  if (candidate && scan->has_launches)
    candidate->limit = measure_room (scan);
  if (candidate && search.purposes == COPY)
    add_copy_totals (scan, candidate);
  return ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API)) ? EMBER_LACKS_NOTHING : EMBER_LACKS_CALLS;
}

static EmberLack
check_memset (EmberScan *scan)
{
  return check (scan, (Search){ EMBER_PURPOSES (EMBER_PURPOSE_BLOCKING_MEMSET), 1, EMBER_ALL_TIME },
                _ ("Use the asynchronous form of this call on a stream."));
}

static void
collect_start (EmberScan *scan, const EmberItem *item, gpointer starts)
{
  if (item->slice)
    g_array_append_val ((GArray *) starts, item->start);
}

/* Returns: from when the first @percent of the kernels have been launched until the last one is */
static EmberRange
find_launching (EmberScan *scan, guint percent)
{
  g_autoptr (GArray) starts =
      scan->launch_starts->len > 0 ? g_array_ref (scan->launch_starts) : g_array_new (FALSE, FALSE, sizeof (gint64));

  if (starts->len == 0)
    ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_KERNEL), collect_start, starts);
  if (starts->len == 0)
    return (EmberRange){ 0, 0 };

  gint64 first = ember_select ((gint64 *) starts->data, starts->len, (gsize) starts->len * percent / 100);
  return (EmberRange){ first, ember_select ((gint64 *) starts->data, starts->len, starts->len - 1) };
}

/* The wait for the last results cannot be done without, and a timeline tells which that is. */
static EmberLack
check_copy (EmberScan *scan)
{
  return check (scan, (Search){ COPY, 1, { G_MININT64, find_launching (scan, 0).end } }, NULL);
}

static EmberLack
check_synchronize (EmberScan *scan)
{
  return check (scan, (Search){ EMBER_PURPOSES_SYNC, FEWEST_REPEATS - (scan->n_tracks > 0), find_launching (scan, 0) },
                _ ("Synchronise less often, and order work with streams and events instead."));
}

static EmberLack
check_allocation (EmberScan *scan)
{
  return check (scan,
                (Search){ ALLOCATION, scan->n_tracks ? FEWEST_REPEATS : FEWEST_UNTIMED_ALLOCATIONS,
                          find_launching (scan, WARM_UP_PERCENT) },
                _ ("Allocate once and reuse the memory, or use a memory pool."));
}

#define BLOCKING (EMBER_MEND_CALL | EMBER_MEND_WAIT)

const EmberFindingRule ember_rule_sync_copy = { "sync-copy",       N_ ("Copies block the host"),
                                                EMBER_DOMAIN_PACE, check_copy,
                                                BLOCKING,          TRUE };
const EmberFindingRule ember_rule_sync_memset = { "sync-memset",     N_ ("Memsets block the host"),
                                                  EMBER_DOMAIN_PACE, check_memset,
                                                  BLOCKING,          TRUE };
const EmberFindingRule ember_rule_sync_in_loop = { "sync-in-loop",    N_ ("Repeated synchronisation drains the GPU"),
                                                   EMBER_DOMAIN_PACE, check_synchronize,
                                                   BLOCKING,          TRUE };
const EmberFindingRule ember_rule_steady_allocation = {
  "steady-allocation", N_ ("Memory is allocated again and again"), EMBER_DOMAIN_PACE, check_allocation, BLOCKING, TRUE
};
