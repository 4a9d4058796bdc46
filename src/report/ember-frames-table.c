#include "report/ember-frames-table.h"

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
};

EmberTable *
ember_frames_table_new (const EmberFrames *frames)
{
  static const char *const origins[] = { "log", "samples", "slices", "steps" };
  EmberTable *table = ember_table_new_stored ();

  ember_table_add_columns (table, columns, G_N_ELEMENTS (columns));
  for (guint i = 0; i < frames->n_sources; i++)
    {
      const EmberFrameSource *source = &frames->sources[i];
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
                                 ember_text (source->is_displayed ? "displayed" : origins[source->origin]) };

      ember_table_add_row (table, row);
    }
  ember_table_hide_empty_columns (table);
  return table;
}
