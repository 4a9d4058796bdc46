/* Follows PyTorch's layout, which other viewers know: a group is a process, and a track a thread. */
#include "report/ember-export.h"

#include "base/ember-array.h"
#include "base/ember-error.h"
#include "base/ember-escape.h"
#include "query/ember-arguments.h"
#include "query/ember-filter.h"
#include "report/ember-value-text.h"

#include <glib/gi18n.h>
#include <math.h>

/* The correlation id of the call that recorded the event which a wait is for. */
#define RECORD_ID "wait_on_cuda_event_record_corr_id"

/* Version 1 had no header of its own. */
enum
{
  FORMAT_VERSION = 2
};

typedef struct
{
  const EmberProfile *profile;
  EmberRange range;
  EmberOutput *output;
  GString *out;
  GCancellable *cancellable;
  EmberArgsReader *args;
  gint64 *id_offsets; /* by track; NULL if all are of one process */
  gint64 id_offset;   /* of the track being written */
  gboolean has_events;
} Export;

typedef struct
{
  gint64 pid, tid;
} Place;

static Place
place_of (const EmberTrack *track)
{
  return (Place){ track->group->order + 1, (gint64) track->first_id + 1 };
}

static void
add_integer (GString *out, const char *name, gint64 integer)
{
  if (integer != EMBER_ABSENT)
    ember_json_add_member (out, name, ember_integer (integer));
}

static void
add_time (GString *out, const char *name, gint64 ns)
{
  if (ns == EMBER_ABSENT)
    return;
  ember_json_begin_member (out, name);
  ember_append_fixed (out, ns, 3);
}

static void
add_text (GString *out, const char *name, const char *text)
{
  if (text)
    ember_json_add_member (out, name, ember_text (text));
}

static gint64
clip (const Export *self, gint64 time)
{
  return CLAMP (time, self->range.start, self->range.end);
}

static gboolean
keeps (const Export *self, guint32 slice_id)
{
  return ember_range_is_all (self->range)
         || ember_slice_is_in (ember_profile_slice (self->profile, slice_id), self->range);
}

static void
begin_event (Export *self, const char *phase, const char *category, const char *name, Place place, gint64 time)
{
  g_string_append (self->out, self->has_events ? ",\n{" : "\n{");
  self->has_events = TRUE;
  add_text (self->out, "ph", phase);
  add_text (self->out, "cat", category);
  add_text (self->out, "name", name);
  add_integer (self->out, "pid", place.pid);
  add_integer (self->out, "tid", place.tid);
  add_time (self->out, "ts", time == EMBER_ABSENT ? time : clip (self, time));
}

static gboolean
can_go_on (Export *self)
{
  return ember_output_drain (self->output) && !g_cancellable_is_cancelled (self->cancellable);
}

static void
write_metadata (Export *self, const char *name, Place place, const char *key, EmberValue value)
{
  begin_event (self, "M", NULL, name, place, EMBER_ABSENT);
  ember_json_add_member (g_string_append (self->out, ", \"args\": {"), key, value);
  g_string_append (self->out, "}}");
}

static const char *
get_category (EmberMeaning meaning, gboolean is_on_gpu)
{
  static const char *const categories[EMBER_N_KINDS] = {
    "kernel",    "gpu_memcpy",   "gpu_memset",     "cuda_runtime", "user_annotation", "ember.op",
    "cuda_sync", "ember.paging", "ember.overview", "ember.mark",   "ember.os",        "ember.sample"
  };

  if (meaning.flags & EMBER_FLAG_GPU_RANGE)
    return "gpu_user_annotation";
  if (meaning.kind == EMBER_KIND_OP && (meaning.flags & (EMBER_FLAG_OPERATOR | EMBER_FLAG_PYTHON)))
    return meaning.flags & EMBER_FLAG_PYTHON ? "python_function" : "cpu_op";
  if (meaning.purpose == EMBER_PURPOSE_OVERHEAD)
    return "overhead";
  return meaning.kind == EMBER_KIND_WAIT && !is_on_gpu ? "ember.wait" : categories[meaning.kind];
}

/* Returns: the id that joins a launch and its work, or absent */
static gint64
get_correlation (const Export *self, const EmberSlice *slice)
{
  if (!self->id_offsets || slice->correlation == EMBER_NONE)
    return ember_profile_get_correlation (self->profile, slice);
  return self->id_offset + slice->correlation;
}

/* Correlation ids repeat between runs and processes, so those of each are moved past those of the one before.
 * Returns: (transfer full) (nullable): by how much, for each track */
static gint64 *
offset_ids (const EmberProfile *profile)
{
  g_autoptr (EmberStrings) processes = ember_strings_new ();
  g_autofree gint64 *ends = g_new0 (gint64, profile->n_tracks + 1), *offsets = g_new (gint64, profile->n_tracks + 1);
  g_autofree guint32 *process_of = g_new (guint32, profile->n_tracks + 1);
  guint32 n_processes = 0;

  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];
      const gint64 key[] = { track->group->run->number, track->process };
      guint32 process = process_of[t] = ember_strings_intern (processes, key, sizeof key);

      n_processes = MAX (n_processes, process);
      for (guint i = 0; i < track->n_slices; i++)
        ends[process] = MAX (ends[process], ember_optional (track->slices[i].correlation) + 1);
    }
  for (guint32 process = 1; process <= n_processes; process++)
    ends[process] += ends[process - 1];
  for (guint t = 0; t < profile->n_tracks; t++)
    offsets[t] = ends[process_of[t] - 1];
  return n_processes > 1 ? g_steal_pointer (&offsets) : NULL;
}

static void
add_details (GString *out, const char *own, const EmberTrack *track, const EmberSlice *slice, const EmberDetail *detail)
{
  gboolean is_work = ember_kind_is_gpu_work (slice->kind) || slice->kind == EMBER_KIND_WAIT;
  const struct
  {
    const char *key;
    EmberValue value;
  } members[] = {
    { "device", ember_integer (is_work ? track->group->device : EMBER_ABSENT) },
    { "stream", ember_integer (is_work ? track->stream : EMBER_ABSENT) },
    { "context", ember_integer (ember_optional (detail->context)) },
    { "grid", ember_triple (detail->grid) },
    { "block", ember_triple (detail->block) },
    { "registers per thread", ember_integer (ember_optional (detail->registers)) },
    { "shared memory", ember_integer (ember_optional (detail->static_smem)) },
    { "dynamic shared memory", ember_integer (ember_optional (detail->dynamic_smem)) },
    { "bytes", ember_integer (detail->bytes) },
    { "faults", ember_integer (ember_optional (detail->count)) },
    { "src memory", ember_text (ember_memory_name (detail->source)) },
    { "dst memory", ember_text (ember_memory_name (detail->target)) },
  };
  EmberToken given;

  for (guint i = 0; i < G_N_ELEMENTS (members); i++)
    if (members[i].value.type != EMBER_VALUE_ABSENT && !ember_find_argument (own, members[i].key, &given))
      ember_json_add_member (out, members[i].key, members[i].value);
}

/* Appends what is between the braces of @object. */
static void
splice (GString *out, const char *object)
{
  const char *first = object + 1 + strspn (object + 1, " \t\r\n"), *end = strrchr (object, '}');

  if (end && end > first)
    g_string_append_len (g_string_append (out, out->str[out->len - 1] == '{' ? "" : ", "), first, end - first);
}

/* The event's own arguments, and the columns that they do not hold. Ends the event. */
static void
end_with_args (Export *self, const EmberTrack *track, guint index)
{
  const EmberSlice *slice = &track->slices[index];
  const EmberDetail *detail = &self->profile->details[slice->detail];
  const char *own = slice->args ? ember_args_reader_get (self->args, slice->args) : NULL;
  gsize before = self->out->len;
  EmberToken given;

  splice (g_string_append (self->out, ", \"args\": {"), own ? own : "{}");
  if (slice->detail || track->group->device != EMBER_ABSENT)
    add_details (self->out, own, track, slice, detail);
  /* Of two members with one name, readers take the later. */
  if (self->id_offsets || !ember_find_argument (own, "correlation", &given))
    add_integer (self->out, "correlation", get_correlation (self, slice));
  if (self->id_offset > 0 && slice->kind == EMBER_KIND_WAIT && ember_find_argument (own, RECORD_ID, &given))
    {
      gint64 record = ember_token_to_scaled (&given, 0);

      add_integer (self->out, RECORD_ID, record >= 0 && record <= G_MAXINT32 ? self->id_offset + record : EMBER_ABSENT);
    }
  if (detail->end_args && (own = ember_args_reader_get (self->args, detail->end_args)))
    splice (self->out, own);
  if (self->out->str[self->out->len - 1] == '{')
    g_string_truncate (self->out, before);
  else
    g_string_append_c (self->out, '}');
  g_string_append_c (self->out, '}');
}

static void
write_flow_point (Export *self, const char *category, guint32 slice_id, gint64 id, gboolean ends)
{
  const EmberTrack *track = ember_profile_track_of (self->profile, slice_id);

  begin_event (self, ends ? "f" : "s", category, category, place_of (track),
               track->slices[slice_id - track->first_id].start);
  add_integer (self->out, "id", id);
  g_string_append (self->out, ends ? ", \"bp\": \"e\"}" : "}");
}

static void
write_launch (Export *self, const EmberSlice *work, guint32 id)
{
  gint64 correlation = get_correlation (self, work);
  const EmberSlice *launch = ember_profile_slice (self->profile, work->link);
  gboolean is_correlated =
      correlation != EMBER_ABSENT && launch->kind == EMBER_KIND_API && launch->correlation == work->correlation;

  /* A graph's kernels share one start. */
  if (!is_correlated || launch->link == id)
    write_flow_point (self, is_correlated ? "ac2g" : "launch", work->link, is_correlated ? correlation : id, FALSE);
  write_flow_point (self, is_correlated ? "ac2g" : "launch", id, is_correlated ? correlation : id, TRUE);
}

static void
write_slices (Export *self, const EmberTrack *track)
{
  for (guint i = 0; i < track->n_slices && can_go_on (self); i++)
    {
      const EmberSlice *slice = &track->slices[i];
      const char *phase = slice->kind == EMBER_KIND_MARK ? "i" : "X";
      if (!ember_slice_is_in (slice, self->range))
        continue;

      begin_event (self, phase,
                   get_category ((EmberMeaning){ slice->kind, slice->purpose, slice->flags },
                                 track->group->device != EMBER_ABSENT),
                   ember_profile_name (self->profile, slice->name), place_of (track), slice->start);
      add_time (self->out, "dur",
                ember_slice_has_duration (slice) ? clip (self, ember_slice_end (slice)) - clip (self, slice->start)
                                                 : EMBER_ABSENT);
      add_text (self->out, "s", slice->kind == EMBER_KIND_MARK ? "t" : NULL);
      end_with_args (self, track, i);
      if (ember_kind_is_gpu_work (slice->kind) && slice->link != EMBER_NONE && keeps (self, slice->link))
        write_launch (self, slice, track->first_id + i);
    }
}

static void
begin_async (Export *self, const char *phase, const EmberTrack *track, guint index, guint32 family, gint64 time)
{
  const EmberSlice *slice = &track->slices[index];
  gboolean is_plain = slice->kind == EMBER_KIND_RANGE || slice->kind == EMBER_KIND_MARK;
  g_autofree char *stated = is_plain ? NULL : g_strconcat ("ember.", ember_kind_name (slice->kind), NULL);

  begin_event (self, phase, stated ? stated : ember_profile_string (self->profile, track->name),
               ember_profile_name (self->profile, slice->name), place_of (track), time);
  add_integer (self->out, "id", track->first_id + family);
}

/* Nested async slices share an id, and each ends before its parent does. */
static void
write_async_family (Export *self, const EmberTrack *track, guint32 root, guint32 *first_child, const guint32 *sibling)
{
  for (guint32 at = root; at != EMBER_NONE && can_go_on (self);)
    {
      const EmberSlice *slice = &track->slices[at];

      begin_async (self, slice->kind == EMBER_KIND_MARK ? "n" : "b", track, at, root, slice->start);
      end_with_args (self, track, at);
      for (; at != EMBER_NONE && first_child[at] == EMBER_NONE; at = track->slices[at].parent)
        if (ember_slice_has_duration (&track->slices[at]))
          {
            begin_async (self, "e", track, at, root, ember_slice_end (&track->slices[at]));
            g_string_append_c (self->out, '}');
          }
      if (at != EMBER_NONE)
        {
          guint32 child = first_child[at];

          first_child[at] = sibling[child];
          at = child;
        }
    }
}

static void
write_async (Export *self, const EmberTrack *track)
{
  g_autofree guint32 *first_child = ember_ids_new (track->n_slices);
  g_autofree guint32 *sibling = g_new0 (guint32, track->n_slices);

  for (guint i = track->n_slices; i-- > 0;)
    if (track->slices[i].parent != EMBER_NONE && ember_slice_is_in (&track->slices[i], self->range))
      {
        sibling[i] = first_child[track->slices[i].parent];
        first_child[track->slices[i].parent] = i;
      }
  for (guint i = 0; i < track->n_slices; i++)
    if (track->slices[i].parent == EMBER_NONE && ember_slice_is_in (&track->slices[i], self->range))
      write_async_family (self, track, i, first_child, sibling);
}

static void
write_counter (Export *self, const EmberTrack *track)
{
  for (guint i = 0; i < track->points->len && can_go_on (self); i++)
    {
      const EmberPoint *point = &g_array_index (track->points, EmberPoint, i);
      if (point->time < self->range.start || point->time > self->range.end)
        continue;

      begin_event (self, "C", NULL, ember_profile_string (self->profile, track->name),
                   (Place){ place_of (track).pid, 0 }, point->time);
      ember_value_append_json (ember_real (point->value), g_string_append (self->out, ", \"args\": {\"value\": "));
      g_string_append (self->out, "}}");
    }
}

static void
write_track (Export *self, const EmberTrack *track, guint order)
{
  /* The format has no place for stacks, or for what lies before the clock's zero. */
  if (track->is_background || track->role == EMBER_TRACK_SAMPLES)
    return;
  if (track->points)
    {
      /* Import derives a counter of memory from the "[memory]" instants, which are written. */
      if (!track->counts_bytes)
        write_counter (self, track);
      return;
    }
  write_metadata (self, "thread_name", place_of (track), "name",
                  ember_text (ember_profile_string (self->profile, track->name)));
  write_metadata (self, "thread_sort_index", place_of (track), "sort_index", ember_integer (order));
  self->id_offset = self->id_offsets ? self->id_offsets[order] : 0;
  (track->role == EMBER_TRACK_ASYNC ? write_async : write_slices) (self, track);
}

static void
write_group (Export *self, const EmberGroup *group)
{
  const Place place = { group->order + 1, 0 };
  g_autofree char *name = ember_profile_describe_group (self->profile, group);

  write_metadata (self, "process_name", place, "name", ember_text (name));
  write_metadata (self, "process_sort_index", place, "sort_index", ember_integer (group->order));
}

/* With no "ts", they count on import and are not drawn. */
static void
write_untimed (Export *self, const EmberTotal *total)
{
  const Place place = { total->device ? total->device->order + 1 : 0, 0 };

  begin_event (self, "X",
               get_category ((EmberMeaning){ total->kind, total->purpose, total->flags }, total->device != NULL),
               ember_profile_name (self->profile, total->name), place, EMBER_ABSENT);
  add_time (self->out, "dur", total->total);
  add_integer (g_string_append (self->out, ", \"args\": {"), "bytes", total->bytes);
  g_string_append (self->out, "}}");
}

static void
add_capacity (GString *out, const EmberCapacity *capacity)
{
  if (capacity->major == 0)
    return;
  add_integer (out, "computeMajor", capacity->major);
  add_integer (out, "computeMinor", capacity->minor);
  add_integer (out, "warpSize", capacity->warp_size);
  add_integer (out, "maxThreadsPerMultiprocessor", capacity->threads);
  add_integer (out, "maxBlocksPerMultiProcessor", capacity->blocks);
  add_integer (out, "regsPerMultiprocessor", capacity->registers);
  add_integer (out, "sharedMemPerMultiprocessor", capacity->shared_memory);
}

static void
add_properties (Export *self, const EmberGroup *group)
{
  add_integer (self->out, "id", group->device);
  add_text (self->out, "name", ember_profile_string (self->profile, group->name));
  add_integer (self->out, "numSms", group->multiprocessors);
  add_integer (self->out, "totalGlobalMem", group->memory);
  add_capacity (self->out, &group->capacity);
}

static void
begin_element (GString *out)
{
  g_string_append (out, out->str[out->len - 1] == '[' ? "{" : ", {");
}

/* The runs become one, so what told them apart becomes the owner. */
static void
write_identity (Export *self, const EmberGroup *group)
{
  EmberGroup unranked = *group;

  unranked.rank = EMBER_ABSENT;

  g_autofree char *owner = ember_profile_describe_owner (self->profile, &unranked);
  begin_element (self->out);
  add_integer (self->out, "pid", group->order + 1);
  add_integer (self->out, "process", group->pid);
  add_integer (self->out, "rank", group->rank);
  add_text (self->out, "owner", *owner ? owner : NULL);
  add_properties (self, group);
  g_string_append_c (self->out, '}');
}

/* What was mended stays mended, but what was lost stays lost. */
static void
write_loss (Export *self, const EmberNote *note)
{
  begin_element (self->out);
  add_text (self->out, "kind", ember_note_get_id (note));
  ember_json_add_member (self->out, "lost", ember_flag (ember_note_is_loss (note)));
  add_integer (self->out, "count", (gint64) note->count);
  add_text (self->out, "detail", note->detail);
  g_string_append_c (self->out, '}');
}

static void
write_header (Export *self)
{
  const EmberProfile *profile = self->profile;
  GString *out = g_string_append (self->out, "{\"displayTimeUnit\": \"ns\", \"deviceProperties\": [");

  for (guint i = 0; i < profile->n_groups; i++)
    if (profile->groups[i]->device != EMBER_ABSENT)
      {
        begin_element (out);
        add_properties (self, profile->groups[i]);
        g_string_append_c (out, '}');
      }
  g_string_append_printf (out, "],\n\"emberline\": {\"version\": %d, \"groups\": [", FORMAT_VERSION);
  for (guint i = 0; i < profile->n_groups; i++)
    write_identity (self, profile->groups[i]);
  g_string_append (out, "], \"notes\": [");
  for (const EmberNote *note = profile->notes; note < profile->notes + profile->n_notes; note++)
    if (ember_note_is_loss (note) || note->kind == EMBER_NOTE_PLACEHOLDER_TIMES)
      write_loss (self, note);
  g_string_append (out, "]},\n\"traceEvents\": [");
}

static gboolean
can_export (const EmberProfile *profile)
{
  return profile->n_tracks > 0 || (profile->n_totals == 0 && profile->n_metrics == 0 && profile->n_series == 0);
}

gboolean
ember_export_trace (const EmberProfile *profile, EmberRange range, EmberOutput *output, GCancellable *cancellable,
                    GError **error)
{
  if (!can_export (profile))
    return ember_fail (error, EMBER_ERROR_UNSUPPORTED,
                       _ ("%s: This profile has no timeline, so it cannot be written as a trace"),
                       profile->runs[0]->file);

  g_autoptr (EmberArgsReader) args = ember_args_reader_new (profile->args);
  g_autofree gint64 *id_offsets = offset_ids (profile);
  Export self = { profile, range, output, output->text, cancellable, args, id_offsets };

  write_header (&self);
  for (guint i = 0; i < profile->n_groups; i++)
    write_group (&self, profile->groups[i]);
  for (guint i = 0; i < profile->n_tracks; i++)
    write_track (&self, profile->tracks[i], i);
  for (guint i = 0; i < profile->n_flows && can_go_on (&self); i++)
    if (keeps (&self, profile->flows[i].from) && keeps (&self, profile->flows[i].to))
      {
        write_flow_point (&self, "flow", profile->flows[i].from, i, FALSE);
        write_flow_point (&self, "flow", profile->flows[i].to, i, TRUE);
      }
  for (guint i = 0; ember_range_is_all (range) && i < profile->n_totals && can_go_on (&self); i++)
    if (profile->totals[i].flags & EMBER_FLAG_UNTIMED)
      write_untimed (&self, &profile->totals[i]);
  g_string_append (self.out, "\n]}\n");
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}
