/* The change in total time against a baseline. */
#include "analysis/compare/ember-compare.h"
#include "analysis/gates/ember-gate-private.h"

#include <glib/gi18n.h>
#include <math.h>

/* With intervals, a row that surely fails is worse than one that may, whatever their values. */
static int
rank (const EmberGate *gate, const EmberTest *test)
{
  double best = gate->is_upper ? test->low : test->high, worst = gate->is_upper ? test->high : test->low;

  if (test->evidence != EMBER_BY_RUNS)
    return 0;
  return ember_gate_is_worse (gate, best, gate->fail_limit) ? 2 : ember_gate_is_worse (gate, worst, gate->limit);
}

static double
get_change (const EmberDifference *row)
{
  return ember_tested_change (row->total, &row->test);
}

/* Says why @row, which has no change, keeps the gate from passing. */
static void
doubt_row (const EmberGate *gate, const EmberComparison *comparison, const EmberDifference *row, EmberVerdict *verdict)
{
  gboolean lacks_time = isnan (row->total[EMBER_NEW]) && !(row->flags & EMBER_FLAG_UNFINISHED);
  if (verdict->reason || !(lacks_time || row->total[EMBER_NEW] > 0))
    return;

  g_autofree char *name = ember_comparison_describe (comparison, row);
  ember_verdict_set_reason (
      verdict, lacks_time ? _ ("The profile has no time for “%s”") : _ ("The baseline has no time for “%s”"),
      *name ? name : gate->rule->name);
}

static const EmberDifference *
find_worst (const EmberGate *gate, const EmberComparison *comparison, EmberVerdict *verdict)
{
  const EmberDifference *worst = NULL;
  gboolean has_new = FALSE;

  for (guint i = 0; i < comparison->rows->len; i++)
    {
      const EmberDifference *row = &g_array_index (comparison->rows, EmberDifference, i);
      int order = worst ? rank (gate, &row->test) - rank (gate, &worst->test) : 1;

      if (gate->each != NULL && row->keys[0].type == EMBER_VALUE_ABSENT)
        continue;
      ember_gate_doubt_unfinished (gate, row->flags, verdict);
      has_new |= row->status != EMBER_STATUS_REMOVED;
      if (!isnan (get_change (row)))
        worst =
            order > 0 || (order == 0 && ember_gate_is_worse (gate, get_change (row), get_change (worst))) ? row : worst;
      else
        doubt_row (gate, comparison, row, verdict);
    }
  if (!has_new)
    ember_verdict_set_reason (verdict, _ ("Nothing matched"));
  return has_new ? worst : NULL;
}

void
ember_measure_change (const EmberGate *gate, EmberProfile *const *profiles, guint n_profiles,
                      EmberProfile *const *baselines, guint n_baselines, EmberVerdict *verdict,
                      GCancellable *cancellable)
{
  const EmberQuery query = ember_gate_get_query (gate);
  const EmberCompareOptions options = { { baselines, profiles },
                                        { n_baselines, n_profiles },
                                        { EMBER_ALL_TIME, EMBER_ALL_TIME },
                                        &query,
                                        .nested_once = TRUE };
  if (n_baselines == 0 || gate->each == &ember_field_run || gate->each == &ember_field_file)
    {
      ember_verdict_set_reason (
          verdict, n_baselines == 0 ? _ ("There is no baseline")
                                    : _ ("A run has no counterpart in the baseline, so each=run cannot be judged"));
      return;
    }

  g_autoptr (EmberComparison) comparison = ember_compare (&options, cancellable);
  const EmberDifference *worst = comparison ? find_worst (gate, comparison, verdict) : NULL;
  if (!worst)
    return;

  verdict->value = get_change (worst);
  if (worst->test.evidence == EMBER_BY_RUNS)
    {
      verdict->low = worst->test.low;
      verdict->high = worst->test.high;
    }
  ember_verdict_point_at (
      verdict, query.n_group_by ? ember_comparison_describe (comparison, worst) : ember_gate_describe_rows (gate),
      ember_comparison_get_members (comparison, worst, EMBER_NEW), EMBER_NONE);
  for (guint i = 0; i < n_baselines + n_profiles; i++)
    if (ember_profile_lost_data (i < n_baselines ? baselines[i] : profiles[i - n_baselines]))
      ember_verdict_set_reason (verdict, _ ("Data was lost on import"));
}
