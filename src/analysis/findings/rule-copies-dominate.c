#include "analysis/findings/ember-finding-rule.h"

enum
{
  DOMINANT_PERCENT = 50
};

typedef struct
{
  EmberTally copies;
  gint64 work;
} Load;

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  GHashTable *loads = data;
  gpointer device = (gpointer) ember_item_get_group (item);
  Load *load = g_hash_table_lookup (loads, device);

  if (!load)
    return;
  load->work = ember_add (load->work, item->duration);
  if (item->kind == EMBER_KIND_MEMCPY)
    {
      const EmberInstance copy = ember_instance_of (scan, item);

      ember_tally_add (&load->copies, &copy);
    }
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (GHashTable) loads = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  EMBER_FOREACH (const EmberBreakdown, gpu, scan->gpus)
    g_hash_table_insert (loads, (gpointer) gpu->device, g_new0 (Load, 1));
  ember_scan_foreach (scan, EMBER_KINDS_GPU_WORK, visit, loads);
  EMBER_FOREACH (const EmberBreakdown, gpu, scan->gpus)
    {
      Load *load = g_hash_table_lookup (loads, gpu->device);
      g_auto (EmberTally) copies = load->copies;
      g_autofree char *subject = ember_breakdown_describe (scan->profile, gpu);

      /* What runs behind compute costs nothing. */
      copies.sum.cost = MIN (copies.sum.time, gpu->parts[EMBER_PART_COPIES]);
      if ((double) copies.sum.time * 100 > (double) load->work * DOMINANT_PERCENT)
        ember_scan_report (scan, &copies, subject,
                           _ ("Keep data on the GPU between kernels, or compute more for each byte moved."),
                           _ ("Copies take %s of the GPU’s working time: %s of %s."),
                           ember_format_share (copies.sum.time, load->work).text,
                           ember_format_time (copies.sum.time).text, ember_format_time (load->work).text);
    }
  return scan->gpus->len ? EMBER_LACKS_NOTHING : EMBER_LACKS_GPU_WORK;
}

const EmberFindingRule ember_rule_copies_dominate = { "copies-dominate", N_ ("Copies dominate the GPU’s time"),
                                                      EMBER_DOMAIN_GPU, check };
