#include "analysis/findings/ember-finding-rule.h"

enum
{
  FEWEST_POLLS = 10000
};

static void
visit (EmberScan *scan, const EmberItem *item, gpointer tallies)
{
  if (!ember_item_is_call (item, EMBER_PURPOSES (EMBER_PURPOSE_POLL)))
    return;

  const EmberInstance poll = ember_instance_of (scan, item);
  ember_tallies_add (tallies, &poll);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (EmberTallies) tallies = ember_tallies_new (scan->profile, &ember_field_name);

  ember_scan_foreach_call (scan, visit, tallies);
  EMBER_FOREACH (EmberTally, tally, tallies->all)
    {
      /* Another way to wait frees a core, and takes as long. */
      tally->sum.cost = EMBER_ABSENT;
      if (tally->sum.count >= FEWEST_POLLS && ember_scan_is_notable (scan, tally->sum.time))
        ember_scan_report (scan, tally, NULL,
                           _ ("Wait on the event, or use a callback, and leave the CPU to other work."),
                           ngettext ("%s poll takes %s.", "%s polls take %s.", (gulong) tally->sum.count),
                           ember_format_count (tally->sum.count).text, ember_format_time (tally->sum.time).text);
    }
  return ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_API)) ? EMBER_LACKS_NOTHING : EMBER_LACKS_CALLS;
}

const EmberFindingRule ember_rule_polling = { "polling", N_ ("The host spins while it waits"), EMBER_DOMAIN_PACE,
                                              check };
