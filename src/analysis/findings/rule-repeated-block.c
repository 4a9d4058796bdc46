/* [PERF] blocks with one label, run-time values included, which suggests the same result each time. */
#include "analysis/findings/ember-finding-rule.h"

enum
{
  FEWEST_REPEATS = 3,
  REPEATS_OF_PARENTS = 0
};

static void
add_block (EmberScan *scan, const EmberItem *item, gpointer tallies)
{
  const EmberInstance block = ember_instance_of (scan, item);

  ember_tallies_add (tallies, &block);
}

/* A block that repeats only because its parent does is cached with that parent. */
static void
note_parent (EmberScan *scan, const EmberItem *block, gpointer data)
{
  EmberTallies *tallies = data;
  EmberItem outer;
  if (!ember_scan_get_parent (scan, block, &outer) || outer.kind != block->kind)
    return;

  EmberTally *own = ember_tallies_get (tallies, block->name);
  const EmberTally *parent = ember_tallies_get (tallies, outer.name);
  if (parent != own)
    own->sum.amounts[REPEATS_OF_PARENTS] = MAX (own->sum.amounts[REPEATS_OF_PARENTS], parent->sum.count);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (EmberTallies) tallies = ember_tallies_new (scan->profile, &ember_field_name);

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_OP), add_block, tallies);
  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_OP), note_parent, tallies);
  EMBER_FOREACH (EmberTally, tally, tallies->all)
    {
      EmberInstance *sum = &tally->sum;

      sum->cost -= sum->time / MAX (sum->count, 1);
      if (sum->count >= FEWEST_REPEATS && sum->count > sum->amounts[REPEATS_OF_PARENTS])
        ember_scan_report (scan, tally, NULL, _ ("If its input does not change, cache its result."),
                           _ ("It takes %s in all, and %s each time."), ember_format_time (sum->time).text,
                           ember_format_time (sum->time / sum->count).text);
    }
  return EMBER_LACKS_NOTHING;
}

const EmberFindingRule ember_rule_repeated_block = { "repeated-block", N_ ("The same block is repeated"),
                                                     EMBER_DOMAIN_PERF, check };
