#include "analysis/compare/ember-cause-matching.h"
#include "base/ember-array.h"
#include "base/ember-parallel.h"
#include "query/relations/ember-relations.h"

#include <glib/gi18n.h>
#include <math.h>

/* A row with less than this share of all rows' changes, each taken without its sign, is not worth showing. */
#define LEAST_SHARE 0.01

/* The path knows where the GPU work of a step ends; another repeating slice lasts until the next. */
static guint
add_steps (const EmberComparedRun *run, const GArray *frames)
{
  g_autoptr (EmberExplanation) whole = ember_explain (run->profile, EMBER_ALL_TIME, EMBER_ROWS_BY_CAUSE);
  g_autoptr (GHashTable) times = g_hash_table_new (NULL, NULL);
  gint64 since = whole->window.start;

  for (guint i = 0; i < whole->n_steps; i++)
    g_hash_table_insert (times, GUINT_TO_POINTER (whole->steps[i].slice), (gpointer) &whole->steps[i].time);
  for (guint i = 0; i < frames->len; i++)
    {
      const EmberFrame *frame = &g_array_index (frames, EmberFrame, i);
      const EmberRange *known = g_hash_table_lookup (times, GUINT_TO_POINTER (frame->slice));
      const EmberRange time = known ? *known : (EmberRange){ frame->start, frame->start + frame->length };

      since = MAX (since, time.start);
      ember_spans_add (run->window, since, MAX (since, time.end));
    }
  return frames->len;
}

typedef struct
{
  EmberCauses *causes;
  const GPtrArray *profiles; /* of both sides, the base first */
  GArray *runs;
  GCancellable *cancellable;
} Preparing;

static void
prepare_run (guint place, gpointer data)
{
  const Preparing *job = data;
  const EmberComparison *comparison = job->causes->comparison;
  const EmberProfile *profile = job->profiles->pdata[place];
  guint n_base = comparison->profiles[EMBER_BASE]->len, side = place >= n_base;
  EmberComparedRun *run = &g_array_index (job->runs, EmberComparedRun, place);
  if (g_cancellable_is_cancelled (job->cancellable))
    return;

  *run = (EmberComparedRun){ profile,
                             side,
                             side ? place - n_base : place,
                             ember_account_new (profile, job->profiles),
                             ember_spans_new (),
                             .weight = 1.0 / comparison->profiles[side]->len };
  run->rows = g_new0 (guint32, ember_account_count_causes (run->account));
  if (comparison->per_step)
    run->weight /= add_steps (run, comparison->steps[side]->pdata[run->index]);
  else
    ember_spans_add (run->window, CLAMP (comparison->ranges[side].start, 0, profile->span),
                     CLAMP (comparison->ranges[side].end, 0, profile->span));
}

static void
clear_run (gpointer data)
{
  EmberComparedRun *run = data;

  g_clear_pointer (&run->account, ember_account_free);
  g_clear_pointer (&run->window, g_array_unref);
  g_free (run->rows);
}

static void
offer_place (EmberCauseChange *row, const EmberComparedRun *run, const EmberSegment *segment, gint64 length,
             gboolean is_path)
{
  EmberCausePlace *place = &row->places[run->side];

  if (run->index == 0 && is_path >= place->is_on_path && length > place->time.end - place->time.start)
    *place = (EmberCausePlace){ segment->time, segment->slice, is_path };
}

typedef struct
{
  EmberCauses *causes;
  EmberCauseMatcher *matcher;
  const EmberComparedRun *run;
  gboolean is_path;
} Adding;

static void
add_segment (const EmberSegment *segment, gpointer data)
{
  const Adding *self = data;
  const EmberComparedRun *run = self->run;
  gint64 length = ember_spans_length_within (run->window, segment->time);
  if (length <= 0)
    return;

  EmberCauseChange *row = ember_cause_matcher_find (self->matcher, run, segment);
  (self->is_path ? row->path : row->total)[run->side] += (double) length * run->weight;
  self->causes->windows[run->side] += self->is_path ? (double) length * run->weight : 0;
  offer_place (row, run, segment, length, self->is_path);
}

/* Returns: the part of its change on the path that its own time accounts for */
static double
get_own_change (const EmberCauseChange *row)
{
  return row->part == EMBER_PATH_LATENCY
             ? row->delta
             : CLAMP (row->total[EMBER_NEW] - row->total[EMBER_BASE], MIN (row->delta, 0), MAX (row->delta, 0));
}

static EmberShift
find_shift (const EmberCauseChange *row)
{
  if (row->type >= EMBER_CAUSE_WORK && (row->total[EMBER_BASE] == 0 || row->total[EMBER_NEW] == 0))
    return row->total[EMBER_BASE] == 0 ? EMBER_SHIFT_ADDED : EMBER_SHIFT_REMOVED;
  if (fabs (get_own_change (row)) < fabs (row->delta) / 2)
    return row->delta > 0 ? EMBER_SHIFT_EXPOSED : EMBER_SHIFT_HIDDEN;
  return EMBER_SHIFT_NONE;
}

static void
finish_row (const EmberCauses *self, EmberCauseChange *row)
{
  for (guint side = 0; side < 2; side++)
    {
      const EmberProfile *profile = self->comparison->profiles[side]->pdata[0];
      guint32 work = row->type == EMBER_CAUSE_WORK ? row->places[side].slice : EMBER_NONE;
      guint32 owner = work != EMBER_NONE ? ember_find_operator_name (profile, work) : 0;

      if (owner)
        row->operator_name = row->is_by_operator ? row->name : ember_profile_name (profile, owner);
      row->total[side] = MAX (row->total[side], row->path[side]);
    }
  row->delta = row->path[EMBER_NEW] - row->path[EMBER_BASE];
  row->shift = find_shift (row);
}

static int
compare_rows (gconstpointer one, gconstpointer other)
{
  return EMBER_COMPARE (fabs (((const EmberCauseChange *) other)->delta),
                        fabs (((const EmberCauseChange *) one)->delta));
}

static void
add_rows (EmberCauses *self, const GPtrArray *profiles, GCancellable *cancellable)
{
  g_autoptr (GArray) runs = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (EmberComparedRun)), profiles->len);

  g_array_set_clear_func (runs, clear_run);
  ember_parallel_for (runs->len, prepare_run, &(Preparing){ self, profiles, runs, cancellable });
  if (g_cancellable_is_cancelled (cancellable))
    return;

  g_autoptr (EmberCauseMatcher) matcher = ember_cause_matcher_new (self, runs);
  for (guint i = 0; i < runs->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const EmberComparedRun *run = &g_array_index (runs, EmberComparedRun, i);

      ember_account_foreach_on_path (run->account, add_segment, &(Adding){ self, matcher, run, TRUE });
      ember_account_foreach (run->account, add_segment, &(Adding){ self, matcher, run, FALSE });
    }
  for (guint i = 0; i < self->rows->len; i++)
    finish_row (self, &g_array_index (self->rows, EmberCauseChange, i));
  g_array_sort (self->rows, compare_rows);
  /* Means leave crumbs where nothing changed. */
  while (self->rows->len > 0 && fabs (g_array_index (self->rows, EmberCauseChange, self->rows->len - 1).delta) < 1e-3)
    g_array_set_size (self->rows, self->rows->len - 1);
}

/* The two write to members of their own. */
static void
add_rows_or_findings (guint index, gpointer data)
{
  const Preparing *job = data;

  if (index == 0)
    ember_causes_add_findings (job->causes, job->profiles, job->cancellable);
  else if (job->causes->has_paths)
    add_rows (job->causes, job->profiles, job->cancellable);
}

EmberCauses *
ember_causes_new (EmberComparison *comparison, GCancellable *cancellable)
{
  g_autoptr (EmberCauses) self = g_new0 (EmberCauses, 1);
  g_autoptr (GPtrArray) profiles = g_ptr_array_new ();

  self->comparison = ember_comparison_ref (comparison);
  self->has_paths = ember_comparison_has_paths (comparison);
  self->rows = g_array_new (FALSE, FALSE, sizeof (EmberCauseChange));
  self->finding_changes = g_array_new (FALSE, FALSE, sizeof (EmberFindingChange));
  self->texts = g_string_chunk_new (1 << 12);
  for (guint side = 0; side < 2; side++)
    {
      g_ptr_array_extend (profiles, comparison->profiles[side], NULL, NULL);
      self->windows[side] = self->has_paths ? 0 : NAN;
    }
  ember_parallel_for (2, add_rows_or_findings, &(Preparing){ self, profiles, NULL, cancellable });
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&self);
}

void
ember_causes_free (EmberCauses *self)
{
  for (guint side = 0; side < 2; side++)
    g_clear_pointer (&self->findings[side], ember_findings_unref);
  g_array_unref (self->rows);
  g_array_unref (self->finding_changes);
  g_string_chunk_free (self->texts);
  ember_comparison_unref (self->comparison);
  g_free (self);
}

guint
ember_causes_count_leading (const EmberCauses *self, guint limit, double *rest)
{
  const EmberCauseChange *rows = (const EmberCauseChange *) self->rows->data;
  double all = 0;
  guint count = 0;

  for (guint i = 0; i < self->rows->len; i++)
    all += fabs (rows[i].delta);
  while (count < MIN (limit, self->rows->len) && (count == 0 || fabs (rows[count].delta) >= all * LEAST_SHARE))
    count++;
  /* One row takes no more room than a row about it. */
  count += count + 1 == self->rows->len;
  *rest = 0;
  for (guint i = count; i < self->rows->len; i++)
    *rest += rows[i].delta;
  return count;
}

const EmberCauseChange *
ember_causes_find_chief (const EmberCauses *self)
{
  double sign = self->windows[EMBER_NEW] < self->windows[EMBER_BASE] ? -1 : 1, most = 0;
  const EmberCauseChange *chief = NULL;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const EmberCauseChange *row = &g_array_index (self->rows, EmberCauseChange, i);
      /* Work that only overlaps less or more is the reason where nothing else comes near it. */
      double weight = sign * (row->shift >= EMBER_SHIFT_EXPOSED ? row->delta / 4 : row->delta);

      chief = weight > most ? row : chief;
      most = MAX (most, weight);
    }
  return chief;
}

const char *
ember_cause_change_get_title (const EmberCauseChange *self, gboolean is_brief)
{
  if (self->type < EMBER_CAUSE_WORK)
    return _ (self->name);
  return is_brief ? self->brief : self->name;
}

const char *
ember_shift_get_id (EmberShift shift)
{
  static const char *const ids[] = { NULL, N_ ("added"), N_ ("removed"), N_ ("exposed"), N_ ("hidden") };

  return ids[shift];
}
