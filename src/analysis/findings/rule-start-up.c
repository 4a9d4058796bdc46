/* The first call that needs a GPU also loads the driver and creates the context. */
#include "analysis/findings/ember-finding-rule.h"

#define SHORTEST_START_UP (20 * EMBER_MILLISECOND)

typedef struct
{
  gint64 first_work; /* when it starts, or with only calls when the first launch ends */
  gint64 waited;     /* in the totals of calls that wait for the GPU */
  EmberInstance longest;
} Search;

static gboolean
waits (EmberCall call)
{
  return call == EMBER_CALL_SYNC_COPY || call == EMBER_CALL_ASYNC_COPY || call == EMBER_CALL_SYNC_MEMSET
         || call == EMBER_CALL_SYNCHRONIZE;
}

/* Nsight lists the calls of the system and of MPI too, and tearing down is as slow as setting up. */
static gboolean
may_start_up (const char *name)
{
  static const char *const endings[] = { "Reset", "Exit", "Destroy", "Release", "Stop", "FreeHost", "Unregister" };

  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    if (strstr (name, endings[i]))
      return FALSE;
  return g_str_has_prefix (name, "cu") || g_str_has_prefix (name, "hip");
}

static void
survey (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;
  EmberCall call = ember_scan_get_call (scan, item);

  if (item->total && waits (call))
    search->waited = ember_add (search->waited, item->duration);
  if (item->slice && call == EMBER_CALL_LAUNCH)
    search->first_work = MIN (search->first_work, ember_slice_end (item->slice));
}

/* Totals do not say which call came first. Returns: the longest call, less any GPU work that it may have waited for */
static gint64
estimate (EmberScan *scan, const Search *search, const EmberItem *item)
{
  gboolean is_wait = waits (ember_scan_get_call (scan, item));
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
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;
  gint64 cost = item->slice ? MIN (ember_slice_end (item->slice), search->first_work) - item->start
                            : estimate (scan, search, item);

  if (cost < SHORTEST_START_UP || cost <= search->longest.cost
      || !may_start_up (ember_profile_string (scan->profile, item->name)))
    return;
  /* A recording of steps begins in mid-run, where a call can wait for work that was launched before it. */
  if (scan->step != EMBER_ABSENT && waits (ember_scan_get_call (scan, item)))
    return;
  search->longest = ember_instance_of (scan, item);
  search->longest.count = 1;
  search->longest.cost = cost;
  search->longest.time = item->slice ? item->duration : item->total->max;
}

static EmberLack
check (EmberScan *scan)
{
  Search search = { scan->busy->len ? ember_spans_extent (scan->busy).start : G_MAXINT64 };
  g_auto (EmberTally) tally = { 0 };

  if (!ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API)))
    return EMBER_LACKS_CALLS;
  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_API), survey, &search);
  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_API), visit, &search);
  ember_tally_add (&tally, &search.longest);
  ember_scan_report (scan, &tally, NULL,
                     _ ("Pay it once: keep the process alive, and leave the first call out of timings."),
                     _ ("One call takes %s, %s of the run; the first to need the GPU also creates its context."),
                     ember_format_time (tally.sum.time).text, ember_format_share (tally.sum.time, scan->length).text);
  return EMBER_LACKS_NOTHING;
}

const EmberFindingRule ember_rule_start_up = { "start-up", N_ ("Start-up in the first GPU call"), EMBER_DOMAIN_PACE,
                                               check };
