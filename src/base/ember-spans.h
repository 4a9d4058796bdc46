/* Sets of instants, as sorted arrays of disjoint spans. */
#pragma once

#include <glib.h>

typedef struct
{
  gint64 start, end;
} EmberRange;

#define EMBER_ALL_TIME ((EmberRange){ G_MININT64 + 1, G_MAXINT64 })

typedef struct
{
  gint64 start, end;
  gint64 before; /* the length of all earlier spans */
} EmberSpan;

GArray *ember_spans_new (void);
/* @start must not be below that of the span added last. */
void ember_spans_add (GArray *spans, gint64 start, gint64 end);
/* Adds a span in any order, to @sets of spans. It is fastest when starts rarely go back. */
void ember_span_sets_add (GPtrArray *sets, gint64 start, gint64 end);
/* Frees @sets and its members. Returns: (transfer full): their union */
GArray *ember_spans_unite (GPtrArray *sets);
gint64 ember_spans_length (const GArray *spans);
/* Sets each of @lengths to the length of what lies before that one of @times. */
void ember_spans_lengths_before (const GArray *spans, const gint64 *times, guint count, gint64 *lengths);
gint64 ember_spans_length_within (const GArray *spans, EmberRange range);
/* @spans must not be empty. */
EmberRange ember_spans_extent (const GArray *spans);
/* Returns: an index, at least @low */
guint ember_spans_first_ending_after (const GArray *spans, guint low, gint64 time);
gint64 ember_spans_overlap (const GArray *a, const GArray *b);

static inline gboolean
ember_range_is_all (EmberRange range)
{
  return range.start == EMBER_ALL_TIME.start && range.end == EMBER_ALL_TIME.end;
}
