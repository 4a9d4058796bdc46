#include "analysis/findings/ember-finding-rule.h"

enum
{
  DOMINANT_PERCENT = 50
};

typedef struct
{
  GHashTable *loads; /* by device: its summed copies and work */
  EmberTallies *tallies;
} Search;

typedef struct
{
  gint64 copies, work;
} Load;

static gboolean
is_dominated (const Load *load)
{
  return load && (double) load->copies * 100 > (double) load->work * DOMINANT_PERCENT;
}

static void
weigh (EmberScan *scan, const EmberItem *item, gpointer loads)
{
  Load *load = g_hash_table_lookup (loads, ember_item_get_group (item));

  if (!load)
    return;
  load->work = ember_add (load->work, item->duration);
  load->copies = ember_add (load->copies, item->kind == EMBER_KIND_MEMCPY ? item->duration : 0);
}

static void
add_copy (EmberScan *scan, const EmberItem *item, gpointer data)
{
  const Search *search = data;
  const EmberInstance copy = ember_instance_of (scan, item);

  if (is_dominated (g_hash_table_lookup (search->loads, ember_item_get_group (item))))
    ember_tallies_add (search->tallies, &copy);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (GHashTable) loads = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autoptr (EmberTallies) tallies = ember_tallies_new (scan->profile, &ember_field_name);
  const EmberBreakdown *worst = NULL;

  EMBER_FOREACH (const EmberBreakdown, gpu, scan->gpus)
    g_hash_table_insert (loads, (gpointer) gpu->device, g_new0 (Load, 1));
  ember_scan_foreach (scan, EMBER_KINDS_GPU_WORK, weigh, loads);
  EMBER_FOREACH (const EmberBreakdown, gpu, scan->gpus)
    if (is_dominated (g_hash_table_lookup (loads, gpu->device))
        && (!worst || gpu->parts[EMBER_PART_COPIES] > worst->parts[EMBER_PART_COPIES]))
      worst = gpu;
  if (!worst)
    return scan->gpus->len ? EMBER_LACKS_NOTHING : EMBER_LACKS_GPU_WORK;
  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_MEMCPY), add_copy, &(Search){ loads, tallies });

  const Load *load = g_hash_table_lookup (loads, worst->device);
  g_auto (EmberTally) copies = ember_tallies_unite (tallies->all);
  g_autofree char *subject = ember_breakdown_describe (scan->profile, worst);
  /* What runs behind compute costs nothing. */
  copies.sum.cost = MIN (load->copies, worst->parts[EMBER_PART_COPIES]);
  ember_scan_report (
      scan, &copies, subject, _ ("Keep data on the GPU between kernels, or compute more for each byte moved."),
      _ ("Copies take %s of the GPU’s working time: %s of %s."), ember_format_share (load->copies, load->work).text,
      ember_format_time (load->copies).text, ember_format_time (load->work).text);
  return EMBER_LACKS_NOTHING;
}

const EmberFindingRule ember_rule_copies_dominate = { "copies-dominate", N_ ("Copies dominate the GPU’s time"),
                                                      EMBER_DOMAIN_GPU,  check,
                                                      EMBER_MEND_WORK,   TRUE };
