/* The host launches work more slowly than the GPU finishes it: because of the calls, or of the code between them. */
#include "analysis/findings/ember-host-time.h"
#include "base/ember-escape.h"

enum
{
  FEWEST_LAUNCHES = 10,
  FEWEST_UNTIMED_LAUNCHES = 100,
  NAMED_CAUSES = 3,
  MAX_NAME_CHARS = 60
};

static int
compare_dispatch (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE ((*(EmberHostCause *const *) b)->dispatch, (*(EmberHostCause *const *) a)->dispatch);
}

static char *
list_causes (const GPtrArray *sorted, gint64 whole)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < MIN (sorted->len, NAMED_CAUSES); i++)
    {
      const EmberHostCause *host = sorted->pdata[i];
      g_autofree char *name = ember_visible_text (
          host->cause->type == EMBER_CAUSE_HOST ? host->cause->brief : ember_cause_get_title (host->cause),
          MAX_NAME_CHARS);

      if (host->dispatch > 0)
        g_string_append_printf (list, "%s%s %s", i ? ", " : "", name, ember_format_share (host->dispatch, whole).text);
    }
  return g_string_free (list, FALSE);
}

static void
report_dispatch (EmberScan *scan, gboolean are_calls_slow)
{
  const EmberHostTime *host = ember_scan_get_host_time (scan);
  const EmberInstance *sum = &host->dispatch.tally.sum;
  if (sum->count < FEWEST_LAUNCHES || sum->time == 0
      || (host->kernel_time < host->launch_time && host->launch_time > sum->time / 2) != are_calls_slow)
    return;

  g_autoptr (GPtrArray) sorted = g_ptr_array_copy (host->causes, NULL, NULL);
  g_ptr_array_set_free_func (sorted, NULL);
  g_ptr_array_sort (sorted, compare_dispatch);

  g_autofree char *causes = list_causes (sorted, sum->time);
  g_autofree char *figures =
      are_calls_slow
          ? g_strdup_printf (_ ("On average a kernel runs for %s and its launch takes %s."),
                             ember_format_time (host->kernel_time / sum->count).text,
                             ember_format_time (host->launch_time / sum->count).text)
          : g_strdup_printf (_ ("On average the host needs %s for a launch, and the GPU is idle for %s of that."),
                             ember_format_time (sum->time / sum->count).text,
                             ember_format_share (sum->amounts[EMBER_HOST_IDLE], sum->time).text);
  EmberCandidate *candidate = ember_scan_report (
      scan, &host->dispatch.tally, _ ("(short pauses between launches)"),
      _ ("Launch fewer and larger kernels: fuse them, use a larger batch, or replay them as a graph."),
      _ ("%s The host’s time goes to: %s."), figures, causes);
  ember_host_cause_lend_times (&host->dispatch, candidate);
  if (!candidate)
    return;
  /* Work that is queued in time does not wait for its launch to arrive. */
  g_ptr_array_add (candidate->causes, (gpointer) ember_path_get_own_cause (scan->profile, EMBER_CAUSE_LAUNCH_DELAY));
  /* Free launches would also hide other host work behind the GPU's, but that saving belongs to its own finding. */
  candidate->limit = MIN (candidate->limit, host->idle);
}

typedef struct
{
  EmberTally kernels, launches;
} Totals;

static void
add_total (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Totals *totals = data;
  if (item->slice
      || (item->kind == EMBER_KIND_API && !ember_item_is_call (item, EMBER_PURPOSES (EMBER_PURPOSE_LAUNCH))))
    return;

  EmberInstance total = ember_instance_of (scan, item);
  /* The longest launch is the first, which loads the module. */
  if (item->kind == EMBER_KIND_API)
    total.time -= MIN (total.time, ember_or_zero (item->total->max));
  ember_tally_add (item->kind == EMBER_KIND_KERNEL ? &totals->kernels : &totals->launches, &total);
}

static EmberLack
check_totals (EmberScan *scan)
{
  Totals totals = { 0 };

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_KERNEL) | EMBER_KINDS (EMBER_KIND_API), add_total, &totals);

  g_auto (EmberTally) kernels = totals.kernels, launches = totals.launches;
  launches.sum.cost = launches.sum.time - kernels.sum.time;
  if (launches.sum.count >= FEWEST_UNTIMED_LAUNCHES && kernels.sum.count >= FEWEST_UNTIMED_LAUNCHES)
    ember_scan_report (scan, &launches, NULL, _ ("Fuse these kernels, give each more work, or launch them as a graph."),
                       _ ("On average a kernel runs for %s and its launch takes %s."),
                       ember_format_time (kernels.sum.time / kernels.sum.count).text,
                       ember_format_time (launches.sum.time / launches.sum.count).text);
  return scan->gpus->len == 0                                  ? EMBER_LACKS_GPU_WORK
         : ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API)) ? EMBER_LACKS_NOTHING
                                                               : EMBER_LACKS_CALLS;
}

static EmberLack
check_launches (EmberScan *scan)
{
  if (scan->n_tracks == 0)
    return check_totals (scan);
  report_dispatch (scan, TRUE);
  return ember_scan_get_host_lack (scan);
}

static EmberLack
check_host (EmberScan *scan)
{
  report_dispatch (scan, FALSE);
  return ember_scan_get_host_lack (scan);
}

const EmberFindingRule ember_rule_launch_bound = { "launch-bound", N_ ("Kernels are shorter than their launches"),
                                                   EMBER_DOMAIN_PACE, check_launches, EMBER_MEND_TIME };
const EmberFindingRule ember_rule_host_bound = { "host-bound",      N_ ("The host launches work too slowly"),
                                                 EMBER_DOMAIN_PACE, check_host,
                                                 EMBER_MEND_TIME,   .least_percent = 5 };
