/* Joins launches to their GPU work by correlation id, and other slices by flow events. */
#include "base/ember-array.h"
#include "base/ember-sort.h"
#include "model/ember-builder-private.h"

/* The table is larger than the cache, so a slot is fetched this many slices before its turn. */
enum
{
  LOOK_AHEAD = 16
};

enum
{
  MAX_INNER_CALLS = 8
};

typedef struct
{
  guint32 correlation, scope, slice_id;
  gboolean is_linked;
} Launch;

typedef struct
{
  Launch *slots; /* a scope of 0 marks a free one */
  guint32 mask, shift;
  EmberStrings *scopes;
  GArray *shared; /* of EmberFlow: the edges of calls that launched several slices; some are listed twice */
} Launches;

static guint32
scope_of (Launches *launches, const EmberTrack *track)
{
  const gint64 key[] = { track->group->run->number, track->process };

  return ember_strings_intern (launches->scopes, key, sizeof key);
}

static inline guint32
first_slot (const Launches *launches, guint32 scope, guint32 correlation)
{
  guint64 hash = ((guint64) scope << 32 | correlation) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  return (guint32) (hash >> launches->shift);
}

/* Unless it is inlined first, GCC drops the call as having no effect. */
static inline __attribute__ ((always_inline)) void
look_ahead (const Launches *launches, guint32 scope, const EmberTrack *track, guint index)
{
  if (index + LOOK_AHEAD < track->n_slices)
    __builtin_prefetch (&launches->slots[first_slot (launches, scope, track->slices[index + LOOK_AHEAD].correlation)]);
}

static inline Launch *
find_launch (const Launches *launches, guint32 scope, guint32 correlation)
{
  for (guint32 slot = first_slot (launches, scope, correlation);; slot++)
    {
      Launch *launch = &launches->slots[slot & launches->mask];

      if (launch->scope == 0 || (launch->scope == scope && launch->correlation == correlation))
        return launch;
    }
}

static void
collect_launches (const EmberProfile *profile, Launches *launches)
{
  guint64 count = 0;

  for (guint t = 0; t < profile->n_tracks; t++)
    for (guint i = 0; (profile->tracks[t]->kinds & EMBER_KINDS (EMBER_KIND_API)) && i < profile->tracks[t]->n_slices;
         i++)
      count += profile->tracks[t]->slices[i].correlation != EMBER_NONE;
  launches->shift = 64 - g_bit_storage (count + count / 2);
  launches->mask = (guint32) (G_MAXUINT64 >> launches->shift);
  launches->slots = g_new (Launch, (gsize) launches->mask + 1);
  /* A fresh page that is read before it is written faults twice, so calloc() would cost more. */
  memset (launches->slots, 0, ((gsize) launches->mask + 1) * sizeof (Launch));

  for (guint t = 0; t < profile->n_tracks; t++)
    {
      EmberTrack *track = profile->tracks[t];
      guint32 scope = scope_of (launches, track);

      for (guint i = 0; (track->kinds & EMBER_KINDS (EMBER_KIND_API)) && i < track->n_slices; i++)
        {
          const EmberSlice *slice = &track->slices[i];
          Launch *launch = slice->kind == EMBER_KIND_API && slice->correlation != EMBER_NONE
                               ? find_launch (launches, scope, slice->correlation)
                               : NULL;

          look_ahead (launches, scope, track, i);
          if (launch && launch->scope == 0)
            *launch = (Launch){ slice->correlation, scope, track->first_id + i, FALSE };
          else if (launch && (slice->parent == EMBER_NONE || launch->slice_id != track->first_id + slice->parent))
            track->repeats_ids |= slice->purpose == EMBER_PURPOSE_LAUNCH;
        }
    }
}

/* With HSA traced, ROCm gives the work the id of some call that HIP's launch made, such as the store to a signal. */
static guint32
find_purposeful_call (const EmberProfile *profile, guint32 call_id)
{
  const EmberTrack *track = ember_profile_track_of (profile, call_id);
  guint32 at = call_id - track->first_id;

  for (guint depth = 0; depth < MAX_INNER_CALLS && at != EMBER_NONE && track->slices[at].kind == EMBER_KIND_API;
       depth++, at = track->slices[at].parent)
    if (track->slices[at].purpose != EMBER_PURPOSE_NONE)
      return track->first_id + at;
  return call_id;
}

static void
join (const EmberProfile *profile, Launches *launches, guint32 launch_id, EmberSlice *work, guint32 work_id)
{
  EmberSlice *launch = (EmberSlice *) ember_profile_slice (profile, launch_id);

  if (launch->purpose == EMBER_PURPOSE_NONE)
    {
      launch_id = find_purposeful_call (profile, launch_id);
      launch = (EmberSlice *) ember_profile_slice (profile, launch_id);
    }

  const EmberFlow edges[] = { { launch_id, launch->link }, { launch_id, work_id } };

  work->link = launch_id;
  if (launch->link != EMBER_NONE)
    g_array_append_vals (launches->shared, edges, G_N_ELEMENTS (edges));
  if (launch->link == EMBER_NONE || work->start < ember_profile_slice (profile, launch->link)->start)
    launch->link = work_id;
}

static void
link_work (const EmberProfile *profile, Launches *launches)
{
  for (guint t = 0; t < profile->n_tracks; t++)
    {
      const EmberTrack *track = profile->tracks[t];
      guint32 scope = scope_of (launches, track);

      for (guint i = 0; (track->kinds & (EMBER_KINDS_GPU_WORK | EMBER_KINDS (EMBER_KIND_WAIT))) && i < track->n_slices;
           i++)
        {
          EmberSlice *slice = &track->slices[i];
          Launch *launch = ember_slice_is_launched (slice) && slice->correlation != EMBER_NONE
                               ? find_launch (launches, scope, slice->correlation)
                               : NULL;

          look_ahead (launches, scope, track, i);
          if (launch && launch->scope != 0)
            {
              join (profile, launches, launch->slice_id, slice, track->first_id + i);
              launch->is_linked = TRUE;
            }
        }
    }
}

static inline gboolean
share_scope (const EmberTrack *a, const EmberTrack *b)
{
  return a->group->run == b->group->run && a->process == b->process;
}

/* PyTorch states each launch twice, by correlation id and as a flow. */
static void
drop_known_launches (GArray *flow_points, Launches *launches)
{
  EmberFlowPoint *points = (EmberFlowPoint *) flow_points->data;
  const EmberTrack *scoped = NULL;
  guint32 scope = 0;
  guint kept = 0;

  for (guint i = 0; i < flow_points->len; i++)
    {
      if (!scoped || !share_scope (scoped, points[i].track))
        {
          scoped = points[i].track;
          scope = scope_of (launches, points[i].track);
        }
      if (i + LOOK_AHEAD < flow_points->len)
        __builtin_prefetch (&launches->slots[first_slot (launches, scope, (guint32) points[i + LOOK_AHEAD].id)]);
      if (!(points[i].flags & EMBER_FLOW_IS_LAUNCH)
          || !find_launch (launches, scope, (guint32) points[i].id)->is_linked)
        points[kept++] = points[i];
    }
  g_array_set_size (flow_points, kept);
}

static gboolean
comes_before (const void *one, const void *other)
{
  const EmberFlowPoint *a = one, *b = other;

  if (a->track->group->run != b->track->group->run)
    return a->track->group->run->number < b->track->group->run->number;
  if (a->track->process != b->track->process)
    return a->track->process < b->track->process;
  if (a->id != b->id)
    return a->id < b->id;
  /* The clocks of a CPU and a GPU can disagree, so a launch's start comes first whatever its time. */
  if (a->time != b->time && !(a->flags & b->flags & EMBER_FLOW_IS_LAUNCH))
    return a->time < b->time;
  return (a->flags & EMBER_FLOW_STARTS) > (b->flags & EMBER_FLOW_STARTS);
}

static guint32
bind_point (const EmberFlowPoint *point, const gint64 *shifts)
{
  const EmberTrack *track = point->track;
  gint64 time = point->time + shifts[track->group->run->number - 1];
  guint32 index = point->flags & EMBER_FLOW_TO_NEXT ? ember_track_first_after (track, time - 1)
                                                    : ember_track_find_enclosing (track, time);

  return index < track->n_slices ? track->first_id + index : EMBER_NONE;
}

static int
compare_sources (gconstpointer one, gconstpointer other, gpointer profile)
{
  const EmberFlow *a = one, *b = other;

  return EMBER_COMPARE (ember_profile_slice (profile, a->from)->start, ember_profile_slice (profile, b->from)->start);
}

static gboolean
could_launch (const EmberProfile *profile, EmberFlow flow)
{
  const EmberSlice *to = ember_profile_slice (profile, flow.to);

  return ember_kind_is_gpu_work (to->kind) && to->link == EMBER_NONE
         && ember_profile_track_of (profile, flow.from)->role == EMBER_TRACK_THREAD
         && !ember_slice_is_launched (ember_profile_slice (profile, flow.from));
}

/* A flow from a thread to GPU work is its launch. Of several the earliest is, which is the one nearest to the program:
 * Ascend draws one from the operator, and one from the thread that passes it on. */
static void
take_launches (EmberProfile *profile, Launches *launches, GArray *flows)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (EmberFlow));
  EmberFlow *all = (EmberFlow *) flows->data;
  guint kept = 0;

  for (guint i = 0; i < flows->len; i++)
    if (could_launch (profile, all[i]))
      g_array_append_val (candidates, all[i]);
  g_array_sort_with_data (candidates, compare_sources, profile);
  for (guint i = 0; i < candidates->len; i++)
    {
      const EmberFlow flow = g_array_index (candidates, EmberFlow, i);
      EmberSlice *work = (EmberSlice *) ember_profile_slice (profile, flow.to);

      if (work->link == EMBER_NONE)
        join (profile, launches, flow.from, work, flow.to);
    }
  for (guint i = 0; i < flows->len; i++)
    if (ember_profile_slice (profile, all[i].to)->link != all[i].from)
      all[kept++] = all[i];
  g_array_set_size (flows, kept);
}

static void
resolve_flows (EmberProfile *profile, Launches *launches, GArray *flow_points, const gint64 *shifts)
{
  GArray *flows = g_array_new (FALSE, FALSE, sizeof (EmberFlow));
  const EmberFlowPoint *points = (const EmberFlowPoint *) flow_points->data;
  EmberFlow flow = { EMBER_NONE, EMBER_NONE };

  ember_sort (flow_points->data, flow_points->len, sizeof (EmberFlowPoint), comes_before);
  for (guint i = 0; i < flow_points->len; i++)
    {
      gboolean continues = i > 0 && points[i].id == points[i - 1].id
                           && share_scope (points[i].track, points[i - 1].track)
                           && !(points[i].flags & EMBER_FLOW_STARTS) && !(points[i - 1].flags & EMBER_FLOW_ENDS);

      flow = (EmberFlow){ continues ? flow.to : EMBER_NONE, bind_point (&points[i], shifts) };
      if (flow.from == EMBER_NONE || flow.to == EMBER_NONE || flow.from == flow.to)
        continue;

      g_array_append_val (flows, flow);
    }
  take_launches (profile, launches, flows);
  profile->n_flows = flows->len;
  profile->flows = ember_array_steal (flows);
  g_array_unref (flows);
}

static int
compare_edges (gconstpointer one, gconstpointer other, gpointer profile)
{
  const EmberFlow *a = one, *b = other;

  if (a->from != b->from || a->to == b->to)
    return EMBER_COMPARE (a->from, b->from);

  gint64 a_start = ember_profile_slice (profile, a->to)->start, b_start = ember_profile_slice (profile, b->to)->start;
  return a_start != b_start ? EMBER_COMPARE (a_start, b_start) : EMBER_COMPARE (a->to, b->to);
}

static void
keep_shared_launches (EmberProfile *profile, GArray *shared)
{
  EmberFlow *edges = (EmberFlow *) shared->data;

  g_array_sort_with_data (shared, compare_edges, profile);
  for (guint i = 0; i < shared->len; i++)
    if (i == 0 || edges[i].to != edges[profile->n_launches - 1].to)
      edges[profile->n_launches++] = edges[i];
  profile->launches = g_renew (EmberFlow, ember_array_steal (shared), profile->n_launches + 1);
}

void
ember_profile_link (EmberProfile *profile, GArray *flow_points, const gint64 *shifts)
{
  g_autoptr (EmberStrings) scopes = ember_strings_new ();
  g_autoptr (GArray) shared = g_array_new (FALSE, FALSE, sizeof (EmberFlow));
  Launches launches = { .scopes = scopes, .shared = shared };

  collect_launches (profile, &launches);
  link_work (profile, &launches);
  drop_known_launches (flow_points, &launches);
  g_free (launches.slots);
  resolve_flows (profile, &launches, flow_points, shifts);
  keep_shared_launches (profile, shared);
}
