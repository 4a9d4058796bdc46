#include "report/ember-explain-table.h"

#include "base/ember-parallel.h"
#include "query/ember-fields.h"

#include <glib/gi18n.h>

/* A row with less than this part of the time is not worth a replay. */
#define SMALLEST_PART 1000

static const EmberColumn row_columns[] = {
  { { "part", N_ ("Part"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WORD },
  { { "name", N_ ("Name"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  { { "path_ns", N_ ("On the path"), EMBER_UNIT_NANOSECONDS } },
  { { "share", N_ ("Share"), EMBER_UNIT_SHARE }, EMBER_COLUMN_BAR },
  { { "inferred", N_ ("Inferred"), EMBER_UNIT_NONE } },
  { { "gain_ns", N_ ("Gain if gone"), EMBER_UNIT_NANOSECONDS } },
  { { "longest_at_ns", N_ ("Longest at"), EMBER_UNIT_INSTANT, EMBER_SENSE_ID }, EMBER_COLUMN_EXTRA },
};

static const EmberColumn step_columns[] = {
  { { "name", N_ ("Step"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  { { "window_ns", N_ ("Time"), EMBER_UNIT_NANOSECONDS } },
  { { "compute_ns", N_ ("Compute"), EMBER_UNIT_NANOSECONDS } },
  { { "communication_ns", N_ ("Communication"), EMBER_UNIT_NANOSECONDS } },
  { { "copies_ns", N_ ("Copies"), EMBER_UNIT_NANOSECONDS } },
  { { "host_ns", N_ ("Host"), EMBER_UNIT_NANOSECONDS } },
  { { "latency_ns", N_ ("Latency"), EMBER_UNIT_NANOSECONDS } },
};

G_STATIC_ASSERT (G_N_ELEMENTS (step_columns) == 2 + EMBER_N_PATH_PARTS);

typedef struct
{
  const EmberExplanation *explanation;
  gint64 *gains;
} Predicting;

static void
predict_gain (guint index, gpointer data)
{
  const Predicting *job = data;

  job->gains[index] = ember_cause_predict_gain (job->explanation->profile, job->explanation->rows[index].cause,
                                                job->explanation->window);
}

EmberTable *
ember_explain_table_new (const EmberExplanation *explanation, guint n_gains)
{
  EmberTable *table = ember_table_new_stored ();
  g_autofree gint64 *gains = g_new (gint64, explanation->n_rows);

  n_gains = MIN (n_gains, explanation->n_rows);
  while (n_gains > 0
         && explanation->rows[n_gains - 1].time < ember_explanation_get_length (explanation) / SMALLEST_PART)
    n_gains--;
  ember_parallel_for (n_gains, predict_gain, &(Predicting){ explanation, gains });
  ember_table_add_columns (table, row_columns, G_N_ELEMENTS (row_columns));
  if (ember_profile_has_several_files (explanation->profile))
    ember_table_add_column (table, (EmberColumn){ ember_field_file.info, 0, G_N_ELEMENTS (row_columns) });
  for (guint i = 0; i < explanation->n_rows; i++)
    {
      const EmberPathRow *row = &explanation->rows[i];
      const EmberValue cells[] = {
        ember_text (ember_path_part_get_id (row->cause->part)),
        ember_text (ember_cause_get_title (row->cause)),
        ember_integer (row->time),
        ember_real ((double) row->time / (double) ember_explanation_get_length (explanation)),
        ember_flag (ember_path_row_is_inferred (row)),
        ember_integer (i < n_gains ? gains[i] : EMBER_ABSENT),
        ember_integer (row->longest.time.start),
        ember_text (row->longest.track ? row->longest.track->group->run->file : NULL),
      };

      ember_table_add_row (table, cells);
    }
  return table;
}

EmberTable *
ember_explain_steps_table_new (const EmberExplanation *explanation)
{
  const EmberProfile *profile = explanation->profile;
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, step_columns, G_N_ELEMENTS (step_columns));
  for (guint i = 0; i < explanation->n_steps; i++)
    {
      const EmberPathStep *step = &explanation->steps[i];
      EmberValue cells[G_N_ELEMENTS (step_columns)] = {
        ember_text (ember_profile_name (profile, ember_profile_slice (profile, step->slice)->name)),
        ember_integer (step->time.end - step->time.start),
      };

      for (EmberPathPart part = 0; part < EMBER_N_PATH_PARTS; part++)
        cells[2 + part] = ember_integer (step->parts[part]);
      ember_table_add_row (table, cells);
    }
  return table;
}
