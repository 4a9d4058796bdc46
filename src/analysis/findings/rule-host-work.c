/* Long pieces of host work that the run waits for. What is not the program's own doing has rules apart. */
#include "analysis/findings/ember-host-time.h"

#define SHORTEST_STALL EMBER_MILLISECOND

typedef enum
{
  WORK,
  FIRST_USE,
  LOADING,
  OVERHEAD
} Nature;

static gboolean
is_mostly (const EmberInstance *sum, guint amount)
{
  return sum->amounts[amount] > sum->time / 2;
}

static Nature
classify (const EmberScan *scan, const EmberHostCause *host)
{
  const EmberInstance *sum = &host->tally.sum;

  if (host->cause->type == EMBER_CAUSE_LOADING || host->cause->type == EMBER_CAUSE_OVERHEAD)
    return host->cause->type == EMBER_CAUSE_LOADING ? LOADING : OVERHEAD;
  if (host->cause->type == EMBER_CAUSE_OUTSIDE)
    return WORK;
  /* A call that is slow only a few times loads or compiles something. */
  return is_mostly (sum, EMBER_HOST_IN_CALL) && !is_mostly (sum, EMBER_HOST_AFTER)
                 && host->tally.worst_cost >= MAX (SHORTEST_STALL, sum->time / 4)
                 && ember_scan_is_notable (scan, host->tally.worst_cost)
             ? FIRST_USE
             : WORK;
}

static const char *
advise (const EmberScan *scan, const EmberHostCause *host)
{
  const EmberInstance *sum = &host->tally.sum;
  const EmberSlice worst =
      sum->slice == EMBER_NONE ? (EmberSlice){ 0 } : *ember_profile_slice (scan->profile, sum->slice);
  EmberPurpose purpose = worst.purpose;
  gboolean is_in_calls = is_mostly (sum, EMBER_HOST_IN_CALL);

  if (host->cause->type == EMBER_CAUSE_OUTSIDE)
    return _ ("Mark the program’s phases with ranges, or sample the CPU, to see what runs here.");
  if (purpose == EMBER_PURPOSE_INPUT)
    return _ ("Prepare batches ahead in more workers, or make each cheaper to load.");
  if (purpose == EMBER_PURPOSE_SLEEP)
    return _ ("The thread sleeps here: shorten what it waits for.");
  if (worst.flags & EMBER_FLAG_COMMUNICATION)
    return _ ("Check whether another rank arrives late; if none does, exchange data while the GPU works.");
  if (is_in_calls && is_mostly (sum, EMBER_HOST_AFTER))
    return _ ("This tears down after the last GPU work: leave it out of timings.");
  if (purpose == EMBER_PURPOSE_ALLOCATE || purpose == EMBER_PURPOSE_FREE)
    return _ ("Allocate once and reuse the memory, or use a memory pool.");
  if (is_in_calls)
    return _ ("These calls are slow each time: make fewer of them, outside the loop.");
  if (is_mostly (sum, EMBER_HOST_BEFORE))
    return _ ("Shorten this host work, or do it ahead of time, beside earlier GPU work.");
  return _ ("Shorten this host work, or do it while the GPU still has work queued.");
}

static void
report (EmberScan *scan, const EmberHostCause *host, const char *advice)
{
  const EmberInstance *sum = &host->tally.sum;
  if (!ember_scan_is_notable (scan, sum->cost))
    return;

  g_autoptr (GString) evidence = g_string_new (NULL);
  g_string_printf (evidence, _ ("It holds up the run for %s, and the GPU is idle for %s of that."),
                   ember_format_time (sum->time).text,
                   ember_format_share (sum->amounts[EMBER_HOST_IDLE], sum->time).text);
  if (is_mostly (sum, EMBER_HOST_BEFORE))
    {
      g_string_append_c (evidence, ' ');
      g_string_append_printf (evidence, _ ("%s of it comes before the first GPU work."),
                              ember_format_share (sum->amounts[EMBER_HOST_BEFORE], sum->time).text);
    }
  ember_host_cause_lend_times (host, ember_scan_report (scan, &host->tally, ember_cause_get_title (host->cause),
                                                        advice ? advice : advise (scan, host), "%s", evidence->str));
}

static EmberLack
check (EmberScan *scan, Nature nature, const char *advice)
{
  EMBER_FOREACH (const EmberHostCause, host, ember_scan_get_host_time (scan)->causes)
    if (classify (scan, host) == nature)
      report (scan, host, advice);
  return ember_scan_get_host_lack (scan);
}

static EmberLack
check_work (EmberScan *scan)
{
  return check (scan, WORK, NULL);
}

static EmberLack
check_loading (EmberScan *scan)
{
  return check (scan, LOADING, _ ("Warm up before timing, or load the kernels ahead with CUDA_MODULE_LOADING=EAGER."));
}

static EmberLack
check_overhead (EmberScan *scan)
{
  return check (scan, OVERHEAD,
                _ ("The program is not at fault. Record less, or leave this time out of measurements."));
}

/* One warm-up mends them all, whichever calls stall. */
static EmberLack
check_first_use (EmberScan *scan)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (EmberThreadTime));
  g_autoptr (GPtrArray) stalls = g_ptr_array_new ();

  EMBER_FOREACH (EmberHostCause, host, ember_scan_get_host_time (scan)->causes)
    if (classify (scan, host) == FIRST_USE)
      {
        g_ptr_array_add (stalls, &host->tally);
        g_array_append_vals (times, host->times->data, host->times->len);
      }

  g_auto (EmberTally) all = ember_tallies_unite (stalls);
  guint32 call = all.sum.count > 0 ? ember_culprit_find_cover (scan, NULL, all.sum.range) : EMBER_NONE;
  if (call != EMBER_NONE)
    all.sum.name = ember_profile_slice (scan->profile, all.sum.slice = call)->name;
  ember_host_cause_lend_times (
      &(EmberHostCause){ NULL, all, times },
      ember_scan_report (
          scan, &all, NULL, _ ("If this is the first use of a kernel or a library, warm up before timing."),
          _ ("A few calls that do not wait for the GPU take %s, and the longest %s."),
          ember_format_time (all.sum.time).text, ember_format_time (all.sum.range.end - all.sum.range.start).text));
  return ember_scan_get_host_lack (scan);
}

const EmberFindingRule ember_rule_first_use = {
  "first-use", N_ ("A few calls stall in the driver"), EMBER_DOMAIN_PACE, check_first_use, EMBER_MEND_TIME, TRUE, 3
};
const EmberFindingRule ember_rule_idle_host = { "idle-host",       N_ ("Host work holds up the run"),
                                                EMBER_DOMAIN_PACE, check_work,
                                                EMBER_MEND_TIME,   .least_percent = 3 };
const EmberFindingRule ember_rule_module_loading = { "module-loading", N_ ("Loading kernels holds up the run"),
                                                     EMBER_DOMAIN_PACE, check_loading, EMBER_MEND_TIME };
const EmberFindingRule ember_rule_profiler_overhead = { "profiler-overhead", N_ ("The profiler itself slows the run"),
                                                        EMBER_DOMAIN_PACE, check_overhead, EMBER_MEND_TIME };
