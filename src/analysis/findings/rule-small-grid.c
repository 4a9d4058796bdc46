#include "analysis/findings/ember-finding-rule.h"
#include "query/relations/ember-relations.h"

enum
{
  BLOCKS,
  MULTIPROCESSORS
};
/* A shorter kernel is mostly start-up, which more blocks would not shorten. */
#define SHORTEST_KERNEL (10 * EMBER_MICROSECOND)

typedef struct
{
  EmberTallies *tallies;
  gboolean has_grids;
} Search;

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;
  const guint32 *grid = scan->profile->details[ember_item_get_detail (item)].grid;
  const EmberGroup *device = ember_item_get_group (item);
  if (!device || grid[0] == 0 || device->multiprocessors <= 0)
    return;

  double blocks = (double) grid[0] * MAX (grid[1], 1) * MAX (grid[2], 1), room = (double) device->multiprocessors;
  search->has_grids = TRUE;
  /* Collectives take few blocks on purpose, and libraries leave some multiprocessors to them. */
  if (blocks > room / 2 || item->duration / (item->slice ? 1 : MAX (item->total->calls, 1)) < SHORTEST_KERNEL
      || ember_part_of_work (item->kind, ember_item_get_flags (item)) != EMBER_PART_COMPUTE)
    return;

  EmberInstance kernel = ember_instance_of (scan, item);
  kernel.cost = ember_round ((double) kernel.time * (1 - blocks / room));
  kernel.amounts[BLOCKS] = (gint64) blocks * kernel.count;
  kernel.amounts[MULTIPROCESSORS] = device->multiprocessors * kernel.count;
  ember_tallies_add (search->tallies, &kernel);
}

/* Returns: the part of the kernels' time that is not shared with other kernels, which would fill the GPU */
static double
measure_solitude (const EmberScan *scan)
{
  double alone = 0;

  EMBER_FOREACH (const EmberBreakdown, gpu, scan->gpus)
    alone += (double) gpu->active[EMBER_PART_COMPUTE] + (double) gpu->active[EMBER_PART_COMMUNICATION];
  return MIN (1, alone / (double) MAX (scan->times[EMBER_KIND_KERNEL], 1));
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (EmberTallies) tallies = ember_tallies_new (scan->profile, &ember_field_short_name);
  Search search = { tallies, FALSE };
  double solitude = measure_solitude (scan);

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_KERNEL), visit, &search);
  EMBER_FOREACH (EmberTally, tally, tallies->all)
    {
      EmberInstance *sum = &tally->sum;

      sum->cost = ember_round ((double) sum->cost * solitude);
      if (!ember_scan_is_notable (scan, sum->cost))
        continue;

      EmberCandidate *candidate = ember_scan_report (
          scan, tally, NULL,
          sum->slice != EMBER_NONE
                  && ember_find_related (scan->profile, EMBER_RELATION_OPERATOR, sum->slice) != EMBER_NONE
              ? _ ("The framework chooses this grid from the shapes: try larger inputs, or another memory layout.")
              : _ ("Launch more blocks, or run such kernels side by side on several streams."),
          _ ("For %s the mean grid size is %s, against a multiprocessor count of %s."),
          ember_format_time (sum->time).text, ember_format_count (sum->amounts[BLOCKS] / sum->count).text,
          ember_format_count (sum->amounts[MULTIPROCESSORS] / sum->count).text);
      candidate->limit = sum->cost;
    }
  return search.has_grids ? EMBER_LACKS_NOTHING : EMBER_LACKS_GRIDS;
}

const EmberFindingRule ember_rule_small_grid = { "small-grid", N_ ("A kernel’s grid leaves most of the GPU unused"),
                                                 EMBER_DOMAIN_GPU, check, EMBER_MEND_WORK | EMBER_MEND_IN_PART };
