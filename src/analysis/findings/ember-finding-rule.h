/* What a rule is given, and how it reports. Rules see one run at a time. */
#pragma once

#include "analysis/ember-breakdown.h"
#include "analysis/ember-field.h"
#include "analysis/findings/ember-findings.h"

#include <glib/gi18n.h>

typedef enum
{
  EMBER_CALL_OTHER,
  EMBER_CALL_LAUNCH,
  EMBER_CALL_SYNC_COPY,
  EMBER_CALL_ASYNC_COPY,
  EMBER_CALL_SYNC_MEMSET,
  EMBER_CALL_SYNCHRONIZE,
  EMBER_CALL_ALLOCATE, /* or free */
  EMBER_CALL_POLL,
} EmberCall;

typedef enum
{
  EMBER_DOMAIN_GPU = 1 << 0,
  EMBER_DOMAIN_PACE = 1 << 1, /* a GPU run whose kernels were not replayed for their metrics */
  EMBER_DOMAIN_KATANA = 1 << 2,
  EMBER_DOMAIN_PERF = 1 << 3
} EmberDomain;

/* What a rule found missing. */
typedef enum
{
  EMBER_LACKS_NOTHING,
  EMBER_LACKS_GPU_WORK,
  EMBER_LACKS_TIMELINE,
  EMBER_LACKS_REAL_PACE,
  EMBER_LACKS_CALLS,
  EMBER_LACKS_MEMORY_KINDS,
  EMBER_LACKS_GRIDS,
  EMBER_LACKS_PAGING,
  EMBER_LACKS_METRICS,
  EMBER_LACKS_KATANA,
  EMBER_LACKS_PERF,
} EmberLack;

typedef struct
{
  const EmberProfile *profile;
  const EmberRun *run;
  EmberTrack *const *tracks;
  guint n_tracks;
  GPtrArray *totals, *metrics, *gpus; /* of EmberTotal, EmberMetric and EmberBreakdown */
  GHashTable *gpus_by_device;
  GPtrArray *threads; /* the first few tracks that hold operators, ranges or calls */
  guint kinds, domains;
  gint64 length;               /* of the run; with no clock, the least that its totals allow */
  gint64 step;                 /* the median length of a training step, or absent */
  GArray *busy;                /* when any of its GPUs works, as EmberSpan */
  gint64 times[EMBER_N_KINDS]; /* the summed durations of each kind */
  GHashTable *kernels;         /* what the metric rules share; made on first use */
  guint8 *calls;               /* by name: the EmberCall plus one, or 0 until it is asked for */
  GCancellable *cancellable;
  GStringChunk *texts;
  GArray *found; /* by the rule that is running */
} EmberScan;

typedef struct
{
  const char *id, *title; /* the title is an untranslated message */
  EmberDomain domain;
  EmberLack (*check) (EmberScan *scan);
} EmberFindingRule;

/* Where the host was: the innermost range and the operator inside it, by name. Either may be 0. */
typedef struct
{
  guint32 range, op;
} EmberCulprit;

/* One occurrence of what a rule looks for. */
typedef struct
{
  guint32 name;       /* its subject */
  gconstpointer lane; /* its thread or GPU: time lost on several at once is lost only once */
  gint64 count, time, cost;
  gint64 amounts[2]; /* the rule's own sums */
  guint32 slice;
  EmberRange range;
  EmberCulprit culprit;
} EmberInstance;

/* The instances of one subject, added up. */
typedef struct
{
  EmberInstance sum; /* with the slice and range of the worst; its cost is that of the costliest lane */
  gint64 worst_cost, lane_cost;
  gboolean is_mixed; /* the names differ in their run-time values */
  GHashTable *culprits;
} EmberTally;

typedef struct
{
  GHashTable *by_name;
  GPtrArray *all; /* of EmberTally, in the order first seen */
} EmberTallies;

typedef void (*EmberVisitFunc) (EmberScan *scan, const EmberItem *item, gpointer data);

/* ember-scan.c */
void ember_scan_prepare (EmberScan *self);
/* Visits the run's slices of these @kinds track by track, then its totals. */
void ember_scan_foreach (EmberScan *self, guint kinds, EmberVisitFunc func, gpointer data);
/* Returns: whether @item has a parent; that goes to @parent */
gboolean ember_scan_get_parent (const EmberScan *self, const EmberItem *item, EmberItem *parent);
/* Returns: a [PERF] block's EMBER_FLAG_CPU_BOUND or EMBER_FLAG_IO_BOUND, else 0 */
guint ember_item_get_bound (const EmberItem *item);
gboolean ember_scan_has (const EmberScan *self, guint kinds);
EmberCall ember_scan_classify (EmberScan *self, guint32 name);
/* A driver call inside a runtime call repeats it, and counts as EMBER_CALL_OTHER. */
EmberCall ember_scan_get_call (EmberScan *self, const EmberItem *item);
/* Returns: (nullable): the call that launched GPU work, or the first work that a call launched */
const EmberSlice *ember_scan_get_linked (const EmberScan *self, const EmberSlice *slice);
/* Returns: (nullable): the breakdown of the GPU that @item ran on */
const EmberBreakdown *ember_scan_get_gpu (const EmberScan *self, const EmberItem *item);
/* Returns: the most that not blocking in this call could save */
gint64 ember_scan_cost_of_blocking (const EmberScan *self, const EmberItem *call);

/* ember-culprit.c */
/* Returns: where the host was when it made this call, or launched this work */
EmberCulprit ember_culprit_of (const EmberProfile *profile, const EmberItem *item);
/* Sets the name and culprit of @instance to what covers most of its range, on @thread (which may be NULL) if anything
 * there does. The name stays as it is if nothing does. Returns: (nullable): that slice */
const EmberSlice *ember_culprit_find_cover (const EmberScan *scan, const EmberTrack *thread, EmberInstance *instance);

/* ember-tally.c */
/* Returns: @item as an instance that costs its whole duration */
EmberInstance ember_instance_of (const EmberScan *scan, const EmberItem *item);
EmberTallies *ember_tallies_new (void);
void ember_tallies_free (EmberTallies *self);
/* The instances of one lane must come together. Subjects are told apart by their short names in @profile,
 * or by their whole names if that is NULL. */
void ember_tallies_add (EmberTallies *self, const EmberProfile *profile, const EmberInstance *instance);
void ember_tally_add (EmberTally *self, const EmberInstance *instance);
void ember_tally_clear (EmberTally *self);
/* Reports @tally, unless it costs too little. A NULL @subject stands for the tally's name. */
void ember_scan_report (EmberScan *self, const EmberTally *tally, const char *subject, const char *advice,
                        const char *evidence, ...) G_GNUC_PRINTF (5, 6);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTallies, ember_tallies_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberTally, ember_tally_clear)

/* NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot stand in parentheses */
#define EMBER_FOREACH(Type, element, array)                                                                            \
  for (Type **element##_at = (Type **) (array)->pdata, *element = NULL;                                                \
       element##_at && element##_at < (Type **) (array)->pdata + (array)->len && (element = *element##_at);            \
       element##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

extern const EmberFindingRule ember_rule_idle_host, ember_rule_idle_queued, ember_rule_idle_unexplained,
    ember_rule_copies_dominate, ember_rule_copies_not_overlapped, ember_rule_tiny_copies, ember_rule_pageable_copies,
    ember_rule_sync_copy, ember_rule_sync_memset, ember_rule_sync_in_loop, ember_rule_steady_allocation,
    ember_rule_polling, ember_rule_start_up, ember_rule_launch_bound, ember_rule_small_grid, ember_rule_page_faults,
    ember_rule_low_occupancy, ember_rule_divergence, ember_rule_memory_efficiency, ember_rule_kernel_limit,
    ember_rule_serial_render, ember_rule_dominant_node_time, ember_rule_dominant_node_memory, ember_rule_serial_io,
    ember_rule_repeated_block;
