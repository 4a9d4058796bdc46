#include "ember-test-sketch.h"

typedef struct
{
  EmberBuilder *builder;
  EmberGroup *process, *device;
  guint32 launches;
  char *rest; /* of the record */
} Sketch;

static char *
take_word (Sketch *self)
{
  char *word = self->rest;

  self->rest += strcspn (word, " ");
  if (*self->rest)
    *self->rest++ = '\0';
  return word;
}

static gint64
take_integer (Sketch *self)
{
  const char *word = take_word (self);

  return g_str_equal (word, "-") ? EMBER_ABSENT : g_ascii_strtoll (word, NULL, 10);
}

static guint32
intern (Sketch *self, const char *text)
{
  return ember_builder_intern (self->builder, text, -1);
}

static EmberTrack *
get_track (Sketch *self, EmberKind kind)
{
  if (!ember_kind_is_gpu_work (kind))
    return ember_builder_get_track (self->builder, self->process, EMBER_TRACK_THREAD, 1);

  EmberTrack *stream = ember_builder_get_track (self->builder, self->device, EMBER_TRACK_STREAM, kind);
  stream->process = get_track (self, EMBER_KIND_API)->process;
  return stream;
}

static EmberSlice *
add_slice (Sketch *self, EmberKind kind)
{
  gint64 start = take_integer (self), duration = take_integer (self);

  return ember_builder_add_slice (self->builder, get_track (self, kind), kind, intern (self, self->rest), start,
                                  duration);
}

static void
add_launch (Sketch *self)
{
  ember_builder_add_slice (self->builder, get_track (self, EMBER_KIND_API), EMBER_KIND_API, intern (self, "launch"),
                           take_integer (self), 1)
      ->correlation = ++self->launches;
  add_slice (self, EMBER_KIND_KERNEL)->correlation = self->launches;
}

static void
add_sum (Sketch *self)
{
  EmberKind kind = ember_kind_from_name (take_word (self));
  gint64 calls = take_integer (self), time = take_integer (self);
  EmberTotal *total = ember_builder_add_total (self->builder, kind, intern (self, self->rest), NULL);

  total->calls = calls;
  total->total = total->self = time;
}

static void
add_series (Sketch *self, gboolean is_sampled, gboolean is_compositor)
{
  g_auto (GStrv) values = g_strsplit (take_word (self), ",", -1);
  GArray *points = ember_builder_add_series (
      self->builder, self->rest, is_sampled ? EMBER_SERIES_FPS_SAMPLES : EMBER_SERIES_FRAMES, is_compositor);
  EmberPoint point = { 0 };

  for (char **value = values; *value; value++)
    {
      point.value = g_ascii_strtod (*value, NULL);
      g_array_append_val (points, point);
      point.time += is_sampled ? EMBER_SECOND : ember_round (point.value * 1e6);
    }
}

static void
add_counter (Sketch *self, gboolean counts_bytes)
{
  g_auto (GStrv) values = g_strsplit (take_word (self), ",", -1);
  EmberTrack *track =
      ember_builder_get_track (self->builder, self->process, EMBER_TRACK_COUNTER, intern (self, self->rest));

  track->name = intern (self, self->rest);
  track->counts_bytes = counts_bytes;
  for (guint i = 0; values[i]; i++)
    ember_builder_add_point (self->builder, track, i, g_ascii_strtod (values[i], NULL));
}

static void
add_metric (Sketch *self)
{
  EmberMetric metric = { self->device, .launch = EMBER_NONE, .instance = EMBER_NONE };

  metric.min = metric.max = metric.average = g_ascii_strtod (take_word (self), NULL);
  metric.invocations = take_integer (self);

  const char *unit = take_word (self);
  metric.unit = intern (self, g_str_equal (unit, "-") ? "" : unit);
  metric.name = intern (self, take_word (self));
  metric.kernel = intern (self, self->rest);
  ember_builder_add_metric (self->builder, &metric);
}

static void
add_record (Sketch *self)
{
  const char *type = take_word (self);

  if (g_str_equal (type, "launched"))
    add_launch (self);
  else if (g_str_equal (type, "sum"))
    add_sum (self);
  else if (g_strv_contains ((const char *[]){ "frames", "compositor", "samples", NULL }, type))
    add_series (self, *type == 's', *type == 'c');
  else if (g_str_equal (type, "counter") || g_str_equal (type, "bytes"))
    add_counter (self, *type == 'b');
  else if (g_str_equal (type, "metric"))
    add_metric (self);
  else if (g_str_equal (type, "gpu"))
    {
      self->device = ember_builder_get_device (self->builder, take_integer (self));
      self->device->name = intern (self, self->rest);
    }
  else if (g_str_equal (type, "lost") || g_str_equal (type, "sampled"))
    ember_builder_note (self->builder, *type == 'l' ? EMBER_NOTE_CUT : EMBER_NOTE_SAMPLED_FRAMES, EMBER_NO_POSITION);
  else
    {
      g_assert_cmpint (ember_kind_from_name (type), <, EMBER_N_KINDS);
      add_slice (self, ember_kind_from_name (type));
    }
}

EmberProfile *
ember_test_sketch (const char *text)
{
  if (strchr ("{[#", *text))
    return ember_test_load (text + (*text == '#'));

  g_autoptr (EmberBuilder) builder = ember_builder_new ();
  g_auto (GStrv) records = g_strsplit (text, "|", -1);
  ember_builder_begin_run (builder, "sketch", "sketch");

  Sketch sketch = { builder, ember_builder_get_process (builder, 1), ember_builder_get_device (builder, 0) };
  for (char **record = records; *record; record++)
    {
      sketch.rest = g_strstrip (*record);
      if (*sketch.rest)
        add_record (&sketch);
    }
  return ember_builder_finish (builder, ember_producers_classify);
}

GPtrArray *
ember_test_sketch_runs (const char *text)
{
  g_auto (GStrv) runs = g_strsplit (text ? text : "", "&&", -1);
  GPtrArray *profiles = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_profile_unref);

  for (char **run = runs; *run; run++)
    g_ptr_array_add (profiles, ember_test_sketch (g_strchug (*run)));
  return profiles;
}
