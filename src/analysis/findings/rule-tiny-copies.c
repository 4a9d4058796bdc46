#include "analysis/findings/ember-finding-rule.h"

enum
{
  FEWEST_COPIES = 100,
  BYTES = 0
};
/* Where sizes are not given: what a copy takes when its size hardly matters. */
#define TINY_TIME (5 * EMBER_MICROSECOND)
/* A call that takes longer is waiting for something else. */
#define MOST_CALL_OVERHEAD (20 * EMBER_MICROSECOND)

static void
visit (EmberScan *scan, const EmberItem *item, gpointer tallies)
{
  gint64 bytes = ember_item_get_bytes (scan->profile, item);
  gint64 count = item->slice ? 1 : MAX (item->total->calls, 1);

  if (bytes != EMBER_ABSENT ? bytes / count >= EMBER_TINY_COPY_BYTES
                            : item->duration == EMBER_ABSENT || item->duration / count >= TINY_TIME)
    return;

  const EmberSlice *launch = ember_scan_get_linked (scan, item->slice);
  EmberInstance copy = ember_instance_of (scan, item);
  copy.amounts[BYTES] = bytes;
  if (launch)
    copy.time = copy.cost = MAX (copy.time, MIN (launch->duration, MOST_CALL_OVERHEAD));
  ember_tallies_add (tallies, &copy);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (EmberTallies) tallies = ember_tallies_new (scan->profile, &ember_field_name);
  const char *advice = _ ("Gather small transfers into one large one.");

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_MEMCPY), visit, tallies);
  EMBER_FOREACH (const EmberTally, tally, tallies->all)
    {
      const EmberInstance *sum = &tally->sum;

      if (sum->count >= FEWEST_COPIES && sum->amounts[BYTES] > 0)
        ember_scan_report (scan, tally, NULL, advice, _ ("On average a copy moves %s and takes %s."),
                           ember_format_bytes ((double) sum->amounts[BYTES] / (double) sum->count).text,
                           ember_format_time (sum->time / sum->count).text);
      else if (sum->count >= FEWEST_COPIES)
        ember_scan_report (scan, tally, NULL, advice, _ ("On average a copy takes only %s."),
                           ember_format_time (sum->time / sum->count).text);
    }
  return scan->gpus->len ? EMBER_LACKS_NOTHING : EMBER_LACKS_GPU_WORK;
}

const EmberFindingRule ember_rule_tiny_copies = { "tiny-copies", N_ ("Many tiny copies add up"), EMBER_DOMAIN_GPU,
                                                  check, EMBER_MEND_WORK | EMBER_MEND_CALL };
