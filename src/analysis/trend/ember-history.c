#include "analysis/trend/ember-history-private.h"
#include "base/ember-error.h"
#include "base/ember-parallel.h"

#include <glib/gi18n.h>

/* Two sums of the same times may differ in their last bits. */
#define ROUNDING 1e-12
/* In nanoseconds: that of a [PERF] line. */
#define COARSEST_TICK 1e5

typedef struct
{
  const EmberHistoryOptions *options;
  GCancellable *cancellable;
  guint first; /* of the runs that are read in parallel */
  EmberProfile *baseline;
  EmberRunFigures **figures;
  GError **errors;
  gint has_failed;
} Reading;

static gboolean
is_skipped (const Reading *self, const GError *error)
{
  return self->options->skips_unusable && error->domain == EMBER_ERROR && error->code != EMBER_ERROR_LIMIT;
}

static EmberProfile *
load_run (Reading *self, guint index)
{
  if (g_atomic_int_get (&self->has_failed) || g_cancellable_is_cancelled (self->cancellable))
    return NULL;

  EmberProfile *profile = self->options->load (index, self->options->data, self->cancellable, &self->errors[index]);
  if (!profile && !is_skipped (self, self->errors[index]))
    g_atomic_int_set (&self->has_failed, TRUE);
  return profile;
}

static void
read_run (guint offset, gpointer data)
{
  Reading *self = data;
  g_autoptr (EmberProfile) profile = load_run (self, self->first + offset);

  if (profile)
    self->figures[self->first + offset] =
        ember_run_figures_new (profile, self->baseline, self->options, self->cancellable);
}

static void
read_runs (Reading *self)
{
  for (; ember_gates_use_baselines (self->options->rules) && !self->baseline && self->first < self->options->n_runs;
       self->first++)
    if ((self->baseline = load_run (self, self->first)))
      self->figures[self->first] =
          ember_run_figures_new (self->baseline, self->baseline, self->options, self->cancellable);
  ember_parallel_for (self->options->n_runs - self->first, read_run, self);
  g_clear_pointer (&self->baseline, ember_profile_unref);
}

static void
add_run (EmberHistory *self, const char *name, guint index, const EmberRunFigures *figures)
{
  const EmberHistoryRun run = {
    g_strdup (name), index, figures->lost_data, ember_verdicts_get_worst (figures->verdicts),
    figures->verdicts->len > 0 && ((const EmberVerdict *) figures->verdicts->pdata[0])->measure < EMBER_N_MEASURES
  };

  g_array_append_val (self->runs, run);
  if (run.lost_data)
    g_ptr_array_add (self->remarks, g_strdup_printf (_ ("%s lost data on import, so it proves no change"), name));
}

/* Returns: (transfer full) (nullable): the EmberRunFigures of the runs, which it adds to @self */
static GPtrArray *
gather (EmberHistory *self, const EmberHistoryOptions *options, GCancellable *cancellable, GError **error)
{
  g_autofree EmberRunFigures **figures = g_new0 (EmberRunFigures *, options->n_runs);
  g_autofree GError **errors = g_new0 (GError *, options->n_runs);
  g_autoptr (GPtrArray) usable = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_run_figures_free);
  g_autoptr (GError) failure = NULL;
  Reading reading = { options, cancellable, .figures = figures, errors };

  read_runs (&reading);
  for (guint i = 0; i < options->n_runs; i++)
    {
      g_autoptr (GError) own = errors[i];

      if (figures[i] || g_error_matches (own, EMBER_ERROR, EMBER_ERROR_DAMAGED))
        self->ends_in_damage = !figures[i];
      if (figures[i])
        {
          g_ptr_array_add (usable, figures[i]);
          add_run (self, options->names[i], i, figures[i]);
        }
      else if (own && is_skipped (&reading, own))
        g_ptr_array_add (self->remarks, g_strdup_printf (_ ("Left out %s"), own->message));
      else if (!failure)
        failure = g_steal_pointer (&own);
    }
  if (failure)
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (usable->len > 0)
    return g_steal_pointer (&usable);
  else
    ember_fail (error, EMBER_ERROR_USAGE, _ ("There is no profile to make a trend of"));
  return NULL;
}

EmberHistoryRow *
ember_history_row_new (const char *kind, const char *name, EmberUnit unit, guint n_runs)
{
  const EmberHistoryRow row = { kind,          g_strdup (name),        NULL,
                                unit,          g_new (double, n_runs), .change_at = EMBER_NONE,
                                .before = NAN, .after = NAN,           .change = NAN,
                                .limit = NAN };

  for (guint i = 0; i < n_runs; i++)
    row.values[i] = NAN;
  return g_memdup2 (&row, sizeof row);
}

void
ember_history_row_free (EmberHistoryRow *self)
{
  g_free (self->name);
  g_free (self->values);
  g_free (self->self);
  g_free (self->gate);
  g_free (self->outcomes);
  g_free (self);
}

/* Returns: (nullable) */
static EmberHistoryRow *
find_named (const GPtrArray *rows, const char *name)
{
  for (guint i = 0; i < rows->len; i++)
    if (g_str_equal (((EmberHistoryRow *) rows->pdata[i])->name, name))
      return rows->pdata[i];
  return NULL;
}

static void
add_headline (GPtrArray *rows, const GPtrArray *runs)
{
  for (guint i = 0; i < runs->len; i++)
    {
      const GArray *lines = ((const EmberRunFigures *) runs->pdata[i])->headline;

      for (guint j = 0; j < lines->len; j++)
        {
          const EmberHeadline *line = &g_array_index (lines, EmberHeadline, j);
          EmberHistoryRow *row = find_named (rows, line->id);

          if (!row)
            g_ptr_array_add (rows, row = ember_history_row_new ("run", line->id, line->unit, runs->len));
          row->title = line->title;
          row->values[i] = line->values[0];
        }
    }
}

static void
add_verdict (GPtrArray *gates, const EmberVerdict *verdict, guint run, guint n_runs)
{
  EmberHistoryRow *row = find_named (gates, verdict->name);

  if (!row)
    {
      g_ptr_array_add (gates, row = ember_history_row_new ("gate", verdict->name, verdict->unit, n_runs));
      row->title = verdict->rule == EMBER_NONE ? ember_measure_info (verdict->measure)->title : NULL;
      row->gate = g_strdup (verdict->name);
      row->outcomes = g_new (EmberOutcome, n_runs);
      for (guint i = 0; i < n_runs; i++)
        row->outcomes[i] = EMBER_OUTCOME_UNKNOWN;
    }
  /* A metric's unit is known only in a run that has it. */
  if (isnan (row->limit) || !isnan (verdict->value))
    {
      row->unit = verdict->unit;
      row->limit = verdict->limit;
    }
  row->is_upper = verdict->is_upper;
  row->values[run] = verdict->value;
  row->outcomes[run] = verdict->outcome;
}

static gboolean
measure_the_same (const EmberHistoryRow *a, const EmberHistoryRow *b, guint n_runs)
{
  gboolean has_values = FALSE;

  for (guint i = 0; i < n_runs; i++)
    if (isnan (a->values[i]) != isnan (b->values[i])
        || fabs (a->values[i] - b->values[i]) > fabs (a->values[i]) * ROUNDING)
      return FALSE;
    else
      has_values |= !isnan (a->values[i]);
  return has_values && a->unit == b->unit;
}

/* A gate that measures just what a row holds is that row's budget; the others are rows themselves. Work is asked before
 * the headline, which equals it in a run of one stage. */
static void
add_gates (GPtrArray *rows, const GPtrArray *runs)
{
  g_autoptr (GPtrArray) gates = g_ptr_array_new ();
  guint n_rows = rows->len;

  for (guint i = 0; i < runs->len; i++)
    {
      const GPtrArray *verdicts = ((const EmberRunFigures *) runs->pdata[i])->verdicts;

      for (guint j = 0; j < verdicts->len; j++)
        if (((const EmberVerdict *) verdicts->pdata[j])->measure < EMBER_N_MEASURES)
          add_verdict (gates, verdicts->pdata[j], i, runs->len);
    }
  for (guint i = 0; i < gates->len; i++)
    {
      EmberHistoryRow *gate = gates->pdata[i], *twin = NULL;

      for (guint j = 0; j < n_rows && !(twin && twin->self); j++)
        if (!((EmberHistoryRow *) rows->pdata[j])->gate && (!twin || ((EmberHistoryRow *) rows->pdata[j])->self)
            && measure_the_same (rows->pdata[j], gate, runs->len))
          twin = rows->pdata[j];
      if (!twin)
        {
          g_ptr_array_add (rows, gate);
          continue;
        }
      twin->gate = g_steal_pointer (&gate->gate);
      twin->outcomes = g_steal_pointer (&gate->outcomes);
      twin->limit = gate->limit;
      twin->is_upper = gate->is_upper;
      ember_history_row_free (gate);
    }
}

/* Returns: 0 if none of these runs has a value */
static double
average (const double *values, guint first, guint end)
{
  double sum = 0, count = 0;

  for (guint i = first; i < end; i++)
    if (!isnan (values[i]))
      {
        sum += values[i];
        count++;
      }
  return count > 0 ? sum / count : 0;
}

/* Work that every run has from one on, and none before, has come; the other way round it has gone. */
static void
find_coming_or_going (const EmberHistory *self, EmberHistoryRow *row)
{
  guint counts[2] = { 0, 0 }, flips = 0, start = 0;
  gboolean had = FALSE;

  for (guint i = 0; i < self->runs->len; i++)
    {
      gboolean has = !isnan (row->values[i]);
      if (ember_history_get_run (self, i)->lost_data)
        continue;

      if (counts[0] + counts[1] > 0 && has != had)
        {
          flips++;
          start = i;
        }
      counts[has]++;
      had = has;
    }
  if (flips != 1 || MIN (counts[0], counts[1]) < EMBER_LEAST_RUNS)
    return;
  row->change_at = start;
  row->status = had ? EMBER_STATUS_ADDED : EMBER_STATUS_REMOVED;
  *(had ? &row->after : &row->before) = average (row->values, 0, self->runs->len);
  row->own_delta = average (row->self, 0, self->runs->len) * (had ? 1 : -1);
}

/* Returns: the step in which the runs' times are written. A row that moves by one such step may not have moved at all.
 */
static double
find_tick (const EmberHistory *self)
{
  double tick = COARSEST_TICK;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const EmberHistoryRow *row = self->rows->pdata[i];

      for (guint run = 0; row->self && row->unit == EMBER_UNIT_NANOSECONDS && run < self->runs->len; run++)
        while (tick > 1 && fmod (row->values[run], tick) > 0)
          tick /= 10;
    }
  return tick;
}

static void
find_change (const EmberHistory *self, EmberHistoryRow *row, double tick)
{
  guint n_runs = self->runs->len;
  g_autofree double *values = g_new (double, n_runs);

  for (guint i = 0; i < n_runs; i++)
    values[i] = ember_history_get_run (self, i)->lost_data ? NAN : row->values[i];
  row->shifts = ember_find_shifts (values, n_runs, row->title && g_str_equal (row->name, "stutters"),
                                   row->unit == EMBER_UNIT_NANOSECONDS ? tick : 0, self->rows->len);

  guint shift = row->shifts.lasting;
  if (shift == EMBER_NONE)
    {
      if (row->self)
        find_coming_or_going (self, row);
      return;
    }
  row->change_at = row->shifts.starts[shift];
  row->before = row->shifts.levels[shift];
  row->after = row->shifts.levels[shift + 1];
  row->change = ember_relative_change (row->shifts.levels + shift);
  if (row->self)
    row->own_delta =
        average (row->self, row->change_at, shift + 1 < row->shifts.n_shifts ? row->shifts.starts[shift + 1] : n_runs)
        - average (row->self, shift > 0 ? row->shifts.starts[shift - 1] : 0, row->change_at);
}

static int
rank_row (const EmberHistoryRow *row)
{
  return row->change_at != EMBER_NONE ? (row->self ? 0 : 1) : row->gate ? 2 : row->self ? 4 : 3;
}

static int
compare_rows (gconstpointer one, gconstpointer other, gpointer n_runs)
{
  const EmberHistoryRow *a = *(EmberHistoryRow *const *) one, *b = *(EmberHistoryRow *const *) other;

  if (rank_row (a) != rank_row (b))
    return rank_row (a) - rank_row (b);
  if (!a->self || !b->self)
    return (a->self != NULL) - (b->self != NULL);
  if (a->own_delta != b->own_delta)
    return EMBER_COMPARE (fabs (b->own_delta), fabs (a->own_delta));
  return EMBER_COMPARE (average (b->values, 0, GPOINTER_TO_UINT (n_runs)),
                        average (a->values, 0, GPOINTER_TO_UINT (n_runs)));
}

static void
clear_run (gpointer run)
{
  g_free (((EmberHistoryRun *) run)->name);
}

EmberHistory *
ember_history_new (const EmberHistoryOptions *options, GCancellable *cancellable, GError **error)
{
  g_autoptr (EmberHistory) self = g_atomic_rc_box_new0 (EmberHistory);

  *self = (EmberHistory){ g_array_new (FALSE, FALSE, sizeof (EmberHistoryRun)),
                          g_ptr_array_new_with_free_func ((GDestroyNotify) ember_history_row_free),
                          g_ptr_array_new_with_free_func (g_free) };
  g_array_set_clear_func (self->runs, clear_run);

  g_autoptr (GPtrArray) runs = gather (self, options, cancellable, error);
  if (!runs)
    return NULL;

  gboolean is_whole = !options->filter || !ember_filter_narrows (options->filter);
  if (is_whole)
    add_headline (self->rows, runs);
  ember_history_add_work (self->rows, runs, cancellable);
  if (is_whole || options->rules)
    add_gates (self->rows, runs);

  double tick = find_tick (self);
  for (guint i = 0; i < self->rows->len && !g_cancellable_is_cancelled (cancellable); i++)
    find_change (self, self->rows->pdata[i], tick);
  g_ptr_array_sort_with_data (self->rows, compare_rows, GUINT_TO_POINTER (runs->len));
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

EmberOutcome
ember_history_get_verdict (const EmberHistory *self)
{
  return self->ends_in_damage ? EMBER_OUTCOME_UNKNOWN : ember_history_get_run (self, self->runs->len - 1)->worst;
}

EmberHistory *
ember_history_ref (EmberHistory *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_history (gpointer data)
{
  EmberHistory *self = data;

  g_array_unref (self->runs);
  g_ptr_array_unref (self->rows);
  g_ptr_array_unref (self->remarks);
}

void
ember_history_unref (EmberHistory *self)
{
  g_atomic_rc_box_release_full (self, clear_history);
}
