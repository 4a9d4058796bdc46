/* The measures of a run as a whole, which the default gates use. */
#include "analysis/ember-breakdown.h"
#include "analysis/ember-hotspots.h"
#include "analysis/gates/ember-gate-private.h"
#include "analysis/path/ember-path.h"

#include <glib/gi18n.h>

static void
point_at_cause (EmberVerdict *verdict, const EmberExplanation *explanation)
{
  for (const EmberPathRow *row = explanation->rows; row < explanation->rows + explanation->n_rows; row++)
    if (row->cause->part != EMBER_PATH_COMPUTE)
      {
        verdict->subject = g_strdup (ember_cause_get_title (row->cause));
        verdict->slice = row->longest.slice;
        verdict->time = row->longest.time;
        return;
      }
}

/* If the first work was launched in time and starts late, it stands behind work from before the recording. */
static EmberRange
skip_unrecorded_work (const EmberProfile *profile, EmberRange window)
{
  gint64 first = ember_profile_get_gpu_extent (profile).start;
  guint count;
  const EmberSegment *gap = ember_path_get_segments (profile, (EmberRange){ first - 1, first }, &count);

  if (count > 0 && gap->cause->type == EMBER_CAUSE_UNEXPLAINED && gap->slice != EMBER_NONE && gap->time.start < first
      && ember_profile_slice (profile, gap->slice)->link != EMBER_NONE && first < window.end)
    window.start = MAX (window.start, first);
  return window;
}

gboolean
ember_profile_has_gpu_pace (const EmberProfile *profile)
{
  const EmberRange extent = ember_profile_get_gpu_extent (profile);

  return extent.start < extent.end && profile->n_metrics == 0;
}

void
ember_measure_gpu_compute (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  if (!ember_profile_has_gpu_pace (verdict->profile))
    {
      ember_verdict_set_reason (verdict, verdict->profile->n_metrics > 0 ? _ ("Collecting metrics slowed this run")
                                                                         : _ ("There is no GPU work with a clock"));
      return;
    }

  g_autoptr (EmberBreakdowns) breakdowns = ember_breakdowns_new (verdict->profile, cancellable);
  g_autoptr (GError) error = NULL;
  if (!ember_path_claim_room (verdict->profile, &error))
    {
      ember_verdict_set_reason (verdict, "%s", error->message);
      return;
    }

  g_autoptr (EmberExplanation) whole = ember_explain (verdict->profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);
  g_autoptr (EmberExplanation) steps = ember_explain_usual_steps (whole, EMBER_ROWS_BY_CAUSE);
  const EmberExplanation *judged = steps->n_rows > 0 ? steps : whole;
  const EmberRange window = skip_unrecorded_work (verdict->profile, judged->window);
  gint64 most = 0;

  if (!breakdowns || window.start >= window.end)
    return;
  for (const EmberBreakdown *gpu = breakdowns->gpus; gpu < breakdowns->gpus + breakdowns->n_gpus; gpu++)
    if (gpu->compute)
      most = MAX (most, ember_spans_length_within (gpu->compute, window));
  verdict->value = (double) most / (double) (window.end - window.start);
  if (ember_gate_is_worse (gate, verdict->value, gate->limit))
    point_at_cause (verdict, judged);
}

/* Ranges beside the threads span waits and other work, and say little about who is busy. */
EmberHotspots *
ember_rank_host_work (const EmberProfile *profile, GCancellable *cancellable)
{
  g_auto (EmberQuery) query = ember_hotspots_default_query (profile);
  guint kinds = profile->n_totals > 0 ? profile->kinds : 0;

  for (guint t = 0; t < profile->n_tracks; t++)
    kinds |= profile->tracks[t]->role == EMBER_TRACK_THREAD ? profile->tracks[t]->kinds : 0;
  query.filter.kinds = EMBER_KINDS (EMBER_KIND_OP) | (kinds & EMBER_KINDS (EMBER_KIND_RANGE));
  return ember_hotspots_new (profile, &query, cancellable);
}

void
ember_measure_hotspot (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable)
{
  g_autoptr (EmberHotspots) hotspots = ember_rank_host_work (verdict->profile, cancellable);

  if (!hotspots || hotspots->n_spots == 0)
    {
      ember_verdict_set_reason (verdict, _ ("No work on the host was recorded"));
      return;
    }

  const EmberRow *row = hotspots->spots->row;
  verdict->value = hotspots->spots->share;
  ember_verdict_point_at (verdict, ember_hotspot_describe (hotspots->summary, row),
                          ember_summary_get_members (hotspots->summary, row), row->longest);
}
