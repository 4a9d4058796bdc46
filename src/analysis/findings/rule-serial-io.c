/* [PERF] blocks that spend long waiting. */
#include "analysis/findings/ember-finding-rule.h"

#define SHORTEST_WAIT (250 * EMBER_MILLISECOND)

typedef struct
{
  GHashTable *inner_waits; /* by slice or total: the waits of its children */
  EmberTallies *tallies;
} Waits;

static gconstpointer
identify (const EmberItem *block)
{
  return block->slice ? (gconstpointer) block->slice : block->total;
}

static gint64
get_wait (const EmberScan *scan, const EmberItem *block)
{
  gint64 cpu = block->slice ? scan->profile->details[block->slice->detail].cpu : block->total->cpu;

  return ember_item_get_bound (block) == EMBER_FLAG_IO_BOUND
             ? MAX (0, ember_or_zero (block->duration) - ember_or_zero (cpu))
             : 0;
}

static void
tell_parent (EmberScan *scan, const EmberItem *block, gpointer inner_waits)
{
  EmberItem parent;
  if (!ember_scan_get_parent (scan, block, &parent))
    return;

  gint64 *wait = g_hash_table_lookup (inner_waits, identify (&parent));
  if (!wait)
    g_hash_table_insert (inner_waits, (gpointer) identify (&parent), wait = g_new0 (gint64, 1));
  *wait = ember_add (*wait, get_wait (scan, block));
}

/* A wait belongs to the innermost block that shows it. */
static void
add_block (EmberScan *scan, const EmberItem *block, gpointer data)
{
  const Waits *waits = data;
  const gint64 *inner = g_hash_table_lookup (waits->inner_waits, identify (block));
  EmberInstance instance = ember_instance_of (scan, block);

  instance.cost = get_wait (scan, block) - (inner ? *inner : 0);
  if (instance.cost > 0)
    ember_tallies_add (waits->tallies, scan->profile, &instance);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (GHashTable) inner_waits = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (EmberTallies) tallies = ember_tallies_new ();

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_OP), tell_parent, inner_waits);
  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_OP), add_block, &(Waits){ inner_waits, tallies });
  EMBER_FOREACH (const EmberTally, tally, tallies->all)
    if (tally->sum.cost >= SHORTEST_WAIT)
      ember_scan_report (scan, tally, NULL, _ ("Issue these requests in parallel, or beside other work."),
                         _ ("Of %s of wall time, %s is spent waiting."), ember_format_time (tally->sum.time).text,
                         ember_format_time (tally->sum.cost).text);
  return EMBER_LACKS_NOTHING;
}

const EmberFindingRule ember_rule_serial_io = { "serial-io", N_ ("Long I/O-bound blocks"), EMBER_DOMAIN_PERF, check };
