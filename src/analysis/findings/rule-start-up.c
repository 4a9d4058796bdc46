/* The first call that needs a GPU also loads the driver and creates the context. */
#include "analysis/findings/ember-finding-rule.h"

#define SHORTEST_START_UP (20 * EMBER_MILLISECOND)

#define WAITS                                                                                                          \
  (EMBER_PURPOSES_SYNC | EMBER_PURPOSES (EMBER_PURPOSE_ASYNC_COPY) | EMBER_PURPOSES (EMBER_PURPOSE_BLOCKING_COPY)      \
   | EMBER_PURPOSES (EMBER_PURPOSE_BLOCKING_MEMSET))

typedef struct
{
  gint64 first_work, first_kernel; /* when they start, or with only calls when the first launch ends */
  gint64 waited;                   /* in the totals of calls that wait for the GPU */
  EmberTally calls;
  EmberInstance longest; /* of the totals */
} Search;

/* Nsight lists the calls of the system and of MPI too, and tearing down is as slow as setting up. Freeing nothing is
 * the usual way to create a context. */
static gboolean
may_start_up (const EmberScan *scan, const EmberItem *item)
{
  const char *name = ember_profile_string (scan->profile, item->name);

  if (ember_item_is_call (item, EMBER_PURPOSES (EMBER_PURPOSE_FREE)))
    return g_str_has_suffix (name, "Free");
  return ember_item_is_call (item, ~(EMBER_PURPOSES (EMBER_PURPOSE_SHUT_DOWN) | EMBER_PURPOSES (EMBER_PURPOSE_RELEASE)))
         && (g_str_has_prefix (name, "cu") || g_str_has_prefix (name, "hip"));
}

static void
survey (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;

  if (item->total && ember_item_is_call (item, WAITS))
    search->waited = ember_add (search->waited, item->duration);
  if (item->slice && item->kind == EMBER_KIND_KERNEL)
    search->first_kernel = MIN (search->first_kernel, item->start);
  else if (item->slice && scan->busy->len == 0 && ember_item_is_call (item, EMBER_PURPOSES (EMBER_PURPOSE_LAUNCH)))
    search->first_kernel = MIN (search->first_kernel, ember_slice_end (item->slice));
}

/* Totals do not say which call came first. Returns: the longest call, less any GPU work that it may have waited for */
static gint64
estimate (EmberScan *scan, const Search *search, const EmberItem *item)
{
  gboolean is_wait = ember_item_is_call (item, WAITS);
  gint64 longest = ember_or_zero (item->total->max),
         work = ember_add (scan->times[EMBER_KIND_KERNEL], scan->times[EMBER_KIND_MEMCPY]);

  if (longest <= 0 || (is_wait && scan->gpus->len == 0))
    return 0;

  gint64 unexplained = longest - MAX (0, work - MAX (0, search->waited - (is_wait ? longest : 0)));
  /* It happens once, so it must stand out from the other calls of its name. */
  gboolean stands_out =
      item->total->calls <= 1 || longest / 2 > (ember_or_zero (item->duration) - longest) / (item->total->calls - 1);
  return stands_out && unexplained > longest / 2 ? unexplained : 0;
}

static void
visit_total (EmberScan *scan, const EmberItem *item, Search *search)
{
  gint64 cost = estimate (scan, search, item);

  if (cost <= search->longest.cost)
    return;
  search->longest =
      (EmberInstance){ item->name, NULL, 1, item->total->max, cost, .slice = EMBER_NONE, .range = EMBER_ALL_TIME };
}

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;
  gboolean waits = ember_item_is_call (item, WAITS);

  if (!may_start_up (scan, item))
    return;
  if (item->total)
    {
      visit_total (scan, item, search);
      return;
    }

  /* A recording of steps begins in mid-run, where a call can wait for work that was launched before it. */
  gint64 until = MIN (search->first_kernel, waits ? search->first_work : G_MAXINT64);
  if (item->start >= until || (waits && scan->step != EMBER_ABSENT))
    return;

  EmberInstance call = ember_instance_of (scan, item);
  call.time = call.cost = MIN (call.range.end, until) - call.range.start;
  /* The copy that follows the set-up is not part of it. */
  if (!waits || call.cost >= SHORTEST_START_UP)
    ember_tally_add (&search->calls, &call);
}

static EmberLack
check (EmberScan *scan)
{
  Search search = { scan->busy->len ? ember_spans_extent (scan->busy).start : G_MAXINT64, G_MAXINT64 };

  if (!ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API)))
    return EMBER_LACKS_CALLS;
  ember_scan_foreach_before (scan, EMBER_KINDS (EMBER_KIND_API) | EMBER_KINDS (EMBER_KIND_KERNEL), &search.first_kernel,
                             survey, &search);
  if (search.first_kernel == G_MAXINT64)
    search.first_kernel = search.first_work;
  ember_scan_foreach_before (scan, EMBER_KINDS (EMBER_KIND_API), &search.first_kernel, visit, &search);
  if (search.longest.count > 0)
    ember_tally_add (&search.calls, &search.longest);

  g_auto (EmberTally) calls = search.calls;
  const char *advice = _ ("Pay it once: keep the process alive, and leave the set-up out of timings.");
  EmberCandidate *candidate = NULL;
  if (calls.worst_cost >= SHORTEST_START_UP && calls.sum.count == 1)
    candidate = ember_scan_report (
        scan, &calls, NULL, advice,
        _ ("One call takes %s, %s of the run; the first to need the GPU also creates its context."),
        ember_format_time (calls.sum.time).text, ember_format_share (calls.sum.time, scan->length).text);
  else if (calls.worst_cost >= SHORTEST_START_UP)
    candidate = ember_scan_report (
        scan, &calls, ember_profile_name (scan->profile, calls.sum.name), advice,
        _ ("The calls before the first kernel, which create contexts and allocate, take %s in all, and the longest %s."),
        ember_format_time (calls.sum.time).text, ember_format_time (calls.worst_cost).text);
  /* Other threads wait for these calls. */
  if (candidate && scan->has_launches)
    g_ptr_array_add (candidate->causes, (gpointer) ember_path_get_own_cause (scan->profile, EMBER_CAUSE_START_UP));
  return EMBER_LACKS_NOTHING;
}

const EmberFindingRule ember_rule_start_up = { "start-up",        N_ ("Setting up the GPU delays the first kernel"),
                                               EMBER_DOMAIN_PACE, check,
                                               EMBER_MEND_CALL,   TRUE };
