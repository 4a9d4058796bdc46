#include "analysis/findings/ember-finding-rule.h"

enum
{
  BYTES,
  ASYNC_TIME
};

typedef struct
{
  EmberTallies *tallies;
  gboolean knows_memory;
} Search;

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;
  const EmberDetail *detail = &scan->profile->details[item->slice ? item->slice->detail : 0];
  const char *name = ember_profile_string (scan->profile, item->name);
  gboolean has_kinds = detail->source != EMBER_MEMORY_ABSENT && detail->source != EMBER_MEMORY_UNKNOWN;

  /* PyTorch has it in the name: "Memcpy HtoD (Pageable -> Device)". */
  search->knows_memory = search->knows_memory || has_kinds || strstr (name, "Pinned") || strstr (name, "Pageable");
  if (detail->source != EMBER_MEMORY_PAGEABLE && detail->target != EMBER_MEMORY_PAGEABLE
      && (has_kinds || !strstr (name, "Pageable")))
    return;

  const EmberSlice *launch = ember_scan_get_linked (scan, item->slice);
  EmberInstance copy = ember_instance_of (scan, item);
  copy.amounts[BYTES] = ember_item_get_bytes (scan->profile, item);
  if (copy.amounts[BYTES] != EMBER_ABSENT && copy.amounts[BYTES] / copy.count < EMBER_TINY_COPY_BYTES)
    return;
  if (launch && launch->purpose == EMBER_PURPOSE_ASYNC_COPY)
    copy.amounts[ASYNC_TIME] = copy.time;
  ember_tallies_add (search->tallies, &copy);
}

static void
report (EmberScan *scan, const EmberTally *tally)
{
  const EmberInstance *sum = &tally->sum;
  g_autoptr (GString) evidence = g_string_new (NULL);

  if (sum->amounts[BYTES] > 0)
    g_string_printf (evidence, _ ("%s go through pageable memory in %s."),
                     ember_format_bytes ((double) sum->amounts[BYTES]).text, ember_format_time (sum->time).text);
  else
    g_string_printf (evidence, _ ("Copies through pageable memory take %s."), ember_format_time (sum->time).text);
  if (sum->amounts[ASYNC_TIME] > 0)
    {
      g_string_append_c (evidence, ' ');
      g_string_append_printf (evidence, _ ("%s of that time is in “async” copies, which block the host all the same."),
                              ember_format_share (sum->amounts[ASYNC_TIME], sum->time).text);
    }
  ember_scan_report (scan, tally, NULL,
                     scan->profile->flags & EMBER_FLAG_OPERATOR
                         ? _ ("Pin the memory with pin_memory, and copy with non_blocking=True.")
                         : _ ("Allocate pinned host memory, and copy asynchronously beside the kernels."),
                     "%s", evidence->str);
}

static EmberLack
check (EmberScan *scan)
{
  g_autoptr (EmberTallies) tallies = ember_tallies_new (scan->profile, &ember_field_name);
  Search search = { tallies, FALSE };

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_MEMCPY), visit, &search);

  g_auto (EmberTally) all = ember_tallies_unite (tallies->all);
  report (scan, &all);
  if (scan->gpus->len == 0)
    return EMBER_LACKS_GPU_WORK;
  return search.knows_memory || !ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_MEMCPY)) ? EMBER_LACKS_NOTHING
                                                                                        : EMBER_LACKS_MEMORY_KINDS;
}

const EmberFindingRule ember_rule_pageable_copies = { "pageable-copies",
                                                      N_ ("Copies go through pageable memory"),
                                                      EMBER_DOMAIN_GPU,
                                                      check,
                                                      EMBER_MEND_WORK | EMBER_MEND_CALL | EMBER_MEND_WAIT,
                                                      TRUE };
