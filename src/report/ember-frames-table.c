#include "report/ember-frames-table.h"

#include "analysis/frames/ember-pacing.h"
#include "analysis/frames/ember-stutters.h"
#include "query/ember-fields.h"

#include <glib/gi18n.h>

static const EmberColumn columns[] = {
  { { "source", N_ ("Source"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_WIDE },
  { { "frames", N_ ("Frames"), EMBER_UNIT_COUNT } },
  { { "samples", N_ ("Samples"), EMBER_UNIT_COUNT } },
  { { "avg_fps", N_ ("Average"), EMBER_UNIT_FPS } },
  { { "low1_fps", N_ ("1% low"), EMBER_UNIT_FPS } },
  { { "min_fps", N_ ("Min"), EMBER_UNIT_FPS } },
  { { "mean_frame_ms", N_ ("Mean"), EMBER_UNIT_MILLISECONDS } },
  { { "p99_frame_ms", N_ ("p99"), EMBER_UNIT_MILLISECONDS } },
  { { "stutters", N_ ("Stutters"), EMBER_UNIT_COUNT } },
  { { "origin", N_ ("Kind"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT }, EMBER_COLUMN_EXTRA },
  { { "file", N_ ("File"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  { { "cpu_busy_ms", N_ ("CPU busy"), EMBER_UNIT_MILLISECONDS } },
  { { "gpu_busy_ms", N_ ("GPU busy"), EMBER_UNIT_MILLISECONDS } },
  { { "bound", N_ ("Bound"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  { { "bound_share", N_ ("Of the time"), EMBER_UNIT_SHARE }, EMBER_COLUMN_EXTRA },
};

EmberTable *
ember_frames_table_new (const EmberFrames *frames)
{
  static const char *const origins[] = { "log", "samples", "slices", "steps" };
  EmberTable *table = ember_table_new_stored ();

  for (guint i = 0; i < G_N_ELEMENTS (columns); i++)
    {
      gboolean is_plain =
          !ember_profile_has_several_files (frames->profile) && g_str_equal (columns[i].field.id, "file");

      ember_table_add_column (
          table, (EmberColumn){ columns[i].field, columns[i].flags | (is_plain ? EMBER_COLUMN_EXTRA : 0), i });
    }
  for (guint i = 0; i < frames->n_sources; i++)
    {
      const EmberFrameSource *source = &frames->sources[i];
      const EmberPacing *pacing = source->pacing;
      gboolean is_sampled = source->origin == EMBER_FRAMES_SAMPLES;
      const EmberValue row[] = { ember_text (source->name),
                                 ember_integer (is_sampled ? EMBER_ABSENT : source->n_frames),
                                 ember_integer (is_sampled ? source->n_frames : EMBER_ABSENT),
                                 ember_real (source->average_fps),
                                 ember_real (source->low1_fps),
                                 ember_real (source->min_fps),
                                 ember_real (source->mean_ms),
                                 ember_real (source->p99_ms),
                                 ember_integer (source->stutters),
                                 ember_text (source->is_displayed ? "displayed" : origins[source->origin]),
                                 ember_text (source->run->file),
                                 ember_real (pacing->figures[EMBER_COUNTER_CPU_BUSY].mean),
                                 ember_real (pacing->figures[EMBER_COUNTER_GPU_BUSY].mean),
                                 ember_text (ember_frame_bound_id (pacing->bound)),
                                 ember_real (pacing->bound != EMBER_FRAME_BOUND_UNKNOWN ? pacing->shares[pacing->bound]
                                                                                        : NAN) };

      ember_table_add_row (table, row);
    }
  ember_table_hide_empty_columns (table);
  return table;
}

enum
{
  NUMBER,
  START,
  TIME,
  BOUND,
  OVERRUNS,
  FIRST_COUNTER
};

/* Some or all frames of a source. */
typedef struct
{
  EmberFrames *frames;
  const EmberFrameSource *source;
  GPtrArray *overruns; /* the text of each stutter, or NULL */
  GArray *stutters;    /* NULL for all frames */
} Listing;

static void
free_listing (gpointer data)
{
  Listing *self = data;

  ember_frames_unref (self->frames);
  g_ptr_array_unref (self->overruns);
  g_clear_pointer (&self->stutters, g_array_unref);
  g_free (self);
}

static EmberValue
get_cell (gconstpointer data, guint row, guint key)
{
  const Listing *self = data;
  guint frame = self->stutters ? g_array_index (self->stutters, EmberStutter, row).frame : row;

  switch (key)
    {
    case NUMBER:
      return ember_integer (frame + 1);
    case START:
      return ember_integer (isnan (self->source->frames[frame].ms) ? EMBER_ABSENT : self->source->frames[frame].start);
    case TIME:
      return ember_real (self->source->frames[frame].ms);
    case BOUND:
      return ember_text (ember_frame_bound_id (self->source->pacing->bounds[frame]));
    case OVERRUNS:
      return ember_text (self->overruns->pdata[row]);
    default:
      return ember_real (ember_frame_read (self->source, frame, key - FIRST_COUNTER));
    }
}

/* Returns: (transfer full) (nullable): "upload +31.20 ms, cull +4.100 ms" */
static char *
describe_overruns (const EmberStutter *stutter)
{
  GString *text = g_string_new (NULL);

  for (const EmberOverrun *overrun = stutter->overruns; overrun < stutter->overruns + stutter->n_overruns; overrun++)
    g_string_append_printf (
        text, "%s%s %s", text->len ? ", " : "", overrun->name,
        ember_format ((double) (overrun->self - overrun->ordinary), EMBER_UNIT_NANOSECONDS_CHANGE).text);
  return g_string_free (text, text->len == 0);
}

EmberTable *
ember_frame_list_new (EmberFrames *frames, const EmberFrameSource *source, GArray *stutters)
{
  static const EmberColumn first_columns[] = {
    [NUMBER] = { { "frame", N_ ("Frame"), EMBER_UNIT_COUNT, EMBER_SENSE_ID } },
    [START] = { { "start_ns", N_ ("Start"), EMBER_UNIT_NANOSECONDS, EMBER_SENSE_ID } },
    [TIME] = { { "frame_ms", N_ ("Time"), EMBER_UNIT_MILLISECONDS } },
    [BOUND] = { { "bound", N_ ("Bound"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    [OVERRUNS] = { { "longer_slices", N_ ("Longer than usual"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT },
                   EMBER_COLUMN_WIDE },
  };
  const Listing listing = { ember_frames_ref (frames), source, g_ptr_array_new_with_free_func (g_free),
                            stutters ? g_array_ref (stutters) : NULL };
  EmberTable *table = ember_table_new (stutters ? stutters->len
                                       : source ? source->n_frames
                                                : 0,
                                       get_cell, g_memdup2 (&listing, sizeof listing), free_listing);

  for (guint i = 0; stutters && i < stutters->len; i++)
    g_ptr_array_add (listing.overruns, describe_overruns (&g_array_index (stutters, EmberStutter, i)));
  ember_table_add_columns (table, first_columns, stutters ? FIRST_COUNTER : OVERRUNS);
  for (EmberFrameCounter counter = 0; counter < EMBER_N_COUNTERS; counter++)
    {
      const EmberCounterInfo *info = ember_counter_info (counter);
      gboolean is_shown = counter <= EMBER_COUNTER_GPU_BUSY || counter == EMBER_COUNTER_GPU_LOAD;
      EmberUnit unit = g_str_equal (info->unit, "ms")  ? EMBER_UNIT_MILLISECONDS
                       : g_str_equal (info->unit, "%") ? EMBER_UNIT_PERCENT
                                                       : EMBER_UNIT_NONE;

      ember_table_add_column (
          table,
          (EmberColumn){ { info->id, info->title, unit }, is_shown ? 0 : EMBER_COLUMN_EXTRA, FIRST_COUNTER + counter });
    }
  ember_table_hide_empty_columns (table);
  return table;
}

EmberTable *
ember_frame_counters_table_new (const EmberFrameSource *source)
{
  static const EmberColumn counter_columns[] = {
    { { "name", N_ ("Counter"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "mean", N_ ("Mean") } },
    { { "min", N_ ("Min") } },
    { { "max", N_ ("Max") } },
    { { "unit", N_ ("Unit"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  };
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, counter_columns, G_N_ELEMENTS (counter_columns));
  for (EmberFrameCounter counter = 0; source && counter < EMBER_N_COUNTERS; counter++)
    {
      const EmberCounterFigures *figures = &source->pacing->figures[counter];

      if (!isnan (figures->mean))
        ember_table_add_row (table,
                             (EmberValue[]){ ember_text (ember_counter_info (counter)->id), ember_real (figures->mean),
                                             ember_real (figures->min), ember_real (figures->max),
                                             ember_text (ember_counter_info (counter)->unit) });
    }
  return table;
}

static char *
draw_bar (double share)
{
  enum
  {
    BAR_CHARACTERS = 20
  };
  GString *bar = g_string_new (NULL);

  for (int i = 0; i < share * BAR_CHARACTERS - 0.5; i++)
    g_string_append (bar, "█");
  return g_string_free (bar, FALSE);
}

EmberTable *
ember_captures_table_new (const GArray *captures, gboolean draws_bars)
{
  static const EmberColumn capture_columns[] = {
    { { "file", N_ ("File"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "source", N_ ("Source"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "frames", N_ ("Frames"), EMBER_UNIT_COUNT } },
    { { "avg_fps", N_ ("Average"), EMBER_UNIT_FPS } },
    { { "change", N_ ("Change"), EMBER_UNIT_CHANGE } },
    { { "low1_fps", N_ ("1% low"), EMBER_UNIT_FPS } },
    { { "p99_frame_ms", N_ ("p99"), EMBER_UNIT_MILLISECONDS } },
    { { "stutters", N_ ("Stutters"), EMBER_UNIT_COUNT } },
    { { "cpu_busy_ms", N_ ("CPU busy"), EMBER_UNIT_MILLISECONDS } },
    { { "gpu_busy_ms", N_ ("GPU busy"), EMBER_UNIT_MILLISECONDS } },
    { { "bound", N_ ("Bound"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
    { { "bar", N_ ("Average FPS"), EMBER_UNIT_NONE, EMBER_SENSE_TEXT } },
  };
  const EmberCapture *all = (const EmberCapture *) captures->data;
  EmberTable *table = ember_table_new_stored ();
  double most = 0;

  ember_table_add_columns (table, capture_columns, G_N_ELEMENTS (capture_columns) - (draws_bars ? 0 : 1));
  for (guint i = 0; i < captures->len; i++)
    most = fmax (most, all[i].source ? all[i].source->average_fps : NAN);
  for (guint i = 0; i < captures->len; i++)
    {
      const EmberFrameSource *source = all[i].source;
      if (!source)
        {
          ember_table_add_row (table, (EmberValue[G_N_ELEMENTS (capture_columns)]){ ember_text (all[i].label) });
          continue;
        }

      g_autofree char *bar = draw_bar (source->average_fps / most);
      const EmberValue row[] = {
        ember_text (all[i].label),
        ember_text (source->name),
        ember_integer (source->origin == EMBER_FRAMES_SAMPLES ? EMBER_ABSENT : source->n_frames),
        ember_real (source->average_fps),
        ember_real (i > 0 && all->source ? source->average_fps / all->source->average_fps - 1 : NAN),
        ember_real (source->low1_fps),
        ember_real (source->p99_ms),
        ember_integer (source->stutters),
        ember_real (source->pacing->figures[EMBER_COUNTER_CPU_BUSY].mean),
        ember_real (source->pacing->figures[EMBER_COUNTER_GPU_BUSY].mean),
        ember_text (ember_frame_bound_id (source->pacing->bound)),
        ember_text (bar)
      };
      ember_table_add_row (table, row);
    }
  ember_table_hide_empty_columns (table);
  return table;
}
