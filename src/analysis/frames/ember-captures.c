#include "analysis/frames/ember-captures.h"

#include "base/ember-sort.h"

static void
clear_capture (gpointer data)
{
  EmberCapture *self = data;

  g_free (self->label);
  ember_frames_unref (self->frames);
}

GArray *
ember_captures_new (void)
{
  GArray *captures = g_array_new (FALSE, FALSE, sizeof (EmberCapture));

  g_array_set_clear_func (captures, clear_capture);
  return captures;
}

/* Returns: the share of the frames that lie below the curve's @point */
static double
get_curve_share (double point)
{
  return 1 - pow (10, -point * EMBER_CURVE_NINES / (EMBER_CURVE_POINTS - 1));
}

static gboolean
is_less (const void *a, const void *b)
{
  return *(const double *) a < *(const double *) b;
}

static void
trace_curve (EmberCapture *self)
{
  guint count = self->source ? self->source->n_frames : 0;
  g_autofree double *sorted = g_new (double, count);

  for (guint i = 0; i < count; i++)
    sorted[i] = self->source->frames[i].ms;
  ember_sort (sorted, count, sizeof *sorted, is_less);
  /* By the nearest rank, as p99 is; the allowance is for the last bits of the power. */
  for (guint i = 0; i < EMBER_CURVE_POINTS; i++)
    self->curve[i] = count > 0 ? sorted[(guint) fmax (0, ceil (get_curve_share (i) * count - 1e-9) - 1)] : NAN;
}

void
ember_captures_add (GArray *captures, EmberFrames *frames)
{
  const char *file = frames->profile->runs[0]->file;
  EmberCapture capture = { g_strdup (file), frames, ember_frames_get_default (ember_frames_add_pacing (frames), TRUE) };

  trace_curve (&capture);
  g_array_append_val (captures, capture);
  for (guint i = 0; i + 1 < captures->len; i++)
    if (g_str_equal (g_array_index (captures, EmberCapture, i).frames->profile->runs[0]->file, file))
      for (guint j = 0; j < 2; j++)
        {
          guint index = j ? captures->len - 1 : i;
          EmberCapture *namesake = &g_array_index (captures, EmberCapture, index);

          g_free (namesake->label);
          namesake->label = g_strdup_printf ("%u: %s", index + 1, file);
        }
}

gboolean
ember_profile_is_capture (const EmberProfile *profile)
{
  return profile->n_series > 0 && profile->n_slices + profile->n_totals + profile->n_metrics == 0;
}
