/* One node that takes most of the time, or of the memory. */
#include "analysis/findings/ember-finding-rule.h"
#include "query/ember-fields.h"

/* Of two nodes, one always has half. */
enum
{
  DOMINANT_PERCENT = 50,
  FEWEST_NODES = 3
};

static void
report (EmberScan *scan, EmberTally *node, gint64 whole, gboolean is_memory)
{
  gint64 amount = node->sum.time;
  const char *advice = _ ("Simplify this node, or narrow the locations that it applies to.");

  /* CPU time is spread over the threads, so the node's share of the wall time is what could be saved. */
  node->sum.cost = is_memory ? EMBER_ABSENT
                   : scan->run->wall > 0 && scan->run->wall < whole
                       ? ember_round ((double) amount / (double) whole * (double) scan->run->wall)
                       : amount;
  if (is_memory)
    ember_scan_report (scan, node, NULL, advice, _ ("Its ops use %s, %s of all memory."),
                       ember_format_bytes ((double) amount).text, ember_format_share (amount, whole).text);
  else
    ember_scan_report (scan, node, NULL, advice, _ ("Its ops take %s, %s of all CPU time."),
                       ember_format_time (amount).text, ember_format_share (amount, whole).text);
}

static EmberLack
check (EmberScan *scan, gboolean is_memory)
{
  g_autoptr (EmberTallies) nodes = ember_tallies_new (scan->profile, &ember_field_name);
  gint64 whole = EMBER_ABSENT;

  EMBER_FOREACH (const EmberTotal, op, scan->totals)
    {
      gint64 amount = is_memory ? op->memory : ember_round (op->seconds * 1e9);

      whole = ember_add (whole, amount);
      ember_tallies_add (nodes, &(EmberInstance){ op->owner, NULL, 1, ember_or_zero (amount), .slice = EMBER_NONE,
                                                  .range = EMBER_ALL_TIME });
    }
  EMBER_FOREACH (EmberTally, node, nodes->all)
    if (nodes->all->len >= FEWEST_NODES && whole > 0
        && (double) node->sum.time * 100 > (double) whole * DOMINANT_PERCENT && node->sum.name
        && !ember_explain_placeholder (ember_profile_string (scan->profile, node->sum.name)))
      report (scan, node, whole, is_memory);
  return whole == EMBER_ABSENT ? EMBER_LACKS_RECORDS : EMBER_LACKS_NOTHING;
}

static EmberLack
check_time (EmberScan *scan)
{
  return check (scan, FALSE);
}

static EmberLack
check_memory (EmberScan *scan)
{
  return check (scan, TRUE);
}

const EmberFindingRule ember_rule_dominant_node_time = { "dominant-node-time", N_ ("One node dominates the time"),
                                                         EMBER_DOMAIN_RECORDS, check_time };
const EmberFindingRule ember_rule_dominant_node_memory = { "dominant-node-memory", N_ ("One node dominates the memory"),
                                                           EMBER_DOMAIN_RECORDS, check_memory };
