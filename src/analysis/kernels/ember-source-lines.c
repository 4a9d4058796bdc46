/* Samples of the program counter, added up by source line. */
#include "analysis/kernels/ember-kernels.h"

static int
compare_lines (gconstpointer one, gconstpointer other)
{
  return EMBER_COMPARE (((const EmberSourceLine *) other)->samples, ((const EmberSourceLine *) one)->samples);
}

GArray *
ember_kernels_list_lines (const EmberKernels *self, guint row)
{
  const EmberProfile *profile = self->profile;
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (EmberSourceLine));
  g_autoptr (EmberStrings) keys = ember_strings_new ();
  g_autofree double *wholes = g_new0 (double, profile->n_pc_samples ? ember_strings_count (profile->strings) : 1);

  for (guint i = 0; i < profile->n_pc_samples; i++)
    {
      const EmberPcSample *sample = &profile->pc_samples[i];
      if (row == EMBER_NONE ? self->sample_rows[i] == EMBER_NONE
                            : !ember_kernels_row_has (self, row, self->sample_rows[i], sample->kernel))
        continue;

      const guint32 key[] = { profile->demangled[sample->kernel], sample->file, sample->line,
                              sample->line ? EMBER_NONE : sample->offset };
      guint32 place = ember_strings_intern (keys, key, sizeof key) - 1;
      if (place == lines->len)
        g_array_append_vals (lines, &(EmberSourceLine){ sample->kernel, key[1], key[2], key[3] }, 1);

      EmberSourceLine *line = &g_array_index (lines, EmberSourceLine, place);
      line->samples = ember_add (line->samples, sample->count);
      line->stalls[ember_stall_of_sample (sample->stall)] += (double) sample->count;
      wholes[key[0]] += (double) sample->count;
    }
  for (guint i = 0; i < lines->len; i++)
    {
      EmberSourceLine *line = &g_array_index (lines, EmberSourceLine, i);

      line->share = (double) line->samples / wholes[profile->demangled[line->kernel]];
    }
  g_array_sort (lines, compare_lines);
  return lines;
}
