/* Judges profiles by rules. A gate never passes for lack of data. */
#pragma once

#include "analysis/gates/ember-rules.h"
#include "analysis/ranks/ember-ranks.h"

/* From the best to the worst. */
typedef enum
{
  EMBER_OUTCOME_PASS,
  EMBER_OUTCOME_WARN,
  EMBER_OUTCOME_UNKNOWN,
  EMBER_OUTCOME_FAIL
} EmberOutcome;

typedef struct
{
  EmberProfile *profile; /* a caller that only reports may drop it */
  guint place;           /* of that, among the profiles judged */
  char *name;
  guint rule;           /* an index into the rules; EMBER_NONE if there were none */
  EmberMeasure measure; /* EMBER_N_MEASURES if no gate applies */
  EmberOutcome outcome;
  double value;             /* NAN if it could not be measured */
  double limit, fail_limit; /* equal if there is no warning band */
  double low, high;         /* the interval of a change over repeated runs, or NAN */
  gboolean is_upper;        /* at-most */
  EmberUnit unit;
  char *subject;    /* the offending row or series, or NULL */
  const char *file; /* borrowed: the profile's, unless the caller has a fuller name */
  char *reason;     /* a sentence */
  char *advice;     /* what the reason goes on with if a limit is broken, or NULL */
  /* Where a click goes; any may be missing. */
  guint32 slice;    /* an id, or EMBER_NONE */
  EmberFilter rows; /* the subject's members; it has no kinds if there are none */
  guint frame;      /* the slowest one of the rule's default source, or EMBER_NONE */
  EmberRange time;  /* of that frame, or of a counter's worst point; otherwise all time */
} EmberVerdict;

/* Judges each of @profiles by @rules, or by its default gates if that is NULL. A `change` gate is measured against
 * @baselines, which may be NULL; with three or more runs a side it judges them together, once.
 * Returns: (transfer full) (nullable): EmberVerdict pointers, profile by profile; NULL if it was cancelled */
GPtrArray *ember_gates_judge (const EmberRules *rules, EmberProfile *const *profiles, guint n_profiles,
                              EmberProfile *const *baselines, guint n_baselines, GCancellable *cancellable);
/* Returns: how many of @rules, which may be NULL, measure a job as a whole */
guint ember_gates_count_of_job (const EmberRules *rules);
/* Judges @job by those of @rules. Returns: (transfer full): verdicts with no profile, which borrow @file */
GPtrArray *ember_gates_judge_job (const EmberRules *rules, const EmberRanks *job, const char *file);
/* Adds the unknown verdict of a @file that could not be read. */
void ember_verdicts_add_unreadable (GPtrArray *verdicts, const char *file, const char *reason);
/* Returns: whether any of @rules, which may be NULL, is measured against a baseline */
gboolean ember_gates_use_baselines (const EmberRules *rules);
/* Returns: whether `change` gates judge this many profiles together. If not, each can be judged alone. */
gboolean ember_gates_are_repeats (guint n_profiles, guint n_baselines);
/* Unknown if there are none. */
EmberOutcome ember_verdicts_get_worst (const GPtrArray *verdicts);
/* Returns: (transfer full): "≤ 5.000 s", or "" if no gate applies */
char *ember_verdict_describe_limit (const EmberVerdict *self);
/* With more digits if it would otherwise look equal to a limit that it is not. */
EmberText ember_verdict_format_value (const EmberVerdict *self);

const char *ember_outcome_id (EmberOutcome outcome);
/* Returns: a translated word */
const char *ember_outcome_title (EmberOutcome outcome);
