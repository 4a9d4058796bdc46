/* What changed between two sides, each of one or more runs. Arrays of two are indexed by side. With several runs a
 * figure is their mean; per step it is the mean of a step. A figure that a side does not give is NAN. */
#pragma once

#include "analysis/compare/ember-name-map.h"
#include "analysis/compare/ember-noise.h"
#include "analysis/ember-frames.h"
#include "query/ember-query.h"

typedef struct
{
  EmberProfile *const *profiles[2];
  guint n_profiles[2];     /* at least one */
  EmberRange ranges[2];    /* EMBER_ALL_TIME for all; the query's own is not used */
  const EmberQuery *query; /* its filter and grouping, and whether it sorts by memory; NULL for kind and name */
  gboolean per_step;       /* compares the mean of the steps that start in each range */
  const char *step_name;   /* the repeating slice; NULL for ProfilerStep */
  const EmberPair *pairs;
  guint n_pairs;
  gboolean nested_once; /* a total leaves out what lies inside another member of its row */
  gboolean finds_paths; /* on cores that are free meanwhile, for a caller that goes straight on to the causes */
} EmberCompareOptions;

typedef enum
{
  EMBER_STATUS_BOTH,
  EMBER_STATUS_ADDED,
  EMBER_STATUS_REMOVED
} EmberStatus;

typedef struct
{
  EmberValue keys[EMBER_MAX_GROUP_FIELDS]; /* of the query's grouped fields */
  guint kinds, flags;                      /* of its members on both sides */
  const EmberNameClass *name;              /* NULL unless the rows are grouped by name */
  const char *short_label; /* where they are grouped by short name, and a match in the row has two; otherwise NULL */
  EmberStatus status;
  double calls[2], total[2], self[2], memory[2];
  double delta, self_delta;        /* the self deltas of all rows add up to the change of the whole */
  double more_calls, slower_calls; /* the two parts of @self_delta */
  double contribution;             /* its share of all rows' self deltas, each taken without its sign */
  EmberTest test;                  /* of the total */
  EmberItem first[2];              /* a member in each side's first profile; with no track or total if there is none */
} EmberDifference;

typedef struct
{
  const char *id;
  const char *title; /* an untranslated message */
  EmberUnit unit;
  double values[2];
  EmberTest test; /* EMBER_SLOWER means worse: more time or memory, or fewer FPS */
} EmberHeadline;

typedef struct
{
  const char *kernel, *name;
  EmberUnit unit;
  double values[2];
} EmberMetricChange;

/* What one owner has alive at the peak. */
typedef struct
{
  const char *owner;   /* an operator, or in a profile with none a range or call; or NULL */
  gboolean is_earlier; /* it was allocated before the trace */
  double bytes[2];
} EmberMemoryChange;

typedef struct
{
  const char *id;
  char *message;
  gboolean is_warning; /* otherwise it says how the comparison was made, or where to look: "gpu-work", "memory" */
} EmberRemark;

typedef struct
{
  GPtrArray *profiles[2];
  GPtrArray *steps[2]; /* for each profile, a GArray of EmberFrame */
  EmberRange ranges[2];
  EmberQuery query;
  gboolean per_step;  /* FALSE if it was asked for and a run has no steps */
  gboolean by_memory; /* the contributions are of memory, not of self time */
  EmberUnit unit;     /* of totals and deltas: nanoseconds, or a count of samples */
  EmberNameMap *names;
  GArray *headline; /* EmberHeadline */
  GArray *rows;     /* EmberDifference, the largest contribution first */
  GArray *metrics;  /* EmberMetricChange, the largest relative change first */
  GArray *memory;   /* EmberMemoryChange, the largest change first */
  GArray *remarks;  /* EmberRemark */

  guint64 claim;       /* of the memory budget, for the critical paths */
  gboolean lacks_room; /* for them, so the change has no causes */
} EmberComparison;

/* Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberComparison *ember_compare (const EmberCompareOptions *options, GCancellable *cancellable);
EmberComparison *ember_comparison_ref (EmberComparison *self);
void ember_comparison_unref (EmberComparison *self);

/* Whether every run has a critical path, so that the change has causes: see ember-cause-changes.h. */
gboolean ember_comparison_has_paths (const EmberComparison *self);
/* Whether each side has enough runs for the tests to cover run-to-run noise. */
gboolean ember_comparison_has_repeats (const EmberComparison *self);
/* Returns: (transfer full): chooses the row's members in the first profile of @side; with none, it has no kinds */
EmberFilter ember_comparison_get_members (const EmberComparison *self, const EmberDifference *row, guint side);
/* Returns: the row's grouped field at @place, with both names of a match that has two */
EmberValue ember_comparison_show_key (const EmberComparison *self, const EmberDifference *row, guint place);
/* Returns: (transfer full): all of those, as people read them */
char *ember_comparison_describe (const EmberComparison *self, const EmberDifference *row);
/* The name that merges a call in the first profile of @side with its match, short like a flame graph's others. */
const char *ember_comparison_name_of (const EmberComparison *self, guint side, EmberKind kind, guint32 name);

/* Returns: (transfer full): the EmberHeadline that one whole run has, each with its figure as the first value */
GArray *ember_profile_measure_headline (const EmberProfile *profile, GCancellable *cancellable);

/* Returns: the owner as people read it */
const char *ember_memory_change_get_title (const EmberMemoryChange *self);

/* Returns: the change from the first of @values to the second, as a signed share; NAN if it has none */
double ember_relative_change (const double *values);
/* The same, or over repeated runs the ratio of their geometric means, which @test and its interval are about. */
double ember_tested_change (const double *values, const EmberTest *test);

/* Returns: the change that the row's contribution is taken from */
static inline double
ember_comparison_get_ranked_delta (const EmberComparison *self, const EmberDifference *row)
{
  return self->by_memory ? row->memory[1] - row->memory[0] : row->self_delta;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberComparison, ember_comparison_unref)
