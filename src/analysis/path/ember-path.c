/* The run's path, and its sums. */
#include "analysis/path/ember-graph.h"
#include "base/ember-array.h"
#include "base/ember-bisect.h"
#include "model/ember-kept.h"
#include "query/relations/ember-relations.h"

#include <glib/gi18n.h>

/* Operators lie far apart, so each is fetched this many segments before its turn. */
enum
{
  LOOK_AHEAD = 32
};

typedef struct
{
  GArray *segments;
  EmberPathStep *steps;
} Path;

static const struct
{
  const char *id, *title;
} part_names[EMBER_N_PATH_PARTS] = {
  { N_ ("compute"), N_ ("Compute") }, { N_ ("communication"), N_ ("Communication") },
  { N_ ("copies"), N_ ("Copies") },   { N_ ("host"), N_ ("Host") },
  { N_ ("latency"), N_ ("Latency") },
};

const char *
ember_path_part_get_id (EmberPathPart part)
{
  return part_names[part].id;
}

const char *
ember_path_part_get_title (EmberPathPart part)
{
  return _ (part_names[part].title);
}

static EmberPathPart
find_bound (const gint64 *parts)
{
  EmberPathPart bound = 0;

  for (EmberPathPart part = 1; part < EMBER_N_PATH_PARTS; part++)
    bound = parts[part] > parts[bound] ? part : bound;
  return bound;
}

static inline gboolean
ends_by (const void *segments, guint index, gint64 time)
{
  return ((const EmberSegment *) segments)[index].time.end <= time;
}

static inline gboolean
starts_before (const void *segments, guint index, gint64 time)
{
  return ((const EmberSegment *) segments)[index].time.start < time;
}

static const EmberSegment *
find_segments (const GArray *segments, EmberRange range, guint *count)
{
  guint first = ember_bisect (segments->data, 0, segments->len, ends_by, range.start);

  *count = ember_bisect (segments->data, first, segments->len, starts_before, range.end) - first;
  return *count > 0 ? &g_array_index (segments, EmberSegment, first) : NULL;
}

static gpointer
make_path (const EmberProfile *profile, gconstpointer detail)
{
  const EmberGraph *graph = ember_graph_get (profile);
  if (!graph)
    return NULL;

  const EmberRange *times = graph->step_times;
  const Path path = { ember_graph_walk (graph, graph->final, graph->window),
                      g_new0 (EmberPathStep, graph->n_steps + 1) };

  for (guint i = 0, count; i < graph->n_steps; i++)
    {
      const EmberSegment *segments = find_segments (path.segments, times[i], &count);

      path.steps[i] = (EmberPathStep){ graph->steps[i].slice, times[i] };
      for (guint s = 0; s < count; s++)
        {
          const EmberRange time = ember_range_cut (segments[s].time, times[i]);

          path.steps[i].parts[segments[s].cause->part] += time.end - time.start;
        }
    }
  return g_memdup2 (&path, sizeof path);
}

static void
free_path (gpointer data)
{
  Path *path = data;

  g_array_unref (path->segments);
  g_free (path->steps);
  g_free (path);
}

static const Path *
get_path (const EmberProfile *profile)
{
  static const EmberKeptType type = { make_path, free_path };

  return ember_profile_keep (profile, &type, NULL);
}

const EmberSegment *
ember_path_get_segments (const EmberProfile *profile, EmberRange range, guint *count)
{
  const Path *path = get_path (profile);

  *count = 0;
  return path ? find_segments (path->segments, range, count) : NULL;
}

static int
compare_rows (gconstpointer one, gconstpointer other)
{
  return EMBER_COMPARE (((const EmberPathRow *) other)->time, ((const EmberPathRow *) one)->time);
}

/* Unless it is inlined first, GCC drops the call as having no effect. */
static inline __attribute__ ((always_inline)) void
fetch_operator (const EmberProfile *profile, const EmberSegment *segment)
{
  guint32 id = segment->cause->type == EMBER_CAUSE_WORK
                   ? ember_find_related (profile, EMBER_RELATION_OPERATOR, segment->slice)
                   : EMBER_NONE;

  if (id != EMBER_NONE)
    __builtin_prefetch (&ember_profile_slice (profile, id)->name);
}

/* The key that a cause had last, which it mostly has again. */
typedef struct
{
  guint32 operator_name, id;
} Recent;

/* Adds up @segments within each of @ranges. */
static void
add_up (EmberExplanation *self, const GArray *all, const EmberRange *ranges, guint n_ranges, EmberPathRows grouping)
{
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (EmberPathRow));
  g_autofree Recent *recents = g_new0 (Recent, ember_graph_get (self->profile)->causes->len);

  for (guint r = 0, count; r < n_ranges; r++)
    {
      const EmberSegment *segments = find_segments (all, ranges[r], &count);

      for (guint i = 0; ranges[r].start < ranges[r].end && i < count; i++)
        {
          EmberSegment segment = segments[i];
          gboolean has_owner = grouping == EMBER_ROWS_BY_OPERATOR && segment.cause->type == EMBER_CAUSE_WORK;
          const guint32 key[] = { segment.cause->index,
                                  has_owner ? ember_find_operator_name (self->profile, segment.slice) : 0 };
          Recent *recent = &recents[key[0]];

          if (grouping == EMBER_ROWS_BY_OPERATOR && i + LOOK_AHEAD < count)
            fetch_operator (self->profile, &segments[i + LOOK_AHEAD]);
          if (recent->id == 0 || recent->operator_name != key[1])
            *recent = (Recent){ key[1], ember_strings_intern (keys, key, sizeof key) };

          guint32 index = recent->id - 1;
          if (index == rows->len)
            g_array_append_vals (
                rows, &(EmberPathRow){ segment.cause, key[1] ? ember_profile_name (self->profile, key[1]) : NULL }, 1);
          segment.time = ember_range_cut (segment.time, ranges[r]);

          EmberPathRow *row = &g_array_index (rows, EmberPathRow, index);
          gint64 length = segment.time.end - segment.time.start;
          self->parts[segment.cause->part] += length;
          row->time += length;
          row->inferred += segment.is_inferred ? length : 0;
          if (length > row->longest.time.end - row->longest.time.start)
            row->longest = segment;
        }
    }
  g_array_sort (rows, compare_rows);
  self->bound = find_bound (self->parts);
  self->n_rows = rows->len;
  g_free (self->rows);
  self->rows = ember_array_steal (rows);
}

static EmberExplanation *
explanation_new (const EmberProfile *profile, EmberRange window)
{
  /* Loops compute the end of the rows, which C leaves undefined for a null pointer. */
  const EmberExplanation self = { ember_profile_ref (profile), window, .rows = g_new0 (EmberPathRow, 1),
                                  .step = EMBER_ABSENT };

  return g_memdup2 (&self, sizeof self);
}

EmberExplanation *
ember_explain (const EmberProfile *profile, EmberRange range, EmberPathRows rows)
{
  const EmberGraph *graph = ember_graph_get (profile);
  if (!graph)
    return explanation_new (profile, (EmberRange){ 0, 0 });

  const Path *path = get_path (profile);
  EmberExplanation *self = explanation_new (profile, ember_range_cut (range, graph->window));
  g_autoptr (GArray) lengths = g_array_new (FALSE, FALSE, sizeof (gint64));

  add_up (self, path->segments, &self->window, 1, rows);
  for (const EmberPathStep *step = path->steps; step < path->steps + graph->n_steps; step++)
    if (step->time.start >= self->window.start && step->time.end <= self->window.end)
      {
        self->steps = self->steps ? self->steps : step;
        g_array_append_vals (lengths, &(gint64){ step->time.end - step->time.start }, 1);
      }
  self->n_steps = lengths->len;
  self->step = ember_find_median_length (lengths);
  return self;
}

EmberExplanation *
ember_explain_usual_steps (const EmberExplanation *whole, EmberPathRows rows)
{
  EmberExplanation *self = explanation_new (whole->profile, (EmberRange){ 0, 0 });
  g_autofree EmberRange *usual = g_new (EmberRange, whole->n_steps + 1);
  guint count = 0;

  for (guint i = 0; i < whole->n_steps; i++)
    {
      gint64 length = whole->steps[i].time.end - whole->steps[i].time.start;

      if (length < whole->step / 2 || length / 2 > whole->step)
        continue;
      self->steps = self->steps ? self->steps : &whole->steps[i];
      self->n_steps = (guint) (&whole->steps[i] - self->steps) + 1;
      usual[count++] = whole->steps[i].time;
    }
  if (count == 0)
    return self;
  self->window = (EmberRange){ usual[0].start, usual[count - 1].end };
  self->step = whole->step;
  add_up (self, get_path (whole->profile)->segments, usual, count, rows);
  return self;
}

static inline gboolean
work_starts_before (const void *graph, guint work, gint64 time)
{
  return ember_graph_get_work_time (graph, work).start < time;
}

EmberExplanation *
ember_explain_gap (const EmberProfile *profile, const EmberGroup *device, gint64 time)
{
  const EmberGraph *graph = ember_graph_get (profile);
  const GArray *busy = device->busy;
  guint next = graph && busy ? ember_spans_first_ending_after (busy, 0, time) : 0;
  if (!graph || !busy || next == busy->len || g_array_index (busy, EmberSpan, next).start <= time)
    return NULL;

  const EmberRange gap = { next > 0 ? g_array_index (busy, EmberSpan, next - 1).end : graph->window.start,
                           g_array_index (busy, EmberSpan, next).start };
  for (const EmberLane *lane = graph->lanes; lane < graph->lanes + graph->n_streams; lane++)
    {
      guint32 work = ember_bisect (graph, lane->first / 2, lane->end / 2, work_starts_before, gap.end);
      if (lane->track->group != device || work == lane->end / 2
          || ember_graph_get_work_time (graph, work).start != gap.end || gap.start >= gap.end)
        continue;

      g_autoptr (GArray) segments = ember_graph_walk (graph, 2 * work, gap);
      EmberExplanation *self = explanation_new (profile, gap);
      add_up (self, segments, &gap, 1, EMBER_ROWS_BY_CAUSE);
      return self;
    }
  return NULL;
}

void
ember_explanation_free (EmberExplanation *self)
{
  ember_profile_unref (self->profile);
  g_free (self->rows);
  g_free (self);
}

gint64
ember_explanation_get_length (const EmberExplanation *self)
{
  gint64 sum = 0;

  for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
    sum += self->parts[part];
  return sum;
}
