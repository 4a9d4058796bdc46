/* The query engine: filter, group, sort, limit. */
#pragma once

#include "analysis/ember-filter.h"

#define EMBER_MAX_GROUP_FIELDS 4

typedef struct
{
  EmberFilter filter;
  EmberField group_by[EMBER_MAX_GROUP_FIELDS]; /* with none, all that is chosen is one row */
  guint n_group_by;
  EmberField sort_by;
  gboolean reverse;
  guint limit; /* 0 for none */
} EmberQuery;

/* Returns: what `summary` does with no flags */
EmberQuery ember_query_default (const EmberProfile *profile);
/* Returns: the field that weighs this profile's rows: total time, CPU time or samples */
EmberField ember_query_cost_field (const EmberProfile *profile);
void ember_query_clear (EmberQuery *self);
gboolean ember_query_groups_by (const EmberQuery *self, EmberField field);
/* Returns: the kinds that @kinds are weighed against: GPU work is one class, and any other kind its own */
guint ember_kinds_get_class (guint kinds);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberQuery, ember_query_clear)

/* Numbers that no member gives are absent, or NAN. */
typedef struct
{
  EmberItem first;
  guint32 longest; /* the id of its longest slice, or EMBER_NONE */
  guint mixed;     /* a bit for each key field that differs among the members */
  guint kinds, flags;
  guint members;
  gint64 calls, timed_calls, total, self, min, max, p95;
  gint64 cpu, bytes, memory, samples, self_samples;
  gint64 weight; /* what its share is taken from: self time, or what stands in for it */
  double median, share, cpu_seconds;
} EmberRow;

typedef struct
{
  EmberProfile *profile;
  EmberQuery query;
  EmberRow *rows;
  guint n_rows;
  guint n_groups;      /* before the limit */
  EmberRow sum;        /* of all groups; it has no median or p95 */
  gint64 whole_memory; /* of all ops, chosen or not */
} EmberSummary;

/* Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberSummary *ember_summarize (const EmberProfile *profile, const EmberQuery *query, GCancellable *cancellable);
EmberSummary *ember_summary_ref (EmberSummary *self);
void ember_summary_unref (EmberSummary *self);

/* ember-summary.c */
/* Returns: (nullable): "cpu" or "io" */
const char *ember_row_get_bound (const EmberRow *row);
/* A key field that differs among the row's members is absent. */
EmberValue ember_summary_get (const EmberSummary *self, const EmberRow *row, EmberField field);
/* Returns: (transfer full): the row's grouped fields as people read them */
char *ember_summary_describe (const EmberSummary *self, const EmberRow *row);
/* Returns: (transfer full): a filter that chooses the row's members */
EmberFilter ember_summary_get_members (const EmberSummary *self, const EmberRow *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSummary, ember_summary_unref)
