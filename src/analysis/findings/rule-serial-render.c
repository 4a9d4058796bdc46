/* A scene's ops are cooked on many threads, unless one is not thread-safe and takes the global lock. */
#include "analysis/findings/ember-finding-rule.h"

#define FEWEST_THREADS 0.8
#define MOST_THREADS 1.25

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (EmberTallies) types = ember_tallies_new (scan->profile, &ember_field_name);
  const EmberTally *costliest = NULL;
  gint64 cpu = 0;

  EMBER_FOREACH (const EmberTotal, op, scan->totals)
    {
      gint64 time = ember_or_zero (ember_round (op->seconds * 1e9));

      cpu = ember_add (cpu, time);
      ember_tallies_add (
          types, &(EmberInstance){ op->type, NULL, 1, time, time, .slice = EMBER_NONE, .range = EMBER_ALL_TIME });
    }
  EMBER_FOREACH (const EmberTally, type, types->all)
    if (!costliest || type->sum.time > costliest->sum.time)
      costliest = type;
  if (scan->run->wall <= 0 || !costliest)
    return EMBER_LACKS_RECORDS;
  if (scan->run->cpu != EMBER_ABSENT)
    cpu = scan->run->cpu;

  double threads = (double) cpu / (double) scan->run->wall;
  if (threads >= FEWEST_THREADS && threads <= MOST_THREADS)
    ember_scan_report (scan, costliest, NULL, _ ("Look for an op that is not thread-safe, starting with this type."),
                       _ ("CPU time is %s and wall time %s; this op type takes %s of the CPU time."),
                       ember_format_time (cpu).text, ember_format_time (scan->run->wall).text,
                       ember_format_share (costliest->sum.time, cpu).text);
  return EMBER_LACKS_NOTHING;
}

const EmberFindingRule ember_rule_serial_render = { "serial-render", N_ ("Only one thread is kept busy"),
                                                    EMBER_DOMAIN_RECORDS, check };
