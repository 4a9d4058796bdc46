#include "render/ember-lit-path.h"

#include "render/ember-excerpts.h"

static void
light (EmberLitPath *self, const EmberTrack *track, EmberRange time)
{
  GArray *spans = g_hash_table_lookup (self->tracks, track);

  if (!spans)
    g_hash_table_insert (self->tracks, (gpointer) track, spans = ember_spans_new ());
  ember_spans_add (spans, time.start, time.end);
}

EmberLitPath *
ember_lit_path_new (const EmberProfile *profile, const EmberCause *cause)
{
  EmberLitPath self = { ember_profile_ref (profile), cause,
                        .tracks = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_array_unref) };

  self.segments = ember_path_get_segments (profile, EMBER_ALL_TIME, &self.n_segments);
  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    self.parts[part] = ember_spans_new ();
  for (guint i = 0; i < self.n_segments; i++)
    {
      const EmberSegment *segment = &self.segments[i];
      if (!ember_lit_path_holds (&self, segment))
        continue;

      const EmberTrack *merged = segment->slice == EMBER_NONE ? NULL : ember_excerpt_of_work (profile, segment->slice);
      light (&self, segment->track, segment->time);
      if (merged)
        light (&self, merged, segment->time);
      ember_spans_add (self.parts[segment->cause->part], segment->time.start, segment->time.end);
    }
  return g_memdup2 (&self, sizeof self);
}

void
ember_lit_path_free (EmberLitPath *self)
{
  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    g_array_unref (self->parts[part]);
  g_hash_table_unref (self->tracks);
  ember_profile_unref (self->profile);
  g_free (self);
}

const EmberSegment *
ember_lit_path_find (const EmberLitPath *self, gint64 time)
{
  return ember_lit_path_find_longest (self, (EmberRange){ time, time + 1 });
}

const EmberSegment *
ember_lit_path_find_longest (const EmberLitPath *self, EmberRange range)
{
  guint count;
  const EmberSegment *segments = ember_path_get_segments (self->profile, range, &count), *longest = NULL;
  gint64 most = 0;

  for (guint i = 0; i < count; i++)
    {
      gint64 length = MIN (segments[i].time.end, range.end) - MAX (segments[i].time.start, range.start);

      if (length > most && ember_lit_path_holds (self, &segments[i]))
        {
          most = length;
          longest = &segments[i];
        }
    }
  return longest;
}

const EmberSegment *
ember_lit_path_step (const EmberLitPath *self, gint64 time, int direction)
{
  guint count, total = self->n_segments;
  const EmberSegment *from = ember_path_get_segments (self->profile, (EmberRange){ time, time + 1 }, &count);
  guint at = from ? (guint) (from - self->segments) : direction > 0 ? total - 1 : 0;

  for (guint taken = 1; taken <= total; taken++)
    {
      at = (direction > 0 ? at + 1 : at + total - 1) % total;

      const EmberSegment *next = &self->segments[at];
      gboolean is_same = from && next->slice != EMBER_NONE && next->slice == from->slice && next->cause == from->cause;
      if (ember_lit_path_holds (self, next) && (!is_same || next == from))
        return next;
    }
  return NULL;
}

gint64
ember_lit_path_get_length (const EmberLitPath *self, EmberRange range)
{
  gint64 sum = 0;

  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    sum += ember_spans_length_within (self->parts[part], range);
  return sum;
}
