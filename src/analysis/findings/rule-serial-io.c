/* [PERF] blocks that spend long waiting. */
#include "analysis/findings/ember-finding-rule.h"

#define SHORTEST_WAIT (250 * EMBER_MILLISECOND)

static gint64
get_wait (const EmberTotal *block)
{
  return block->flags & EMBER_FLAG_IO_BOUND ? MAX (0, ember_or_zero (block->total) - ember_or_zero (block->cpu)) : 0;
}

static EmberLack
check (EmberScan *scan)
{
  const EmberTotal *first = scan->totals->pdata[0], *last = scan->totals->pdata[scan->totals->len - 1];
  g_autofree gint64 *inner_waits = g_new0 (gint64, (gsize) (last - first) + 1);
  g_autoptr (EmberTallies) tallies = ember_tallies_new ();

  /* A wait belongs to the innermost block that shows it. */
  EMBER_FOREACH (const EmberTotal, block, scan->totals)
    if (block->parent != EMBER_NONE)
      {
        gint64 *inner = &inner_waits[&scan->profile->totals[block->parent] - first];

        *inner = ember_add (*inner, get_wait (block));
      }
  EMBER_FOREACH (const EmberTotal, block, scan->totals)
    {
      const EmberItem item = ember_item_of_total (scan->profile, (guint) (block - scan->profile->totals));
      EmberInstance instance = ember_instance_of (scan, &item);

      instance.cost = get_wait (block) - inner_waits[block - first];
      if (instance.cost > 0)
        ember_tallies_add (tallies, scan->profile, &instance);
    }
  EMBER_FOREACH (const EmberEvidence, tally, tallies->all)
    if (tally->sum.cost >= SHORTEST_WAIT)
      ember_scan_report (scan, tally, NULL, _ ("Issue these requests in parallel, or beside other work."),
                         _ ("Of %s of wall time, %s is spent waiting."), ember_format_time (tally->sum.time).text,
                         ember_format_time (tally->sum.cost).text);
  return EMBER_LACKS_NOTHING;
}

const EmberFindingRule ember_rule_serial_io = { "serial-io", N_ ("Long I/O-bound blocks"), EMBER_DOMAIN_PERF, check };
