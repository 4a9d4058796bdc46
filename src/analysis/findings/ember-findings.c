/* Runs the table of rules over each run, and ranks what they find. */
#include "analysis/ember-metrics.h"
#include "analysis/findings/ember-host-time.h"
#include "base/ember-array.h"

/* Where several rules see one cause, the first makes the finding, so the more telling come first. */
static const EmberFindingRule *const rules[] = {
  &ember_rule_start_up,
  &ember_rule_pageable_copies,
  &ember_rule_sync_copy,
  &ember_rule_tiny_copies,
  &ember_rule_copies_dominate,
  &ember_rule_copies_not_overlapped,
  &ember_rule_sync_memset,
  &ember_rule_steady_allocation,
  &ember_rule_sync_in_loop,
  &ember_rule_polling,
  &ember_rule_exposed_communication,
  &ember_rule_page_faults,
  &ember_rule_small_grid,
  &ember_rule_low_occupancy,
  &ember_rule_memory_efficiency,
  &ember_rule_divergence,
  &ember_rule_kernel_limit,
  &ember_rule_module_loading,
  &ember_rule_profiler_overhead,
  &ember_rule_first_use,
  &ember_rule_idle_host,
  &ember_rule_launch_bound,
  &ember_rule_host_bound,
  &ember_rule_idle_queued,
  &ember_rule_idle_unexplained,
  &ember_rule_small_gaps,
  &ember_rule_serial_render,
  &ember_rule_dominant_node_time,
  &ember_rule_dominant_node_memory,
  &ember_rule_serial_io,
  &ember_rule_repeated_block,
};

G_STATIC_ASSERT (G_N_ELEMENTS (rules) * EMBER_MAX_FINDINGS_OF_A_RULE < G_MAXUINT8);

static const char *const reasons[] = {
  [EMBER_LACKS_GPU_WORK] = N_ ("The profile has no times of GPU work"),
  [EMBER_LACKS_TIMELINE] = N_ ("The profile has no timeline of GPU work"),
  [EMBER_LACKS_REAL_PACE] = N_ ("Collecting metrics slowed this run, so its pauses and calls say nothing"),
  [EMBER_LACKS_CALLS] = N_ ("The profile lacks the API calls"),
  [EMBER_LACKS_LAUNCHES] = N_ ("The profile does not say which thread launched the GPU’s work"),
  [EMBER_LACKS_MEMORY_KINDS] = N_ ("The profile does not say which memory is pageable"),
  [EMBER_LACKS_GRIDS] = N_ ("The profile lacks the grid sizes or the number of multiprocessors"),
  [EMBER_LACKS_PAGING] = N_ ("The profile has no unified-memory records"),
  [EMBER_LACKS_METRICS] = N_ ("The profile lacks the metrics that this needs"),
  [EMBER_LACKS_RECORDS] = N_ ("The profile lacks the figures of nodes and ops that this needs"),
  [EMBER_LACKS_COMMUNICATION] = N_ ("The profile has no timeline of communication"),
  [EMBER_LACKS_PERF] = N_ ("The profile has no [PERF] blocks"),
};

/* What a rule lacks in a profile of another domain. */
static EmberLack
get_lack_of_domain (const EmberScan *scan, EmberDomain domain)
{
  if (domain == EMBER_DOMAIN_PACE && (scan->domains & EMBER_DOMAIN_GPU))
    return EMBER_LACKS_REAL_PACE;
  return domain == EMBER_DOMAIN_RECORDS         ? EMBER_LACKS_RECORDS
         : domain == EMBER_DOMAIN_COMMUNICATION ? EMBER_LACKS_COMMUNICATION
         : domain == EMBER_DOMAIN_PERF          ? EMBER_LACKS_PERF
                                                : EMBER_LACKS_GPU_WORK;
}

/* Stable, so equal costs stay in the order of the table. */
static int
compare_costs (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberFinding *) b)->cost, ((const EmberFinding *) a)->cost);
}

/* Returns: what the rule lacks, unless it could check some run */
static EmberLack
run_rule (const EmberFindingRule *rule, EmberScan *scans, guint n_scans, GArray *all)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_candidate_free);
  EmberLack lack = EMBER_LACKS_NOTHING;

  for (EmberScan *scan = scans; scan < scans + n_scans; scan++)
    {
      scan->found = found;

      EmberLack own = scan->domains & rule->domain ? rule->check (scan) : get_lack_of_domain (scan, rule->domain);
      if (scan == scans || own == EMBER_LACKS_NOTHING)
        lack = own;
      scan->found = NULL;
    }
  ember_candidates_settle (found, rule, all);
  return lack;
}

static EmberScan *
divide_into_runs (const EmberBreakdowns *breakdowns, const EmberMetrics *metrics, EmberScan shared)
{
  const EmberProfile *profile = shared.profile;
  EmberScan *scans = g_new0 (EmberScan, profile->n_runs);

  for (guint i = 0; i < profile->n_runs; i++)
    {
      scans[i] = shared;
      scans[i].run = profile->runs[i];
      scans[i].totals = g_ptr_array_new ();
      scans[i].metrics = g_ptr_array_new ();
      scans[i].gpus = g_ptr_array_new ();
    }
  for (guint i = 0; i < profile->n_tracks; i++)
    {
      EmberScan *scan = &scans[profile->tracks[i]->group->run->number - 1];

      if (scan->n_tracks++ == 0)
        scan->tracks = &profile->tracks[i];
    }
  for (EmberTotal *total = profile->totals; total < profile->totals + profile->n_totals; total++)
    g_ptr_array_add (scans[total->run->number - 1].totals, total);
  for (EmberMetric *metric = metrics->rows; metric < metrics->rows + metrics->n_rows; metric++)
    g_ptr_array_add (scans[metric->run->number - 1].metrics, metric);
  for (guint i = 0; i < breakdowns->n_gpus; i++)
    g_ptr_array_add (scans[breakdowns->gpus[i].run->number - 1].gpus, &breakdowns->gpus[i]);
  return scans;
}

static void
clear_scan (EmberScan *scan)
{
  GPtrArray *arrays[] = { scan->totals, scan->metrics, scan->gpus, scan->threads, scan->paths };

  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_ptr_array_unref (arrays[i]);
  g_array_unref (scan->busy);
  g_array_unref (scan->calls);
  g_array_unref (scan->launch_starts);
  g_hash_table_unref (scan->gpus_by_device);
  g_clear_pointer (&scan->kernels, g_hash_table_unref);
  g_clear_pointer (&scan->host_time, ember_host_time_free);
}

/* Rules for other kinds of profile are not worth a line, unless there is nothing else to say. */
static void
list_unchecked (EmberFindings *self, const EmberLack *lacks, guint domains)
{
  self->unchecked = g_new (EmberUnchecked, G_N_ELEMENTS (rules));
  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    if (lacks[i] == EMBER_LACKS_NOTHING)
      self->n_checked++;
    else if (!domains || (domains & rules[i]->domain))
      self->unchecked[self->n_unchecked++] =
          (EmberUnchecked){ rules[i]->id, _ (rules[i]->title), _ (reasons[lacks[i]]) };
}

EmberFindings *
ember_findings_new (const EmberProfile *profile, GCancellable *cancellable)
{
  g_autoptr (EmberBreakdowns) breakdowns = ember_breakdowns_new (profile, cancellable);
  if (!breakdowns)
    return NULL;

  g_autoptr (EmberFindings) self = g_atomic_rc_box_new0 (EmberFindings);
  self->profile = ember_profile_ref (profile);
  self->texts = g_string_chunk_new (4096);

  g_autofree guint8 *owners = g_new0 (guint8, ember_member_of_name (profile, ember_strings_count (profile->strings)));
  g_autoptr (EmberMetrics) metrics = ember_metrics_new (profile, NULL, EMBER_METRICS_PER_RUN);
  g_autofree EmberScan *scans = divide_into_runs (
      breakdowns, metrics, (EmberScan){ profile, .owners = owners, .cancellable = cancellable, .texts = self->texts });
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (EmberFinding));
  EmberLack lacks[G_N_ELEMENTS (rules)] = { EMBER_LACKS_NOTHING };
  guint domains = 0;

  for (EmberScan *scan = scans; scan < scans + profile->n_runs; scan++)
    {
      ember_scan_prepare (scan);
      domains |= scan->domains | (scan->domains & EMBER_DOMAIN_GPU ? EMBER_DOMAIN_PACE : 0);
    }
  for (guint i = 0; i < G_N_ELEMENTS (rules) && !g_cancellable_is_cancelled (cancellable); i++)
    lacks[i] = run_rule (rules[i], scans, profile->n_runs, all);
  for (EmberScan *scan = scans; scan < scans + profile->n_runs; scan++)
    clear_scan (scan);
  list_unchecked (self, lacks, domains);
  g_array_sort (all, compare_costs);
  self->n_findings = all->len;
  self->findings = ember_array_steal (all);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

static void
clear (gpointer data)
{
  EmberFindings *self = data;

  ember_profile_unref (self->profile);
  g_string_chunk_free (self->texts);
  g_free (self->findings);
  g_free (self->unchecked);
}

EmberFindings *
ember_findings_ref (EmberFindings *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ember_findings_unref (EmberFindings *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

gboolean
ember_finding_has_rule (const EmberFinding *self, const char *rule)
{
  g_auto (GStrv) others = g_strsplit (self->also ? self->also : "", ",", -1);

  return g_str_equal (self->rule, rule) || g_strv_contains ((const char *const *) others, rule);
}

const char *
ember_findings_describe_none (const EmberFindings *self)
{
  if (self->n_checked == 0)
    return _ ("No rule applies to this profile.");
  return _ ("No rule found a fault worth mending.");
}
