#include "analysis/findings/ember-finding-rule.h"

enum
{
  FEWEST_FAULTS = 100
};

typedef struct
{
  EmberTally faults, migrations;
} Search;

static void
visit (EmberScan *scan, const EmberItem *item, gpointer data)
{
  Search *search = data;
  const char *name = ember_profile_string (scan->profile, item->name);
  EmberInstance instance = ember_instance_of (scan, item);

  if (item->slice)
    instance.count = MAX (1, ember_optional (scan->profile->details[item->slice->detail].count));
  if (strstr (name, "fault"))
    ember_tally_add (&search->faults, &instance);
  else if (strstr (name, "Memcpy"))
    ember_tally_add (&search->migrations, &instance);
}

/* Returns: the name of the kernel that the fault held up, or else the fault's own */
static guint32
find_victim (const EmberScan *scan, const EmberInstance *fault)
{
  const EmberGroup *device =
      fault->slice == EMBER_NONE ? NULL : ember_profile_track_of (scan->profile, fault->slice)->group;

  for (guint t = 0; device && t < scan->n_tracks; t++)
    {
      const EmberTrack *track = scan->tracks[t];
      guint32 index = track->group == device ? ember_track_find_enclosing (track, fault->range.start) : EMBER_NONE;

      if (index != EMBER_NONE && track->slices[index].kind == EMBER_KIND_KERNEL)
        return track->slices[index].name;
    }
  return fault->name;
}

static EmberLack
check (EmberScan *scan)
{
  Search search = { 0 };

  ember_scan_foreach (scan, EMBER_KINDS (EMBER_KIND_PAGING), visit, &search);

  g_auto (EmberTally) faults = search.faults, migrations = search.migrations;
  if (faults.sum.count >= FEWEST_FAULTS)
    {
      /* Pages migrate while a fault is being served, so the two times do not add up. */
      faults.sum.cost =
          faults.sum.time || migrations.sum.time ? MAX (faults.sum.cost, migrations.sum.cost) : EMBER_ABSENT;
      ember_scan_report (scan, &faults, ember_profile_name (scan->profile, find_victim (scan, &faults.sum)),
                         _ ("Prefetch the pages with cudaMemPrefetchAsync, or place them with cudaMemAdvise."),
                         _ ("Serving the faults takes %s, and moving the pages %s."),
                         ember_format_time (faults.sum.time ? faults.sum.time : EMBER_ABSENT).text,
                         ember_format_time (migrations.sum.time ? migrations.sum.time : EMBER_ABSENT).text);
    }
  return ember_scan_has (scan, EMBER_KINDS (EMBER_KIND_PAGING)) ? EMBER_LACKS_NOTHING : EMBER_LACKS_PAGING;
}

const EmberFindingRule ember_rule_page_faults = { "page-faults", N_ ("Unified memory faults again and again"),
                                                  EMBER_DOMAIN_GPU, check };
