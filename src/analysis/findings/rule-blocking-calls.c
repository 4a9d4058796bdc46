/* Calls that hold the host until the GPU has caught up. They differ only in when they are worth a word. */
#include "base/ember-order.h"
#include "analysis/findings/ember-finding-rule.h"

enum
{
  FEWEST_REPEATS = 5,
  FEWEST_UNTIMED_ALLOCATIONS = 100,
  WARM_UP_PERCENT = 10
};

typedef struct
{
  EmberCall call;
  gint64 fewest;
  EmberRange when; /* in which a call must start */
  EmberTallies *tallies;
} Search;

/* A copy to pageable memory returns only once it is done, whatever the call is named. */
static EmberCall
classify (EmberScan *scan, const EmberItem *item)
{
  EmberCall call = ember_scan_get_call (scan, item);
  const EmberSlice *work = call == EMBER_CALL_ASYNC_COPY ? ember_scan_get_linked (scan, item->slice) : NULL;

  return work && scan->profile->details[work->detail].target == EMBER_MEMORY_PAGEABLE ? EMBER_CALL_SYNC_COPY : call;
}

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  const Search *search = data;

  if (classify (scan, item) != search->call
      || (item->slice && (item->start < search->when.start || item->start >= search->when.end)))
    return;

  EmberInstance call = ember_instance_of (scan, item);
  const EmberSlice *work = ember_scan_get_linked (scan, item->slice);
  call.cost = ember_scan_cost_of_blocking (scan, item);
  /* The copy itself could have run behind other work. */
  if (work && ember_kind_is_gpu_work (work->kind))
    call.cost = MIN (call.time, call.cost + work->duration);
  else if (item->total && search->call == EMBER_CALL_SYNC_COPY)
    call.cost = MIN (call.time, MAX (call.cost, scan->times[EMBER_KIND_MEMCPY]));
  /* The longest call is the first, which sets up the context. */
  if (item->total && search->call == EMBER_CALL_ALLOCATE)
    call.cost = MIN (call.cost, call.time - ember_or_zero (item->total->max));
  ember_tallies_add (search->tallies, NULL, &call);
}

static EmberLack
check (EmberScan *scan, Search search, const char *advice)
{
  g_autoptr (EmberTallies) tallies = search.tallies = ember_tallies_new ();

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_API), visit, &search);
  EMBER_FOREACH (const EmberTally, tally, tallies->all)
    if (tally->sum.count >= search.fewest)
      ember_scan_report (scan, tally, NULL, advice, _ ("The host is blocked for %s, on average %s a call."),
                         ember_format_time (tally->sum.time).text,
                         ember_format_time (tally->sum.time / tally->sum.count).text);
  return ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API)) ? EMBER_LACKS_NOTHING : EMBER_LACKS_CALLS;
}

static EmberLack
check_copy (EmberScan *scan)
{
  return check (scan, (Search){ EMBER_CALL_SYNC_COPY, 1, EMBER_ALL_TIME },
                _ ("Copy asynchronously on a stream, with pinned host memory."));
}

static EmberLack
check_memset (EmberScan *scan)
{
  return check (scan, (Search){ EMBER_CALL_SYNC_MEMSET, 1, EMBER_ALL_TIME },
                _ ("Use the asynchronous form of this call on a stream."));
}

static EmberLack
check_synchronize (EmberScan *scan)
{
  return check (scan, (Search){ EMBER_CALL_SYNCHRONIZE, FEWEST_REPEATS, EMBER_ALL_TIME },
                _ ("Synchronise less often, and order work with streams and events instead."));
}

static void
collect_launch (EmberScan *scan, const EmberItem *item, gpointer starts)
{
  if (item->slice && ember_scan_get_call (scan, item) == EMBER_CALL_LAUNCH)
    g_array_append_val ((GArray *) starts, item->start);
}

static void
collect_kernel (EmberScan *scan, const EmberItem *item, gpointer starts)
{
  if (item->slice)
    g_array_append_val ((GArray *) starts, item->start);
}

/* The steady state runs from when the first few kernels have started until the last one does. */
static EmberLack
check_allocation (EmberScan *scan)
{
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (gint64));
  Search search = { EMBER_CALL_ALLOCATE, scan->n_tracks ? FEWEST_REPEATS : FEWEST_UNTIMED_ALLOCATIONS, { 0, 0 } };

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_KERNEL), collect_kernel, starts);
  if (starts->len == 0)
    ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_API), collect_launch, starts);
  if (starts->len > 0)
    {
      search.when.start =
          ember_select ((gint64 *) starts->data, starts->len, (gsize) starts->len * WARM_UP_PERCENT / 100);
      search.when.end = ember_select ((gint64 *) starts->data, starts->len, starts->len - 1);
    }
  return check (scan, search, _ ("Allocate once and reuse the memory, or use a memory pool."));
}

const EmberFindingRule ember_rule_sync_copy = { "sync-copy", N_ ("Synchronous copies"), EMBER_DOMAIN_PACE, check_copy };
const EmberFindingRule ember_rule_sync_memset = { "sync-memset", N_ ("Synchronous memsets"), EMBER_DOMAIN_PACE,
                                                  check_memset };
const EmberFindingRule ember_rule_sync_in_loop = { "sync-in-loop", N_ ("Synchronisation in a loop"), EMBER_DOMAIN_PACE,
                                                   check_synchronize };
const EmberFindingRule ember_rule_steady_allocation = { "steady-allocation", N_ ("Allocation in the steady state"),
                                                        EMBER_DOMAIN_PACE, check_allocation };
