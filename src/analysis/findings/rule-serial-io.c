/* [PERF] blocks that spend long waiting, one after another. */
#include "analysis/findings/ember-finding-rule.h"

#define SHORTEST_WAIT (250 * EMBER_MILLISECOND)

enum
{
  MAX_INNER_BLOCKS = 256, /* that are looked at on another thread */
  SHARED = 0              /* an amount: the time in which other threads are at work */
};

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

/* Returns: how much of @time the blocks of @other cover, but for one that is around all of it, and so waits for it */
static gint64
measure_cover (const EmberTrack *other, EmberRange time)
{
  guint first = ember_track_first_after (other, time.start);
  gint64 covered = 0, reached = time.start;

  first -= first > 0 && ember_slice_end (&other->slices[first - 1]) < time.end;
  for (guint i = first; i < MIN (other->n_slices, first + MAX_INNER_BLOCKS) && other->slices[i].start < time.end; i++)
    {
      gint64 end = MIN (ember_slice_end (&other->slices[i]), time.end);

      covered += MAX (0, end - MAX (reached, other->slices[i].start));
      reached = MAX (reached, end);
    }
  return covered;
}

static gint64
measure_shared (const EmberScan *scan, const EmberItem *block, EmberRange time)
{
  gint64 most = 0;

  EMBER_FOREACH (const EmberTrack, other, scan->threads)
    if (block->slice && other != block->track)
      most = MAX (most, measure_cover (other, time));
  return most;
}

/* A wait belongs to the innermost block that shows it. */
static void
add_block (EmberScan *scan, const EmberItem *block, gpointer data)
{
  const Waits *waits = data;
  const gint64 *inner = g_hash_table_lookup (waits->inner_waits, identify (block));
  EmberInstance instance = ember_instance_of (scan, block);

  instance.cost = get_wait (scan, block) - (inner ? *inner : 0);
  if (instance.cost <= 0)
    return;
  instance.amounts[SHARED] = measure_shared (scan, block, instance.range);
  ember_tallies_add (waits->tallies, &instance);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (GHashTable) inner_waits = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (EmberTallies) tallies = ember_tallies_new (scan->profile, &ember_field_short_name);

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_OP), tell_parent, inner_waits);
  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_OP), add_block, &(Waits){ inner_waits, tallies });
  EMBER_FOREACH (const EmberTally, tally, tallies->all)
    if (tally->sum.cost >= SHORTEST_WAIT && tally->sum.amounts[SHARED] <= tally->sum.time / 2)
      ember_scan_report (scan, tally, NULL,
                         tally->sum.count > 1 ? _ ("Issue these requests in parallel, or beside other work.")
                                              : _ ("Start it earlier, beside other work, or cache what it fetches."),
                         _ ("Of %s of wall time, %s is spent waiting."), ember_format_time (tally->sum.time).text,
                         ember_format_time (tally->sum.cost).text);
  return EMBER_LACKS_NOTHING;
}

const EmberFindingRule ember_rule_serial_io = { "serial-io", N_ ("The run waits for I/O"), EMBER_DOMAIN_PERF, check };
