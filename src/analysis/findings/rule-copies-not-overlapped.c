#include "analysis/findings/ember-finding-rule.h"
#include "model/ember-names.h"

enum
{
  MOST_HIDDEN_PERCENT = 5,
  FEWEST_COPIES = 2,
  HIDDEN = 0,
  PINNED
};
enum
{
  DEVICE_TO_DEVICE = 8
}; /* CUPTI's number; such a copy competes with kernels, and overlap gains nothing */

typedef struct
{
  GHashTable *tallies; /* by device */
  const EmberBreakdown *gpu;
  guint32 name;
  gboolean name_counts;
} Search;

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;

  if (item->name != search->name)
    search->name_counts =
        ember_name_copy_kind (ember_profile_string (scan->profile, search->name = item->name)) != DEVICE_TO_DEVICE;
  if (!item->slice || !search->name_counts)
    return;
  if (!search->gpu || search->gpu->device != item->track->group)
    search->gpu = ember_scan_get_gpu (scan, item);
  if (!search->gpu)
    return;

  EmberInstance copy = ember_instance_of (scan, item);
  copy.amounts[HIDDEN] = ember_spans_length_within (search->gpu->compute, copy.range);
  copy.amounts[PINNED] = ember_scan_copy_touches (scan, item->slice, EMBER_MEMORY_PINNED) ? copy.time : 0;
  copy.cost -= copy.amounts[HIDDEN];
  ember_tally_add (g_hash_table_lookup (search->tallies, search->gpu), &copy);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (GHashTable) tallies = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  EMBER_FOREACH (EmberBreakdown, gpu, scan->gpus)
    g_hash_table_insert (tallies, gpu, g_new0 (EmberTally, 1));
  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_MEMCPY), visit, &(Search){ tallies, .name = EMBER_NONE });
  EMBER_FOREACH (const EmberBreakdown, gpu, scan->gpus)
    {
      g_auto (EmberTally) copies = *(EmberTally *) g_hash_table_lookup (tallies, gpu);
      g_autofree char *subject = ember_breakdown_describe (scan->profile, gpu);

      if (copies.sum.count < FEWEST_COPIES
          || (double) copies.sum.amounts[HIDDEN] * 100 > (double) copies.sum.time * MOST_HIDDEN_PERCENT)
        continue;
      /* No more can be hidden than there is compute to hide it behind. */
      copies.sum.cost = MIN (copies.sum.cost, MIN (gpu->parts[EMBER_PART_COPIES], gpu->parts[EMBER_PART_COMPUTE]));

      EmberCandidate *candidate =
          ember_scan_report (scan, &copies, subject,
                             copies.sum.amounts[PINNED] > copies.sum.time / 2
                                 ? _ ("The memory is pinned already: copy on a second stream while kernels run.")
                                 : _ ("Copy on a second stream while kernels run, which takes pinned host memory."),
                             _ ("Of %s of copying, %s overlaps compute."), ember_format_time (copies.sum.time).text,
                             ember_format_share (copies.sum.amounts[HIDDEN], copies.sum.time).text);
      if (candidate)
        candidate->limit = copies.sum.cost;
    }
  return scan->busy->len ? EMBER_LACKS_NOTHING : EMBER_LACKS_TIMELINE;
}

const EmberFindingRule ember_rule_copies_not_overlapped = {
  "copies-not-overlapped", N_ ("Copies do not overlap compute"), EMBER_DOMAIN_PACE, check, EMBER_MEND_WORK, TRUE
};
