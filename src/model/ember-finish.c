/* ember_builder_finish(): the steps from collected records to an immutable profile. */
#include "base/ember-array.h"
#include "base/ember-parallel.h"
#include "base/ember-sort.h"
#include "model/ember-builder-private.h"
#include "model/ember-names.h"

typedef struct
{
  EmberBuilder *builder;
  EmberProfile *profile;
  const gint64 *shifts;
  EmberMeanings *meanings;
  gint n_unfinished, n_overlapping;
} Finishing;

static int
compare_groups (const EmberGroup *a, const EmberGroup *b)
{
  if (a->run != b->run)
    return EMBER_COMPARE (a->run->number, b->run->number);
  if (a->rank != b->rank || a->owner != b->owner)
    return a->rank != b->rank ? EMBER_COMPARE ((guint64) a->rank, (guint64) b->rank)
                              : EMBER_COMPARE (a->owner, b->owner);
  if ((a->device == EMBER_ABSENT) != (b->device == EMBER_ABSENT))
    return a->device == EMBER_ABSENT ? -1 : 1;
  return a->order != b->order ? EMBER_COMPARE (a->order, b->order) : EMBER_COMPARE (a->name, b->name);
}

static int
compare_group_pointers (gconstpointer a, gconstpointer b)
{
  return compare_groups (*(EmberGroup *const *) a, *(EmberGroup *const *) b);
}

/* A stream's annotations and waits stay beside it, as do a thread's OS calls and samples. */
static int
section_of (const EmberTrack *track)
{
  if (track->role == EMBER_TRACK_OS || track->role == EMBER_TRACK_SAMPLES)
    return EMBER_TRACK_THREAD;
  return track->role == EMBER_TRACK_ANNOTATIONS || track->role == EMBER_TRACK_WAITS ? EMBER_TRACK_STREAM
                                                                                    : (int) track->role;
}

static int
compare_tracks (gconstpointer one, gconstpointer other)
{
  const EmberTrack *a = *(EmberTrack *const *) one, *b = *(EmberTrack *const *) other;

  if (a->group != b->group)
    return EMBER_COMPARE (a->group->order, b->group->order);
  if (section_of (a) != section_of (b))
    return section_of (a) - section_of (b);
  return a->order != b->order ? EMBER_COMPARE (a->order, b->order) : (int) a->role - (int) b->role;
}

static gboolean
is_empty (const EmberTrack *track)
{
  return track->points ? track->points->len == 0 : track->n_slices == 0;
}

static guint32
default_track_name (EmberBuilder *self, const EmberTrack *track)
{
  static const char *const suffixes[] = {
    [EMBER_TRACK_STREAM] = "", [EMBER_TRACK_ANNOTATIONS] = " ranges", [EMBER_TRACK_WAITS] = " waits"
  };

  if (track->role == EMBER_TRACK_PAGING)
    return ember_builder_intern (self, "Unified memory", -1);
  if (section_of (track) != EMBER_TRACK_STREAM)
    return ember_builder_intern_printf (self, "Thread %" G_GINT64_FORMAT, track->order);
  if (track->stream == EMBER_ABSENT)
    return ember_builder_intern_printf (self, "Device%s", suffixes[track->role]);
  return ember_builder_intern_printf (self, "Stream %" G_GINT64_FORMAT "%s", track->stream, suffixes[track->role]);
}

/* Moves the tracks and groups that hold something into the profile, in the order shown. */
static void
arrange (EmberBuilder *self)
{
  EmberProfile *profile = self->profile;
  g_autoptr (GHashTable) used = g_hash_table_new (NULL, NULL);

  g_ptr_array_sort (self->groups, compare_group_pointers);
  for (guint i = 0; i < self->groups->len; i++)
    ((EmberGroup *) self->groups->pdata[i])->order = i;
  g_ptr_array_sort (self->tracks, compare_tracks);

  profile->tracks = g_new (EmberTrack *, self->tracks->len + 1);
  for (guint i = 0; i < self->tracks->len; i++)
    {
      EmberTrack *track = self->tracks->pdata[i];
      if (is_empty (track))
        continue;

      profile->tracks[profile->n_tracks++] = track;
      if (track->name == 0)
        track->name = default_track_name (self, track);
      track->first_id = profile->n_slices;
      profile->n_slices += track->n_slices;
      g_hash_table_add (used, track->group);
      self->tracks->pdata[i] = NULL;
    }
  for (guint i = 0; i < self->totals->len; i++)
    g_hash_table_add (used, (gpointer) ember_builder_get_total (self, i)->device);
  for (guint i = 0; i < self->metrics->len; i++)
    g_hash_table_add (used, (gpointer) g_array_index (self->metrics, EmberMetric, i).device);
  for (guint i = 0; i < self->pc_samples->len; i++)
    g_hash_table_add (used, (gpointer) g_array_index (self->pc_samples, EmberPcSample, i).device);

  profile->groups = g_new (EmberGroup *, self->groups->len + 1);
  for (guint i = 0; i < self->groups->len; i++)
    if (g_hash_table_contains (used, self->groups->pdata[i]))
      profile->groups[profile->n_groups++] = g_steal_pointer (&self->groups->pdata[i]);
}

static gboolean
is_earlier (const void *a, const void *b)
{
  return ((const EmberPoint *) a)->time < ((const EmberPoint *) b)->time;
}

static void
finish_track (guint index, gpointer data)
{
  Finishing *finishing = data;
  EmberTrack *track = finishing->profile->tracks[index];
  gint64 shift = finishing->shifts[track->group->run->number - 1];
  int n_unfinished = 0;

  track->extent = (EmberRange){ track->extent.start + shift, track->extent.end + shift };
  ember_meanings_settle_track (finishing->meanings, track, shift);
  for (guint i = 0; (track->flags & EMBER_FLAG_UNFINISHED) && i < track->n_slices; i++)
    {
      EmberSlice *slice = &track->slices[i];

      if (slice->flags & EMBER_FLAG_UNFINISHED)
        {
          slice->duration = track->extent.end - slice->start;
          n_unfinished++;
        }
    }
  g_atomic_int_add (&finishing->n_unfinished, n_unfinished);
  /* Never NULL, like every array of a profile. */
  track->slices = g_renew (EmberSlice, track->slices, MAX (track->n_slices, 1));
  if (track->points)
    {
      for (guint i = 0; i < track->points->len; i++)
        g_array_index (track->points, EmberPoint, i).time += shift;
      ember_sort (track->points->data, track->points->len, sizeof (EmberPoint), is_earlier);
    }
  else
    g_atomic_int_add (&finishing->n_overlapping, (int) ember_track_nest (track));
}

static void
measure_busy_time (const EmberProfile *profile)
{
  for (guint g = 0, t = 0; g < profile->n_groups; g++)
    {
      GPtrArray *sets = g_ptr_array_new ();

      for (; t < profile->n_tracks && profile->tracks[t]->group == profile->groups[g]; t++)
        {
          const EmberTrack *track = profile->tracks[t];
          if (!(track->kinds & EMBER_KINDS_GPU_WORK))
            continue;

          GArray *spans = ember_spans_new ();
          for (const EmberSlice *slice = track->slices; slice < track->slices + track->n_slices; slice++)
            if (ember_kind_is_gpu_work (slice->kind) && ember_slice_has_duration (slice))
              ember_spans_add (spans, slice->start, ember_slice_end (slice));
          g_ptr_array_add (sets, spans);
        }
      profile->groups[g]->busy = ember_spans_unite (sets);
    }
}

static void
spell_names (EmberProfile *profile)
{
  g_autoptr (GString) shortened = g_string_new (NULL);
  guint32 count = ember_strings_count (profile->strings);

  profile->demangled = g_new (guint32, count);
  profile->shortened = g_new (guint32, count);
  for (guint32 id = 0; id < count; id++)
    {
      g_autofree char *demangled = ember_name_demangle (ember_profile_string (profile, id));

      profile->demangled[id] = demangled ? ember_strings_intern (profile->strings, demangled, strlen (demangled)) : id;
      ember_name_shorten (ember_profile_name (profile, id), shortened);
      profile->shortened[id] = g_str_equal (shortened->str, ember_profile_name (profile, id))
                                   ? profile->demangled[id]
                                   : ember_strings_intern (profile->strings, shortened->str, shortened->len);
    }
}

/* These write apart from each other, so they run side by side. */
enum
{
  LINKING,
  MEASURING,
  SPELLING,
  N_LAST_JOBS
};

static void
finish_nested (guint index, gpointer data)
{
  Finishing *finishing = data;

  if (index == LINKING)
    ember_profile_link (finishing->profile, finishing->builder->flow_points, finishing->shifts);
  else if (index == MEASURING)
    measure_busy_time (finishing->profile);
  else
    spell_names (finishing->profile);
}

static gpointer
steal (GArray *array, guint *count)
{
  if (count)
    *count = array->len;
  return ember_array_steal (array);
}

static void
count_sorts_of_totals (EmberBuilder *self)
{
  EmberProfile *profile = self->profile;

  for (const EmberTotal *total = profile->totals; total < profile->totals + profile->n_totals; total++)
    {
      profile->n_records += total->record != EMBER_ABSENT;
      profile->n_sampled += total->samples != EMBER_ABSENT;
    }
  if (profile->n_sampled > 0 && !ember_profile_has_samples (profile))
    ember_builder_note (self, EMBER_NOTE_MIXED_SAMPLES, EMBER_NO_POSITION);
}

static void
settle_meanings (Finishing *finishing, EmberClassifyFunc classify)
{
  EmberProfile *profile = finishing->profile;
  g_autoptr (EmberMeanings) meanings = finishing->meanings = ember_meanings_new (profile, classify);

  ember_parallel_for (profile->n_tracks, finish_track, finishing);
  for (guint i = 0; i < profile->n_tracks; i++)
    {
      profile->kinds |= profile->tracks[i]->kinds;
      profile->purposes |= profile->tracks[i]->purposes;
      profile->flags |= profile->tracks[i]->flags;
    }
  for (guint i = 0; i < finishing->builder->totals->len; i++)
    {
      EmberTotal *total = ember_builder_get_total (finishing->builder, i);

      ember_meanings_settle_total (meanings, total);
      profile->kinds |= EMBER_KINDS (total->kind);
    }
}

static gboolean
have_distinct_ranks (const EmberProfile *profile)
{
  g_autoptr (GHashTable) runs = g_hash_table_new (g_int64_hash, g_int64_equal);

  for (guint i = 0; i < profile->n_groups; i++)
    {
      EmberGroup *group = profile->groups[i];
      const EmberRun *run = g_hash_table_lookup (runs, &group->rank);

      if (group->rank == EMBER_ABSENT || (run && run != group->run))
        return FALSE;
      g_hash_table_insert (runs, &group->rank, (gpointer) group->run);
    }
  return TRUE;
}

static void
measure_span (EmberProfile *profile)
{
  profile->span = EMBER_ABSENT;
  for (guint i = 0; i < profile->n_tracks; i++)
    {
      const EmberTrack *track = profile->tracks[i];

      profile->span = track->is_background ? profile->span : MAX (profile->span, track->extent.end);
      profile->extent = (EmberRange){ MIN (profile->extent.start, track->extent.start),
                                      MAX (profile->extent.end, track->extent.end) };
    }
}

EmberProfile *
ember_builder_finish (EmberBuilder *self, EmberClassifyFunc classify)
{
  EmberProfile *profile = self->profile;
  g_autofree gint64 *shifts = ember_builder_settle_clocks (self);
  Finishing finishing = { self, profile, shifts };

  arrange (self);
  profile->has_distinct_ranks = have_distinct_ranks (profile);
  ember_builder_label_namesakes (self);
  settle_meanings (&finishing, classify);
  ember_parallel_for (N_LAST_JOBS, finish_nested, &finishing);
  measure_span (profile);

  ember_builder_note_unrecorded (self);
  ember_builder_note_full (self, EMBER_NOTE_UNFINISHED, EMBER_NO_POSITION, (guint64) finishing.n_unfinished, NULL);
  ember_builder_note_full (self, EMBER_NOTE_OVERLAP, EMBER_NO_POSITION, (guint64) finishing.n_overlapping, NULL);
  if (ember_builder_count_records (self) == 0)
    ember_builder_note (self, EMBER_NOTE_EMPTY, EMBER_NO_POSITION);

  profile->n_runs = self->runs->len;
  profile->runs = (EmberRun **) g_ptr_array_steal (self->runs, NULL);
  profile->details = steal (self->details, &profile->n_details);
  profile->stack_frames = steal (self->stack_frames, &profile->n_stack_frames);
  profile->totals = steal (self->totals, &profile->n_totals);
  count_sorts_of_totals (self);
  profile->metrics = steal (self->metrics, &profile->n_metrics);
  profile->pc_samples = steal (self->pc_samples, &profile->n_pc_samples);
  profile->series = steal (self->series, &profile->n_series);
  profile->facts = steal (self->facts, &profile->n_facts);
  profile->notes = steal (self->notes, &profile->n_notes);
  return ember_profile_ref (profile);
}
