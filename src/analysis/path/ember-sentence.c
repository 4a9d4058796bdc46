/* The sentence of a profile with a path. */
#include "analysis/path/ember-sentence.h"

#include "analysis/path/ember-graph.h"
#include "analysis/ranks/ember-path-waits.h"
#include "base/ember-escape.h"
#include "base/ember-order.h"

#include <glib/gi18n.h>

/* Steps that make up this much of the window speak with its figures, so that the sentence agrees with the rows. */
#define NEARLY_ALL 0.95
/* A cause with less than this share of its part does not stand for the part. */
#define LEADING_SHARE 0.25
/* Idle time with no known cause needs a word from this share on. */
#define NOTABLE_SHARE 0.1
/* Kernels that are all over sooner than this have no bound worth naming. */
#define SHORTEST_STRETCH (100 * EMBER_MICROSECOND)
/* A call that lasts this long, and has this much of the time of all its namesakes, has stalled. */
#define SHORTEST_STALL EMBER_MILLISECOND
#define MOST_OF_A_CAUSE 0.75

static double
divide (gint64 part, gint64 whole)
{
  return whole > 0 ? (double) part / (double) whole : 0;
}

EmberText
ember_format_rough_share (double share)
{
  EmberText text;

  g_snprintf (text.text, sizeof text.text, "%d%%", (int) MIN (round (share * 100), share < 1 ? 99 : 100));
  return share < 0.01 ? ember_format (share, EMBER_UNIT_SHARE) : text;
}

/* What a host cause amounts to, where its name alone would leave the reader to guess. */
typedef enum
{
  PLAIN,
  INPUT,
  WAIT,
  PINNING,
  DRIVER,
  STALL,
  WRAPPER
} Nature;

static gint64
measure_longest (const EmberPathRow *row)
{
  return row->longest.time.end - row->longest.time.start;
}

static gboolean
mostly_sleeps (const EmberPathRow *row)
{
  guint32 inner = ember_track_find_enclosing (row->longest.track, row->longest.time.start + measure_longest (row) / 2);
  const EmberSlice *slice = inner != EMBER_NONE ? &row->longest.track->slices[inner] : NULL;

  return slice && slice->purpose == EMBER_PURPOSE_SLEEP && MIN (slice->duration, measure_longest (row)) > row->time / 2;
}

static Nature
classify (const EmberExplanation *self, const EmberPathRow *row)
{
  const guint slow_by_nature = EMBER_PURPOSES_SYNC | EMBER_PURPOSES (EMBER_PURPOSE_ASYNC_COPY)
                               | EMBER_PURPOSES (EMBER_PURPOSE_BLOCKING_COPY)
                               | EMBER_PURPOSES (EMBER_PURPOSE_BLOCKING_MEMSET)
                               | EMBER_PURPOSES (EMBER_PURPOSE_ALLOCATE) | EMBER_PURPOSES (EMBER_PURPOSE_FULL_QUEUE);
  if (row->cause->type != EMBER_CAUSE_HOST || row->cause->part != EMBER_PATH_HOST || row->longest.slice == EMBER_NONE)
    return PLAIN;

  const EmberSlice *slice = ember_profile_slice (self->profile, row->longest.slice);
  const char *name = ember_profile_string (self->profile, slice->name);
  const EmberRange gpu = ember_graph_get (self->profile)->n_works > 0 ? ember_profile_get_gpu_extent (self->profile)
                                                                      : (EmberRange){ G_MININT64, G_MININT64 };
  const EmberRange run = ember_graph_get (self->profile)->window;
  if (slice->purpose == EMBER_PURPOSE_INPUT)
    return INPUT;
  if (slice->purpose == EMBER_PURPOSE_SLEEP || mostly_sleeps (row))
    return WAIT;
  if (slice->kind == EMBER_KIND_API && slice->purpose == EMBER_PURPOSE_ALLOCATE && strstr (name, "Host"))
    return PINNING;
  if (slice->kind == EMBER_KIND_OS && g_str_equal (name, "ioctl") && ember_slice_end (slice) <= gpu.start)
    return DRIVER;
  if (slice->kind == EMBER_KIND_API && !(EMBER_PURPOSES (slice->purpose) & slow_by_nature) && slice->start < gpu.end
      && measure_longest (row) >= SHORTEST_STALL && divide (measure_longest (row), row->time) >= MOST_OF_A_CAUSE)
    return STALL;
  return divide (slice->duration, run.end - run.start) >= NEARLY_ALL
                 && divide (row->time, ember_explanation_get_length (self)) < NEARLY_ALL
             ? WRAPPER
             : PLAIN;
}

static char *
describe_named_cause (const EmberExplanation *self, const EmberPathRow *row)
{
  Nature nature = classify (self, row);
  const EmberText share = ember_format_rough_share (
      divide (nature == STALL ? measure_longest (row) : row->time, ember_explanation_get_length (self)));
  g_autofree char *name = ember_visible_text (row->cause->brief, EMBER_LONGEST_NAME);

  switch (nature)
    {
    case INPUT:
      return g_strdup_printf (_ ("loading data takes %s"), share.text);
    case WAIT:
      return g_strdup_printf (_ ("waiting in “%s” takes %s"), name, share.text);
    case PINNING:
      return g_strdup_printf (_ ("allocating pinned memory takes %s"), share.text);
    case DRIVER:
      return g_strdup_printf (_ ("“%s” takes %s, probably to start up the GPU"), name, share.text);
    case STALL:
      return g_strdup_printf (_ ("a single call of “%s” takes %s"), name, share.text);
    case WRAPPER:
      return g_strdup_printf (_ ("“%s” itself takes %s"), name, share.text);
    case PLAIN:
    default:
      return g_strdup_printf (_ ("“%s” takes %s"), name, share.text);
    }
}

/* Returns: the largest row of the largest part */
static const EmberPathRow *
find_leading_row (const EmberExplanation *self)
{
  const EmberPathRow *row = self->rows;

  while (row->cause->part != self->bound)
    row++;
  return row;
}

static char *
describe_cause (const EmberExplanation *self, const EmberPathRow *row)
{
  const EmberText share = ember_format_rough_share (divide (row->time, ember_explanation_get_length (self)));

  switch (row->cause->type)
    {
    case EMBER_CAUSE_OUTSIDE:
      return g_strdup_printf (_ ("%s passes outside every recorded call"), share.text);
    case EMBER_CAUSE_LOADING:
      return g_strdup_printf (_ ("module loading takes %s"), share.text);
    case EMBER_CAUSE_START_UP:
      return g_strdup_printf (_ ("starting up the GPU takes %s"), share.text);
    case EMBER_CAUSE_OVERHEAD:
      return g_strdup_printf (_ ("the profiler’s own overhead takes %s"), share.text);
    case EMBER_CAUSE_LAUNCH_DELAY:
      return g_strdup_printf (_ ("launch delays take %s"), share.text);
    case EMBER_CAUSE_GAP:
      return g_strdup_printf (_ ("short gaps between GPU work take %s"), share.text);
    case EMBER_CAUSE_RETURN:
      return g_strdup_printf (_ ("returning from waits takes %s"), share.text);
    case EMBER_CAUSE_UNEXPLAINED:
      return g_strdup_printf (_ ("the GPU is idle %s of the time"), share.text);
    default:
      return describe_named_cause (self, row);
    }
}

/* Where no kernel stands out, an operator may. @whole is what @self has the usual steps of, or NULL.
 * Returns: (nullable) */
static char *
describe_operator (const EmberExplanation *self, const EmberExplanation *whole, gint64 to_beat)
{
  g_autoptr (EmberExplanation) split = whole ? ember_explain_usual_steps (whole, EMBER_ROWS_BY_OPERATOR)
                                             : ember_explain (self->profile, self->window, EMBER_ROWS_BY_OPERATOR);
  g_autoptr (GHashTable) sums = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  const char *leader = NULL;

  for (const EmberPathRow *row = split->rows; row < split->rows + split->n_rows; row++)
    {
      if (!row->operator_name || row->cause->part != self->bound)
        continue;

      gint64 *sum = g_hash_table_lookup (sums, row->operator_name);
      if (!sum)
        g_hash_table_insert (sums, (gpointer) row->operator_name, sum = g_new0 (gint64, 1));
      *sum += row->time;
      leader = *sum > to_beat ? row->operator_name : leader;
      to_beat = MAX (to_beat, *sum);
    }

  g_autofree char *name = leader ? ember_visible_text (leader, EMBER_LONGEST_NAME) : NULL;
  return name ? g_strdup_printf (_ ("the kernels of “%s” take %s"), name,
                                 ember_format_rough_share (divide (to_beat, ember_explanation_get_length (self))).text)
              : NULL;
}

/* Returns: what follows "A step takes 5 ms, and" */
static char *
describe_bound (const EmberExplanation *self, const EmberExplanation *whole)
{
  static const char *const bounds[EMBER_N_PATH_PARTS] = {
    N_ ("is bound by GPU compute"), N_ ("is bound by communication"), N_ ("is bound by copies"),
    N_ ("is bound by the host"),    N_ ("is bound by latency"),
  };
  const EmberPathRow *row = find_leading_row (self);
  gint64 length = ember_explanation_get_length (self), part = self->parts[self->bound];
  const char *bound = row->cause->type == EMBER_CAUSE_UNEXPLAINED ? _ ("is bound by something that is not recorded")
                                                                  : _ (bounds[self->bound]);
  g_autofree char *cause = self->bound == EMBER_PATH_COMPUTE && divide (row->time, part) < LEADING_SHARE
                               ? describe_operator (self, whole, row->time)
                               : NULL;
  cause = cause ? cause : describe_cause (self, row);
  if (ember_graph_get (self->profile)->n_works == 0 && self->bound == EMBER_PATH_HOST)
    return g_strdup_printf (_ ("on its main thread %s"), cause);
  if (divide (row->time, part) >= LEADING_SHARE && divide (part, length) > 0.5)
    return g_strdup_printf (_ ("%s: %s"), bound, cause);
  return g_strdup_printf (_ ("%s (%s): %s"), bound, ember_format_rough_share (divide (part, length)).text, cause);
}

/* Returns: (nullable): the usual steps, unless @self has none or is nearly the same */
static EmberExplanation *
explain_steps_apart (const EmberExplanation *self)
{
  g_autoptr (EmberExplanation) steps = ember_explain_usual_steps (self, EMBER_ROWS_BY_CAUSE);

  return divide (ember_explanation_get_length (steps), ember_explanation_get_length (self)) < NEARLY_ALL
                 && steps->n_rows > 0
             ? g_steal_pointer (&steps)
             : NULL;
}

static gboolean
is_whole_run (const EmberExplanation *self)
{
  const EmberRange run = ember_graph_get (self->profile)->window;

  return self->window.start == run.start && self->window.end == run.end;
}

/* A range that holds a step and much else is about more than that step. */
static gboolean
speaks_of_steps (const EmberExplanation *self, const EmberExplanation *steps_apart)
{
  return self->step > 0 && (!steps_apart || is_whole_run (self));
}

char *
ember_explanation_describe (const EmberExplanation *self)
{
  if (!ember_graph_get (self->profile))
    return ember_profile_describe_costs (self->profile);
  if (self->n_rows == 0)
    return g_strdup (_ ("Nothing was recorded in this range."));

  g_autoptr (EmberExplanation) steps = explain_steps_apart (self);
  gboolean is_of_steps = speaks_of_steps (self, steps);
  g_autofree char *bound = is_of_steps && steps ? describe_bound (steps, self) : describe_bound (self, NULL);
  const EmberText length = ember_format_time (is_of_steps ? self->step : ember_explanation_get_length (self));

  if (is_of_steps)
    return g_strdup_printf (_ ("A step takes %s, and %s."), length.text, bound);
  if (is_whole_run (self))
    return g_strdup_printf (_ ("The run takes %s, and %s."), length.text, bound);
  return g_strdup_printf (_ ("This range takes %s, and %s."), length.text, bound);
}

/* Returns: (nullable) */
static char *
describe_set_up (const EmberExplanation *self)
{
  const EmberGraph *graph = ember_graph_get (self->profile);
  EmberRange kernels = { G_MAXINT64, G_MININT64 };
  guint count = 0;

  for (guint32 work = 0; work < graph->n_works; work++)
    if (ember_graph_get_cause (graph, graph->works[work].cause)->part != EMBER_PATH_COPIES)
      {
        kernels = (EmberRange){ MIN (kernels.start, ember_graph_get_work_time (graph, work).start),
                                MAX (kernels.end, ember_graph_get_work_time (graph, work).end) };
        count++;
      }
  if (count < 2 || kernels.end - kernels.start < SHORTEST_STRETCH
      || divide (kernels.end - kernels.start, ember_explanation_get_length (self)) > 0.5)
    return NULL;

  g_autoptr (EmberExplanation) rest = ember_explain (self->profile, kernels, EMBER_ROWS_BY_CAUSE);
  g_autofree char *bound = describe_bound (rest, NULL);
  return g_strdup_printf (_ ("From the first kernel to the last it takes only %s, and %s."),
                          ember_format_time (kernels.end - kernels.start).text, bound);
}

/* Returns: (nullable) */
static const char *
account_for_idling (const EmberExplanation *self)
{
  const EmberGraph *graph = ember_graph_get (self->profile);

  for (const EmberPathRow *row = self->rows; row < self->rows + self->n_rows; row++)
    {
      if (row->cause->type != EMBER_CAUSE_UNEXPLAINED
          || divide (row->time, ember_explanation_get_length (self)) < NOTABLE_SHARE)
        continue;
      if (self->profile->n_metrics > 0)
        return _ (
            "Metrics were collected, which pauses the GPU between kernels: record without them to judge its idle time.");
      if (graph->main == EMBER_NONE && (self->profile->kinds & EMBER_KINDS (EMBER_KIND_API)))
        return _ ("The file does not say which thread made each call, so it cannot say why the GPU is idle.");
      if (graph->main == EMBER_NONE)
        return _ ("The file has no timeline of the host, so it cannot say why the GPU is idle.");

      guint32 work = row->longest.slice == EMBER_NONE ? EMBER_NONE : ember_graph_find_work (graph, row->longest.slice);
      if (work != EMBER_NONE && graph->works[work].call != EMBER_NONE
          && row->longest.time.end == ember_profile_get_gpu_extent (self->profile).start)
        return _ (
            "The first GPU work starts long after its launch: the GPU may have been busy with work from before the recording.");
    }
  return NULL;
}

/* Where the steps are the lesser part, the rest of the run needs a word of its own. */
static char *
describe_rest (const EmberExplanation *self, const EmberExplanation *steps)
{
  gint64 length = ember_explanation_get_length (self);
  double share = divide (ember_explanation_get_length (steps), length);
  if (share >= 0.5)
    return g_strdup_printf (_ ("Such steps make up %s of the run, which takes %s."),
                            ember_format_rough_share (share).text, ember_format_time (length).text);

  g_autofree char *bound = describe_bound (self, NULL);
  return g_strdup_printf (_ ("Such steps make up only %s of the run. As a whole it takes %s, and %s."),
                          ember_format_rough_share (share).text, ember_format_time (length).text, bound);
}

/* The timeline and the Steps page show the host's ranges, which a reader would take for the step.
 * Returns: (nullable) */
static char *
describe_host_steps (const EmberExplanation *self)
{
  g_autofree gint64 *lengths = g_new (gint64, self->n_steps);

  for (guint i = 0; i < self->n_steps; i++)
    lengths[i] = ember_profile_slice (self->profile, self->steps[i].slice)->duration;

  gint64 usual = (gint64) ember_median (lengths, self->n_steps);
  return divide (usual, self->step) < NEARLY_ALL
             ? g_strdup_printf (_ ("A step lasts until its GPU work ends; the host is done with it after %s."),
                                ember_format_time (usual).text)
             : NULL;
}

GStrv
ember_explanation_list_caveats (const EmberExplanation *self)
{
  GPtrArray *caveats = g_ptr_array_new ();
  g_autoptr (EmberExplanation) steps = self->n_rows > 0 ? explain_steps_apart (self) : NULL;
  char *set_up = self->n_rows > 0 && self->n_steps == 0 && is_whole_run (self) ? describe_set_up (self) : NULL;
  char *host_steps = speaks_of_steps (self, steps) && self->n_steps > 0 ? describe_host_steps (self) : NULL;
  char *waits = ember_explanation_describe_waits (self);
  const EmberExplanation *spoken = steps && speaks_of_steps (self, steps) ? steps : self;

  if (spoken->n_rows > 0 && classify (spoken, find_leading_row (spoken)) == STALL)
    g_ptr_array_add (caveats,
                     g_strdup (_ ("That may be the first use of a kernel or a library: warm up before timing.")));
  if (spoken == steps)
    g_ptr_array_add (caveats, describe_rest (self, steps));
  if (host_steps)
    g_ptr_array_add (caveats, host_steps);
  if (set_up)
    g_ptr_array_add (caveats, set_up);
  if (account_for_idling (self))
    g_ptr_array_add (caveats, g_strdup (account_for_idling (self)));
  if (waits)
    g_ptr_array_add (caveats, waits);
  else if (self->n_rows > 0 && self->bound == EMBER_PATH_COMMUNICATION)
    g_ptr_array_add (caveats, g_strdup (_ ("Communication includes waiting for the other ranks.")));
  if (self->n_rows > 0 && ember_profile_lost_data (self->profile))
    g_ptr_array_add (caveats, g_strdup (_ ("Some events were lost, so time may be put down to the wrong cause.")));
  g_ptr_array_add (caveats, NULL);
  return (GStrv) g_ptr_array_free (caveats, FALSE);
}

char *
ember_explanation_describe_gap (const EmberExplanation *self)
{
  static const char *const awaited[EMBER_N_PATH_PARTS] = {
    N_ ("another GPU’s compute"),
    N_ ("another GPU’s communication"),
    N_ ("another GPU’s copies"),
    N_ ("the host"),
  };
  const EmberPathRow *row = find_leading_row (self);
  const EmberText length = ember_format_time (ember_explanation_get_length (self));

  if (row->cause->type == EMBER_CAUSE_UNEXPLAINED)
    return g_strdup_printf (_ ("The GPU idles for %s, and the file does not say why."), length.text);

  g_autofree char *cause = describe_cause (self, row);
  if (self->bound == EMBER_PATH_LATENCY)
    return g_strdup_printf (_ ("The GPU idles for %s: %s."), length.text, cause);
  return g_strdup_printf (_ ("The GPU idles for %s, waiting for %s: %s."), length.text, _ (awaited[self->bound]),
                          cause);
}
