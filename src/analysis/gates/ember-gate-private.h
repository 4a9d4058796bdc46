/* A rule once it is understood, and what the measures hand to the judge. */
#pragma once

#include "analysis/ember-hotspots.h"
#include "analysis/gates/ember-gates.h"
#include "query/ember-grouper.h"

typedef struct
{
  const EmberRule *rule;
  EmberMeasure measure;
  const char *argument; /* the NAME of metric:, value: and sum: */
  EmberFilter filter;
  const EmberField *each; /* or NULL */
  gboolean is_upper;
  double limit, fail_limit; /* equal if there is no warning band */
  EmberUnit unit;           /* of the limits */
} EmberGate;

/* @rule must outlive @self. */
gboolean ember_gate_init (EmberGate *self, const EmberRule *rule, EmberRuleKey *culprit, GError **error);
void ember_gate_clear (EmberGate *self);
/* Whether @value is a number, and nearer to failing than @other or @other is none. */
gboolean ember_gate_is_worse (const EmberGate *self, double value, double other);
/* Returns: (transfer full) (nullable): what it chooses, as it was written */
char *ember_gate_describe_rows (const EmberGate *self);
/* Returns: a query that borrows the gate's filter */
EmberQuery ember_gate_get_query (const EmberGate *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberGate, ember_gate_clear)

/* A measure sets the verdict's value, subject and target. It sets the reason if there is no value, or if the value
 * rests on incomplete data, so that it can fail but not pass. */
typedef void EmberMeasureFunc (const EmberGate *gate, EmberVerdict *verdict, GCancellable *cancellable);

EmberMeasureFunc ember_measure_frames, ember_measure_frame_counter, ember_measure_rows, ember_measure_total,
    ember_measure_memory, ember_measure_gpu_busy, ember_measure_metric, ember_measure_values, ember_measure_gpu_compute,
    ember_measure_hotspot, ember_measure_rank_wait;
/* Returns: NULL for EMBER_MEASURE_CHANGE, which needs baselines too: see ember_measure_change() */
EmberMeasureFunc *ember_measure_get_func (EmberMeasure measure);
/* @job may be NULL. */
void ember_measure_job (const EmberGate *gate, const EmberRanks *job, EmberVerdict *verdict);

/* Whether it has a timeline of GPU work that collecting metrics did not slow. */
gboolean ember_profile_has_gpu_pace (const EmberProfile *profile);
/* Returns: (transfer full) (nullable): the hotspots among operators, functions and ranges; NULL if it was cancelled */
EmberHotspots *ember_rank_host_work (const EmberProfile *profile, GCancellable *cancellable);

void ember_measure_change (const EmberGate *gate, EmberProfile *const *profiles, guint n_profiles,
                           EmberProfile *const *baselines, guint n_baselines, EmberVerdict *verdict,
                           GCancellable *cancellable);

void ember_verdict_set_reason (EmberVerdict *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* @flags are the EmberFlags of all that was measured. */
void ember_gate_doubt_unfinished (const EmberGate *gate, guint flags, EmberVerdict *verdict);
/* Takes @subject and @rows. */
void ember_verdict_point_at (EmberVerdict *self, char *subject, EmberFilter rows, guint32 slice);

/* Readings gathered by the gate's `each` field, or all in one group. */
typedef struct
{
  EmberItem first;
  long double sum;
  double weight; /* for a mean */
  double largest;
  guint32 slice; /* of the largest reading */
} EmberReadingGroup;

typedef struct
{
  const EmberGate *gate;
  const EmberProfile *profile;
  EmberReader each;
  EmberGrouper *grouper;
  GArray *groups;
} EmberReadings;

EmberReadings ember_readings_make (const EmberGate *gate, const EmberProfile *profile);
void ember_readings_clear (EmberReadings *self);
/* Returns: absent for an item that lacks the `each` field */
gint64 ember_readings_get_key (const EmberReadings *self, const EmberItem *item);
/* What @item points to must outlive @self. Returns: the index of the item's group, or EMBER_NONE */
guint32 ember_readings_add (EmberReadings *self, const EmberItem *item, double value, double weight);
/* Sets @verdict from the worst group's sum, or from its weighted mean. */
void ember_readings_finish (const EmberReadings *self, gboolean as_mean, EmberVerdict *verdict);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberReadings, ember_readings_clear)
