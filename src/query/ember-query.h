/* The query engine: filter, group, sort, limit. */
#pragma once

#include "query/ember-filter.h"

#define EMBER_MAX_GROUP_FIELDS 4
#define EMBER_MAX_SHOWN_FIELDS 28
/* Of a summary: a row has a bit for each. */
#define EMBER_MAX_FIELDS 64

G_STATIC_ASSERT (EMBER_MAX_GROUP_FIELDS <= EMBER_MAX_KEYS);

typedef struct
{
  EmberFilter filter;
  const EmberField *group_by[EMBER_MAX_GROUP_FIELDS]; /* with none, all that is chosen is one row */
  guint n_group_by;
  const EmberField *sort_by;
  gboolean reverse;
  guint limit;                                     /* 0 for none */
  const EmberField *shown[EMBER_MAX_SHOWN_FIELDS]; /* beyond those that every summary has */
  guint n_shown;
} EmberQuery;

/* Returns: what `summary` does with no flags */
EmberQuery ember_query_default (const EmberProfile *profile);
/* Returns: the field that weighs this profile's rows: total time, CPU time or samples */
const EmberField *ember_query_cost_field (const EmberProfile *profile);
void ember_query_clear (EmberQuery *self);
gboolean ember_query_groups_by (const EmberQuery *self, const EmberField *field);
/* Returns: FALSE if there is no room for another field */
gboolean ember_query_show (EmberQuery *self, const EmberField *field);
gboolean ember_query_shows (const EmberQuery *self, const EmberField *field);
/* Returns: the kinds that @kinds are weighed against: GPU work is one class, and any other kind its own */
guint ember_kinds_get_class (guint kinds);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (EmberQuery, ember_query_clear)

/* Numbers that no member gives are absent, or NAN. */
typedef struct
{
  EmberItem first;
  guint32 longest;     /* the id of its longest slice, or EMBER_NONE */
  guint32 last_sample; /* while the row is being filled */
  guint64 mixed;       /* a bit for each of the summary's fields that differs among the members */
  guint kinds, flags;
  guint members;
  gint64 calls, timed_calls, total, self, min, max, p95;
  gint64 cpu, bytes, memory, samples, self_samples;
  gint64 gpu;    /* the time of the work that its members launched */
  gint64 weight; /* what its share is taken from: self time, or what stands in for it */
  double median, share, seconds;
} EmberRow;

G_STATIC_ASSERT (EMBER_MAX_FIELDS <= sizeof (((EmberRow *) NULL)->mixed) * CHAR_BIT);

typedef struct
{
  EmberProfile *profile;
  EmberQuery query;
  EmberReader readers[EMBER_MAX_FIELDS]; /* the fields of its rows: the usual ones, then those that were asked for */
  guint n_fields;
  EmberRow *rows;
  guint n_rows;
  guint n_groups;      /* before the limit */
  EmberRow sum;        /* of all groups; it has no median or p95 */
  gint64 whole_memory; /* of all records, chosen or not */
} EmberSummary;

/* Returns: (transfer full) (nullable): NULL if it was cancelled */
EmberSummary *ember_summarize (const EmberProfile *profile, const EmberQuery *query, GCancellable *cancellable);
EmberSummary *ember_summary_ref (EmberSummary *self);
void ember_summary_unref (EmberSummary *self);

/* ember-summary.c */
/* Returns: (transfer full): a summary with its fields, and no rows yet */
EmberSummary *ember_summary_new (const EmberProfile *profile, const EmberQuery *query);
void ember_summary_sort (EmberSummary *self);
/* Returns: (nullable): "cpu" or "io" */
const char *ember_row_get_bound (const EmberRow *row);
/* Returns: the place of @field among the summary's readers, or EMBER_NONE */
guint ember_summary_find_field (const EmberSummary *self, const EmberField *field);
gboolean ember_summary_is_mixed (const EmberSummary *self, const EmberRow *row, const EmberField *field);
/* A field that differs among the row's members is absent, and so is one that the summary lacks. */
EmberValue ember_summary_get (const EmberSummary *self, const EmberRow *row, const EmberField *field);
EmberValue ember_summary_get_at (const EmberSummary *self, const EmberRow *row, guint place);
/* Returns: (transfer full): the row's grouped fields as people read them */
char *ember_summary_describe (const EmberSummary *self, const EmberRow *row);
/* Returns: (transfer full): a filter that chooses the row's members */
EmberFilter ember_summary_get_members (const EmberSummary *self, const EmberRow *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (EmberSummary, ember_summary_unref)
