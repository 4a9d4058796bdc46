#include "base/ember-error.h"
#include "base/ember-room.h"
#include "model/ember-builder-private.h"
#include "model/ember-frame-counters.h"

#include <glib/gi18n.h>
#include <math.h>

/* What a record or a name costs at worst, once arrays have grown, it is indexed and a table shows it. */
enum
{
  BYTES_PER_RECORD = 144,
  BYTES_PER_NAME = 512,
  BYTES_PER_TRACK = 1024, /* or group, run or series */
  BYTES_PER_PROFILE = 64 << 10,
  GROWTH_FACTOR = 3
};

enum
{
  MAX_NOTES = 200
};

typedef enum
{
  KEY_PROCESS = -1,
  KEY_NOTE = -2,
  KEY_RUN = -3,
  KEY_STACK_FRAME = -4,
  KEY_DEVICE = -5 /* less its owner */
} KeyType;        /* a track's is its role */

EmberBuilder *
ember_builder_new (void)
{
  EmberBuilder *self = g_new0 (EmberBuilder, 1);

  self->profile = g_atomic_rc_box_new0 (EmberProfile);
  self->profile->strings = ember_strings_new ();
  self->profile->args = ember_args_new ();
  self->runs = g_ptr_array_new_with_free_func (g_free);
  self->groups = g_ptr_array_new_with_free_func (g_free);
  self->tracks = g_ptr_array_new_with_free_func ((GDestroyNotify) ember_track_free);
  self->keys = ember_strings_new ();
  self->keyed = g_ptr_array_new ();
  self->details = g_array_new (FALSE, FALSE, sizeof (EmberDetail));
  self->stack_frames = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (EmberStackFrame)), 1);
  self->totals = g_array_new (FALSE, FALSE, sizeof (EmberTotal));
  self->metrics = g_array_new (FALSE, FALSE, sizeof (EmberMetric));
  self->pc_samples = g_array_new (FALSE, FALSE, sizeof (EmberPcSample));
  self->series = g_array_new (FALSE, FALSE, sizeof (EmberSeries));
  self->flow_points = g_array_new (FALSE, FALSE, sizeof (EmberFlowPoint));
  self->facts = g_array_new (FALSE, FALSE, sizeof (EmberFact));
  self->notes = g_array_new (FALSE, FALSE, sizeof (EmberNote));
  ember_builder_add_detail (self, &EMBER_DETAIL_INIT);
  return self;
}

void
ember_builder_free (EmberBuilder *self)
{
  GPtrArray *lists[] = { self->runs, self->groups, self->tracks, self->keyed };
  GArray *arrays[] = { self->details, self->totals, self->metrics,    self->series,      self->flow_points,
                       self->facts,   self->notes,  self->pc_samples, self->stack_frames };

  for (guint i = 0; i < self->series->len; i++)
    {
      g_array_unref (g_array_index (self->series, EmberSeries, i).points);
      ember_counters_free (g_array_index (self->series, EmberSeries, i).counters);
    }
  for (guint i = 0; i < G_N_ELEMENTS (lists); i++)
    g_ptr_array_unref (lists[i]);
  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    g_array_unref (arrays[i]);
  ember_strings_free (self->keys);
  ember_profile_unref (self->profile);
  g_free (self);
}

guint64
ember_builder_count_records (const EmberBuilder *self)
{
  return self->n_records + self->totals->len + self->metrics->len + self->pc_samples->len + self->series->len;
}

static guint64
estimate_bytes (const EmberBuilder *self, gsize pending_bytes)
{
  const EmberStrings *strings = self->profile->strings;
  GArray *arrays[] = { self->details, self->totals, self->metrics, self->pc_samples };
  guint64 growing = pending_bytes + ember_strings_bytes (strings) + ember_strings_bytes (self->keys)
                    + self->n_doubtful * sizeof (EmberTotal);

  for (guint i = 0; i < G_N_ELEMENTS (arrays); i++)
    growing += (guint64) arrays[i]->len * g_array_get_element_size (arrays[i]);

  return BYTES_PER_PROFILE + growing * GROWTH_FACTOR + self->n_records * BYTES_PER_RECORD
         + (guint64) ember_strings_count (strings) * BYTES_PER_NAME
         + (guint64) (self->tracks->len + self->groups->len + self->runs->len + self->series->len) * BYTES_PER_TRACK
         + self->flow_points->len * sizeof (EmberFlowPoint) * 2 + ember_args_bytes (self->profile->args);
}

gboolean
ember_builder_check_room (EmberBuilder *self, gsize pending_bytes, GError **error)
{
  if (self->n_records >= G_MAXINT32 || ember_strings_count (self->profile->strings) >= EMBER_MAX_STRINGS)
    return ember_fail (error, EMBER_ERROR_LIMIT, _ ("It holds more events or names than one profile can"));
  return ember_room_claim (&self->profile->claim, estimate_bytes (self, pending_bytes), error);
}

static const char *
keep (EmberBuilder *self, const char *text)
{
  return ember_builder_string (self, ember_builder_intern (self, text, -1));
}

EmberRun *
ember_builder_begin_run (EmberBuilder *self, const char *file, const char *format)
{
  self->file = keep (self, file);
  self->run = g_new (EmberRun, 1);
  *self->run = (EmberRun){ self->runs->len + 1, self->file,   format,       EMBER_ABSENT,
                           EMBER_ABSENT,        EMBER_ABSENT, EMBER_ABSENT, EMBER_ABSENT };
  g_ptr_array_add (self->runs, self->run);
  return self->run;
}

EmberRun *
ember_builder_get_run (EmberBuilder *self)
{
  return self->run;
}

static gboolean
is_ascii (const char *text, gsize length)
{
  guint64 bits = 0, word;

  for (; length >= sizeof word; text += sizeof word, length -= sizeof word)
    {
      memcpy (&word, text, sizeof word);
      bits |= word;
    }
  while (length > 0)
    bits |= (guchar) text[--length];
  return (bits & G_GUINT64_CONSTANT (0x8080808080808080)) == 0;
}

guint32
ember_builder_intern (EmberBuilder *self, const char *text, gssize length)
{
  EmberStrings *strings = self->profile->strings;
  gsize size = length < 0 ? strlen (text) : (gsize) length;
  if (is_ascii (text, size) || g_utf8_validate_len (text, size, NULL))
    return ember_strings_intern (strings, text, size);

  g_autofree char *valid = g_utf8_make_valid (text, (gssize) size);
  ember_builder_note (self, EMBER_NOTE_BAD_UTF8, EMBER_NO_POSITION);
  return ember_strings_intern (strings, valid, strlen (valid));
}

guint32
ember_builder_intern_printf (EmberBuilder *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  return ember_builder_intern (self, text, -1);
}

const char *
ember_builder_string (EmberBuilder *self, guint32 id)
{
  return ember_profile_string (self->profile, id);
}

EmberArgs *
ember_builder_get_args (EmberBuilder *self)
{
  return self->profile->args;
}

static gpointer *
find_slot (EmberBuilder *self, gconstpointer owner, gint64 type, gint64 key)
{
  const gint64 packed[] = { (gint64) GPOINTER_TO_SIZE (owner), type, key };
  guint32 id = ember_strings_intern (self->keys, packed, sizeof packed);

  if (id >= self->keyed->len)
    g_ptr_array_set_size (self->keyed, (int) id + 1);
  return &self->keyed->pdata[id];
}

EmberRun *
ember_builder_join_run (EmberBuilder *self, const char *file, const char *format, const char *key)
{
  gpointer *slot = find_slot (self, NULL, KEY_RUN, ember_strings_intern (self->keys, key, strlen (key)));

  if (!*slot)
    return *slot = ember_builder_begin_run (self, file, format);
  self->file = keep (self, file);
  return self->run = *slot;
}

static EmberGroup *
get_group (EmberBuilder *self, gint64 type, gint64 key)
{
  gpointer *slot = find_slot (self, self->run, type, key);

  if (!*slot)
    {
      const EmberGroup group = { .run = self->run,
                                 .device = type == KEY_PROCESS ? EMBER_ABSENT : key,
                                 .pid = EMBER_ABSENT,
                                 .rank = EMBER_ABSENT,
                                 .order = key,
                                 .multiprocessors = EMBER_ABSENT,
                                 .memory = EMBER_ABSENT };

      *slot = g_memdup2 (&group, sizeof group);
      g_ptr_array_add (self->groups, *slot);
    }
  return *slot;
}

EmberGroup *
ember_builder_get_process (EmberBuilder *self, gint64 key)
{
  return get_group (self, KEY_PROCESS, key);
}

EmberGroup *
ember_builder_get_device (EmberBuilder *self, gint64 device)
{
  return get_group (self, KEY_DEVICE, device);
}

EmberGroup *
ember_builder_get_owned_device (EmberBuilder *self, guint32 owner, gint64 device)
{
  return get_group (self, KEY_DEVICE - (gint64) owner, device);
}

EmberTrack *
ember_builder_get_track (EmberBuilder *self, EmberGroup *group, EmberTrackRole role, gint64 key)
{
  gpointer *slot = find_slot (self, group, role, key);

  if (!*slot)
    {
      EmberTrack *track = *slot = g_new0 (EmberTrack, 1);

      /* Loops compute the end of the slices, which C leaves undefined for a null pointer. */
      track->slices = g_new (EmberSlice, 1);
      track->group = group;
      track->role = role;
      track->order = key;
      track->thread = EMBER_ABSENT;
      track->stream = group->device != EMBER_ABSENT && role != EMBER_TRACK_COUNTER ? key : EMBER_ABSENT;
      if (role == EMBER_TRACK_COUNTER)
        {
          track->name = (guint32) key;
          track->points = g_array_new (FALSE, FALSE, sizeof (EmberPoint));
        }
      g_ptr_array_add (self->tracks, track);
    }
  return *slot;
}

static gboolean
is_time (gint64 time)
{
  return time >= -EMBER_TIME_LIMIT / 8 && time <= EMBER_TIME_LIMIT;
}

EmberSlice *
ember_builder_add_slice (EmberBuilder *self, EmberTrack *track, EmberKind kind, guint32 name, gint64 start,
                         gint64 duration)
{
  gboolean timed = is_time (start);
  gboolean finished = duration >= 0 && duration <= EMBER_TIME_LIMIT - (timed ? MAX (start, 0) : 0);

  if (track->n_slices == track->slice_room)
    {
      track->slice_room += track->slice_room / 2 + 4;
      track->slices = g_renew (EmberSlice, track->slices, track->slice_room);
    }
  self->n_records++;
  self->n_doubtful += !timed || start == 0;
  track->kinds |= EMBER_KINDS (kind);

  EmberSlice *slice = &track->slices[track->n_slices++];
  *slice = (EmberSlice){ .start = timed ? start : EMBER_ABSENT,
                         .duration = finished ? duration : 0,
                         .name = name,
                         .parent = EMBER_NONE,
                         .link = EMBER_NONE,
                         .correlation = EMBER_NONE,
                         .kind = (guint8) kind,
                         .flags = finished ? 0 : EMBER_FLAG_UNFINISHED };
  return slice;
}

/* Ids that do not fit are numbered down from the top, where no profiler's own counting gets. */
guint32
ember_builder_add_correlation (EmberBuilder *self, gint64 id)
{
  if (id <= G_MAXINT32)
    return id < 0 ? EMBER_NONE : (guint32) id;
  if (!self->profile->wide_ids)
    self->profile->wide_ids = ember_strings_new ();
  return EMBER_NONE - ember_strings_intern (self->profile->wide_ids, &id, sizeof id);
}

/* Launches repeat a few shapes, so most details are there already. */
guint32
ember_builder_add_detail (EmberBuilder *self, const EmberDetail *detail)
{
  const gsize size = offsetof (EmberDetail, target) + sizeof detail->target; /* without the padding */
  guint32 *recent = &self->recent_details[ember_hash_bytes (detail, size) % G_N_ELEMENTS (self->recent_details)];

  if (self->details->len == 0 || memcmp (&g_array_index (self->details, EmberDetail, *recent), detail, size) != 0)
    *recent = g_array_append_vals (self->details, detail, 1)->len - 1;
  return *recent;
}

EmberDetail
ember_builder_get_detail (EmberBuilder *self, guint32 index)
{
  return g_array_index (self->details, EmberDetail, index);
}

guint32
ember_builder_get_stack_frame (EmberBuilder *self, guint32 caller, guint32 name)
{
  gpointer *slot = find_slot (self, NULL, KEY_STACK_FRAME, (gint64) ((guint64) caller << 32 | name));

  if (!*slot)
    *slot = GUINT_TO_POINTER (g_array_append_vals (self->stack_frames, &(EmberStackFrame){ name, caller }, 1)->len - 1);
  return GPOINTER_TO_UINT (*slot);
}

void
ember_builder_add_point (EmberBuilder *self, EmberTrack *counter, gint64 time, double value)
{
  const EmberPoint point = { time, value };

  if (!isfinite (value))
    return;
  if (!is_time (time))
    {
      ember_builder_note (self, EMBER_NOTE_UNTIMED_VALUE, EMBER_NO_POSITION);
      return;
    }
  g_array_append_val (counter->points, point);
  self->n_records++;
}

void
ember_builder_add_flow_point (EmberBuilder *self, EmberTrack *track, gint64 time, guint64 id, EmberFlowFlags flags)
{
  const EmberFlowPoint point = { track, time, id, flags };

  if (is_time (time))
    g_array_append_val (self->flow_points, point);
}

void
ember_builder_set_schema (EmberBuilder *self, const EmberSchema *schema)
{
  self->profile->schema = schema;
}

EmberTotal *
ember_builder_add_total (EmberBuilder *self, EmberKind kind, guint32 name, guint32 *index)
{
  EmberTotal total = { .run = self->run, .name = name, .parent = EMBER_NONE, .kind = (guint8) kind, .seconds = NAN };

  total.calls = total.total = total.self = total.min = total.max = total.median = EMBER_ABSENT;
  total.cpu = total.bytes = total.memory = total.samples = total.self_samples = total.record = EMBER_ABSENT;
  total.launch = EMBER_NONE;
  if (index)
    *index = self->totals->len;
  g_array_append_val (self->totals, total);
  return ember_builder_get_total (self, self->totals->len - 1);
}

EmberTotal *
ember_builder_get_total (EmberBuilder *self, guint32 index)
{
  return &g_array_index (self->totals, EmberTotal, index);
}

void
ember_builder_add_pc_sample (EmberBuilder *self, const EmberPcSample *sample)
{
  g_array_append_vals (self->pc_samples, sample, 1);
  g_array_index (self->pc_samples, EmberPcSample, self->pc_samples->len - 1).run = self->run;
}

void
ember_builder_add_metric (EmberBuilder *self, const EmberMetric *metric)
{
  g_array_append_vals (self->metrics, metric, 1);
  g_array_index (self->metrics, EmberMetric, self->metrics->len - 1).run = self->run;
}

GArray *
ember_builder_add_series (EmberBuilder *self, const char *name, EmberSeriesType type, gboolean is_compositor)
{
  const EmberSeries series = { ember_builder_intern (self, name, -1), type, is_compositor,
                               g_array_new (FALSE, FALSE, sizeof (EmberPoint)), self->run };

  g_array_append_val (self->series, series);
  return series.points;
}

void
ember_builder_add_fact (EmberBuilder *self, const char *label, const char *value)
{
  if (!value || !*value)
    return;

  const EmberFact fact = { self->run, label, keep (self, value) };
  g_array_append_val (self->facts, fact);
}

void
ember_builder_note_full (EmberBuilder *self, EmberNoteKind kind, EmberPosition position, guint64 count,
                         const char *detail)
{
  if (count == 0)
    return;

  guint32 words = detail && self->notes->len < MAX_NOTES ? ember_builder_intern (self, detail, -1) : 0;
  gpointer *slot = find_slot (self, self->file, KEY_NOTE, (gint64) words * EMBER_N_NOTE_KINDS + kind);
  if (!*slot)
    {
      const EmberNote note = { kind, 0, position, self->file, words ? ember_builder_string (self, words) : NULL };

      g_array_append_val (self->notes, note);
      *slot = GUINT_TO_POINTER (self->notes->len);
    }
  g_array_index (self->notes, EmberNote, GPOINTER_TO_UINT (*slot) - 1).count += count;
}

void
ember_builder_note (EmberBuilder *self, EmberNoteKind kind, EmberPosition position)
{
  ember_builder_note_full (self, kind, position, 1, NULL);
}

guint64
ember_builder_count_notes (EmberBuilder *self, EmberNoteKind kind)
{
  guint number = GPOINTER_TO_UINT (*find_slot (self, self->file, KEY_NOTE, kind));

  return number ? g_array_index (self->notes, EmberNote, number - 1).count : 0;
}

void
ember_builder_note_cut (EmberBuilder *self, EmberPosition position)
{
  if (ember_builder_count_notes (self, EMBER_NOTE_CUT) == 0)
    ember_builder_note (self, EMBER_NOTE_CUT, position);
}
