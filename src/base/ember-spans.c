#include "base/ember-spans.h"

#include "base/ember-bisect.h"

GArray *
ember_spans_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (EmberSpan));
}

static inline const EmberSpan *
span_at (const GArray *spans, guint index)
{
  return &g_array_index (spans, EmberSpan, index);
}

gint64
ember_spans_length (const GArray *spans)
{
  const EmberSpan *last = spans->len ? span_at (spans, spans->len - 1) : NULL;

  return last ? last->before + (last->end - last->start) : 0;
}

void
ember_spans_add (GArray *spans, gint64 start, gint64 end)
{
  EmberSpan *last = spans->len ? &g_array_index (spans, EmberSpan, spans->len - 1) : NULL;

  if (last && start <= last->end)
    last->end = MAX (last->end, end);
  else
    {
      const EmberSpan span = { start, end, ember_spans_length (spans) };

      g_array_append_val (spans, span);
    }
}

static GArray *
unite_two (GArray *a, GArray *b)
{
  GArray *both = g_array_sized_new (FALSE, FALSE, sizeof (EmberSpan), a->len + b->len);

  for (guint i = 0, j = 0; i < a->len || j < b->len;)
    {
      gboolean from_a = j == b->len || (i < a->len && span_at (a, i)->start <= span_at (b, j)->start);
      const EmberSpan *next = from_a ? span_at (a, i++) : span_at (b, j++);

      ember_spans_add (both, next->start, next->end);
    }
  g_array_unref (a);
  g_array_unref (b);
  return both;
}

void
ember_span_sets_add (GPtrArray *sets, gint64 start, gint64 end)
{
  GArray *spans = sets->len ? sets->pdata[sets->len - 1] : NULL;

  if (!spans || (spans->len > 0 && start < g_array_index (spans, EmberSpan, spans->len - 1).start))
    g_ptr_array_add (sets, spans = ember_spans_new ());
  ember_spans_add (spans, start, end);
}

GArray *
ember_spans_unite (GPtrArray *sets)
{
  guint next = 0;

  for (; next + 1 < sets->len; next += 2)
    g_ptr_array_add (sets, unite_two (sets->pdata[next], sets->pdata[next + 1]));

  GArray *all = sets->len ? sets->pdata[next] : ember_spans_new ();
  g_ptr_array_unref (sets);
  return all;
}

/* The searches advance in step, so that they wait for memory together and not one after another. */
void
ember_spans_lengths_before (const GArray *spans, const gint64 *times, guint count, gint64 *lengths)
{
  gint64 *candidates = memset (lengths, 0, count * sizeof *lengths);

  for (guint left = spans->len, half; (half = left / 2) > 0; left -= half)
    for (guint i = 0; i < count; i++)
      candidates[i] += (gint64) half * (span_at (spans, (guint) candidates[i] + half)->start < times[i]);
  for (guint i = 0; i < count && spans->len > 0; i++)
    {
      const EmberSpan *span = span_at (spans, (guint) candidates[i]);

      lengths[i] = span->before + (CLAMP (times[i], span->start, span->end) - span->start);
    }
}

gint64
ember_spans_length_within (const GArray *spans, EmberRange range)
{
  gint64 lengths[2];

  if (spans->len == 1)
    return CLAMP (range.end, span_at (spans, 0)->start, span_at (spans, 0)->end)
           - CLAMP (range.start, span_at (spans, 0)->start, span_at (spans, 0)->end);
  ember_spans_lengths_before (spans, (gint64[]){ range.start, range.end }, 2, lengths);
  return lengths[1] - lengths[0];
}

EmberRange
ember_spans_extent (const GArray *spans)
{
  return (EmberRange){ span_at (spans, 0)->start, span_at (spans, spans->len - 1)->end };
}

static inline gboolean
ends_by (const void *spans, guint index, gint64 time)
{
  return span_at (spans, index)->end <= time;
}

guint
ember_spans_first_ending_after (const GArray *spans, guint low, gint64 time)
{
  /* Callers walk forward in time, so the answer is usually near. */
  return ember_bisect_near (spans, low, MAX (low, spans->len), ends_by, time, low);
}

gint64
ember_spans_overlap (const GArray *a, const GArray *b)
{
  gint64 length = 0;

  for (guint i = 0, j = 0; i < a->len && j < b->len;)
    {
      const EmberSpan *one = span_at (a, i), *other = span_at (b, j);

      length += MAX (0, MIN (one->end, other->end) - MAX (one->start, other->start));
      if (one->end < other->end)
        i++;
      else
        j++;
    }
  return length;
}
