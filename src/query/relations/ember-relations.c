#include "query/relations/ember-relations.h"

#include "base/ember-array.h"
#include "base/ember-parallel.h"
#include "model/ember-kept.h"
#include "query/relations/ember-handover.h"
#include "query/relations/ember-partners.h"
#include "query/relations/ember-steps.h"

typedef struct _Relating Relating;

typedef struct
{
  /* What a profile needs one of. */
  guint kinds, purposes, flags;
  gboolean (*is_one) (const Relating *self, const EmberSlice *slice);
  /* (nullable) Returns: a slice elsewhere that stands in for the parent, or EMBER_NONE */
  guint32 (*find_stand_in) (const EmberProfile *profile, const EmberTrack *track, guint index);
} Definition;

struct _Relating
{
  const EmberProfile *profile;
  const Definition *definition;
  guint32 *related;
  guint8 *source_names; /* by name */
};

gboolean
ember_name_is_source (const char *name)
{
  /* "<built-in …", "<frozen …" and "<string>" have no file. */
  return *name != '<' && !g_str_has_prefix (name, "torch/") && !strstr (name, "-packages/torch/");
}

static gboolean
is_operator (const Relating *self, const EmberSlice *slice)
{
  return ember_slice_is_operator (slice);
}

static gboolean
is_module (const Relating *self, const EmberSlice *slice)
{
  return slice->purpose == EMBER_PURPOSE_MODULE;
}

static gboolean
is_source (const Relating *self, const EmberSlice *slice)
{
  return (slice->flags & EMBER_FLAG_PYTHON) && slice->purpose != EMBER_PURPOSE_MODULE
         && self->source_names[slice->name];
}

static gboolean
is_range (const Relating *self, const EmberSlice *slice)
{
  return ember_slice_is_range (slice);
}

static gboolean
is_step (const Relating *self, const EmberSlice *slice)
{
  return ember_slice_is_step (slice);
}

static guint32
find_partner (const EmberProfile *profile, const EmberTrack *track, guint index)
{
  return ember_slice_is_backward (&track->slices[index]) ? ember_find_forward_partner (profile, track->first_id + index)
                                                         : EMBER_NONE;
}

static guint32
find_waiting_slice (const EmberProfile *profile, const EmberTrack *track, guint index)
{
  const EmberHandover *handover =
      track->slices[index].parent == EMBER_NONE ? ember_find_handover (profile, track->first_id + index) : NULL;

  return handover ? handover->waiting : EMBER_NONE;
}

static guint32
find_step_by_time (const EmberProfile *profile, const EmberTrack *track, guint index)
{
  const EmberSlice *slice = &track->slices[index];

  /* A thread's outermost function may last for many steps. */
  if (slice->parent != EMBER_NONE && !(track->slices[slice->parent].flags & EMBER_FLAG_PYTHON))
    return EMBER_NONE;
  return ember_find_step_at (profile, track->group, slice->start);
}

static const Definition definitions[EMBER_N_RELATIONS] = {
  [EMBER_RELATION_OPERATOR] = { .flags = EMBER_FLAG_OPERATOR, is_operator },
  [EMBER_RELATION_MODULE] = { .purposes = EMBER_PURPOSES (EMBER_PURPOSE_MODULE), 0, is_module, find_partner },
  [EMBER_RELATION_SOURCE] = { .flags = EMBER_FLAG_PYTHON, is_source },
  [EMBER_RELATION_RANGE] = { EMBER_KINDS (EMBER_KIND_RANGE),
                             EMBER_PURPOSES (EMBER_PURPOSE_STEP) | EMBER_PURPOSES (EMBER_PURPOSE_OPTIMIZER), 0,
                             is_range, find_waiting_slice },
  [EMBER_RELATION_STEP] = { .purposes = EMBER_PURPOSES (EMBER_PURPOSE_STEP), 0, is_step, find_step_by_time },
};

static void
relate_thread (const Relating *self, const EmberTrack *track, gboolean takes_stand_ins)
{
  guint32 *related = self->related + track->first_id;

  for (guint i = 0; ember_track_is_on_host (track) && i < track->n_slices; i++)
    {
      const EmberSlice *slice = &track->slices[i];
      guint32 stand_in = takes_stand_ins ? self->definition->find_stand_in (self->profile, track, i) : EMBER_NONE;

      if (self->definition->is_one (self, slice))
        related[i] = track->first_id + i;
      else if (stand_in != EMBER_NONE)
        related[i] = self->related[stand_in];
      else if (slice->parent != EMBER_NONE)
        related[i] = related[slice->parent];
    }
}

static void
relate_by_containment (guint index, gpointer data)
{
  const Relating *self = data;

  relate_thread (self, self->profile->tracks[index], FALSE);
}

static void
relate_by_launch (guint index, gpointer data)
{
  const Relating *self = data;
  const EmberTrack *track = self->profile->tracks[index];

  for (guint i = 0; !ember_track_is_on_host (track) && i < track->n_slices; i++)
    if (ember_slice_get_launch (&track->slices[i]) != EMBER_NONE)
      self->related[track->first_id + i] = self->related[track->slices[i].link];
}

static gpointer
relate (const EmberProfile *profile, gconstpointer definition)
{
  guint32 n_names = ember_strings_count (profile->strings);
  g_autofree guint8 *source_names = g_new (guint8, n_names);
  Relating self = { profile, definition, ember_ids_new (profile->n_slices), source_names };

  for (guint32 name = 0; self.definition->is_one == is_source && name < n_names; name++)
    source_names[name] = (guint8) ember_name_is_source (ember_profile_string (profile, name));
  ember_parallel_for (profile->n_tracks, relate_by_containment, &self);
  /* On one thread, since a stand-in lies on another track. */
  for (guint i = 0; self.definition->find_stand_in && i < profile->n_tracks; i++)
    relate_thread (&self, profile->tracks[i], TRUE);
  ember_parallel_for (profile->n_tracks, relate_by_launch, &self);
  return self.related;
}

gboolean
ember_profile_has_relation (const EmberProfile *profile, EmberRelation relation)
{
  const Definition *needed = &definitions[relation];

  return profile->n_slices > 0
         && ((profile->kinds & needed->kinds) || (profile->purposes & needed->purposes)
             || (profile->flags & needed->flags));
}

const guint32 *
ember_get_relation (const EmberProfile *profile, EmberRelation relation)
{
  static const EmberKeptType type = { relate, g_free };

  return ember_profile_has_relation (profile, relation) ? ember_profile_keep (profile, &type, &definitions[relation])
                                                        : NULL;
}

guint32
ember_find_related (const EmberProfile *profile, EmberRelation relation, guint32 slice_id)
{
  const guint32 *related = ember_get_relation (profile, relation);

  return related ? related[slice_id] : EMBER_NONE;
}

guint32
ember_find_operator_name (const EmberProfile *profile, guint32 slice_id)
{
  guint32 stated = profile->details[ember_profile_slice (profile, slice_id)->detail].operator_name;
  guint32 id = stated ? EMBER_NONE : ember_find_related (profile, EMBER_RELATION_OPERATOR, slice_id);

  return id == EMBER_NONE ? stated : ember_profile_slice (profile, id)->name;
}
