/* Finds what the host was doing. */
#include "analysis/findings/ember-finding-rule.h"

/* Bounds the work for one instance, however deep the stacks are. */
enum
{
  MAX_CLIMB = 256
};

static const EmberSlice *
get_parent (const EmberTrack *track, const EmberSlice *slice)
{
  return slice->parent == EMBER_NONE ? NULL : &track->slices[slice->parent];
}

static gboolean
is_library_op (const EmberProfile *profile, const EmberSlice *slice)
{
  return slice && slice->kind == EMBER_KIND_OP
         && g_str_has_prefix (ember_profile_string (profile, slice->name), "aten::");
}

static EmberCulprit
describe_stack (const EmberProfile *profile, const EmberTrack *track, const EmberSlice *slice)
{
  EmberCulprit culprit = { 0, 0 };

  for (guint climbed = 0; slice && !culprit.range && climbed < MAX_CLIMB; slice = get_parent (track, slice), climbed++)
    if (slice->kind == EMBER_KIND_RANGE)
      culprit.range = slice->name;
    /* The program called aten::to, and knows nothing of the aten::copy_ inside it. */
    else if (slice->kind == EMBER_KIND_OP && !culprit.op
             && !(is_library_op (profile, slice) && is_library_op (profile, get_parent (track, slice))))
      culprit.op = slice->name;
  return culprit;
}

EmberCulprit
ember_culprit_of (const EmberProfile *profile, const EmberItem *item)
{
  if (!item->slice || (item->kind != EMBER_KIND_API && item->slice->link == EMBER_NONE))
    return (EmberCulprit){ 0, 0 };
  if (item->kind == EMBER_KIND_API)
    return describe_stack (profile, item->track, item->slice);

  const EmberTrack *thread = ember_profile_track_of (profile, item->slice->link);
  return describe_stack (profile, thread, &thread->slices[item->slice->link - thread->first_id]);
}

/* Returns: (nullable): the innermost slice of these @kinds that covers at least half of @range */
static const EmberSlice *
find_cover (const EmberTrack *track, guint kinds, EmberRange range)
{
  gint64 half = (range.end - range.start) / 2;
  guint after = ember_track_first_after (track, range.start + half);
  const EmberSlice *slice = after ? &track->slices[after - 1] : NULL;

  for (guint climbed = 0; slice && climbed < MAX_CLIMB; slice = get_parent (track, slice), climbed++)
    if ((EMBER_KINDS (slice->kind) & kinds)
        && MIN (ember_slice_end (slice), range.end) - MAX (slice->start, range.start) >= half)
      return slice;
  return NULL;
}

/* Returns: (nullable): the shortest cover on any host thread; that goes to @thread */
static const EmberSlice *
search_threads (const EmberScan *scan, guint kinds, EmberRange range, const EmberTrack **thread)
{
  const EmberSlice *cover = NULL;

  EMBER_FOREACH (const EmberTrack, track, scan->threads)
    {
      const EmberSlice *other = track->kinds & kinds ? find_cover (track, kinds, range) : NULL;

      if (other && (!cover || other->duration < cover->duration))
        {
          cover = other;
          *thread = track;
        }
    }
  return cover;
}

const EmberSlice *
ember_culprit_find_cover (const EmberScan *scan, const EmberTrack *thread, EmberInstance *instance)
{
  const guint kinds = EMBER_KINDS (EMBER_KIND_OP) | EMBER_KINDS (EMBER_KIND_RANGE);
  const EmberSlice *cover = thread ? find_cover (thread, kinds, instance->range) : NULL;

  if (thread && !cover)
    cover = find_cover (thread, EMBER_KINDS (EMBER_KIND_API), instance->range);
  if (!cover)
    cover = search_threads (scan, kinds, instance->range, &thread);
  if (!cover && !thread)
    cover = search_threads (scan, EMBER_KINDS (EMBER_KIND_API), instance->range, &thread);
  if (!cover)
    return NULL;

  EmberCulprit stack = describe_stack (scan->profile, thread, cover);
  instance->name = cover->kind == EMBER_KIND_OP && stack.op ? stack.op : cover->name;
  instance->culprit =
      (EmberCulprit){ cover->kind == EMBER_KIND_RANGE || !stack.range ? 0 : scan->profile->shortened[stack.range], 0 };
  return cover;
}
