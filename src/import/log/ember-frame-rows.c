#include "import/log/ember-frame-rows.h"

#include "model/ember-series-names.h"

#include <glib/gi18n.h>

/* Rows whose frame times miss the steps of their clock by more than this part of it are samples. */
#define MOST_DRIFT 0.1
/* A present that comes this many times sooner than its frame is shown is part of a burst. */
#define BURST_FACTOR 5
/* Doubling the frames makes every second present such a one. */
#define LEAST_BURST_SHARE 0.4

enum
{
  LEAST_BURSTS = 10
};

typedef struct
{
  gint64 time;
  double value;
  guint row;
} Frame;

EmberFrameChain *
ember_frame_chain_new (const char *application, const char *label)
{
  const EmberFrameChain chain = { g_strdup (application), g_strdup (label),
                                  g_array_new (FALSE, FALSE, sizeof (EmberFrameRow)), ember_counters_new () };

  return g_memdup2 (&chain, sizeof chain);
}

void
ember_frame_chain_free (EmberFrameChain *self)
{
  g_free (self->application);
  g_free (self->label);
  g_array_unref (self->rows);
  ember_counters_free (self->counters);
  ember_counters_free (self->sensors);
  g_free (self);
}

static GArray *
new_frames (void)
{
  return g_array_new (FALSE, FALSE, sizeof (Frame));
}

/* A generated frame either shares the present of a rendered one, and may repeat its time, or has its own present, whose
 * time is a part of the next rendered frame's. */
static GArray *
find_rendered (const EmberFrameChain *self)
{
  const EmberFrameRow *rows = (const EmberFrameRow *) self->rows->data;
  double per_ms = self->n_in_microseconds > self->rows->len / 2 ? 1000 : 1, passed = 0, counted = 0;
  GArray *frames = new_frames ();

  for (guint i = 0; i < self->rows->len; i++)
    {
      gboolean shares_present = i > 0 && rows[i].present && rows[i].present == rows[i - 1].present
                                && (rows[i].is_generated || rows[i - 1].is_generated);
      double before = shares_present ? counted : 0;

      counted = fmax (before, rows[i].time);
      passed += counted - before;
      if (rows[i].is_generated || !(rows[i].time > 0) || passed == 0)
        continue;
      g_array_append_vals (frames, &(Frame){ rows[i].elapsed, passed / per_ms, i }, 1);
      passed = 0;
    }
  return frames;
}

static double
ms_between (const Frame *first, const Frame *last)
{
  return (double) (last->time - first->time) / 1e6;
}

/* In a log of every frame, each step of the clock is the frame time of the row before or after it. */
static gboolean
are_samples (const GArray *frames)
{
  const Frame *points = (const Frame *) frames->data;
  double drift_before = 0, drift_after = 0, elapsed = 0;

  for (guint i = 0; i < frames->len; i++)
    if (points[i].time == EMBER_ABSENT)
      return FALSE;
  for (guint i = 1; i < frames->len; i++)
    {
      double step = ms_between (&points[i - 1], &points[i]);

      /* The clock starts again with each log in the file. */
      if (step < 0)
        continue;
      elapsed += step;
      drift_before += fabs (step - points[i - 1].value);
      drift_after += fabs (step - points[i].value);
    }
  return elapsed > 0 && fmin (drift_before, drift_after) > elapsed * MOST_DRIFT;
}

/* A sample holds the last frame that ended, so it repeats until the next ends. Equal rows are as many frames as fit in
 * their time beside that next one. */
static GArray *
drop_repeats (const GArray *samples)
{
  const Frame *first = (const Frame *) samples->data, *end = first + samples->len;
  double interval = ms_between (first, end - 1) / (samples->len - 1), most = 0;
  GArray *frames = new_frames ();

  for (const Frame *run = first, *next; run < end; run = next)
    {
      for (next = run + 1; next < end && next->value == run->value;)
        next++;

      double room =
          next < end ? ms_between (run, next) - next->value : ms_between (run, end - 1) + interval - run->value;
      double count = CLAMP (round (room / run->value) + 1, 1, (double) (next - run));
      /* No row tells how long the frame after the last was. Where it could be seen at all, expect the usual. */
      if (next == end && run > first && frames->len < (guint) (run - first))
        count = fmin (count, most);
      most = fmax (most, count);
      for (guint i = 0; i < count; i++)
        g_array_append_vals (frames, run + (gsize) (i * (double) (next - run) / count), 1);
    }
  return frames;
}

/* Frames follow one another; only samples need the file's own clock. */
static void
fill_series (GArray *series, const GArray *frames, gboolean keeps_clock)
{
  const Frame *points = (const Frame *) frames->data;
  double clock_ms = 0;
  gint64 time = 0;

  for (guint i = 0; i < frames->len; i++)
    {
      time = MAX (time, keeps_clock ? points[i].time - points[0].time : ember_round (clock_ms * 1e6));
      g_array_append_vals (series, &(EmberPoint){ time, points[i].value }, 1);
      clock_ms += points[i].value;
    }
}

/* Before PresentMon 2 there is no CPU busy: it is the time between two presents, less that spent inside the first. */
static double
read_counter (const EmberFrameChain *self, EmberFrameCounter counter, const Frame *frame)
{
  double value = ember_counters_get (self->counters, counter, frame->row);

  if (counter == EMBER_COUNTER_DISPLAYED)
    value = g_array_index (self->rows, EmberFrameRow, frame->row).displayed_ms;
  if (counter == EMBER_COUNTER_CPU_BUSY && !self->counters[counter])
    {
      double wait = ember_counters_get (self->counters, EMBER_COUNTER_CPU_WAIT, MAX (frame->row, 1) - 1);

      return isnan (wait) ? NAN : fmax (0, round ((frame->value - wait) * 1e6) / 1e6);
    }
  /* A frame that was never shown has no latency, which older logs write as 0. */
  return value == 0 && counter >= EMBER_COUNTER_UNTIL_DISPLAYED && counter <= EMBER_COUNTER_DISPLAYED ? NAN : value;
}

static GArray **
place_counters (const EmberFrameChain *self, const GArray *frames, const GArray *series)
{
  GArray **counters = ember_counters_new ();

  for (EmberFrameCounter counter = 0; counter < EMBER_N_COUNTERS; counter++)
    if (self->sensors && self->sensors[counter])
      counters[counter] = g_array_ref (self->sensors[counter]);
    else
      for (guint i = 0; i < frames->len; i++)
        ember_counters_add (counters, counter, g_array_index (series, EmberPoint, i).time,
                            read_counter (self, counter, &g_array_index (frames, Frame, i)));
  return counters;
}

/* DLSS presents the frames that it generates all at once, as the application's, and has the GPU space them out. */
static gboolean
hides_generated_frames (const EmberFrameChain *self)
{
  guint n_bursts = 0;

  for (guint i = 0; i < self->rows->len; i++)
    {
      const EmberFrameRow *row = &g_array_index (self->rows, EmberFrameRow, i);

      if (row->is_generated)
        return FALSE;
      n_bursts += row->time > 0 && row->time * BURST_FACTOR < row->displayed_ms;
    }
  return n_bursts >= LEAST_BURSTS && n_bursts >= self->rows->len * LEAST_BURST_SHARE;
}

static void
add_displayed (const EmberFrameChain *self, EmberBuilder *builder, const char *name, gboolean is_compositor)
{
  g_autofree char *title = g_strconcat (name, EMBER_SERIES_DISPLAYED, NULL);
  g_autoptr (GArray) frames = new_frames ();

  for (guint i = 0; i < self->rows->len; i++)
    if (g_array_index (self->rows, EmberFrameRow, i).displayed_ms > 0)
      g_array_append_vals (frames, &(Frame){ 0, g_array_index (self->rows, EmberFrameRow, i).displayed_ms, i }, 1);
  if (frames->len > 0)
    fill_series (ember_builder_add_series (builder, title, EMBER_SERIES_FRAMES, is_compositor), frames, FALSE);
}

void
ember_frame_chain_add_series (const EmberFrameChain *self, EmberBuilder *builder, const char *name)
{
  g_autoptr (GArray) rendered = find_rendered (self);
  g_autoptr (GArray) sampled = are_samples (rendered) ? drop_repeats (rendered) : NULL;
  gboolean is_compositor = g_ascii_strcasecmp (self->application, "dwm.exe") == 0;

  if (rendered->len == 0)
    {
      g_autofree char *reason = g_strdup_printf (_ ("%s has no rendered frame"), name);

      ember_builder_note_full (builder, EMBER_NOTE_SKIPPED, EMBER_NO_POSITION, 1, reason);
      return;
    }

  g_autofree char *title =
      g_strconcat (name, !is_compositor && hides_generated_frames (self) ? EMBER_SERIES_UNMARKED : "", NULL);
  GArray *series = ember_builder_add_series (builder, title, EMBER_SERIES_FRAMES, is_compositor);
  fill_series (series, sampled ? sampled : rendered, sampled != NULL);
  ember_builder_take_counters (builder, place_counters (self, sampled ? sampled : rendered, series));
  add_displayed (self, builder, name, is_compositor);
  if (sampled)
    ember_builder_note_full (builder, EMBER_NOTE_SAMPLED_FRAMES, EMBER_NO_POSITION, 1,
                             sampled->len < rendered->len ? _ ("rows that repeat a frame were left out") : NULL);
}
