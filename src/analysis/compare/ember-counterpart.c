#include "analysis/compare/ember-counterpart.h"

#include "query/relations/ember-relations.h"
#include "query/relations/ember-steps.h"

enum
{
  CANCEL_INTERVAL = 1 << 16
};

typedef struct
{
  gint64 start;
  guint32 id;
} Call;

typedef struct
{
  const EmberCounting *where;
  const EmberComparison *comparison;
  guint side;
  guint32 step; /* its id, or EMBER_NONE for the whole run */
} Side;

static const char *
name_of (const Side *self, const EmberSlice *slice)
{
  return self->comparison ? ember_comparison_name_of (self->comparison, self->side, slice->kind, slice->name)
                          : ember_profile_short_name (self->where->profile, slice->name);
}

static int
compare_calls (gconstpointer one, gconstpointer other)
{
  const Call *a = one, *b = other;

  return a->start != b->start ? EMBER_COMPARE (a->start, b->start) : EMBER_COMPARE (a->id, b->id);
}

static GArray *
list_calls (const Side *self, guint8 kind, const char *name, GCancellable *cancellable)
{
  const EmberProfile *profile = self->where->profile;
  g_autofree gint8 *verdicts = g_new0 (gint8, ember_strings_count (profile->strings));
  GArray *calls = g_array_new (FALSE, FALSE, sizeof (Call));

  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];
      if (!(track->kinds & EMBER_KINDS (kind))
          || (self->where->track ? track != self->where->track : track->group != self->where->group))
        continue;

      for (guint i = 0; i < track->n_slices && (i % CANCEL_INTERVAL || !g_cancellable_is_cancelled (cancellable)); i++)
        {
          const EmberSlice *slice = &track->slices[i];
          if (slice->kind != kind)
            continue;

          if (verdicts[slice->name] == 0)
            verdicts[slice->name] = g_str_equal (name_of (self, slice), name) ? 1 : -1;
          if (verdicts[slice->name] > 0
              && (self->step == EMBER_NONE
                  || ember_find_related (profile, EMBER_RELATION_STEP, track->first_id + i) == self->step))
            g_array_append_vals (calls, &(Call){ slice->start, track->first_id + i }, 1);
        }
    }
  g_array_sort (calls, compare_calls);
  return calls;
}

static const EmberStep *
list_steps (const EmberCounting *where, guint *count)
{
  const EmberStep *steps = ember_get_steps (where->profile, where->group, count);

  return *count > 0 ? steps : ember_get_steps (where->profile, NULL, count);
}

guint32
ember_find_counterpart (const EmberCounting *sides, guint side, guint32 slice_id, const EmberComparison *comparison,
                        GCancellable *cancellable)
{
  Side own = { &sides[side], comparison, side, EMBER_NONE }, other = { &sides[!side], comparison, !side, EMBER_NONE };
  const EmberSlice *slice = ember_profile_slice (sides[side].profile, slice_id);
  guint n_steps = 0, n_other_steps = 0, place = 0;
  const EmberStep *steps = list_steps (own.where, &n_steps), *other_steps = list_steps (other.where, &n_other_steps);
  guint32 step = n_steps > 0 && n_other_steps > 0
                     ? ember_find_related (sides[side].profile, EMBER_RELATION_STEP, slice_id)
                     : EMBER_NONE;

  for (guint i = 0; step != EMBER_NONE && i < n_steps; i++)
    if (steps[i].slice == step || steps[i].slice == slice_id)
      {
        if (i >= n_other_steps)
          return EMBER_NONE;
        if (steps[i].slice == slice_id)
          return other_steps[i].slice;
        own.step = step;
        other.step = other_steps[i].slice;
      }

  g_autoptr (GArray) calls = list_calls (&own, slice->kind, name_of (&own, slice), cancellable),
                     other_calls = list_calls (&other, slice->kind, name_of (&own, slice), cancellable);
  while (place < calls->len && g_array_index (calls, Call, place).id != slice_id)
    place++;
  return place < MIN (calls->len, other_calls->len) ? g_array_index (other_calls, Call, place).id : EMBER_NONE;
}
