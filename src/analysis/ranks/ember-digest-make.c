/* Divides a profile into ranks, and digests each. */
#include "analysis/path/ember-account.h"
#include "analysis/ranks/ember-call-reader.h"
#include "base/ember-bisect.h"
#include "query/relations/ember-relations.h"
#include "query/relations/ember-steps.h"

enum
{
  /* Of one step, or of a rank with no steps. */
  MAX_ACTIVITIES = 32,
  MAX_ACTIVITIES_IN_ALL = 1024
};

typedef struct
{
  const EmberGroup *group; /* that of the track which brought it up */
  gint64 process;
  gint64 device; /* absent unless devices are all that tells the ranks of a process apart */
  GPtrArray *tracks;
  EmberRange extent;
  GArray *calls, *steps, *activities;
  EmberStrings *activity_keys;
  GArray *compute;
} Rank;

typedef struct
{
  const EmberProfile *profile;
  GPtrArray *ranks;
  GHashTable *by_track; /* the first rank that has it */
  EmberStrings *strings;
  gboolean lost_data;
  GHashTable *cause_names; /* from a cause to its id among the strings */
} Making;

static void
free_rank (gpointer data)
{
  Rank *rank = data;

  g_ptr_array_unref (rank->tracks);
  g_array_unref (rank->calls);
  g_array_unref (rank->steps);
  g_array_unref (rank->activities);
  ember_strings_free (rank->activity_keys);
  g_clear_pointer (&rank->compute, g_array_unref);
  g_free (rank);
}

static guint32
intern (Making *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  return *valid ? ember_strings_intern (self->strings, valid, strlen (valid)) : 0;
}

static gboolean
has_track (const Rank *rank, const EmberTrack *track)
{
  const EmberGroup *group = track->group;

  if (group->run != rank->group->run || group->rank != rank->group->rank)
    return FALSE;
  return group->rank != EMBER_ABSENT
         || (track->process == rank->process && group->owner == rank->group->owner
             && (group->device == EMBER_ABSENT || rank->device == EMBER_ABSENT || group->device == rank->device));
}

static void
bring_up_rank (Making *self, const EmberTrack *track)
{
  for (guint i = self->ranks->len; i-- > 0;)
    if (has_track (self->ranks->pdata[i], track))
      return;

  const Rank rank = { track->group,
                      track->process,
                      track->group->device,
                      g_ptr_array_new (),
                      { G_MAXINT64, G_MININT64 },
                      g_array_new (FALSE, FALSE, sizeof (EmberCall)),
                      g_array_new (FALSE, FALSE, sizeof (EmberRankStep)),
                      g_array_new (FALSE, FALSE, sizeof (EmberRankActivity)),
                      ember_strings_new () };
  g_ptr_array_add (self->ranks, g_memdup2 (&rank, sizeof rank));
}

/* Where the file numbers no ranks, each GPU that communicates is one, and then each other process that does. */
static void
divide_into_ranks (Making *self)
{
  const EmberProfile *profile = self->profile;

  for (int on_host = FALSE; on_host <= TRUE; on_host++)
    for (EmberTrack *const *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
      if (ember_track_is_on_host (*track) == on_host && (*track)->n_slices > 0
          && ((*track)->group->rank != EMBER_ABSENT || ((*track)->flags & EMBER_FLAG_COMMUNICATION)))
        bring_up_rank (self, *track);
  for (EmberTrack *const *track = profile->tracks; track < profile->tracks + profile->n_tracks; track++)
    for (guint i = self->ranks->len; i-- > 0;)
      {
        Rank *rank = self->ranks->pdata[i];
        if (!has_track (rank, *track))
          continue;

        g_ptr_array_add (rank->tracks, *track);
        g_hash_table_insert (self->by_track, *track, rank);
        rank->extent = (EmberRange){ MIN (rank->extent.start, (*track)->extent.start),
                                     MAX (rank->extent.end, (*track)->extent.end) };
      }
}

static gint64
get_own_time (const Rank *rank, gint64 time)
{
  return CLAMP (time - rank->extent.start, 0, EMBER_DIGEST_TIME_LIMIT);
}

static void
list_steps (const Making *self, Rank *rank)
{
  for (guint t = 0, count; t < rank->tracks->len && rank->steps->len == 0; t++)
    {
      const EmberTrack *track = rank->tracks->pdata[t];
      if (!ember_track_is_on_host (track) || !(track->purposes & EMBER_PURPOSES (EMBER_PURPOSE_STEP)))
        continue;

      const EmberStep *steps = ember_get_steps (self->profile, track->group, &count);
      for (guint i = 0; i < count; i++)
        {
          gint64 number = ember_step_name_get_number (
              ember_profile_string (self->profile, ember_profile_slice (self->profile, steps[i].slice)->name));
          const EmberRankStep step = { number >= 0 && number <= EMBER_TIME_LIMIT ? number : i,
                                       get_own_time (rank, steps[i].time.start),
                                       get_own_time (rank, steps[i].time.end) };

          g_array_append_val (rank->steps, step);
        }
    }
}

static inline gboolean
step_starts_by (const void *steps, guint index, gint64 time)
{
  return ((const EmberRankStep *) steps)[index].start <= time;
}

/* GPU work is of the step that launched it, and a step has what follows it up to the next. */
static guint32
find_step (const Making *self, const Rank *rank, guint32 slice, gint64 time)
{
  guint32 launch = slice != EMBER_NONE ? ember_slice_get_launch (ember_profile_slice (self->profile, slice)) : slice;

  time = get_own_time (rank, launch != EMBER_NONE ? ember_profile_slice (self->profile, launch)->start : time);

  guint begun = ember_bisect (rank->steps->data, 0, rank->steps->len, step_starts_by, time);
  return begun == 0 || (begun == rank->steps->len && time > g_array_index (rank->steps, EmberRankStep, begun - 1).end)
             ? EMBER_NONE
             : begun - 1;
}

/* A rank with no GPU computes in its operators. */
static GArray *
unite_compute (const Rank *rank)
{
  GPtrArray *sets = g_ptr_array_new ();
  guint kinds = 0;

  for (guint t = 0; t < rank->tracks->len; t++)
    kinds |= ((const EmberTrack *) rank->tracks->pdata[t])->kinds;

  gboolean has_gpu = (kinds & EMBER_KINDS (EMBER_KIND_KERNEL)) != 0;
  for (guint t = 0; t < rank->tracks->len; t++)
    {
      const EmberTrack *track = rank->tracks->pdata[t];
      GArray *spans = ember_spans_new ();

      for (guint i = 0; ember_track_is_on_host (track) != has_gpu && i < track->n_slices; i++)
        {
          const EmberSlice *slice = &track->slices[i];

          if ((has_gpu ? slice->kind == EMBER_KIND_KERNEL : ember_slice_is_operator (slice))
              && !(slice->flags & EMBER_FLAG_COMMUNICATION) && ember_slice_has_duration (slice))
            ember_spans_add (spans, slice->start, ember_slice_end (slice));
        }
      g_ptr_array_add (sets, spans);
    }
  return ember_spans_unite (sets);
}

static int
compare_calls (gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE (((const EmberCall *) a)->start, ((const EmberCall *) b)->start);
}

static void
list_calls (Making *self, Rank *rank)
{
  g_autoptr (EmberArguments) arguments = ember_arguments_new (self->profile);
  g_autoptr (GString) group = g_string_new (NULL);

  for (guint t = 0; t < rank->tracks->len; t++)
    {
      const EmberTrack *track = rank->tracks->pdata[t];

      for (guint i = 0; (track->flags & EMBER_FLAG_COMMUNICATION) && i < track->n_slices; i++)
        {
          const EmberSlice *slice = &track->slices[i];
          const EmberRange time = { slice->start, ember_slice_end (slice) };
          if (!ember_slice_is_exchange (self->profile, track, slice))
            continue;
          if (get_own_time (rank, time.end) == EMBER_DIGEST_TIME_LIMIT)
            {
              self->lost_data = TRUE;
              continue;
            }

          EmberCall call = { get_own_time (rank, time.start), get_own_time (rank, time.end),
                             ember_spans_length_within (rank->compute, time), .slice = track->first_id + i };
          ember_call_read (&call, self->profile, arguments, group);
          call.group = intern (self, group->str);
          call.step = find_step (self, rank, call.slice, time.start);
          g_array_append_val (rank->calls, call);
        }
    }
  g_array_sort (rank->calls, compare_calls);
}

static void
add_activity (Rank *rank, EmberRankActivity activity)
{
  const guint32 key[] = { activity.step, activity.name, activity.part };
  guint32 index = ember_strings_intern (rank->activity_keys, key, sizeof key) - 1;

  if (index == rank->activities->len)
    g_array_append_val (rank->activities, activity);
  else
    {
      gint64 *time = &g_array_index (rank->activities, EmberRankActivity, index).time;

      *time = MIN (*time + activity.time, EMBER_DIGEST_TIME_LIMIT);
    }
}

static void
add_segment (const EmberSegment *segment, gpointer data)
{
  Making *self = data;
  const EmberCause *cause = segment->cause;
  Rank *rank = g_hash_table_lookup (self->by_track, segment->track);
  if (!rank || rank->calls->len == 0 || cause->part == EMBER_PATH_COMMUNICATION || cause->part == EMBER_PATH_LATENCY)
    return;

  /* With no steps, what counts is what lies between collectives. */
  const EmberCall *calls = (const EmberCall *) rank->calls->data;
  const EmberRange counted = rank->steps->len > 0 ? (EmberRange){ 0, EMBER_DIGEST_TIME_LIMIT }
                                                  : (EmberRange){ calls->end, calls[rank->calls->len - 1].end };
  EmberRankActivity activity = { MIN (get_own_time (rank, segment->time.end), counted.end)
                                     - MAX (get_own_time (rank, segment->time.start), counted.start),
                                 find_step (self, rank, segment->slice, segment->time.start), 0, cause->part };
  if (activity.time <= 0 || (rank->steps->len > 0 && activity.step == EMBER_NONE))
    return;

  add_activity (rank, activity);
  if (!g_hash_table_contains (self->cause_names, cause))
    g_hash_table_insert (self->cause_names, (gpointer) cause, GUINT_TO_POINTER (intern (self, cause->brief)));
  activity.name = GPOINTER_TO_UINT (g_hash_table_lookup (self->cause_names, cause));
  activity.is_own_name = cause->type < EMBER_CAUSE_WORK;
  if (activity.name)
    add_activity (rank, activity);
}

/* Not the path: a rank that is early does its work beside a collective, where the path would pass it by. */
static void
list_activities (Making *self)
{
  g_autoptr (EmberAccount) account = ember_account_new (self->profile, NULL);

  self->cause_names = g_hash_table_new (NULL, NULL);
  ember_account_foreach (account, add_segment, self);
  g_clear_pointer (&self->cause_names, g_hash_table_unref);
}

static int
compare_activities (gconstpointer one, gconstpointer other)
{
  const EmberRankActivity *a = one, *b = other;

  return a->step != b->step ? EMBER_COMPARE (a->step, b->step) : EMBER_COMPARE (b->time, a->time);
}

static void
keep_largest_activities (Rank *rank)
{
  EmberRankActivity *all = (EmberRankActivity *) rank->activities->data;
  guint kept = 0, in_step = 0, room = rank->steps->len > 0 ? MAX_ACTIVITIES : MAX_ACTIVITIES_IN_ALL;

  g_array_sort (rank->activities, compare_activities);
  for (guint i = 0; i < rank->activities->len; i++)
    {
      in_step = kept > 0 && all[i].step == all[kept - 1].step ? in_step + 1 : 0;
      if (in_step < room || !all[i].name)
        all[kept++] = all[i];
      else if (all[i].step != EMBER_NONE)
        {
          EmberRankStep *step = &g_array_index (rank->steps, EmberRankStep, all[i].step);

          step->unlisted = MAX (step->unlisted, all[i].time);
        }
    }
  g_array_set_size (rank->activities, kept);
}

static GVariant *
pack_array (const char *type, GArray *array)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE (type), array->data, array->len, g_array_get_element_size (array));
}

static gint64
get_count (gint64 count)
{
  return count >= 0 && count <= EMBER_TIME_LIMIT ? count : EMBER_ABSENT;
}

static GVariant *
pack_rank (const Rank *rank)
{
  gint64 compute = MIN (ember_spans_length (rank->compute), EMBER_DIGEST_TIME_LIMIT);
  gint64 origin = ember_add (rank->group->origin, rank->extent.start);

  return g_variant_new ("(xxxxxxu@*@*@*)", get_count (rank->group->rank), get_count (rank->group->run->world_size),
                        CLAMP (origin, -EMBER_TIME_LIMIT, EMBER_TIME_LIMIT), rank->extent.start,
                        get_own_time (rank, rank->extent.end), compute > 0 ? compute : EMBER_ABSENT,
                        rank->group->run->number, pack_array ("(xxxxxuuuuuu)", rank->calls),
                        pack_array ("(xxxx)", rank->steps), pack_array ("(xuuuu)", rank->activities));
}

EmberDigest *
ember_digest_new (const EmberProfile *profile, const char *path, EmberDigestDepth depth)
{
  g_autoptr (GPtrArray) ranks = g_ptr_array_new_with_free_func (free_rank);
  g_autoptr (GHashTable) by_track = g_hash_table_new (NULL, NULL);
  g_autoptr (EmberStrings) strings = ember_strings_new ();
  Making making = { profile, ranks, by_track, strings, ember_profile_lost_data (profile) };
  GVariantBuilder texts = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);
  GVariantBuilder packed = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a" EMBER_DIGEST_RANK_TYPE));

  divide_into_ranks (&making);
  for (guint i = 0; i < ranks->len; i++)
    {
      Rank *rank = ranks->pdata[i];

      rank->compute = unite_compute (rank);
      list_steps (&making, rank);
      list_calls (&making, rank);
    }
  if (depth == EMBER_DIGEST_WHOLE && ranks->len > 0 && ember_profile_has_path (profile))
    list_activities (&making);
  for (guint i = 0; i < ranks->len; i++)
    {
      keep_largest_activities (ranks->pdata[i]);
      g_variant_builder_add_value (&packed, pack_rank (ranks->pdata[i]));
    }
  for (guint32 id = 0; id < ember_strings_count (strings); id++)
    g_variant_builder_add (&texts, "s", ember_strings_get (strings, id));

  EmberDigest *self = ember_digest_unpack (
      g_variant_new ("(^aybasa" EMBER_DIGEST_RANK_TYPE ")", path, making.lost_data, &texts, &packed), NULL);
  g_assert (self);
  return self;
}
