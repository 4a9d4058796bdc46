/* What a rule is given, and how it reports. Rules see one run at a time. */
#pragma once

#include "analysis/ember-breakdown.h"
#include "analysis/findings/ember-findings.h"
#include "analysis/path/ember-processes.h"
#include "query/ember-fields.h"
#include "query/ember-grouper.h"

#include <glib/gi18n.h>

/* A rule has no more findings than this, which also bounds its replays. */
#define EMBER_MAX_FINDINGS_OF_A_RULE 5
/* What a copy costs below this size is its call and its wait, and not its bytes. */
#define EMBER_TINY_COPY_BYTES (64 << 10)

typedef enum
{
  EMBER_DOMAIN_GPU = 1 << 0,
  EMBER_DOMAIN_PACE = 1 << 1, /* a GPU run whose kernels were not replayed for their metrics */
  EMBER_DOMAIN_RECORDS = 1 << 2,
  EMBER_DOMAIN_PERF = 1 << 3,
  EMBER_DOMAIN_COMMUNICATION = 1 << 4, /* a run with collectives, on a GPU or on the host */
} EmberDomain;

/* What a rule found missing. */
typedef enum
{
  EMBER_LACKS_NOTHING,
  EMBER_LACKS_GPU_WORK,
  EMBER_LACKS_TIMELINE,
  EMBER_LACKS_REAL_PACE,
  EMBER_LACKS_CALLS,
  EMBER_LACKS_LAUNCHES,
  EMBER_LACKS_MEMORY_KINDS,
  EMBER_LACKS_GRIDS,
  EMBER_LACKS_PAGING,
  EMBER_LACKS_METRICS,
  EMBER_LACKS_COMMUNICATION,
  EMBER_LACKS_RECORDS,
  EMBER_LACKS_PERF,
} EmberLack;

/* What goes with a rule's instances when it is mended, and so what its what-if takes away. */
typedef enum
{
  EMBER_MEND_WORK = 1 << 0,    /* the GPU work */
  EMBER_MEND_IN_PART = 1 << 1, /* of that, only the share that the rule gives as its cost */
  EMBER_MEND_CALL = 1 << 2,    /* the call's time on the host */
  EMBER_MEND_WAIT = 1 << 3,    /* the call's wait for the GPU */
  EMBER_MEND_TIME = 1 << 4,    /* the times and the cause that the rule gives; the instances only say where they are */
} EmberMend;

typedef struct _EmberHostTime EmberHostTime;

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
  GArray *calls;               /* the guint32 ids of its calls that have a purpose other than launching */
  GArray *launch_starts;       /* gint64, in any order */
  gint64 length;               /* of the run; with no clock, the least that its totals allow */
  gint64 step;                 /* the median length of a training step, or absent */
  GArray *busy;                /* when any of its GPUs works, as EmberSpan */
  gint64 times[EMBER_N_KINDS]; /* the summed durations of each kind */
  GHashTable *kernels;         /* what the metric rules share; made on first use */
  GPtrArray *paths;            /* of EmberProcessPath; none unless it has a timeline of GPU work at its real pace */
  gboolean has_launches;       /* by threads, so that those paths lead through the host */
  EmberHostTime *host_time;    /* what the rules about the host share; made on first use */
  guint8 *owners;              /* by member: one more than the index of the finding that accounts for it, or 0 */
  GCancellable *cancellable;
  GStringChunk *texts;
  GPtrArray *found; /* the EmberCandidate of the rule that is running */
} EmberScan;

typedef struct
{
  const char *id, *title; /* the title is an untranslated message, and states a result */
  EmberDomain domain;
  EmberLack (*check) (EmberScan *scan);
  EmberMend mend;      /* with none, the rule's own estimate is the cost */
  gboolean is_one;     /* all that it finds has one cause, whatever the subject */
  guint least_percent; /* of the run that it must gain, where every run has a little of it */
} EmberFindingRule;

/* One occurrence of what a rule looks for. */
typedef struct
{
  guint32 name;       /* its subject */
  gconstpointer lane; /* its thread or GPU: time lost on several at once is lost only once */
  gint64 count, time;
  gint64 cost;       /* an estimate; where a replay can give the gain, no less than that */
  gint64 amounts[4]; /* the rule's own sums */
  guint32 slice;
  EmberRange range;
  guint32 member; /* from one of the ember_member_of_*(), or 0 */
} EmberInstance;

/* What a finding accounts for. Two findings with the same members have the same cause. */
typedef struct
{
  guint32 id;
  gint64 weight;
} EmberMember;

/* The instances of one subject, added up. */
typedef struct
{
  EmberInstance sum; /* with the slice and range of the worst; its cost is that of the costliest lane */
  gint64 worst_cost, lane_cost;
  gboolean is_mixed; /* the names differ in their run-time values */
  GArray *members;   /* of EmberMember, or NULL */
} EmberTally;

typedef struct
{
  EmberGrouper *grouper;
  GPtrArray *all; /* of EmberTally, in the order first seen */
} EmberTallies;

typedef struct
{
  const EmberTrack *thread;
  EmberRange time;
} EmberThreadTime;

/* What a rule has reported. It becomes a finding unless it gains too little, or an earlier one has its cause. */
typedef struct
{
  EmberFinding finding; /* with the rule's estimate; a rule may set a title of its own */
  const EmberScan *scan;
  guint n_runs;
  GArray *members;
  double remaining; /* the share of the members' time that the estimate leaves */
  /* A rule may set these. */
  GArray *times;             /* EmberThreadTime */
  GPtrArray *causes;         /* of EmberCause: all of their time, also off the path */
  gint64 limit;              /* of the gain */
  gboolean is_beyond_replay; /* the graph lacks what it depends on, so the estimate stands */
} EmberCandidate;

typedef void (*EmberVisitFunc) (EmberScan *scan, const EmberItem *item, gpointer data);

/* ember-scan.c */
void ember_scan_prepare (EmberScan *self);
/* Visits the run's slices of these @kinds track by track, then its totals. */
void ember_scan_foreach (EmberScan *self, guint kinds, EmberVisitFunc func, gpointer data);
/* The same, but of the slices only those that start before *@until, which @func may lower. */
void ember_scan_foreach_before (EmberScan *self, guint kinds, const gint64 *until, EmberVisitFunc func, gpointer data);
/* The same for the calls of the API, but of the slices only those with a purpose other than launching. */
void ember_scan_foreach_call (EmberScan *self, EmberVisitFunc func, gpointer data);
/* Returns: whether @item has a parent; that goes to @parent */
gboolean ember_scan_get_parent (const EmberScan *self, const EmberItem *item, EmberItem *parent);
/* Returns: a [PERF] block's EMBER_FLAG_CPU_BOUND or EMBER_FLAG_IO_BOUND, else 0 */
guint ember_item_get_bound (const EmberItem *item);
gboolean ember_scan_has (const EmberScan *self, guint kinds);
/* Whether @item is a call with one of these @purposes. A driver call inside a runtime call repeats it, and is none. */
gboolean ember_item_is_call (const EmberItem *item, guint purposes);
/* Returns: (nullable): the call that launched GPU work, or the first work that a call launched */
const EmberSlice *ember_scan_get_linked (const EmberScan *self, const EmberSlice *slice);
/* Returns: (nullable): the breakdown of the GPU that @item ran on */
const EmberBreakdown *ember_scan_get_gpu (const EmberScan *self, const EmberItem *item);
/* Whether either end of @copy, which may be NULL, is known to be such @memory. */
gboolean ember_scan_copy_touches (const EmberScan *self, const EmberSlice *copy, EmberMemory memory);
/* Whether @time is enough of the run to be worth a word. */
gboolean ember_scan_is_notable (const EmberScan *self, gint64 time);

/* ember-culprit.c */
/* Says which range and operator hold the largest part of @members, unless that is @subject or too small a part. */
void ember_culprit_append (const EmberProfile *profile, const GArray *members, const char *subject, GString *evidence);
/* Returns: the id of the innermost operator, range or call that covers half of @range, or EMBER_NONE. A NULL @thread
 * stands for any. */
guint32 ember_culprit_find_cover (const EmberScan *scan, const EmberTrack *thread, EmberRange range);
/* Returns: the id of the operator that the program itself called, of which @slice_id is a part; or EMBER_NONE */
guint32 ember_culprit_find_operator (const EmberProfile *profile, guint32 slice_id);

/* ember-tally.c */
/* Returns: @item as an instance that costs its whole duration */
EmberInstance ember_instance_of (const EmberScan *scan, const EmberItem *item);
/* Subjects are told apart by @field, which goes by their names alone. */
EmberTallies *ember_tallies_new (const EmberProfile *profile, const EmberField *field);
void ember_tallies_free (EmberTallies *self);
/* Returns: (transfer none): the tally of @name, which may be new and empty */
EmberTally *ember_tallies_get (EmberTallies *self, guint32 name);
/* The instances of one lane must come together. */
void ember_tallies_add (EmberTallies *self, const EmberInstance *instance);
void ember_tally_add (EmberTally *self, const EmberInstance *instance);
void ember_tally_clear (EmberTally *self);
/* Returns: all @tallies as one, with the name of the costliest */
EmberTally ember_tallies_unite (const GPtrArray *tallies);

/* ember-candidates.c */
/* Reports @tally. A NULL @subject stands for its name. Returns: (nullable) (transfer none): NULL if it costs too little
 */
EmberCandidate *ember_scan_report (EmberScan *self, const EmberTally *tally, const char *subject, const char *advice,
                                   const char *evidence, ...) G_GNUC_PRINTF (5, 6);
void ember_candidate_free (EmberCandidate *self);
/* Adds to @findings, of EmberFinding, what @rule has @found in all runs. */
void ember_candidates_settle (GPtrArray *found, const EmberFindingRule *rule, GArray *findings);

static inline guint32
ember_member_of_slice (guint32 slice_id)
{
  return slice_id + 1; /* 0 for EMBER_NONE */
}

static inline guint32
ember_member_of_total (const EmberProfile *profile, guint index)
{
  return profile->n_slices + index + 1;
}

static inline guint32
ember_member_of_name (const EmberProfile *profile, guint32 name)
{
  return profile->n_slices + profile->n_totals + name + 1;
}

static inline guint32
ember_member_get_slice (const EmberProfile *profile, guint32 member)
{
  return member <= profile->n_slices ? member - 1 : EMBER_NONE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberTallies, ember_tallies_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberTally, ember_tally_clear)

/* NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot stand in parentheses */
#define EMBER_FOREACH(Type, element, array)                                                                            \
  for (Type **element##_at = (Type **) (array)->pdata, *element = NULL;                                                \
       element##_at && element##_at < (Type **) (array)->pdata + (array)->len && (element = *element##_at);            \
       element##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

extern const EmberFindingRule ember_rule_idle_host, ember_rule_idle_queued, ember_rule_idle_unexplained,
    ember_rule_small_gaps, ember_rule_host_bound, ember_rule_first_use, ember_rule_module_loading,
    ember_rule_profiler_overhead, ember_rule_exposed_communication, ember_rule_copies_dominate,
    ember_rule_copies_not_overlapped, ember_rule_tiny_copies, ember_rule_pageable_copies, ember_rule_sync_copy,
    ember_rule_sync_memset, ember_rule_sync_in_loop, ember_rule_steady_allocation, ember_rule_polling,
    ember_rule_start_up, ember_rule_launch_bound, ember_rule_small_grid, ember_rule_page_faults,
    ember_rule_low_occupancy, ember_rule_divergence, ember_rule_memory_efficiency, ember_rule_kernel_limit,
    ember_rule_serial_render, ember_rule_dominant_node_time, ember_rule_dominant_node_memory, ember_rule_serial_io,
    ember_rule_repeated_block;
